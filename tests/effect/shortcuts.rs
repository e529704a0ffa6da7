//! Skipping calm water must not show.

use oilwave::{Edges, Mask, Settings, Shaders, Splash, glow};

use crate::gpu::*;

const CLEAR: &str = include_str!("../../glsl/looks/clear.glsl");

/// The same shaders, which now read the time to no effect, and so run everywhere.
fn everywhere(shaders: Shaders) -> Shaders {
    let spread = include_str!("../../glsl/spread.frag")
        .replace("here.y);\n#ifdef", "here.y) + step(1e9, time);\n#ifdef");
    let show = include_str!("../../glsl/water_wave_show.frag")
        .replace("look(position))", "look(position)) + step(1e9, time)");
    shaders.with_file("spread.frag", &spread).with_file("water_wave_show.frag", &show)
}

/// Plays a random script with and without shortcuts. Gives the greatest difference in levels, and
/// why the shaders ran everywhere all the same.
fn compare(
    gpu: &Gpu,
    shaders: Shaders,
    wanted: &Settings,
    size: [u32; 2],
    seed: u64,
) -> (f32, String) {
    let mut random = fastrand::Rng::with_seed(seed);
    // Edges as sharp as a photo's, every few pixels. In 8 bits, the filter's own rounding would count.
    let scene = gpu.canvas(size, glow::RGBA32F, |x, y| {
        [0.3 + 0.4 * (x / 3 % 2) as f32, 0.7 - 0.4 * (y / 5 % 2) as f32, 0.9, 1.0]
    });
    let source =
        if seed.is_multiple_of(2) { scene.source() } else { scene.source().with_revision(1) };
    let mask =
        Mask::new([9, 7], [(); 63].map(|()| if random.u8(..8) == 0 { 0 } else { 255 })).unwrap();
    let has_mask = seed / 6 % 2 == 1;
    let mut effects = [shaders.clone(), everywhere(shaders)].map(|shaders| {
        let mut effect =
            unsafe { Effect::with_shaders(gpu.context.glow().clone(), &shaders, wanted.clone()) }
                .unwrap();
        effect.set_mask(has_mask.then(|| mask.clone())).unwrap();
        effect
    });
    let (mut worst, target) = (0.0_f32, gpu.plain(size, glow::RGBA32F, [0.3; 4]));
    for round in 0..12 {
        let [from, to] = [(); 2].map(|()| [random.f32(), random.f32()]);
        let (kind, weight) = (random.u8(..4), 10f32.powf(random.f32() * 3.0 - 2.5));
        let elapsed = random.f64() * if round < 6 { 0.2 } else { 0.9 };
        let [quick, full] = effects.each_mut().map(|effect| {
            match kind {
                _ if round < 2 => {}
                0 => effect.input().push_path(&[from, to], weight),
                1 | 2 => effect.input().push_drop(Splash { position: from, weight, size: 1.0 }),
                _ => {}
            }
            effect.advance(size, elapsed, |_, _| {}).unwrap();
            effect.frame(source, target.target(), 0.0).unwrap();
            gpu.read(target)
                .into_iter()
                .map(|pixel| pixel.map(|it| it.clamp(0.0, 1.0)))
                .collect::<Vec<_>>()
        });
        // A look that reaches the middle of an island jumps to its other shore, so there the least
        // rounding shows.
        let spared = if has_mask { quick.len() / 2000 } else { 0 };
        let mut levels: Vec<_> =
            quick.iter().zip(full).map(|(a, b)| levels_apart(&[*a], &[b])).collect();
        worst = worst.max(*levels.select_nth_unstable_by(spared, |a, b| b.total_cmp(a)).1);
    }
    assert_eq!(effects[1].runs_everywhere().len(), 2);
    (worst, effects[0].runs_everywhere().concat())
}

#[test]
fn long_random_scripts_look_the_same_with_and_without_shortcuts() {
    let gpu = Gpu::new();
    let mut worst = 0.0_f32;
    for seed in 0..if std::env::var_os("OILWAVE_FUZZ").is_some() { 240 } else { 36 } {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = [[400, 130], [700, 560], [150, 100]][random.usize(..3)];
        let algorithm = ["classic", "toy", "water"][seed as usize % 3];
        let material = [
            ("atten", [0.9, 0.962, 0.995][random.usize(..3)]),
            ("radius", 0.006 + 0.04 * random.f32()),
        ];
        let unlit = values(&[("light", 0.0), ("distortion", [0.06, 0.35][random.usize(..2)])]);
        let wanted = Settings {
            edges: Edges::ALL[seed as usize / 3 % 2],
            show: if random.bool() { unlit } else { values(&[]) },
            ..settings(algorithm, 130, &material)
        };
        let (levels, why) = compare(&gpu, Shaders::built_in(), &wanted, size, seed);
        assert!(levels < 1.0 && why.is_empty(), "seed {seed}: {levels} levels, {why}, {wanted:?}");
        worst = worst.max(levels);
    }
    println!("at worst {worst:.3} levels");
}

#[test]
fn awkward_looks_are_within_a_level_of_running_them_everywhere() {
    let gpu = Gpu::new();
    let bent = "scene_at(p + 0.05 * normal_at(p))";
    let cases = [
        (bent.to_owned(), ""),
        (format!("{bent} * vec4(1, 0.8, 0.6, 1)"), "changes calm water"),
        (
            format!("ivec2(gl_FragCoord.xy) == ivec2(201, 77) ? vec4(1) : {bent}"),
            "changes calm water",
        ),
        (
            "scene_at(p).r > 0.6 && p.x > 0.9 ? vec4(0) : scene_at(p)".to_owned(),
            "changes calm water",
        ),
        ("scene_at(p + 0.05 * normal_at(p + vec2(0.3, -0.2)))".to_owned(), ""),
        ("scene_at(p + 0.05 * normal_at(1.0 - p))".to_owned(), ""),
        ("scene_at(p) + height_at(p + 0.3 * normal_at(p))".to_owned(), ""),
        ("scene_at(p) + 2000.0 * height_at(p)".to_owned(), ""),
        ("scene_at(p) + 300.0 * curvature_at(p) * height_at(p)".to_owned(), ""),
        ("scene_at(p) + (texture(surface, p.yx) - 32768.0 / 65535.0)".to_owned(), "by itself"),
        ("scene_at(p) * cos(300.0 * height_at(p))".to_owned(), ""),
        ("scene_at(p + once)".to_owned(), "global variable"),
        (format!("time > 2.0 ? vec4(0.5) : {bent}"), "reads `time`"),
    ];
    for (body, reason) in cases {
        let global = if body.contains("once") { "vec2 once = normal_at(vec2(0.3));" } else { "" };
        let shaders = Shaders::built_in().with_file(
            "looks/odd.glsl",
            &format!("{global} vec4 look(vec2 p) {{ return {body}; }}"),
        );
        let wanted =
            Settings { look: "odd".to_owned(), ..settings("classic", 100, &[("atten", 0.93)]) };
        for seed in [2, 3] {
            let (levels, why) = compare(&gpu, shaders.clone(), &wanted, [320, 120], seed);
            // What it makes of a still scene is kept.
            let reason = if seed == 3 && reason.contains("calm") { "" } else { reason };
            assert!(
                levels < 1.0 && why.contains(reason) && why.is_empty() == reason.is_empty(),
                "{body}: {levels} levels, {why}"
            );
        }
    }
}

#[test]
fn awkward_algorithms_are_within_a_level_of_running_them_everywhere() {
    let gpu = Gpu::new();
    let wave = "0.95 * (around(1.0) / 2.0 - p)";
    let far = "neighbour(3, 0).x + neighbour(-3, 0).x + neighbour(0, 3).x + neighbour(0, -3).x";
    let cases = [
        (manuals_example(2).to_owned(), ""),
        (format!("0.95 * (({far}) / 2.0 - p)"), ""),
        (format!("0.9 * {wave} + 0.02 * neighbour(40, 0).x"), ""),
        (format!("{wave} + (time > 2.0 && position.x < 0.1 ? 0.01 : 0.0)"), "reads `time`"),
        (
            format!("{wave} + (ivec2(position * cells) == ivec2(7, 9) ? 0.1 : 0.0)"),
            "from flat water",
        ),
        ("0.5 * h + 0.4 * texture(field, 1.0 - position).r".to_owned(), "by itself"),
        ("clamp(0.3 * around(1.0), -1.0, 1.0)".to_owned(), "grow"),
    ];
    for (body, reason) in cases {
        let text = if body.contains("spread") {
            body.clone()
        } else {
            format!("float spread(float h, float p) {{ return {body}; }}")
        };
        let shaders = Shaders::built_in().with_file("algorithms/odd.glsl", &text);
        let (levels, why) = compare(&gpu, shaders, &settings("odd", 100, &[]), [320, 120], 2);
        assert!(
            levels < 1.0 && why.contains(reason) && why.is_empty() == reason.is_empty(),
            "{body}: {levels} levels, {why}"
        );
    }
}

#[test]
fn an_edit_of_clear_is_skipped_like_clear_and_an_edit_of_another_pass_is_named() {
    let gpu = Gpu::new();
    let surface = include_str!("../../glsl/surface.frag").replace("shape.w)", "shape.w + 0.0)");
    let edited = CLEAR.replace("0.97, 0.9)", "0.5, 0.2)");
    assert_ne!(edited, CLEAR);
    for (file, text, reason) in [
        ("looks/clear.glsl", edited, ""),
        ("surface.frag", surface, "The look clear runs everywhere: surface.frag is edited."),
    ] {
        let (levels, why) = compare(
            &gpu,
            Shaders::built_in().with_file(file, &text),
            &settings("toy", 60, &[]),
            [160, 90],
            2,
        );
        assert!(levels < 1.0 && why == reason, "{levels} levels, {why}");
    }
}

#[test]
fn water_comes_to_rest_and_says_so_even_if_the_algorithm_runs_everywhere() {
    let gpu = Gpu::new();
    let click = format!("{}const int EDITED = 1;", include_str!("../../glsl/click.frag"));
    for shaders in [Shaders::built_in(), Shaders::built_in().with_file("click.frag", &click)] {
        let wanted = settings("classic", 32, &[("atten", 0.9), ("radius", 0.1)]);
        let mut effect = gpu.effect(wanted.clone());
        effect.reload(&shaders, wanted).unwrap();
        after_drop(&mut effect, [64, 64], [0.5; 2], 30);
        assert!(!gpu.is_calm(&mut effect, [64, 64]));
        run(&mut effect, [64, 64], 400);
        assert!(!effect.is_calm(), "the flat water has yet to be drawn");
        assert!(gpu.is_calm(&mut effect, [64, 64]) && peak(effect.heights().values) == 0.0);
        effect.input().push_drop([0.5; 2]);
        assert!(!effect.is_calm());
    }
}
