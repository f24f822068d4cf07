//! How much the server takes on, in all and from one client.

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser};

use crate::bucket::Rate;

fn positive<T: TryFrom<u64>>() -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=u32::MAX.into())
}

/// Less than `LEAST` would only break every match, and is more likely a unit that was left out.
fn bytes<const LEAST: u64>(text: &str) -> Result<u64, String> {
    let size = parse_size::parse_size(text.trim()).ok().filter(|it| (LEAST..=1 << 40).contains(it));
    size.ok_or_else(|| format!("give at least {LEAST} bytes, as in 4194304 or 4MiB"))
}

/// Each is a flag of `instep serve`.
#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Clients in all
    #[arg(long, env = "INSTEP_MAX_CLIENTS", value_name = "N", default_value_t = 4000, value_parser = positive::<usize>())]
    pub max_clients: usize,
    /// Clients from one IP address, or one IPv6 /64. Each is in one lobby or queue at most
    #[arg(long, env = "INSTEP_MAX_CLIENTS_PER_ADDRESS", value_name = "N", default_value_t = 128, value_parser = positive::<usize>())]
    pub max_clients_per_address: usize,
    /// Lobbies in all
    #[arg(long, env = "INSTEP_MAX_ROOMS", value_name = "N", default_value_t = 2000, value_parser = positive::<usize>())]
    pub max_rooms: usize,
    /// Wrong room codes a minute from one address
    #[arg(long, env = "INSTEP_MAX_GUESSES", value_name = "N", default_value_t = 20, value_parser = positive::<u64>())]
    pub max_guesses: u64,
    /// Bytes a second that one client has relayed reliably, and as many unreliably
    #[arg(long, env = "INSTEP_MAX_RELAY_RATE", value_name = "BYTES", default_value = "4MiB", value_parser = bytes::<{ 16 << 10 }>)]
    pub max_relay_rate: u64,
    /// The size of a replay
    #[arg(long, env = "INSTEP_MAX_REPLAY_BYTES", value_name = "BYTES", default_value = "32MiB", value_parser = bytes::<1024>)]
    pub max_replay_bytes: u64,
    /// Replays a minute from one address
    #[arg(long, env = "INSTEP_MAX_SUBMISSIONS", value_name = "N", default_value_t = 6, value_parser = positive::<u64>())]
    pub max_submissions: u64,
    /// Replays that are being sent, are waiting or are being verified
    #[arg(long, env = "INSTEP_MAX_REPLAYS", value_name = "N", default_value_t = 16, value_parser = positive::<usize>())]
    pub max_replays: usize,
    /// How many of those may be from one address
    #[arg(long, env = "INSTEP_MAX_REPLAYS_PER_ADDRESS", value_name = "N", default_value_t = 4, value_parser = positive::<usize>())]
    pub max_replays_per_address: usize,
    /// Bytes that wait in the server for slow clients, in all
    #[arg(long, env = "INSTEP_MAX_WAITING_BYTES", value_name = "BYTES", default_value = "512MiB", value_parser = bytes::<{ 1 << 20 }>)]
    pub max_waiting_bytes: u64,
}

/// The flags' defaults, or what the environment says.
impl Default for Limits {
    fn default() -> Self {
        #[derive(Parser)]
        struct Alone {
            #[command(flatten)]
            limits: Limits,
        }
        Alone::parse_from([""]).limits
    }
}

impl Limits {
    /// Whatever is no piece. A host sends a few for each member that comes or goes.
    pub(crate) const REQUESTS: Rate = Rate { per_minute: 6000, burst: 2000 };
    /// A search or an entry into a lobby or a queue counts as so many of those.
    pub(crate) const ERRAND: u64 = 40;

    pub(crate) fn guesses(&self) -> Rate {
        Rate { per_minute: self.max_guesses, burst: self.max_guesses }
    }

    pub(crate) fn submissions(&self) -> Rate {
        Rate { per_minute: self.max_submissions, burst: self.max_submissions }
    }

    pub(crate) fn relay(&self) -> Rate {
        Rate { per_minute: 60 * self.max_relay_rate, burst: self.max_relay_rate }
    }
}
