//! What a frame of `pond` in heavy rain costs the processor, with no draw reaching the driver.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use oilwave::{Headless, OilWavePostProcessing, Settings, Shaders, Source, Target, glow};

use crate::calls;
use crate::plain::Canvas;

const FRAMES: usize = 1000;

pub fn measure() -> Result<(), oilwave::Error> {
    println!(
        "\n| The effect's own work in a frame | Median, ms | Slowest in 100, ms | Bytes uploaded | Draws | Queries |"
    );
    println!("|---|---|---|---|---|---|");
    for size @ [width, height] in [[1920, 1080], [11520, 2160]] {
        let context = Headless::new()?;
        let loader = |name: &_| calls::counted(name, context.get_proc_address(name));
        // The context stays current until the end of this block, and is dropped last.
        let gl = Arc::new(unsafe { glow::Context::from_loader_function_cstr(loader) });
        let [scene, target] =
            [(); 2].map(|()| unsafe { Canvas::new(context.glow(), size, glow::RGBA8, &[0]) });
        let settings = Settings {
            algorithm: "lake".to_owned(),
            look: "pond".to_owned(),
            ..Settings::default()
        };
        let mut effect =
            unsafe { OilWavePostProcessing::with_shaders(gl, &Shaders::built_in(), settings) }?;
        let mut random = fastrand::Rng::with_seed(1);
        let mut frame = |_| {
            (0..2).for_each(|_| effect.input().push_drop([random.f32(), random.f32()]));
            let (start, target) = (Instant::now(), Target::new(Some(target.framebuffer), size));
            effect.frame(Source::new(scene.texture), target, 1.0 / 60.0)?;
            Ok::<_, oilwave::Error>(start.elapsed().as_secs_f64() * 1000.0)
        };
        calls::DROPS_DRAWS.store(true, Relaxed);
        (0..10).map(&mut frame).try_for_each(|it| it.map(drop))?;
        calls::take_counts();
        let mut times = (0..FRAMES).map(frame).collect::<Result<Vec<_>, _>>()?;
        calls::DROPS_DRAWS.store(false, Relaxed);
        times.sort_by(f64::total_cmp);
        let [median, slowest] = [50, 99].map(|percent| times[FRAMES * percent / 100]);
        let [draws, queries, bytes] = calls::take_counts().map(|it| it as usize / FRAMES);
        println!(
            "| {width}×{height} | {median:.3} | {slowest:.3} | {bytes} | {draws} | {queries} |"
        );
    }
    Ok(())
}
