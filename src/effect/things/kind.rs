//! The things of one kind.

use crate::effect::constants::THINGS_IN_A_ROW;
use crate::effect::material::Material;
use crate::effect::simulation::CustomRenderTexture;
use crate::error::Error;
use crate::gl::{Format, Mesh, Scope, Uniforms};
use crate::rect::Rect;
use crate::shader::{MOST_THINGS, PassName};

const TEXELS_PER_THING: u32 = 3;

pub struct Kind {
    pub name: String,
    state: CustomRenderTexture,
    quads: Mesh,
    /// How many there are.
    pub started: u32,
}

impl Kind {
    pub fn new(gl: &Scope, name: String) -> Result<Self, Error> {
        let size = [TEXELS_PER_THING * THINGS_IN_A_ROW, MOST_THINGS / THINGS_IN_A_ROW];
        let state = CustomRenderTexture::new(gl, size, Format::RGBA32F.unfiltered())?;
        Ok(Self { name, state, quads: Mesh::new(gl)?, started: 0 })
    }

    pub fn copy(&self, gl: &Scope) -> Result<Self, Error> {
        let new = Self::new(gl, self.name.clone())?;
        gl.enlarge(&self.state.current, &new.state.current);
        gl.enlarge(&self.state.next, &new.state.next);
        Ok(Self { started: self.started, ..new })
    }

    fn add_to(&self, uniforms: &Uniforms) -> Uniforms {
        // Two kinds must not start in the same places.
        let number = self.name.bytes().fold(0_u16, |sum, it| sum.wrapping_mul(31) ^ u16::from(it));
        (uniforms.clone().with("oilwave_kind", [f32::from(number)]))
            .with("oilwave_count", [self.started as f32])
            .with_texture("oilwave_things", self.state.current.binding())
    }

    /// Starts those that the count now asks for. If it `moves`, the others take a step.
    pub fn run(&mut self, gl: &Scope, material: &Material, uniforms: &Uniforms, moves: bool) {
        let count = (material.number("count").unwrap_or(0.0).round() as u32).min(MOST_THINGS);
        let started = std::mem::replace(&mut self.started, count);
        if count == 0 || (!moves && count <= started) {
            return;
        }
        let uniforms = (self.add_to(uniforms).with("oilwave_started", [started as f32]))
            .with("oilwave_moves", [f32::from(moves)]);
        let used = Rect::of([
            TEXELS_PER_THING * count.min(THINGS_IN_A_ROW),
            count.div_ceil(THINGS_IN_A_ROW),
        ]);
        material.draw(gl, PassName::Move, &uniforms, &self.state.next, [used]);
        self.state.swap();
    }

    /// Draws a quad for each with `pass`, if the kind has that, onto the present target.
    pub fn draw(&self, gl: &Scope, material: &Material, pass: PassName, uniforms: &Uniforms) {
        if material.has(pass) && self.started > 0 {
            let uniforms = (self.add_to(uniforms).with("oilwave_breadth", [material.breadth()]))
                .with("press_ahead", [material.press_ahead()])
                .with_texture("oilwave_former_things", self.state.next.binding());
            self.quads.draw_quads(gl, material.prepare(gl, pass, &uniforms), self.started);
        }
    }
}
