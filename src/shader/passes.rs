//! The table of passes.

/// What a look with `#pragma memory` must define.
pub const REMEMBER: &str = "vec4 remember(vec2 position)";
/// What a kind of thing must define besides `move`.
pub const PAINT: &str = "vec4 paint(Thing it, vec2 place)";

/// Whose parameters a pass gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Algorithm,
    Look,
    Thing,
}

impl Group {
    pub const ALL: [Self; 3] = [Self::Algorithm, Self::Look, Self::Thing];

    /// The `#include` that stands for the chosen file. With an s, it is the folder of such files
    /// and the config's table of their values.
    pub fn name(self) -> &'static str {
        match self {
            Self::Algorithm => "algorithm",
            Self::Look => "look",
            Self::Thing => "thing",
        }
    }

    /// The pass that includes the chosen file, and what that must define.
    pub fn main(self) -> (PassName, &'static str) {
        match self {
            Self::Algorithm => (PassName::Spread, "float spread(float h, float p)"),
            Self::Look => (PassName::Show, "vec4 look(vec2 position)"),
            Self::Thing => (PassName::Move, "void move(inout Thing it)"),
        }
    }

    /// Functions whose files are included just before the chosen one, if that calls them. So they
    /// cost other shaders nothing, and leave them their names.
    pub fn helpers(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Algorithm => &[("deep_water", "include/deep.glsl")],
            Self::Look => &[
                ("flow_at", "include/flow.glsl"),
                ("touch_at", "include/touch.glsl"),
                ("touch_count", "include/touch.glsl"),
                ("memory_at", "include/memory.glsl"),
                ("carried_memory", "include/carried.glsl"),
            ],
            Self::Thing => &[
                ("flow_at", "include/flow.glsl"),
                ("touch_at", "include/touch.glsl"),
                ("touch_count", "include/touch.glsl"),
                ("random", "include/random.glsl"),
                ("drift", "include/drift.glsl"),
                ("start", "simulation/things/start.glsl"),
            ],
        }
    }
}

/// When a pass is compiled.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Always,
    /// When a pass above it in the table reads this sampler.
    For(&'static str),
    /// When the chosen file has this word in it.
    With(&'static str),
    /// It is never drawn, and the effect does without it if it does not compile.
    Probe,
}

/// One line of the table.
pub struct PassEntry {
    pub name: PassName,
    pub groups: &'static [Group],
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub need: Need,
}

macro_rules! passes {
    ($($name:ident: $($group:ident)|+, $vertex:literal, $fragment:literal, $need:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum PassName {
            $($name,)*
        }

        /// Where two passes declare one parameter, the earlier gives its default.
        pub const PASSES: &[PassEntry] = {
            use Need::*;
            &[$(PassEntry {
                name: PassName::$name,
                groups: &[$(Group::$group),+],
                vertex: $vertex,
                fragment: $fragment,
                need: $need,
            },)*]
        };
    };
}

passes! {
    Spread: Algorithm, "fill.vert", "simulation/spread.frag", Always;
    DeepBase: Algorithm, "fill.vert", "simulation/deep/base.frag", For("oilwave_deep");
    DeepCoarsen: Algorithm, "fill.vert", "simulation/deep/coarsen.frag", For("oilwave_deep");
    DeepRefine: Algorithm, "simulation/deep/refine.vert", "simulation/deep/refine.frag", For("oilwave_deep");
    Click: Algorithm, "simulation/click.vert", "simulation/click.frag", Always;
    Force: Algorithm, "fill.vert", "simulation/force.frag", Always;
    Push: Algorithm, "fill.vert", "simulation/push.frag", Always;
    Damp: Algorithm, "fill.vert", "simulation/damp.frag", Always;
    Survey: Algorithm, "fill.vert", "simulation/survey.frag", Always;
    Reach: Algorithm, "fill.vert", "skip/reach.frag", Probe;

    Move: Thing, "fill.vert", "simulation/things/move.frag", Always;
    Press: Thing, "simulation/things/press.vert", "simulation/things/press.frag", With("push");
    Bed: Thing, "fill.vert", "simulation/keep_scene.frag", Always;
    Shadow: Thing, "show/things/quad.vert", "show/things/shadow.frag", Always;
    Sunk: Thing, "show/things/quad.vert", "show/things/sunk.frag", With("depth");
    Floating: Thing, "show/things/quad.vert", "show/things/floating.frag", Always;

    Show: Look, "show/show.vert", "water_wave_show.frag", Always;
    Remember: Look, "show/show.vert", "simulation/remember.frag", For("oilwave_memory");
    Change: Look, "fill.vert", "simulation/change.frag", For("oilwave_memory");
    KeepScene: Look, "fill.vert", "simulation/keep_scene.frag", For("oilwave_memory");
    Drag: Look | Thing, "simulation/click.vert", "simulation/flow/drag.frag", For("oilwave_flow");
    Advect: Look | Thing, "fill.vert", "simulation/flow/advect.frag", For("oilwave_flow");
    Divergence: Look | Thing, "fill.vert", "simulation/flow/divergence.frag", For("oilwave_flow");
    Restrict: Look | Thing, "fill.vert", "simulation/flow/restrict.frag", For("oilwave_flow");
    Relax: Look | Thing, "fill.vert", "simulation/flow/relax.frag", For("oilwave_flow");
    Project: Look | Thing, "fill.vert", "simulation/flow/project.frag", For("oilwave_flow");
    Surface: Look, "fill.vert", "show/surface.frag", Always;
    Refine: Look, "fill.vert", "show/refine.frag", Always;
    Smooth: Look, "fill.vert", "show/smooth.frag", Always;
    Heights: Look, "show/show.vert", "show/heights.frag", Always;
    FlowView: Look, "show/show.vert", "show/flow.frag", For("oilwave_flow");
    MemoryView: Look, "show/show.vert", "show/memory.frag", For("oilwave_memory");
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
