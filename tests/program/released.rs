//! What users stored with an earlier release still gives the same water.
//!
//! `format-1.tar.gz` holds the `config/` and `glsl/` that release 0.1.0's `init` wrote, its manual's
//! algorithm and show shader, and what that release rendered with them. `format-2.tar.gz` holds the
//! same of 0.2.0, with the shaders that its `init` left out under `passes/`. Its pictures are of the
//! looks in their full form.

use crate::common::*;
use crate::mean_difference;

fn unpacked(archive: &[u8]) -> Folder {
    let folder = Folder::new();
    folder.write("stored.tar.gz", archive);
    succeed(&mut folder.command("tar", "-xzf stored.tar.gz"));
    folder
}

#[test]
fn the_first_releases_folder_gives_the_same_heights_and_the_same_picture() {
    let folder = unpacked(include_bytes!("format-1.tar.gz"));
    folder.write("glsl/water_wave_show.frag", folder.read("own/water_wave_show.frag"));
    for case in
        ["oilwave-classic", "oilwave-toy", "oilwave-water", "oilwave-jelly", "unity-classic"]
    {
        let (config, algorithm) = case.split_once('-').unwrap();
        let mut render = folder.oilwave(&format!(
            "render scene.png --config config/{config}.toml --algorithm {algorithm} --set resolution.max_cells=9216 \
             --set algorithms.{algorithm}.radius=0.04 --duration 1.5 -o a.png --heights a.pfm"
        ));
        let output = render.output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        let [found, expected] =
            ["a.pfm".to_owned(), format!("expected/{case}.pfm")].map(|name| folder.heights(&name));
        let error = found.1.iter().zip(&expected.1).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(found.1.len() == expected.1.len() && error < 1e-3, "{case}: {error}");
        let apart = mean_difference(
            &folder.picture("a.png"),
            &folder.picture(&format!("expected/{case}.png")),
        );
        assert!(apart < 0.1, "{case}: {apart}");
    }
    succeed(
        &mut folder.oilwave("render scene.png --config config/wall.toml --duration 0.1 -o a.png"),
    );
}

#[test]
fn its_unedited_passes_give_way_to_looks_and_edited_ones_still_work() {
    let folder = unpacked(include_bytes!("format-1.tar.gz"));
    folder.write("glsl/looks/red.glsl", "vec4 look(vec2 p) { return vec4(1, 0, 0, 1); }");
    assert_eq!(crate::calm(&folder, "scene.png", "--look red"), plain([128, 72], [255, 0, 0]));
    let render = || {
        succeed(
            &mut folder.oilwave("render scene.png --set resolution.cells=72 --duration 0.2 -o -"),
        )
    };
    let expected = render();
    let passes = "click.frag click.vert fill.vert show.vert spread.frag surface.frag survey.frag water_wave_show.frag \
                  include/field.glsl include/scene.glsl include/shape.glsl";
    for name in passes.split(' ').map(|name| format!("glsl/{name}")) {
        let stored = folder.read(&name);
        folder.write(&name, [&stored[..], b"// edited"].concat());
        assert!(mean_difference(&render(), &expected) < 0.5, "{name}");
        folder.write(&name, stored);
    }
}

#[test]
fn the_second_releases_folder_gives_the_same_pictures_with_any_of_its_shaders_edited() {
    let folder = unpacked(include_bytes!("format-2.tar.gz"));
    let check = |look: &str, edited: &str| {
        let output = folder
            .oilwave(&format!("render --look {look} --script take.toml --duration 0.5 -o a.png"))
            .output()
            .unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{edited}: {output:?}");
        let expected = folder.picture(&format!("expected/{look}.png"));
        let apart = mean_difference(&folder.picture("a.png"), &expected);
        // That release had a coarser mesh for the caustics where the water was calm.
        let most = if look == "pond" { 2.5 } else { 0.1 };
        // Unedited, these give way to today's, which look different.
        let is_new = edited == "nothing" && look != "clear";
        assert!(apart < if is_new { 60.0 } else { most }, "{look} with {edited} edited: {apart}");
    };
    let edit = |from: &str, name: &str| {
        folder.write(
            &format!("glsl/{name}"),
            [&folder.read(&format!("{from}/{name}"))[..], b"// edited"].concat(),
        )
    };
    for look in ["clear", "pond", "oil"] {
        check(look, "nothing");
        edit("glsl", &format!("looks/{look}.glsl"));
        check(look, look);
    }
    // One by one, until all of them are.
    let passes =
        String::from_utf8(succeed(&mut folder.command("find", "passes -type f -printf %P\\n")))
            .unwrap();
    for name in std::collections::BTreeSet::from_iter(passes.lines()) {
        edit("passes", name);
        check("pond", name);
    }
    check("clear", "everything");
    check("oil", "everything");
}
