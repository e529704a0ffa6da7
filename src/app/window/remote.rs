//! From a controller's commands to actions, among what is configured and has a slider.

use std::collections::BTreeSet;

use oilwave::Value;

use super::view::View;
use crate::app::action::{Action, Choice, Command};
use crate::app::config_manager::{Change, Given, Key, Location, index_of};
use crate::app::sliders::all_sliders;

#[derive(Default)]
pub struct Remote {
    reported: BTreeSet<&'static str>,
}

impl Remote {
    /// `None` if it is refused, which is reported once for each reason.
    pub fn action(&mut self, command: &Command, view: &View) -> Option<Action> {
        let refused = match resolve(command, view) {
            Ok(action) => return action,
            Err(refused) => refused,
        };
        if self.reported.insert(refused.0) {
            log::warn!(
                "dropped an OSC command: {}, {}; any more of that is dropped silently",
                refused.0,
                refused.1
            );
        }
        None
    }
}

/// A refusal is its reason, and the case in hand.
type Refusal = (&'static str, String);

/// A controller may repeat itself, so what is so already, or on its way there, gives no action.
fn resolve(command: &Command, view: &View) -> Result<Option<Action>, Refusal> {
    let config = &view.project.config;
    let (values, seconds) = match command {
        Command::Calm => return Ok(Some(Action::Calm)),
        Command::Set(key, value, seconds) => {
            (vec![(slider_key(key, value, view)?, value.clone())], *seconds)
        }
        Command::Choose(what, name, seconds) if what == "preset" => {
            let names = Vec::from_iter(config.presets.keys().cloned());
            (config.presets[&names[find(name, &names)?]].values.clone(), seconds.unwrap_or(0.0))
        }
        Command::Choose(what, name, seconds) => (
            vec![(Key::new(&[what]), name.as_str().into())],
            seconds.unwrap_or(config.slideshow.fade),
        ),
    };
    let mut change = Change { values: Vec::new(), seconds };
    for (key, given) in values {
        change.values.extend(if_new(&key, given, view)?.map(|given| (key, given)));
    }
    Ok((!change.values.is_empty()).then_some(Action::Change(change)))
}

/// What to give `key` for `given`, unless it has that already.
fn if_new(key: &Key, given: Given, view: &View) -> Result<Option<Given>, Refusal> {
    let View { project, water, playlist, .. } = view;
    let choice = match (key.0[0].as_str(), &given) {
        ("look", Given::Text(name)) => Some((Choice::Look, name)),
        ("algorithm", Given::Text(name)) => Some((Choice::Algorithm, name)),
        _ => None,
    };
    if let Some((choice, name)) = choice {
        let (_, chosen, names) = project.choices(choice);
        let name = &names[find(name, &names)?];
        return Ok((name != chosen).then(|| name.as_str().into()));
    }
    if let Some(name) =
        (Change { values: vec![(key.clone(), given.clone())], seconds: 0.0 }).scene()
    {
        let names = Vec::from_iter(playlist.scenes().iter().map(|scene| scene.name()));
        let index = find(&name, &names)?;
        let source = &playlist.scenes()[index].source;
        let is_open = *source == playlist.current().source
            || water.motion().is_some_and(|it| it.source == *source);
        if matches!(source, Location::Camera(..)) && !is_open {
            return Err(("a camera is not open", format!("as {} is not", names[index])));
        }
        return Ok((!playlist.is_chosen(index)).then_some(given));
    }
    let slider = all_sliders(project, water.backdrop.live()).find(|it| it.key == *key);
    Ok(slider
        .is_none_or(|it| Given::of(it.value) != given.value().and_then(Given::of))
        .then_some(given))
}

/// The key of the slider or picker that `key` names in any letter case, if `given` suits that.
fn slider_key(
    key: &Key,
    given: &Given,
    View { project, water, .. }: &View,
) -> Result<Key, Refusal> {
    let name = key.to_string();
    let mut sliders = all_sliders(project, water.backdrop.live());
    let slider = sliders.find(|it| it.key.to_string().eq_ignore_ascii_case(&name));
    let slider = slider.ok_or_else(|| ("a key has no slider", format!("as in {name:?}")))?;
    let (key, least, most) = (&slider.key, slider.limits.start(), slider.limits.end());
    match (slider.value, given.value()) {
        (Value::Number(_), Some(Value::Number(value))) if !slider.limits.contains(&value) => Err((
            "a value is out of range",
            format!("as {value} is for {key}, which goes from {least} to {most}"),
        )),
        (Value::Number(_), Some(Value::Number(_))) | (Value::Color(_), Some(Value::Color(_))) => {
            Ok(slider.key)
        }
        _ => Err((
            "a number is given for a colour, or a colour for a number",
            format!("as for {key}"),
        )),
    }
}

fn find(wanted: &str, names: &[String]) -> Result<usize, Refusal> {
    let why = "a scene, look, algorithm or preset is not among those configured";
    index_of(names, wanted).ok_or_else(|| (why, format!("as {wanted:?} is not")))
}
