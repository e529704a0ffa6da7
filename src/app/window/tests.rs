//! The session with no window: everything that the window does but draw on a desktop.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use oilwave::internal::{Format, RenderTexture};
use oilwave::{Headless, Target};
use tempfile::TempDir;
use winit::event::{DeviceId, Touch, TouchPhase, WindowEvent};

use super::session::Session;
use crate::app::action::Action;
use crate::app::config_manager::Options;
use crate::app::input::WindowArea;
use crate::app::project::Project;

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
        let options = Options { config: Some(self.path("config.toml")), ..Options::default() };
        let scenes: Vec<_> = scenes.iter().map(|name| self.path(name)).collect();
        let fallback = Project::fallback(&scenes, &options).unwrap();
        Session::new(self.context.gl(), &fallback, SIZE, Arc::new(|| {})).unwrap()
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
    let config = |round: u64| {
        let scenes = r#"[{source="a.png", mask="a.png"}, {source="b.glsl", algorithm="toy"}, {source="c.mp4", algorithm="water"}]"#;
        format!(
            "glsl='.'\nseed={round}\nresolution.cells=36\nrain.rate=3\ntuio.listen=0\nscenes={scenes}"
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

    let (gl, mut session) = (fixture.context.gl(), fixture.open(&[]));
    let mut random = fastrand::Rng::with_seed(1);
    let mut samples = Vec::new();
    for round in 1..=rounds {
        let size = [random.u32(48..96), random.u32(36..64)];
        let target = RenderTexture::new(&gl.enter(), size, Format::RGBA8).unwrap();
        write(
            "surface.frag",
            &format!("{}const int ROUND = {round};", include_str!("../../../glsl/surface.frag")),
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
