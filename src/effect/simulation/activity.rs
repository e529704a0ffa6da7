//! Where the waves are: the last survey that was read, and the pushes since it began. No GL here.

use super::survey::{Report, tiles_of};
use crate::effect::constants::TILE;
use crate::rect::{Rect, Size};

/// A tile that has been pushed may hold anything.
const PUSHED: Report = Report { height: f32::INFINITY, slope: f32::INFINITY };

pub struct Activity {
    pub tiles: Size,
    /// Row by row. They are up to two survey periods old.
    pub reports: Vec<Report>,
    /// The greatest of those.
    pub overall: Report,
    /// Changes whenever they do.
    pub revision: u64,
    /// The tiles that the survey under way has missed a push on.
    is_pushed: Vec<bool>,
}

impl Activity {
    /// That of flat water, which takes the place of `old`.
    pub fn new(cells: Size, old: Option<&Self>) -> Self {
        let tiles = tiles_of(cells);
        let count = (tiles[0] * tiles[1]) as usize;
        Self {
            tiles,
            reports: vec![Report::default(); count],
            overall: Report::default(),
            revision: old.map_or(0, |old| old.revision + 1),
            is_pushed: vec![false; count],
        }
    }

    pub fn is_flat(&self) -> bool {
        self.overall.height == 0.0
    }

    pub fn note_push(&mut self, cells: Rect) {
        let tiles = cells.scaled_outwards([TILE; 2], [1, 1]).within(Rect::of(self.tiles));
        let Rect { min, max } = tiles.unwrap_or_default();
        for (x, y) in (min[1]..max[1]).flat_map(|y| (min[0]..max[0]).map(move |x| (x, y))) {
            self.note_push_on_tile((y * self.tiles[0] as i32 + x) as usize);
        }
    }

    pub fn note_push_on_tile(&mut self, index: usize) {
        self.revision += u64::from(self.reports[index] != PUSHED);
        (self.reports[index], self.overall, self.is_pushed[index]) = (PUSHED, PUSHED, true);
    }

    /// Takes in the survey that was under way, if one was, as the next begins.
    pub fn take_survey(&mut self, reports: Option<Vec<Report>>) {
        if let Some(mut reports) = reports {
            reports
                .iter_mut()
                .zip(&self.is_pushed)
                .filter(|it| *it.1)
                .for_each(|it| *it.0 = PUSHED);
            self.overall = reports.iter().copied().fold(Report::default(), Report::max);
            (self.reports, self.revision) = (reports, self.revision + 1);
        }
        self.is_pushed.fill(false);
    }
}
