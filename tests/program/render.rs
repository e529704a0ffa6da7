//! Stills, heights, `bench`, `init` and the shortest example.

use crate::common::*;
use crate::{calm, mean_difference, names};

const SCRIPT: &str = "resolution.cells = 90\nrain.rate = 5\nscript = [
    { at = 0.5, drop = [0.3, 0.4], weight = 2 },
    { at = 0.21, stroke = [[0.1, 0.5], [0.5, 0.3], [0.9, 0.8]], seconds = 0.63 }]";

fn heights(folder: &Folder, arguments: &str) -> (usize, Vec<f32>) {
    succeed(&mut folder.oilwave(&format!("render a.png -o out.jpg --heights h.pfm {arguments}")));
    folder.heights("h.pfm")
}

fn folder_with(config: &str) -> Folder {
    let folder = Folder::new();
    folder.write("config/oilwave.toml", config);
    folder.save("a.png", &plain([160, 90], [90, 120, 150]));
    folder
}

#[test]
fn a_script_gives_the_same_heights_at_any_frame_rate_and_size() {
    let folder = folder_with(SCRIPT);
    let expected = heights(&folder, "--duration 1 --size 640x360");
    assert!(expected.1.iter().any(|h| h.abs() > 0.5));
    for arguments in ["--fps 24", "--fps 144", "--fps 1", "--size 3840x2160"] {
        assert!(heights(&folder, &format!("--duration 1 {arguments}")) == expected, "{arguments}");
    }
    assert!(heights(&folder, "--duration 1 --set seed=1") != expected);
}

#[test]
fn a_drop_lands_in_the_first_step_that_ends_after_its_time() {
    let folder = folder_with("resolution.cells = 90\nscript = [{ at = 0.5, drop = [0.25, 0.1] }]");
    assert!(heights(&folder, "--duration 0.5").1.iter().all(|&h| h == 0.0));
    for arguments in [
        "--duration 0.5167",
        "--duration 0.5083 --fps 120 --set speed=2",
        "--duration 0.0167 --set script.0.at=0",
    ] {
        let (width, found) = heights(
            &folder,
            &format!("{arguments} --set algorithms.classic={{radius=0.05,strength=1}}"),
        );
        assert!((found[9 * width + 40] - 0.933686).abs() < 1e-5, "{arguments}");
    }
}

#[test]
fn the_demo_plays_from_an_empty_folder_and_gives_the_same_bytes_each_time() {
    let folder = Folder::new();
    for name in ["1.png", "2.png"] {
        succeed(&mut folder.oilwave(&format!("render --size 320x180 --output {name}")));
    }
    assert_eq!(names(&folder), ["1.png", "2.png"]);
    assert_eq!(folder.read("1.png"), folder.read("2.png"));
    succeed(&mut folder.oilwave("render --size 320x180 --set script=[] --output calm.png"));
    assert!(mean_difference(&folder.picture("1.png"), &folder.picture("calm.png")) > 2.0);
}

#[test]
fn a_tap_shows_on_every_shipped_scene_and_each_algorithm_looks_its_own() {
    let folder = Folder::new();
    succeed(&mut folder.oilwave("init ."));
    for (scene, seconds) in ["pool.jpg", "pebbles.jpg", "sand.glsl"]
        .into_iter()
        .flat_map(|scene| [(scene, 0.3), (scene, 2.0)])
    {
        let render = |more: &str| {
            succeed(&mut folder.oilwave(&format!(
                "render assets/{scene} --size 480x270 --fps 10 --duration {seconds} -o - {more}"
            )))
        };
        let last = |frames: Vec<u8>| frames[frames.len() - 480 * 270 * 4..].to_vec();
        let tapped = ["classic", "toy", "water"]
            .map(|name| format!("--algorithm {name} --set script=[{{drop=[0.5,0.5]}}]"));
        let pictures: Vec<_> = tapped
            .iter()
            .map(String::as_str)
            .chain(["--set script=[]"])
            .map(render)
            .map(last)
            .collect();
        for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let apart =
                pictures[a].iter().zip(&pictures[b]).filter(|(a, b)| a.abs_diff(**b) > 16).count();
            assert!(apart > 600, "{scene} at {seconds} s, {a} and {b}: {apart}");
        }
    }
}

#[test]
fn a_scene_names_its_algorithm_unless_the_command_line_does() {
    let folder = folder_with("[[scenes]]\nsource = '../a.png'\nalgorithm = 'Toy'");
    let render =
        |more: &str| succeed(&mut folder.oilwave(&format!("render --duration 0.2 -o - {more}")));
    assert!(
        render("") == render("a.png --algorithm toy")
            && render("--algorithm classic") == render("a.png")
            && render("") != render("a.png")
    );
}

#[test]
fn a_mask_lies_where_its_scene_does() {
    let folder =
        folder_with("rain.rate = 200\n[[scenes]]\nsource = '../a.png'\nmask = '../land.png'");
    folder.save(
        "land.png",
        &image::RgbImage::from_fn(32, 18, |x, _| [if x < 12 { 0 } else { 255 }; 3].into()),
    );
    succeed(&mut folder.oilwave("render --size 90x90 --duration 1 -o out.png"));
    // Covering cuts 35 pixels from each side, so the shore is at 60 - 35.
    let picture = folder.picture("out.png");
    let is_still = |x| (0..90).all(|y| picture.get_pixel(x, y).0 == [90, 120, 150]);
    assert!((0..25).all(is_still) && !(27..90).any(is_still));
}

#[test]
fn the_bars_of_a_contained_scene_are_land() {
    let folder = folder_with("rain.rate = 200\n[[scenes]]\nsource = '../a.png'\nfit = 'contain'");
    succeed(&mut folder.oilwave("render --size 90x90 --duration 1 -o out.png"));
    let picture = folder.picture("out.png");
    let is_plain = |y| (0..90).all(|x| picture[(x, y)] == picture[(0, y)]);
    assert!((0..19).chain(71..90).all(is_plain) && !(22..68).any(is_plain));
}

#[test]
fn a_glsl_scene_gets_shadertoys_inputs() {
    let folder = Folder::new();
    folder.write("lib/half.txt", "const float HALF = 0.5;");
    folder.write("s.GLSL", "\u{feff}#include \"lib/half.txt\" // 半\r\nvoid mainImage(out vec4 c, in vec2 p) {\r\n c.rgb = vec3(iTime * HALF + iMouse.x, float(iFrame) / 255.0, step(iResolution.y * HALF, p.y)); }");
    succeed(&mut folder.oilwave(
        "render s.GLSL --set script=[] --set window.size=40x30 --duration 0.4 --fps 50 -o out.png",
    ));
    let picture = folder.picture("out.png");
    assert_eq!(
        (picture.dimensions(), picture[(0, 0)].0, picture[(0, 29)].0),
        ((40, 30), [51, 19, 255], [51, 19, 0])
    );
}

#[test]
fn init_writes_working_files_and_overwrites_none() {
    let folder = Folder::new();
    folder.write("glsl/looks/clear.glsl", "vec4 look(vec2 p) { return vec4(1, 0, 0, 1); }");
    let said = String::from_utf8(succeed(&mut folder.oilwave("init ."))).unwrap();
    assert!(said.contains("kept 1") && said.contains("run `oilwave`"), "{said}");
    assert!(
        folder.path("glsl/algorithms/toy.glsl").exists()
            && folder.path("glsl/include/look.glsl").exists()
            && !folder.path("glsl/simulation").exists()
    );
    for config in ["oilwave", "unity"] {
        assert_eq!(
            calm(&folder, "assets", &format!("--size 8x8 --config config/{config}.toml")),
            plain([8, 8], [255, 0, 0])
        );
    }
}

#[test]
fn bench_prints_one_json_object() {
    let report: serde_json::Value = serde_json::from_slice(&succeed(
        &mut Folder::new().oilwave("bench --size 64x36 --duration 0.5 --json"),
    ))
    .unwrap();
    let [mean, p50, p99] = ["mean_ms", "p50_ms", "p99_ms"].map(|key| report[key].as_f64().unwrap());
    assert!(report["frames"] == 30 && report["renderer"].is_string() && mean > 0.0 && p50 <= p99);
}

#[test]
fn the_shortest_example_ripples_its_checkerboard() {
    let folder = Folder::new();
    succeed(&mut folder.command(example("shortest"), ""));
    let picture = folder.picture("ripples.png");
    let rippled = picture
        .pixels()
        .filter(|pixel| ![[20, 90, 140], [90, 190, 210]].contains(&pixel.0))
        .count();
    assert!((5000..150_000).contains(&rippled), "{rippled}");
}
