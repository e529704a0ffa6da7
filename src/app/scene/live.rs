//! GLSL scenes, in Shadertoy's single-pass convention.

use std::rc::Rc;

use anyhow::{Result, ensure};
use image::RgbaImage;
use oilwave::internal::{
    BLOCK, Pass, Program, Rect, RenderTexture, Scope, Size, TIME_PERIOD, Texture, Uniforms, Wrap,
    shader_time, unknown_name,
};
use oilwave::{LookValues, Parameters, Position, Shaders};

use super::content::LiveSource;
use super::shadertoy::{translate_names, zero_variables};
use super::textures::{Textures, upload};
use crate::app::config_manager::{Change, Config, Key, library_values};

const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];
const CLOCKS: [&str; 5] = ["iTime", "iTimeDelta", "iFrame", "iDate", "iChannelTime"];
const OTHER_INPUTS: [&str; 5] =
    ["iResolution", "iFrameRate", "iMouse", "iSampleRate", "iChannelResolution"];
/// For this many seconds after `iTime` starts again, the old time runs on and fades out.
const RESTART_FADE: f32 = 4.0;
const BAND_PIXELS: u32 = 1 << 18;
/// A float holds every whole number below this.
const FRAME_LIMIT: u64 = 1 << 24;

/// The moment for which a scene is drawn.
#[derive(Clone, Copy, Default)]
pub struct SceneTime {
    pub now: f64,
    pub elapsed: f64,
    /// Frames so far, this one included.
    pub frames: u64,
    pub pointer: Option<Position>,
}

/// What a scene reads besides its parameters.
#[derive(Clone)]
pub struct LiveInputs {
    /// With their bottom rows first.
    pub channels: Vec<Option<Rc<Texture>>>,
    /// `iDate` is the real one. Otherwise it starts at noon on 1 January 2025.
    pub has_real_date: bool,
}

pub struct Live {
    pub source: LiveSource,
    pub inputs: LiveInputs,
    pub parameters: Parameters,
    pub textures: Textures,
    /// What is odd about its code, and about its values in the config.
    code_warnings: Vec<String>,
    value_warnings: Vec<String>,
    program: Program,
    values: LookValues,
    /// For the channels that it reads and that have no picture.
    noise: Option<Texture>,
    /// As Shadertoy has it: where the pointer is or last was, and where it went down.
    mouse: [f32; 4],
}

impl Live {
    pub fn new(
        gl: &Scope,
        shaders: &Shaders,
        source: LiveSource,
        inputs: LiveInputs,
    ) -> Result<Self> {
        let mut pass =
            Pass::around_scene(shaders, "scene/live.frag", (&source.files, &source.name))?;
        let code = translate_names(&pass.fragment.code());
        // Macros can hide from `zero_variables` what a declaration is.
        let mut compile = |code: &str| {
            pass.fragment.set_code(code);
            Program::new(gl, &pass, &[])
        };
        let program = compile(&zero_variables(&code)).or_else(|_| compile(&code))?;
        let is_ours = |name: &str| [&CHANNELS[..], &CLOCKS, &OTHER_INPUTS].concat().contains(&name);
        let unfed = program
            .inputs()
            .filter(|(name, _)| !is_ours(name))
            .filter_map(|(name, _)| pass.unfed(name));
        let mut warnings: Vec<_> = unfed.map(|warning| warning.to_string()).collect();
        let has_none = |index: usize| inputs.channels.get(index).is_none_or(Option::is_none);
        let empty: Vec<_> = (0..4)
            .filter(|&i| has_none(i) && program.uses(CHANNELS[i]))
            .map(|i| CHANNELS[i])
            .collect();
        let noise = (!empty.is_empty()).then(|| upload(gl, &noise(), Wrap::Repeat)).transpose()?;
        if noise.is_some() {
            let (name, empty) = (&source.name, empty.join(" and "));
            warnings.push(format!(
                "{name} gets noise for {empty}; give it pictures with `scenes.channels`"
            ));
        }
        Ok(Self {
            source,
            inputs,
            parameters: pass.parameters(),
            textures: Textures::default(),
            code_warnings: warnings,
            value_warnings: Vec::new(),
            program,
            values: LookValues::new(),
            noise,
            mouse: [0.0; 4],
        })
    }

    /// The table that holds its values.
    pub fn key(&self) -> Key {
        let stem = self.source.name.rsplit_once('.').map_or(&*self.source.name, |(stem, _)| stem);
        Key::new(&["scene_parameters", &stem.to_lowercase()])
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.code_warnings.iter().chain(&self.value_warnings).cloned()
    }

    pub fn values(&self) -> &LookValues {
        &self.values
    }

    /// Takes its values from `config`: all that are usable, even if it fails.
    pub fn configure(&mut self, gl: &Scope, config: &Config) -> Result<()> {
        let table = self.key();
        let given = config.scene_values(&table.0[1]);
        let (textures, error) = self.textures.updated(gl, &self.parameters, &given);
        let given = library_values(&given);
        self.values =
            self.parameters.values(&given.clone().into_iter().chain(textures.values()).collect());
        self.textures = textures;
        let owner = format!("a parameter of {}", self.source.name);
        let unknown = given.keys().filter(|name| !self.parameters.has(name));
        self.value_warnings =
            unknown.map(|name| unknown_name(name, &owner, self.parameters.names())).collect();
        given.iter().try_for_each(|(name, &value)| {
            self.parameters.check(&table.join(name).to_string(), name, value)
        })?;
        error.map_or(Ok(()), Err)
    }

    /// Fails if `change` has a value for this scene that does not suit it.
    pub fn check(&self, change: &Change) -> Result<()> {
        let (table, owner) = (self.key(), format!("a parameter of {}", self.source.name));
        for (key, given) in change.settings() {
            if let (Some([name]), Some(value)) = (key.0.strip_prefix(&table.0[..]), given.value()) {
                ensure!(
                    self.parameters.has(name),
                    unknown_name(name, &owner, self.parameters.names())
                );
                self.parameters.check(&key.to_string(), name, value)?;
            }
        }
        Ok(())
    }

    pub fn moves_by_itself(&self) -> bool {
        CLOCKS.iter().any(|uniform| self.program.uses(uniform))
    }

    /// Whether it has yet to be shown that the pointer is up.
    pub fn shows_press(&self) -> bool {
        self.mouse[2] > 0.0 && self.program.uses("iMouse")
    }

    pub fn can_change(&self) -> bool {
        self.moves_by_itself() || self.program.uses("iMouse")
    }

    fn channel(&self, index: usize) -> Option<&Texture> {
        self.inputs.channels.get(index).and_then(Option::as_deref).or(self.noise.as_ref())
    }

    /// Once for each picture, of `size`. Says whether that changes the picture.
    pub fn follow_pointer(&mut self, size: Size, time: &SceneTime) -> bool {
        let [width, height] = size.map(|pixels| pixels as f32);
        let [x, y, down_x, down_y] = self.mouse;
        // z is negative once the pointer is up; w is positive only in the frame of the press.
        self.mouse = match time.pointer.map(|[x, y]| [x * width, (1.0 - y) * height]) {
            Some([x, y]) if down_x > 0.0 => [x, y, down_x, -down_y.abs()],
            Some([x, y]) => [x, y, x.max(0.5), y],
            None => [x, y, -down_x.abs(), -down_y.abs()],
        };
        self.mouse != [x, y, down_x, down_y] && self.program.uses("iMouse")
    }

    /// Draws all of `into`, in parts that are short enough for Windows not to take the GPU for hung.
    pub fn draw_in_bands(&self, gl: &Scope, into: &RenderTexture, time: &SceneTime) {
        let [width, height] = into.size();
        let rows = (BAND_PIXELS / width).max(1).next_multiple_of(BLOCK);
        for first in (0..height).step_by(rows as usize) {
            self.draw(gl, into, Rect::of([width, rows]).moved([0, first as i32]), time);
            gl.flush();
        }
    }

    pub fn draw(&self, gl: &Scope, into: &RenderTexture, area: Rect, time: &SceneTime) {
        let [width, height] = into.size().map(|pixels| pixels as f32);
        let program = &self.program;
        let size_of = |index| {
            self.channel(index)
                .map_or([0.0; 3], |it| [it.size()[0] as f32, it.size()[1] as f32, 1.0])
        };
        let rate = if time.elapsed > 0.0 { time.elapsed.recip() as f32 } else { 60.0 };
        let mut uniforms = Uniforms::default()
            .with("iResolution", [width, height, 1.0])
            .with("iTimeDelta", [time.elapsed as f32])
            .with("iFrameRate", [rate])
            .with("iFrame", [(time.frames.saturating_sub(1) % FRAME_LIMIT) as f32])
            .with("iMouse", self.mouse)
            .with("iSampleRate", [44_100.0])
            .with("iChannelResolution", [0, 1, 2, 3].map(size_of).as_flattened());
        if program.uses("iDate") {
            uniforms = uniforms.with("iDate", date(time.now, self.inputs.has_real_date));
        }
        for (index, name) in CHANNELS.into_iter().enumerate() {
            uniforms = uniforms.with_texture(name, self.channel(index).map(Texture::binding));
        }
        into.bind_target(gl);
        let draw = |seconds: f32, weight: f32| {
            let uniforms = (uniforms.clone())
                .with("iTime", [seconds])
                .with("iChannelTime", [seconds; 4])
                .with("oilwave_weight", [weight]);
            gl.fill(program.feed(gl, &self.values, &uniforms), [area]);
        };
        let seconds = shader_time(time.now);
        let has_restarted = time.now - f64::from(seconds) > 1.0 && program.uses("oilwave_weight");
        if has_restarted && seconds < RESTART_FADE {
            draw(seconds, seconds / RESTART_FADE);
            gl.adding(|| draw(seconds + TIME_PERIOD as f32, 1.0 - seconds / RESTART_FADE));
        } else {
            draw(seconds, 1.0);
        }
    }
}

/// The year, the month from 0, the day from 1, and the seconds since midnight.
fn date(scene_seconds: f64, is_real: bool) -> [f32; 4] {
    use time::OffsetDateTime;
    const FIXED_START: i64 = 1_735_732_800;
    let date = match is_real {
        true => OffsetDateTime::now_local().unwrap_or_else(|_| OffsetDateTime::now_utc()),
        false => {
            OffsetDateTime::UNIX_EPOCH
                + time::Duration::seconds_f64(FIXED_START as f64 + scene_seconds)
        }
    };
    let seconds = (date.time() - time::Time::MIDNIGHT).as_seconds_f32();
    [date.year() as f32, f32::from(u8::from(date.month()) - 1), f32::from(date.day()), seconds]
}

/// As in Shadertoy's noise, green and alpha repeat red and blue from 37 and 17 pixels away, which
/// many scenes rely on to read two layers of 3D noise at once.
fn noise() -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(1);
    let levels: Vec<[u8; 2]> = (0..256 * 256).map(|_| [random.u8(..), random.u8(..)]).collect();
    let at = |x: u32, y: u32| levels[(y % 256 * 256 + x % 256) as usize];
    RgbaImage::from_fn(256, 256, |x, y| {
        let ([red, blue], [green, alpha]) = (at(x + 37, y + 17), at(x, y));
        [red, green, blue, alpha].into()
    })
}
