//! WaterWaveShow: the scene, seen through the water.

use super::calm_picture::{Calm, CalmPicture};
use super::programs::{Inputs, Programs};
use super::shape::{Layout, Shape};
use super::tiles::Tiles;
use super::water::Water;
use super::wind::Wind;
use crate::clock::Clock;
use crate::error::Error;
use crate::gl::{ProgramCache, Scope, Source, SourceFacts, Target};
use crate::rect::Rect;
use crate::resolution_adapt::extent;
use crate::shader::PassName;

/// Drivers shade square blocks of pixels, and would shade one twice if two regions shared it.
const BLOCK: u32 = 4;
/// For a look with wind that does not say where it blows.
const WIND_DIRECTION: f32 = 110.0;

/// What one frame is drawn from and to.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub source: &'a Source,
    pub facts: SourceFacts,
    pub target: &'a Target,
    pub shows_heights: bool,
    /// In the water's seconds.
    pub wind_period: Option<f64>,
}

pub struct WaterWaveShow {
    pub shape: Shape,
    pub calm: CalmPicture,
    scratch: Vec<Rect>,
}

impl WaterWaveShow {
    pub fn new(gl: &Scope, layout: Layout) -> Result<Self, Error> {
        Ok(Self {
            shape: Shape::new(gl, layout)?,
            calm: CalmPicture::default(),
            scratch: Vec::new(),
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
        let (Frame { source, facts, target, shows_heights, .. }, look, grid) =
            (frame, &programs.look, water.grid);
        let textures =
            [&water.textures()[..], &self.shape.textures(), &[("scene", Some(facts.binding))]]
                .concat();
        let inputs = Inputs {
            cells: grid.cells,
            margin: grid.margin,
            light_margin: self.shape.layout.light_margin(),
            target_area: target.area(),
            extent: extent(target.size),
            time: clock.shown(),
            blend: clock.blend(),
            faint_slope: water.activity.shortcuts.look.faint_slope,
            textures: &textures,
        };
        let wind = Wind {
            strength: look.number("wind").unwrap_or(0.0),
            direction: look.number("wind_direction").unwrap_or(WIND_DIRECTION),
            scale: look.number("wind_scale").unwrap_or(1.0),
            period: frame.wind_period,
        };
        let is_sparse = !shows_heights && water.activity.shortcuts.look.runs_everywhere.is_none();
        let on_target = |cells: &Rect| {
            let pixels = cells
                .within(grid.surface())?
                .scaled(grid.cells, target.size)
                .flipped(target.size[1]);
            // Moving an edge by a cell or less is well within the region's margin.
            let is_roomy = target.size[1] >= grid.cells[1] * BLOCK / 2;
            Some(
                if is_roomy { pixels.snapped(BLOCK, target.size) } else { pixels }
                    .moved(target.origin),
            )
        };
        let mut areas: Vec<_> =
            water.activity.visible.rects().iter().filter_map(on_target).collect();
        let calm = if is_sparse && areas != [target.area()] {
            self.calm.get(gl, cache, programs, &inputs, source, target)
        } else {
            Calm::Unknown
        };
        if matches!(calm, Calm::Unknown) || (matches!(calm, Calm::Kept(_)) && facts.is_multisampled)
        {
            areas = vec![target.area()];
        }
        if !areas.is_empty() {
            self.shape.update(gl, look, water, &inputs, (wind, clock.water_time()), shows_heights);
        }

        gl.bind_host_target(target);
        match calm {
            _ if areas == [target.area()] => {}
            Calm::Kept(picture) => gl.blit_own(picture, target),
            _ if gl.try_blit(source, facts, target) => {}
            _ => {
                water.activity.visible.tiles().cover(false, &mut self.scratch);
                gl.fill(
                    look.prepare(gl, PassName::Copy, &inputs),
                    self.scratch.iter().filter_map(on_target),
                );
            }
        }
        let activity = &water.activity;
        let gentle = look.gentle.as_ref().filter(|_| !shows_heights && activity.knows_rough());
        if let Some(gentle) = gentle {
            let is_whole = areas == [target.area()];
            let mut part = |is_rough: bool| {
                let mut tiles = Tiles::new(grid.field());
                tiles.combine(activity.visible.tiles(), |_, is_visible| is_visible || is_whole);
                tiles.combine(&activity.rough, |is_drawn, rough| is_drawn && rough == is_rough);
                tiles.cover(true, &mut self.scratch);
                self.scratch.iter().filter_map(on_target).collect::<Vec<_>>()
            };
            look.feed(gl, gentle, &inputs);
            gl.fill(gentle, part(false));
            areas = part(true);
        }
        let pass = if shows_heights { PassName::Heights } else { PassName::Show };
        gl.fill(look.prepare(gl, pass, &inputs), areas);
    }
}
