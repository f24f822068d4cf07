//! `ISteamNetworkingSockets` and `ISteamNetworkingMessages`, which take their own locks.

use std::ptr::null_mut;
use std::time::Duration;

use super::fields::{Blank, Fields, identity};
use super::layout::{info, message, status};
use super::{RESULT_OK, Steam, c_text, pointee, sys};
use crate::ids::MemberId;

const BATCH: usize = 64;
const MAX_END_TEXT_BYTES: usize = 127;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Connection(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Listener(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Connecting,
    FindingRoute,
    Connected,
    /// By either side, or in a way that we do not know. The handle has yet to be closed.
    Ended,
}

impl State {
    pub(super) fn from_raw(state: i32) -> Self {
        match state {
            1 => Self::Connecting,
            2 => Self::FindingRoute,
            3 => Self::Connected,
            _ => Self::Ended,
        }
    }
}

pub struct Status {
    pub state: State,
    /// Waiting for its turn at the send rate.
    pub pending_bytes: usize,
    pub unacknowledged_bytes: usize,
}

/// What our connections have in common. Each is set on our own sockets only, never for all of
/// Steam.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub virtual_port: u16,
    pub bytes_per_second: u32,
    pub link_timeout: Duration,
}

impl Settings {
    fn options(&self) -> [sys::SteamNetworkingConfigValue_t; 3] {
        use sys::ESteamNetworkingConfigValue::*;
        let rate = self.bytes_per_second as i32;
        let options = [
            (k_ESteamNetworkingConfig_SendRateMin, rate),
            (k_ESteamNetworkingConfig_SendRateMax, rate),
            (k_ESteamNetworkingConfig_TimeoutConnected, self.link_timeout.as_millis() as i32),
        ];
        options.map(|(name, value)| {
            let mut wide = sys::SteamNetworkingConfigValue_t__bindgen_ty_1 { m_int64: 0 };
            wide.m_int32 = value;
            sys::SteamNetworkingConfigValue_t {
                m_eValue: name,
                m_eDataType: sys::ESteamNetworkingConfigDataType::k_ESteamNetworkingConfig_Int32,
                m_val: wide,
            }
        })
    }
}

impl Steam {
    pub fn listen(&self, settings: &Settings) -> Option<Listener> {
        let (port, options) = (settings.virtual_port.into(), settings.options());
        let handle = call!(
            self.sockets,
            ISteamNetworkingSockets_CreateListenSocketP2P(
                port,
                options.len() as i32,
                options.as_ptr()
            )
        );
        (handle != 0).then_some(Listener(handle))
    }

    /// This also ends, with no goodbye, every connection that came through it.
    pub fn close_listener(&self, listener: Listener) {
        call!(self.sockets, ISteamNetworkingSockets_CloseListenSocket(listener.0));
    }

    pub fn connect(&self, user: MemberId, settings: &Settings) -> Option<Connection> {
        let (user, port, options) =
            (identity(user), settings.virtual_port.into(), settings.options());
        let handle = call!(
            self.sockets,
            ISteamNetworkingSockets_ConnectP2P(
                user.0.as_ptr(),
                port,
                options.len() as i32,
                options.as_ptr()
            )
        );
        (handle != 0).then_some(Connection(handle))
    }

    pub fn accept(&self, connection: Connection) {
        // A failure shows in the connection's state.
        call!(self.sockets, ISteamNetworkingSockets_AcceptConnection(connection.0));
    }

    /// Frees the handle. Steam goes on trying to deliver what it has taken.
    pub fn close(&self, connection: Connection, code: i32, text: &str) {
        let text = c_text(text, MAX_END_TEXT_BYTES);
        call!(
            self.sockets,
            ISteamNetworkingSockets_CloseConnection(connection.0, code, text.as_ptr(), true)
        );
    }

    /// Says whether Steam took the message. It waits for [`Self::flush`], or for 5 ms.
    pub fn send(&self, connection: Connection, bytes: &[u8], is_reliable: bool) -> bool {
        let flags = if is_reliable { sys::k_nSteamNetworkingSend_Reliable } else { 0 };
        let length = bytes.len() as u32;
        RESULT_OK
            == call!(
                self.sockets,
                ISteamNetworkingSockets_SendMessageToConnection(
                    connection.0,
                    bytes.as_ptr(),
                    length,
                    flags,
                    null_mut()
                )
            )
    }

    pub fn flush(&self, connection: Connection) {
        call!(self.sockets, ISteamNetworkingSockets_FlushMessagesOnConnection(connection.0));
    }

    /// Hands `take` a batch of messages, and says whether there may be more.
    pub fn receive(&self, connection: Connection, mut take: impl FnMut(&[u8])) -> bool {
        let mut batch = [null_mut(); BATCH];
        let count = call!(
            self.sockets,
            ISteamNetworkingSockets_ReceiveMessagesOnConnection(
                connection.0,
                batch.as_mut_ptr(),
                BATCH as i32
            )
        );
        self.release(&batch, count, |_, bytes| take(bytes))
    }

    pub fn status(&self, connection: Connection) -> Status {
        let mut raw = Blank::<{ status::SIZE }>::new();
        // After a failure the bytes are still zero, which is a connection that has ended.
        call!(
            self.sockets,
            ISteamNetworkingSockets_GetConnectionRealTimeStatus(
                connection.0,
                raw.out(),
                0,
                null_mut()
            )
        );
        let bytes = |offset| usize::try_from(raw.0.i32_at(offset)).unwrap_or(0);
        Status {
            state: State::from_raw(raw.0.i32_at(status::STATE)),
            pending_bytes: bytes(status::PENDING_RELIABLE) + bytes(status::PENDING_UNRELIABLE),
            unacknowledged_bytes: bytes(status::UNACKNOWLEDGED),
        }
    }

    /// The code and the text with which a connection ended.
    pub fn end(&self, connection: Connection) -> (i32, String) {
        let mut raw = Blank::<{ info::SIZE }>::new();
        call!(self.sockets, ISteamNetworkingSockets_GetConnectionInfo(connection.0, raw.out()));
        (
            raw.0.i32_at(info::END_REASON),
            raw.0[..info::END_TEXT + MAX_END_TEXT_BYTES].text_at(info::END_TEXT),
        )
    }

    /// Sends a message with no connection. Nothing says whether it arrived.
    pub fn send_to_user(&self, user: MemberId, channel: i32, bytes: &[u8]) {
        let flags = sys::k_nSteamNetworkingSend_ReliableNoNagle
            | sys::k_nSteamNetworkingSend_AutoRestartBrokenSession;
        let (user, length) = (identity(user), bytes.len() as u32);
        call!(
            self.messages,
            ISteamNetworkingMessages_SendMessageToUser(
                user.0.as_ptr(),
                bytes.as_ptr(),
                length,
                flags,
                channel
            )
        );
    }

    /// Hands `take` a batch of those, each with its sender.
    pub fn receive_from_users(&self, channel: i32, mut take: impl FnMut(MemberId, &[u8])) {
        let mut batch = [null_mut(); BATCH];
        let count = call!(
            self.messages,
            ISteamNetworkingMessages_ReceiveMessagesOnChannel(
                channel,
                batch.as_mut_ptr(),
                BATCH as i32
            )
        );
        self.release(&batch, count, |sender, bytes| {
            sender.into_iter().for_each(|user| take(user, bytes))
        });
    }

    pub fn accept_session(&self, user: MemberId) {
        let user = identity(user);
        call!(self.messages, ISteamNetworkingMessages_AcceptSessionWithUser(user.0.as_ptr()));
    }

    pub fn close_session(&self, user: MemberId) {
        let user = identity(user);
        call!(self.messages, ISteamNetworkingMessages_CloseSessionWithUser(user.0.as_ptr()));
    }

    /// If that was its last open channel, the session ends too.
    pub fn close_channel(&self, user: MemberId, channel: i32) {
        let user = identity(user);
        call!(
            self.messages,
            ISteamNetworkingMessages_CloseChannelWithUser(user.0.as_ptr(), channel)
        );
    }

    /// Reads and releases the first `count` messages, and says whether the batch was full.
    fn release(
        &self,
        batch: &[*mut u8],
        count: i32,
        mut take: impl FnMut(Option<MemberId>, &[u8]),
    ) -> bool {
        let count = usize::try_from(count).unwrap_or(0);
        for &pointer in batch.iter().take(count).filter(|pointer| !pointer.is_null()) {
            // SAFETY: Steam has just given us this message, and keeps it and its data until it is
            // released. The fields that we read come first in every SDK.
            let (sender, bytes) = unsafe {
                let fields = std::slice::from_raw_parts(
                    pointer,
                    message::SENDER + super::layout::identity::SIZE,
                );
                (fields.user_at(message::SENDER), pointee(fields, message::DATA, message::LENGTH))
            };
            take(sender, bytes);
            call!(self, SteamNetworkingMessage_t_Release(pointer));
        }
        count >= batch.len()
    }
}
