//! The effect's settings, with their defaults and ranges.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::error::{Error, check_range};

/// Values for a shader's `#pragma parameter` lines, by name. The rest keep their defaults.
pub type Values = BTreeMap<String, f32>;

/// A value for a `#pragma` line of a look.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// For `#pragma parameter`.
    Number(f32),
    /// For `#pragma color`: sRGB-encoded red, green and blue, from 0 to 1.
    Color([f32; 3]),
    /// For `#pragma texture`: the GL name of a `GL_TEXTURE_2D` with its top row first, or 0 for
    /// none. It is sampled with its own parameters, and must live for as long as it is set.
    Texture(u32),
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

/// Values for a look's `#pragma` lines, by name. The rest keep their defaults.
pub type LookValues = BTreeMap<String, Value>;

/// How the water behaves and looks. The fields are named as in the config file.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The algorithm: the name of a file in `glsl/algorithms`, in any letter case.
    pub algorithm: String,
    /// The look: the name of a file in `glsl/looks`, in any letter case.
    pub look: String,
    /// The kinds of thing that are in the water: names of files in `glsl/things`, in any letter case.
    /// Later ones are drawn over earlier ones.
    pub chosen_things: Vec<String>,
    /// The water takes `60 × speed` steps a second. From 0 to 16.
    pub speed: f64,
    /// Makes the wind and `touch_count` repeat after this many seconds, for a clip that loops.
    /// From 0.001 to a million.
    pub wind_period: Option<f64>,
    /// What a wave does at the border of the surface.
    pub edges: Edges,
    /// How finely the picture is drawn.
    pub detail: Detail,
    /// The size of the grid.
    pub resolution: Resolution,
    /// The weight of the drop that a pointer makes as it goes down. From 0 to 10.
    pub splash: f32,
    /// The weight with which a held pointer pushes on every step. From 0 to 10.
    pub wake: f32,
    /// Each algorithm's material, by the algorithm's name.
    pub algorithms: BTreeMap<String, Values>,
    /// Values for every look that has a parameter of that name.
    pub show: LookValues,
    /// Each look's own values, by the look's name. They win over those for every look.
    pub looks: BTreeMap<String, LookValues>,
    /// The values of each kind of thing, by its name.
    pub things: BTreeMap<String, LookValues>,
}

/// What a wave does at the border of the surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Edges {
    /// It comes back, as in a basin.
    #[default]
    Reflect,
    /// It dies away, as on open water.
    Absorb,
}

impl Edges {
    /// Every kind.
    pub const ALL: [Self; 2] = [Self::Reflect, Self::Absorb];

    /// Its name in a config file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reflect => "reflect",
            Self::Absorb => "absorb",
        }
    }
}

/// How finely the picture is drawn. The heights, the current, the memory and the things are the same
/// at every level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// The same as `High`. The program's window puts `Low` in its place while frames are late.
    #[default]
    Auto,
    /// For a GPU.
    High,
    /// With waves smoothed less, one read of the scene for each pixel, and coarser caustics. A look
    /// with caustics or a memory is also drawn at two thirds to half of the size.
    Low,
}

impl Detail {
    /// Every level.
    pub const ALL: [Self; 3] = [Self::Auto, Self::High, Self::Low];

    /// Its name in a config file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::High => "high",
            Self::Low => "low",
        }
    }
}

/// The size of the grid, which does not depend on the size of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolution {
    /// Cells along the short side. From 8 to 4096.
    pub cells: u32,
    /// The most cells in all; a larger grid shrinks in proportion. From 256 to 20,000,000.
    pub max_cells: u32,
}

impl Resolution {
    pub(crate) const CELLS: RangeInclusive<u32> = 8..=4096;
    pub(crate) const MAX_CELLS: RangeInclusive<u32> = 256..=20_000_000;
}

impl Default for Resolution {
    fn default() -> Self {
        Self { cells: 270, max_cells: 2_500_000 }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            algorithm: "classic".to_owned(),
            look: "clear".to_owned(),
            chosen_things: Vec::new(),
            speed: 1.0,
            wind_period: None,
            edges: Edges::default(),
            detail: Detail::default(),
            resolution: Resolution::default(),
            splash: 1.0,
            wake: 0.08,
            algorithms: BTreeMap::new(),
            show: LookValues::new(),
            looks: BTreeMap::new(),
            things: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The range of [`Self::speed`].
    pub const SPEED: RangeInclusive<f64> = 0.0..=16.0;

    /// The steps that the water takes in a second, at speed 1.
    pub const STEPS_PER_SECOND: f64 = crate::clock::STEPS_PER_SECOND;

    /// The values given for `algorithm`, in whichever letter case its name was written.
    pub fn material(&self, algorithm: &str) -> LookValues {
        numbers(tables_for(&self.algorithms, algorithm).flatten())
    }

    /// The values given for every look, and over them those given for `look`.
    pub fn look_values(&self, look: &str) -> LookValues {
        let own =
            tables_for(&self.looks, look).flatten().map(|(name, value)| (name.clone(), *value));
        self.show.clone().into_iter().chain(own).collect()
    }

    /// The values given for the kind of thing `name`.
    pub fn values_of_thing(&self, name: &str) -> LookValues {
        tables_for(&self.things, name).flat_map(Clone::clone).collect()
    }

    /// [`Self::wind_period`] in the water's seconds.
    pub(crate) fn wind_seconds(&self) -> Option<f64> {
        self.wind_period.map(|period| period * self.speed)
    }

    /// Checks everything that does not depend on the shaders.
    pub(crate) fn check_ranges(&self) -> Result<(), Error> {
        check_range("speed", self.speed, &Self::SPEED)?;
        check_range("wind_period", self.wind_period.unwrap_or(1.0), &(1e-3..=1e6))?;
        check_range("resolution.cells", self.resolution.cells, &Resolution::CELLS)?;
        check_range("resolution.max_cells", self.resolution.max_cells, &Resolution::MAX_CELLS)?;
        check_range("input.splash", self.splash, &(0.0..=10.0))?;
        check_range("input.wake", self.wake, &(0.0..=10.0))
    }
}

fn tables_for<'a, T>(tables: &'a BTreeMap<String, T>, name: &str) -> impl Iterator<Item = &'a T> {
    let wanted = name.to_lowercase();
    tables.iter().filter(move |(name, _)| name.to_lowercase() == wanted).map(|(_, table)| table)
}

pub(crate) fn numbers<'a>(values: impl IntoIterator<Item = (&'a String, &'a f32)>) -> LookValues {
    values.into_iter().map(|(name, &value)| (name.clone(), Value::Number(value))).collect()
}
