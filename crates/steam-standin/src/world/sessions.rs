//! Messages without a connection. The receiver has to accept their sender first.

use std::collections::BTreeSet;
use std::mem;
use std::time::Duration;

use super::connections::TIMEOUT;
use super::{ClientId, Info, Message, Options, Refusal, State, World};
use crate::layout::Callback;

const ACCEPT_WITHIN: Duration = Duration::from_secs(10);

/// A client's dealings with one other user.
#[derive(Default)]
pub struct Session {
    /// We sent to the user, or accepted it. Otherwise this is only its request.
    pub is_open: bool,
    channels: BTreeSet<i32>,
    /// What came before we accepted.
    held: Vec<Message>,
    /// What we sent that the user has not accepted yet.
    unaccepted_bytes: usize,
    /// When we give up on that.
    deadline: Option<Duration>,
}

impl World {
    pub fn send_to_user(
        &mut self,
        client: ClientId,
        user: u64,
        channel: i32,
        bytes: &[u8],
    ) -> Result<(), Refusal> {
        self.check_size(client, bytes)?;
        let sender = self.user_of(client);
        let waiting = self.client(client).sessions.get(&user).map_or(0, |it| it.unaccepted_bytes);
        if self.user(sender).refusing
            || waiting + bytes.len() > Options::default().send_buffer_bytes
        {
            return Err(Refusal::LimitExceeded);
        }
        self.accept_session(client, user);
        let deadline = self.now + ACCEPT_WITHIN;
        let session = self.client_mut(client).sessions.entry(user).or_default();
        session.is_open = true;
        session.channels.insert(channel);
        session.unaccepted_bytes += bytes.len();
        if session.deadline.is_none() {
            session.deadline = Some(deadline);
            self.at(deadline, client, move |world| world.expire(client, user));
        }
        let message =
            Message { bytes: bytes.into(), sender, channel, reliable: true, ..Message::default() };
        if self.can_meet(sender, user)
            && let Some(&receiver) = self.clients_of(user).last()
        {
            self.later(receiver, move |world| world.arrive(receiver, message));
        }
        Ok(())
    }

    fn arrive(&mut self, client: ClientId, message: Message) {
        let user = message.sender;
        let session = self.client_mut(client).sessions.entry(user).or_default();
        session.channels.insert(message.channel);
        session.held.push(message);
        if session.is_open {
            self.accept_session(client, user);
        } else if session.held.len() == 1 {
            self.deliver(client, Callback::SessionRequested { user });
        }
    }

    /// Says whether there was a session or a request. The sender gets no notice.
    pub fn accept_session(&mut self, id: ClientId, user: u64) -> bool {
        let client = self.client_mut(id);
        let Some(session) = client.sessions.get_mut(&user) else { return false };
        session.is_open = true;
        let held = mem::take(&mut session.held);
        if held.is_empty() {
            return true;
        }
        let room = Options::default().receive_buffer_messages - client.inbox.len();
        client.inbox.extend(held.into_iter().take(room));
        let me = client.user;
        for sender in self.clients.values_mut().filter(|sender| sender.user == user) {
            if let Some(session) = sender.sessions.get_mut(&me) {
                (session.unaccepted_bytes, session.deadline) = (0, None);
            }
        }
        true
    }

    fn expire(&mut self, client: ClientId, remote: u64) {
        let session = self.client(client).sessions.get(&remote);
        if session.is_some_and(|session| session.deadline == Some(self.now)) {
            self.end_session(client, remote);
            let state = State::ProblemDetectedLocally;
            let info = Info { remote, state, end_reason: TIMEOUT, ..Info::default() };
            self.post(client, Callback::SessionFailed { info });
        }
    }

    pub fn receive_on_channel(
        &mut self,
        client: ClientId,
        channel: i32,
        most: i32,
    ) -> Vec<Message> {
        let client = self.client_mut(client);
        let wanted = client.inbox.extract_if(.., |message| message.channel == channel);
        let messages: Vec<_> = wanted.take(most.max(0) as usize).collect();
        client.lent_messages += messages.len();
        messages
    }

    /// Discards what is unread on the channel. Closing the last channel ends the session.
    pub fn close_channel(&mut self, id: ClientId, user: u64, channel: i32) -> bool {
        let client = self.client_mut(id);
        let Some(session) = client.sessions.get_mut(&user) else { return false };
        client.inbox.retain(|message| (message.sender, message.channel) != (user, channel));
        session.held.retain(|message| message.channel != channel);
        let was_open = session.channels.remove(&channel);
        if was_open && session.channels.is_empty() {
            self.end_session(id, user);
        }
        was_open
    }

    /// Discards all that is unread from the user.
    pub fn close_session(&mut self, id: ClientId, user: u64) -> bool {
        let client = self.client_mut(id);
        let exists = client.sessions.contains_key(&user);
        client.inbox.retain(|message| message.sender != user);
        self.end_session(id, user);
        exists
    }

    /// A request that the other user has not accepted goes too, with its messages.
    fn end_session(&mut self, client: ClientId, user: u64) {
        let me = self.user_of(client);
        self.client_mut(client).sessions.remove(&user);
        for receiver in self.clients_of(user) {
            self.later(receiver, move |world| {
                let sessions = &mut world.client_mut(receiver).sessions;
                sessions.retain(|&sender, session| sender != me || session.is_open);
            });
        }
    }
}
