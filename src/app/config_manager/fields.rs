//! The kinds of value that config keys have, as people write them.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use oilwave::internal::{Size, unknown_name};
use oilwave::{LookValues, Position, Value};
use serde::de::{Error, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use smart_default::SmartDefault;

pub const BACKSLASH_ADVICE: &str = r"a backslash in double quotes starts an escape; write 'C:\pictures\a.png' in single quotes, or use /";
/// Before a name, this means the scene of that name that is in the program itself.
pub const BUILT_IN_PREFIX: &str = "built-in:";
/// A stroke may start well off the surface, but further out a position must be in pixels.
const FURTHEST_POSITION: f32 = 4.0;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, SmartDefault)]
#[serde(try_from = "String")]
pub enum Location {
    #[default]
    File(PathBuf),
    /// By its name in `assets/`.
    BuiltIn(String),
    /// Its number, and `camera:N`.
    Camera(u32, String),
}

impl TryFrom<String> for Location {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        // "C:\new\table.png" is valid TOML, but holds a line break and a tab.
        if text.contains(char::is_control) {
            Err(BACKSLASH_ADVICE)
        } else if let Some(name) = text.to_lowercase().strip_prefix(BUILT_IN_PREFIX) {
            Ok(Self::BuiltIn(name.trim().to_owned()))
        } else if let Some(number) = text.to_lowercase().strip_prefix("camera:") {
            let number = number
                .trim()
                .parse()
                .map_err(|_| "a camera goes by its number from 0, as in \"camera:0\"")?;
            Ok(Self::Camera(number, format!("camera:{number}")))
        } else {
            Ok(Self::File(text.into()))
        }
    }
}

impl Location {
    /// What a name on the command line stands for.
    pub fn of(path: &Path) -> Self {
        let named = path.to_str().and_then(|name| Self::try_from(name.to_owned()).ok());
        named.unwrap_or_else(|| Self::File(path.to_owned()))
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// For a message.
    pub fn shown(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::BuiltIn(name) | Self::Camera(_, name) => Path::new(name),
        }
    }

    /// The file's name, fit for a title.
    pub fn name(&self) -> String {
        let name = self.shown().file_name().unwrap_or_default().to_string_lossy();
        name.replace(char::is_control, " ")
    }

    /// As seen from `folder` or, without one, among the built-in files.
    pub(super) fn resolve(&mut self, folder: Option<&Path>) {
        *self = match folder {
            _ if self.path().is_none() => return,
            Some(folder) => Self::File(tidy(&folder.join(self.shown()))),
            None => Self::BuiltIn(self.name()),
        }
    }
}

/// Shortens `config/../glsl` to `glsl` for messages, where no link makes those differ.
fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path {
        let is_plain_folder =
            || tidy.file_name().is_some() && tidy.symlink_metadata().is_ok_and(|it| it.is_dir());
        if part == ".." && is_plain_folder() {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy }
}

pub fn within<'de, D: Deserializer<'de>, T: From<f64>, const MIN: i64, const MAX: i64>(
    value: D,
) -> Result<T, D::Error> {
    let number = f64::deserialize(value)?;
    let problem =
        || Error::custom(format!("is {number}, out of range; it must be from {MIN} to {MAX}"));
    (MIN as f64..=MAX as f64).contains(&number).then(|| number.into()).ok_or_else(problem)
}

/// `90.0` is as good as `90`.
pub fn whole<'de, D: Deserializer<'de>, T: TryFrom<i64>>(value: D) -> Result<T, D::Error> {
    let number = serde_json::Number::deserialize(value)?;
    let with_point = || number.as_f64().filter(|it| it.fract() == 0.0).map(|it| it as i64);
    let whole =
        number.as_i64().or_else(with_point).ok_or(Error::custom("it must be a whole number"))?;
    whole.try_into().map_err(|_| Error::custom(format!("is {whole}, out of range")))
}

pub fn list<'de, D: Deserializer<'de>, T: From<[f32; N]>, const N: usize>(
    value: D,
) -> Result<T, D::Error> {
    let numbers = Vec::<f32>::deserialize(value).ok().and_then(|it| <[f32; N]>::try_from(it).ok());
    let problem =
        || Error::custom(format!("it must be {N} values in brackets, each a finite number"));
    numbers.filter(|it| it.iter().all(|number| number.is_finite())).map(T::from).ok_or_else(problem)
}

pub fn position<'de, D: Deserializer<'de>, T: From<Position>>(value: D) -> Result<T, D::Error> {
    let [x, y] = list::<D, Position, 2>(value)?;
    if x.abs().max(y.abs()) > FURTHEST_POSITION {
        return Err(Error::custom(format!(
            "[{x}, {y}] is far off the surface; a position is not in pixels, but runs from [0, 0] at the top left to [1, 1]"
        )));
    }
    Ok([x, y].into())
}

/// A point of a stroke: `[x, y]`, or `[x, y, seconds]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub position: Position,
    pub time: Option<f64>,
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let mut numbers = Vec::<f64>::deserialize(value).unwrap_or_default();
        let time = if numbers.len() == 3 { numbers.pop() } else { None };
        if numbers.len() != 2 {
            return Err(Error::custom(
                "it must be 2 values in brackets, [x, y], or 3 with a time, [x, y, seconds]",
            ));
        }
        Ok(Self { position: position(numbers.into_deserializer())?, time })
    }
}

/// Four positions that go round an area with no dent in it.
pub fn corners<'de, D: Deserializer<'de>>(value: D) -> Result<Option<[Position; 4]>, D::Error> {
    #[derive(Deserialize)]
    struct Corner(#[serde(deserialize_with = "position")] Position);
    let corners: Vec<_> = Vec::<Corner>::deserialize(value)?.into_iter().map(|it| it.0).collect();
    let turns_one_way = |corners: &[Position; 4]| {
        let turns = [0, 1, 2, 3].map(|i| {
            let [a, b, c] = [0, 1, 2].map(|step| corners[(i + step) % 4]);
            (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
        });
        turns.iter().all(|turn| turn * turns[0].signum() > 1e-5)
    };
    let rule = "it must be 4 positions that go round an area: those of the camera's top left, top right, bottom right and bottom left";
    corners.try_into().ok().filter(turns_one_way).map(Some).ok_or(Error::custom(rule))
}

/// More than 0, and up to `MAX`.
pub fn factor<'de, D: Deserializer<'de>, T: From<f64>, const MAX: i64>(
    value: D,
) -> Result<T, D::Error> {
    let number = f64::deserialize(value)?;
    let problem =
        || Error::custom(format!("is {number}, out of range; it must be over 0 and at most {MAX}"));
    (number > 0.0 && number <= MAX as f64).then(|| number.into()).ok_or_else(problem)
}

pub fn lowercase<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    Ok(String::deserialize(value)?.to_lowercase())
}

/// Names in lower case, each once: a list of them, or one text with commas between them.
pub fn names<'de, D: Deserializer<'de>, T: From<Vec<String>>>(value: D) -> Result<T, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "it must be a list of names, such as [\"koi\", \"petals\"]")]
    enum Names {
        Text(String),
        List(Vec<String>),
    }
    let text = match Names::deserialize(value)? {
        Names::Text(text) => text,
        Names::List(names) => names.join(","),
    };
    let mut names = Vec::new();
    for name in text.split(',').map(|it| it.trim().to_lowercase()) {
        names.extend((!name.is_empty() && !names.contains(&name)).then_some(name));
    }
    Ok(names.into())
}

/// One of some words, in any letter case.
pub fn one_of<'de, D: Deserializer<'de>, T: Copy>(
    value: D,
    choices: &[(&str, T)],
) -> Result<T, D::Error> {
    let text = String::deserialize(value)?;
    let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&text));
    let words = choices.iter().map(|(word, _)| *word);
    chosen
        .map(|it| it.1)
        .ok_or_else(|| Error::custom(unknown_name(&text, "one of its values", words)))
}

/// Premultiplied.
pub fn color<'de, D: Deserializer<'de>>(value: D) -> Result<[u8; 4], D::Error> {
    let color = egui::Color32::from_hex(&String::deserialize(value)?);
    Ok(color.map_err(|_| Error::custom("write a colour like \"#102030\""))?.to_array())
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "it must be a number, or text in quotes")]
enum Form {
    Text(String),
    Number(f64),
    Numbers(Vec<f64>),
}

/// For keys that take more than one form: text as it is, and numbers joined by an `x`.
pub fn name_or_number<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    Ok(Some(match Form::deserialize(value)? {
        Form::Text(text) => text,
        Form::Number(number) => number.to_string(),
        Form::Numbers(numbers) => numbers.iter().map(f64::to_string).collect::<Vec<_>>().join("x"),
    }))
}

pub fn size<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Size>, D::Error> {
    name_or_number(value)?.map(|text| parse_size(&text).map_err(Error::custom)).transpose()
}

pub fn address<'de, D: Deserializer<'de>>(value: D) -> Result<Option<SocketAddr>, D::Error> {
    let text = name_or_number(value)?.unwrap_or_default();
    let port = text.trim_start_matches("localhost").trim_start_matches(':').parse::<u16>();
    let address = port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or_else(|_| text.parse());
    let advice = "write a port like 3333, or an address like \"0.0.0.0:3333\"";
    address.map(Some).map_err(|_| Error::custom(advice))
}

/// Parses `1920x1080`.
pub fn parse_size(text: &str) -> Result<Size, String> {
    let side = |side: &str| side.trim().parse::<u32>().ok();
    let size = text
        .split_once(['x', 'X', '×', '*'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    check_size(size.ok_or("write a size like 1920x1080")?)
}

/// Holds a window or an output to its limits.
pub fn check_size(size @ [width, height]: Size) -> Result<Size, String> {
    if size.iter().all(|side| (1..=32_767).contains(side)) && width * height <= 80_000_000 {
        return Ok(size);
    }
    Err(format!(
        "{width}x{height} is out of range; the limit is from 1 to 32767 pixels a side, and 80 million in all"
    ))
}

/// A value for a `#pragma` line. Text is a colour if it starts with `#`, and otherwise a picture.
#[derive(Clone, Debug, PartialEq)]
pub enum ShaderValue {
    Number(f32),
    Color([u8; 3]),
    Picture(Location),
}

pub type ShaderValues = BTreeMap<String, ShaderValue>;

impl<'de> Deserialize<'de> for ShaderValue {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        Ok(match Form::deserialize(value)? {
            Form::Number(number) => Self::Number(number as f32),
            Form::Text(text) if text.starts_with('#') => {
                let [rgb @ .., _] = color(text.into_deserializer())?;
                Self::Color(rgb)
            }
            Form::Text(text) => Self::Picture(text.try_into().map_err(Error::custom)?),
            Form::Numbers(_) => {
                return Err(Error::custom(
                    "it must be a number, a colour like \"#102030\", or a picture's name",
                ));
            }
        })
    }
}

/// With no texture yet for any picture.
pub fn library_values(values: &ShaderValues) -> LookValues {
    let convert = |value: &ShaderValue| match *value {
        ShaderValue::Number(number) => Value::Number(number),
        ShaderValue::Color(rgb) => Value::Color(rgb.map(|level| f32::from(level) / 255.0)),
        ShaderValue::Picture(_) => Value::Texture(0),
    };
    values.iter().map(|(name, value)| (name.clone(), convert(value))).collect()
}

/// Up to four pictures. An empty name leaves that channel without one.
pub fn channels<'de, D: Deserializer<'de>>(value: D) -> Result<Vec<Option<Location>>, D::Error> {
    let locations = Vec::<Location>::deserialize(value)?;
    if locations.len() > 4 {
        return Err(Error::custom("there are only four channels"));
    }
    Ok(locations.into_iter().map(|it| (it != Location::default()).then_some(it)).collect())
}
