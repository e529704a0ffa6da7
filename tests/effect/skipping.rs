//! Skipping flat water changes no pixel and no height.

use oilwave::{Detail, Edges, Mask, Settings, Shaders, Splash, glow};

use crate::gpu::*;

const CLEAR: &str = include_str!("../../glsl/looks/clear.glsl");
const WIND: &str = "#pragma parameter wind \"Wind\" 0 0 2\n";

/// The end of a look that has the bent scene in `c`, and a word of why it runs everywhere over a
/// still scene and over a moving one. Each is tried with a `FAINT_SLOPE` too.
const LOOKS: [(&str, [&str; 2]); 22] = [
    ("", ["", ""]),
    ("if (normal_at(p) != vec2(0) || height_at(p) != 0.0) c = vec4(1, 0, 0, 1);", ["", ""]),
    ("c += 2000.0 * height_at(p) + 300.0 * curvature_at(p);", ["", ""]),
    ("c += 1e4 * fwidth(normal_at(p).x);", ["", ""]),
    ("c *= cos(300.0 * height_at(p));", ["", ""]),
    ("c.rgb += (1.0 - water_at(p + vec2(0.05, 0))) * abs(height_at(p));", ["", ""]),
    (
        "\n#ifdef HAS_MASK\nc += curvature_at(p);\n#endif\n#ifdef HAS_WIND\nc += height_at(p);\n#endif\n",
        ["", ""],
    ),
    ("\n#ifndef GENTLE_WAVES\nc += 9.0 * height_at(p);\n#endif\n", ["", ""]),
    ("\n#ifdef HAS_MASK\nc += normal_at(p + vec2(0.3, 0)).x;\n#endif\n", ["", ""]),
    ("c *= vec4(1, 0.8, 0.6, 1);", ["", "change flat water"]),
    ("c = refracted_scene(p + 0.3 * normal_at(p));", ["", ""]),
    ("if (ivec2(gl_FragCoord.xy) == ivec2(101, 77)) c = vec4(1);", ["", "change flat water"]),
    ("if (ivec3(c.rgb * 255.5) == ivec3(12, 34, 56)) c = vec4(1);", ["", "change flat water"]),
    ("c += normal_at(p + vec2(0.3, -0.2)).x;", ["away"; 2]),
    ("c += normal_at(1.0 - p).x * height_at(p);", ["away"; 2]),
    ("c += height_at(p + 0.3 * normal_at(p));", ["away"; 2]),
    ("if (distance(p, vec2(0.4)) < 0.01) c += height_at(p.yx);", ["away"; 2]),
    ("c += texture(surface, p.yx) - 0.5;", ["away"; 2]),
    ("c.xy += once;", ["away"; 2]),
    ("c.rgb += caustics_at(p) * height_at(p);", ["caustics"; 2]),
    ("if (time > 0.5) c *= 0.5;", ["reads `time`"; 2]),
    ("if (p.x < 0.2) discard;", ["discards"; 2]),
];

const WAVE: &str = "0.96 * (around(1.0) / 2.0 - p)";

/// What an algorithm returns, with `W` for an ordinary wave, and why it runs everywhere.
const ALGORITHMS: [(&str, &str); 15] = [
    ("0.99 * neighbour(3, 0).x", ""),
    ("0.99 * neighbour(0, -1).x", ""),
    (
        "0.95 * ((neighbour(7, 0) + neighbour(-7, 0) + neighbour(0, 2) + neighbour(0, -2)).x / 2.0 - p)",
        "",
    ),
    ("clamp(0.3 * around(1.0), -1.0, 1.0)", ""),
    ("clamp(h * (abs(h) > 1e-4 ? 3.0 : 1.05), -0.5, 0.5)", ""),
    ("W * (position.x < 0.5 ? 1.0 : 0.9)", ""),
    ("clamp(W * (1.0 + 0.3 * step(0.7, time)), -1.0, 1.0)", ""),
    ("W + (is_water(ivec2(1, 0)) ? 0.0 : 0.01)", ""),
    ("h == 0.0 ? W : 0.9 * W + 0.02 * neighbour(40, 0).x", ""),
    ("0.9 * W + 0.02 * neighbour(40, 0).x", "cells away"),
    ("W + (time > 0.5 && position.x < 0.1 ? 0.01 : 0.0)", "reads `time`"),
    ("W + (ivec2(position * cells) == ivec2(7, 9) ? 0.1 : 0.0)", "from flat water"),
    ("0.9 * W + 0.05 * dFdx(neighbour(1, 0).x)", "from flat water"),
    ("min(1.1 * h + 1e-9 * position.x, 0.5)", "from flat water"),
    ("0.5 * h + 0.4 * texture(field, 1.0 - position).r", "reads `field`"),
];

/// The shipped shaders, and the awkward ones by their numbers.
fn awkward_shaders(look: usize, algorithm: usize) -> Shaders {
    let mut shaders = Shaders::built_in()
        .with_file("looks/windy.glsl", &format!("{WIND}{CLEAR}"))
        .with_file("algorithms/jelly.glsl", manuals_example(2));
    let (body, returned) = (LOOKS[look].0, ALGORITHMS[algorithm].0.replace('W', WAVE));
    let once = if body.contains("once") { "vec2 once = normal_at(vec2(0.3));" } else { "" };
    let code = format!(
        "{WIND}{once}\nvec4 look(vec2 p) {{ vec4 c = scene_at(p + 0.05 * normal_at(p)); {body} return c; }}"
    );
    let options = format!("#define FAINT_SLOPE 0.003\n#define SMOOTH_WAVES {}\n", look % 3);
    shaders = shaders
        .with_file("looks/odd.glsl", &code)
        .with_file("looks/faint.glsl", &(options + &code));
    shaders.with_file(
        "algorithms/odd.glsl",
        &format!("float spread(float h, float p) {{ return {returned}; }}"),
    )
}

/// Plays a random performance with and without skipping. Gives the share of the frames in which
/// both shaders could be skipped.
fn perform(gpu: &Gpu, seed: u64) -> f32 {
    let mut random = fastrand::Rng::with_seed(seed);
    let shaders = awkward_shaders(seed as usize % LOOKS.len(), seed as usize % ALGORITHMS.len());
    let shipped_look = ["clear", "clear", "windy", "pond", "oil"][seed as usize % 5];
    let shipped_algorithm =
        ["classic", "toy", "water", "jelly", "lake", "classic", "water"][seed as usize % 7];
    let (cells, size) =
        [(100, [400, 200]), (96, [330, 131]), (64, [600, 330]), (90, [170, 180]), (120, [160, 90])]
            [random.usize(..5)];
    let scenes = [0, 1].map(|shift| {
        gpu.canvas(size, glow::RGBA8, |x, y| match (x + 7 * shift) % 61 {
            5 => [12.0, 34.0, 56.0, 255.0].map(|level| level / 255.0),
            x => [0.3 + 0.4 * (x / 3 % 2) as f32, 0.7 - 0.4 * (y / 5 % 2) as f32, 0.9, 1.0],
        })
    });
    let islands = Mask::new([9, 7], [(); 63].map(|()| if random.u8(..8) == 0 { 0 } else { 255 }));
    let bars = Mask::new([1, 1], [255]).unwrap().placed([0.2, 0.0, 0.6, 1.0]);
    let masks = [None, None, Some(islands.unwrap()), Some(bars.unwrap())];

    let detail = if seed % 5 < 2 { Detail::Low } else { Detail::High };
    let mut wanted =
        Settings { detail, edges: Edges::ALL[random.usize(..2)], ..settings("odd", cells, &[]) };
    wanted
        .algorithms
        .insert(shipped_algorithm.to_owned(), values(&[("atten", 0.9 + 0.08 * random.f32())]));
    let mut effects = [true, false].map(|skips| {
        let mut effect = gpu.effect_with(&shaders, wanted.clone());
        effect.set_skipping(skips);
        effect.set_settling(seed.is_multiple_of(3).then_some(0.6));
        effect
    });
    let (is_still, mut mask, mut skipped) = (random.bool(), random.usize(..4), 0);
    const FRAMES: u32 = 48;
    for frame in 0..FRAMES {
        // Changes are made while paused.
        let is_changed = frame % 4 == 0;
        match random.u8(..8) {
            _ if frame % 16 == 0 => {
                wanted.look = ["faint", "odd", shipped_look]
                    [(frame / 16 + seed as u32) as usize % 3]
                    .to_owned()
            }
            _ if !is_changed => {}
            0..=2 => {
                wanted.algorithm =
                    ["odd", shipped_algorithm][usize::from(wanted.algorithm == "odd")].to_owned()
            }
            3 => mask = random.usize(..4),
            4 => wanted.show = look_values(&[("wind", f32::from(random.bool()))]),
            5 => wanted.show = look_values(&[("light", 0.0), ("distortion", 0.35), ("wind", 0.0)]),
            _ => effects.iter_mut().for_each(Effect::calm),
        }
        let [from, to] = [(); 2].map(|()| [random.f32(), random.f32()]);
        let (push, weight) = (random.u8(..12), 10f32.powf(random.f32() * 5.0 - 4.5));
        let elapsed = if is_changed { 0.0 } else { 0.25 * random.f64().powi(2) };
        let scene = scenes[if is_still { 0 } else { frame as usize % 2 }].source();
        let source = if is_still { scene.with_revision(1) } else { scene };
        let [quick, full] = effects.each_mut().map(|effect| {
            effect.set_settings(wanted.clone()).unwrap();
            effect.set_mask(masks[mask].clone()).unwrap();
            match push {
                0 => effect.input().push_path(&[from, to], weight),
                1..=3 => effect.input().push_drop(Splash { position: from, weight, size: 1.0 }),
                _ => {}
            }
            effect.advance(size, elapsed, |_, _| {}).unwrap();
            let target = gpu.plain(size, glow::RGBA8, [0.3; 4]);
            effect.frame(source, target.target(), 0.0).unwrap();
            (effect.heights(), gpu.read(target))
        });
        let levels = levels_apart(&quick.1, &full.1);
        assert!(quick.0 == full.0, "seed {seed}, frame {frame}: other heights with {wanted:?}");
        assert!(
            levels == 0.0,
            "seed {seed}, frame {frame}: {levels} levels with {size:?}, mask {mask}, {wanted:?}"
        );
        skipped += u32::from(effects[0].runs_everywhere().is_empty());
    }
    skipped as f32 / FRAMES as f32
}

#[test]
fn long_skipping_changes_no_pixel_and_no_height() {
    let seeds =
        if std::env::var_os("OILWAVE_FUZZ").is_some() { 330 } else { 2 * LOOKS.len() as u64 };
    let skipped = (0..seeds).map(|seed| perform(&Gpu::new(), seed)).sum::<f32>() / seeds as f32;
    println!("both shaders could be skipped in {:.0}% of the frames", 100.0 * skipped);
    assert!(skipped > 0.25);
}

#[test]
fn a_faint_wave_that_grows_shows_at_once() {
    let (gpu, size) = (Gpu::new(), [200, 200]);
    let wanted = Settings { look: "faint".to_owned(), ..settings("odd", 100, &[]) };
    let [quick, full] = [true, false].map(|skips| {
        let mut effect = gpu.effect_with(&awkward_shaders(1, 4), wanted.clone());
        effect.set_skipping(skips);
        effect.input().push_drop(Splash { position: [0.4; 2], weight: 4e-5, size: 2.0 });
        let frame = |_| {
            run(&mut effect, size, 1);
            let picture =
                gpu.picture(&mut effect, gpu.plain(size, glow::RGBA8, [0.0; 4]), glow::RGBA8);
            assert!(!effect.is_calm());
            picture.iter().filter(|pixel| pixel[0] == 1.0).count()
        };
        Vec::from_iter((0..30).map(frame))
    });
    assert!(quick == full && quick[15] == 0 && quick[29] > 100, "{quick:?} {full:?}");
}

fn why_everywhere(gpu: &Gpu, effect: &mut Effect, is_still: bool) -> String {
    let [scene, target] = [(); 2].map(|()| gpu.plain([8, 8], glow::RGBA8, [0.5; 4]));
    let source = if is_still { scene.source().with_revision(1) } else { scene.source() };
    effect.frame(source, target.target(), 0.0).unwrap();
    effect.runs_everywhere().concat()
}

#[test]
fn long_a_shader_runs_everywhere_only_for_a_reason_that_is_named() {
    let gpu = Gpu::new();
    let check = |why: String, reason: &str, code: &str| {
        assert!(why.contains(reason) && why.is_empty() == reason.is_empty(), "{code}: {why}");
    };
    for (index, (body, reasons)) in LOOKS.into_iter().enumerate() {
        let wanted = Settings { look: "odd".to_owned(), ..settings("classic", 8, &[]) };
        let mut effect = gpu.effect_with(&awkward_shaders(index, 0), wanted);
        check(why_everywhere(&gpu, &mut effect, true), reasons[0], body);
        check(why_everywhere(&gpu, &mut effect, false), reasons[1], body);
    }
    for (index, (body, reason)) in ALGORITHMS.into_iter().enumerate() {
        let mut effect = gpu.effect_with(&awkward_shaders(0, index), settings("odd", 8, &[]));
        check(why_everywhere(&gpu, &mut effect, true), reason, body);
    }
}

#[test]
fn clear_and_an_edit_of_it_are_skipped_over_any_scene_and_an_edited_pass_is_named() {
    let gpu = Gpu::new();
    let edited = CLEAR.replace("0.97, 0.9)", "0.5, 0.2)");
    assert_ne!(edited, CLEAR);
    let mut effect = gpu.effect_with(
        &Shaders::built_in().with_file("looks/edited.glsl", &edited),
        Settings::default(),
    );
    for (algorithm, look, light) in
        [("classic", "clear", 0.0), ("toy", "edited", 1.0), ("water", "clear", 1.0)]
    {
        for (edges, mask) in
            [(Edges::Reflect, None), (Edges::Absorb, Mask::new([2, 1], [0, 255]).ok())]
        {
            // Softpipe's compiler cannot show how far `water` reads once there is land.
            let is_softpipe = std::env::var("GALLIUM_DRIVER").is_ok_and(|it| it == "softpipe");
            if is_softpipe && algorithm == "water" && mask.is_some() {
                continue;
            }
            let (look, show) = (look.to_owned(), look_values(&[("light", light)]));
            effect
                .set_settings(Settings { look, edges, show, ..settings(algorithm, 8, &[]) })
                .unwrap();
            effect.set_mask(mask).unwrap();
            assert_eq!(why_everywhere(&gpu, &mut effect, false), "", "{:?}", effect.settings());
        }
    }
    let shape = format!("{}const int EDITED = 1;", include_str!("../../glsl/include/shape.glsl"));
    effect
        .reload(
            &Shaders::built_in().with_file("include/shape.glsl", &shape),
            settings("toy", 8, &[]),
        )
        .unwrap();
    let why = why_everywhere(&gpu, &mut effect, true);
    assert!(
        why.starts_with("The look clear runs everywhere") && why.ends_with("shape.glsl is edited."),
        "{why}"
    );
}

#[test]
fn water_comes_to_rest_and_says_so_even_if_the_algorithm_runs_everywhere() {
    let gpu = Gpu::new();
    let click =
        format!("{}const int EDITED = 1;", include_str!("../../glsl/simulation/click.frag"));
    for shaders in
        [Shaders::built_in(), Shaders::built_in().with_file("simulation/click.frag", &click)]
    {
        let mut effect =
            gpu.effect_with(&shaders, settings("classic", 32, &[("atten", 0.9), ("radius", 0.1)]));
        after_drop(&mut effect, [64, 64], [0.5; 2], 30);
        assert!(!gpu.is_calm(&mut effect, [64, 64]));
        run(&mut effect, [64, 64], 400);
        assert!(!effect.is_calm(), "the flat water has yet to be drawn");
        assert!(gpu.is_calm(&mut effect, [64, 64]) && peak(effect.heights().values) == 0.0);
        effect.input().push_drop([0.5; 2]);
        assert!(!effect.is_calm());
    }
}
