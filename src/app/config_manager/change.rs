//! A change: new values for keys that have a slider or a picker, or another look, algorithm or scene.
//! Keys, the panel, OSC, presets, scripts and takes all ask for one.

use oilwave::internal::unknown_name;
use oilwave::{Catalog, Parameters, Value};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::key::Key;

/// The keys that a change can have, besides those of a shader's table.
const PLAIN_KEYS: [&str; 7] =
    ["speed", "rain.rate", "look", "algorithm", "scene", "chosen_things", "edges"];
const TABLES: [&str; 5] = ["algorithms", "looks", "things", "scene_parameters", "show"];

/// The value that a change gives a key.
#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    Number(f64),
    /// A name, or a colour as `#rrggbb`.
    Text(String),
    Names(Vec<String>),
}

impl Given {
    /// With no more digits than `value` was given. `None` for a picture.
    pub fn of(value: Value) -> Option<Self> {
        match value {
            Value::Number(number) => number.to_string().parse().ok().map(Self::Number),
            Value::Color(rgb) => {
                let [red, green, blue] = rgb.map(|level| (level * 255.0).round() as u8);
                Some(Self::Text(format!("#{red:02x}{green:02x}{blue:02x}")))
            }
            _ => None,
        }
    }

    /// As a number or a colour, if it is one.
    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Number(number) => Some(Value::Number(*number as f32)),
            Self::Text(text) => {
                let [rgb @ .., _] = egui::Color32::from_hex(text).ok()?.to_array();
                Some(Value::Color(rgb.map(|level| f32::from(level) / 255.0)))
            }
            Self::Names(_) => None,
        }
    }

    pub fn to_toml(&self) -> toml_edit::Value {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Text(text) => text.into(),
            Self::Names(names) => names.iter().collect(),
        }
    }
}

impl From<&str> for Given {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub values: Vec<(Key, Given)>,
    /// Numbers and colours glide, and looks, scenes and things cross-fade, over this long.
    pub seconds: f64,
}

impl Change {
    /// Of one key, at once.
    pub fn of(key: &[&str], value: impl Into<Given>) -> Self {
        Self { values: vec![(Key::new(key), value.into())], seconds: 0.0 }
    }

    #[must_use]
    pub fn over(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// The name or the number of the scene that it asks for.
    pub fn scene(&self) -> Option<String> {
        match self.values.iter().find(|(key, _)| key.0 == ["scene"])? {
            (_, Given::Number(number)) => Some(number.to_string()),
            (_, Given::Text(name)) => Some(name.clone()),
            (_, Given::Names(_)) => None,
        }
    }

    /// Its values for the config's keys: all but the scene.
    pub fn settings(&self) -> impl Iterator<Item = &(Key, Given)> {
        self.values.iter().filter(|(key, _)| key.0 != ["scene"])
    }

    /// As a TOML table on one line.
    pub fn to_toml(&self) -> String {
        let pairs = self.values.iter().map(|(key, value)| format!("{key} = {}", value.to_toml()));
        format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
    }
}

impl<'de> Deserialize<'de> for Change {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let mut change = Self::default();
        for (name, value) in serde_json::Map::deserialize(value)? {
            // `"rain.rate" = 5`, in quotes, means what `rain.rate = 5` does.
            flatten(Key::parse(&name), value, &mut change.values).map_err(Error::custom)?;
        }
        Ok(change)
    }
}

fn flatten(
    mut key: Key,
    value: serde_json::Value,
    into: &mut Vec<(Key, Given)>,
) -> Result<(), String> {
    use serde_json::Value::*;
    let given = match value {
        Object(table) => {
            return table
                .into_iter()
                .try_for_each(|(name, value)| flatten(key.join(name), value, into));
        }
        Number(number) => number.as_f64().map(Given::Number),
        String(text) => Some(Given::Text(text)),
        names => serde_json::from_value(names).ok().map(Given::Names),
    };
    let given = given.ok_or_else(|| format!("`{key}` must be a number, a colour or a name"))?;
    if key.0 == ["scene"] && matches!(given, Given::Names(_)) {
        return Err("`scene` must be one name or number, and no list".to_owned());
    }
    if let [_, table, _] = &mut key.0[..] {
        *table = table.to_lowercase();
    }
    into.push((key, given));
    Ok(())
}

/// The parameters that the shader's table of `key` is for. `show` is for those of every look.
pub fn owners<'a>(catalog: &'a Catalog, key: &Key) -> Vec<&'a Parameters> {
    match &Vec::from_iter(key.0.iter().map(String::as_str))[..] {
        ["algorithms", name, _] => Vec::from_iter(catalog.algorithm_parameters(name)),
        ["looks", name, _] => Vec::from_iter(catalog.look_parameters(name)),
        ["things", name, _] => Vec::from_iter(catalog.thing_parameters(name)),
        ["show", _] => catalog.looks().filter_map(|it| catalog.look_parameters(it)).collect(),
        _ => Vec::new(),
    }
}

/// Fails, and says why, unless a change can have `key`, and `given` is its kind of value. The ranges
/// and the names are checked as those of the config are.
pub fn check_key(catalog: &Catalog, key: &Key, given: &Given) -> Result<(), String> {
    let (text, table, name) = (key.to_string(), &key.0[0], &key.0[key.0.len() - 1]);
    let length = if table == "show" { 2 } else { 3 };
    if PLAIN_KEYS.contains(&text.as_str()) {
        return Ok(());
    } else if !TABLES.contains(&table.as_str()) || key.0.len() != length {
        let known =
            PLAIN_KEYS.into_iter().chain(["algorithms.NAME.…", "looks.NAME.…", "things.NAME.…"]);
        return Err(unknown_name(&text, "a key that a change can have", known));
    } else if given.value().is_none() {
        return Err(format!("`{key}` must be a number, or a colour like \"#102030\""));
    }
    let owners = owners(catalog, key);
    let (what, names): (_, Vec<_>) = match table.as_str() {
        // A GLSL scene's parameters are not known until it shows, nor are those of a broken shader.
        "scene_parameters" => return Ok(()),
        _ if owners.iter().any(|it| it.has(name) || it.names().next().is_none()) => return Ok(()),
        _ if !owners.is_empty() => {
            let what = format!("a parameter of {}", key.0[length - 2]);
            return Err(unknown_name(name, &what, owners.iter().flat_map(|it| it.names())));
        }
        "algorithms" => ("an algorithm", catalog.algorithms().collect()),
        "looks" => ("a look", catalog.looks().collect()),
        _ => ("a kind of thing", catalog.things().collect()),
    };
    Err(unknown_name(&key.0[1], what, names))
}
