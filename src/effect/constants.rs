//! The numbers that both Rust and GLSL need.

/// The side of a tile, in cells.
pub const TILE: u32 = 8;
/// The waves that the wind is made of: a multiple of four.
pub const WIND_WAVES: usize = 16;
/// The wind comes up to its strength over this length from the shore.
pub const LEE: f32 = 0.07;

/// Those, as macros.
pub fn defines() -> [(String, String); 3] {
    [("TILE", TILE.to_string()), ("WIND_WAVES", WIND_WAVES.to_string()), ("LEE", LEE.to_string())]
        .map(|(name, text)| (format!("OILWAVE_{name}"), text))
}
