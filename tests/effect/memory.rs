//! A look's own memory, and the looks that have one.

use oilwave::{Catalog, Edges, Error, Settings, Shaders, Splash, View, glow};

use crate::gpu::*;

const SIZE: [u32; 2] = [64, 32];

/// A look that shows its memory, whose next value is `next`.
fn remembering(cells: &str, next: &str) -> Shaders {
    let code = format!(
        "#pragma memory {cells}\n#pragma parameter gain \"Gain\" 1 0 9\n#pragma parameter wind \"Wind\" 0 0 2\n\
         vec4 remember(vec2 p) {{ return {next}; }}\nvec4 look(vec2 p) {{ return memory_at(p); }}"
    );
    Shaders::built_in().with_file("looks/own.glsl", &code).with_file("looks/twin.glsl", &code)
}

fn wanting(look: &str) -> Settings {
    Settings { look: look.to_owned(), ..settings("classic", 32, &[("radius", 0.15)]) }
}

fn shown(gpu: &Gpu, effect: &mut Effect, size: [u32; 2]) -> Vec<Pixel> {
    gpu.picture(effect, gpu.plain(size, glow::RGBA8, [1.0; 4]), glow::RGBA32F)
}

fn at(picture: &[Pixel], x: usize, y: usize) -> Pixel {
    picture[y * SIZE[0] as usize + x]
}

#[test]
fn remember_runs_once_in_each_step_from_zero_on_the_cells_that_it_asks_for() {
    let gpu = Gpu::new();
    for (cells, size) in [("", [64.0, 32.0]), ("100", [200.0, 100.0])] {
        let next = "vec4(memory_at(p).x + 1.0, time, target_size)";
        let mut effect = gpu.effect_with(&remembering(cells, next), wanting("own"));
        assert_eq!(at(&shown(&gpu, &mut effect, SIZE), 9, 9), [0.0; 4]);
        run(&mut effect, SIZE, 30);
        assert_eq!(at(&shown(&gpu, &mut effect, SIZE), 9, 9), [30.0, 0.5, size[0], size[1]]);
    }
}

#[test]
fn a_touch_is_one_under_a_drop_and_lasts_a_step() {
    let gpu = Gpu::new();
    let shaders =
        remembering("", "vec4(memory_at(p).x + touch_at(p), touch_at(p), touch_count(), 0)");
    for (edges, algorithm) in [(Edges::Reflect, "classic"), (Edges::Absorb, "toy")] {
        let wanted = Settings {
            look: "own".to_owned(),
            edges,
            ..settings(algorithm, 32, &[("radius", 0.15)])
        };
        let mut effect = gpu.effect_with(&shaders, wanted);
        after_drop(&mut effect, SIZE, [16.5 / 64.0, 8.5 / 32.0], 1);
        let picture = shown(&gpu, &mut effect, SIZE);
        assert!((at(&picture, 16, 8)[1] - 1.0).abs() < 0.01 && at(&picture, 16, 23)[1] == 0.0);
        after_drop(&mut effect, SIZE, [0.9; 2], 5);
        let [sum, now, count, _] = at(&shown(&gpu, &mut effect, SIZE), 16, 8);
        assert!((sum - 1.0).abs() < 0.01 && now == 0.0 && count == 2.0, "{sum} {now} {count}");
    }
}

#[test]
fn remember_sees_what_a_look_sees() {
    let gpu = Gpu::new();
    let seen = "vec4(scene_at(p).xy, height_at(p) + normal_at(p).x + to_sun.x, caustics_at(p).g + water_at(p))";
    let look =
        format!("#pragma parameter wind \"Wind\" 0 0 2\nvec4 look(vec2 p) {{ return {seen}; }}");
    let (shaders, scene) =
        (remembering("", seen).with_file("looks/direct.glsl", &look), gpu.ramp(SIZE));
    let [remembered, direct] = ["own", "direct"].map(|look| {
        let wanted = Settings { show: look_values(&[("wind", 1.0)]), ..wanting(look) };
        let mut effect = gpu.effect_with(&shaders, wanted);
        effect.set_scene(scene.source());
        after_drop(&mut effect, SIZE, [0.3; 2], 12);
        gpu.picture(&mut effect, scene, glow::RGBA32F)
    });
    assert!(levels_apart(&remembered, &direct) < 0.1);
}

#[test]
fn the_memory_lives_through_edits_sizes_and_values_until_it_is_cleared() {
    let gpu = Gpu::new();
    let next = "memory_at(p) + vec4(p, 1, 1) * gain";
    let mut effect = gpu.effect_with(&remembering("", next), wanting("own"));
    run(&mut effect, SIZE, 2);
    let before = shown(&gpu, &mut effect, SIZE);
    assert_eq!(at(&before, 47, 7), [95.0 / 64.0, 15.0 / 32.0, 2.0, 2.0]);

    let wanted =
        Settings { show: look_values(&[("gain", 0.0)]), edges: Edges::Absorb, ..wanting("OWN") };
    effect.reload(&remembering("48", &format!("{next} * 2.0")), wanted).unwrap();
    for size in [[90, 90], [300, 50], SIZE] {
        run(&mut effect, size, 1);
    }
    let after = shown(&gpu, &mut effect, SIZE);
    assert!(levels_apart(&[at(&before, 47, 7)], &[at(&after, 47, 7)]) < 1.0);

    effect.calm();
    assert!(!effect.is_calm());
    assert_eq!(peak(shown(&gpu, &mut effect, SIZE).concat()), 0.0);
    effect.set_settings(wanting("own")).unwrap();
    run(&mut effect, SIZE, 2);
    effect.set_settings(wanting("twin")).unwrap();
    assert_eq!(peak(shown(&gpu, &mut effect, SIZE).concat()), 0.0, "it is the look's own");
}

#[test]
fn a_texel_that_is_discarded_keeps_its_value() {
    let gpu = Gpu::new();
    let code = "#pragma memory\nvec4 remember(vec2 p) { if (touch_at(p) < 0.01) discard; return vec4(1); }\n\
        vec4 look(vec2 p) { return memory_at(p); }";
    let mut effect =
        gpu.effect_with(&Shaders::built_in().with_file("looks/own.glsl", code), wanting("own"));
    effect.input().push_drop([0.5; 2]);
    for _ in 0..3 {
        run(&mut effect, SIZE, 1);
        assert_eq!(at(&shown(&gpu, &mut effect, SIZE), 32, 16), [1.0; 4]);
    }
}

#[test]
fn in_a_loop_each_round_counts_its_touches_alike() {
    let gpu = Gpu::new();
    let wanted = Settings { wind_period: Some(0.2), ..wanting("own") };
    let mut effect = gpu.effect_with(&remembering("", "vec4(touch_count())"), wanted);
    let counts = [(); 4].map(|()| {
        after_drop(&mut effect, SIZE, [0.5; 2], 5);
        let count = shown(&gpu, &mut effect, SIZE)[0][0];
        run(&mut effect, SIZE, 1);
        count
    });
    assert_eq!(counts, [1.0, 2.0, 1.0, 2.0]);
}

#[test]
fn a_nan_does_not_outlive_the_edit_that_made_it() {
    let gpu = Gpu::new();
    let bad = "vec4(uintBitsToFloat(uvec2(0x7fc00000u, 0x7f800000u) * uint(gain)), 5, 5)";
    let mut effect = gpu.effect_with(&remembering("", bad), wanting("own"));
    run(&mut effect, SIZE, 2);
    effect.reload(&remembering("", "memory_at(p) + 1.0"), wanting("own")).unwrap();
    run(&mut effect, SIZE, 1);
    assert_eq!(at(&shown(&gpu, &mut effect, SIZE), 5, 5), [1.0, 1.0, 6.0, 6.0]);
}

#[test]
fn the_memory_is_the_same_at_any_frame_rate_and_size() {
    let gpu = Gpu::new();
    let next = "carried_memory(p) + vec4(touch_at(p), flow_at(p).x, normal_at(p).y, 0.01 * time)";
    let pictures =
        [(60, SIZE), (20, SIZE), (144, [128, 64]), (1, [1000, 500])].map(|(fps, size)| {
            let wanted = Settings { show: look_values(&[("wind", 1.0)]), ..wanting("own") };
            let mut effect = gpu.effect_with(&remembering("", next), wanted);
            for _ in 0..fps {
                let feed = |step: oilwave::Step, input: &mut oilwave::EffectInput| {
                    input.push_path(
                        &[step.start, step.end].map(|it| [0.2 + 0.5 * it as f32, 0.4]),
                        1.0,
                    )
                };
                effect.advance(size, 1.0 / f64::from(fps), feed).unwrap();
                shown(&gpu, &mut effect, if fps > 60 { [16, 8] } else { SIZE });
            }
            shown(&gpu, &mut effect, SIZE)
        });
    assert!(peak(pictures[0].iter().map(|it| it[1])) > 0.01);
    assert!(pictures.iter().all(|it| *it == pictures[0]));
}

#[test]
fn carried_memory_keeps_a_line_that_plain_filtering_blurs_away() {
    let gpu = Gpu::new();
    let [carried, filtered] = ["carried_memory(p)", "memory_at(p - flow_at(p))"].map(|read| {
        let next = format!("time < 0.02 ? vec4(abs(p.x - 0.5) < 0.02) : {read}");
        let wanted =
            Settings { show: look_values(&[("wind", 2.0), ("flow_life", 0.5)]), ..wanting("own") };
        let mut effect = gpu.effect_with(&remembering("48", &next), wanted);
        run(&mut effect, SIZE, 150);
        let picture = shown(&gpu, &mut effect, SIZE);
        assert!(picture.iter().all(|it| (0.0..=1.0).contains(&it[0])));
        peak((34..64).map(|x| at(&picture, x, 16)[0]))
    });
    assert!(carried > 0.85 && filtered < 0.75, "{carried} {filtered}");
}

#[test]
fn the_water_is_calm_only_when_the_memory_has_stopped_changing() {
    let gpu = Gpu::new();
    let mut effect =
        gpu.effect_with(&remembering("", "min(memory_at(p) + 0.01, 1.0)"), wanting("own"));
    run(&mut effect, SIZE, 95);
    assert!(!gpu.is_calm(&mut effect, SIZE));
    run(&mut effect, SIZE, 40);
    assert!(gpu.is_calm(&mut effect, SIZE));
    effect.calm();
    assert!(!gpu.is_calm(&mut effect, SIZE));
}

#[test]
fn a_look_that_uses_none_of_this_compiles_none_of_it() {
    let gpu = Gpu::new();
    let breaks =
        |shaders: Shaders, name: &str| shaders.with_file(name, "#version 330 core\nnot GLSL");
    let flow = ["drag", "advect", "divergence", "restrict", "relax", "project"]
        .map(|it| format!("flow/{it}"));
    let passes = flow.iter().map(String::as_str).chain(["remember", "change", "keep_scene"]);
    let shaders =
        passes.fold(Shaders::built_in(), |it, name| breaks(it, &format!("simulation/{name}.frag")));
    let mut effect = gpu.effect_with(&shaders, wanting("clear"));
    effect
        .set_settings(Settings { show: look_values(&[("foam", 0.0)]), ..wanting("pond") })
        .unwrap();
    stroke(&mut effect, SIZE, [[0.2; 2], [0.8; 2]], 5);
    assert_eq!(Vec::from_iter(effect.views()), [View::Picture, View::Heights]);
    assert!(effect.set_settings(wanting("pond")).is_err());
    assert!(!Catalog::new(&shaders).look_parameters("clear").unwrap().has("flow_life"));
}

#[test]
fn a_shader_may_have_its_own_functions_of_these_names() {
    let gpu = Gpu::new();
    let code = "#define touch_at(p) 0.25\nvec2\nflow_at(vec2 p) { return vec2(0.5); }\n\
        float remember(float it) { return it; }\nconst float memory_at = 1.0;\n\
        vec4 look(vec2 p) { return vec4(flow_at(p), touch_at(p), remember(memory_at)); }";
    let mut effect =
        gpu.effect_with(&Shaders::built_in().with_file("looks/own.glsl", code), wanting("own"));
    assert_eq!(shown(&gpu, &mut effect, SIZE)[0], [0.5, 0.5, 0.25, 1.0]);
    assert_eq!(effect.views().count(), 2);
}

#[test]
fn a_mistake_about_the_memory_names_its_line_and_what_would_work() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(wanting("clear"));
    let (remember, look) = (
        "vec4 remember(vec2 p) { return vec4(p, p); }",
        "vec4 look(vec2 p) { return memory_at(p); }",
    );
    for (code, line, advice) in [
        (format!("{remember}\n{look}"), 2, "#pragma memory"),
        (format!("\n#pragma memory\n{look}"), 2, "vec4 remember(vec2 position)"),
        (format!("#pragma memory 99999\n{remember}\n{look}"), 1, "8 to 4096"),
        (format!("#pragma memory\n#pragma memory 64\n{remember}\n{look}"), 2, "keep one"),
        (format!("#pragma memory 2.5\n{remember}\n{look}"), 1, "#pragma memory 540"),
        (
            format!("#pragma memory\nfloat remember(vec2 p) {{ return 1.0; }}\n{look}"),
            2,
            "vec4 remember(vec2 position)",
        ),
    ] {
        let outcome =
            effect.reload(&Shaders::built_in().with_file("looks/own.glsl", &code), wanting("own"));
        let Err(Error::Shader(error)) = outcome else { panic!("{code}") };
        assert!(
            error.file.ends_with("own.glsl")
                && error.line == Some(line)
                && error.message.contains(advice),
            "{error}"
        );
    }
}

#[test]
fn each_view_shows_its_own_picture() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(wanting("ink"));
    stroke(&mut effect, SIZE, [[0.2; 2], [0.8; 2]], 10);
    let pictures = [View::Picture, View::Heights, View::Flow, View::Memory].map(|view| {
        effect.set_view(view);
        shown(&gpu, &mut effect, SIZE)
    });
    assert!((0..4).all(|a| (0..a).all(|b| levels_apart(&pictures[a], &pictures[b]) > 50.0)));
    effect.set_settings(wanting("clear")).unwrap();
    assert_eq!(effect.view(), View::Picture);
}

#[test]
fn the_manuals_ink_is_carried_on_after_the_finger_has_lifted() {
    let gpu = Gpu::new();
    let shaders = Shaders::built_in().with_file("looks/dye.glsl", manuals_example(3));
    let mut effect = gpu.effect_with(&shaders, wanting("dye"));
    stroke(&mut effect, SIZE, [[0.2, 0.5], [0.5, 0.5]], 20);
    let [lifted, later] = [0, 60].map(|steps| {
        run(&mut effect, SIZE, steps);
        let picture = shown(&gpu, &mut effect, SIZE);
        (0..64).rfind(|&x| (0..32).any(|y| at(&picture, x, y)[0] < 0.7)).unwrap()
    });
    assert!(later > lifted + 2, "{lifted} {later}");
}

#[test]
fn each_touch_lets_fall_the_next_ink() {
    let gpu = Gpu::new();
    let mut wanted = wanting("ink");
    let inks = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    wanted.show = look_values(&[("light", 0.0), ("threads", 0.0)]);
    wanted.resolution.max_cells = 5000;
    wanted
        .show
        .extend((1..).zip(inks).map(|(n, ink)| (format!("ink_{n}"), oilwave::Value::Color(ink))));
    let mut effect = gpu.effect(wanted);
    for x in [0.25, 0.5, 0.75] {
        after_drop(&mut effect, SIZE, [x, 0.5], 4);
    }
    let picture = shown(&gpu, &mut effect, SIZE);
    for (x, [r, g, b]) in [16, 32, 48].into_iter().zip(inks) {
        assert!(
            levels_apart(&[at(&picture, x, 16)], &[[r, g, b, 1.0]]) < 8.0,
            "{:?}",
            at(&picture, x, 16)
        );
    }
    assert!(levels_apart(&[at(&picture, 2, 2)], &[[1.0; 4]]) < 0.5);
}

#[test]
fn long_oil_stays_marbled_after_the_waves_have_gone_and_heals_in_a_minute_or_two() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(Settings { show: look_values(&[("wind", 0.0)]), ..wanting("oil") });
    let untouched = shown(&gpu, &mut effect, SIZE);
    stroke(&mut effect, SIZE, [[0.2, 0.3], [0.8, 0.6]], 40);
    let [soon, late] = [1, 15].map(|tens| {
        (0..tens).for_each(|_| run(&mut effect, SIZE, 600));
        let picture = shown(&gpu, &mut effect, SIZE);
        picture.iter().zip(&untouched).filter(|(a, b)| levels_apart(&[**a], &[**b]) > 12.0).count()
    });
    assert!(soon > 300 && late < 5, "{soon} {late}");
}

#[test]
fn long_the_hardest_gesture_churns_up_the_most_foam_and_it_dissolves() {
    let (gpu, size) = (Gpu::new(), [240, 135]);
    let wanted = Settings {
        look: "pond".to_owned(),
        show: look_values(&[("wind", 0.0)]),
        ..settings("water", 270, &[])
    };
    let mut effect = gpu.effect(wanted);
    effect.set_view(View::Memory);
    let mut foam_after = |gesture: &dyn Fn(&mut Effect)| {
        effect.calm();
        gesture(&mut effect);
        shown(&gpu, &mut effect, size).iter().filter(|it| it[0] - it[1] > 0.2).count()
    };
    let across = [[0.2, 0.5], [0.8, 0.5]];
    let [slow, brisk, hard] =
        [240, 70, 25].map(|steps| foam_after(&|it| stroke(it, size, across, steps)));
    let [tap, stamp] = [1.0, 3.0].map(|weight| {
        foam_after(&|it| {
            it.input().push_drop(Splash { position: [0.5; 2], weight, size: weight });
            run(it, size, 20);
        })
    });
    let left = foam_after(&|it| {
        stroke(it, size, across, 25);
        run(it, size, 480);
    });
    assert!(
        [slow, tap, left] == [0; 3] && hard > brisk && brisk > 50 && stamp > 50,
        "{slow} {brisk} {hard}, {tap} {stamp}, {left}"
    );
}
