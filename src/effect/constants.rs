//! The numbers that both Rust and GLSL need.

/// The side of a tile, in cells.
pub const TILE: u32 = 8;
/// The waves that the wind is made of: a multiple of four.
pub const WIND_WAVES: usize = 16;
/// The wind comes up to its strength over this length from the shore.
pub const LEE: f32 = 0.07;
/// The state of so many things lies in each row of its texture.
pub const THINGS_IN_A_ROW: u32 = 64;
/// A thing that goes further than this length in a step has jumped, and not moved.
pub const JUMP: f32 = 0.2;
/// Things know of so many people at most.
pub const MOST_PEOPLE: usize = 32;

/// Those, as macros.
pub fn defines() -> [(String, String); 6] {
    [
        ("TILE", TILE.to_string()),
        ("WIND_WAVES", WIND_WAVES.to_string()),
        ("LEE", LEE.to_string()),
        ("THINGS_IN_A_ROW", THINGS_IN_A_ROW.to_string()),
        ("JUMP", JUMP.to_string()),
        ("MOST_PEOPLE", MOST_PEOPLE.to_string()),
    ]
    .map(|(name, text)| (format!("OILWAVE_{name}"), text))
}
