//! The passes that find motion, on the GPU. See `glsl/motion`.

use anyhow::Result;
use oilwave::internal::{Format, Pass, Program, Rect, RenderTexture, Scope, Size, extent};
use oilwave::{Position, Shaders, Source, Target};

use super::perspective::to_square;

/// A power of two, so that the smallest mipmap is the mean.
const CELLS: Size = [128, 128];
/// Along the surface's short side.
const FORCE_CELLS: f32 = 135.0;
/// A picture is compared with about this many seconds before it, so that slow walkers count too.
const MEMORY: f64 = 0.12;

struct Programs {
    brightness: Program,
    change: Program,
    force: Program,
    seen: Program,
}

pub struct Detector {
    programs: Programs,
    picture: Option<RenderTexture>,
    /// The newest is first.
    brightness: [RenderTexture; 2],
    change: RenderTexture,
    /// It has the shape of the surface.
    force: RenderTexture,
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
            programs: Programs {
                brightness: build("brightness")?,
                change: build("change")?,
                force: build("force")?,
                seen: build("seen")?,
            },
            picture: None,
            brightness: [cells()?, cells()?],
            change: cells()?,
            force: RenderTexture::new(gl, [1, 1], Format::FILTERED_RG32F)?,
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
        if self.force.size() != size {
            self.force = RenderTexture::new(gl, size, Format::FILTERED_RG32F)?;
        }
        let (to_camera, Programs { brightness, change, force, seen }) =
            (to_square(corners), &self.programs);
        for program in [brightness, change, force, seen] {
            program.set(gl, "to_camera", to_camera.as_flattened());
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
        self.programs.brightness.set(gl, "renewal", &[renewal as f32]);
        self.run(gl, &self.programs.brightness, &self.brightness[1]);
        self.brightness.swap(0, 1);
        self.brightness[0].texture.use_mipmaps(gl, true);
        self.run(gl, &self.programs.change, &self.change);
        self.change.texture.use_mipmaps(gl, true);
        self.run(gl, &self.programs.force, &self.force);
        Ok(self.force.as_source())
    }

    pub fn show(&self, gl: &Scope, target: &Target) {
        gl.bind_host_target(target);
        gl.covering(|| self.fill(gl, &self.programs.seen, target.size));
    }

    fn run(&self, gl: &Scope, program: &Program, into: &RenderTexture) {
        into.bind_target(gl);
        self.fill(gl, program, into.size());
    }

    fn fill(&self, gl: &Scope, program: &Program, size: Size) {
        program.bind_samplers(gl, |name| match name {
            "picture" => self.picture.as_ref().map(RenderTexture::binding),
            "brightness" => Some(self.brightness[0].binding()),
            _ => Some(self.change.binding()),
        });
        gl.fill(program, [Rect::of(size)]);
    }
}
