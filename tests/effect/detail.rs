//! `detail`: a coarser picture of the same water.

use oilwave::{Detail, Settings, View, glow};

use crate::gpu::*;

#[test]
fn long_low_detail_shows_nearly_the_same_picture_of_exactly_the_same_water() {
    let (gpu, size) = (Gpu::new(), [480, 480]);
    let scene = gpu.ramp(size);
    for (look, things) in [("clear", None), ("pond", Some("koi")), ("ink", None)] {
        let [auto, high, low] = Detail::ALL.map(|detail| {
            let (look, chosen_things) =
                (look.to_owned(), Vec::from_iter(things.map(str::to_owned)));
            let mut effect =
                gpu.effect(Settings { look, chosen_things, detail, ..settings("water", 120, &[]) });
            effect.input().push_drop([0.3, 0.3]);
            stroke(&mut effect, size, [[0.2, 0.7], [0.8, 0.6]], 12);
            let picture = gpu.picture(&mut effect, scene, glow::RGBA8);
            effect
                .set_settings(Settings { detail: Detail::High, ..effect.settings().clone() })
                .unwrap();
            let states = [View::Picture, View::Flow, View::Memory].map(|view| {
                effect.set_view(view);
                gpu.picture(&mut effect, scene, glow::RGBA8)
            });
            (picture, effect.heights(), states)
        });
        assert!(auto == high && low.1 == high.1 && low.2 == high.2, "{look}");
        let differences = low.0.iter().zip(&high.0).map(|(a, b)| 255.0 * (a[1] - b[1]).abs());
        let mean = differences.sum::<f32>() / low.0.len() as f32;
        assert!(mean > 0.0 && mean < 6.0, "{look}: {mean} levels");
    }
}

#[test]
fn calm_clear_water_is_the_scene_at_low_detail_too() {
    let gpu = Gpu::new();
    let scene = gpu.noise([640, 540], glow::RGBA8);
    let mut effect = gpu.effect(Settings { detail: Detail::Low, ..settings("classic", 32, &[]) });
    effect.set_skipping(false);
    assert!(levels_apart(&gpu.picture(&mut effect, scene, glow::RGBA8), &gpu.read(scene)) < 1.5);
}
