//! Who a peer is, off Steam: an Ed25519 key pair.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use data_encoding::HEXLOWER_PERMISSIVE;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::CertifiedKey;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure, error};
use crate::ids::MemberId;
use crate::typed;

const MAGIC: &[u8] = b"INSTEPID";
const FORMAT: u8 = 1;
const SECRET_BYTES: usize = 32;
const CHECKSUM_BYTES: usize = 4;
const EXPORT_BYTES: usize = MAGIC.len() + 1 + SECRET_BYTES + CHECKSUM_BYTES;

/// What comes before an Ed25519 secret in its PKCS #8 form (RFC 8410, section 7).
const PKCS8_PREFIX: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";

/// A key pair. A game that keeps its export is the same member after a restart.
#[derive(Clone)]
pub struct Identity {
    secret: [u8; SECRET_BYTES],
    key: Arc<CertifiedKey>,
    fingerprint: Fingerprint,
}

impl Identity {
    /// A new identity, from the operating system's randomness.
    pub fn generate() -> Result<Self> {
        let mut secret = [0; SECRET_BYTES];
        #[expect(clippy::disallowed_methods, reason = "a key must be unpredictable")]
        getrandom::fill(&mut secret)
            .map_err(|cause| error!(PlatformFailed, "there is no randomness for a key: {cause}"))?;
        Ok(Self::from_secret(secret))
    }

    /// The identity that has this secret key, as RFC 8032 defines it.
    pub(crate) fn from_secret(secret: [u8; SECRET_BYTES]) -> Self {
        let pkcs8 = PrivatePkcs8KeyDer::from([PKCS8_PREFIX, &secret].concat());
        let signer = rustls::crypto::ring::sign::any_eddsa_type(&pkcs8)
            .expect("any 32 bytes are an Ed25519 secret");
        let public = signer.public_key().expect("an Ed25519 key has a public half").to_vec();
        let fingerprint = Fingerprint::of(&public);
        Self { secret, key: Arc::new(CertifiedKey::new(vec![public.into()], signer)), fingerprint }
    }

    /// The identity as bytes to keep. They hold the secret key: whoever has them is this member.
    pub fn export(&self) -> Vec<u8> {
        let body = [MAGIC, &[FORMAT], &self.secret].concat();
        [&body, &blake3::hash(&body).as_bytes()[..CHECKSUM_BYTES]].concat()
    }

    /// Reads what [`export`](Self::export) gave, in this release or an earlier one.
    pub fn import(bytes: &[u8]) -> Result<Self> {
        let length = bytes.len();
        let Some([format, rest @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err(error!(
                BadArgument,
                "these {length} bytes are not an exported identity, which begins with \"INSTEPID\""
            ));
        };
        ensure!(
            *format == FORMAT,
            BadArgument,
            "the identity is in format {format}, and this release reads format {FORMAT}: update it"
        );
        ensure!(
            length == EXPORT_BYTES,
            BadArgument,
            "the identity is {length} bytes instead of {EXPORT_BYTES}: store it whole, as binary"
        );
        let identity = Self::from_secret(*rest.first_chunk().expect("the length was checked"));
        ensure!(
            identity.export() == bytes,
            BadArgument,
            "the identity is damaged, as its checksum shows: restore it, or make a new one"
        );
        Ok(identity)
    }

    /// The member that this identity is.
    pub fn id(&self) -> MemberId {
        self.fingerprint.id()
    }

    /// What others check this identity against.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// Shows the public key of `victim`, and signs with ours.
    #[cfg(test)]
    pub(super) fn posing_as(&self, victim: &Self) -> Self {
        let key = CertifiedKey::new(victim.key.cert.clone(), self.key.key.clone());
        Self { key: key.into(), ..victim.clone() }
    }

    pub(super) fn key(&self) -> Arc<CertifiedKey> {
        self.key.clone()
    }
}

impl fmt::Debug for Identity {
    /// Leaves the secret out.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Identity({})", self.id())
    }
}

/// The first 128 bits of the BLAKE3 hash of a public key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint(pub [u8; 16]);

impl Fingerprint {
    /// `public_key` is a DER `SubjectPublicKeyInfo`.
    pub(super) fn of(public_key: &[u8]) -> Self {
        Self(*blake3::hash(public_key).as_bytes().first_chunk().expect("a hash has 32 bytes"))
    }

    /// The member that holds the key.
    pub fn id(self) -> MemberId {
        MemberId((u128::from_le_bytes(self.0) as u64).max(1))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        HEXLOWER_PERMISSIVE.encode_write(&self.0, f)
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bytes = HEXLOWER_PERMISSIVE.decode(typed::trim(text).as_bytes()).ok();
        bytes.and_then(|bytes| bytes.try_into().ok()).map(Self).ok_or_else(|| {
            error!(BadArgument, "{text:?} is no fingerprint, which has 32 hexadecimal digits")
        })
    }
}

#[cfg(test)]
mod tests {
    use data_encoding::HEXLOWER;

    use super::*;

    #[test]
    fn the_export_and_the_id_are_pinned() {
        // The key pair is test 1 of RFC 8032, section 7.1.
        let secret = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
        let public = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
        let export = format!("494e53544550494401{secret}aff4554f");
        let identity = Identity::import(&HEXLOWER.decode(export.as_bytes()).unwrap()).unwrap();
        assert_eq!(HEXLOWER.encode(&identity.export()), export);
        let shown = HEXLOWER.encode(&identity.key.cert[0]);
        assert_eq!(shown, format!("302a300506032b6570032100{public}"));
        assert_eq!(identity.id(), MemberId(0x226bd8724ae20740));
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_refused() {
        let export = Identity::generate().unwrap().export();
        assert!((0..export.len()).all(|cut| Identity::import(&export[..cut]).is_err()));
        for bit in 0..export.len() * 8 {
            let mut damaged = export.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(Identity::import(&damaged).is_err(), "bit {bit}");
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let export = Identity::from_secret([7; 32]).export();
        let message = |bytes: &[u8]| Identity::import(bytes).unwrap_err().to_string();
        assert!(message(b"hello").contains("5 bytes are not an exported identity"));
        assert!(message(b"INSTEPID\x02").contains("format 2"));
        assert!(message(&[&export[..], b"\r\n"].concat()).contains("47 bytes instead of 45"));
        assert!(message(&[&export[..41], &[0; 4]].concat()).contains("damaged"));
    }

    #[test]
    fn no_member_is_zero() {
        assert_eq!(Fingerprint([0; 16]).id(), MemberId(1));
    }
}
