//! The seeded bad network: one direction of one connection, on virtual time.

use std::time::Duration;

use crate::random::Random;
use crate::time::Time;

/// How bad a simulated network is, in each direction. The default is perfect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Conditions {
    /// The least time that a packet travels: half the round trip.
    pub delay: Duration,
    /// A packet travels up to this much longer, evenly at random.
    pub jitter: Duration,
    /// How many packets in a million are lost, each independently.
    pub loss_per_million: u32,
    /// The bandwidth, or `None` for no limit.
    pub bytes_per_second: Option<u32>,
    /// How much may wait for its turn at that bandwidth.
    pub buffer_bytes: u32,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            delay: Duration::ZERO,
            jitter: Duration::ZERO,
            loss_per_million: 0,
            bytes_per_second: None,
            buffer_bytes: 512 << 10,
        }
    }
}

impl Conditions {
    /// Draws how long one packet travels after leaving the buffer, or `None` if it is lost.
    #[doc(hidden)]
    pub fn flight(&self, random: &mut Random) -> Option<Duration> {
        let lost = random.below(1_000_000) < u64::from(self.loss_per_million);
        let jitter = Duration::from_micros(random.below(self.jitter.as_micros() as u64 + 1));
        (!lost).then_some(self.delay + jitter)
    }

    /// How long `bytes` occupy the wire.
    #[doc(hidden)]
    pub fn time_to_send(&self, bytes: usize) -> Duration {
        self.bytes_per_second
            .map_or(Duration::ZERO, |rate| Duration::from_secs(bytes as u64) / rate.max(1))
    }
}

/// A send buffer that drains in order, at the bandwidth.
#[derive(Debug, Default)]
pub struct Pipe {
    empty_at: Time,
}

impl Pipe {
    /// How long what is in the buffer takes to leave.
    pub fn backlog(&self, now: Time) -> Duration {
        self.empty_at - now
    }

    /// Puts `bytes` in the buffer and says when they will have left it, or `None` if they do not
    /// fit. An empty buffer takes any size.
    pub fn push(&mut self, now: Time, bytes: usize, conditions: &Conditions) -> Option<Time> {
        let backlog = self.backlog(now);
        let after = backlog + conditions.time_to_send(bytes);
        let fits = after <= conditions.time_to_send(conditions.buffer_bytes as usize);
        (fits || backlog.is_zero()).then(|| {
            self.empty_at = now + after;
            self.empty_at
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_drains_at_the_bandwidth_and_refuses_what_does_not_fit() {
        let conditions =
            Conditions { bytes_per_second: Some(1000), buffer_bytes: 300, ..Conditions::default() };
        let at = |millis| Time::ZERO + Duration::from_millis(millis);
        let mut pipe = Pipe::default();
        assert_eq!(pipe.push(at(0), 200, &conditions), Some(at(200)));
        assert_eq!(pipe.push(at(0), 200, &conditions), None);
        assert_eq!(pipe.push(at(100), 200, &conditions), Some(at(400)));
    }

    #[test]
    fn loss_and_jitter_follow_the_conditions() {
        let (delay, jitter) = (Duration::from_millis(50), Duration::from_millis(10));
        let conditions =
            Conditions { delay, jitter, loss_per_million: 200_000, ..Conditions::default() };
        let mut random = Random::from_seed(1);
        let flights: Vec<_> = (0..5000).filter_map(|_| conditions.flight(&mut random)).collect();
        assert!((3900..4100).contains(&flights.len()), "{}", flights.len());
        assert!(flights.iter().all(|flight| (delay..=delay + jitter).contains(flight)));
    }
}
