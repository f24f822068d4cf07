//! The contract of `instep::platform::Platform`, held against every platform.
//!
//! A case is a function of a [`stage::Stage`]. It may wait for something to happen, and never
//! asserts when. To add a platform, implement [`rig::Rig`] for it and name it at the end of this
//! file.

mod alone;
mod closing;
mod dialling;
mod direct;
mod joining;
mod lanes;
mod loopback;
mod memory;
mod rig;
mod searching;
#[expect(dead_code, reason = "the scenarios use the rest")]
#[path = "../served/mod.rs"]
mod served;
mod server;
mod stage;
#[cfg(all(feature = "steam", target_os = "linux"))]
#[path = "../standin/mod.rs"]
mod standin;
#[cfg(all(feature = "steam", target_os = "linux"))]
mod steam;
mod succession;
#[macro_use]
mod suite;

suite!(alone offline: crate::rig::OfflineRig::default());
suite!(online memory_perfect: crate::rig::MemoryRig::perfect());
suite!(online memory_bad: crate::rig::MemoryRig::bad());
suite!(online direct_perfect: crate::direct::SeededRig::new(Default::default()));
suite!(online direct_bad: crate::direct::SeededRig::new(crate::rig::MemoryRig::BAD));
suite!(online direct_loopback: crate::direct::on_loopback());
suite!(online server_perfect: crate::server::ServerRig::new(Default::default(), 1));
suite!(online server_bad: crate::server::ServerRig::new(crate::rig::MemoryRig::BAD, 1));
suite!(online cluster_bad: crate::server::ServerRig::new(crate::rig::MemoryRig::BAD, 3));

#[cfg(all(feature = "steam", target_os = "linux"))]
mod steam_standin {
    suite!(online guest_old: crate::steam::SteamRig::guest(steam_standin::Flavour::Old));
    suite!(online guest_new: crate::steam::SteamRig::guest(steam_standin::Flavour::New));
    suite!(online owner_old: crate::steam::SteamRig::owner(steam_standin::Flavour::Old));
    suite!(online owner_new: crate::steam::SteamRig::owner(steam_standin::Flavour::New));
}
