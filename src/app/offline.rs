//! What `render` and `bench` share: the water on a context that has no display.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use super::cli::{Options, Take};
use super::config_manager::{Config, ConfigManager, WindowConfig, check_size};
use super::scene::{self, Content, Loaded, Loading, Pace, SceneConfig, VideoFacts};
use super::water_manager::WaterManager;
use crate::gl::{Format, Gl, Headless, RenderTexture};
use crate::rect::Size;
use crate::shader::{Catalog, Shaders};

/// Everything that can be read and checked without a context.
pub struct Plan {
    pub config: Config,
    pub size: Size,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
    shaders: Shaders,
    scene: SceneConfig,
    content: Content,
}

impl Plan {
    pub fn new(take: &Take, options: &Options) -> Result<Self> {
        let mut manager = ConfigManager::new(options)?;
        let shaders = manager.shaders()?;
        let mut config = manager.config(&Catalog::new(&shaders)?)?;
        let scene =
            take.scene.as_deref().map_or_else(|| config.scenes[0].clone(), SceneConfig::file);
        let (scene, content) = first_that_loads(&scene, config.background)?;
        if let Some(algorithm) =
            scene.algorithm.clone().filter(|_| !manager.is_overridden("algorithm"))
        {
            config.settings.algorithm = algorithm;
        }
        let inputs =
            scene.paths().chain(manager.path()).map(PathBuf::from).chain(shaders.paths()).collect();
        let size = take
            .size
            .or(content.size())
            .or(config.window.size)
            .unwrap_or(WindowConfig::DEFAULT_SIZE);
        let mut plan = Self { config, size, inputs, shaders, scene, content };
        if take.size.is_none() {
            // A size that nobody asked for gives way to the limits.
            plan.size = shrunk(size, |size| check_size(size).is_ok());
        }
        Ok(plan)
    }

    pub fn video(&self) -> Option<&VideoFacts> {
        if let Content::Video(facts) = &self.content { Some(facts) } else { None }
    }
}

/// The scene itself or, of a folder, the first that loads.
fn first_that_loads(scene: &SceneConfig, background: [u8; 3]) -> Result<(SceneConfig, Content)> {
    let read = |scene: SceneConfig| {
        let mut content = Content::read(&scene.source, background)?;
        if let Content::Video(facts) = &mut content {
            facts.measure().with_context(|| format!("cannot load {}", scene.source.name()))?;
        }
        anyhow::Ok((scene, content))
    };
    let mut scenes = scene::expand(scene)?;
    let last = scenes.pop().context("there is no scene")?;
    let skip = |error: &anyhow::Error| super::say(format_args!("{error:#}; skipping it"));
    let earlier = scenes.into_iter().find_map(|scene| read(scene).inspect_err(skip).ok());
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
    pub water: WaterManager,
    pub target: RenderTexture,
    // Last, so that it outlives the objects above.
    context: Headless,
}

impl Offline {
    /// Makes the water for a clip of `seconds` at `fps`.
    pub fn new(plan: Plan, take: &Take, fps: f64, seconds: f64) -> Result<Self> {
        let Plan { config, size: wanted, shaders, scene, content, .. } = plan;
        let context = Headless::new()?;
        let gl = context.gl();
        let texture_limit = gl.texture_limit();
        let size @ [width, height] = shrunk(wanted, |size| size[0].max(size[1]) <= texture_limit);
        if take.size.is_some() {
            ensure!(
                size == wanted,
                "--size is past this driver's limit of {texture_limit} pixels a side"
            );
        } else if content.size().is_some_and(|own| own != size) {
            super::say(format_args!(
                "the scene is past the size limits, so it is scaled to {width}x{height}"
            ));
        }
        let pace = Pace::Exact { fps, seconds };
        let loading = Loading { surface: size, background: config.background, pace, texture_limit };
        let mut water =
            WaterManager::new(gl, &config, &shaders, Loaded::new(&scene, content, loading)?)?;
        if config.script.is_none() && config.rain.rate == 0.0 {
            water.play_demo();
        }
        let target = RenderTexture::new(&gl.enter(), size, Format::RGBA8)?;
        Ok(Self { water, target, context })
    }

    pub fn gl(&self) -> &Gl {
        self.context.gl()
    }

    pub fn size(&self) -> Size {
        self.target.size()
    }

    pub fn advance(&mut self, elapsed: f64) -> Result<()> {
        self.water.advance(self.target.size(), elapsed)
    }

    pub fn draw(&mut self) -> Result<()> {
        self.water.draw(self.target.as_target())?;
        self.gl().check_health()
    }
}

/// How many frames `seconds` at `fps` make, if any.
pub fn frame_count(seconds: f64, fps: f64) -> Result<u64> {
    let frames = (seconds * fps).round() as u64;
    (frames > 0)
        .then_some(frames)
        .ok_or_else(|| anyhow!("{seconds} s at {fps} fps is not one frame; raise --duration"))
}
