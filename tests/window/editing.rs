//! Saving files while the window runs.

use image::RgbImage;

use crate::common::*;
use crate::desktop::*;
use crate::playing::SLOW;

const SHOW: &str = "glsl/water_wave_show.frag";

fn has_strip(pixels: &RgbImage) -> bool {
    [2, pixels.width() - 3].into_iter().all(|x| pixels[(x, 3)].0 == [122, 22, 28])
}

#[test]
fn every_way_of_saving_a_shader_shows_and_the_last_save_wins() {
    let mut desktop = Desktop::new();
    desktop.open("");
    for color in [[255, 0, 0], [0, 255, 0], [0, 0, 255]] {
        desktop.save_by_rename(SHOW, &constant_shader(color));
        desktop.expect_plain(color);
    }
    desktop.folder.write(SHOW, "");
    desktop.folder.write(SHOW, constant_shader([9; 3]));
    desktop.expect_plain([9; 3]);
    for level in 10..=20 {
        desktop.folder.write(SHOW, constant_shader([level; 3]));
    }
    desktop.expect_plain([20; 3]);

    // A checkout or an unpacked archive replaces the whole folder.
    desktop.folder.write("new/water_wave_show.frag", constant_shader([30; 3]));
    for (from, to) in [("glsl", "old"), ("new", "glsl")] {
        std::fs::rename(desktop.folder.path(from), desktop.folder.path(to)).unwrap();
    }
    desktop.expect_plain([30; 3]);
    std::fs::remove_file(desktop.folder.path(SHOW)).unwrap();
    desktop.expect_plain(BLUE);
    desktop.expect_sleep();
    assert_eq!(desktop.log(), "");
}

#[test]
fn a_broken_include_shows_the_strip_over_the_same_waves_until_it_is_mended() {
    let mut desktop = Desktop::new();
    desktop.open(SLOW);
    desktop.click([240, 180]);
    desktop.expect("the click shows", |pixels| ripples(pixels, [240, 180], BLUE));
    desktop.folder.write("parts/tint.inc", "// a tint\nconst vec4 TINT = nothing;");
    desktop.save_by_rename(
        SHOW,
        "#version 330 core\n#include \"../parts/tint.inc\"\nout vec4 c;\nvoid main() { c = TINT; }",
    );
    desktop.expect_log("parts/tint.inc:2: ");
    desktop.expect("the strip is over the waves", |pixels| {
        has_strip(pixels) && ripples(pixels, [240, 180], BLUE)
    });
    desktop.folder.write("parts/tint.inc", "const vec4 TINT = vec4(1);");
    desktop.expect_plain([255; 3]);
    assert_eq!(desktop.log().lines().count(), 1);
}

#[test]
fn a_shader_broken_at_start_gives_way_to_the_built_in_one() {
    let mut desktop = Desktop::new();
    for broken in ["#version 330 core\nbroken", "#include \"water_wave_show.frag\""] {
        desktop.folder.write(SHOW, broken);
        desktop.open("");
        desktop.expect("the strip is over the scene", |pixels| {
            has_strip(pixels) && pixels[(240, 200)].0 == BLUE
        });
        desktop.folder.write(SHOW, constant_shader(GREEN));
        desktop.expect_plain(GREEN);
        desktop.xdotool("key Escape");
        assert_eq!(desktop.program().code(), Some(0));
    }
}

#[test]
fn the_config_and_the_picture_reload_and_a_bad_one_keeps_the_last_good() {
    let mut desktop = Desktop::new();
    desktop.open("");
    desktop.configure("algorithm = 'water'");
    desktop.expect_title("water");
    desktop.configure("\nsped = 2");
    desktop.expect_log("config/oilwave.toml:2: `sped` is not a config key; did you mean `speed`?");
    desktop.expect("the strip shows", has_strip);
    desktop.expect_title("water");
    desktop.configure("algorithm = 'toy'");
    desktop.expect_plain(BLUE);

    desktop.folder.write("blue.png", &desktop.folder.read("green.png")[..60]);
    desktop.expect("the strip is over the old picture", |pixels| {
        has_strip(pixels) && pixels[(240, 200)].0 == BLUE
    });
    desktop.folder.save("blue.png", &plain([9, 9], [1, 2, 3]));
    desktop.expect_plain([1, 2, 3]);
    desktop.folder.write(
        "config/oilwave.toml",
        "[[scenes]]\nsource = '../green.png'\n[window]\nhints = false",
    );
    desktop.expect_plain(GREEN);
}

#[test]
fn a_glsl_scene_reloads_and_follows_the_mouse() {
    let mut desktop = Desktop::new();
    let scene = |color: &str| format!("void mainImage(out vec4 c, vec2 p) {{ c = {color}; }}");
    desktop.folder.write("a.glsl", scene("nothing"));
    desktop.open("a.glsl --set show.light=0");
    desktop.expect("the strip shows", has_strip);
    desktop.save_by_rename(
        "a.glsl",
        &scene("vec4(floor(iMouse.xy), iMouse.z > 0.0 ? 255.0 : 0.0, 0) / 255.0"),
    );
    desktop.expect_plain([0; 3]);
    desktop.xdotool("mousemove --window WINDOW 100 70 mousedown 1");
    desktop.expect_plain([100, 199, 255]);
    desktop.xdotool("mouseup 1");
    desktop.expect_plain([100, 199, 0]);
}

#[test]
fn an_algorithm_file_joins_and_leaves_the_cycle() {
    let mut desktop = Desktop::new();
    desktop.open("--algorithm water");
    desktop
        .folder
        .write("glsl/algorithms/zest.glsl", "float spread(float h, float p) { return 0.5 * h; }");
    desktop.expect_title("zest");
    for next in ["classic", "toy", "water", "lake", "zest"] {
        desktop.xdotool("key a");
        desktop.expect_title(next);
    }
    std::fs::remove_file(desktop.folder.path("glsl/algorithms/zest.glsl")).unwrap();
    for next in ["water", "lake", "classic"] {
        desktop.expect_title(next);
        desktop.xdotool("key a");
    }
    assert_eq!(desktop.log(), "");
}

#[test]
fn the_manuals_look_joins_the_l_key_and_follows_its_picture() {
    let mut desktop = Desktop::new();
    desktop.open("");
    let look = include_str!("../../docs/shaders.md")
        .split("```glsl\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    desktop.folder.write(
        "glsl/looks/mirror.glsl",
        look.replace("0.15 0 1", "1 0 1").replace("#e0f0ff", "#ffffff"),
    );
    desktop.folder.write("glsl/looks/broken.glsl", "broken");
    desktop.expect_log("glsl/looks/broken.glsl");
    wait_until("the look is chosen", || {
        let title = || desktop.xdotool("getwindowname WINDOW");
        let before = title();
        desktop.xdotool("key l");
        wait_until("the look changes", || title() != before);
        title().ends_with("mirror")
    });
    desktop.expect_log("sky.jpg");
    std::fs::remove_file(desktop.folder.path("glsl/looks/broken.glsl")).unwrap();
    for color in [[255, 0, 0], [0, 0, 255]] {
        desktop.folder.save("glsl/looks/sky.jpg", &plain([4, 4], color));
        desktop.expect_plain(color);
    }
}

#[test]
fn a_scene_that_the_config_names_wrongly_clears_when_either_is_mended() {
    let mut desktop = Desktop::new();
    desktop.open("");
    let name = |file: &str| {
        desktop.folder.write(
            "config/oilwave.toml",
            format!("window.hints = false\n[[scenes]]\nsource = '../{file}'"),
        )
    };
    name("bleu.png");
    desktop.expect("the strip shows", has_strip);
    name("blue.png");
    desktop.expect_plain(BLUE);
    name("later.png");
    desktop.expect("the strip shows", has_strip);
    desktop.folder.save("later.png", &plain(SIZE, GREEN));
    desktop.expect_plain(GREEN);
}

#[test]
fn a_folders_pictures_can_be_replaced_under_it() {
    let mut desktop = Desktop::new();
    desktop.folder.save("days/monday.png", &plain(SIZE, BLUE));
    desktop.open("days");
    std::fs::remove_file(desktop.folder.path("days/monday.png")).unwrap();
    desktop.expect_sleep();
    assert_eq!(desktop.pixels(), plain(SIZE, BLUE));
    desktop.folder.save("days/tuesday.png", &plain(SIZE, GREEN));
    desktop.expect_plain(GREEN);
}
