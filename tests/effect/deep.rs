//! Deep water: `lake`, and its long-range term.

use std::f64::consts::{PI, TAU};

use oilwave::{Edges, Force, Heights, Mask, Settings, Shaders, glow};

use crate::gpu::*;

/// The heights times a standing wave of `halves` half wavelengths along each side, summed.
fn share_of(heights: &Heights, halves: [u32; 2]) -> f64 {
    let wave = |at: u32, i: usize| {
        (PI * f64::from(halves[i]) * (f64::from(at) + 0.5) / f64::from(heights.size[i])).cos()
    };
    let cells = (0..heights.size[1]).flat_map(|y| (0..heights.size[0]).map(move |x| (x, y)));
    cells.map(|(x, y)| f64::from(height(heights, x, y)) * wave(x, 0) * wave(y, 1)).sum()
}

#[test]
fn long_waves_from_8_to_96_cells_run_as_in_deep_water() {
    let (gpu, size, mut worst) = (Gpu::new(), [270, 270], 0.0_f64);
    for (gravity, tension) in [(0.4, 0.08), (0.4, 0.0), (0.1, 0.08)] {
        let material =
            [("gravity", gravity), ("tension", tension), ("atten", 0.999), ("viscosity", 0.002)];
        let mut effect = gpu.effect(settings("lake", 270, &material));
        // One drop in a corner holds every standing wave.
        effect.input().push_drop([0.0; 2]);
        let steps = [(); 40].map(|()| {
            run(&mut effect, size, 1);
            effect.heights()
        });
        for halves in
            [[67, 0], [48, 48], [0, 45], [25, 10], [17, 0], [8, 8], [0, 8], [4, 4], [5, 2]]
        {
            // A swing at the rate w has next + former = 2 cos(w) times its value.
            let values = Vec::from_iter(steps.iter().map(|it| share_of(it, halves)));
            let sums = values.windows(3).map(|it| [(it[0] + it[2]) * it[1], 2.0 * it[1] * it[1]]);
            let [product, square] = sums.fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
            let k = PI * f64::from(halves[0]).hypot(f64::from(halves[1])) / 270.0;
            let exact = (f64::from(gravity) * k + f64::from(tension) * k.powi(3)).sqrt();
            let error = (product / square).acos() / exact - 1.0;
            assert!(error.abs() < 0.03, "{:.0} cells, {gravity}, {tension}: {error:.3}", TAU / k);
            worst = worst.max(error.abs());
        }
    }
    println!("wave speeds are within {:.1}%", 100.0 * worst);
}

#[test]
fn long_a_wake_has_kelvins_angle_at_any_speed() {
    let (gpu, size) = (Gpu::new(), [540, 270]);
    for cells_a_step in [1.2_f32, 1.7] {
        let material = [("tension", 0.0), ("atten", 0.999), ("radius", 0.025)];
        let mut effect =
            gpu.effect(Settings { edges: Edges::Absorb, ..settings("lake", 270, &material) });
        stroke(
            &mut effect,
            size,
            [[0.0, 0.5], [520.0 / 540.0, 0.5]],
            (520.0 / cells_a_step) as u32,
        );
        let heights = effect.heights();
        // The waves are highest just inside the wake's edge. At the edge itself they have 0.44 of that energy.
        let energy = |degrees: f32| {
            let behind = (120..260).map(|back| {
                (520 - back, (135.0 + back as f32 * degrees.to_radians().tan()) as u32)
            });
            behind.map(|(x, y)| height(&heights, x, y).powi(2)).sum::<f32>()
        };
        let angles = Vec::from_iter((48..108).map(|it| it as f32 / 4.0));
        let most = peak(angles.iter().map(|&it| energy(it)));
        let edge = *angles.iter().rfind(|&&it| energy(it) > 0.44 * most).unwrap();
        println!("at {cells_a_step} cells a step, the half-angle is {edge}°");
        assert!((edge - 19.5).abs() < 1.5);
    }
}

#[test]
fn a_ring_is_round_and_has_a_calm_middle() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(settings("lake", 135, &[("radius", 0.04)]));
    let heights = after_drop(&mut effect, [135; 2], [0.5; 2], 70);
    // Cells at the same distance, in other directions.
    let highest = peak(heights.values.clone());
    for (along_axis, slanting) in
        [(25, [7, 24]), (25, [15, 20]), (29, [20, 21]), (35, [21, 28]), (41, [9, 40])]
    {
        let apart = height(&heights, 67 + along_axis, 67)
            - height(&heights, 67 - slanting[0], 67 + slanting[1]);
        assert!(apart.abs() < 0.1 * highest, "{along_axis}: {apart} of {highest}");
    }
    let middle = (59..76).flat_map(|y| (59..76).map(move |x| (x, y)));
    let rise = |(x, y)| height(&heights, x + 1, y) - height(&heights, x, y);
    let (calm, steepest) = (peak(middle.map(rise)), peak((67..134).map(|x| rise((x, 67)))));
    assert!(calm < 0.05 * steepest, "{calm} of {steepest}");
}

#[test]
fn long_under_three_percent_of_a_waves_slope_crosses_the_thinnest_wall() {
    let (gpu, size) = (Gpu::new(), [300, 200]);
    for (column, radius) in [(500, 0.015), (531, 0.06)] {
        let mut effect = gpu.effect(settings("lake", 200, &[("atten", 0.999), ("radius", radius)]));
        let wall = Vec::from_iter((0..1000).map(|x| if x == column { 0 } else { 255 }));
        effect.set_mask(Mask::new([1000, 1], wall).ok()).unwrap();
        effect.input().push_drop([0.36, 0.5]);
        let mut steepest = [0.0_f32; 2];
        for _ in 0..20 {
            run(&mut effect, size, 10);
            let (heights, wall) = (effect.heights(), column * 3 / 10);
            for (steepest, columns) in steepest.iter_mut().zip([wall - 25..wall - 4, wall + 4..299])
            {
                let rises = columns.flat_map(|x| (0..200).map(move |y| (x, y)));
                let rises = rises.map(|(x, y)| height(&heights, x + 1, y) - height(&heights, x, y));
                *steepest = steepest.max(peak(rises));
            }
        }
        println!("{:.2}% of the slope crosses", 100.0 * steepest[1] / steepest[0]);
        assert!(steepest[1] < 0.03 * steepest[0]);
    }
}

#[test]
fn long_no_wave_grows_on_any_grid_with_any_land() {
    let (gpu, mut random) = (Gpu::new(), fastrand::Rng::with_seed(2));
    for case in 0..12 {
        let size = [random.u32(33..90), [8, 33, 67][case % 3]];
        let [gravity, tension] = [[0.4, 0.08], [0.4, 0.0], [0.1, 0.08], [0.1, 0.0]][case % 4];
        let viscosity = if case == 0 { 0.01 } else { 0.002 };
        let material = [
            ("gravity", gravity),
            ("tension", tension),
            ("atten", 0.999),
            ("viscosity", viscosity),
        ];
        let mut effect = gpu.effect(settings("lake", size[0].min(size[1]), &material));
        let land = [(); 63].map(|()| if random.u8(..12) == 0 { 0 } else { 255 });
        effect.set_mask(Mask::new([9, 7], land).ok().filter(|_| case % 2 == 1)).unwrap();
        effect.set_force(Some(Force::new(gpu.noise(size, glow::RGBA8).source(), 0.1)));
        run(&mut effect, size, 1);
        effect.set_force(None);
        let [early, late] = [30, 3000].map(|steps| {
            run(&mut effect, size, steps);
            peak(effect.heights().values)
        });
        assert!(late < early, "{size:?}, {material:?}: {early}, then {late}");
    }
}

#[test]
fn only_an_algorithm_that_calls_for_deep_water_compiles_its_passes() {
    let gpu = Gpu::new();
    let own = "float deep_water(float h) { return 0.5 * h; }\nfloat spread(float h, float p) { return deep_water(h); }";
    let shaders = Shaders::built_in().with_file("algorithms/own.glsl", own);
    let shaders = shaders.with_file("simulation/deep/refine.frag", "#version 330 core\nnot GLSL");
    let mut effect = gpu.effect_with(&shaders, settings("own", 16, &[]));
    effect.set_settings(settings("water", 16, &[])).unwrap();
    assert!(effect.set_settings(settings("lake", 16, &[])).is_err());
}
