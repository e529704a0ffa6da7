//! Motion, takes, transparency and quality.

use image::RgbaImage;

use crate::common::*;
use crate::{mean_difference, refusal};

/// Two seconds of a patterned floor, with the filters `more` and a camera's noise.
fn film(folder: &Folder, more: &str) {
    let floor = "color=gray:s=320x180:r=30:d=2,geq=lum=110+45*sin(X/7)*sin(Y/5)+30*gt(X\\,200):cb=128:cr=128";
    folder.ffmpeg(&format!("-f lavfi -i {floor}[a];color=0x202020:s=24x36:r=30:d=2[b];[a][b]overlay={more},noise=alls=18:allf=t -crf 20 room.mp4"));
}

/// The grid's width and the heights, with waves that die before they get far.
fn stirred(folder: &Folder, more: &str) -> (usize, Vec<f32>) {
    let water = "--set resolution.cells=90 --set algorithms.classic.atten=0.8 --set algorithms.classic.reach=0.1";
    succeed(&mut folder.oilwave(&format!("render --set motion.source=room.mp4 --algorithm classic --look clear --things= --size 160x90 {water} -o a.png --heights a.pfm {more}")));
    folder.heights("a.pfm")
}

#[test]
fn ripples_follow_a_walker_through_the_corners_and_the_mirror_at_any_frame_rate() {
    let folder = Folder::new();
    // At the end the walker is at (0.35, 0.25).
    film(&folder, "40+40*t:27");
    let cases = [
        ("", [0.35, 0.25]),
        ("--set motion.mirror=true", [0.65, 0.25]),
        ("--set motion.corners=[[1,0],[1,1],[0.5,1],[0.5,0]]", [0.875, 0.35]),
    ];
    for (more, [x, y]) in cases {
        let (width, heights) = stirred(&folder, &format!("--duration 1.5 {more}"));
        let [mut near, mut far] = [0.0_f32; 2];
        for (index, height) in heights.iter().enumerate() {
            let distance =
                ((index % width) as f32 / 160.0 - x).hypot((index / width) as f32 / 90.0 - y);
            near = near.max(if distance < 0.1 { height.abs() } else { 0.0 });
            far = far.max(if distance > 0.3 { height.abs() } else { 0.0 });
        }
        assert!(near > 0.03 && far < 0.01 * near, "{more}: {near} and {far}");
    }
    assert_eq!(
        stirred(&folder, "--duration 1.5 --fps 60"),
        stirred(&folder, "--duration 1.5 --fps 14")
    );
}

#[test]
fn a_video_that_stirs_itself_has_its_ripples_where_its_walker_is_in_a_loop_too() {
    let folder = Folder::new();
    film(&folder, "20+140*t:72");
    let water = "--set algorithms.classic.atten=0.8 --set algorithms.classic.reach=0.1 --set resolution.cells=90";
    succeed(&mut folder.oilwave(&format!(
        "render room.mp4 --set motion.source=room.mp4 {water} --loop -o a.png --heights a.pfm"
    )));
    // The walker ends at 0.96.
    let (width, heights) = folder.heights("a.pfm");
    let highest =
        (0..heights.len()).max_by(|&a, &b| heights[a].abs().total_cmp(&heights[b].abs())).unwrap();
    assert!(highest % width > 135, "{}", highest % width);
}

#[test]
fn noise_and_changes_of_exposure_make_no_waves() {
    let folder = Folder::new();
    for change in [
        "null",
        "eq=brightness=0.25*gt(t\\,1):eval=frame",
        "lutyuv=y=val*1.45:enable=gt(t\\,1)",
        "lutyuv=y=val*0.3:enable=gt(t\\,1)",
        "eq=gamma=1+t:eval=frame",
    ] {
        film(&folder, &format!("100:60,{change}"));
        assert!(stirred(&folder, "--duration 1.2").1.iter().all(|&it| it == 0.0), "{change}");
    }
}

#[test]
fn timed_points_and_sizes_do_what_the_plain_forms_do() {
    let folder = Folder::new();
    let heights = |script: &str, more: &str| {
        folder.write("take.toml", format!("\u{feff}[[script]]\r\n{script}"));
        succeed(&mut folder.oilwave(&format!("render --script take.toml --algorithm classic --look clear --things= --size 64x64 --duration 1 -o a.png --heights a.pfm {more}")));
        folder.heights("a.pfm").1
    };
    let plain = heights(
        "at = 0.25\nstroke = [[0.1, 0.5], [0.9, 0.5]]\nseconds = 0.5",
        "--set algorithms.classic.radius=0.06",
    );
    let timed = heights(
        "at = 0.2\nsize = 2\nstroke = [[0.1, 0.5, 0.05], [0.3, 0.5, 0.175], [0.9, 0.5, 0.55]]",
        "",
    );
    assert!(
        plain.iter().zip(timed).all(|(a, b)| (a - b).abs() < 1e-3)
            && plain.iter().any(|it| it.abs() > 0.5)
    );
    assert!(
        heights("drop = [0.5, 0.5]\n[[script]]\nat = 0.5\ncalm = true", "")
            .iter()
            .all(|&it| it == 0.0)
    );

    for (text, words) in [
        (
            "[[script]]\nstroke = [[0, 0, 1], [1, 1, 0.5]]",
            "take.toml:2: `script.0.stroke`: its times",
        ),
        ("[[script]]\nstroke = [[0, 0, 0], [1, 1]]", "every point"),
        ("[[script]]\nstroke = [[0, 0, 0]]\nseconds = 1", "times of their own"),
        ("[[script]]\ndrop = [0, 0]\nsize = 0", "over 0"),
        ("speed = 2", "has no [[script]]"),
    ] {
        folder.write("take.toml", text);
        let message = refusal(&mut folder.oilwave("render --script take.toml -o a.png"), 1);
        assert!(message.contains(words), "{message}");
    }
    for (more, words) in [
        ("camera:0", "only in the window"),
        ("--set motion.source=a.png", "neither a video nor a camera"),
        ("--set motion.corners=[[0,0],[1,1],[1,0],[0,1]]", "go round"),
    ] {
        assert!(
            refusal(&mut folder.oilwave(&format!("render -o b.png {more}")), 1).contains(words)
        );
    }
}

#[test]
fn alpha_returns_through_every_output_that_holds_it() {
    let folder = Folder::new();
    let alpha = |x: u32, y: u32| {
        if y < 8 {
            0
        } else if x.abs_diff(y) < 3 {
            255
        } else {
            (x * 4) as u8
        }
    };
    let logo = RgbaImage::from_fn(63, 41, |x, y| [240, 120, 30, alpha(x, y)].into());
    logo.save(folder.path("logo.png")).unwrap();
    let render = |more: &str| {
        succeed(&mut folder.oilwave(&format!(
            "render logo.png --set background=#00000000 --duration 0.2 --fps 20 {more}"
        )))
    };
    let worst = |a: &[u8], b: &[u8], channel: usize, least_alpha: u8| {
        assert_eq!(a.len(), b.len());
        a.chunks(4)
            .zip(b.chunks(4))
            .filter(|(a, _)| a[3] >= least_alpha)
            .map(|(a, b)| a[channel].abs_diff(b[channel]))
            .max()
            .unwrap()
    };
    let calm = render("--set script=[] -o -");
    assert_eq!(
        [0, 1, 2, 3].map(|it| worst(&logo, &calm[..logo.len()], it, 64) <= 2 * u8::from(it < 3)),
        [true; 4]
    );
    let rippled = render("--set script=[{drop=[0.35,0.45]}] -o -");
    assert!(worst(&calm, &rippled, 3, 0) > 20);
    for (name, decoder) in [("%02d.png", ""), ("a.webm", "-c:v libvpx-vp9"), ("a.mov", "")] {
        render(&format!("--set script=[{{drop=[0.35,0.45]}}] -o {name}"));
        let back = folder.ffmpeg(&format!("{decoder} -i {name} -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgba -f rawvideo -"));
        let colors = |pixels: &[u8]| {
            Vec::from_iter(
                pixels.iter().enumerate().filter(|(at, _)| rippled[at | 3] > 64).map(|it| *it.1),
            )
        };
        assert!(
            worst(&rippled, &back, 3, 0) <= 2
                && mean_difference(&colors(&rippled), &colors(&back)) < 3.0,
            "{name}"
        );
    }
    render("--set script=[] -o a.webm");
    let outlined = folder.ffmpeg("-c:v libvpx-vp9 -i a.webm -pix_fmt rgba -f rawvideo -");
    assert!(worst(&calm, &outlined, 2, 64) < 12, "the outline keeps its colour");
    render("--set script=[] -o a.jpg");
    assert!(is_near(folder.picture("a.jpg")[(30, 1)].0, [0; 3], 8));
}

#[test]
fn best_is_closer_to_a_much_larger_render_and_keeps_calm_water_exact() {
    let folder = Folder::new();
    folder.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(0.5 + 0.5 * sin(150.0 * p / iResolution.x), 0, 1); }");
    let render = |more: &str| {
        succeed(&mut folder.oilwave(&format!(
            "render --duration 0.3 --fps 4 --set resolution.cells=45 --algorithm water {more} -o -"
        )))
    };
    let large = render("a.glsl --size 640x360");
    let shrunk = (0..160 * 90 * 4).map(|at| {
        let block = (0..16).map(|i| {
            u32::from(large[((at / 640 * 4 + i / 4) * 640 + at / 4 % 160 * 4 + i % 4) * 4 + at % 4])
        });
        ((block.sum::<u32>() + 8) / 16) as u8
    });
    let shrunk: Vec<_> = shrunk.collect();
    let [normal, best] = ["normal", "BEST"].map(|it| {
        mean_difference(&shrunk, &render(&format!("a.glsl --size 160x90 --quality {it}")))
    });
    assert!(best < 0.6 * normal, "{best} against {normal}");
    let calm = |quality| {
        render(&format!("--look clear --things= --size 160x90 --set script=[] --quality {quality}"))
    };
    assert_eq!(calm("best"), calm("draft"));
}

#[test]
fn a_scaled_scene_is_drawn_small_and_fills_the_surface() {
    let folder = Folder::new();
    folder.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(iResolution.xy, 255.0 * p.x / iResolution.x, 1) / 255.0; }");
    folder.write("a.toml", "script = []\nscenes = [{ source = 'a.glsl', scale = 0.25 }]");
    succeed(&mut folder.oilwave("render --config a.toml --size 200x100 --duration 0.1 -o a.png"));
    assert!(is_near(folder.picture("a.png")[(150, 50)].0, [50, 25, 192], 1));
}
