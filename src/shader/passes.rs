//! The table of passes.

/// Whose parameters a pass gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Algorithm,
    Look,
}

impl Group {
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

/// One line of the table.
pub struct PassEntry {
    pub name: PassName,
    pub group: Group,
    pub vertex: &'static str,
    pub fragment: &'static str,
    /// If given, the pass is compiled only when one above it reads this sampler.
    pub writes: Option<&'static str>,
}

macro_rules! passes {
    ($($name:ident: $group:ident, $vertex:literal, $fragment:literal $(=> $writes:literal)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum PassName {
            $($name,)*
        }

        /// Where two passes declare one parameter, the earlier gives its default.
        pub const PASSES: &[PassEntry] = &[$(PassEntry {
            name: PassName::$name,
            group: Group::$group,
            vertex: $vertex,
            fragment: $fragment,
            writes: [$(Some($writes),)? None][0],
        },)*];
    };
}

passes! {
    Spread: Algorithm, "fill.vert", "spread.frag";
    Click: Algorithm, "click.vert", "click.frag";
    Force: Algorithm, "fill.vert", "force.frag";
    Push: Algorithm, "fill.vert", "push.frag";
    Survey: Algorithm, "fill.vert", "survey.frag";
    Show: Look, "show.vert", "water_wave_show.frag";
    Surface: Look, "fill.vert", "surface.frag";
    Refine: Look, "fill.vert", "refine.frag";
    Smooth: Look, "fill.vert", "smooth.frag";
    Copy: Look, "show.vert", "copy.frag";
    Heights: Look, "show.vert", "heights.frag";
    Blur: Look, "caustics/fill.vert", "caustics/blur.frag" => "caustic_light";
    Mesh: Look, "caustics/mesh.vert", "caustics/mesh.frag" => "gathered";
    Focus: Look, "caustics/fill.vert", "caustics/focus.frag" => "focus";
    Rays: Look, "caustics/fill.vert", "caustics/rays.frag" => "rays";
    Wind: Look, "wind.vert", "wind.frag" => "wind_slopes";
}
