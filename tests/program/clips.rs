//! Video in and clips out, with the real ffmpeg.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::Value;

use crate::common::*;
use crate::{calm, mean_difference, names, refusal};

fn streams(folder: &Folder, name: &str) -> Vec<Value> {
    let report = succeed(
        folder
            .command("ffprobe", "-v error -count_frames -show_streams -of json")
            .arg(format!("file:{name}")),
    );
    serde_json::from_slice::<Value>(&report).unwrap()["streams"].as_array().unwrap().clone()
}

/// The red of the first pixel of each 8×8 frame.
fn reds(folder: &Folder, arguments: &str) -> Vec<u8> {
    succeed(&mut folder.oilwave(&format!("render --set script=[] --size 8x8 -o - {arguments}")))
        .into_iter()
        .step_by(8 * 8 * 4)
        .collect()
}

/// Ten frames in a second, each 20 levels redder than the one before.
const COUNTER: &str = "-f lavfi -i color=s=8x8:r=10:d=1,format=gbrp,geq=r=N*20:g=0:b=0";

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
fn a_video_plays_at_its_own_rate_and_loops() {
    let folder = Folder::new();
    let once: Vec<u8> = (0..10).map(|frame| frame * 20).collect();
    folder.ffmpeg(&format!("{COUNTER} -c:v png a.mov"));
    folder.ffmpeg("-i a.mov -lavfi split[a][b];[a]palettegen[p];[b][p]paletteuse a.gif");
    for name in ["a.mov", "a.gif"] {
        assert_eq!(reds(&folder, name), once, "{name}");
        assert_eq!(reds(&folder, &format!("{name} --duration 3")), once.repeat(3), "{name}");
        assert_eq!(
            reds(&folder, &format!("{name} --fps 20 --duration 0.3")),
            [0, 0, 20, 20, 40, 40],
            "{name}"
        );
    }
    folder.ffmpeg("-i a.mov -vf select=lt(n\\,2)+gt(n\\,5) -fps_mode vfr -c:v png varying.mkv");
    assert_eq!(reds(&folder, "varying.mkv --fps 10"), [0, 20, 20, 20, 20, 20, 120, 140, 160, 180]);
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
    for (name, codec) in [("a.mp4", "aac"), ("a.mkv", "flac"), ("a.ts", "mp2")] {
        folder.ffmpeg(&format!("-itsoffset 0.5 {COUNTER} {beep} -fps_mode passthrough -c:v libx264rgb -qp 0 -c:a {codec} {name}"));
        assert_eq!(reds(&folder, name), [0, 20, 40, 60, 80, 100, 120, 140, 160, 180], "{name}");
        succeed(&mut folder.oilwave(&format!("render {name} --duration 9.5 -o out.mp4")));
        let sound = folder.ffmpeg("-i out.mp4 -ar 8000 -f u8 -");
        let last_beep = 68_000 + sound[68_000..].iter().position(|&level| level > 170).unwrap();
        assert!(last_beep.abs_diff(72_000) < 240, "{name}: {last_beep}");
    }
}

#[test]
fn a_video_with_no_stated_length_is_measured_and_one_cut_short_is_refused() {
    let folder = Folder::new();
    folder.write("live.webm", folder.ffmpeg(&format!("{COUNTER} -f webm -")));
    assert_eq!(reds(&folder, "live.webm").len(), 10);
    folder.ffmpeg("-f lavfi -i testsrc=s=64x36:d=4 -g 1 -movflags +faststart a.mp4");
    let whole = folder.read("a.mp4");
    folder.write("a.mp4", &whole[..whole.len() / 2]);
    assert!(refusal(&mut folder.oilwave("render a.mp4 -o a.png"), 1).contains("cut short"));
}

#[test]
fn rotated_clips_are_upright_and_wide_pixels_become_square() {
    let folder = Folder::new();
    folder.ffmpeg(
        "-f lavfi -i color=blue:s=64x32:d=0.2,drawbox=w=16:h=32:c=red:t=fill,setsar=2 wide.mp4",
    );
    assert_eq!(calm(&folder, "wide.mp4", "").dimensions(), (128, 32));
    // The matrix in the track header, turned as a phone held upright turns it.
    let mut file = folder.read("wide.mp4");
    let matrix = file.windows(4).rposition(|name| name == b"tkhd").unwrap() + 44;
    file.splice(
        matrix..matrix + 20,
        [0, 0x10000, 0, -0x10000, 0].into_iter().flat_map(i32::to_be_bytes),
    );
    folder.write("phone.mp4", file);
    let picture = calm(&folder, "phone.mp4", "");
    assert!(
        picture.dimensions() == (32, 128)
            && picture[(16, 8)][0] > 200
            && picture[(16, 100)][2] > 200
    );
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
