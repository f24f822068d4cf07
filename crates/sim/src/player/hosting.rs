//! What a game does only while it is the host. It derives all of it from its state.

use instep::*;

use super::{Midway, Player};
use crate::game::{Action, Arena, Game, Kind};
use crate::scene::{Scene, Stage};

const ILLEGAL_CODE: u32 = 1;

impl Player {
    pub(super) fn host(&mut self, peer: &mut Peer, is_move_due: bool, scene: &mut Scene) {
        while self.midway.is_none() && (self.follow_up(peer, scene) || self.answer(peer, scene)) {}
        if self.midway.is_some() {
            return;
        }
        let is_long = self.game.journal.len() >= scene.plan.match_actions;
        if !peer.is_host_ready() {
            if !self.is_in_match
                && !peer.lobby().unwrap().is_playing
                && is_move_due
                && scene.stage != Stage::Ending
            {
                self.run_lobby(peer, scene);
            }
        } else if scene.stage == Stage::Ending || scene.stage == Stage::Storm && is_long {
            if let Err(error) = peer.begin_end() {
                return assert!(error.status() == Status::Busy, "{error}");
            }
            self.game.write(peer);
            peer.commit(Turn::default(), CheckpointChoice::Default).unwrap();
        } else if scene.plan.realtime.is_some() {
            if scene.stage != Stage::Storm {
                self.restore_tempo(peer);
            }
        } else if is_move_due {
            let info = peer.match_info().unwrap();
            let ai = Vec::from_iter(self.game.active_seats().filter(|&seat| info.is_ai(seat)));
            for seat in ai {
                if self.midway.is_none() && peer.is_host_ready() {
                    self.act(Some(seat), Kind::EndTurn, peer, scene);
                }
            }
        }
    }

    fn run_lobby(&mut self, peer: &mut Peer, scene: &mut Scene) {
        peer.set_settings(&scene.dice.any().to_le_bytes()).unwrap();
        if scene.now < self.starts_match_at && scene.stage == Stage::Storm {
            return;
        }
        let Scene { plan, dice, .. } = scene;
        let present = peer.lobby().unwrap().present().map(|member| member.id);
        let seatless = plan.realtime.filter(|it| it.is_dedicated).map(|_| self.id);
        let plays = |id: &MemberId| !plan.spectators.contains(id) && Some(*id) != seatless;
        let players = present.filter(plays).map(Some);
        let holders = players.chain((0..plan.ai_seats).map(|_| None));
        let mut seats: Seats = (0..).map(Seat).zip(holders).collect();
        seats.entry(Seat(0)).or_default();

        let (seed, map) = (dice.any(), dice.bytes(plan.map_bytes));
        self.game = Game::new(seed, seats.len() as u64, plan.is_simultaneous, map);
        self.game.arena = plan.realtime.map(|_| Arena::new(self.game.seats));
        peer.set_turn_limit(plan.turn_limit).unwrap();
        peer.begin_match(seed, seats).unwrap();
        match (plan.realtime, plan.netcode) {
            (None, _) => {}
            (Some(it), Netcode::Lockstep) => peer.use_lockstep(&it.lockstep_options()).unwrap(),
            (Some(it), _) => peer.use_state_sync(&it.state_sync_options()).unwrap(),
        }
        self.game.write(peer);
        peer.commit(self.game.turn(), CheckpointChoice::Default).unwrap();
        if scene.plan.netcode == Netcode::StateSync {
            scene.history.record_tick(&self.game, peer);
        }
        scene.count("match started");
    }

    /// Makes the action that the state calls for, if there is one.
    fn follow_up(&mut self, peer: &mut Peer, scene: &mut Scene) -> bool {
        match self.game.active_seats().next() {
            _ if !peer.is_host_ready() || scene.plan.realtime.is_some() => return false,
            None => self.act(None, Kind::StartTurn, peer, scene),
            seat if self.expired_turn == Some(self.game.turn) => {
                self.act(seat, Kind::EndTurn, peer, scene);
            }
            Some(_) => return false,
        }
        true
    }

    fn answer(&mut self, peer: &mut Peer, scene: &mut Scene) -> bool {
        let Some(request) = peer.next_request().unwrap() else { return false };
        match request.seat.map(|_| Action::decode(&request.bytes)) {
            None if scene.dice.one_in(4) => peer.reject_request(ILLEGAL_CODE).unwrap(),
            None => peer.accept_choice().unwrap(),
            Some(Action { kind: Kind::Illegal, .. }) => peer.reject_request(ILLEGAL_CODE).unwrap(),
            // A liar may send again what it sent in another lobby.
            Some(action)
                if action.seed != self.game.seed && scene.plan.liars.contains(&request.member) =>
            {
                peer.reject_request(ILLEGAL_CODE).unwrap();
            }
            Some(action) => {
                peer.begin_request(&request.bytes).unwrap();
                self.start_entry(Midway::Authoring(request.seat, action), peer, scene);
            }
        }
        true
    }

    fn act(&mut self, seat: Option<Seat>, kind: Kind, peer: &mut Peer, scene: &mut Scene) {
        let action = Action { kind, tag: scene.next_tag(), seed: self.game.seed };
        peer.begin_action(seat, &action.encode(0)).unwrap();
        self.start_entry(Midway::Authoring(seat, action), peer, scene);
    }

    pub(super) fn author(
        &mut self,
        seat: Option<Seat>,
        action: Action,
        peer: &mut Peer,
        scene: &mut Scene,
    ) {
        let had = self.game.journal.len();
        self.execute(seat, action, peer, scene);
        if std::mem::take(&mut self.throws) {
            self.game.write(peer);
            return peer.abort().unwrap();
        }
        // The library refuses to leave out a checkpoint that the log needs.
        let light = (scene.stage < Stage::Proof && !scene.dice.one_in(scene.plan.checkpoint_odds))
            .then(|| peer.commit(self.game.turn(), CheckpointChoice::No).ok());
        let version = light.flatten().unwrap_or_else(|| {
            self.game.write(peer);
            peer.commit(self.game.turn(), CheckpointChoice::Yes).unwrap()
        });
        self.check_entry(version, had, peer, scene);
    }
}
