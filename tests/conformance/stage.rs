//! Runs platforms as a driver would, and gives the cases their vocabulary.
//!
//! A platform is pumped only when a case calls on it, its socket is ready or its timeout has come.
//! So one that forgets to ask for a pump fails the case.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bytes::Bytes;
use instep::codes::{LinkState, PlatformState, Reason, Visibility};
use instep::ids::MemberId;
use instep::link::{
    Advert, Command, Contact, Ending, Entrance, Lane, Listing, LobbyData, Notice, Query, Target,
    keys,
};
use instep::platform::Platform;
use instep::time::Time;

use crate::rig::Rig;

/// How long one wait may last, on the rig's clock.
const PATIENCE: Duration = Duration::from_secs(120);
/// How many rounds of pumps may pass on a clock that stands still.
const MOST_ROUNDS_AT_ONE_TIME: u32 = 100_000;

/// A platform's number on its stage.
#[derive(Debug, Clone, Copy)]
pub struct Peer(usize);

struct Actor {
    id: MemberId,
    /// `None` after a crash.
    platform: Option<Box<dyn Platform>>,
    /// What was polled, and not yet taken by the case.
    notices: VecDeque<Notice>,
    /// What a full lane has yet to take.
    unsent: BTreeMap<(MemberId, Lane), VecDeque<Bytes>>,
}

pub struct Stage {
    rig: Box<dyn Rig>,
    actors: Vec<Actor>,
    /// The latest that any peer was given for each identity.
    contacts: BTreeMap<MemberId, Contact>,
    /// No other case has this game, so cases that share a network never list each other's lobbies.
    game: String,
}

/// Pumping and waiting.
impl Stage {
    pub fn new(case: &str, rig: impl Rig + 'static) -> Self {
        let game =
            format!("{}-{}", &blake3::hash(case.as_bytes()).to_hex()[..8], std::process::id());
        Self { rig: Box::new(rig), actors: Vec::new(), contacts: BTreeMap::new(), game }
    }

    pub fn add(&mut self) -> Peer {
        self.add_as(None)
    }

    /// Adds a peer with the identity of `original`.
    pub fn add_twin(&mut self, original: Peer) -> Peer {
        self.add_as(Some(self.id(original)))
    }

    fn add_as(&mut self, identity: Option<MemberId>) -> Peer {
        let platform = self.rig.add(identity);
        let (id, (notices, unsent)) = (platform.id(), Default::default());
        self.actors.push(Actor { id, platform: Some(platform), notices, unsent });
        Peer(self.actors.len() - 1)
    }

    /// Drops a peer's platform, without a word to anyone.
    pub fn crash(&mut self, peer: Peer) {
        self.rig.kill(self.id(peer));
        self.actors[peer.0].platform = None;
    }

    pub fn now(&self) -> Time {
        self.rig.now()
    }

    pub fn id(&self, peer: Peer) -> MemberId {
        self.actors[peer.0].id
    }

    pub fn platform(&self, peer: Peer) -> &dyn Platform {
        self.actors[peer.0].platform.as_deref().expect("the peer has crashed")
    }

    /// The notices that the case has not taken.
    pub fn notices(&self, peer: Peer) -> &VecDeque<Notice> {
        &self.actors[peer.0].notices
    }

    pub fn take_notices(&mut self, peer: Peer) -> VecDeque<Notice> {
        std::mem::take(&mut self.actors[peer.0].notices)
    }

    /// Pumps a peer once, and calls `act` at the point where commands and sends belong.
    pub fn pump<T>(&mut self, peer: Peer, act: impl FnOnce(&mut dyn Platform, Time) -> T) -> T {
        let now = self.now();
        let Actor { platform, notices, unsent, .. } = &mut self.actors[peer.0];
        let platform = platform.as_deref_mut().expect("the peer has crashed");
        platform.receive(now);
        while let Some(notice) = platform.poll_notice() {
            if let Notice::Joined(id, contact) | Notice::Connected(id, contact) = &notice {
                self.contacts.insert(*id, contact.clone());
            }
            // The cases do not wait for a login.
            if notice != Notice::State(PlatformState::Online) {
                notices.push_back(notice);
            }
        }
        for (&(to, lane), messages) in unsent {
            while messages.front().is_some_and(|first| platform.send(to, lane, first).is_ok()) {
                messages.pop_front();
            }
        }
        let result = act(platform, now);
        platform.transmit(now);
        result
    }

    /// Pumps whatever is due until `holds` does.
    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let has_held = self.run(PATIENCE, holds);
        assert!(has_held, "waited {PATIENCE:?} for {what}");
    }

    /// Pumps whatever is due until `holds` does or `span` has passed, and says whether it held.
    pub fn run(&mut self, span: Duration, holds: impl Fn(&Self) -> bool) -> bool {
        let deadline = self.now() + span;
        let mut rounds = 0;
        while !holds(self) {
            let before = self.now();
            if before >= deadline {
                return false;
            }
            self.round(deadline);
            rounds = if self.now() == before { rounds + 1 } else { 0 };
            assert!(rounds < MOST_ROUNDS_AT_ONE_TIME, "a platform stays due for ever");
        }
        true
    }

    fn round(&mut self, deadline: Time) {
        let timeout = |actor: &Actor| actor.platform.as_ref()?.poll_timeout();
        let limit = self.actors.iter().filter_map(timeout).fold(deadline, Time::min);
        let ready = self.rig.wait(limit);
        for index in 0..self.actors.len() {
            let is_due = timeout(&self.actors[index]).is_some_and(|due| due <= self.now());
            if is_due || ready.contains(&index) {
                self.pump(Peer(index), |_, _| ());
            }
        }
    }
}

/// Commands and their answers.
impl Stage {
    pub fn command(&mut self, peer: Peer, command: Command) {
        self.pump(peer, |platform, now| platform.handle_command(now, command));
    }

    /// Waits for the peer's next notice, and takes it.
    #[track_caller]
    pub fn next(&mut self, peer: Peer) -> Notice {
        self.until("a notice", |stage| !stage.notices(peer).is_empty());
        self.actors[peer.0].notices.pop_front().unwrap()
    }

    /// A public lobby of this case's game.
    pub fn advert(&self, room_name: &str) -> Advert {
        let data = [
            (keys::GAME, self.game.as_str()),
            (keys::ROOM_NAME, room_name),
            (keys::GAME_STATE, "0"),
        ];
        let data = LobbyData::from(data.map(|(key, value)| (key.into(), value.into())));
        Advert { visibility: Visibility::Public, members: 1, max_members: 8, data }
    }

    /// A search for this case's game.
    pub fn query(&self, text: &str) -> Query {
        Query { game: self.game.clone(), text: text.into(), include_playing: false }
    }

    #[track_caller]
    pub fn create(&mut self, host: Peer, advert: Advert) -> Entrance {
        self.command(host, Command::Create(advert));
        match self.next(host) {
            Notice::Created(entrance) => entrance,
            other => panic!("creating a lobby gave {other:?}"),
        }
    }

    /// Adds a peer that hosts a public lobby.
    #[track_caller]
    pub fn host(&mut self, room_name: &str) -> (Peer, Entrance) {
        let host = self.add();
        (host, self.create(host, self.advert(room_name)))
    }

    #[track_caller]
    pub fn search(&mut self, peer: Peer, query: Query) -> Vec<Listing> {
        self.command(peer, Command::Search(query));
        match self.next(peer) {
            Notice::Found(listings) => listings,
            other => panic!("a search gave {other:?}"),
        }
    }

    #[track_caller]
    pub fn target(&self, peer: Peer, typed: &str) -> Target {
        self.platform(peer).parse_target(typed).unwrap()
    }

    /// Waits for the answer to an attempt to join: the host, or why not.
    #[track_caller]
    pub fn answer(&mut self, peer: Peer) -> Result<MemberId, Ending> {
        loop {
            match self.next(peer) {
                Notice::Joining(LinkState::FindingRoute | LinkState::Connecting) => {}
                Notice::Joined(host, _) => return Ok(host),
                Notice::Failed(ending) => return Err(ending),
                other => panic!("an attempt to join gave {other:?}"),
            }
        }
    }

    #[track_caller]
    pub fn attempt(&mut self, peer: Peer, target: Target) -> Result<MemberId, Ending> {
        self.command(peer, Command::Join(target));
        self.answer(peer)
    }

    /// Joins by what a player typed, and checks that each side learns who the other is.
    #[track_caller]
    pub fn join(&mut self, member: Peer, host: Peer, typed: &str) {
        assert_eq!(self.attempt(member, self.target(member, typed)), Ok(self.id(host)));
        self.connected(host, member);
    }

    /// The way to a peer that has had a link.
    pub fn contact(&self, peer: Peer) -> Contact {
        self.contacts[&self.id(peer)].clone()
    }

    pub fn dial(&mut self, peer: Peer, other: Peer) {
        self.command(peer, Command::Dial(self.id(other), self.contact(other)));
    }

    /// Dials, and checks that each side learns of the link.
    #[track_caller]
    pub fn link(&mut self, peer: Peer, other: Peer) {
        self.dial(peer, other);
        self.connected(peer, other);
        self.connected(other, peer);
    }

    /// Closes a link, and checks that the other side learns of it.
    #[track_caller]
    pub fn unlink(&mut self, peer: Peer, other: Peer) {
        self.command(peer, Command::Close(self.id(other), goodbye()));
        assert_eq!(self.closed(other, peer), goodbye().reason);
    }

    /// Checks that nobody hears anything for a few round trips.
    #[track_caller]
    pub fn assert_quiet(&mut self) {
        self.run(Duration::from_millis(700), |_| false);
        self.actors.iter().for_each(|actor| assert_eq!(actor.notices, []));
    }

    /// Waits for a link to `other`.
    #[track_caller]
    pub fn connected(&mut self, peer: Peer, other: Peer) {
        match self.next(peer) {
            Notice::Connected(id, _) if id == self.id(other) => {}
            notice => panic!("waiting for a link to {} gave {notice:?}", self.id(other)),
        }
    }

    /// Waits for the end of the link to `other`, and returns the reason.
    #[track_caller]
    pub fn closed(&mut self, peer: Peer, other: Peer) -> Reason {
        match self.next(peer) {
            Notice::Closed(id, ending) if id == self.id(other) => ending.reason,
            notice => panic!("waiting to lose {} gave {notice:?}", self.id(other)),
        }
    }

    /// Adds a host, and members that have joined it.
    #[track_caller]
    pub fn lobby<const MEMBERS: usize>(&mut self) -> (Peer, [Peer; MEMBERS]) {
        let (host, entrance) = self.host("Lobby");
        let members = [(); MEMBERS].map(|()| self.add());
        members.iter().for_each(|&member| self.join(member, host, &entrance.invite));
        (host, members)
    }

    /// Leaves, and waits until every link has said goodbye.
    #[track_caller]
    pub fn leave(&mut self, peer: Peer) {
        self.command(peer, Command::Leave(goodbye()));
        self.finish_lingering(peer);
    }

    #[track_caller]
    pub fn finish_lingering(&mut self, peer: Peer) {
        self.until("lingering to end", |stage| !stage.platform(peer).is_lingering());
    }
}

/// Messages.
impl Stage {
    /// Sends messages in order. What a full lane refuses is offered again at each pump.
    pub fn send(&mut self, from: Peer, to: Peer, lane: Lane, messages: &[Bytes]) {
        let to = self.id(to);
        self.actors[from.0].unsent.entry((to, lane)).or_default().extend(messages.iter().cloned());
        self.pump(from, |_, _| ());
    }

    /// How many of the peer's messages a full lane has yet to take.
    pub fn unsent(&self, peer: Peer) -> usize {
        self.actors[peer.0].unsent.values().map(VecDeque::len).sum()
    }

    /// Offers the messages in one pump until the lane is full, and says how many it took.
    pub fn fill(&mut self, from: Peer, to: Peer, lane: Lane, messages: &[Bytes]) -> usize {
        let to = self.id(to);
        self.pump(from, |platform, _| {
            messages.iter().take_while(|message| platform.send(to, lane, message).is_ok()).count()
        })
    }

    /// Takes the messages that have come from one peer on one lane.
    pub fn take_messages(&mut self, at: Peer, from: Peer, lane: Lane) -> Vec<Bytes> {
        let (source, mut taken) = ((self.id(from), lane), Vec::new());
        self.actors[at.0].notices.retain(|notice| match notice {
            Notice::Message(from, lane, message) if (*from, *lane) == source => {
                taken.push(message.clone());
                false
            }
            _ => true,
        });
        taken
    }

    /// Waits for exactly these messages from one peer on one lane, and takes them.
    #[track_caller]
    pub fn expect(&mut self, at: Peer, from: Peer, lane: Lane, expected: &[Bytes]) {
        let mut arrived = self.take_messages(at, from, lane);
        while arrived.len() < expected.len() {
            let others = self.notices(at).len();
            let what = format!("{lane:?} message {} of {}", arrived.len() + 1, expected.len());
            self.until(&what, |stage| stage.notices(at).len() > others);
            arrived.extend(self.take_messages(at, from, lane));
        }
        let first_wrong = arrived.iter().zip(expected).position(|(one, other)| one != other);
        assert_eq!((first_wrong, arrived.len()), (None, expected.len()), "on {lane:?}");
    }

    /// Checks that a message gets through each way, and that neither side has heard anything else.
    #[track_caller]
    pub fn assert_linked(&mut self, one: Peer, other: Peer) {
        let message = Bytes::from_static(b"still there?");
        for (from, to) in [(one, other), (other, one)] {
            self.send(from, to, Lane::Control, std::slice::from_ref(&message));
            assert_eq!(
                self.next(to),
                Notice::Message(self.id(from), Lane::Control, message.clone())
            );
        }
    }
}

/// The ending that [`Stage::leave`] gives.
pub fn goodbye() -> Ending {
    Ending::new(Reason::Left, "time for dinner")
}

/// Messages of these sizes, filled with bytes that `seed` decides.
pub fn messages(seed: u64, sizes: impl IntoIterator<Item = usize>) -> Vec<Bytes> {
    let mut stream = blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof();
    let message = |size| {
        let mut bytes = vec![0; size];
        stream.fill(&mut bytes);
        Bytes::from(bytes)
    };
    sizes.into_iter().map(message).collect()
}
