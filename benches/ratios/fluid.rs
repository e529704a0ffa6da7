//! The usual fluid solver: velocities at the centres of cells, vorticity confinement, and 20 Jacobi
//! iterations from the last step's pressure. It shares no code with oilwave.

use oilwave::glow::{self, HasContext};

use crate::plain::{Canvas, program};

/// The grid of oilwave's current, on a 16:9 surface.
pub const CELLS: [u32; 2] = [224, 128];
const ITERATIONS: u32 = 20;

#[derive(Clone, Copy)]
enum Pass {
    Splat,
    Curl,
    Confine,
    Divergence,
    Fade,
    Jacobi,
    Project,
    Carry,
}

pub struct Fluid<'a> {
    gl: &'a glow::Context,
    programs: [glow::Program; 8],
    pub velocity: [Canvas; 2],
    pressure: [Canvas; 2],
    scratch: Canvas,
    dye: Option<[Canvas; 2]>,
}

impl<'a> Fluid<'a> {
    /// With a colour of the size `dye` to carry. The context must stay current while this lives.
    pub unsafe fn new(gl: &'a glow::Context, dye: Option<[u32; 2]>) -> Self {
        unsafe {
            let names =
                ["SPLAT", "CURL", "CONFINE", "DIVERGENCE", "FADE", "JACOBI", "PROJECT", "CARRY"];
            let programs = names.map(|name| {
                let program = program(gl, include_str!("fluid.frag"), name, CELLS);
                gl.uniform_1_i32(gl.get_uniform_location(program, "other").as_ref(), 1);
                program
            });
            let pair = |size, format| [(); 2].map(|()| Canvas::new(gl, size, format, &[0]));
            let unfiltered = || Canvas::unfiltered(gl, CELLS, glow::R32F);
            Self {
                gl,
                programs,
                velocity: pair(CELLS, glow::RG32F),
                pressure: [unfiltered(), unfiltered()],
                scratch: unfiltered(),
                dye: dye.map(|size| pair(size, glow::RGBA32F)),
            }
        }
    }

    fn draw(&self, pass: Pass, [first, other]: [Canvas; 2], target: Canvas) {
        target.begin(self.gl, self.programs[pass as usize], first, other);
        unsafe { self.gl.draw_arrays(glow::TRIANGLES, 0, 3) }
    }

    fn change_velocity(&mut self, pass: Pass, other: Canvas) {
        self.draw(pass, [self.velocity[0], other], self.velocity[1]);
        self.velocity.swap(0, 1);
    }

    /// One step, in which each of `fingers` moves from one position to the other.
    pub fn step(&mut self, fingers: &[[[f32; 2]; 2]]) {
        self.change_velocity(Pass::Carry, self.velocity[0]);
        for [from, to] in fingers {
            let (splat, [x, y]) =
                (self.programs[0], [0, 1].map(|i| (to[i] - from[i]) * CELLS[i] as f32));
            unsafe {
                self.gl.use_program(Some(splat));
                self.gl.uniform_4_f32(
                    self.gl.get_uniform_location(splat, "finger").as_ref(),
                    to[0],
                    to[1],
                    x,
                    y,
                );
            }
            self.change_velocity(Pass::Splat, self.scratch);
        }
        self.draw(Pass::Curl, [self.velocity[0]; 2], self.scratch);
        self.change_velocity(Pass::Confine, self.scratch);
        self.draw(Pass::Divergence, [self.velocity[0]; 2], self.scratch);
        for pass in [Pass::Fade].into_iter().chain((0..ITERATIONS).map(|_| Pass::Jacobi)) {
            self.draw(pass, [self.pressure[0], self.scratch], self.pressure[1]);
            self.pressure.swap(0, 1);
        }
        self.change_velocity(Pass::Project, self.pressure[0]);
        if let Some([dye, next]) = self.dye {
            self.draw(Pass::Carry, [self.velocity[0], dye], next);
            self.dye = Some([next, dye]);
        }
    }
}

/// The root mean square of the divergence over that of the spin, in a texture of velocities at the
/// centres of `CELLS`. Both are differences between the cells on either side.
pub unsafe fn divergence_share(gl: &glow::Context, velocity: Canvas) -> f32 {
    let mut cells = vec![[0.0_f32; 2]; (CELLS[0] * CELLS[1]) as usize];
    unsafe {
        gl.bind_texture(glow::TEXTURE_2D, Some(velocity.texture));
        let into = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut cells)));
        gl.get_tex_image(glow::TEXTURE_2D, 0, glow::RG, glow::FLOAT, into);
    }
    let (width, mut divergence, mut spin) = (CELLS[0] as usize, 0.0, 0.0);
    for at in (width..cells.len() - width).filter(|at| (1..width - 1).contains(&(at % width))) {
        let [along_x, along_y] =
            [1, width].map(|step| [0, 1].map(|i| cells[at + step][i] - cells[at - step][i]));
        divergence += (along_x[0] + along_y[1]).powi(2);
        spin += (along_x[1] - along_y[0]).powi(2);
    }
    (divergence / spin).sqrt()
}
