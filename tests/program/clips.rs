//! Clips out, with the real ffmpeg.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::common::*;
use crate::video::{COUNTED, COUNTER, reds, streams};
use crate::{calm, mean_difference, names, refusal};

#[test]
fn each_container_has_the_frames_and_the_colour_even_at_an_odd_size() {
    let folder = Folder::new();
    let color = [200, 60, 30];
    folder.save("flat.png", &plain([65, 37], color));
    for (name, width, format) in
        [("a.mp4", 66, "yuv420p"), ("a.webm", 65, "yuv420p"), ("a.gif", 65, "bgra")]
    {
        succeed(&mut folder.oilwave(&format!(
            "render flat.png --set script=[] --duration 0.8 --fps 25 -o {name}"
        )));
        let video = &streams(&folder, name)[0];
        assert!(
            video["nb_read_frames"] == "20"
                && video["r_frame_rate"] == "25/1"
                && video["width"] == width
                && video["pix_fmt"] == format,
            "{video}"
        );
        assert!(
            name == "a.gif" || (video["color_space"] == "bt709" && video["color_range"] == "tv"),
            "{video}"
        );
        let pixels = folder.ffmpeg(&format!("-i {name} -pix_fmt rgb24 -f rawvideo -"));
        assert!(
            pixels.as_chunks().0.iter().all(|&pixel| is_near(pixel, color, 3)),
            "{name}: {:?}",
            &pixels[..3]
        );
        assert!(is_near(calm(&folder, name, "")[(9, 9)].0, color, 3), "{name}");
    }
}

#[test]
fn numbered_raw_and_still_outputs_hold_the_same_frames() {
    let folder = Folder::new();
    let [raw, ..] = ["-", "frames/%04d.png", "100%done.png"].map(|output| {
        succeed(&mut folder.oilwave(&format!("render --size 64x36 --duration 0.1 -o {output}")))
    });
    let numbered = (1..=6).flat_map(|frame| {
        image::DynamicImage::from(folder.picture(&format!("frames/{frame:04}.png")))
            .into_rgba8()
            .into_raw()
    });
    assert!(numbered.eq(raw) && std::fs::read_dir(folder.path("frames")).unwrap().count() == 6);
    assert_eq!(folder.read("100%done.png"), folder.read("frames/0006.png"));
}

#[test]
fn a_clip_from_a_video_keeps_its_length_rate_and_sound() {
    let folder = Folder::new();
    folder
        .ffmpeg("-f lavfi -i testsrc=s=64x36:r=30000/1001:d=1.001 -f lavfi -i sine=d=1.001 a.mp4");
    for (name, more, frames, seconds) in [
        ("b.mp4", "", "30", 1.0),
        ("b.webm", "", "30", 1.0),
        ("c.mp4", "--duration 2.5", "75", 2.5),
    ] {
        succeed(&mut folder.oilwave(&format!("render a.mp4 -o {name} {more}")));
        let video = &streams(&folder, name)[0];
        assert!(
            video["nb_read_frames"] == frames && video["r_frame_rate"] == "30000/1001",
            "{video}"
        );
        let sound = folder.ffmpeg(&format!("-i {name} -ar 8000 -f u8 -"));
        assert!((sound.len() as f64 / 8000.0 - seconds).abs() < 0.06, "{name}: {}", sound.len());
        assert!(sound[sound.len() - 1000..].iter().any(|&level| level > 138));
    }
}

#[test]
fn sound_stays_with_a_looping_picture_whatever_its_own_start_and_length() {
    let folder = Folder::new();
    // The picture is from 0.5 s to 1.5 s, and a beep goes with its first frame.
    let beep = "-f lavfi -i aevalsrc=between(t\\,0.5\\,0.6)*sin(3000*t):d=1.8";
    folder.ffmpeg(&format!("{COUNTER} -c:v libx264rgb -qp 0 picture.mkv"));
    for (name, codec) in [("a.mp4", "aac"), ("a.mkv", "flac"), ("a.ts", "mp2")] {
        folder
            .ffmpeg(&format!("-itsoffset 0.5 -i picture.mkv {beep} -c:v copy -c:a {codec} {name}"));
        assert_eq!(reds(&folder, name), COUNTED, "{name}");
        succeed(&mut folder.oilwave(&format!("render {name} --duration 9.5 -o out.mp4")));
        let sound = folder.ffmpeg("-i out.mp4 -ar 8000 -f u8 -");
        let last_beep = 68_000 + sound[68_000..].iter().position(|&level| level > 170).unwrap();
        assert!(last_beep.abs_diff(72_000) < 240, "{name}: {last_beep}");
    }
}

#[test]
fn a_broadcasts_sound_runs_on_through_a_change_of_channels_and_past_an_empty_track() {
    let folder = Folder::new();
    let tracks = "-f lavfi -i sine=d=1:r=48000 -map 0 -map 1 -map 1";
    for (name, channels, start) in [("a.ts", 2, 0), ("b.ts", 6, 1)] {
        folder.ffmpeg(&format!("{COUNTER} {tracks} -c:v libx264rgb -c:a ac3 -ac {channels} -output_ts_offset {start} {name}"));
    }
    let both = [folder.read("a.ts"), folder.read("b.ts")].concat();
    let is_first_track = |packet: &[u8]| (packet[1] & 0x1f, packet[2]) == (1, 1);
    folder.write(
        "both.ts",
        both.chunks(188).filter(|it| !is_first_track(it)).collect::<Vec<_>>().concat(),
    );
    succeed(&mut folder.oilwave("render both.ts --set script=[] -o out.mp4"));
    let sound = folder.ffmpeg("-i out.mp4 -ac 1 -ar 8000 -f u8 -");
    assert!(
        sound.len().abs_diff(16_000) < 1700
            && sound[12_000..13_000].iter().any(|&level| level > 132),
        "{}",
        sound.len()
    );
}

#[test]
fn sound_has_no_click_where_a_video_or_a_loop_starts_again() {
    let folder = Folder::new();
    // The wave is at its crest where the sound starts, and in a trough where it ends.
    for seconds in [1.0, 0.96] {
        let tone =
            format!("-f lavfi -i aevalsrc=0.8*cos(2*PI*62.5*t+PI*t*0.04):s=48000:d={seconds}");
        folder.ffmpeg(&format!("{COUNTER} {tone} -c:v png -c:a pcm_s16le a.mov"));
        for more in ["--duration 3.5", "--loop", "--loop --duration 1.7"] {
            succeed(&mut folder.oilwave(&format!("render a.mov --set script=[] -o b.mp4 {more}")));
            let sound = folder.ffmpeg("-i b.mp4 -f f32le -");
            let mut sound: Vec<_> =
                sound.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
            if more.contains("loop") {
                sound.push(sound[0]);
            } else {
                sound = sound[2000..160_000].to_vec();
            }
            let jump = sound.windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max);
            assert!((0.005..0.03).contains(&jump), "{seconds} s, {more}: {jump}");
        }
    }
}

#[test]
fn a_loops_seam_is_no_larger_than_its_other_steps() {
    let folder = Folder::new();
    folder.save("a.png", &plain([64, 36], [90, 120, 150]));
    folder.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime * 0.3); }");
    folder.ffmpeg("-f lavfi -i color=s=64x36:r=30:d=2,geq=lum=20+N*3:cb=128:cr=128 a.mp4");
    let cases = [
        "a.png --duration 1.3",
        "a.png --duration 0.77 --set rain.rate=9 --set speed=0.7",
        "a.glsl --duration 1.5",
        "a.mp4",
        "a.png --set script=[{at=0,drop=[0.5,0.5]}]",
        "a.png --duration 1.2 --look oil --set script=[{at=0,stroke=[[0.2,0.2],[0.8,0.7]],seconds=0.4}]",
    ];
    for arguments in cases {
        let steps = |more: &str| {
            let raw = succeed(&mut folder.oilwave(&format!(
                "render --size 64x36 --fps 30 --set resolution.cells=72 -o - {arguments} {more}"
            )));
            let frames: Vec<_> = raw.chunks(64 * 36 * 4).collect();
            let within =
                frames.windows(2).map(|pair| mean_difference(pair[0], pair[1])).fold(0.0, f64::max);
            (mean_difference(frames[frames.len() - 1], frames[0]), within)
        };
        let ((seam, within), (cut, _)) = (steps("--loop"), steps(""));
        assert!(
            seam <= within && (arguments.contains("png") || cut > 2.0 * seam),
            "{arguments}: seam {seam}, within {within}, without --loop {cut}"
        );
    }
}

#[test]
fn awkward_names_are_just_names() {
    let folder = Folder::new();
    folder.ffmpeg("-f lavfi -i testsrc=s=32x32:d=0.2 -f lavfi -i sine=d=0.2 a.mp4");
    for name in ["-i x", "concat:a|b", "50%d; $(x) 'q'", "水面"] {
        let scene = format!("{name}.mov");
        folder.write(&scene, folder.read("a.mp4"));
        for output in [format!("{name}.mp4"), format!("{name}.gif")] {
            succeed(folder.oilwave("render --output").args([&output, "--", &scene]));
            assert_eq!(streams(&folder, &output)[0]["nb_read_frames"], "5", "{output}");
        }
    }
}

#[test]
fn a_scene_never_opens_a_network_address() {
    let (folder, listener) = (Folder::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    listener.set_nonblocking(true).unwrap();
    let address = format!("http://{}/a.ts", listener.local_addr().unwrap());
    folder.write(
        "list.m3u8",
        format!("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n"),
    );
    for scene in [&address, "list.m3u8"] {
        refusal(&mut folder.oilwave(&format!("render {scene} -o a.png")), 1);
        assert!(listener.accept().is_err());
    }
}

#[test]
fn a_missing_or_dying_ffmpeg_or_a_full_disk_is_explained_and_changes_no_file() {
    let folder = Folder::new();
    folder.write("a.mp4", "older");
    folder.write("bin/ffmpeg", "#!/bin/sh\necho 'the encoder caught fire' >&2\nexit 3");
    std::fs::set_permissions(folder.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    for (path, words) in [("nowhere", "apt install ffmpeg"), ("bin", "the encoder caught fire")] {
        let message = refusal(
            folder.oilwave("render --size 320x180 -o a.mp4").env("PATH", folder.path(path)),
            1,
        );
        assert!(message.contains(words), "{message}");
    }
    // A limit on the size of files fails a write just as a full disk does.
    for output in ["a.mp4", "a.png", "a%d.png", "a.gif", "a.webm"] {
        let script = format!(
            "trap '' XFSZ; ulimit -f 8; exec \"$0\" render --size 320x180 --duration 0.3 -o {output}"
        );
        let mut command = folder.command("sh", "-c");
        let message = refusal(
            command
                .args([&script, env!("CARGO_BIN_EXE_oilwave")])
                .env("MESA_SHADER_CACHE_DISABLE", "true"),
            1,
        );
        assert!(message.contains("File too large"), "{message}");
    }
    assert!(folder.read("a.mp4") == b"older" && names(&folder) == ["a.mp4", "bin"]);
}

#[test]
fn ctrl_c_or_a_closed_pipe_leaves_no_file_and_no_child() {
    let folder = Folder::new();
    folder.ffmpeg("-f lavfi -i testsrc=s=320x180:d=1 in.mp4");
    folder.write("out.mp4", "older");
    for (output, processes, is_interrupted) in
        [("out.mp4", 2, true), ("-", 1, true), ("-", 1, false)]
    {
        let mut command = folder.oilwave(&format!("render in.mp4 --duration 5000 -o {output}"));
        let mut render =
            Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        let mut pipe = render.0.stdout.take();
        if output == "-" {
            pipe.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
        }
        let mut children = Vec::new();
        wait_until("ffmpeg runs", || {
            let listed =
                std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", render.0.id()))
                    .unwrap();
            children = listed
                .split_whitespace()
                .map(|id| std::path::Path::new("/proc").join(id))
                .collect();
            children.len() == processes
        });
        if is_interrupted {
            render.signal("INT")
        } else {
            pipe = None
        }
        assert_eq!(render.code(), Some(1));
        let message = std::io::read_to_string(render.0.stderr.take().unwrap()).unwrap();
        assert!(
            message.contains(if pipe.is_some() { "interrupted" } else { "Broken pipe" }),
            "{message}"
        );
        assert!(children.iter().all(|child| !child.exists()));
        assert!(folder.read("out.mp4") == b"older" && names(&folder) == ["in.mp4", "out.mp4"]);
    }
}

#[test]
fn the_wind_closes_in_a_loop() {
    let folder = Folder::new();
    let arguments = "render --look pond --things= --set script=[] --set resolution.cells=64 --size 96x64 --duration 2 --fps 20 --loop -o -";
    let bytes = succeed(&mut folder.oilwave(arguments));
    let frames: Vec<_> = bytes.chunks(96 * 64 * 4).collect();
    let change = |from: usize| mean_difference(frames[from], frames[(from + 1) % 40]);
    assert!(change(20) > 0.5 && change(39) < 1.3 * change(20), "{} and {}", change(20), change(39));
}
