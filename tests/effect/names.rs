//! A shader's names and values are its own.

use oilwave::{Edges, Error, Mask, Settings, Shaders, Value, glow};

use crate::gpu::*;

const SIZE: [u32; 2] = [96, 64];

fn with_look(text: &str) -> (Shaders, Settings) {
    let shaders = Shaders::built_in().with_file("looks/mine.glsl", text);
    (shaders, Settings { look: "mine".to_owned(), ..settings("classic", 64, &[("radius", 0.1)]) })
}

fn rippled(gpu: &Gpu, effect: &mut Effect) -> Vec<Pixel> {
    after_drop(effect, SIZE, [0.6, 0.5], 12);
    gpu.picture(effect, gpu.noise(SIZE, glow::RGBA8), glow::RGBA32F)
}

#[test]
fn a_parameter_may_have_the_name_of_any_of_the_effects_uniforms() {
    let gpu = Gpu::new();
    let own = gpu.plain([1, 1], glow::RGBA32F, [0.75; 4]).texture.0.get();
    let picture = |pictures: &[&str], numbers: &[&str]| {
        let mut text = String::from("#pragma parameter wind \"\" 1 0 1\n");
        let mut sum = String::from("0.0");
        for name in pictures {
            text += &format!("#pragma texture {name} \"\"\n");
            sum += &format!("+ texelFetch({name}, ivec2(0), 0).r");
        }
        for name in numbers {
            text += &format!("#pragma parameter {name} \"\" 0.5 0 1\n");
            sum += &format!("+ {name}");
        }
        let seen = "on_water(p, refracted_scene(p + 0.05 * normal_at(p))).rgb * caustics_at(p)";
        let (shaders, mut wanted) =
            with_look(&format!("{text}vec4 look(vec2 p) {{ return vec4({seen}, {sum}); }}"));
        wanted.show.extend(pictures.iter().map(|&name| (name.to_owned(), Value::Texture(own))));
        let mut effect = gpu.effect_with(&shaders, wanted);
        effect.set_mask(Mask::new([4, 1], [0, 255, 255, 255]).ok()).unwrap();
        rippled(&gpu, &mut effect)
    };
    let plain = picture(&[], &[]);
    let numbers = [
        "cells",
        "extent",
        "margin",
        "light_margin",
        "blend",
        "target_size",
        "target_area",
        "faint_slope",
    ];
    for pictures in [
        ["rays", "focus", "surface", "shore", "field", "scene"],
        ["wind_slopes", "caustic_light", "gathered", "land_map", "water_mask", "sun"],
    ] {
        let expected =
            Vec::from_iter(plain.iter().map(|&[r, g, b, _]| [r, g, b, 6.0 * 0.75 + 8.0 * 0.5]));
        assert!(levels_apart(&picture(&pictures, &numbers), &expected) < 0.01, "{pictures:?}");
    }

    let heights = |name: &str| {
        let text = format!(
            "#pragma parameter {name} \"\" 0.98 0 1\nfloat spread(float h, float p) {{ return {name} * (around(1.0) / 2.0 - p); }}"
        );
        let wanted = Settings { edges: Edges::Absorb, ..settings("mine", 64, &[]) };
        let mut effect =
            gpu.effect_with(&Shaders::built_in().with_file("algorithms/mine.glsl", &text), wanted);
        after_drop(&mut effect, SIZE, [0.1, 0.5], 60)
    };
    let expected = heights("atten");
    assert!(["margin", "cells", "field", "share"].iter().all(|name| heights(name) == expected));
}

#[test]
fn a_parameter_whose_uniform_cannot_hold_it_is_refused_by_name() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(Settings::default());
    for (pragma, uniform, read, wanted_type) in [
        ("parameter steps \"\" 1 0 2", "bool steps", "steps", "float"),
        ("parameter steps \"\" 1 0 2", "vec3 steps", "steps.x", "float"),
        ("parameter steps \"\" 1 0 2", "float steps[2]", "steps[1]", "float"),
        ("color steps \"\" #102030", "vec4 steps", "steps", "vec3"),
        ("texture steps \"\"", "float steps", "steps", "sampler2D"),
    ] {
        let (shaders, wanted) = with_look(&format!(
            "\n#pragma {pragma}\nuniform {uniform};\nvec4 look(vec2 p) {{ return vec4({read}); }}"
        ));
        let Err(Error::Shader(error)) = effect.reload(&shaders, wanted) else {
            panic!("{uniform}")
        };
        let is_clear = error.message.starts_with("`steps`") && error.message.ends_with(wanted_type);
        assert!(is_clear && error.line == Some(2), "{error}");
    }
}

#[test]
fn no_value_outlives_the_look_that_set_it() {
    let gpu = Gpu::new();
    let blur = include_str!("../../glsl/show/caustics/blur.frag")
        .replace("const float SPLIT = 0.25;", "uniform float glints = 0.25;\n#define SPLIT glints");
    let (shaders, mine) = with_look("vec4 look(vec2 p) { return vec4(caustics_at(p), 1.0); }");
    for shaders in [shaders.clone(), shaders.with_file("show/caustics/blur.frag", &blur)] {
        let mut pond = Settings { look: "pond".to_owned(), ..mine.clone() };
        pond.looks.insert("pond".to_owned(), look_values(&[("depth", 2.5), ("sun", 90.0)]));
        let mut after_pond = gpu.effect_with(&shaders, pond);
        gpu.picture(&mut after_pond, gpu.ramp(SIZE), glow::RGBA8);
        after_pond.set_settings(mine.clone()).unwrap();
        assert!(
            rippled(&gpu, &mut after_pond)
                == rippled(&gpu, &mut gpu.effect_with(&shaders, mine.clone()))
        );
    }
}

#[test]
fn a_look_with_no_sun_has_the_one_of_its_caustics() {
    let gpu = Gpu::new();
    let look = "vec4 look(vec2 p) { return vec4(to_sun, caustics_at(p).rb); }";
    let [without, with] = ["", "#pragma parameter sun \"\" 325 0 360\n"].map(|head| {
        let (shaders, wanted) = with_look(&format!("{head}{look}"));
        rippled(&gpu, &mut gpu.effect_with(&shaders, wanted))
    });
    assert!(without == with && (with[0][0] + 0.5736).abs() < 1e-3);
}

#[test]
fn a_looks_own_uniforms_constants_and_macros_keep_their_meaning() {
    let gpu = Gpu::new();
    let (shaders, wanted) = with_look(
        "#pragma parameter a \"\" 0 0 1\n#pragma parameter b \"\" 0 0 1\n#if A_IS_ZERO\n#define B_IS_ZERO\n#endif\n\
         uniform float depth = 0.25, wind = 0.5;\nuniform float sun;\nconst float FAINT_SLOPE = 99.0;\n\
         vec4 look(vec2 p) { return vec4(depth, wind, sun, height_at(p)); }",
    );
    let mut effect = gpu.effect_with(&shaders, wanted);
    let picture = rippled(&gpu, &mut effect);
    assert!(picture[0][..3] == [0.25, 0.5, 0.0] && peak(picture.iter().map(|it| it[3])) > 1.0);
    assert_eq!(Vec::from_iter(effect.warnings().map(|it| it.line)), [Some(7)]);
}

#[test]
fn a_pond_of_no_depth_has_no_tint() {
    let gpu = Gpu::new();
    let [cyan, white] = [[0.0, 1.0, 1.0], [1.0; 3]].map(|tint| {
        let mut show = look_values(&[("depth", 0.0)]);
        show.insert("tint".to_owned(), Value::Color(tint));
        rippled(
            &gpu,
            &mut gpu.effect(Settings { look: "pond".to_owned(), show, ..settings("toy", 64, &[]) }),
        )
    });
    assert!(levels_apart(&cyan, &white) < 0.1);
}

#[test]
fn a_released_looks_gentle_form_is_never_used_and_its_options_may_use_values() {
    let gpu = Gpu::new();
    let (shaders, mut wanted) = with_look(
        "#pragma parameter calm \"\" 0 0 99\n#define FAINT_SLOPE (2.0 * calm)\n#define GENTLE_SLOPE 9.0\n\
         vec4 look(vec2 p) {\n#ifdef GENTLE_WAVES\nreturn vec4(0);\n#endif\nreturn vec4(height_at(p), 1, CALM_IS_ZERO, 1); }",
    );
    let mut effect = gpu.effect_with(&shaders, wanted.clone());
    let picture = rippled(&gpu, &mut effect);
    assert!(
        picture.iter().all(|it| it[1..] == [1.0; 3]) && peak(picture.iter().map(|it| it[0])) > 1.0
    );
    wanted.show = look_values(&[("calm", 50.0)]);
    effect.set_settings(wanted).unwrap();
    assert!(rippled(&gpu, &mut effect).iter().all(|it| *it == [0.0, 1.0, 0.0, 1.0]));
}

#[test]
fn moving_a_slider_compiles_nothing_unless_the_shader_asks_for_its_zero() {
    let gpu = Gpu::new();
    let (scene, target) = (gpu.noise(SIZE, glow::RGBA8), gpu.noise(SIZE, glow::RGBA8));
    for (algorithm, look, asked) in [
        ("classic", "clear", "light"),
        ("water", "pond", "caustics foam"),
        ("toy", "oil", ""),
        ("toy", "ink", ""),
    ] {
        let mut effect =
            gpu.effect(Settings { look: look.to_owned(), ..settings(algorithm, 16, &[]) });
        effect.frame(scene.source(), target.target(), 0.02).unwrap();
        let (before, start) = (gpu.programs(), effect.settings().clone());
        let of_algorithm = effect.algorithm_parameters().iter().map(|it| (true, it.clone()));
        let sliders = Vec::from_iter(
            of_algorithm.chain(effect.look_parameters().iter().map(|it| (false, it.clone()))),
        );
        for (is_algorithms, slider) in sliders {
            for value in [*slider.range.start(), *slider.range.end()] {
                let (mut moved, pair) = (start.clone(), [(slider.name.as_str(), value)]);
                match is_algorithms {
                    true => moved.algorithms = [(algorithm.to_owned(), values(&pair))].into(),
                    false if value == 0.0 && asked.split(' ').any(|it| it == slider.name) => {
                        continue;
                    }
                    false => moved.show = look_values(&pair),
                }
                effect.set_settings(moved).unwrap();
                effect.frame(scene.source(), target.target(), 0.02).unwrap();
            }
        }
        assert_eq!(gpu.programs(), before, "{look}");
    }
}
