//! WaterManager: a scene, the inputs and the effect. Every front end draws through it.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Result, anyhow};
use oilwave::internal::{Gl, RenderTexture, Size};
use oilwave::{Detail, OilWavePostProcessing, Settings, Shaders, Source, Target};

use super::fade::{Fades, Leaving};
use super::input::Inputs;
use super::motion::Motion;
use super::pictures::Pictures;
use super::project::Project;
use super::scene::{Backdrop, LoadedScene, Pace, ScenePrograms, Stream};

/// Asking whether the context is lost makes a driver wait, and a loss does not pass.
const HEALTH_PERIOD: u32 = 60;

pub struct WaterManager {
    pub gl: Gl,
    /// The driver's name for the GPU.
    pub renderer: String,
    pub effect: OilWavePostProcessing,
    pub backdrop: Backdrop,
    pub inputs: Inputs,
    pub fades: Fades,
    /// With the shaders that it was built from.
    motion: Option<(Motion, Rc<Shaders>)>,
    shaders: Rc<Shaders>,
    pictures: Pictures,
    /// In place of the config's.
    detail: Option<Detail>,
    /// The surface, and the scene's place on it, for which the land was laid out.
    masked_for: Option<(Size, [f64; 4])>,
    /// Since the last look at the context's health.
    frames_unchecked: u32,
}

impl WaterManager {
    /// With no scene yet, and with `inputs` not yet configured.
    #[allow(unsafe_code)]
    pub fn new(gl: &Gl, project: &Project, inputs: Inputs) -> Result<Self> {
        let (pictures, shaders) =
            (Pictures::default().updated(gl, project), project.shaders.clone());
        // SAFETY: a `Gl` stands for a context that is current for as long as it lives.
        let mut effect = unsafe {
            OilWavePostProcessing::with_shaders(
                gl.api().clone(),
                &shaders,
                pictures.settings(project),
            )
        }?;
        // The context is ours alone, so no frame need ask for its state.
        gl.set_restores_state(false);
        effect.set_restores_state(false);
        let backdrop = Backdrop::new(ScenePrograms::new(&gl.enter(), &shaders, None)?);
        Ok(Self {
            gl: gl.clone(),
            renderer: gl.renderer(),
            effect,
            backdrop,
            inputs,
            fades: Fades::default(),
            motion: None,
            shaders,
            pictures,
            detail: None,
            masked_for: None,
            frames_unchecked: 0,
        })
    }

    /// Takes the project's settings and shaders: all of them or none. The waves carry on.
    pub fn configure(&mut self, project: &Project) -> Result<()> {
        let pictures = self.pictures.updated(&self.gl, project);
        let (settings, shaders) = (self.with_detail(pictures.settings(project)), &project.shaders);
        if *shaders != self.shaders {
            let programs = ScenePrograms::new(&self.gl.enter(), shaders, self.backdrop.live())?;
            self.effect.reload(shaders, settings)?;
            self.backdrop.set_programs(programs);
        } else if settings != *self.effect.settings() {
            self.effect.set_settings(settings)?;
        }
        (self.shaders, self.pictures) = (shaders.clone(), pictures);
        Ok(())
    }

    fn with_detail(&self, settings: Settings) -> Settings {
        Settings { detail: self.detail.unwrap_or(settings.detail), ..settings }
    }

    /// From now on draws with `detail`, whatever the config says.
    pub fn set_detail(&mut self, detail: Detail) -> Result<()> {
        self.detail = Some(detail);
        for effect in self.fades.effects().chain([&mut self.effect]) {
            if (effect.settings().detail == Detail::Low) != (detail == Detail::Low) {
                effect.set_settings(Settings { detail, ..effect.settings().clone() })?;
            }
        }
        Ok(())
    }

    /// Drivers finish compiling a pass when it is first drawn, which would hold up the first touch. So
    /// this touches a copy of the water, and draws that onto `target`.
    pub fn rehearse(&mut self, target: Target) -> Result<()> {
        let mut copy = self.effect.fork()?;
        copy.set_settings(Settings { speed: 1.0, ..copy.settings().clone() })?;
        let (scene, revision) = self.backdrop.draw(&self.gl.enter(), target.size)?;
        for x in [0.5, 0.51] {
            copy.input().pointer(0, [x, 0.5]);
            copy.frame(as_source(scene, revision), target, 5.0 / Settings::STEPS_PER_SECOND)?;
        }
        Ok(())
    }

    /// Gives a GLSL scene its values. It also fails if a picture of the look or of a thing did not load.
    pub fn configure_scene(&mut self, project: &Project) -> Result<()> {
        self.backdrop.configure(&self.gl.enter(), &project.config)?;
        self.pictures.error.as_ref().map_or(Ok(()), |error| Err(anyhow!("{error:#}")))
    }

    /// The pictures that the look, the things and the scene read through `#pragma texture`.
    pub fn picture_paths(&self) -> Vec<PathBuf> {
        let of_scene = self.backdrop.live().into_iter().flat_map(|live| live.textures.paths());
        self.pictures.paths().chain(of_scene).collect()
    }

    /// What is odd, but holds nothing up.
    pub fn warnings(&self, Project { manager, config, catalog, .. }: &Project) -> Vec<String> {
        let of_scene = self.backdrop.live().into_iter().flat_map(|live| live.warnings());
        let is_ignored = catalog.ignores_looks() && config.look != Settings::default().look;
        let ignored = is_ignored.then(|| {
            format!(
                "the look {} does not show: your water_wave_show.frag replaces every look; delete it, or move its code into looks/",
                config.look
            )
        });
        let unfed = self.effect.warnings().map(ToString::to_string);
        manager
            .unused(config, catalog)
            .into_iter()
            .chain(unfed)
            .chain(of_scene)
            .chain(ignored)
            .collect()
    }

    pub fn configure_inputs(&mut self, project: &Project) -> Result<()> {
        self.inputs.configure(&project.config, self.effect.input())
    }

    pub fn configure_motion(
        &mut self,
        Project { config, shaders, .. }: &Project,
        pace: Pace,
    ) -> Result<()> {
        let wanted = config.motion.source.as_ref();
        match self
            .motion
            .as_mut()
            .filter(|(it, built)| Some(&it.source) == wanted && built == shaders)
        {
            Some((motion, _)) => motion.config = config.motion.clone(),
            None => {
                // The old one lives until the new one is made, so that a camera stays open.
                let motion = wanted
                    .map(|source| Motion::new(&self.gl, source, config, shaders, pace))
                    .transpose();
                self.effect.set_force(None);
                self.motion = None;
                self.motion = motion?.map(|motion| (motion, shaders.clone()));
            }
        }
        Ok(())
    }

    pub fn motion(&self) -> Option<&Motion> {
        self.motion.as_ref().map(|(motion, _)| motion)
    }

    /// The videos and cameras that are playing.
    pub fn streams(&self) -> impl Iterator<Item = &Stream> {
        self.backdrop.stream().into_iter().chain(self.motion().map(|motion| &motion.stream))
    }

    /// Starts the script, the rain and a video's motion again.
    pub fn rewind(&mut self) -> Result<()> {
        self.inputs.rewind();
        self.motion.as_mut().map_or(Ok(()), |(motion, _)| motion.rewind())
    }

    /// Compiles the shaders for `project` now, so that no later frame has to.
    pub fn compile(&mut self, project: &Project) {
        _ = self.effect.compile(&self.with_detail(self.pictures.settings(project)));
    }

    /// Shows the present scene as edited, or the first. The waves carry on.
    pub fn edit_scene(&mut self, scene: LoadedScene) -> Result<()> {
        self.masked_for = None;
        self.backdrop.replace(&self.gl.enter(), scene)
    }

    /// Makes `scene` ready for [`Self::show_scene`].
    pub fn prepare_scene(&self, scene: LoadedScene) -> Result<Backdrop> {
        self.backdrop.successor(&self.gl.enter(), scene)
    }

    /// The waves carry on. The former scene goes to `leaving`.
    pub fn show_scene(&mut self, scene: Backdrop, leaving: Option<&mut Leaving>) {
        let mut former = std::mem::replace(&mut self.backdrop, scene);
        former.drop_picture();
        match leaving {
            Some(leaving) => leaving.backdrop = Some(former),
            None => self.fades = Fades::default(),
        }
        self.masked_for = None;
    }

    /// The water as it is now, to go on by itself while it fades out.
    pub fn fork(&self) -> Result<Leaving> {
        Ok(Leaving {
            effect: self.effect.fork()?,
            backdrop: None,
            _pictures: self.pictures.shared(),
        })
    }

    pub fn fade_out(&mut self, leaving: Leaving, seconds: f64) {
        self.fades.begin(leaving, seconds);
    }

    pub fn scene_is_still(&self) -> bool {
        self.backdrop.is_still() && !self.effect.is_animated()
    }

    /// Whether the picture changes as time goes on.
    pub fn is_moving(&self) -> bool {
        let has_waves = !self.effect.is_calm() || self.inputs.next_push() == Some(0.0);
        let is_running = self.effect.settings().speed > 0.0;
        self.backdrop.is_moving()
            || !self.fades.is_empty()
            || self.effect.is_animated()
            || (has_waves && is_running)
    }

    /// Whether time must go on even while it does not.
    pub fn keeps_time(&self) -> bool {
        self.streams().next().is_some() || self.inputs.keeps_time()
    }

    pub fn lay_out_land(&mut self, surface: Size) -> Result<()> {
        let place = Some((surface, self.backdrop.placement(surface)));
        if self.masked_for != place {
            self.effect.set_mask(self.backdrop.mask(surface)?)?;
            self.masked_for = place;
        }
        Ok(())
    }

    /// Moves the water on by `elapsed` seconds.
    pub fn advance_water(&mut self, surface: Size, elapsed: f64) -> Result<()> {
        self.lay_out_land(surface)?;
        if self.effect.remembers_scene() {
            let (scene, revision) = self.backdrop.draw(&self.gl.enter(), surface)?;
            self.effect.set_scene(as_source(scene, revision));
        }
        if let Some((motion, _)) = &mut self.motion {
            motion.advance(&self.gl, elapsed, (&self.backdrop, surface), &mut self.effect)?;
        }
        let mut steps = Vec::new();
        self.effect.advance(surface, elapsed, |step, input| {
            self.inputs.step(step, input);
            steps.extend((!self.fades.is_empty()).then(|| input.due().to_vec()));
        })?;
        self.fades.advance(surface, elapsed, self.effect.settings().speed, &steps)
    }

    /// Moves the water and the scene on by `elapsed` seconds.
    pub fn advance(&mut self, surface: Size, elapsed: f64) -> Result<()> {
        let stirs_itself =
            self.motion().is_some_and(|it| it.scene_stream(&self.backdrop).is_some());
        let mut left = elapsed;
        loop {
            let steady = self.motion().map(|motion| motion.steady_for(&self.backdrop));
            let part = steady.filter(|&it| it < left - 1e-9).unwrap_or(left);
            if stirs_itself {
                self.backdrop.advance(part, None)?;
            }
            self.advance_water(surface, part)?;
            left -= part;
            if left == 0.0 {
                break;
            }
        }
        let pointer = self.effect.input().pointers().next().or(self.inputs.pressed_at.take());
        self.backdrop.advance(if stirs_itself { 0.0 } else { elapsed }, pointer)
    }

    /// With `doubled`, which are twice the size, the water is drawn on the second and shrunk.
    pub fn draw(&mut self, target: Target, doubled: Option<&[RenderTexture; 2]>) -> Result<()> {
        let gl = &self.gl;
        self.fades.draw(
            gl,
            (&mut self.effect, &mut self.backdrop),
            &target,
            &mut |effect, backdrop, target| {
                let size = doubled
                    .filter(|_| backdrop.live().is_some())
                    .map_or(target.size, |it| it[1].size());
                let (mut scene, revision) = backdrop.draw(&gl.enter(), size)?;
                // A picture's pixels are repeated and not blended, so calm water still gives them back.
                if let Some([enlarged, _]) = doubled.filter(|_| scene.size() == target.size) {
                    gl.enter().enlarge(scene, enlarged);
                    scene = enlarged;
                }
                let water = doubled.map(|[_, water]| water);
                effect.frame(
                    as_source(scene, revision),
                    water.map_or(*target, RenderTexture::as_target),
                    0.0,
                )?;
                water.inspect(|water| gl.enter().stretch_onto(water, target));
                backdrop.draw_overlay(gl, target)
            },
        )
    }

    /// Call it after each frame. It fails within a second or so of the context being lost.
    pub fn check_health(&mut self) -> Result<()> {
        self.frames_unchecked = (self.frames_unchecked + 1) % HEALTH_PERIOD;
        if self.frames_unchecked == 1 {
            self.gl.check_health()?;
        }
        Ok(())
    }
}

fn as_source(scene: &RenderTexture, revision: Option<u64>) -> Source {
    revision.map_or(scene.as_source(), |revision| scene.as_source().with_revision(revision))
}
