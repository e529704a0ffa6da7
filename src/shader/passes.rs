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

macro_rules! passes {
    ($($name:ident: $group:ident, $vertex:literal, $fragment:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum PassName {
            $($name,)*
        }

        /// Each pass with its group, its vertex shader and its fragment shader. Where two passes
        /// declare one parameter, the earlier gives its default.
        pub const PASSES: &[(PassName, Group, &str, &str)] =
            &[$((PassName::$name, Group::$group, $vertex, $fragment),)*];
    };
}

passes! {
    Spread: Algorithm, "fill.vert", "spread.frag";
    Click: Algorithm, "click.vert", "click.frag";
    Survey: Algorithm, "fill.vert", "survey.frag";
    Show: Look, "show.vert", "water_wave_show.frag";
    Surface: Look, "fill.vert", "surface.frag";
    Refine: Look, "fill.vert", "refine.frag";
    Copy: Look, "show.vert", "copy.frag";
    Heights: Look, "show.vert", "heights.frag";
}
