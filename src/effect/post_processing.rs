//! OilWavePostProcessing: the frame. Adapt the grid, take the steps that are due, show.

use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::Arc;

use super::click::least_radius;
use super::custom_render_texture::Heights;
use super::mask::Mask;
use super::programs::{Programs, Variant};
use super::water::Water;
use super::water_wave_show::{Frame, Layout, WaterWaveShow};
use crate::clock::{Clock, Step};
use crate::effect_input::{Brush, EffectInput, Stamp};
use crate::error::Error;
use crate::gl::{ColorSpace, Gl, ProgramCache, RowOrder, Scope, Source, Target};
use crate::rect::Size;
use crate::resolution_adapt::{extent, grid_size};
use crate::settings::Settings;
use crate::shader::{Catalog, Parameter, PassName, Shaders};

/// Heights above this, at a reload, are the remains of an edit that blew up.
const BLOWN_UP_HEIGHT: f32 = 200.0;

/// Water ripples over any OpenGL texture.
///
/// Every method leaves the context's state as it found it, and dropping the effect frees all of
/// its GL objects.
pub struct OilWavePostProcessing {
    gl: Gl,
    settings: Settings,
    catalog: Catalog,
    cache: ProgramCache,
    programs: Rc<Programs>,
    /// Those, and the same for each other kind of source and target that has been drawn.
    variants: Vec<Rc<Programs>>,
    /// Made by the first frame, which tells the shape of the surface.
    water: Option<Water>,
    show: Option<WaterWaveShow>,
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
        unsafe { Self::with_shaders(gl, &Shaders::built_in(), Settings::default()) }
    }

    /// Like [`Self::new`], with your own shaders and settings from the start.
    ///
    /// # Safety
    /// As for [`Self::new`].
    pub unsafe fn with_shaders(
        gl: Arc<glow::Context>,
        shaders: &Shaders,
        settings: Settings,
    ) -> Result<Self, Error> {
        // SAFETY: the caller makes the same promise.
        let gl = unsafe { Gl::new(gl) }?;
        let (catalog, mut cache) = (Catalog::new(shaders)?, ProgramCache::default());
        let programs = Rc::new(Programs::new(
            &gl.enter(),
            &mut cache,
            &catalog,
            &settings,
            Variant::default(),
        )?);
        Ok(Self {
            gl,
            settings,
            catalog,
            cache,
            variants: vec![Rc::clone(&programs)],
            programs,
            water: None,
            show: None,
            mask: None,
            mask_is_new: false,
            input: EffectInput::default(),
            stamps: Vec::new(),
            clock: Clock::default(),
            shows_heights: false,
            drew_flat: false,
        })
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
        // Everything that can fail comes before anything changes.
        let mut variant = self.programs.variant;
        let mut facts = None;
        if let Some((source, target)) = &picture {
            let found = gl.inspect(source, target)?;
            variant.source_is_top_first = source.rows == RowOrder::TopFirst;
            variant.source_is_linear = found.samples_linear;
            variant.target_is_linear = target.color_space == ColorSpace::Linear;
            facts = Some(found);
        }
        let programs = self.programs_for(gl, variant)?;
        let Self { settings, input, stamps, clock, .. } = self;
        let frame = picture.as_ref().zip(facts).map(|((source, target), facts)| Frame {
            source,
            facts,
            target,
            shows_heights: self.shows_heights,
        });
        let grid = grid_size(size, settings.resolution, gl.texture_limit());
        let layout = frame.map(|frame| Layout::new(gl, &programs, grid, frame));
        if let Some(layout) =
            layout.filter(|&it| self.show.as_ref().is_none_or(|show| show.layout != it))
        {
            self.show = Some(WaterWaveShow::new(gl, layout)?);
        }
        // The waves carry over to a new shape of surface, resolution or mask.
        let water = match &mut self.water {
            Some(water) if water.field.size() == grid && !self.mask_is_new => water,
            old => old.insert(Water::new(gl, grid, &programs, self.mask.as_ref(), old.as_ref())?),
        };
        (self.programs, self.mask_is_new) = (Rc::clone(&programs), false);

        let radius = programs.radius.max(least_radius(grid));
        let width = (radius * (1.0 + programs.core)).max(1e-4);
        input.brush =
            Brush { splash: settings.splash, wake: settings.wake, width, extent: extent(grid) };
        for steps_left in (1..=clock.advance(elapsed, settings.speed)).rev() {
            let step = clock.step(settings.speed);
            feed(step, input);
            input.take_step(steps_left, stamps);
            water.step(gl, &programs, stamps, step.end);
        }
        if let Some((frame, show)) = frame.zip(self.show.as_mut()) {
            self.drew_flat = water.is_flat();
            show.draw(gl, &programs, water, frame, clock);
        }
        Ok(())
    }

    fn programs_for(&mut self, gl: &Scope, variant: Variant) -> Result<Rc<Programs>, Error> {
        if let Some(known) = self.variants.iter().find(|known| known.variant == variant) {
            return Ok(Rc::clone(known));
        }
        let programs =
            Rc::new(Programs::new(gl, &mut self.cache, &self.catalog, &self.settings, variant)?);
        self.variants.push(Rc::clone(&programs));
        Ok(programs)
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
        let wanted = catalog.as_ref().unwrap_or(&self.catalog);
        let programs =
            Rc::new(Programs::new(&gl, &mut self.cache, wanted, &settings, self.programs.variant)?);
        if let Some(water) = &mut self.water {
            water.activity.change(programs.trust);
            let is_sound = |height: &f32| height.abs() < BLOWN_UP_HEIGHT;
            if catalog.is_some() && !water.field.read(&gl, 1.0).values.iter().all(is_sound) {
                water.flatten(&gl, &programs);
            }
        }
        self.variants = vec![Rc::clone(&programs)];
        (self.programs, self.settings, self.drew_flat) = (programs, settings, false);
        if let Some(catalog) = catalog {
            self.catalog = catalog;
            self.cache.trim();
        }
        Ok(())
    }

    /// Says where the land is, or that there is none.
    pub fn set_mask(&mut self, mask: Option<Mask>) -> Result<(), Error> {
        if mask != self.mask {
            let variant = Variant { has_mask: mask.is_some(), ..self.programs.variant };
            self.programs = self.programs_for(&self.gl.enter(), variant)?;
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
        if let Some(water) = &mut self.water {
            water.flatten(&self.gl.enter(), &self.programs);
        }
    }

    /// Whether further frames of the same source would look like the last one, until there is new
    /// input. A host can stop drawing while this holds.
    pub fn is_calm(&self) -> bool {
        let is_flat = self.water.as_ref().is_some_and(Water::is_flat);
        self.drew_flat && is_flat && self.input.is_idle() && !self.is_animated()
    }

    /// Whether the picture depends on the time itself, and not only on the water.
    pub fn is_animated(&self) -> bool {
        let passes = [PassName::Show, PassName::Surface, PassName::Refine];
        passes.into_iter().any(|pass| self.programs.uses(pass, "time"))
    }

    /// The heights that the last frame showed; empty before the first. This waits for the GPU.
    pub fn heights(&self) -> Heights {
        let read = |water: &Water| water.field.read(&self.gl.enter(), self.clock.blend());
        self.water.as_ref().map(read).unwrap_or_default()
    }

    /// The names of the algorithms, in alphabetical order.
    pub fn algorithms(&self) -> impl Iterator<Item = &str> {
        self.catalog.algorithms()
    }

    /// The parameters of the present algorithm.
    pub fn algorithm_parameters(&self) -> &[Parameter] {
        self.catalog.algorithm_parameters(&self.settings.algorithm)
    }

    /// The parameters of the show shader.
    pub fn show_parameters(&self) -> &[Parameter] {
        self.catalog.show_parameters()
    }
}

fn at_most(seconds: f64, longest: f64) -> f64 {
    if seconds.is_finite() { seconds.clamp(0.0, longest) } else { 0.0 }
}
