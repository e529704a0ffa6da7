//! Changes over time: glides, cross-fades, and takes that hold them.

use super::*;
use crate::app::action::{Choice, Command};
use crate::app::config_manager::{Change, Given, Key};
use crate::app::offline::{Job, Offline, SceneArguments};
use crate::app::sliders::sliders;
use crate::app::window::remote::Remote;

/// A look that shows two of its values, and one that is blue.
const GAUGE: &str = "#pragma parameter level \"Level\" 0 0 1\n#pragma color tone \"Tone\" #000000\n\
    vec4 look(vec2 p) { return vec4(LEVEL_IS_ZERO ? 0.0 : level, tone.g, 0, 1); }";
const BLUE: &str = "vec4 look(vec2 p) { return vec4(0, 0, 1, 1); }";

fn with_gauge(more: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.write("glsl/looks/gauge.glsl", GAUGE);
    fixture.write("glsl/looks/blue.glsl", BLUE);
    fixture.write(
        "config.toml",
        &format!("glsl = 'glsl'\nlook = 'gauge'\nresolution.cells = 36\n{more}"),
    );
    fixture
}

/// Draws a frame `elapsed` seconds on.
fn frame(fixture: &Fixture, session: &mut Session, elapsed: f64) -> Vec<[u8; 4]> {
    let gl = fixture.context.gl();
    let target = RenderTexture::new(&gl.enter(), SIZE, Format::RGBA8).unwrap();
    session.frame(target.as_target(), elapsed).unwrap();
    target.texture.to_vec(&gl.enter())
}

fn ask(session: &mut Session, command: Command) -> bool {
    let action = Remote::default().action(&command, &session.view());
    action.map(|action| session.apply(action)).is_some()
}

#[test]
fn numbers_and_colours_glide_and_a_later_change_takes_over_from_there() {
    let fixture = with_gauge(
        "presets.Up.looks.gauge = { level = 0.8, tone = '#00c800' }\n\
         script = [{ at = 1, preset = 'up', seconds = 2 }, { at = 2, set = { 'looks.gauge.level' = 0 }, seconds = 4 }]",
    );
    let mut session = fixture.open(&["a.png"]);
    let shown = [1.0, 0.5, 0.5, 2.0, 2.0].map(|elapsed| {
        assert!(session.must_draw());
        let [level, tone, ..] = frame(&fixture, &mut session, elapsed)[0];
        [level, tone]
    });
    assert_eq!(shown, [[0, 0], [32, 31], [102, 100], [51, 200], [0, 200]]);
    frame(&fixture, &mut session, 0.1);
    assert!(!session.must_draw());
    session.apply(Action::Save);
    assert!(!std::fs::read_to_string(fixture.path("config.toml")).unwrap().contains("[looks"));
}

#[test]
#[allow(unsafe_code)]
fn no_frame_of_a_glide_compiles_anything() {
    use glow::HasContext;
    let fixture = with_gauge(
        "script = [{ at = 0.1, set = { looks.gauge.level = 1 }, seconds = 0.3 }, { at = 0.5, set = { looks.gauge.level = 0 }, seconds = 0.3 }]",
    );
    let mut session = fixture.open(&["a.png"]);
    // SAFETY: the fixture's context is current.
    let exists = |&name: &u32| unsafe {
        fixture.context.glow().is_program(glow::NativeProgram(name.try_into().unwrap()))
    };
    let programs = || Vec::from_iter((1..2000).filter(exists));
    frame(&fixture, &mut session, 0.01);
    let before = programs();
    let levels = Vec::from_iter((0..60).map(|_| frame(&fixture, &mut session, 1.0 / 60.0)[0][0]));
    assert!(levels.contains(&255) && levels[59] == 0);
    assert_eq!(programs(), before);
}

#[test]
fn a_scene_fades_as_a_whole_with_its_look_and_a_controller_keeps_to_the_slideshows_fade() {
    let fixture = with_gauge(
        "slideshow.fade = 2\nlooks.gauge.level = 1\n\
         scenes = [{ source = 'a.png' }, { source = 'b.png', name = 'Dusk', look = 'blue' }]",
    );
    let mut session = fixture.open(&[]);
    frame(&fixture, &mut session, 0.1);
    assert!(ask(&mut session, Command::Choose("scene".to_owned(), "dusk".to_owned(), None)));
    poll_until(&mut session, |session| !session.view().playlist.is_loading());
    let shown = [0.0, 0.5, 1.5].map(|elapsed| frame(&fixture, &mut session, elapsed)[0]);
    assert_eq!(shown, [[255, 0, 0, 255], [215, 0, 40, 255], [0, 0, 255, 255]]);

    // A second fade does not make the first jump.
    for (name, elapsed, red) in [("gauge", 0.5, 40), ("blue", 0.0, 40)] {
        assert!(ask(&mut session, Command::Choose("look".to_owned(), name.to_owned(), None)));
        assert_eq!(frame(&fixture, &mut session, elapsed)[0][0], red);
    }
}

#[test]
fn a_controller_glides_only_what_has_a_slider_and_may_repeat_itself() {
    let fixture = with_gauge("presets.up.looks.gauge.level = 1");
    let mut session = fixture.open(&["a.png"]);
    let set = |key: &str, value: Given| Command::Set(Key::parse(key), value, 1.0);
    let preset = || Command::Choose("preset".to_owned(), "UP".to_owned(), Some(1.0));
    assert!(
        ask(&mut session, preset()) && ask(&mut session, set("looks.Gauge.tone", "#00c800".into()))
    );
    frame(&fixture, &mut session, 0.25);
    for refused in [
        preset(),
        set("looks.gauge.tone", Given::Number(1.0)),
        set("looks.gauge.level", "#00c800".into()),
        set("looks.pond.sky_picture", "#00c800".into()),
        set("glsl", "#00c800".into()),
    ] {
        assert!(!ask(&mut session, refused));
    }
    assert_eq!(frame(&fixture, &mut session, 0.25)[0][..2], [128, 100]);
}

#[test]
fn a_random_performance_renders_to_the_windows_frames() {
    let fixture = Fixture::new();
    fixture.write(
        "config.toml",
        "resolution.cells = 36\nrain.rate = 3\nslideshow.fade = 0.4\n\
         scenes = [{ source = 'a.png' }, { source = 'b.png', look = 'pond', things = ['koi'], mask = 'a.png' }]\n\
         presets.slow = { speed = 0.4, looks.pond.wind_direction = 300, looks.pond.tint = '#80ffc0' }",
    );
    image::GrayImage::from_fn(64, 36, |x, y| [(x / 8 + y / 6) as u8 % 2 * 150 + 50].into())
        .save(fixture.path("b.png"))
        .unwrap();
    let performances = [0, 1, 2].map(|seed| {
        let (take, mut random) =
            (fixture.path(&format!("{seed}.toml")), fastrand::Rng::with_seed(seed));
        let mut session = fixture.open_with(&[], Some(Recorder::create(&take).unwrap()));
        let mut perform = |_| {
            let view = session.view();
            let all = Vec::from_iter(sliders(view.project, None).into_iter().flat_map(|it| it.1));
            let slider = &all[random.usize(..all.len())];
            let value = slider.range.start()
                + random.f32() * 0.3 * (slider.range.end() - slider.range.start());
            let value = Given::of(value.into()).unwrap();
            match random.u8(..24) {
                0 => session.apply(Action::Next(Choice::Algorithm)),
                1 => session.apply(Action::Choose(Choice::Look, random.usize(..3))),
                2 => session.apply(Action::Rain),
                3 => _ = scene_after(&mut session, Action::NextScene),
                4 | 5 => session.apply(Action::Change(Change {
                    values: vec![(slider.key.clone(), value)],
                    seconds: 0.0,
                })),
                6 | 7 => {
                    _ = ask(&mut session, Command::Set(slider.key.clone(), value, random.f64()))
                }
                8 => {
                    _ = ask(
                        &mut session,
                        Command::Choose("preset".to_owned(), "slow".to_owned(), Some(0.3)),
                    )
                }
                9 => session.apply(Action::Reset),
                10..14 => touch(&mut session, 1, TouchPhase::Started, [100.0 * random.f64(), 50.0]),
                14..18 => touch(&mut session, 1, TouchPhase::Ended, [50.0; 2]),
                _ => {}
            }
            let elapsed = [0.004, 1.0 / 60.0, 0.04][random.usize(..3)];
            (elapsed, frame(&fixture, &mut session, elapsed))
        };
        (Vec::from_iter((0..100).map(&mut perform)), take)
    });
    for (frames, take) in performances {
        let arguments = SceneArguments {
            scene: None,
            size: Some(SIZE),
            duration: None,
            script: Some(take.clone()),
        };
        let options = Options { config: Some(fixture.path("config.toml")), ..Options::default() };
        let mut offline = Offline::new(Job::new(&arguments, &options).unwrap(), 60.0, 9.0).unwrap();
        for (index, (elapsed, shown)) in frames.into_iter().enumerate() {
            offline.advance(elapsed).unwrap();
            offline.draw().unwrap();
            let rendered = offline.target.texture.to_vec::<u8>(&offline.gl().enter());
            let levels =
                rendered.iter().zip(shown.as_flattened()).map(|(a, b)| f64::from(a.abs_diff(*b)));
            let mean = levels.sum::<f64>() / rendered.len() as f64;
            assert!(
                mean < 0.1,
                "frame {index}: {mean}\n{}",
                std::fs::read_to_string(&take).unwrap()
            );
        }
    }
}

#[test]
fn the_manuals_floor_has_an_island_and_fish_and_goes_to_evening_on_one_message() {
    let (fixture, page) = (Fixture::new(), include_str!("../../../../docs/installations.md"));
    let recipe =
        page.split("```toml\n").skip(1).find(|it| it.contains("source = \"walk.mp4")).unwrap();
    let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let [tuio, osc] = sockets.map(|socket| socket.local_addr().unwrap().port());
    // As written, but on ports that are free and on a small grid.
    let recipe = (recipe.split("```").next().unwrap().replace("cells = 400", "cells = 36"))
        .replace("3333", &tuio.to_string())
        .replace("9000", &osc.to_string());
    fixture.write("config.toml", &recipe);
    fixture.write("assets/.keep", "");
    std::fs::copy(fixture.path("a.png"), fixture.path("assets/a.png")).unwrap();
    let island = image::GrayImage::from_fn(64, 36, |x, _| [if x > 50 { 0 } else { 255 }].into());
    island.save(fixture.path("island.png")).unwrap();
    let mut ffmpeg = crate::app::ffmpeg::command("ffmpeg");
    ffmpeg.args(["-f", "lavfi", "-i", "color=s=64x36:d=1", "walk.mp4"]);
    assert!(ffmpeg.current_dir(&fixture.folder).status().unwrap().success());

    let mut session = fixture.open(&[]);
    let warmth = |session: &mut Session, seconds| {
        let pixels = frame(&fixture, session, seconds);
        assert_eq!(pixels[18 * 64 + 60], [200, 200, 200, 255]);
        pixels.iter().map(|it| f32::from(it[0]) - f32::from(it[2])).sum::<f32>()
            / pixels.len() as f32
    };
    let noon = warmth(&mut session, 0.5);
    assert!(page.contains(r#"send_message("/oilwave/preset", ["evening", 30.0])"#));
    let args = vec![OscType::String("evening".to_owned()), OscType::Float(30.0)];
    let message = OscPacket::Message(OscMessage { addr: "/oilwave/preset".to_owned(), args });
    let sender = UdpSocket::bind("127.0.0.1:0").unwrap();
    sender.send_to(&rosc::encoder::encode(&message).unwrap(), ("127.0.0.1", osc)).unwrap();
    poll_until(&mut session, |session| !session.config().looks.is_empty());
    let [soon, half_way, evening] =
        [0.5, 14.5, 15.0].map(|seconds| warmth(&mut session, seconds) - noon);
    assert!(
        soon.abs() < 5.0 && half_way > 10.0 && evening > half_way + 10.0,
        "{soon} {half_way} {evening}"
    );
    assert!(session.config().chosen_things == ["koi", "petals"] && problems(&session).is_empty());
}
