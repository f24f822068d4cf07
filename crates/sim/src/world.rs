//! The machines of one run, their network, and the order in which things happen.

use std::collections::BTreeMap;
use std::time::Duration;

use instep::platform::memory::MemoryNetwork;
use instep::time::Time;
use instep::{LobbyState, MemberId, Peer};

use crate::checks::Headway;
use crate::dice::ms;
use crate::machine::Machine;
use crate::scene::{Scene, Stage};
use crate::trace::Line;

/// A message wakes its receiver at once. Whatever else makes a peer due is noticed this often.
const SWEEP: Duration = ms(50);

/// Something that is to happen.
pub enum Later {
    Strike,
    /// A player's game starts, or starts again.
    Start(MemberId),
    Mend(Vec<(MemberId, MemberId)>),
    Unblock(MemberId),
}

pub struct World<'a> {
    pub scene: Scene<'a>,
    pub network: MemoryNetwork,
    /// Those that are running.
    pub machines: BTreeMap<MemberId, Machine>,
    pub kicked: Vec<MemberId>,
    pub headway: Headway,
    agenda: Vec<(Time, Later)>,
}

impl<'a> World<'a> {
    pub fn new(mut scene: Scene<'a>) -> Self {
        let network = MemoryNetwork::new(scene.dice.any(), scene.plan.network);
        let (machines, kicked, headway, agenda) = Default::default();
        let mut world = Self { scene, network, machines, kicked, headway, agenda };
        for id in (1..=world.scene.plan.peers).map(MemberId) {
            let Scene { dice, plan, .. } = &mut world.scene;
            let latest = if dice.one_in(8) { plan.storm } else { ms(300) };
            let wait = dice.millis(0..=latest.as_millis() as u64);
            world.schedule(wait, Later::Start(id));
        }
        let wait = world.scene.dice.millis(500..=6000);
        world.schedule(wait, Later::Strike);
        world
    }

    pub fn schedule(&mut self, wait: Duration, later: Later) {
        self.agenda.push((self.scene.now + wait, later));
    }

    /// Ends every fault. Stalls and slow loads that have begun run their course.
    pub fn heal(&mut self) {
        self.scene.stage = Stage::Healing;
        // A liar has only itself to blame for its own link, so it starts afresh.
        let is_tangled =
            |it: &&Machine| it.tap.wire().liar.as_ref().is_some_and(|it| it.is_tangled);
        for id in Vec::from_iter(self.machines.values().filter(is_tangled).map(|it| it.id)) {
            self.machines[&id].tap.wire().crash();
            self.observe(id);
        }
        for (_, later) in std::mem::take(&mut self.agenda) {
            self.handle(later);
        }
        for machine in self.machines.values_mut() {
            machine.player.heal();
            let mut wire = machine.tap.wire();
            (wire.fuse, wire.liar) = (None, None);
        }
    }

    pub fn run(&mut self, span: Duration) {
        let end = self.scene.now + span;
        while self.scene.now < end {
            let now = self.scene.now;
            let due = Vec::from_iter(self.agenda.extract_if(.., |(at, _)| *at <= now));
            due.into_iter().for_each(|(_, later)| self.handle(later));
            self.keep_a_lobby_open();
            self.machines.values_mut().for_each(|machine| machine.reschedule(now));
            self.run_machines(now + SWEEP);
            self.headway.check(&self.machines, &mut self.scene);
        }
    }

    fn run_machines(&mut self, end: Time) {
        while let Some(machine) = self.machines.values_mut().min_by_key(|it| it.due_at())
            && machine.due_at() <= end
        {
            self.scene.now = self.scene.now.max(machine.due_at());
            machine.run(&mut self.scene);
            let id = machine.id;
            self.observe(id);
        }
        self.scene.now = end;
    }

    fn handle(&mut self, later: Later) {
        match later {
            Later::Strike if self.scene.stage != Stage::Storm => {}
            Later::Strike => {
                self.strike();
                // Faults come in bursts, so that one meets the recovery from another.
                let most = self.scene.plan.calm_ms >> self.scene.dice.among([0, 0, 4]);
                let wait = self.scene.dice.millis(0..=most);
                self.schedule(wait, Later::Strike);
            }
            Later::Start(id) => {
                self.scene.note(id, format_args!("starts"));
                self.machines.insert(id, Machine::start(id, &self.network, &mut self.scene));
            }
            Later::Mend(paths) => {
                self.scene.note(MemberId(0), format_args!("mends {} paths", paths.len()));
                for (from, to) in paths {
                    self.network.set_path(from, to, self.scene.plan.network);
                }
            }
            Later::Unblock(id) => self.network.set_refusing(id, false),
        }
    }

    /// Has someone create a lobby if nobody is in one, and lets the others know of one that lives.
    fn keep_a_lobby_open(&mut self) {
        let lobby_of = |peer: &Peer| {
            peer.lobby()
                .ok()
                .filter(|_| peer.lobby_state() == LobbyState::InLobby)
                .map(|lobby| lobby.entrance.lobby)
        };
        let known = self.scene.lobby;
        let mut lobbies = self.machines.values().filter_map(|machine| machine.glance(lobby_of));
        if let Some(first) = lobbies.next() {
            if Some(first) != known && !lobbies.any(|lobby| Some(lobby) == known) {
                self.scene.lobby = Some(first);
            }
            return;
        }
        self.scene.lobby = None;
        let now = self.scene.now;
        let ready = self.machines.values_mut().filter(|machine| machine.is_responsive(now));
        if let Some(machine) = self.scene.dice.pick(ready) {
            let mut peer = machine.call(now);
            if peer.lobby_state() != LobbyState::Creating {
                peer.leave_lobby();
                peer.create_lobby(&self.scene.plan.lobby_options()).unwrap();
            }
            let id = peer.id();
            drop(peer);
            self.observe(id);
        }
    }

    /// Checks what a machine has just done, and sees to what follows from it.
    pub fn observe(&mut self, id: MemberId) {
        let (scene, machine) = (&mut self.scene, self.machines.get_mut(&id).unwrap());
        let mut wire = machine.tap.wire();
        let traffic = std::mem::take(&mut wire.traffic);
        let (recipients, is_dead) = (std::mem::take(&mut wire.recipients), wire.is_dead());
        drop(wire);
        traffic.iter().for_each(|traffic| scene.note(id, format_args!("{}", Line(traffic))));
        match is_dead {
            true => self.bury(id),
            false => machine.handle_traffic(&traffic, scene),
        }
        let stirred =
            self.machines.values_mut().filter(|it| it.id == id || recipients >> it.id.0 & 1 == 1);
        stirred.for_each(|machine| machine.reschedule(self.scene.now));
    }

    fn bury(&mut self, id: MemberId) {
        let machine = self.machines.remove(&id).unwrap();
        let role = machine.glance(|peer| match peer.host_state() {
            _ if peer.is_host() => "a host",
            instep::HostState::Present => "a member",
            _ => "one in an election",
        });
        self.scene.note(id, format_args!("CRASHED"));
        self.scene.count(format_args!("crash: {role}"));
        let most = self.scene.dice.among([1000, 10_000, 40_000]);
        let wait = self.scene.dice.millis(0..=most);
        self.schedule(wait, Later::Start(id));
    }
}
