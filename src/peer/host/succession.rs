//! How a member becomes the host, and what a host does when it meets another.
//!
//! A host commits without waiting for anyone, so one that is cut off plays on while the others
//! replace it. It keeps dialling those whom it has lost, and when the two meet one of them yields.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Host;
use crate::codes::{LinkState, MemberState, Reason};
use crate::event::Event;
use crate::ids::{Epoch, Lineage};
use crate::link::{Command, Ending, keys};
use crate::lobby::Lobby;
use crate::peer::context::Context;
use crate::peer::sides::Sides;
use crate::recovery::Electorate;
use crate::sequence::Replica;
use crate::time::Time;
use crate::wire::{Change, Stance, Word};

const DIAL_PAUSE: Duration = Duration::from_secs(2);
/// How long one who is no longer listed is still dialled.
const MISSED_FOR: Duration = Duration::from_secs(600);

/// What makes a member the host.
pub(in crate::peer) enum Mandate {
    Elected(Epoch),
    /// Its game chose to go on alone.
    Alone(Epoch),
}

/// Why a host becomes a member.
pub(in crate::peer) enum Downfall {
    /// It has met this higher epoch.
    Replaced(Epoch),
    Unfit,
}

impl Downfall {
    pub fn ending(&self) -> Ending {
        match self {
            Self::Replaced(_) => {
                Ending::new(Reason::HostChanged, "most players lost the host, and chose another")
            }
            Self::Unfit => Ending::new(
                Reason::HostLeft,
                "the new host desynced while catching up, and stepped down",
            ),
        }
    }
}

/// What a member brings to being the host.
pub(in crate::peer) struct Estate {
    pub lobby: Lobby,
    pub sides: Sides,
    /// How and when it lost its own.
    pub loss: Ending,
    pub lost_at: Time,
    pub holds_match: bool,
}

impl Host {
    /// The other members keep their places while they come over.
    pub fn succeed(cx: &mut Context, estate: Estate, mandate: Mandate) -> Self {
        let Estate { mut lobby, sides, loss, lost_at, holds_match } = estate;
        let (Mandate::Elected(epoch) | Mandate::Alone(epoch)) = mandate;
        let predecessor = lobby.host;
        lobby.set_epoch(epoch);
        cx.last_reign = (lobby.entrance.lobby, epoch.number);
        cx.set_link_state(LinkState::None);
        cx.events.push(Event::HostChanged(cx.id));
        cx.commands.push_back(Command::Host(lobby.advert()));

        let mut host = Self::of(lobby, sides, cx.now);
        for member in host.lobby.reachable().filter(|member| member.id != cx.id) {
            match member.is_present {
                true => host.expected.insert(member.id, cx.now + cx.config.timeouts.silence),
                false => host.missing.insert(member.id, cx.now),
            };
            if !matches!(member.health.state, MemberState::Ok | MemberState::Loading) {
                let unwell = Duration::from_millis(member.health.unwell_ms.into());
                host.unwell.insert(member.id, lost_at - unwell);
            }
        }
        if let Mandate::Alone(_) = mandate {
            host.lobby.lineage = Lineage(cx.secrets.next_u64());
            host.missing.clear();
            for member in std::mem::take(&mut host.expected).into_keys() {
                host.forget(
                    cx,
                    member,
                    None,
                    Ending::new(
                        Reason::Left,
                        "it is not in this match, which one player has gone on with alone",
                    ),
                );
            }
        } else if host.expected.remove(&predecessor).is_some() {
            host.forget(cx, predecessor, None, loss);
        }
        host.set_key(cx, keys::OWNER, &cx.config.player_name.clone());
        host.inherit_match(cx, holds_match);
        host.ask_ourselves_again(cx);
        host
    }

    /// Dials those whom we have lost, and tells whoever is linked that we host.
    pub(super) fn watch_rivals(&mut self, cx: &mut Context) {
        let lobby = &self.lobby;
        self.missing.retain(|&id, lost_at| {
            cx.knows(lobby, id) && (lobby.is_listed(id) || cx.now < *lost_at + MISSED_FOR)
        });
        let missing = self.missing.keys().map(|&id| (id, lobby.contact(id)));
        let mut wanted: BTreeMap<_, _> = self.sides.leads(lobby).chain(missing).collect();
        wanted.retain(|id, _| !self.guests.contains_key(id));
        self.sides.reach(cx, wanted, |_| (DIAL_PAUSE, DIAL_PAUSE));

        self.outbid_minority(cx);
        let is_upheld = !self.sides.is_empty() && self.is_upheld(cx);
        self.sides.tell(cx, || {
            let stance = Stance::Hosting { is_stalled: cx.is_stalled(), is_upheld };
            Word { lineage: self.lobby.lineage, epoch: self.lobby.epoch(), stance }
        });
    }

    /// A higher epoch that most players are not with is a lie, or is left over from an election
    /// that fell apart. We raise ours above it, once those who did leave have had time to say so.
    ///
    /// A rival that is upheld too has other players, in a match of its own. Both go on.
    fn outbid_minority(&mut self, cx: &mut Context) {
        let would_come = |word: &&Word| {
            matches!(word.stance, Stance::Seeking(_) | Stance::Hosting { is_upheld: false, .. })
        };
        let words = self.sides.words(&self.lobby).map(|(_, word)| word);
        let highest = words.filter(would_come).map(|word| word.epoch).max();
        let Some(rival) = highest.filter(|&rival| rival > self.lobby.epoch() && self.is_upheld(cx))
        else {
            self.challenged_at = None;
            return;
        };
        if cx.now >= *self.challenged_at.get_or_insert(cx.now) + cx.config.timeouts.silence {
            let number = rival.number.saturating_add(1);
            cx.last_reign = (self.lobby.entrance.lobby, number);
            self.change(cx, Change::Outbid(number));
        }
    }

    /// Who left by choice, or was kicked, is on nobody's side.
    fn electorate(&self, cx: &Context) -> Electorate {
        let players = self.lobby.reachable().map(|member| member.id).filter(|&id| cx.has_seat(id));
        let members =
            self.lobby.present().map(|member| member.id).chain(self.missing.keys().copied());
        Electorate::new(players, members, cx.id)
    }

    /// Whether so many are with us that the rest could not replace us.
    fn is_upheld(&self, cx: &Context) -> bool {
        let is_with_us = |id| self.guests.get(&id).is_some_and(|it| !it.channel.is_silent(cx));
        let electorate = self.electorate(cx);
        !electorate.is_all(|id| !is_with_us(id)) && !electorate.is_quorum(|id| !is_with_us(id))
    }

    /// The epoch that has replaced ours, if we have met its host or one who has lost that host.
    pub(super) fn successor(&self, cx: &Context) -> Option<Epoch> {
        let words = self.sides.words(&self.lobby).map(|(_, word)| word);
        let words = words.filter(|word| word.is_of_live_host() || word.bid().is_some());
        let rival = words.map(|word| word.epoch).max().filter(|&it| it > self.lobby.epoch())?;
        // One other member alone cannot have replaced a lobby's first host. Spectators count, as
        // they vote if they never heard of our match, and so do those who never heard of their kick.
        let known = self.lobby.reachable().map(|member| member.id);
        let known = known.chain(self.lobby.terms.bans.0.iter().copied());
        let is_possible =
            self.lobby.epoch().number > 0 || Electorate::new([], known, cx.id).is_quorum(|_| true);
        (is_possible && !self.is_upheld(cx)).then_some(rival)
    }

    /// Whether we took over while behind, and then could not follow the log. Another survivor may.
    pub(super) fn is_unfit(&self, cx: &Context) -> bool {
        self.is_on_probation() && cx.play.replica().is_some_and(Replica::is_stopped)
    }

    /// Sends our members off to find another host, and gives up all but what a member has.
    pub fn step_down(self, cx: &mut Context, ending: &Ending) -> (Lobby, Sides) {
        for guest in self.guests.into_values() {
            cx.close(guest.channel.outbox, ending.clone());
        }
        (self.lobby, self.sides)
    }
}
