//! Linked programs, whose uniforms and samplers are fed by name.

use std::rc::Rc;

use glow::HasContext;

use super::owned::Owned;
use super::state::Scope;
use super::texture::Binding;
use super::uniforms::Uniforms;
use crate::error::Error;
use crate::settings::{LookValues, Value};
use crate::shader::{Defines, Expanded, HIDDEN, Pass};

/// The types that can be fed, and their names in GLSL.
const TYPES: [(u32, &str); 6] = [
    (glow::FLOAT, "float"),
    (glow::FLOAT_VEC2, "vec2"),
    (glow::FLOAT_VEC3, "vec3"),
    (glow::FLOAT_VEC4, "vec4"),
    (glow::INT, "int"),
    (glow::SAMPLER_2D, "sampler2D"),
];

/// A uniform that the compiled code reads.
struct Uniform {
    name: String,
    location: glow::UniformLocation,
    /// Empty if it is none of [`TYPES`].
    glsl_type: &'static str,
    is_array: bool,
    /// A `#pragma` declares it, so the name is the shader's even if it is one of ours.
    is_parameter: bool,
    /// The texture unit, for a sampler.
    unit: Option<u32>,
    /// Its value in the code, which it has whenever nothing feeds it.
    initial: [f32; 4],
}

pub struct Program {
    object: Owned<glow::Program>,
    uniforms: Vec<Uniform>,
    /// That of its fragment shader.
    pub(super) name: String,
}

impl Program {
    /// Compiles and links `pass`.
    pub fn new(gl: &Scope, pass: &Pass, defines: &Defines) -> Result<Self, Error> {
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
        // SAFETY: the context is current, and the objects are ours.
        unsafe {
            api.attach_shader(object.id, vertex.id);
            api.attach_shader(object.id, fragment.id);
            api.link_program(object.id);
            if !api.get_program_link_status(object.id) {
                let log = api.get_program_info_log(object.id);
                return Err(pass.fragment.explain(defines, &log).into());
            }
        }
        let mut program = Self { object, uniforms: Vec::new(), name: pass.name.clone() };
        program.find_uniforms(gl, pass);
        program.check_types(pass)?;
        Ok(program)
    }

    fn find_uniforms(&mut self, gl: &Scope, pass: &Pass) {
        let (api, program, parameters) = (gl.gl.api(), self.object.id, pass.parameters());
        let mut units = 0..;
        self.activate(gl);
        // SAFETY: the context is current, and none of `TYPES` has more than four numbers.
        unsafe {
            let active = (0..api.get_active_uniforms(program))
                .filter_map(|index| api.get_active_uniform(program, index));
            for glow::ActiveUniform { name, utype, size } in active {
                let Some(location) = api.get_uniform_location(program, &name) else { continue };
                // Samplers of different kinds may not share a unit, even if nothing feeds them.
                let is_sampler = (glow::SAMPLER_1D..=glow::SAMPLER_2D_RECT_SHADOW).contains(&utype);
                let unit = if is_sampler { units.next() } else { None };
                unit.inspect(|&unit| api.uniform_1_i32(Some(&location), unit as i32));
                let glsl_type = TYPES.iter().find(|it| it.0 == utype).map_or("", |it| it.1);
                let mut initial = [0.0; 4];
                if !is_sampler && !glsl_type.is_empty() {
                    api.get_uniform_f32(program, &location, &mut initial);
                }
                let written = name.trim_end_matches("[0]");
                self.uniforms.push(Uniform {
                    name: written.trim_start_matches(HIDDEN).to_owned(),
                    location,
                    glsl_type,
                    is_array: size > 1 || written != name,
                    is_parameter: parameters.has(written),
                    unit,
                    initial,
                });
            }
        }
    }

    /// Refuses a parameter whose uniform the shader declares as something that cannot hold it.
    fn check_types(&self, pass: &Pass) -> Result<(), Error> {
        let defaults = pass.parameters().values(&LookValues::new());
        for Uniform { name, glsl_type, is_array, .. } in
            self.uniforms.iter().filter(|it| it.is_parameter)
        {
            let (what, types) = match defaults[name] {
                Value::Number(_) => ("a number", &["float", "int"][..]),
                Value::Color(_) => ("a colour", &["vec3"][..]),
                Value::Texture(_) => ("a picture", &["sampler2D"][..]),
            };
            if *is_array || !types.contains(glsl_type) {
                let message = format!("`{name}` is {what}, so its uniform must be a {}", types[0]);
                return pass.about_parameter(name, message).map_or(Ok(()), |it| Err(it.into()));
            }
        }
        Ok(())
    }

    pub(super) fn activate(&self, gl: &Scope) {
        // SAFETY: the context is current.
        unsafe { gl.gl.api().use_program(Some(self.object.id)) }
    }

    /// The name and the type of each uniform that the code reads and that no `#pragma` declares.
    pub fn inputs(&self) -> impl Iterator<Item = (&str, &str)> {
        let inputs = self.uniforms.iter().filter(|uniform| !uniform.is_parameter);
        inputs.map(|uniform| (uniform.name.as_str(), uniform.glsl_type))
    }

    /// Whether the compiled code reads `name`, be that a parameter or our input.
    pub fn has_uniform(&self, name: &str) -> bool {
        self.uniforms.iter().any(|uniform| uniform.name == name)
    }

    /// Whether the compiled code reads our input `name`.
    pub fn uses(&self, name: &str) -> bool {
        self.inputs().any(|(own, _)| own == name)
    }

    /// Gives every uniform its value, so that none is left from an earlier draw. Call it just
    /// before the draw: making or filling a texture uses a unit too.
    ///
    /// One that no `#pragma` of this pass declares takes from `ours` first.
    pub fn feed(&self, gl: &Scope, parameters: &LookValues, ours: &Uniforms) -> &Self {
        self.activate(gl);
        for uniform in &self.uniforms {
            let ours = (!uniform.is_parameter).then_some(ours);
            let parameter = parameters.get(&uniform.name);
            if let Some(unit) = uniform.unit {
                let binding = match (ours.and_then(|it| it.texture(&uniform.name)), parameter) {
                    (Some(binding), _) => binding,
                    (_, Some(Value::Texture(texture))) => Binding::from_raw(*texture),
                    _ => None,
                };
                // Texture 0 has no picture, and so reads as opaque black.
                gl.bind_texture(
                    unit,
                    binding.map(|it| it.texture),
                    binding.and_then(|it| it.sampler),
                );
                continue;
            }
            let numbers = match (ours.and_then(|it| it.numbers(&uniform.name)), parameter) {
                (Some(numbers), _) => numbers,
                (_, Some(Value::Number(number))) => std::slice::from_ref(number),
                (_, Some(Value::Color(color))) => color,
                _ => &[],
            };
            uniform.upload(gl, numbers);
        }
        self
    }
}

impl Uniform {
    /// Its program must be in use. Numbers that do not suit its type give way to its initial value.
    fn upload(&self, gl: &Scope, numbers: &[f32]) {
        let (api, location) = (gl.gl.api(), Some(&self.location));
        let fit = |count: usize| match numbers.len() {
            given if given == count || (self.is_array && given > count) => numbers,
            _ => &self.initial[..count],
        };
        // SAFETY: the context is current, and the program is in use.
        unsafe {
            match self.glsl_type {
                "float" => api.uniform_1_f32_slice(location, fit(1)),
                "vec2" => api.uniform_2_f32_slice(location, fit(2)),
                "vec3" => api.uniform_3_f32_slice(location, fit(3)),
                "vec4" => api.uniform_4_f32_slice(location, fit(4)),
                "int" => api.uniform_1_i32(location, fit(1)[0] as i32),
                _ => {}
            }
        }
    }
}

/// The programs used lately, by their text, so that a change compiles only what is new.
#[derive(Clone, Default)]
pub struct ProgramCache {
    /// The one used last is last.
    programs: Vec<(Rc<[String; 2]>, Rc<Program>)>,
    /// Those of the cache that this one replaces, for as long as it may take from them.
    earlier: Vec<(Rc<[String; 2]>, Rc<Program>)>,
}

impl ProgramCache {
    pub fn get(
        &mut self,
        gl: &Scope,
        pass: &Pass,
        defines: &Defines,
    ) -> Result<Rc<Program>, Error> {
        /// Enough for every pass of several algorithms, looks and kinds of source.
        const CAPACITY: usize = 256;
        let text = Rc::new([&pass.vertex, &pass.fragment].map(|stage| stage.text(defines)));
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

    /// An empty cache that takes from this one what it needs, as after files have changed.
    pub fn successor(&self) -> Self {
        Self { programs: Vec::new(), earlier: self.programs.clone() }
    }

    /// Lets go of the programs that it has had no use for.
    pub fn forget_predecessor(&mut self) {
        self.earlier.clear();
    }
}

fn compile(
    gl: &Scope,
    source: &Expanded,
    defines: &Defines,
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
    source.check_has_main(defines)?;
    Ok(shader)
}
