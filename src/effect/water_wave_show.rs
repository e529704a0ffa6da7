//! WaterWaveShow: the scene, seen through the water.

use super::programs::Programs;
use super::tiles::Tiles;
use super::water::Water;
use crate::clock::{Clock, shader_time};
use crate::error::Error;
use crate::gl::{
    Format, Program, RenderTexture, Scope, Source, SourceFacts, Target, Uniform, Unit,
};
use crate::rect::{Rect, Size};
use crate::resolution_adapt::extent;

/// With more pixels than this to a texel of the surface, bilinear slopes show facets.
const MOST_PIXELS_PER_TEXEL: u32 = 4;
const MOST_REFINEMENT: u32 = 8;
/// Drivers shade square blocks of pixels, and would shade one twice if two regions shared it.
const BLOCK: u32 = 4;

/// What one frame is drawn from and to.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub source: &'a Source,
    pub facts: SourceFacts,
    pub target: &'a Target,
    pub clock: &'a Clock,
    pub shows_heights: bool,
}

pub struct WaterWaveShow {
    /// Normal, curvature and height, made once for each cell and not for each pixel.
    surface: Option<RenderTexture>,
    /// The same, interpolated smoothly onto a finer lattice, for large screens.
    refined: Option<RenderTexture>,
    /// Where `surface` is not known to be zero.
    written: Tiles,
    scratch: Vec<Rect>,
}

impl WaterWaveShow {
    pub fn new(grid: Size) -> Self {
        Self { surface: None, refined: None, written: Tiles::new(grid), scratch: Vec::new() }
    }

    pub fn draw(
        &mut self,
        gl: &Scope,
        programs: &Programs,
        water: &mut Water,
        frame: Frame,
    ) -> Result<(), Error> {
        let Frame { source, facts, target, .. } = frame;
        let grid = water.field.size();
        self.make_surface(gl, programs, water, frame)?;

        let on_target = |cells: &Rect| {
            let pixels = cells.scaled(grid, target.size).flipped(target.size[1]);
            // Moving an edge by a cell or less is well within the region's margin.
            let is_roomy = target.size[1] >= grid[1] * BLOCK / 2;
            if is_roomy { pixels.snapped(BLOCK, target.size) } else { pixels }.moved(target.origin)
        };
        gl.aim_at_host(target);
        let show = if frame.shows_heights { &programs.heights } else { &programs.show };
        set_inputs(gl, show, grid, frame);
        if frame.shows_heights || !programs.trust.show {
            gl.fill(show, [target.area()]);
            return Ok(());
        }
        let visible = &mut water.activity.visible;
        if visible.rects() != [Rect::of(grid)] && !gl.try_blit(source, facts, target) {
            visible.tiles().cover(false, &mut self.scratch);
            set_inputs(gl, &programs.copy, grid, frame);
            gl.fill(&programs.copy, self.scratch.iter().map(on_target));
        }
        gl.fill(show, visible.rects().iter().map(on_target));
        Ok(())
    }

    /// Brings the surface up to date, and binds it.
    fn make_surface(
        &mut self,
        gl: &Scope,
        programs: &Programs,
        water: &mut Water,
        frame: Frame,
    ) -> Result<(), Error> {
        let grid = water.field.size();
        let fine = refined_size(grid, frame.target.size, gl.texture_limit());
        // The narrowest format that serves, since every pixel reads it.
        let format = match (programs.trust.show, programs.is_lit || frame.shows_heights) {
            (true, false) => Format::SIGNED_RG16,
            (true, true) => Format::SIGNED_RGBA16,
            (false, _) => Format::SIGNED_RGBA32F,
        };
        let surface = RenderTexture::sized(&mut self.surface, gl, grid, format)?;
        let refined = if fine == grid {
            self.refined = None;
            None
        } else {
            Some(RenderTexture::sized(&mut self.refined, gl, fine, format)?)
        };
        gl.bind(Unit::Field, &water.field.current.texture);
        water.bind_shore(gl);

        let visible = &mut water.activity.visible;
        self.written.combine(visible.tiles(), |was, is| was & !is);
        self.written.cover(true, &mut self.scratch);
        self.written.combine(visible.tiles(), |_, is| is);
        // An edited surface pass may make something of flat water.
        let whole = [Rect::of(grid)];
        let areas = if programs.trust.show { visible.rects() } else { &whole };
        if !programs.trust.show {
            self.written.fill(true);
        }
        for (program, into) in [(&programs.surface, Some(surface)), (&programs.refine, refined)] {
            let Some(into) = into else { continue };
            let scaled = |cells: &Rect| cells.scaled(grid, into.size());
            gl.clear(into, self.scratch.iter().map(scaled));
            set_inputs(gl, program, grid, frame);
            gl.fill(program, areas.iter().map(scaled));
            gl.bind(Unit::Surface, &into.texture);
        }
        Ok(())
    }
}

fn refined_size(grid: Size, target: Size, texture_limit: u32) -> Size {
    let factor = target[1].div_ceil(grid[1] * MOST_PIXELS_PER_TEXEL);
    let factor = factor.min(MOST_REFINEMENT).min(texture_limit / grid[0].max(grid[1]));
    grid.map(|cells| cells * factor.max(1))
}

fn set_inputs(gl: &Scope, program: &Program, grid: Size, Frame { target, clock, .. }: Frame) {
    program.set(gl, Uniform::Extent, extent(target.size));
    program.set(gl, Uniform::Cells, grid.map(|cells| cells as f32));
    program.set(gl, Uniform::Blend, [clock.blend()]);
    program.set(gl, Uniform::Time, [shader_time(clock.shown())]);
}
