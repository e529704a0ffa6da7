//! Folders that users stored with earlier releases.

use super::syntax::{has_word, replace_word};

/// The files that `init` once wrote and that have changed since: FNV-1a, less any carriage returns.
///
/// One that is still as it was written is no edit, and gives way to the built-in one. Otherwise it
/// would hide every later fix.
const RELEASED: [u64; 20] = [
    0x589dff118732946c, // 0.1.0 click.frag
    0xf46aa7e6f791ddd2, // 0.1.0 click.vert
    0xfdc92af8b000005a, // 0.1.0 copy.frag
    0x8c53722085c32f6a, // 0.1.0 fill.vert
    0x1c8a160a7bfe53da, // 0.1.0 heights.frag
    0x3f2987dc5276bf2e, // 0.1.0 include/field.glsl
    0xad096ff52ba8cac7, // 0.1.0 include/scene.glsl
    0xb80c99cce3cf789e, // 0.1.0 include/shape.glsl
    0xa095e7f2c328f479, // 0.1.0 refine.frag
    0x41d754cb60a56cb8, // 0.1.0 scene/fade.frag
    0xf0a4d82c03fba971, // 0.1.0 scene/fit.frag
    0x163a8c483876671b, // 0.1.0 scene/live.frag
    0xac766e07d24b4f63, // 0.1.0 show.vert
    0xcdb7f22655ba37cb, // 0.1.0 spread.frag
    0xd62a92e47a805436, // 0.1.0 surface.frag
    0xb8c4324fa53649c9, // 0.1.0 survey.frag
    0x107d1cf67987c226, // 0.1.0 water_wave_show.frag
    0x273235e4d0117c37, // 0.2.0 looks/clear.glsl
    0xa72112d40e5a51f1, // 0.2.0 looks/oil.glsl
    0xf145159d3216d03c, // 0.2.0 looks/pond.glsl
];

/// Up to 0.2.0, these lay one folder further up.
const MOVED: [&str; 20] = [
    "simulation/spread.frag",
    "simulation/click.vert",
    "simulation/click.frag",
    "simulation/force.frag",
    "simulation/push.frag",
    "simulation/survey.frag",
    "show/show.vert",
    "show/surface.frag",
    "show/refine.frag",
    "show/smooth.frag",
    "show/heights.frag",
    "show/wind.vert",
    "show/wind.frag",
    "show/caustics/fill.vert",
    "show/caustics/rays.frag",
    "show/caustics/focus.frag",
    "show/caustics/mesh.vert",
    "show/caustics/mesh.frag",
    "show/caustics/blur.frag",
    "skip/copy.frag",
];

pub fn is_unedited(text: &str) -> bool {
    let bytes = text.bytes().filter(|&byte| byte != b'\r');
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    RELEASED.contains(&hash)
}

/// The name that the built-in file `name` had up to 0.2.0.
pub fn former_name(name: &str) -> &str {
    name.split_once('/').filter(|_| MOVED.contains(&name)).map_or(name, |(_, former)| former)
}

/// An edited copy of the pass or include `name`, made to fit today's other files.
pub fn upgraded(name: &str, mut text: String) -> String {
    if name == "include/scene.glsl" && !has_word(&text, "leave_land") {
        // That of 0.1.0 knows nothing of land, and look.glsl calls these.
        text += "\nvec4 unmasked_scene(vec2 at) { return scene_at(at); }";
        text += "\nfloat leave_land(inout vec2 at) { return 1e9; }\n";
    }
    if name == "caustics/mesh.vert" {
        // In 0.2.0, an index held a row and a shifted column.
        text = (text.replace("gl_VertexID & 0xffff", "gl_VertexID % size.x"))
            .replace("gl_VertexID >> 16", "gl_VertexID / size.x")
            .replace("cell.x - ROW_SHIFT * cell.y", "cell.x");
    }
    // 0.2.0's name for that sampler.
    let is_sampler = |line: &str| has_word(line, "sampler2D") && has_word(line, "coast");
    if name != "water_wave_show.frag" && text.lines().any(is_sampler) {
        text = replace_word(&text, "coast", "land_map");
    }
    text
}
