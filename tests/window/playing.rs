//! The mouse, the keys, and what desktops do to windows.

use crate::common::*;
use crate::desktop::*;

/// Slow enough that a ripple stays where it was made for as long as a test looks.
pub const SLOW: &str = "--set speed=0.05";

#[test]
fn a_click_ripples_there_and_a_fast_drag_all_along() {
    let mut desktop = Desktop::new();
    desktop.open(SLOW);
    desktop.expect_plain(BLUE);
    desktop.click([100, 60]);
    desktop.expect("the click shows", |pixels| {
        ripples(pixels, [100, 60], BLUE)
            && !ripples(pixels, [100, 210], BLUE)
            && !ripples(pixels, [380, 60], BLUE)
    });
    desktop.xdotool(
        "mousemove --window WINDOW 40 200 mousedown 1 mousemove --window WINDOW 440 200 mouseup 1",
    );
    desktop.expect("the drag has no gaps", |pixels| {
        (40..440).all(|x| (185..215).any(|y| !is_near(pixels[(x, y)].0, BLUE, 8)))
    });
    desktop.xdotool("key c");
    desktop.expect_plain(BLUE);
}

#[test]
fn waves_carry_on_through_a_new_algorithm_scene_and_size() {
    let mut desktop = Desktop::new();
    desktop.open(SLOW);
    desktop.expect_title("oilwave - classic - blue.png");
    desktop.click([120, 135]);
    desktop.expect("the click shows", |pixels| ripples(pixels, [120, 135], BLUE));
    desktop.xdotool("key a");
    desktop.expect_title("toy");
    assert!(ripples(&desktop.pixels(), [120, 135], BLUE));
    desktop.xdotool("key 3 key ctrl+i");
    desktop.expect_title("water - green.png");
    desktop.expect("the waves are on green", |pixels| {
        pixels[(470, 5)].0 == GREEN && ripples(pixels, [120, 135], GREEN)
    });
    desktop.xdotool("windowsize WINDOW 800 400");
    desktop.expect("the waves are in their place", |pixels| {
        pixels.width() == 800 && pixels[(795, 395)].0 == GREEN && ripples(pixels, [200, 200], GREEN)
    });
}

#[test]
fn the_algorithm_key_changes_how_a_click_looks() {
    let mut desktop = Desktop::new();
    desktop.open("--set speed=0.01");
    // Classic raises a mound and toy makes a dent, so the sun lights opposite sides.
    for (keys, is_mound) in [("key c", true), ("key a key c", false)] {
        desktop.xdotool(keys);
        desktop.expect_plain(BLUE);
        desktop.click([240, 135]);
        desktop.expect(keys, |pixels| {
            ripples(pixels, [240, 135], BLUE)
                && (pixels[(238, 132)][0] > pixels[(242, 138)][0]) == is_mound
        });
    }
}

#[test]
fn rain_pause_heights_and_escape_work_on_a_cyrillic_layout_too() {
    let mut desktop = Desktop::new();
    desktop.run("setxkbmap", "ru");
    desktop.open("");
    // By key code: R, Space, C, V, A, and Ctrl+I.
    desktop.xdotool("key 27");
    desktop.expect("it rains", |pixels| *pixels != plain(SIZE, BLUE));
    desktop.xdotool("key 65");
    desktop.expect_title("paused");
    desktop.expect_sleep();
    desktop.xdotool("key 54 key 55");
    desktop.expect("flat heights are grey", |pixels| {
        pixels.pixels().all(|pixel| is_near(pixel.0, [128; 3], 1))
    });
    desktop.xdotool("key 55 key 38 keydown 37 key 31 keyup 37");
    desktop.expect_title("toy - green.png");
    desktop.expect_plain(GREEN);
    desktop.xdotool("key Escape");
    assert_eq!((desktop.program().code(), desktop.log().as_str()), (Some(0), ""));
}

#[test]
fn the_window_sleeps_when_calm_or_minimised_and_wakes_again() {
    let mut desktop = Desktop::new();
    desktop.start_window_manager();
    desktop.open("--set algorithms.classic.atten=0.93 --set window.hints=true");
    desktop.expect("the hint shows", |pixels| {
        pixels[(5, 5)].0 == BLUE && *pixels != plain(SIZE, BLUE)
    });
    desktop.expect_sleep();
    assert!(desktop.pixels() != plain(SIZE, BLUE), "the hint stays until the first touch");
    desktop.xdotool("mousemove --window WINDOW 100 100 mousedown 1");
    desktop.expect("the press shows", |pixels| ripples(pixels, [100, 100], BLUE));
    desktop.xdotool("mouseup 1");
    desktop.expect_sleep();
    assert_eq!(desktop.pixels(), plain(SIZE, BLUE));

    desktop.xdotool("key r windowminimize --sync WINDOW");
    desktop.expect_sleep();
    desktop.xdotool("windowactivate --sync WINDOW");
    desktop.expect("it is back", |pixels| *pixels != plain(SIZE, BLUE));
    let restored = desktop.pixels();
    desktop.expect("it rains again", |pixels| *pixels != restored);
    desktop.xdotool("key r key c");
    desktop.expect_sleep();
    desktop.xdotool("key F11");
    desktop.expect("it fills the screen", |pixels| *pixels == plain([1024, 768], BLUE));
    desktop.xdotool("key Escape");
    desktop.expect("it is a window again", |pixels| pixels.dimensions() == SIZE.into());
}

#[test]
fn a_storm_of_resizes_ends_in_the_right_picture() {
    let mut desktop = Desktop::new();
    desktop.open("--set rain.rate=50");
    let mut random = fastrand::Rng::with_seed(1);
    let mut side = || if random.u8(..5) == 0 { 1 } else { random.u32(1..760) };
    desktop.xdotool(
        &(0..150).map(|_| format!("windowsize WINDOW {} {} ", side(), side())).collect::<String>(),
    );
    desktop.xdotool("windowsize WINDOW 300 200 key r key c");
    desktop.expect("it is calm and blue", |pixels| *pixels == plain([300, 200], BLUE));
    assert_eq!(desktop.log(), "");
}

#[test]
fn a_video_plays_round_and_round() {
    let mut desktop = Desktop::new();
    desktop.folder.ffmpeg(
        "-f lavfi -i color=s=32x18:r=4:d=1,format=gbrp,geq=r=255*gt(N\\,1):g=0:b=0 -c:v png a.mov",
    );
    desktop.open("a.mov");
    for red in [255, 0, 255, 0] {
        desktop.expect_plain([red, 0, 0]);
    }
}

#[test]
fn a_video_starts_again_when_its_decoder_dies() {
    let mut desktop = Desktop::new();
    let red_then_blue = "color=s=2x2:r=10:d=60,format=gbrp,geq=r=255*lt(N\\,5):g=0:b=255*gt(N\\,4)";
    desktop
        .folder
        .ffmpeg(&format!("-f lavfi -i {red_then_blue} -s 320x180 -c:v libx264rgb -qp 0 a.mkv"));
    desktop.open("a.mkv");
    desktop.expect_plain([0, 0, 255]);
    let list = format!("/proc/{0}/task/{0}/children", desktop.program().0.id());
    signal_process(std::fs::read_to_string(list).unwrap().trim().parse().unwrap(), "KILL");
    desktop.expect_plain([255, 0, 0]);
    desktop.expect_plain([0, 0, 255]);
    assert!(desktop.log().lines().count() == 1 && desktop.log().contains("starting it again"));
}

#[test]
fn the_window_opens_on_wayland_and_says_that_it_cannot_be_placed() {
    let mut desktop = Desktop::new();
    let runtime = desktop.folder.path("");
    let mut weston = desktop.command("weston", "--backend=x11-backend.so --use-pixman --no-config --socket=way --width=640 --height=480 --shell=kiosk-shell.so");
    desktop.open_with(weston.env("XDG_RUNTIME_DIR", &runtime), "Weston Compositor");
    wait_until("weston listens", || desktop.folder.path("way").exists());
    let mut oilwave = desktop.folder.oilwave(&format!("{SLOW} --set window.position=[5,5]"));
    desktop.start(oilwave.env("XDG_RUNTIME_DIR", &runtime).env("WAYLAND_DISPLAY", "way"));
    desktop.expect("the scene shows", |pixels| pixels[(320, 240)].0 == BLUE);
    desktop.expect_log("Wayland does not let a program place its window");
    // Weston learns where the pointer is only as it comes in.
    wait_until("a click shows", || {
        desktop.xdotool("mousemove 900 700 mousemove 310 240");
        desktop.click([320, 240]);
        ripples(&desktop.pixels(), [305, 225], BLUE)
    });
    desktop.xdotool("key ctrl+i");
    desktop.expect("the keys work", |pixels| pixels[(5, 5)].0 == GREEN);
}

#[test]
fn the_cubes_example_moves_and_ripples() {
    let mut desktop = Desktop::new();
    desktop.open_with(&mut desktop.command(example("cubes"), ""), "^cubes");
    let background = [10, 41, 61];
    desktop.expect("the scene shows", |pixels| is_near(pixels[(5, 5)].0, background, 1));
    let first = desktop.pixels();
    desktop.expect("the cubes move", |pixels| {
        *pixels != first && !ripples(pixels, [40, 560], background)
    });
    desktop.xdotool("mousemove --window WINDOW 40 560 mousedown 1");
    desktop.expect("the press shows", |pixels| ripples(pixels, [40, 560], background));
}
