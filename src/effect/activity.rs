//! Which parts of the water move, and which of those can be seen to. No GL here.
//!
//! A survey reports on each tile every few steps. It is read one survey late, so that the GPU is
//! not waited for, and always exactly that late, so that a run can be repeated. A margin of
//! tiles covers the way that a wave can go in the meantime.

use super::caustics::STEEP_SLOPES;
use super::shortcuts::Shortcuts;
use super::tiles::{TILE, Tiles};
use crate::rect::{Rect, Size};

/// Steps between surveys. A report is in use until it is twice this old, in which time a wave
/// crosses one tile for each cell that the algorithm reaches.
pub const SURVEY_PERIOD: u32 = TILE / 2;

/// A tile is stepped while it has heights above this share of the highest wave, or that matter.
const SHARE_OF_PEAK: f32 = 1e-4;
/// No stable material makes this much of a push, or gets near the second height at all.
const MOST_GAIN: f32 = 1e4;
const MOST_HEIGHT: f32 = 1e12;

/// Where the survey finds no slope over this share of a look's `GENTLE_SLOPE`, the waves are gentle.
const GENTLE_SHARE: f32 = 0.67;

/// Water settles only once no slope is over this. The damping then grows by this much each step,
/// which takes the last waves away smoothly, in under three seconds.
const SETTLING_SLOPE: f32 = 0.1;
const SETTLING_RAMP: f32 = 4e-4;

/// What the survey says of a tile: its greatest height and its steepest slope.
pub type Report = [f32; 2];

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
    /// What is shaded. Everywhere else the picture is that of flat water.
    pub visible: Region,
    /// Where the ripples may not be gentle.
    pub rough: Tiles,
    /// What is steeper than each of [`STEEP_SLOPES`], for a look with caustics.
    pub steep: [Tiles; 2],
    /// What has been pushed since the survey that is under way.
    pushed: Tiles,
    retired: Region,
    last_peak: f32,
    last_slope: f32,
    /// The steps since the last push, and those of them in which the water has been settling.
    quiet_steps: [u32; 2],
    /// The sum of the heights pushed since the water was flat.
    pushed_height: f32,
    pub has_blown_up: bool,
    pub shortcuts: Shortcuts,
}

impl Activity {
    /// The activity of flat water.
    pub fn new(grid: Size, shortcuts: Shortcuts) -> Self {
        let [live, visible, retired] = [(); 3].map(|()| Region::new(grid));
        let (pushed, steep) = (Tiles::new(grid), STEEP_SLOPES.map(|_| Tiles::new(grid)));
        let mut activity = Self {
            live,
            visible,
            retired,
            rough: Tiles::new(grid),
            steep,
            pushed,
            last_peak: 0.0,
            last_slope: 0.0,
            quiet_steps: [0; 2],
            pushed_height: 0.0,
            has_blown_up: false,
            shortcuts,
        };
        if !activity.is_sparse() {
            activity.wake_all();
        }
        activity
    }

    fn is_sparse(&self) -> bool {
        self.shortcuts.algorithm.runs_everywhere.is_none()
    }

    /// Whether [`Self::rough`] is kept up to date.
    pub fn knows_rough(&self) -> bool {
        self.is_sparse() && self.shortcuts.look.gentle_slope > 0.0
    }

    /// How many tiles around a wave are stepped, and how many are shaded.
    fn margins(&self) -> [Size; 2] {
        let (Shortcuts { algorithm, look }, tiles) = (&self.shortcuts, self.pushed.size());
        let seen =
            [0, 1].map(|i| algorithm.reach + (look.reach[i] * tiles[i] as f32).ceil() as u32);
        [[algorithm.reach; 2], seen]
    }

    /// Takes new shaders or settings into account.
    pub fn change(&mut self, shortcuts: Shortcuts) {
        (self.shortcuts, self.has_blown_up) = (shortcuts, false);
        if !self.is_sparse() {
            return self.wake_all();
        }
        let [stepped, seen] = self.margins();
        self.pushed.combine(&self.live.tiles, |pushed, live| pushed | live);
        self.live.edit().set_around(&self.pushed, [], stepped.map(|tiles| tiles - 1));
        self.visible.edit().set_around(&self.pushed, [], seen.map(|tiles| tiles - 1));
    }

    pub fn wake_all(&mut self) {
        self.live.edit().fill(true);
        self.visible.edit().fill(true);
        self.pushed.fill(true);
        self.rough.fill(true);
    }

    /// Takes over the waves of `old`, on another grid.
    pub fn carry_over(&mut self, old: &Self) {
        self.pushed_height = old.pushed_height;
        self.wake_all();
    }

    /// Notes a push of `height` on `cells`.
    pub fn note_push(&mut self, cells: Rect, height: f32) {
        self.pushed_height += height;
        self.quiet_steps = [0; 2];
        self.steep.iter_mut().for_each(|steep| _ = steep.add(cells.widened([TILE / 2; 2])));
        if !self.is_sparse() {
            return self.wake_all();
        }
        self.pushed.add(cells);
        self.rough.add(cells.widened([self.shortcuts.algorithm.reach * TILE; 2]));
        for (margin, region) in self.margins().into_iter().zip([&mut self.live, &mut self.visible])
        {
            region.is_stale |= region.tiles.add(cells.widened(margin.map(|tiles| tiles * TILE)));
        }
    }

    /// Counts a step, and gives the share of the waves to keep if they are to settle after `steps`.
    pub fn settling(&mut self, steps: f64) -> Option<f32> {
        let [quiet, settled] = self.quiet_steps;
        let is_gentle = settled > 0 || self.last_slope < SETTLING_SLOPE;
        let settles = f64::from(quiet) > steps
            && is_gentle
            && self.is_sparse()
            && !self.live.tiles.is_empty();
        self.quiet_steps = [quiet.saturating_add(1), settled + u32::from(settles)];
        settles.then(|| (-SETTLING_RAMP * settled as f32).exp())
    }

    /// Whether water that is `peak` high cannot have come from what was pushed. NaN cannot.
    pub fn is_blown_up(&self, peak: f32) -> bool {
        peak.is_nan() || peak > (MOST_GAIN * self.pushed_height.max(1.0)).min(MOST_HEIGHT)
    }

    /// Takes in the previous survey, and returns the parts of the field to set to zero.
    pub fn take_survey(&mut self, reports: &[Report]) -> &[Rect] {
        let peak = reports.iter().fold(0.0, |peak: f32, report| peak.max(report[0]));
        let ([flat, negligible], [stepped, seen]) =
            (self.shortcuts.look.flat_heights(), self.margins());
        self.retired.edit().combine(&self.live.tiles, |_, live| live);
        if self.shortcuts.look.uses_caustics {
            for (steep, least) in self.steep.iter_mut().zip(STEEP_SLOPES) {
                steep.set_around(
                    &self.pushed,
                    reports.iter().map(|report| report[1] > least),
                    [0; 2],
                );
            }
        }
        if self.is_blown_up(peak) {
            // Everything that was live is wiped, and starts again from flat.
            self.has_blown_up = true;
        } else if self.is_sparse() {
            let least = if peak < flat { flat } else { (peak * SHARE_OF_PEAK).min(negligible) };
            self.live.edit().set_around(
                &self.pushed,
                reports.iter().map(|report| report[0] > least),
                stepped,
            );
            let shows = |report: &Report| report[0] > least && self.shortcuts.look.shows(*report);
            self.visible.edit().set_around(&self.pushed, reports.iter().map(shows), seen);
            let gentle = GENTLE_SHARE * self.shortcuts.look.gentle_slope;
            self.rough.set_around(
                &self.pushed,
                reports.iter().map(|report| report[1] > gentle),
                stepped.map(|tiles| tiles.div_ceil(2)),
            );
            self.retired.tiles.combine(&self.live.tiles, |was, is| was & !is);
        } else {
            // Such an algorithm rests only once it has been seen to keep flat water flat.
            let is_left_alone = !self.shortcuts.algorithm.uses_time && self.pushed.is_empty();
            self.retired.tiles.fill(is_left_alone && peak < flat.min(self.last_peak));
            if is_left_alone && peak == 0.0 && self.last_peak == 0.0 {
                self.live.edit().fill(false);
                self.visible.edit().fill(false);
            }
        }
        if self.live.tiles.is_empty() {
            self.pushed_height = 0.0;
        }
        self.last_peak = peak;
        self.last_slope = reports.iter().fold(0.0, |slope, report| report[1].max(slope));
        self.retired.rects()
    }

    /// Notes that a survey has been started.
    pub fn begin_survey(&mut self) {
        self.pushed.fill(false);
    }
}
