//! The table of passes.

/// Whose parameters a pass gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Algorithm,
    Look,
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
    Show: Look, "show.vert", "water_wave_show.frag";
    Surface: Look, "fill.vert", "surface.frag";
    Refine: Look, "fill.vert", "refine.frag";
    Copy: Look, "show.vert", "copy.frag";
    Survey: Look, "fill.vert", "survey.frag";
    Heights: Look, "show.vert", "heights.frag";
}
