//! Users' own shaders.

use std::path::Path;

use oilwave::{Error, Settings, Shaders, glow};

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
    let wanted = Settings { show: values(&[("distortion", 0.1)]), ..settings("classic", 48, &[]) };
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
        // Not the algorithm in use.
        ("algorithms/toy.glsl", "float spread(float h, float p) {\n return h +; }", 2),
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

fn manuals_example(number: usize) -> &'static str {
    let page = include_str!("../../docs/shaders.md");
    page.split("```glsl\n").nth(number).unwrap().split("```").next().unwrap()
}

#[test]
fn the_manuals_show_shader_tints_by_height() {
    let gpu = Gpu::new();
    let (mut effect, wanted) =
        (gpu.effect(Settings::default()), settings("classic", 48, &[("radius", 0.1)]));
    effect.reload(&Shaders::built_in().with_file(SHOW, manuals_example(2)), wanted).unwrap();
    let heights = after_drop(&mut effect, SIZE, [0.5; 2], 2);
    let picture = gpu.picture(&mut effect, gpu.ramp(SIZE), glow::RGBA32F);
    assert!(
        peak(picture.iter().zip(heights.values).map(|(pixel, h)| pixel[2] - 0.5 - 0.3 * h)) < 1e-3
    );
}

#[test]
fn the_manuals_new_algorithm_works() {
    let example = manuals_example(1);
    assert!(example.lines().count() < 15);
    let gpu = Gpu::new();
    let mut effect = with_algorithm(&gpu, example);
    assert_eq!(effect.algorithms().collect::<Vec<_>>(), ["classic", "mine", "toy", "water"]);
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
    let text =
        include_str!("../../glsl/water_wave_show.frag").replace("0.06 0.0 1.0", "0.06 -1.0 1.0");
    let [forwards, backwards] = [0.5, -0.5].map(|distortion| {
        let mut effect = gpu.effect(Settings::default());
        let show = values(&[("distortion", distortion), ("light", 0.0)]);
        let wanted =
            Settings { show, ..settings("toy", 48, &[("strength", 0.002), ("radius", 0.1)]) };
        effect.reload(&Shaders::built_in().with_file(SHOW, &text), wanted).unwrap();
        after_drop(&mut effect, SIZE, [0.5; 2], 15);
        levels_apart(
            &gpu.picture(&mut effect, gpu.ramp(SIZE), glow::RGBA32F),
            &gpu.read(gpu.ramp(SIZE)),
        )
    });
    assert!(forwards > 0.1 && (backwards / forwards - 1.0).abs() < 0.01, "{forwards} {backwards}");
}
