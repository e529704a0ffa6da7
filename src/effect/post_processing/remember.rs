//! The memory's part of the frame. `remember` is drawn as the picture is, but once in each step,
//! and onto the memory.

use super::OilWavePostProcessing;
use crate::effect::show::{Layout, ShowFrame, WaterWaveShow};
use crate::effect::simulation::Memory;
use crate::error::Error;
use crate::gl::{Scope, Source};
use crate::rect::Rect;
use crate::resolution_adapt::{Grid, grid_size};
use crate::settings::{Detail, Resolution};
use crate::shader::PassName;

impl OilWavePostProcessing {
    /// Gives the look's `remember` its scene for [`Self::advance`], which otherwise has that of the
    /// last [`Self::frame`]. It is copied in the next of those calls, and must live until then.
    pub fn set_scene(&mut self, source: Source) {
        self.next_scene = Some(source);
    }

    /// Whether the look's `remember` reads the scene. If not, [`Self::set_scene`] does nothing.
    pub fn remembers_scene(&self) -> bool {
        self.materials.look.pass_uses(PassName::Remember, "scene")
    }

    /// Lays the memory out for `grid`, if the look has one. What it holds carries over.
    pub(super) fn prepare_memory(&mut self, gl: &Scope, grid: Grid) -> Result<(), Error> {
        let scene = self.next_scene.take().filter(|_| self.remembers_scene());
        let scene = scene.map(|it| gl.inspect_source(&it).map(|facts| (it, facts))).transpose()?;
        if let Some((source, facts)) = scene {
            self.use_variant(gl, self.variant_for(source, facts))?;
        }
        let look = &self.materials.look;
        if !look.has(PassName::Remember) {
            (self.memory, self.memory_show) = (None, None);
            return Ok(());
        }
        let size = look.passes.memory_cells.map_or(grid.cells, |cells| {
            grid_size(
                grid.cells,
                Resolution { cells, ..self.settings.resolution },
                gl.texture_limit(),
            )
        });
        let layout = Layout::new(gl, (look, PassName::Remember), Detail::High, grid, size);
        WaterWaveShow::lay_out(&mut self.memory_show, gl, layout)?;
        let memory = match &mut self.memory {
            Some(memory) if memory.size() == size => memory,
            old => old.insert(Memory::new(gl, look.passes.name.clone(), size, old.as_ref())?),
        };
        scene.map_or(Ok(()), |(source, facts)| memory.keep_scene(gl, look, (source, facts.binding)))
    }

    /// The memory's part of a step, after the water's.
    pub(super) fn remember(&mut self, gl: &Scope) {
        let (is_disturbed, period) =
            (self.memory.is_some() && self.water_moves(), self.settings.wind_seconds());
        let (Some(memory), Some(show), Some(water)) =
            (&mut self.memory, &mut self.memory_show, &self.water)
        else {
            return;
        };
        if is_disturbed {
            memory.disturb();
        }
        self.is_dirty |= !memory.is_at_rest;
        let (look, pass) = (&self.materials.look, PassName::Remember);
        let uniforms = memory.add_to(show.uniforms(
            look,
            water,
            self.clock.newest(),
            (&self.wind_waves, period),
        ));
        show.draw_wind(gl, look, &uniforms);
        memory.step(gl, look, |target| {
            show.draw(
                gl,
                &ShowFrame { look, pass, water, uniforms, target },
                &[Rect::of(target.size)],
            )
        });
    }
}
