//! The passes that find motion, on the GPU. See `glsl/motion`.

use anyhow::Result;
use oilwave::internal::{
    Format, Pass, Program, Rect, RenderTexture, Scope, Size, Uniforms, extent,
};
use oilwave::{LookValues, Position, Shaders, Source, Target};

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
    /// Where the picture lies, and what counts as motion.
    placement: Uniforms,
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
            placement: Uniforms::default(),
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
        self.placement = Uniforms::default()
            .with("to_camera", to_square(corners).as_flattened())
            .with("threshold", [threshold])
            .with("cells", CELLS.map(|cells| cells as f32))
            .with("extent", extent);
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
        let uniforms = self.uniforms().with("renewal", [renewal as f32]);
        gl.cover(&self.programs.brightness, &uniforms, &self.brightness[1]);
        self.brightness.swap(0, 1);
        self.brightness[0].texture.use_mipmaps(gl, true);
        gl.cover(&self.programs.change, &self.uniforms(), &self.change);
        self.change.texture.use_mipmaps(gl, true);
        gl.cover(&self.programs.force, &self.uniforms(), &self.force);
        Ok(self.force.as_source())
    }

    pub fn show(&self, gl: &Scope, target: &Target) {
        let program = self.programs.seen.feed(gl, &LookValues::new(), &self.uniforms());
        gl.bind_host_target(target);
        gl.covering(|| gl.fill(program, [Rect::of(target.size)]));
    }

    fn uniforms(&self) -> Uniforms {
        (self.placement.clone())
            .with_texture("picture", self.picture.as_ref().map(RenderTexture::binding))
            .with_texture("brightness", self.brightness[0].binding())
            .with_texture("change", self.change.binding())
    }
}
