//! TLS 1.3 with raw public keys (RFC 7250): each side proves a key, and nobody vouches for it.

use std::sync::Arc;

use quinn_proto::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{AlwaysResolvesClientRawPublicKeys, Resumption};
use rustls::crypto::verify_tls13_signature_with_raw_key;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::server::{AlwaysResolvesServerRawPublicKeys, ResolvesServerCert};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::TLS13;
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, Error, PeerIncompatible,
    SignatureScheme,
};

use super::crypto::{SIGNATURES, provider};
use super::{Authorities, Fingerprint};

/// Names the framing. Two sides that differ here do not finish a handshake.
const ALPN: &[u8] = b"instep/1";
const RING_HAS_TLS13: &str = "ring provides TLS 1.3 and QUIC's initial cipher suite";

/// For dialling a side that must have the key `pin`, if one is given.
pub fn client(key: Arc<CertifiedKey>, pin: Option<Fingerprint>) -> Arc<QuicClientConfig> {
    trusting(key, Arc::new(KeyVerifier { pin }))
}

/// For dialling a side that has an ordinary certificate.
pub fn certified_client(key: Arc<CertifiedKey>, trusted: &Authorities) -> Arc<QuicClientConfig> {
    trusting(key, trusted.verifier())
}

fn trusting(
    key: Arc<CertifiedKey>,
    verifier: Arc<dyn ServerCertVerifier>,
) -> Arc<QuicClientConfig> {
    let mut config = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .expect(RING_HAS_TLS13)
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_client_cert_resolver(Arc::new(AlwaysResolvesClientRawPublicKeys::new(key)));
    config.alpn_protocols = vec![ALPN.into()];
    config.enable_sni = false;
    // Every link proves both keys afresh.
    config.resumption = Resumption::disabled();
    Arc::new(config.try_into().expect(RING_HAS_TLS13))
}

/// For accepting anyone who proves a key.
pub fn server(
    key: Arc<CertifiedKey>,
    certificate: Option<Arc<CertifiedKey>>,
) -> Arc<QuicServerConfig> {
    let shown: Arc<dyn ResolvesServerCert> = match certificate {
        Some(certificate) => Arc::new(SingleCertAndKey::from(certificate)),
        None => Arc::new(AlwaysResolvesServerRawPublicKeys::new(key)),
    };
    let mut config = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])
        .expect(RING_HAS_TLS13)
        .with_client_cert_verifier(Arc::new(KeyVerifier { pin: None }))
        .with_cert_resolver(shown);
    config.alpn_protocols = vec![ALPN.into()];
    config.send_tls13_tickets = 0;
    Arc::new(config.try_into().expect(RING_HAS_TLS13))
}

/// The key that the other side of a finished handshake proved.
pub fn proven_key(connection: &quinn_proto::Connection) -> Option<Fingerprint> {
    let keys = connection.crypto_session().peer_identity()?;
    Some(Fingerprint::of(keys.downcast_ref::<Vec<CertificateDer>>()?.first()?))
}

/// Checks that the other side signed the handshake with the Ed25519 key that it shows.
#[derive(Debug)]
struct KeyVerifier {
    pin: Option<Fingerprint>,
}

/// The methods that rustls's two verifier traits have in common.
macro_rules! signature_methods {
    () => {
        fn verify_tls12_signature(
            &self,
            _message: &[u8],
            _key: &CertificateDer<'_>,
            _signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            Err(PeerIncompatible::Tls13RequiredForQuic.into())
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            key: &CertificateDer<'_>,
            signature: &DigitallySignedStruct,
        ) -> Result<HandshakeSignatureValid, Error> {
            if signature.scheme != SignatureScheme::ED25519 {
                return Err(PeerIncompatible::NoSignatureSchemesInCommon.into());
            }
            let key = key.as_ref().into();
            verify_tls13_signature_with_raw_key(message, &key, signature, &SIGNATURES)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            vec![SignatureScheme::ED25519]
        }

        fn requires_raw_public_keys(&self) -> bool {
            true
        }
    };
}

impl ServerCertVerifier for KeyVerifier {
    fn verify_server_cert(
        &self,
        key: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp_response: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.pin {
            // This becomes the alert `access_denied`, before our own key is shown.
            Some(pin) if pin != Fingerprint::of(key) => {
                Err(CertificateError::ApplicationVerificationFailure.into())
            }
            _ => Ok(ServerCertVerified::assertion()),
        }
    }

    signature_methods!();
}

impl ClientCertVerifier for KeyVerifier {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _key: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _now: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Ok(ClientCertVerified::assertion())
    }

    signature_methods!();
}

#[cfg(test)]
mod tests {
    use std::net::SocketAddr;

    use crate::codes::Reason;
    use crate::platform::direct::seeded::SeededNetwork;
    use crate::quic::{Endpoint, Event, Identity};
    use crate::time::Time;

    /// The first event at the dialler, which pins the key that the other shows, and at the other.
    fn shake_hands(dialler: Identity, acceptor: Identity) -> [Option<Event>; 2] {
        let network = SeededNetwork::new(1, Default::default());
        let (pin, address) = (acceptor.fingerprint(), SocketAddr::from(([10, 0, 0, 1], 1)));
        let mut ends = [dialler, acceptor].map(|key| Endpoint::new(network.quic_config(key)));
        ends[0].dial(Time::ZERO, address, Some(pin)).unwrap();
        for _ in 0..8 {
            let [from, to] = &mut ends;
            from.transmit(Time::ZERO, |_, bytes| {
                _ = to.handle_datagram(Time::ZERO, address, bytes)
            });
            to.advance(Time::ZERO);
            ends.reverse();
        }
        ends.map(|mut end| Some(end.poll_event()?.1))
    }

    #[test]
    fn each_side_learns_the_key_of_the_other() {
        let [one, other] = [1, 2].map(|byte| Identity::from_secret([byte; 32]));
        let expected = [&other, &one].map(|key| Some(key.fingerprint()));
        let learnt = shake_hands(one, other).map(|event| match event {
            Some(Event::Opened(key, _)) => Some(key),
            _ => None,
        });
        assert_eq!(learnt, expected);
    }

    #[test]
    fn showing_a_public_key_without_its_secret_opens_no_link() {
        let [honest, thief, victim] = [1, 2, 3].map(|byte| Identity::from_secret([byte; 32]));
        let [_, at_acceptor] = shake_hands(thief.posing_as(&victim), honest.clone());
        assert_eq!(at_acceptor, None);
        match shake_hands(honest, thief.posing_as(&victim)) {
            [Some(Event::Closed(ending)), None] => assert_eq!(ending.reason, Reason::WrongIdentity),
            other => panic!("{other:?}"),
        }
    }
}
