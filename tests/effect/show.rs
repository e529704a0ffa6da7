//! What the water does to the picture.

use oilwave::{Settings, Splash, glow};

use crate::gpu::*;

#[test]
fn a_ramp_shows_the_offsets_of_the_formula_mirrored_at_the_border() {
    let gpu = Gpu::new();
    for grid in [[80, 45], [45, 80]] {
        let show = look_values(&[("distortion", 0.3), ("light", 0.0)]);
        let mut effect = gpu.effect(Settings {
            show,
            ..settings("classic", 45, &[("radius", 0.2), ("strength", -0.6)])
        });
        let heights = after_drop(&mut effect, grid, [0.06, 0.08], 3);
        // Three pixels to a cell, so that one of them is on its centre.
        let size = grid.map(|cells| cells * 3);
        let picture = gpu.picture(&mut effect, gpu.ramp(size), glow::RGBA32F);
        let mut mirrored = 0;
        for (x, y) in (0..grid[0]).flat_map(|x| (0..grid[1]).map(move |y| (x, y))) {
            let h = |dx, dy| {
                height(
                    &heights,
                    x.saturating_add_signed(dx).min(grid[0] - 1),
                    y.saturating_add_signed(dy).min(grid[1] - 1),
                )
            };
            let slope = [h(1, 0) - h(-1, 0), h(0, 1) - h(0, -1)];
            let length = (slope[0].powi(2) + slope[1].powi(2) + 1.0).sqrt();
            for i in 0..2 {
                let expected = [x, y][i] as f32 * 3.0 + 1.5 + slope[i] / length * 0.3 * 135.0;
                mirrored += usize::from(expected < -1.0);
                let found =
                    picture[((y * 3 + 1) * size[0] + x * 3 + 1) as usize][i] * size[i] as f32;
                assert!(
                    (found - expected.abs().max(0.5)).abs() < 0.03,
                    "cell {x}, {y}: {found} for {expected}"
                );
            }
        }
        assert!(mirrored > 0);
    }
}

#[test]
fn calm_water_returns_the_picture_bit_for_bit() {
    let gpu = Gpu::new();
    for size in [[1, 1], [333, 187], [4001, 37]] {
        let scene = gpu.noise(size, glow::RGBA8);
        let mut effect = gpu.effect(settings("classic", 8, &[]));
        assert_eq!(gpu.picture(&mut effect, scene, glow::RGBA8), gpu.read(scene));
        // Too light to move the water, but enough for every pixel to be shaded.
        for x in 0..=100 {
            effect.input().push_drop(Splash {
                position: [x as f32 / 100.0, 0.5],
                weight: 1e-12,
                size: 16.0,
            });
        }
        run(&mut effect, size, 1);
        assert!(!effect.is_calm());
        assert_eq!(
            levels_apart(&gpu.picture(&mut effect, scene, glow::RGBA8), &gpu.read(scene)),
            0.0,
            "{size:?}"
        );
    }
}

#[test]
fn each_light_shows_by_itself_and_none_shows_at_light_zero() {
    let gpu = Gpu::new();
    let size = [96, 96];
    let terms = ["glints", "shading", "sky", "caustics", "split"];
    let scene = gpu.noise(size, glow::RGBA8);
    let mut effect = gpu.effect(settings("toy", 96, &[("radius", 0.06)]));
    after_drop(&mut effect, size, [0.5; 2], 30);
    let mut picture = |light: f32, only: &str| {
        let mut show = look_values(&terms.map(|term| (term, f32::from(term == only))));
        show.insert("light".to_owned(), light.into());
        effect.set_settings(Settings { show, ..effect.settings().clone() }).unwrap();
        gpu.picture(&mut effect, scene, glow::RGBA8)
    };
    let unlit = picture(1.0, "");
    for term in terms {
        assert!(levels_apart(&picture(1.0, term), &unlit) > 8.0, "{term}");
    }
    let at_zero = picture(0.0, "");
    assert!(terms.iter().all(|term| picture(0.0, term) == at_zero));
}

#[test]
fn a_tap_reads_over_any_plain_colour_for_two_seconds() {
    let gpu = Gpu::new();
    let size = [270, 270];
    let scenes = [0.0, 0.5, 1.0].map(|grey| gpu.plain(size, glow::RGBA8, [grey, grey, grey, 1.0]));
    for algorithm in ["classic", "toy", "water"] {
        let mut effect =
            gpu.effect(Settings { algorithm: algorithm.to_owned(), ..Settings::default() });
        effect.input().push_drop([0.5; 2]);
        for (steps, least_pixels) in [(18, 300), (102, 1000)] {
            run(&mut effect, size, steps);
            for scene in scenes {
                let (picture, calm) =
                    (gpu.picture(&mut effect, scene, glow::RGBA8), gpu.read(scene));
                let changed = picture
                    .iter()
                    .zip(calm)
                    .filter(|(a, b)| levels_apart(&[**a], &[*b]) > 16.0)
                    .count();
                assert!(changed > least_pixels, "{algorithm} after {steps}: {changed}");
            }
        }
    }
}

#[test]
fn large_cells_show_no_facets() {
    let gpu = Gpu::new();
    let size = [384, 384];
    let show = look_values(&[("light", 0.0)]);
    let mut effect = gpu.effect(Settings {
        show,
        ..settings("classic", 24, &[("radius", 0.2), ("strength", 0.05)])
    });
    after_drop(&mut effect, size, [0.5; 2], 2);
    let row: Vec<_> = gpu.picture(&mut effect, gpu.ramp(size), glow::RGBA32F)[192 * 384..]
        [112..272]
        .iter()
        .map(|pixel| pixel[0])
        .collect();
    // With bilinear slopes, all of the bending would be in the creases between cells.
    let bends: Vec<_> = row.windows(9).map(|run| (run[0] - 2.0 * run[4] + run[8]).abs()).collect();
    let highest = peak(bends.clone());
    let straight = bends.iter().filter(|&&bend| bend < 0.02 * highest).count();
    assert!(straight < bends.len() / 6, "{straight}");
}
