//! What one has just edited is what one sees.

use super::*;
use crate::app::window::panel::controls;

const CONFIG: &str = "algorithm = 'classic'\nlook = 'clear'\nglsl = 'glsl'\nspeed = 1
scenes = [{ source = 'a.png', algorithm = 'water', look = 'pond' }, { source = 'b.png' }]\n";

fn shown_after(fixture: &Fixture, session: &mut Session, files: &[(&str, &str)]) -> String {
    files.iter().for_each(|(name, text)| fixture.write(name, text));
    session.apply(Action::ReloadProject);
    format!("{} {}", session.config().algorithm, session.config().look)
}

fn opened(fixture: &Fixture) -> Session {
    fixture.write("config.toml", CONFIG);
    fixture.write("glsl/.keep", "");
    fixture.open(&[])
}

#[test]
fn saving_one_look_or_algorithm_switches_to_it() {
    let fixture = Fixture::new();
    let mut session = opened(&fixture);
    let mut after = |files: &[(&str, &str)]| shown_after(&fixture, &mut session, files);
    let clear = include_str!("../../../../glsl/looks/clear.glsl");
    let classic = include_str!("../../../../glsl/algorithms/classic.glsl");
    let mine = "#include \"../tint.glsl\"\nvec4 look(vec2 p) { return TINT; }";
    assert_eq!(after(&[("glsl/looks/clear.glsl", clear)]), "water pond", "a copy is no edit");
    assert_eq!(after(&[("glsl/looks/clear.glsl", &clear.replace("0.97", "0.5"))]), "water clear");
    assert_eq!(
        after(&[("glsl/algorithms/classic.glsl", &classic.replace("0.986", "0.9"))]),
        "classic clear"
    );
    assert_eq!(
        after(&[("glsl/tint.glsl", "#define TINT oops"), ("glsl/looks/mine.glsl", mine)]),
        "classic clear"
    );
    assert_eq!(after(&[("glsl/tint.glsl", "#define TINT vec4(1)")]), "classic mine");
    assert_eq!(after(&[("glsl/looks/a.glsl", mine), ("glsl/looks/b.glsl", mine)]), "classic mine");
    assert_eq!(after(&[("glsl/tint.glsl", "#define TINT vec4(0)")]), "classic mine");
}

#[test]
fn an_edited_key_or_table_shows_over_the_scenes_choice() {
    let fixture = Fixture::new();
    let mut session = opened(&fixture);
    let mut config = CONFIG.to_owned();
    for (from, to, shown) in [
        ("speed = 1", "speed = 2", "water pond"),
        ("'classic'", "'toy'", "toy pond"),
        ("'clear'", "'oil'", "toy oil"),
        ("'b.png'", "'logo.png'", "toy oil"),
        ("speed = 2", "speed = 2\nlooks.Clear.light = 2", "toy clear"),
        ("speed = 2", "speed = 2\nalgorithms.classic.atten = 0.9", "classic clear"),
        ("'water'", "'toy'", "toy pond"),
    ] {
        config = config.replace(from, to);
        assert_eq!(shown_after(&fixture, &mut session, &[("config.toml", &config)]), shown, "{to}");
    }
}

#[test]
fn the_panel_names_the_renderer() {
    let fixture = Fixture::new();
    let (mut session, context) = (fixture.open(&[]), egui::Context::default());
    let mut texts = Vec::new();
    for _ in 0..3 {
        let view = session.view();
        let mut output = context.run_ui(Default::default(), |ui| {
            _ = controls::panel(ui, 0.0, &view, 0.0, &mut Vec::new())
        });
        output.textures_delta.clear();
        texts.extend(output.shapes.into_iter().filter_map(|it| match it.shape {
            egui::Shape::Text(text) => Some(text.galley.text().to_owned()),
            _ => None,
        }));
    }
    let renderer = fixture.context.gl().renderer();
    let line = texts.iter().find(|text| text.ends_with(&renderer)).unwrap();
    assert!(line.starts_with("High detail. No GPU") || !renderer.contains("pipe"), "{line}");
}
