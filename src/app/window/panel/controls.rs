//! The panel.

use egui::{
    Area, CollapsingHeader, Color32, ComboBox, Context, Id, Label, RichText, ScrollArea, Slider,
    SliderClamping, Ui,
};
use oilwave::{Detail, Edges, Value};

use super::notices::card;
use crate::app::action::{Action, Choice};
use crate::app::config_manager::Change;
use crate::app::sliders::{self, sliders};
use crate::app::window::view::View;

const WIDTH: f32 = 306.0;
const MARGIN: f32 = 10.0;
/// The height of what does not scroll.
const HEAD_AND_FOOT: f32 = 62.0;
/// How long a preset's button glides.
const PRESET_SECONDS: f64 = 1.0;
/// With more sliders than this, the sections start folded.
const MOST_UNFOLDED: usize = 16;
/// Words in the names of the drivers that draw on the processor.
const SOFTWARE: [&str; 5] = ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"];

pub fn set_style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.animation_time = 0.0;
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
    view: &View,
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
                .max_height(height - HEAD_AND_FOOT)
                .show(ui, |ui| contents(ui, view, actions));
            ui.separator();
            ui.add(Label::new(RichText::new(describe(view)).small()).truncate());
        });
    });
    shown.response.rect
}

fn describe(View { project, water, .. }: &View) -> String {
    let detail = match (project.config.detail, water.effect.settings().detail) {
        (Detail::Auto, Detail::Low) => "Low detail, as frames were late.",
        (_, Detail::Low) => "Low detail.",
        _ => "High detail.",
    };
    let is_software = SOFTWARE.iter().any(|word| water.renderer.to_lowercase().contains(word));
    format!("{detail} {} {}", if is_software { "No GPU:" } else { "Drawn by" }, water.renderer)
}

fn contents(ui: &mut Ui, View { project, water, playlist, .. }: &View, actions: &mut Vec<Action>) {
    let config = &project.config;
    for (label, choice) in [("Algorithm", Choice::Algorithm), ("Look", Choice::Look)] {
        let (_, chosen, names) = project.choices(choice);
        actions.extend(
            menu(ui, label, chosen, names.into_iter()).map(|index| Action::Choose(choice, index)),
        );
    }
    let scenes = playlist.scenes().iter().map(|scene| scene.name());
    actions.extend(menu(ui, "Scene", &playlist.current().name(), scenes).map(Action::Scene));
    let edges = Edges::ALL.iter().map(|edges| edges.name().to_owned());
    let set_edges = |index: usize| Action::Change(Change::of(&["edges"], Edges::ALL[index].name()));
    actions.extend(menu(ui, "Edges", config.edges.name(), edges).map(set_edges));

    ui.horizontal_wrapped(|ui| {
        ui.label("Things");
        for name in project.catalog.things() {
            let mut is_chosen = config.chosen_things.iter().any(|it| it == name);
            actions.extend(
                ui.checkbox(&mut is_chosen, name).changed().then(|| project.toggle_things(name)),
            );
        }
    });
    if !config.presets.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.label("Presets");
            let pressed = config.presets.iter().filter(|(name, _)| ui.button(*name).clicked());
            actions.extend(
                pressed.map(|(_, change)| Action::Change(change.clone().over(PRESET_SECONDS))),
            );
        });
    }

    let sections = sliders(project, water.backdrop.live());
    let has_room = sections.iter().map(|it| it.1.len()).sum::<usize>() <= MOST_UNFOLDED;
    for (heading, sliders) in sections.into_iter().filter(|it| !it.1.is_empty()) {
        let mut show = |ui: &mut Ui| {
            actions.extend(
                sliders
                    .iter()
                    .filter_map(|slider| slider.set(control(ui, slider)?))
                    .map(Action::Change),
            )
        };
        if heading.is_empty() { show(ui) } else { section(ui, &heading, has_room, show) }
    }
    let reasons = water.effect.runs_everywhere();
    if !reasons.is_empty() {
        section(ui, "Why calm water is drawn too", false, |ui| {
            reasons.iter().for_each(|it| _ = ui.label(it))
        });
    }
}

/// A heading that folds and unfolds what `show` adds.
fn section(ui: &mut Ui, heading: &str, starts_open: bool, show: impl FnOnce(&mut Ui)) {
    let header = CollapsingHeader::new(RichText::new(heading).color(Color32::WHITE));
    header.default_open(starts_open).show_unindented(ui, show);
}

/// Returns the new value, if it was changed.
fn control(
    ui: &mut Ui,
    sliders::Slider { label, value, range, step, .. }: &sliders::Slider,
) -> Option<Value> {
    match *value {
        Value::Number(mut number) => {
            let slider =
                Slider::new(&mut number, range.clone()).text(label).clamping(SliderClamping::Edits);
            let step: f64 = step.map_or(0.0, |step| step.to_string().parse().unwrap_or_default());
            let slider =
                if step >= 1.0 && step.fract() == 0.0 { slider.max_decimals(0) } else { slider };
            let is_changed = ui.add(slider.step_by(step)).changed();
            // Six digits, so that 0.8 and a step of 0.1 are saved as 0.9.
            let number: f32 = format!("{number:.5e}").parse().ok().filter(|_| is_changed)?;
            // Rounding to the step can overshoot the end of the range.
            Some(Value::Number(number.clamp(*range.start(), *range.end())))
        }
        Value::Color(rgb) => {
            let mut levels = rgb.map(|level| (level * 255.0).round() as u8);
            let row = ui.horizontal(|ui| {
                (ui.color_edit_button_srgb(&mut levels).changed(), ui.label(label)).0
            });
            row.inner.then(|| Value::Color(levels.map(|level| f32::from(level) / 255.0)))
        }
        _ => None,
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
