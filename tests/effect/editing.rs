//! Users' own shaders.

use std::path::Path;

use oilwave::{Catalog, Error, Settings, Shaders, Value, glow};

use crate::gpu::*;

const SIZE: [u32; 2] = [64, 48];
const SHOW: &str = "water_wave_show.frag";

fn with_algorithm(gpu: &Gpu, text: &str) -> Effect {
    let mut effect = gpu.effect(Settings::default());
    effect
        .reload(
            &Shaders::built_in().with_file("algorithms/Mine.glsl", text),
            settings("mine", 48, &[]),
        )
        .unwrap();
    effect
}

fn with_show(gpu: &Gpu, body: &str) -> Effect {
    let mut effect = gpu.effect(Settings::default());
    let text = format!(
        "#version 330 core\nuniform float time;\nout vec4 color;\nvoid main() {{ color = {body}; }}"
    );
    // The shipped parameters stay valid, though this shader declares none.
    let wanted =
        Settings { show: look_values(&[("distortion", 0.1)]), ..settings("classic", 48, &[]) };
    effect.reload(&Shaders::built_in().with_file(SHOW, &text), wanted).unwrap();
    effect
}

#[test]
fn a_show_shader_that_tints_calm_water_is_obeyed_everywhere() {
    let gpu = Gpu::new();
    let mut effect = with_show(&gpu, "vec4(1, 0, 1, 1)");
    run(&mut effect, SIZE, 60);
    assert!(
        gpu.picture(&mut effect, gpu.noise(SIZE, glow::RGBA8), glow::RGBA8)
            .iter()
            .all(|pixel| *pixel == [1.0, 0.0, 1.0, 1.0])
    );
    assert!(effect.is_calm());
}

#[test]
fn a_show_shader_that_moves_with_time_is_never_calm() {
    let gpu = Gpu::new();
    let mut effect = with_show(&gpu, "vec4(time)");
    run(&mut effect, SIZE, 90);
    assert_eq!(gpu.picture(&mut effect, gpu.ramp(SIZE), glow::RGBA32F)[0], [1.5; 4]);
    assert!(!effect.is_calm());
}

#[test]
fn an_algorithm_can_make_waves_from_nothing_at_once_or_later() {
    let gpu = Gpu::new();
    for source in ["0.01 * position.x", "time > 2.0 ? 0.01 : 0.0", "0.6 * h + 1e-9"] {
        let mut effect = with_algorithm(
            &gpu,
            &format!("float spread(float h, float p) {{ return min(0.5 * h + ({source}), 1.0); }}"),
        );
        run(&mut effect, SIZE, 180);
        assert!(
            height(&effect.heights(), 60, 40) > 0.01 && !gpu.is_calm(&mut effect, SIZE),
            "{source}"
        );
    }
}

#[test]
fn broken_shader_keeps_the_last_good_one_and_the_waves() {
    let gpu = Gpu::new();
    let (scene, mut effect) =
        (gpu.noise(SIZE, glow::RGBA8), gpu.effect(settings("classic", 48, &[("radius", 0.1)])));
    after_drop(&mut effect, SIZE, [0.5; 2], 10);
    let before = gpu.picture(&mut effect, scene, glow::RGBA8);
    for (file, text, line) in [
        ("include/scene.glsl", "// one\n\nfloat broken() { return nothing; }", 3),
        ("algorithms/classic.glsl", "float spread(float h, float p) {\n return h +; }", 2),
    ] {
        let broken = Shaders::built_in().with_file(file, text);
        let Err(Error::Shader(error)) = effect.reload(&broken, settings("classic", 20, &[])) else {
            panic!("{file} compiled")
        };
        assert_eq!((error.file.as_path(), error.line), (Path::new(file), Some(line)), "{error}");
        assert_eq!(gpu.picture(&mut effect, scene, glow::RGBA8), before);
    }
}

#[test]
fn the_next_good_save_recovers_from_a_blow_up() {
    let gpu = Gpu::new();
    for (formula, steps) in
        [("intBitsToFloat(0x7fc00000) + h", 5), ("h * 1e30", 3), ("h * 3.0", 15), ("h * 3.0", 200)]
    {
        let mut effect = with_algorithm(
            &gpu,
            &format!("float spread(float h, float p) {{ return {formula}; }}"),
        );
        after_drop(&mut effect, SIZE, [0.5; 2], steps);
        effect.reload(&Shaders::built_in(), settings("classic", 48, &[("radius", 0.1)])).unwrap();
        assert!(
            (0.5..20.0).contains(&peak(after_drop(&mut effect, SIZE, [0.5; 2], 5).values)),
            "{formula}"
        );
    }
}

#[test]
fn the_manuals_show_shader_tints_by_height() {
    let gpu = Gpu::new();
    let (mut effect, wanted) =
        (gpu.effect(Settings::default()), settings("classic", 48, &[("radius", 0.1)]));
    effect.reload(&Shaders::built_in().with_file(SHOW, manuals_example(5)), wanted).unwrap();
    let heights = after_drop(&mut effect, SIZE, [0.5; 2], 2);
    let picture = gpu.picture(&mut effect, gpu.ramp(SIZE), glow::RGBA32F);
    assert!(
        peak(picture.iter().zip(heights.values).map(|(pixel, h)| pixel[2] - 0.5 - 0.3 * h)) < 1e-3
    );
}

#[test]
fn the_manuals_new_algorithm_works() {
    let example = manuals_example(2);
    assert!(example.lines().count() < 15);
    let gpu = Gpu::new();
    let mut effect = with_algorithm(&gpu, example);
    assert_eq!(
        effect.algorithms().collect::<Vec<_>>(),
        ["classic", "toy", "water", "lake", "mine"]
    );
    let heights = after_drop(&mut effect, SIZE, [0.5; 2], 40);
    assert!(height(&heights, 42, 24).abs() > 1e-3 && peak(heights.values) < 20.0);
    run(&mut effect, SIZE, 1500);
    assert!(gpu.is_calm(&mut effect, SIZE));
}

#[test]
fn a_misspelt_setting_is_refused_with_the_nearest_name() {
    let gpu = Gpu::new();
    let error = gpu
        .effect(Settings::default())
        .set_settings(settings("Classic", 48, &[("aten", 0.9)]))
        .unwrap_err();
    assert_eq!(error.to_string(), "`aten` is not a parameter of classic; did you mean `atten`?");
}

#[test]
fn a_parameter_works_under_one_of_our_names_and_in_retroarchs_wrapper() {
    let gpu = Gpu::new();
    let text = "#pragma parameter time \"Time\" 0.25 0 1\n#ifdef PARAMETER_UNIFORM\nuniform float k;\n#else\n#define k 9.0\n#endif\n\
                #pragma parameter k \"K\" 0.5 0 1\nfloat spread(float h, float p) { return time + k; }";
    let mut effect = with_algorithm(&gpu, text);
    run(&mut effect, SIZE, 3);
    assert_eq!(height(&effect.heights(), 0, 0), 0.75);
}

#[test]
fn a_range_widened_below_zero_bends_the_picture_as_far_the_other_way() {
    let gpu = Gpu::new();
    let text = include_str!("../../glsl/looks/clear.glsl").replace("0.06 0.0 1.0", "0.06 -1.0 1.0");
    let [forwards, backwards] = [0.5, -0.5].map(|distortion| {
        let mut effect = gpu.effect(Settings::default());
        let show = look_values(&[("distortion", distortion), ("light", 0.0)]);
        let wanted =
            Settings { show, ..settings("toy", 48, &[("strength", 0.02), ("radius", 0.1)]) };
        effect.reload(&Shaders::built_in().with_file("looks/clear.glsl", &text), wanted).unwrap();
        after_drop(&mut effect, SIZE, [0.5; 2], 15);
        levels_apart(
            &gpu.picture(&mut effect, gpu.ramp(SIZE), glow::RGBA32F),
            &gpu.read(gpu.ramp(SIZE)),
        )
    });
    assert!(forwards > 0.1 && (backwards / forwards - 1.0).abs() < 0.01, "{forwards} {backwards}");
}

#[test]
fn a_broken_or_empty_file_is_named_and_disables_only_itself() {
    let gpu = Gpu::new();
    let cases = [
        ("algorithms/odd.glsl", "", "it must define `float spread(float h, float p)`"),
        ("algorithms/odd.glsl", "float spread(float h) { return h; }", "spread"),
        ("algorithms/odd.glsl", "float spread(float h, float p) { return h;", "never closed"),
        ("algorithms/odd.glsl", "#include \"gone\"", "no file `gone`"),
        ("looks/odd.glsl", "// soon", "it must define `vec4 look(vec2 position)`"),
        ("looks/odd.glsl", "vec4 look(vec2 p) { return nothing; }", "nothing"),
    ];
    for (file, text, words) in cases {
        let mut effect = gpu.effect(Settings::default());
        effect.reload(&Shaders::built_in().with_file(file, text), Settings::default()).unwrap();
        let [fault] = effect.faults() else { panic!("{text}: {:?}", effect.faults()) };
        assert!(
            fault.file == std::path::Path::new(file) && fault.message.contains(words),
            "{fault}"
        );
        let (fault, mut chosen) = (fault.to_string(), Settings::default());
        *if file.starts_with("looks") { &mut chosen.look } else { &mut chosen.algorithm } =
            "odd".to_owned();
        assert_eq!(effect.set_settings(chosen).unwrap_err().to_string(), fault);
    }
}

#[test]
fn a_look_gets_its_colours_and_the_hosts_texture_and_its_own_values_win() {
    let gpu = Gpu::new();
    let text = "#pragma parameter gain \"\" 0 0 1\n#pragma color tint \"\" #ff0000\n#pragma texture picture \"\"\n\
                vec4 look(vec2 p) { return vec4(gain, tint.g, texelFetch(picture, ivec2(0), 0).b, tint.r); }";
    let (shaders, picture) = (
        Shaders::built_in().with_file("looks/Mine.glsl", text),
        gpu.plain([1, 1], glow::RGBA32F, [0.75; 4]),
    );
    let mut wanted = Settings {
        look: "mine".to_owned(),
        show: look_values(&[("gain", 0.25)]),
        ..Settings::default()
    };
    let mut effect =
        unsafe { Effect::with_shaders(gpu.context.glow().clone(), &shaders, wanted.clone()) }
            .unwrap();
    assert_eq!(gpu.picture(&mut effect, gpu.ramp(SIZE), glow::RGBA32F)[0], [0.25, 0.0, 0.0, 1.0]);
    let own = [
        ("gain", Value::Number(1.0)),
        ("tint", Value::Color([0.0, 0.5, 0.0])),
        ("picture", Value::Texture(picture.texture.0.get())),
    ];
    wanted
        .looks
        .insert("MINE".to_owned(), own.map(|(name, value)| (name.to_owned(), value)).into());
    effect.set_settings(wanted).unwrap();
    assert_eq!(gpu.picture(&mut effect, gpu.ramp(SIZE), glow::RGBA32F)[0], [1.0, 0.5, 0.75, 0.0]);
}

#[test]
fn a_uniform_or_a_sampler_that_nothing_feeds_is_named_and_reads_zero() {
    let gpu = Gpu::new();
    let text = "uniform sampler2D sky;\nuniform float gain;\nuniform float set = 0.5;\nuniform vec2 cells;\n\
                vec4 look(vec2 p) { return vec4(texture(sky, p).r, gain, set, cells.y); }";
    let mut effect = gpu.effect(Settings::default());
    effect
        .reload(&Shaders::built_in().with_file("looks/clear.glsl", text), settings("toy", 48, &[]))
        .unwrap();
    let mut lines: Vec<_> = effect.warnings().map(|warning| warning.line.unwrap()).collect();
    lines.sort();
    assert_eq!(lines, [1, 2]);
    after_drop(&mut effect, SIZE, [0.5; 2], 9);
    assert!(
        gpu.picture(&mut effect, gpu.ramp(SIZE), glow::RGBA32F)
            .iter()
            .all(|it| *it == [0.0, 0.0, 0.5, 48.0])
    );
}

#[test]
fn an_algorithm_that_blows_up_is_named() {
    let gpu = Gpu::new();
    for (formula, steps, waits) in [
        ("h * 1.5", 60, false),
        ("intBitsToFloat(0x7fc00000) * h", 2, true),
        ("0.51 * around(1.0) - p", 120, false),
    ] {
        let mut effect = with_algorithm(
            &gpu,
            &format!("float spread(float h, float p) {{ return {formula}; }}"),
        );
        after_drop(&mut effect, SIZE, [0.5; 2], steps);
        assert!(
            effect.check_stability(waits).unwrap_err().to_string().contains("`mine` blew up"),
            "{formula}"
        );
    }
}

#[test]
fn a_value_whose_parameter_has_gone_is_noted_and_not_refused() {
    let jelly =
        Catalog::new(&Shaders::built_in().with_file("algorithms/jelly.glsl", manuals_example(2)));
    let mut gone = settings("toy", 48, &[("wobble", 1.0)]);
    gone.algorithms.insert("custard".to_owned(), values(&[("atten", 0.9)]));
    assert_eq!(jelly.check(&gone).unwrap().len(), 2);
    let misspelt = jelly.check(&settings("jelly", 48, &[("sprong", 0.1)])).unwrap();
    assert!(misspelt[0].to_string().contains("did you mean `spring`?"));
}

#[test]
fn a_value_that_no_longer_suits_a_look_stops_only_that_look() {
    let look =
        "#pragma parameter bend \"Bend\" 0.05 0 0.1\nvec4 look(vec2 p) { return vec4(bend); }";
    let catalog = oilwave::Catalog::new(&Shaders::built_in().with_file("looks/mine.glsl", look));
    let mut saved = Settings::default();
    saved
        .looks
        .insert("mine".to_owned(), [("bend".to_owned(), oilwave::Value::Number(0.49))].into());
    assert_eq!(catalog.check(&saved).unwrap().len(), 1);
    assert!(catalog.check(&Settings { look: "mine".to_owned(), ..saved }).is_err());
}
