//! An endpoint's settings, and what they mean to QUIC.

use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::ControllerFactory;
use quinn_proto::{EndpointConfig, RandomConnectionIdGenerator, TransportConfig, VarInt};
use rustls::sign::CertifiedKey;

use super::Identity;
use super::congestion::DelayBasedFactory;
use crate::link::Lane;

/// The most of one reliable lane that is on its way, in either side's memory.
pub(super) const LANE_WINDOW_BYTES: u32 = 1 << 20;
/// Unreliable messages wait in a queue of this size each way, which drops its oldest.
const UNRELIABLE_QUEUE_BYTES: usize = 64 << 10;
const CONNECTION_ID_BYTES: usize = 8;
/// Often enough to hold a NAT's mapping open.
const LONGEST_KEEP_ALIVE: Duration = Duration::from_secs(2);

/// How to set up an [`Endpoint`](super::Endpoint).
#[derive(Clone)]
pub struct Config {
    /// Who we are.
    pub identity: Identity,
    /// The moment that [`Time::ZERO`](crate::time::Time::ZERO) stands for.
    pub epoch: Instant,
    /// A link that hears nothing for this long has timed out. The shorter of both sides' holds.
    pub link_timeout: Duration,
    /// No link is accepted while this many exist, counting those that are opening or closing.
    pub max_links: usize,
    /// The largest unreliable message that is taken.
    pub datagram_bytes: usize,
    /// How long after a small unreliable message a link's timers wait for the next one. Its packet
    /// then carries the acknowledgements, which at a low frame rate would double the packets. The
    /// other side sees a longer round trip, and a lost reliable message is repeated that much later.
    pub timer_slack: Duration,
    /// What diallers are shown in place of the identity's key.
    pub certificate: Option<Arc<CertifiedKey>>,
    /// Makes the sizes and times of packets repeatable, for simulations. Keys stay random.
    pub seed: Option<[u8; 32]>,
    /// Builds each link's congestion controller.
    pub congestion: Arc<dyn ControllerFactory + Send + Sync>,
}

impl Config {
    /// The default for [`link_timeout`](Self::link_timeout).
    pub const LINK_TIMEOUT: Duration = Duration::from_secs(30);

    /// Settings with room for the largest lobby twice over.
    pub fn new(identity: Identity, epoch: Instant) -> Self {
        Self {
            identity,
            epoch,
            link_timeout: Self::LINK_TIMEOUT,
            max_links: 128,
            datagram_bytes: Lane::Unreliable.max_message_bytes(),
            timer_slack: Duration::ZERO,
            certificate: None,
            seed: None,
            congestion: Arc::new(DelayBasedFactory),
        }
    }

    pub(super) fn endpoint(&self) -> Arc<EndpointConfig> {
        let mut config = EndpointConfig::default();
        // With the fixed bit always set, a socket can carry other datagrams beside QUIC's.
        config.grease_quic_bit(false).rng_seed(self.seed);
        // The default ids have 24 random bits, and a Retry does not check that its id is free. A
        // busy server would then take some handshakes for another link's packets.
        config.cid_generator(|| Box::new(RandomConnectionIdGenerator::new(CONNECTION_ID_BYTES)));
        Arc::new(config)
    }

    pub(super) fn transport(&self) -> Arc<TransportConfig> {
        let mut config = TransportConfig::default();
        config
            .max_concurrent_bidi_streams(VarInt::from_u32(0))
            .max_concurrent_uni_streams(VarInt::from_u32(2))
            .stream_receive_window(LANE_WINDOW_BYTES.into())
            // A gap in bulk holds up to its whole window, and control must still have credit.
            .receive_window((LANE_WINDOW_BYTES + LANE_WINDOW_BYTES / 4).into())
            .datagram_receive_buffer_size(Some(UNRELIABLE_QUEUE_BYTES))
            .datagram_send_buffer_size(UNRELIABLE_QUEUE_BYTES)
            .max_idle_timeout(self.link_timeout.try_into().ok())
            .keep_alive_interval(Some((self.link_timeout / 4).min(LONGEST_KEEP_ALIVE)))
            .initial_rtt(Duration::from_millis(100))
            // Jitter reorders a fast flow by dozens of packets, so only time tells of a loss.
            .packet_threshold(u32::MAX)
            // Probing needs the don't-fragment flag, which portable sockets cannot set.
            .mtu_discovery_config(None)
            .congestion_controller_factory(self.congestion.clone());
        Arc::new(config)
    }
}
