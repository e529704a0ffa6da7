//! How the water behaves.

use oilwave::{Edges, Heights, Mask, Settings, Splash, glow};

use crate::gpu::*;

const WIDE: [u32; 2] = [160, 90];
const SQUARE: [u32; 2] = [100, 100];

/// The heights after a pointer has crossed the middle in `steps`, reporting `reports` times a step.
fn drag(gpu: &Gpu, steps: u32, reports: u32) -> Heights {
    let mut effect =
        gpu.effect(Settings { splash: 0.0, ..settings("classic", 90, &[("reach", 0.01)]) });
    for report in 0..=steps * reports {
        effect.input().pointer(0, [0.1 + 0.8 * report as f32 / (steps * reports) as f32, 0.5]);
        if report > 0 && report % reports == 0 {
            run(&mut effect, WIDE, 1);
        }
    }
    run(&mut effect, WIDE, 1);
    effect.heights()
}

#[test]
fn fast_drag_leaves_no_gaps_and_no_stairs() {
    let heights = drag(&Gpu::new(), 4, 1);
    let ridge: Vec<_> = (24..136).map(|x| height(&heights, x, 45)).collect();
    assert!(ridge.iter().all(|&h| h > 0.3), "{ridge:?}");
    assert!(peak(ridge.windows(2).map(|pair| pair[1] - pair[0])) < 0.02, "{ridge:?}");
}

#[test]
fn the_wake_is_the_same_at_any_report_rate() {
    let gpu = Gpu::new();
    for steps in [4, 200] {
        let error = relative_error(
            &drag(&gpu, steps, 16).values,
            drag(&gpu, steps, 1).values.into_iter().map(f64::from),
        );
        assert!(error < 5e-3, "{steps} steps: {error}");
    }
}

#[test]
fn two_hundred_pointers_all_land_in_the_next_step() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(settings("toy", 90, &[]));
    let cell = |id: u32| [id % 20 * 8 + 4, id / 20 * 9 + 4];
    for id in 0..200 {
        effect
            .input()
            .pointer(id.into(), [0, 1].map(|i| (cell(id)[i] as f32 + 0.5) / WIDE[i] as f32));
    }
    run(&mut effect, WIDE, 1);
    let heights = effect.heights();
    assert!((0..200).map(cell).all(|[x, y]| height(&heights, x, y).abs() > 1.0));
}

#[test]
fn the_smallest_drop_ripples_wherever_it_lands() {
    let gpu = Gpu::new();
    let mut random = fastrand::Rng::with_seed(4);
    for (algorithm, cells) in [("classic", 270), ("toy", 8), ("water", 70)] {
        let mut effect = gpu.effect(settings(algorithm, cells, &[("radius", 0.002)]));
        let anywhere = [(); 6].map(|()| [random.f32(), random.f32()]);
        for position in [[0.5, 0.5], [0.0, 0.0], [1.0, 1.0]].into_iter().chain(anywhere) {
            effect.calm();
            effect.input().push_drop(Splash { position, weight: 1.0, size: 0.7 });
            run(&mut effect, SQUARE, 1);
            assert!(peak(effect.heights().values) > 0.3, "{algorithm} at {position:?}");
        }
    }
}

#[test]
fn a_frame_between_steps_shows_a_blend_of_them() {
    let gpu = Gpu::new();
    let [third, fourth] = [3, 4]
        .map(|steps| after_drop(&mut gpu.effect(settings("toy", 90, &[])), WIDE, [0.5; 2], steps));
    let slow = after_drop(
        &mut gpu.effect(Settings { speed: 0.25, ..settings("toy", 90, &[]) }),
        WIDE,
        [0.5; 2],
        13,
    );
    let blend =
        third.values.iter().zip(&fourth.values).map(|(a, b)| f64::from(0.75 * a + 0.25 * b));
    assert!(relative_error(&slow.values, blend) < 1e-6);
}

#[test]
fn waves_survive_a_resize_and_a_change_of_algorithm() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(settings("classic", 60, &[("radius", 0.1)]));
    let before = after_drop(&mut effect, SQUARE, [0.25, 0.25], 3);
    effect.set_settings(settings("water", 60, &[])).unwrap();
    run(&mut effect, [200, 100], 0);
    let after = effect.heights();
    assert_eq!(after.size, [120, 60]);
    assert!((height(&after, 30, 15) / height(&before, 15, 15) - 1.0).abs() < 0.05);
    run(&mut effect, [200, 100], 30);
    assert!(peak(effect.heights().values) > 0.3);
}

#[test]
fn one_drop_on_water_becomes_a_train_of_round_rings() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(Settings { algorithm: "water".to_owned(), ..Settings::default() });
    let cells = effect.settings().resolution.cells;
    let middle = cells / 2;
    let heights = after_drop(&mut effect, SQUARE, [(middle as f32 + 0.5) / cells as f32; 2], 45);
    let axis: Vec<_> = (middle..cells).map(|x| height(&heights, x, middle)).collect();
    let least = 0.02 * peak(axis.clone());
    let turns = axis
        .windows(3)
        .filter(|h| (h[1] - h[0]) * (h[2] - h[1]) < 0.0 && h[1].abs() > least)
        .count();
    assert!(turns >= 6, "{turns} crests and troughs");

    let diagonal: Vec<_> = (1..60).map(|i| height(&heights, middle + i, middle + i)).collect();
    let on_axis = (1..60).map(|i| {
        let radius = f64::from(i) * 2f64.sqrt();
        let (t, [a, b, c, d]) =
            (radius.fract(), [0, 1, 2, 3].map(|k| f64::from(axis[radius as usize + k - 1])));
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    });
    let error = relative_error(&diagonal, on_axis);
    println!("{turns} crests and troughs; axis and diagonal {error:.3} apart");
    assert!(error < 0.1, "{error}");
}

#[test]
fn absorbing_edges_leave_under_two_percent_of_the_slope_energy() {
    let gpu = Gpu::new();
    for (size, at, radius) in [
        (SQUARE, [0.5, 0.5], 0.03),
        (WIDE, [0.5, 0.5], 0.03),
        (WIDE, [0.5, 0.5], 0.02),
        (SQUARE, [0.3, 0.4], 0.02),
    ] {
        let [reflected, absorbed] = Edges::ALL.map(|edges| {
            let material = [("atten", 0.995), ("reach", 1.0), ("radius", radius)];
            let heights = after_drop(
                &mut gpu.effect(Settings { edges, ..settings("classic", 180, &material) }),
                size,
                at,
                330,
            );
            let rises = |stride: usize| {
                heights.values.windows(stride + 1).map(move |run| (run[stride] - run[0]).powi(2))
            };
            let across =
                heights.values.chunks(heights.size[0] as usize).flat_map(|row| row.windows(2));
            across
                .map(|pair| (pair[1] - pair[0]).powi(2))
                .chain(rises(heights.size[0] as usize))
                .sum::<f32>()
        });
        println!("{size:?}, radius {radius}: {:.2}% is left", absorbed / reflected * 100.0);
        assert!(absorbed < 0.02 * reflected, "{size:?}: {}", absorbed / reflected);
    }
}

#[test]
fn no_wave_crosses_a_strip_of_land_and_land_stays_put() {
    let gpu = Gpu::new();
    // One pixel thick and slanting, and an island; at this size the surface is refined as well.
    let size @ [width, height] = [320, 240];
    let shore = |y: u32| 120 + y / 3;
    let is_land =
        |x: u32, y: u32| x == shore(y) || (x.abs_diff(60).pow(2) + y.abs_diff(70).pow(2) < 400);
    let pixels: Vec<u8> =
        (0..width * height).map(|i| if is_land(i % width, i / width) { 0 } else { 255 }).collect();
    let scene = gpu.noise(size, glow::RGBA8);
    for (algorithm, cells) in [("classic", 40), ("toy", 80), ("water", 30), ("water", 80)] {
        let mut effect =
            gpu.effect(settings(algorithm, cells, &[("radius", 0.2), ("atten", 0.999)]));
        effect.set_mask(Some(Mask::new(size, pixels.clone()).unwrap())).unwrap();
        let heights = after_drop(&mut effect, size, [0.42, 0.5], 120);
        assert!((0.1..200.0).contains(&peak(heights.values)), "{algorithm}");
        let (picture, calm) = (gpu.picture(&mut effect, scene, glow::RGBA8), gpu.read(scene));
        let changed: Vec<_> = (0..width * height)
            .filter(|&i| picture[i as usize] != calm[i as usize])
            .map(|i| (i % width, i / width))
            .collect();
        assert!(changed.len() > 5000, "{algorithm}");
        assert_eq!(
            changed.iter().find(|&&(x, y)| is_land(x, y) || x > shore(y)),
            None,
            "{algorithm} {cells}"
        );
    }
}

#[test]
fn long_hold_at_the_ends_of_every_range_stays_finite_and_calms() {
    let gpu = Gpu::new();
    for algorithm in ["classic", "toy", "water"] {
        let parameters = gpu.effect(settings(algorithm, 16, &[])).algorithm_parameters().to_vec();
        let all = (1 << parameters.len()) - 1;
        // Every corner of the ranges takes some minutes.
        let corners = if std::env::var_os("OILWAVE_FUZZ").is_some() {
            (0..=all).collect()
        } else {
            vec![0, all, all & 0x55, all & 0xab, all - 1]
        };
        for corner in corners {
            let end = |index: usize| {
                if corner >> index & 1 == 1 {
                    *parameters[index].range.end()
                } else {
                    *parameters[index].range.start()
                }
            };
            let material: Vec<_> = (0..parameters.len())
                .map(|index| (parameters[index].name.as_str(), end(index)))
                .collect();
            let mut effect =
                gpu.effect(Settings { wake: 10.0, ..settings(algorithm, 16, &material) });
            effect.input().pointer(0, [4.5 / 16.0; 2]);
            (0..10).for_each(|_| run(&mut effect, SQUARE, 3600));
            assert!(
                (1.0..1e6).contains(&peak(effect.heights().values)),
                "{algorithm} {material:?}"
            );
            effect.input().lift(0);
            (0..15).for_each(|_| run(&mut effect, SQUARE, 3600));
            assert!(
                gpu.is_calm(&mut effect, SQUARE) && peak(effect.heights().values) < 1e-4,
                "{algorithm} {material:?}"
            );
        }
    }
}

#[test]
fn wild_numbers_never_panic_or_spoil_the_field() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(settings("water", 24, &[("radius", 0.1)]));
    let [scene, target] = [(); 2].map(|()| gpu.noise([32, 24], glow::RGBA8));
    let wild = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        f32::MAX,
        f32::MIN,
        -1.0,
        0.0,
        1e-40,
        1e-20,
        0.5,
        2.0,
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let [x, y, weight, size, time, far] = [(); 6].map(|()| wild[random.usize(..wild.len())]);
        effect.input().push_drop(Splash { position: [x, y], weight, size });
        effect.input().pointer(random.u64(..2), [y, x]);
        effect.input().push_path(&[[x, y], [far, 0.5], [0.5, size]][..random.usize(..4)], weight);
        let mut target = target.target().at([far as i32, 0]);
        target.size[random.usize(..2)] = [0, 1, 24, 24][random.usize(..4)];
        effect.frame(scene.source(), target, time.into()).unwrap();
        assert!(peak(effect.heights().values.into_iter().chain([0.0])).is_finite());
    }
    assert!(effect.set_settings(Settings { speed: f64::NAN, ..Settings::default() }).is_err());
    assert!(
        effect.set_settings(settings("toy", 0, &[])).is_err()
            && effect.set_settings(settings("toy", 20, &[("atten", f32::NAN)])).is_err()
    );
    assert!(
        Mask::new([0, 0], []).is_err()
            && Mask::new([1, 1], [0]).unwrap().placed([0.0, 0.0, f32::NAN, 1.0]).is_err()
    );
    gpu.read(target);
}

#[test]
fn long_settling_brings_a_tap_to_rest_in_eight_seconds_and_spares_lively_water() {
    let (gpu, size) = (Gpu::new(), [160, 90]);
    for (algorithm, atten, rests) in
        [("classic", 0.986, true), ("water", 0.991, true), ("toy", 0.999, false)]
    {
        let [mut settling, mut free] = [Some(5.0), None].map(|after| {
            let mut effect = gpu.effect(settings(algorithm, 270, &[("atten", atten)]));
            effect.set_settling(after);
            effect
        });
        assert!(
            after_drop(&mut settling, size, [0.4; 2], 300)
                == after_drop(&mut free, size, [0.4; 2], 300)
        );
        [&mut settling, &mut free].into_iter().for_each(|effect| run(effect, size, 180));
        assert_eq!(
            [gpu.is_calm(&mut settling, size), gpu.is_calm(&mut free, size)],
            [rests, false],
            "{algorithm}"
        );
        assert_eq!(settling.heights() == free.heights(), !rests, "{algorithm}");
    }
}
