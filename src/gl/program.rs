//! Linked programs, whose uniforms and samplers are fed by name.

use std::rc::Rc;

use glow::HasContext;

use super::owned::Owned;
use super::state::Scope;
use super::texture::Binding;
use crate::error::Error;
use crate::settings::{LookValues, Value};
use crate::shader::{Expanded, Pass};

/// A uniform that the compiled code reads.
struct Uniform {
    name: String,
    location: glow::UniformLocation,
    /// Its GL type.
    kind: u32,
    /// A `#pragma` declares it, so the name is the shader's even if it is one of ours.
    is_parameter: bool,
    /// The texture unit, for a sampler.
    unit: Option<u32>,
}

pub struct Program {
    object: Owned<glow::Program>,
    uniforms: Vec<Uniform>,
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
        let parameters = pass.parameters();
        let (program, mut uniforms, mut units) = (object.id, Vec::new(), 0..);
        // SAFETY: the context is current, and the objects are ours.
        unsafe {
            api.attach_shader(program, vertex.id);
            api.attach_shader(program, fragment.id);
            api.link_program(program);
            if !api.get_program_link_status(program) {
                let log = api.get_program_info_log(program);
                return Err(pass.fragment.explain(defines, &log).into());
            }
            api.use_program(Some(program));
            let active = (0..api.get_active_uniforms(program))
                .filter_map(|index| api.get_active_uniform(program, index));
            for glow::ActiveUniform { name, utype: kind, .. } in active {
                let Some(location) = api.get_uniform_location(program, &name) else { continue };
                // Samplers of different kinds may not share a unit, even if nothing feeds them.
                let is_sampler = (glow::SAMPLER_1D..=glow::SAMPLER_2D_RECT_SHADOW).contains(&kind);
                let unit = if is_sampler { units.next() } else { None };
                unit.inspect(|&unit| api.uniform_1_i32(Some(&location), unit as i32));
                let name = name.trim_end_matches("[0]").to_owned();
                let is_parameter = parameters.has(&name);
                uniforms.push(Uniform { name, location, kind, is_parameter, unit });
            }
        }
        Ok(Self { object, uniforms })
    }

    pub(super) fn activate(&self, gl: &Scope) {
        // SAFETY: the context is current.
        unsafe { gl.gl.api().use_program(Some(self.object.id)) }
    }

    fn input(&self, name: &str) -> Option<&Uniform> {
        self.uniforms.iter().find(|uniform| uniform.name == name && !uniform.is_parameter)
    }

    /// Whether the compiled code reads our input `name`.
    pub fn uses(&self, name: &str) -> bool {
        self.input(name).is_some()
    }

    /// Sets the number, vector or array `name`, if the code reads it. The program keeps the value.
    pub fn set(&self, gl: &Scope, name: &str, value: &[f32]) {
        self.input(name).inspect(|uniform| self.upload(gl, uniform, value));
    }

    /// Sets what `#pragma` lines declare, in this pass or another. Textures are bound, not set.
    pub fn set_parameters(&self, gl: &Scope, values: &LookValues) {
        for uniform in &self.uniforms {
            match values.get(&uniform.name) {
                Some(Value::Number(number)) => self.upload(gl, uniform, &[*number]),
                Some(Value::Color(color)) => self.upload(gl, uniform, color),
                _ => {}
            }
        }
    }

    /// The names of the uniforms that the code reads and that no `#pragma` declares, each with the
    /// numbers in its type: 0 for a `sampler2D`.
    pub fn inputs(&self) -> impl Iterator<Item = (&str, Option<usize>)> {
        let kinds =
            [glow::SAMPLER_2D, glow::FLOAT, glow::FLOAT_VEC2, glow::FLOAT_VEC3, glow::FLOAT_VEC4];
        let inputs = self.uniforms.iter().filter(|uniform| !uniform.is_parameter);
        inputs.map(move |it| (it.name.as_str(), kinds.iter().position(|&kind| kind == it.kind)))
    }

    fn upload(&self, gl: &Scope, uniform: &Uniform, value: &[f32]) {
        self.activate(gl);
        let (api, location) = (gl.gl.api(), Some(&uniform.location));
        // SAFETY: the context is current, and this program is in use.
        unsafe {
            match (uniform.kind, value.len()) {
                (glow::FLOAT, _) => api.uniform_1_f32_slice(location, value),
                (glow::FLOAT_VEC2, 2..) => api.uniform_2_f32_slice(location, value),
                (glow::FLOAT_VEC3, 3..) => api.uniform_3_f32_slice(location, value),
                (glow::FLOAT_VEC4, 4..) => api.uniform_4_f32_slice(location, value),
                (glow::INT, 1) => api.uniform_1_i32(location, value[0] as i32),
                _ => {}
            }
        }
    }

    /// Binds each of its samplers to what `texture` gives for that name, or else to black. Call it
    /// just before the draw: making or filling a texture uses a unit too.
    pub fn bind_samplers(&self, gl: &Scope, texture: impl Fn(&str) -> Option<Binding>) {
        for (name, unit) in self.uniforms.iter().filter_map(|it| Some((&it.name, it.unit?))) {
            let binding = texture(name);
            // Texture 0 has no picture, and so reads as opaque black.
            gl.bind_texture(unit, binding.map(|it| it.texture), binding.and_then(|it| it.sampler));
        }
    }
}

/// The programs used lately, by their text, so that a change compiles only what is new.
#[derive(Default)]
pub struct ProgramCache {
    /// The one used last is last.
    programs: Vec<([String; 2], Rc<Program>)>,
    /// During [`Self::renew`], those from before it.
    earlier: Vec<([String; 2], Rc<Program>)>,
}

impl ProgramCache {
    pub fn get(
        &mut self,
        gl: &Scope,
        pass: &Pass,
        defines: &[String],
    ) -> Result<Rc<Program>, Error> {
        /// Enough for every pass of several algorithms, looks and kinds of source.
        const CAPACITY: usize = 96;
        let text = [&pass.vertex, &pass.fragment].map(|stage| stage.text(defines));
        let program = match self.programs.iter().position(|(known, _)| *known == text) {
            Some(index) => self.programs.remove(index).1,
            None => match self.earlier.iter().find(|(known, _)| *known == text) {
                Some((_, program)) => Rc::clone(program),
                None => Rc::new(Program::new(gl, pass, defines)?),
            },
        };
        self.programs.drain(..self.programs.len().saturating_sub(CAPACITY - 1));
        self.programs.push((text, Rc::clone(&program)));
        Ok(program)
    }

    /// Runs `build`, as after files have changed, and if it works frees the programs that it had
    /// no use for.
    pub fn renew<T, E>(&mut self, build: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let mut renewed = Self { programs: Vec::new(), earlier: self.programs.clone() };
        let built = build(&mut renewed)?;
        self.programs = renewed.programs;
        Ok(built)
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
