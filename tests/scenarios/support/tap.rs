//! Makes an honest peer misbehave, by getting between it and its platform.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::Bytes;
use instep::link::{Command, Full, Lane, Links, Notice};
use instep::platform::Platform;
use instep::time::Time;
use instep::wire::Message;
use instep::{MemberId, Result, Target};
use parking_lot::Mutex;

type Rewrite = Box<dyn FnMut(Message) -> Option<Message> + Send>;

#[derive(Clone, Default)]
pub struct Tap(Arc<Mutex<Plan>>);

#[derive(Default)]
struct Plan {
    extra: VecDeque<(MemberId, Lane, Bytes)>,
    rewrite: Option<Rewrite>,
    is_deaf: bool,
}

impl Tap {
    /// Sends a message that the peer did not.
    pub fn send(&self, to: MemberId, message: impl Into<Message>) {
        let message = message.into();
        self.send_bytes(to, message.lane(), message.encode());
    }

    pub fn send_bytes(&self, to: MemberId, lane: Lane, bytes: Bytes) {
        self.0.lock().extra.push_back((to, lane, bytes));
    }

    /// Changes or swallows what the peer sends from now on.
    pub fn rewrite(&self, rewrite: impl FnMut(Message) -> Option<Message> + Send + 'static) {
        self.0.lock().rewrite = Some(Box::new(rewrite));
    }

    /// Keeps a copy of what the peer sends from now on.
    pub fn record(&self) -> Arc<Mutex<Vec<Message>>> {
        let sent = Arc::<Mutex<Vec<_>>>::default();
        let copies = sent.clone();
        self.rewrite(move |message| {
            copies.lock().push(message.clone());
            Some(message)
        });
        sent
    }

    /// Hides from the peer that its links are closed.
    pub fn ignore_closes(&self, is_deaf: bool) {
        self.0.lock().is_deaf = is_deaf;
    }

    pub fn around<P: Platform>(&self, platform: P) -> impl Platform + use<P> {
        Tapped { platform, tap: self.clone() }
    }
}

struct Tapped<P> {
    platform: P,
    tap: Tap,
}

impl<P: Platform> Links for Tapped<P> {
    fn send(&mut self, to: MemberId, lane: Lane, bytes: &Bytes) -> Result<(), Full> {
        let Some(rewrite) = &mut self.tap.0.lock().rewrite else {
            return self.platform.send(to, lane, bytes);
        };
        let message = rewrite(Message::decode(lane, bytes).unwrap());
        message.map_or(Ok(()), |message| self.platform.send(to, lane, &message.encode()))
    }
}

impl<P: Platform> Platform for Tapped<P> {
    fn id(&self) -> MemberId {
        self.platform.id()
    }

    fn has_friends(&self) -> bool {
        self.platform.has_friends()
    }

    fn handle_callback(&mut self, id: i32, bytes: &[u8]) -> Result<()> {
        self.platform.handle_callback(id, bytes)
    }

    fn update(&mut self, now: Time) {
        self.platform.update(now);
    }

    fn parse_target(&self, text: &str) -> Result<Target> {
        self.platform.parse_target(text)
    }

    fn handle_command(&mut self, now: Time, command: Command) {
        self.platform.handle_command(now, command);
    }

    fn receive(&mut self, now: Time) {
        self.platform.receive(now);
    }

    fn poll_notice(&mut self) -> Option<Notice> {
        let is_deaf = self.tap.0.lock().is_deaf;
        std::iter::from_fn(|| self.platform.poll_notice())
            .find(|notice| !(is_deaf && matches!(notice, Notice::Closed(..))))
    }

    fn transmit(&mut self, now: Time) {
        let extra = &mut self.tap.0.lock().extra;
        while extra
            .front()
            .is_some_and(|(to, lane, bytes)| self.platform.send(*to, *lane, bytes).is_ok())
        {
            extra.pop_front();
        }
        self.platform.transmit(now);
    }

    fn poll_timeout(&self) -> Option<Time> {
        self.platform.poll_timeout()
    }

    fn is_lingering(&self) -> bool {
        self.platform.is_lingering()
    }
}
