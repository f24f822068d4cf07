//! What players have put in, held against what frames give out.

use std::collections::BTreeMap;

use instep::time::Time;
use instep::{MAX_INPUT_BYTES, MemberId, Peer, Presence, Seat};

use super::History;
use crate::game::{Control, Game, Order, Stamp, Tag};

/// The inputs of the frame in hand. Each is whole, in its place, and after its author's last.
pub fn checked_orders(id: MemberId, game: &Game, peer: &Peer, liars: &[MemberId]) -> Vec<Order> {
    let (frame, info) = (peer.frame().unwrap(), peer.match_info().unwrap());
    let (number, last) = (frame.number, game.arena().frame);
    assert!(number == last + 1, "peer {id} was given frame {number} after frame {last}");
    assert!(frame.inputs.is_sorted_by_key(|input| input.seat), "frame {number} is not by seat");

    let mut orders: Vec<Order> = Vec::new();
    for input in &frame.inputs {
        let seat = input.seat;
        assert!(input.bytes.len() <= MAX_INPUT_BYTES, "frame {number} has too large an input");
        let Some(order) = Order::decode(&input.bytes) else {
            let is_liars = info.seats[&seat].is_some_and(|holder| liars.contains(&holder));
            assert!(is_liars, "frame {number} has a torn or forged input for honest seat {seat}");
            continue;
        };
        let Stamp { author, tag } = order.stamp;
        assert!(order.seed == game.seed, "input {tag} is from another match");
        assert!(order.seat == seat, "input {tag} of seat {} went to seat {seat}", order.seat);
        assert!(info.seats[&seat] == Some(author), "input {tag} is not from its seat's holder");
        let presence = peer.presence(seat).unwrap();
        assert!(presence != Presence::Ai, "input {tag} counts while the AI plays its seat");

        // Held state may be said again, which changes nothing.
        let is_stick = order.control == Control::Stick;
        let is_like = |it: &&Order| it.seat == seat && (it.control == Control::Stick) == is_stick;
        let hand = game.arena().hands[seat.0 as usize];
        let before = orders.iter().rfind(is_like).map(|it| it.stamp);
        let before = before.unwrap_or(if is_stick { hand.stick } else { hand.tap });
        let is_next = before.author != author || before.tag + u64::from(!is_stick) <= tag;
        assert!(is_next, "frame {number} has input {tag} of peer {author} after {}", before.tag);
        orders.push(order);
    }
    orders
}

/// The taps that one game's peer has accepted, and that the game has yet to see in a frame.
#[derive(Default)]
pub struct Taps {
    open: Vec<Tap>,
    /// For each seat, the latest of ours that has counted.
    counted: BTreeMap<Seat, Tag>,
}

struct Tap {
    tag: Tag,
    seat: Seat,
    sent_at: Time,
    /// The game knows that the AI or another player has had the seat since.
    is_excused: bool,
}

impl Taps {
    pub fn accepted(&mut self, order: Order, now: Time, is_excused: bool) {
        self.open.push(Tap { tag: order.stamp.tag, seat: order.seat, sent_at: now, is_excused });
    }

    /// The game was told that a seat has changed hands.
    pub fn excuse(&mut self, seat: Seat) {
        self.open.iter_mut().for_each(|tap| tap.is_excused |= tap.seat == seat);
    }

    /// Whether a tap later than `tag` has counted for the seat.
    pub fn has_counted_after(&self, seat: Seat, tag: Tag) -> bool {
        self.counted.get(&seat).is_some_and(|&counted| counted > tag)
    }

    /// The taps that must still count.
    pub fn owed(&self, seed: u64, history: &History) -> impl Iterator<Item = (Seat, Tag)> {
        let owed = self.open.iter().filter(move |tap| tap.is_owed(seed, history));
        owed.map(|tap| (tap.seat, tap.tag))
    }

    /// The game has new taps in its journal from `from` on. They have passed over none that is owed.
    pub fn check(&mut self, id: MemberId, game: &Game, from: usize, history: &History) {
        for tag in game.journal.iter().skip(from) {
            let Some(index) = self.open.iter().position(|tap| tap.tag == *tag) else { continue };
            let seat = self.open.remove(index).seat;
            self.counted.insert(seat, *tag);
            for passed in self.open.extract_if(..index, |tap| tap.seat == seat) {
                let (lost, is_owed) = (passed.tag, passed.is_owed(game.seed, history));
                assert!(!is_owed, "input {lost} of peer {id} is lost, and {tag} has counted");
            }
        }
    }
}

impl Tap {
    fn is_owed(&self, seed: u64, history: &History) -> bool {
        !self.is_excused && !history.has_seat_changed(seed, self.seat, self.sent_at)
    }
}

/// In state sync, what a peer offers for prediction runs from its tick's held input to its latest.
pub fn check_unconfirmed(latest: Order, game: &Game, peer: &Peer) {
    let Stamp { author: id, tag: last } = latest.stamp;
    let held = game.arena().hands[latest.seat.0 as usize].stick;
    let first = if held.author == id { held.tag } else { 0 };
    let tag = |(bytes, _)| Order::decode(bytes).unwrap().stamp.tag;
    let offered = Vec::from_iter(peer.unconfirmed_inputs(latest.seat).unwrap().map(tag));
    let is_sound = offered.is_sorted() && offered.iter().all(|tag| (first..=last).contains(tag));
    assert!(is_sound, "peer {id} would predict with {offered:?}, between {first} and {last}");
}
