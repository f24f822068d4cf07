//! The socket: one thread that accepts, and one for each library's line.

use std::io::{self, BufReader};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard};
use steam_standin_client::Frame;

use crate::dispatch::Caller;
use crate::world::World;

pub struct Server {
    pub socket: PathBuf,
    shared: Arc<Shared>,
    acceptor: Option<JoinHandle<()>>,
}

struct Shared {
    world: Mutex<World>,
    /// When real time began. Virtual time has no such moment.
    started: Option<Instant>,
    stopping: AtomicBool,
}

impl Server {
    pub fn start(socket: PathBuf, started: Option<Instant>) -> io::Result<Self> {
        let listener = UnixListener::bind(&socket)?;
        let shared = Arc::new(Shared { world: Mutex::default(), started, stopping: false.into() });
        let acceptor = Arc::clone(&shared);
        let acceptor = thread::spawn(move || acceptor.accept(&listener));
        Ok(Self { socket, shared, acceptor: Some(acceptor) })
    }

    pub fn is_virtual(&self) -> bool {
        self.shared.started.is_none()
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.shared.world()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.stopping.store(true, Ordering::SeqCst);
        if let (Ok(_wakes_it), Some(acceptor)) =
            (UnixStream::connect(&self.socket), self.acceptor.take())
        {
            // A thread that panicked has said so already.
            let _ = acceptor.join();
        }
    }
}

impl Shared {
    /// The world, brought up to the present. Nothing needs to happen while nobody looks.
    #[allow(clippy::disallowed_methods, reason = "this is the hub's real clock")]
    fn world(&self) -> MutexGuard<'_, World> {
        let mut world = self.world.lock();
        if let Some(started) = self.started {
            world.advance(started.elapsed());
        }
        world
    }

    fn accept(&self, listener: &UnixListener) {
        thread::scope(|scope| {
            let mut lines = Vec::new();
            for stream in listener.incoming().map_while(Result::ok).map(Arc::new) {
                if self.stopping.load(Ordering::SeqCst) {
                    break;
                }
                lines.retain(|line: &Weak<_>| line.strong_count() > 0);
                lines.push(Arc::downgrade(&stream));
                scope.spawn(move || self.serve(&stream));
            }
            for line in lines.iter().filter_map(|line| line.upgrade()) {
                let _ = line.shutdown(Shutdown::Both);
            }
        });
    }

    fn serve(&self, stream: &UnixStream) {
        let mut reader = BufReader::new(stream);
        let Ok(hello) = Frame::read(&mut reader) else { return };
        let mut caller = Caller::new(hello.number(0));
        while let Ok(request) = Frame::read(&mut reader) {
            let answer = caller.call(&mut self.world(), &request);
            if answer.write(stream).is_err() {
                break;
            }
        }
        caller.hang_up(&mut self.world());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_closes_without_a_shutdown_ends_its_client() {
        let folder = tempfile::tempdir().unwrap();
        let server = Server::start(folder.path().join("hub"), None).unwrap();
        let user = server.world().add_user("host");
        let mut line = UnixStream::connect(&server.socket).unwrap();
        Frame { numbers: vec![user], texts: Vec::new() }.write(&line).unwrap();
        Frame { numbers: Vec::new(), texts: vec![b"Init".into()] }.write(&line).unwrap();
        Frame::read(&mut line).unwrap();
        assert_eq!(server.world().clients_of(user).len(), 1);

        line.shutdown(Shutdown::Write).unwrap();
        Frame::read(&mut line).unwrap_err();
        assert_eq!(server.world().clients_of(user), []);
    }
}
