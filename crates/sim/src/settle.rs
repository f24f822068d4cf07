//! After the storm: everyone must find a host, play on, and finish with the same match.

use std::collections::BTreeSet;
use std::time::Duration;

use instep::ids::Lineage;
use instep::time::Time;
use instep::*;

use crate::checks::{Voters, log_rank};
use crate::dice::{ms, secs};
use crate::machine::Machine;
use crate::scene::Stage;
use crate::world::World;

/// How long each stage may take, once every game is running again.
const STAGE_LIMIT: Duration = secs(150);
/// By now every dead link has timed out, and a stranded player has reached all whom it ever will.
const STRANDED_WAIT: Duration = secs(36);

/// What is still being waited for.
type Verdict = Result<(), String>;

macro_rules! require {
    ($condition:expr, $($what:tt)+) => {
        if !$condition {
            return Err(format!($($what)+));
        }
    };
}

impl World<'_> {
    pub fn settle(&mut self) {
        self.heal();
        let healed_at = self.scene.now;
        self.stage(Stage::Healing, |world| {
            world.machines.values().try_for_each(|machine| world.is_awake(machine))?;
            world.machines.values().try_for_each(|it| world.has_place(it, healed_at))
        });
        self.scene.healed_tag = self.scene.last_tag;
        self.stage(Stage::Proof, |world| {
            world.machines.values().try_for_each(|it| world.has_place(it, healed_at))?;
            world.machines.values().try_for_each(|machine| world.has_played(machine))
        });
        let playing = self.machines.values().filter(|it| it.player.match_end.is_none());
        let playing = playing.filter(|it| it.glance(is_in_lobby));
        let playing = Vec::from_iter(playing.map(|it| (it.id, self.host_of(it).unwrap().id)));
        self.stage(Stage::Ending, |world| {
            playing.iter().try_for_each(|&(id, host)| world.has_finished(id, host))?;
            world.machines.values().try_for_each(|machine| world.is_at_rest(machine))
        });
    }

    fn stage(&mut self, stage: Stage, is_done: impl Fn(&Self) -> Verdict) {
        self.scene.stage = stage;
        self.scene.note(MemberId(0), format_args!("STAGE {stage:?}"));
        let (mut calm_since, mut since) = (self.scene.now, self.scene.now);
        while let Err(what) = is_done(self) {
            if self.machines.values().any(|machine| self.is_awake(machine).is_err()) {
                (calm_since, since) = (self.scene.now, self.scene.now);
            }
            let took = self.scene.now - since;
            assert!(took < STAGE_LIMIT, "{stage:?} is stuck after {STAGE_LIMIT:?}: {what}");
            if self.scene.now - calm_since >= STRANDED_WAIT && self.rescue_stranded() {
                calm_since = self.scene.now - STRANDED_WAIT / 2;
            }
            self.run(ms(250));
        }
    }

    fn is_awake(&self, machine: &Machine) -> Verdict {
        let busy_until = machine.wakes_at.max(machine.player.busy_until());
        require!(busy_until <= self.scene.now, "peer {} is busy", machine.id);
        Ok(())
    }

    /// Has the games of those who are stranded for good choose: to join a host, or to be one.
    fn rescue_stranded(&mut self) -> bool {
        let now = self.scene.now;
        let is_stuck = |machine: &&Machine| {
            machine.player.stranded_since.is_some_and(|since| now - since >= STRANDED_WAIT / 2)
        };
        let stuck = Vec::from_iter(self.machines.values().filter(is_stuck).map(|it| it.id));
        stuck.iter().for_each(|id| self.check_stranded(&self.machines[id]));
        for &id in &stuck {
            let has_host = self.machines.values().any(|machine| machine.glance(Peer::is_host));
            self.scene.note(id, format_args!("gives up waiting"));
            let mut peer = self.machines.get_mut(&id).unwrap().call(now);
            match has_host {
                true => peer.leave_lobby(),
                false => assert!(peer.go_on_alone().unwrap()),
            }
            drop(peer);
            self.scene.count("stranded for good");
            self.observe(id);
        }
        !stuck.is_empty()
    }

    /// Those of a machine's lobby and lineage, itself too.
    fn kin<'a>(&'a self, machine: &Machine) -> impl Iterator<Item = &'a Machine> + use<'a> {
        let home = machine.glance(home);
        self.machines.values().filter(move |other| other.glance(self::home) == home)
    }

    /// Nobody whom it knows hosts or has a host, and by the best log too few have lost theirs.
    fn check_stranded(&self, machine: &Machine) {
        let id = machine.id;
        let known =
            self.kin(machine).filter(|other| other.id == id || self.can_meet(machine, other));
        let (lost, placed): (Vec<_>, Vec<_>) =
            known.partition(|other| other.glance(Peer::host_state) != HostState::Present);
        // A host of a lower epoch must not be followed, and raises it only with its players behind it.
        let epoch = |machine: &Machine| machine.glance(|peer| peer.lobby().unwrap().epoch());
        let could_take_it = |other: &&&Machine| {
            epoch(other) >= epoch(machine)
                || self.host_of(other).is_ok_and(|it| it.glance(is_upheld))
        };
        // Nor does it follow one whom it kicked while it was cut off.
        let is_kicked =
            |other: &Machine| self.kicked.contains(&other.glance(|it| it.lobby().unwrap().host));
        if let Some(other) = placed.iter().filter(|it| !is_kicked(it)).find(could_take_it) {
            panic!("peer {id} is stranded, though peer {} has a host or is one", other.id);
        }
        let best =
            lost.iter().max_by_key(|other| other.glance(|peer| log_rank(peer, None))).unwrap();
        let lost = BTreeSet::from_iter(lost.iter().map(|other| other.id));
        let are_most = best.glance(|it| Voters::known_to(it).unwrap().are_most(&lost, it, None));
        assert!(!are_most, "peer {id} is stranded, though {lost:?} are a majority");
    }

    /// Whether each has heard of the other, and neither was ever kicked.
    fn can_meet(&self, one: &Machine, other: &Machine) -> bool {
        let knows = |who: &Machine, whom: MemberId| {
            who.glance(|peer| peer.lobby().is_ok_and(|lobby| lobby.member(whom).is_some()))
                && !self.kicked.contains(&whom)
        };
        knows(one, other.id) && knows(other, one.id)
    }

    /// The machine that hosts for this one, if they agree on it.
    fn host_of(&self, machine: &Machine) -> Result<&Machine, String> {
        let id = machine.id;
        require!(machine.glance(Peer::host_state) == HostState::Present, "peer {id} has no host");
        let reign = |peer: &Peer| peer.lobby().ok().map(|lobby| (home(peer), lobby.epoch()));
        let host = &self.machines[&machine.glance(|peer| peer.lobby().unwrap().host)];
        let agree = host.glance(Peer::is_host) && host.glance(reign) == machine.glance(reign);
        require!(agree, "peer {id} follows peer {}, which does not lead it", host.id);
        Ok(host)
    }

    /// It is in good health in its host's match, or has a reason not to be.
    fn has_place(&self, machine: &Machine, healed_at: Time) -> Verdict {
        let id = machine.id;
        if !machine.glance(is_in_lobby) {
            return self.is_shut_out(machine, healed_at);
        }
        let host = self.host_of(machine)?;
        let is_rival = |other: &&Machine| other.id != id && other.glance(Peer::is_host);
        if let Some(rival) = self.kin(machine).filter(|_| host.id == id).find(is_rival) {
            let is_split = !self.can_meet(machine, rival)
                || [machine, rival].iter().all(|it| it.glance(is_upheld));
            require!(is_split, "peers {id} and {} both host", rival.id);
        }
        require!(host.glance(Peer::is_host_ready), "host {} is not ready", host.id);
        if machine.player.match_end == Some(MatchEnd::Quit) {
            return Ok(());
        }
        let phase = machine.glance(Peer::match_phase);
        require!(phase == MatchPhase::Playing, "the match phase of peer {id} is {phase:?}");
        require!(machine.player.game.seed == host.player.game.seed, "peer {id} has another match");
        let state = host.glance(|peer| Some(peer.lobby().ok()?.member(id)?.health.state));
        require!(state == Some(MemberState::Ok), "the state of peer {id} is {state:?}");
        Ok(())
    }

    /// It has asked since the healing, and was refused with reason.
    fn is_shut_out(&self, machine: &Machine, healed_at: Time) -> Verdict {
        let (id, refusal) = (machine.id, machine.player.refusal);
        let has_no_seat = |peer: &Peer| {
            peer.is_host() && peer.match_info().is_ok_and(|info| !info.roster.has_seat(id))
        };
        let is_fair = match refusal.filter(|(_, asked_at)| *asked_at >= healed_at) {
            Some((Reason::Banned, _)) => self.kicked.contains(&id),
            Some((Reason::MatchRunning, _)) => {
                !self.scene.plan.late_join
                    && self.machines.values().any(|it| it.glance(has_no_seat))
            }
            _ => false,
        };
        require!(is_fair, "peer {id} is in no lobby, and its last refusal was {refusal:?}");
        Ok(())
    }

    /// If it has a seat, that is back from the AI, and it has acted. No desync is left.
    fn has_played(&self, machine: &Machine) -> Verdict {
        let Machine { id, player, .. } = machine;
        let has_seat = machine.glance(|peer| peer.mode() == Mode::Multi);
        if self.scene.plan.realtime.is_some() {
            let seat = machine.glance(|peer| player.unproved_seat(peer, &self.scene));
            require!(seat.is_none(), "the inputs of peer {id} for {seat:?} do not count");
        } else {
            require!(!has_seat || player.has_proved, "peer {id} gets no action applied");
        }
        if machine.glance(Peer::match_phase) != MatchPhase::None {
            let is_sound = player.game.flaw == self.host_of(machine)?.player.game.flaw;
            require!(is_sound, "the desync of peer {id} is not repaired");
        }
        Ok(())
    }

    /// It has applied the end, and has the same history and state as its host.
    fn has_finished(&self, id: MemberId, host: MemberId) -> Verdict {
        let (machine, host) = (&self.machines[&id], &self.machines[&host]);
        // Two hosts that knew nothing of each other may meet only now.
        if !host.glance(Peer::is_host) {
            require!(machine.player.match_end.is_some(), "peer {id} is still in a match");
            return Ok(());
        }
        for one in [machine, host] {
            let end = one.player.match_end;
            require!(end == Some(MatchEnd::Finished), "the end for peer {} is {end:?}", one.id);
        }
        let position = |peer: &Peer| {
            let info = peer.match_info().unwrap();
            (info.applied, info.chain_hash, info.state_hash)
        };
        assert!(machine.glance(position) == host.glance(position), "peer {id} has other hashes");
        assert!(machine.player.game == host.player.game, "peer {id} has another game state");
        Ok(())
    }

    /// Every request has had its outcome, and it sees the lobby as its host does.
    fn is_at_rest(&self, machine: &Machine) -> Verdict {
        let (id, open) = (machine.id, machine.player.account.open_requests());
        require!(open == 0, "{open} requests of peer {id} have no outcome");
        let view = |peer: &Peer| {
            let lobby = peer.lobby().unwrap();
            let members = lobby.present().map(|member| (member.id, member.choice.clone()));
            (Vec::from_iter(members), lobby.settings.clone(), lobby.data.clone(), lobby.is_playing)
        };
        if machine.glance(is_in_lobby) {
            let (ours, hosts) = (machine.glance(view), self.host_of(machine)?.glance(view));
            require!(ours == hosts, "peer {id} sees the lobby as {ours:?}, its host as {hosts:?}");
        }
        Ok(())
    }
}

fn is_in_lobby(peer: &Peer) -> bool {
    peer.lobby_state() == LobbyState::InLobby
}

fn home(peer: &Peer) -> Option<(LobbyId, Lineage)> {
    let lobby = peer.lobby().ok().filter(|_| is_in_lobby(peer))?;
    Some((lobby.entrance.lobby, lobby.lineage))
}

/// Whether a host has half of its match's other players with it. Two that both do have matches with
/// different players, and neither is the one to give up.
fn is_upheld(host: &Peer) -> bool {
    let (Ok(lobby), Ok(info)) = (host.lobby(), host.match_info()) else { return false };
    let stayed =
        lobby.members.iter().filter(|it| it.is_present || it.health.state != MemberState::Left);
    let mut others = BTreeSet::from_iter(stayed.map(|it| it.id).filter(|&id| id != host.id()));
    if others.iter().any(|&id| info.roster.has_seat(id)) {
        others.retain(|&id| info.roster.has_seat(id));
    }
    let with_it = lobby.present().filter(|member| others.contains(&member.id)).count();
    with_it > 0 && 2 * with_it >= others.len()
}
