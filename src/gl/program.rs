//! Linked programs, and the names by which shaders ask for their inputs.

use glow::HasContext;

use super::{Owned, Scope};
use crate::error::Error;
use crate::shader::{Expanded, Pass};

/// The texture units that we use, each named as its sampler is in GLSL.
#[derive(Clone, Copy)]
pub enum Unit {
    Field,
    Shore,
    Surface,
    Scene,
}

const SAMPLERS: [&str; 4] = ["field", "shore", "surface", "scene"];
pub(super) const UNITS: usize = SAMPLERS.len();

macro_rules! uniforms {
    ($($(#[$only:meta])? $variant:ident = $name:literal,)*) => {
        /// The uniforms that are set on every frame. Any of them may go unused.
        #[derive(Clone, Copy)]
        pub enum Uniform {
            $($(#[$only])? $variant,)*
        }

        const UNIFORMS: &[&str] = &[$($(#[$only])? $name,)*];
    };
}

uniforms! {
    Time = "time",
    Extent = "extent",
    Cells = "cells",
    Blend = "blend",
    #[cfg(feature = "app")] Placement = "placement",
    #[cfg(feature = "app")] Background = "background",
    #[cfg(feature = "app")] IResolution = "iResolution",
    #[cfg(feature = "app")] ITime = "iTime",
    #[cfg(feature = "app")] ITimeDelta = "iTimeDelta",
    #[cfg(feature = "app")] IFrame = "iFrame",
    #[cfg(feature = "app")] IMouse = "iMouse",
}

pub struct Program {
    pub(super) object: Owned<glow::Program>,
    locations: Vec<Option<glow::UniformLocation>>,
}

impl Program {
    /// Compiles and links `pass`, with the macros `defines`.
    pub fn new(gl: &Scope, pass: &Pass, defines: &[String]) -> Result<Self, Error> {
        let api = gl.gl.api();
        let object = Owned::new(api, HasContext::create_program, HasContext::delete_program)?;
        // SAFETY: `Owned` calls these with the context current.
        let vertex = compile(gl, &pass.vertex, defines, |api| unsafe {
            api.create_shader(glow::VERTEX_SHADER)
        })?;
        // SAFETY: as above.
        let fragment = compile(gl, &pass.fragment, defines, |api| unsafe {
            api.create_shader(glow::FRAGMENT_SHADER)
        })?;
        let program = object.id;
        // SAFETY: the context is current, and the objects are ours.
        unsafe {
            api.attach_shader(program, vertex.id);
            api.attach_shader(program, fragment.id);
            api.link_program(program);
            if !api.get_program_link_status(program) {
                return Err(pass
                    .fragment
                    .explain(defines, &api.get_program_info_log(program))
                    .into());
            }
            api.use_program(Some(program));
            for (unit, name) in (0..).zip(SAMPLERS) {
                api.uniform_1_i32(api.get_uniform_location(program, name).as_ref(), unit);
            }
            // A parameter that takes one of our names keeps it.
            let is_ours = |name: &str| pass.parameters().all(|parameter| parameter.name != name);
            let locations = UNIFORMS
                .iter()
                .map(|name| api.get_uniform_location(program, name).filter(|_| is_ours(name)))
                .collect();
            Ok(Self { object, locations })
        }
    }

    /// Whether the compiled code reads `uniform`.
    pub fn uses(&self, uniform: Uniform) -> bool {
        self.locations[uniform as usize].is_some()
    }

    /// Gives a `#pragma parameter` its value, which the program keeps.
    pub fn set_parameter(&self, gl: &Scope, name: &str, value: f32) {
        gl.use_program(self);
        let api = gl.gl.api();
        // SAFETY: the context is current, and this program is in use.
        unsafe { api.uniform_1_f32(api.get_uniform_location(self.object.id, name).as_ref(), value) }
    }

    /// Sets a float or vector uniform, and leaves this program in use.
    pub fn set<const N: usize>(&self, gl: &Scope, uniform: Uniform, value: [f32; N]) {
        gl.use_program(self);
        let (api, location) = (gl.gl.api(), self.locations[uniform as usize].as_ref());
        // SAFETY: the context is current, and this program is in use.
        unsafe {
            match N {
                1 => api.uniform_1_f32_slice(location, &value),
                2 => api.uniform_2_f32_slice(location, &value),
                3 => api.uniform_3_f32_slice(location, &value),
                _ => api.uniform_4_f32_slice(location, &value),
            }
        }
    }

    #[cfg(feature = "app")]
    pub fn set_integer(&self, gl: &Scope, uniform: Uniform, value: i32) {
        gl.use_program(self);
        // SAFETY: the context is current, and this program is in use.
        unsafe { gl.gl.api().uniform_1_i32(self.locations[uniform as usize].as_ref(), value) }
    }
}

fn compile(
    gl: &Scope,
    source: &Expanded,
    defines: &[String],
    create: unsafe fn(&glow::Context) -> Result<glow::Shader, String>,
) -> Result<Owned<glow::Shader>, Error> {
    let api = gl.gl.api();
    let shader = Owned::new(api, create, HasContext::delete_shader)?;
    // SAFETY: the context is current, and the shader is ours.
    unsafe {
        api.shader_source(shader.id, &source.text(defines));
        api.compile_shader(shader.id);
        if !api.get_shader_compile_status(shader.id) {
            return Err(source.explain(defines, &api.get_shader_info_log(shader.id)).into());
        }
    }
    Ok(shader)
}
