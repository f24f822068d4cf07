//! The simulated network, for a game's own tests.

use std::sync::Arc;
use std::time::Duration;

use super::args::{self, Out};
use super::guard::guard;
use super::handles::{self, Object};
use crate::codes::Status;
use crate::driver::Network;
use crate::error::{Result, ensure};
use crate::ids::MemberId;
use crate::platform::pipe::Conditions;

/// A simulated network, on virtual time.
pub type InstepNetwork = u64;

/// How bad a simulated network is, in each direction. All 0 is perfect.
#[repr(C)]
pub struct InstepConditions {
    pub struct_size: u32,
    /// The least time that a message travels: half the round trip.
    pub delay_ms: u32,
    /// A message travels up to this much longer.
    pub jitter_ms: u32,
    /// How many messages in a million are lost. A reliable one is sent again.
    pub loss_per_million: u32,
    /// The bandwidth; by default, no limit.
    pub bytes_per_second: u32,
    /// The send buffer; by default 512 KiB.
    pub buffer_bytes: u32,
}

/// Makes a network for peers of the memory platform. They have no threads, and their time stands
/// still between calls of `instep_network_advance`, so one seed and one script give one run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_network_create(
    seed: u64,
    conditions: *const InstepConditions,
    network: *mut InstepNetwork,
) -> Status {
    guard(|| {
        let (conditions, network) = (read(conditions)?, Out::new("network", network)?);
        network.set(handles::insert(Object::Network(Arc::new(Network::new(seed, conditions))))?);
        Ok(())
    })
}

/// Frees a network. Time stops for any peers that are still on it.
#[unsafe(no_mangle)]
pub extern "C" fn instep_network_destroy(network: InstepNetwork) -> Status {
    guard(|| handles::network(network).and_then(|_network| handles::remove(network)))
}

/// Lets virtual time pass: messages arrive and timers fire on every peer of the network.
#[unsafe(no_mangle)]
pub extern "C" fn instep_network_advance(network: InstepNetwork, span_ms: u32) -> Status {
    guard(|| {
        handles::network(network)?.advance(Duration::from_millis(span_ms.into()));
        Ok(())
    })
}

/// Changes how bad every path is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_network_set_conditions(
    network: InstepNetwork,
    conditions: *const InstepConditions,
) -> Status {
    guard(|| {
        handles::network(network)?.set_conditions(read(conditions)?);
        Ok(())
    })
}

/// With `is_cut` 1, lets nothing through from one member id to another; with 0, heals that.
/// Reliable messages wait, unless the cut lasts long enough to close the link. A peer that is
/// destroyed while its paths to the others are cut has crashed: its goodbyes never arrive.
#[unsafe(no_mangle)]
pub extern "C" fn instep_network_set_cut(
    network: InstepNetwork,
    from: u64,
    to: u64,
    is_cut: u32,
) -> Status {
    guard(|| {
        handles::network(network)?.set_cut(
            MemberId(from),
            MemberId(to),
            args::flag("is_cut", is_cut)?,
        );
        Ok(())
    })
}

unsafe fn read(conditions: *const InstepConditions) -> Result<Conditions> {
    let given = args::defaulted("conditions", conditions)?;
    let loss = given.loss_per_million;
    ensure!(loss <= 1_000_000, BadArgument, "`loss_per_million` is {loss}, which is more than all");
    let non_zero = |value: u32| (value != 0).then_some(value);
    Ok(Conditions {
        delay: Duration::from_millis(given.delay_ms.into()),
        jitter: Duration::from_millis(given.jitter_ms.into()),
        loss_per_million: loss,
        bytes_per_second: non_zero(given.bytes_per_second),
        buffer_bytes: non_zero(given.buffer_bytes).unwrap_or(Conditions::default().buffer_bytes),
    })
}
