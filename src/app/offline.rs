//! What `render` and `bench` share: the water on a context that has no display.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use oilwave::Headless;
use oilwave::internal::{Format, Gl, RenderTexture, Size};

use super::config_manager::{
    Change, Cue, Location, Names, Options, SceneConfig, WindowConfig, check_size, parse_size,
    read_script, scene_named,
};
use super::director::{Advance, Director};
use super::input::Inputs;
use super::project::Project;
use super::scene::{self, Content, LoadOptions, LoadedScene, Pace, VideoFacts};
use super::water_manager::WaterManager;

pub const DURATION: RangeInclusive<f64> = 0.0..=86_400.0;

#[derive(Args)]
pub struct SceneArguments {
    /// A picture, video, .glsl scene or folder [default: the first configured scene]
    pub scene: Option<PathBuf>,
    /// In pixels [default: the scene's own, or the window's for a .glsl scene]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<Size>,
    /// How long the water runs [default: for render a video's own length, or until a script's water rests; 8 for bench]
    #[arg(long, value_name = "SECONDS", value_parser = number_in(DURATION), allow_negative_numbers = true)]
    pub duration: Option<f64>,
    /// Play this file's script, such as a take from --record, in place of the config's
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
}

pub fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            format!("write a number like 2.5, from {} to {}", range.start(), range.end())
        })
    }
}

/// Everything that can be read and checked without a context.
pub struct Job {
    pub project: Project,
    /// As asked for on the command line.
    size: Option<Size>,
    scene: SceneConfig,
    /// All that the script could change to.
    scenes: Vec<SceneConfig>,
    content: Content,
    script: Option<PathBuf>,
    /// The background stays transparent, if it is.
    pub keeps_alpha: bool,
    pub supersamples: bool,
}

impl Job {
    pub fn new(arguments: &SceneArguments, options: &Options) -> Result<Self> {
        let project = Project::load(arguments.scene.as_slice(), options)?;
        let (scene, content) = first_that_loads(&project.config.scenes[0])?;
        let mut project = project.with(|layers| layers.enter_scene(&scene, true))?;
        let (script, scenes) =
            (arguments.script.clone(), scene::expand_all(&project.config.scenes).0);
        if let Some(path) = &script {
            let names = Names {
                catalog: &project.catalog,
                presets: &project.config.presets,
                scenes: Some(&scenes),
            };
            let cues: Arc<[Cue]> = read_script(path, &names)?.into();
            project.adjust(move |config| config.script = Some(cues.clone()));
        }
        if let Some(camera @ Location::Camera(..)) = &project.config.motion.source {
            log::warn!(
                "{} stirs the water only in the window, and is left out here",
                camera.name()
            );
            project.adjust(|config| config.motion.source = None);
        }
        Ok(Self {
            project,
            size: arguments.size,
            scene,
            scenes,
            content,
            script,
            keeps_alpha: false,
            supersamples: false,
        })
    }

    /// Every file that it reads.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let later = self
            .scenes
            .iter()
            .filter(|_| self.project.config.names_scenes())
            .flat_map(SceneConfig::paths);
        let named = self
            .scene
            .paths()
            .chain(later)
            .chain(self.project.manager.path())
            .chain(self.script.as_deref());
        let named =
            named.chain(self.project.config.motion.source.iter().filter_map(Location::path));
        named.map(PathBuf::from).chain(self.project.shaders.paths()).collect()
    }

    /// The length of the video that is `motion.source`.
    pub fn motion_seconds(&self) -> Option<f64> {
        let content = Content::read(self.project.config.motion.source.as_ref()?);
        if let Ok(Content::Video(facts)) = content { Some(facts.seconds) } else { None }
    }

    pub fn video(&self) -> Option<&VideoFacts> {
        if let Content::Video(facts) = &self.content { Some(facts) } else { None }
    }
}

/// The scene itself or, of a folder, the first that loads.
fn first_that_loads(scene: &SceneConfig) -> Result<(SceneConfig, Content)> {
    let read = |scene: SceneConfig| {
        let mut content = Content::read(&scene.source)?;
        if let Content::Video(facts) = &mut content {
            facts.measure().with_context(|| format!("cannot load {}", scene.source.name()))?;
        }
        anyhow::Ok((scene, content))
    };
    let mut scenes = scene::expand(scene)?;
    let last = scenes.pop().context("there is no scene")?;
    let earlier = scenes.into_iter().find_map(|it| read(it).inspect_err(scene::log_skipped).ok());
    earlier.map_or_else(|| read(last), Ok)
}

/// The largest size of the same shape that `fits`.
fn shrunk(size: Size, fits: impl Fn(Size) -> bool) -> Size {
    let long = size[0].max(size[1]);
    let scaled = |to: u32| {
        size.map(|side| ((f64::from(side) * f64::from(to) / f64::from(long)).round() as u32).max(1))
    };
    (1..=long.min(1 << 16)).rev().map(scaled).find(|&size| fits(size)).unwrap_or([1, 1])
}

pub struct Offline {
    pub director: Director,
    /// After so many seconds, the last waves are faded out.
    pub settles_at: Option<f64>,
    seconds: f64,
    scenes: Vec<SceneConfig>,
    options: LoadOptions,
    pub target: RenderTexture,
    doubled: Option<[RenderTexture; 2]>,
    // Last, so that it outlives the objects above.
    context: Headless,
}

impl Offline {
    /// Makes the water for a clip of `seconds` at `fps`.
    pub fn new(
        Job { project, size: asked, scene, scenes, content, keeps_alpha, supersamples, .. }: Job,
        fps: f64,
        seconds: f64,
    ) -> Result<Self> {
        let context = Headless::new()?;
        let (gl, config) = (context.gl(), &project.config);
        let limit = gl.texture_limit();
        let wanted =
            asked.or(content.size()).or(config.window.size).unwrap_or(WindowConfig::DEFAULT_SIZE);
        let fits = |size: Size| size[0].max(size[1]) <= limit && check_size(size).is_ok();
        // A size that nobody asked for gives way to the limits.
        let size @ [width, height] = shrunk(wanted, fits);
        if size != wanted {
            ensure!(asked.is_none(), "--size is past this driver's limit of {limit} pixels a side");
            log::warn!("the scene is past the size limits, so it is scaled to {width}x{height}");
        }
        let mut options = LoadOptions::new(config, size, Pace::Exact { fps, seconds }, limit);
        if keeps_alpha {
            options.background = config.background;
        }
        let mut water = WaterManager::new(gl, &project, Inputs::timed())?;
        water.configure_inputs(&project)?;
        water.configure_motion(&project, options.pace)?;
        water.edit_scene(LoadedScene::new(&scene, content, &options)?)?;
        water.configure_scene(&project)?;
        let faults = water.effect.faults().iter().map(ToString::to_string);
        faults.chain(water.warnings(&project)).for_each(|warning| log::warn!("{warning}"));
        let target = RenderTexture::new(&gl.enter(), size, Format::RGBA8)?;
        let twice = size.map(|side| 2 * side);
        if supersamples && !fits(twice) {
            log::warn!("twice {width}x{height} is past the size limits, so it is not supersampled");
        }
        let large = || RenderTexture::new(&gl.enter(), twice, Format::RGBA8);
        let doubled = if supersamples && fits(twice) { Some([large()?, large()?]) } else { None };
        let director = Director::new(project, water);
        director.check_script()?;
        Ok(Self {
            director,
            settles_at: None,
            seconds: 0.0,
            scenes,
            options,
            target,
            doubled,
            context,
        })
    }

    pub fn gl(&self) -> &Gl {
        self.context.gl()
    }

    pub fn size(&self) -> Size {
        self.target.size()
    }

    pub fn advance(&mut self, elapsed: f64) -> Result<()> {
        self.advance_with(elapsed, WaterManager::advance)
    }

    /// The same with the scene held.
    pub fn advance_water(&mut self, elapsed: f64) -> Result<()> {
        self.advance_with(elapsed, WaterManager::advance_water)
    }

    fn advance_with(&mut self, elapsed: f64, advance: Advance) -> Result<()> {
        let (size, Self { director, scenes, options, settles_at, seconds, .. }) =
            (self.size(), self);
        let mut load = |change: &Change, water: &WaterManager| {
            let index = scene_named(scenes, &change.scene().unwrap_or_default())
                .map_err(|why| anyhow!(why))?;
            let (scene, content) = first_that_loads(&scenes[index])?;
            let backdrop = water.prepare_scene(LoadedScene::new(&scene, content, options)?)?;
            Ok(Some((scene, backdrop)))
        };
        let before =
            settles_at.take_if(|at| *at < *seconds + elapsed).map(|at| (at - *seconds).max(0.0));
        if let Some(before) = before {
            director.advance(size, before, advance, &mut load)?;
            director.water.effect.set_settling(Some(0.0));
        }
        director.advance(size, elapsed - before.unwrap_or(0.0), advance, &mut load)?;
        *seconds += elapsed;
        Ok(director.water.effect.check_stability(false)?)
    }

    pub fn draw(&mut self) -> Result<()> {
        self.director.water.draw(self.target.as_target(), self.doubled.as_ref())?;
        self.director.water.check_health()
    }
}

/// How many frames `seconds` at `fps` make, if any.
pub fn frame_count(seconds: f64, fps: f64) -> Result<u64> {
    let frames = (seconds * fps).round() as u64;
    (frames > 0)
        .then_some(frames)
        .ok_or_else(|| anyhow!("{seconds} s at {fps} fps is not one frame; raise --duration"))
}
