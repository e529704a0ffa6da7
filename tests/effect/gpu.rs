//! A context, and textures to draw from and to.

use std::sync::{Mutex, MutexGuard, PoisonError};

use oilwave::glow::{self, HasContext, PixelPackData, PixelUnpackData};
use oilwave::{
    Headless, Heights, LookValues, OilWavePostProcessing, Settings, Shaders, Source, Target, Values,
};

pub type Effect = OilWavePostProcessing;
pub type Pixel = [f32; 4];

/// Mesa 22's llvmpipe can crash when contexts on several threads draw at once.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

pub struct Gpu {
    pub context: Headless,
    _turn: MutexGuard<'static, ()>,
}

/// A texture with a framebuffer. Its rows are given and returned top first.
#[derive(Clone, Copy)]
pub struct Canvas {
    pub texture: glow::Texture,
    pub framebuffer: glow::Framebuffer,
    pub size: [u32; 2],
}

impl Canvas {
    pub fn source(&self) -> Source {
        Source::new(self.texture)
    }

    pub fn target(&self) -> Target {
        Target::new(Some(self.framebuffer), self.size)
    }
}

impl Gpu {
    pub fn new() -> Self {
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        Self {
            context: Headless::new()
                .expect("these tests need OpenGL 3.3; scripts/test installs Mesa"),
            _turn,
        }
    }

    pub fn gl(&self) -> &glow::Context {
        self.context.glow()
    }

    pub fn effect(&self, settings: Settings) -> Effect {
        let mut effect = unsafe { Effect::new(self.context.glow().clone()) }.unwrap();
        effect.set_settings(settings).unwrap();
        effect
    }

    pub fn effect_with(&self, shaders: &Shaders, settings: Settings) -> Effect {
        unsafe { Effect::with_shaders(self.context.glow().clone(), shaders, settings) }.unwrap()
    }

    /// The names of all the context's programs.
    pub fn programs(&self) -> Vec<u32> {
        let exists = |&name: &u32| unsafe {
            self.gl().is_program(glow::NativeProgram(name.try_into().unwrap()))
        };
        (1..5000).filter(exists).collect()
    }

    pub fn canvas(
        &self,
        size: [u32; 2],
        format: u32,
        mut paint: impl FnMut(u32, u32) -> Pixel,
    ) -> Canvas {
        let places = (0..size[1]).rev().flat_map(|y| (0..size[0]).map(move |x| (x, y)));
        let pixels: Vec<_> = places.map(|(x, y)| paint(x, y)).collect();
        let (gl, [width, height]) = (self.gl(), size.map(|side| side as i32));
        unsafe {
            let (texture, framebuffer) =
                (gl.create_texture().unwrap(), gl.create_framebuffer().unwrap());
            gl.bind_texture(glow::TEXTURE_2D, Some(texture));
            let pixels = PixelUnpackData::Slice(Some(bytemuck::cast_slice(&pixels)));
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                format as i32,
                width,
                height,
                0,
                glow::RGBA,
                glow::FLOAT,
                pixels,
            );
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(texture),
                0,
            );
            Canvas { texture, framebuffer, size }
        }
    }

    pub fn plain(&self, size: [u32; 2], format: u32, color: Pixel) -> Canvas {
        self.canvas(size, format, |_, _| color)
    }

    /// Random 8-bit colours and alphas, in which the least shift shows.
    pub fn noise(&self, size: [u32; 2], format: u32) -> Canvas {
        let mut random = fastrand::Rng::with_seed(7);
        self.canvas(size, format, |_, _| [(); 4].map(|()| f32::from(random.u8(..)) / 255.0))
    }

    /// Each pixel's colour is its own position, so a rippled one tells where it was taken from.
    pub fn ramp(&self, size: [u32; 2]) -> Canvas {
        self.canvas(size, glow::RGBA32F, |x, y| {
            [(x as f32 + 0.5) / size[0] as f32, (y as f32 + 0.5) / size[1] as f32, 0.5, 1.0]
        })
    }

    /// The stored values, with no sRGB decoding.
    pub fn read(&self, canvas: Canvas) -> Vec<Pixel> {
        let mut pixels = vec![[0.0; 4]; (canvas.size[0] * canvas.size[1]) as usize];
        unsafe {
            self.gl().bind_texture(glow::TEXTURE_2D, Some(canvas.texture));
            let into = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
            self.gl().get_tex_image(glow::TEXTURE_2D, 0, glow::RGBA, glow::FLOAT, into);
            assert_eq!(self.gl().get_error(), glow::NO_ERROR);
        }
        pixels.rchunks(canvas.size[0] as usize).flatten().copied().collect()
    }

    /// Whether the water is calm once a frame of `size` has been drawn.
    pub fn is_calm(&self, effect: &mut Effect, size: [u32; 2]) -> bool {
        self.picture(effect, self.ramp(size), glow::RGBA8);
        effect.is_calm()
    }

    /// What the water makes of `scene` now, at its own size, in `format`.
    pub fn picture(&self, effect: &mut Effect, scene: Canvas, format: u32) -> Vec<Pixel> {
        let target = self.plain(scene.size, format, [0.3; 4]);
        effect.frame(scene.source(), target.target(), 0.0).unwrap();
        self.read(target)
    }
}

/// A `glsl` block of the manual, from 1.
pub fn manuals_example(number: usize) -> &'static str {
    let page = include_str!("../../docs/shaders.md");
    page.split("```glsl\n").nth(number).unwrap().split("```").next().unwrap()
}

pub fn values(pairs: &[(&str, f32)]) -> Values {
    pairs.iter().map(|&(name, value)| (name.to_owned(), value)).collect()
}

pub fn look_values(pairs: &[(&str, f32)]) -> LookValues {
    pairs.iter().map(|&(name, value)| (name.to_owned(), value.into())).collect()
}

pub fn settings(algorithm: &str, cells: u32, material: &[(&str, f32)]) -> Settings {
    let mut settings = Settings { algorithm: algorithm.to_owned(), ..Settings::default() };
    settings.resolution.cells = cells;
    settings.algorithms.insert(algorithm.to_owned(), values(material));
    settings
}

pub fn run(effect: &mut Effect, size: [u32; 2], steps: u32) {
    effect.advance(size, f64::from(steps) / 60.0, |_, _| {}).unwrap();
}

/// Drags a finger between two positions in so many `steps`, with no splash.
pub fn stroke(effect: &mut Effect, size: [u32; 2], [from, to]: [[f32; 2]; 2], steps: u32) {
    let at = |step: u32| [0, 1].map(|i| from[i] + (to[i] - from[i]) * step as f32 / steps as f32);
    for step in 0..steps {
        effect.input().push_path(&[at(step), at(step + 1)], 1.0);
        run(effect, size, 1);
    }
}

/// The heights `steps` after a drop at `at`.
pub fn after_drop(effect: &mut Effect, size: [u32; 2], at: [f32; 2], steps: u32) -> Heights {
    effect.input().push_drop(at);
    run(effect, size, steps);
    effect.heights()
}

pub fn height(heights: &Heights, x: u32, y: u32) -> f32 {
    heights.values[(y * heights.size[0] + x) as usize]
}

/// NaN if any value is.
pub fn peak(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().map(f32::abs).max_by(f32::total_cmp).unwrap()
}

/// The greatest difference in any channel, in levels of 255.
pub fn levels_apart(a: &[Pixel], b: &[Pixel]) -> f32 {
    assert_eq!(a.len(), b.len());
    peak(a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| (a - b) * 255.0))
}

pub fn relative_error(found: &[f32], expected: impl IntoIterator<Item = f64>) -> f64 {
    let squares = found
        .iter()
        .zip(expected)
        .map(|(&found, expected)| ((f64::from(found) - expected).powi(2), expected.powi(2)));
    let (error, norm) = squares.fold((0.0, 0.0), |sum, term| (sum.0 + term.0, sum.1 + term.1));
    (error / norm).sqrt()
}

#[test]
fn the_driver_is_the_one_that_was_asked_for() {
    let gpu = Gpu::new();
    let [renderer, version] =
        [glow::RENDERER, glow::VERSION].map(|name| unsafe { gpu.gl().get_parameter_string(name) });
    assert!(renderer.contains(&std::env::var("GALLIUM_DRIVER").unwrap_or_default()), "{renderer}");
    assert!(
        version.starts_with(&std::env::var("MESA_GL_VERSION_OVERRIDE").unwrap_or_default()),
        "{version}"
    );
}
