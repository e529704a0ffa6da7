//! What the shaders do with flat water, as the driver's compiler has shown it.
//!
//! A probe is the real pass, with its macros, and is never drawn. It is written so that a uniform
//! counts only in the case that is asked about. If the compiler has dropped that uniform, the case
//! cannot arise, for any scene, mask or values. If not, it may, and nothing is skipped.

use crate::effect::material::{Material, Materials};
use crate::effect::show::Wind;
use crate::gl::Program;
use crate::shader::{Group, PassName, is_fed};

/// What a look may read of the effect and still draw flat water alike in every frame.
const STILL_INPUTS: [&str; 10] = [
    "scene",
    "shore",
    "land_map",
    "water_mask",
    "cells",
    "margin",
    "extent",
    "target_size",
    "target_area",
    "sun_degrees",
];

fn probe(material: &Material, pass: PassName) -> Result<&Program, String> {
    match &material.passes.edited {
        Some(file) => Err(format!("{} is edited", file.display())),
        None => material.program(pass).ok_or_else(|| "it cannot be probed".to_owned()),
    }
}

/// Fails, and says why, unless the algorithm and the things leave flat water flat.
pub fn check_stays_flat(materials: &Materials) -> Result<&Program, String> {
    if let Some(kind) = materials.pressing() {
        return Err(format!("the {} may press on the water anywhere", kind.passes.name));
    }
    let probe = probe(&materials.algorithm, PassName::Reach)?;
    if probe.uses("oilwave_moves") {
        let cause = ["time", "field"].into_iter().find(|name| probe.uses(name));
        return Err(cause.map_or("it may make waves from flat water".to_owned(), reads));
    }
    Ok(probe)
}

/// How many cells a wave can cross in a step of the algorithm, or why that has to run everywhere.
pub fn reach(materials: &Materials) -> Result<u32, String> {
    let probe = check_stays_flat(materials)?;
    let reach = [1, 2, 4, 8].into_iter().find(|it| !probe.uses(&format!("oilwave_past_{it}")));
    reach.ok_or_else(|| "it may read more than 8 cells away".to_owned())
}

/// Fails, and says why, unless waves change only the pixels of `look` that they lie under.
pub fn check_is_local(look: &Material) -> Result<(), String> {
    if Wind::of(look).blows() {
        return Err("its wind moves all of the water".to_owned());
    }
    if look.has(PassName::Blur) {
        return Err("its caustics carry light away from the waves".to_owned());
    }
    if look.has(PassName::Remember) {
        return Err("it has a memory".to_owned());
    }
    if ["oilwave_flow", "oilwave_touches", "oilwave_touch_count"].iter().any(|it| look.uses(it)) {
        return Err("it reads the current or the touches".to_owned());
    }
    let probe = probe(look, PassName::Reads)?;
    if probe.uses("oilwave_discards") {
        return Err("it discards pixels".to_owned());
    }
    let can_change = |&(name, glsl_type): &(&str, &str)| {
        !name.starts_with("oilwave_")
            && !STILL_INPUTS.contains(&name)
            && is_fed(Group::Look, glsl_type, name)
    };
    match probe.inputs().find(can_change) {
        None => Ok(()),
        Some(("surface", _)) => Err("it may read the water away from its own position".to_owned()),
        Some((name, _)) => Err(reads(name)),
    }
}

/// Whether `look` shows any scene as it is under flat water.
pub fn keeps_scene(look: &Material) -> bool {
    probe(look, PassName::Changes).is_ok_and(|probe| !probe.uses("oilwave_changes"))
}

fn reads(name: &str) -> String {
    format!("it reads `{name}`")
}
