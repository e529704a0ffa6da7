//! GLSL scenes, in Shadertoy's single-pass convention.

use anyhow::Result;

use super::SceneTime;
use crate::clock::shader_time;
use crate::gl::{Program, RenderTexture, Scope, Uniform};
use crate::rect::Rect;
use crate::shader::{Pass, Shaders};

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
            program.set_parameter(gl, &parameter.name, parameter.default);
        }
        Ok(Self { source, program, mouse: [0.0; 4] })
    }

    pub fn moves_by_itself(&self) -> bool {
        [Uniform::ITime, Uniform::ITimeDelta, Uniform::IFrame]
            .into_iter()
            .any(|uniform| self.program.uses(uniform))
    }

    pub fn can_change(&self) -> bool {
        self.moves_by_itself() || self.program.uses(Uniform::IMouse)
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
        program.set(gl, Uniform::IResolution, [width, height, 1.0]);
        program.set(gl, Uniform::ITime, [shader_time(time.now)]);
        program.set(gl, Uniform::ITimeDelta, [time.elapsed as f32]);
        program.set(gl, Uniform::IMouse, self.mouse);
        program.set_integer(
            gl,
            Uniform::IFrame,
            (time.frames.saturating_sub(1) % (1 << 31)) as i32,
        );
        gl.aim(into);
        gl.fill(program, [Rect::of(into.size())]);
    }
}
