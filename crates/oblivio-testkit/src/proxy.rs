//! A TCP proxy on loopback that fails as networks do.

use std::io::{Read, Result, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Edit = Arc<dyn Fn(&mut Vec<u8>) + Send + Sync>;

/// Passes connections on to a port of 127.0.0.1. Dropping it cuts them all.
pub struct Proxy {
    address: Ipv4Addr,
    port: u16,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    target: u16,
    pairs: Vec<Arc<Pair>>,
    edit: Option<Edit>,
    swallows_new: bool,
    has_ended: bool,
}

struct Pair {
    client: TcpStream,
    /// `None` if the connection was silent from its start.
    server: Option<TcpStream>,
    is_silent: AtomicBool,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Proxy {
    /// Listens on a free port, and leads to `target`.
    pub fn start(target: u16) -> Result<Self> {
        Self::start_at(Ipv4Addr::LOCALHOST, target)
    }

    /// The same at another of this machine's addresses, for a test in a network namespace.
    pub fn start_at(address: Ipv4Addr, target: u16) -> Result<Self> {
        let listener = TcpListener::bind((address, 0))?;
        let shared = Arc::new(Mutex::new(Shared { target, ..Shared::default() }));
        let proxy =
            Self { address, port: listener.local_addr()?.port(), shared: Arc::clone(&shared) };
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                if lock(&shared).has_ended {
                    break;
                }
                // The client sees a server that is down as a connection that ends.
                let _ = admit(client, &shared);
            }
        });
        Ok(proxy)
    }

    /// A proxy in front of the server of `url`, which is on 127.0.0.1, and the URL that leads through it.
    pub fn before(url: &str) -> Result<(Self, String)> {
        const HOST: &str = "127.0.0.1:";
        let elsewhere = || std::io::Error::other("the URL names no port of 127.0.0.1");
        let (head, rest) = url.split_once(HOST).ok_or_else(elsewhere)?;
        let tail = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let proxy = Self::start(rest[..rest.len() - tail.len()].parse().map_err(|_| elsewhere())?)?;
        let url = format!("{head}{HOST}{}{tail}", proxy.port);
        Ok((proxy, url))
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Leads later connections to another port.
    pub fn lead_to(&self, target: u16) {
        lock(&self.shared).target = target;
    }

    /// On later connections, has `edit` see and change each piece that a client sends.
    pub fn edit(&self, edit: impl Fn(&mut Vec<u8>) + Send + Sync + 'static) {
        lock(&self.shared).edit = Some(Arc::new(edit));
    }

    /// Closes the connections that are open, at both ends. New ones work.
    pub fn cut(&self) {
        lock(&self.shared).pairs.drain(..).for_each(|pair| pair.close());
    }

    /// Passes nothing more on over the connections that are open, not even that one end has closed,
    /// as after a failover. New ones work.
    pub fn silence(&self) {
        let shared = lock(&self.shared);
        shared.pairs.iter().for_each(|pair| pair.is_silent.store(true, Ordering::SeqCst));
    }

    /// As [`Proxy::silence`], and new connections are silent too, until [`Proxy::restore`].
    pub fn silence_all(&self) {
        lock(&self.shared).swallows_new = true;
        self.silence();
    }

    /// Has new connections work again. The silent ones stay so.
    pub fn restore(&self) {
        lock(&self.shared).swallows_new = false;
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        lock(&self.shared).has_ended = true;
        self.cut();
        // Wakes the thread that waits for connections.
        let _ = TcpStream::connect((self.address, self.port));
    }
}

fn admit(client: TcpStream, shared: &Arc<Mutex<Shared>>) -> Result<()> {
    let mut settings = lock(shared);
    let server = match settings.swallows_new {
        true => None,
        false => Some(TcpStream::connect((Ipv4Addr::LOCALHOST, settings.target))?),
    };
    server.iter().chain([&client]).try_for_each(|stream| stream.set_nodelay(true))?;
    let pair = Arc::new(Pair { client, server, is_silent: settings.swallows_new.into() });
    settings.pairs.push(Arc::clone(&pair));
    for is_to_server in [true, false] {
        let edit = settings.edit.clone().filter(|_| is_to_server);
        let (pair, shared) = (Arc::clone(&pair), Arc::clone(shared));
        std::thread::spawn(move || {
            pair.pass_on(is_to_server, edit);
            if !pair.is_silent.load(Ordering::SeqCst) {
                pair.close();
                lock(&shared).pairs.retain(|other| !Arc::ptr_eq(other, &pair));
            }
        });
    }
    Ok(())
}

impl Pair {
    /// Returns when the connection ends or falls silent.
    fn pass_on(&self, is_to_server: bool, edit: Option<Edit>) {
        let Some(server) = &self.server else { return };
        let (mut from, mut to) =
            if is_to_server { (&self.client, server) } else { (server, &self.client) };
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let mut piece = buffer[..length].to_vec();
            if let Some(edit) = &edit {
                edit(&mut piece);
            }
            if self.is_silent.load(Ordering::SeqCst) || to.write_all(&piece).is_err() {
                break;
            }
        }
    }

    fn close(&self) {
        for stream in self.server.iter().chain([&self.client]) {
            // The other end may have closed it already.
            let _ = stream.shutdown(Shutdown::Both);
        }
    }
}
