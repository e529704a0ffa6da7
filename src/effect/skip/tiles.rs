//! Sets of tiles, and rectangles that cover them.

use crate::effect::simulation::{Activity, Report};
use crate::rect::Rect;

/// Past this share of the tiles, one large rectangle is cheaper than many small ones.
const NEARLY_ALL: f32 = 0.85;

#[derive(Clone)]
pub struct Tiles {
    columns: usize,
    is_set: Vec<bool>,
}

impl Tiles {
    /// The tiles whose report `is_wanted`.
    pub fn new(activity: &Activity, is_wanted: impl Fn(Report) -> bool) -> Self {
        let is_set = activity.reports.iter().copied().map(is_wanted).collect();
        Self { columns: activity.tiles[0] as usize, is_set }
    }

    pub fn is_empty(&self) -> bool {
        !self.is_set.contains(&true)
    }

    /// With all that lie within `margin` tiles of them.
    pub fn widened(mut self, margin: u32) -> Self {
        if margin as usize >= self.columns.max(self.is_set.len() / self.columns) {
            let is_any = !self.is_empty();
            self.is_set.fill(is_any);
            return self;
        }
        for _ in 0..margin {
            self.is_set.chunks_mut(self.columns).for_each(|row| widen(row, 1));
            widen(&mut self.is_set, self.columns);
        }
        self
    }

    pub fn filled_if_dense(mut self) -> Self {
        let count = self.is_set.iter().filter(|&&is_set| is_set).count();
        if count as f32 > NEARLY_ALL * self.is_set.len() as f32 {
            self.is_set.fill(true);
        }
        self
    }

    pub fn inverted(mut self) -> Self {
        self.is_set.iter_mut().for_each(|is_set| *is_set ^= true);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.is_set.iter_mut().zip(&other.is_set).for_each(|(own, other)| *own &= !other);
        self
    }

    /// The corners of these tiles, as a set with one more column and one more row.
    pub fn corners(&self) -> Self {
        let columns = self.columns + 1;
        let mut is_set = vec![false; columns * (self.is_set.len() / self.columns + 1)];
        for (index, _) in self.is_set.iter().enumerate().filter(|it| *it.1) {
            let first = index + index / self.columns;
            [0, 1, columns, columns + 1].into_iter().for_each(|it| is_set[first + it] = true);
        }
        Self { columns, is_set }
    }

    /// Rectangles, in tiles, that hold each of them once.
    pub fn cover(&self) -> Vec<Rect> {
        // Those that reach down to the present row can still grow.
        let (mut closed, mut open) = (Vec::new(), Vec::<Rect>::new());
        for (y, row) in (0..).zip(self.is_set.chunks(self.columns)) {
            let (mut above, mut x) = (std::mem::take(&mut open), 0);
            for run in row.chunk_by(|a, b| a == b) {
                let rect = Rect { min: [x, y], max: [x + run.len() as i32, y + 1] };
                x = rect.max[0];
                if run[0] {
                    let same =
                        above.iter().position(|it| (it.min[0], it.max[0]) == (rect.min[0], x));
                    open.push(Rect {
                        min: same.map_or(rect, |it| above.swap_remove(it)).min,
                        ..rect
                    });
                }
            }
            closed.append(&mut above);
        }
        [closed, open].concat()
    }
}

/// Sets whatever lies `stride` places from something set.
fn widen(tiles: &mut [bool], stride: usize) {
    let before = tiles.to_vec();
    let count = tiles.len().saturating_sub(stride);
    tiles.iter_mut().zip(before.iter().skip(stride)).for_each(|(tile, next)| *tile |= next);
    tiles.iter_mut().skip(stride).zip(&before[..count]).for_each(|(tile, last)| *tile |= last);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rectangles_cover_each_tile_exactly_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (columns, rows, share) = (random.usize(1..12), random.usize(1..12), random.f32());
            let is_set = (0..columns * rows).map(|_| random.f32() < share).collect();
            let tiles = Tiles { columns, is_set };
            let rects = tiles.cover();
            for (index, &is_set) in tiles.is_set.iter().enumerate() {
                let at = [index % columns, index / columns].map(|it| it as i32);
                let holds =
                    |rect: &&Rect| (0..2).all(|i| (rect.min[i]..rect.max[i]).contains(&at[i]));
                assert_eq!(rects.iter().filter(holds).count(), usize::from(is_set));
            }
        }
    }

    #[test]
    fn a_tile_brings_its_neighbours_and_no_others() {
        let tiles = Tiles { columns: 5, is_set: (0..25).map(|index| index == 14).collect() };
        assert_eq!(tiles.corners().cover(), [Rect { min: [4, 2], max: [6, 4] }]);
        assert_eq!(tiles.widened(1).cover(), [Rect { min: [3, 1], max: [5, 4] }]);
    }
}
