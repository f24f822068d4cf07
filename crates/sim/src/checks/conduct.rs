//! Whether one peer keeps the election's rules, as its traffic shows.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use instep::ids::{Epoch, Lineage, MatchId};
use instep::link::{Command, Notice};
use instep::time::Time;
use instep::wire::{Bid, Footing, Message, Span, Stance, ToHost, ToMember, Word};
use instep::{HostState, LobbyState, MatchPhase, MemberId, Peer, Reason, Version};

use super::Voters;
use crate::dice::secs;
use crate::scene::Scene;
use crate::tap::Traffic;

/// A member that has reported within this is surely not silent.
const FRESH: Duration = secs(4);

/// What a peer has said and heard since it entered its lobby. Times are on its own clock.
#[derive(Default)]
pub struct Conduct {
    /// The epoch that it follows or leads.
    reign: Option<(Lineage, Epoch)>,
    is_host: bool,
    has_heard_goodbye: bool,
    /// While it has lost its host, what it knew before its latest pump.
    voters: Option<Voters>,
    /// The votes that it has told of, on the links that it has.
    votes: BTreeMap<MemberId, (Epoch, Option<Span>)>,
    /// The bids on the links that it has.
    bids: BTreeMap<MemberId, Bid>,
    /// When each of its members last reported.
    reports: BTreeMap<MemberId, Time>,
}

impl Conduct {
    /// Takes the traffic of one pump or frame, and the peer as that left it.
    pub fn check(&mut self, traffic: &[Traffic], peer: &Peer, now: Time, scene: &mut Scene) {
        if self.is_host && !peer.is_host() && peer.host_state() != HostState::Present {
            // One that was replaced asks its successor for a place at once.
            match traffic.iter().any(|it| matches!(it, Traffic::Sent(_, Message::Hello { .. }))) {
                false if scene.history.has_planted_desync => {
                    self.has_heard_goodbye = true;
                    scene.count("host stepped down: desynced");
                }
                _ => self.check_deposal(traffic, peer, now, scene),
            }
        }
        traffic.iter().for_each(|traffic| self.handle(traffic, peer, now, scene));
        self.is_host = peer.is_host();
        self.check_epoch(peer);
        self.check_vote(peer);
        if peer.host_state() == HostState::Present {
            (self.has_heard_goodbye, self.votes, self.voters) = Default::default();
        } else {
            self.voters = Voters::known_to(peer);
        }
    }

    fn handle(&mut self, traffic: &Traffic, peer: &Peer, now: Time, scene: &mut Scene) {
        let id = peer.id();
        let is_accusation = |reason| matches!(reason, Reason::BadMessage | Reason::Flooding);
        match traffic {
            Traffic::Sent(to, Message::Word(word)) => self.handle_own_word(id, *to, word),
            Traffic::Heard(from, Message::Word(word)) => {
                self.bids.remove(from);
                if let Stance::Seeking(bid) = word.stance {
                    self.bids.insert(*from, bid);
                }
            }
            Traffic::Heard(from, Message::ToHost(ToHost::Report(_))) => {
                self.reports.insert(*from, now);
            }
            // A host that asks to be let in has restarted.
            Traffic::Heard(from, Message::Hello { .. }) => {
                self.has_heard_goodbye |= self.reign.is_some_and(|(_, epoch)| epoch.host == *from);
            }
            Traffic::Heard(_, Message::Handover(..)) => scene.count("entry handed to a claimant"),
            Traffic::Heard(_, Message::ToMember(ToMember::Welcome(welcome)))
                if self.voters.is_some() =>
            {
                scene.count(match welcome.footing {
                    Footing::Outside => "rejoin: outside a match",
                    Footing::Entries => "rejoin: by entries",
                    Footing::Checkpoint(_) => "rejoin: by a load",
                });
            }
            Traffic::Notice(Notice::Closed(other, ending)) => {
                assert!(ending.reason != Reason::Replaced, "peer {id} was taken for an old login");
                self.has_heard_goodbye |= ending.reason == Reason::HostLeft;
                self.forget(*other);
            }
            Traffic::Command(Command::Close(other, ending)) => {
                let is_unjust = is_accusation(ending.reason)
                    && ![id, *other].iter().any(|it| scene.plan.liars.contains(it));
                assert!(!is_unjust, "peer {id} accused honest peer {other}: {}", ending.detail);
                self.forget(*other);
            }
            Traffic::Command(Command::Leave(ending)) => {
                let is_unjust = is_accusation(ending.reason) && scene.plan.liars.is_empty();
                assert!(!is_unjust, "peer {id} left an honest host: {}", ending.detail);
                *self = Self::default();
            }
            Traffic::Command(Command::Host(_)) => self.check_takeover(peer, scene),
            _ => {}
        }
    }

    fn forget(&mut self, other: MemberId) {
        self.bids.remove(&other);
        self.reports.remove(&other);
        self.votes.remove(&other);
    }

    fn handle_own_word(&mut self, id: MemberId, to: MemberId, word: &Word) {
        let vote = self.votes.remove(&to).map(|(vote, _)| vote);
        match word.stance {
            Stance::Seeking(bid) => self.votes.extend(bid.backs.map(|vote| (to, (vote, bid.log)))),
            Stance::Following(_) => assert!(
                vote.is_none_or(|vote| word.epoch >= vote),
                "peer {id} voted for {vote:?}, and turned to the lower {:?}",
                word.epoch
            ),
            Stance::Hosting { .. } => {}
        }
    }

    /// A peer never follows a lower epoch.
    fn check_epoch(&mut self, peer: &Peer) {
        let Some(lobby) = peer.lobby().ok().filter(|_| peer.lobby_state() == LobbyState::InLobby)
        else {
            return;
        };
        let (id, epoch) = (peer.id(), lobby.epoch());
        if let Some((_, before)) = self.reign.filter(|(lineage, _)| *lineage == lobby.lineage) {
            assert!(epoch >= before, "peer {id} went from {before:?} to the lower {epoch:?}");
        }
        self.reign = Some((lobby.lineage, epoch));
    }

    /// While it backs another, its log is as it said.
    fn check_vote(&self, peer: &Peer) {
        let id = peer.id();
        if let Some((_, (_, Some(log)))) =
            self.votes.iter().find(|(to, (vote, _))| vote.host == **to)
            && let Ok(info) = peer.match_info()
            && !peer.is_host()
        {
            let (said, has) = (log.head, info.received);
            assert!(said == has, "peer {id} voted with entries up to {said}, and took {has}");
        }
    }

    /// A new host has a majority, and all that its honest backers held in the best log.
    fn check_takeover(&self, peer: &Peer, scene: &mut Scene) {
        let Ok(lobby) = peer.lobby() else { return };
        let (id, epoch) = (peer.id(), lobby.epoch());
        if self.reign.is_some_and(|(lineage, _)| lineage != lobby.lineage) {
            return scene.count("went on alone");
        }
        scene.count(if lobby.is_playing {
            "migration: in a match"
        } else {
            "migration: in the lobby"
        });

        let backers = self.bids.iter().filter(|(_, bid)| bid.backs == Some(epoch));
        if let Some(voters) = self.voters.as_ref().filter(|_| !self.has_heard_goodbye) {
            let backers: BTreeSet<_> = backers.clone().map(|(&id, _)| id).chain([id]).collect();
            let is_majority = voters.are_most(&backers, peer, Some(epoch));
            assert!(is_majority, "peer {id} took over with only {backers:?}");
        }

        let ours = log_rank(peer, Some(epoch));
        for (backer, bid) in backers.filter(|(id, _)| !scene.plan.liars.contains(id)) {
            let theirs = rank(bid.match_id, bid.log.map(|log| (log.epoch, log.head)));
            assert!(
                ours.is_none_or(|ours| ours >= theirs),
                "peer {id} took over with the log {ours:?}, and its backer {backer} had {theirs:?}"
            );
        }
    }

    /// A host does not step down while half the other players are with it.
    fn check_deposal(&self, traffic: &[Traffic], peer: &Peer, now: Time, scene: &mut Scene) {
        scene.count("host stepped down: replaced");
        let Some(info) = peer.match_info().ok().filter(|_| peer.match_phase() != MatchPhase::None)
        else {
            return;
        };
        let id = peer.id();
        let players = BTreeSet::from_iter(info.roster.holders().filter(|&holder| holder != id));
        let is_closed = |player: MemberId| {
            traffic
                .iter()
                .any(|it| matches!(it, Traffic::Notice(Notice::Closed(gone, _)) if *gone == player))
        };
        let is_loyal = |player: &&MemberId| {
            self.reports.get(player).is_some_and(|&at| now - at < FRESH) && !is_closed(**player)
        };
        let loyal = Vec::from_iter(players.iter().filter(is_loyal));
        let is_upheld = !loyal.is_empty() && 2 * loyal.len() >= players.len();
        assert!(!is_upheld, "host {id} stepped down, with {loyal:?} of {players:?} still with it");
    }
}

/// Orders logs from worst to best.
pub type Rank = (Epoch, MatchId, Option<Version>);

fn rank(match_id: MatchId, last: Option<(Epoch, Version)>) -> Rank {
    (last.map_or(match_id.epoch, |(epoch, _)| epoch), match_id, last.map(|(_, version)| version))
}

/// The rank of a peer's log without the entries of `epoch`, unless it has no others left.
pub fn log_rank(peer: &Peer, epoch: Option<Epoch>) -> Option<Rank> {
    let match_id = peer.lobby().ok()?.match_id;
    let Ok(info) = peer.match_info() else { return Some(rank(match_id, None)) };
    let newest_first = (info.oldest.0..=info.received.0).rev().map(Version);
    let mut entries = newest_first.map(|version| peer.log_entry(version).unwrap());
    let last = entries.find(|entry| Some(entry.epoch) != epoch)?;
    // It may still hold an earlier match.
    Some(rank(match_id, Some((last.epoch, last.version)).filter(|_| last.epoch >= match_id.epoch)))
}
