//! Which parts of the water move, and which of those can be seen to. No GL here.
//!
//! A survey reports on each tile every few steps. It is read one survey late, so that the GPU is
//! not waited for, and always exactly that late, so that a run can be repeated. A margin of one
//! tile covers the way that a wave can go in the meantime.

use super::tiles::{TILE, Tiles};
use crate::rect::{Rect, Size};

/// Steps between surveys. A report is in use until it is twice this old, and no shipped algorithm
/// carries a wave further than one cell a step.
pub const SURVEY_PERIOD: u32 = TILE / 2;

/// A tile is stepped while it has heights above this share of the highest wave…
const SHARE_OF_PEAK: f32 = 1e-4;
/// …or above this, which moves no picture by a tenth of a pixel.
const NEVER_DROPPED: f32 = 3e-5;
/// Water with no height above this is flat.
const FLAT: f32 = 1e-6;
/// No stable material gets near this.
const BLOWN_UP: f32 = 1e12;

/// What the survey says of a tile: its greatest height, and its slope in units of the faintest
/// one that shows.
pub type Report = [f32; 2];

/// How much may be assumed about the shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trust {
    /// Flat water stays flat, and waves are slow.
    pub algorithm: bool,
    /// The algorithm does not read the time.
    pub is_timeless: bool,
    /// Faint waves change nothing in the picture.
    pub show: bool,
}

/// Tiles, and rectangles that cover them.
#[derive(Debug)]
pub struct Region {
    tiles: Tiles,
    rects: Vec<Rect>,
    is_stale: bool,
}

impl Region {
    fn new(grid: Size) -> Self {
        Self { tiles: Tiles::new(grid), rects: Vec::new(), is_stale: false }
    }

    pub fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    fn edit(&mut self) -> &mut Tiles {
        self.is_stale = true;
        &mut self.tiles
    }

    pub fn rects(&mut self) -> &[Rect] {
        if std::mem::take(&mut self.is_stale) {
            self.tiles.cover(true, &mut self.rects);
        }
        &self.rects
    }
}

#[derive(Debug)]
pub struct Activity {
    /// What is stepped. Everywhere else the field is exactly zero.
    pub live: Region,
    /// What is shaded. Everywhere else the scene shows as it is.
    pub visible: Region,
    /// What has been pushed since the survey that is under way.
    pushed: Tiles,
    retired: Region,
    last_peak: f32,
    trust: Trust,
}

impl Activity {
    /// The activity of flat water.
    pub fn new(grid: Size, trust: Trust) -> Self {
        let [live, visible, retired] = [(); 3].map(|()| Region::new(grid));
        let mut activity =
            Self { live, visible, retired, pushed: Tiles::new(grid), last_peak: 0.0, trust };
        if !trust.algorithm {
            activity.wake_all();
        }
        activity
    }

    /// Takes new shaders or settings into account.
    pub fn change(&mut self, trust: Trust) {
        self.trust = trust;
        if trust.algorithm {
            // Reports that are under way judged visibility by the old look.
            self.visible.edit().combine(&self.live.tiles, |_, live| live);
            self.pushed.combine(&self.live.tiles, |pushed, live| pushed | live);
        } else {
            self.wake_all();
        }
    }

    pub fn wake_all(&mut self) {
        self.live.edit().fill(true);
        self.visible.edit().fill(true);
        self.pushed.fill(true);
    }

    /// Notes a push on `cells`.
    pub fn note_push(&mut self, cells: Rect) {
        if !self.trust.algorithm {
            return self.wake_all();
        }
        let margin = TILE as i32;
        let cells =
            Rect { min: cells.min.map(|at| at - margin), max: cells.max.map(|at| at + margin) };
        self.pushed.add(cells);
        for region in [&mut self.live, &mut self.visible] {
            region.is_stale |= region.tiles.add(cells);
        }
    }

    /// Takes in the previous survey, and returns the parts of the field to set to zero.
    pub fn settle(&mut self, reports: &[Report]) -> &[Rect] {
        let peak = reports.iter().fold(0.0, |peak: f32, report| peak.max(report[0]));
        self.retired.edit().combine(&self.live.tiles, |_, live| live);
        if peak > BLOWN_UP {
            // Everything that was live is wiped, and starts again from flat.
        } else if self.trust.algorithm {
            let least = if peak < FLAT { FLAT } else { (peak * SHARE_OF_PEAK).min(NEVER_DROPPED) };
            self.live
                .edit()
                .set_around(&self.pushed, reports.iter().map(|report| report[0] > least));
            let shows = |report: &Report| !self.trust.show || report[1] > 1.0;
            self.visible.edit().set_around(&self.pushed, reports.iter().map(shows));
            self.visible.tiles.combine(&self.live.tiles, |visible, live| visible & live);
            self.retired.tiles.combine(&self.live.tiles, |was, is| was & !is);
        } else {
            // An unknown algorithm rests only once it has been seen to keep flat water flat.
            let is_left_alone = self.trust.is_timeless && self.pushed.is_empty();
            self.retired.tiles.fill(is_left_alone && peak < FLAT.min(self.last_peak));
            if is_left_alone && peak == 0.0 && self.last_peak == 0.0 {
                self.live.edit().fill(false);
                self.visible.edit().fill(false);
            }
        }
        self.last_peak = peak;
        self.retired.rects()
    }

    /// Notes that a survey has been started.
    pub fn begin_survey(&mut self) {
        self.pushed.fill(false);
    }
}
