//! Typed reading of a TOML table, where every error knows its key.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use toml_edit::{Item, TableLike, Value};

use super::config::KEYS;
use super::document::{BACKSLASH_ADVICE, COMMA_ADVICE, has_decimal_comma};
use crate::app::scene::Location;
use crate::error::{Error, check_range, unknown_name};
use crate::settings::Values;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// For a key, the folder that a path in it is relative to; `None` among the built-in files.
pub type Folders<'a> = &'a dyn Fn(&str) -> Option<&'a Path>;

pub struct Table<'a> {
    /// Its dotted key with a final dot, or nothing for the top one.
    prefix: String,
    /// A table that is absent reads as an empty one.
    items: Option<&'a dyn TableLike>,
    folders: Folders<'a>,
}

impl<'a> Table<'a> {
    pub fn top(items: &'a dyn TableLike, folders: Folders<'a>) -> Result<Self> {
        Self { prefix: String::new(), items: Some(items), folders }.checked("")
    }

    fn checked(self, kind: &str) -> Result<Self> {
        if let Some((_, known)) = KEYS.iter().find(|(table, _)| *table == kind)
            && let Some(name) = self.names().find(|name| !known.contains(name))
        {
            let what = if kind.is_empty() {
                "a config key".to_owned()
            } else {
                format!("a key of [{kind}]")
            };
            let problem = match KEYS.iter().find(|(_, keys)| keys.contains(&name)) {
                Some(("", _)) => {
                    format!("`{name}` is not {what}; it belongs above the first [table]")
                }
                Some((table, _)) => format!("`{name}` is not {what}; it belongs under [{table}]"),
                None => unknown_name(name, &what, known.iter().copied()),
            };
            return Err(Error::Setting { key: self.key(name), problem });
        }
        Ok(self)
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    fn item(&self, name: &str) -> Option<&'a Item> {
        self.items?.get(name)
    }

    pub fn problem(&self, name: &str, why: impl Display) -> Error {
        let key = self.key(name);
        Error::Setting { problem: format!("`{key}`: {why}"), key }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.items.into_iter().flat_map(|items| items.iter().map(|(name, _)| name))
    }

    pub fn table(&self, name: &str) -> Result<Self> {
        let wrong =
            || self.problem(name, format!("it must be a table, written [{}]", self.key(name)));
        let items =
            self.item(name).map(|item| item.as_table_like().ok_or_else(wrong)).transpose()?;
        Self { prefix: self.key(name) + ".", items, folders: self.folders }.checked(&self.key(name))
    }

    /// The entries of `[[name]]`.
    pub fn tables(&self, name: &str) -> Result<Option<Vec<Self>>> {
        let entries: Option<Vec<&dyn TableLike>> = match self.item(name) {
            None => return Ok(None),
            Some(Item::ArrayOfTables(tables)) => {
                Some(tables.iter().map(|table| table as _).collect())
            }
            Some(Item::Value(Value::Array(values))) => {
                values.iter().map(|value| Some(value.as_inline_table()? as _)).collect()
            }
            Some(_) => None,
        };
        let entries = entries
            .ok_or_else(|| self.problem(name, format!("write each entry under [[{name}]]")))?;
        let entry = |(index, items)| {
            Self { prefix: format!("{name}.{index}."), items: Some(items), folders: self.folders }
                .checked(name)
        };
        entries.into_iter().enumerate().map(entry).collect::<Result<_>>().map(Some)
    }

    pub fn get<T: FromToml>(&self, name: &str) -> Result<Option<T>> {
        let Some(item) = self.item(name) else { return Ok(None) };
        item.as_value().and_then(T::from_toml).map(Some).ok_or_else(|| {
            let has_comma = has_decimal_comma(&item.to_string());
            let advice = match (has_comma, item.is_str()) {
                (true, _) => COMMA_ADVICE,
                (false, true) => ", with no quotes",
                (false, false) => "",
            };
            self.problem(name, format!("it must be {}{advice}", T::form()))
        })
    }

    pub fn within<T: FromToml + PartialOrd + Display + Copy>(
        &self,
        name: &str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>> {
        let value = self.get(name)?;
        value.map_or(Ok(()), |value| check_range(&self.key(name), value, &range))?;
        Ok(value)
    }

    /// Like [`Self::within`], but a negative number too is told the range.
    pub fn whole(&self, name: &str, range: RangeInclusive<u32>) -> Result<Option<u32>> {
        let wide = i64::from(*range.start())..=i64::from(*range.end());
        Ok(self.within(name, wide)?.map(|value| value as u32))
    }

    /// Every key of the table, as a number.
    pub fn numbers(&self) -> Result<Values> {
        self.names()
            .map(|name| Ok((name.to_owned(), self.get(name)?.unwrap_or_default())))
            .collect()
    }

    pub fn parsed<T>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        let text = self.get::<String>(name)?;
        text.map(|text| parse(&text).map_err(|why| self.problem(name, why))).transpose()
    }

    /// One of some words, in any letter case.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.parsed(name, |text| {
            let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
            let words = choices.iter().map(|(word, _)| *word);
            chosen
                .map(|(_, value)| *value)
                .ok_or_else(|| unknown_name(text, "one of its values", words))
        })
    }

    pub fn location(&self, name: &str) -> Result<Option<Location>> {
        self.parsed(name, |text| match (self.folders)(&self.key(name)) {
            // "C:\new\table.png" is valid TOML, but holds a line break and a tab.
            _ if text.contains(char::is_control) => Err(BACKSLASH_ADVICE.to_owned()),
            Some(folder) => Ok(Location::File(tidy(&folder.join(text)))),
            None => Ok(Location::BuiltIn(text.trim_start_matches("../assets/").to_owned())),
        })
    }

    /// A path on disk. In the built-in config there is none.
    pub fn file(&self, name: &str) -> Result<Option<PathBuf>> {
        Ok(self.location(name)?.and_then(|location| location.path().map(Path::to_owned)))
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

pub trait FromToml: Sized {
    /// What to write, for a message.
    fn form() -> String;
    fn from_toml(value: &Value) -> Option<Self>;
}

macro_rules! from_toml {
    ($($kind:ty: $form:literal, $read:expr;)*) => {$(
        impl FromToml for $kind {
            fn form() -> String {
                $form.to_owned()
            }

            fn from_toml(value: &Value) -> Option<Self> {
                $read(value)
            }
        }
    )*};
}

from_toml! {
    bool: "true or false", Value::as_bool;
    String: "text in quotes", |value: &Value| value.as_str().map(str::to_owned);
    f64: "a finite number", number;
    f32: "a finite number", |value| number(value).map(|wide| wide as f32).filter(|narrow| narrow.is_finite());
    i64: "a whole number", whole;
    u32: "a positive whole number", whole;
    u16: "a port from 1 to 65535", whole;
    i16: "a whole number from -32768 to 32767", whole;
}

fn number(value: &Value) -> Option<f64> {
    value
        .as_float()
        .or(value.as_integer().map(|whole| whole as f64))
        .filter(|number| number.is_finite())
}

fn whole<T: TryFrom<i64>>(value: &Value) -> Option<T> {
    let written_with_point =
        || number(value).filter(|number| number.fract() == 0.0).map(|number| number as i64);
    value.as_integer().or_else(written_with_point)?.try_into().ok()
}

impl<T: FromToml> FromToml for Vec<T> {
    fn form() -> String {
        format!("a list in brackets, each item {}", T::form())
    }

    fn from_toml(value: &Value) -> Option<Self> {
        value.as_array()?.iter().map(T::from_toml).collect()
    }
}

impl<T: FromToml, const N: usize> FromToml for [T; N] {
    fn form() -> String {
        format!("{N} values in brackets, each {}", T::form())
    }

    fn from_toml(value: &Value) -> Option<Self> {
        Vec::from_toml(value)?.try_into().ok()
    }
}
