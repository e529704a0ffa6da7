//! Skipping calm water must not show.

use oilwave::{Edges, Mask, Settings, Shaders, Splash, glow};

use crate::gpu::*;

/// Shaders that do the same but are not recognised, and so run everywhere.
fn unrecognised() -> Shaders {
    let edited = |text: &str| format!("{text}\nconst int EDITED = 1;\n");
    Shaders::built_in()
        .with_file("spread.frag", &edited(include_str!("../../glsl/spread.frag")))
        .with_file("water_wave_show.frag", &edited(include_str!("../../glsl/water_wave_show.frag")))
}

#[test]
fn long_random_scripts_look_the_same_with_and_without_shortcuts() {
    let gpu = Gpu::new();
    let seeds = if std::env::var_os("OILWAVE_FUZZ").is_some() { 240 } else { 36 };
    let (mut worst_offset, mut worst_colour) = (0.0_f32, 0.0_f32);
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = [[400, 130], [700, 560], [150, 100]][random.usize(..3)];
        let algorithm = ["classic", "toy", "water"][seed as usize % 3];
        let material = [
            ("atten", [0.9, 0.962, 0.995][random.usize(..3)]),
            ("radius", 0.006 + 0.04 * random.f32()),
        ];
        let is_lit = random.bool();
        // Light is compared on a plain colour, where offsets do not show, and offsets with no light.
        let show = if is_lit {
            values(&[])
        } else {
            values(&[("light", 0.0), ("distortion", [0.06, 0.35, 1.0][random.usize(..3)])])
        };
        let wanted = Settings {
            edges: Edges::ALL[seed as usize / 3 % 2],
            show,
            ..settings(algorithm, 130, &material)
        };
        let scene = if is_lit {
            gpu.plain(size, glow::RGBA32F, [0.9, 0.5, 0.1, 1.0])
        } else {
            gpu.ramp(size)
        };
        let mask = Mask::new([9, 7], [(); 63].map(|()| if random.u8(..8) == 0 { 0 } else { 255 }))
            .unwrap();
        let mut effects = [Shaders::built_in(), unrecognised()].map(|shaders| {
            let mut effect = gpu.effect(wanted.clone());
            effect.reload(&shaders, wanted.clone()).unwrap();
            effect.set_mask((seed / 6 % 2 == 1).then(|| mask.clone())).unwrap();
            effect
        });
        for round in 0..12 {
            let [from, to] = [(); 2].map(|()| [random.f32(), random.f32()]);
            let (kind, weight, elapsed) =
                (random.u8(..4), 10f32.powf(random.f32() * 3.0 - 2.5), random.f64() * 0.9);
            let [quick, full] = effects.each_mut().map(|effect| {
                match kind {
                    0 => effect.input().push_path(&[from, to], weight),
                    1 => effect.input().push_drop(Splash { position: from, weight, size: 1.0 }),
                    _ => {}
                }
                effect.advance(size, elapsed, |_, _| {}).unwrap();
                gpu.picture(effect, scene, glow::RGBA32F)
            });
            if is_lit {
                worst_colour = worst_colour.max(levels_apart(&quick, &full));
            } else {
                let at_1080p = |i: usize| size[i] as f32 * 1080.0 / size[1] as f32;
                let offsets = quick
                    .iter()
                    .zip(&full)
                    .map(|(a, b)| ((a[0] - b[0]) * at_1080p(0)).hypot((a[1] - b[1]) * at_1080p(1)));
                worst_offset = worst_offset.max(peak(offsets));
            }
            assert!(
                worst_offset < 0.25 && worst_colour < 1.0,
                "seed {seed} round {round}: {worst_offset} px, {worst_colour} levels, {wanted:?}"
            );
        }
    }
    println!("at worst {worst_offset:.3} px and {worst_colour:.3} levels");
    assert!(worst_offset > 0.0 && worst_colour > 0.0);
}

#[test]
fn water_comes_to_rest_and_says_so_even_with_an_edited_algorithm() {
    let gpu = Gpu::new();
    for shaders in [Shaders::built_in(), unrecognised()] {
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
