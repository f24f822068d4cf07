//! `/health` and `/metrics`, on a thread of their own.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;
use tiny_http::{Header, Response, Server};

use crate::Metrics;

/// A hub that has published nothing for this long is stuck.
const STALE: Duration = Duration::from_secs(5);

/// Where the hub's thread leaves its counts.
#[derive(Clone)]
pub struct Board(Arc<Mutex<(Instant, Metrics)>>);

impl Board {
    /// Also gives the address that it got.
    pub fn open(address: SocketAddr) -> Result<(Self, SocketAddr)> {
        let server = Server::http(address).map_err(|cause| anyhow!(cause));
        let server = server.with_context(|| format!("cannot listen on TCP {address}"))?;
        let bound = server.server_addr().to_ip().unwrap_or(address);
        let board = Self(Arc::new(Mutex::new((Instant::now(), Metrics::default()))));
        let reader = board.clone();
        thread::Builder::new().name("http".into()).spawn(move || {
            for request in server.incoming_requests() {
                let (status, text) = reader.answer(request.url());
                let kind: Header =
                    "Content-Type: text/plain; version=0.0.4".parse().expect("it is one");
                // Whoever asked has gone.
                _ = request.respond(
                    Response::from_string(text).with_status_code(status).with_header(kind),
                );
            }
        })?;
        Ok((board, bound))
    }

    pub fn publish(&self, metrics: Metrics) {
        *self.0.lock() = (Instant::now(), metrics);
    }

    fn answer(&self, url: &str) -> (u16, String) {
        let (published_at, metrics) = self.0.lock().clone();
        match url.split('?').next() {
            Some("/health") if published_at.elapsed() < STALE => (200, "ok\n".into()),
            Some("/health") => (503, "the server's loop has stopped\n".into()),
            Some("/metrics") => (200, metrics.to_string()),
            _ => (404, "there are /health and /metrics\n".into()),
        }
    }
}
