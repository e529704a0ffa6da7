//! The passes that find motion, on the GPU. See `glsl/motion`.

use anyhow::{Context, Result};
use oilwave::internal::{Format, Pass, Program, Rect, RenderTexture, Scope, Size, extent};
use oilwave::{Position, Shaders, Source, Target};

use super::perspective::to_square;

/// A power of two, so that the smallest mipmap is the mean.
const CELLS: Size = [128, 128];
/// Along the surface's short side.
const FORCE_CELLS: f32 = 135.0;
/// A picture is compared with about this many seconds before it, so that slow walkers count too.
const MEMORY: f64 = 0.12;

pub struct Detector {
    /// Those of the passes below, and the one that shows what is seen.
    programs: [Program; 4],
    picture: Option<RenderTexture>,
    /// The newest is first.
    brightness: [RenderTexture; 2],
    change: RenderTexture,
    force: Option<RenderTexture>,
}

impl Detector {
    pub fn new(gl: &Scope, shaders: &Shaders) -> Result<Self> {
        let build = |name| {
            anyhow::Ok(Program::new(
                gl,
                &Pass::filling(shaders, &format!("motion/{name}.frag"))?,
                &[],
            )?)
        };
        let cells = || RenderTexture::new(gl, CELLS, Format::FILTERED_RG32F);
        Ok(Self {
            programs: [build("brightness")?, build("change")?, build("force")?, build("seen")?],
            picture: None,
            brightness: [cells()?, cells()?],
            change: cells()?,
            force: None,
        })
    }

    /// `corners` are those of the picture on `surface`.
    pub fn place(
        &mut self,
        gl: &Scope,
        surface: Size,
        corners: [Position; 4],
        threshold: f32,
    ) -> Result<()> {
        let extent = extent(surface);
        let size = extent.map(|length| ((FORCE_CELLS * length) as u32).min(gl.texture_limit()));
        RenderTexture::sized(&mut self.force, gl, size, Format::FILTERED_RG32F)?;
        for program in &self.programs {
            program.set(gl, "to_camera", to_square(corners).as_flattened());
            program.set(gl, "threshold", &[threshold]);
            program.set(gl, "cells", &CELLS.map(|cells| cells as f32));
            program.set(gl, "extent", &extent);
        }
        Ok(())
    }

    /// Takes in a picture that comes `after` so many seconds, or that follows no other.
    pub fn detect(
        &mut self,
        gl: &Scope,
        size: Size,
        pixels: &[u8],
        after: Option<f64>,
    ) -> Result<Source> {
        RenderTexture::sized(&mut self.picture, gl, size, Format::RGBA8)?.texture.write(gl, pixels);
        let renewal = after.map_or(1.0, |seconds| (1.0 - (-seconds / MEMORY).exp()).min(0.99));
        self.programs[0].set(gl, "renewal", &[renewal as f32]);
        self.run(gl, 0, &self.brightness[1]);
        self.brightness.swap(0, 1);
        self.brightness[0].texture.use_mipmaps(gl, true);
        self.run(gl, 1, &self.change);
        self.change.texture.use_mipmaps(gl, true);
        let force = self.force.as_ref().context("the picture has no place")?;
        self.run(gl, 2, force);
        Ok(force.as_source())
    }

    pub fn show(&self, gl: &Scope, target: &Target) {
        gl.bind_host_target(target);
        gl.covering(|| self.fill(gl, 3, target.size));
    }

    fn run(&self, gl: &Scope, pass: usize, into: &RenderTexture) {
        into.bind_target(gl);
        self.fill(gl, pass, into.size());
    }

    fn fill(&self, gl: &Scope, pass: usize, size: Size) {
        self.programs[pass].bind_samplers(gl, |name| match name {
            "picture" => self.picture.as_ref().map(RenderTexture::binding),
            "brightness" => Some(self.brightness[0].binding()),
            _ => Some(self.change.binding()),
        });
        gl.fill(&self.programs[pass], [Rect::of(size)]);
    }
}
