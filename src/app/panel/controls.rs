//! The panel.

use std::ops::RangeInclusive;

use egui::{
    Area, Color32, ComboBox, Context, Id, RichText, ScrollArea, Slider, SliderClamping, Ui,
};

use super::notices::card;
use crate::app::input::RainConfig;
use crate::app::window::{Action, Session};
use crate::settings::{Edges, Settings};

const WIDTH: f32 = 306.0;
const MARGIN: f32 = 10.0;

/// One slider.
struct Knob {
    key: String,
    label: String,
    value: f32,
    default: f32,
    range: RangeInclusive<f32>,
    step: Option<f32>,
}

/// The sliders, under their headings.
fn knobs(session: &Session) -> [(String, Vec<Knob>); 3] {
    let (effect, config) = (&session.water.effect, session.config());
    let Settings { algorithm, speed, show, .. } = &config.settings;
    // A slider covers the useful part of a wide range, and stretches to a value set past that.
    let plain = |key: &str, label: &str, value: f64, default: f64, useful: f64, step| Knob {
        key: key.to_owned(),
        label: label.to_owned(),
        value: value as f32,
        default: default as f32,
        range: 0.0..=value.max(useful) as f32,
        step: Some(step),
    };
    let of_shader = |table: &str, parameters: &[crate::Parameter], values| {
        let knob = |parameter: &crate::Parameter| Knob {
            key: format!("{table}.{}", parameter.name),
            label: parameter.label.clone(),
            value: parameter.value(values),
            default: parameter.default,
            range: parameter.range.clone(),
            step: parameter.step,
        };
        parameters.iter().map(knob).collect()
    };
    let general = vec![
        plain("speed", "Speed", *speed, Settings::default().speed, 4.0, 0.05),
        plain(
            "rain.rate",
            "Rain, drops a second",
            config.rain.rate,
            *RainConfig::RATE.start(),
            60.0,
            0.5,
        ),
    ];
    let material = config.settings.material(algorithm);
    [
        (String::new(), general),
        (
            format!("Material: {algorithm}"),
            of_shader(&format!("algorithms.{algorithm}"), effect.algorithm_parameters(), &material),
        ),
        ("Look".to_owned(), of_shader("show", effect.show_parameters(), show)),
    ]
}

/// What puts the sliders and the edges back to their defaults.
pub fn resets(session: &Session) -> Vec<Action> {
    let moved = knobs(session)
        .into_iter()
        .flat_map(|(_, knobs)| knobs)
        .filter(|knob| knob.value != knob.default);
    let edges =
        (session.config().settings.edges != Edges::default()).then(|| set_edges(Edges::default()));
    moved.map(|knob| Action::set_number(knob.key, knob.default)).chain(edges).collect()
}

fn set_edges(edges: Edges) -> Action {
    Action::Tweak("edges".to_owned(), edges.name().into())
}

pub fn set_style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.spacing.slider_width = 116.0;
        style.spacing.interact_size.x = 52.0;
        style.spacing.combo_width = 176.0;
        style.spacing.item_spacing.y = 5.0;
        style.interaction.selectable_labels = false;
        style.visuals.slider_trailing_fill = true;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
    });
}

/// Draws the panel below `top`, and returns where it is.
pub fn panel(
    ui: &Ui,
    top: f32,
    session: &Session,
    frame_ms: f32,
    actions: &mut Vec<Action>,
) -> egui::Rect {
    let height = ui.content_rect().height() - top - 2.0 * MARGIN - 24.0;
    let area = Area::new(Id::unique("panel"))
        .fade_in(false)
        .constrain(false)
        .fixed_pos([MARGIN, top + MARGIN]);
    let shown = area.default_height(height).show(ui, |ui| {
        card().show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.set_max_height(height);
            ui.horizontal(|ui| {
                actions.extend(ui.button("Save").clicked().then_some(Action::Save));
                actions.extend(ui.button("Reset to defaults").clicked().then_some(Action::Reset));
                ui.label(format!("{frame_ms:.1} ms a frame"));
            });
            ui.separator();
            ScrollArea::vertical()
                .auto_shrink([false, true])
                .show(ui, |ui| contents(ui, session, actions));
        });
    });
    shown.response.rect
}

fn contents(ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
    let (settings, playlist) = (&session.config().settings, &session.playlist);
    let algorithms = session.water.effect.algorithms().map(str::to_owned);
    actions.extend(menu(ui, "Algorithm", &settings.algorithm, algorithms).map(Action::Algorithm));
    let scenes = playlist.scenes.iter().map(|scene| scene.source.name());
    actions.extend(menu(ui, "Scene", &playlist.current.source.name(), scenes).map(Action::Scene));
    let edges = Edges::ALL.iter().map(|edges| edges.name().to_owned());
    actions.extend(
        menu(ui, "Edges", settings.edges.name(), edges).map(|index| set_edges(Edges::ALL[index])),
    );

    for (heading, knobs) in knobs(session) {
        if !heading.is_empty() {
            ui.separator();
            ui.label(RichText::new(heading).color(Color32::WHITE));
        }
        for Knob { key, label, mut value, range, step, .. } in knobs {
            let slider =
                Slider::new(&mut value, range.clone()).text(label).clamping(SliderClamping::Edits);
            let step = step.map_or(0.0, |step| step.to_string().parse().unwrap_or_default());
            if ui.add(slider.step_by(step)).changed() {
                // Six digits, so that 0.8 and a step of 0.1 are saved as 0.9.
                value = format!("{value:.5e}").parse().unwrap_or(value);
                // Rounding to the step can overshoot the end of the range.
                actions.push(Action::set_number(key, value.clamp(*range.start(), *range.end())));
            }
        }
    }
}

/// Returns the index of what was picked.
fn menu(
    ui: &mut Ui,
    label: &str,
    current: &str,
    choices: impl Iterator<Item = String>,
) -> Option<usize> {
    let shown = ComboBox::from_label(label).selected_text(current).truncate().show_ui(ui, |ui| {
        let picked = choices
            .enumerate()
            .filter(|(_, choice)| ui.selectable_label(choice == current, choice).clicked());
        picked.map(|(index, _)| index).last()
    });
    shown.inner.flatten()
}
