//! A texture that pushes on the water.
//!
//! It is copied to the grid and surveyed, so that only the tiles on which it pushes wake up.

use super::programs::{Compiled, Inputs};
use super::survey::Survey;
use super::tiles::Tiles;
use crate::error::Error;
use crate::gl::{Format, Program, RenderTexture, RowOrder, Scope, Source};
use crate::rect::{Rect, Size};
use crate::shader::PassName;

/// A picture of where the water is pushed, stretched over the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Force {
    /// Its red is the push, and should be exactly 0 wherever there is none.
    pub source: Source,
    /// On each step, a cell's height gains red × this × the material's `strength`. A held pointer
    /// has about 0.08.
    pub weight: f32,
}

impl Force {
    /// See the fields.
    pub fn new(source: Source, weight: f32) -> Self {
        Self { source, weight }
    }
}

pub struct ForceField {
    /// The copy that pushes, and the one that is being surveyed.
    copies: [RenderTexture; 2],
    survey: Survey,
    /// Whether a step has passed since the second was made; `None` if it holds nothing new.
    next_is_due: Option<bool>,
    /// Where the first pushes, and by how much at most.
    pub areas: Vec<Rect>,
    pub peak: f32,
}

impl ForceField {
    pub fn new(gl: &Scope, field: Size) -> Result<Self, Error> {
        let copy = || RenderTexture::new(gl, field, Format::RG32F);
        Ok(Self {
            copies: [copy()?, copy()?],
            survey: Survey::new(gl, field)?,
            next_is_due: None,
            areas: Vec::new(),
            peak: 0.0,
        })
    }

    /// Copies the texture that `inputs` calls `force`, and starts to survey it.
    pub fn load(&mut self, gl: &Scope, algorithm: &Compiled, inputs: &Inputs, force: Force) {
        self.finish_loading(gl);
        let (next, program) = (&self.copies[1], algorithm.prepare(gl, PassName::Force, inputs));
        program.set(gl, "force_weight", &[force.weight]);
        program.set(
            gl,
            "force_is_top_first",
            &[f32::from(force.source.rows == RowOrder::TopFirst)],
        );
        next.bind_target(gl);
        gl.fill(program, [Rect::of(next.size())]);
        let textures = &[("field", Some(next.binding()))];
        let survey = algorithm.prepare(gl, PassName::Survey, &Inputs { textures, ..*inputs });
        self.survey.start(gl, survey, &[Rect::of(next.size())]);
        self.next_is_due = Some(false);
    }

    /// Makes the newest copy the one that pushes. This waits for its survey.
    pub fn finish_loading(&mut self, gl: &Scope) {
        let Some(reports) = self.survey.finish(gl) else { return };
        let mut tiles = Tiles::new(self.copies[0].size());
        tiles.set_around(
            &Tiles::new(self.copies[0].size()),
            reports.iter().map(|it| it[0] > 0.0),
            [0; 2],
        );
        tiles.cover(true, &mut self.areas);
        self.peak = reports.iter().map(|it| it[0]).fold(0.0, f32::max);
        self.copies.swap(0, 1);
        self.next_is_due = None;
    }

    pub fn begin_step(&mut self, gl: &Scope) {
        match &mut self.next_is_due {
            Some(true) => self.finish_loading(gl),
            Some(is_due) => *is_due = true,
            None => {}
        }
    }

    pub fn is_idle(&self) -> bool {
        self.areas.is_empty() && self.next_is_due.is_none()
    }

    /// Adds one step's push to `field`.
    pub fn push(&self, gl: &Scope, algorithm: &Compiled, strength: f32, field: &RenderTexture) {
        field.bind_target(gl);
        let program = scaling(gl, algorithm, &self.copies[0], strength);
        gl.adding(|| gl.fill(program, self.areas.iter().copied()));
    }
}

/// The program that draws `share` of `texture`.
pub fn scaling<'a>(
    gl: &Scope,
    algorithm: &'a Compiled,
    texture: &RenderTexture,
    share: f32,
) -> &'a Program {
    let textures = &[("force", Some(texture.binding()))];
    let program = algorithm.prepare(gl, PassName::Push, &Inputs { textures, ..Inputs::default() });
    program.set(gl, "share", &[share]);
    program
}
