//! Whether those whom no fault has touched play on, whatever happens to the others.

use std::collections::BTreeMap;
use std::time::Duration;

use instep::time::Time;
use instep::{HostState, MatchPhase, MemberId, Netcode, Peer, Tempo};

use crate::dice::secs;
use crate::machine::Machine;
use crate::scene::Scene;

/// How much play is judged at a time.
const WINDOW: Duration = secs(2);
/// How long a member may take to get over a fault: the worst delay is still in flight until then.
const GRACE: Duration = secs(5);

#[derive(Default)]
pub struct Headway {
    /// When the last fault on each path ends.
    paths: BTreeMap<(MemberId, MemberId), Time>,
    window_from: Time,
    /// The frame, the tempo and the host of each who was playing then.
    frames: BTreeMap<MemberId, (u64, (Tempo, MemberId))>,
}

impl Headway {
    pub fn disturb(&mut self, paths: impl IntoIterator<Item = (MemberId, MemberId)>, until: Time) {
        for (from, to) in paths {
            let end = self.paths.entry((from.min(to), from.max(to))).or_default();
            *end = until.max(*end);
        }
    }

    /// At the end of a window, the untouched have had at least half of the frames that were due.
    pub fn check(&mut self, machines: &BTreeMap<MemberId, Machine>, scene: &mut Scene) {
        let span = scene.now - self.window_from;
        let Some(realtime) = scene.plan.realtime.filter(|_| span >= WINDOW) else { return };
        let playing = machines.values().filter(|machine| machine.glance(is_playing));
        let terms = |peer: &Peer| (peer.timing().unwrap().tempo, peer.lobby().unwrap().host);
        let frames = BTreeMap::from_iter(
            playing.map(|it| (it.id, (it.player.game.arena().frame, it.glance(terms)))),
        );

        let is_judged = |id: &&MemberId| self.is_untouched(&machines[id], machines, &frames, scene);
        let judged = Vec::from_iter(frames.keys().filter(is_judged));
        for id in &judged {
            let (frame, (tempo, _)) = frames[id];
            let period = secs(100) / (realtime.rate * tempo.speed_percent);
            let due = span.div_duration_f64(period + realtime.wait) as u64;
            let had = frame.saturating_sub(self.frames[id].0);
            let is_enough = tempo.is_paused || 2 * (had + 1) >= due;
            assert!(is_enough, "peer {id} had {had} of {due} frames, though no fault touched it");
            assert!(!tempo.is_paused || had == 0, "peer {id} had {had} frames in a pause");
        }
        if judged.len() > 1 && judged.len() < machines.len() {
            scene.count("window in which the untouched played on");
        }
        (self.window_from, self.frames) = (scene.now, frames);
    }

    fn is_untouched(
        &self,
        machine: &Machine,
        machines: &BTreeMap<MemberId, Machine>,
        playing: &BTreeMap<MemberId, (u64, (Tempo, MemberId))>,
        scene: &Scene,
    ) -> bool {
        let (id, host) = (machine.id, machine.glance(|peer| peer.lobby().unwrap().host));
        let is_steady = |id| {
            playing.get(id).zip(self.frames.get(id)).is_some_and(|(now, then)| now.1 == then.1)
        };
        if ![id, host].iter().all(is_steady) {
            return false;
        }
        if id == host {
            return machine.upset_until() < self.window_from;
        }
        let (host, plan) = (&machines[&host], &scene.plan);
        let path = self.paths.get(&(id.min(host.id), id.max(host.id))).copied().unwrap_or_default();
        // Each change of a large map takes its time on a narrow path.
        let is_choked = plan.netcode == Netcode::StateSync
            && plan.map_bytes > 20_000
            && plan.network.bytes_per_second.is_some();
        machine.upset_until().max(host.upset_until()).max(path) + GRACE < self.window_from
            && host.glance(Peer::is_host)
            && !is_choked
            && !plan.liars.contains(&id)
    }
}

fn is_playing(peer: &Peer) -> bool {
    peer.match_phase() == MatchPhase::Playing
        && peer.host_state() == HostState::Present
        && peer.lobby().is_ok()
}
