//! oilwave against the plain pipeline and a filtered copy: one process, one driver, and second by
//! second in turn. Every frame fills the whole target and waits for the GPU.
//!
//! `cargo bench -- WORD` runs the rows whose name holds WORD.

mod calls;
mod current;
mod deep;
mod fluid;
mod plain;
mod things;

use std::sync::Arc;
use std::time::Instant;

use fluid::Fluid;
use oilwave::glow::{self, HasContext};
use oilwave::{Headless, OilWavePostProcessing, Position, Settings, Shaders, Source, Target};
use plain::{Canvas, Plain};

const FRAMES: u32 = 8 * 60;
/// Untimed frames, in which drivers finish compiling.
const WARM_UP: u32 = 30;

#[derive(Clone, Copy, PartialEq)]
enum Work {
    /// This many drops in each frame, onto water that is moving all over from the start.
    Rain(u32),
    Taps,
    FivePointers,
    Calm,
}

impl Work {
    /// Where the water is pushed in `frame`.
    fn pushes(self, frame: u32, random: &mut fastrand::Rng) -> Vec<Position> {
        let seconds = frame as f32 / 60.0;
        let scribble = |pointer: u8| {
            let n = f32::from(pointer);
            [
                (n + 0.5) / 5.0 + 0.06 * (seconds * (0.7 + 0.1 * n) + n).sin(),
                0.5 + 0.35 * (seconds * 1.3 + 2.0 * n).sin(),
            ]
        };
        match self {
            Self::Rain(drops) => (0..if frame == 0 { 300 * drops } else { drops })
                .map(|_| [random.f32(), random.f32()])
                .collect(),
            Self::Taps if frame.is_multiple_of(60) => {
                vec![[0.1 + 0.8 * random.f32(), 0.1 + 0.8 * random.f32()]]
            }
            Self::FivePointers => (0..5).map(scribble).collect(),
            _ => Vec::new(),
        }
    }
}

fn original_look() -> Settings {
    let material = [
        ("atten", 0.962),
        ("reach", 0.48),
        ("radius", 0.006667),
        ("core", 0.0),
        ("strength", 0.962),
    ];
    let mut settings = Settings {
        wake: 1.0,
        show: [("distortion", 0.35), ("light", 0.0)]
            .map(|(name, it)| (name.to_owned(), it.into()))
            .into(),
        ..Settings::default()
    };
    settings
        .algorithms
        .insert("classic".to_owned(), material.map(|(name, it)| (name.to_owned(), it)).into());
    settings.resolution.cells = 540;
    settings
}

/// The mean milliseconds of oilwave, the plain pipeline and the copy; and the mean draws and
/// queries of a frame of oilwave.
fn measure(
    size: [u32; 2],
    work: Work,
    shaders: &Shaders,
    settings: Settings,
) -> Result<([f64; 3], [f64; 2]), oilwave::Error> {
    let context = Headless::new()?;
    let gl = context.glow();
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..40_001).map(|_| random.u8(..)).collect();
    // The context stays current until the end of this function, and is dropped last.
    let [scene, target] = [(); 2].map(|()| unsafe { Canvas::new(gl, size, glow::RGBA8, &noise) });
    let loader = |name: &_| calls::counted(name, context.get_proc_address(name));
    let counted = Arc::new(unsafe { glow::Context::from_loader_function_cstr(loader) });
    let mut effect = unsafe { OilWavePostProcessing::with_shaders(counted, shaders, settings) }?;
    effect.advance(size, 0.0, |_, _| {})?;
    let mut plain = unsafe { Plain::new(gl, effect.heights().size) };
    if effect.settings().look == "pond" {
        plain.add_caustics(size);
    }
    let dyes = [("oil", [480, 270]), ("ink", [720, 405])];
    let dye = dyes.into_iter().find(|it| it.0 == effect.settings().look);
    let mut fluid = dye.map(|(_, size)| unsafe { Fluid::new(gl, Some(size)) });

    let mut totals = [0.0; 3];
    for frames in [WARM_UP, FRAMES] {
        totals = [0.0; 3];
        effect.calm();
        calls::take_counts();
        let pushes: Vec<_> = (0..frames).map(|frame| work.pushes(frame, &mut random)).collect();
        // Frame by frame, each would pay for the memory that the driver frees after the other.
        for second in pushes.chunks(60) {
            for (turn, pushes) in (0..3).flat_map(|turn| second.iter().map(move |it| (turn, it))) {
                let start = Instant::now();
                match turn {
                    0 => {
                        for (id, &at) in (0..).zip(pushes) {
                            if work == Work::FivePointers {
                                effect.input().pointer(id, at)
                            } else {
                                effect.input().push_drop(at)
                            }
                        }
                        effect.frame(
                            Source::new(scene.texture),
                            Target::new(Some(target.framebuffer), size),
                            1.0 / 60.0,
                        )?;
                    }
                    1 => {
                        let fingers = Vec::from_iter(pushes.iter().map(|&at| [at; 2]));
                        fluid.iter_mut().for_each(|fluid| fluid.step(&fingers));
                        plain.frame(scene, target, pushes)
                    }
                    _ => plain.copy(scene, target),
                }
                unsafe { gl.finish() };
                totals[turn] += start.elapsed().as_secs_f64() * 1000.0;
            }
        }
        (0..5).for_each(|id| effect.input().lift(id));
    }
    let counts = calls::take_counts().map(|count| f64::from(count) / f64::from(FRAMES));
    Ok((totals.map(|total| total / f64::from(FRAMES)), counts))
}

fn main() -> Result<(), oilwave::Error> {
    // glibc then keeps freed memory, as it would after any large picture. Otherwise the plain
    // pipeline's mesh pays for fresh pages in every frame, but only when its row runs alone.
    drop(std::hint::black_box(vec![1_u8; 31 << 20]));
    let filter =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let with =
        |algorithm: &str| Settings { algorithm: algorithm.to_owned(), ..Settings::default() };
    let jelly = include_str!("../../docs/shaders.md")
        .split("```glsl")
        .nth(2)
        .and_then(|it| it.split("```").next());
    let warmer = include_str!("../../glsl/looks/clear.glsl").replace("0.97, 0.9)", "0.8, 0.6)");
    let shaders = Shaders::built_in()
        .with_file("algorithms/jelly.glsl", jelly.unwrap_or_default())
        .with_file("looks/edited.glsl", &warmer);
    let with_look = |look: &str| Settings { look: look.to_owned(), ..Settings::default() };
    let edited = with_look("edited");
    let rows = [
        ("1080p, the whole surface moving", [1920, 1080], Work::Rain(2), original_look()),
        ("1080p, the whole surface in a downpour", [1920, 1080], Work::Rain(10), original_look()),
        ("1080p, a tap a second", [1920, 1080], Work::Taps, original_look()),
        ("4K, a tap a second", [3840, 2160], Work::Taps, original_look()),
        ("11520×1080, five pointers drawing", [11520, 1080], Work::FivePointers, original_look()),
        ("1080p, calm water", [1920, 1080], Work::Calm, original_look()),
        ("`clear`, 1080p, everything moving", [1920, 1080], Work::Rain(2), with("classic")),
        ("`clear`, 4K, everything moving", [3840, 2160], Work::Rain(2), with("classic")),
        (
            "`clear` with `water`, 1080p, everything moving",
            [1920, 1080],
            Work::Rain(2),
            with("water"),
        ),
        ("`clear`, 1080p, a tap a second", [1920, 1080], Work::Taps, with("classic")),
        ("`clear`, 1080p, calm water", [1920, 1080], Work::Calm, with("classic")),
        (
            "`pond` with `water`, 1080p, wind and a tap a second",
            [1920, 1080],
            Work::Taps,
            Settings { look: "pond".to_owned(), ..with("water") },
        ),
        ("`oil`, 1080p, five pointers drawing", [1920, 1080], Work::FivePointers, with_look("oil")),
        ("`ink`, 1080p, five pointers drawing", [1920, 1080], Work::FivePointers, with_look("ink")),
        ("an edited `clear`, 1080p, a tap a second", [1920, 1080], Work::Taps, edited.clone()),
        ("an edited `clear`, 1080p, calm water", [1920, 1080], Work::Calm, edited),
        ("the manual's jelly, 1080p, a tap a second", [1920, 1080], Work::Taps, with("jelly")),
        ("the manual's jelly, 1080p, calm water", [1920, 1080], Work::Calm, with("jelly")),
    ];
    println!("{}\n", unsafe { Headless::new()?.glow().get_parameter_string(glow::RENDERER) });
    println!(
        "| Work | oilwave, ms | Plain, ms | Copy, ms | Plain ÷ oilwave | Draws | Queries |\n|---|---|---|---|---|---|---|"
    );
    for (name, size, work, settings) in rows.into_iter().filter(|(name, ..)| name.contains(&filter))
    {
        let ([ours, plain, copy], [draws, queries]) = measure(size, work, &shaders, settings)?;
        println!(
            "| {name} | {ours:.2} | {plain:.2} | {copy:.2} | {:.2}× | {draws:.0} | {queries:.0} |",
            plain / ours
        );
    }
    if "the current alone".contains(&filter) {
        current::compare()?;
    }
    if "deep water".contains(&filter) {
        deep::compare()?;
    }
    if "things".contains(&filter) {
        things::compare()?;
    }
    Ok(())
}
