//! All that can go wrong.

use std::time::Duration;

use instep::wire::{Message, Stance, ToMember, Word};
use instep::{Conditions, HostState, MemberId, Netcode, Peer, Seat, Tempo};

use crate::dice::{Dice, secs};
use crate::machine::Machine;
use crate::player::Defect;
use crate::scene::Scene;
use crate::tap::Fuse;
use crate::world::{Later, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub enum Fault {
    Loss,
    Delay,
    OneWayCut,
    Partition,
    /// The host can reach nobody.
    HostCutOff,
    /// A peer's lanes are full.
    BackPressure,
    Stall,
    /// For longer than the library waits.
    LongStall,
    StallMidEntry,
    SlowLoad,
    AnimationBacklog,
    /// The whole process stops, and then finds that its clock has not.
    Sleep,
    ClockJump,
    Goodbye,
    HostGoodbye,
    Disband,
    Quit,
    Kick,
    Abort,
    ForceUpdate,
    SeatReassigned,
    /// A stranded game gives up waiting.
    Impatience,
    /// These four arm a crash, which comes at a later message.
    Crash,
    CrashHost,
    CrashInElection,
    CrashInTransfer,
    Desync,
    PersistentDesync,
    FailedEntry,
    Garbage,
    HostsMessage,
    ReplayedProposal,
    DuplicatedProposal,
    ForgedWord,
    /// The host pauses the match, or goes on with it.
    Pause,
    SpeedChange,
    /// A player taps until the library takes no more.
    InputBurst,
    /// For another's seat, too large, or far in the future.
    ForgedInput,
    ReplayedInput,
    /// Of frames or ticks that the liar does not have.
    ForgedAck,
}

impl Fault {
    /// Every run has one of these.
    pub const OF_HOSTS: [Self; 5] =
        [Self::CrashHost, Self::CrashHost, Self::HostCutOff, Self::Partition, Self::HostGoodbye];

    /// Those that can happen in a mode.
    pub fn of(netcode: Netcode) -> impl Iterator<Item = Self> {
        use Fault::*;
        <Self as strum::VariantArray>::VARIANTS.iter().copied().filter(move |fault| match fault {
            ReplayedProposal | DuplicatedProposal => netcode == Netcode::Turns,
            Pause | SpeedChange | InputBurst | ForgedInput | ReplayedInput | ForgedAck => {
                netcode != Netcode::Turns
            }
            // A lockstep host authors nothing, and a state-sync member executes nothing.
            Abort => netcode != Netcode::Lockstep,
            Desync | PersistentDesync | FailedEntry => netcode != Netcode::StateSync,
            _ => true,
        })
    }

    pub fn is_lie(self) -> bool {
        use Fault::*;
        matches!(self, Garbage | HostsMessage | ReplayedProposal | DuplicatedProposal | ForgedWord)
            || matches!(self, ForgedInput | ReplayedInput | ForgedAck)
    }

    /// Whether it can strike this machine now.
    fn suits(self, machine: &Machine, scene: &Scene) -> bool {
        use Fault::*;
        let is_host = machine.glance(Peer::is_host);
        let can_call = machine.is_responsive(scene.now) && machine.glance(|it| it.lobby().is_ok());
        match self {
            HostCutOff | Abort | CrashHost => is_host,
            HostGoodbye | Disband | Kick | SeatReassigned | Pause | SpeedChange => {
                is_host && can_call
            }
            Goodbye | ForceUpdate => can_call,
            Quit => can_call && !is_host,
            Impatience => can_call && machine.glance(Peer::host_state) == HostState::Stranded,
            _ if self.is_lie() => !is_host && scene.plan.liars.contains(&machine.id),
            _ => true,
        }
    }
}

/// Mostly short, and sometimes past the timeouts of silence, of takeover and of a link.
fn outage(dice: &mut Dice) -> Duration {
    let most = dice.among([3000, 8000, 8000, 20_000, 45_000]);
    dice.millis(most / 4..=most)
}

impl World<'_> {
    /// Lets one of the plan's faults strike, if it finds a victim.
    pub fn strike(&mut self) {
        let scene = &mut self.scene;
        let fault = *scene.dice.pick(&scene.plan.faults).unwrap();
        // These would cut most runs short, or make them long.
        if matches!(fault, Fault::Disband | Fault::Kick | Fault::LongStall) && !scene.dice.one_in(4)
        {
            return;
        }
        let suited = self.machines.values().filter(|machine| fault.suits(machine, scene));
        let suited = Vec::from_iter(suited.map(|machine| machine.id));
        let Some(victim) = scene.dice.pick(suited) else { return };
        scene.note(victim, format_args!("FAULT {fault:?}"));
        let has_struck = self.hit_network(fault, victim).is_some()
            || self.hit_process(fault, victim).is_some()
            || self.make_call(fault, victim).is_some()
            || self.lie(fault, victim).is_some();
        if has_struck {
            self.scene.count(format_args!("fault: {fault:?}"));
        }
        self.observe(victim);
    }

    fn hit_network(&mut self, fault: Fault, victim: MemberId) -> Option<()> {
        let Scene { dice, plan, .. } = &mut self.scene;
        let everyone = || (1..=plan.peers).map(MemberId);
        let others = everyone().filter(|&id| id != victim);
        let (span, mut conditions) = (outage(dice), plan.network);
        // The paths that it strikes, one way or both.
        let is_both_ways = matches!(fault, Fault::Partition | Fault::HostCutOff) || dice.one_in(2);
        let mut paths: Vec<_> = match fault {
            Fault::Partition => {
                let (near, far): (Vec<_>, Vec<_>) = others.partition(|_| dice.one_in(3));
                let near = near.into_iter().chain([victim]);
                near.flat_map(|one| far.iter().map(move |&other| (one, other))).collect()
            }
            Fault::OneWayCut => {
                let (odds, is_inward) = (dice.among([1, 2, 3]), dice.one_in(2));
                let cut = others.filter(|_| dice.one_in(odds));
                cut.map(|id| if is_inward { (id, victim) } else { (victim, id) }).collect()
            }
            Fault::Loss | Fault::Delay | Fault::HostCutOff => {
                others.map(|id| (victim, id)).collect()
            }
            Fault::BackPressure => {
                self.headway.disturb(others.map(|id| (victim, id)), self.scene.now + span);
                self.network.set_refusing(victim, true);
                self.schedule(span, Later::Unblock(victim));
                return Some(());
            }
            _ => return None,
        };
        if is_both_ways && fault != Fault::OneWayCut {
            paths.extend(paths.clone().into_iter().map(|(from, to)| (to, from)));
        }
        match fault {
            Fault::Loss => conditions.loss_per_million = dice.among([50_000, 300_000, 700_000]),
            Fault::Delay => {
                (conditions.delay, conditions.jitter) =
                    (dice.millis(200..=3000), dice.millis(0..=2000));
            }
            _ => conditions = Conditions { loss_per_million: 1_000_000, ..conditions },
        }
        let pairs = Vec::from_iter(paths.iter().map(|(from, to)| (from.0, to.0)));
        self.scene.note(victim, format_args!("for {span:?} on {pairs:?}"));
        paths.iter().for_each(|&(from, to)| self.network.set_path(from, to, conditions));
        self.headway.disturb(paths.iter().copied(), self.scene.now + span);
        self.schedule(span, Later::Mend(paths));
        Some(())
    }

    fn hit_process(&mut self, fault: Fault, victim: MemberId) -> Option<()> {
        let Scene { dice, now, .. } = &mut self.scene;
        let machine = self.machines.get_mut(&victim)?;
        let (player, span) = (&mut machine.player, outage(dice));
        let long = secs(120) + span;
        let mut arm = |machine: &Machine, most, counts| {
            machine.tap.wire().fuse = Some(Fuse { counts, left: dice.within(1..=most) });
        };
        match fault {
            Fault::Stall => player.blocked_until = *now + span,
            Fault::LongStall => player.blocked_until = *now + long,
            Fault::StallMidEntry => player.hitch = Some(span),
            Fault::SlowLoad => player.load_time = if dice.one_in(20) { long } else { span },
            Fault::AnimationBacklog => player.animates_until = *now + span,
            Fault::Sleep => machine.wakes_at = *now + span,
            Fault::ClockJump => machine.leap(*now, dice.among([span, long, secs(36_000)])),
            Fault::Abort => player.throws = true,
            Fault::Desync => player.defect = Defect::DivergesOnce,
            Fault::PersistentDesync => player.defect = Defect::DivergesAlways,
            Fault::FailedEntry => player.defect = Defect::FailsOnce,
            Fault::InputBurst => player.burst = 100,
            Fault::Crash => arm(machine, 10, |_| true),
            Fault::CrashHost => arm(machine, 30, |_| true),
            Fault::CrashInTransfer => arm(machine, 4, is_of_transfer),
            // Nobody knows yet who will claim, so this is aimed at several.
            Fault::CrashInElection => {
                let counts = |index| [is_claim, is_of_election][index % 2];
                for (index, machine) in
                    self.machines.values().enumerate().skip(victim.0 as usize / 2).take(3)
                {
                    arm(machine, 6, counts(index));
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// Has a game make a call that upsets things. The library may refuse it.
    fn make_call(&mut self, fault: Fault, victim: MemberId) -> Option<()> {
        use Fault::*;
        let calls =
            [Goodbye, HostGoodbye, Disband, Quit, Kick, ForceUpdate, SeatReassigned, Impatience];
        let is_call = calls.contains(&fault) || matches!(fault, Pause | SpeedChange);
        let Scene { dice, now, plan, .. } = &mut self.scene;
        let mut peer = self.machines.get_mut(&victim).filter(|_| is_call)?.call(*now);
        let other = MemberId(dice.within(1..=plan.peers));
        let someone = (!dice.one_in(4)).then_some(other);
        match fault {
            Disband => peer.disband_lobby().ok(),
            Quit => peer.quit_match().ok(),
            Kick => peer.kick(other).ok().map(|()| self.kicked.push(other)),
            ForceUpdate if peer.is_host() => peer.push_force_update(someone).ok(),
            ForceUpdate => peer.request_force_update().ok(),
            SeatReassigned => peer.assign_seat(Seat(dice.within(0..=3) as u32), someone).ok(),
            Pause => {
                let tempo = peer.timing().ok()?.tempo;
                peer.set_tempo(Tempo { is_paused: !tempo.is_paused, ..tempo }).ok()
            }
            SpeedChange => {
                let speeds = [10, 50, 100, 130, 200, 400, 800].into_iter();
                let speed = dice.pick(speeds.filter(|&it| plan.realtime.unwrap().keeps_up_at(it)));
                peer.set_tempo(Tempo { is_paused: false, speed_percent: speed? }).ok()
            }
            Impatience if dice.one_in(2) => (peer.go_on_alone() == Ok(true)).then_some(()),
            _ => {
                peer.leave_lobby();
                Some(())
            }
        }
    }

    fn lie(&mut self, fault: Fault, victim: MemberId) -> Option<()> {
        let mut wire = self.machines.get(&victim)?.tap.wire();
        let liar = wire.liar.as_mut()?;
        let encode = |message: Message| (message.lane(), message.encode());
        let (lane, bytes) = match fault {
            Fault::Garbage => liar.garbage(),
            Fault::HostsMessage => encode(liar.hosts_message()?),
            Fault::ReplayedProposal | Fault::ReplayedInput => encode(liar.old_proposal()?),
            Fault::DuplicatedProposal => {
                liar.doubles = 3;
                return Some(());
            }
            Fault::ForgedInput => encode(liar.forge_input()?),
            Fault::ForgedAck => encode(liar.forge_ack()?),
            Fault::ForgedWord => {
                liar.forgeries = self.scene.dice.within(1..=30);
                encode(liar.forge().filter(|_| self.scene.dice.one_in(2))?)
            }
            _ => return None,
        };
        (1..=self.scene.plan.peers).for_each(|to| wire.inject(MemberId(to), lane, &bytes));
        Some(())
    }
}

fn is_of_transfer(message: &Message) -> bool {
    matches!(
        message,
        Message::ToMember(ToMember::Offer(_) | ToMember::Chunk(_)) | Message::Inquiry(..)
    )
}

/// A claim or a vote, or what its winner sends first.
fn is_claim(message: &Message) -> bool {
    match message {
        Message::Word(Word { stance: Stance::Seeking(bid), .. }) => bid.backs.is_some(),
        Message::Word(Word { stance: Stance::Hosting { .. }, .. }) => true,
        _ => matches!(message, Message::ToMember(ToMember::Welcome(_))),
    }
}

fn is_of_election(message: &Message) -> bool {
    matches!(message, Message::Word(_) | Message::Handover(..) | Message::Hello { .. })
}
