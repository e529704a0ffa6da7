//! From a controller's commands to actions, among what is configured and has a slider.

use std::collections::BTreeSet;
use std::path::Path;

use oilwave::Value;

use super::view::View;
use crate::app::action::{Action, Command, Pick};
use crate::app::config_manager::Location;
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

/// A controller may repeat itself, so what is so already gives no action. A refusal is its reason, and the case in hand.
fn resolve(
    command: &Command,
    View { project, water, playlist, .. }: &View,
) -> Result<Option<Action>, (&'static str, String)> {
    Ok(match command {
        Command::Calm => Some(Action::Calm),
        Command::Scene(pick) => {
            let names: Vec<_> = playlist.scenes().iter().map(|scene| scene.source.name()).collect();
            let index = find(pick, &names)?;
            let source = &playlist.scenes()[index].source;
            let is_open = *source == playlist.current().source
                || water.motion().is_some_and(|it| it.source == *source);
            if matches!(source, Location::Camera(..)) && !is_open {
                return Err(("a camera is not open", format!("as {} is not", names[index])));
            }
            (!playlist.is_chosen(index)).then_some(Action::Scene(index))
        }
        Command::Choose(choice, pick) => {
            let (_, chosen, names) = project.choices(*choice);
            let index = find(pick, &names)?;
            (names[index] != chosen).then_some(Action::Choose(*choice, index))
        }
        Command::Set(key, value) => {
            let name = key.to_string();
            let mut sliders = all_sliders(project, water.backdrop.live());
            let slider = sliders.find(|it| {
                it.key.to_string().eq_ignore_ascii_case(&name)
                    && matches!(it.value, Value::Number(_))
            });
            let slider =
                slider.ok_or_else(|| ("a key has no slider", format!("as in {name:?}")))?;
            let (least, most) = (slider.limits.start(), slider.limits.end());
            if !slider.limits.contains(value) {
                return Err((
                    "a value is out of range",
                    format!("as {value} is for {}, which goes from {least} to {most}", slider.key),
                ));
            }
            slider.set(Value::Number(*value)).filter(|_| slider.value != Value::Number(*value))
        }
    })
}

/// A name may be in any letter case, and lack its extension.
fn find(pick: &Pick, names: &[String]) -> Result<usize, (&'static str, String)> {
    let (found, shown) = match pick {
        Pick::Index(index) => (
            Some(*index).filter(|&index| index < names.len()),
            format!("number {}", index.saturating_add(1)),
        ),
        Pick::Name(wanted) => {
            let is = |name: &str| name.to_lowercase() == wanted.to_lowercase();
            let has_stem = |name: &String| {
                Path::new(name).file_stem().is_some_and(|it| is(&it.to_string_lossy()))
            };
            (
                names
                    .iter()
                    .position(|name| is(name))
                    .or_else(|| names.iter().position(has_stem))
                    .or_else(|| (1..=names.len()).position(|it| is(&it.to_string()))),
                format!("{wanted:?}"),
            )
        }
    };
    found.ok_or((
        "a scene, look or algorithm is not among those configured",
        format!("as {shown} is not"),
    ))
}
