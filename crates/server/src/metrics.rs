//! What the server counts, in Prometheus's text format.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use instep::Reason;

const LATENESS_MS: [u64; 7] = [1, 2, 5, 10, 20, 50, 100];

/// The server's counts at one moment.
#[derive(Debug, Default, Clone)]
#[expect(missing_docs, reason = "the text has each one's help")]
pub struct Metrics {
    pub clients: usize,
    pub rooms: usize,
    pub circuits: usize,
    pub queued: usize,
    pub replays: usize,
    pub relayed_bytes: u64,
    pub dropped_datagrams: u64,
    pub placements: u64,
    pub nodes: usize,
    pub has_directory: bool,
    pub sent_on: u64,
    pub directory_operations: BTreeMap<String, u64>,
    pub refusals: BTreeMap<String, u64>,
    pub verdicts: BTreeMap<String, u64>,
    /// How many frames were at most so late as each bound, and last how many there were.
    lateness: [u64; LATENESS_MS.len() + 1],
    lateness_sum: Duration,
}

impl Metrics {
    pub(crate) fn count_refusal(&mut self, reason: Reason) {
        *self.refusals.entry(format!("{reason:?}")).or_default() += 1;
    }

    pub(crate) fn count_frame(&mut self, lateness: Duration) {
        let first = LATENESS_MS.partition_point(|&ms| Duration::from_millis(ms) < lateness);
        self.lateness[first..].iter_mut().for_each(|count| *count += 1);
        self.lateness_sum += lateness;
    }
}

impl Display for Metrics {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let head = |f: &mut Formatter, name: &str, kind: &str, help: &str| {
            writeln!(f, "# HELP instep_{name} {help}\n# TYPE instep_{name} {kind}")
        };
        for (name, help, value) in [
            ("clients", "Clients that are connected.", self.clients as u64),
            ("rooms", "Lobbies that are open.", self.rooms as u64),
            ("circuits", "Links between two clients.", self.circuits as u64),
            ("queued", "Clients that wait in a queue.", self.queued as u64),
            ("replays", "Replays that have no verdict yet.", self.replays as u64),
            (
                "relayed_bytes_total",
                "Bytes passed on or sequenced for clients.",
                self.relayed_bytes,
            ),
            ("dropped_datagrams_total", "Datagrams past a client's rate.", self.dropped_datagrams),
            ("placements_total", "Clients that a queue has sent to a lobby.", self.placements),
            ("nodes", "Nodes that this one knows of, with itself.", self.nodes as u64),
            ("directory_up", "Whether the directory answers.", self.has_directory.into()),
            ("sent_on_total", "Clients that were sent on to another node.", self.sent_on),
        ] {
            head(f, name, if name.ends_with("_total") { "counter" } else { "gauge" }, help)?;
            writeln!(f, "instep_{name} {value}")?;
        }
        for (name, label, help, counts) in [
            ("refusals_total", "reason", "Logins and requests that were refused.", &self.refusals),
            ("verdicts_total", "verdict", "Runs of the verifier.", &self.verdicts),
            (
                "directory_operations_total",
                "purpose",
                "Calls to the directory.",
                &self.directory_operations,
            ),
        ] {
            head(f, name, "counter", help)?;
            for (value, count) in counts {
                writeln!(f, "instep_{name}{{{label}=\"{value}\"}} {count}")?;
            }
        }
        let name = "frame_lateness_seconds";
        head(f, name, "histogram", "How long after it was due a lockstep frame was sent.")?;
        let bounds = LATENESS_MS.iter().map(|&ms| (ms as f64 / 1e3).to_string());
        for (bound, count) in bounds.chain(["+Inf".into()]).zip(self.lateness) {
            writeln!(f, "instep_{name}_bucket{{le=\"{bound}\"}} {count}")?;
        }
        writeln!(f, "instep_{name}_sum {}", self.lateness_sum.as_secs_f64())?;
        writeln!(f, "instep_{name}_count {}", self.lateness[LATENESS_MS.len()])
    }
}
