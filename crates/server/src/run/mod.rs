//! Gives a hub its socket, its clock, its clerk, its verifier and its HTTP endpoints.

#![expect(clippy::disallowed_methods, reason = "this is where the real world comes in")]

mod credentials;
mod desk;
mod http;
mod memory;
mod options;
mod verifier;

use std::io::{self, ErrorKind, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use instep::platform::direct::{Sockets, UdpSockets};
use instep::quic;
use instep::time::Time;
use mio::{Events, Poll, Token, Waker};
use signal_hook::consts::{SIGINT, SIGTERM};
use tracing::info;

use self::desk::Desk;
use self::http::Board;
use self::memory::Tide;
pub use self::options::Options;
use self::verifier::Verifiers;
use crate::{Hub, Settings};

/// More wait for the next pump, so that a flood holds up no frame.
const DATAGRAMS_PER_PUMP: usize = 128;
const PUBLISH_INTERVAL: Duration = Duration::from_millis(250);

/// Runs the server until SIGTERM or SIGINT.
pub fn serve(options: Options) -> Result<()> {
    options.start_logging();
    Options::warn_of_stray_variables();
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGTERM, SIGINT] {
        signal_hook::flag::register(signal, is_signalled.clone())?;
    }
    let (mut poll, epoch) = (Poll::new()?, Instant::now());
    let mut sockets = UdpSockets::bind(options.listen, None, poll.registry())
        .with_context(|| format!("cannot listen on UDP {}", options.listen))?;
    let (board, http) = options.http.map(Board::open).transpose()?.unzip();
    let waker = Arc::new(Waker::new(poll.registry(), Token(1))?);
    let verifiers = Verifiers::start(&options, waker.clone())?;
    let settings = Settings {
        tokens: options.token_secret.as_deref().map(credentials::tokens).transpose()?,
        limits: options.limits.clone(),
        has_verifier: verifiers.is_some(),
        seed: getrandom::u64().context("there is no randomness for room codes")?,
    };
    let mut quic = quic::Config::new(credentials::identity(&options.key)?, epoch);
    let files = options.certificate.as_deref().zip(options.certificate_key.as_deref());
    quic.certificate = files.map(credentials::certificate).transpose()?;
    let (tokens, verifier) = (settings.tokens.is_some(), settings.has_verifier);
    info!(tokens, verifier, certificate = quic.certificate.is_some(), "starting");
    let desk = Desk::open(&options, (sockets.local_address(), quic.identity.fingerprint()), waker)?;
    announce(sockets.local_address(), http, &quic)?;

    let (mut hub, mut ready) = (Hub::new(quic, settings), Events::with_capacity(4));
    let (clock, mut publish_at) = (|| Time::ZERO + epoch.elapsed(), Time::ZERO);
    let mut tide = Tide::default();
    while !hub.has_stopped() {
        if is_signalled.swap(false, Ordering::Relaxed) {
            info!("shutting down");
            hub.stop();
        }
        let now = clock();
        let has_unread = (0..DATAGRAMS_PER_PUMP).all(|_| {
            sockets
                .receive(now)
                .map(|(from, datagram)| hub.handle_datagram(now, from, datagram))
                .is_some()
        });
        verifiers.iter().for_each(|verifiers| verifiers.collect(&mut hub));
        hub.advance(clock());
        desk.collect(&mut hub);
        desk.hand_out(&mut hub);
        hub.transmit(clock, |to, datagram| sockets.send(now, to, datagram));
        verifiers.iter().for_each(|verifiers| verifiers.hand_out(&mut hub));
        if now >= publish_at {
            board.iter().for_each(|board| board.publish(hub.metrics()));
            tide.observe(hub.links());
            publish_at = now + PUBLISH_INTERVAL;
        }
        let due_at = hub.poll_timeout().map_or(publish_at, |due_at| due_at.min(publish_at));
        if !has_unread && due_at > clock() {
            match poll.poll(&mut ready, Some(due_at - clock())) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                result => result.context("waiting for the network failed")?,
            }
        }
    }
    Ok(())
}

/// Standard output has only what a client's config needs, as lines of `topic: value`.
fn announce(address: SocketAddr, http: Option<SocketAddr>, quic: &quic::Config) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if quic.certificate.is_none() {
        writeln!(out, "fingerprint: {}", quic.identity.fingerprint())?;
    }
    http.into_iter().try_for_each(|http| writeln!(out, "http: {http}"))?;
    info!(%address, "listening");
    if address.ip().is_loopback() {
        info!(
            "only this machine can connect; for others, pass --listen 0.0.0.0:{}",
            address.port()
        );
    }
    writeln!(out, "address: {address}")
}
