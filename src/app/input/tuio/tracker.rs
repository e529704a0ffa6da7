//! From TUIO frames to contacts. No sockets here.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use rosc::{OscMessage, OscType};

use super::frame::{MALFORMED, MAX_CONTACTS, Profile, Stream, TOO_MANY, Touch, TuioFrame};
use crate::app::input::listener::{Fault, Receiver};

pub const MAX_SENDERS: usize = 32;
/// A contact that is missing from this many frames, and for this long, is still the same one.
const MOST_MISSED_FRAMES: u32 = 2;
const LONGEST_ABSENCE: Duration = Duration::from_millis(200);

pub struct Contact {
    /// Ours, since two senders may use one id. One thing has the same on every profile.
    pub serial: u64,
    pub touch: Touch,
    pub splashes: bool,
    is_news: bool,
}

/// A contact that has lifted, and may yet go on.
struct Absent {
    touch: Touch,
    missed_frames: u32,
    /// When a frame first left it out; `None` if its sender only fell silent.
    since: Option<Instant>,
}

struct Sender {
    last_heard: Instant,
    streams: BTreeMap<Profile, Stream>,
    contacts: BTreeMap<(i32, Profile), Contact>,
    absent: BTreeMap<(i32, Profile), Absent>,
}

impl Sender {
    /// The contacts with `id`, on any profile.
    fn alike(&self, id: i32) -> impl DoubleEndedIterator<Item = (&(i32, Profile), &Contact)> {
        self.contacts.range((id, Profile::Cursor)..=(id, Profile::Blob))
    }

    /// Ends the contacts that are `gone`, and gives those that no other profile holds down.
    fn lift(&mut self, gone: impl Fn(i32, Profile) -> bool) -> Vec<Contact> {
        let keys: Vec<_> =
            self.contacts.keys().copied().filter(|&(id, profile)| gone(id, profile)).collect();
        let mut end = |key: (i32, Profile)| {
            let contact = self.contacts.remove(&key)?;
            if self.absent.len() < MAX_CONTACTS {
                self.absent
                    .insert(key, Absent { touch: contact.touch, missed_frames: 0, since: None });
            }
            let is_held = self.alike(key.0).any(|(_, other)| other.serial == contact.serial);
            (!is_held).then_some(contact)
        };
        keys.into_iter().filter_map(&mut end).collect()
    }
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
    /// How many contacts are held, lifted ones included.
    pub fn count(&self) -> usize {
        self.lifted.len() + self.senders.values().map(|sender| sender.contacts.len()).sum::<usize>()
    }

    /// Reports each contact that has changed, and whether it has lifted.
    pub fn drain(&mut self, mut report: impl FnMut(&Contact, bool)) {
        if !std::mem::take(&mut self.has_news) {
            return;
        }
        self.lifted.drain(..).for_each(|contact| report(&contact, true));
        for sender in self.senders.values_mut() {
            for (key, contact) in sender.contacts.iter().filter(|(_, contact)| contact.is_news) {
                let foremost =
                    sender.alike(key.0).rfind(|(_, other)| other.serial == contact.serial);
                if foremost.is_some_and(|(other, _)| other == key) {
                    report(contact, false);
                }
            }
            sender.contacts.values_mut().for_each(|contact| contact.is_news = false);
        }
    }

    pub fn lift_all(&mut self) {
        self.lift_senders(|_| true);
        self.senders.clear();
    }

    fn lift_senders(&mut self, is_gone: impl Fn(&Sender) -> bool) {
        for sender in self.senders.values_mut().filter(|sender| is_gone(sender)) {
            self.lifted.extend(sender.lift(|_, _| true));
            // It may have restarted, and count its frames anew.
            sender.streams.clear();
        }
        self.has_news |= !self.lifted.is_empty();
    }

    fn take(
        &mut self,
        key: &mut (SocketAddr, String),
        message: &OscMessage,
        now: Instant,
    ) -> Result<(), Fault> {
        let profile = Profile::at(&message.addr)?;
        let [OscType::String(verb), arguments @ ..] = &message.args[..] else {
            return Err(MALFORMED.into());
        };
        if let ("source", [OscType::String(name)]) = (verb.as_str(), arguments) {
            // A named sender is the same one when it comes back on another port.
            *key = (SocketAddr::new(key.0.ip(), 0), name.chars().take(256).collect());
            return Ok(());
        }
        if !self.senders.contains_key(key) && self.senders.len() == MAX_SENDERS {
            self.senders.retain(|_, sender| !sender.contacts.is_empty());
            if self.senders.len() == MAX_SENDERS {
                return Err("there are more than 32 senders".into());
            }
        }
        let sender = self.senders.entry(key.clone()).or_insert_with(|| Sender {
            last_heard: now,
            streams: BTreeMap::new(),
            contacts: BTreeMap::new(),
            absent: BTreeMap::new(),
        });
        sender.last_heard = now;
        let frame = sender.streams.entry(profile).or_default().take(profile, verb, arguments)?;
        frame.map_or(Ok(()), |frame| self.apply(key, profile, frame, now))
    }

    fn apply(
        &mut self,
        key: &(SocketAddr, String),
        profile: Profile,
        TuioFrame { alive, mut moved }: TuioFrame,
        now: Instant,
    ) -> Result<(), Fault> {
        let mut room = MAX_CONTACTS.saturating_sub(self.count());
        let Some(sender) = self.senders.get_mut(key) else { return Ok(()) };
        let is_alive = |id: i32| alive.as_ref().is_none_or(|alive| alive.contains(&id));
        self.lifted.extend(sender.lift(|id, of| of == profile && !is_alive(id)));
        self.has_news |= !self.lifted.is_empty();
        sender.absent.retain(|&(id, of), absent| {
            if of == profile && !is_alive(id) {
                (absent.missed_frames, absent.since) =
                    (absent.missed_frames + 1, absent.since.or(Some(now)));
            }
            let is_recent = absent.since.is_none_or(|since| now - since < LONGEST_ABSENCE);
            if of == profile && is_recent && alive.is_some() && is_alive(id) {
                // A finger that has not moved is only listed.
                moved.entry(id).or_insert(absent.touch);
            }
            is_recent && absent.missed_frames <= MOST_MISSED_FRAMES
        });
        let mut outcome = Ok(());
        for (id, touch) in moved.into_iter().filter(|(id, _)| is_alive(*id)) {
            let known = sender.contacts.get(&(id, profile));
            if known.is_none() && room == 0 {
                outcome = Err(TOO_MANY.into());
                continue;
            }
            room -= usize::from(known.is_none());
            let same = known
                .or_else(|| sender.alike(id).map(|it| it.1).find(|it| it.touch.is_near(&touch)));
            let same = same.map(|same| (same.serial, same.splashes));
            let goes_on =
                sender.absent.remove(&(id, profile)).is_some_and(|it| it.touch.is_near(&touch));
            let (serial, splashes) = same.unwrap_or_else(|| {
                self.next_serial += 1;
                (self.next_serial, !goes_on)
            });
            sender
                .contacts
                .insert((id, profile), Contact { serial, touch, splashes, is_news: true });
            self.has_news = true;
        }
        outcome
    }
}

impl Receiver for Tracker {
    const KEY: &str = "tuio";

    fn receive(
        &mut self,
        messages: Vec<OscMessage>,
        from: SocketAddr,
        now: Instant,
    ) -> Result<(), Fault> {
        let mut sender = (from, String::new());
        messages
            .iter()
            .map(|message| self.take(&mut sender, message, now))
            .fold(Ok(()), Result::and)
    }

    fn expire(&mut self, now: Instant) {
        let timeout = self.timeout;
        self.lift_senders(|sender| {
            timeout > 0.0 && (now - sender.last_heard).as_secs_f64() > timeout
        });
    }

    fn has_news(&self) -> bool {
        self.has_news
    }
}
