//! The config keys that have sliders, or colour pickers.

use std::ops::RangeInclusive;

use oilwave::{LookValues, Parameters, Value};

use super::action::Action;
use super::config_manager::{Config, Key};
use super::project::Project;
use super::scene::Live;

pub struct Slider {
    pub key: Key,
    pub label: String,
    pub value: Value,
    pub default: Value,
    pub range: RangeInclusive<f32>,
    pub step: Option<f32>,
}

impl Slider {
    /// Sets its key to `value`, with no more digits than that was given.
    pub fn set(&self, value: Value) -> Option<Action> {
        let written = match value {
            Value::Number(number) => number.to_string().parse::<f64>().ok()?.into(),
            Value::Color(rgb) => {
                let [red, green, blue] = rgb.map(|level| (level * 255.0).round() as u8);
                format!("#{red:02x}{green:02x}{blue:02x}").into()
            }
            _ => return None,
        };
        Some(Action::Set(self.key.clone(), written))
    }
}

/// The sliders for what is showing, under their headings.
pub fn sliders(
    Project { config, catalog, .. }: &Project,
    scene: Option<&Live>,
) -> Vec<(String, Vec<Slider>)> {
    // A slider covers the useful part of a wide range, and stretches to a value set past that.
    let plain = |key: &[&str], label: &str, read: fn(&Config) -> f64, useful: f64, step| Slider {
        key: Key::new(key),
        label: label.to_owned(),
        value: Value::Number(read(config) as f32),
        default: Value::Number(read(&Config::default()) as f32),
        range: 0.0..=read(config).max(useful) as f32,
        step: Some(step),
    };
    let general = vec![
        plain(&["speed"], "Speed", |config| config.speed, 4.0, 0.05),
        plain(&["rain", "rate"], "Rain, drops a second", |config| config.rain.rate, 60.0, 0.5),
    ];
    let (settings, Config { algorithm, look, .. }) = (config.settings(), config);
    let material = Key::new(&["algorithms", algorithm]);
    let material = of_shader(
        &material,
        catalog.algorithm_parameters(algorithm),
        &settings.material(algorithm),
    );
    let table =
        if catalog.ignores_looks() { Key::new(&["show"]) } else { Key::new(&["looks", look]) };
    let of_look = of_shader(&table, catalog.look_parameters(look), &settings.look_values(look));
    let of_scene = scene.map(|live| of_shader(&live.key(), Some(&live.parameters), live.values()));
    vec![
        (String::new(), general),
        (format!("Material: {algorithm}"), material),
        (format!("Look: {look}"), of_look),
        ("Scene".to_owned(), of_scene.unwrap_or_default()),
    ]
}

fn of_shader(table: &Key, parameters: Option<&Parameters>, given: &LookValues) -> Vec<Slider> {
    let Some(parameters) = parameters else { return Vec::new() };
    let [values, defaults] = [given, &LookValues::new()].map(|given| parameters.values(given));
    let slider = |name: &String, label: &String, range, step| Slider {
        key: table.join(name),
        label: label.clone(),
        value: values[name],
        default: defaults[name],
        range,
        step,
    };
    let numbers =
        parameters.numbers.iter().map(|it| slider(&it.name, &it.label, it.range.clone(), it.step));
    numbers
        .chain(parameters.colors.iter().map(|it| slider(&it.name, &it.label, 0.0..=1.0, None)))
        .collect()
}
