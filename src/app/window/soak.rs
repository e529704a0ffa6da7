//! Weeks on a wall, compressed: everything that the window does but the window itself.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::session::Session;
use super::setup::Setup;
use super::start::Start;
use crate::app::cli::Options;
use crate::gl::{Format, Headless, RenderTexture};

const STEPS_PER_ROUND: u64 = 1000;

fn resident_kilobytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
}

/// `OILWAVE_SOAK=1000000` gives the number of steps. A new touch id comes every ten.
#[test]
#[ignore = "measures the whole process, so scripts/test runs it alone"]
fn a_long_run_keeps_memory_objects_and_handles_flat() {
    let rounds = std::env::var("OILWAVE_SOAK").map_or(48_000, |steps| steps.parse().unwrap())
        / STEPS_PER_ROUND;
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let config = |round: u64| {
        let scenes = r#"[{source="a.png", mask="a.png"}, {source="b.glsl", algorithm="toy"}, {source="c.mp4", algorithm="water"}]"#;
        format!(
            "glsl='.'\nseed={round}\nresolution.cells=36\nrain.rate=3\ntuio.listen=0\nscenes={scenes}"
        )
    };
    write("config.toml", &config(0));
    write("b.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(fract(iTime)); }");
    image::GrayImage::from_fn(64, 36, |x, _| [if x < 4 { 0 } else { 200 }].into())
        .save(folder.path().join("a.png"))
        .unwrap();
    let mut ffmpeg = crate::app::ffmpeg::command("ffmpeg");
    assert!(
        ffmpeg
            .args(["-f", "lavfi", "-i", "testsrc=s=64x36:d=1", "c.mp4"])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );

    let context = Headless::new().unwrap();
    let gl = context.gl();
    let setup = Setup::new(&Options {
        config: Some(folder.path().join("config.toml")),
        ..Options::default()
    })
    .unwrap();
    let mut session =
        Session::new(gl, Start::new(setup, &[], Arc::new(|| {})).unwrap(), [64, 36]).unwrap();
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
        session.choose_scene(round as usize % 3);
        let start = Instant::now();
        while session.config().seed != round || session.playlist.pending().is_some() {
            assert!(start.elapsed() < Duration::from_secs(30) && session.fault().is_none());
            std::thread::sleep(Duration::from_millis(1));
            session.poll(size, Instant::now());
        }
        let start = Instant::now();
        for step in round * STEPS_PER_ROUND..(round + 1) * STEPS_PER_ROUND {
            session.poll(size, Instant::now());
            let input = session.water.effect.input();
            input.lift(step / 10 - 3);
            input.pointer(step / 10, [random.f32(), random.f32()]);
            session.water.advance(size, 1.0 / 60.0).unwrap();
            session.water.draw(target.as_target()).unwrap();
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

    // A dropped file takes this path; no test tool drags one onto a real window.
    for (name, shown) in [("config.toml", "a.png"), ("b.glsl", "b.glsl")] {
        session.open(&folder.path().join(name));
        while session.playlist.pending().is_some() {
            session.poll([64, 36], Instant::now());
        }
        assert_eq!(session.playlist.current.source.name(), shown);
        assert_eq!(session.complaint.take().is_some(), name != shown);
    }
}
