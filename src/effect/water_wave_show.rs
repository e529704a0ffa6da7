//! WaterWaveShow: the scene, seen through the water.

use super::programs::{Inputs, Programs};
use super::tiles::Tiles;
use super::water::Water;
use crate::clock::Clock;
use crate::error::Error;
use crate::gl::{Format, Program, RenderTexture, Scope, Source, SourceFacts, Target};
use crate::rect::{Rect, Size};
use crate::resolution_adapt::extent;
use crate::shader::PassName;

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
    pub shows_heights: bool,
}

/// The sizes and the format that the shape textures need.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    grid: Size,
    refined: Size,
    format: Format,
}

impl Layout {
    pub fn new(gl: &Scope, programs: &Programs, grid: Size, frame: Frame) -> Self {
        let factor = frame.target.size[1].div_ceil(grid[1] * MOST_PIXELS_PER_TEXEL);
        let factor = factor.min(MOST_REFINEMENT).min(gl.texture_limit() / grid[0].max(grid[1]));
        // The narrowest format that serves, since every pixel reads it.
        let format = match (programs.trust.show, programs.is_lit || frame.shows_heights) {
            (true, false) => Format::SIGNED_RG16,
            (true, true) => Format::SIGNED_RGBA16,
            (false, _) => Format::SIGNED_RGBA32F,
        };
        Self { grid, refined: grid.map(|cells| cells * factor.max(1)), format }
    }
}

pub struct WaterWaveShow {
    pub layout: Layout,
    /// Normal, curvature and height, made once for each cell and not for each pixel.
    shape: RenderTexture,
    /// The same, interpolated smoothly onto a finer lattice, for large screens.
    refined: Option<RenderTexture>,
    /// Where `shape` is not known to be zero.
    written: Tiles,
    scratch: Vec<Rect>,
}

impl WaterWaveShow {
    pub fn new(gl: &Scope, layout: Layout) -> Result<Self, Error> {
        let Layout { grid, refined, format } = layout;
        Ok(Self {
            layout,
            shape: RenderTexture::new(gl, grid, format)?,
            refined: (refined != grid)
                .then(|| RenderTexture::new(gl, refined, format))
                .transpose()?,
            written: Tiles::new(grid),
            scratch: Vec::new(),
        })
    }

    pub fn draw(
        &mut self,
        gl: &Scope,
        programs: &Programs,
        water: &mut Water,
        frame: Frame,
        clock: &Clock,
    ) {
        let Frame { source, facts, target, .. } = frame;
        let grid = water.field.size();
        self.update_shape(gl, programs, water, frame, clock);

        let on_target = |cells: &Rect| {
            let pixels = cells.scaled(grid, target.size).flipped(target.size[1]);
            // Moving an edge by a cell or less is well within the region's margin.
            let is_roomy = target.size[1] >= grid[1] * BLOCK / 2;
            if is_roomy { pixels.snapped(BLOCK, target.size) } else { pixels }.moved(target.origin)
        };
        let shape = self.refined.as_ref().unwrap_or(&self.shape);
        gl.bind_host_target(target);
        if frame.shows_heights || !programs.trust.show {
            let pass = if frame.shows_heights { PassName::Heights } else { PassName::Show };
            return gl
                .fill(prepare(gl, programs, pass, water, shape, frame, clock), [target.area()]);
        }
        if water.activity.visible.rects() != [Rect::of(grid)] && !gl.try_blit(source, facts, target)
        {
            water.activity.visible.tiles().cover(false, &mut self.scratch);
            let copy = prepare(gl, programs, PassName::Copy, water, shape, frame, clock);
            gl.fill(copy, self.scratch.iter().map(on_target));
        }
        let show = prepare(gl, programs, PassName::Show, water, shape, frame, clock);
        gl.fill(show, water.activity.visible.rects().iter().map(on_target));
    }

    fn update_shape(
        &mut self,
        gl: &Scope,
        programs: &Programs,
        water: &mut Water,
        frame: Frame,
        clock: &Clock,
    ) {
        let grid = water.field.size();
        let visible = water.activity.visible.tiles();
        self.written.combine(visible, |was, is| was & !is);
        self.written.cover(true, &mut self.scratch);
        // An edited surface pass may make something of flat water.
        self.written.combine(visible, |_, is| is || !programs.trust.show);
        let whole = [Rect::of(grid)];
        for (pass, into) in
            [(PassName::Surface, Some(&self.shape)), (PassName::Refine, self.refined.as_ref())]
        {
            let Some(into) = into else { continue };
            let scaled = |cells: &Rect| cells.scaled(grid, into.size());
            into.clear(gl, self.scratch.iter().map(scaled));
            let program = prepare(gl, programs, pass, water, &self.shape, frame, clock);
            let areas = if programs.trust.show { water.activity.visible.rects() } else { &whole };
            gl.fill(program, areas.iter().map(scaled));
        }
    }
}

fn prepare<'a>(
    gl: &Scope,
    programs: &'a Programs,
    pass: PassName,
    water: &Water,
    shape: &RenderTexture,
    Frame { target, facts, .. }: Frame,
    clock: &Clock,
) -> &'a Program {
    let [field, shore] = water.textures();
    let inputs = Inputs {
        cells: water.field.size(),
        extent: extent(target.size),
        time: clock.shown(),
        blend: clock.blend(),
        textures: &[
            field,
            shore,
            ("surface", Some(shape.binding())),
            ("scene", Some(facts.binding)),
        ],
    };
    programs.prepare(gl, pass, &inputs)
}
