//! OilWavePostProcessing: the frame. Adapt the grid, take the steps that are due, show.

mod reports;

use std::ffi::{CStr, c_void};
use std::rc::Rc;
use std::sync::Arc;

use super::calm_picture::CalmPicture;
use super::force::Force;
use super::mask::Mask;
use super::probe::Prober;
use super::programs::{self, Programs, Variant};
use super::shape::Layout;
use super::water::Water;
use super::water_wave_show::{Frame, WaterWaveShow};
use crate::brush::{Brush, Stamp};
use crate::clock::{Clock, Step};
use crate::effect_input::{EffectInput, Push};
use crate::error::{Error, ShaderError};
use crate::gl::{ColorSpace, Gl, ProgramCache, RowOrder, Scope, Source, Target};
use crate::rect::Size;
use crate::resolution_adapt::{Grid, extent};
use crate::settings::Settings;
use crate::shader::{Catalog, PassName, Shaders};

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
    /// Those of the algorithms and looks that are not in use.
    faults: Vec<ShaderError>,
    prober: Prober,
    /// The programs have changed since they were probed.
    is_unprobed: bool,
    /// Made by the first frame, which tells the shape of the surface.
    water: Option<Water>,
    show: Option<WaterWaveShow>,
    mask: Option<Mask>,
    mask_is_new: bool,
    force: Option<Force>,
    force_is_new: bool,
    settles_after: Option<f64>,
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
        let (catalog, mut cache) = (Catalog::new(shaders), ProgramCache::default());
        let programs = Rc::new(Programs::new(
            &gl.enter(),
            &mut cache,
            &catalog,
            &settings,
            Variant::default(),
        )?);
        Ok(Self {
            faults: programs::faults(&gl.enter(), &mut cache, &catalog, &settings),
            prober: Prober::default(),
            is_unprobed: true,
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
            force: None,
            force_is_new: false,
            settles_after: None,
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
            wind_period: settings.wind_period.map(|period| period * settings.speed),
        });
        let grid = Grid::new(size, settings, gl.texture_limit());
        let current = self.water.as_ref().filter(|water| water.grid == grid && !self.mask_is_new);
        let shortcuts = match current.filter(|_| !self.is_unprobed) {
            Some(water) => water.activity.shortcuts.clone(),
            None => self.prober.shortcuts(gl, &programs, grid)?,
        };
        let is_forced_anew = self.force_is_new || current.is_none();
        let force = self
            .force
            .filter(|_| is_forced_anew)
            .map(|force| Ok::<_, Error>((force, gl.inspect_source(&force.source)?.binding)));
        let force = force.transpose()?;
        let layout = frame.map(|frame| {
            Layout::new(gl, &programs.look, &shortcuts.look, grid, size, frame.shows_heights)
        });
        if let Some(layout) =
            layout.filter(|&it| self.show.as_ref().is_none_or(|show| show.shape.layout != it))
        {
            // The old textures go first, so that both never take memory at once.
            self.show = None;
            self.show = Some(WaterWaveShow::new(gl, layout)?);
        }
        // The waves carry over to a new shape of surface, resolution or mask.
        let is_current = current.is_some();
        let water = match &mut self.water {
            Some(water) if is_current => water,
            old => old.insert(Water::new(
                gl,
                grid,
                shortcuts.clone(),
                self.mask.as_ref(),
                old.as_ref(),
            )?),
        };
        if is_current && self.is_unprobed {
            water.activity.change(shortcuts);
        }
        if is_forced_anew {
            water.set_force(gl, &programs.algorithm, force)?;
        }
        (self.programs, self.mask_is_new, self.is_unprobed) = (Rc::clone(&programs), false, false);
        self.force_is_new = false;

        let [radius, core] =
            ["radius", "core"].map(|name| programs.algorithm.number(name).unwrap_or(0.0));
        let radius = radius.max(grid.short_side().recip());
        input.brush = Brush {
            splash: settings.splash,
            wake: settings.wake,
            radius,
            width: (radius * (1.0 + core)).max(1e-4),
            extent: extent(grid.cells),
        };
        for steps_left in (1..=clock.advance(elapsed, settings.speed)).rev() {
            let step = clock.step(settings.speed);
            input.begin_step(steps_left);
            feed(step, input);
            if input.take_step(stamps) {
                water.flatten(gl);
            }
            water.step(gl, &programs.algorithm, stamps, step.end);
            if let Some(seconds) = self.settles_after.filter(|_| !programs.look.has(PassName::Wind))
            {
                water.settle(gl, &programs.algorithm, seconds * Settings::STEPS_PER_SECOND);
            }
        }
        self.drew_flat &= water.is_flat();
        if let Some((frame, show)) = frame.zip(self.show.as_mut()) {
            self.drew_flat = water.is_flat();
            show.draw(gl, &mut self.cache, &programs, water, frame, clock);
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
        self.rebuild(Some(Catalog::new(shaders)), settings)
    }

    fn rebuild(&mut self, catalog: Option<Catalog>, settings: Settings) -> Result<(), Error> {
        let gl = self.gl.enter();
        let variant = self.programs.variant;
        let programs = Rc::new(match &catalog {
            Some(catalog) => self.cache.renew(|cache| {
                let programs = Programs::new(&gl, cache, catalog, &settings, variant)?;
                self.faults = programs::faults(&gl, cache, catalog, &settings);
                Ok::<_, Error>(programs)
            })?,
            None => Programs::new(&gl, &mut self.cache, &self.catalog, &settings, variant)?,
        });
        if let Some(water) = &mut self.water {
            let is_sound = |height: &f32| height.abs() < BLOWN_UP_HEIGHT;
            if catalog.is_some()
                && !water.field.read(&gl, water.grid, 1.0).values.iter().all(is_sound)
            {
                water.flatten(&gl);
            }
            water.activity.has_blown_up = false;
        }
        let look_is_new = catalog.is_some()
            || settings.look != self.settings.look
            || programs.look.values != self.programs.look.values;
        if let Some(show) = self.show.as_mut().filter(|_| look_is_new) {
            show.calm = CalmPicture::default();
        }
        self.variants = vec![Rc::clone(&programs)];
        (self.programs, self.settings, self.drew_flat, self.is_unprobed) =
            (programs, settings, false, true);
        if let Some(catalog) = catalog {
            self.catalog = catalog;
        }
        Ok(())
    }

    /// Says where the land is, or that there is none.
    pub fn set_mask(&mut self, mask: Option<Mask>) -> Result<(), Error> {
        if mask != self.mask {
            let variant = Variant { has_mask: mask.is_some(), ..self.programs.variant };
            self.programs = self.programs_for(&self.gl.enter(), variant)?;
            (self.mask, self.mask_is_new, self.show) = (mask, true, None);
        }
        Ok(())
    }

    /// Makes a texture push on the water on every step, or stops that. Its contents are copied
    /// in the next [`Self::frame`] or [`Self::advance`]; set it again when they change. It must live
    /// for as long as it is set.
    ///
    /// Over flat water that call waits for the GPU, to learn whether anything pushes. Otherwise
    /// the push begins a step later.
    pub fn set_force(&mut self, force: Option<Force>) {
        self.force_is_new |= force.or(self.force).is_some();
        self.force = force;
    }

    /// Brings the water to rest sooner. Once nothing has pushed for this many of the water's
    /// seconds and every wave is gentle, they are damped out in under three more. Not under wind.
    pub fn set_settling(&mut self, after: Option<f64>) {
        self.settles_after = after;
    }

    /// Says that the host does not need its GL state back, which saves every query of that state.
    /// Each call then ends with the default state, but for the viewport, the blend function and
    /// pixel alignments of 1.
    pub fn set_restores_state(&mut self, restores: bool) {
        self.gl.set_restores_state(restores);
    }

    /// Draws the height field in place of the picture, or stops doing so.
    pub fn show_heights(&mut self, shows_heights: bool) {
        self.drew_flat &= self.shows_heights == shows_heights;
        self.shows_heights = shows_heights;
    }

    /// Flattens the water at once, and forgets the input that has not landed.
    pub fn calm(&mut self) {
        self.input.discard();
        self.input.push(Push::Calm);
        if let Some(water) = &mut self.water {
            water.flatten(&self.gl.enter());
        }
    }
}

fn at_most(seconds: f64, longest: f64) -> f64 {
    if seconds.is_finite() { seconds.clamp(0.0, longest) } else { 0.0 }
}
