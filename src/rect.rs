//! Positions, sizes, and rectangles of cells or pixels.
#![allow(missing_docs)]

/// A place on the surface: (0, 0) is top left and (1, 1) bottom right.
pub type Position = [f32; 2];

/// A width and a height.
pub type Size = [u32; 2];

/// The cells or pixels from `min` up to, but not including, `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl Rect {
    pub fn of(size: Size) -> Self {
        Self { min: [0, 0], max: size.map(|side| side as i32) }
    }

    /// x, y, width and height, for a shader.
    pub fn to_floats(self) -> [f32; 4] {
        let ([x, y], [end_x, end_y]) = (self.min, self.max);
        [x, y, end_x.saturating_sub(x), end_y.saturating_sub(y)].map(|it| it as f32)
    }

    /// This part of a `from`-sized surface on a `to`-sized one. Neighbours stay neighbours.
    pub fn scaled(self, from: Size, to: Size) -> Self {
        let scale = |corner: [i32; 2]| {
            [0, 1].map(|i| (i64::from(corner[i]) * i64::from(to[i]) / i64::from(from[i])) as i32)
        };
        Self { min: scale(self.min), max: scale(self.max) }
    }

    /// The same, with every cell or pixel that it touches there.
    pub fn scaled_outwards(self, from: Size, to: Size) -> Self {
        let scale = |i: usize, at: i32| {
            (i64::from(at) * i64::from(to[i])).div_euclid(from[i].into()) as i32
        };
        Self {
            min: [0, 1].map(|i| scale(i, self.min[i])),
            max: [0, 1].map(|i| -scale(i, -self.max[i])),
        }
    }

    /// With its edges on the nearest multiples of `block`, but for those on the border of `size`.
    pub fn snapped(self, block: u32, size: Size) -> Self {
        let (block, border) = (block as i32, Self::of(size).max);
        let snap = |corner: [i32; 2]| {
            [0, 1].map(|i| {
                if corner[i] == border[i] {
                    border[i]
                } else {
                    ((corner[i] + block / 2) / block * block).min(border[i])
                }
            })
        };
        Self { min: snap(self.min), max: snap(self.max) }
    }

    /// The same part with rows counted from the other end.
    pub fn flipped(self, height: u32) -> Self {
        let height = height as i32;
        Self { min: [self.min[0], height - self.max[1]], max: [self.max[0], height - self.min[1]] }
    }

    /// The part of this that lies in `other`, from the corner of that, if there is one.
    pub fn within(self, other: Self) -> Option<Self> {
        let clamp = |corner: [i32; 2]| {
            [0, 1].map(|i| corner[i].clamp(other.min[i], other.max[i]) - other.min[i])
        };
        Some(Self { min: clamp(self.min), max: clamp(self.max) })
            .filter(|it| (0..2).all(|i| it.min[i] < it.max[i]))
    }

    pub fn widened(self, by: Size) -> Self {
        Self {
            min: self.moved(by.map(|it| -(it as i32))).min,
            max: self.moved(by.map(|it| it as i32)).max,
        }
    }

    pub fn moved(self, by: [i32; 2]) -> Self {
        let shift = |corner: [i32; 2]| [0, 1].map(|i| corner[i].saturating_add(by[i]));
        Self { min: shift(self.min), max: shift(self.max) }
    }
}
