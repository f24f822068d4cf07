//! The flags of `instep serve`. Each can also come from the environment.

use std::ffi::OsString;
use std::net::{Ipv4Addr, SocketAddr};
use std::num::NonZero;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, ValueEnum};
use instep::platform::server::DEFAULT_PORT;
use tracing::level_filters::LevelFilter;
use tracing::warn;

use crate::Limits;

/// How to run the server.
#[derive(Parser)]
pub struct Options {
    /// The UDP address for clients. Only this machine reaches the default
    #[arg(long, env = "INSTEP_LISTEN", value_name = "IP:PORT", default_value_t = (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(), value_parser = address)]
    pub(super) listen: SocketAddr,
    /// The TCP address for /health and /metrics, which have no access control
    #[arg(long, env = "INSTEP_HTTP", value_name = "IP:PORT", value_parser = address)]
    pub(super) http: Option<SocketAddr>,
    /// The server's own key, which is made if it is missing
    #[arg(long, env = "INSTEP_KEY", value_name = "FILE", default_value = "instep-server.key")]
    pub(super) key: PathBuf,
    /// A certificate chain as PEM, which clients check in place of the key's fingerprint
    #[arg(long, env = "INSTEP_CERTIFICATE", value_name = "FILE", requires = "certificate_key")]
    pub(super) certificate: Option<PathBuf>,
    /// That certificate's private key, as PEM
    #[arg(long, env = "INSTEP_CERTIFICATE_KEY", value_name = "FILE", requires = "certificate")]
    pub(super) certificate_key: Option<PathBuf>,
    /// Let in only clients with a token that is signed with the secret in this file
    #[arg(long, env = "INSTEP_TOKEN_SECRET", value_name = "FILE")]
    pub(super) token_secret: Option<PathBuf>,

    /// Be one node of several that share this Valkey or Redis, as in redis://:PASSWORD@HOST:6379
    #[arg(long, env = "INSTEP_DIRECTORY", value_name = "URL", hide_env_values = true)]
    pub(super) directory: Option<String>,
    /// The UDP address at which clients reach this very node [default: that of --listen]
    #[arg(long, env = "INSTEP_ADVERTISE", value_name = "IP:PORT", requires = "directory", value_parser = address)]
    pub(super) advertise: Option<SocketAddr>,

    /// The program that verifies a replay, whose path is its last argument
    #[arg(long, env = "INSTEP_VERIFIER", value_name = "PROGRAM")]
    pub(super) verifier: Option<OsString>,
    /// An argument for it, which may be repeated. In the environment, one a line
    #[arg(
        long,
        env = "INSTEP_VERIFIER_ARG",
        value_name = "ARG",
        requires = "verifier",
        allow_hyphen_values = true,
        value_delimiter = '\n'
    )]
    pub(super) verifier_arg: Vec<String>,
    /// After this long the verifier is killed, and there is no verdict
    #[arg(long, env = "INSTEP_VERIFIER_SECONDS", value_name = "N", default_value = "60")]
    pub(super) verifier_seconds: NonZero<u32>,
    /// How many verifiers run at once
    #[arg(long, env = "INSTEP_VERIFIERS", value_name = "N", default_value = "1")]
    pub(super) verifiers: NonZero<u8>,

    /// The least that is logged: off, error, warn, info or debug
    #[arg(long, env = "INSTEP_LOG", value_name = "LEVEL", default_value = "info", value_parser = level)]
    log: LevelFilter,
    /// The form of the log, which goes to standard error
    #[arg(long, env = "INSTEP_LOG_FORMAT", value_enum, default_value = "text", ignore_case = true)]
    log_format: Format,

    #[command(flatten)]
    pub(super) limits: Limits,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.trim().parse().map_err(|_| "give an IP address and a port, as in 127.0.0.1:28660")
}

fn level(text: &str) -> Result<LevelFilter, &'static str> {
    let level = Some(text.trim()).filter(|it| !it.is_empty()).and_then(|it| it.parse().ok());
    level.ok_or("give off, error, warn, info or debug")
}

impl Options {
    /// A misspelt variable could leave the server open. It may be the verifier's, so it is no error.
    pub(super) fn warn_of_stray_variables() {
        let command = Self::command();
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().to_uppercase().starts_with("INSTEP_")
                && !command.get_arguments().any(|flag| flag.get_env() == Some(&name))
            {
                warn!(variable = ?name, "no flag has this name, so it is ignored");
            }
        }
    }

    pub(super) fn start_logging(&self) {
        let log = tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(self.log);
        match self.log_format {
            Format::Text => log.with_target(false).init(),
            Format::Json => log.json().flatten_event(true).with_target(false).init(),
        }
    }
}
