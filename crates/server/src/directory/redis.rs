//! The directory in a Valkey or a Redis. `redis.lua` does the work.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use instep::time::Time;
use redis::{
    Client, Connection, ErrorKind, FromRedisValue, RedisError, RedisResult, Script, ToRedisArgs,
};

use super::{Directory, Entry, LEASE, NODE};

const FORM: &str = "give the URL as redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE] or \
    redis+unix:///PATH[?pass=PASSWORD], with a password's punctuation percent-encoded";
/// For connecting, and for each answer.
const PATIENCE: Duration = Duration::from_secs(1);

/// It connects when it is first used, and again after any failure. It displays as its address.
pub struct RedisDirectory {
    client: Client,
    connection: Option<Connection>,
    script: Script,
}

impl RedisDirectory {
    /// No error shows any of `url`, since it may hold a password.
    pub fn new(url: &str) -> Result<Self> {
        let url = redis::parse_redis_url(url.trim());
        let url = url.with_context(|| format!("the directory's URL is malformed; {FORM}"))?;
        // Part of such a password would be taken for the host or the path, and shown.
        let rest = [Some(url.path()), url.query(), url.fragment()];
        ensure!(
            !url.path().contains('=') && !rest.iter().flatten().any(|part| part.contains('@')),
            "the directory's URL has a /, ? or # out of place; {FORM}"
        );
        ensure!(
            !["rediss", "valkeys"].contains(&url.scheme()),
            "the directory's URL asks for TLS, which is not built in; use a private network or a tunnel"
        );
        let client = Client::open(url).map_err(|_| {
            anyhow!("the directory's URL has a wrong host, database or option; {FORM}")
        })?;
        Ok(Self { client, connection: None, script: Script::new(include_str!("redis.lua")) })
    }

    fn call<T: FromRedisValue>(&mut self, arguments: impl ToRedisArgs) -> Result<T> {
        let call = || -> RedisResult<T> {
            let mut connection = self.connection.take().map_or_else(|| self.connect(), Ok)?;
            let answer = self.script.arg(arguments).invoke(&mut connection)?;
            self.connection = Some(connection);
            Ok(answer)
        };
        call().map_err(|cause| anyhow!(self.explain(&cause)))
    }

    /// An error may quote the command that it refuses, and so the password.
    fn explain(&self, cause: &RedisError) -> String {
        let password = self.client.get_connection_info().redis_settings().password();
        match (cause.kind(), cause.code(), password) {
            _ if cause.is_timeout() => format!("it gave no answer within {PATIENCE:?}"),
            (ErrorKind::Parse, ..) => "what answers there is no Valkey or Redis".into(),
            (_, Some("NOAUTH"), _) => format!("it wants a password; {FORM}"),
            (_, _, Some(password)) => cause.to_string().replace(password, "(the password)"),
            _ => cause.to_string(),
        }
    }

    fn connect(&self) -> RedisResult<Connection> {
        let connection = self.client.get_connection_with_timeout(PATIENCE)?;
        connection.set_read_timeout(Some(PATIENCE))?;
        connection.set_write_timeout(Some(PATIENCE))?;
        Ok(connection)
    }

    fn entries(&mut self, arguments: impl ToRedisArgs) -> Result<Vec<Entry>> {
        let pairs: Vec<(Vec<u8>, Vec<u8>)> = self.call(arguments)?;
        let entries =
            pairs.into_iter().map(|(node, value)| Entry { node: node.into(), value: value.into() });
        Ok(entries.collect())
    }
}

impl Directory for RedisDirectory {
    fn renew(&mut self, _: Time, node: &str, record: &[u8]) -> Result<Vec<Entry>> {
        self.entries(("renew", node, NODE, record, LEASE.as_millis() as u64))
    }

    fn resign(&mut self, node: &str) -> Result<()> {
        self.call(("resign", node))
    }

    fn read(&mut self, key: &str) -> Result<Vec<Entry>> {
        self.entries(("read", key))
    }

    fn scan(&mut self, prefix: &str, bytes: usize) -> Result<Vec<Entry>> {
        self.entries(("scan", prefix, bytes))
    }

    fn swap(
        &mut self,
        node: &str,
        key: &str,
        seen: &[Entry],
        value: Option<&[u8]>,
    ) -> Result<bool> {
        let seen = Vec::from_iter(seen.iter().map(|entry| (&entry.node[..], &entry.value[..])));
        self.call(("swap", node, key, value.is_some(), value.unwrap_or_default(), seen))
    }
}

impl Display for RedisDirectory {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.client.get_connection_info().addr().fmt(f)
    }
}
