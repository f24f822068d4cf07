//! Turns a peer's commands into words to the server, and the server's into notices.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use bytes::{Buf, Bytes};

use super::connection::{Connection, Heard};
use super::protocol::{Circuit, Down, News, Origin, PIECE_BYTES, Piece, Up};
use super::session::Session;
use super::stay::Stay;
use crate::codes::{LinkState, PlatformState, Reason, Verdict};
use crate::error::Result;
use crate::ids::{LobbyId, MemberId};
use crate::link::{
    Command, Contact, Ending, Full, Lane, Links, Notice, RoomCode, SEQUENCER, Service, ServiceNews,
    Target,
};
use crate::platform::Platform;
use crate::time::Time;

/// How long a dial waits for the server to be back.
const DIAL_PATIENCE: Duration = Duration::from_secs(8);
/// At how many other nodes of a cluster a request is tried, when one is lost.
const RETRIES: u8 = 2;

pub struct Served {
    connection: Connection,
    state: PlatformState,
    place: Place,
    /// Each with until when it may wait to be sent, or `None` once it has been.
    dials: BTreeMap<MemberId, Option<Time>>,
    /// Numbers the searches.
    searches: u32,
    /// The latest, until it is answered.
    search: Option<Up>,
    submission: Option<Submission>,
    /// For the requests that are unanswered.
    retries_left: u8,
    is_shutting_down: bool,
    notices: VecDeque<Notice>,
    /// The last pump.
    now: Time,
}

enum Place {
    Outside,
    /// This request to create, join or queue has yet to be answered.
    Asking(Up),
    Inside(Stay),
}

struct Submission {
    request: Up,
    replay: Bytes,
    /// What has yet to be sent, once this session's server has asked for it.
    rest: Bytes,
}

impl Served {
    pub fn new(connection: Connection) -> Self {
        let (dials, searches, search, submission, retries_left, is_shutting_down, notices, now) =
            Default::default();
        let (state, place) = (PlatformState::Connecting, Place::Outside);
        Self {
            connection,
            state,
            place,
            dials,
            searches,
            search,
            submission,
            retries_left,
            is_shutting_down,
            notices,
            now,
        }
    }

    /// The session. If there is none, one starts now by saying all that stands or is unanswered.
    fn session(&mut self) -> &mut Session {
        self.connection.session.get_or_insert_with(|| {
            self.submission.iter_mut().for_each(|it| it.rest.clear());
            let place = match &self.place {
                Place::Outside => Vec::new(),
                Place::Asking(request) => vec![request.clone()],
                Place::Inside(stay) => stay.comeback(),
            };
            let (hops, is_returning) =
                (self.connection.itinerary.hops, matches!(place[..], [Up::Return(..), ..]));
            let mut session = Session::new(&self.connection.token, hops, is_returning);
            let errands = self.search.iter().chain(self.submission.iter().map(|it| &it.request));
            place.into_iter().chain(errands.cloned()).for_each(|word| session.say(word));
            session
        })
    }

    /// With no session it is left out: the next one starts by saying how things stand.
    fn mention(&mut self, message: Up) {
        if let Some(session) = &mut self.connection.session {
            session.say(message);
        }
    }

    /// Says a request, and gives it back to be kept until its answer.
    fn ask(&mut self, request: Up) -> Up {
        self.retries_left = RETRIES;
        self.session().say(request.clone());
        request
    }

    fn enter(&mut self, request: Up) {
        if !matches!(self.place, Place::Outside) {
            self.leave(&Ending::new(Reason::Left, "the member has turned to another lobby"));
        }
        self.place = Place::Asking(self.ask(request));
    }

    fn leave(&mut self, ending: &Ending) {
        self.connection.session.iter_mut().for_each(|session| session.leave(self.now, ending));
        self.place = Place::Outside;
        self.dials.clear();
        self.notices.retain(Notice::outlasts_lobby);
    }

    fn close(&mut self, member: MemberId, ending: &Ending) {
        self.dials.remove(&member);
        self.connection.session.iter_mut().for_each(|it| it.close(self.now, member, ending));
        self.notices.retain(|notice| notice.link() != Some(member));
    }

    fn dial(&mut self, member: MemberId) {
        if !matches!(self.place, Place::Inside(_)) || [self.id(), SEQUENCER].contains(&member) {
            self.notices.push_back(Notice::Unreached(member));
        } else if self.circuit_to(member).is_none() {
            self.dials.entry(member).or_insert(Some(self.now + DIAL_PATIENCE));
        }
    }

    fn lobby(&self) -> Option<LobbyId> {
        if let Place::Inside(stay) = &self.place { Some(stay.lobby) } else { None }
    }

    fn circuit_to(&self, member: MemberId) -> Option<Circuit> {
        self.connection.session.as_ref()?.circuit_to(member)
    }

    /// For the commands that say how things stand in the lobby.
    fn handle_standing(&mut self, command: Command) {
        let Place::Inside(stay) = &mut self.place else { return };
        let words = match command {
            Command::Advertise(advert) => return stay.advertise(advert),
            Command::Admit(members) => stay.admit(members),
            Command::Host(advert) => {
                self.notices.push_back(Notice::Moved(RoomCode::of(stay.lobby).entrance()));
                vec![stay.host(advert)]
            }
            Command::Follow(host, _) => vec![stay.follow(host)],
            _ => return,
        };
        words.into_iter().for_each(|word| self.mention(word));
    }

    fn handle_service(&mut self, service: Service) {
        match service {
            Service::UseToken(token) => {
                // A login that is on its way shows the old one.
                let is_new =
                    std::mem::replace(&mut self.connection.token, token) != self.connection.token;
                if is_new && self.state != PlatformState::Online {
                    self.connection.hang_up("the client logs in afresh");
                    self.dials.values_mut().for_each(|it| *it = Some(self.now + DIAL_PATIENCE));
                }
                self.session();
            }
            Service::Queue(name) => self.enter(Up::Queue(name)),
            Service::Submit { game, game_version, replay } => {
                let request =
                    self.ask(Up::Submit { game, game_version, bytes: replay.len() as u64 });
                self.submission = Some(Submission { request, replay, rest: Bytes::new() });
            }
        }
    }

    fn handle_message(&mut self, lane: Lane, message: Down) {
        let Some(session) = &mut self.connection.session else { return };
        match message {
            Down::Ready => self.set_state(PlatformState::Online),
            Down::Piece(piece) => self.handle_piece(lane, piece),
            Down::Credit(circuit, lane, bytes) => {
                session.handle_credit(circuit, lane.into(), bytes as usize);
            }
            Down::News(leaves, news) => {
                let early = match news {
                    News::Opened(circuit, ..) => session.take_early(circuit),
                    _ => Vec::new(),
                };
                if leaves == session.leaves {
                    self.handle_news(news);
                }
                early.into_iter().for_each(|piece| self.handle_piece(Lane::Bulk, piece));
            }
            Down::Closed(circuit, ending) => {
                let member = session.handle_closed(circuit);
                self.notices.extend(member.map(|member| Notice::Closed(member, ending)));
            }
            Down::Found(number, listings) => {
                let search = self.search.take_if(|_| number == self.searches);
                self.notices.extend(search.map(|_| Notice::Found(listings)));
            }
            Down::Go(..) | Down::Nodes(_) => unreachable!("the connection takes those"),
            Down::Upload => self.submission.iter_mut().for_each(|it| it.rest = it.replay.clone()),
            Down::Judged(result) => self.judge(result.and_then(|(code, sentence)| {
                let ending = Ending::new(Reason::NoVerdict, sentence);
                Verdict::from_repr(code).map(|it| (it, ending.detail.clone())).ok_or(ending)
            })),
        }
    }

    fn handle_piece(&mut self, lane: Lane, piece: Piece) {
        let Some(session) = &mut self.connection.session else { return };
        let member = session.member_of(piece.circuit).filter(|&member| member != SEQUENCER);
        match (session.handle_piece(lane, piece), member) {
            (Ok(notice), _) => self.notices.extend(notice),
            (Err(fault), Some(member)) => {
                session.close(self.now, member, &fault.clone().into());
                self.notices.push_back(Notice::Closed(member, fault.into()));
            }
            (Err(_), None) => {}
        }
    }

    fn handle_news(&mut self, news: News) {
        let notice = match (news, &mut self.place) {
            (News::Created(lobby), Place::Asking(Up::Create(advert))) => {
                self.place = Place::Inside(Stay::new(lobby, Some(advert.clone()), None));
                Notice::Created(RoomCode::of(lobby).entrance())
            }
            (News::Failed(ending), Place::Inside(_)) => {
                self.leave(&ending);
                Notice::Service(ServiceNews::Evicted(ending))
            }
            (News::Failed(ending), Place::Asking(_)) => {
                self.place = Place::Outside;
                Notice::Failed(ending)
            }
            (News::Placed(lobby), Place::Asking(Up::Queue(_))) => {
                self.place = Place::Outside;
                Notice::Service(ServiceNews::Placed(lobby))
            }
            (News::Ticket(ticket), Place::Inside(stay)) => return stay.ticket = Some(ticket),
            (News::Opened(circuit, member, Origin::Join), &mut Place::Asking(Up::Join(lobby))) => {
                self.place = Place::Inside(Stay::new(lobby, None, Some(member)));
                self.session().open(circuit, member);
                Notice::Joined(member, Contact::default())
            }
            (News::Opened(circuit, member, origin), _) => {
                let is_wanted = self.dials.remove(&member).is_some() || origin == Origin::Incoming;
                if !is_wanted {
                    let ending = Ending::new(Reason::Unreachable, "the dial was given up");
                    return self.mention(Up::Close(circuit, ending));
                }
                if origin == Origin::Incoming {
                    self.mention(Up::Accept(circuit));
                }
                self.session().open(circuit, member);
                Notice::Connected(member, Contact::default())
            }
            (News::Unreached(member), _) if self.dials.get(&member) == Some(&None) => {
                self.dials.remove(&member);
                Notice::Unreached(member)
            }
            _ => return,
        };
        self.notices.push_back(notice);
    }

    /// What was asked is asked again at the next node. Only one who is in a lobby notices.
    fn handle_sent_on(&mut self, session: &Session, ending: &Ending) {
        if matches!(self.place, Place::Inside(_)) {
            self.report_loss(session, ending);
        }
        self.session();
    }

    fn report_loss(&mut self, session: &Session, ending: &Ending) {
        self.notices.push_back(Notice::Service(ServiceNews::Lost(ending.clone())));
        self.set_state(PlatformState::Offline);
        let lost = Ending::new(Reason::TimedOut, &ending.detail);
        self.notices
            .extend(session.members().into_iter().map(|it| Notice::Closed(it, lost.clone())));
        self.notices.extend(std::mem::take(&mut self.dials).into_keys().map(Notice::Unreached));
    }

    /// Everything that was asked of the server is answered, unless another node can be tried.
    fn handle_loss(&mut self, session: &Session, ending: Ending) {
        self.report_loss(session, &ending);
        if self.connection.will_retry()
            && self.connection.itinerary.has_choice()
            && self.retries_left > 0
        {
            self.retries_left -= 1;
            return;
        }
        let is_final = !self.connection.will_retry() && ending.reason != Reason::BadToken;
        let failure = match self.place {
            Place::Asking(_) => Some(Notice::Failed(ending.clone())),
            Place::Inside(_) if is_final => {
                Some(Notice::Service(ServiceNews::Evicted(ending.clone())))
            }
            _ => None,
        };
        if let Some(failure) = failure {
            self.place = Place::Outside;
            self.notices.push_back(failure);
        }
        if self.search.take().is_some() {
            self.notices.push_back(Notice::Found(Vec::new()));
        }
        self.judge(Err(ending));
    }

    fn judge(&mut self, result: Result<(Verdict, String), Ending>) {
        if self.submission.take().is_some() {
            self.notices.push_back(Notice::Service(ServiceNews::Judged(result)));
        }
    }

    fn set_state(&mut self, state: PlatformState) {
        if std::mem::replace(&mut self.state, state) != state {
            self.notices.push_back(Notice::State(state));
        }
    }
}

impl Links for Served {
    fn send(&mut self, to: MemberId, lane: Lane, message: &Bytes) -> Result<(), Full> {
        let Some(circuit) = self.circuit_to(to).filter(|_| !message.is_empty()) else {
            return Ok(());
        };
        if lane == Lane::Unreliable {
            self.connection.send_datagram(circuit, message.clone());
            return Ok(());
        }
        self.session().send(circuit, lane, message)
    }
}

impl Platform for Served {
    fn id(&self) -> MemberId {
        self.connection.id()
    }

    fn has_server(&self) -> bool {
        true
    }

    fn handle_shutdown(&mut self) {
        self.is_shutting_down = true;
    }

    fn parse_target(&self, text: &str) -> Result<Target> {
        Ok(Target::Lobby(RoomCode::parse(text)?.lobby()))
    }

    fn handle_command(&mut self, now: Time, command: Command) {
        self.now = now;
        match command {
            Command::Create(advert) => self.enter(Up::Create(advert)),
            Command::Join(target) => {
                let lobby = if let Target::Lobby(lobby) = target { lobby } else { LobbyId(0) };
                self.enter(Up::Join(lobby));
                self.notices.push_back(Notice::Joining(LinkState::Connecting));
            }
            Command::Dial(member, _) => self.dial(member),
            Command::Search(query) => {
                self.searches = self.searches.wrapping_add(1);
                self.search = Some(self.ask(Up::Search(self.searches, query)));
            }
            Command::Close(member, ending) => self.close(member, &ending),
            Command::Leave(ending) => self.leave(&ending),
            Command::Service(service) => self.handle_service(service),
            other => self.handle_standing(other),
        }
    }

    fn receive(&mut self, now: Time) {
        self.now = now;
        if self.connection.is_retry_due(now) {
            self.session();
        }
        self.connection.receive(now);
        while let Some(heard) = self.connection.poll(self.lobby()) {
            match heard {
                Heard::Message(lane, message) => self.handle_message(lane, message),
                Heard::Lost(session, ending) => self.handle_loss(&session, ending),
                Heard::SentOn(session, ending) => self.handle_sent_on(&session, &ending),
            }
        }
        let overdue = self.dials.extract_if(.., |_, until| until.is_some_and(|it| it <= now));
        self.notices.extend(overdue.map(|(member, _)| Notice::Unreached(member)));
    }

    fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    fn transmit(&mut self, now: Time) {
        if let Place::Inside(stay) = &mut self.place
            && let Some(advert) = stay.poll_advert(now)
        {
            self.mention(advert);
        }
        if let Some(session) = self.connection.session.as_mut().filter(|it| it.is_open) {
            for (&member, _) in self.dials.iter_mut().filter_map(|(id, it)| Some(id).zip(it.take()))
            {
                session.say(Up::Dial(member));
            }
            while let Some(Submission { rest, .. }) = &mut self.submission
                && let size @ 1.. = rest.len().min(PIECE_BYTES)
                && session.send(Circuit::SERVER, Lane::Bulk, &rest.slice(..size)).is_ok()
            {
                rest.advance(size);
            }
        }
        if self.is_shutting_down && !self.connection.has_closing_circuits() {
            self.connection.hang_up("the game has quit");
        }
        self.connection.transmit(now);
    }

    fn poll_timeout(&self) -> Option<Time> {
        let news = (!self.notices.is_empty()).then_some(self.now);
        let advert = if let Place::Inside(stay) = &self.place { stay.poll_timeout() } else { None };
        let own = [news, advert, self.connection.poll_timeout()];
        Time::earliest(self.dials.values().copied().chain(own))
    }

    fn is_lingering(&self) -> bool {
        self.connection.is_lingering()
    }

    fn deregister(&mut self) {
        self.connection.deregister();
    }
}
