//! The socket, and the contacts' way from it to the water.

use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use oilwave::Position;

use super::tracker::Tracker;
use crate::app::action::Waker;
use crate::app::config_manager::{Config, TuioConfig};
use crate::app::input::source::{Feed, InputSource};

/// How often a silent listener looks for stuck touches, and at whether it is still wanted.
const TICK: Duration = Duration::from_millis(100);

pub struct Tuio {
    config: TuioConfig,
    listener: Option<Listener>,
    wake: Waker,
}

impl Tuio {
    pub fn new(wake: Waker) -> Self {
        Self { config: TuioConfig::default(), listener: None, wake }
    }
}

impl InputSource for Tuio {
    fn configure(&mut self, config: &Config, water: &mut Feed) -> Result<()> {
        if self.config.listen != config.tuio.listen {
            self.listener.iter().for_each(|listener| listener.shared.tracker().lift_all());
            self.poll(water);
            self.listener = None;
        }
        self.config = config.tuio;
        if let (None, Some(address)) = (&self.listener, self.config.listen) {
            self.listener = Some(Listener::new(address, self.wake.clone())?);
        }
        self.listener.iter().for_each(|it| it.shared.tracker().timeout = self.config.timeout);
        Ok(())
    }

    fn poll(&mut self, water: &mut Feed) {
        let Some(listener) = &self.listener else { return };
        listener.shared.tracker().drain(|serial, position, is_lifted| {
            water.pointer(serial, place(&self.config, position));
            if is_lifted {
                water.lift(serial);
            }
        });
    }
}

/// From the sensor to the surface. Axes are swapped first, so the flips are along the surface's.
pub fn place(
    &TuioConfig { area, flip_x, flip_y, swap_axes, .. }: &TuioConfig,
    [x, y]: Position,
) -> Position {
    let [x, y] = if swap_axes { [y, x] } else { [x, y] };
    let sensed = [if flip_x { 1.0 - x } else { x }, if flip_y { 1.0 - y } else { y }];
    [0, 1].map(|i| area[i] + area[i + 2] * sensed[i])
}

struct Shared {
    tracker: Mutex<Tracker>,
    is_wanted: AtomicBool,
}

impl Shared {
    fn tracker(&self) -> MutexGuard<'_, Tracker> {
        self.tracker.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A listening socket. It holds each contact's newest state, so a slow window has no backlog.
struct Listener {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Listener {
    fn new(address: SocketAddr, wake: Waker) -> Result<Self> {
        let socket = UdpSocket::bind(address).with_context(|| {
            format!("cannot listen for TUIO on {address} (stop the program that has the port, or change tuio.listen)")
        })?;
        socket.set_read_timeout(Some(TICK))?;
        let shared = Arc::new(Shared { tracker: Mutex::default(), is_wanted: true.into() });
        let theirs = Arc::clone(&shared);
        let thread = std::thread::spawn(move || receive(&socket, &theirs, &wake));
        Ok(Self { shared, thread: Some(thread) })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.shared.is_wanted.store(false, Ordering::Relaxed);
        drop(self.thread.take().map(JoinHandle::join));
    }
}

fn receive(socket: &UdpSocket, shared: &Shared, wake: &Waker) {
    let mut packet = vec![0; 1 << 16];
    let mut has_reported = false;
    while shared.is_wanted.load(Ordering::Relaxed) {
        let received = socket.recv_from(&mut packet);
        let mut tracker = shared.tracker();
        let (had_news, now) = (tracker.has_news(), Instant::now());
        tracker.expire(now);
        let outcome =
            received.map(|(length, from)| (from, tracker.receive(&packet[..length], from, now)));
        let should_wake = !had_news && tracker.has_news();
        drop(tracker);
        if should_wake {
            wake();
        }
        match outcome {
            Ok((from, Err(why))) if !std::mem::replace(&mut has_reported, true) => {
                log::warn!("dropped TUIO data from {from}: {why}; any more is dropped silently");
            }
            Err(error) if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                std::thread::sleep(TICK)
            }
            _ => {}
        }
    }
}
