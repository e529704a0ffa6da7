//! The current, as a look sees it.

use oilwave::{Force, Mask, Position, Settings, Shaders, glow};

use crate::gpu::*;

const SIZE: [u32; 2] = [256, 128];
const SHOWS_FLOW: &str = "#pragma parameter wind \"Wind\" 0 0 2\n\
    vec4 look(vec2 p) { return vec4(flow_at(p) * extent, 0, 1); }";

fn water(gpu: &Gpu, cells: u32, values: &[(&str, f32)]) -> Effect {
    let shaders = Shaders::built_in().with_file("looks/flow.glsl", SHOWS_FLOW);
    let (look, show) = ("flow".to_owned(), look_values(values));
    gpu.effect_with(&shaders, Settings { look, show, ..settings("classic", cells, &[]) })
}

/// In lengths for each step, row by row.
struct Current(Vec<[f32; 2]>);

impl Current {
    fn of(gpu: &Gpu, effect: &mut Effect) -> Self {
        let picture = gpu.picture(effect, gpu.plain(SIZE, glow::RGBA8, [0.0; 4]), glow::RGBA32F);
        Self(picture.into_iter().map(|[x, y, ..]| [x, y]).collect())
    }

    fn at(&self, [x, y]: Position) -> [f32; 2] {
        self.0[(y * SIZE[1] as f32) as usize * SIZE[0] as usize + (x * SIZE[0] as f32) as usize]
    }

    /// The greatest speed in the columns between two positions.
    fn fastest_in(&self, from: f32, to: f32) -> f32 {
        let columns = (from * SIZE[0] as f32) as usize..(to * SIZE[0] as f32) as usize;
        let pixels = self.0.chunks(SIZE[0] as usize).flat_map(|row| &row[columns.clone()]);
        peak(pixels.map(|[x, y]| x.hypot(*y)))
    }

    fn fastest(&self) -> f32 {
        self.fastest_in(0.0, 1.0)
    }

    /// The root mean squares of the divergence and of the spin, by differences between pixels.
    fn divergence_and_spin(&self) -> [f32; 2] {
        let width = SIZE[0] as usize;
        let inner =
            (width..self.0.len() - width).filter(|it| (1..width - 1).contains(&(it % width)));
        let squares = inner.map(|at| {
            let [along_x, along_y] =
                [1, width].map(|step| [0, 1].map(|i| self.0[at + step][i] - self.0[at - step][i]));
            [along_x[0] + along_y[1], along_x[1] - along_y[0]].map(|it| it * it)
        });
        squares.fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]).map(f32::sqrt)
    }
}

#[test]
fn a_stroke_drags_the_surface_which_goes_on_and_then_stops() {
    let gpu = Gpu::new();
    let [short, long] = [1.0, 4.0].map(|life| {
        let mut effect = water(&gpu, 32, &[("flow_life", life)]);
        stroke(&mut effect, SIZE, [[0.3, 0.5], [0.6, 0.5]], 30);
        let [x, y] = Current::of(&gpu, &mut effect).at([0.58, 0.5]);
        assert!(x > 0.002 && y.abs() < 0.3 * x, "{x} {y}");
        run(&mut effect, SIZE, 30);
        (Current::of(&gpu, &mut effect).fastest(), effect)
    });
    assert!(short.0 > 1e-4 && long.0 > 2.0 * short.0, "{} {}", short.0, long.0);
    let mut effect = short.1;
    run(&mut effect, SIZE, 160);
    assert_eq!(Current::of(&gpu, &mut effect).fastest(), 0.0);
}

#[test]
fn long_the_surface_keeps_its_area_and_curls_as_much_as_is_asked() {
    let gpu = Gpu::new();
    let spins = [0.0, 1.0, 3.0].map(|curl| {
        let mut effect = water(&gpu, 270, &[("flow_curl", curl)]);
        stroke(&mut effect, SIZE, [[0.2, 0.3], [0.7, 0.7]], 30);
        [0, 45].map(|steps| {
            run(&mut effect, SIZE, steps);
            let [divergence, spin] = Current::of(&gpu, &mut effect).divergence_and_spin();
            println!(
                "curl {curl}, {steps} steps on: divergence {:.3} of spin {spin}",
                divergence / spin
            );
            // The strongest curl adds more in each step than the solver takes out at once.
            assert!(divergence < spin * if curl > 1.0 { 0.2 } else { 0.08 });
            spin
        })[1]
    });
    assert!(spins[1] > 1.1 * spins[0] && spins[2] > 1.1 * spins[1], "{spins:?}");
}

#[test]
fn long_no_current_crosses_the_thinnest_wall() {
    let gpu = Gpu::new();
    for column in [500, 507, 515] {
        let mut effect = water(&gpu, 270, &[]);
        let wall = Vec::from_iter((0..1000).map(|x| if x == column { 0 } else { 255 }));
        effect.set_mask(Mask::new([1000, 1], wall).ok()).unwrap();
        stroke(&mut effect, SIZE, [[0.2, 0.4], [0.49, 0.5]], 20);
        for steps in [0, 10, 40] {
            run(&mut effect, SIZE, steps);
            let current = Current::of(&gpu, &mut effect);
            let share = current.fastest_in(0.52, 1.0) / current.fastest_in(0.0, 0.5);
            println!("{:.2}% of the speed is beyond the wall", 100.0 * share);
            assert!(share < 0.01);
        }
    }
}

#[test]
fn the_current_goes_around_an_island() {
    let gpu = Gpu::new();
    let mut effect = water(&gpu, 64, &[]);
    let island = Vec::from_iter((0..50).map(|at| if at == 25 { 0 } else { 255 }));
    effect.set_mask(Mask::new([10, 5], island).ok()).unwrap();
    stroke(&mut effect, SIZE, [[0.1, 0.5], [0.44, 0.5]], 25);
    run(&mut effect, SIZE, 25);
    let current = Current::of(&gpu, &mut effect);
    let [over, under] = [0.35, 0.65].map(|y| current.at([0.47, y])[1]);
    assert_eq!(current.at([0.55, 0.5]), [0.0; 2]);
    assert!(over < -5e-4 && under > 5e-4, "{over} {under}");
}

#[test]
fn long_no_land_and_no_values_make_the_current_grow() {
    let (gpu, mut random) = (Gpu::new(), fastrand::Rng::with_seed(3));
    for lattice in [[5, 3], [16, 9], [40, 30], [200, 90]] {
        let mut effect = water(&gpu, 128, &[("flow_curl", 3.0), ("flow_life", 2.0)]);
        let land = (0..lattice[0] * lattice[1])
            .map(|_| if random.u32(..lattice[0] / 4 + 4) == 0 { 0 } else { 255 });
        effect.set_mask(Mask::new(lattice, Vec::from_iter(land)).ok()).unwrap();
        for _ in 0..6 {
            stroke(&mut effect, SIZE, [(); 2].map(|()| [random.f32(), random.f32()]), 8);
        }
        let stirred = Current::of(&gpu, &mut effect).fastest();
        run(&mut effect, SIZE, 240);
        let left = Current::of(&gpu, &mut effect).fastest();
        assert!(stirred < 0.06 && left < 0.01 * stirred, "{lattice:?}: {stirred}, then {left}");
    }
}

#[test]
fn a_drop_pushes_outwards_for_a_moment() {
    let gpu = Gpu::new();
    let mut effect = water(&gpu, 128, &[]);
    after_drop(&mut effect, SIZE, [0.5; 2], 3);
    let current = Current::of(&gpu, &mut effect);
    for [x, y] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
        let found = current.at([0.5 + 0.025 * x, 0.5 + 0.05 * y]);
        assert!((3e-4..3e-3).contains(&(found[0] * x + found[1] * y)), "{found:?}");
    }
    run(&mut effect, SIZE, 50);
    assert!(Current::of(&gpu, &mut effect).fastest() < 0.05 * current.fastest());
}

#[test]
fn wind_makes_a_slow_drift() {
    let gpu = Gpu::new();
    let mut effect = water(&gpu, 32, &[("wind", 1.0), ("flow_life", 1.0)]);
    run(&mut effect, SIZE, 90);
    let current = Current::of(&gpu, &mut effect);
    assert!(
        current.at([0.5; 2])[0] > 1e-4 && current.fastest() < 5e-4,
        "{:?}",
        current.at([0.5; 2])
    );
}

#[test]
fn long_a_force_that_moves_stirs_the_water_its_own_way() {
    let gpu = Gpu::new();
    for way in [1.0, -1.0] {
        let mut effect = water(&gpu, 270, &[]);
        for step in 0..24 {
            let middle = 32.0 + way * (step - 16) as f32 * 0.4;
            let shape = gpu.canvas([64, 32], glow::R32F, |x, y| {
                [f32::from((x as f32 - middle).hypot(y as f32 - 15.5) < 4.0); 4]
            });
            effect.set_force(Some(Force::new(shape.source(), 0.08)));
            run(&mut effect, SIZE, 1);
        }
        let [x, y] = Current::of(&gpu, &mut effect).at([0.5; 2]);
        assert!((0.001..0.02).contains(&(way * x)) && y.abs() < 0.3 * x.abs(), "{x} {y}");
    }
}

#[test]
fn the_current_changes_no_height() {
    let gpu = Gpu::new();
    let [with, without] =
        [water(&gpu, 32, &[]), gpu.effect(settings("classic", 32, &[]))].map(|mut effect| {
            stroke(&mut effect, SIZE, [[0.3, 0.5], [0.6, 0.5]], 20);
            effect.heights()
        });
    assert!(with == without && peak(with.values) > 0.01);
}
