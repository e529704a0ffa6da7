//! The table of passes.

/// Whose parameters a pass gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Algorithm,
    Look,
}

impl Group {
    pub const ALL: [Self; 2] = [Self::Algorithm, Self::Look];

    /// The `#include` that stands for the chosen file, and the config key that chooses it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Algorithm => "algorithm",
            Self::Look => "look",
        }
    }

    /// The pass that includes the chosen file, and what that must define.
    pub fn main(self) -> (PassName, &'static str) {
        match self {
            Self::Algorithm => (PassName::Spread, "float spread(float h, float p)"),
            Self::Look => (PassName::Show, "vec4 look(vec2 position)"),
        }
    }
}

/// When a pass is compiled.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Always,
    /// When a pass above it in the table reads this sampler.
    For(&'static str),
    /// It is never drawn, and the effect does without it if it does not compile.
    Probe,
}

/// One line of the table.
pub struct PassEntry {
    pub name: PassName,
    pub group: Group,
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub need: Need,
}

macro_rules! passes {
    ($($name:ident: $group:ident, $vertex:literal, $fragment:literal, $need:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum PassName {
            $($name,)*
        }

        /// Where two passes declare one parameter, the earlier gives its default.
        pub const PASSES: &[PassEntry] = {
            use Need::*;
            &[$(PassEntry {
                name: PassName::$name,
                group: Group::$group,
                vertex: $vertex,
                fragment: $fragment,
                need: $need,
            },)*]
        };
    };
}

passes! {
    Spread: Algorithm, "fill.vert", "simulation/spread.frag", Always;
    Click: Algorithm, "simulation/click.vert", "simulation/click.frag", Always;
    Force: Algorithm, "fill.vert", "simulation/force.frag", Always;
    Push: Algorithm, "fill.vert", "simulation/push.frag", Always;
    Damp: Algorithm, "fill.vert", "simulation/damp.frag", Always;
    Survey: Algorithm, "fill.vert", "simulation/survey.frag", Always;
    Reach: Algorithm, "fill.vert", "skip/reach.frag", Probe;

    Show: Look, "show/show.vert", "water_wave_show.frag", Always;
    Surface: Look, "fill.vert", "show/surface.frag", Always;
    Refine: Look, "fill.vert", "show/refine.frag", Always;
    Smooth: Look, "fill.vert", "show/smooth.frag", Always;
    Heights: Look, "show/show.vert", "show/heights.frag", Always;
    Blur: Look, "show/caustics/fill.vert", "show/caustics/blur.frag", For("caustic_light");
    Mesh: Look, "show/caustics/mesh.vert", "show/caustics/mesh.frag", For("gathered");
    Focus: Look, "show/caustics/fill.vert", "show/caustics/focus.frag", For("focus");
    Rays: Look, "show/caustics/fill.vert", "show/caustics/rays.frag", For("rays");
    Wind: Look, "show/wind.vert", "show/wind.frag", For("wind_slopes");
    Copy: Look, "show/show.vert", "skip/copy.frag", Always;
    Check: Look, "skip/check.vert", "skip/check.frag", Always;
    Reads: Look, "show/show.vert", "skip/reads.frag", Probe;
    Changes: Look, "show/show.vert", "skip/changes.frag", Probe;
}
