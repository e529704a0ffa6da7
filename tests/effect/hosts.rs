//! The kinds of texture and framebuffer that hosts bring.

use oilwave::glow::{self, HasContext};
use oilwave::{ColorSpace, Error, RowOrder, Shaders, Source, Target};

use crate::gpu::*;

const SIZE: [u32; 2] = [120, 72];

/// Water that moves in its top left corner and is calm elsewhere.
fn rippled(gpu: &Gpu) -> Effect {
    let mut effect = gpu.effect(settings("toy", 72, &[("radius", 0.08)]));
    after_drop(&mut effect, SIZE, [0.2, 0.3], 12);
    effect
}

fn smooth(x: u32, y: u32) -> Pixel {
    [x * 2, y * 3, 255 - x - y, 255].map(|level| level as f32 / 255.0)
}

#[test]
fn either_row_order_gives_the_same_picture() {
    let gpu = Gpu::new();
    let mut effect = rippled(&gpu);
    let expected = gpu.picture(&mut effect, gpu.canvas(SIZE, glow::RGBA8, smooth), glow::RGBA8);
    let (flipped, target) = (
        gpu.canvas(SIZE, glow::RGBA8, |x, y| smooth(x, SIZE[1] - 1 - y)),
        gpu.noise(SIZE, glow::RGBA8),
    );
    effect.frame(flipped.source().with_rows(RowOrder::TopFirst), target.target(), 0.0).unwrap();
    assert!(levels_apart(&gpu.read(target), &expected) < 2.1);
}

#[test]
fn srgb_and_linear_sources_and_targets_all_show_the_same_colours() {
    let gpu = Gpu::new();
    let mut effect = rippled(&gpu);
    let convert = |pixel: Pixel, curve: fn(f32) -> f32| {
        [curve(pixel[0]), curve(pixel[1]), curve(pixel[2]), pixel[3]]
    };
    let decode = |c: f32| if c < 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    let encode = |c: f32| {
        if c < 0.003_130_8 { c * 12.92 } else { (1.055 * c.powf(1.0 / 2.4) - 0.055).min(1.0) }
    };
    let expected = gpu.picture(&mut effect, gpu.canvas(SIZE, glow::RGBA8, smooth), glow::RGBA8);
    let kinds = [
        (glow::RGBA8, ColorSpace::Srgb),
        (glow::SRGB8_ALPHA8, ColorSpace::Srgb),
        (glow::RGBA32F, ColorSpace::Linear),
    ];
    for (from, to) in kinds.into_iter().flat_map(|from| kinds.map(|to| (from, to))) {
        let scene = gpu.canvas(SIZE, from.0, |x, y| {
            if from.1 == ColorSpace::Linear { convert(smooth(x, y), decode) } else { smooth(x, y) }
        });
        let target = gpu.noise(SIZE, to.0);
        effect
            .frame(
                scene.source().with_color_space(from.1),
                target.target().with_color_space(to.1),
                0.0,
            )
            .unwrap();
        let found: Vec<_> = gpu
            .read(target)
            .into_iter()
            .map(|pixel| if to.1 == ColorSpace::Linear { convert(pixel, encode) } else { pixel })
            .collect();
        assert!(
            levels_apart(&found, &expected) < 3.1,
            "{from:?} to {to:?}: {}",
            levels_apart(&found, &expected)
        );
    }
}

#[test]
fn an_srgb_format_that_is_called_linear_is_decoded_in_calm_parts_too() {
    let gpu = Gpu::new();
    let (scene, target) = (gpu.plain(SIZE, glow::SRGB8_ALPHA8, [0.6; 4]), gpu.ramp(SIZE));
    let linear = ColorSpace::Linear;
    rippled(&gpu)
        .frame(
            scene.source().with_color_space(linear),
            target.target().with_color_space(linear),
            0.0,
        )
        .unwrap();
    assert!((gpu.read(target).last().unwrap()[0] - 0.3185).abs() < 0.005);
}

#[test]
fn alpha_is_kept_and_clear_pixels_get_no_light() {
    let gpu = Gpu::new();
    let mut effect = rippled(&gpu);
    let picture =
        gpu.picture(&mut effect, gpu.plain(SIZE, glow::RGBA8, [0.2, 0.2, 0.2, 0.4]), glow::RGBA8);
    assert!(picture.iter().all(|pixel| (pixel[3] - 0.4).abs() < 1e-3));
    assert!(
        gpu.picture(&mut effect, gpu.plain(SIZE, glow::RGBA8, [0.0; 4]), glow::RGBA8)
            .iter()
            .all(|pixel| *pixel == [0.0; 4])
    );
}

#[test]
fn a_rectangle_of_a_framebuffer_is_filled_and_the_rest_is_left() {
    let gpu = Gpu::new();
    let mut effect = rippled(&gpu);
    // The smaller scene is stretched, so it cannot be blitted.
    for scene in [gpu.canvas(SIZE, glow::RGBA8, smooth), gpu.canvas([50, 50], glow::RGBA8, smooth)]
    {
        let (alone, large) =
            (gpu.noise(SIZE, glow::RGBA8), gpu.plain([150, 100], glow::RGBA8, [0.0; 4]));
        effect.frame(scene.source(), alone.target(), 0.0).unwrap();
        effect
            .frame(scene.source(), Target::new(Some(large.framebuffer), SIZE).at([21, 7]), 0.0)
            .unwrap();
        let is_inside =
            |index: usize| (21..141).contains(&(index % 150)) && (21..93).contains(&(index / 150));
        let (inside, outside): (Vec<_>, Vec<_>) =
            gpu.read(large).into_iter().enumerate().partition(|(index, _)| is_inside(*index));
        assert!(
            outside.iter().all(|(_, pixel)| *pixel == [0.0; 4])
                && inside.iter().all(|(_, pixel)| pixel[3] == 1.0)
        );
        // Glints are smoothed over 2×2 pixels, which an odd origin pairs differently.
        let apart = inside
            .iter()
            .zip(gpu.read(alone))
            .filter(|((_, a), b)| levels_apart(&[*a], &[*b]) > 1.5)
            .count();
        assert!(apart < 150, "{apart}");
    }
}

#[test]
fn a_host_on_another_binding_needs_only_a_loader_and_names() {
    let gpu = Gpu::new();
    let mut effect =
        unsafe { Effect::from_loader(|name| gpu.context.get_proc_address(name)) }.unwrap();
    let [scene, target] = [gpu.canvas(SIZE, glow::RGBA8, smooth), gpu.noise(SIZE, glow::RGBA8)];
    effect.input().push_drop([0.5; 2]);
    effect
        .frame(
            Source::from_raw(scene.texture.0.get()),
            Target::from_raw(target.framebuffer.0.get(), SIZE),
            0.1,
        )
        .unwrap();
    let (picture, calm) = (gpu.read(target), gpu.read(scene));
    assert!(picture[0] == calm[0] && levels_apart(&picture, &calm) > 20.0);
}

#[test]
fn unusable_sources_and_targets_are_typed_errors() {
    let gpu = Gpu::new();
    let (mut effect, canvas) = (rippled(&gpu), gpu.noise(SIZE, glow::RGBA8));
    let empty = unsafe { gpu.gl().create_framebuffer() }.unwrap();
    assert!(matches!(
        effect.frame(Source::from_raw(0), canvas.target(), 0.0),
        Err(Error::Source(_))
    ));
    assert!(matches!(
        effect.frame(Source::from_raw(9999), canvas.target(), 0.0),
        Err(Error::Source(_))
    ));
    for target in [
        canvas.target(),
        Target::new(Some(empty), SIZE),
        Target::from_raw(9999, SIZE),
        Target::from_raw(0, [u32::MAX; 2]),
    ] {
        assert!(
            matches!(effect.frame(canvas.source(), target, 0.0), Err(Error::Target(_))),
            "{target:?}"
        );
    }
    gpu.read(canvas);
}

#[test]
fn a_frame_that_fails_changes_nothing() {
    let gpu = Gpu::new();
    let (scene, target) = (gpu.noise(SIZE, glow::RGBA8), gpu.noise(SIZE, glow::RGBA8));
    // It compiles, but not for a source with its top row first.
    let copy = "#version 330 core\n#ifndef SOURCE_IS_TOP_FIRST\nvoid main() {}\n#endif";
    let mut effect = rippled(&gpu);
    effect
        .reload(&Shaders::built_in().with_file("skip/copy.frag", copy), effect.settings().clone())
        .unwrap();
    let before = effect.heights();
    let wide = Target::new(Some(target.framebuffer), [120, 10]);
    assert!(effect.frame(scene.source().with_rows(RowOrder::TopFirst), wide, 0.1).is_err());
    assert_eq!(effect.heights(), before);
}

#[test]
fn switching_back_and_forth_compiles_nothing_new() {
    let gpu = Gpu::new();
    let (scene, target, mut effect) =
        (gpu.noise(SIZE, glow::RGBA8), gpu.noise(SIZE, glow::RGBA8), rippled(&gpu));
    let mut round = || {
        for (algorithm, rows) in [
            ("water", RowOrder::TopFirst),
            ("water", RowOrder::BottomFirst),
            ("toy", RowOrder::TopFirst),
        ] {
            effect.set_settings(settings(algorithm, 72, &[])).unwrap();
            effect.frame(scene.source().with_rows(rows), target.target(), 0.02).unwrap();
        }
    };
    round();
    let before = gpu.programs();
    round();
    assert!(before.len() > 10 && gpu.programs() == before);
}
