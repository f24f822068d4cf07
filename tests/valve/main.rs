//! The Steam binding, against Valve's own headers and libraries.
//!
//! They come with the `steamworks-sys` crate. To check another SDK, set `STEAM_SDK_LOCATION` to its
//! folder. No Steam client is needed, and one that is running is never reached.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod binding;
mod functions;
mod layouts;
mod no_client;
mod numbers;
mod sdk;
