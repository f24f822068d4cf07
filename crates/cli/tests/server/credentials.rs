//! How the server and its clients prove who they are.

use std::fs;

use instep::{Identity, Reason};
use jsonwebtoken::{EncodingKey, Header};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use serde_json::json;
use tempfile::TempDir;

use super::*;

fn authority(name: &str) -> CertifiedIssuer<'static, KeyPair> {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

const CERTIFIED: [&str; 4] = ["--certificate", "chain.pem", "--certificate-key", "key.pem"];

/// With the files of [`CERTIFIED`], saved with Windows's line ends.
fn folder_for(name: &str, issuer: &CertifiedIssuer<KeyPair>) -> TempDir {
    let (folder, key) = (TempDir::new().unwrap(), KeyPair::generate().unwrap());
    let leaf = CertificateParams::new([name.into()]).unwrap().signed_by(&key, issuer).unwrap();
    for (file, pem) in [("chain.pem", leaf.pem()), ("key.pem", key.serialize_pem())] {
        fs::write(folder.path().join(file), pem.replace('\n', "\r\n")).unwrap();
    }
    folder
}

#[test]
fn the_key_outlasts_a_restart_and_another_key_is_refused() {
    let first = Server::start(&[]);
    let (folder, pinned) = (first.folder.clone(), first.config().fingerprint);
    drop(first);
    let mut config = Server::start(&[]).config();
    let again = Server::start_in(folder, &[]);
    assert_eq!(again.config().fingerprint, pinned);

    config.address = again.config().address;
    assert_eq!(login(&client(config.clone())).unwrap_err().reason, Reason::WrongIdentity);
    config.fingerprint = format!(" {}\r\n", pinned.to_lowercase());
    login(&client(config)).unwrap();
}

#[test]
fn a_damaged_key_is_left_as_it_is() {
    let folder = TempDir::new().unwrap();
    let key = folder.path().join("instep-server.key");
    fs::write(&key, "notes").unwrap();
    assert_refuses(folder.path(), &[], 1, "cannot use the key \"instep-server.key\"");
    assert_eq!(fs::read(key).unwrap(), b"notes");
}

#[test]
fn a_certificate_must_be_for_the_name_and_from_a_known_authority() {
    let issuer = authority("Ours");
    let server = Server::start_in(folder_for("localhost", &issuer).into(), &CERTIFIED);
    let attempt = |name: &str, roots: String| {
        let mut config = server.config();
        (config.address, config.roots) = (config.address.replace("127.0.0.1", name), roots.into());
        login(&client(config))
    };
    attempt("LocalHost", issuer.pem()).unwrap();
    for (name, roots) in [
        ("127.0.0.1", issuer.pem()),
        ("localhost", authority("Other").pem()),
        ("localhost", "".into()),
    ] {
        let ending = attempt(name, roots).unwrap_err();
        assert!(
            ending.reason == Reason::WrongIdentity && ending.detail.contains("certificate"),
            "{ending:?}"
        );
    }
}

#[test]
fn a_client_that_expects_the_other_kind_of_proof_is_told() {
    let (keyed, issuer) = (Server::start(&[]), authority("Ours"));
    let certified = Server::start_in(folder_for("127.0.0.1", &issuer).into(), &CERTIFIED);
    let (mut pinning, mut trusting) = (keyed.config(), certified.config());
    std::mem::swap(&mut pinning.address, &mut trusting.address);
    for config in [pinning, trusting] {
        let ending = login(&client(config)).unwrap_err();
        assert!(
            ending.reason == Reason::WrongIdentity && ending.detail.contains("certificate"),
            "{ending:?}"
        );
    }
}

#[test]
fn a_certificate_with_the_wrong_files_is_refused() {
    let folder = folder_for("localhost", &authority("Ours"));
    fs::write(folder.path().join("other.pem"), KeyPair::generate().unwrap().serialize_pem())
        .unwrap();
    for (chain, key, words) in [
        ("chain.pem", "other.pem", "is not the key of"),
        ("key.pem", "key.pem", "no `BEGIN CERTIFICATE` block"),
        ("chain.pem", "chain.pem", "cannot read the certificate's key"),
        ("missing.pem", "key.pem", "cannot read the certificate"),
    ] {
        assert_refuses(
            folder.path(),
            &["--certificate", chain, "--certificate-key", key],
            1,
            words,
        );
    }
}

#[test]
fn the_secret_is_read_as_an_editor_saves_it_and_must_be_long() {
    const SECRET: &str = "a secret of thirty-two bytes, or more";
    let (folder, flags) = (TempDir::new().unwrap(), ["--token-secret", "secret"]);
    fs::write(folder.path().join("secret"), "short").unwrap();
    assert_refuses(folder.path(), &flags, 1, "has 5 bytes, and needs 32");

    fs::write(folder.path().join("secret"), format!("\u{feff}{SECRET} \r\n")).unwrap();
    let server = Server::start_in(folder.into(), &flags);
    assert_eq!(login(&client(server.config())).unwrap_err().reason, Reason::BadToken);
    let (mut config, identity) = (server.config(), Identity::generate().unwrap());
    let claims = json!({ "sub": identity.id().to_string(), "exp": 1_u64 << 36 });
    let key = EncodingKey::from_secret(SECRET.as_bytes());
    config.token = jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap();
    config.identity = Some(identity);
    login(&client(config.clone())).unwrap();
    assert!(!server.log().contains(&config.token));
}
