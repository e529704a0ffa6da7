//! Cross-fades. What is leaving goes on as water of its own, with its look, land, things and overlay,
//! and gets the same touches.

use anyhow::Result;
use oilwave::internal::{Format, Gl, Rect, RenderTexture, Size, Uniforms};
use oilwave::{OilWavePostProcessing, Push, Settings, Target};

use super::pictures::Pictures;
use super::scene::Backdrop;

/// Each takes as long to draw as the water itself, so with more the oldest is dropped.
const MOST_LEAVING: usize = 2;

pub struct Leaving {
    pub effect: OilWavePostProcessing,
    /// `None` if it has the scene of the water that came after it.
    pub backdrop: Option<Backdrop>,
    /// Kept for as long as the effect reads them.
    pub _pictures: Pictures,
}

struct Fade {
    leaving: Leaving,
    seconds: f64,
    passed: f64,
}

/// Draws one water over its scene.
pub type Draw<'a> =
    dyn FnMut(&mut OilWavePostProcessing, &mut Backdrop, &Target) -> Result<()> + 'a;

#[derive(Default)]
pub struct Fades {
    /// The oldest first.
    fades: Vec<Fade>,
    textures: [Option<RenderTexture>; 3],
}

impl Fades {
    pub fn is_empty(&self) -> bool {
        self.fades.is_empty()
    }

    pub fn effects(&mut self) -> impl Iterator<Item = &mut OilWavePostProcessing> {
        self.fades.iter_mut().map(|fade| &mut fade.leaving.effect)
    }

    pub fn begin(&mut self, leaving: Leaving, seconds: f64) {
        self.fades.drain(..self.fades.len().saturating_sub(MOST_LEAVING - 1));
        self.fades.push(Fade { leaving, seconds, passed: 0.0 });
    }

    pub fn pass(&mut self, elapsed: f64) {
        self.fades.iter_mut().for_each(|fade| fade.passed += elapsed);
        // One that has gone hides all before it.
        let gone = self.fades.iter().rposition(|fade| fade.passed + 1e-7 >= fade.seconds);
        self.fades.drain(..gone.map_or(0, |index| index + 1));
        if self.is_empty() {
            self.textures = Default::default();
        }
    }

    /// Moves each on by `elapsed` seconds at `speed`. `steps` holds the pushes of each of its steps.
    pub fn advance(
        &mut self,
        surface: Size,
        elapsed: f64,
        speed: f64,
        steps: &[Vec<Push>],
    ) -> Result<()> {
        for Leaving { effect, backdrop, .. } in self.fades.iter_mut().map(|fade| &mut fade.leaving)
        {
            if effect.settings().speed != speed {
                effect.set_settings(Settings { speed, ..effect.settings().clone() })?;
            }
            let mut steps = steps.iter();
            effect.advance(surface, elapsed, |_, input| {
                steps.next().into_iter().flatten().for_each(|push| input.push(push.clone()))
            })?;
            // A video that fails now need not stop the show.
            backdrop.iter_mut().for_each(|it| _ = it.advance(elapsed, None));
        }
        self.pass(elapsed);
        Ok(())
    }

    /// Draws the present water onto `target`, mixed with all that is leaving.
    pub fn draw(
        &mut self,
        gl: &Gl,
        (effect, backdrop): (&mut OilWavePostProcessing, &mut Backdrop),
        target: &Target,
        draw: &mut Draw,
    ) -> Result<()> {
        if self.is_empty() {
            return draw(effect, backdrop, target);
        }
        let [mut so_far, next, mut spare] = self
            .textures
            .each_mut()
            .map(|slot| RenderTexture::sized(slot, &gl.enter(), target.size, Format::RGBA8))
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?[..]
        else {
            return Ok(());
        };
        for index in 0..=self.fades.len() {
            let own = if index == 0 { so_far } else { next }.as_target();
            match &mut self.fades[index..] {
                [Fade { leaving, .. }, later @ ..] => {
                    let scenes = later.iter_mut().filter_map(|it| it.leaving.backdrop.as_mut());
                    let scene = leaving.backdrop.iter_mut().chain(scenes).next();
                    draw(&mut leaving.effect, scene.unwrap_or(backdrop), &own)?
                }
                [] => draw(effect, backdrop, &own)?,
            }
            let Some(Fade { passed, seconds, .. }) = index.checked_sub(1).map(|it| &self.fades[it])
            else {
                continue;
            };
            let mixed = if index == self.fades.len() { *target } else { spare.as_target() };
            let uniforms = Uniforms::default()
                .with_texture("leaving", so_far.binding())
                .with_texture("scene", next.binding())
                .with("blend", [(passed / seconds) as f32]);
            let gl = gl.enter();
            gl.bind_host_target(&mixed);
            gl.fill(
                backdrop.fade_program().feed(&gl, &Default::default(), &uniforms),
                [Rect::of(mixed.size)],
            );
            std::mem::swap(&mut so_far, &mut spare);
        }
        Ok(())
    }
}
