//! A host and a member that play the 4X state as one blob, on the memory platform.

use std::time::Duration;

use instep::platform::memory::MemoryNetwork;
use instep::wire::Message;
use instep::*;

use crate::four_x::State;
use crate::tap::Tap;
use crate::timing::time;

const FRAME: Duration = Duration::from_millis(20);
const SEAT: Seat = Seat(0);

pub struct Pair {
    pub host: Driver,
    pub member: Driver,
    clock: VirtualClock,
    taps: [Tap; 2],
    state: State,
    random: Random,
    /// What the member's game last loaded, and why.
    loaded: Option<(LoadCause, Vec<u8>)>,
}

impl Pair {
    /// A match that has started, with a 100 ms round trip. `seed` chooses the actions.
    pub fn new(scale: u64, seed: u64) -> Self {
        let conditions = Conditions { delay: Duration::from_millis(50), ..Conditions::default() };
        let (wires, clock) = (MemoryNetwork::new(seed, conditions), VirtualClock::default());
        let taps = <[Tap; 2]>::default();
        let [host, member] = taps.each_ref().map(|tap| {
            clock.drive(Config::new("Benchmark", "1.0", "Player"), tap.around(wires.add())).unwrap()
        });
        let (state, random) = (State::new(scale), Random::from_seed(seed));
        let mut pair = Self { host, member, clock, taps, state, random, loaded: None };

        pair.host.peer().create_lobby(&LobbyOptions::default()).unwrap();
        pair.until(|pair| pair.host.peer().lobby_state() == LobbyState::InLobby);
        let invite = pair.host.peer().lobby().unwrap().entrance.invite.clone();
        let target = pair.member.peer().parse_target(&invite).unwrap();
        pair.member.peer().join_lobby(target, "").unwrap();
        pair.until(|pair| pair.member.peer().lobby_state() == LobbyState::InLobby);
        let id = pair.host.peer().id();
        pair.host.peer().begin_match(seed, [(SEAT, Some(id))].into()).unwrap();
        pair.commit(&pair.blob());
        pair.until(|pair| pair.host.peer().is_host_ready());
        pair.loaded = None;
        pair
    }

    pub fn blob(&self) -> Vec<u8> {
        self.state.blob()
    }

    /// Has the host make an action, and says how long the library took over it.
    pub fn act(&mut self) -> Duration {
        self.state.act(&mut self.random);
        let blob = self.blob();
        time(|| {
            self.host.peer().begin_action(Some(SEAT), b"act").unwrap();
            self.commit(&blob);
        })
    }

    fn commit(&self, blob: &[u8]) {
        self.host.peer().write("state", 0, blob).unwrap();
        self.host.peer().commit(Turn { id: 0, active: vec![SEAT] }, CheckpointChoice::Yes).unwrap();
    }

    /// Waits until the member has received every entry. Its game executes none by itself.
    pub fn deliver(&mut self) {
        let received = |driver: &Driver| driver.peer().match_info().unwrap().received;
        self.until(|pair| received(&pair.member) == received(&pair.host));
    }

    /// The bytes of all messages both ways, from `provoke` until the member has loaded the host's
    /// state and the host has heard so. A desync report's messages are counted apart, second.
    pub fn bytes_to_reload(
        &mut self,
        cause: LoadCause,
        provoke: impl FnOnce(&mut Peer),
    ) -> [usize; 2] {
        let sent = self.taps.each_ref().map(Tap::record);
        provoke(&mut self.member.peer());
        self.until(|pair| pair.loaded.is_some());
        assert!(
            self.loaded.take() == Some((cause, self.blob())),
            "the member loaded something else"
        );
        let id = self.member.peer().id();
        self.until(|pair| {
            pair.host.peer().lobby().unwrap().member(id).unwrap().health.state == MemberState::Ok
        });
        let mut bytes = [0; 2];
        for message in sent.iter().flat_map(|sent| sent.lock().clone()) {
            bytes[usize::from(matches!(message, Message::Inquiry(..)))] += message.encode().len();
        }
        bytes
    }

    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..10_000 {
            self.clock.advance(FRAME);
            load(&mut self.host.peer());
            self.loaded = load(&mut self.member.peer()).or(self.loaded.take());
            if is_done(self) {
                return;
            }
        }
        panic!("the peers are stuck");
    }
}

/// One frame of a game that does nothing but load.
fn load(peer: &mut PeerGuard) -> Option<(LoadCause, Vec<u8>)> {
    peer.update();
    while let Some(event) = peer.next_event() {
        if let Event::Load { load, cause, .. } = event {
            let blob = peer.read("state", 0).unwrap().unwrap().to_vec();
            peer.loaded(load).unwrap();
            return Some((cause, blob));
        }
    }
    None
}
