//! Those whose word for a server's name we take.

use std::sync::Arc;

use rustls::RootCertStore;
use rustls::client::WebPkiServerVerifier;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::crypto;
use crate::error::{Result, ensure, error};

/// At least one root certificate.
#[derive(Debug, Clone)]
pub struct Authorities(Arc<RootCertStore>);

impl Authorities {
    /// Those that Mozilla trusted when this library was built.
    pub fn public() -> Self {
        Self(Arc::new(RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.into() }))
    }

    /// Only these.
    pub fn from_pem(pem: &[u8]) -> Result<Self> {
        let mut roots = RootCertStore::empty();
        for certificate in CertificateDer::pem_slice_iter(pem) {
            let added = certificate.map_err(|it| it.to_string());
            let added = added.and_then(|it| roots.add(it).map_err(|it| it.to_string()));
            added.map_err(|cause| error!(BadArgument, "a root certificate is damaged: {cause}"))?;
        }
        ensure!(!roots.is_empty(), BadArgument, "the roots have no `BEGIN CERTIFICATE` block");
        Ok(Self(roots.into()))
    }

    pub(super) fn verifier(&self) -> Arc<WebPkiServerVerifier> {
        let ours = Arc::unwrap_or_clone(crypto::provider());
        let provider =
            CryptoProvider { signature_verification_algorithms: crypto::CERTIFICATES, ..ours };
        WebPkiServerVerifier::builder_with_provider(self.0.clone(), provider.into())
            .build()
            .expect("there is a root, and no revocation list")
    }
}
