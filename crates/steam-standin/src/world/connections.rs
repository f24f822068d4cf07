//! Listen sockets and connections, as a client calls them. `progress` has what time does to them.

mod progress;

use std::iter;
use std::time::Duration;

use steam_standin_client::layout::MAX_MESSAGE_BYTES;

use super::stream::{Inbox, Outbox};
use super::{ClientId, Message, Options, Refusal, World};
use crate::layout::Callback;

// Send flags.
pub const NO_NAGLE: i32 = 1;
pub const NO_DELAY: i32 = 4;
pub const RELIABLE: i32 = 8;
// `ESteamNetConnectionEnd`.
pub const APP_GENERIC: i32 = 1000;
pub const TIMEOUT: i32 = 5003;

/// `ESteamNetworkingConnectionState`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    /// The handle is not open.
    #[default]
    None = 0,
    Connecting = 1,
    FindingRoute = 2,
    Connected = 3,
    ClosedByPeer = 4,
    ProblemDetectedLocally = 5,
}

impl State {
    fn is_live(self) -> bool {
        matches!(self, Self::Connecting | Self::FindingRoute | Self::Connected)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub remote: u64,
    pub user_data: i64,
    /// Zero at the end that called.
    pub listen_socket: u32,
    pub state: State,
    pub end_reason: i32,
    pub end_debug: String,
}

#[derive(Debug)]
pub struct Status {
    pub state: State,
    pub ping_ms: i32,
    pub bytes_per_second: i32,
    pub pending_unreliable: i32,
    pub pending_reliable: i32,
    pub unacked: i32,
}

pub struct ListenSocket {
    pub client: ClientId,
    port: i32,
    options: Options,
}

/// One end of a connection. After its handle is closed, it stays until the other end is told.
pub struct Connection {
    pub client: ClientId,
    user: u64,
    port: i32,
    info: Info,
    options: Options,
    /// The other end, once there is one.
    peer: Option<u32>,
    /// When the last signal arrives: the call, the acceptance or the close.
    signal_arrival: Duration,
    /// While connecting, when that began.
    last_heard: Duration,
    outbox: Outbox,
    inbox: Inbox,
}

impl Connection {
    pub fn is_held_by(&self, client: ClientId) -> bool {
        self.client == client && self.info.state != State::None
    }
}

impl World {
    /// Returns zero if the account already listens on that port.
    pub fn listen(&mut self, client: ClientId, port: i32, options: Options) -> u32 {
        if port < 0 || self.listener(self.user_of(client), port).is_some() {
            return 0;
        }
        let handle = self.next_serial();
        self.listen_sockets.insert(handle, ListenSocket { client, port, options });
        handle
    }

    fn listener(&self, user: u64, port: i32) -> Option<u32> {
        let mut sockets = self.listen_sockets.iter();
        let found = sockets.find(|(_, it)| it.port == port && self.user_of(it.client) == user);
        found.map(|(&handle, _)| handle)
    }

    /// Also closes the connections that came through it, and cuts short those that linger.
    pub fn close_listen_socket(&mut self, client: ClientId, handle: u32) -> bool {
        if self.listen_sockets.get(&handle).is_none_or(|socket| socket.client != client) {
            self.misuse(client, format_args!("closed listen socket {handle}, which is not open"));
            return false;
        }
        self.listen_sockets.remove(&handle);
        self.abort_where(|connection| connection.info.listen_socket == handle);
        true
    }

    pub(super) fn close_all_sockets(&mut self, client: ClientId) {
        self.listen_sockets.retain(|_, socket| socket.client != client);
        self.abort_where(|connection| connection.client == client);
    }

    fn abort_where(&mut self, doomed: impl Fn(&Connection) -> bool) {
        let all = self.connections.iter();
        let handles: Vec<_> = all.filter(|(_, it)| doomed(it)).map(|(&handle, _)| handle).collect();
        for handle in handles {
            let connection = self.connection_mut(handle);
            connection.outbox.drop_unsent();
            if connection.info.state != State::None {
                let client = connection.client;
                self.close(client, handle, 0, "", false);
            }
        }
    }

    pub fn connect(&mut self, client: ClientId, remote: u64, port: i32, options: Options) -> u32 {
        if port < 0 { 0 } else { self.open(client, remote, port, 0, options) }
    }

    fn open(
        &mut self,
        client: ClientId,
        remote: u64,
        port: i32,
        listen_socket: u32,
        options: Options,
    ) -> u32 {
        let handle = self.next_serial();
        let connection = Connection {
            client,
            user: self.user_of(client),
            port,
            info: Info { remote, listen_socket, user_data: options.user_data, ..Info::default() },
            options,
            peer: None,
            signal_arrival: self.now + self.delay,
            last_heard: self.now,
            outbox: Outbox::default(),
            inbox: Inbox::default(),
        };
        self.connections.insert(handle, connection);
        self.set_state(handle, State::Connecting);
        handle
    }

    pub fn accept(&mut self, client: ClientId, handle: u32) -> Result<(), Refusal> {
        let arrival = self.now + self.delay;
        let connection = self.held(client, handle, "accepted")?;
        if connection.info.state != State::Connecting || connection.info.listen_socket == 0 {
            return Err(Refusal::InvalidState);
        }
        connection.signal_arrival = arrival;
        self.set_state(handle, State::FindingRoute);
        Ok(())
    }

    pub fn close(
        &mut self,
        client: ClientId,
        handle: u32,
        reason: i32,
        debug: &str,
        linger: bool,
    ) -> bool {
        let (now, delay) = (self.now, self.delay);
        let Ok(connection) = self.held(client, handle, "closed") else { return false };
        let state = connection.info.state;
        if state.is_live() {
            connection.info.end_reason = if reason == 0 { APP_GENERIC } else { reason };
            connection.info.end_debug = debug.into();
        }
        if linger && state == State::Connected {
            connection.outbox.flush(now);
        } else {
            connection.outbox.drop_unsent();
        }
        connection.signal_arrival = now + delay;
        self.set_state(handle, State::None);
        if !state.is_live() {
            self.connections.remove(&handle);
        }
        true
    }

    /// Returns the message's number.
    pub fn send(
        &mut self,
        client: ClientId,
        handle: u32,
        bytes: &[u8],
        flags: i32,
    ) -> Result<i64, Refusal> {
        self.check_size(client, bytes)?;
        let (now, sender) = (self.now, self.user_of(client));
        let reliable = flags & RELIABLE != 0;
        if reliable && flags & NO_DELAY != 0 {
            self.misuse(client, "sent a reliable message with the no-delay flag");
            return Err(Refusal::InvalidParam);
        }
        let refusing = self.user(sender).refusing;
        let Connection { info, outbox, options, .. } = self.held(client, handle, "sent on")?;
        let pending: usize = outbox.pending(now, options).iter().sum();
        let queued = pending + bytes.len();
        // Steam's estimate of too long a wait is 200 ms.
        let would_wait = info.state != State::Connected || pending > options.bytes_per_second() / 5;
        if !info.state.is_live() {
            return Err(Refusal::NoConnection);
        } else if refusing || queued > options.send_buffer_bytes {
            return Err(Refusal::LimitExceeded);
        } else if flags & NO_DELAY != 0 && would_wait {
            return Err(Refusal::Ignored);
        }
        let message = Message { bytes: bytes.into(), sender, reliable, ..Message::default() };
        let number = outbox.push(message, now, options);
        if flags & (NO_NAGLE | NO_DELAY) != 0 {
            outbox.flush(now);
        }
        let peak = &mut self.user_mut(sender).peak_queued_bytes;
        *peak = queued.max(*peak);
        self.carry(handle);
        Ok(number)
    }

    pub(super) fn check_size(&mut self, client: ClientId, bytes: &[u8]) -> Result<(), Refusal> {
        if bytes.len() > MAX_MESSAGE_BYTES {
            self.misuse(client, format_args!("sent a message above {MAX_MESSAGE_BYTES} bytes"));
            return Err(Refusal::InvalidParam);
        }
        Ok(())
    }

    pub fn flush(&mut self, client: ClientId, handle: u32) -> Result<(), Refusal> {
        let now = self.now;
        let connection = self.held(client, handle, "flushed")?;
        match connection.info.state {
            State::Connected => connection.outbox.flush(now),
            State::Connecting | State::FindingRoute => return Err(Refusal::Ignored),
            _ => return Err(Refusal::NoConnection),
        }
        self.carry(handle);
        Ok(())
    }

    pub fn receive(&mut self, client: ClientId, handle: u32, most: i32) -> Option<Vec<Message>> {
        let Connection { inbox, info, .. } = self.held(client, handle, "received on").ok()?;
        let messages: Vec<_> = iter::from_fn(|| inbox.pop())
            .take(most.max(0) as usize)
            .map(|message| Message { connection: handle, user_data: info.user_data, ..message })
            .collect();
        self.client_mut(client).lent_messages += messages.len();
        Some(messages)
    }

    /// Asking is the way to learn whether a handle is open, so a closed one is no violation here.
    pub fn info(&self, client: ClientId, handle: u32) -> Option<&Info> {
        self.connections.get(&handle).filter(|it| it.is_held_by(client)).map(|it| &it.info)
    }

    pub fn status(&mut self, client: ClientId, handle: u32) -> Result<Status, Refusal> {
        let (now, delay) = (self.now, self.delay);
        let held = self.held(client, handle, "asked for the status of");
        let Connection { info, outbox, options, .. } = held.map_err(|_| Refusal::NoConnection)?;
        let [unreliable, reliable] = outbox.pending(now, options);
        Ok(Status {
            state: info.state,
            ping_ms: (2 * delay).as_millis() as i32,
            bytes_per_second: options.bytes_per_second() as i32,
            pending_unreliable: unreliable as i32,
            pending_reliable: reliable as i32,
            unacked: outbox.unacked(now, options) as i32,
        })
    }

    fn held(
        &mut self,
        client: ClientId,
        handle: u32,
        verb: &str,
    ) -> Result<&mut Connection, Refusal> {
        if self.info(client, handle).is_none() {
            self.misuse(client, format_args!("{verb} connection {handle}, which is not open"));
            return Err(Refusal::InvalidParam);
        }
        Ok(self.connection_mut(handle))
    }

    fn set_state(&mut self, handle: u32, state: State) {
        let Connection { client, info, .. } = self.connection_mut(handle);
        let old_state = std::mem::replace(&mut info.state, state) as i32;
        let (client, info) = (*client, info.clone());
        self.post(client, Callback::ConnectionChanged { connection: handle, info, old_state });
    }

    fn connection_mut(&mut self, handle: u32) -> &mut Connection {
        self.connections.get_mut(&handle).expect("the handle was just looked up")
    }
}
