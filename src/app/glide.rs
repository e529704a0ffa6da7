//! A number or a colour on its way to a new value.

use oilwave::Value;

use super::config_manager::Key;

/// A glide takes a new value so many times a second, at any frame rate.
const TICKS_PER_SECOND: f64 = 60.0;
/// Until it has arrived, a number is this far from 0 at least. A shader may be compiled anew for 0.
pub const NEARLY_ZERO: f32 = 1e-6;

pub struct Glide {
    pub key: Key,
    pub from: Value,
    pub to: Value,
    /// It is in degrees, and goes the short way round.
    pub is_angle: bool,
    pub start: f64,
    pub seconds: f64,
    /// How many values it has taken.
    pub ticks: u64,
}

impl Glide {
    /// When it takes its next value.
    pub fn next_tick(&self) -> f64 {
        self.start + self.ticks as f64 / TICKS_PER_SECOND
    }

    /// The share of its time that will have passed at its next tick.
    fn share(&self) -> f32 {
        (self.ticks as f64 / TICKS_PER_SECOND / self.seconds).min(1.0) as f32
    }

    pub fn has_arrived(&self) -> bool {
        self.share() >= 1.0
    }

    /// It sets off and arrives gently.
    pub fn value(&self) -> Value {
        let eased = self.share() * self.share() * (3.0 - 2.0 * self.share());
        let between =
            |from: f32, to: f32| (from + (to - from) * eased).clamp(from.min(to), from.max(to));
        match (self.from, self.to) {
            (Value::Number(from), Value::Number(to)) if self.is_angle => {
                let turn = (to - from + 180.0).rem_euclid(360.0) - 180.0;
                Value::Number(between(from, from + turn).rem_euclid(360.0))
            }
            (Value::Number(from), Value::Number(to)) => {
                let value = between(from, to);
                Value::Number(if value == 0.0 {
                    NEARLY_ZERO.min((to + from).abs()).copysign(to + from)
                } else {
                    value
                })
            }
            (Value::Color(from), Value::Color(to)) => {
                Value::Color([0, 1, 2].map(|i| between(from[i], to[i])))
            }
            (_, to) => to,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(from: f32, to: f32, is_angle: bool) -> [f32; 5] {
        [0, 15, 30, 45, 60].map(|ticks| {
            let (from, to) = (from.into(), to.into());
            let glide =
                Glide { key: Key::default(), from, to, is_angle, start: 0.0, seconds: 1.0, ticks };
            let Value::Number(number) = glide.value() else { unreachable!() };
            number
        })
    }

    #[test]
    fn a_number_eases_and_is_not_zero_on_its_way() {
        assert_eq!(values(0.0, 32.0, false), [NEARLY_ZERO, 5.0, 16.0, 27.0, 32.0]);
    }

    #[test]
    fn an_angle_goes_the_short_way_round() {
        assert_eq!(values(350.0, 22.0, true), [350.0, 355.0, 6.0, 17.0, 22.0]);
        assert_eq!(values(22.0, 350.0, true), [22.0, 17.0, 6.0, 355.0, 350.0]);
    }
}
