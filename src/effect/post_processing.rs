//! OilWavePostProcessing: the frame. Adapt the grid, take the steps that are due, show.

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use super::click::least_radius;
use super::custom_render_texture::Heights;
use super::mask::Mask;
use super::programs::{Programs, Variant};
use super::water::Water;
use super::water_wave_show::{Frame, WaterWaveShow};
use crate::clock::{Clock, Step};
use crate::effect_input::{Brush, EffectInput, Stamp};
use crate::error::Error;
use crate::gl::{ColorSpace, Gl, RowOrder, Scope, Source, Target, Uniform};
use crate::rect::Size;
use crate::resolution_adapt::{extent, grid_size};
use crate::settings::Settings;
use crate::shader::{Catalog, Parameter, Shaders};

/// Heights above this, at a reload, are the remains of an edit that blew up.
const SPOILED: f32 = 200.0;

/// Water ripples over any OpenGL texture.
///
/// Every method leaves the context's state as it found it, and dropping the effect frees all of
/// its GL objects.
pub struct OilWavePostProcessing {
    gl: Gl,
    settings: Settings,
    catalog: Catalog,
    programs: Programs,
    /// Made by the first frame, which tells the shape of the surface.
    grid: Option<(Water, WaterWaveShow)>,
    mask: Option<Mask>,
    mask_is_new: bool,
    input: EffectInput,
    stamps: Vec<Stamp>,
    clock: Clock,
    shows_heights: bool,
    /// The last frame drawn showed flat water, with the present look.
    drew_flat: bool,
}

#[allow(unsafe_code)]
impl OilWavePostProcessing {
    /// Makes the effect, with the default settings and the built-in shaders.
    ///
    /// # Safety
    /// The context of `gl` must be current on this thread now, whenever the effect is used, and
    /// when it is dropped.
    pub unsafe fn new(gl: Arc<glow::Context>) -> Result<Self, Error> {
        // SAFETY: the caller makes the same promise.
        let gl = unsafe { Gl::new(gl) }?;
        Self::on(gl, Settings::default(), &Shaders::built_in())
    }

    /// Like [`Self::new`], for a host on another version of `glow` or another binding.
    ///
    /// # Safety
    /// As for [`Self::new`], and `loader` must give the addresses of that context's functions.
    pub unsafe fn from_loader(loader: impl FnMut(&CStr) -> *const c_void) -> Result<Self, Error> {
        // SAFETY: the caller makes the same promises.
        unsafe { Self::new(Arc::new(glow::Context::from_loader_function_cstr(loader))) }
    }
}

impl OilWavePostProcessing {
    /// The most seconds that one [`Self::frame`] catches up; the rest of a stall is forgotten.
    pub const LONGEST_FRAME: f64 = 0.1;
    /// The most seconds that one [`Self::advance`] covers.
    pub const LONGEST_ADVANCE: f64 = 60.0;

    pub(crate) fn on(gl: Gl, settings: Settings, shaders: &Shaders) -> Result<Self, Error> {
        let catalog = Catalog::new(shaders)?;
        let programs = Programs::new(&gl.enter(), &catalog, &settings, Variant::default(), None)?;
        Ok(Self {
            gl,
            settings,
            catalog,
            programs,
            grid: None,
            mask: None,
            mask_is_new: false,
            input: EffectInput::new(),
            stamps: Vec::new(),
            clock: Clock::default(),
            shows_heights: false,
            drew_flat: false,
        })
    }

    /// Moves the water on by `elapsed` seconds, and draws `source` through it onto `target`.
    ///
    /// A time that is negative or not finite counts as 0, and an empty target does nothing.
    pub fn frame(&mut self, source: Source, target: Target, elapsed: f64) -> Result<(), Error> {
        let gl = self.gl.enter();
        self.run(
            &gl,
            Some((source, target)),
            target.size,
            at_most(elapsed, Self::LONGEST_FRAME),
            |_, _| {},
        )
    }

    /// Moves the water of a surface of `size` pixels on by `elapsed` seconds, without drawing and
    /// without dropping a step.
    ///
    /// `feed` is called before each step, so that timed input lands in the same step at any frame
    /// rate. To draw the result, call [`Self::frame`] with no time elapsed.
    pub fn advance(
        &mut self,
        size: [u32; 2],
        elapsed: f64,
        feed: impl FnMut(Step, &mut EffectInput),
    ) -> Result<(), Error> {
        let gl = self.gl.enter();
        self.run(&gl, None, size, at_most(elapsed, Self::LONGEST_ADVANCE), feed)
    }

    fn run(
        &mut self,
        gl: &Scope,
        picture: Option<(Source, Target)>,
        size: Size,
        elapsed: f64,
        mut feed: impl FnMut(Step, &mut EffectInput),
    ) -> Result<(), Error> {
        if size.contains(&0) {
            return Ok(());
        }
        let mut frame = None;
        if let Some((source, target)) = &picture {
            let facts = gl.inspect(source, target)?;
            let target_is_linear = target.color_space == ColorSpace::Linear;
            let source_is_linear = facts.samples_linear;
            self.use_variant(
                gl,
                Variant {
                    source_is_top_first: source.rows == RowOrder::TopFirst,
                    source_is_linear,
                    target_is_linear,
                    ..self.programs.variant
                },
            )?;
            frame = Some((source, facts, target));
        }
        self.adapt(gl, size)?;
        let Self { grid: Some((water, show)), programs, settings, input, stamps, clock, .. } = self
        else {
            return Ok(());
        };

        let radius = programs.radius.max(least_radius(water.field.size()));
        let width = (radius * (1.0 + programs.core)).max(1e-4);
        let extent = extent(water.field.size());
        input.brush = Brush { splash: settings.splash, wake: settings.wake, width, extent };
        water.bind_shore(gl);

        for steps_left in (1..=clock.advance(elapsed, settings.speed)).rev() {
            let step = clock.step(settings.speed);
            feed(step, input);
            input.take_step(steps_left, stamps);
            water.step(gl, programs, stamps, step.end);
        }

        let Some((source, facts, target)) = frame else { return Ok(()) };
        self.drew_flat = water.is_flat();
        show.draw(
            gl,
            programs,
            water,
            Frame { source, facts, target, clock, shows_heights: self.shows_heights },
        )
    }

    /// Follows the shape of the surface, the resolution and the mask. The waves carry over.
    fn adapt(&mut self, gl: &Scope, size: Size) -> Result<(), Error> {
        let grid = grid_size(size, self.settings.resolution, gl.texture_limit());
        let old = self.grid.as_ref().map(|(water, _)| water);
        if self.mask_is_new || old.is_none_or(|water| water.field.size() != grid) {
            let water = Water::new(gl, grid, &self.programs, self.mask.as_ref(), old)?;
            self.grid = Some((water, WaterWaveShow::new(grid)));
            self.mask_is_new = false;
        }
        Ok(())
    }

    fn use_variant(&mut self, gl: &Scope, variant: Variant) -> Result<(), Error> {
        if variant != self.programs.variant {
            self.programs =
                Programs::new(gl, &self.catalog, &self.settings, variant, Some(&self.programs))?;
        }
        Ok(())
    }

    /// The pointers and drops that the next steps take.
    pub fn input(&mut self) -> &mut EffectInput {
        &mut self.input
    }

    /// The settings in use.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings. The waves carry on.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        self.rebuild(None, settings)
    }

    /// Changes the shaders, and with them the settings, which may name what only they have.
    /// The waves carry on, unless the old shaders blew them up. This waits for the GPU.
    pub fn reload(&mut self, shaders: &Shaders, settings: Settings) -> Result<(), Error> {
        self.rebuild(Some(Catalog::new(shaders)?), settings)
    }

    fn rebuild(&mut self, catalog: Option<Catalog>, settings: Settings) -> Result<(), Error> {
        let gl = self.gl.enter();
        let (old, wanted) = (&self.programs, catalog.as_ref().unwrap_or(&self.catalog));
        let programs = Programs::new(&gl, wanted, &settings, old.variant, Some(old))?;
        if let Some((water, _)) = &mut self.grid {
            water.activity.change(programs.trust);
            let may_be_spoiled = catalog.is_some() || !old.trust.algorithm;
            if may_be_spoiled
                && !water.field.read(&gl, 1.0).values.iter().all(|h| h.abs() < SPOILED)
            {
                water.flatten(&gl, &programs);
            }
        }
        if let Some(catalog) = catalog {
            self.catalog = catalog;
        }
        (self.programs, self.settings, self.drew_flat) = (programs, settings, false);
        Ok(())
    }

    /// Says where the land is, or that there is none.
    pub fn set_mask(&mut self, mask: Option<Mask>) -> Result<(), Error> {
        if mask != self.mask {
            let variant = Variant { has_mask: mask.is_some(), ..self.programs.variant };
            self.use_variant(&self.gl.enter(), variant)?;
            (self.mask, self.mask_is_new) = (mask, true);
        }
        Ok(())
    }

    /// Draws the height field in place of the picture, or stops doing so.
    pub fn show_heights(&mut self, shows_heights: bool) {
        self.drew_flat &= self.shows_heights == shows_heights;
        self.shows_heights = shows_heights;
    }

    /// Flattens the water at once, and forgets the input that has not landed.
    pub fn calm(&mut self) {
        self.input.discard();
        if let Some((water, _)) = &mut self.grid {
            water.flatten(&self.gl.enter(), &self.programs);
        }
    }

    /// Whether further frames of the same source would look like the last one, until there is new
    /// input. A host can stop drawing while this holds.
    pub fn is_calm(&self) -> bool {
        let is_flat = self.grid.as_ref().is_some_and(|(water, _)| water.is_flat());
        self.drew_flat && is_flat && self.input.is_idle() && !self.shows_time()
    }

    /// Whether the picture depends on the time itself, and not only on the water.
    pub(crate) fn shows_time(&self) -> bool {
        let Programs { show, surface, refine, .. } = &self.programs;
        [show, surface, refine].iter().any(|program| program.uses(Uniform::Time))
    }

    /// The heights that the last frame showed; empty before the first. This waits for the GPU.
    pub fn heights(&self) -> Heights {
        let read = |(water, _): &(Water, _)| water.field.read(&self.gl.enter(), self.clock.blend());
        self.grid.as_ref().map(read).unwrap_or_default()
    }

    /// The names of the algorithms, in alphabetical order.
    pub fn algorithms(&self) -> impl Iterator<Item = &str> {
        self.catalog.algorithms.iter().map(|algorithm| algorithm.name.as_str())
    }

    /// The parameters of the present algorithm.
    pub fn algorithm_parameters(&self) -> &[Parameter] {
        let algorithm = self.catalog.algorithm("algorithm", &self.settings.algorithm);
        algorithm.map_or(&[], |algorithm| &algorithm.parameters)
    }

    /// The parameters of the show shader.
    pub fn show_parameters(&self) -> &[Parameter] {
        &self.catalog.show_parameters
    }
}

fn at_most(seconds: f64, longest: f64) -> f64 {
    if seconds.is_finite() { seconds.clamp(0.0, longest) } else { 0.0 }
}
