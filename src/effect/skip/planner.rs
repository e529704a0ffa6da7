//! From where the waves are to the rectangles that are stepped and drawn.

use super::calm_picture::CalmPicture;
use super::check::check;
use super::probe;
use super::tiles::Tiles;
use crate::effect::constants::TILE;
use crate::effect::material::Materials;
use crate::effect::show::{ShowFrame, may_show};
use crate::effect::simulation::{Activity, Report, SURVEY_PERIOD, Water};
use crate::gl::{BLOCK, RenderTexture, Scope, Source, SourceFacts};
use crate::rect::{Rect, Size};
use crate::shader::PassName;

/// A report is in use until it is this many steps old.
const OLDEST_REPORT: u32 = 2 * SURVEY_PERIOD;
/// Waves that show are expected to cross no more tiles than this between reports.
const LIKELY_SPREAD: u32 = 2;

/// A reach that is further than any field is wide.
const ANY_REACH: u32 = 1 << 20;

/// The rectangles of one picture.
#[derive(Default)]
struct Plan {
    /// The pixels that the look is drawn on, and the others.
    shaded: Vec<Rect>,
    flat: Vec<Rect>,
    /// The tiles among the others that are not flat, but probably too faint to show.
    faint: Vec<Rect>,
}

#[derive(Default)]
pub struct Skip {
    pub is_off: bool,
    /// Why the look ran everywhere in the last frame, if it had to.
    pub look_doubt: Option<String>,
    /// For each of the last steps, the cells that a wave could cross in it.
    reaches: [u32; OLDEST_REPORT as usize],
    /// Each with what it was made for.
    stepped: (Option<(u64, u32)>, Vec<Rect>),
    plan: (Option<(u64, u32, f32, Size)>, Plan),
    calm: CalmPicture,
    checked: Option<RenderTexture>,
}

impl Skip {
    /// How many tiles a wave may have crossed since its report.
    fn spread(&self) -> u32 {
        self.reaches.into_iter().fold(0, u32::max).saturating_mul(OLDEST_REPORT).div_ceil(TILE)
    }

    /// Call it once in each step. Outside these cells the field is zero, and the step leaves it so.
    pub fn cells_to_step(&mut self, materials: &Materials, water: &Water) -> &[Rect] {
        let any_reach = || probe::check_stays_flat(materials).ok().map(|_| ANY_REACH);
        let reach = probe::reach(materials).ok().or_else(any_reach).filter(|_| !self.is_off);
        self.reaches.rotate_right(1);
        self.reaches[0] = reach.unwrap_or(u32::MAX);
        if reach.is_none() {
            self.stepped = (None, vec![Rect::of(water.grid.field())]);
            return &self.stepped.1;
        }
        let key = Some((water.activity.revision, self.spread()));
        if self.stepped.0 != key {
            let tiles = not_flat(&water.activity, self.spread()).filled_if_dense().cover();
            let cells = tiles.iter().map(|tiles| tiles.scaled([1, 1], [TILE; 2]));
            self.stepped =
                (key, cells.filter_map(|it| it.within(Rect::of(water.grid.field()))).collect());
        }
        &self.stepped.1
    }

    /// Has `draw` draw the pixels that waves can change, and copies the others.
    pub fn draw(
        &mut self,
        gl: &Scope,
        frame: &ShowFrame,
        (source, facts): (Source, SourceFacts),
        mut draw: impl FnMut(&ShowFrame, &[Rect]),
    ) {
        let (target, whole) = (&frame.target, [Rect::of(frame.target.size)]);
        let keeps_scene = probe::keeps_scene(frame.look);
        // A kept picture is blitted, and `gl_FragCoord` counted from its own corner.
        let can_keep =
            source.revision.is_some() && !facts.is_multisampled && target.origin == [0, 0];
        self.look_doubt = probe::check_is_local(frame.look).err().or_else(|| {
            let why = "it may change flat water, and the scene is not still";
            (!keeps_scene && !can_keep).then(|| why.to_owned())
        });
        let runs_everywhere =
            self.is_off || self.look_doubt.is_some() || frame.pass != PassName::Show;
        if runs_everywhere || keeps_scene {
            self.calm = CalmPicture::default();
        }
        if runs_everywhere || self.plan_for(frame).flat.is_empty() {
            return draw(frame, &whole);
        }

        let Plan { shaded, flat, faint } = &self.plan.1;
        if !keeps_scene {
            match self.calm.get(gl, frame, (source, facts.target_format), &mut draw) {
                Some(picture) => gl.blit_own(picture, target),
                None => return draw(frame, &whole),
            }
        } else if !gl.try_blit(&source, facts, target) {
            frame.fill(gl, PassName::Copy, flat);
        }
        if !shaded.is_empty() {
            draw(frame, shaded);
        }
        if !faint.is_empty() {
            // If a faint wave has grown since its report, the GPU draws everything after all.
            let uniforms = check(gl, frame, faint, &mut self.checked);
            draw(&ShowFrame { uniforms, ..*frame }, &whole);
        }
    }

    fn plan_for(&mut self, ShowFrame { look, water, target, .. }: &ShowFrame) -> &Plan {
        let (spread, faint_slope) = (self.spread(), look.faint_slope());
        let key = Some((water.activity.revision, spread, faint_slope, target.size));
        if self.plan.0 != key {
            self.plan = (key, Plan::new(water, spread, faint_slope, target.size));
        }
        &self.plan.1
    }
}

/// The tiles in which the field may not be zero.
fn not_flat(activity: &Activity, spread: u32) -> Tiles {
    // An algorithm of which nothing is known may make waves anywhere.
    let is_anywhere = spread >= u32::MAX / TILE;
    Tiles::new(activity, |report| is_anywhere || report.height > 0.0).widened(spread)
}

impl Plan {
    fn new(
        Water { activity, grid, .. }: &Water,
        spread: u32,
        faint_slope: f32,
        size: Size,
    ) -> Self {
        // The oldest report has just been replaced, which leaves a cell for the slope beside a wave.
        let sloped = not_flat(activity, spread);
        let pixels_per_cell = (size[0] / grid.cells[0]).min(size[1] / grid.cells[1]);
        let shows = |report: Report| may_show(report, faint_slope);
        let shown = match faint_slope > 0.0 {
            _ if pixels_per_cell == 0 => Tiles::new(activity, |_| !sloped.is_empty()),
            true => Tiles::new(activity, shows).widened(spread.min(LIKELY_SPREAD)),
            false => sloped.clone(),
        };
        let shown = shown.filled_if_dense();
        // Half a tile more on each side: two cells for interpolation, and two for the pixels that
        // rounding, blocks and derivatives add.
        let corners = shown.corners();
        let block = if pixels_per_cell >= 2 { BLOCK } else { 1 };
        let pixels = |corners: Tiles| {
            let cells = corners.cover().into_iter().map(|it| it.scaled([1, 1], [TILE; 2]));
            let cells =
                cells.filter_map(|it| it.moved([-(TILE as i32) / 2; 2]).within(grid.surface()));
            cells
                .map(|it| it.scaled(grid.cells, size).flipped(size[1]).snapped(block, size))
                .collect()
        };
        let surface = grid.surface().scaled_outwards([TILE; 2], [1, 1]);
        let faint = sloped.without(&shown).cover().into_iter().filter_map(|it| it.within(surface));
        Self {
            flat: pixels(corners.clone().inverted()),
            shaded: pixels(corners),
            faint: faint.map(|it| it.moved(surface.min)).collect(),
        }
    }
}
