//! How a member's link to its host ends, and how another takes its place.

use super::Member;
use super::following::Following;
use super::search::Search;
use crate::action_log::Entry;
use crate::codec::Malformed;
use crate::codes::{LinkState, MatchEnd, Reason};
use crate::event::Event;
use crate::ids::{Epoch, MatchId, MemberId};
use crate::link::{Ending, Lane, Notice};
use crate::lobby::Lobby;
use crate::lobby::admission::{self, Parties};
use crate::peer::Parting;
use crate::peer::context::{Context, Standing};
use crate::peer::host::{Downfall, Estate, Mandate};
use crate::peer::sides::{Side, Sides};
use crate::sequence::Replica;
use crate::wire::{Footing, Held, Message, Stance, ToMember, Welcome, Word};

impl Member {
    /// A host that has stepped down.
    pub fn deposed(cx: &mut Context, lobby: Lobby, sides: Sides, downfall: Downfall) -> Self {
        let mut member = Self::unlinked(cx, lobby, sides);
        member.following = member.lobby.is_playing.then(|| Following::of(member.lobby.match_id));
        member.lose_link(cx, LinkState::Connecting, downfall.ending());
        if let Downfall::Replaced(successor) = downfall
            && member.sides.word_of(successor.host).is_some_and(Word::is_of_live_host)
        {
            member.apply_to(cx, successor);
        }
        member
    }

    pub(super) fn close_link(&mut self, cx: &mut Context, ending: Ending) {
        if let Some(channel) = self.channel.take() {
            cx.close(channel.outbox, ending);
        }
        self.drop_transfers(cx);
    }

    fn drop_transfers(&mut self, cx: &mut Context) {
        self.following.iter_mut().for_each(Following::drop_download);
        cx.answering.adjourn();
    }

    /// The link has ended, and not by our choice.
    pub(super) fn lose_link(&mut self, cx: &mut Context, state: LinkState, ending: Ending) {
        self.drop_transfers(cx);
        cx.set_link_state(state);
        let search =
            self.search.get_or_insert_with(|| Search::start(cx, &self.lobby, ending.clone()));
        match ending.reason {
            Reason::HostLeft => search.loss = ending,
            Reason::HostChanged => search.not_before = cx.now + cx.config.timeouts.silence,
            _ => search.not_before = search.gathered_at(cx),
        }
    }

    pub(super) fn handle_side_notice(
        &mut self,
        cx: &mut Context,
        notice: Notice,
    ) -> Result<(), Parting> {
        let applied_to = self.search.as_ref().and_then(|search| search.applied_to);
        let is_from_host = notice.link().is_some() && notice.link() == applied_to.map(|it| it.host);
        match notice {
            Notice::Connected(id, contact) => {
                // Why a stranger was turned away is no news to a member's game.
                let _ = self.sides.handle_connected(cx, &self.lobby, (id, contact));
            }
            Notice::Closed(_, ending) if is_from_host && ending.is_final() => {
                return Err(Parting::Reported(ending));
            }
            Notice::Closed(id, _) | Notice::Unreached(id) => {
                self.sides.handle_gone(id);
                self.check_application(cx);
            }
            Notice::Message(from, lane, bytes) => {
                let message = Message::decode(lane, &bytes).map_err(Ending::from);
                let handled = message.and_then(|message| {
                    match self.sides.handle_message(cx, &self.lobby, (from, message))? {
                        Some(Message::ToMember(ToMember::Welcome(welcome))) if is_from_host => {
                            Ok(self.rejoin(cx, from, *welcome)?)
                        }
                        Some(message) => Ok(self.handle_side_message(cx, from, message)?),
                        None => Ok(()),
                    }
                });
                if let Err(ending) = handled {
                    self.sides.close(cx, from, ending);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn handle_side_message(
        &mut self,
        cx: &mut Context,
        from: MemberId,
        message: Message,
    ) -> Result<(), Malformed> {
        match message {
            Message::Handover(entry, state) => {
                let claim = self.search.as_ref().and_then(|search| search.election.backs);
                let is_backer = self.sides.word_of(from).and_then(Word::bid).is_some_and(|bid| {
                    bid.match_id == self.lobby.match_id
                        && bid
                            .backs
                            .is_some_and(|epoch| Some(epoch) == claim && epoch.host == cx.id)
                });
                // Every backer hands over what it has, and the first copy is taken.
                let is_next = self.held_log(cx).is_some_and(|ours| {
                    (ours.epoch, ours.head.next()) == (entry.epoch, entry.version)
                });
                match &mut self.following {
                    Some(following) if is_backer && is_next => {
                        following.handle_entry(cx, entry, state)
                    }
                    _ => Ok(()),
                }
            }
            // Only a game that has restarted asks its own member to let it in.
            Message::Hello { .. } if from == self.lobby.host && self.search.is_some() => {
                let ending = Ending::new(Reason::HostLeft, "the host's game has restarted");
                self.lose_link(cx, LinkState::ClosedByPeer, ending);
                self.search.iter_mut().for_each(|search| search.is_host_back = true);
                Ok(())
            }
            // Our word tells it where to go.
            Message::Hello { .. } => Ok(()),
            // Our host may have queued it for the link that this one replaced.
            Message::ToMember(_) if from == self.lobby.host => Ok(()),
            // What is unreliable may overtake a welcome.
            other if other.lane() == Lane::Unreliable => Ok(()),
            _ => Err(Malformed("that message is not for a peer's side link".into())),
        }
    }

    /// The lobby's latest match, if we are in it or have finished it.
    pub(super) fn held_match<'a>(&self, cx: &'a Context) -> Option<&'a Replica> {
        let is_latest = self.following.as_ref()?.match_id == self.lobby.match_id;
        let is_ours = cx.is_in_match() || cx.standing == Standing::Ended(MatchEnd::Finished);
        cx.current().filter(|_| is_latest && is_ours)
    }

    fn held(&self, cx: &Context) -> Option<(MatchId, Held)> {
        let held = match (cx.standing, cx.current()) {
            (Standing::Ended(MatchEnd::Finished), _) => Held::Finished,
            (Standing::Ended(MatchEnd::Quit), _) => Held::Quit,
            (Standing::Ended(_) | Standing::None, _) => return None,
            (_, None) => Held::Nothing,
            (_, Some(replica)) => {
                let (last, checkpoint) = (replica.log.head(), replica.mark().version);
                let Entry { epoch, version: head, .. } = last.entry;
                Held::Log { epoch, head, chain: last.chain, checkpoint }
            }
        };
        Some((self.following.as_ref()?.match_id, held))
    }

    /// Asks the host of `epoch`, to whom we have a side link, to admit us.
    pub(super) fn apply_to(&mut self, cx: &mut Context, epoch: Epoch) {
        self.turn_away(cx);
        let key = self.lobby.terms.password_key.unwrap_or([0; 32].into());
        let parties = Parties { host: epoch.host, applicant: cx.id };
        let hello = admission::hello(&cx.config, &key, parties, self.held(cx));
        if let Some((side, search)) = self.sides.get_mut(epoch.host).zip(self.search.as_mut()) {
            side.channel.outbox.push(hello);
            search.applied_to = Some(epoch);
        }
    }

    /// Gives up on a host that has gone or stepped down before admitting us.
    pub(super) fn check_application(&mut self, cx: &mut Context) {
        let is_hosting = |word: &Word| matches!(word.stance, Stance::Hosting { .. });
        let is_void = |epoch: &mut Epoch| !self.sides.word_of(epoch.host).is_some_and(is_hosting);
        if let Some(epoch) = self.search.as_mut().and_then(|it| it.applied_to.take_if(is_void)) {
            let ending = Ending::new(Reason::HostChanged, "the peer that was asked is no host");
            self.sides.close(cx, epoch.host, ending);
        }
    }

    /// What we tell the others while we wait to be admitted.
    pub(super) fn applicants_word(&mut self) -> Option<Word> {
        let epoch = self.search.as_ref()?.applied_to?;
        let contact = self.sides.get_mut(epoch.host)?.contact.clone();
        Some(Word { lineage: self.lobby.lineage, epoch, stance: Stance::Following(contact) })
    }

    /// Takes our place again, with the same host or a new one.
    fn rejoin(
        &mut self,
        cx: &mut Context,
        host: MemberId,
        welcome: Welcome,
    ) -> Result<(), Malformed> {
        let Welcome { footing, last_request, .. } = welcome;
        let lobby = Lobby::new(welcome, host)?;
        let Some((Side { channel, contact, .. }, search)) =
            self.sides.take(host).zip(self.search.take())
        else {
            return Ok(());
        };
        let is_new_host = host != self.lobby.host;
        cx.events.push(if is_new_host { Event::HostChanged(host) } else { Event::HostFound });
        self.lobby.catch_up(lobby, &search.loss, &mut cx.events);
        self.link(cx, channel, contact);

        // A host whom we backed knew of every survivor's log.
        let was_elected = search.election.backs == Some(self.lobby.epoch());
        let end = if was_elected || is_new_host && cx.is_state_sync() {
            MatchEnd::HostLost
        } else {
            MatchEnd::LeftBehind
        };
        let is_same_match = self.match_id() == self.lobby.match_id;
        match &mut self.following {
            Some(following) if is_same_match => following.resume(cx, footing, end),
            Some(following) if footing == Footing::Outside => following.leave_behind(end),
            _ => cx.end_match(MatchEnd::LeftBehind),
        }
        self.report(cx);

        cx.pending.skip_to(last_request);
        if let Some(us) = self.lobby.member(cx.id).filter(|us| !us.choice.is_empty()) {
            cx.pending.settle_chosen(&us.choice, &mut cx.events);
        }
        let match_id = self.match_id();
        if let Some(channel) = &mut self.channel {
            cx.pending
                .requests()
                .for_each(|request| channel.outbox.push(request.message(match_id)));
        }
        Ok(())
    }

    /// A mandate that nobody gave us, for a match of our own.
    pub fn go_on_alone(&mut self) -> Option<Mandate> {
        let election = &mut self.search.as_mut()?.election;
        election.hear_of(self.lobby.epoch().number);
        Some(Mandate::Alone(election.next_epoch()))
    }

    /// What we bring to being the host.
    pub fn into_estate(mut self, cx: &mut Context) -> Estate {
        self.turn_away(cx);
        let holds_match = self.held_match(cx).is_some();
        let search = self.search.expect("only a search ends in a mandate");
        // Its welcome may be on the way.
        if let Some(epoch) = search.applied_to {
            let ending = Ending::new(Reason::HostChanged, "the applicant has gone on alone");
            self.sides.close(cx, epoch.host, ending);
        }
        let (lost_at, loss) = (search.since, search.into_departure());
        Estate { lobby: self.lobby, sides: self.sides, loss, lost_at, holds_match }
    }
}
