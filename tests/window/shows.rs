//! A camera, a show controller and a take, in the real window.

use std::net::UdpSocket;
use std::os::unix::fs::PermissionsExt;

use crate::common::*;
use crate::desktop::*;

/// Stands in for a device: it plays `camera.mp4` in real time, through oilwave's own output options.
const FFMPEG: &str = r#"#!/bin/sh
case "$*" in
*-sources*) printf '  /dev/video%s [Stand-in] (none)\n' 0 1 2 3 4 5 6 7; exit ;;
*-list_formats*[0246]) echo '[v4l2 @ 0x1] Compressed: mjpeg : Motion-JPEG : 320x180' >&2; exit 1 ;;
*-list_formats*) exit 1 ;;
esac
echo "$*" >> opened
while [ "$1" != -i ]; do shift; done
shift 2
PATH=${PATH#*:} exec ffmpeg -v error -re -i camera.mp4 "$@"
"#;

/// Gives the PATH on which the stand-in comes first.
fn install_camera(folder: &Folder) -> String {
    folder.write("bin/ffmpeg", FFMPEG);
    std::fs::set_permissions(folder.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap())
}

#[test]
fn the_cameras_are_listed_and_each_picture_of_a_slow_one_comes_once() {
    let mut desktop = Desktop::new();
    let path = install_camera(&desktop.folder);
    let listed = String::from_utf8(succeed(desktop.oilwave("cameras").env("PATH", &path))).unwrap();
    assert!(
        listed.lines().count() == 4
            && listed.ends_with("camera:3  Stand-in  320x180 at 30 fps mjpeg\n"),
        "{listed}"
    );
    desktop.open_with(desktop.oilwave("camera:0").env("PATH", &path), "^oilwave -");
    desktop.expect_log("camera:0 gives no picture");

    // Copies would stand in line before the newest picture.
    let opened = String::from_utf8(desktop.folder.read("opened")).unwrap();
    let options = opened.lines().next().unwrap().split_once("/dev/video0 ").unwrap().1;
    for (rate, expected) in [(5, 10), (30, 60), (60, 60)] {
        let pictures =
            desktop.folder.ffmpeg(&format!("-f lavfi -i testsrc=s=8x8:r={rate}:d=2 {options}"));
        let count = pictures.windows(6).filter(|it| it == b"ENDHDR").count();
        assert!(count.abs_diff(expected) <= 1, "{count} pictures at {rate} fps");
    }
}

#[test]
fn the_window_sleeps_on_another_workspace_and_wakes_on_its_own() {
    let mut desktop = Desktop::new();
    desktop.start_window_manager();
    desktop.open("--look pond");
    desktop.expect("the wind blows", |pixels| ripples(pixels, [200, 100], BLUE));
    desktop.xdotool("set_desktop 1");
    desktop.expect_sleep();
    desktop.xdotool("set_desktop 0");
    for _ in 0..3 {
        let before = desktop.pixels();
        desktop.expect("it blows again", |pixels| *pixels != before);
    }
}

#[test]
fn one_camera_is_the_scene_and_stirs_it_and_is_tried_again_when_missing() {
    let mut desktop = Desktop::new();
    let path = install_camera(&desktop.folder);
    let arguments = "camera:3 --set motion.source=Camera:3 --set motion.mirror=true --set window.size=480x270 --set algorithms.classic.atten=0.9";
    desktop.open_with(desktop.oilwave(arguments).env("PATH", path), "^oilwave -");
    desktop.expect_log("camera:3 gives no picture");

    // A red mark at the top left, and a thing that goes to and fro at the bottom left.
    let room = "color=0x3c6ea0:s=320x180:d=60,drawbox=0:0:40:40:red:fill[a];color=white:s=20x20:d=60[b];[a][b]overlay=60+30*sin(5*t):130";
    desktop.folder.ffmpeg(&format!("-f lavfi -i {room} -preset ultrafast new.mp4"));
    std::fs::rename(desktop.folder.path("new.mp4"), desktop.folder.path("camera.mp4")).unwrap();
    desktop.expect("the mirrored room shows, and the fault has gone", |pixels| {
        is_near(pixels[(470, 10)].0, [255, 0, 0], 8) && is_near(pixels[(10, 10)].0, BLUE, 5)
    });
    let opened = desktop.folder.read("opened");
    desktop.expect("there are ripples beside the thing alone", |pixels| {
        ripples(pixels, [375, 178], BLUE) && !ripples(pixels, [105, 178], BLUE)
    });
    desktop.xdotool("key t");
    desktop.expect("its motion is marked", |pixels| {
        pixels.enumerate_pixels().any(|(x, y, it)| {
            (300..450).contains(&x) && (170..250).contains(&y) && it[0] > 200 && it[2] < 70
        })
    });
    assert_eq!(desktop.folder.read("opened"), opened);
    assert!(String::from_utf8(opened).unwrap().contains("-f v4l2 -i /dev/video6 "));
    assert_eq!(desktop.log().matches("camera:3").count(), 1, "{}", desktop.log());
}

#[test]
fn osc_controls_the_show_and_nothing_else() {
    let (mut desktop, port) =
        (Desktop::new(), UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port());
    desktop.open(&format!("--set osc.listen={port}"));
    let config = desktop.folder.read("config/oilwave.toml");
    let send = |messages: &str| {
        let program = format!(
            "from pythonosc.udp_client import SimpleUDPClient as C\nc = C('127.0.0.1', {port})\nfor a, v in [{messages}]: c.send_message('/oilwave/' + a, v)"
        );
        succeed(desktop.folder.command("python3", "-c").arg(program));
    };
    desktop.expect_plain(BLUE);
    send(
        "('scene', 'Green'), ('algorithm', 2), ('set/algorithms/toy/atten', 0.999), ('set/looks/pond/wind', 0)",
    );
    desktop.expect_title("toy - green.png");
    desktop.expect_plain(GREEN);
    send("('drop', [0.25, 0.5, 1.0, 1.5])");
    desktop.expect("the drop lands", |pixels| ripples(pixels, [120, 135], GREEN));
    send("('calm', []), ('set/rain/rate', 50)");
    desktop.expect("it rains", |pixels| ripples(pixels, [400, 60], GREEN));
    send("('set/rain/rate', 0.0), ('calm', [])");
    desktop.expect_plain(GREEN);

    let refused = "('scene', '../blue.png'), ('scene', 'camera:0'), ('scene', 3), ('set/motion/source', 'camera:0'), ('set/tuio/listen', 1), ('set/resolution/cells', 8), ('set/rain/rate', -1), ('set/speed', 1e9), ('drop', [7.0, 0.5]), ('save', []), ";
    send(&format!("{} ('look', 'pond')", refused.repeat(3)));
    desktop.expect_title("toy - green.png - pond");
    desktop.expect_sleep();
    assert_eq!(desktop.log().matches("dropped silently").count(), 5, "{}", desktop.log());
    assert_eq!(desktop.folder.read("config/oilwave.toml"), config);
}

#[test]
fn a_take_survives_each_way_of_ending_and_overwrites_nothing() {
    let mut desktop = Desktop::new();
    desktop.start_window_manager();
    for ending in ["Escape", "INT", "alt+F4"] {
        desktop.open(&format!("--record {ending}.toml"));
        desktop.expect_plain(BLUE);
        // The button is still down at the end.
        desktop.xdotool("mousemove --window WINDOW 100 135 mousedown 1 sleep 0.1 mousemove --window WINDOW 380 135");
        desktop.expect("the stroke shows", |pixels| ripples(pixels, [380, 135], BLUE));
        match ending {
            "INT" => desktop.program().signal("INT"),
            key => drop(desktop.xdotool(&format!("key {key}"))),
        }
        assert_eq!(desktop.program().code(), Some(0), "{}", desktop.log());
        desktop.xdotool("mouseup 1");
        succeed(&mut desktop.oilwave(&format!(
            "render --script {ending}.toml --duration 3 --fps 5 -o a.png --heights a.pfm"
        )));
        let (width, heights) = desktop.folder.heights("a.pfm");
        assert!(
            heights.iter().enumerate().any(|(at, it)| at % width > 220 && it.abs() > 1e-3),
            "{}",
            String::from_utf8_lossy(&desktop.folder.read(&format!("{ending}.toml")))
        );
    }
    let take = desktop.folder.read("INT.toml");
    assert_eq!(desktop.oilwave("--record INT.toml").output().unwrap().status.code(), Some(1));
    assert_eq!(desktop.folder.read("INT.toml"), take);
}
