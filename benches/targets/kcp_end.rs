//! One end of a KCP connection in fast mode, on the seeded network.

use std::cell::RefCell;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::rc::Rc;

use instep::platform::direct::Sockets;
use instep::platform::direct::seeded::SeededSockets;
use instep::time::Time;
use kcp::Kcp;

pub struct KcpEnd {
    pub kcp: Kcp<Outbox>,
    outbox: Outbox,
    pub sockets: SeededSockets,
    /// Every message so far, end to end.
    pub received: Vec<u8>,
}

impl KcpEnd {
    pub fn new(sockets: SeededSockets) -> Self {
        let outbox = Outbox::default();
        let mut kcp = Kcp::new(1, outbox.clone());
        // Its fast mode: no delay, a 10 ms tick, resending after two skips, no congestion control.
        kcp.set_nodelay(true, 10, 2, true);
        kcp.set_wndsize(256, 256);
        Self { kcp, outbox, sockets, received: Vec::new() }
    }

    /// Call it every millisecond, which is what KCP's clock counts.
    pub fn pump(&mut self, now: Time, to: SocketAddr) {
        while let Some((_, datagram)) = self.sockets.receive(now) {
            self.kcp.input(datagram).unwrap();
        }
        while let Ok(length) = self.kcp.peeksize() {
            let held = self.received.len();
            self.received.resize(held + length, 0);
            self.kcp.recv(&mut self.received[held..]).unwrap();
        }
        self.kcp.update((now - Time::ZERO).as_millis() as u32).unwrap();
        self.outbox.0.take().iter().for_each(|datagram| self.sockets.send(now, to, datagram));
    }
}

/// Takes each write as one datagram.
#[derive(Clone, Default)]
pub struct Outbox(Rc<RefCell<Vec<Vec<u8>>>>);

impl Write for Outbox {
    fn write(&mut self, datagram: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().push(datagram.to_vec());
        Ok(datagram.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
