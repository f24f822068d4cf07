//! The direct platform, with its real QUIC packets, on a simulated network and virtual time.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::{Direct, DirectConfig, Identity, Sockets};
use crate::ids::MemberId;
use crate::platform::Platform;
use crate::platform::pipe::{Conditions, Pipe};
use crate::quic;
use crate::random::Random;
use crate::time::Time;

/// What IPv4 and UDP add to each datagram on the wire.
const HEADER_BYTES: usize = 28;
const MAIN_PORT: u16 = 7000;
const FIRST_IP: Ipv4Addr = Ipv4Addr::new(10, 0, 0, 1);

/// One LAN of simulated machines, which must all be given the same clock. A seed repeats a run.
///
/// The bandwidth and the buffer are those of each machine's uplink, which all its links share.
#[derive(Clone)]
pub struct SeededNetwork(Arc<Mutex<Network>>);

struct Network {
    conditions: Conditions,
    random: Random,
    machines: BTreeMap<IpAddr, Machine>,
    uplinks: Vec<Pipe>,
    cut: BTreeSet<MemberId>,
    /// Orders the datagrams that arrive at one moment.
    datagrams: u64,
    sent_bytes: u64,
}

struct Machine {
    member: MemberId,
    uplink: usize,
    search_port: Option<u16>,
    arrivals: BTreeMap<(Time, u64), (SocketAddr, Vec<u8>)>,
}

impl SeededNetwork {
    /// A network with nobody on it.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        Self(Arc::new(Mutex::new(Network {
            conditions,
            random: Random::from_seed(seed),
            machines: BTreeMap::new(),
            uplinks: Vec::new(),
            cut: BTreeSet::new(),
            datagrams: 0,
            sent_bytes: 0,
        })))
    }

    /// A new machine with a new identity.
    pub fn add(&self) -> impl Platform + use<> {
        self.add_as(self.new_identity())
    }

    /// A new machine with this identity, as when a player restarts.
    pub fn add_as(&self, identity: Identity) -> impl Platform + use<> {
        let sockets = self.add_sockets(identity.id());
        let endpoint = quic::Endpoint::new(self.quic_config(identity));
        let random = Random::from_seed(self.0.lock().random.next_u64());
        Direct::new(sockets, endpoint, DirectConfig::default().search_port, random)
    }

    /// A new machine with bare sockets, for traffic that is not a platform's.
    pub fn add_sockets(&self, member: MemberId) -> SeededSockets {
        let mut network = self.0.lock();
        let uplink = network.uplinks.len();
        network.uplinks.push(Pipe::default());
        let ip = Ipv4Addr::from_bits(FIRST_IP.to_bits() + uplink as u32).into();
        let machine = Machine { member, uplink, search_port: None, arrivals: BTreeMap::new() };
        network.machines.insert(ip, machine);
        SeededSockets { network: self.clone(), ip, received: Vec::new() }
    }

    /// An identity that follows from the seed, and so is no secret.
    pub fn new_identity(&self) -> Identity {
        Identity::from_secret(self.draw())
    }

    /// The settings under which an endpoint's packets follow from the seed.
    pub fn quic_config(&self, identity: Identity) -> quic::Config {
        #[expect(clippy::disallowed_methods, reason = "an `Instant` has no other origin")]
        let epoch = Instant::now();
        quic::Config { seed: Some(self.draw()), ..quic::Config::new(identity, epoch) }
    }

    fn draw(&self) -> [u8; 32] {
        let mut bytes = [0; 32];
        self.0.lock().random.fill(&mut bytes);
        bytes
    }

    /// What all machines have put on the wire, with IP's and UDP's headers, lost or not.
    pub fn sent_bytes(&self) -> u64 {
        self.0.lock().sent_bytes
    }

    /// Changes the conditions for what is sent from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        self.0.lock().conditions = conditions;
    }

    /// While a member is cut off, all that it sends and all that is sent to it is lost.
    pub fn set_cut(&self, member: MemberId, is_cut: bool) {
        let cut = &mut self.0.lock().cut;
        _ = if is_cut { cut.insert(member) } else { cut.remove(&member) };
    }

    /// Puts these members behind one bottleneck: what they send waits in one buffer.
    pub fn share_uplink(&self, members: &[MemberId]) {
        let mut shared = None;
        for machine in self.0.lock().machines.values_mut() {
            if members.contains(&machine.member) {
                machine.uplink = *shared.get_or_insert(machine.uplink);
            }
        }
    }
}

/// One simulated machine's sockets. Dropping them takes it off the network without a word.
pub struct SeededSockets {
    network: SeededNetwork,
    ip: IpAddr,
    received: Vec<u8>,
}

impl SeededSockets {
    fn with_machine<T>(&self, act: impl FnOnce(&mut Machine) -> T) -> T {
        act(self.network.0.lock().machines.get_mut(&self.ip).expect("it lives as long as we do"))
    }
}

impl Sockets for SeededSockets {
    fn local_address(&self) -> SocketAddr {
        (self.ip, MAIN_PORT).into()
    }

    fn advertised_address(&self) -> SocketAddr {
        self.local_address()
    }

    fn broadcast_addresses(&self) -> Vec<IpAddr> {
        vec![Ipv4Addr::BROADCAST.into()]
    }

    fn open_search_port(&mut self, ports: RangeInclusive<u16>) -> io::Result<()> {
        self.with_machine(|machine| machine.search_port = Some(*ports.start()));
        Ok(())
    }

    fn close_search_port(&mut self) {
        self.with_machine(|machine| machine.search_port = None);
    }

    fn send(&mut self, now: Time, to: SocketAddr, datagram: &[u8]) {
        let Network { conditions, random, machines, uplinks, cut, datagrams, sent_bytes } =
            &mut *self.network.0.lock();
        let sender = &machines[&self.ip];
        if cut.contains(&sender.member) {
            return;
        }
        let wire_bytes = datagram.len() + HEADER_BYTES;
        *sent_bytes += wire_bytes as u64;
        let Some(left) = uplinks[sender.uplink].push(now, wire_bytes, conditions) else { return };
        for (&ip, machine) in machines {
            let hears = to == (ip, MAIN_PORT).into()
                || machine.search_port == Some(to.port())
                    && (to.ip() == ip || to.ip() == Ipv4Addr::BROADCAST);
            if hears
                && !cut.contains(&machine.member)
                && let Some(flight) = conditions.flight(random)
            {
                *datagrams += 1;
                let arrival = (self.local_address(), datagram.to_vec());
                machine.arrivals.insert((left + flight, *datagrams), arrival);
            }
        }
    }

    fn receive(&mut self, now: Time) -> Option<(SocketAddr, &[u8])> {
        let (from, datagram) = self.with_machine(|machine| {
            Some(machine.arrivals.first_entry().filter(|first| first.key().0 <= now)?.remove())
        })?;
        self.received = datagram;
        Some((from, &self.received))
    }

    fn next_arrival(&self) -> Option<Time> {
        self.with_machine(|machine| Some(machine.arrivals.first_key_value()?.0.0))
    }
}

impl Drop for SeededSockets {
    fn drop(&mut self) {
        self.network.0.lock().machines.remove(&self.ip);
    }
}
