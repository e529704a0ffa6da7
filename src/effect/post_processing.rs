//! OilWavePostProcessing: the frame. Prepare the grid, take the steps that are due, show.

mod fork;
mod remember;
mod reports;

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use super::material::{Compiler, Materials, Variant};
use super::show::{Layout, ShowFrame, WaterWaveShow, Wind, WindWaves, drawn_size};
use super::simulation::{Force, Mask, Memory, Water};
use super::skip::Skip;
use super::things::Population;
use crate::brush::Brush;
use crate::clock::{Clock, Step};
use crate::effect_input::{EffectInput, Push};
use crate::error::Error;
use crate::gl::{ColorSpace, Gl, RenderTexture, RowOrder, Scope, Source, SourceFacts, Target};
use crate::resolution_adapt::{Grid, extent};
use crate::settings::Settings;
use crate::shader::{Catalog, PassName, Shaders};

/// What a frame draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// The scene, seen through the water.
    #[default]
    Picture,
    /// The height field: grey at rest, light on crests.
    Heights,
    /// The current: its direction as a hue, and its speed as brightness.
    Flow,
    /// The look's memory: grey where it is zero.
    Memory,
}

impl View {
    fn pass(self) -> PassName {
        match self {
            Self::Picture => PassName::Show,
            Self::Heights => PassName::Heights,
            Self::Flow => PassName::FlowView,
            Self::Memory => PassName::MemoryView,
        }
    }
}

/// Water ripples over any OpenGL texture.
///
/// Every method leaves the context's state as it found it, and dropping the effect frees all of
/// its GL objects.
pub struct OilWavePostProcessing {
    gl: Gl,
    settings: Settings,
    compiler: Compiler,
    materials: Materials,
    /// Made by the first frame, which tells the shape of the surface.
    water: Option<Water>,
    show: Option<WaterWaveShow>,
    /// The picture, if it is drawn smaller than the target.
    reduced: Option<RenderTexture>,
    memory: Option<Memory>,
    /// Shapes the water in each step, for `remember`.
    memory_show: Option<WaterWaveShow>,
    /// For `remember`, until it has been copied.
    next_scene: Option<Source>,
    things: Population,
    wind_waves: WindWaves,
    skip: Skip,
    mask: Option<Mask>,
    force: Option<Force>,
    force_is_new: bool,
    settles_after: Option<f64>,
    input: EffectInput,
    clock: Clock,
    view: View,
    /// A frame may not look like the last one that was drawn.
    is_dirty: bool,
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
        let (compiler, materials) =
            Compiler::new(&gl.enter(), Catalog::new(shaders), &settings, Variant::default(), None)?;
        Ok(Self {
            gl,
            settings,
            compiler,
            materials,
            water: None,
            show: None,
            reduced: None,
            memory: None,
            memory_show: None,
            next_scene: None,
            things: Population::default(),
            wind_waves: WindWaves::default(),
            skip: Skip::default(),
            mask: None,
            force: None,
            force_is_new: false,
            settles_after: None,
            input: EffectInput::default(),
            clock: Clock::default(),
            view: View::default(),
            is_dirty: true,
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
        if target.size.contains(&0) {
            return Ok(());
        }
        // Everything that can fail comes before the water changes.
        let gl = &self.gl.enter();
        let facts = gl.inspect(&source, &target)?;
        let target_is_linear = target.color_space == ColorSpace::Linear;
        self.use_variant(gl, Variant { target_is_linear, ..self.variant_for(source, facts) })?;
        let grid = Grid::new(target.size, &self.settings, gl.texture_limit());
        let (look, detail) = (&self.materials.look, self.settings.detail);
        let size =
            if facts.is_multisampled { target.size } else { drawn_size(look, detail, target.size) };
        let layout = Layout::new(gl, (look, PassName::Show), detail, grid, size);
        WaterWaveShow::lay_out(&mut self.show, gl, layout)?;
        let facts = if size == target.size {
            self.reduced = None;
            facts
        } else {
            let reduced = RenderTexture::sized(&mut self.reduced, gl, size, facts.target_format)?;
            gl.inspect(&source, &reduced.as_target())?
        };
        self.things.lay_out(gl, &self.materials.things, facts, size)?;
        self.next_scene = Some(source);
        self.prepare(gl, grid)?;

        self.step(gl, at_most(elapsed, Self::LONGEST_FRAME), |_, _| {});
        self.show(gl, source, facts, target);
        Ok(())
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
        if !size.contains(&0) {
            let gl = &self.gl.enter();
            self.prepare(gl, Grid::new(size, &self.settings, gl.texture_limit()))?;
            self.step(gl, at_most(elapsed, Self::LONGEST_ADVANCE), feed);
        }
        Ok(())
    }

    /// Lays the water out on `grid`, with the present mask and force. The waves carry over.
    fn prepare(&mut self, gl: &Scope, grid: Grid) -> Result<(), Error> {
        let is_laid_out = |water: &Water| water.grid == grid && water.mask == self.mask;
        let force_is_new = self.force_is_new || !self.water.as_ref().is_some_and(is_laid_out);
        let inspect =
            |force: Force| Ok::<_, Error>((force, gl.inspect_source(&force.source)?.binding));
        let force = self.force.filter(|_| force_is_new).map(inspect).transpose()?;
        let water = match &mut self.water {
            Some(water) if is_laid_out(water) => water,
            old => old.insert(Water::new(gl, grid, self.mask.clone(), old.as_ref())?),
        };
        if force_is_new {
            water.set_force(gl, &self.materials.algorithm, force)?;
        }
        self.force_is_new = false;
        water.provide_for(gl, &self.materials)?;
        self.things.prepare(gl, &self.materials.things, water, self.clock.newest())?;
        self.prepare_memory(gl, grid)?;

        let [radius, core] =
            ["radius", "core"].map(|name| self.materials.algorithm.number(name).unwrap_or(0.0));
        let radius = radius.max(grid.short_side().recip());
        self.input.brush = Brush {
            splash: self.settings.splash,
            wake: self.settings.wake,
            radius,
            width: (radius * (1.0 + core)).max(1e-4),
            extent: extent(grid.cells),
        };
        Ok(())
    }

    /// Takes the steps that fall due in `elapsed` seconds.
    fn step(&mut self, gl: &Scope, elapsed: f64, mut feed: impl FnMut(Step, &mut EffectInput)) {
        let (wind, speed) = (Wind::of(&self.materials.look), self.settings.speed);
        self.wind_waves.follow(&wind);
        let settles_after =
            self.settles_after.filter(|_| !wind.blows() && self.materials.pressing().is_none());
        for steps_left in (1..=self.clock.advance(elapsed, speed)).rev() {
            let step = self.clock.step(speed, steps_left);
            self.input.begin_step(steps_left);
            feed(step, &mut self.input);
            let mut input = self.input.take_step();
            self.wind_waves.step();
            if input.calms {
                self.forget(gl);
            }
            let (Some(water), algorithm) = (&mut self.water, &self.materials.algorithm) else {
                return;
            };
            // In a loop, each round has the same touches.
            let round =
                |seconds: f64| self.settings.wind_period.map(|it| (seconds / it + 1e-6).floor());
            if round(step.start) != round(step.end) {
                water.touches.iter_mut().for_each(|touches| touches.count = 0);
            }
            let was_stirred = water.is_stirred();
            water.begin_step(gl, algorithm, &mut input.stamps, settles_after);
            let cells = self.skip.cells_to_step(&self.materials, water);
            water.step(gl, algorithm, &input.stamps, step.end, cells);
            water.stir(gl, &self.materials, &input, wind.velocity());
            let touches = (&self.input.brush, &input.drags[..]);
            self.things.step(gl, &self.materials, water, touches, self.clock.newest());
            self.is_dirty |= was_stirred;
            self.remember(gl);
        }
        self.is_dirty |= self.is_moving();
    }

    fn show(&mut self, gl: &Scope, source: Source, facts: SourceFacts, target: Target) {
        let (pass, wind) = (self.view().pass(), (&self.wind_waves, self.settings.wind_seconds()));
        let Some((water, show)) = self.water.as_ref().zip(self.show.as_mut()) else { return };
        let uniforms = show.uniforms(&self.materials.look, water, self.clock.shown(), wind);
        let uniforms = self.memory.iter().fold(uniforms, |uniforms, it| it.add_to(uniforms));
        show.draw_wind(gl, &self.materials.look, &uniforms);
        let things = if pass == PassName::Show { &self.materials.things[..] } else { &[] };
        let drawn = self.reduced.as_ref().map_or(target, RenderTexture::as_target);
        let bed = self.things.draw_below(gl, things, &uniforms, (source, facts));
        let bed = bed.and_then(|bed| Some((bed, gl.inspect(&bed, &drawn).ok()?)));
        let (source, facts) = bed.unwrap_or((source, facts));
        let uniforms = uniforms.with_texture("scene", facts.binding);
        let frame = ShowFrame { look: &self.materials.look, pass, water, uniforms, target: drawn };
        self.skip.draw(gl, &frame, (source, facts), |frame, areas| show.draw(gl, frame, areas));
        self.reduced.iter().for_each(|picture| gl.stretch_onto(picture, &target));
        self.things.draw_above(gl, things, &frame.uniforms, &target);
        self.is_dirty = self.is_moving();
    }

    /// The pointers and drops that the next steps take.
    pub fn input(&mut self) -> &mut EffectInput {
        &mut self.input
    }

    /// The settings in use.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings. The waves carry on. A change of values alone compiles nothing, unless
    /// a shader asks whether one is zero.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        self.compiler.catalog.check(&settings)?;
        let materials =
            self.compiler.materials(&self.gl.enter(), &settings, self.materials.variant)?;
        self.settings = settings;
        self.use_materials(materials);
        Ok(())
    }

    /// Compiles now what [`Self::set_settings`] would compile for `settings`, and changes nothing else.
    pub fn compile(&mut self, settings: &Settings) -> Result<(), Error> {
        self.compiler.materials(&self.gl.enter(), settings, self.materials.variant).map(drop)
    }

    /// Changes the shaders, and with them the settings, which may name what only they have.
    /// The waves carry on, unless the old shaders blew them up. This waits for the GPU.
    pub fn reload(&mut self, shaders: &Shaders, settings: Settings) -> Result<(), Error> {
        let (gl, catalog) = (&self.gl.enter(), Catalog::new(shaders));
        let (compiler, materials) =
            Compiler::new(gl, catalog, &settings, self.materials.variant, Some(&self.compiler))?;
        (self.compiler, self.settings) = (compiler, settings);
        self.use_materials(materials);
        self.water.iter_mut().for_each(|water| water.flatten_if_huge(gl));
        Ok(())
    }

    fn variant_for(&self, source: Source, facts: SourceFacts) -> Variant {
        Variant {
            source_is_top_first: source.rows == RowOrder::TopFirst,
            source_is_linear: facts.samples_linear,
            ..self.materials.variant
        }
    }

    fn use_variant(&mut self, gl: &Scope, variant: Variant) -> Result<(), Error> {
        if variant != self.materials.variant {
            let materials = self.compiler.materials(gl, &self.settings, variant)?;
            self.use_materials(materials);
        }
        Ok(())
    }

    fn use_materials(&mut self, materials: Materials) {
        if materials.things.len() != self.materials.things.len() {
            // What things pressed into the water is no doing of the algorithm's.
            self.water.iter_mut().for_each(|water| water.note_change(1.0));
        }
        if materials.algorithm != self.materials.algorithm {
            let likeness =
                materials.algorithm.likeness(&self.materials.algorithm, PassName::Spread);
            self.water.iter_mut().for_each(|water| water.note_change(likeness));
        }
        self.memory.take_if(|memory| memory.look != materials.look.passes.name);
        self.memory.iter_mut().for_each(Memory::disturb);
        (self.materials, self.is_dirty) = (materials, true);
    }

    /// Says where the land is, or that there is none.
    pub fn set_mask(&mut self, mask: Option<Mask>) -> Result<(), Error> {
        if mask != self.mask {
            let variant = Variant { has_mask: mask.is_some(), ..self.materials.variant };
            self.use_variant(&self.gl.enter(), variant)?;
            self.memory.iter_mut().for_each(Memory::disturb);
            (self.mask, self.is_dirty) = (mask, true);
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

    /// Says whether flat water may be skipped, as it is at first. The picture is the same either way.
    pub fn set_skipping(&mut self, skips: bool) {
        self.skip.is_off = !skips;
    }

    /// Says that the host does not need its GL state back, which saves every query of that state.
    /// Each call then ends with the default state, but for the viewport, the blend function and
    /// pixel alignments of 1.
    pub fn set_restores_state(&mut self, restores: bool) {
        self.gl.set_restores_state(restores);
    }

    /// Chooses what frames draw. For a view that the look does not have, they draw the picture.
    pub fn set_view(&mut self, view: View) {
        self.is_dirty |= std::mem::replace(&mut self.view, view) != view;
    }

    /// Draws the height field in place of the picture, or stops doing so.
    pub fn show_heights(&mut self, shows_heights: bool) {
        self.set_view(if shows_heights { View::Heights } else { View::Picture });
    }

    /// Flattens the water at once, stops the current, clears the look's memory, and forgets the
    /// input that has not landed.
    pub fn calm(&mut self) {
        self.input.discard();
        self.input.push(Push::Calm);
        self.is_dirty |= self.memory.is_some();
        self.forget(&self.gl.enter());
    }

    fn forget(&mut self, gl: &Scope) {
        self.water.iter_mut().for_each(|water| water.calm(gl));
        self.memory.iter_mut().for_each(|memory| memory.clear(gl));
    }
}

fn at_most(seconds: f64, longest: f64) -> f64 {
    if seconds.is_finite() { seconds.clamp(0.0, longest) } else { 0.0 }
}
