//! The bytes that eight players put on the bad link for one frame, with 5% loss, beside GGRS.
//!
//! Every player submits an 8-byte input on every frame, and changes it on a tenth of them. Every
//! packet counts, with its IP and UDP headers, whatever it carries and whether or not it arrives.

use std::time::Duration;

use instep::platform::direct::seeded::SeededNetwork;
use instep::{LockstepOptions, Peer};

use crate::bad_link::bad_link;
use crate::lockstep::Lockstep;
use crate::lockstep_player::Submit;
use crate::script::Script;
use crate::{Figures, ggrs_lockstep};

const PLAYERS: usize = 8;
const SECONDS: u32 = 20;

pub fn run() -> Figures {
    let [default, _] = [LockstepOptions::default().rate, 60].map(|rate| {
        let [ours, held] = [Peer::send_input, Peer::set_input].map(|submit| ours(rate, submit));
        let scripts = Script::for_all(0, PLAYERS, 10).collect();
        let baseline = ggrs_lockstep::bytes_per_frame(bad_link(5), rate, scripts, SECONDS * rate);
        eprintln!(
            "  at {rate} Hz: {ours:.0} B, or {held:.0} B with set_input; GGRS {baseline:.0} B"
        );
        Figures { ours, baseline }
    });
    default
}

fn ours(rate: u32, submit: Submit) -> f64 {
    let network = SeededNetwork::new(0, bad_link(5));
    let mut game = Lockstep::on(&network, 0, rate, submit, PLAYERS);
    let (bytes, frame) = (network.sent_bytes(), game.players[0].timing().frame);
    game.play(Duration::from_secs(SECONDS.into()), |_| ());
    (network.sent_bytes() - bytes) as f64 / (game.players[0].timing().frame - frame) as f64
}
