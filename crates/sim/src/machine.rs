//! One process: a game, its peer, and a clock of its own.

use std::time::Duration;

use instep::platform::memory::MemoryNetwork;
use instep::time::Time;
use instep::{Driver, MemberId, Peer, PeerGuard, VirtualClock};

use crate::checks::Conduct;
use crate::dice::ms;
use crate::liar::Liar;
use crate::player::Player;
use crate::scene::Scene;
use crate::tap::{Tap, Traffic};

pub struct Machine {
    pub id: MemberId,
    pub tap: Tap,
    pub player: Player,
    pub conduct: Conduct,
    /// Nothing in it runs before this, not even the library's thread.
    pub wakes_at: Time,
    driver: Driver,
    clock: VirtualClock,
    /// The network's time when the clock was last set.
    set_at: Time,
    pump_at: Option<Time>,
    frame_at: Time,
    leapt_at: Time,
}

impl Machine {
    pub fn start(id: MemberId, network: &MemoryNetwork, scene: &mut Scene) -> Self {
        let liar = scene.plan.liars.contains(&id).then(|| Liar::new(id, scene.dice.any()));
        let tap = Tap::new(network.add_as(id).unwrap(), liar, scene.trace.is_some());
        let clock = VirtualClock::seeded(scene.dice.any());
        Self {
            id,
            driver: clock.drive(scene.plan.config(id), tap.clone()).unwrap(),
            tap,
            player: Player::new(id),
            conduct: Conduct::default(),
            wakes_at: scene.now,
            clock,
            set_at: scene.now,
            pump_at: None,
            frame_at: scene.now,
            leapt_at: scene.now,
        }
    }

    /// The peer, for the checks. It does not take this for a sign of life from its game.
    pub fn glance<T>(&self, look: impl FnOnce(&Peer) -> T) -> T {
        self.driver.glance(look)
    }

    /// The peer, for a call of its game's.
    pub fn call(&mut self, now: Time) -> PeerGuard<'_> {
        self.set_clock(now);
        self.driver.peer()
    }

    /// Whether its game can make a call now.
    pub fn is_responsive(&self, now: Time) -> bool {
        now >= self.wakes_at && self.player.is_between_frames(now)
    }

    /// Moves its clock on, with no time passing for anyone else.
    pub fn leap(&mut self, now: Time, span: Duration) {
        self.clock.jump(span);
        self.leapt_at = now;
    }

    /// The end of the last thing that kept it from steady play.
    pub fn upset_until(&self) -> Time {
        self.wakes_at.max(self.leapt_at).max(self.player.busy_until()).max(self.player.upset_at)
    }

    fn set_clock(&mut self, now: Time) {
        self.clock.jump(now - self.set_at);
        self.set_at = now;
        self.tap.wire().set_time(now, self.clock.now());
    }

    /// Asks the peer again when it is due.
    pub fn reschedule(&mut self, now: Time) {
        self.set_clock(now);
        self.pump_at = self.clock.poll_timeout().map(|due| now + (due - self.clock.now()));
    }

    pub fn due_at(&self) -> Time {
        let frame_at = self.frame_at.max(self.player.blocked_until);
        self.pump_at.map_or(frame_at, |due| due.min(frame_at)).max(self.wakes_at)
    }

    /// Runs the game's frame if that is due, or else the library's thread.
    pub fn run(&mut self, scene: &mut Scene) {
        self.set_clock(scene.now);
        if scene.now >= self.frame_at.max(self.player.blocked_until) {
            self.player.frame(&mut self.driver.peer(), scene);
            let realtime = scene.plan.realtime.filter(|_| self.player.is_in_match);
            let wait_ms = realtime.map_or(100..=400, |it| it.render_ms / 2..=it.render_ms);
            self.frame_at = scene.now + scene.dice.millis(wait_ms);
        } else {
            self.clock.advance(Duration::ZERO);
        }
    }

    /// Checks it, and brings the next frame forward for news, as if the game ran many a second. A
    /// match in real time has its own frame rate.
    pub fn handle_traffic(&mut self, traffic: &[Traffic], scene: &mut Scene) {
        self.driver.glance(|peer| self.conduct.check(traffic, peer, self.clock.now(), scene));
        let is_paced = scene.plan.realtime.is_some() && self.player.is_in_match;
        if !is_paced && traffic.iter().any(Traffic::is_news) && self.frame_at > scene.now + ms(40) {
            self.frame_at = scene.now + scene.dice.millis(0..=40);
        }
    }
}
