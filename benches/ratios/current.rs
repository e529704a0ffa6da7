//! A step of the current alone against one of the usual solver, while a finger stirs both.

use std::time::Instant;

use oilwave::glow::{self, HasContext};
use oilwave::{Headless, OilWavePostProcessing, Settings, Shaders, Source, Target};

use crate::fluid::{CELLS, Fluid, divergence_share};
use crate::plain::Canvas;

const SECONDS: u32 = 8;
/// In cells, and with y upwards as the rows of a picture run.
const LOOK: &str =
    "vec4 look(vec2 p) { return vec4(flow_at(p) * target_size * vec2(1, -1), 0, 1); }";

fn finger(step: u32) -> [f32; 2] {
    let seconds = step as f32 / 60.0;
    [0.5 + 0.3 * (1.1 * seconds).sin(), 0.5 + 0.3 * (1.9 * seconds).sin()]
}

pub fn compare() -> Result<(), oilwave::Error> {
    let context = Headless::new()?;
    let gl = context.glow();
    let shaders = Shaders::built_in().with_file("looks/flow.glsl", LOOK);
    // With no wake the finger makes no waves.
    let settings = Settings { look: "flow".to_owned(), wake: 0.0, ..Settings::default() };
    // The context stays current until the end of this function, and is dropped last.
    let mut effect =
        unsafe { OilWavePostProcessing::with_shaders(gl.clone(), &shaders, settings) }?;
    let [scene, shown] = [(); 2].map(|()| unsafe { Canvas::new(gl, CELLS, glow::RG32F, &[0]) });
    unsafe { gl.bind_vertex_array(gl.create_vertex_array().ok()) };
    let mut fluid = unsafe { Fluid::new(gl, None) };

    let (mut milliseconds, mut divergences) = ([0.0; 2], [0.0; 2]);
    // In the first second, drivers finish compiling.
    for (second, turn) in (0..=SECONDS).flat_map(|second| [(second, 0), (second, 1)]) {
        let start = Instant::now();
        for path in (60 * second..60 * (second + 1)).map(|step| [step, step + 1].map(finger)) {
            if turn == 0 {
                effect.input().push_path(&path, 1.0);
                effect.advance([1920, 1080], 1.0 / 60.0, |_, _| {})?;
            } else {
                fluid.step(&[path]);
            }
            unsafe { gl.finish() };
        }
        let elapsed = start.elapsed().as_secs_f32();
        effect.frame(
            Source::new(scene.texture),
            Target::new(Some(shown.framebuffer), CELLS),
            0.0,
        )?;
        if second > 0 {
            milliseconds[turn] += elapsed * 1000.0 / (60 * SECONDS) as f32;
            divergences[turn] +=
                unsafe { divergence_share(gl, [shown, fluid.velocity[0]][turn]) } / SECONDS as f32;
        }
    }
    println!(
        "\n| A step of the current alone | oilwave | Usual solver | Usual ÷ oilwave |\n|---|---|---|---|"
    );
    for (name, [ours, usual]) in [("ms", milliseconds), ("divergence ÷ spin", divergences)] {
        println!("| {name} | {ours:.3} | {usual:.3} | {:.2}× |", usual / ours);
    }
    Ok(())
}
