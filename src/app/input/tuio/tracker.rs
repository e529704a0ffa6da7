//! From TUIO packets to contacts. No sockets here.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::Instant;

use oilwave::Position;
use rosc::{OscPacket, OscType};

pub const MAX_CONTACTS: usize = 1024;
pub const MAX_SENDERS: usize = 32;
const MAX_BUNDLES: usize = 32;
const MAX_ARRAYS: usize = 1024;
/// A frame up to this far behind is late; one further behind comes from a restarted sender.
const LATE: i64 = 100;

type Outcome = Result<(), &'static str>;

struct Contact {
    /// Ours, since two senders may use one id.
    serial: u64,
    position: Position,
    is_news: bool,
}

/// What one frame says.
#[derive(Default)]
struct Frame {
    alive: Option<BTreeSet<i32>>,
    moved: BTreeMap<i32, Position>,
}

struct Sender {
    last_heard: Instant,
    last_frame: i64,
    pending: Frame,
    contacts: BTreeMap<i32, Contact>,
}

#[derive(Default)]
pub struct Tracker {
    pub timeout: f64,
    /// By address and `source` name.
    senders: BTreeMap<(SocketAddr, String), Sender>,
    /// Contacts that have ended since the last drain.
    lifted: Vec<Contact>,
    next_serial: u64,
    has_news: bool,
}

impl Tracker {
    pub fn has_news(&self) -> bool {
        self.has_news
    }

    /// How many contacts are held, lifted ones included.
    pub fn count(&self) -> usize {
        self.lifted.len() + self.senders.values().map(|sender| sender.contacts.len()).sum::<usize>()
    }

    /// Reports the serial, position and liftedness of each contact that has changed.
    pub fn drain(&mut self, mut report: impl FnMut(u64, Position, bool)) {
        if !std::mem::take(&mut self.has_news) {
            return;
        }
        for contact in self.lifted.drain(..) {
            report(contact.serial, contact.position, true);
        }
        for contact in self.senders.values_mut().flat_map(|sender| sender.contacts.values_mut()) {
            if std::mem::take(&mut contact.is_news) {
                report(contact.serial, contact.position, false);
            }
        }
    }

    pub fn expire(&mut self, now: Instant) {
        let timeout = self.timeout;
        self.forget(|sender| timeout > 0.0 && (now - sender.last_heard).as_secs_f64() > timeout);
    }

    pub fn lift_all(&mut self) {
        self.forget(|_| true);
    }

    fn forget(&mut self, is_gone: impl Fn(&Sender) -> bool) {
        for (_, sender) in self.senders.extract_if(.., |_, sender| is_gone(sender)) {
            self.has_news |= !sender.contacts.is_empty();
            self.lifted.extend(sender.contacts.into_values());
        }
    }

    pub fn receive(&mut self, packet: &[u8], from: SocketAddr, now: Instant) -> Outcome {
        // The decoder recurses into bundles, and dropping its arrays recurses too.
        let count =
            |mark: &[u8]| packet.windows(mark.len()).filter(|window| *window == mark).count();
        if count(b"#bundle\0") > MAX_BUNDLES || count(b"[").min(count(b"]")) > MAX_ARRAYS {
            return Err("it nests too deeply");
        }
        let (_, packet) = rosc::decoder::decode_udp(packet).map_err(|_| "it is not OSC")?;
        let (mut sender, mut outcome) = ((from, String::new()), Ok(()));
        let mut waiting = vec![packet];
        while let Some(packet) = waiting.pop() {
            match packet {
                OscPacket::Bundle(bundle) => waiting.extend(bundle.content.into_iter().rev()),
                OscPacket::Message(message) if message.addr == "/tuio/2Dcur" => match &message.args
                    [..]
                {
                    [OscType::String(verb), OscType::String(name)] if verb == "source" => {
                        // A named sender is the same one when it comes back on another port.
                        sender = (SocketAddr::new(from.ip(), 0), name.chars().take(256).collect());
                    }
                    [OscType::String(verb), arguments @ ..] => {
                        outcome = outcome.and(self.apply(&sender, verb, arguments, now))
                    }
                    _ => outcome = Err("a message is malformed"),
                },
                OscPacket::Message(_) => {}
            }
        }
        outcome
    }

    fn apply(
        &mut self,
        key: &(SocketAddr, String),
        verb: &str,
        arguments: &[OscType],
        now: Instant,
    ) -> Outcome {
        if !self.senders.contains_key(key) {
            if self.senders.len() == MAX_SENDERS {
                self.forget(|sender| sender.contacts.is_empty());
            }
            if self.senders.len() == MAX_SENDERS {
                return Err("there are more than 32 senders");
            }
        }
        let mut room = MAX_CONTACTS.saturating_sub(self.count());
        let new = || Sender {
            last_heard: now,
            last_frame: 0,
            pending: Frame::default(),
            contacts: BTreeMap::new(),
        };
        let sender = self.senders.entry(key.clone()).or_insert_with(new);
        sender.last_heard = now;
        match (verb, arguments) {
            ("alive", ids) => {
                // Some senders pad an empty list with a nil.
                sender.pending.alive = Some(ids.iter().filter_map(|id| id.clone().int()).collect());
            }
            ("set", [OscType::Int(id), x, y, ..]) => {
                let position =
                    coordinate(x).zip(coordinate(y)).ok_or("a position is not a number")?;
                if sender.pending.moved.len() >= MAX_CONTACTS {
                    return Err("there are more than 1024 contacts");
                }
                sender.pending.moved.insert(*id, position.into());
            }
            ("fseq", [OscType::Int(number), ..]) => {
                let (Frame { alive, moved }, number) =
                    (std::mem::take(&mut sender.pending), i64::from(*number));
                if number > 0 {
                    if (1..=LATE).contains(&(sender.last_frame - number)) {
                        return Ok(());
                    }
                    sender.last_frame = number;
                }
                let is_alive = |id: &i32| alive.as_ref().is_none_or(|alive| alive.contains(id));
                self.lifted.extend(
                    sender
                        .contacts
                        .extract_if(.., |id, _| !is_alive(id))
                        .map(|(_, contact)| contact),
                );
                self.has_news |= !self.lifted.is_empty();
                let mut outcome = Ok(());
                for (id, position) in moved.into_iter().filter(|(id, _)| is_alive(id)) {
                    let serial = match sender.contacts.get(&id) {
                        Some(contact) => contact.serial,
                        None if room == 0 => {
                            outcome = Err("there are more than 1024 contacts");
                            continue;
                        }
                        None => {
                            (room, self.next_serial) = (room - 1, self.next_serial + 1);
                            self.next_serial
                        }
                    };
                    sender.contacts.insert(id, Contact { serial, position, is_news: true });
                    self.has_news = true;
                }
                return outcome;
            }
            _ => return Err("a message is malformed"),
        }
        Ok(())
    }
}

fn coordinate(value: &OscType) -> Option<f32> {
    let value = match *value {
        OscType::Float(value) => value,
        OscType::Double(value) => value as f32,
        OscType::Int(value) => value as f32,
        _ => return None,
    };
    value.is_finite().then_some(value)
}
