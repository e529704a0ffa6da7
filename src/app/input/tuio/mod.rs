//! TUIO 1.1 cursors over UDP.

#[cfg(test)]
mod tests;
mod tracker;

use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use self::tracker::Tracker;
use crate::app::{Waker, say};
use crate::effect_input::{EffectInput, Position};

/// Keeps TUIO's pointers apart from the mouse and fingers.
const FIRST_POINTER: u64 = 1 << 63;
/// How often a silent listener looks for stuck touches, and at whether it is still wanted.
const TICK: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TuioConfig {
    pub listen: SocketAddr,
    /// The part of the surface that the sensor covers: x, y, width, height.
    pub area: [f32; 4],
    pub flips: [bool; 2],
    pub swap_axes: bool,
    /// Seconds of silence after which a sender's touches are lifted; 0 is never.
    pub timeout: f64,
}

impl TuioConfig {
    /// Axes are swapped first, so the flips are along the surface's own axes.
    fn place(&self, [x, y]: Position) -> Position {
        let sensed = if self.swap_axes { [y, x] } else { [x, y] };
        [0, 1].map(|i| {
            self.area[i]
                + self.area[i + 2] * if self.flips[i] { 1.0 - sensed[i] } else { sensed[i] }
        })
    }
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
pub struct Tuio {
    config: TuioConfig,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Tuio {
    pub fn listen(config: TuioConfig, wake: Waker) -> Result<Self> {
        let socket = UdpSocket::bind(config.listen).with_context(|| {
            format!("cannot listen for TUIO on {} (stop the program that has the port, or change tuio.listen)", config.listen)
        })?;
        socket.set_read_timeout(Some(TICK))?;
        let shared = Arc::new(Shared {
            tracker: Mutex::new(Tracker::new(config.timeout)),
            is_wanted: true.into(),
        });
        let theirs = Arc::clone(&shared);
        let thread = std::thread::spawn(move || receive(&socket, &theirs, &wake));
        Ok(Self { config, shared, thread: Some(thread) })
    }

    pub fn address(&self) -> SocketAddr {
        self.config.listen
    }

    /// Takes everything from `config` but the address.
    pub fn configure(&mut self, config: TuioConfig) {
        self.config = TuioConfig { listen: self.config.listen, ..config };
        self.shared.tracker().timeout = config.timeout;
    }

    /// Passes on what has changed since the last call, and says whether anything has.
    pub fn feed(&self, input: &mut EffectInput) -> bool {
        self.shared.tracker().drain(|serial, position, is_lifted| {
            input.pointer(FIRST_POINTER | serial, self.config.place(position));
            if is_lifted {
                input.lift(FIRST_POINTER | serial);
            }
        })
    }

    /// Lifts every contact and closes the socket.
    pub fn close(self, input: &mut EffectInput) {
        self.shared.tracker().lift_all();
        self.feed(input);
    }
}

impl Drop for Tuio {
    fn drop(&mut self) {
        self.shared.is_wanted.store(false, Ordering::Relaxed);
        drop(self.thread.take().map(JoinHandle::join));
    }
}

fn receive(socket: &UdpSocket, shared: &Shared, wake: &Waker) {
    let mut packet = vec![0; 1 << 16];
    let mut has_complained = false;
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
            Ok((from, Err(why))) if !std::mem::replace(&mut has_complained, true) => {
                say(format_args!(
                    "dropped TUIO data from {from}: {why}; any more is dropped silently"
                ));
            }
            Err(error) if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                std::thread::sleep(TICK)
            }
            _ => {}
        }
    }
}
