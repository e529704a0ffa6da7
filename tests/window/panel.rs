//! The panel, the key help and screenshots.

use crate::common::*;
use crate::desktop::*;

const SAVE: [u32; 2] = [40, 31];
const RESET: [u32; 2] = [120, 31];
/// On the slider of a show shader's only parameter, under classic's five.
const SLIDER: [u32; 2] = [110, 418];
const CORNER: (u32, u32) = (790, 590);

fn open_panel(desktop: &mut Desktop) {
    desktop.open("--set window.size=800x600");
    desktop.xdotool("key p");
    // Wind changes any pixel, so only the panel's own dark grey tells.
    desktop.expect("the panel shows", |pixels| {
        (100..140).all(|y| is_near(pixels[(15, y)].0, [30; 3], 25))
    });
}

#[test]
fn a_new_parameters_slider_changes_the_picture_and_save_survives_a_restart() {
    let mut desktop = Desktop::new();
    desktop.configure("# my notes\nspeed = 1.0 # as it was");
    open_panel(&mut desktop);
    let shader = "#version 330 core\n#pragma parameter red \"Red\" 0 0 1 0.2\nout vec4 c;\nvoid main() { c = vec4(red, 1, 0, 1); }";
    desktop.save_by_rename("glsl/water_wave_show.frag", shader);
    desktop.expect("the shader is in use", |pixels| pixels[CORNER].0 == [0, 255, 0]);
    desktop.click(SLIDER);
    desktop.expect("the slider works", |pixels| pixels[CORNER].0 == [204, 255, 0]);
    desktop.xdotool("key a");
    let before = String::from_utf8(desktop.folder.read("config/oilwave.toml")).unwrap();
    desktop.click(SAVE);
    desktop.expect_log("saved the settings to config/oilwave.toml");
    assert_eq!(
        String::from_utf8(desktop.folder.read("config/oilwave.toml")).unwrap(),
        before + "algorithm = \"toy\"\n\n[show]\nred = 0.8\n"
    );
    desktop.xdotool("key Escape");
    assert_eq!(desktop.program().code(), Some(0));

    open_panel(&mut desktop);
    desktop.expect_title("toy");
    assert_eq!(desktop.pixels()[CORNER].0, [204, 255, 0]);
    desktop.click(RESET);
    desktop.expect("the default is back", |pixels| pixels[CORNER].0 == [0, 255, 0]);
}

#[test]
fn with_no_config_save_makes_one_and_says_where() {
    let mut desktop = Desktop::new();
    std::fs::remove_dir_all(desktop.folder.path("config")).unwrap();
    open_panel(&mut desktop);
    desktop.xdotool("key 2");
    desktop.click(SAVE);
    desktop.expect_log("saved the settings to config/oilwave.toml");
    let saved = String::from_utf8(desktop.folder.read("config/oilwave.toml")).unwrap();
    let built_in = include_str!("../../config/oilwave.toml").replace("../assets/", "built-in:");
    let changed =
        Vec::from_iter(saved.lines().zip(built_in.lines()).filter(|(a, b)| a != b).map(|it| it.0));
    assert!(
        matches!(changed[..], [glsl, chosen] if glsl.starts_with("# glsl") && chosen.starts_with("algorithm = \"toy\"")),
        "{changed:?}"
    );
    // After a restart, every scene is as it was.
    desktop.program().signal("TERM");
    desktop.program().code();
    desktop.open("");
    for title in ["toy - pebbles.jpg - pond", "water - pool.jpg - pond", "water - sand.glsl - pond"]
    {
        desktop.expect_title(title);
        desktop.xdotool("key ctrl+i");
    }
}

#[test]
fn clicks_on_the_panel_make_no_ripples_and_screenshots_hold_the_water_alone() {
    let mut desktop = Desktop::new();
    desktop.folder.write("oilwave-0001.png", "older");
    open_panel(&mut desktop);
    desktop.xdotool("mousemove --window WINDOW 14 100 mousedown 1 mousemove --window WINDOW 600 100 mouseup 1 key F1");
    desktop.expect("the help shows", |pixels| pixels[(500, 300)].0 != BLUE);
    desktop.xdotool("key s");
    desktop.expect_log("oilwave-0002.png");
    assert!(
        desktop.folder.picture("oilwave-0002.png") == plain([800, 600], BLUE)
            && desktop.folder.read("oilwave-0001.png") == b"older"
    );
    desktop.expect_sleep();
    desktop.xdotool("mousemove --window WINDOW 740 60 mousedown 1");
    desktop.expect("a press beside it ripples", |pixels| ripples(pixels, [740, 60], BLUE));
}

#[test]
fn at_scale_two_the_water_is_still_under_the_pointer() {
    let mut desktop = Desktop::new();
    desktop.open_with(
        desktop.oilwave("--set window.size=900x600").env("WINIT_X11_SCALE_FACTOR", "2"),
        "^oilwave -",
    );
    desktop.xdotool("key p");
    desktop.expect("the panel is twice as wide", |pixels| {
        pixels[(650, 100)].0 != BLUE && pixels[(700, 100)].0 == BLUE
    });
    desktop.xdotool("mousemove --window WINDOW 800 400 mousedown 1");
    desktop.expect("the press shows", |pixels| ripples(pixels, [800, 400], BLUE));
}

#[test]
fn a_slider_that_is_let_go_behind_a_hidden_panel_stays_put_and_a_broken_config_is_not_saved() {
    let mut desktop = Desktop::new();
    open_panel(&mut desktop);
    for events in ["mousemove --window WINDOW 80 268 mousedown 1", "key p", "mouseup 1 key p"] {
        let before = desktop.pixels();
        desktop.xdotool(events);
        // The slider's rail, or the scene in its place.
        desktop.expect(events, |pixels| (30..130).any(|x| pixels[(x, 268)] != before[(x, 268)]));
    }
    desktop.xdotool("mousemove --window WINDOW 700 268");
    desktop.expect_sleep();
    desktop.configure("speed = 99");
    desktop.expect_log("out of range");
    // Below the strip.
    desktop.click([SAVE[0], SAVE[1] + 50]);
    desktop.expect_log("nothing was saved");
    desktop.configure("");
    desktop.expect("the strip has gone", |pixels| pixels[(790, 3)].0 == BLUE);
    desktop.click(SAVE);
    desktop.expect_log("saved the settings");
    assert!(
        desktop
            .folder
            .read("config/oilwave.toml")
            .ends_with(b"[algorithms.classic]\natten = 0.9\n")
    );
}

#[test]
fn a_window_whose_frames_are_late_draws_at_low_detail_but_its_screenshots_are_high() {
    let mut desktop = Desktop::new();
    // It is green at low detail, and at high detail no software driver finishes it in time.
    let look = "vec4 look(vec2 p) {\n#ifdef OILWAVE_LOW_DETAIL\nreturn vec4(0, 1, 0, 1) + 1e-9 * time;\n#else\n\
        for (int i = 0; i < 400; i++) p = sin(p.yx + time);\nreturn vec4(1, 0, 0, 1) + 1e-9 * p.x;\n#endif\n}";
    desktop.folder.write("glsl/looks/slow.glsl", look);
    desktop.open_with(
        desktop.oilwave("--look slow --set window.size=480x270").env("LIBGL_ALWAYS_SOFTWARE", "1"),
        "^oilwave -",
    );
    desktop.expect_plain([0, 255, 0]);
    desktop.xdotool("key s");
    desktop.expect_log("oilwave-0001.png");
    assert!(desktop.folder.picture("oilwave-0001.png") == plain(SIZE, [255, 0, 0]));
    desktop.configure("detail = 'High'");
    desktop.expect_plain([255, 0, 0]);
}
