//! Side links: those between two peers of which neither has admitted the other.
//!
//! An applicant's link is one until its hello is accepted. So are the links on which peers that
//! have lost each other exchange [`Word`]s.

use std::collections::BTreeMap;
use std::time::Duration;

use super::channel::Channel;
use super::context::Context;
use crate::codes::Reason;
use crate::config::MAX_MEMBERS;
use crate::health::{Allowance, Heartbeat};
use crate::ids::MemberId;
use crate::link::{Command, Contact, Ending, Lane, Links};
use crate::lobby::Lobby;
use crate::time::Time;
use crate::wire::{Message, Outbox, Stance, Word};

/// How long a peer that has a host, or is one, keeps a side link.
const LIFETIME: Duration = Duration::from_secs(10);
/// Past any platform's answer to a dial.
const DIAL_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_SIDES: usize = 2 * MAX_MEMBERS as usize;
/// A word that names an epoch further ahead of ours is a lie, told to use up the numbers.
const MAX_EPOCHS_AHEAD: u32 = 1024;

pub(super) struct Sides {
    links: BTreeMap<MemberId, Side>,
    /// Those whom we want a link to, each with when to dial. `None` is after a pause.
    dials: BTreeMap<MemberId, Option<Time>>,
    heartbeat: Heartbeat,
}

pub(super) struct Side {
    pub channel: Channel,
    pub contact: Contact,
    /// Its latest word, if we have any reason to heed it.
    word: Option<Word>,
    told: Option<Word>,
    /// We dialled it, or were told that it hosts.
    is_sought: bool,
    /// It is owed our word. A stranger is not, until it has spoken.
    is_talking: bool,
    allowance: Allowance,
    expires_at: Time,
}

impl Sides {
    pub fn new(now: Time) -> Self {
        Self { links: BTreeMap::new(), dials: BTreeMap::new(), heartbeat: Heartbeat::new(now) }
    }

    /// Takes a new link, or closes it and says why.
    pub fn handle_connected(
        &mut self,
        cx: &mut Context,
        lobby: &Lobby,
        (id, contact): (MemberId, Contact),
    ) -> Result<(), Ending> {
        let is_sought = self.dials.contains_key(&id);
        let side = Side {
            channel: Channel::new(id, cx.now),
            contact,
            word: None,
            told: None,
            is_sought,
            is_talking: is_sought || lobby.member(id).is_some(),
            allowance: Allowance::for_receiving(&cx.config),
            expires_at: cx.now + LIFETIME,
        };
        self.links.insert(id, side);
        let refusal = if id == cx.id {
            let detail = "the joiner has the host's own identity; give each its own";
            Ending::new(Reason::WrongIdentity, detail)
        } else if self.links.len() > MAX_SIDES && !is_sought && !cx.knows(lobby, id) {
            Ending::new(Reason::LobbyFull, "too many are joining at once")
        } else {
            return Ok(());
        };
        self.close(cx, id, refusal.clone());
        Err(refusal)
    }

    /// A dial has failed, or a side link is gone.
    pub fn handle_gone(&mut self, id: MemberId) {
        self.links.remove(&id);
        self.dials.entry(id).and_modify(|due| *due = None);
    }

    /// Notes a word. Any other message from a side link is the role's.
    pub fn handle_message(
        &mut self,
        cx: &Context,
        lobby: &Lobby,
        (from, message): (MemberId, Message),
    ) -> Result<Option<Message>, Ending> {
        let Some(side) = self.links.get_mut(&from) else { return Ok(None) };
        // A hello or an entry costs the sender as much as it does us. A word need not.
        let cost_bytes = if matches!(message, Message::Word(_)) { 2 << 10 } else { 32 };
        if !side.allowance.spend(cx.now, cost_bytes) {
            return Err(Ending::new(Reason::Flooding, "it sent more than its rate allows"));
        }
        side.channel.pulse.handle_message(cx.now);
        side.is_talking = true;
        let Message::Word(word) = message else { return Ok(Some(message)) };
        let is_heeded = (side.is_sought && !lobby.is_banned(from) || cx.knows(lobby, from))
            && word.highest_number() <= lobby.epoch().number.saturating_add(MAX_EPOCHS_AHEAD)
            && (word.epoch.host == from || !matches!(word.stance, Stance::Hosting { .. }));
        side.word = is_heeded.then_some(word);
        Ok(None)
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub fn get_mut(&mut self, id: MemberId) -> Option<&mut Side> {
        self.links.get_mut(&id)
    }

    pub fn word_of(&self, id: MemberId) -> Option<&Word> {
        self.links.get(&id)?.word.as_ref()
    }

    /// The words of those who belong to the same lineage as `lobby`.
    pub fn words<'a>(
        &'a self,
        lobby: &Lobby,
    ) -> impl Iterator<Item = (MemberId, &'a Word)> + use<'a> {
        let lineage = lobby.lineage;
        let all = self.links.iter().filter_map(|(&id, side)| Some((id, side.word.as_ref()?)));
        all.filter(move |(_, word)| word.lineage == lineage)
    }

    /// The hosts that others say they follow, in our epoch or a later one.
    pub fn leads(&self, lobby: &Lobby) -> impl Iterator<Item = (MemberId, Contact)> {
        self.words(lobby).filter_map(|(_, word)| match &word.stance {
            Stance::Following(contact) if word.epoch >= lobby.epoch() => {
                Some((word.epoch.host, contact.clone()))
            }
            _ => None,
        })
    }

    /// Makes a side link the role's own.
    pub fn take(&mut self, id: MemberId) -> Option<Side> {
        self.dials.remove(&id);
        self.links.remove(&id)
    }

    /// Says whether there was such a link.
    pub fn close(&mut self, cx: &mut Context, id: MemberId, ending: Ending) -> bool {
        let Some(side) = self.links.remove(&id) else { return false };
        self.handle_gone(id);
        cx.close(side.channel.outbox, ending);
        true
    }

    /// Keeps dialling the `wanted`. `pause` gives the wait before a first dial and before a retry.
    pub fn reach(
        &mut self,
        cx: &mut Context,
        wanted: BTreeMap<MemberId, Contact>,
        pause: impl Fn(MemberId) -> (Duration, Duration),
    ) {
        self.dials.retain(|id, _| wanted.contains_key(id));
        for (id, contact) in wanted.into_iter().filter(|(id, _)| *id != cx.id) {
            let (first, retry) = pause(id);
            let due = self.dials.entry(id).or_insert(Some(cx.now + first));
            if self.links.contains_key(&id) {
                *due = None;
            } else if cx.now >= *due.get_or_insert(cx.now + retry) {
                *due = Some(cx.now + DIAL_TIMEOUT);
                cx.commands.push_back(Command::Dial(id, contact));
            }
        }
    }

    /// Gives everyone our word, when it has changed and at each heartbeat.
    pub fn tell(&mut self, cx: &Context, word: impl FnOnce() -> Word) {
        if self.links.is_empty() {
            return;
        }
        let (word, is_beat) = (word(), self.heartbeat.beat(cx.now, &cx.config.timeouts));
        for side in self.links.values_mut().filter(|side| side.is_talking) {
            if side.told.replace(word.clone()).as_ref() != Some(&word) || is_beat {
                side.channel.outbox.push(Message::Word(word.clone()));
            }
        }
    }

    /// Closes the links that have served their time, which while we are seeking a host is for as
    /// long as they speak. Gives the strangers that never spoke.
    pub fn close_idle(&mut self, cx: &mut Context, is_seeking: bool) -> Vec<(MemberId, Ending)> {
        let mut idle = Vec::new();
        for (&id, side) in &mut self.links {
            if is_seeking {
                side.expires_at = cx.now + LIFETIME;
            }
            if cx.now >= side.expires_at || side.is_talking && side.channel.is_silent(cx) {
                idle.push((id, side.is_talking));
            }
        }
        let ending = || Ending::new(Reason::TimedOut, "no hello came");
        idle.retain(|&(id, has_talked)| self.close(cx, id, ending()) && !has_talked);
        idle.into_iter().map(|(id, _)| (id, ending())).collect()
    }

    pub fn flush(
        &mut self,
        links: &mut dyn Links,
        mut source: impl FnMut(MemberId, &Word) -> Option<Message>,
    ) {
        for (&id, Side { channel, word, .. }) in &mut self.links {
            let word = word.as_ref();
            channel.outbox.flush(links, |lane| source(id, word.filter(|_| lane == Lane::Control)?));
        }
    }

    /// Expiry and silence are checked at each heartbeat.
    pub fn poll_timeout(&self) -> Option<Time> {
        let beat = (!self.links.is_empty()).then(|| self.heartbeat.poll_timeout());
        Time::earliest(self.dials.values().copied().chain([beat]))
    }

    pub fn into_outboxes(self) -> impl Iterator<Item = Outbox> {
        self.links.into_values().map(|side| side.channel.outbox)
    }
}
