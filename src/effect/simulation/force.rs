//! A texture that pushes on the water.
//!
//! It is copied to the grid and surveyed, to learn where it pushes and whether it does at all.

use super::survey::Survey;
use crate::effect::material::Material;
use crate::error::Error;
use crate::gl::{Format, RenderTexture, RowOrder, Scope, Source, Uniforms};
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
    /// The tiles on which the first pushes, and by how much at most.
    pub tiles: Vec<usize>,
    pub peak: f32,
}

impl ForceField {
    pub fn new(gl: &Scope, field: Size) -> Result<Self, Error> {
        let copy = || RenderTexture::new(gl, field, Format::RG32F);
        Ok(Self {
            copies: [copy()?, copy()?],
            survey: Survey::new(gl, field)?,
            next_is_due: None,
            tiles: Vec::new(),
            peak: 0.0,
        })
    }

    /// Copies the texture that `uniforms` calls `force`, and starts to survey it.
    pub fn load(&mut self, gl: &Scope, algorithm: &Material, uniforms: Uniforms, force: Force) {
        self.finish_loading(gl);
        let (next, is_top_first) = (&self.copies[1], force.source.rows == RowOrder::TopFirst);
        let uniforms = uniforms
            .with("force_weight", [force.weight])
            .with("force_is_top_first", [f32::from(is_top_first)]);
        algorithm.draw(gl, PassName::Force, &uniforms, next, [next.area()]);
        self.survey.start(gl, algorithm, next, &[next.area()]);
        self.next_is_due = Some(false);
    }

    /// Makes the newest copy the one that pushes. This waits for its survey.
    pub fn finish_loading(&mut self, gl: &Scope) {
        let Some(reports) = self.survey.finish(gl) else { return };
        self.tiles = (0..reports.len()).filter(|&index| reports[index].height > 0.0).collect();
        self.peak = reports.iter().map(|report| report.height).fold(0.0, f32::max);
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

    pub fn pushes(&self) -> bool {
        !self.tiles.is_empty()
    }

    /// Whether it neither pushes nor may be about to.
    pub fn is_idle(&self) -> bool {
        !self.pushes() && self.next_is_due.is_none()
    }

    /// Adds one step's push to `areas` of `field`.
    pub fn push(&self, gl: &Scope, algorithm: &Material, field: &RenderTexture, areas: &[Rect]) {
        let uniforms = Uniforms::default()
            .with_texture("force", self.copies[0].binding())
            .with("share", [algorithm.number("strength").unwrap_or(0.0)]);
        gl.adding(|| algorithm.draw(gl, PassName::Push, &uniforms, field, areas.iter().copied()));
    }
}
