//! The bounded queue in which events wait for the game.

use std::collections::VecDeque;

use super::Event;

const LIMIT_BYTES: usize = 16 << 20;
const EVENT_BYTES: usize = 128;
const TALK: usize = 0;
const NEWS: usize = 1;

/// Events in order. When the game falls far behind, those that others can cause without end are
/// counted instead of kept. The rest are never lost: each answers one of the game's own calls, or
/// waits for one.
#[derive(Default)]
pub(crate) struct Events {
    queue: VecDeque<Event>,
    /// What is held of talk, and of lobby news. Neither can crowd out the other.
    bytes: [usize; 2],
}

impl Events {
    pub fn push(&mut self, event: Event) {
        if let Some(older) = self.queue.back_mut()
            && merge(older, &event)
        {
            return;
        }
        if let Some((budget, bytes)) = droppable_bytes(&event) {
            if self.bytes[budget] + bytes > LIMIT_BYTES {
                return self.push(Event::Dropped(1));
            }
            self.bytes[budget] += bytes;
        }
        self.queue.push_back(event);
    }

    /// Takes back events that the game has not heard of, and that are no longer true. None of them
    /// may be droppable.
    pub fn withdraw(&mut self, is_outdated: impl Fn(&Event) -> bool) {
        self.queue.retain(|event| !is_outdated(event));
    }

    pub fn peek(&self) -> Option<&Event> {
        self.queue.front()
    }

    pub fn pop(&mut self) -> Option<Event> {
        let event = self.queue.pop_front()?;
        if let Some((budget, bytes)) = droppable_bytes(&event) {
            self.bytes[budget] -= bytes;
        }
        Some(event)
    }
}

/// Folds `newer` into `older`, if one event can say both.
fn merge(older: &mut Event, newer: &Event) -> bool {
    match (&mut *older, newer) {
        (Event::Dropped(count), Event::Dropped(more)) => *count = count.saturating_add(*more),
        (Event::Transfer { member: a, .. }, Event::Transfer { member: b, .. }) if a == b => {
            *older = newer.clone();
        }
        _ => return false,
    }
    true
}

/// The budget that an event counts against, and by how much.
fn droppable_bytes(event: &Event) -> Option<(usize, usize)> {
    let (budget, payload) = match event {
        Event::Chat(_, text) | Event::Debug(_, text) => (TALK, text.len()),
        Event::Message { bytes, .. } => (TALK, bytes.len()),
        Event::MemberLeft(_, ending)
        | Event::MemberRefused(_, ending)
        | Event::ServerLost(ending)
        | Event::HostLost(ending) => (NEWS, ending.detail.len()),
        Event::Invited { name, .. } => (NEWS, name.len()),
        Event::MemberJoined(_)
        | Event::OwnerChanged(_)
        | Event::PlatformChanged(_)
        | Event::FriendsChanged(_)
        | Event::MemberStateChanged(..)
        | Event::SettingsChanged
        | Event::DataChanged
        | Event::ChoiceChanged(_)
        | Event::Transfer { .. }
        | Event::LinkChanged(_)
        | Event::Stranded
        | Event::HostFound
        | Event::HostChanged(_)
        | Event::SeatChanged { .. }
        | Event::TempoChanged { .. }
        | Event::ReportReady { .. }
        | Event::RepairFailed { .. }
        | Event::Desync { .. } => (NEWS, 0),
        _ => return None,
    };
    Some((budget, EVENT_BYTES + payload))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::MemberId;

    #[test]
    fn a_full_queue_counts_what_it_drops_and_keeps_what_matters() {
        let mut events = Events::default();
        let line = Event::Chat(MemberId(1), "x".repeat((1 << 20) - EVENT_BYTES));
        (0..20).for_each(|_| events.push(line.clone()));
        events.push(Event::DataChanged);
        events.push(Event::HostReady);

        let all: Vec<_> = std::iter::from_fn(|| events.pop()).collect();
        assert!(all[..16].iter().all(|event| *event == line));
        assert_eq!(all[16..], [Event::Dropped(4), Event::DataChanged, Event::HostReady]);

        events.push(line.clone());
        assert_eq!(events.pop(), Some(line));
    }
}
