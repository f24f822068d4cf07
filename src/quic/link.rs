//! The life of one link: handshake, messages, ending.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use bytes::Bytes;
use quinn_proto::{Connection, ConnectionError, StreamEvent, TransportErrorCode};
use rustls::AlertDescription;

use super::frames::{self, Frame};
use super::lanes::{Farewell, Lanes};
use super::{Event, congestion, tls};
use crate::codes::Reason;
use crate::link::{Ending, Full, Lane};

/// How long a handshake may take.
pub const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a closed link tries to deliver its control messages and its ending.
const LINGER: Duration = Duration::from_secs(5);
/// One packet can fill a gap with a megabyte of tiny messages behind it.
const MESSAGES_PER_TURN: usize = 1024;
/// For a spell after a larger packet timers get no slack, so that pacing and repeats are prompt.
const LIGHT_PACKET_BYTES: usize = 600;
const HEAVY_SPELL: Duration = Duration::from_secs(1);
const CERTIFICATE_ALERTS: [AlertDescription; 4] = [
    AlertDescription::BadCertificate,
    AlertDescription::CertificateExpired,
    AlertDescription::CertificateUnknown,
    AlertDescription::UnknownCA,
];

pub struct Link {
    pub connection: Connection,
    phase: Phase,
    /// How QUIC ended. It is told after the messages that came before it.
    lost: Option<ConnectionError>,
    /// Whether the next packet begins with a new control or unreliable message.
    is_urgent: bool,
    /// Whether it has a new unreliable one.
    is_streaming: bool,
    /// QUIC's timers wait until then, unless a packet comes or goes.
    slack_until: Instant,
    heavy_until: Instant,
    datagram_bytes: usize,
}

enum Phase {
    Opening {
        deadline: Instant,
    },
    Open(Lanes),
    Closing {
        farewell: Farewell,
        ending: Ending,
        deadline: Instant,
    },
    /// Nothing more is told or taken. QUIC repeats its close for a few round trips.
    Closed,
}

impl Link {
    pub fn new(now: Instant, connection: Connection, datagram_bytes: usize) -> Self {
        Self {
            connection,
            phase: Phase::Opening { deadline: now + HANDSHAKE_TIMEOUT },
            lost: None,
            is_urgent: false,
            is_streaming: false,
            slack_until: now,
            heavy_until: now,
            datagram_bytes,
        }
    }

    pub fn is_opening(&self) -> bool {
        matches!(self.phase, Phase::Opening { .. })
    }

    pub fn is_closing(&self) -> bool {
        matches!(self.phase, Phase::Closing { .. })
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.phase, Phase::Closed)
    }

    /// A link that is not open drops the message.
    pub fn send(&mut self, lane: Lane, message: &Bytes) -> Result<(), Full> {
        self.is_urgent |= lane != Lane::Bulk;
        self.is_streaming |= lane == Lane::Unreliable;
        match &mut self.phase {
            Phase::Open(lanes) => lanes.send(&mut self.connection, lane, message),
            _ => Ok(()),
        }
    }

    /// Starts to close. QUIC's own close is not reliable, so the ending goes on the control lane.
    pub fn close(&mut self, now: Instant, ending: Ending) {
        match std::mem::replace(&mut self.phase, Phase::Closed) {
            Phase::Open(lanes) if !self.connection.is_closed() => {
                let farewell = lanes.end(&mut self.connection, &ending);
                self.phase = Phase::Closing { farewell, ending, deadline: now + LINGER };
            }
            closing @ Phase::Closing { .. } => self.phase = closing,
            _ => self.hang_up(now, &ending),
        }
    }

    fn hang_up(&mut self, now: Instant, ending: &Ending) {
        self.connection.close(now, (ending.reason as u32).into(), ending.detail.clone().into());
        self.phase = Phase::Closed;
    }

    /// Fires timers and tells what has happened. Returns whether there is more to tell.
    pub fn advance(&mut self, now: Instant, mut tell: impl FnMut(Event)) -> bool {
        self.connection.handle_timeout(now);
        let mut is_delivered = false;
        while let Some(event) = self.connection.poll() {
            match event {
                quinn_proto::Event::Connected if self.is_opening() => self.open(&mut tell),
                quinn_proto::Event::Stream(StreamEvent::Finished { .. }) => is_delivered = true,
                quinn_proto::Event::ConnectionLost { reason } => self.lost = Some(reason),
                _ => {}
            }
        }
        match &self.phase {
            Phase::Open(_) => return self.receive(now, tell),
            Phase::Opening { deadline } if self.lost.is_some() || now >= *deadline => {
                let ending = self.explain(self.lost.as_ref().unwrap_or(&ConnectionError::TimedOut));
                self.hang_up(now, &ending);
                if self.connection.side().is_client() {
                    tell(Event::Closed(ending));
                }
            }
            Phase::Closing { ending, deadline, .. }
                if is_delivered || self.lost.is_some() || now >= *deadline =>
            {
                self.hang_up(now, &ending.clone());
            }
            _ => {}
        }
        false
    }

    /// A side that has no key or allows no streams stays in the handshake, and times out there.
    fn open(&mut self, tell: &mut impl FnMut(Event)) {
        if let Some(key) = tls::proven_key(&self.connection)
            && let Some(lanes) = Lanes::open(&mut self.connection)
        {
            self.phase = Phase::Open(lanes);
            tell(Event::Opened(key, self.connection.remote_address()));
        }
    }

    fn receive(&mut self, now: Instant, mut tell: impl FnMut(Event)) -> bool {
        for _ in 0..MESSAGES_PER_TURN {
            let Phase::Open(lanes) = &mut self.phase else { return false };
            match lanes.receive(&mut self.connection, self.datagram_bytes) {
                Ok(Some((lane, Frame::Message(message)))) => tell(Event::Message(lane, message)),
                Ok(Some((_, Frame::Ending(ending)))) => {
                    self.hang_up(now, &ending);
                    tell(Event::Closed(ending));
                }
                Ok(None) => {
                    let Some(error) = &self.lost else { return false };
                    tell(Event::Closed(self.explain(error)));
                    self.phase = Phase::Closed;
                }
                Err(malformed) => {
                    let ending = Ending::new(Reason::BadMessage, malformed);
                    self.close(now, ending.clone());
                    tell(Event::Closed(ending));
                }
            }
        }
        true
    }

    /// Writes the next datagram into `datagram`, and says where it goes.
    pub fn poll_transmit(
        &mut self,
        (now, slack): (Instant, Duration),
        datagram: &mut Vec<u8>,
    ) -> Option<SocketAddr> {
        datagram.clear();
        let mut poll = |connection: &mut Connection| connection.poll_transmit(now, 1, datagram);
        let transmit = match poll(&mut self.connection) {
            None if self.is_urgent => congestion::with_headroom(&mut self.connection, poll),
            polled => polled,
        }?;
        if transmit.size > LIGHT_PACKET_BYTES {
            self.heavy_until = now + HEAVY_SPELL;
        }
        let is_light = std::mem::take(&mut self.is_streaming) && now >= self.heavy_until;
        (self.is_urgent, self.slack_until) = (false, if is_light { now + slack } else { now });
        Some(transmit.destination)
    }

    /// Hands QUIC the messages that wait for it.
    pub fn flush(&mut self) {
        match &mut self.phase {
            Phase::Open(lanes) => lanes.flush(&mut self.connection),
            Phase::Closing { farewell, .. } => farewell.flush(&mut self.connection),
            Phase::Opening { .. } | Phase::Closed => {}
        }
    }

    pub fn poll_timeout(&mut self) -> Option<Instant> {
        let deadline = match self.phase {
            Phase::Opening { deadline } | Phase::Closing { deadline, .. } => Some(deadline),
            Phase::Open(_) | Phase::Closed => None,
        };
        let timer = self.connection.poll_timeout().map(|timer| timer.max(self.slack_until));
        deadline.into_iter().chain(timer).min()
    }

    /// Says in our terms why QUIC ended.
    fn explain(&self, error: &ConnectionError) -> Ending {
        use ConnectionError::*;
        let address = self.connection.remote_address();
        let alert = |alert: AlertDescription| TransportErrorCode::crypto(alert.into());
        let code = match error {
            TransportError(ours) => Some(ours.code),
            ConnectionClosed(theirs) => Some(theirs.error_code),
            _ => None,
        };
        let (reason, detail) = match error {
            ApplicationClosed(close) => {
                return frames::read_ending(close.error_code.into(), &close.reason);
            }
            TimedOut if self.is_opening() => (Reason::Unreachable, "does not answer".into()),
            TimedOut => (Reason::TimedOut, "has been silent for too long".into()),
            Reset => (Reason::TimedOut, "has given up on the link".into()),
            _ if code == Some(TransportErrorCode::CONNECTION_REFUSED) => {
                (Reason::Unreachable, "has no room for another link".into())
            }
            // A dialler's handshake is over one flight before the other side's.
            _ if code == Some(TransportErrorCode::APPLICATION_ERROR) => {
                (Reason::Unreachable, "gave up before our handshake had arrived".into())
            }
            _ if code == Some(alert(AlertDescription::AccessDenied)) => {
                (Reason::WrongIdentity, "has another key than the one expected".into())
            }
            TransportError(ours) if CERTIFICATE_ALERTS.map(alert).contains(&ours.code) => (
                Reason::WrongIdentity,
                format!("has no certificate that we trust: {}", ours.reason),
            ),
            _ if code == Some(alert(AlertDescription::HandshakeFailure)) => (
                Reason::WrongIdentity,
                "has a certificate where a key's fingerprint was expected, or the reverse".into(),
            ),
            _ if code == Some(alert(AlertDescription::DecryptError)) => {
                (Reason::WrongIdentity, "and we could not prove our keys to each other".into())
            }
            _ if code == Some(alert(AlertDescription::NoApplicationProtocol))
                || *error == VersionMismatch =>
            {
                (Reason::OtherProtocol, "speaks another protocol, or another version".into())
            }
            _ if self.is_opening() => (Reason::Unreachable, format!("failed to connect: {error}")),
            _ => (Reason::BadMessage, format!("and we disagree about QUIC: {error}")),
        };
        Ending::new(reason, format_args!("{address} {detail}"))
    }
}
