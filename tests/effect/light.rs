//! Wind, caustics, and the faults that any look can have.

use oilwave::{Edges, Mask, Settings, Shaders, Value, glow};

use crate::gpu::*;

/// Shows the normal and the light on the bed as they are.
const GAUGE: &str = "#pragma parameter wind \"Wind\" 1 0 2
vec4 look(vec2 p) { return vec4(normal_at(p), caustics_at(p).g, 1.0); }";

fn with_look(gpu: &Gpu, look: &str, cells: u32, values: &[(&str, f32)]) -> Effect {
    let mut settings = Settings { look: look.to_owned(), ..settings("water", cells, &[]) };
    let values = values.iter().map(|&(name, value)| (name.to_owned(), Value::Number(value)));
    settings.looks.insert(look.to_owned(), values.collect());
    let shaders = Shaders::built_in().with_file("looks/gauge.glsl", GAUGE);
    unsafe { Effect::with_shaders(gpu.context.glow().clone(), &shaders, settings) }.unwrap()
}

fn over_grey(gpu: &Gpu, effect: &mut Effect, size: [u32; 2]) -> Vec<Pixel> {
    gpu.picture(effect, gpu.plain(size, glow::RGBA8, [0.5, 0.5, 0.5, 1.0]), glow::RGBA32F)
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

fn correlation(a: &[f32], b: &[f32]) -> f32 {
    let covariance = |a: &[f32], b: &[f32]| {
        let (mean_a, mean_b) = (mean(a), mean(b));
        a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum::<f32>()
    };
    covariance(a, b) / (covariance(a, a) * covariance(b, b)).sqrt()
}

/// The manual's formula, traced ray by ray over a surface that reaches beyond the one under test.
#[test]
fn caustics_agree_with_a_trace_of_the_same_surface() {
    // The square's side and what the larger surface adds on each side, in pixels; the side of a bin.
    const SIDE: u32 = 540;
    const BEYOND: u32 = 90;
    const BIN: u32 = 4;
    const BINS: u32 = SIDE / BIN;
    let (gpu, mut all_agree) = (Gpu::new(), true);
    for (name, wind, has_rings, axis) in [
        ("wind", 1.0, false, 0),
        ("wind", 1.0, false, 1),
        ("rings", 0.0, true, 0),
        ("both", 1.0, true, 0),
    ] {
        let gauge = |size, has_rings: bool| {
            let mut effect = with_look(&gpu, "gauge", 270, &[("wind", wind)]);
            has_rings.then(|| effect.input().push_drop([0.5; 2]));
            run(&mut effect, size, 70);
            over_grey(&gpu, &mut effect, size)
        };
        let added = [0, 1].map(|i| if i == axis { BEYOND } else { 0 });
        let larger = added.map(|added| SIDE + 2 * added);
        let (all, of_wind) = (gauge(larger, has_rings), gauge(larger, false));
        let from_sun = [-325_f32.to_radians().sin(), 325_f32.to_radians().cos()];
        let bin = |[x, y]: [u32; 2]| (y / BIN * BINS + x / BIN) as usize;
        let (mut traced, mut drawn) =
            (vec![0.0; (BINS * BINS) as usize], vec![0.0; (BINS * BINS) as usize]);
        for (index, (all, of_wind)) in (0..).zip(all.iter().zip(&of_wind)) {
            let landing = [0, 1].map(|i| {
                let entry =
                    [index % larger[0], index / larger[0]][i] as f32 + 0.5 - added[i] as f32;
                entry
                    + SIDE as f32
                        * (0.24 * of_wind[i] + 0.045 * (all[i] - of_wind[i]) + 0.012 * from_sun[i])
            });
            // The sun is a disc, here a little under a cell in radius.
            for way in [
                [0.0, 0.0],
                [1.5, 0.5],
                [-0.5, 1.5],
                [-1.5, -0.5],
                [0.5, -1.5],
                [1.2, -1.2],
                [-1.2, 1.2],
                [1.0, 1.5],
                [-1.0, -1.5],
            ] {
                let landing = [0, 1].map(|i| landing[i] + way[i]);
                // A ray is a pixel wide.
                for corner in [[-0.25, -0.25], [0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]] {
                    let at = [0, 1].map(|i| landing[i] + corner[i]);
                    if at.iter().all(|it| (0.0..SIDE as f32).contains(it)) {
                        traced[bin(at.map(|it| it as u32))] += 1.0 / 36.0;
                    }
                }
            }
        }
        for (index, pixel) in (0..).zip(gauge([SIDE; 2], has_rings)) {
            drawn[bin([index % SIDE, index / SIDE])] += pixel[2];
        }
        // Across `axis` the trace has no light from outside, so its ends are left out.
        for (part, depths) in [("whole", 0..BINS), ("border", 0..5)] {
            let is_in = |index: u32| {
                let inward = [index % BINS, index / BINS].map(|at| at.min(BINS - 1 - at));
                depths.contains(&inward[axis]) && inward[1 - axis] > 12
            };
            let [traced, drawn] = [&traced, &drawn].map(|bins| {
                (0..)
                    .zip(bins)
                    .filter(|(index, _)| is_in(*index))
                    .map(|it| *it.1)
                    .collect::<Vec<_>>()
            });
            let (agreement, ratio) = (correlation(&traced, &drawn), mean(&drawn) / mean(&traced));
            println!("{name}, {part}: correlation {agreement:.3}, mean light {ratio:.3}");
            let is_flat = wind == 0.0 && part == "border";
            all_agree &= (is_flat || agreement > 0.9) && (ratio - 1.0).abs() < 0.04;
        }
    }
    assert!(all_agree);
}

#[test]
fn wind_is_the_same_at_any_frame_rate_never_jumps_and_repeats_when_asked() {
    let (gpu, size) = (Gpu::new(), [96, 64]);
    let after = |effect: &mut Effect, frames: u32, seconds: f64| {
        (0..frames)
            .for_each(|_| effect.advance(size, seconds / f64::from(frames), |_, _| {}).unwrap());
        over_grey(&gpu, effect, size).iter().map(|it| [it[0], it[1], 0.0, 0.0]).collect::<Vec<_>>()
    };
    let mut effect = with_look(&gpu, "gauge", 64, &[]);
    let at_two = after(&mut effect, 48, 2.0);
    assert!(levels_apart(&at_two, &after(&mut with_look(&gpu, "gauge", 64, &[]), 288, 2.0)) < 0.02);
    let in_a_frame = levels_apart(&at_two, &after(&mut effect, 1, 0.02));
    let before_the_hour = after(&mut effect, 3600, 3599.99 - 2.02);
    assert!(
        (0.1..2.0 * in_a_frame)
            .contains(&levels_apart(&before_the_hour, &after(&mut effect, 1, 0.02)))
    );
    assert!(!effect.is_calm() && peak(effect.heights().values) == 0.0);

    effect.set_settings(Settings { wind_period: Some(3.0), ..effect.settings().clone() }).unwrap();
    let [first, half_way, again] = [(); 3].map(|()| after(&mut effect, 3, 1.5));
    assert!(levels_apart(&first, &again) < 0.02 && levels_apart(&first, &half_way) > 10.0);
}

#[test]
fn long_a_wind_that_turns_and_grows_makes_no_wave_jump_or_race() {
    let (gpu, size) = (Gpu::new(), [192, 48]);
    let mut effect =
        with_look(&gpu, "pond", 48, &[("caustics", 0.0), ("foam", 0.0), ("glints", 0.0)]);
    (0..10).for_each(|_| run(&mut effect, size, 3600));
    let mut former = over_grey(&gpu, &mut effect, size);
    let [steady, gliding] = [0.0, 1.0].map(|pace| {
        peak((0..180).map(|step| {
            let share = pace * step as f32 / 180.0;
            let show = look_values(&[
                ("wind_direction", 110.0 + 120.0 * share),
                ("wind_scale", 1.0 + share),
            ]);
            effect.set_settings(Settings { show, ..effect.settings().clone() }).unwrap();
            run(&mut effect, size, 1);
            let (now, before) = (over_grey(&gpu, &mut effect, size), former.clone());
            former.clone_from(&now);
            mean(&Vec::from_iter(now.iter().zip(before).map(|(a, b)| (a[1] - b[1]).abs())))
        }))
    });
    assert!(gliding < 2.0 * steady, "{steady} {gliding}");
}

#[test]
fn with_no_wind_every_shipped_look_comes_to_rest() {
    let (gpu, size) = (Gpu::new(), [64, 64]);
    for look in ["pond", "oil"] {
        let mut effect =
            with_look(&gpu, look, 64, &[("wind", 0.0), ("healing", 2.0), ("flow_life", 1.0)]);
        let calm = over_grey(&gpu, &mut effect, size);
        after_drop(&mut effect, size, [0.5; 2], 20);
        assert!(levels_apart(&over_grey(&gpu, &mut effect, size), &calm) > 20.0, "{look}");
        (0..30).for_each(|_| run(&mut effect, size, 60));
        assert!(gpu.is_calm(&mut effect, size), "{look}");
        assert!(levels_apart(&over_grey(&gpu, &mut effect, size), &calm) < 1.0, "{look}");
    }
}

#[test]
fn a_tap_reads_over_the_wind_on_dark_and_pale_pictures() {
    let (gpu, size) = (Gpu::new(), [270, 270]);
    for (look, grey) in ["pond", "oil"].into_iter().flat_map(|look| [(look, 0.0), (look, 1.0)]) {
        let [calm, tapped] = [false, true].map(|is_tapped| {
            let mut effect = with_look(&gpu, look, 270, &[]);
            is_tapped.then(|| effect.input().push_drop([0.5; 2]));
            run(&mut effect, size, 18);
            gpu.picture(
                &mut effect,
                gpu.plain(size, glow::RGBA8, [grey, grey, grey, 1.0]),
                glow::RGBA8,
            )
        });
        let changed = calm.iter().zip(tapped).filter(|(a, b)| levels_apart(&[**a], &[*b]) > 24.0);
        assert!(changed.count() > 100, "{look} over {grey}");
    }
}

#[test]
fn land_is_untouched_and_its_colour_stays_ashore() {
    let (gpu, size) = (Gpu::new(), [180, 180]);
    let from_shore = |x: u32, y: u32| (x as f32 - 89.5).hypot(y as f32 - 89.5) - 30.0;
    let island = |red: f32| {
        gpu.canvas(size, glow::RGBA8, |x, y| {
            if from_shore(x, y) < 0.0 { [red, 0.0, 0.0, 1.0] } else { [0.0, 0.3, 0.6, 1.0] }
        })
    };
    let mask: Vec<_> =
        (0..180 * 180).map(|i| if from_shore(i % 180, i / 180) < 0.0 { 0 } else { 255 }).collect();
    for (look, values) in [
        ("clear", &[("distortion", 0.3)][..]),
        ("pond", &[("depth", 2.5)]),
        ("oil", &[("clarity", 1.0)]),
    ] {
        let mut effect = with_look(&gpu, look, 90, values);
        effect.set_mask(Some(Mask::new(size, mask.clone()).unwrap())).unwrap();
        after_drop(&mut effect, size, [0.26, 0.5], 12);
        let [red, black] = [1.0, 0.0].map(|red| gpu.picture(&mut effect, island(red), glow::RGBA8));
        for (index, (red, black)) in (0..).zip(red.iter().zip(black)) {
            match from_shore(index % 180, index / 180) {
                ..0.0 => assert_eq!(*red, [1.0, 0.0, 0.0, 1.0], "{look}"),
                2.0.. => assert!(levels_apart(&[*red], &[black]) < 2.0, "{look} at {index}"),
                _ => {}
            }
        }
    }
}

#[test]
fn absorbing_edges_leave_no_dry_frame() {
    let (gpu, size) = (Gpu::new(), [160, 90]);
    let mut effect = gpu.effect(Settings { edges: Edges::Absorb, ..settings("water", 90, &[]) });
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        effect.input().push_drop([random.f32(), random.f32()]);
        run(&mut effect, size, 1);
    }
    let heights = effect.heights();
    assert_eq!(heights.size, size);
    let slopes = |rows: std::ops::Range<u32>| {
        let rise = |(x, y)| (height(&heights, x + 1, y) - height(&heights, x, y)).abs();
        mean(&rows.flat_map(|y| (0..159).map(move |x| (x, y))).map(rise).collect::<Vec<_>>())
    };
    assert!(slopes(0..5) > 0.6 * slopes(35..55), "{} and {}", slopes(0..5), slopes(35..55));
}

#[test]
fn a_steep_wake_is_close_to_its_supersampled_picture_and_does_not_clip() {
    let (gpu, size) = (Gpu::new(), [320, 240]);
    let mut effect = with_look(&gpu, "clear", 90, &[]);
    for step in 0..20 {
        effect.input().pointer(0, [0.1 + 0.04 * step as f32, 0.3 + 0.02 * step as f32]);
        run(&mut effect, size, 1);
    }
    let tiles = gpu.canvas(size.map(|side| side * 4), glow::RGBA8, |x, y| {
        let line = |at: u32| (at as f32 * std::f32::consts::PI / 40.0).cos().powi(8);
        let grout = line(x).max(line(y));
        [0.1 + 0.7 * grout, 0.3 + 0.5 * grout, 0.6 + 0.2 * grout, 1.0]
    });
    let large = gpu.picture(&mut effect, tiles, glow::RGBA32F);
    let shrunk = |large: &[Pixel], x: u32, y: u32| {
        let block =
            (0..16).map(|i| large[((4 * y + i / 4) * 4 * size[0] + 4 * x + i % 4) as usize]);
        block.fold([0.0; 4], |sum, pixel| std::array::from_fn(|i| sum[i] + pixel[i] / 16.0))
    };
    let calm = gpu.read(tiles);
    let small = gpu.picture(
        &mut effect,
        gpu.canvas(size, glow::RGBA8, |x, y| shrunk(&calm, x, y)),
        glow::RGBA32F,
    );
    let squares: Vec<_> = (0..)
        .zip(small)
        .map(|(i, pixel)| {
            levels_apart(&[pixel], &[shrunk(&large, i % size[0], i / size[0])]).powi(2)
        })
        .collect();
    let pale =
        gpu.picture(&mut effect, gpu.plain(size, glow::RGBA8, [0.9, 0.9, 0.9, 1.0]), glow::RGBA8);
    let clipped = pale.iter().filter(|pixel| pixel[0] == 1.0).count();
    println!("error {:.2}, {clipped} pixels clipped", mean(&squares).sqrt());
    assert!(mean(&squares).sqrt() < 3.0 && clipped == 0);
}

#[test]
fn a_ring_of_light_is_even_all_the_way_round() {
    let (gpu, size) = (Gpu::new(), [540, 540]);
    let mut effect = with_look(&gpu, "gauge", 270, &[("wind", 0.0)]);
    after_drop(&mut effect, size, [0.5; 2], 120);
    let light = over_grey(&gpu, &mut effect, size);
    // The light lies a little away from the sun.
    let centre = [269.5 + 6.48 * 0.5736, 269.5 + 6.48 * 0.8192];
    let brightest = |turn: f32| {
        let spoke = (40..140).map(|radius| [turn.cos(), turn.sin()].map(|it| it * radius as f32));
        peak(spoke.map(|[x, y]| {
            light[(centre[1] + y).round() as usize * 540 + (centre[0] + x).round() as usize][2]
        }))
    };
    let peaks: Vec<_> = (0..360).map(|degree| brightest((degree as f32).to_radians())).collect();
    let spread =
        mean(&Vec::from_iter(peaks.iter().map(|it| (it / mean(&peaks) - 1.0).powi(2)))).sqrt();
    println!("the brightest ring is {:.2}, and varies by {spread:.3}", mean(&peaks));
    assert!(mean(&peaks) > 2.0 && spread < 0.08);
}
