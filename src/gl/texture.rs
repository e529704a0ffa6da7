//! Textures, framebuffers and reading them back.

use glow::{HasContext, PixelPackData, PixelUnpackData};

use super::api::sampling;
use super::owned::Owned;
use super::state::Scope;
use crate::error::Error;
use crate::rect::{Rect, Size};

/// How a texture is stored, and how its pixels are laid out in memory.
#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    internal: u32,
    channels: u32,
    kind: u32,
    bytes: usize,
    filter: u32,
}

impl Format {
    pub const FILTERED_R8: Self = Self::new(glow::R8, glow::RED, glow::UNSIGNED_BYTE, 1);
    pub const R8: Self = Self::FILTERED_R8.unfiltered();
    pub const RGBA8: Self = Self::new(glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, 4);
    pub const R32F: Self = Self::new(glow::R32F, glow::RED, glow::FLOAT, 4);
    pub const FILTERED_RG32F: Self = Self::new(glow::RG32F, glow::RG, glow::FLOAT, 8);
    pub const RG32F: Self = Self::FILTERED_RG32F.unfiltered();
    pub const RGBA16: Self = Self::new(glow::RGBA16, glow::RGBA, glow::UNSIGNED_SHORT, 8);
    pub const RGBA32F: Self = Self::new(glow::RGBA32F, glow::RGBA, glow::FLOAT, 16);

    const fn new(internal: u32, channels: u32, kind: u32, bytes: usize) -> Self {
        Self { internal, channels, kind, bytes, filter: glow::LINEAR }
    }

    /// Sampling then reads one texel exactly, and on llvmpipe faster than `texelFetch` does.
    pub const fn unfiltered(self) -> Self {
        Self { filter: glow::NEAREST, ..self }
    }
}

/// What a sampler in a shader can be bound to.
#[derive(Clone, Copy)]
pub struct Binding {
    pub(super) texture: glow::Texture,
    /// Stands in for the texture's own parameters.
    pub(super) sampler: Option<glow::Sampler>,
}

impl Binding {
    /// The texture with the GL name `texture`, unless that is 0.
    pub fn from_raw(texture: u32) -> Option<Self> {
        Some(Self { texture: glow::NativeTexture(texture.try_into().ok()?), sampler: None })
    }
}

/// What lies beyond the border of a texture.
#[derive(Clone, Copy, PartialEq)]
pub enum Wrap {
    Repeat,
    Mirror,
}

/// A 2D texture, clamped at its border.
pub struct Texture {
    pub(super) object: Owned<glow::Texture>,
    size: Size,
    format: Format,
}

impl Texture {
    /// A texture of `pixels`, or of undefined contents.
    pub fn new(
        gl: &Scope,
        size: Size,
        format: Format,
        pixels: Option<&[u8]>,
    ) -> Result<Self, Error> {
        let ([width, height], limit) = (size, gl.texture_limit());
        if width.max(height) > limit {
            let what = format!("a {width}x{height} texture: its limit is {limit} a side");
            return Err(Error::Resource(what));
        }
        let api = gl.gl.api();
        let object = Owned::new(api, HasContext::create_texture, HasContext::delete_texture)?;
        let texture = Self { object, size, format };
        assert!(pixels.is_none_or(|pixels| pixels.len() == texture.bytes()));
        texture.bind(gl);
        // SAFETY: the context is current; rows are tightly packed and `pixels` holds them all.
        unsafe {
            for (name, value) in sampling(format.filter) {
                api.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
            }
            let Format { internal, channels, kind, .. } = format;
            let (width, height, pixels) =
                (width as i32, height as i32, PixelUnpackData::Slice(pixels));
            api.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                internal as i32,
                width,
                height,
                0,
                channels,
                kind,
                pixels,
            );
        }
        Ok(texture)
    }

    /// For the calls that work on the bound texture.
    fn bind(&self, gl: &Scope) {
        gl.bind_texture(0, Some(self.object.id), None);
    }

    pub fn binding(&self) -> Binding {
        Binding { texture: self.object.id, sampler: None }
    }

    pub fn bytes(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize * self.format.bytes
    }

    /// Waits for the texture and copies it to `pixels`, row 0 first.
    pub fn read(&self, gl: &Scope, pixels: &mut [u8]) {
        assert_eq!(pixels.len(), self.bytes());
        self.pack(gl, PixelPackData::Slice(Some(pixels)));
    }

    /// Like [`Self::read`], into a new list of pixels of a type that suits its format.
    pub fn to_vec<T: bytemuck::Pod>(&self, gl: &Scope) -> Vec<T> {
        let mut pixels = vec![T::zeroed(); self.bytes() / size_of::<T>()];
        self.read(gl, bytemuck::cast_slice_mut(&mut pixels));
        pixels
    }

    /// Unlike `glReadPixels`, this does not depend on the host's `CLAMP_READ_COLOR`.
    fn pack(&self, gl: &Scope, into: PixelPackData) {
        self.bind(gl);
        let Format { channels, kind, .. } = self.format;
        // SAFETY: the context is current; rows are tightly packed and both callers make room.
        unsafe { gl.gl.api().get_tex_image(glow::TEXTURE_2D, 0, channels, kind, into) }
    }

    /// Replaces every pixel.
    pub fn write(&self, gl: &Scope, pixels: &[u8]) {
        self.write_middle(gl, self.size, pixels);
    }

    /// Replaces every pixel with the middle of a picture of `size`, which is no smaller.
    pub fn write_middle(&self, gl: &Scope, size: Size, pixels: &[u8]) {
        let Format { channels, kind, bytes, .. } = self.format;
        assert_eq!(pixels.len(), size[0] as usize * size[1] as usize * bytes);
        assert!((0..2).all(|i| size[i] >= self.size[i]));
        let [x, y] = [0, 1].map(|i| (size[i] - self.size[i]) as usize / 2);
        let pixels = PixelUnpackData::Slice(Some(&pixels[(y * size[0] as usize + x) * bytes..]));
        let (api, [width, height]) = (gl.gl.api(), Rect::of(self.size).max);
        self.bind(gl);
        // SAFETY: the context is current, and `pixels` holds every row that is read.
        unsafe {
            api.pixel_store_i32(glow::UNPACK_ROW_LENGTH, size[0] as i32);
            api.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, channels, kind, pixels);
            api.pixel_store_i32(glow::UNPACK_ROW_LENGTH, 0);
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn gl_name(&self) -> u32 {
        self.object.id.0.get()
    }

    pub fn set_wrap(&self, gl: &Scope, wrap: Wrap) {
        self.bind(gl);
        let mode = if wrap == Wrap::Repeat { glow::REPEAT } else { glow::MIRRORED_REPEAT };
        for axis in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T] {
            // SAFETY: the context is current.
            unsafe { gl.gl.api().tex_parameter_i32(glow::TEXTURE_2D, axis, mode as i32) }
        }
    }

    /// Makes the smaller levels that keep a shrunken picture from aliasing, or does without.
    pub fn use_mipmaps(&self, gl: &Scope, is_shrunk: bool) {
        self.bind(gl);
        let (api, filter) =
            (gl.gl.api(), if is_shrunk { glow::LINEAR_MIPMAP_LINEAR } else { glow::LINEAR });
        // SAFETY: the context is current.
        unsafe {
            api.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_MIN_FILTER, filter as i32);
            if is_shrunk {
                api.generate_mipmap(glow::TEXTURE_2D);
            }
        }
    }
}

/// A texture that can be drawn to. It starts as zeros.
pub struct RenderTexture {
    pub(super) framebuffer: Owned<glow::Framebuffer>,
    pub texture: Texture,
}

impl RenderTexture {
    pub fn new(gl: &Scope, size: Size, format: Format) -> Result<Self, Error> {
        let api = gl.gl.api();
        let texture = Texture::new(gl, size, format, None)?;
        let framebuffer =
            Owned::new(api, HasContext::create_framebuffer, HasContext::delete_framebuffer)?;
        if !gl.attach(glow::DRAW_FRAMEBUFFER, framebuffer.id, Some(texture.object.id)) {
            return Err(Error::Resource(format!("a {}x{} framebuffer", size[0], size[1])));
        }
        let made = Self { framebuffer, texture };
        made.clear(gl);
        Ok(made)
    }

    pub fn size(&self) -> Size {
        self.texture.size
    }

    pub fn area(&self) -> Rect {
        Rect::of(self.size())
    }

    pub fn binding(&self) -> Binding {
        self.texture.binding()
    }

    /// Makes this the place where draws land.
    pub fn bind_target(&self, gl: &Scope) {
        gl.bind_framebuffer(Some(self.framebuffer.id), Rect::of(self.size()));
    }

    /// Like [`Self::bind_target`], but a draw covers `area`, which may reach beyond the texture.
    pub fn bind_target_as(&self, gl: &Scope, area: Rect) {
        gl.bind_framebuffer(Some(self.framebuffer.id), area);
    }

    /// Sets all of it to zero, and leaves this the target.
    pub fn clear(&self, gl: &Scope) {
        self.bind_target(gl);
        // SAFETY: the context is current, and a colour is four floats.
        unsafe { gl.gl.api().clear_buffer_f32_slice(glow::COLOR, 0, &[0.0; 4]) }
    }

    /// The texture in `slot`, made anew if there is none of this size and format.
    pub fn sized<'a>(
        slot: &'a mut Option<Self>,
        gl: &Scope,
        size: Size,
        format: Format,
    ) -> Result<&'a Self, Error> {
        Ok(match slot.take().filter(|kept| kept.size() == size && kept.texture.format == format) {
            Some(kept) => slot.insert(kept),
            None => slot.insert(Self::new(gl, size, format)?),
        })
    }
}

/// Copies a texture to memory in two halves, so that the GPU need not be waited for.
pub struct ReadBack {
    buffer: Owned<glow::Buffer>,
    bytes: usize,
}

impl ReadBack {
    pub fn new(gl: &Scope, texture: &Texture) -> Result<Self, Error> {
        let buffer = Owned::new(gl.gl.api(), HasContext::create_buffer, HasContext::delete_buffer)?;
        let made = Self { buffer, bytes: texture.bytes() };
        made.while_bound(gl, |api| {
            // SAFETY: the context is current.
            unsafe {
                api.buffer_data_size(glow::PIXEL_PACK_BUFFER, made.bytes as i32, glow::STREAM_READ)
            }
        });
        Ok(made)
    }

    pub fn start(&self, gl: &Scope, RenderTexture { framebuffer, texture }: &RenderTexture) {
        assert_eq!(texture.bytes(), self.bytes);
        let (into, [width, height]) = (PixelPackData::BufferOffset(0), Rect::of(texture.size).max);
        let Format { channels, kind, .. } = texture.format;
        self.while_bound(gl, |api| match gl.clamps_reads() {
            true => texture.pack(gl, into),
            // Some drivers wait for the GPU in `glGetTexImage`, even into a buffer.
            // SAFETY: the context is current; rows are tightly packed and the buffer holds them all.
            false => unsafe {
                api.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(framebuffer.id));
                api.read_pixels(0, 0, width, height, channels, kind, into);
            },
        });
    }

    /// Gives `read` the pixels as they were at [`Self::start`], row 0 first, unless the context is lost.
    pub fn finish(&self, gl: &Scope, read: impl FnOnce(&[u8])) {
        // SAFETY: the context is current, and the slice is the buffer's while that is mapped.
        self.while_bound(gl, |api| unsafe {
            let start = api.map_buffer_range(
                glow::PIXEL_PACK_BUFFER,
                0,
                self.bytes as i32,
                glow::MAP_READ_BIT,
            );
            if !start.is_null() {
                read(std::slice::from_raw_parts(start, self.bytes));
                api.unmap_buffer(glow::PIXEL_PACK_BUFFER);
            }
        });
    }

    fn while_bound(&self, gl: &Scope, work: impl FnOnce(&glow::Context)) {
        let api = gl.gl.api();
        // SAFETY: the context is current.
        unsafe {
            api.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(self.buffer.id));
            work(api);
            api.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
        }
    }
}
