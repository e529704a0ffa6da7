//! Video as people have it: every picture, at its time, in its colours.

use serde_json::Value;

use crate::common::*;
use crate::{calm, refusal};

pub fn streams(folder: &Folder, name: &str) -> Vec<Value> {
    let report = succeed(
        folder
            .command("ffprobe", "-v error -count_frames -show_streams -of json")
            .arg(format!("file:{name}")),
    );
    serde_json::from_slice::<Value>(&report).unwrap()["streams"].as_array().unwrap().clone()
}

/// The red of the first pixel of each 8×8 frame.
pub fn reds(folder: &Folder, arguments: &str) -> Vec<u8> {
    succeed(&mut folder.oilwave(&format!("render --set script=[] --size 8x8 -o - {arguments}")))
        .into_iter()
        .step_by(8 * 8 * 4)
        .collect()
}

/// Ten frames in a second, each 20 levels redder than the one before.
pub const COUNTER: &str = "-f lavfi -i color=s=8x8:r=10:d=1,format=gbrp,geq=r=N*20:g=0:b=0";
pub const COUNTED: [u8; 10] = [0, 20, 40, 60, 80, 100, 120, 140, 160, 180];

#[test]
fn a_video_plays_at_its_own_rate_and_loops() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{COUNTER} -c:v png a.mov"));
    folder.ffmpeg("-i a.mov -lavfi split[a][b];[a]palettegen[p];[b][p]paletteuse a.gif");
    folder.ffmpeg("-i a.mov -f apng a.png");
    let script = "from PIL import Image\nImage.open('a.png').save('a.webp', save_all=True, lossless=True, duration=100)";
    succeed(folder.command("python3", "-c").arg(script));
    let gif = folder.read("a.gif");
    folder.write("no-trailer.gif", &gif[..gif.len() - 1]);
    for name in ["a.mov", "a.gif", "a.png", "a.webp", "no-trailer.gif"] {
        assert_eq!(reds(&folder, name), COUNTED, "{name}");
        assert_eq!(reds(&folder, &format!("{name} --duration 3")), COUNTED.repeat(3), "{name}");
        assert_eq!(
            reds(&folder, &format!("{name} --fps 20 --duration 0.3")),
            [0, 0, 20, 20, 40, 40],
            "{name}"
        );
    }
    folder.ffmpeg("-i a.mov -vf select=lt(n\\,2)+gt(n\\,5) -c:v png varying.mkv");
    assert_eq!(reds(&folder, "varying.mkv --fps 10"), [0, 20, 20, 20, 20, 20, 120, 140, 160, 180]);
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
    folder.write("phone.mp4", &file);
    let picture = calm(&folder, "phone.mp4", "");
    assert!(
        picture.dimensions() == (32, 128)
            && picture[(16, 8)][0] > 200
            && picture[(16, 100)][2] > 200
    );
    // A front camera's mirror image.
    file.splice(
        matrix..matrix + 20,
        [-0x10000, 0, 0, 0, 0x10000].into_iter().flat_map(i32::to_be_bytes),
    );
    folder.write("mirror.mp4", file);
    assert!(calm(&folder, "mirror.mp4", "")[(120, 16)][0] > 200);
}

#[test]
fn a_small_video_covers_a_surface_of_another_shape_from_its_middle() {
    let folder = Folder::new();
    folder.ffmpeg("-f lavfi -i color=s=64x48:d=0.1,format=gbrp,geq=r=4*X:g=4*Y:b=0 -c:v png a.mov");
    for (size, cut) in [("128x72", [0, 6]), ("64x96", [16, 0])] {
        for (x, y, pixel) in calm(&folder, "a.mov", &format!("--size {size}")).enumerate_pixels() {
            let [red, green] =
                [2 * x + 4 * cut[0], 2 * y + 4 * cut[1]].map(|it| it.saturating_sub(1) as u8);
            assert!(is_near(pixel.0, [red, green, 0], 1), "{size} at {x}, {y}: {pixel:?}");
        }
    }
}

/// A losslessly coded counter of 60 frames at 30 a second, each 4 levels redder.
fn long_counter(folder: &Folder, more: &str) {
    let counter = "-f lavfi -i color=s=16x16:r=30:d=2,format=gbrp,geq=r=N*4:g=0:b=0";
    folder.ffmpeg(&format!("{counter} -c:v libx264rgb -qp 0 {more}"));
}

/// Which of the long counter's pictures show.
fn numbers(folder: &Folder, arguments: &str) -> Vec<u8> {
    reds(folder, arguments).iter().map(|red| red.saturating_add(2) / 4).collect()
}

#[test]
fn a_trimmed_clip_repeats_only_what_is_left_of_it() {
    let folder = Folder::new();
    long_counter(&folder, "whole.mp4");
    folder.ffmpeg("-ss 1.5 -i whole.mp4 -c copy trimmed.mp4");
    let left: Vec<_> = (45..60).collect();
    assert_eq!(numbers(&folder, "trimmed.mp4"), left);
    assert_eq!(numbers(&folder, "trimmed.mp4 --duration 2"), left.repeat(4));
}

#[test]
fn a_video_too_large_to_keep_in_memory_repeats_exactly() {
    let folder = Folder::new();
    long_counter(&folder, "-vf scale=640:480:flags=neighbor a.mkv");
    assert_eq!(numbers(&folder, "a.mkv --duration 6"), Vec::from_iter(0..60).repeat(3));
}

#[test]
fn an_uneven_video_loses_no_picture_and_no_time() {
    let folder = Folder::new();
    // A screen recording that goes quiet, and a phone whose frames come early and late.
    long_counter(
        &folder,
        "-qp 1 -bf 3 -b_strategy 0 -vf select=lt(n\\,20)+eq(mod(n\\,10)\\,9) quiet.mkv",
    );
    long_counter(
        &folder,
        "-vf settb=1/1000,setpts=PTS+16*mod(N\\,2) -r 1000 -enc_time_base 1/1000 shaky.mkv",
    );
    folder.ffmpeg("-i quiet.mkv -c copy quiet.mp4");
    folder.write("unstated.mkv", folder.ffmpeg("-i quiet.mkv -c copy -f matroska -"));
    for name in ["quiet.mkv", "quiet.mp4", "unstated.mkv"] {
        let expected = (0..60).map(|n| if n < 20 { n } else { (n + 1) / 10 * 10 - 1 });
        let mut found = numbers(&folder, name);
        // A container may hold the last picture for as long as the one before.
        assert!(found.len() < 72, "{name}");
        found.truncate(60);
        assert_eq!(found, Vec::from_iter(expected), "{name}");
    }
    let mut found = numbers(&folder, "shaky.mkv");
    found.dedup();
    assert_eq!(found, Vec::from_iter(0..60));
}

#[test]
fn an_animation_keeps_each_pictures_own_delay() {
    let folder = Folder::new();
    let script = "from PIL import Image\nfirst, *rest = [Image.new('RGB', (8, 8), (red, 0, 0)) for red in (10, 20, 30)]\n\
                  for name in ['a.gif', 'a.png', 'a.webp']: first.save(name, save_all=True, append_images=rest, lossless=True, duration=[100, 40, 360])";
    succeed(folder.command("python3", "-c").arg(script));
    for name in ["a.gif", "a.png", "a.webp"] {
        let expected = [vec![10; 5], vec![20; 2], vec![30; 18]].concat();
        assert_eq!(reds(&folder, &format!("{name} --fps 50")), expected, "{name}");
        let whole = folder.read(name);
        folder.write(name, &whole[..whole.len() - 22]);
        refusal(&mut folder.oilwave(&format!("render {name} --duration 0.02 -o b.png")), 1);
    }
}

#[test]
fn ripples_stay_smooth_over_a_slow_video() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{COUNTER} -c:v png a.mov"));
    let found = reds(&folder, "a.mov --set script=[{at=0.99,drop=[1,1]}]");
    assert_eq!(found, COUNTED.map(|red| [red; 3]).concat());
}

#[test]
fn a_change_of_size_in_mid_stream_keeps_the_time_and_the_shape() {
    let folder = Folder::new();
    let parts = [("red", "64x32"), ("lime", "128x64"), ("blue", "32x64"), ("white", "64x32")];
    for (color, size) in parts {
        folder.ffmpeg(&format!(
            "-f lavfi -i color={color}:s={size}:r=10:d=1 -c:v libvpx {color}.webm"
        ));
    }
    folder.write("list", parts.map(|(color, _)| format!("file {color}.webm\n")).concat());
    folder.ffmpeg("-f concat -i list -c copy a.webm");
    let raw = succeed(&mut folder.oilwave("render a.webm --set script=[] -o -"));
    let at = |x: usize| -> Vec<_> {
        let frames = raw.chunks(64 * 32 * 4);
        frames.map(|frame| [0, 1, 2].map(|i| frame[(16 * 64 + x) * 4 + i] / 128)).collect()
    };
    let ten_each = |colors: [[u8; 3]; 4]| colors.map(|color| [color; 10]).concat();
    assert_eq!(at(32), ten_each([[1, 0, 0], [0, 1, 0], [0, 0, 1], [1; 3]]));
    assert_eq!(at(4), ten_each([[1, 0, 0], [0, 1, 0], [0; 3], [1; 3]]));
}

#[test]
fn a_capture_plays_from_its_first_key_frame() {
    let folder = Folder::new();
    for codec in [
        "libx264",
        "libx265 -x265-params log-level=0:open-gop=0:keyint=20:scenecut=0",
        "mpeg2video -q 1",
        "mpeg4 -q 1",
    ] {
        long_counter(&folder, "in.mkv");
        folder.ffmpeg(&format!("-i in.mkv -s 64x64 -pix_fmt yuv420p -g 20 -bf 0 -sc_threshold {} -c:v {codec} whole.ts", if codec == "libx264" { 0 } else { 1_000_000_000 }));
        let whole = folder.read("whole.ts");
        folder.write("capture.ts", &whole[whole.len() / 188 / 5 * 188..]);
        let found = numbers(&folder, "capture.ts --duration 2");
        let expected = (20..60).chain(20..40);
        assert!(
            found.len() == 60 && found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
            "{codec}: {found:?}"
        );
    }
}

#[test]
fn captures_that_were_joined_play_one_after_the_other() {
    let folder = Folder::new();
    folder.ffmpeg(&format!("{COUNTER} -c:v libx264rgb -qp 0 a.ts"));
    folder.write("twice.ts", folder.read("a.ts").repeat(2));
    assert_eq!(reds(&folder, "twice.ts"), COUNTED.repeat(2));
}

#[test]
fn a_cut_file_is_refused_however_little_of_it_is_wanted() {
    let folder = Folder::new();
    let kinds = [
        "-movflags +faststart a.mp4",
        "-movflags frag_keyframe+empty_moov b.mp4",
        "c.mp4",
        "a.mkv",
        "-c:v libvpx a.webm",
        "a.avi",
        "a.flv",
        "a.wmv",
    ];
    for options in kinds {
        let name = options.rsplit(' ').next().unwrap();
        folder.ffmpeg(&format!(
            "-f lavfi -i testsrc=s=64x36:d=3 -f lavfi -i sine=d=3 -g 1 -strict -2 -ac 2 {options}"
        ));
        let render = || folder.oilwave(&format!("render {name} --duration 0.1 -o a.png"));
        succeed(&mut render());
        let whole = folder.read(name);
        for tenths in [4, 6, 7] {
            folder.write(name, &whole[..whole.len() * tenths / 10]);
            let message = refusal(&mut render(), 1);
            assert!(message.contains("cut short"), "{message}");
        }
    }
    // Between two packets.
    folder.ffmpeg("-f lavfi -i testsrc=s=8x8:d=3 -c:v rawvideo -movflags +faststart a.mov");
    let whole = folder.read("a.mov");
    folder.write("a.mov", &whole[..whole.len() - 30 * 8 * 8 * 3]);
    assert!(refusal(&mut folder.oilwave("render a.mov -o a.png"), 1).contains("cut short"));
}

#[test]
fn interlaced_video_shows_each_field_and_no_comb() {
    let folder = Folder::new();
    let fields = "-f lavfi -i color=s=32x32:r=50:d=0.2,geq=lum=16+N*20:cb=128:cr=128";
    let kinds = [
        ("top", "tff", "mpeg2video", "a.mpg"),
        ("bottom", "bff", "mpeg4", "a.avi"),
        ("top", "tff", "libx264", "a.mp4"),
    ];
    for (order, flag, codec, name) in kinds {
        let weave = format!("tinterlace=interleave_{order},setfield={flag}");
        folder.ffmpeg(&format!("{fields} -vf {weave} -flags +ildct+ilme -c:v {codec} -q 1 {name}"));
        let raw = succeed(&mut folder.oilwave(&format!("render {name} --set script=[] -o -")));
        assert_eq!(raw.len(), 10 * 32 * 32 * 4);
        // The first and the last field have a neighbour on one side only.
        for (field, frame) in (0_u32..).zip(raw.chunks(32 * 32 * 4)).skip(1).take(8) {
            let level = (field * 20 * 255 / 219) as u8;
            let rows: Vec<_> = frame.iter().step_by(32 * 4).collect();
            assert!(rows.iter().all(|row| row.abs_diff(level) < 6), "{order} {field}: {rows:?}");
        }
    }
}

#[test]
fn untagged_video_has_the_colours_that_players_give_it() {
    let folder = Folder::new();
    let kinds = [
        ("1280x64", "bt709", "libx264"),
        ("64x578", "bt709", "libx264"),
        ("720x576", "bt601", "libx264"),
        ("1280x64", "bt601", "libvpx"),
    ];
    for (size, matrix, codec) in kinds {
        let convert =
            format!("scale=out_color_matrix={matrix},format=yuv420p,setparams=colorspace=unknown");
        folder.ffmpeg(&format!(
            "-f lavfi -i color=0x20c040:s={size}:d=0.1,format=rgb24 -vf {convert} -c:v {codec} a.mkv"
        ));
        let found = calm(&folder, "a.mkv", "")[(9, 9)].0;
        assert!(is_near(found, [32, 192, 64], 3), "{size}: {found:?}");
    }
}

#[test]
fn hdr_and_wide_gamut_video_keep_their_colours_and_their_highlights() {
    let folder = Folder::new();
    // From light, with 1 at white, to the stored level.
    let hlg = |light: f64| match (light * 0.203).powf(1.0 / 1.2) {
        scene if scene < 1.0 / 12.0 => (3.0 * scene).sqrt(),
        scene => 0.17883277 * (12.0 * scene - 0.28466892).ln() + 0.55991073,
    };
    let pq = |light: f64| {
        let y = (light * 0.0203).powf(2610.0 / 16384.0);
        ((3424.0 + 2413.0 * 32.0 * y) / (4096.0 + 2392.0 * 32.0 * y)).powf(2523.0 / 32.0)
    };
    let srgb = |light: f64| 1.055 * light.powf(1.0 / 2.4) - 0.055;
    // sRGB's (208, 48, 32) in each set of primaries.
    let (in_2020, in_p3) = ([0.4061, 0.0709, 0.0259], [0.5240, 0.0495, 0.0261]);
    let kinds = [
        ("arib-std-b67", "bt2020", hlg as fn(f64) -> f64, in_2020),
        ("smpte2084", "bt2020", pq, in_2020),
        ("iec61966-2-1", "smpte432", srgb, in_p3),
    ];
    for (transfer, primaries, encode, red) in kinds {
        let stripes = [red, [1.0; 3], [2.0; 3], [0.0331; 3]];
        let pixel = |at: usize| stripes[at % 64 / 16].map(|light| (encode(light) * 65535.0) as u16);
        let raw: Vec<_> = (0..64 * 16 * 2).flat_map(pixel).flat_map(u16::to_le_bytes).collect();
        folder.write("raw", raw);
        folder.ffmpeg(&format!(
            "-f rawvideo -pix_fmt rgb48le -s 64x16 -i raw -vf scale=out_color_matrix=bt2020,format=yuv420p10le,\
             setparams=colorspace=bt2020nc:color_trc={transfer}:color_primaries={primaries} -colorspace bt2020nc \
             -color_trc {transfer} -color_primaries {primaries} -c:v libx264 -qp 0 a.mp4"
        ));
        let picture = calm(&folder, "a.mp4", "");
        let [red, white, brighter, grey] = [8, 24, 40, 56].map(|x| picture[(x, 8)].0);
        assert!(
            is_near(red, [208, 48, 32], 4)
                && is_near(white, [247; 3], 8)
                && is_near(grey, [51; 3], 3),
            "{transfer}: {red:?} {white:?} {grey:?}"
        );
        assert!(primaries != "bt2020" || brighter[1] > white[1] + 6, "{brighter:?}");
    }
}

#[test]
fn transparent_video_shows_the_background() {
    let folder = Folder::new();
    for options in
        ["libvpx-vp9 a.webm", "libvpx -auto-alt-ref 0 b.webm", "prores_ks a.mov", "qtrle b.mov"]
    {
        let halves = "color=red:s=64x64:d=0.1,format=yuva420p,geq=lum=p(X\\,Y):a=255*gte(X\\,32)";
        folder.ffmpeg(&format!("-f lavfi -i {halves} -c:v {options}"));
        let picture =
            calm(&folder, options.rsplit(' ').next().unwrap(), "--set background=#00ff00");
        assert!(
            is_near(picture[(8, 8)].0, [0, 255, 0], 3)
                && is_near(picture[(56, 8)].0, [255, 0, 0], 6),
            "{options}"
        );
    }
}

#[test]
fn remuxed_and_raw_streams_and_a_second_grey_track_lose_nothing() {
    let folder = Folder::new();
    long_counter(&folder, "-qp 1 -bf 3 -b_strategy 0 a.mp4");
    for options in
        ["-c copy a.avi", "-q 1 a.mjpeg", "-map 0 -map 0 -filter:v:1 format=gray -c:v ffv1 a.mkv"]
    {
        folder.ffmpeg(&format!("-i a.mp4 {options}"));
        let mut found = numbers(&folder, options.rsplit(' ').next().unwrap());
        found.dedup();
        assert!(
            found.len() >= 58 + 2 * usize::from(!options.contains("mjpeg"))
                && found.last() == Some(&59),
            "{options}: {found:?}"
        );
    }
}
