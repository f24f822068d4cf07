//! A whole match, in which some of the messages of one peer are changed on their way.
//!
//! The story has a start, play, a desync, a lost link, a lost host and an end, so there is a message
//! of nearly every kind to change, at the moment when it is expected.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use instep::platform::memory::MemoryNetwork;
use instep::wire::{Message, Order, ToMember};
use instep::*;
use parking_lot::Mutex;

use crate::bot::{Bot, turn};
use crate::input::{Input, part};
use crate::tap::Tap;

const FRAME: Duration = Duration::from_millis(100);
const PLAYERS: usize = 4;
const MODES: u8 = 3;

/// At this offset, so many bytes are replaced by these.
type Edit = (usize, usize, Vec<u8>);

/// The mode and the liar, then for each edit the number of a message and an [`Edit`].
pub fn run(input: &[u8]) {
    let mut input = Input(input);
    let (mode, liar) = (input.byte() % MODES, usize::from(input.byte()) % PLAYERS);
    let mut edits = BTreeMap::<u8, Vec<Edit>>::new();
    while !input.is_empty() {
        let (message, offset, count) = (input.byte(), input.byte().into(), input.byte().into());
        edits.entry(message).or_default().push((offset, count, input.part().into()));
    }
    let mut story = Story::new();
    let mut numbers = 0..=u8::MAX;
    story.players[liar].tap.rewrite(move |message| {
        if matches!(message, Message::Ping(_) | Message::Pong(_)) {
            return Some(message);
        }
        let Some(edits) = numbers.next().and_then(|it| edits.remove(&it)) else {
            return Some(message);
        };
        let mut bytes = message.encode().to_vec();
        for (offset, count, new) in edits {
            let start = offset.min(bytes.len());
            bytes.splice(start..(start + count).min(bytes.len()), new);
        }
        // One that cannot be read only ends the link, and the story with it.
        let fits = bytes.len() <= message.lane().max_message_bytes();
        Some(Message::decode(message.lane(), &bytes).ok().filter(|_| fits).unwrap_or(message))
    });
    story.play(mode);
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |mode, liar, message| [&[mode, liar, message, 3, 1][..], &part(&[1])].concat();
    let all = (0..MODES).flat_map(|mode| (0..PLAYERS as u8).map(move |liar| (mode, liar)));
    all.flat_map(|(mode, liar)| [5, 25, 60].map(|message| seed(mode, liar, message))).collect()
}

/// All that honest peers send in the story.
pub fn messages() -> Vec<Message> {
    let sent = (0..MODES).flat_map(|mode| {
        let mut story = Story::new();
        let sent: Vec<Arc<Mutex<_>>> = story.players.iter().map(|it| it.tap.record()).collect();
        story.play(mode);
        sent
    });
    sent.flat_map(|sent| sent.lock().clone()).collect()
}

/// What a lockstep host would tell a server's sequencer, from what it tells a member.
pub fn orders() -> Vec<Message> {
    let offer = messages().into_iter().find_map(|message| match message {
        Message::ToMember(ToMember::Offer(offer)) if offer.ledger.pacing.is_lockstep() => {
            Some(offer)
        }
        _ => None,
    });
    let offer = offer.expect("the story has a match in lockstep");
    let head = Order::Head(offer.match_id, Box::new((offer.entry, offer.ledger)));
    [head, Order::Run(false), Order::Listeners(Vec::new()), Order::Recall]
        .map(Message::Order)
        .into()
}

struct Story {
    wires: MemoryNetwork,
    clock: VirtualClock,
    players: Vec<Player>,
}

struct Player {
    driver: Driver,
    bot: Bot,
    tap: Tap,
}

impl Story {
    fn new() -> Self {
        let (wires, clock) =
            (MemoryNetwork::new(1, Conditions::default()), VirtualClock::default());
        let mut config = Config::new("Fuzz", "1", "Player");
        let Timeouts { heartbeat, silence, takeover, .. } = &mut config.timeouts;
        (*heartbeat, *silence, *takeover) = (3 * FRAME, 7 * FRAME, 3 * FRAME);
        let player = |_| {
            let tap = Tap::default();
            let driver = clock.drive(config.clone(), tap.around(wires.add())).unwrap();
            Player { driver, bot: Bot::opening(), tap }
        };
        Self { players: (0..PLAYERS).map(player).collect(), wires, clock }
    }

    fn play(&mut self, mode: u8) {
        let mut options = LobbyOptions::default();
        options.late_join = true;
        self.peer(0).create_lobby(&options).unwrap();
        self.run(1);
        [1, 2].into_iter().for_each(|index| self.join(index));
        _ = (self.peer(1).choose(b"red"), self.peer(2).send_chat("hello"));
        _ = self.peer(0).set_settings(b"small");
        self.run(1);
        _ = self.begin(mode);
        self.run(2);
        self.act(2);
        self.players[1].bot.diverges = true;
        self.act(3);
        self.join(3);
        let last = self.peer(3).id();
        _ = self.peer(0).assign_seat(Seat(3), Some(last));
        _ = self.peer(2).request_force_update();
        self.act(2);
        self.cut(2, true);
        self.act(12);
        self.cut(2, false);
        self.act(5);
        self.cut(0, true);
        self.run(18);
        self.cut(0, false);
        self.act(6);
        for Player { driver, bot, .. } in &self.players {
            let peer = &mut driver.peer();
            peer.save().iter().for_each(crate::files::check_save);
            _ = peer.begin_end().and_then(|()| bot.write(peer));
            _ = peer.commit(Turn::default(), CheckpointChoice::Default);
        }
        self.run(3);
    }

    fn peer(&self, index: usize) -> PeerGuard<'_> {
        self.players[index].driver.peer()
    }

    fn join(&mut self, index: usize) {
        let lobby = self.peer(0).lobby().map(|lobby| lobby.entrance.lobby);
        _ = lobby.and_then(|lobby| self.peer(index).join_lobby(Target::Lobby(lobby), ""));
        self.run(1);
    }

    fn begin(&self, mode: u8) -> Result<Version> {
        let host = &mut self.peer(0);
        let members = host.lobby()?.present().map(|member| Some(member.id));
        let seats = (0..).map(Seat).zip(members.chain([None])).collect();
        host.begin_match(7, seats)?;
        let mut lockstep = LockstepOptions::default();
        (lockstep.rate, lockstep.checkpoint_frames) = (5, 2);
        match mode {
            0 => host.set_turn_limit(Some(Duration::from_secs(2))),
            1 => host.use_lockstep(&lockstep),
            _ => host.use_state_sync(&Default::default()),
        }?;
        self.players[0].bot.write(host)?;
        host.commit(if mode == 0 { turn() } else { Turn::default() }, CheckpointChoice::Default)
    }

    fn act(&mut self, frames: usize) {
        for frame in 0..frames {
            let (seat, waivers) = (frame % 3, Waivers { turn: false, version: true });
            _ = self.peer(seat).propose(Seat(seat as u32), waivers, b"move");
            _ = self.peer(seat).send_input(Seat(seat as u32), b"tap");
            self.run(1);
        }
    }

    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.clock.advance(FRAME);
            self.players.iter_mut().for_each(|it| it.bot.frame(&it.driver));
        }
    }

    fn cut(&self, index: usize, is_cut: bool) {
        let ids = Vec::from_iter(self.players.iter().map(|it| it.driver.peer().id()));
        for &other in &ids {
            self.wires.set_cut(ids[index], other, is_cut);
            self.wires.set_cut(other, ids[index], is_cut);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_story_has_the_messages_of_every_chapter() {
        let all = format!("{:?}", messages());
        for kind in ["Welcome", "Chunk", "Inquiry", "Seeking", "Frames", "Part", "End"] {
            assert!(all.contains(kind), "there is no {kind}");
        }
    }
}
