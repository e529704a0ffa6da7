//! The session with no window: everything that the window does but draw on a desktop.

mod control;
mod cues;
mod editing;
mod slow_scenes;

use std::net::UdpSocket;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use oilwave::internal::{Format, Gl, RenderTexture};
use oilwave::{Headless, Target, glow};
use rosc::{OscMessage, OscPacket, OscType};
use tempfile::TempDir;
use winit::event::{DeviceId, Touch, TouchPhase, WindowEvent};

use super::session::Session;
use crate::app::action::Action;
use crate::app::config_manager::{Names, Options, read_script};
use crate::app::director::Director;
use crate::app::input::{Inputs, Recorder, WindowArea};
use crate::app::project::Project;
use crate::app::water_manager::WaterManager;

#[allow(unsafe_code, dead_code)]
#[path = "../../../benches/ratios/calls.rs"]
mod calls;

const SIZE: [u32; 2] = [64, 36];
const STEPS_PER_ROUND: u64 = 1000;

/// Mesa 22's llvmpipe can crash when contexts on several threads draw at once.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

struct Fixture {
    folder: TempDir,
    context: Headless,
    _turn: MutexGuard<'static, ()>,
}

impl Fixture {
    fn new() -> Self {
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let fixture =
            Self { folder: tempfile::tempdir().unwrap(), context: Headless::new().unwrap(), _turn };
        for name in ["a.png", "b.png", "logo.png"] {
            let picture =
                image::GrayImage::from_fn(64, 36, |x, _| [if x < 4 { 0 } else { 200 }].into());
            picture.save(fixture.path(name)).unwrap();
        }
        fixture.write("config.toml", "scenes = [{ source = 'a.png' }]");
        fixture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn open(&self, scenes: &[&str]) -> Session {
        self.open_with(scenes, None)
    }

    fn open_with(&self, scenes: &[&str], take: Option<Recorder>) -> Session {
        let options = Options { config: Some(self.path("config.toml")), ..Options::default() };
        let scenes: Vec<_> = scenes.iter().map(|name| self.path(name)).collect();
        let fallback = Project::fallback(&scenes, &options).unwrap();
        Session::new(self.context.gl(), &fallback, SIZE, Some([96, 54]), Arc::new(|| {}), take)
            .unwrap()
    }
}

#[track_caller]
fn poll_until(session: &mut Session, holds: impl Fn(&mut Session) -> bool) {
    let start = Instant::now();
    while !holds(session) {
        assert!(start.elapsed() < Duration::from_secs(30), "{:?}", problems(session));
        std::thread::sleep(Duration::from_millis(1));
        session.poll(SIZE, Instant::now());
    }
}

fn problems(session: &Session) -> Vec<String> {
    session.problems.iter().map(|problem| problem.message.clone()).collect()
}

/// Applies `action`, and gives the scene that shows once it has loaded.
fn scene_after(session: &mut Session, action: Action) -> String {
    session.apply(action);
    poll_until(session, |session| !session.view().playlist.is_loading());
    session.view().playlist.current().source.name()
}

#[test]
fn a_video_is_decoded_no_larger_than_covers_the_desktop() {
    let fixture = Fixture::new();
    for (size, expected) in [("384x288", [96, 72]), ("80x60", [80, 60])] {
        let mut ffmpeg = crate::app::ffmpeg::command("ffmpeg");
        ffmpeg.args(["-y", "-f", "lavfi", "-i", &format!("testsrc=s={size}:d=0.2"), "c.mp4"]);
        assert!(ffmpeg.current_dir(&fixture.folder).status().unwrap().success());
        let mut session = fixture.open(&["c.mp4"]);
        assert_eq!(session.view().water.backdrop.stream().unwrap().size(), expected);
    }
}

#[test]
fn a_scene_that_is_listed_twice_does_not_hide_those_after_it() {
    let fixture = Fixture::new();
    let mut session = fixture.open(&["logo.png", "a.png", "logo.png", "b.png"]);
    let shown = [(); 4].map(|()| scene_after(&mut session, Action::NextScene));
    assert_eq!(shown, ["a.png", "logo.png", "b.png", "logo.png"]);
}

/// No test tool drags a file onto a real window.
#[test]
fn a_dropped_file_becomes_the_scene_or_is_named() {
    let fixture = Fixture::new();
    let mut session = fixture.open(&[]);
    assert_eq!(scene_after(&mut session, Action::Open(fixture.path("config.toml"))), "a.png");
    assert!(session.view().notice.unwrap().text.contains("config.toml"));
    assert_eq!(scene_after(&mut session, Action::Open(fixture.path("b.png"))), "b.png");
}

#[test]
fn reloading_goes_on_after_the_target_of_a_link_is_removed_and_written_again() {
    let fixture = Fixture::new();
    let link =
        |target: &str, name: &str| std::os::unix::fs::symlink(target, fixture.path(name)).unwrap();
    let config =
        |speed: u8| format!("speed = {speed}\nglsl = 'glsl'\nscenes = [{{ source = 'a.png' }}]");
    let algorithm = |name: &str| {
        format!(
            "#pragma parameter {name} \"\" 0 0 1\nfloat spread(float h, float p) {{ return h; }}"
        )
    };
    let has = |session: &mut Session, file: &str, name: &str| {
        session.view().project.catalog.algorithm_parameters(file).is_some_and(|it| it.has(name))
    };
    fixture.write("away/config.toml", &config(1));
    fixture.write("away/glsl/algorithms/own.glsl", &algorithm("first"));
    fixture.write("further/linked.glsl", &algorithm("first"));
    std::fs::remove_file(fixture.path("config.toml")).unwrap();
    link("away/config.toml", "config.toml");
    link("away/glsl", "glsl");
    link("../../../further/linked.glsl", "away/glsl/algorithms/linked.glsl");
    let mut session = fixture.open(&[]);

    std::fs::remove_file(fixture.path("away/config.toml")).unwrap();
    poll_until(&mut session, |session| problems(session).len() == 1);
    fixture.write("away/config.toml", &config(2));
    poll_until(&mut session, |session| {
        session.config().speed == 2.0 && problems(session).is_empty()
    });

    std::fs::remove_file(fixture.path("further/linked.glsl")).unwrap();
    poll_until(&mut session, |session| !has(session, "linked", "first"));
    fixture.write("further/linked.glsl", &algorithm("second"));
    poll_until(&mut session, |session| has(session, "linked", "second"));

    std::fs::remove_dir_all(fixture.path("away/glsl")).unwrap();
    poll_until(&mut session, |session| problems(session).len() == 1);
    fixture.write("away/glsl/algorithms/own.glsl", &algorithm("third"));
    poll_until(&mut session, |session| {
        has(session, "own", "third") && problems(session).is_empty()
    });
}

#[test]
fn each_error_shows_at_once_and_clears_with_its_own_cause() {
    let fixture = Fixture::new();
    fixture.write("config.toml", "glsl = '.'");
    let mut session = fixture.open(&["a.png"]);
    fixture.write("config.toml", "glsl = '.'\nspeed = ");
    fixture.write("copy.frag", "#version 330 core\nbroken");
    session.apply(Action::ReloadProject);
    session.frame(Target::from_raw(9999, SIZE), 0.0).unwrap();
    let holds = |session: &Session, words: &[&str]| {
        let found = problems(session);
        assert!(
            found.len() == words.len() && found.iter().zip(words).all(|(a, b)| a.contains(b)),
            "{found:?}"
        );
    };
    holds(&session, &["config.toml:2", "copy.frag:2", "not a framebuffer"]);

    let target = RenderTexture::new(&fixture.context.gl().enter(), SIZE, Format::RGBA8).unwrap();
    session.frame(target.as_target(), 0.0).unwrap();
    fixture.write("config.toml", "glsl = '.'\nspeed = 3");
    session.apply(Action::ReloadProject);
    holds(&session, &["copy.frag:2"]);
    assert_eq!(session.config().speed, 3.0);
    std::fs::remove_file(fixture.path("copy.frag")).unwrap();
    session.apply(Action::ReloadProject);
    holds(&session, &[]);
}

fn touch(session: &mut Session, id: u64, phase: TouchPhase, [x, y]: [f64; 2]) {
    let touch =
        Touch { device_id: DeviceId::dummy(), phase, location: (x, y).into(), force: None, id };
    session.window_event(
        &WindowEvent::Touch(touch),
        &WindowArea { size: [100; 2], is_covered: &|_| false },
    );
}

fn free_port() -> u16 {
    UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn send(socket: &UdpSocket, port: u16, address: &str, args: Vec<OscType>) {
    let packet = OscPacket::Message(OscMessage { addr: address.to_owned(), args });
    socket.send_to(&rosc::encoder::encode(&packet).unwrap(), ("127.0.0.1", port)).unwrap();
}

fn send_blob(socket: &UdpSocket, port: u16, id: i32, [x, y, size]: [f32; 3]) {
    let set = [x, y, 0.0, size, size].map(OscType::from);
    let frame = [
        vec!["alive".into(), id.into()],
        [&["set".into(), id.into()][..], &set].concat(),
        vec!["fseq".into(), (-1).into()],
    ];
    frame.into_iter().for_each(|args| send(socket, port, "/tuio/2Dblb", args));
}

#[test]
fn a_take_gives_its_windows_heights_at_any_size_and_frame_rate() {
    let (fixture, socket) = (Fixture::new(), UdpSocket::bind("127.0.0.1:0").unwrap());
    for seed in 0..4 {
        let (tuio, osc, take) =
            (free_port(), free_port(), fixture.path(&format!("take{seed}.toml")));
        let (algorithm, speed) = (["classic", "water"][seed % 2], [1.0, 0.7][seed / 2]);
        let config = format!(
            "algorithm='{algorithm}'\nspeed={speed}\nresolution.cells=72\nrain.rate=2\ntuio.listen={tuio}\nosc.listen={osc}\nscript=[{{at=4, stroke=[[0,0],[1,1]], size=2}}]"
        );
        fixture.write("config.toml", &config);
        let mut session = fixture.open_with(&["a.png"], Some(Recorder::create(&take).unwrap()));
        let (mut random, mut seconds) = (fastrand::Rng::with_seed(seed as u64), 0.0);
        for frame in 0..240 {
            for _ in 0..random.u8(..5) {
                let phase =
                    [TouchPhase::Started, TouchPhase::Ended].get(random.usize(..30)).copied();
                let (finger, along) = (random.u64(..3), seconds * 2.0 + random.f64() * 0.01);
                let at = [
                    50.0 + 45.0 * (along + finger as f64).sin(),
                    50.0 + 40.0 * (1.3 * along).cos(),
                ];
                touch(&mut session, finger, phase.unwrap_or(TouchPhase::Moved), at);
            }
            match frame {
                0 => touch(&mut session, 9, TouchPhase::Started, [20.0, 20.0]),
                100 => session.apply(Action::Calm),
                220 => {
                    session.apply(Action::Pause);
                    session.tick(SIZE, 1.0);
                    session.apply(Action::Pause);
                }
                150..200 => send_blob(
                    &socket,
                    tuio,
                    1,
                    [frame as f32 / 250.0, 0.5, 0.2 + 0.1 * random.f32()],
                ),
                210 => send(
                    &socket,
                    osc,
                    "/oilwave/drop",
                    [0.3_f32, 0.6, -2.0, 3.0].map(Into::into).into(),
                ),
                _ => {}
            }
            let elapsed = [0.002, 1.0 / 60.0, 0.05][random.usize(..3)];
            session.poll(SIZE, Instant::now());
            session.tick(SIZE, elapsed);
            seconds += elapsed;
        }
        let (played, mut project) =
            (session.view().water.effect.heights().values, session.view().project.clone());
        drop(session);
        assert!(Recorder::create(&take).is_err());

        let names =
            Names { catalog: &project.catalog, presets: &project.config.presets, scenes: None };
        let cues: Arc<[_]> = read_script(&take, &names).unwrap().into();
        project.adjust(move |config| config.script = Some(cues.clone()));
        let mut water = WaterManager::new(fixture.context.gl(), &project, Inputs::timed()).unwrap();
        water.configure_inputs(&project).unwrap();
        let mut director = Director::new(project, water);
        for _ in 0..77 {
            director
                .advance([1600, 900], seconds / 77.0, WaterManager::advance, &mut |_, _| Ok(None))
                .unwrap();
        }
        let replayed = director.water.effect.heights().values;
        let error = played.iter().zip(&replayed).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        println!("seed {seed}: {error:e}");
        assert!(
            error < 1e-3
                && played.len() == replayed.len()
                && played.iter().any(|it| it.abs() > 0.5)
        );
    }
}

#[test]
fn a_blob_ripples_over_its_own_size_and_nowhere_else() {
    let (fixture, socket, port) =
        (Fixture::new(), UdpSocket::bind("127.0.0.1:0").unwrap(), free_port());
    fixture.write("config.toml", &format!("algorithm='water'\ntuio.listen={port}"));
    let mut session = fixture.open(&["a.png"]);
    session.tick(SIZE, 0.0);
    send_blob(&socket, port, 1, [0.25, 0.5, 0.2]);
    poll_until(&mut session, |session| !session.view().touches.is_empty());
    session.tick(SIZE, 1.0 / 60.0);
    // A disc of the blob's area has a radius of 36 cells.
    let heights = session.view().water.effect.heights().values;
    for (index, height) in (0..).zip(heights) {
        let distance = ((index % 480) as f32 - 119.5).hypot((index / 480) as f32 - 134.5);
        assert!(
            if distance < 31.0 { height < 0.0 } else { distance < 37.0 || height == 0.0 },
            "{distance}"
        );
    }
}

#[test]
#[allow(unsafe_code)]
fn a_steady_frame_makes_few_draws_and_asks_the_driver_nothing() {
    let fixture = Fixture::new();
    fixture.write("config.toml", "look = 'pond'\nalgorithm = 'water'\nrain.rate = 1\nscenes = [{ source = 'a.png', overlay = 'logo.png' }]");
    let loader = |name: &_| calls::counted(name, fixture.context.get_proc_address(name));
    // SAFETY: the fixture's context is current, and outlives this.
    let gl =
        unsafe { Gl::new(Arc::new(glow::Context::from_loader_function_cstr(loader))) }.unwrap();
    let options = Options { config: Some(fixture.path("config.toml")), ..Options::default() };
    let mut session = Session::new(
        &gl,
        &Project::fallback(&[], &options).unwrap(),
        SIZE,
        Some([96, 54]),
        Arc::new(|| {}),
        None,
    )
    .unwrap();
    let target = RenderTexture::new(&gl.enter(), SIZE, Format::RGBA8).unwrap();
    let [_, [draws, queries, _]] = [(); 2].map(|()| {
        (0..120).for_each(|_| session.frame(target.as_target(), 1.0 / 60.0).unwrap());
        calls::take_counts()
    });
    // Once a second, it asks whether the context is lost.
    assert!((120..30 * 120).contains(&draws) && queries == 2, "{draws} draws, {queries} queries");
}

fn resident_kilobytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}

/// Weeks on a wall, compressed. `OILWAVE_SOAK=1000000` gives the number of steps. A new touch id comes every ten.
#[test]
#[ignore = "measures the whole process, so scripts/test --full runs it alone"]
fn long_run_keeps_memory_objects_and_handles_flat() {
    let rounds = std::env::var("OILWAVE_SOAK").map_or(48_000, |steps| steps.parse().unwrap())
        / STEPS_PER_ROUND;
    let fixture = Fixture::new();
    let write = |name: &str, text: &str| fixture.write(name, text);
    let (socket, tuio, osc) = (UdpSocket::bind("127.0.0.1:0").unwrap(), free_port(), free_port());
    let config = |round: u64| {
        let scenes = r#"[{source="a.png", mask="a.png"}, {source="b.glsl", algorithm="toy"}, {source="c.mp4", algorithm="water"}]"#;
        format!(
            "glsl='.'\nseed={round}\nresolution.cells=36\nrain.rate=3\ntuio.listen={tuio}\nosc.listen={osc}\nmotion.source='{}'\nscenes={scenes}",
            ["c.mp4", "c.mp4", "camera:9999"][round as usize % 3]
        )
    };
    write("config.toml", &config(0));
    write("b.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(fract(iTime)); }");
    let mut ffmpeg = crate::app::ffmpeg::command("ffmpeg");
    assert!(
        ffmpeg
            .args(["-f", "lavfi", "-i", "testsrc=s=64x36:d=1", "c.mp4"])
            .current_dir(&fixture.folder)
            .status()
            .unwrap()
            .success()
    );

    let (gl, mut session) = (
        fixture.context.gl(),
        fixture.open_with(&[], Recorder::create(&fixture.path("take")).ok()),
    );
    let mut random = fastrand::Rng::with_seed(1);
    let mut samples = Vec::new();
    for round in 1..=rounds {
        let size = [random.u32(48..96), random.u32(36..64)];
        let target = RenderTexture::new(&gl.enter(), size, Format::RGBA8).unwrap();
        write(
            "show/surface.frag",
            &format!(
                "{}const int ROUND = {round};",
                include_str!("../../../glsl/show/surface.frag")
            ),
        );
        write("config.toml", &config(round));
        scene_after(&mut session, Action::Scene(round as usize % 3));
        poll_until(&mut session, |session| session.config().seed == round as i64);
        let start = Instant::now();
        for step in round * STEPS_PER_ROUND..(round + 1) * STEPS_PER_ROUND {
            session.poll(size, Instant::now());
            let phase = [TouchPhase::Started, TouchPhase::Moved][usize::from(step % 10 > 0)];
            touch(&mut session, step / 10 - 3, TouchPhase::Cancelled, [0.0; 2]);
            touch(&mut session, step / 10, phase, [random.f64() * 100.0, random.f64() * 100.0]);
            send_blob(
                &socket,
                tuio,
                (step / 50) as i32,
                [random.f32(), random.f32(), 0.2 * random.f32()],
            );
            let (address, count) =
                [("drop", 2), ("set/rain/rate", 1), ("nothing", 0)][step as usize % 3];
            if step % 10 == 0 {
                send(
                    &socket,
                    osc,
                    &format!("/oilwave/{address}"),
                    vec![random.f32().into(); count],
                );
            }
            session.frame(target.as_target(), 1.0 / 60.0).unwrap();
            gl.finish();
        }
        // On the picture each time, so that like is compared with like.
        if round % (rounds / 12 * 3) == 0 {
            let frame = start.elapsed() / STEPS_PER_ROUND as u32;
            let handles = std::fs::read_dir("/proc/self/fd").unwrap().count();
            let sample = (resident_kilobytes(), gl.count_objects(), handles);
            println!(
                "step {}: {sample:?} (kB, GL objects, file handles), {frame:.0?} a frame",
                round * STEPS_PER_ROUND
            );
            samples.push(sample);
        }
    }
    let (first, last) = (samples[1], samples[samples.len() - 1]);
    // The finer surface exists only for some sizes.
    assert!(last.0 < first.0 + 20_000 && last.1 <= first.1 + 2 && last.2 <= first.2, "{samples:?}");
    assert_eq!(problems(&session), [""; 0]);
}
