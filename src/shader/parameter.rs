//! `#pragma parameter` lines.

use std::ops::RangeInclusive;

use super::syntax::is_in_name;
use crate::settings::Values;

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
        let [name, label, numbers] = text.split('"').collect::<Vec<_>>()[..] else {
            return Err(format!("the label needs its two quotes; {FORM}"));
        };
        let name = name.trim();
        if !name.starts_with(|c: char| !c.is_ascii_digit()) || !name.chars().all(is_in_name) {
            return Err(format!("`{name}` is not a GLSL name; {FORM}"));
        }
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

/// Joins lists of parameters. The first to declare a name gives it its default and range.
pub(super) fn merged<'a>(all: impl IntoIterator<Item = &'a Parameter>) -> Vec<Parameter> {
    let mut seen = std::collections::BTreeSet::new();
    all.into_iter().filter(|parameter| seen.insert(&parameter.name)).cloned().collect()
}
