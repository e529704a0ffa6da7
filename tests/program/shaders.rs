//! Looks and GLSL scenes, as files.

use image::RgbImage;

use crate::common::*;
use crate::{calm, refusal};

/// Red at the top, and blue at the bottom.
fn flag(folder: &Folder, name: &str) {
    folder.save(
        name,
        &RgbImage::from_fn(8, 8, |_, y| if y < 4 { [255, 0, 0] } else { [0, 0, 255] }.into()),
    );
}

fn stderr(folder: &Folder, arguments: &str) -> String {
    let output = folder
        .oilwave(&format!("render --size 16x16 --duration 0.1 -o out.png {arguments}"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_look_is_chosen_in_every_way_and_takes_colours_and_pictures_from_the_config() {
    let folder = Folder::new();
    let look = "#pragma color tint \"\" #008000\n#pragma texture sky \"sky.png\"\nvec4 look(vec2 p) { return texture(sky, p) + vec4(tint, 0); }";
    folder.write("glsl/looks/mine.glsl", look);
    flag(&folder, "glsl/looks/sky.png");
    folder.save("config/dusk.png", &plain([2, 2], [9, 0, 0]));
    let cases = [
        ("look = 'Mine'", "", [255, 128, 0]),
        ("", "--look mine", [255, 128, 0]),
        ("scenes = [{ source = 'dusk.png', look = 'mine' }]", "", [255, 128, 0]),
        ("look = 'mine'\nshow = { tint = '#001000', sky = 'dusk.png' }", "", [9, 16, 0]),
        (
            "look = 'mine'\nshow.tint = '#001000'\nlooks.mine.tint = '#002000'",
            "--set looks.mine.sky=config/dusk.png",
            [9, 32, 0],
        ),
    ];
    for (config, arguments, top) in cases {
        folder.write("config/oilwave.toml", format!("glsl = '../glsl'\n{config}"));
        assert_eq!(stderr(&folder, arguments), "");
        assert_eq!(folder.picture("out.png")[(8, 0)].0, top, "{config}");
    }
    for (set, words) in [
        ("sky=gone.png", "gone.png"),
        ("tint=3", "it must be a colour"),
        ("tint=#12", "write a colour"),
    ] {
        let message =
            refusal(&mut folder.oilwave(&format!("render -o out.png --set looks.mine.{set}")), 1);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn mistakes_are_named_and_only_those_in_use_fail() {
    let folder = Folder::new();
    folder.write("config/oilwave.toml", "glsl = '../glsl'\n[algorithms.wild]\nwobble = 1");
    folder.write("glsl/looks/empty.glsl", "");
    folder.write("glsl/algorithms/wild.glsl", "float spread(float h, float p) { return 2.0 * h; }");
    let said = stderr(&folder, "");
    assert!(
        said.contains("glsl/looks/empty.glsl:1: it must define")
            && said.contains("oilwave.toml:3: `wobble`"),
        "{said}"
    );
    folder.write("config/oilwave.toml", "glsl = '../glsl'");
    assert!(refusal(&mut folder.oilwave("render --look empty -o a.png"), 1).contains("empty.glsl"));
    folder.write("glsl/looks/empty.glsl", "vec4 look(vec2 p) { return vec4(time); }");
    assert!(
        refusal(&mut folder.oilwave("render --algorithm wild --size 16x16 -o a.png"), 1)
            .contains("`wild` blew up")
    );
    let report = String::from_utf8(succeed(
        &mut folder.oilwave("bench --look empty --size 16x16 --duration 0.1"),
    ))
    .unwrap();
    assert!(report.contains("The look empty runs everywhere: it reads `time`."), "{report}");
}

#[test]
fn what_runs_on_shadertoy_runs_here() {
    let folder = Folder::new();
    let main = "void mainImage(out vec4 c, in vec2 p)";
    let cases = [
        format!("{main} {{ float t; for (int i; i < 5; i++) t += 0.1; c = vec4(t); }}"),
        format!("{main} {{ for (int i = 0; i < 5; i++) c += 0.1; }}"),
        format!(
            "struct S {{ vec2 a[2]; }}; S g; void f(out float x) {{ x += 0.5; }}\n{main} {{ S s; float x = 9.0; f(x); c = vec4(x + s.a[1].y + g.a[0].x); }}"
        ),
        format!("#define color vec4(0.5)\n#define rgb 1\n#define xy 2\n{main} {{ c = color; }}"),
        format!(
            "float noise2(float packed) {{ return packed; }}\n{main} {{ c = vec4(noise2(0.5) * float(HW_PERFORMANCE)); }}"
        ),
        format!("#define HALF 0.25 \\\n + 0.25\n{main} {{ c = vec4(HALF); }}"),
        format!(
            "{main} {{ c = vec4(iDate == vec4(2025, 0, 1, iDate.w) && abs(iDate.w - iTime - 43200.0) < 0.01 && iFrameRate == 60.0 && iSampleRate == 44100.0) * 0.5; }}"
        ),
        format!(
            "uniform float iTime; const float iFrameRate = 0.5;\n{main} {{ c = vec4(iFrameRate * sign(iTime)); }}"
        ),
        format!(
            "{main} {{ c = vec4(-unpackHalf2x16(packHalf2x16(vec2(p.x, -0.25))).y - unpackSnorm2x16(packSnorm2x16(vec2(-0.2501))).y); }}"
        ),
        "#define mainImage(c, p) c += 0.5".to_owned(),
    ];
    for text in cases {
        folder.write("a.glsl", &text);
        assert!(is_near(calm(&folder, "a.glsl", "--size 8x8")[(3, 3)].0, [128; 3], 1), "{text}");
    }
}

#[test]
fn channels_repeat_from_the_bottom_left_and_noise_stands_in_with_a_notice() {
    let folder = Folder::new();
    flag(&folder, "flag.png");
    let scene = |color: &str| {
        folder.write("a.glsl", format!("void mainImage(out vec4 c, vec2 p) {{ c = {color}; }}"))
    };
    let arguments = "--set script=[] --set scenes=[{source='a.glsl',channels=['','flag.png']}]";
    scene("texture(iChannel1, p / iChannelResolution[1].xy)");
    assert_eq!(stderr(&folder, arguments), "");
    let picture = folder.picture("out.png");
    assert_eq!([1, 6, 9, 14].map(|y| picture[(3, y)][0]), [255, 0, 255, 0]);
    scene(
        "vec4(textureLod(iChannel1, p, 3.0).r, texture(iChannel1, vec3(0, 1, 1)).r, texture(iChannel0, p / 256.0).r, 1)",
    );
    assert!(stderr(&folder, arguments).contains("noise for iChannel0;"));
    let picture = folder.picture("out.png");
    assert!(
        picture.pixels().all(|it| it[0].abs_diff(128) < 2 && it[1] == 255)
            && picture.pixels().any(|it| it[2] != picture[(0, 0)][2])
    );
}

#[test]
fn a_scenes_parameters_are_config_keys() {
    let folder = Folder::new();
    flag(&folder, "flag.png");
    let pragmas = "#pragma parameter red \"\" 0 0 1\n#pragma color tint \"\" #000000\n#pragma texture picture \"flag.png\"";
    folder.write("My.glsl", format!("{pragmas}\nvoid mainImage(out vec4 c, vec2 p) {{ c = vec4(red, tint.g, texture(picture, vec2(0.8)).b, 1); }}"));
    let picture =
        calm(&folder, "My.glsl", "--size 4x4 --set scene_parameters.my={red=0.2,tint='#004000'}");
    assert_eq!(picture[(0, 0)].0, [51, 64, 255]);
    assert!(
        stderr(&folder, "My.glsl --set scene_parameters.my.rde=1")
            .contains("`rde` is not a parameter")
    );
    assert!(
        refusal(&mut folder.oilwave("render My.glsl -o a.png --set scene_parameters.my.red=2"), 1)
            .contains("from 0 to 1")
    );
}

#[test]
fn a_scene_does_not_jump_when_its_time_starts_again() {
    let folder = Folder::new();
    folder.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime / 4000.0); }");
    let frames = succeed(&mut folder.oilwave(
        "render a.glsl --size 1x1 --fps 2 --duration 3610 --set script=[] --set speed=0 -o -",
    ));
    let levels: Vec<_> = frames.into_iter().step_by(4).collect();
    assert!(
        levels.windows(2).all(|it| it[0].abs_diff(it[1]) < 32)
            && levels[7190] > 220
            && levels[7219] < 2
    );
}
