//! A member that has lost its host. It dials everyone, and follows the first host that it can
//! believe in. While there is none, it takes part in the election.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Member;
use crate::codes::{HostState, LinkState, MatchEnd, Reason};
use crate::event::Event;
use crate::ids::{Epoch, MemberId, Version};
use crate::link::{Command, Ending};
use crate::lobby::Lobby;
use crate::peer::Parting;
use crate::peer::context::Context;
use crate::peer::host::Mandate;
use crate::recovery::{Election, Electorate, Poll};
use crate::time::Time;
use crate::wire::{Bid, Fitness, Message, Span, Stance, Word};

/// Beside one heartbeat, by which members may differ in missing a host, the time for them to link.
const LINKING: Duration = Duration::from_millis(500);
/// Dials that cross end each other's links, so the higher id goes first, and retries sooner.
const EAGER: (Duration, Duration) = (Duration::ZERO, Duration::from_millis(300));
const PATIENT: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(1));

pub(super) struct Search {
    pub loss: Ending,
    pub since: Time,
    /// The host may be alive and about to answer, so nobody is to replace it before this.
    pub not_before: Time,
    pub election: Election,
    /// The host whom we have asked to admit us.
    pub applied_to: Option<Epoch>,
    /// The host's game has restarted, and wants to join.
    pub is_host_back: bool,
    is_stranded: bool,
    /// The last entry handed to the claimant of this epoch.
    handed: Option<(Epoch, Version)>,
}

impl Search {
    pub fn start(cx: &mut Context, lobby: &Lobby, loss: Ending) -> Self {
        cx.commands.push_back(Command::Seek(lobby.advert()));
        cx.events.push(Event::HostLost(loss.clone()));
        cx.turn_timer.hold();
        let mut election = Election::new(cx.id, 2 * cx.config.timeouts.silence);
        let (reigned_in, number) = cx.last_reign;
        election.hear_of(if reigned_in == lobby.entrance.lobby { number } else { 0 });
        Self {
            loss,
            since: cx.now,
            not_before: cx.now,
            election,
            applied_to: None,
            is_host_back: false,
            is_stranded: false,
            handed: None,
        }
    }

    pub fn state(&self) -> HostState {
        if self.is_stranded { HostState::Stranded } else { HostState::Lost }
    }

    /// How the host is out of the lobby, for its successor. One that is back keeps its seats for as
    /// long as any whose link has dropped.
    pub fn into_departure(self) -> Ending {
        let reason = if self.is_host_back { Reason::Reconnected } else { self.loss.reason };
        Ending { reason, ..self.loss }
    }

    fn has_goodbye(&self) -> bool {
        self.loss.reason == Reason::HostLeft
    }

    /// When everyone who has lost the host and can reach us has done so.
    pub fn gathered_at(&self, cx: &Context) -> Time {
        self.since + cx.config.timeouts.heartbeat + LINKING
    }

    fn stranded_at(&self, cx: &Context) -> Time {
        self.since + cx.config.timeouts.silence
    }

    /// When we stop waiting for those whom we have only heard of.
    fn resigned_at(&self, cx: &Context) -> Time {
        self.since + 2 * cx.config.timeouts.silence
    }

    /// The next entry that our claimant lacks.
    pub fn next_handover(&mut self, cx: &Context, to: MemberId, word: &Word) -> Option<Message> {
        let claim = self.election.backs.filter(|claim| claim.host == to)?;
        let theirs = word.bid()?.log?;
        let handed = self.handed.filter(|(epoch, _)| *epoch == claim).map(|(_, version)| version);
        let next = handed.unwrap_or_default().max(theirs.head).next();
        let logged = cx.current()?.log.get(next).filter(|at| at.entry.epoch == theirs.epoch)?;
        self.handed = Some((claim, next));
        Some(Message::Handover(logged.entry.clone(), logged.state))
    }

    pub fn poll_timeout(&self, cx: &Context) -> Option<Time> {
        let marks =
            [self.not_before, self.gathered_at(cx), self.stranded_at(cx), self.resigned_at(cx)];
        let ahead = marks.into_iter().map(Some).chain([self.election.poll_timeout()]);
        ahead.flatten().filter(|&mark| mark > cx.now).min()
    }
}

impl Member {
    /// Gives our mandate, if we have won the election.
    pub(super) fn seek(&mut self, cx: &mut Context) -> Result<Option<Mandate>, Parting> {
        let Some(search) = &self.search else { return Ok(None) };
        // There is nothing to lose by giving up with no match, or with one that only its host can run.
        let may_give_up = !cx.is_in_match() || cx.is_state_sync() && !cx.can_finish_alone();
        if may_give_up && cx.now >= search.since + cx.config.timeouts.link {
            cx.end_match(MatchEnd::HostLost);
            return Err(Parting::Found(search.loss.clone()));
        }
        self.dial_everyone(cx);
        self.check_application(cx);
        if let Some(epoch) = self.credible_host(cx) {
            self.apply_to(cx, epoch);
        }

        let (mut word, mut mandate) = (self.applicants_word(), None);
        if word.is_none() {
            let mut bid = self.bid(cx);
            mandate = self.elect(cx, &mut bid).map(Mandate::Elected);
            let (lineage, epoch) = (self.lobby.lineage, self.lobby.epoch());
            word = Some(Word { lineage, epoch, stance: Stance::Seeking(bid) });
        }
        if let Some(word) = word.filter(|_| mandate.is_none()) {
            self.sides.tell(cx, || word);
        }
        Ok(mandate)
    }

    fn dial_everyone(&mut self, cx: &mut Context) {
        let (us, host) = (cx.id, self.lobby.host);
        let known = self.lobby.reachable().map(|member| (member.id, member.contact.clone()));
        let mut wanted: BTreeMap<_, _> = self.sides.leads(&self.lobby).collect();
        let leads: Vec<_> = wanted.keys().copied().collect();
        wanted.extend(known);
        let has_goodbye = self.search.as_ref().is_some_and(Search::has_goodbye);
        if self.channel.is_some() || has_goodbye {
            wanted.remove(&host);
        }
        wanted.retain(|&id, _| !self.lobby.is_banned(id));
        let is_ours_to_dial = |id| id < us || id == host || leads.contains(&id);
        self.sides.reach(cx, wanted, |id| if is_ours_to_dial(id) { EAGER } else { PATIENT });
    }

    /// The highest epoch whose host we are linked to, and have more than its own word for.
    fn credible_host(&self, cx: &Context) -> Option<Epoch> {
        let search = self.search.as_ref().filter(|search| search.applied_to.is_none())?;
        let (ours, backs) = (self.lobby.epoch(), search.election.backs);
        let words = || self.sides.words(&self.lobby);
        let is_upheld = |epoch: Epoch, except: MemberId| {
            words().any(|(id, word)| id != except && word.epoch == epoch && word.bid().is_none())
        };
        let is_credible = |epoch: Epoch| match backs {
            // Our vote shuts out every earlier epoch.
            Some(backed) if epoch <= backed => epoch == backed,
            _ if epoch < ours => false,
            _ => {
                epoch.host == ours.host
                    || is_upheld(epoch, epoch.host)
                    || cx.now >= search.gathered_at(cx) && !is_upheld(ours, epoch.host)
            }
        };
        let hosting = words().filter(|(_, word)| word.is_of_live_host());
        hosting.map(|(_, word)| word.epoch).filter(|&epoch| is_credible(epoch)).max()
    }

    /// The entries from which a successor could go on. Those of state sync lead to no state.
    pub(super) fn held_log(&self, cx: &Context) -> Option<Span> {
        self.held_match(cx).filter(|held| !held.pacing().is_state_sync()).map(|held| held.span())
    }

    fn bid(&self, cx: &Context) -> Bid {
        let replica = self.held_match(cx).filter(|_| self.lobby.is_playing);
        let fitness = match replica {
            _ if cx.is_stalled() => Fitness::Stalled,
            None => Fitness::Player,
            Some(held) if held.desync().is_some() => Fitness::Desynced,
            Some(held) if held.is_loading() || self.is_awaiting_checkpoint() => Fitness::Loading,
            Some(held) if !held.applied_ledger().roster.has_seat(cx.id) => Fitness::Spectator,
            Some(_) => Fitness::Player,
        };
        let place = self.lobby.members.iter().position(|member| member.id == cx.id);
        Bid {
            match_id: self.lobby.match_id,
            log: self.held_log(cx),
            fitness,
            is_owner: cx.is_owner,
            place: place.map_or(u32::MAX, |place| place as u32),
            has_quorum: false,
            backs: None,
        }
    }

    /// The players of the last logged roster, or outside a match everyone in the lobby.
    fn electorate(&self, cx: &Context) -> Electorate {
        let host = self.lobby.host;
        match self.held_match(cx).map(|held| held.head_ledger()).filter(|last| !last.ended) {
            Some(last) => {
                // One who said goodbye had told us who was gone, even if it had not logged that.
                let has_goodbye = self.search.as_ref().is_some_and(Search::has_goodbye);
                let members = last
                    .roster
                    .members
                    .iter()
                    .copied()
                    .filter(|&id| !has_goodbye || self.lobby.is_present(id));
                let players = members.clone().filter(|&id| last.roster.has_seat(id));
                Electorate::new(players, members, host).with_witnesses(last.roster.holders())
            }
            None => Electorate::new([], self.lobby.present().map(|member| member.id), host),
        }
    }

    /// Completes our bid, and gives the epoch if we have won it.
    fn elect(&mut self, cx: &mut Context, bid: &mut Bid) -> Option<Epoch> {
        let (mut electorate, epoch) = (self.electorate(cx), self.lobby.epoch());
        let search = self.search.as_mut()?;
        let words = || self.sides.words(&self.lobby);
        let bids = words().filter_map(|(id, word)| Some((id, *word.bid()?)));
        let bids: BTreeMap<_, _> = bids.collect();
        let highest = words().map(|(_, word)| word.highest_number()).max();
        search.election.hear_of(highest.unwrap_or(0).max(epoch.number));

        let (has_goodbye, is_resigned) = (search.has_goodbye(), cx.now >= search.resigned_at(cx));
        if has_goodbye {
            electorate = electorate.after_goodbye();
        }
        let is_gathered = cx.now >= search.gathered_at(cx)
            || electorate.is_all(|id| id == cx.id || bids.contains_key(&id));
        let has_lead = words().any(|(_, word)| word.bid().is_none() && word.epoch > epoch);
        let poll = Poll {
            now: cx.now,
            bids: &bids,
            // After a goodbye there is no host to split from, so in the end a minority will do.
            electorate: Some(&electorate).filter(|_| !(has_goodbye && is_resigned)),
            epoch,
            may_claim: is_gathered && cx.now >= search.not_before && (!has_lead || is_resigned),
        };
        let won = search.election.advance(bid, &poll);

        let is_hopeless = !bid.has_quorum && bid.backs.is_none() && !has_goodbye;
        // A quorum by our roster is none if those with a newer one disagree.
        let is_overdue = cx.now >= search.since + cx.config.timeouts.link;
        if (is_hopeless && cx.now >= search.stranded_at(cx) || is_overdue) && !search.is_stranded {
            search.is_stranded = true;
            cx.events.push(Event::Stranded);
        }
        // From here on our log holds still, so the claimant knows all that we have.
        if bid.backs.is_some() {
            self.turn_away(cx);
        }
        won
    }

    /// Closes the link to the host that we have lost, if it is still there.
    pub(super) fn turn_away(&mut self, cx: &mut Context) {
        if self.channel.is_some() {
            let detail = "the member lost the host, and turned to another";
            self.close_link(cx, Ending::new(Reason::HostChanged, detail));
            cx.set_link_state(LinkState::ProblemDetected);
        }
    }
}
