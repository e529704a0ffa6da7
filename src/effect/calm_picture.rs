//! What the look makes of flat water, so that only the waves need shading.

use super::caustics::FLAT_LIGHT;
use super::probe::keeps_scene;
use super::programs::{Inputs, Programs, Variant};
use crate::gl::{Binding, ColorSpace, Format, ProgramCache, RenderTexture, Scope, Source, Target};
use crate::rect::{Rect, Size};
use crate::shader::PassName;

/// For how many sizes and variants the answer of the probe is remembered.
const REMEMBERED: usize = 8;

pub enum Calm<'a> {
    /// The scene as it is.
    Scene,
    Kept(&'a RenderTexture),
    /// The look has to draw it.
    Unknown,
}

/// Finding out costs a whole frame, so it is done only for what is drawn a second time.
#[derive(Default)]
pub struct CalmPicture {
    /// The last still source and its target, and the picture once it has been drawn.
    still: Option<((Source, Size, ColorSpace), Option<RenderTexture>)>,
    /// Whether the look shows the scene as it is; `None` until it has been probed.
    probed: Vec<((Variant, Size), Option<bool>)>,
}

impl CalmPicture {
    /// Whether the look has been seen to change a scene whose picture cannot be kept.
    pub fn is_redrawn(&self) -> bool {
        self.still.is_none() && self.probed.last().is_some_and(|(_, keeps)| *keeps == Some(false))
    }

    /// `inputs` holds the scene. This may change the bound target.
    pub fn get(
        &mut self,
        gl: &Scope,
        cache: &mut ProgramCache,
        programs: &Programs,
        inputs: &Inputs,
        source: &Source,
        target: &Target,
    ) -> Calm<'_> {
        // `gl_FragCoord` counts from the framebuffer's corner, which the probe and the copy lack.
        if target.origin != [0, 0] && programs.look.uses_frag_coord {
            return Calm::Unknown;
        }
        let still = source.revision.map(|_| (*source, target.size, target.color_space));
        if still.is_none() || self.still.as_ref().map(|(key, _)| *key) != still {
            self.still = still.map(|key| (key, None));
            return self.probe(gl, cache, programs, inputs, target.size);
        }
        let Some((_, picture)) = &mut self.still else { return Calm::Unknown };
        if picture.is_none() {
            *picture = draw_flat(gl, programs, inputs, target);
        }
        picture.as_ref().map_or(Calm::Unknown, Calm::Kept)
    }

    fn probe(
        &mut self,
        gl: &Scope,
        cache: &mut ProgramCache,
        programs: &Programs,
        inputs: &Inputs,
        size: Size,
    ) -> Calm<'_> {
        let key = (programs.variant, size);
        let known = self
            .probed
            .iter()
            .position(|(other, _)| *other == key)
            .map(|index| self.probed.remove(index).1);
        let keeps = known.map(|keeps| {
            keeps.unwrap_or_else(|| keeps_scene(gl, cache, &programs.look, inputs, size))
        });
        self.probed.drain(..self.probed.len().saturating_sub(REMEMBERED));
        self.probed.push((key, keeps));
        if keeps == Some(true) { Calm::Scene } else { Calm::Unknown }
    }
}

fn draw_flat(
    gl: &Scope,
    programs: &Programs,
    inputs: &Inputs,
    target: &Target,
) -> Option<RenderTexture> {
    let format =
        if target.color_space == ColorSpace::Linear { Format::RGBA16F } else { Format::RGBA8 };
    let picture = RenderTexture::new(gl, target.size, format).ok()?;
    let flat = RenderTexture::new(gl, [1, 1], Format::SIGNED_RGBA16).ok()?;
    let light = RenderTexture::new(gl, [1, 1], Format::RGBA8).ok()?;
    light.fill(gl, FLAT_LIGHT, [Rect::of([1, 1])]);
    let own = [("surface", Some(flat.binding())), ("caustic_light", Some(light.binding()))];
    let textures: Vec<(&str, Option<Binding>)> = [&own, inputs.textures].concat();
    let program = programs.look.prepare(
        gl,
        PassName::Show,
        &Inputs { textures: &textures, target_area: Rect::of(target.size), ..*inputs },
    );
    picture.bind_target(gl);
    gl.fill(program, [Rect::of(target.size)]);
    Some(picture)
}
