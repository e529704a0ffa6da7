//! Choosing a camera and its mode, with a stand-in for ffmpeg that lists them as each system's does.

use std::os::unix::fs::PermissionsExt;

use super::devices::{Cameras, System};

/// `answers` are words of a command line, and what ffmpeg then says.
fn with_cameras<T>(system: System, answers: &[(&str, &str)], ask: impl Fn(&Cameras) -> T) -> T {
    let case =
        |(words, said): &(&str, &str)| format!("*'{words}'*) cat >&2 <<'END'\n{said}\nEND\n;;\n");
    let cases: String = answers.iter().map(case).collect();
    let folder = tempfile::tempdir().unwrap();
    let (script, program) = (folder.path().join("script"), folder.path().join("ffmpeg"));
    std::fs::write(&script, format!("#!/bin/sh\ncase \"$*\" in\n{cases}esac\nexit 1\n")).unwrap();
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    // A file that this process has written may still be open in a child of another test.
    assert!(std::process::Command::new("cp").args([&script, &program]).status().unwrap().success());
    ask(&Cameras { system, ffmpeg: program.to_str().unwrap() })
}

/// The arguments for each camera.
fn inputs(system: System, answers: &[(&str, &str)]) -> Vec<String> {
    with_cameras(system, answers, |cameras| {
        cameras.list().unwrap().map(|device| cameras.input(&device).join(" ")).collect()
    })
}

#[test]
fn an_unplugged_camera_is_not_replaced_by_the_one_that_gets_its_number() {
    let left = "[AVFoundation indev @ 0x7f] [0] Floor";
    with_cameras(System::MacOs, &[("-list_devices", left)], |cameras| {
        let found = |number, name| cameras.find(number, name).unwrap().map(|it| it.name);
        assert_eq!(found(0, Some("Desk")), None);
        assert_eq!(found(1, Some("Floor")).as_deref(), Some("Floor"));
        assert_eq!(found(0, None).as_deref(), Some("Floor"));
    });
}

#[test]
fn windows_has_virtual_cameras_and_cards_and_asks_for_the_very_interval_that_they_list() {
    let devices = "[dshow @ 01] \"Virtual\" (none)\n[dshow @ 01] \"Card\" (audio, video)";
    for (listed, interval) in [("59.9402", 166_833.0), ("15", 666_666.0), ("120", 83_333.0)] {
        let mode =
            format!("[dshow @ 01] vcodec=mjpeg min s=64x48 fps={listed} max s=64x48 fps={listed}");
        let found = inputs(System::Windows, &[("-list_devices", devices), ("Card", &mode)]);
        assert_eq!(found[0], "-f dshow -i video=Virtual");
        let fps: f64 = found[1].split(' ').nth(5).unwrap().parse().unwrap();
        assert_eq!((1e7 / fps).floor(), interval);
    }
}

#[test]
fn linux_counts_capture_devices_and_films_compressed_or_small() {
    let sources = "Auto-detected sources for video4linux2,v4l2:
  /dev/video10 [Board [rev 2]] (none)
  /dev/video3 [Old: Old] (none)
  /dev/video2 [Old: Old] (none)
  /dev/video1 [Desk Camera: Desk]
* /dev/video0 [Desk Camera: Desk]";
    let desk = "[video4linux2,v4l2 @ 0x55] Raw       :     yuyv422 :           YUYV 4:2:2 : 640x480 1280x720 1920x1080
[video4linux2,v4l2 @ 0x55] Compressed:        h264 :                H.264 : 1280x720
[video4linux2,v4l2 @ 0x55] Compressed:       mjpeg :          Motion-JPEG : 640x480 1280x720 1920x1080
/dev/video0: Immediate exit requested";
    let old =
        "[in#0 @ 0x55] Raw       :     yuyv422 :           YUYV 4:2:2 : 320x240 640x480 1280x960
[in#0 @ 0x55] Raw       : Unsupported :      10-bit Bayer : 1280x720";
    let board = "[video4linux2,v4l2 @ 0x55] Raw       :     yuv420p :     Planar YUV 4:2:0 : {32-2592, 2}x{32-1944, 2}";
    let metadata =
        "[video4linux2,v4l2 @ 0x55] ioctl(VIDIOC_G_INPUT): Inappropriate ioctl for device";
    let answers = [
        ("-sources", sources),
        ("video0", desk),
        ("video2", old),
        ("video10", board),
        ("video", metadata),
    ];
    assert_eq!(
        inputs(System::Linux, &answers),
        [
            "-input_format mjpeg -video_size 1280x720 -framerate 30 -f v4l2 -i /dev/video0",
            "-input_format yuyv422 -video_size 640x480 -framerate 30 -f v4l2 -i /dev/video2",
            "-f v4l2 -i /dev/video10",
        ]
    );
}

#[test]
fn a_mac_films_in_landscape_at_a_rate_that_it_has_and_never_the_screen() {
    let listed = |cameras: &[&str]| {
        let all = cameras.iter().chain(&["Capture screen 0", "Capture screen 1"]).zip(0..);
        let lines: String = all
            .map(|(name, number)| format!("[AVFoundation indev @ 0x7f] [{number}] {name}\n"))
            .collect();
        format!(
            "[AVFoundation indev @ 0x7f] AVFoundation video devices:\n{lines}\
             [AVFoundation indev @ 0x7f] AVFoundation audio devices:\n[AVFoundation indev @ 0x7f] [0] Microphone"
        )
    };
    let modes = |modes: &[&str]| {
        let lines: String =
            modes.iter().map(|it| format!("[avfoundation @ 0x7f]   {it}fps\n")).collect();
        format!(
            "[avfoundation @ 0x7f] Selected video size (1x1) is not supported by the device.\n\
             [avfoundation @ 0x7f] Supported modes:\n{lines}"
        )
    };
    let laptop = modes(&[
        "1920x1080@[15.000000 30.000000]",
        "1280x720@[15.000000 30.000000]",
        "1080x1920@[15.000000 30.000000]",
        "1552x1552@[15.000000 30.000000]",
    ]);
    let card = modes(&[
        "1920x1080@[60.000240 60.000240]",
        "1920x1080@[29.970030 29.970030]",
        "1920x1080@[10.000000 10.000000]",
    ]);
    let fast = modes(&["640x480@[60.000240 60.000240]"]);
    let devices = listed(&["Laptop Camera", "Capture Card", "Fast"]);
    assert_eq!(
        inputs(
            System::MacOs,
            &[
                ("-list_devices", &devices),
                ("0:none", &laptop),
                ("1:none", &card),
                ("2:none", &fast)
            ]
        ),
        [
            "-video_size 1280x720 -framerate 30 -f avfoundation -i 0:none",
            "-video_size 1920x1080 -framerate 29.97003 -f avfoundation -i 1:none",
            "-video_size 640x480 -framerate 60.00024 -f avfoundation -i 2:none",
        ]
    );
    assert!(inputs(System::MacOs, &[("-list_devices", &listed(&[]))]).is_empty());
}

#[test]
fn windows_tells_two_cameras_of_one_name_apart_in_both_kinds_of_listing() {
    let new = r#"[dshow @ 01] "Microphone" (audio)
[dshow @ 01]   Alternative name "@device_cm_{33}\wave_{1}"
[dshow @ 01] "USB Camera" (video)
[dshow @ 01]   Alternative name "@device_pnp_\\?\usb#first\global"
[dshow @ 01] "USB Camera" (video, audio)
[dshow @ 01]   Alternative name "@device_pnp_\\?\usb#second\global"
[dshow @ 01] "Line In" (audio)
[dshow @ 01]   Alternative name "@device_cm_{33}\wave_{2}""#;
    let old = r#"[dshow @ 01] DirectShow video devices (some may be both video and audio devices)
[dshow @ 01]  "USB Camera"
[dshow @ 01]     Alternative name "@device_pnp_\\?\usb#first\global"
[dshow @ 01]  "USB Camera"
[dshow @ 01]     Alternative name "@device_pnp_\\?\usb#second\global"
[dshow @ 01] DirectShow audio devices
[dshow @ 01]  "Microphone""#;
    let first = r#"[dshow @ 01]  Pin "Capture" (alternative pin name "0")
[dshow @ 01]   pixel_format=yuyv422  min s=1280x720 fps=5 max s=1280x720 fps=10 (tv, bt709/bt709/unknown, topleft)
[dshow @ 01]   vcodec=mjpeg  min s=1280x720 fps=5 max s=1280x720 fps=60.0002"#;
    let second = "[dshow @ 01]   pixel_format=nv12  min s=640x480 fps=25 max s=640x480 fps=25
[dshow @ 01]   unknown compression type 0x36313050  min s=1280x720 fps=30 max s=1280x720 fps=30";
    for devices in [new, old] {
        assert_eq!(
            inputs(
                System::Windows,
                &[("-list_devices", devices), ("first", first), ("second", second)]
            ),
            [
                r"-vcodec mjpeg -video_size 1280x720 -framerate 30 -f dshow -i video=@device_pnp_\\?\usb#first\global",
                r"-pixel_format nv12 -video_size 640x480 -framerate 25 -f dshow -i video=@device_pnp_\\?\usb#second\global",
            ]
        );
    }
}
