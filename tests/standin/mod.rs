//! The Steam platform on the stand-in, on virtual time. Shared by the conformance suite and the
//! scenarios.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use instep::link::{Command, Full, Lane, Links, Notice};
use instep::platform::Platform;
use instep::platform::steam::{self, SteamPlatform};
use instep::time::Time;
use instep::{MemberId, Result, SteamConfig, Target};
use parking_lot::Mutex;
use steam_standin::{Flavour, Game, Hub};

/// One Steam. When its last client has gone, it checks that they left nothing open or misused.
pub struct World {
    pub hub: Hub,
    users: Mutex<Vec<u64>>,
}

/// A guest's game, and every callback that reached it.
pub type Host = Arc<Mutex<(Game, Vec<(i32, Vec<u8>)>)>>;

pub struct Client {
    platform: SteamPlatform,
    pub game: Option<Host>,
    /// With no game loop to update it, it updates itself this often.
    pub frame: Option<Duration>,
    now: Time,
    world: Arc<World>,
}

impl World {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { hub: Hub::start_virtual(), users: Mutex::default() })
    }

    pub fn add_user(&self, name: &str) -> u64 {
        let user = self.hub.add_user(name);
        self.users.lock().push(user);
        user
    }

    pub fn open(self: &Arc<Self>, user: u64, flavour: Flavour, mut config: SteamConfig) -> Client {
        let library = self.hub.install(user, flavour);
        let game =
            (!config.is_owner).then(|| Arc::new(Mutex::new((Game::start(&library), Vec::new()))));
        config.library = Some(library);
        let platform = steam::open(&config, "Tally", Duration::from_secs(30)).unwrap();
        Client { platform, game, frame: None, now: Time::ZERO, world: self.clone() }
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.hub.violations(), [""; 0]);
            for &user in self.users.lock().iter() {
                assert!(self.hub.leaks(user).is_empty(), "{user} left {:?}", self.hub.leaks(user));
            }
        }
    }
}

impl Client {
    fn set_time(&mut self, now: Time) {
        self.now = now;
        self.world.hub.set_time(now - Time::ZERO);
    }
}

impl Links for Client {
    fn send(&mut self, to: MemberId, lane: Lane, message: &Bytes) -> Result<(), Full> {
        self.platform.send(to, lane, message)
    }
}

impl Platform for Client {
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
        self.set_time(now);
        if let Some(host) = &self.game {
            let (game, seen) = &mut *host.lock();
            for (id, bytes) in game.pump() {
                // A game can only log a callback that is refused.
                _ = self.platform.handle_callback(id, &bytes);
                seen.push((id, bytes));
            }
        }
        self.platform.update(now);
    }

    fn parse_target(&self, text: &str) -> Result<Target> {
        self.platform.parse_target(text)
    }

    fn handle_command(&mut self, now: Time, command: Command) {
        self.platform.handle_command(now, command);
    }

    fn receive(&mut self, now: Time) {
        self.set_time(now);
        if self.frame.is_some() {
            self.update(now);
        }
        self.platform.receive(now);
    }

    fn poll_notice(&mut self) -> Option<Notice> {
        // The suite's cases know nothing of owners, which only Steam has.
        let is_wanted =
            |notice: &Notice| self.frame.is_none() || !matches!(notice, Notice::OwnerChanged(_));
        std::iter::from_fn(|| self.platform.poll_notice()).find(is_wanted)
    }

    fn transmit(&mut self, now: Time) {
        self.platform.transmit(now);
    }

    fn poll_timeout(&self) -> Option<Time> {
        Time::earliest([self.platform.poll_timeout(), self.frame.map(|frame| self.now + frame)])
    }

    fn is_lingering(&self) -> bool {
        self.platform.is_lingering()
    }
}
