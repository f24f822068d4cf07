//! The files with which the server proves itself, and checks its clients.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use instep::Identity;
use rustls::crypto::ring::sign::any_supported_type;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use tempfile::NamedTempFile;
use tracing::info;

use crate::Tokens;

/// As many bits as the hash has, which RFC 7518 asks of a key for HS256.
const SHORTEST_SECRET_BYTES: usize = 32;

/// Reads the server's key. A missing one is made, whole or not at all, for its owner alone to read.
pub fn identity(path: &Path) -> Result<Identity> {
    let read_or_make = || -> Result<_> {
        if path.try_exists()? {
            return Ok(Identity::import(&fs::read(path)?)?);
        }
        let identity = Identity::generate()?;
        let mut file =
            NamedTempFile::new_in(std::path::absolute(path)?.parent().context("it is no file")?)?;
        file.write_all(&identity.export())?;
        file.as_file().sync_all()?;
        file.persist_noclobber(path)?;
        info!(?path, "made a key; keep it, since clients pin its fingerprint");
        Ok(identity)
    };
    read_or_make().with_context(|| format!("cannot use the key {path:?}"))
}

pub fn certificate((chain, key): (&Path, &Path)) -> Result<Arc<CertifiedKey>> {
    let certificates =
        CertificateDer::pem_file_iter(chain).and_then(Result::<Vec<_>, _>::from_iter);
    let certificates =
        certificates.with_context(|| format!("cannot read the certificate {chain:?}"))?;
    ensure!(!certificates.is_empty(), "{chain:?} has no `BEGIN CERTIFICATE` block");
    let secret = PrivateKeyDer::from_pem_file(key);
    let secret = secret.with_context(|| format!("cannot read the certificate's key {key:?}"))?;
    let secret =
        any_supported_type(&secret).with_context(|| format!("cannot use the key {key:?}"))?;
    let certified = CertifiedKey::new(certificates, secret);
    certified.keys_match().with_context(|| format!("{key:?} is not the key of {chain:?}"))?;
    Ok(certified.into())
}

/// The secret is text, and spaces or a line's end around it do not count.
pub fn tokens(path: &Path) -> Result<Tokens> {
    // The path is left out, since it may be the secret itself.
    let text =
        fs::read_to_string(path).context("cannot read the file that --token-secret names")?;
    let secret = text.trim_start_matches('\u{feff}').trim();
    ensure!(
        secret.len() >= SHORTEST_SECRET_BYTES,
        "the secret in {path:?} has {} bytes, and needs {SHORTEST_SECRET_BYTES}; make one with `openssl rand -hex 32`",
        secret.len()
    );
    Ok(Tokens::new(secret.as_bytes()))
}
