//! Stands between a peer and its platform: shows what passes, keeps the peer's clock apart from the
//! network's, lies for it, and crashes it at a chosen message.

use std::sync::Arc;

use bytes::Bytes;
use instep::link::{Command, Full, Lane, Links, Notice};
use instep::platform::Platform;
use instep::platform::memory::Memory;
use instep::time::Time;
use instep::wire::{Change, Message, ToHost, ToMember};
use instep::{MemberId, Result, Target};
use parking_lot::{Mutex, MutexGuard};

use crate::liar::Liar;

/// A peer that asks for more pumps than this at one moment would spin a real thread.
const MAX_PUMPS_AT_ONCE: u32 = 5000;

/// What passed between a peer and its platform, apart from pings.
#[derive(Debug)]
pub enum Traffic {
    Sent(MemberId, Message),
    Heard(MemberId, Message),
    Command(Command),
    Notice(Notice),
}

impl Traffic {
    /// Whether it is a datagram or a heartbeat, or looks like one.
    pub fn is_routine(&self) -> bool {
        let (Self::Sent(_, message) | Self::Heard(_, message)) = self else { return false };
        message.lane() == Lane::Unreliable
            || matches!(
                message,
                Message::ToHost(ToHost::Report(_))
                    | Message::ToMember(ToMember::Change(Change::Health(_)) | ToMember::Clock(_))
            )
    }

    /// Whether it may give the game something to do.
    pub fn is_news(&self) -> bool {
        matches!(self, Self::Heard(..) | Self::Notice(_)) && !self.is_routine()
    }
}

/// A crash that is waiting for its message.
#[derive(Clone, Copy)]
pub struct Fuse {
    /// Which messages count.
    pub counts: fn(&Message) -> bool,
    /// How many of those still get out. The last is the peer's last.
    pub left: u64,
}

pub struct Wire {
    id: MemberId,
    /// `None` after a crash.
    platform: Option<Memory>,
    /// The present moment, on the network's clock and on the peer's.
    now: (Time, Time),
    pumps: u32,
    is_traced: bool,
    pub traffic: Vec<Traffic>,
    /// A bit for each member who has been sent something.
    pub recipients: u64,
    pub fuse: Option<Fuse>,
    pub liar: Option<Liar>,
}

#[derive(Clone)]
pub struct Tap(Arc<Mutex<Wire>>);

impl Tap {
    pub fn new(platform: Memory, liar: Option<Liar>, is_traced: bool) -> Self {
        let (id, platform) = (platform.id(), Some(platform));
        let (now, pumps, traffic, recipients, fuse) = Default::default();
        Self(Arc::new(Mutex::new(Wire {
            id,
            platform,
            now,
            pumps,
            is_traced,
            traffic,
            recipients,
            fuse,
            liar,
        })))
    }

    pub fn wire(&self) -> MutexGuard<'_, Wire> {
        self.0.lock()
    }
}

impl Wire {
    pub fn set_time(&mut self, network: Time, own: Time) {
        if self.now != (network, own) {
            (self.now, self.pumps) = ((network, own), 0);
        }
    }

    pub fn crash(&mut self) {
        self.platform = None;
    }

    pub fn is_dead(&self) -> bool {
        self.platform.is_none()
    }

    /// Sends what the peer did not, if there is room.
    pub fn inject(&mut self, to: MemberId, lane: Lane, bytes: &Bytes) {
        let _ = self.put(to, lane, bytes);
    }

    fn put(&mut self, to: MemberId, lane: Lane, bytes: &Bytes) -> Result<(), Full> {
        self.recipients |= 1 << to.0;
        self.platform.as_mut().map_or(Ok(()), |platform| platform.send(to, lane, bytes))
    }

    fn burn(&mut self, sent: &Message) {
        if let Some(fuse) = self.fuse.as_mut().filter(|fuse| (fuse.counts)(sent)) {
            fuse.left -= 1;
            if fuse.left == 0 {
                self.crash();
            }
        }
    }
}

fn is_ping(message: &Message) -> bool {
    matches!(message, Message::Ping(_) | Message::Pong(_))
}

impl Links for Tap {
    fn send(&mut self, to: MemberId, lane: Lane, bytes: &Bytes) -> Result<(), Full> {
        let mut wire = self.wire();
        let message = Message::decode(lane, bytes).expect("a peer sent what no peer can read");
        if is_ping(&message) || wire.is_dead() {
            return wire.put(to, lane, bytes);
        }
        match wire.liar.as_mut().and_then(|liar| liar.twist(&message)) {
            Some(lies) => lies.iter().try_for_each(|lie| wire.put(to, lane, &lie.encode()))?,
            None => wire.put(to, lane, bytes)?,
        }
        wire.burn(&message);
        wire.traffic.push(Traffic::Sent(to, message));
        Ok(())
    }
}

impl Platform for Tap {
    fn id(&self) -> MemberId {
        self.wire().id
    }

    fn parse_target(&self, _: &str) -> Result<Target> {
        unreachable!("simulated players join by a lobby's id")
    }

    fn handle_command(&mut self, _: Time, command: Command) {
        let wire = &mut *self.wire();
        if let Some(platform) = &mut wire.platform {
            if let (Command::Host(_), Some(liar)) = (&command, &mut wire.liar) {
                liar.forgeries = 0;
            }
            platform.handle_command(wire.now.0, command.clone());
            wire.traffic.push(Traffic::Command(command));
        }
    }

    fn receive(&mut self, _: Time) {
        let wire = &mut *self.wire();
        wire.pumps += 1;
        assert!(wire.pumps < MAX_PUMPS_AT_ONCE, "peer {} is always due, and spins", wire.id);
        wire.platform.iter_mut().for_each(|platform| platform.receive(wire.now.0));
    }

    fn poll_notice(&mut self) -> Option<Notice> {
        let wire = &mut *self.wire();
        let notice = wire.platform.as_mut()?.poll_notice()?;
        match &notice {
            // No check looks at a datagram that has come.
            Notice::Message(_, Lane::Unreliable, _) if !wire.is_traced && wire.liar.is_none() => {}
            Notice::Message(from, lane, bytes) => {
                if let Ok(message) = Message::decode(*lane, bytes)
                    && !is_ping(&message)
                {
                    wire.liar.iter_mut().for_each(|liar| liar.overhear(&message));
                    wire.traffic.push(Traffic::Heard(*from, message));
                }
            }
            _ => wire.traffic.push(Traffic::Notice(notice.clone())),
        }
        Some(notice)
    }

    fn transmit(&mut self, _: Time) {
        let wire = &mut *self.wire();
        wire.platform.iter_mut().for_each(|platform| platform.transmit(wire.now.0));
    }

    fn poll_timeout(&self) -> Option<Time> {
        let wire = self.wire();
        let (network, own) = wire.now;
        Some(own + (wire.platform.as_ref()?.poll_timeout()? - network))
    }

    fn is_lingering(&self) -> bool {
        self.wire().platform.as_ref().is_some_and(Memory::is_lingering)
    }
}
