//! What may be skipped for an algorithm and a look, as the probes have found.

/// Water with no height above this is flat, unless a look magnifies it.
const FLAT: f32 = 1e-6;
/// Heights under this may be dropped, which moves no picture by a hundredth of a pixel.
const NEGLIGIBLE: f32 = 3e-5;
/// A wave can grow between two surveys, as rings meet or converge. This many times is allowed for.
const GROWTH: f32 = 2.0;
/// Less is allowed for at half of `FAINT_SLOPE`, since a wave fades in from nothing there.
const FADED_GROWTH: f32 = 1.4;
/// The shape in 16 bits is good enough for a look that shows nothing fainter than this.
const SIXTEEN_BIT_LEVEL: f32 = 1e-5;

#[derive(Clone, Debug, PartialEq)]
pub struct AlgorithmFacts {
    /// Why it has to run on every cell, if it has.
    pub runs_everywhere: Option<String>,
    pub uses_time: bool,
    /// How many cells away it reads, and so how far a wave can go in a step.
    pub reach: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LookFacts {
    /// Why it has to run on every pixel, if it has.
    pub runs_everywhere: Option<String>,
    /// The shape may be anything where there are no ripples: there is wind, or an edited pass.
    pub has_own_shape: bool,
    /// The least slope, curvature or height that changes a pixel by half a level.
    pub least_visible: f32,
    /// The look's `FAINT_SLOPE`, or 0.
    pub faint_slope: f32,
    /// The look's `GENTLE_SLOPE`.
    pub gentle_slope: f32,
    /// How far from a pixel it reads flat water, as a change of position.
    pub reach: [f32; 2],
    /// It reads away from the pixel, at least where there are waves.
    pub reads_around: bool,
    pub uses_curvature: bool,
    pub uses_height: bool,
    pub uses_caustics: bool,
    /// The look's `SMOOTH_WAVES`, or 0.
    pub smoothing: u32,
}

impl LookFacts {
    /// What holds for any look.
    pub fn unknown(why: String, has_own_shape: bool) -> Self {
        Self {
            runs_everywhere: Some(why),
            has_own_shape,
            least_visible: 0.0,
            faint_slope: 0.0,
            gentle_slope: 0.0,
            reach: [0.0; 2],
            reads_around: true,
            uses_curvature: true,
            uses_height: true,
            uses_caustics: false,
            smoothing: 0,
        }
    }

    /// Whether a tile with this greatest height and slope may show before the next survey.
    pub fn shows(&self, [height, slope]: [f32; 2]) -> bool {
        // The curvature is at most twice the slope, and then only for the very shortest waves.
        let curvature = if self.uses_curvature { 2.0 * slope } else { 0.0 };
        let greatest = slope.max(curvature).max(if self.uses_height { height } else { 0.0 });
        FADED_GROWTH * slope >= 0.5 * self.faint_slope && GROWTH * greatest > self.least_visible
    }

    fn level(&self) -> f32 {
        self.least_visible.max(0.1 * self.faint_slope)
    }

    /// Heights have no bound, so 16 bits hold the great ones coarsely.
    pub fn needs_floats(&self) -> bool {
        self.uses_height || self.level() < SIXTEEN_BIT_LEVEL
    }

    /// The heights under which all of the water is flat, and under which a tile of it is.
    pub fn flat_heights(&self) -> [f32; 2] {
        let level = self.level().max(1e-3 * FLAT);
        [FLAT.min(level / 4.0), NEGLIGIBLE.min(level / 4.0)]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shortcuts {
    pub algorithm: AlgorithmFacts,
    pub look: LookFacts,
}
