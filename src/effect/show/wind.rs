//! Wind: a sum of gentle waves that never ends and does not tile.
//!
//! Their phases are worked out here in 64 bits, so they depend on nothing but the time.

use std::f64::consts::TAU;

use crate::effect::constants::WIND_WAVES;
use crate::effect::material::Material;
use crate::resolution_adapt::Grid;
use crate::shader::PassName;

/// For a look with wind that does not say where it blows.
const DIRECTION: f32 = 110.0;
/// The wavelengths at scale 1, as lengths. Those between are in equal ratios.
const LONGEST: f64 = 0.34;
const SHORTEST: f64 = 0.075;
/// How far to each side of the wind the waves run, in radians.
const SPREAD: f64 = 2.3;
/// The curvature of each wave at strength 1: the change of its slope over a length of 1.
const CURVATURE: f64 = 1.0;
/// Gravity, in lengths and seconds. It is weak, as in a large pool seen from far above.
const GRAVITY: f64 = 0.2;
/// The wavelength at which surface tension pulls as hard as gravity.
const CAPILLARY_LENGTH: f64 = 0.05;
/// Steps by these never repeat, and spread values evenly.
const GOLDEN: f64 = 0.618_033_988_749_895;
const PLASTIC: f64 = 0.754_877_666_246_693;

/// A wave fades out and in again over so many steps, to take a new direction and size.
const RENEWAL_STEPS: u32 = 80;
/// A change of more than so many degrees, or this share of the scale, is no glide and is made at once.
const CUT_DEGREES: f32 = 12.0;
const CUT_SCALE: f32 = 0.12;

#[derive(Clone, Copy, Default)]
pub struct Wind {
    strength: f32,
    /// Where it blows to, in degrees clockwise from the top.
    direction: f32,
    scale: f32,
}

impl Wind {
    pub fn of(look: &Material) -> Self {
        Self {
            strength: look.number("wind").filter(|_| look.has(PassName::Wind)).unwrap_or(0.0),
            direction: look.number("wind_direction").unwrap_or(DIRECTION),
            scale: look.number("wind_scale").unwrap_or(1.0),
        }
    }

    pub fn blows(&self) -> bool {
        self.strength != 0.0
    }

    /// Where it blows to, times its strength.
    pub fn velocity(&self) -> [f32; 2] {
        let (sine, cosine) = self.direction.to_radians().sin_cos();
        [self.strength * sine, -self.strength * cosine]
    }

    fn shape(&self) -> [f32; 2] {
        [self.direction, self.scale]
    }
}

/// A wave that was turned or stretched would race, the more the later and the further out it is. So
/// when the wind changes gradually, each wave in turn fades out, and comes back as the wind is by then.
#[derive(Clone, Default)]
pub struct WindWaves {
    wind: Wind,
    /// The direction and the scale of each wave, and whether it is being renewed.
    waves: [([f32; 2], bool); WIND_WAVES],
    steps: u32,
}

impl WindWaves {
    pub fn follow(&mut self, wind: &Wind) {
        let former = std::mem::replace(&mut self.wind, *wind);
        let turn = (wind.direction - former.direction + 180.0).rem_euclid(360.0) - 180.0;
        let is_cut = turn.abs() > CUT_DEGREES
            || (wind.scale - former.scale).abs() > CUT_SCALE * former.scale;
        if is_cut || !former.blows() {
            self.waves = [(wind.shape(), false); WIND_WAVES];
        }
    }

    /// How many steps ago it was the turn of the wave `index`. Half of the waves have theirs at a time.
    fn age(&self, index: usize) -> u32 {
        (self.steps + 7 * index as u32 * 2 * RENEWAL_STEPS / WIND_WAVES as u32)
            % (2 * RENEWAL_STEPS)
    }

    pub fn step(&mut self) {
        self.steps = (self.steps + 1) % (2 * RENEWAL_STEPS);
        for index in 0..WIND_WAVES {
            let (age, (shape, is_renewed)) = (self.age(index), &mut self.waves[index]);
            match age {
                0 => *is_renewed = *shape != self.wind.shape(),
                RENEWAL_STEPS => *is_renewed = false,
                _ if *is_renewed && 2 * age == RENEWAL_STEPS => *shape = self.wind.shape(),
                _ => {}
            }
        }
    }

    /// The value of `wind_waves` at `time`, for a texture that starts `margin` cells outside `grid`.
    /// It repeats after `period`. Both are in the water's seconds.
    pub fn at(
        &self,
        grid: Grid,
        margin: u32,
        time: f64,
        period: Option<f64>,
    ) -> [[f32; 4]; WIND_WAVES] {
        let cells = f64::from(grid.short_side());
        std::array::from_fn(|index| {
            let ([direction, scale], is_renewed) = self.waves[index];
            let (scale, passed) =
                (f64::from(scale).max(0.01), f64::from(self.age(index)) / f64::from(RENEWAL_STEPS));
            let gain = if is_renewed { (0.5 * TAU * passed).cos().abs() } else { 1.0 };
            let (n, share) = (index as f64, index as f64 / (WIND_WAVES - 1) as f64);
            let length = scale * LONGEST * (SHORTEST / LONGEST).powf(share);
            let angle = f64::from(direction).to_radians()
                + SPREAD * (2.0 * (0.5 + n * GOLDEN).fract() - 1.0);
            let per_cell = [angle.sin(), -angle.cos()].map(|part| part / (length * cells));

            let tension = (CAPILLARY_LENGTH / length).powi(2);
            let mut frequency = (GRAVITY * TAU / length * (1.0 + tension)).sqrt() / TAU;
            if let Some(period) = period.filter(|&period| period > 0.0) {
                frequency = (frequency * period + 0.2).round() / period;
            }
            // Measured from the middle, so that the wind is the same on any grid.
            let middle =
                (0..2).map(|i| per_cell[i] * (f64::from(grid.cells[i]) / 2.0 + f64::from(margin)));
            let phase = (n * n * PLASTIC - frequency * time - middle.sum::<f64>()).rem_euclid(1.0);

            // A wave of under four cells would alias.
            let resolved = (length * cells / 4.0 - 1.0).clamp(0.0, 1.0);
            let slope = gain * f64::from(self.wind.strength) * CURVATURE * length / TAU * resolved;
            [per_cell[0], per_cell[1], phase, slope * length * cells].map(|value| value as f32)
        })
    }
}
