//! Which way a force is moving, from the order in which it reaches the tiles. No GL here.

use crate::brush::Stamp;
use crate::effect::constants::TILE;
use crate::rect::{Position, Size};
use crate::resolution_adapt::Grid;

/// A tile is reached anew once it has been left alone for so many steps.
const PAUSE: u64 = 20;
/// It is compared with the tiles up to so far away that were reached up to so many steps before.
const REACH: i32 = 3;
const OLDEST: u64 = 45;
/// More would add nothing, since each drags the water far around it.
const MOST_DRAGS: usize = 64;
/// Each counts as a pointer of this weight.
const WEIGHT: f32 = 0.4;

pub struct Fronts {
    tiles: Size,
    /// For each tile, the steps in which the force reached it and last pushed on it.
    visits: Vec<Option<[u64; 2]>>,
    step: u64,
}

impl Fronts {
    pub fn new(tiles: Size) -> Self {
        Self { tiles, visits: Vec::new(), step: 0 }
    }

    /// Takes in the tiles that a step pushes on. Gives a drag for each that it has only now reached.
    pub fn step(&mut self, grid: Grid, pushed: &[usize]) -> Vec<Stamp> {
        self.step += 1;
        self.visits.resize((self.tiles[0] * self.tiles[1]) as usize, None);
        let mut reached = Vec::new();
        for &index in pushed {
            let visit = self.visits[index].filter(|[_, last]| self.step - last < PAUSE);
            reached.extend(visit.is_none().then_some(index));
            self.visits[index] = Some([visit.map_or(self.step, |it| it[0]), self.step]);
        }
        let some = reached.iter().step_by(reached.len().div_ceil(MOST_DRAGS).max(1));
        let drag = |&index: &usize| {
            let (velocity, to) = (self.velocity(index)?, self.position(grid, index));
            let from = [0, 1].map(|i| to[i] - velocity[i] * TILE as f32 / grid.cells[i] as f32);
            Some(Stamp { from, to, weights: [WEIGHT, 0.0], size: 1.0 })
        };
        some.filter_map(drag).collect()
    }

    /// That of the middle of a tile.
    pub fn position(&self, Grid { cells, margin }: Grid, index: usize) -> Position {
        let tile = [index as u32 % self.tiles[0], index as u32 / self.tiles[0]];
        [0, 1].map(|i| ((tile[i] as f32 + 0.5) * TILE as f32 - margin as f32) / cells[i] as f32)
    }

    /// In tiles for each step: the mean way from the earlier tiles, over the mean time since them.
    fn velocity(&self, index: usize) -> Option<[f32; 2]> {
        let [columns, rows] = self.tiles.map(|it| it as i32);
        let (column, row) = (index as i32 % columns, index as i32 / columns);
        let (mut way, mut steps) = ([0; 2], 0);
        for y in (row - REACH).max(0)..rows.min(row + REACH + 1) {
            for x in (column - REACH).max(0)..columns.min(column + REACH + 1) {
                let age = self.visits[(y * columns + x) as usize].map_or(0, |it| self.step - it[0]);
                if (1..=OLDEST).contains(&age) {
                    (way, steps) = ([way[0] + column - x, way[1] + row - y], steps + age);
                }
            }
        }
        (steps > 0).then(|| way.map(|it| it as f32 / steps as f32))
    }
}
