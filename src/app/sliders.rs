//! The config keys that have sliders, or colour pickers.

use std::ops::RangeInclusive;

use oilwave::{LookValues, Parameters, Settings, Value};

use super::config_manager::{Change, Config, Given, Key, MOST_RAIN};
use super::project::Project;
use super::scene::Live;

pub struct Slider {
    pub key: Key,
    pub label: String,
    pub value: Value,
    pub default: Value,
    /// What it covers, and what its key may be.
    pub range: RangeInclusive<f32>,
    pub limits: RangeInclusive<f32>,
    pub step: Option<f32>,
}

impl Slider {
    /// The change that sets its key to `value`.
    pub fn set(&self, value: Value) -> Option<Change> {
        Some(Change { values: vec![(self.key.clone(), Given::of(value)?)], seconds: 0.0 })
    }
}

/// The sliders for what is showing, under their headings.
pub fn sliders(project: &Project, scene: Option<&Live>) -> Vec<(String, Vec<Slider>)> {
    let Config { algorithm, look, .. } = &project.config;
    let config = &project.config;
    // A slider covers the useful part of a wide range, and stretches to a value set past that.
    let plain =
        |key: &[&str], label: &str, read: fn(&Config) -> f64, [useful, most]: [f64; 2], step| {
            Slider {
                key: Key::new(key),
                label: label.to_owned(),
                value: Value::Number(read(config) as f32),
                default: Value::Number(read(&Config::default()) as f32),
                range: 0.0..=read(config).max(useful) as f32,
                limits: 0.0..=most as f32,
                step: Some(step),
            }
        };
    let general = vec![
        plain(&["speed"], "Speed", |config| config.speed, [4.0, *Settings::SPEED.end()], 0.05),
        plain(
            &["rain", "rate"],
            "Rain, drops a second",
            |config| config.rain.rate,
            [60.0, MOST_RAIN as f64],
            0.5,
        ),
    ];
    let of_scene = scene.map(|live| of_shader(&live.key(), Some(&live.parameters), live.values()));
    let mut sections = vec![
        (String::new(), general),
        (format!("Material: {algorithm}"), of_algorithm(project, algorithm)),
        (format!("Look: {look}"), of_look(project, look)),
    ];
    sections.extend(
        config.chosen_things.iter().map(|it| (format!("Things: {it}"), of_things(project, it))),
    );
    sections.push(("Scene".to_owned(), of_scene.unwrap_or_default()));
    sections
}

/// Those, and the sliders of every other algorithm, look and kind of thing.
pub fn all_sliders(project: &Project, scene: Option<&Live>) -> impl Iterator<Item = Slider> {
    let showing = sliders(project, scene).into_iter().flat_map(|(_, sliders)| sliders);
    let materials = project.catalog.algorithms().flat_map(|name| of_algorithm(project, name));
    let looks = project.catalog.looks().flat_map(|name| of_look(project, name));
    let things = project.catalog.things().flat_map(|name| of_things(project, name));
    showing.chain(materials).chain(looks).chain(things)
}

fn of_algorithm(Project { config, catalog, .. }: &Project, name: &str) -> Vec<Slider> {
    of_shader(
        &Key::new(&["algorithms", name]),
        catalog.algorithm_parameters(name),
        &config.settings().material(name),
    )
}

fn of_look(Project { config, catalog, .. }: &Project, name: &str) -> Vec<Slider> {
    let table =
        if catalog.ignores_looks() { Key::new(&["show"]) } else { Key::new(&["looks", name]) };
    of_shader(&table, catalog.look_parameters(name), &config.settings().look_values(name))
}

fn of_things(Project { config, catalog, .. }: &Project, name: &str) -> Vec<Slider> {
    let (table, given) = (Key::new(&["things", name]), config.settings().values_of_thing(name));
    let mut sliders = of_shader(&table, catalog.thing_parameters(name), &given);
    // The current has the values of the first that reads it.
    let earlier = config
        .chosen_things
        .iter()
        .take_while(|it| *it != name)
        .map(|it| catalog.thing_parameters(it));
    if earlier
        .chain([catalog.look_parameters(&config.look)])
        .flatten()
        .any(|it| it.has("flow_life"))
    {
        sliders.retain(|it| {
            !["flow_life", "flow_curl"].map(|name| table.join(name)).contains(&it.key)
        });
    }
    sliders
}

fn of_shader(table: &Key, parameters: Option<&Parameters>, given: &LookValues) -> Vec<Slider> {
    let Some(parameters) = parameters else { return Vec::new() };
    let [values, defaults] = [given, &LookValues::new()].map(|given| parameters.values(given));
    let slider = |name: &String, label: &String, range: RangeInclusive<f32>, step| Slider {
        key: table.join(name),
        label: label.clone(),
        value: values[name],
        default: defaults[name],
        limits: range.clone(),
        range,
        step,
    };
    let numbers =
        parameters.numbers.iter().map(|it| slider(&it.name, &it.label, it.range.clone(), it.step));
    numbers
        .chain(parameters.colors.iter().map(|it| slider(&it.name, &it.label, 0.0..=1.0, None)))
        .collect()
}
