//! WaterWaveShow: the scene, seen through the water.

use super::calm_picture::{Calm, CalmPicture};
use super::programs::{Inputs, Programs};
use super::shortcuts::LookFacts;
use super::tiles::Tiles;
use super::water::Water;
use crate::clock::Clock;
use crate::error::Error;
use crate::gl::{Format, ProgramCache, RenderTexture, Scope, Source, SourceFacts, Target};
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
    pub fn new(gl: &Scope, look: &LookFacts, grid: Size, frame: Frame) -> Self {
        let factor = frame.target.size[1].div_ceil(grid[1] * MOST_PIXELS_PER_TEXEL);
        let factor = factor.min(MOST_REFINEMENT).min(gl.texture_limit() / grid[0].max(grid[1]));
        // The narrowest format that serves, since every pixel reads it.
        let format = match (
            look.needs_floats(),
            look.uses_curvature || look.uses_height || frame.shows_heights,
        ) {
            (false, false) => Format::SIGNED_RG16,
            (false, true) => Format::SIGNED_RGBA16,
            (true, _) => Format::SIGNED_RGBA32F,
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
    pub calm: CalmPicture,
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
            calm: CalmPicture::default(),
        })
    }

    pub fn draw(
        &mut self,
        gl: &Scope,
        cache: &mut ProgramCache,
        programs: &Programs,
        water: &mut Water,
        frame: Frame,
        clock: &Clock,
    ) {
        let Frame { source, facts, target, .. } = frame;
        let (grid, [field, shore]) = (water.field.size(), water.textures());
        let mut textures =
            [field, shore, ("scene", Some(facts.binding)), ("surface", Some(self.shape.binding()))];
        let inputs = Inputs {
            cells: grid,
            extent: extent(target.size),
            time: clock.shown(),
            blend: clock.blend(),
            faint_slope: water.activity.shortcuts.look.faint_slope,
            textures: &[],
        };
        self.update_shape(
            gl,
            programs,
            water,
            &Inputs { textures: &textures, ..inputs },
            frame.shows_heights,
        );
        textures[3].1 = Some(self.refined.as_ref().unwrap_or(&self.shape).binding());
        let inputs = Inputs { textures: &textures, ..inputs };

        let is_sparse =
            !frame.shows_heights && water.activity.shortcuts.look.runs_everywhere.is_none();
        let visible = &mut water.activity.visible;
        let calm = if is_sparse && visible.rects() != [Rect::of(grid)] {
            self.calm.get(gl, cache, programs, &inputs, source, target)
        } else {
            Calm::Unknown
        };
        let on_target = |cells: &Rect| {
            let pixels = cells.scaled(grid, target.size).flipped(target.size[1]);
            // Moving an edge by a cell or less is well within the region's margin.
            let is_roomy = target.size[1] >= grid[1] * BLOCK / 2;
            if is_roomy { pixels.snapped(BLOCK, target.size) } else { pixels }.moved(target.origin)
        };
        gl.bind_host_target(target);
        let is_covered = match calm {
            Calm::Kept(picture) => gl.try_blit_own(picture, facts, target),
            Calm::Scene if gl.try_blit(source, facts, target) => true,
            Calm::Scene => {
                visible.tiles().cover(false, &mut self.scratch);
                gl.fill(
                    programs.look.prepare(gl, PassName::Copy, &inputs),
                    self.scratch.iter().map(on_target),
                );
                true
            }
            Calm::Unknown => false,
        };
        let show = programs.look.prepare(
            gl,
            if frame.shows_heights { PassName::Heights } else { PassName::Show },
            &inputs,
        );
        if is_covered {
            gl.fill(show, visible.rects().iter().map(on_target));
        } else {
            gl.fill(show, [target.area()]);
        }
    }

    fn update_shape(
        &mut self,
        gl: &Scope,
        programs: &Programs,
        water: &mut Water,
        inputs: &Inputs,
        shows_heights: bool,
    ) {
        let (grid, activity) = (water.field.size(), &mut water.activity);
        let LookFacts { has_own_shape, reads_around, .. } = activity.shortcuts.look;
        // A faint wave can count for a pixel that reads it from afar.
        let region =
            if reads_around || shows_heights { &mut activity.live } else { &mut activity.visible };
        self.written.combine(region.tiles(), |was, is| was & !is);
        self.written.cover(true, &mut self.scratch);
        self.written.combine(region.tiles(), |_, is| is || has_own_shape);
        let whole = [Rect::of(grid)];
        let areas = if has_own_shape { &whole } else { region.rects() };
        for (pass, into) in
            [(PassName::Surface, Some(&self.shape)), (PassName::Refine, self.refined.as_ref())]
        {
            let Some(into) = into else { continue };
            let scaled = |cells: &Rect| cells.scaled(grid, into.size());
            into.clear(gl, self.scratch.iter().map(scaled));
            gl.fill(programs.look.prepare(gl, pass, inputs), areas.iter().map(scaled));
        }
    }
}
