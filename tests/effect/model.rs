//! The GPU's heights against a model in 64-bit floats, written from the formulas alone.

use oilwave::Values;

use crate::gpu::*;

#[derive(Clone)]
struct Grid {
    width: i64,
    height: i64,
    cells: Vec<f64>,
}

impl Grid {
    fn at(&self, x: i64, y: i64) -> f64 {
        self.cells[(y.clamp(0, self.height - 1) * self.width + x.clamp(0, self.width - 1)) as usize]
    }

    fn map(&self, rule: impl Fn(i64, i64) -> f64) -> Self {
        Self {
            cells: (0..self.width * self.height)
                .map(|i| rule(i % self.width, i / self.width))
                .collect(),
            ..*self
        }
    }

    fn sides(&self, x: i64, y: i64) -> f64 {
        self.at(x - 1, y) + self.at(x + 1, y) + self.at(x, y - 1) + self.at(x, y + 1)
    }

    fn laplacian(&self) -> Self {
        let corners = |x, y| {
            self.at(x - 1, y - 1)
                + self.at(x + 1, y - 1)
                + self.at(x - 1, y + 1)
                + self.at(x + 1, y + 1)
        };
        self.map(|x, y| (4.0 * self.sides(x, y) + corners(x, y) - 20.0 * self.at(x, y)) / 6.0)
    }
}

fn model(
    algorithm: &str,
    material: &Values,
    size: [u32; 2],
    drops: &[(u32, [f32; 2])],
    steps: u32,
) -> Vec<f64> {
    let of = |name: &str| f64::from(material[name]);
    let [width, height] = size.map(i64::from);
    let mut h = Grid { width, height, cells: vec![0.0; (width * height) as usize] };
    let mut p = h.clone();
    for step in 0..steps {
        let sum = |x, y| of("reach") * h.sides(x, y) + 4.0 * (1.0 - of("reach")) * h.at(x, y);
        let mut next = match algorithm {
            "classic" => h.map(|x, y| of("atten") * (sum(x, y) / 2.0 - p.at(x, y))),
            "toy" => h.map(|x, y| {
                let (biased_sum, biased_p) = (sum(x, y) + 2.0, p.at(x, y) + 0.5);
                (0.5 * of("atten") * ((biased_sum - 2.0) - 2.0 * (biased_p - 0.5)) + 0.5) - 0.5
            }),
            _ => {
                let (lh, lp) = (h.laplacian(), p.laplacian());
                let llh = lh.laplacian();
                h.map(|x, y| {
                    let force = of("gravity") * lh.at(x, y)
                        - of("tension") * llh.at(x, y)
                        - 0.002 * h.at(x, y);
                    let drag = of("viscosity") * (lh.at(x, y) - lp.at(x, y));
                    h.at(x, y) + of("atten") * (h.at(x, y) - p.at(x, y) + force + drag)
                })
            }
        };
        for (_, at) in drops.iter().filter(|(when, _)| *when == step) {
            next = next.map(|x, y| {
                let across = x as f64 + 0.5 - f64::from(at[0]) * width as f64;
                let down = y as f64 + 0.5 - f64::from(at[1]) * height as f64;
                let distance = across.hypot(down) / width.min(height) as f64;
                let t =
                    ((distance / of("radius") - of("core")) / (1.0 - of("core"))).clamp(0.0, 1.0);
                next.at(x, y) + of("strength") * (1.0 - t * t * (3.0 - 2.0 * t))
            });
        }
        p = std::mem::replace(&mut h, next);
    }
    h.cells
}

#[test]
fn heights_match_the_model_on_random_materials_and_any_shape_of_grid() {
    let gpu = Gpu::new();
    let mut random = fastrand::Rng::with_seed(2);
    for algorithm in ["classic", "toy", "water"] {
        for size in [[128, 72], [54, 96], [320, 30]] {
            let mut wanted = settings(algorithm, size[0].min(size[1]), &[]);
            let mut effect = gpu.effect(wanted.clone());
            let material: Values = (effect.algorithm_parameters().iter())
                .map(|parameter| {
                    let (min, max) = match parameter.name.as_str() {
                        "atten" => (0.94, 0.999),
                        "radius" => (0.04, 0.2),
                        _ => parameter.range.clone().into_inner(),
                    };
                    (parameter.name.clone(), min + random.f32() * (max - min))
                })
                .collect();
            wanted.algorithms.insert(algorithm.to_owned(), material.clone());
            effect.set_settings(wanted).unwrap();

            let drops = [
                (0, [0.0, 0.0]),
                (0, [random.f32(), random.f32()]),
                (17, [1.0, 1.0]),
                (30, [random.f32(), 0.0]),
            ];
            for step in 0..150 {
                drops
                    .iter()
                    .filter(|(when, _)| *when == step)
                    .for_each(|(_, at)| effect.input().push_drop(*at));
                run(&mut effect, size, 1);
                if [0, 40, 149].contains(&step) {
                    let error = relative_error(
                        &effect.heights().values,
                        model(algorithm, &material, size, &drops, step + 1),
                    );
                    assert!(error < 1e-3, "{algorithm} {size:?} step {step} {material:?}: {error}");
                }
            }
        }
    }
}

#[test]
fn one_drop_gives_the_reference_heights() {
    let gpu = Gpu::new();
    let material =
        [("atten", 0.962), ("reach", 0.48), ("radius", 0.05), ("core", 0.0), ("strength", 1.0)];
    let table = [
        (1, [0.933686, 0.0, 0.0, 0.027518]),
        (2, [1.696071, 0.0, 0.0, 0.050882]),
        (30, [0.220974, -0.232969, 0.0, 0.035680]),
        (120, [-0.000382, -0.004456, -0.006372, 0.006591]),
    ];
    for (steps, expected) in table {
        let heights = after_drop(
            &mut gpu.effect(settings("classic", 90, &material)),
            [1280, 720],
            [0.25, 0.5],
            steps,
        );
        let rms = (heights.values.iter().map(|h| h * h).sum::<f32>() / (160.0 * 90.0)).sqrt();
        let found =
            [height(&heights, 40, 45), height(&heights, 50, 45), height(&heights, 0, 45), rms];
        assert!(peak((0..4).map(|i| found[i] - expected[i])) < 1e-5, "step {steps}: {found:?}");
    }
}
