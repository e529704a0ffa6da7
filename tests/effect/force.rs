//! A host's force texture, and repeating what a step does.

use oilwave::{Edges, Force, RowOrder, Settings, Splash, glow};

use crate::gpu::*;

#[test]
fn a_force_pushes_where_it_is_red_and_a_black_one_lets_the_water_rest() {
    let (gpu, size) = (Gpu::new(), [64, 64]);
    let spot = |red| {
        gpu.canvas(size, glow::RGBA32F, |x, y| {
            [if (x, y) == (10, 20) { red } else { 0.0 }, 1.0, 1.0, 1.0]
        })
    };
    for (edges, rows, y) in
        [(Edges::Reflect, RowOrder::BottomFirst, 20), (Edges::Absorb, RowOrder::TopFirst, 43)]
    {
        let mut effect =
            gpu.effect(Settings { edges, ..settings("classic", 64, &[("atten", 0.8)]) });
        for nothing in [0.0, f32::NAN] {
            effect.set_force(Some(Force::new(spot(nothing).source(), 0.5)));
            run(&mut effect, size, 2);
            assert!(gpu.is_calm(&mut effect, size) && peak(effect.heights().values) == 0.0);
        }
        effect.set_force(Some(Force::new(spot(-0.25).source().with_rows(rows), 0.5)));
        run(&mut effect, size, 0);
        assert!(!effect.is_calm());
        run(&mut effect, size, 1);
        let heights = effect.heights();
        assert!(
            (height(&heights, 10, y) + 0.25).abs() < 1e-4
                && (heights.values.iter().sum::<f32>() + 0.25).abs() < 1e-4
        );
        run(&mut effect, size, 100);
        assert!(height(&effect.heights(), 10, y) < -0.25, "it goes on pushing");
        effect.set_force(Some(Force::new(spot(0.0).source(), 0.5)));
        run(&mut effect, size, 600);
        assert!(gpu.is_calm(&mut effect, size));
    }
}

#[test]
fn what_is_due_in_each_step_repeats_it() {
    let (gpu, size) = (Gpu::new(), [64, 64]);
    let [mut played, mut repeated] = [(); 2].map(|()| gpu.effect(settings("water", 64, &[])));
    let mut steps = Vec::new();
    for frame in 0..20 {
        played.input().contact(
            1,
            Splash { position: [frame as f32 / 20.0, 0.4], weight: 0.5, size: 3.0 },
            true,
        );
        played.advance(size, 0.05, |_, input| steps.push(input.due().to_vec())).unwrap();
    }
    let mut steps = steps.into_iter();
    repeated
        .advance(size, 1.0, |_, input| {
            steps.next().unwrap().into_iter().for_each(|it| input.push(it))
        })
        .unwrap();
    assert!(peak(played.heights().values) > 0.2);
    assert!(played.heights() == repeated.heights());
}
