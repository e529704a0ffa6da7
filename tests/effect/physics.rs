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

#[test]
fn no_sequence_of_algorithms_values_sizes_or_masks_makes_the_water_grow() {
    let gpu = Gpu::new();
    let algorithms = ["classic", "toy", "water", "lake"];
    let mut effect = gpu.effect(Settings::default());
    let parameters = algorithms.map(|name| {
        effect.set_settings(settings(name, 24, &[])).unwrap();
        effect.algorithm_parameters().to_vec()
    });
    let mean_square = |effect: &Effect| {
        let heights = effect.heights().values;
        heights.iter().map(|height| height * height).sum::<f32>() / heights.len() as f32
    };
    let mut worst = 0.0_f32;
    for seed in 0..if std::env::var_os("OILWAVE_FUZZ").is_some() { 1500 } else { 60 } {
        let mut random = fastrand::Rng::with_seed(seed);
        // A few states that take turns, each for its own number of steps. One thing differs among them.
        let (differs, first, spread) = (seed % 6, random.usize(..4), random.f32().powi(3));
        let middle = [(); 8].map(|()| [0.0, 1.0, random.f32()][random.usize(..3)]);
        let states = Vec::from_iter((0..random.usize(2..4)).map(|_| {
            let index = if differs == 0 || differs == 5 { random.usize(..4) } else { first };
            let material =
                Vec::from_iter(parameters[index].iter().zip(middle).map(|(it, middle)| {
                    let moved = if differs < 3 { spread * (2.0 * random.f32() - 1.0) } else { 0.0 };
                    let share = if it.name == "atten" {
                        1.0 - 0.2 * moved.abs() * (seed % 5 / 4) as f32
                    } else {
                        middle + moved
                    };
                    let value = it.range.start() + share * (it.range.end() - it.range.start());
                    (it.name.as_str(), value.clamp(*it.range.start(), *it.range.end()))
                }));
            let size = [if differs == 3 || differs == 5 { random.u32(24..60) } else { 40 }, 24];
            let land = [(); 20].map(|()| if random.u8(..9) == 0 { 0 } else { 255 });
            let mask = Mask::new([5, 4], land).ok().filter(|_| differs >= 4);
            let longest = [2, 4, 40][random.usize(..3)];
            (settings(algorithms[index], 24, &material), size, mask, random.u32(1..longest))
        }));

        // Waves of every length, in the first state.
        effect.calm();
        effect.set_settings(settings(algorithms[first], 24, &[("radius", 0.002)])).unwrap();
        for _ in 0..30 {
            let (position, weight) = ([random.f32(), random.f32()], random.f32() - 0.5);
            effect.input().push_drop(Splash {
                position,
                weight,
                size: 1.0 + 4.0 * random.f32().powi(2),
            });
            run(&mut effect, states[0].1, 1);
        }
        let mut turns = states.iter().cycle();
        let mut greatest_in = |turn_count: usize| {
            let take = |(wanted, size, mask, steps): &(Settings, _, Option<Mask>, _)| {
                effect.set_settings(wanted.clone()).unwrap();
                effect.set_mask(mask.clone()).unwrap();
                run(&mut effect, *size, *steps);
                mean_square(&effect)
            };
            peak(turns.by_ref().take(turn_count).map(take))
        };
        let (early, late) = (greatest_in(30), greatest_in(120));
        assert!(
            late <= 1.5 * early && effect.check_stability(true).is_ok(),
            "seed {seed}: {early} to {late} in {states:?}"
        );
        worst = worst.max(late / early);
    }
    println!("at worst {worst:.2} times the mean square");
}

#[test]
fn a_change_that_the_waves_do_not_feel_leaves_them_alone() {
    let gpu = Gpu::new();
    let [plain, changed] = [false, true].map(|is_changed| {
        let mut effect = gpu.effect(settings("toy", 40, &[]));
        after_drop(&mut effect, WIDE, [0.4; 2], 9);
        if is_changed {
            let shaders = oilwave::Shaders::built_in()
                .with_file("looks/a.glsl", "vec4 look(vec2 p) { return p.xyxy; }");
            effect
                .reload(
                    &shaders,
                    Settings { look: "a".to_owned(), ..settings("toy", 40, &[("radius", 0.1)]) },
                )
                .unwrap();
        }
        run(&mut effect, WIDE, 20);
        effect.heights()
    });
    assert!(plain == changed);
}
