//! What is particular to the direct platform and its QUIC links. `tests/conformance` has the rest.

mod congestion;
mod dialling;
mod flows;
mod joining;
mod links;
#[path = "../conformance/loopback.rs"]
mod loopback;
mod machines;
mod sockets;

#[allow(dead_code, reason = "the conformance suite uses the rest")]
#[path = "../conformance/rig.rs"]
mod rig;
#[allow(dead_code, reason = "the conformance suite uses the rest")]
#[path = "../conformance/direct.rs"]
mod rigs;
#[allow(dead_code, reason = "the conformance suite uses the rest")]
#[path = "../conformance/stage.rs"]
mod stage;
