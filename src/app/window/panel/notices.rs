//! The parts of the overlay that are only read.

use egui::{
    Align2, Area, Color32, FontId, Frame, Grid, Id, Order, RichText, Stroke, Ui, pos2, vec2,
};

use oilwave::Position;

use crate::app::window::keys::KEY_HELP;
use crate::app::window::problems::Problems;

pub const GLASS: Color32 = Color32::from_rgba_premultiplied(14, 20, 27, 238);
const ALARM: Color32 = Color32::from_rgb(122, 22, 28);
pub const MARK: Color32 = Color32::from_rgb(255, 214, 10);

fn area(name: &str) -> Area {
    Area::new(Id::unique(name)).interactable(false).fade_in(false).order(Order::Foreground)
}

pub fn card() -> Frame {
    Frame::new().fill(GLASS).corner_radius(8).inner_margin(12)
}

/// The strip at the top. Returns its height.
pub fn problems(ui: &Ui, problems: &Problems) -> f32 {
    if problems.iter().next().is_none() {
        return 0.0;
    }
    let width = ui.content_rect().width();
    let strip = area("problems").fixed_pos([0.0, 0.0]).constrain(false).show(ui, |ui| {
        Frame::new().fill(ALARM).inner_margin(8).show(ui, |ui| {
            ui.set_width((width - 16.0).max(1.0));
            let shortened = |text: &str| text.chars().take(400).collect::<String>();
            for problem in problems.iter() {
                ui.label(
                    RichText::new(shortened(&problem.message)).color(Color32::WHITE).size(14.0),
                );
                if !problem.source_line.is_empty() {
                    ui.label(
                        RichText::new(shortened(&problem.source_line))
                            .monospace()
                            .color(Color32::from_rgb(255, 222, 170)),
                    );
                }
            }
        });
    });
    strip.response.rect.height()
}

pub fn notice(ui: &Ui, text: &str, opacity: f32) {
    let screen = ui.content_rect();
    let color = Color32::WHITE.gamma_multiply(opacity);
    let text = ui.painter().layout(
        text.to_owned(),
        FontId::proportional(16.0),
        color,
        screen.width() - 60.0,
    );
    let place =
        Align2::CENTER_BOTTOM.anchor_size(screen.center_bottom() - vec2(0.0, 28.0), text.size());
    ui.painter().rect_filled(place.expand2(vec2(16.0, 9.0)), 18.0, GLASS.gamma_multiply(opacity));
    ui.painter().galley(place.min, text, color);
}

pub fn help(ui: &Ui) {
    area("help").anchor(Align2::CENTER_CENTER, [0.0, 0.0]).show(ui, |ui| {
        card().inner_margin(20).show(ui, |ui| {
            Grid::new("keys").spacing([24.0, 6.0]).show(ui, |ui| {
                for (key, effect) in KEY_HELP {
                    ui.label(RichText::new(key).color(Color32::WHITE).size(15.0));
                    ui.label(RichText::new(effect).size(15.0));
                    ui.end_row();
                }
            });
        });
    });
}

/// The sensor's area and every touch, for calibration.
pub fn touches(ui: &Ui, [x, y, width, height]: [f32; 4], touches: &[Position]) {
    let (painter, screen, line) = (ui.painter(), ui.content_rect(), Stroke::new(2.0, MARK));
    let place = |[x, y]: Position| pos2(x * screen.width(), y * screen.height());
    let outline = egui::Rect::from_two_pos(place([x, y]), place([x + width, y + height]));
    painter.rect_stroke(outline, 0.0, line, egui::StrokeKind::Inside);
    for touch @ [x, y] in touches.iter().copied() {
        painter.circle(place(touch), 16.0, Color32::from_black_alpha(90), line);
        painter.circle_filled(place(touch), 3.0, MARK);
        let label =
            painter.layout_no_wrap(format!("{x:.3}, {y:.3}"), FontId::monospace(13.0), MARK);
        let beside = Align2::LEFT_CENTER.anchor_size(place(touch) + vec2(24.0, 0.0), label.size());
        painter.rect_filled(beside.expand(3.0), 3.0, GLASS);
        painter.galley(beside.min, label, MARK);
    }
}
