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
    /// How many more reliable messages it sends before its process dies.
    last_words: Option<usize>,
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

    /// Has the peer's process die, with no goodbye, after so many more reliable messages.
    pub fn crash_after(&self, messages: usize) {
        self.0.lock().last_words = Some(messages);
    }

    pub fn has_crashed(&self) -> bool {
        self.0.lock().last_words == Some(0)
    }

    /// Hides from the peer that its links are closed.
    pub fn ignore_closes(&self, is_deaf: bool) {
        self.0.lock().is_deaf = is_deaf;
    }

    pub fn around<P: Platform>(&self, platform: P) -> impl Platform + use<P> {
        Tapped { id: platform.id(), platform: Some(platform), tap: self.clone() }
    }
}

struct Tapped<P> {
    id: MemberId,
    /// `None` after a crash.
    platform: Option<P>,
    tap: Tap,
}

impl<P> Tapped<P> {
    fn alive(&mut self) -> Option<&mut P> {
        self.platform.take_if(|_| self.tap.has_crashed());
        self.platform.as_mut()
    }
}

impl<P: Platform> Links for Tapped<P> {
    fn send(&mut self, to: MemberId, lane: Lane, bytes: &Bytes) -> Result<(), Full> {
        let tap = self.tap.clone();
        let Some(platform) = self.alive() else { return Ok(()) };
        let Plan { rewrite, last_words, .. } = &mut *tap.0.lock();
        last_words.iter_mut().filter(|_| lane != Lane::Unreliable).for_each(|left| *left -= 1);
        let Some(rewrite) = rewrite else { return platform.send(to, lane, bytes) };
        let message = rewrite(Message::decode(lane, bytes).unwrap());
        message.map_or(Ok(()), |message| platform.send(to, lane, &message.encode()))
    }
}

impl<P: Platform> Platform for Tapped<P> {
    fn id(&self) -> MemberId {
        self.id
    }

    fn has_friends(&self) -> bool {
        self.platform.as_ref().is_some_and(P::has_friends)
    }

    fn has_server(&self) -> bool {
        self.platform.as_ref().is_some_and(P::has_server)
    }

    fn handle_shutdown(&mut self) {
        self.alive().into_iter().for_each(P::handle_shutdown);
    }

    fn handle_callback(&mut self, id: i32, bytes: &[u8]) -> Result<()> {
        self.alive().map_or(Ok(()), |platform| platform.handle_callback(id, bytes))
    }

    fn update(&mut self, now: Time) {
        self.alive().into_iter().for_each(|platform| platform.update(now));
    }

    fn parse_target(&self, text: &str) -> Result<Target> {
        self.platform.as_ref().expect("it has not crashed").parse_target(text)
    }

    fn handle_command(&mut self, now: Time, command: Command) {
        if let Some(platform) = self.alive() {
            platform.handle_command(now, command);
        }
    }

    fn receive(&mut self, now: Time) {
        self.alive().into_iter().for_each(|platform| platform.receive(now));
    }

    fn poll_notice(&mut self) -> Option<Notice> {
        let is_deaf = self.tap.0.lock().is_deaf;
        std::iter::from_fn(|| self.alive()?.poll_notice())
            .find(|notice| !(is_deaf && matches!(notice, Notice::Closed(..))))
    }

    fn transmit(&mut self, now: Time) {
        let tap = self.tap.clone();
        let Some(platform) = self.alive() else { return };
        let extra = &mut tap.0.lock().extra;
        while extra
            .front()
            .is_some_and(|(to, lane, bytes)| platform.send(*to, *lane, bytes).is_ok())
        {
            extra.pop_front();
        }
        platform.transmit(now);
    }

    fn poll_timeout(&self) -> Option<Time> {
        self.platform.as_ref()?.poll_timeout()
    }

    fn is_lingering(&self) -> bool {
        self.platform.as_ref().is_some_and(P::is_lingering)
    }
}
