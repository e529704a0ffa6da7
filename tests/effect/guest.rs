//! Sharing a context with a host.

use std::num::NonZeroU32;

use oilwave::glow::{self, *};
use oilwave::{Force, Heights, Mask, Settings, Shaders};

use crate::gpu::*;

const SIZE: [u32; 2] = [67, 41];
const SWITCHES: [u32; 19] = [
    BLEND,
    SCISSOR_TEST,
    DEPTH_TEST,
    STENCIL_TEST,
    CULL_FACE,
    FRAMEBUFFER_SRGB,
    DITHER,
    COLOR_LOGIC_OP,
    RASTERIZER_DISCARD,
    POLYGON_SMOOTH,
    SAMPLE_ALPHA_TO_COVERAGE,
    SAMPLE_COVERAGE,
    CLIP_DISTANCE0,
    CLIP_DISTANCE7,
    DEPTH_CLAMP,
    POLYGON_OFFSET_FILL,
    PRIMITIVE_RESTART,
    MULTISAMPLE,
    PROGRAM_POINT_SIZE,
];
const STORE: [u32; 10] = [
    PACK_ALIGNMENT,
    UNPACK_ALIGNMENT,
    PACK_ROW_LENGTH,
    UNPACK_ROW_LENGTH,
    PACK_SKIP_ROWS,
    UNPACK_SKIP_ROWS,
    PACK_SKIP_PIXELS,
    UNPACK_SKIP_PIXELS,
    PACK_SWAP_BYTES,
    UNPACK_SWAP_BYTES,
];
const OTHERS: [u32; 23] = [
    FRONT_FACE,
    BLEND_SRC_RGB,
    BLEND_DST_RGB,
    BLEND_SRC_ALPHA,
    BLEND_DST_ALPHA,
    BLEND_EQUATION_RGB,
    BLEND_EQUATION_ALPHA,
    COLOR_WRITEMASK,
    POLYGON_MODE,
    VIEWPORT,
    SCISSOR_BOX,
    CURRENT_PROGRAM,
    VERTEX_ARRAY_BINDING,
    ARRAY_BUFFER_BINDING,
    PIXEL_PACK_BUFFER_BINDING,
    PIXEL_UNPACK_BUFFER_BINDING,
    DRAW_FRAMEBUFFER_BINDING,
    READ_FRAMEBUFFER_BINDING,
    COLOR_CLEAR_VALUE,
    DEPTH_FUNC,
    CULL_FACE_MODE,
    ELEMENT_ARRAY_BUFFER_BINDING,
    ACTIVE_TEXTURE,
];

unsafe fn dirty(gpu: &Gpu, random: &mut fastrand::Rng) {
    let (gl, decoy) = (gpu.gl(), gpu.noise([4, 4], RGBA8));
    let mut pick = |among: &[u32]| among[random.usize(..among.len())];
    unsafe {
        for switch in SWITCHES {
            if pick(&[0, 1]) == 1 { gl.enable(switch) } else { gl.disable(switch) }
        }
        STORE.into_iter().for_each(|name| gl.pixel_store_i32(name, pick(&[1, 2, 8]) as i32));
        for unit in 0..6 {
            gl.active_texture(TEXTURE0 + unit);
            gl.bind_texture(TEXTURE_2D, Some(decoy.texture));
            // A new sampler wants mipmaps, and repeats.
            gl.bind_sampler(unit, gl.create_sampler().ok());
        }
        gl.active_texture(TEXTURE0 + pick(&[0, 1, 3, 5]));
        gl.bind_vertex_array(gl.create_vertex_array().ok());
        for slot in [ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, PIXEL_PACK_BUFFER, PIXEL_UNPACK_BUFFER] {
            gl.bind_buffer(slot, gl.create_buffer().ok());
        }
        let factors = [ZERO, ONE, SRC_ALPHA, DST_COLOR];
        gl.blend_func_separate(pick(&factors), pick(&factors), pick(&factors), pick(&factors));
        gl.blend_equation_separate(pick(&[FUNC_SUBTRACT, MIN]), pick(&[FUNC_ADD, MAX]));
        gl.color_mask(
            pick(&[0, 1]) == 1,
            pick(&[0, 1]) == 1,
            pick(&[0, 1]) == 1,
            pick(&[0, 1]) == 1,
        );
        gl.polygon_mode(FRONT_AND_BACK, pick(&[POINT, LINE, FILL]));
        gl.cull_face(pick(&[FRONT, BACK, FRONT_AND_BACK]));
        gl.front_face(pick(&[CW, CCW]));
        gl.depth_func(NEVER);
        gl.stencil_func(NEVER, 0, 0);
        gl.clear_color(1.0, 0.0, 1.0, 1.0);
        gl.viewport(3, 4, pick(&[1, 50]) as i32, 6);
        gl.scissor(1, 2, 3, pick(&[0, 9]) as i32);
    }
}

unsafe fn state(gl: &glow::Context) -> Vec<[i32; 4]> {
    unsafe {
        let get = |name| {
            let mut values = [0; 4];
            gl.get_parameter_i32_slice(name, &mut values);
            values
        };
        let mut state: Vec<_> = SWITCHES.into_iter().chain(STORE).chain(OTHERS).map(get).collect();
        let active = get(ACTIVE_TEXTURE)[0];
        for unit in 0..6 {
            gl.active_texture(TEXTURE0 + unit);
            state.extend([TEXTURE_BINDING_2D, SAMPLER_BINDING].map(get));
        }
        gl.active_texture(active as u32);
        assert_eq!(gl.get_error(), NO_ERROR);
        state
    }
}

/// Construction, frames, a reload, a resize and a read-back, with `check` after each.
fn visit(gpu: &Gpu, scene: Canvas, target: Canvas, check: impl Fn()) -> Heights {
    let mut effect = gpu.effect(settings("toy", 41, &[("radius", 0.1)]));
    check();
    effect.set_mask(Some(Mask::new([3, 1], [255, 255, 0]).unwrap())).unwrap();
    after_drop(&mut effect, [50, 41], [0.2, 0.3], 6);
    check();
    effect.frame(scene.source(), target.target(), 0.1).unwrap();
    check();
    effect.set_force(Some(Force::new(scene.source(), 0.01)));
    effect.set_settings(Settings { look: "pond".to_owned(), ..effect.settings().clone() }).unwrap();
    let copy = format!("{}\nconst int EDITED = 1;", include_str!("../../glsl/show/heights.frag"));
    effect
        .reload(
            &Shaders::built_in().with_file("show/heights.frag", &copy),
            effect.settings().clone(),
        )
        .unwrap();
    check();
    effect.frame(scene.source(), target.target(), 0.1).unwrap();
    let heights = effect.heights();
    drop(effect);
    check();
    heights
}

#[test]
fn whatever_state_the_host_leaves_the_result_is_the_same_and_the_state_comes_back() {
    let outcome = |seed: Option<u64>| {
        let gpu = Gpu::new();
        let (gl, scene, target) = (gpu.gl(), gpu.noise(SIZE, RGBA8), gpu.noise(SIZE, SRGB8_ALPHA8));
        unsafe {
            let depth = gl.create_renderbuffer().ok();
            gl.bind_renderbuffer(RENDERBUFFER, depth);
            gl.renderbuffer_storage(RENDERBUFFER, DEPTH24_STENCIL8, SIZE[0] as i32, SIZE[1] as i32);
            gl.framebuffer_renderbuffer(FRAMEBUFFER, DEPTH_STENCIL_ATTACHMENT, RENDERBUFFER, depth);
            seed.inspect(|&seed| dirty(&gpu, &mut fastrand::Rng::with_seed(seed)));
            let before = state(gl);
            let heights =
                visit(&gpu, scene, target, || assert_eq!(state(gl), before, "seed {seed:?}"));
            gl.bind_buffer(PIXEL_PACK_BUFFER, None);
            STORE
                .into_iter()
                .for_each(|name| gl.pixel_store_i32(name, i32::from(STORE[..2].contains(&name))));
            (heights, gpu.read(target))
        }
    };
    let clean = outcome(None);
    assert!(peak(clean.0.values.clone()) > 0.1);
    for seed in 0..24 {
        assert!(outcome(Some(seed)) == clean, "seed {seed}");
    }
}

#[test]
fn long_a_thousand_rounds_leave_no_object_behind() {
    let gpu = Gpu::new();
    let (gl, scene, target) = (gpu.gl(), gpu.noise(SIZE, RGBA8), gpu.noise(SIZE, RGBA8));
    // No round makes 100 objects of a kind.
    let count = || {
        let kinds = |name| unsafe {
            [
                gl.is_texture(NativeTexture(name)),
                gl.is_framebuffer(NativeFramebuffer(name)),
                gl.is_buffer(NativeBuffer(name)),
                gl.is_program(NativeProgram(name)),
                gl.is_shader(NativeShader(name)),
            ]
        };
        let by_address = [c"glIsVertexArray", c"glIsSampler"].map(|name| unsafe {
            std::mem::transmute::<*const std::ffi::c_void, extern "system" fn(u32) -> u8>(
                gpu.context.get_proc_address(name),
            )
        });
        let names = (1..100_000).filter_map(NonZeroU32::new);
        names
            .flat_map(|name| {
                kinds(name).into_iter().chain(by_address.map(|is| is(name.get()) != 0))
            })
            .filter(|&is| is)
            .count()
    };
    let before = count();
    assert!(before >= 4);
    for _ in 0..1000 {
        visit(&gpu, scene, target, || {});
    }
    assert_eq!(count(), before);
}

#[test]
fn two_instances_share_a_context_without_interfering() {
    let gpu = Gpu::new();
    let (scene, target) = (gpu.noise(SIZE, RGBA8), gpu.noise(SIZE, RGBA8));
    let [alone, in_company] = [false, true].map(|has_company| {
        let mut ours = gpu.effect(settings("toy", 41, &[("radius", 0.1)]));
        let mut other = gpu.effect(settings("toy", 30, &[("atten", 0.8)]));
        for frame in 0..20 {
            if has_company {
                other.input().push_drop([0.8, 0.2]);
                other.frame(scene.source(), target.target(), 0.03).unwrap();
            }
            ours.input().pointer(0, [frame as f32 / 40.0, 0.6]);
            ours.frame(scene.source(), target.target(), 0.02).unwrap();
        }
        gpu.read(target)
    });
    assert!(alone == in_company && alone != gpu.read(scene));
}
