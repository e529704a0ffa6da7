//! The host's texture and framebuffer, which we borrow for a frame.

use std::num::NonZeroU32;

use glow::HasContext;

use super::state::Scope;
use super::texture::{Binding, Format, RenderTexture};
use crate::error::Error;
use crate::rect::{Rect, Size};

/// No driver draws to a larger viewport.
const MAX_TARGET_SIDE: u32 = 1 << 16;

/// Which end of the picture a texture's row 0 holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowOrder {
    /// As OpenGL draws it.
    #[default]
    BottomFirst,
    /// As picture files are decoded.
    TopFirst,
}

/// What the numbers stored in a texture or framebuffer mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorSpace {
    /// They are sRGB-encoded, ready for a screen: right for `RGBA8` and `SRGB8_ALPHA8` alike.
    #[default]
    Srgb,
    /// They are linear light, as in a float buffer before tone mapping.
    Linear,
}

/// The picture under the water: level 0 of a `GL_TEXTURE_2D` of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The texture's GL name.
    pub texture: u32,
    /// Which end of the picture its row 0 holds.
    pub rows: RowOrder,
    /// What its numbers mean.
    pub color_space: ColorSpace,
    /// Set by [`Self::with_revision`].
    pub revision: Option<u64>,
    /// The size and the framebuffer of a texture of our own, about which nothing need be asked.
    own: Option<(Size, glow::Framebuffer)>,
}

impl Source {
    /// An sRGB texture with its bottom row first.
    pub fn new(texture: glow::Texture) -> Self {
        Self::from_raw(texture.0.get())
    }

    /// Like [`Self::new`], from the GL name that any binding gives.
    pub fn from_raw(texture: u32) -> Self {
        Self {
            texture,
            rows: RowOrder::default(),
            color_space: ColorSpace::default(),
            revision: None,
            own: None,
        }
    }

    /// The same texture with another row order.
    #[must_use]
    pub fn with_rows(self, rows: RowOrder) -> Self {
        Self { rows, ..self }
    }

    /// The same texture, with the promise that its picture changes only when `revision` does. What
    /// a look makes of calm water can then be kept.
    #[must_use]
    pub fn with_revision(self, revision: u64) -> Self {
        Self { revision: Some(revision), ..self }
    }

    /// The same texture in another colour space.
    #[must_use]
    pub fn with_color_space(self, color_space: ColorSpace) -> Self {
        Self { color_space, ..self }
    }
}

/// Where the rippled picture goes: a rectangle of a framebuffer that has one draw buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The framebuffer's GL name; 0 is the window.
    pub framebuffer: u32,
    /// The rectangle's bottom left corner in pixels, as for `glViewport`.
    pub origin: [i32; 2],
    /// The rectangle's width and height in pixels.
    pub size: [u32; 2],
    /// What its numbers mean.
    pub color_space: ColorSpace,
    /// It is known to be complete, and to have one sample of 8 bits a pixel.
    pub(super) is_own: bool,
}

impl Target {
    /// `size` pixels of an sRGB framebuffer; `None` is the window.
    pub fn new(framebuffer: Option<glow::Framebuffer>, size: [u32; 2]) -> Self {
        Self::from_raw(framebuffer.map_or(0, |framebuffer| framebuffer.0.get()), size)
    }

    /// Like [`Self::new`], from the GL name that any binding gives.
    pub fn from_raw(framebuffer: u32, size: [u32; 2]) -> Self {
        Self {
            framebuffer,
            origin: [0, 0],
            size,
            color_space: ColorSpace::default(),
            is_own: false,
        }
    }

    /// The same rectangle with its bottom left corner at `origin`.
    #[must_use]
    pub fn at(self, origin: [i32; 2]) -> Self {
        Self { origin, ..self }
    }

    /// The same rectangle in another colour space.
    #[must_use]
    pub fn with_color_space(self, color_space: ColorSpace) -> Self {
        Self { color_space, ..self }
    }

    pub(crate) fn area(&self) -> Rect {
        Rect::of(self.size).moved(self.origin)
    }

    fn id(&self) -> Option<glow::Framebuffer> {
        NonZeroU32::new(self.framebuffer).map(glow::NativeFramebuffer)
    }
}

impl RenderTexture {
    pub fn as_source(&self) -> Source {
        Source {
            own: Some((self.size(), self.framebuffer.id)),
            ..Source::new(self.texture.object.id)
        }
    }

    pub fn as_target(&self) -> Target {
        Target { is_own: true, ..Target::new(Some(self.framebuffer.id), self.size()) }
    }
}

/// What the driver says of a source and its target.
#[derive(Clone, Copy)]
pub struct SourceFacts {
    pub binding: Binding,
    /// Sampling gives linear light, because it is stored so or because the format decodes it.
    pub samples_linear: bool,
    size: Size,
    /// A blit would give the same pixels as sampling.
    can_blit: bool,
    pub is_multisampled: bool,
    /// A format that holds whatever the target does.
    pub target_format: Format,
}

impl Scope {
    /// Checks that `source` can be drawn to `target`.
    pub fn inspect(&self, source: &Source, target: &Target) -> Result<SourceFacts, Error> {
        if target.size.iter().any(|&side| side > MAX_TARGET_SIDE) {
            return Err(Error::Target("is larger than 65536 pixels a side"));
        }
        let facts = self.inspect_source(source)?;
        let (is_multisampled, target_format) = if target.is_own {
            (false, Format::RGBA8)
        } else {
            self.inspect_target(target, source)?
        };
        let is_alike = facts.size == target.size && source.color_space == target.color_space;
        Ok(SourceFacts {
            is_multisampled,
            target_format,
            can_blit: facts.can_blit && is_alike && !is_multisampled,
            ..facts
        })
    }

    pub fn inspect_source(&self, source: &Source) -> Result<SourceFacts, Error> {
        let api = self.gl.api();
        // SAFETY: the context is current, and any name may be asked about.
        let exists = |&texture: &_| source.own.is_some() || unsafe { api.is_texture(texture) };
        let texture = NonZeroU32::new(source.texture).map(glow::NativeTexture).filter(exists);
        let texture = texture.ok_or(Error::Source("is not a texture of this context"))?;
        let is_linear = source.color_space == ColorSpace::Linear;
        let facts = |size, decodes: bool, is_unswizzled: bool| SourceFacts {
            binding: Binding { texture, sampler: Some(self.gl.0.host_sampler.id) },
            samples_linear: decodes || is_linear,
            size,
            can_blit: is_unswizzled && !(decodes && is_linear),
            is_multisampled: false,
            target_format: Format::RGBA8,
        };
        if let Some((size, _)) = source.own {
            return Ok(facts(size, false, true));
        }
        self.bind_texture(0, Some(texture), None);
        // SAFETY: the context is current.
        unsafe {
            let level = |name| api.get_tex_level_parameter_i32(glow::TEXTURE_2D, 0, name) as u32;
            let size: Size = [level(glow::TEXTURE_WIDTH), level(glow::TEXTURE_HEIGHT)];
            if api.get_parameter_texture(glow::TEXTURE_BINDING_2D) != Some(texture)
                || size.contains(&0)
            {
                return Err(Error::Source("is not a GL_TEXTURE_2D with a picture in level 0"));
            }
            let is_unswizzled =
                (0..).zip([glow::RED, glow::GREEN, glow::BLUE, glow::ALPHA]).all(|(i, own)| {
                    api.get_tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_SWIZZLE_R + i) as u32
                        == own
                });
            Ok(facts(size, is_srgb_format(level(glow::TEXTURE_INTERNAL_FORMAT)), is_unswizzled))
        }
    }

    /// Says whether it is multisampled, and gives a format that holds whatever it does.
    fn inspect_target(&self, target: &Target, source: &Source) -> Result<(bool, Format), Error> {
        let api = self.gl.api();
        // SAFETY: the context is current, and the host's name is checked before it is bound.
        unsafe {
            if target.id().is_some_and(|framebuffer| !api.is_framebuffer(framebuffer)) {
                return Err(Error::Target("is not a framebuffer of this context"));
            }
            self.bind_host_target(target);
            if api.check_framebuffer_status(glow::DRAW_FRAMEBUFFER) != glow::FRAMEBUFFER_COMPLETE {
                return Err(Error::Target("is not a complete framebuffer"));
            }
            let buffer = api.get_parameter_i32(glow::DRAW_BUFFER0) as u32;
            let attached = |name| {
                api.get_framebuffer_attachment_parameter_i32(glow::DRAW_FRAMEBUFFER, buffer, name)
                    as u32
            };
            let has_buffer = target.id().is_some() && buffer != glow::NONE;
            let object = if has_buffer {
                attached(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
            } else {
                glow::NONE
            };
            if object == glow::TEXTURE
                && attached(glow::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) == source.texture
            {
                return Err(Error::Target("draws to the source texture; use a second texture"));
            }
            let is_deep =
                object != glow::NONE && attached(glow::FRAMEBUFFER_ATTACHMENT_RED_SIZE) > 8;
            let format = if is_deep { Format::RGBA32F } else { Format::RGBA8 };
            Ok((api.get_parameter_i32(glow::SAMPLE_BUFFERS) > 0, format))
        }
    }

    pub fn bind_host_target(&self, target: &Target) {
        self.bind_framebuffer(target.id(), target.area());
    }

    /// Copies `picture` to `target`, which has its size and is not multisampled.
    pub fn blit_own(&self, picture: &RenderTexture, target: &Target) {
        self.blit_whole(picture.framebuffer.id, target);
    }

    /// Stretches `picture` over `target`, which is not multisampled.
    pub fn stretch_onto(&self, picture: &RenderTexture, target: &Target) {
        self.blit_onto((picture.framebuffer.id, picture.size()), target, glow::LINEAR);
    }

    fn blit_whole(&self, from: glow::Framebuffer, target: &Target) {
        self.blit_onto((from, target.size), target, glow::NEAREST);
    }

    fn blit_onto(&self, (from, size): (glow::Framebuffer, Size), target: &Target, filter: u32) {
        self.bind_host_target(target);
        // SAFETY: the context is current.
        unsafe { self.gl.api().bind_framebuffer(glow::READ_FRAMEBUFFER, Some(from)) }
        self.blit(Rect::of(size), target.area(), filter);
    }

    /// Copies `source` to `target` without a shader, if that gives the right pixels.
    pub fn try_blit(&self, source: &Source, facts: SourceFacts, target: &Target) -> bool {
        if !facts.can_blit {
            return false;
        }
        if let Some((_, framebuffer)) = source.own.filter(|_| source.rows == RowOrder::BottomFirst)
        {
            self.blit_whole(framebuffer, target);
            return true;
        }
        self.bind_host_target(target);
        let reader = self.gl.0.host_reader.id;
        let is_readable = self.attach(glow::READ_FRAMEBUFFER, reader, Some(facts.binding.texture));
        if is_readable {
            let mut from = Rect::of(target.size);
            if source.rows == RowOrder::TopFirst {
                std::mem::swap(&mut from.min[1], &mut from.max[1]);
            }
            self.blit(from, target.area(), glow::NEAREST);
        }
        // Attached, the texture would outlive the host's deleting it.
        self.attach(glow::READ_FRAMEBUFFER, reader, None);
        is_readable
    }
}

fn is_srgb_format(format: u32) -> bool {
    // SRGB to the S3TC formats are one run of names; BPTC came later.
    (glow::SRGB..=glow::COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT).contains(&format)
        || format == glow::COMPRESSED_SRGB_ALPHA_BPTC_UNORM
}
