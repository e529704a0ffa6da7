//! `#pragma` lines: `parameter`, `color`, `texture` and `memory`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::syntax::is_in_name;
use crate::error::{Error, check_range};
use crate::settings::{LookValues, Resolution, Value, Values};

const FORM: &str = "write #pragma parameter NAME \"Label\" DEFAULT MIN MAX [STEP]";

/// A float uniform that a shader offers for tuning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The name of the uniform, and its config key.
    pub name: String,
    /// What a slider for it says.
    pub label: String,
    /// Its value when none is set.
    pub default: f32,
    /// The values that it may take.
    pub range: RangeInclusive<f32>,
    /// How far a slider moves at a time, if the shader says.
    pub step: Option<f32>,
}

impl Parameter {
    /// Parses what follows `#pragma parameter`.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let [name, label, numbers] = split(text, FORM)?;
        let number = |word: &str| {
            let value = word.trim_end_matches(['f', 'F']).parse::<f32>().ok();
            let value = value.filter(|value| value.is_finite());
            value.ok_or_else(|| format!("`{word}` is not a number like 0.5; {FORM}"))
        };
        let numbers: Vec<_> = numbers.split_whitespace().map(number).collect::<Result<_, _>>()?;
        let (&[default, min, max] | &[default, min, max, _]) = &numbers[..] else {
            return Err(format!("`{name}` needs three or four numbers; {FORM}"));
        };
        if !(min..=max).contains(&default) {
            return Err(format!("the default of `{name}`, {default}, is not from {min} to {max}"));
        }
        let step = numbers.get(3).copied().filter(|&step| step > 0.0);
        Ok(Self { name: name.to_owned(), label: label.to_owned(), default, range: min..=max, step })
    }

    /// Its value among `values`, or else its default.
    pub fn value(&self, values: &Values) -> f32 {
        values.get(&self.name).copied().unwrap_or(self.default)
    }
}

/// A `vec3` uniform that a shader offers as a colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColorParameter {
    /// The name of the uniform, and its config key.
    pub name: String,
    /// What the panel calls it.
    pub label: String,
    /// sRGB-encoded red, green and blue, from 0 to 1.
    pub default: [f32; 3],
}

/// A `sampler2D` uniform that a shader wants a picture for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureParameter {
    /// The name of the uniform, and its config key.
    pub name: String,
    /// The picture that the shader names, if any, beside the shader's own file.
    pub default: Option<PathBuf>,
}

/// All that the `#pragma` lines of some shaders declare. The first to declare a name has it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Parameters {
    /// From `#pragma parameter`.
    pub numbers: Vec<Parameter>,
    /// From `#pragma color`.
    pub colors: Vec<ColorParameter>,
    /// From `#pragma texture`.
    pub textures: Vec<TextureParameter>,
}

impl Parameters {
    /// Takes in what follows `#pragma KIND` in `file`, and gives the uniform's type and name.
    pub(super) fn parse<'a>(
        &mut self,
        kind: &str,
        text: &'a str,
        file: &Path,
    ) -> Result<(&'static str, &'a str), String> {
        Ok(match kind {
            "parameter" => {
                self.numbers.push(Parameter::parse(text)?);
                ("float", split(text, FORM)?[0])
            }
            "color" | "colour" => {
                let form = "write #pragma color NAME \"Label\" #rrggbb";
                // The config has its colours in quotes.
                let unquoted =
                    text.trim_end().strip_suffix('"').and_then(|it| it.rsplit_once("\"#"));
                let (head, quoted) = unquoted.filter(|it| it.0.contains('"')).unwrap_or((text, ""));
                let [name, label, rest] = split(head, form)?;
                let hex = if quoted.is_empty() { rest.to_owned() } else { format!("#{quoted}") };
                let digits = hex.strip_prefix('#').filter(|digits| digits.len() == 6);
                let color = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
                let [_, rgb @ ..] =
                    color.ok_or(format!("`{hex}` is not a colour; {form}"))?.to_be_bytes();
                let default = rgb.map(|level| f32::from(level) / 255.0);
                self.colors.push(ColorParameter {
                    name: name.to_owned(),
                    label: label.to_owned(),
                    default,
                });
                ("vec3", name)
            }
            _ => {
                let [name, picture, _] = split(text, "write #pragma texture NAME \"picture.jpg\"")?;
                let beside =
                    file.parent().unwrap_or(Path::new("")).join(picture.replace('\\', "/"));
                let default = (!picture.is_empty()).then(|| beside.components().collect());
                self.textures.push(TextureParameter { name: name.to_owned(), default });
                ("sampler2D", name)
            }
        })
    }

    pub(super) fn extend(&mut self, more: &Self) {
        let known = self.clone();
        self.numbers.extend(more.numbers.iter().filter(|it| !known.has(&it.name)).cloned());
        self.colors.extend(more.colors.iter().filter(|it| !known.has(&it.name)).cloned());
        self.textures.extend(more.textures.iter().filter(|it| !known.has(&it.name)).cloned());
    }

    /// Every name, with its default. That of a texture is none.
    pub(super) fn defaults(&self) -> impl Iterator<Item = (&str, Value)> + Clone {
        let numbers = self.numbers.iter().map(|it| (it.name.as_str(), Value::Number(it.default)));
        let colors = self.colors.iter().map(|it| (it.name.as_str(), Value::Color(it.default)));
        numbers
            .chain(colors)
            .chain(self.textures.iter().map(|it| (it.name.as_str(), Value::Texture(0))))
    }

    /// Every name.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.defaults().map(|(name, _)| name)
    }

    /// Whether one of them is called `name`.
    pub fn has(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    /// Checks the kind and the range of `value`, which the setting `key` gives for `name`.
    pub fn check(&self, key: &str, name: &str, value: Value) -> Result<(), Error> {
        let form = match (self.defaults().find(|(known, _)| *known == name).map(|it| it.1), value) {
            (Some(Value::Number(_)), Value::Number(value)) => {
                let mut ranges = self.numbers.iter().filter(|it| it.name == name);
                return ranges.try_for_each(|it| check_range(key, value, &it.range));
            }
            (Some(Value::Color(_)), Value::Color(rgb)) => {
                return rgb.into_iter().try_for_each(|level| check_range(key, level, &(0.0..=1.0)));
            }
            (None, _) | (Some(Value::Texture(_)), Value::Texture(_)) => return Ok(()),
            (Some(Value::Number(_)), _) => "a number, with no quotes",
            (Some(Value::Color(_)), _) => "a colour like \"#102030\"",
            (Some(Value::Texture(_)), _) => "the name of a picture, in quotes",
        };
        Err(Error::Setting { key: key.to_owned(), problem: format!("`{key}`: it must be {form}") })
    }

    /// The value of each: the one that is `given`, held to its range, or else its default.
    pub fn values(&self, given: &LookValues) -> LookValues {
        let value = |name: &str, default| match (given.get(name).copied(), default) {
            (Some(Value::Number(value)), Value::Number(_)) => {
                let range = self.numbers.iter().find(|it| it.name == name).map(|it| &it.range);
                Value::Number(
                    range.map_or(value, |range| value.clamp(*range.start(), *range.end())),
                )
            }
            (Some(value), _) if self.check("", name, value).is_ok() => value,
            _ => default,
        };
        self.defaults().map(|(name, default)| (name.to_owned(), value(name, default))).collect()
    }
}

/// Parses what follows `#pragma memory`.
pub(super) fn memory_cells(text: &str) -> Result<Option<u32>, String> {
    let (text, range) = (text.trim(), Resolution::CELLS);
    let cells = text.parse().ok().filter(|cells| range.contains(cells));
    if cells.is_none() && !text.is_empty() {
        return Err(format!(
            "`{text}` is not a number of cells from {} to {}; write #pragma memory, or #pragma memory 540",
            range.start(),
            range.end()
        ));
    }
    Ok(cells)
}

/// Splits `NAME "quoted" rest`.
fn split<'a>(text: &'a str, form: &str) -> Result<[&'a str; 3], String> {
    let [name, quoted, rest] = text.split('"').collect::<Vec<_>>()[..] else {
        return Err(format!("it needs its two quotes; {form}"));
    };
    let name = name.trim();
    if !name.starts_with(|c: char| !c.is_ascii_digit()) || !name.chars().all(is_in_name) {
        return Err(format!("`{name}` is not a GLSL name; {form}"));
    }
    Ok([name, quoted, rest.trim()])
}
