//! How many players the real server carries in lockstep, and whether it gives its memory back.

#![expect(clippy::disallowed_methods, reason = "real sockets run on the real clock")]

use std::io::{Read, Write};
use std::net::{TcpStream, UdpSocket};
use std::thread;
use std::time::{Duration, Instant};

use clap::Parser;
use instep::platform::server::Proof;

use crate::Figures;
use crate::crowd::{Crowd, RATE, ROOM_SIZE};
use crate::host_process::HostProcess;

const STEP: usize = 50 * ROOM_SIZE;
const MOST: usize = 4000;
/// From one player's arrival to the next one's.
const SPACING: Duration = Duration::from_millis(5);
const SETTLING: Duration = Duration::from_secs(2);
const MEASURING: Duration = Duration::from_secs(8);

pub fn run() -> Figures {
    let baseline = echoes_per_second() / f64::from(RATE);
    let mut server = HostProcess::spawn("server_players");
    let [fingerprint, http, address] =
        [(); 3].map(|()| server.read_line().split_once(": ").unwrap().1.to_owned());
    let mib = || server.memory_bytes("RssAnon:") as f64 / f64::from(1 << 20);
    let at_start = mib();
    let mut crowd =
        Crowd::new((address.parse().unwrap(), Proof::Key(fingerprint.parse().unwrap())));

    let mut carried = 0;
    while carried < MOST {
        for _ in 0..STEP {
            crowd.add();
            crowd.run(SPACING);
        }
        crowd.run(SETTLING);
        let (players, before, busy) = (crowd.members.len(), scrape(&http), server.busy());
        crowd.members.iter_mut().for_each(|it| it.player.frames = 0);
        crowd.run(MEASURING);
        let (after, busy) = (scrape(&http), (server.busy() - busy).div_duration_f64(MEASURING));
        let gain = |name| read(&after, name) - read(&before, name);
        let timely = gain("frame_lateness_seconds_bucket{le=\"0.01\"}")
            / gain("frame_lateness_seconds_count");
        let fewest = crowd.members.iter().map(|it| it.player.frames).min().unwrap();
        let due = MEASURING.as_secs() * u64::from(RATE);
        eprintln!(
            "server_players: {players}: {:.2}% of frames within 10 ms, {:.0}% of a core, {:.0} MiB, \
             and the worst off ran {fewest} of {due} frames",
            timely * 100.0,
            busy * 100.0,
            mib(),
        );
        let disturbance = crowd.members.iter().find_map(|it| it.player.disturbance.as_ref());
        disturbance.inspect(|event| eprintln!("server_players: a player heard {event:?}"));
        // Players who fall behind are no load, whether that is the server's fault or this thread's.
        if timely < 0.99 || fewest + 3 < due || disturbance.is_some() {
            break;
        }
        carried = players;
    }

    drop(crowd);
    while read(&scrape(&http), "clients") > 0.0 {
        thread::sleep(SETTLING);
    }
    thread::sleep(MEASURING);
    eprintln!(
        "server_players: {at_start:.1} MiB at the start, and {:.1} MiB when all had gone",
        mib()
    );
    Figures { ours: carried as f64, baseline }
}

fn scrape(http: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(http).unwrap(), String::new());
    stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

fn read(metrics: &str, name: &str) -> f64 {
    let start = format!("instep_{name} ");
    metrics.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
}

pub fn server() -> ! {
    let folder = tempfile::tempdir().unwrap();
    let key = folder.path().join("key");
    let flags = "serve --listen 127.0.0.1:0 --http 127.0.0.1:0 --log warn \
                 --max-clients-per-address 4000 --key";
    let flags = flags.split(' ').chain(key.to_str());
    panic!("{:?}", instep_server::serve(instep_server::Options::parse_from(flags)))
}

/// With so many on their way that the echo never waits.
fn echoes_per_second() -> f64 {
    let (mut echo, socket) =
        (HostProcess::spawn("udp_echo"), UdpSocket::bind("127.0.0.1:0").unwrap());
    socket.connect(echo.read_line()).unwrap();
    let (start, mut datagram, mut echoes) = (Instant::now(), [0; 64], 0.0);
    (0..64).for_each(|_| _ = socket.send(&datagram).unwrap());
    while start.elapsed() < SETTLING {
        socket.recv(&mut datagram).and_then(|_| socket.send(&datagram)).unwrap();
        echoes += 1.0;
    }
    echoes / SETTLING.as_secs_f64()
}

pub fn echo() -> ! {
    let (socket, mut datagram) = (UdpSocket::bind("127.0.0.1:0").unwrap(), [0; 64]);
    println!("{}", socket.local_addr().unwrap());
    loop {
        socket
            .recv_from(&mut datagram)
            .and_then(|(_, from)| socket.send_to(&datagram, from))
            .unwrap();
    }
}
