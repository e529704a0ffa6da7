//! The memory: a look's own CustomRenderTexture, and whether it has come to rest.

use super::custom_render_texture::CustomRenderTexture;
use super::survey::Survey;
use crate::effect::constants::TILE;
use crate::effect::material::Material;
use crate::error::Error;
use crate::gl::{Binding, Format, RenderTexture, Scope, Source, Target, Uniforms};
use crate::rect::Size;
use crate::shader::PassName;

/// While nothing else moves, its change is measured after so many steps, in so many parts a side.
const SURVEY_PERIOD: u32 = 16;
const SURVEY_PARTS: u32 = 32;
/// At this change in a step, a colour would take ten minutes to change by a level.
const LEAST_CHANGE: f32 = 1e-7;

pub struct Memory {
    /// The name of the look that it belongs to.
    pub look: String,
    texture: CustomRenderTexture,
    /// A copy, with what it was made from.
    scene: Option<RenderTexture>,
    source: Option<Source>,
    survey: Survey,
    quiet_steps: u32,
    pub is_at_rest: bool,
}

impl Memory {
    /// A memory of `size`, over which that of `old` is stretched.
    pub fn new(gl: &Scope, look: String, size: Size, old: Option<&Self>) -> Result<Self, Error> {
        let texture = CustomRenderTexture::new(gl, size, Format::RGBA32F)?;
        let scene = old.and_then(|old| old.scene.as_ref()).map(|old| {
            let scene = RenderTexture::new(gl, size, Format::RGBA32F)?;
            gl.stretch(old, &scene, scene.area());
            Ok::<_, Error>(scene)
        });
        old.inspect(|old| {
            gl.stretch(&old.texture.current, &texture.current, texture.current.area())
        });
        Ok(Self {
            look,
            texture,
            scene: scene.transpose()?,
            source: None,
            survey: Survey::new(gl, [SURVEY_PARTS * TILE; 2])?,
            quiet_steps: 0,
            is_at_rest: false,
        })
    }

    pub fn size(&self) -> Size {
        self.texture.size()
    }

    /// Adds what `memory_at` reads, and the scene as `remember` sees it.
    pub fn add_to(&self, uniforms: Uniforms) -> Uniforms {
        (uniforms.with_texture("oilwave_memory", self.texture.current.binding()))
            .with_texture("scene", self.scene.as_ref().map(RenderTexture::binding))
    }

    /// Copies `source` for the steps to come, which can fall when the host no longer has it.
    pub fn keep_scene(
        &mut self,
        gl: &Scope,
        look: &Material,
        (source, binding): (Source, Binding),
    ) -> Result<(), Error> {
        let is_new = self.source.replace(source) != Some(source);
        if is_new || source.revision.is_none() {
            let copy =
                RenderTexture::sized(&mut self.scene, gl, self.texture.size(), Format::RGBA32F)?;
            let uniforms = Uniforms::default().with_texture("scene", binding);
            look.draw(gl, PassName::KeepScene, &uniforms, copy, [copy.area()]);
        }
        if is_new {
            self.disturb();
        }
        Ok(())
    }

    /// Notes that something that `remember` reads may have changed.
    pub fn disturb(&mut self) {
        (self.quiet_steps, self.is_at_rest) = (0, false);
        self.survey.cancel();
    }

    pub fn clear(&mut self, gl: &Scope) {
        self.texture.clear(gl);
        self.disturb();
    }

    /// One step, whose values `remember` draws onto the target that it is given.
    pub fn step(&mut self, gl: &Scope, look: &Material, remember: impl FnOnce(Target)) {
        if look.passes.may_discard {
            // A texel that is discarded keeps its value.
            gl.enlarge(&self.texture.current, &self.texture.next);
        }
        remember(self.texture.next.as_target());
        self.texture.swap();
        self.quiet_steps = (self.quiet_steps + 1) % SURVEY_PERIOD;
        if self.quiet_steps == 0 {
            let reports = self.survey.finish(gl);
            self.is_at_rest =
                reports.is_some_and(|it| it.iter().all(|it| it.height < LEAST_CHANGE));
            let uniforms = self.add_to(Uniforms::default());
            let uniforms = uniforms.with_texture("former_memory", self.texture.next.binding());
            self.survey
                .start_with(gl, |it| look.draw(gl, PassName::Change, &uniforms, it, [it.area()]));
        }
    }
}
