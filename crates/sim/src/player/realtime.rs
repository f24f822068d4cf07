//! What a game does in lockstep and in state sync: it gives inputs, and steps by frames or ticks.

use std::collections::BTreeMap;

use instep::*;

use super::{Midway, Player};
use crate::checks::{Taps, check_unconfirmed, checked_orders};
use crate::game::{Control, Order, Stamp};
use crate::scene::{Scene, Stage};

/// What a player has done with its controls in this match.
#[derive(Default)]
pub struct Controls {
    /// What it holds for each seat that it has had.
    sticks: BTreeMap<Seat, Order>,
    pub taps: Taps,
}

impl Player {
    /// The seats that it holds, once its game has the match to show.
    fn seats(&self, peer: &Peer) -> Vec<Seat> {
        let info =
            peer.match_info().ok().filter(|it| self.is_in_match && it.seed == self.game.seed);
        let seats = info.into_iter().flat_map(|info| info.seats);
        seats.filter(|(_, holder)| **holder == Some(self.id)).map(|(&seat, _)| seat).collect()
    }

    /// Says what its player holds, as a game does at every frame that it draws.
    pub(super) fn hold(&mut self, peer: &mut Peer, scene: &mut Scene) {
        for seat in self.seats(peer) {
            // After the storm nothing moves, so that what was last set in it has to arrive.
            let moves = scene.stage == Stage::Storm && scene.dice.one_in(scene.plan.stick_odds());
            if moves || !self.controls.sticks.contains_key(&seat) {
                let order = self.order(Control::Stick, seat, scene);
                scene.note(self.id, format_args!("holds {} for seat {seat}", order.stamp.tag));
                self.controls.sticks.insert(seat, order);
            }
            peer.set_input(seat, &self.controls.sticks[&seat].encode()).unwrap();
        }
    }

    /// Taps once, or in a burst for as long as the library takes them.
    pub(super) fn tap(&mut self, peer: &mut Peer, scene: &mut Scene) {
        let mut seats = self.seats(peer);
        if scene.stage == Stage::Proof {
            let taps = &self.controls.taps;
            let owed = Vec::from_iter(taps.owed(self.game.seed, &scene.history).map(|it| it.0));
            seats
                .retain(|&it| !owed.contains(&it) && !taps.has_counted_after(it, scene.healed_tag));
        }
        let Some(seat) = scene.dice.pick(seats) else { return };
        // A liar's forgeries take the places of its own inputs.
        let is_void = peer.match_info().unwrap().is_ai(seat)
            || scene.stage == Stage::Storm && scene.plan.liars.contains(&self.id);
        for _ in 0..std::mem::take(&mut self.burst).max(1) {
            let builds = scene.stage == Stage::Storm && scene.dice.one_in(10);
            let order = self.order(if builds { Control::Build } else { Control::Tap }, seat, scene);
            if let Err(error) = peer.send_input(seat, &order.encode()) {
                assert!(error.status() == Status::Busy, "{error}");
                return scene.count("input: Busy");
            }
            scene.note(self.id, format_args!("taps {} for seat {seat}", order.stamp.tag));
            self.controls.taps.accepted(order, scene.now, is_void);
        }
    }

    fn order(&self, control: Control, seat: Seat, scene: &mut Scene) -> Order {
        let most = scene.plan.padding_bytes.min((MAX_INPUT_BYTES - Order::HEAD_BYTES) as u64);
        let padding_bytes = if scene.dice.one_in(8) { most } else { scene.dice.within(0..=most) };
        let stamp = Stamp { author: self.id, tag: scene.next_tag() };
        Order { control, stamp, seat, seed: self.game.seed, padding_bytes }
    }

    /// A seat of its own whose held input, or whose tap from after the healing, has yet to count.
    pub fn unproved_seat(&self, peer: &Peer, scene: &Scene) -> Option<Seat> {
        let Controls { sticks, taps } = &self.controls;
        self.seats(peer).into_iter().find(|seat| {
            let stick = self.game.arena().hands[seat.0 as usize].stick;
            sticks.get(seat).is_none_or(|it| it.stamp != stick)
                || !taps.has_counted_after(*seat, scene.healed_tag)
        })
    }

    /// Executes the frame in hand.
    pub(super) fn step(&mut self, peer: &mut Peer, scene: &mut Scene) {
        let orders = checked_orders(self.id, &self.game, peer, &scene.plan.liars);
        self.frames_this_update += 1;
        let (id, most) = (self.id, scene.plan.realtime.unwrap().frames_per_update);
        assert!(self.frames_this_update <= most, "peer {id} had over {most} frames in one update");
        if peer.is_host() && !peer.frame().unwrap().missing.is_empty() {
            scene.count("frame with a seat missing");
        }
        self.game.step(peer, &orders);
    }

    /// In state sync, simulates the ticks that are due, or takes the host's newest.
    pub(super) fn tick(&mut self, peer: &mut Peer, scene: &mut Scene) {
        while self.midway.is_none() && peer.begin_tick().unwrap() {
            assert!(peer.is_host(), "member {} was asked to simulate", self.id);
            self.start_entry(Midway::Ticking, peer, scene);
        }
        if self.midway.is_some() {
            return;
        }
        if let Some(tick) = peer.next_tick().unwrap() {
            let (id, had) = (self.id, self.game.journal.len());
            for (table, record) in peer.changed_records().unwrap().unwrap() {
                self.game.read_record(peer, table, record);
            }
            let (number, frame) = (tick.number, self.game.arena().frame);
            assert!(number == frame, "peer {id} took tick {number}, and has the state of {frame}");
            self.check_tick(had, peer, scene);
        }
        if !peer.is_host() && peer.match_phase() == MatchPhase::Playing {
            let sticks =
                self.seats(peer).into_iter().filter_map(|it| self.controls.sticks.get(&it));
            sticks.for_each(|&latest| check_unconfirmed(latest, &self.game, peer));
        }
    }

    /// As the host, finishes the tick that it has begun.
    pub(super) fn simulate(&mut self, peer: &mut Peer, scene: &mut Scene) {
        let had = self.game.journal.len();
        self.step(peer, scene);
        self.game.write(peer);
        // An abort while the last one's inputs get their second try would drop some.
        self.retries = self.retries.saturating_sub(1);
        if self.retries == 0 && std::mem::take(&mut self.throws) {
            self.retries = scene.plan.peers + 1;
            return peer.abort().unwrap();
        }
        peer.commit_tick().unwrap();
        scene.history.record_tick(&self.game, peer);
        self.check_tick(had, peer, scene);
    }

    /// The game has a tick's state, which is new from entry `from` of its journal on.
    pub(super) fn check_tick(&mut self, from: usize, peer: &Peer, scene: &mut Scene) {
        let (id, frame, last) = (self.id, self.game.arena().frame, self.last_tick);
        scene.note(id, format_args!("has tick {frame}, up to {:?}", self.game.journal.last()));
        assert!(frame >= last, "peer {id} went back from tick {last} to {frame}");
        self.last_tick = frame;
        scene.history.check_tick(id, &self.game, peer);
        self.check_journal(from, scene);
    }

    /// As the host, ends any pause and any change of speed.
    pub(super) fn restore_tempo(&self, peer: &mut Peer) {
        let normal = Tempo { is_paused: false, speed_percent: 100 };
        if peer.timing().is_ok_and(|timing| timing.tempo != normal) {
            peer.set_tempo(normal).unwrap();
        }
    }
}
