//! Regions of the grid, in square tiles.

use crate::rect::{Rect, Size};

/// The side of a tile in cells. `survey.frag` has the same number.
pub const TILE: u32 = 8;

const NEARLY_ALL: f32 = 0.85;

/// A set of tiles.
#[derive(Debug)]
pub struct Tiles {
    grid: Size,
    columns: usize,
    is_set: Vec<bool>,
}

impl Tiles {
    /// No tile of a grid of `grid` cells.
    pub fn new(grid: Size) -> Self {
        let [columns, rows] = Self::count(grid).map(|count| count as usize);
        Self { grid, columns, is_set: vec![false; columns * rows] }
    }

    /// How many tiles wide and high `grid` is.
    pub fn count(grid: Size) -> Size {
        grid.map(|cells| cells.div_ceil(TILE))
    }

    pub fn size(&self) -> Size {
        Self::count(self.grid)
    }

    /// Whether the tile at `x` and `y` is set or, beyond the border, the nearest one.
    pub fn nearest(&self, x: i32, y: i32) -> bool {
        let [columns, rows] = self.size().map(|count| count as i32);
        self.is_set[(y.clamp(0, rows - 1) * columns + x.clamp(0, columns - 1)) as usize]
    }

    pub fn is_empty(&self) -> bool {
        !self.is_set.contains(&true)
    }

    pub fn fill(&mut self, is_set: bool) {
        self.is_set.fill(is_set);
    }

    /// Adds every tile that `cells` touches, and says whether any was new.
    pub fn add(&mut self, cells: Rect) -> bool {
        let [columns, rows] = [0, 1].map(|i| {
            let within = |cell: i32| cell.clamp(0, self.grid[i] as i32) as u32;
            let (start, end) = (within(cells.min[i]), within(cells.max[i]));
            if start < end { (start / TILE) as usize..end.div_ceil(TILE) as usize } else { 0..0 }
        });
        let mut grew = false;
        for row in rows {
            let run = &mut self.is_set[row * self.columns..][columns.clone()];
            grew |= run.contains(&false);
            run.fill(true);
        }
        grew
    }

    /// Becomes the tiles of `also`, those that are `found`, and all within `margin` tiles of them;
    /// or every tile, if one large rectangle would then be cheaper than many small ones.
    pub fn set_around(&mut self, also: &Self, found: impl IntoIterator<Item = bool>, margin: Size) {
        self.is_set.copy_from_slice(&also.is_set);
        self.is_set.iter_mut().zip(found).for_each(|(tile, is_found)| *tile |= is_found);
        let [across, down] = [0, 1].map(|i| margin[i].min(self.size()[i]));
        for row in self.is_set.chunks_mut(self.columns) {
            (0..across).for_each(|_| widen(row, 1));
        }
        (0..down).for_each(|_| widen(&mut self.is_set, self.columns));
        let count = self.is_set.iter().filter(|&&is_set| is_set).count();
        if count as f32 > NEARLY_ALL * self.is_set.len() as f32 {
            self.fill(true);
        }
    }

    pub fn combine(&mut self, other: &Self, rule: impl Fn(bool, bool) -> bool) {
        for (own, &other) in self.is_set.iter_mut().zip(&other.is_set) {
            *own = rule(*own, other);
        }
    }

    /// Covers the tiles that are set (or, for `wanted` false, the others) with rectangles of cells.
    pub fn cover(&self, wanted: bool, rects: &mut Vec<Rect>) {
        rects.clear();
        let corner = |column: usize, row: usize| {
            [0, 1].map(|i| ([column, row][i] as u32 * TILE).min(self.grid[i]) as i32)
        };
        // The rectangles from here on reach down to the present row, and can grow.
        let mut open = 0;
        for (row, tiles) in self.is_set.chunks(self.columns).enumerate() {
            let mut column = 0;
            for run in tiles.chunk_by(|a, b| a == b) {
                let rect =
                    Rect { min: corner(column, row), max: corner(column + run.len(), row + 1) };
                column += run.len();
                if run[0] != wanted {
                    continue;
                }
                let is_above =
                    |other: &&mut Rect| (other.min[0], other.max[0]) == (rect.min[0], rect.max[0]);
                match rects[open..].iter_mut().find(is_above) {
                    Some(above) => above.max[1] = rect.max[1],
                    None => rects.push(rect),
                }
            }
            let were_open = open..rects.len();
            for index in were_open {
                if rects[index].max[1] != corner(0, row + 1)[1] {
                    rects.swap(index, open);
                    open += 1;
                }
            }
        }
    }
}

/// Sets whatever lies `stride` places from something set.
fn widen(tiles: &mut [bool], stride: usize) {
    for index in stride..tiles.len() {
        tiles[index - stride] |= tiles[index];
    }
    for index in (stride..tiles.len()).rev() {
        tiles[index] |= tiles[index - stride];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rectangles_cover_each_wanted_cell_exactly_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let grid = [random.u32(2..90), random.u32(2..90)];
            let mut tiles = Tiles::new(grid);
            let share = random.f32();
            tiles.is_set.fill_with(|| random.f32() < share);
            let (wanted, mut rects) = (random.bool(), Vec::new());
            tiles.cover(wanted, &mut rects);
            for (x, y) in (0..grid[0]).flat_map(|x| (0..grid[1]).map(move |y| (x, y))) {
                let holds = |rect: &&Rect| {
                    (0..2).all(|i| (rect.min[i]..rect.max[i]).contains(&([x, y][i] as i32)))
                };
                let is_set =
                    tiles.is_set[(y / TILE) as usize * tiles.columns + (x / TILE) as usize];
                assert_eq!(rects.iter().filter(holds).count(), usize::from(is_set == wanted));
            }
        }
    }

    #[test]
    fn a_found_tile_brings_its_neighbours_and_no_others() {
        let (mut tiles, mut rects) = (Tiles::new([40, 40]), Vec::new());
        tiles.set_around(&Tiles::new([40, 40]), (0..25).map(|index| index == 14), [1, 1]);
        tiles.cover(true, &mut rects);
        assert_eq!(rects, [Rect { min: [24, 8], max: [40, 32] }]);
    }
}
