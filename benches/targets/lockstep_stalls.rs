//! The share of frames that are not there when a member's game is due to apply them, at 60 Hz on
//! the bad link with 5% loss. The baseline is the same match with no loss.

use std::time::Duration;

use instep::platform::direct::seeded::SeededNetwork;
use instep::{Peer, Timing};

use crate::Figures;
use crate::bad_link::bad_link;
use crate::lockstep::Lockstep;
use crate::lockstep_player::Player;
use crate::timing::median;

const PLAYERS: usize = 8;
const RATE: u32 = 60;
const SPAN: Duration = Duration::from_secs(60);

pub fn run() -> Figures {
    let [ours, baseline] = [5, 0].map(worst_stall_percent);
    Figures { ours, baseline }
}

fn worst_stall_percent(loss_percent: u32) -> f64 {
    let network = SeededNetwork::new(0, bad_link(loss_percent));
    let mut game = Lockstep::on(&network, 0, RATE, Peer::send_input, PLAYERS);
    let members = |game: &Lockstep| Vec::from_iter(game.players[1..].iter().map(Player::timing));
    let before = members(&game);
    let mut samples = Vec::new();
    for _ in 0..SPAN.as_secs() {
        game.play(Duration::from_secs(1), |_| ());
        samples.extend(members(&game));
    }

    let millis =
        |of: fn(&Timing) -> Duration| median(samples.iter().map(|it| of(it).as_secs_f64())) * 1e3;
    let (delay, buffer) = (millis(|it| it.input_delay), millis(|it| it.buffer));
    eprintln!(
        "  {loss_percent}% loss: an input delay of {delay:.0} ms, a buffer of {buffer:.0} ms"
    );
    let percent = |(before, after): (&Timing, Timing)| {
        let frames = after.frame - before.frame;
        assert!(
            frames.abs_diff(SPAN.as_secs() * u64::from(RATE)) < u64::from(RATE),
            "it fell behind"
        );
        100.0 * (after.stalls - before.stalls) as f64 / frames as f64
    };
    before.iter().zip(members(&game)).map(percent).fold(0.0, f64::max)
}
