//! A step of `lake` against one of the usual way to deep water, a kernel of 13 by 13 cells.

use std::time::Instant;

use oilwave::glow::{self, HasContext};
use oilwave::{Headless, OilWavePostProcessing, Settings};

use crate::plain::{Canvas, program};

const CELLS: [u32; 2] = [480, 270];
const ROUNDS: u32 = 10;
const STEPS: u32 = 20;

/// With every read written out, and every weight a constant.
fn kernel() -> String {
    let term = |at: i32| {
        let (x, y) = (at % 13 - 6, at / 13 - 6);
        let weight = if at == 84 { 1.0 } else { -0.11 / f64::from(x * x + y * y).powf(1.5) };
        format!("pull += {weight:.6} * texture(heights, uv + vec2({x}, {y}) * cell).r;\n")
    };
    format!(
        "#version 330 core\nuniform sampler2D heights;\nuniform vec2 cell;\nin vec2 uv;\nout vec2 next;\n\
         void main() {{\nvec2 own = texture(heights, uv).rg;\nfloat pull = 0.0;\n{}\
         next = vec2(own.x + 0.99 * (own.x - own.y - 0.4 * pull), own.x);\n}}",
        String::from_iter((0..169).map(term))
    )
}

pub fn compare() -> Result<(), oilwave::Error> {
    let context = Headless::new()?;
    let gl = context.glow();
    // The context stays current until the end of this function, and is dropped last.
    let mut effect = unsafe { OilWavePostProcessing::new(gl.clone()) }?;
    effect.set_settings(Settings { algorithm: "lake".to_owned(), ..Settings::default() })?;
    let (kernel, mut field) = unsafe {
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        let field = [(); 2].map(|()| Canvas::unfiltered(gl, CELLS, glow::RG32F));
        (program(gl, &kernel(), "KERNEL", CELLS), field)
    };
    let mut milliseconds = [0.0; 2];
    // In the first round, drivers finish compiling.
    for (round, turn) in (0..=ROUNDS).flat_map(|round| [(round, 0), (round, 1)]) {
        effect.input().push_drop([0.5; 2]);
        let start = Instant::now();
        for _ in 0..STEPS {
            if turn == 0 {
                effect.advance([1920, 1080], 1.0 / 60.0, |_, _| {})?;
            } else {
                field[1].begin(gl, kernel, field[0], field[0]);
                unsafe { gl.draw_arrays(glow::TRIANGLES, 0, 3) };
                field.swap(0, 1);
            }
            unsafe { gl.finish() };
        }
        milliseconds[turn] += f64::from(round > 0) * start.elapsed().as_secs_f64() * 1000.0
            / f64::from(ROUNDS * STEPS);
    }
    let [ours, usual] = milliseconds;
    println!(
        "\n| A step of deep water | `lake` | 13×13 kernel | Kernel ÷ `lake` |\n|---|---|---|---|"
    );
    println!("| ms | {ours:.3} | {usual:.3} | {:.2}× |", usual / ours);
    Ok(())
}
