//! GLSL scenes, in Shadertoy's single-pass convention.

use anyhow::Result;
use oilwave::Position;
use oilwave::Shaders;
use oilwave::internal::{Pass, Program, Rect, RenderTexture, Scope, shader_time};

/// The moment for which a scene is drawn.
#[derive(Clone, Copy, Default)]
pub struct SceneTime {
    pub now: f64,
    pub elapsed: f64,
    /// Frames so far, this one included.
    pub frames: u64,
    pub pointer: Option<Position>,
}

/// The scene's own file and its includes.
#[derive(Clone)]
pub struct LiveSource {
    pub files: Shaders,
    pub name: String,
}

pub struct Live {
    pub source: LiveSource,
    program: Program,
    /// As Shadertoy has it: where the pointer is or last was, and where it went down.
    mouse: [f32; 4],
}

impl Live {
    pub fn new(gl: &Scope, shaders: &Shaders, source: LiveSource) -> Result<Self> {
        let pass =
            Pass::around(shaders, "scene/live.frag", "scene", (&source.files, &source.name))?;
        let program = Program::new(gl, &pass, &[])?;
        for parameter in pass.parameters() {
            program.set_parameter(gl, &parameter.name, &[parameter.default]);
        }
        Ok(Self { source, program, mouse: [0.0; 4] })
    }

    pub fn moves_by_itself(&self) -> bool {
        ["iTime", "iTimeDelta", "iFrame"].into_iter().any(|uniform| self.program.uses(uniform))
    }

    pub fn can_change(&self) -> bool {
        self.moves_by_itself() || self.program.uses("iMouse")
    }

    pub fn draw(&mut self, gl: &Scope, into: &RenderTexture, time: &SceneTime) {
        let [width, height] = into.size().map(|pixels| pixels as f32);
        let [x, y, down_x, down_y] = self.mouse;
        // z is negative once the pointer is up; w is positive only in the frame of the press.
        self.mouse = match time.pointer.map(|[x, y]| [x * width, (1.0 - y) * height]) {
            Some([x, y]) if down_x > 0.0 => [x, y, down_x, -down_y.abs()],
            Some([x, y]) => [x, y, x.max(0.5), y],
            None => [x, y, -down_x.abs(), -down_y.abs()],
        };
        let program = &self.program;
        program.set(gl, "iResolution", &[width, height, 1.0]);
        program.set(gl, "iTime", &[shader_time(time.now)]);
        program.set(gl, "iTimeDelta", &[time.elapsed as f32]);
        program.set(gl, "iMouse", &self.mouse);
        // A float holds no larger whole number exactly.
        program.set(gl, "iFrame", &[(time.frames.saturating_sub(1) % (1 << 24)) as f32]);
        into.bind_target(gl);
        gl.fill(program, [Rect::of(into.size())]);
    }
}
