//! What things add to a frame of `pond` at 1080p. Each row has its own water, and they take turns.

use std::time::Instant;

use oilwave::glow::{self, HasContext};
use oilwave::{Headless, OilWavePostProcessing, Settings, Shaders, Source, Target};

use crate::plain::Canvas;

const SIZE: [u32; 2] = [1920, 1080];
const ROUNDS: u32 = 12;
const FRAMES: u32 = 10;
/// Small, so that their number counts and not their pixels.
const SPECKS: &str = "#pragma parameter count \"Count\" 0 0 16384\n\
    void move(inout Thing it) { it.size = 0.008; drift(it, 1.0); }\n\
    vec4 paint(Thing it, vec2 place) { return vec4(1, 1, 1, cover_of(0.4 - distance(place, vec2(0.5)))); }";

pub fn compare() -> Result<(), oilwave::Error> {
    let rows: [&[(&str, f32)]; 5] = [
        &[],
        &[("koi", 12.0), ("petals", 100.0)],
        &[("specks", 1024.0)],
        &[("specks", 4096.0)],
        &[("specks", 16384.0)],
    ];
    let context = Headless::new()?;
    let (gl, shaders) =
        (context.glow(), Shaders::built_in().with_file("things/specks.glsl", SPECKS));
    // The context stays current until the end of this function, and is dropped last.
    let [scene, target] =
        [(); 2].map(|()| unsafe { Canvas::new(gl, SIZE, glow::RGBA8, &[90, 120, 150, 255, 70]) });
    let mut waters = Vec::new();
    for kinds in rows {
        let mut settings = Settings {
            algorithm: "lake".to_owned(),
            look: "pond".to_owned(),
            ..Settings::default()
        };
        for &(name, count) in kinds {
            settings.chosen_things.push(name.to_owned());
            settings.things.insert(name.to_owned(), [("count".to_owned(), count.into())].into());
        }
        waters.push((
            unsafe { OilWavePostProcessing::with_shaders(gl.clone(), &shaders, settings) }?,
            0.0,
        ));
    }
    // In the first round, drivers finish compiling.
    for round in 0..=ROUNDS {
        for (effect, milliseconds) in &mut waters {
            (round % 6 == 0).then(|| effect.input().push_drop([0.2 + 0.04 * round as f32, 0.5]));
            let start = Instant::now();
            for _ in 0..FRAMES {
                effect.frame(
                    Source::new(scene.texture),
                    Target::new(Some(target.framebuffer), SIZE),
                    1.0 / 60.0,
                )?;
                unsafe { gl.finish() };
            }
            *milliseconds += f64::from(round > 0) * start.elapsed().as_secs_f64() * 1000.0
                / f64::from(ROUNDS * FRAMES);
        }
    }
    println!("\n| `pond` at 1080p, with | ms | Added, ms | Added |\n|---|---|---|---|");
    for (kinds, (_, milliseconds)) in rows.into_iter().zip(&waters) {
        let names = Vec::from_iter(kinds.iter().map(|(name, count)| format!("{count} {name}")));
        let names = if names.is_empty() { "no things".to_owned() } else { names.join(" and ") };
        let added = milliseconds - waters[0].1;
        println!(
            "| {names} | {milliseconds:.2} | {added:.2} | {:.0}% |",
            100.0 * added / waters[0].1
        );
    }
    Ok(())
}
