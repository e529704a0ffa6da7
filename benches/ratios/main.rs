//! oilwave at high and at low detail against the plain pipeline: one process, one driver, and second by
//! second in turn. Every frame fills the whole target and waits for the GPU.
//!
//! `cargo bench -- WORD` runs the rows whose name holds WORD.

mod calls;
mod current;
mod deep;
mod fluid;
mod own;
mod plain;
mod things;

use std::time::Instant;

use fluid::Fluid;
use oilwave::glow::{self, HasContext};
use oilwave::{
    Detail, Headless, OilWavePostProcessing, Position, Settings, Shaders, Source, Target,
};
use plain::{Canvas, Plain};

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
    /// The rings of taps take longest to fill the surface as they will.
    fn frames(self) -> u32 {
        if self == Self::Taps { 8 * 60 } else { 3 * 60 }
    }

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

/// The mean milliseconds of oilwave at high and at low detail, and of the plain pipeline.
fn measure(
    size: [u32; 2],
    work: Work,
    shaders: &Shaders,
    settings: Settings,
) -> Result<[f64; 3], oilwave::Error> {
    let context = Headless::new()?;
    let gl = context.glow();
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..40_001).map(|_| random.u8(..)).collect();
    // The context stays current until the end of this function, and is dropped last.
    let [scene, target] = [(); 2].map(|()| unsafe { Canvas::new(gl, size, glow::RGBA8, &noise) });
    let with = |detail| unsafe {
        OilWavePostProcessing::with_shaders(
            gl.clone(),
            shaders,
            Settings { detail, ..settings.clone() },
        )
    };
    let mut effects = [with(Detail::High)?, with(Detail::Low)?];
    let effect = &mut effects[0];
    effect.advance(size, 0.0, |_, _| {})?;
    let mut plain = unsafe { Plain::new(gl, effect.heights().size) };
    if effect.settings().look == "pond" {
        plain.add_caustics(size);
    }
    let dyes = [("oil", [480, 270]), ("ink", [720, 405])];
    let dye = dyes.into_iter().find(|it| it.0 == effect.settings().look);
    let mut fluid = dye.map(|(_, size)| unsafe { Fluid::new(gl, Some(size)) });

    let mut totals = [0.0; 3];
    for frames in [WARM_UP, work.frames()] {
        totals = [0.0; 3];
        effects.iter_mut().for_each(OilWavePostProcessing::calm);
        let pushes: Vec<_> = (0..frames).map(|frame| work.pushes(frame, &mut random)).collect();
        // Frame by frame, each would pay for the memory that the driver frees after the other.
        for second in pushes.chunks(60) {
            for (turn, pushes) in (0..3).flat_map(|turn| second.iter().map(move |it| (turn, it))) {
                let start = Instant::now();
                match effects.get_mut(turn) {
                    Some(effect) => {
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
                    None => {
                        let fingers = Vec::from_iter(pushes.iter().map(|&at| [at; 2]));
                        fluid.iter_mut().for_each(|fluid| fluid.step(&fingers));
                        plain.frame(scene, target, pushes)
                    }
                }
                unsafe { gl.finish() };
                totals[turn] += start.elapsed().as_secs_f64() * 1000.0;
            }
        }
        effects.iter_mut().for_each(|effect| (0..5).for_each(|id| effect.input().lift(id)));
    }
    Ok(totals.map(|total| total / f64::from(work.frames())))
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
    let (hd, pond) = ([1920, 1080], Settings { look: "pond".to_owned(), ..with("water") });
    let rows = [
        ("`clear`, calm water", hd, Work::Calm, with("classic")),
        ("`clear`, a tap a second", hd, Work::Taps, with("classic")),
        ("`clear`, everything moving", hd, Work::Rain(2), with("classic")),
        ("an edited `clear`, a tap a second", hd, Work::Taps, with_look("edited")),
        ("`clear` with the manual's jelly, a tap a second", hd, Work::Taps, with("jelly")),
        ("`pond` with `water`, wind and everything moving", hd, Work::Rain(2), pond),
        ("`oil`, five pointers drawing", hd, Work::FivePointers, with_look("oil")),
        ("`ink`, five pointers drawing", hd, Work::FivePointers, with_look("ink")),
        ("the original, a tap a second", hd, Work::Taps, original_look()),
        ("the original, everything moving", hd, Work::Rain(2), original_look()),
        ("the original at 4K, a tap a second", [3840, 2160], Work::Taps, original_look()),
        (
            "the original at 11520×1080, five pointers drawing",
            [11520, 1080],
            Work::FivePointers,
            original_look(),
        ),
    ];
    println!("{}\n", unsafe { Headless::new()?.glow().get_parameter_string(glow::RENDERER) });
    println!(
        "| Work | High, ms | Low, ms | Plain, ms | Plain ÷ high | Plain ÷ low |\n|---|---|---|---|---|---|"
    );
    for (name, size, work, settings) in rows.into_iter().filter(|(name, ..)| name.contains(&filter))
    {
        let [high, low, plain] = measure(size, work, &shaders, settings)?;
        let [at_high, at_low] = [high, low].map(|ours| plain / ours);
        println!("| {name} | {high:.2} | {low:.2} | {plain:.2} | {at_high:.2}× | {at_low:.2}× |");
    }
    if "the effect's own work".contains(&filter) {
        own::measure()?;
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
