//! Changes in scripts, `--start`, and the length of a script's clip.

use crate::common::*;
use crate::{mean_difference, refusal};

/// The first TOML block of a page after `heading`.
fn recipe<'a>(page: &'a str, heading: &str) -> &'a str {
    let block = page.split(heading).nth(1).unwrap().split("```toml\n").nth(1).unwrap();
    block.split("```").next().unwrap()
}

#[test]
fn the_manuals_logo_starts_hidden_in_a_storm_and_ends_clean() {
    let (folder, page) = (Folder::new(), include_str!("../../docs/clips.md"));
    let is_ink = |x: u32, y: u32| {
        (20..70).contains(&x) && (20..70).contains(&y) && (x / 5 + y / 10).is_multiple_of(2)
    };
    image::RgbaImage::from_fn(90, 90, |x, y| [200, 40, 40, 255 * u8::from(is_ink(x, y))].into())
        .save(folder.path("logo.png"))
        .unwrap();
    folder.write("logo.toml", recipe(page, "## A logo that comes"));
    let command = page.lines().find(|line| line.contains("--config logo.toml --start")).unwrap();
    // As written, but small and raw.
    let command =
        command.replace("oilwave ", "").replace("1080x1920", "90x160").replace("logo.mov", "-");
    let clip = succeed(&mut folder.oilwave(&command));
    let clean =
        succeed(&mut folder.oilwave(&format!("{command} --set rain.rate=0 --duration 0.04")));
    let (first, last) = (&clip[..clean.len()], &clip[clip.len() - clean.len()..]);
    let solid = |frame: &[u8]| Vec::from_iter(frame.chunks(4).map(|pixel| pixel[3] > 127));
    let (ink, stormy) = (solid(&clean), solid(first));
    let in_place = ink.iter().zip(&stormy).filter(|(ink, stormy)| **ink && **stormy).count();
    let (share, seconds) = (
        in_place as f64 / ink.iter().filter(|it| **it).count() as f64,
        clip.len() / clean.len() / 30,
    );
    assert!(
        share < 0.4 && mean_difference(last, &clean) < 0.02 && seconds < 15,
        "{share}, {}, {seconds} s",
        mean_difference(last, &clean)
    );
}

#[test]
fn a_clip_that_starts_later_is_the_rest_of_the_whole_one() {
    let folder = Folder::new();
    folder.write(
        "c.toml",
        recipe(include_str!("../../docs/configuration.md"), "## Changes and presets")
            .replace("at = 5", "at = 0.2")
            .replace("at = 20", "at = 0.6"),
    );
    let clip = |more: &str| {
        succeed(&mut folder.oilwave(&format!(
            "render --config c.toml --set resolution.cells=32 --size 48x32 --fps 20 -o - {more}"
        )))
    };
    let (whole, rest) = (clip("--duration 1.5"), clip("--start 1 --duration 0.5"));
    assert!(
        rest.len() == 10 * 48 * 32 * 4
            && whole.ends_with(&rest)
            && !whole.starts_with(&rest[..100])
    );
    assert!(refusal(&mut folder.oilwave("render --start 1 --loop -o a.gif"), 2).contains("--loop"));
}

#[test]
fn a_wrong_change_is_refused_with_its_line_when_the_file_loads() {
    let folder = Folder::new();
    for (entry, words) in [
        ("set = { looks.pond.wnd = 1 }", "`wind`"),
        ("set = { looks.pond.nothing_like_it = 1 }", "not a parameter of pond"),
        ("set = { looks.pond.wind = 9 }", "0 to 2.5"),
        ("set = { looks.pond.tint = 1 }", "a colour"),
        ("set = { looks.pond.sky_picture = 'a.png' }", "a number, or a colour"),
        ("set = { looks.pnd.wind = 1 }", "`pond`"),
        ("set = { look = 'pnd' }", "`pond`"),
        ("set = { scene = 'pebles.jpg' }", "`pebbles.jpg`"),
        ("set = { scene = ['pool'] }", "no list"),
        ("set = { rain.rate = -1 }", "out of range"),
        ("set = { speed = 'fast' }", "a number"),
        ("set = { osc.listen = 9000 }", "a key that a change can have"),
        ("preset = 'evning'", "`evening`"),
    ] {
        let script = format!("[[script]]\nat = 9\n{entry}\n");
        folder.write("take.toml", &script);
        folder.write("c.toml", format!("{script}[presets.evening]\n"));
        for (option, file) in [("--script", "take.toml"), ("--config", "c.toml")] {
            let message = refusal(
                &mut folder.oilwave(&format!("render {option} {file} --duration 0.1 -o a.png")),
                1,
            );
            assert!(
                message.contains(&format!("{file}:3: ")) && message.contains(words),
                "{message}"
            );
        }
    }
    folder.write("c.toml", "[presets.a]\nspeed = 1\nlooks.oil.film = 50");
    assert!(
        refusal(&mut folder.oilwave("render --config c.toml -o a.png"), 1).contains("c.toml:3: ")
    );
}

#[test]
fn a_change_for_a_glsl_scene_is_checked_against_its_parameters() {
    let folder = Folder::new();
    for (value, words) in [("ridges=9999", "out of range"), ("riges=9", "`ridges`")] {
        let script = format!("--set script=[{{at=9,set={{scene_parameters.sand.{value}}}}}]");
        let message = refusal(
            &mut folder.oilwave(&format!("render built-in:sand.glsl {script} -o a.png")),
            1,
        );
        assert!(message.contains("at 9 s") && message.contains(words), "{message}");
    }
}

#[test]
fn a_loop_shows_a_change_and_fades_back_to_its_start() {
    let folder = Folder::new();
    folder.write(
        "glsl/looks/red.glsl",
        "#pragma parameter red \"Red\" 0 0 1\nvec4 look(vec2 p) { return vec4(red, 0, 0, 1); }",
    );
    let script = "--set script=[{at=0.5,set={looks.red.red=1}}] --set resolution.cells=8";
    let clip = succeed(&mut folder.oilwave(&format!("render --glsl glsl --look red --things= {script} --loop --duration 2 --fps 4 --size 1x1 -o -")));
    assert_eq!(Vec::from_iter(clip.chunks(4).map(|it| it[0])), [0, 0, 0, 255, 255, 255, 128, 0]);
}

#[test]
fn a_clip_of_water_that_never_rests_ends_six_seconds_after_its_script() {
    let script =
        "--set script=[{at=1,drop=[0.5,0.5]}] --set resolution.cells=48 --algorithm classic";
    let clip =
        succeed(&mut Folder::new().oilwave(&format!("render {script} --fps 4 --size 1x1 -o -")));
    assert_eq!(clip.len() / 4, 7 * 4);
}
