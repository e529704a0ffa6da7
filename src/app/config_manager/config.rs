//! What a config holds. A key is one field, with its default and its range.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use oilwave::internal::{Size, unknown_name};
use oilwave::{Detail, Edges, Position, Resolution, Settings, Value, Values};
use serde::{Deserialize, Deserializer};
use smart_default::SmartDefault;

use super::change::Change;
use super::fields::*;
use super::key::Key;

pub const MAX_CUES: usize = 50_000;
pub const MOST_RAIN: i64 = 10_000;
const YEAR: i64 = 31_536_000;

/// The library checks the ranges of the keys that become its `Settings`.
#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[default(Settings::default().algorithm)]
    #[serde(deserialize_with = "lowercase")]
    pub algorithm: String,
    #[default(Settings::default().look)]
    #[serde(deserialize_with = "lowercase")]
    pub look: String,
    #[serde(deserialize_with = "names")]
    pub chosen_things: Vec<String>,
    #[default(Settings::default().speed)]
    pub speed: f64,
    #[serde(deserialize_with = "edges")]
    pub edges: Edges,
    #[serde(deserialize_with = "detail")]
    pub detail: Detail,
    #[serde(deserialize_with = "whole")]
    pub seed: i64,
    pub glsl: Option<Location>,
    /// Premultiplied.
    #[default([0, 0, 0, u8::MAX])]
    #[serde(deserialize_with = "color")]
    pub background: [u8; 4],
    pub resolution: ResolutionConfig,
    pub algorithms: BTreeMap<String, Values>,
    pub show: ShaderValues,
    pub looks: BTreeMap<String, ShaderValues>,
    pub things: BTreeMap<String, ShaderValues>,
    /// By the name of a GLSL scene's file, less its extension.
    pub scene_parameters: BTreeMap<String, ShaderValues>,
    pub input: InputConfig,
    pub rain: RainConfig,
    pub window: WindowConfig,
    pub slideshow: SlideshowConfig,
    pub tuio: TuioConfig,
    pub osc: OscConfig,
    pub motion: MotionConfig,
    pub scenes: Vec<SceneConfig>,
    pub presets: BTreeMap<String, Change>,
    pub script: Option<Arc<[Cue]>>,
    /// Set by `render --loop`.
    #[serde(skip)]
    pub loop_seconds: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct ResolutionConfig {
    #[default(Resolution::default().cells)]
    #[serde(deserialize_with = "whole")]
    pub cells: u32,
    #[default(Resolution::default().max_cells)]
    #[serde(deserialize_with = "whole")]
    pub max_cells: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct InputConfig {
    #[default(Settings::default().splash)]
    pub splash: f32,
    #[default(Settings::default().wake)]
    pub wake: f32,
    #[default(true)]
    pub pointer: bool,
    pub hover: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct RainConfig {
    /// Drops a second.
    #[serde(deserialize_with = "within::<_, _, 0, MOST_RAIN>")]
    pub rate: f64,
    #[default(1.0)]
    #[serde(deserialize_with = "within::<_, _, 0, 10>")]
    pub weight: f64,
    /// In the window, it rains only after this many seconds with no touch.
    #[serde(deserialize_with = "within::<_, _, 0, YEAR>")]
    pub idle: f64,
}

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct WindowConfig {
    /// In pixels. Without it, the window is [`Self::DEFAULT_SIZE`] times the desktop's scale.
    #[serde(deserialize_with = "size")]
    pub size: Option<Size>,
    #[serde(deserialize_with = "list::<_, _, 2>")]
    pub position: Option<[f32; 2]>,
    pub fullscreen: bool,
    /// A number from 1, or a name.
    #[serde(deserialize_with = "name_or_number")]
    pub monitor: Option<String>,
    pub span: bool,
    #[default(true)]
    pub cursor: bool,
    #[default(true)]
    pub hints: bool,
    /// 0 is the monitor's rate.
    #[serde(deserialize_with = "within::<_, _, 0, 1000>")]
    pub max_fps: f64,
    /// Seconds with no push after which the last gentle waves are damped out; 0 is never.
    #[default(5.0)]
    #[serde(deserialize_with = "within::<_, _, 0, YEAR>")]
    pub settle: f64,
}

impl WindowConfig {
    pub const DEFAULT_SIZE: Size = [1280, 720];
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct SlideshowConfig {
    /// How long each scene stays; 0 is for ever.
    #[serde(deserialize_with = "within::<_, _, 0, YEAR>")]
    pub seconds: f64,
    #[default(1.5)]
    #[serde(deserialize_with = "within::<_, _, 0, 60>")]
    pub fade: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct TuioConfig {
    #[serde(deserialize_with = "address")]
    pub listen: Option<SocketAddr>,
    /// The part of the surface that the sensor covers: x, y, width, height.
    #[default([0.0, 0.0, 1.0, 1.0])]
    #[serde(deserialize_with = "list::<_, _, 4>")]
    pub area: [f32; 4],
    pub flip_x: bool,
    pub flip_y: bool,
    pub swap_axes: bool,
    /// Seconds of silence after which a sender's touches are lifted; 0 is never.
    #[default(3.0)]
    #[serde(deserialize_with = "within::<_, _, 0, YEAR>")]
    pub timeout: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OscConfig {
    #[serde(deserialize_with = "address")]
    pub listen: Option<SocketAddr>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct MotionConfig {
    pub source: Option<Location>,
    /// Where the picture's corners lie on the surface, clockwise from its top left.
    #[serde(deserialize_with = "corners")]
    pub corners: Option<[Position; 4]>,
    pub mirror: bool,
    /// The least change of brightness that counts.
    #[default(0.03)]
    #[serde(deserialize_with = "within::<_, _, 0, 1>")]
    pub threshold: f64,
    #[default(1.0)]
    #[serde(deserialize_with = "within::<_, _, -100, 100>")]
    pub weight: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneConfig {
    pub source: Location,
    /// For OSC and cues, in place of that of its file.
    pub name: Option<String>,
    #[serde(default, deserialize_with = "fit")]
    pub fit: Fit,
    pub algorithm: Option<String>,
    pub look: Option<String>,
    #[serde(default, deserialize_with = "names")]
    pub things: Option<Vec<String>>,
    pub mask: Option<Location>,
    pub overlay: Option<Location>,
    #[serde(default, deserialize_with = "channels")]
    pub channels: Vec<Option<Location>>,
    /// The share of the surface's size at which a GLSL scene is drawn.
    #[serde(default, deserialize_with = "factor::<_, _, 1>")]
    pub scale: Option<f64>,
    /// Its place in the list. The scenes of one folder share it.
    #[serde(skip)]
    pub entry: usize,
}

impl SceneConfig {
    pub fn file(path: &Path, entry: usize) -> Self {
        Self { source: Location::of(path), entry, ..Self::default() }
    }

    /// Fit for a title.
    pub fn name(&self) -> String {
        self.name
            .as_ref()
            .map_or_else(|| self.source.name(), |it| it.replace(char::is_control, " "))
    }

    /// What it switches: each with its own key, the top-level key, and the value.
    pub fn choices(&self) -> impl Iterator<Item = (&'static str, Key, toml_edit::Value)> {
        [
            ("algorithm", "algorithm", self.algorithm.as_ref().map(Into::into)),
            ("look", "look", self.look.as_ref().map(Into::into)),
            ("things", "chosen_things", self.things.as_ref().map(toml_edit::Value::from_iter)),
        ]
        .into_iter()
        .filter_map(|(own, top, value)| Some((own, Key::new(&[top]), value?)))
    }

    /// The files that it names.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.source]
            .into_iter()
            .chain(&self.mask)
            .chain(&self.overlay)
            .chain(self.channels.iter().flatten())
            .filter_map(Location::path)
    }
}

/// The index of `wanted` among `names`. It may be in any letter case, lack its extension, or be a number from 1.
pub fn index_of(names: &[String], wanted: &str) -> Option<usize> {
    let is = |name: &str| name.to_lowercase() == wanted.to_lowercase();
    let has_stem =
        |name: &String| Path::new(name).file_stem().is_some_and(|it| is(&it.to_string_lossy()));
    (names.iter().position(|name| is(name)))
        .or_else(|| names.iter().position(has_stem))
        .or_else(|| (1..=names.len()).position(|it| is(&it.to_string())))
}

/// The index of the scene called `wanted`, or why there is none.
pub fn scene_named(scenes: &[SceneConfig], wanted: &str) -> Result<usize, String> {
    let names = Vec::from_iter(scenes.iter().map(SceneConfig::name));
    index_of(&names, wanted)
        .ok_or_else(|| unknown_name(wanted, "a scene", names.iter().map(String::as_str)))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fit {
    #[default]
    Cover,
    Contain,
    Stretch,
}

/// One entry of a script: a drop, a stroke, a calming or a change.
#[derive(Clone, Debug, PartialEq, Deserialize, SmartDefault)]
#[serde(default, deny_unknown_fields)]
pub struct Cue {
    #[serde(deserialize_with = "within::<_, _, 0, YEAR>")]
    pub at: f64,
    #[serde(deserialize_with = "position")]
    pub drop: Option<Position>,
    pub stroke: Arc<[Point]>,
    #[serde(deserialize_with = "within::<_, _, 0, YEAR>")]
    pub seconds: Option<f64>,
    #[default(1.0)]
    #[serde(deserialize_with = "within::<_, _, -1000, 1000>")]
    pub weight: f64,
    #[default(1.0)]
    #[serde(deserialize_with = "factor::<_, _, 64>")]
    pub size: f64,
    /// A stroke begins with a drop.
    #[default(true)]
    pub splash: bool,
    pub calm: bool,
    pub set: Option<Change>,
    pub preset: Option<String>,
}

impl Cue {
    /// When it is over.
    pub fn end(&self) -> f64 {
        let of_stroke = self.stroke.last().map(|last| last.time.or(self.seconds).unwrap_or(1.0));
        self.at + of_stroke.or(self.seconds).unwrap_or(0.0)
    }

    /// The change that it makes, if it makes one.
    pub fn change(&self, presets: &BTreeMap<String, Change>) -> Option<Change> {
        let named = |wanted: &String| {
            presets.iter().find(|it| it.0.to_lowercase() == wanted.to_lowercase())
        };
        let change = self.set.as_ref().or_else(|| Some(named(self.preset.as_ref()?)?.1))?;
        Some(change.clone().over(self.seconds.unwrap_or(0.0)))
    }

    /// The key that breaks a rule, and the rule.
    fn broken_rule(&self) -> Option<(&'static str, &'static str)> {
        let times: Vec<_> = self.stroke.iter().filter_map(|point| point.time).collect();
        let kinds = [
            self.drop.is_some(),
            !self.stroke.is_empty(),
            self.calm,
            self.set.is_some(),
            self.preset.is_some(),
        ];
        let rules = [
            (
                kinds.iter().filter(|&&is| is).count() == 1,
                "drop",
                "each entry needs either `drop = [x, y]` or `stroke = [[x, y], …]`, or else `calm = true`, `set = { … }` or `preset = \"NAME\"`",
            ),
            (
                self.seconds.is_none() || !(kinds[0] || kinds[2]),
                "seconds",
                "only a stroke or a change takes time",
            ),
            (
                self.seconds.is_none() || times.is_empty(),
                "seconds",
                "leave it out, since the points have times of their own",
            ),
            (
                times.is_empty() || times.len() == self.stroke.len(),
                "stroke",
                "give a time to every point, or to none",
            ),
            (
                times.is_sorted() && times.iter().all(|time| (0.0..=YEAR as f64).contains(time)),
                "stroke",
                "its times count seconds from `at`, and may not be negative or go back",
            ),
        ];
        rules.into_iter().find(|(holds, ..)| !holds).map(|(_, key, rule)| (key, rule))
    }
}

impl Config {
    pub fn settings(&self) -> Settings {
        let ResolutionConfig { cells, max_cells } = self.resolution;
        let tables = |tables: &BTreeMap<String, _>| {
            tables.iter().map(|(name, values)| (name.clone(), library_values(values))).collect()
        };
        Settings {
            algorithm: self.algorithm.clone(),
            look: self.look.clone(),
            chosen_things: self.chosen_things.clone(),
            speed: self.speed,
            wind_period: self.loop_seconds,
            edges: self.edges,
            detail: self.detail,
            resolution: Resolution { cells, max_cells },
            splash: self.input.splash,
            wake: self.input.wake,
            algorithms: self.algorithms.clone(),
            show: library_values(&self.show),
            looks: tables(&self.looks),
            things: tables(&self.things),
        }
    }

    /// Whether a preset or the script changes the scene.
    pub fn names_scenes(&self) -> bool {
        let of_script =
            self.script.iter().flat_map(|it| it.iter()).filter_map(|cue| cue.set.as_ref());
        self.presets.values().chain(of_script).any(|change| change.scene().is_some())
    }

    /// Gives a key that has a slider or a picker another value.
    pub fn set_value(&mut self, key: &Key, value: Value) {
        let (number, of_shader) = match value {
            Value::Number(number) => (number, ShaderValue::Number(number)),
            Value::Color(rgb) => {
                (0.0, ShaderValue::Color(rgb.map(|level| (level * 255.0).round() as u8)))
            }
            _ => return,
        };
        let (parts, name) =
            (Vec::from_iter(key.0.iter().map(String::as_str)), key.0[key.0.len() - 1].clone());
        let table = || key.0[1].clone();
        match parts[..] {
            ["speed"] => self.speed = number.into(),
            ["rain", "rate"] => self.rain.rate = number.into(),
            ["show", _] => _ = self.show.insert(name, of_shader),
            ["algorithms", _, _] => {
                _ = self.algorithms.entry(table()).or_default().insert(name, number)
            }
            ["looks", _, _] => _ = self.looks.entry(table()).or_default().insert(name, of_shader),
            ["things", _, _] => _ = self.things.entry(table()).or_default().insert(name, of_shader),
            [_, _, _] => {
                _ = self.scene_parameters.entry(table()).or_default().insert(name, of_shader)
            }
            _ => {}
        }
    }

    /// Those for every look, and over them the present look's own.
    pub fn look_values(&self) -> ShaderValues {
        self.show.clone().into_iter().chain(table_for(&self.looks, &self.look)).collect()
    }

    pub fn thing_values(&self, name: &str) -> ShaderValues {
        table_for(&self.things, name).collect()
    }

    pub fn scene_values(&self, name: &str) -> ShaderValues {
        table_for(&self.scene_parameters, name).collect()
    }

    /// Every file that it names, with its key.
    pub(super) fn locations(&mut self) -> Vec<(Key, &mut Location)> {
        let mut all: Vec<_> = self.glsl.iter_mut().map(|it| (Key::new(&["glsl"]), it)).collect();
        all.extend(self.motion.source.iter_mut().map(|it| (Key::new(&["motion", "source"]), it)));
        for (index, SceneConfig { source, mask, overlay, channels, .. }) in
            self.scenes.iter_mut().enumerate()
        {
            let named =
                [("source", Some(source)), ("mask", mask.as_mut()), ("overlay", overlay.as_mut())];
            let named =
                named.into_iter().chain(channels.iter_mut().map(|it| ("channels", it.as_mut())));
            let key = |name| Key::new(&["scenes"]).join(index).join(name);
            all.extend(named.filter_map(|(name, it)| Some((key(name), it?))));
        }
        let groups = [
            ("looks", &mut self.looks),
            ("things", &mut self.things),
            ("scene_parameters", &mut self.scene_parameters),
        ];
        let tables = groups.into_iter().flat_map(|(group, it)| {
            it.iter_mut().map(move |(name, it)| (Key::new(&[group, name]), it))
        });
        for (table, values) in tables.chain([(Key::new(&["show"]), &mut self.show)]) {
            for (name, value) in values {
                if let ShaderValue::Picture(location) = value {
                    all.push((table.join(name), location));
                }
            }
        }
        all
    }

    /// The first key that breaks a rule which spans several, and the rule.
    pub(super) fn broken_rule(&self) -> Option<(Key, String)> {
        let (script, key) = (self.script.as_deref()?, Key::new(&["script"]));
        if script.len() > MAX_CUES {
            return Some((key, format!("it has more than the limit of {MAX_CUES} entries")));
        }
        script.iter().enumerate().find_map(|(index, cue)| {
            let (name, rule) = cue.broken_rule()?;
            Some((key.join(index).join(name), rule.to_owned()))
        })
    }
}

/// Tables are named in any letter case.
fn table_for(
    tables: &BTreeMap<String, ShaderValues>,
    name: &str,
) -> impl Iterator<Item = (String, ShaderValue)> {
    tables
        .iter()
        .filter(move |(own, _)| own.to_lowercase() == name)
        .flat_map(|(_, values)| values.clone())
}

fn detail<'de, D: Deserializer<'de>>(value: D) -> Result<Detail, D::Error> {
    one_of(value, &Detail::ALL.map(|detail| (detail.name(), detail)))
}

fn edges<'de, D: Deserializer<'de>>(value: D) -> Result<Edges, D::Error> {
    one_of(value, &Edges::ALL.map(|edges| (edges.name(), edges)))
}

fn fit<'de, D: Deserializer<'de>>(value: D) -> Result<Fit, D::Error> {
    one_of(value, &[("cover", Fit::Cover), ("contain", Fit::Contain), ("stretch", Fit::Stretch)])
}
