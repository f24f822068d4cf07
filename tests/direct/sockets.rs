//! Real sockets, on loopback.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use instep::codes::{Reason, Status};
use instep::error::Error;
use instep::link::{Command, Lane, Notice};
use instep::platform::direct::{self, DirectConfig};
use instep::random::Random;

use crate::rigs::{loopback_config, on_loopback_with};
use crate::stage::{Stage, messages};

fn stage(configure: impl FnOnce(&mut DirectConfig)) -> Stage {
    let mut config = loopback_config();
    configure(&mut config);
    Stage::new("loopback", on_loopback_with(config))
}

fn refusal(configure: impl FnOnce(&mut DirectConfig)) -> Error {
    let mut config = loopback_config();
    configure(&mut config);
    #[expect(clippy::disallowed_methods, reason = "real sockets run on the real clock")]
    let epoch = Instant::now();
    direct::open(config, Duration::from_secs(30), mio::Poll::new().unwrap().registry(), epoch)
        .err()
        .unwrap()
}

fn socket() -> (UdpSocket, SocketAddr) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap();
    (socket, address)
}

#[test]
fn a_busy_port_is_named() {
    let (_taken, address) = socket();
    let error = refusal(|config| config.listen_address = address);
    assert_eq!(error.status(), Status::PlatformFailed);
    assert!(error.to_string().contains(&address.to_string()), "{error}");
}

#[test]
fn an_address_that_names_no_machine_cannot_be_advertised() {
    let error = refusal(|config| config.invite_address = Some("0.0.0.0:7777".parse().unwrap()));
    assert_eq!(error.status(), Status::BadArgument);
}

#[test]
fn an_invite_leads_to_the_advertised_address() {
    let (forwarded, address) = socket();
    let stage = &mut stage(|config| config.invite_address = Some(address));
    let ((_, entrance), member) = (stage.host("Forwarded"), stage.add());
    stage.command(member, Command::Join(stage.target(member, &entrance.invite)));
    forwarded.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    assert_eq!(forwarded.recv(&mut [0; 2000]).unwrap(), 1200);
}

#[test]
fn sixteen_hosts_on_one_machine_are_all_found_and_the_next_is_told_why_not() {
    let stage = &mut stage(|_| ());
    let hosts = [(); 16].map(|()| stage.host("Neighbour").0);
    let late = stage.add();
    assert_eq!(stage.search(late, stage.query("")).len(), 16);

    stage.command(late, Command::Create(stage.advert("Late")));
    let Notice::Failed(ending) = stage.next(late) else { panic!("the lobby was created") };
    assert_eq!(ending.reason, Reason::PlatformFailed);
    assert!(ending.detail.contains("search port"), "{ending:?}");
    stage.leave(hosts[3]);
    stage.create(late, stage.advert("Late"));
}

#[test]
fn with_no_search_port_only_invites_work() {
    let stage = &mut stage(|config| config.search_port = 0);
    let ((host, entrance), member) = (stage.host("Quiet"), stage.add());
    assert_eq!(stage.search(member, stage.query("")), []);
    let ending = stage.attempt(member, stage.target(member, &entrance.room_code)).unwrap_err();
    assert_eq!(ending.reason, Reason::NoSuchLobby);
    stage.join(member, host, &entrance.invite);
}

#[test]
fn junk_at_the_search_port_is_ignored() {
    let mut port = 0;
    let stage = &mut stage(|config| port = config.search_port);
    let ((host, entrance), member) = (stage.host("Pestered"), stage.add());
    let ((pest, _), mut random) = (socket(), Random::from_seed(1));
    for length in 0..100 {
        let mut junk = vec![0; length];
        random.fill(&mut junk);
        for prefix in [&b""[..], b"\0instep\x01", b"\0instep\x01\x01", b"\0instep\x02"] {
            pest.send_to(&[prefix, &junk].concat(), ("127.0.0.1", port)).unwrap();
        }
        stage.pump(host, |_, _| ());
    }
    stage.join(member, host, &entrance.room_code);
}

#[test]
fn a_large_transfer_arrives_whole() {
    let stage = &mut stage(|_| ());
    let (host, [member]) = stage.lobby();
    let chunks = messages(1, [64 << 10; 160]);
    stage.send(host, member, Lane::Bulk, &chunks);
    stage.expect(member, host, Lane::Bulk, &chunks);
}
