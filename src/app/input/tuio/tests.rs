use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use rosc::{OscBundle, OscMessage, OscPacket, OscType};

use super::contacts::place;
use super::frame::MAX_CONTACTS;
use super::tracker::{MAX_SENDERS, Tracker};
use crate::app::config_manager::TuioConfig;
use crate::app::input::listener::{Fault, Receiver, decode};

fn message(profile: &str, verb: &str, arguments: impl IntoIterator<Item = OscType>) -> OscPacket {
    OscPacket::Message(OscMessage {
        addr: format!("/tuio/{profile}"),
        args: [verb.into()].into_iter().chain(arguments).collect(),
    })
}

fn bundle(content: Vec<OscPacket>) -> Vec<u8> {
    rosc::encoder::encode(&OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content }))
        .unwrap()
}

/// A frame in which the ids `moved` are at the x given.
fn frame(alive: &[i32], moved: &[(i32, f32)], number: i32) -> Vec<OscPacket> {
    frame_on("2Dcur", alive, moved, number)
}

const PROFILES: [&str; 4] = ["2Dcur", "25Dcur", "2Dobj", "2Dblb"];

fn frame_on(profile: &str, alive: &[i32], moved: &[(i32, f32)], number: i32) -> Vec<OscPacket> {
    let set = |&(id, x): &(i32, f32)| {
        let class = (profile == "2Dobj").then_some(7.into());
        message(
            profile,
            "set",
            [id.into()].into_iter().chain(class).chain([x, 0.5, 0.0, 0.1, 0.1].map(Into::into)),
        )
    };
    let alive = message(profile, "alive", alive.iter().map(|&id| id.into()));
    [alive]
        .into_iter()
        .chain(moved.iter().map(set))
        .chain([message(profile, "fseq", [number.into()])])
        .collect()
}

/// A tracker, and what it has told the window.
struct Wall {
    tracker: Tracker,
    now: Instant,
    down: BTreeMap<u64, f32>,
    splashes: usize,
}

impl Wall {
    fn new() -> Self {
        let mut tracker = Tracker::default();
        tracker.timeout = 3.0;
        Self { tracker, now: Instant::now(), down: BTreeMap::new(), splashes: 0 }
    }

    fn hear(&mut self, port: u16, packet: &[u8]) -> Result<(), Fault> {
        self.tracker.receive(decode(packet)?, SocketAddr::from(([127, 0, 0, 1], port)), self.now)
    }

    /// The x of each touch that is down.
    fn touches(&mut self) -> Vec<f32> {
        self.tracker.drain(|contact, is_lifted| {
            let is_new = self.down.insert(contact.serial, contact.touch.position[0]).is_none();
            self.splashes += usize::from(is_new && contact.splashes);
            self.down.retain(|other, _| !is_lifted || *other != contact.serial);
        });
        self.down.values().copied().collect()
    }

    fn send(&mut self, port: u16, content: Vec<OscPacket>) -> Vec<f32> {
        self.hear(port, &bundle(content)).unwrap();
        self.touches()
    }
}

#[test]
fn late_frames_are_ignored_and_split_repeated_and_restarted_ones_are_not() {
    let mut wall = Wall::new();
    assert_eq!(wall.send(1, frame(&[1, 2], &[(1, 0.1)], 500)), [0.1]);
    assert_eq!(wall.send(1, frame(&[1, 2], &[(2, 0.2)], 500)), [0.1, 0.2], "split");
    assert_eq!(wall.send(1, frame(&[1, 2], &[(2, 0.2)], 500)), [0.1, 0.2], "repeated");
    assert_eq!(wall.send(1, frame(&[], &[], 499)), [0.1, 0.2], "late");
    assert_eq!(wall.send(1, frame(&[1, 2], &[(1, 0.3)], -1)), [0.3, 0.2], "unnumbered");
    assert_eq!(wall.send(1, frame(&[], &[], 400)), [0.3, 0.2], "as late as can be");
    assert_eq!(wall.send(1, frame(&[7], &[(7, 0.7)], 399)), [0.7], "restarted");
}

#[test]
fn changes_wait_for_the_end_of_their_frame_and_other_profiles_say_nothing() {
    let (mut wall, mut messages) = (Wall::new(), frame(&[1], &[(1, 0.1)], 1));
    let end = messages.split_off(2);
    assert_eq!(wall.send(1, messages), [0.0; 0]);
    assert_eq!(wall.send(1, end), [0.1]);
    assert_eq!(
        wall.send(1, vec![message("2Dobj", "alive", []), message("2Dobj", "fseq", [2.into()])]),
        [0.1]
    );
}

#[test]
fn senders_are_counted_apart_and_a_vanished_one_is_lifted() {
    let mut wall = Wall::new();
    let named = |name: &str, x| {
        [vec![message("2Dcur", "source", [name.into()])], frame(&[1], &[(1, x)], 5)].concat()
    };
    wall.send(1, frame(&[1], &[(1, 0.1)], 50));
    wall.now += Duration::from_secs(2);
    wall.send(2, frame(&[1], &[(1, 0.2)], 10));
    wall.send(3, named("left", 0.3));
    wall.send(3, named("right", 0.4));
    assert_eq!(wall.send(4, named("left", 0.5)), [0.1, 0.2, 0.5, 0.4]);
    wall.tracker.expire(wall.now + Duration::from_secs(2));
    assert_eq!(wall.touches(), [0.2, 0.5, 0.4]);
}

#[test]
fn every_profile_touches_and_one_thing_on_several_counts_once() {
    let mut wall = Wall::new();
    for (id, profile) in (1..).zip(PROFILES) {
        assert_eq!(wall.send(1, frame_on(profile, &[id], &[(id, 0.2)], 1)).len(), id as usize);
    }
    let mut wall = Wall::new();
    assert_eq!(wall.send(1, frame(&[1], &[(1, 0.2)], 1)), [0.2]);
    assert_eq!(wall.send(1, frame_on("2Dblb", &[1], &[(1, 0.22)], 1)), [0.22]);
    assert_eq!(wall.send(1, frame(&[1], &[(1, 0.21)], 2)), [0.22], "the blob places it");
    assert_eq!(wall.send(1, frame_on("2Dblb", &[], &[], 3)), [0.22], "the cursor holds it down");
    assert_eq!(wall.splashes, 1);
    assert_eq!(wall.send(1, frame_on("2Dobj", &[1], &[(1, 0.9)], 3)), [0.22, 0.9], "another thing");
    assert_eq!(wall.send(1, frame(&[], &[], 4)), [0.9]);
    let unread = wall.hear(1, &bundle(frame_on("3Dcur", &[5], &[(5, 0.5)], 1))).unwrap_err();
    assert!(unread.kind.contains("/tuio/3Dcur"));
}

#[test]
fn a_finger_that_rests_or_misses_a_frame_splashes_once_and_a_new_tap_again() {
    let mut wall = Wall::new();
    wall.send(1, frame(&[1], &[(1, 0.2)], 1));
    assert_eq!(wall.send(1, frame(&[], &[], 2)), [0.0; 0]);
    assert_eq!(wall.send(1, frame(&[1], &[], 3)), [0.2]);
    wall.now += Duration::from_secs(60);
    wall.tracker.expire(wall.now);
    assert_eq!(wall.touches(), [0.0; 0]);
    assert_eq!((wall.send(1, frame(&[1], &[(1, 0.21)], 4)), wall.splashes), (vec![0.21], 1));
    // Some senders use an id again.
    wall.send(1, frame(&[], &[], 5));
    wall.now += Duration::from_secs(1);
    wall.send(1, frame(&[1], &[(1, 0.21)], 6));
    wall.send(1, frame(&[], &[], 7));
    wall.send(1, frame(&[1], &[(1, 0.8)], 8));
    assert_eq!(wall.splashes, 3);
}

#[test]
fn a_slow_window_gets_the_newest_places_and_every_tap() {
    let mut wall = Wall::new();
    let ids: Vec<_> = (0..200).collect();
    for number in 1..=60 {
        let moved: Vec<_> = ids.iter().map(|&id| (id, number as f32)).collect();
        wall.hear(1, &bundle(frame(&ids, &moved, number))).unwrap();
    }
    wall.hear(2, &bundle([frame(&[1], &[(1, 0.5)], 1), frame(&[], &[], 2)].concat())).unwrap();
    let mut reports = Vec::new();
    wall.tracker.drain(|it, is_lifted| reports.push((it.touch.position[0], is_lifted)));
    assert_eq!(reports, [vec![(0.5, true)], vec![(60.0, false); 200]].concat());
}

#[test]
fn floods_and_deep_nesting_are_dropped_within_the_limits() {
    let mut wall = Wall::new();
    let mut nested = bundle(Vec::new());
    while nested.len() < 65_000 {
        nested = [&bundle(Vec::new())[..], &(nested.len() as u32).to_be_bytes(), &nested].concat();
    }
    let arrays = format!("/a\0\0,{}{}\0\0\0", "[".repeat(30_000), "]".repeat(30_000));
    for packet in [
        &nested,
        arrays.as_bytes(),
        b"",
        b"GET / HTTP/1.1",
        &bundle(frame(&[1], &[(1, f32::NAN)], 1)),
    ] {
        assert!(wall.hear(1, packet).is_err());
    }
    for round in 0..100 {
        let ids: Vec<_> = (round * 900..(round + 1) * 900).collect();
        let _ = wall.hear(
            round as u16 % 3,
            &bundle(frame(&ids, &ids.iter().map(|&id| (id, 0.5)).collect::<Vec<_>>(), -1)),
        );
        assert!(wall.tracker.count() <= MAX_CONTACTS);
    }
    let mut wall = Wall::new();
    let heard =
        (0..1000).filter(|&port| wall.hear(port, &bundle(frame(&[1], &[(1, 0.5)], 1))).is_ok());
    assert_eq!(heard.count(), MAX_SENDERS);
}

#[test]
fn whatever_came_before_a_clean_frame_puts_things_right() {
    for seed in 0..std::env::var("OILWAVE_FUZZ").map_or(3000, |cases| cases.parse().unwrap()) {
        let (mut wall, mut random) = (Wall::new(), fastrand::Rng::with_seed(seed));
        for _ in 0..8 {
            let ids: Vec<_> = (0..random.u8(..5)).map(|_| random.i32(..) % 4).collect();
            let moved: Vec<_> =
                ids.iter().map(|&id| (id, f32::from_bits(random.u32(..)))).collect();
            let mut messages = frame_on(
                PROFILES[random.usize(..4)],
                &ids,
                &moved,
                [i32::MIN, i32::MAX, random.i32(-2..200)][random.usize(..3)],
            );
            random.shuffle(&mut messages);
            let mut packet = bundle(messages);
            for _ in 0..random.u8(..3) {
                let index = random.usize(..packet.len());
                packet[index] = random.u8(..);
            }
            let _ = wall.hear(
                random.u16(..2),
                &packet[..packet.len() - random.usize(..2) * random.usize(..16)],
            );
            assert!(wall.touches().iter().all(|x| x.is_finite()), "seed {seed}");
        }
        for (port, profile) in (0..2).flat_map(|port| PROFILES.map(|it| (port, it))) {
            wall.send(port, frame_on(profile, &[], &[], 0));
        }
        assert_eq!(wall.send(1, frame(&[9], &[(9, 0.25)], 0)), [0.25], "seed {seed}");
    }
}

#[test]
fn the_sensor_maps_onto_its_rectangle() {
    let config = TuioConfig { area: [0.5, 0.25, 0.5, 0.5], ..TuioConfig::default() };
    let variants = [
        config,
        TuioConfig { flip_x: true, ..config },
        TuioConfig { flip_y: true, swap_axes: true, ..config },
    ];
    assert_eq!(
        variants.map(|config| place(&config, [0.25, 1.0])),
        [[0.625, 0.75], [0.875, 0.75], [1.0, 0.625]]
    );
}
