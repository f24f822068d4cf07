//! A game of turns in which every player adds to one sum, as far as a test lets it.

use instep::*;

pub struct Player {
    pub driver: Driver,
    /// How often it was told of a match.
    pub matches: u32,
    /// How often it has lost the server.
    pub losses: u32,
    /// Each seat's actions so far, and then the sum.
    state: Vec<u8>,
    is_playing: bool,
    is_waiting: bool,
    pub end: Option<MatchEnd>,
}

impl Player {
    pub fn queue(driver: Driver, room_size: u32) -> Self {
        let mut wish = QueueOptions::default();
        wish.room_size = room_size;
        driver.peer().find_match(&wish).unwrap();
        let (matches, losses, state, is_playing, is_waiting, end) = Default::default();
        Self { driver, matches, losses, state, is_playing, is_waiting, end }
    }

    /// Whether every seat has made so many actions.
    pub fn has_reached(&self, actions: u8) -> bool {
        self.state.split_last().is_some_and(|(_, made)| made.iter().all(|&it| it >= actions))
    }

    /// Acts until its seat has made so many actions. With `ends`, a host ends the match once all have.
    pub fn frame(&mut self, actions: u8, ends: bool) {
        let is_over = ends && self.has_reached(actions);
        let (mut peer, state) = (self.driver.peer(), &mut self.state);
        peer.update();
        while let Some(event) = peer.next_event() {
            match event {
                Event::MatchFound => self.matches += 1,
                Event::ServerLost(_) => self.losses += 1,
                Event::Load { load, .. } => {
                    *state = peer.read("state", 0).unwrap().unwrap().to_vec();
                    peer.loaded(load).unwrap();
                }
                Event::MatchStarted => self.is_playing = true,
                Event::RequestApplied { .. } | Event::RequestRejected { .. } => {
                    self.is_waiting = false
                }
                Event::MatchEnded(end) => (self.is_playing, self.end) = (false, Some(end)),
                Event::LobbyFailed(_) | Event::LobbyLeft(_) | Event::Desync { .. } => {
                    panic!("{event:?}")
                }
                _ => {}
            }
        }
        if self.matches > 0 && state.is_empty() && peer.is_host() {
            let members = peer.lobby().unwrap().present().map(|it| Some(it.id));
            let seats: Seats = (0..).map(Seat).zip(members).collect();
            *state = vec![0; seats.len() + 1];
            peer.begin_match(7, seats).unwrap();
            commit(&mut peer, state);
        }
        if !self.is_playing {
            return;
        }
        while let Some(entry) = peer.next_entry().unwrap() {
            if entry.kind() == EntryKind::Action {
                execute(state, entry.bytes());
            }
            if entry.is_checkpoint {
                peer.write("state", 0, state).unwrap();
            }
            peer.applied().unwrap();
        }
        while let Some(request) = peer.next_request().unwrap() {
            peer.begin_request(&request.bytes).unwrap();
            execute(state, &request.bytes);
            commit(&mut peer, state);
        }
        if is_over && peer.is_host_ready() {
            peer.begin_end().unwrap();
            return commit(&mut peer, state);
        }
        let seats = peer.match_info().unwrap().seats;
        let seat = *seats.iter().find(|(_, holder)| **holder == Some(peer.id())).unwrap().0;
        if !self.is_waiting && state[seat.0 as usize] < actions {
            let waivers = Waivers { turn: true, version: true };
            self.is_waiting = peer.propose(seat, waivers, &[seat.0 as u8]).is_ok();
        }
    }
}

/// The sum depends on the order of the actions.
fn execute(state: &mut [u8], action: &[u8]) {
    let (sum, made) = state.split_last_mut().unwrap();
    made[usize::from(action[0])] += 1;
    *sum = sum.wrapping_mul(31).wrapping_add(action[0]);
}

fn commit(peer: &mut Peer, state: &[u8]) {
    peer.write("state", 0, state).unwrap();
    peer.commit(Turn::default(), CheckpointChoice::Default).unwrap();
}
