//! The config keys that have sliders.

use std::ops::RangeInclusive;

use oilwave::{Parameter, Values};

use super::config_manager::{Config, Key};
use super::project::Project;

pub struct Slider {
    pub key: Key,
    pub label: String,
    pub value: f32,
    pub default: f32,
    pub range: RangeInclusive<f32>,
    pub step: Option<f32>,
}

/// The sliders for what is showing, under their headings.
pub fn sliders(Project { config, catalog, .. }: &Project) -> Vec<(String, Vec<Slider>)> {
    // A slider covers the useful part of a wide range, and stretches to a value set past that.
    let plain = |key: &[&str], label: &str, read: fn(&Config) -> f64, useful: f64, step| Slider {
        key: Key::new(key),
        label: label.to_owned(),
        value: read(config) as f32,
        default: read(&Config::default()) as f32,
        range: 0.0..=read(config).max(useful) as f32,
        step: Some(step),
    };
    let general = vec![
        plain(&["speed"], "Speed", |config| config.speed, 4.0, 0.05),
        plain(&["rain", "rate"], "Rain, drops a second", |config| config.rain.rate, 60.0, 0.5),
    ];
    let (settings, algorithm) = (config.settings(), &config.algorithm);
    let material = of_shader(
        &Key::new(&["algorithms", algorithm]),
        catalog.algorithm_parameters(algorithm),
        &settings.material(algorithm),
    );
    let look = of_shader(&Key::new(&["show"]), catalog.show_parameters(), &settings.show);
    vec![
        (String::new(), general),
        (format!("Material: {algorithm}"), material),
        ("Look".to_owned(), look),
    ]
}

fn of_shader(table: &Key, parameters: &[Parameter], values: &Values) -> Vec<Slider> {
    let slider = |parameter: &Parameter| Slider {
        key: table.join(&parameter.name),
        label: parameter.label.clone(),
        value: parameter.value(values),
        default: parameter.default,
        range: parameter.range.clone(),
        step: parameter.step,
    };
    parameters.iter().map(slider).collect()
}
