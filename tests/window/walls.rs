//! Installations: sensors, fingers, monitors, and running alone.

use std::io::{Read, Write};
use std::net::UdpSocket;
use std::os::unix::net::UnixStream;

use crate::common::*;
use crate::desktop::*;
use crate::playing::SLOW;

/// Sends one frame of cursors with python-tuio.
fn send_tuio(desktop: &Desktop, port: u16, cursors: &str) {
    let script = format!(
        "from pythontuio import Cursor, TuioServer\nserver = TuioServer('127.0.0.1', {port})\n\
         for id, place in enumerate({cursors}):\n cursor = Cursor(id)\n cursor.position = place\n server.cursors.append(cursor)\n\
         server.send_bundle()"
    );
    succeed(desktop.command("python3", "-c").arg(script));
}

fn bound() -> (UdpSocket, u16) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = socket.local_addr().unwrap().port();
    (socket, port)
}

#[test]
fn tuio_wakes_the_window_and_ripples_the_right_places_until_its_sender_vanishes() {
    let (mut desktop, (_, port)) = (Desktop::new(), bound());
    desktop.configure(&format!("tuio = {{ listen = {port}, area = [0.5, 0, 0.5, 1], flip_y = true, timeout = 2 }}\nalgorithms.classic.atten = 0.9"));
    desktop.open("");
    desktop.expect_sleep();
    let (noise, _) = bound();
    (0..200).for_each(|_| drop(noise.send_to(b"rubbish", ("127.0.0.1", port))));
    send_tuio(&desktop, port, "[(0.25, 0.2), (0.75, 0.8)]");
    desktop.expect("both touches show", |pixels| {
        [[300, 216], [420, 54], [300, 54], [120, 216]].map(|at| ripples(pixels, at, BLUE))
            == [true, true, false, false]
    });
    desktop.expect_plain(BLUE);
    assert_eq!(desktop.log().lines().count(), 1, "{}", desktop.log());

    desktop.xdotool("key t");
    send_tuio(&desktop, port, "[(0.5, 0.5)]");
    desktop.expect("the contact is marked", |pixels| pixels[(360, 135)].0 == [255, 214, 10]);
}

#[test]
fn two_hundred_contacts_all_show() {
    let (mut desktop, (_, port)) = (Desktop::new(), bound());
    desktop.open(&format!("{SLOW} --set tuio.listen={port} --set algorithms.classic.radius=0.015"));
    send_tuio(&desktop, port, "[((i % 20 + 0.5) / 20, (i // 20 + 0.5) / 10) for i in range(200)]");
    desktop.expect("each has its ripple", |pixels| {
        (0..200).all(|i| ripples(pixels, [i % 20 * 24 + 12, i / 20 * 27 + 13], BLUE))
    });
}

#[test]
fn a_port_in_use_an_unknown_monitor_and_a_missing_scene_end_with_a_message() {
    let (desktop, (_taken, port)) = (Desktop::new(), bound());
    let cases = [
        (format!("--set tuio.listen={port}"), "cannot listen for TUIO"),
        ("--set window.monitor=9".into(), "the monitors are 1: "),
        ("gone.png".into(), "cannot load gone.png"),
    ];
    for (arguments, words) in cases {
        let output = desktop.oilwave(&arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1)
                && message.contains(words)
                && message.lines().count() == 1,
            "{message}"
        );
    }
}

#[test]
fn a_slideshow_fades_and_reports_a_broken_scene_once() {
    let mut desktop = Desktop::new();
    desktop.open("blue.png gone.png green.png --set slideshow={seconds=1.2,fade=0.8}");
    for color in [GREEN, BLUE, GREEN] {
        desktop.expect("it is half way", |pixels| (90..140).contains(&pixels[(9, 9)][2]));
        desktop.expect_plain(color);
    }
    assert!(
        desktop.log().lines().count() == 1 && desktop.log().contains("gone.png"),
        "{}",
        desktop.log()
    );
}

#[test]
fn rain_starts_when_nobody_is_there_and_stops_at_a_touch() {
    let mut desktop = Desktop::new();
    desktop.open("--set rain={rate=200,idle=2} --set algorithms.classic.atten=0.8");
    let is_raining =
        |pixels: &image::RgbImage| (0..6).any(|row| ripples(pixels, [400, 20 + row * 40], BLUE));
    assert!(!is_raining(&desktop.pixels()));
    desktop.expect("it rains", is_raining);
    desktop.xdotool("mousemove --window WINDOW 20 20 mousedown 1");
    desktop.expect("the rain has stopped", |pixels| {
        pixels.enumerate_pixels().all(|(x, _, pixel)| x < 100 || pixel.0 == BLUE)
    });
    desktop.xdotool("mouseup 1");
    desktop.expect("it rains again", is_raining);
}

#[test]
fn losing_the_display_ends_with_a_failing_status() {
    let mut desktop = Desktop::new();
    desktop.open("--set rain.rate=5");
    desktop.server.signal("TERM");
    assert_eq!(desktop.program().code(), Some(1), "{}", desktop.log());
    assert!(!desktop.log().is_empty() && !desktop.log().contains("panicked"), "{}", desktop.log());
}

/// Xorg with two dummy monitors of 640×480 side by side, and a touch screen over both.
fn wall() -> (Desktop, UnixStream) {
    let folder = Folder::new();
    let socket = folder.path("touch");
    folder
        .write("xorg.conf", include_str!("xorg.conf").replace("SOCKET", socket.to_str().unwrap()));
    // The driver holds up the server's start until this side has said hello.
    let hello = std::thread::spawn(move || {
        wait_until("the touch driver listens", || socket.exists());
        let mut stream = UnixStream::connect(socket).unwrap();
        stream.write_all(&[12, 0, 0x1_0001_u32].map(u32::to_ne_bytes).concat()).unwrap();
        stream.read_exact(&mut [0; 12]).unwrap();
        stream
    });
    let arguments = format!(
        "-config {} -logfile {}",
        folder.path("xorg.conf").display(),
        folder.path("xorg.log").display()
    );
    let desktop = Desktop::on(folder, "/usr/lib/xorg/Xorg", &arguments);
    desktop.run("xrandr", "--addmode DUMMY1 640x480");
    desktop.run(
        "xrandr",
        "--output DUMMY0 --mode 640x480 --output DUMMY1 --mode 640x480 --right-of DUMMY0",
    );
    (desktop, hello.join().unwrap())
}

const BEGIN: u32 = 18;
const END: u32 = 20;

/// Sends a touch event in the protocol of Xorg's `inputtest` driver.
fn touch(screen: &mut UnixStream, id: u32, phase: u32, [x, y]: [u32; 2]) {
    let mut event = [1056, 6, id, phase, 0, 0b11, 0, 0].map(u32::to_ne_bytes).concat();
    event.extend(
        [f64::from(x) / 1280.0, f64::from(y) / 480.0]
            .into_iter()
            .flat_map(|share| (share * 65535.0).to_ne_bytes()),
    );
    event.resize(1056, 0);
    screen.write_all(&event).unwrap();
}

#[test]
fn a_window_spans_two_monitors_and_two_fingers_make_two_ripples() {
    let (mut desktop, mut screen) = wall();
    desktop.start_window_manager();

    desktop.open("--set window.span=true --set algorithms.classic.atten=0.9");
    desktop.expect("it covers both", |pixels| *pixels == plain([1280, 480], BLUE));
    let fingers = [(1, [200, 120]), (2, [1000, 360])];
    fingers.into_iter().for_each(|(id, at)| touch(&mut screen, id, BEGIN, at));
    desktop.expect("there are two ripples and no line between", |pixels| {
        [[200, 120], [1000, 360], [600, 240]].map(|at| ripples(pixels, at, BLUE))
            == [true, true, false]
    });
    fingers.into_iter().for_each(|(id, at)| touch(&mut screen, id, END, at));
    desktop.expect_plain(BLUE);
}

#[test]
fn a_window_goes_to_the_monitor_or_the_place_that_is_named() {
    let (mut desktop, _screen) = wall();
    desktop.start_window_manager();
    let monitors = desktop.run(env!("CARGO_BIN_EXE_oilwave"), "monitors");
    assert!(monitors.contains("2: \"DUMMY1\" 640x480 at [640, 0]"), "{monitors}");
    for (setting, numbers) in [
        ("window.fullscreen=true", [640, 0, 640, 480]),
        ("window.position=[20,30]", [660, 30, 480, 270]),
    ] {
        desktop.open(&format!("--set window.monitor=2 --set {setting}"));
        wait_until(setting, || {
            let report = desktop.run("xwininfo", &format!("-id {}", desktop.window));
            let value = |label: &str| {
                report
                    .split(label)
                    .nth(1)
                    .unwrap()
                    .split_whitespace()
                    .next()
                    .unwrap()
                    .parse::<u32>()
                    .unwrap()
            };
            ["Absolute upper-left X:", "Absolute upper-left Y:", "Width:", "Height:"].map(value)
                == numbers
        });
        desktop.program().signal("TERM");
        desktop.program().code();
    }
}
