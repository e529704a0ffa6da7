//! A UDP socket for OSC, which TUIO is carried in too.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rosc::{OscMessage, OscPacket, OscType};

use crate::app::action::Waker;

/// How often a silent listener lets time pass, and looks at whether it is still wanted.
const TICK: Duration = Duration::from_millis(100);
const MAX_BUNDLES: usize = 32;
const MAX_ARRAYS: usize = 1024;
/// After this many kinds of fault, the rest go unreported.
const MAX_REPORTS: usize = 16;

/// Why something was dropped. Each kind is reported once.
#[derive(Debug)]
pub struct Fault {
    pub kind: String,
    pub detail: String,
}

impl From<&str> for Fault {
    fn from(kind: &str) -> Self {
        Self { kind: kind.to_owned(), detail: String::new() }
    }
}

/// What is made of the messages. It holds the newest state, so a slow window has no backlog.
pub trait Receiver: Default + Send + 'static {
    /// The name of its config table.
    const KEY: &str;

    /// Takes the messages of one packet, and gives the first fault among them.
    fn receive(
        &mut self,
        messages: Vec<OscMessage>,
        from: SocketAddr,
        now: Instant,
    ) -> Result<(), Fault>;

    fn expire(&mut self, _now: Instant) {}

    /// Whether the window has something to fetch.
    fn has_news(&self) -> bool;
}

/// The messages of `packet`, in order.
pub fn decode(packet: &[u8]) -> Result<Vec<OscMessage>, Fault> {
    // The decoder recurses into bundles, and dropping its arrays recurses too.
    let count = |mark: &[u8]| packet.windows(mark.len()).filter(|window| *window == mark).count();
    if count(b"#bundle\0") > MAX_BUNDLES || count(b"[").min(count(b"]")) > MAX_ARRAYS {
        return Err("it nests too deeply".into());
    }
    let (_, packet) = rosc::decoder::decode_udp(packet).map_err(|_| "it is not OSC")?;
    let (mut waiting, mut messages) = (vec![packet], Vec::new());
    while let Some(packet) = waiting.pop() {
        match packet {
            OscPacket::Bundle(bundle) => waiting.extend(bundle.content.into_iter().rev()),
            OscPacket::Message(message) => messages.push(message),
        }
    }
    Ok(messages)
}

/// A finite number of any type.
pub fn number(value: &OscType) -> Option<f32> {
    let value = match *value {
        OscType::Float(value) => value,
        OscType::Double(value) => value as f32,
        OscType::Int(value) => value as f32,
        OscType::Long(value) => value as f32,
        OscType::Bool(value) => value.into(),
        _ => return None,
    };
    value.is_finite().then_some(value)
}

/// A sender's text, fit for the log.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(80).collect::<String>())
}

struct Shared<T> {
    receiver: Mutex<T>,
    is_wanted: AtomicBool,
}

impl<T> Shared<T> {
    fn receiver(&self) -> MutexGuard<'_, T> {
        self.receiver.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Listener<T> {
    shared: Arc<Shared<T>>,
    /// With the address that was asked for.
    thread: Option<(SocketAddr, JoinHandle<()>)>,
    wake: Waker,
}

impl<T> Listener<T> {
    pub fn receiver(&self) -> MutexGuard<'_, T> {
        self.shared.receiver()
    }

    fn close(&mut self) {
        self.shared.is_wanted.store(false, Ordering::Relaxed);
        drop(self.thread.take().map(|(_, thread)| thread.join()));
    }
}

impl<T: Receiver> Listener<T> {
    /// With no socket yet.
    pub fn new(wake: Waker) -> Self {
        Self {
            shared: Arc::new(Shared { receiver: Mutex::default(), is_wanted: false.into() }),
            thread: None,
            wake,
        }
    }

    /// Opens the socket, moves it or closes it.
    pub fn listen(&mut self, address: Option<SocketAddr>) -> Result<()> {
        if self.thread.as_ref().map(|(open, _)| *open) == address {
            return Ok(());
        }
        self.close();
        let Some(address) = address else { return Ok(()) };
        let socket = UdpSocket::bind(address).with_context(|| {
            format!("cannot listen for {} on {address} (stop the program that has the port, or change {}.listen)", T::KEY.to_uppercase(), T::KEY)
        })?;
        socket.set_read_timeout(Some(TICK))?;
        self.shared.is_wanted.store(true, Ordering::Relaxed);
        let (shared, wake) = (Arc::clone(&self.shared), self.wake.clone());
        self.thread = Some((address, std::thread::spawn(move || receive(&socket, &shared, &wake))));
        Ok(())
    }
}

impl<T> Drop for Listener<T> {
    fn drop(&mut self) {
        self.close();
    }
}

fn receive<T: Receiver>(socket: &UdpSocket, shared: &Shared<T>, wake: &Waker) {
    let (mut packet, mut reported) = (vec![0; 1 << 16], BTreeSet::new());
    while shared.is_wanted.load(Ordering::Relaxed) {
        let received =
            socket.recv_from(&mut packet).map(|(length, from)| (from, decode(&packet[..length])));
        let mut receiver = shared.receiver();
        let (had_news, now) = (receiver.has_news(), Instant::now());
        receiver.expire(now);
        let outcome = received.map(|(from, messages)| {
            (from, messages.and_then(|it| receiver.receive(it, from, now)))
        });
        let should_wake = !had_news && receiver.has_news();
        drop(receiver);
        if should_wake {
            wake();
        }
        match outcome {
            Ok((from, Err(Fault { kind, detail })))
                if reported.len() < MAX_REPORTS && reported.insert(kind.clone()) =>
            {
                let name = T::KEY.to_uppercase();
                log::warn!(
                    "dropped {name} data from {from}: {kind}{detail}; any more of that is dropped silently"
                );
            }
            Err(error) if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                std::thread::sleep(TICK)
            }
            _ => {}
        }
    }
}
