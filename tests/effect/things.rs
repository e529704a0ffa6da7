//! Things that live in the water.

use oilwave::{
    ColorSpace, Error, Force, Mask, Position, RowOrder, Settings, Shaders, Splash, Value, glow,
};

use crate::gpu::*;

const SIZE: [u32; 2] = [128, 64];
const RED: &str = "vec4 paint(Thing it, vec2 place) { return vec4(1, 0, 0, 1); }";

fn with_things(names: &str, values: &[(&str, f32)]) -> Settings {
    let chosen_things = Vec::from_iter(names.split(' ').map(str::to_owned));
    let things = chosen_things.iter().map(|name| (name.clone(), look_values(values))).collect();
    Settings { chosen_things, things, ..settings("classic", 32, &[("radius", 0.06)]) }
}

/// One square thing, with the bodies of its `start` and its `move`.
fn square(start: &str, step: &str) -> Shaders {
    let code = format!(
        "#pragma parameter count \"Count\" 1 0 500\nvoid start(inout Thing it) {{ it.size = 0.125; {start} }}\n\
         void move(inout Thing it) {{ {step} }}\n{RED}"
    );
    Shaders::built_in().with_file("things/own.glsl", &code)
}

fn over_grey(gpu: &Gpu, effect: &mut Effect, size: [u32; 2]) -> Vec<Pixel> {
    gpu.picture(effect, gpu.plain(size, glow::RGBA8, [0.6, 0.6, 0.6, 1.0]), glow::RGBA8)
}

/// The positions of the pixels of a picture of `SIZE` that are `wanted`.
fn places(picture: &[Pixel], wanted: impl Fn(&Pixel) -> bool) -> Vec<Position> {
    let place = |at: usize| [(at % 128) as f32 + 0.5, (at / 128) as f32 + 0.5];
    let found = (0..picture.len()).filter(|&at| wanted(&picture[at])).map(place);
    found.map(|[x, y]| [x / 128.0, y / 64.0]).collect()
}

fn is_red(pixel: &Pixel) -> bool {
    pixel[0] > pixel[2] + 0.3
}

fn middle(places: &[Position]) -> Position {
    [0, 1].map(|i| places.iter().map(|it| it[i]).sum::<f32>() / places.len() as f32)
}

fn red_middle(gpu: &Gpu, effect: &mut Effect) -> Position {
    middle(&places(&over_grey(gpu, effect, SIZE), is_red))
}

/// As a length.
fn distance(a: Position, b: Position) -> f32 {
    (2.0 * (a[0] - b[0])).hypot(a[1] - b[1])
}

/// A shipped kind, each of which paints the positions of all in a row of the picture.
struct Watched(Effect, usize);

impl Watched {
    fn new(gpu: &Gpu, name: &str, count: usize, values: &[(&str, f32)]) -> Self {
        let shipped = std::fs::read_to_string(format!("glsl/things/{name}.glsl")).unwrap();
        let code = shipped.replace("vec4 paint(", "vec4 shipped_paint(")
            + "vec4 paint(Thing it, vec2 place) { return vec4(0.25 + 0.5 * thing_at(int(gl_FragCoord.x)).position, 0, 1); }";
        let values = [values, &[("count", count as f32)]].concat();
        let mut shaders = Shaders::built_in().with_file("things/own.glsl", &code);
        for pass in ["sunk", "floating"] {
            let plain = "#version 330 core\n#include \"show/things/painted.glsl\"\nvoid main() { oilwave_color = oilwave_painted(); }";
            shaders = shaders.with_file(&format!("show/things/{pass}.frag"), plain);
        }
        let whole = include_str!("../../glsl/show/things/quad.vert").replace(
            "2.0 * on_target - 1.0",
            "vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0",
        );
        let shaders = shaders
            .with_file("show/things/quad.vert", &whole)
            .with_file("include/water.glsl", "float water_at(vec2 p) { return 1.0; }");
        let shaders = shaders.with_file(
            "looks/plain.glsl",
            "vec4 look(vec2 p) { return texelFetch(scene, ivec2(gl_FragCoord.xy), 0); }",
        );
        Self(
            gpu.effect_with(
                &shaders,
                Settings { look: "plain".to_owned(), ..with_things("own", &values) },
            ),
            count,
        )
    }

    fn positions(&mut self, gpu: &Gpu) -> Vec<Position> {
        let picture =
            gpu.picture(&mut self.0, gpu.plain(SIZE, glow::RGBA32F, [0.0; 4]), glow::RGBA32F);
        picture[..self.1].iter().map(|it| [0, 1].map(|i| 2.0 * it[i] - 0.5)).collect()
    }

    fn count_near(&mut self, gpu: &Gpu, place: Position, reach: f32) -> usize {
        self.positions(gpu).into_iter().filter(|&it| distance(it, place) < reach).count()
    }
}

#[test]
fn a_thing_is_a_square_that_faces_its_angle_and_throws_a_shadow_away_from_the_sun() {
    let gpu = Gpu::new();
    let code = "#pragma parameter count \"Count\" 1 0 9\nvoid move(inout Thing it) {}\n\
        void start(inout Thing it) { it.position = vec2(0.25, 0.5); it.size = 0.25; it.angle = radians(90.0); }\n\
        vec4 paint(Thing it, vec2 place) { return vec4(1, place.x, 0, 1); }";
    let mut effect = gpu.effect_with(
        &Shaders::built_in().with_file("things/own.glsl", code),
        with_things("own", &[]),
    );
    let picture = over_grey(&gpu, &mut effect, SIZE);
    let (thing, shadow) = (places(&picture, is_red), middle(&places(&picture, |it| it[0] < 0.5)));
    assert_eq!((thing.len(), middle(&thing)), (16 * 16, [0.25, 0.5]));
    assert!(middle(&places(&picture, |it| is_red(it) && it[1] > 0.5))[1] > 0.55, "it faces down");
    assert!(shadow[0] > 0.27 && shadow[1] > 0.55, "{shadow:?}");
    assert!(!effect.is_calm());
}

#[test]
fn waves_bend_a_thing_under_the_surface_and_not_one_that_floats() {
    let gpu = Gpu::new();
    let [floating, sunk] = ["0.0", "0.5"].map(|depth| {
        let shaders =
            square(&format!("it.position = vec2(0.5); it.size = 0.4; it.depth = {depth};"), "");
        let show = look_values(&[("light", 0.0), ("distortion", 0.3)]);
        let mut effect = gpu.effect_with(&shaders, Settings { show, ..with_things("own", &[]) });
        let calm = over_grey(&gpu, &mut effect, SIZE);
        after_drop(&mut effect, SIZE, [0.63, 0.5], 4);
        let moved = over_grey(&gpu, &mut effect, SIZE)
            .into_iter()
            .zip(&calm)
            .filter(|(a, b)| is_red(a) != is_red(b));
        (moved.count(), calm[32 * 128 + 64])
    });
    assert!(floating.0 < 3 && sunk.0 > 15, "{floating:?} {sunk:?}");
    assert!(
        floating.1 == [1.0, 0.0, 0.0, 1.0] && sunk.1[0] < 0.9 && sunk.1[2] > 0.02,
        "{floating:?} {sunk:?}"
    );
}

#[test]
fn things_look_the_same_from_any_kind_of_source_and_target() {
    let gpu = Gpu::new();
    let shaders = square(
        "it.position = vec2(0.3, 0.2) + 0.3 * float(thing_index()); it.depth = 0.5 * float(thing_index());",
        "",
    );
    let mut effect = gpu.effect_with(&shaders, with_things("own", &[("count", 2.0)]));
    let (scene, target) = (
        gpu.plain(SIZE, glow::RGBA32F, [0.5, 0.5, 0.5, 1.0]),
        gpu.plain(SIZE, glow::RGBA32F, [0.0; 4]),
    );
    let small = gpu.plain([5, 5], glow::SRGB8_ALPHA8, [0.5, 0.5, 0.5, 1.0]).source();
    let linear = scene.source().with_color_space(ColorSpace::Linear);
    let found = [scene.source(), scene.source().with_rows(RowOrder::TopFirst), small, linear].map(
        |source| {
            effect
                .frame(source, target.target().with_color_space(source.color_space), 0.0)
                .unwrap();
            places(&gpu.read(target), is_red)
        },
    );
    assert!(found[0].len() == 128 && found.iter().all(|it| *it == found[0]));
    assert!(distance(middle(&found[0]), [0.45, 0.35]) < 0.02);
}

#[test]
fn the_current_carries_the_manuals_leaves() {
    let gpu = Gpu::new();
    let start = "void start(inout Thing it) { it.position = vec2(0.3, 0.5); it.size = 0.1; }";
    let shaders =
        Shaders::built_in().with_file("things/own.glsl", &format!("{}{start}", manuals_example(4)));
    let (picture, mut wanted) = (
        gpu.plain([1, 1], glow::RGBA8, [1.0, 0.0, 0.0, 1.0]),
        with_things("own", &[("count", 1.0)]),
    );
    wanted
        .things
        .get_mut("own")
        .unwrap()
        .insert("picture".to_owned(), Value::Texture(picture.texture.0.get()));
    let mut effect = gpu.effect_with(&shaders, wanted);
    run(&mut effect, SIZE, 5);
    assert!(distance(red_middle(&gpu, &mut effect), [0.3, 0.5]) < 0.01);
    stroke(&mut effect, SIZE, [[0.2, 0.5], [0.45, 0.5]], 40);
    run(&mut effect, SIZE, 30);
    let [x, y] = red_middle(&gpu, &mut effect);
    assert!(x > 0.36 && (y - 0.5).abs() < 0.1, "{x} {y}");
}

#[test]
fn things_are_the_same_at_any_frame_rate_and_size() {
    let gpu = Gpu::new();
    let pictures = [(60, SIZE), (7, [1000, 500]), (144, [64, 32])].map(|(fps, size)| {
        let mut effect = gpu.effect(with_things("koi petals floats", &[("count", 3.0)]));
        for frame in 0..fps {
            let feed = |step: oilwave::Step, input: &mut oilwave::EffectInput| {
                input.push_path(&[step.start, step.end].map(|it| [0.2 + 0.5 * it as f32, 0.4]), 1.0)
            };
            effect.advance(size, 1.0 / f64::from(fps), feed).unwrap();
            (frame % 25 == 1).then(|| over_grey(&gpu, &mut effect, [16, 8]));
        }
        over_grey(&gpu, &mut effect, SIZE)
    });
    assert!(
        places(&pictures[0], is_red).len() > 20 && pictures.iter().all(|it| *it == pictures[0])
    );
}

#[test]
fn between_steps_a_thing_lies_between_its_places_and_it_lives_through_edits() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect_with(
        &square("it.position = vec2(0.25, 0.5);", "it.position.x += 0.0625;"),
        with_things("own", &[]),
    );
    effect.advance(SIZE, 1.5 / 60.0, |_, _| {}).unwrap();
    assert_eq!(red_middle(&gpu, &mut effect), [0.25 + 1.5 * 0.0625, 0.5]);
    effect.reload(&square("it.position = vec2(0.875, 0.5);", ""), with_things("OWN", &[])).unwrap();
    run(&mut effect, [90, 90], 2);
    assert_eq!(red_middle(&gpu, &mut effect), [0.375, 0.5]);
    effect.set_settings(with_things("own", &[("count", 2.0)])).unwrap();
    assert_eq!(red_middle(&gpu, &mut effect), [0.625, 0.5], "only the second one starts");
    effect.set_settings(with_things("own", &[("count", 0.0)])).unwrap();
    assert!(gpu.is_calm(&mut effect, SIZE));
}

#[test]
fn a_thing_whose_position_goes_bad_starts_again() {
    let gpu = Gpu::new();
    for bad in ["uintBitsToFloat(0x7fc00000u + uint(it.own.x))", "1e30", "-7.0"] {
        let step = format!("it.position.x = ++it.own.x == 3.0 ? {bad} : 0.75;");
        let mut effect = gpu
            .effect_with(&square("it.position = vec2(0.25, 0.5);", &step), with_things("own", &[]));
        let found = [2, 1, 1].map(|steps| {
            run(&mut effect, SIZE, steps);
            red_middle(&gpu, &mut effect)[0]
        });
        assert_eq!(found, [0.75, 0.25, 0.75], "{bad}");
    }
}

#[test]
fn a_thing_slides_along_a_shore_and_is_never_left_on_land() {
    let gpu = Gpu::new();
    let shaders = square(
        "it.position = vec2(0.25);",
        "it.position += vec2(0.04, 0.02) * step(it.own.x++, 19.5);",
    );
    let mut effect = gpu.effect_with(&shaders, with_things("own", &[]));
    let wall = Vec::from_iter((0..500).map(|x| if x == 250 { 0 } else { 255 }));
    effect.set_mask(Mask::new([500, 1], wall).ok()).unwrap();
    run(&mut effect, SIZE, 20);
    let [x, y] = red_middle(&gpu, &mut effect);
    assert!((0.4..0.5).contains(&x) && (y - 0.65).abs() < 0.01, "{x} {y}");
    effect.set_mask(Mask::new([4, 1], [0, 0, 0, 255]).ok()).unwrap();
    run(&mut effect, SIZE, 1);
    assert!(red_middle(&gpu, &mut effect)[0] > 0.75);
}

#[test]
fn a_thing_senses_the_shore_the_slope_its_kind_and_people() {
    let gpu = Gpu::new();
    let sensed = |what: &str, act: &dyn Fn(&mut Effect)| {
        let code = format!(
            "#pragma parameter count \"Count\" 2 0 9\nvoid move(inout Thing it) {{ it.own.xyz = {what}; }}\n\
             void start(inout Thing it) {{ it.position = vec2(0.25 + 0.5 * float(thing_index()), 0.5); it.size = 0.3; }}\n\
             vec4 paint(Thing it, vec2 place) {{ return vec4(0.5 + 0.25 * it.own.xyz, 1); }}"
        );
        let plain = "#version 330 core\n#include \"show/things/painted.glsl\"\nvoid main() { oilwave_color = oilwave_painted(); }";
        let shaders = Shaders::built_in()
            .with_file("things/own.glsl", &code)
            .with_file("show/things/floating.frag", plain);
        let mut effect = gpu.effect_with(&shaders, with_things("own", &[]));
        act(&mut effect);
        let pixel = gpu.picture(&mut effect, gpu.ramp(SIZE), glow::RGBA32F)[32 * 128 + 32];
        [0, 1, 2].map(|i| 4.0 * pixel[i] - 2.0)
    };
    let is_near = |found: [f32; 3], expected: [f32; 3]| {
        assert!(
            (0..3).all(|i| (found[i] - expected[i]).abs() < 0.07),
            "{found:?} is not {expected:?}"
        )
    };
    let with_land = |it: &mut Effect| {
        it.set_mask(Mask::new([8, 1], [255, 255, 255, 0, 255, 255, 255, 255]).ok()).unwrap();
        run(it, SIZE, 1);
    };
    is_near(
        sensed("vec3(to_shore(it.position), thing_at(1).position.x)", &with_land),
        [0.22, 0.0, 0.75],
    );
    assert!(
        sensed("vec3(normal_at(it.position), 0)", &|it| drop(after_drop(it, SIZE, [0.27, 0.5], 1)))
            [0]
            > 0.2
    );

    let person = "vec3(person_count() == 1 ? person_at(0).position.x : -1.0, person_at(0).splash, person_at(0).stillness)";
    is_near(sensed(person, &|it| drop(after_drop(it, SIZE, [0.6, 0.3], 1))), [0.6, 1.0, 0.0]);
    is_near(sensed(person, &|it| drop(after_drop(it, SIZE, [0.6, 0.3], 190))), [-1.0, 0.0, 0.0]);
    let standing = |it: &mut Effect| {
        it.input().contact(1, Splash { position: [0.4; 2], weight: 0.0, size: 3.0 }, false);
        run(it, SIZE, 60);
    };
    is_near(sensed(person, &standing), [0.4, 0.0, 1.0]);
    let seen = |it: &mut Effect| {
        it.set_settings(Settings { resolution: Default::default(), ..it.settings().clone() })
            .unwrap();
        it.set_force(Some(Force::new(
            gpu.canvas([80, 40], glow::R32F, |x, y| [f32::from([x / 3, y / 3] == [20, 4]); 4])
                .source(),
            0.01,
        )));
        run(it, SIZE, 2);
    };
    is_near(sensed(person, &seen), [0.77, 0.5, 0.0]);
}

#[test]
fn a_thing_that_presses_leaves_the_wake_of_a_pointer_with_or_without_skipping() {
    let gpu = Gpu::new();
    let shaders = square("it.position = vec2(0.3, 0.5);", "it.position.x += 0.004; it.push = 2.0;");
    let [quick, full] = [true, false].map(|skips| {
        let mut effect = gpu.effect_with(&shaders, with_things("own", &[]));
        effect.set_skipping(skips);
        let pictures = [1, 5, 24].map(|steps| {
            run(&mut effect, SIZE, steps);
            gpu.picture(&mut effect, gpu.noise(SIZE, glow::RGBA8), glow::RGBA8)
        });
        (effect.heights(), pictures)
    });
    assert!(quick == full);
    let mut pointed = gpu.effect(settings("classic", 32, &[("radius", 0.06)]));
    for step in 1..=30 {
        let position = [0.3 + 0.004 * step as f32, 0.5];
        pointed.input().push_drop(Splash {
            position,
            weight: 2.0 * Settings::default().wake,
            size: 1.0,
        });
        run(&mut pointed, SIZE, 1);
    }
    assert!(
        relative_error(&quick.0.values, pointed.heights().values.into_iter().map(f64::from)) < 0.01
    );
}

#[test]
fn a_mistake_in_a_kind_of_thing_names_its_line_and_what_would_work() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(Settings::default());
    let step = "void move(inout Thing it) {}";
    for (code, line, advice) in [
        (
            format!("{step}\n{RED}\n#pragma parameter count \"Count\" 5 0 100000"),
            3,
            "limit of 16384",
        ),
        (step.to_owned(), 1, "vec4 paint(Thing it, vec2 place)"),
        (RED.to_owned(), 1, "void move(inout Thing it)"),
        (
            format!("{RED}\nvoid move(inout Thing it) {{ it.position += flow(it.position); }}"),
            2,
            "flow",
        ),
    ] {
        let outcome = effect.reload(
            &Shaders::built_in().with_file("things/own.glsl", &code),
            with_things("own", &[]),
        );
        let Err(Error::Shader(error)) = outcome else { panic!("{code}") };
        assert!(
            error.file.ends_with("own.glsl")
                && error.line == Some(line)
                && error.message.contains(advice),
            "{error}"
        );
    }
    for (wanted, advice) in [
        (with_things("coi", &[]), "`koi`"),
        (with_things("petals", &[("count", 1e6)]), "0 to 5000"),
    ] {
        let error = effect.set_settings(wanted).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn long_koi_come_to_a_still_hand_dart_from_a_splash_and_make_rings() {
    let (gpu, hand) = (Gpu::new(), [0.4, 0.5]);
    let mut koi = Watched::new(&gpu, "koi", 10, &[]);
    run(&mut koi.0, SIZE, 1200);
    assert!(peak(koi.0.heights().values) > 1e-3, "none has risen");
    koi.0.input().pointer(0, hand);
    run(&mut koi.0, SIZE, 1200);
    let gathered = koi.count_near(&gpu, hand, 0.3);
    koi.0.input().lift(0);
    after_drop(&mut koi.0, SIZE, hand, 90);
    let left = koi.count_near(&gpu, hand, 0.3);
    let comes_back = (0..30).any(|_| {
        run(&mut koi.0, SIZE, 60);
        koi.count_near(&gpu, hand, 0.3) > 1
    });
    assert!(gathered >= 8 && left <= 3 && comes_back, "{gathered} {left} {comes_back}");
}

#[test]
fn petals_part_before_a_foot() {
    let (gpu, foot) = (Gpu::new(), [0.5; 2]);
    let mut petals = Watched::new(&gpu, "petals", 128, &[]);
    let near = petals.positions(&gpu).into_iter().find(|&it| distance(it, foot) < 0.3).unwrap();
    petals.0.input().contact(
        0,
        Splash { position: [near[0] + 0.004, near[1]], weight: 0.0, size: 2.0 },
        false,
    );
    run(&mut petals.0, SIZE, 60);
    assert_eq!(petals.count_near(&gpu, near, 0.05), 0);
}

#[test]
fn long_after_an_hour_of_play_all_are_in_the_water_and_none_are_heaped() {
    let (gpu, mut random) = (Gpu::new(), fastrand::Rng::with_seed(5));
    let island = Vec::from_iter((0..50).map(|at| if [24, 25].contains(&at) { 0 } else { 255 }));
    for (name, count, minutes) in [("koi", 10, 61), ("petals", 100, 10)] {
        let mut things = Watched::new(&gpu, name, count, &[]);
        things.0.set_mask(Mask::new([10, 5], island.clone()).ok()).unwrap();
        let mut former = things.positions(&gpu);
        for minute in 0..minutes {
            for _ in 0..6 {
                // Always towards one corner.
                stroke(&mut things.0, SIZE, [[random.f32(), random.f32()], [0.97; 2]], 60);
                run(&mut things.0, SIZE, 540);
            }
            let now = things.positions(&gpu);
            let is_wet = |&[x, y]: &Position| {
                x.min(y) > 0.0 && x.max(y) < 1.0 && ((x - 0.5).abs() > 0.1 || (y - 0.5).abs() > 0.1)
            };
            let stuck = now.iter().zip(&former).filter(|(a, b)| distance(**a, **b) < 0.002).count();
            let heaped = now
                .iter()
                .map(|&at| now.iter().filter(|&&it| distance(it, at) < 0.1).count())
                .max();
            assert!(
                now.iter().all(is_wet) && stuck <= count / 20 && heaped < Some(5 + count / 12),
                "{name} after {minute} min: {stuck} {heaped:?} {now:?}"
            );
            former = now;
        }
    }
}
