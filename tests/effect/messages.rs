//! A mistake in a shader names its file and line, and says what would work.

use oilwave::{Error, Settings, Shaders, glow};

use crate::gpu::*;

#[test]
fn a_mistake_names_its_line_and_what_would_work() {
    let gpu = Gpu::new();
    let mut effect = gpu.effect(Settings::default());
    let looks = [
        (
            "// Mine.\nvec3 look(vec2 p) {\n    return vec3(p, 1);\n}",
            2,
            "must be `vec4 look(vec2 position)`",
        ),
        (
            "\n\nvec4 look(vec2 p,\n float t) { return vec4(t); }",
            3,
            "must be `vec4 look(vec2 position)`",
        ),
        (
            "#pragma param heat \"Heat\" 1 0 2\nvec4 look(vec2 p) { return vec4(heat); }",
            1,
            "`#pragma parameter`",
        ),
        ("vec4 look(vec2 p) {\n    return vec4(iTime);\n}", 2, "use `time`"),
        (
            "vec4 look(vec2 p) {\n    return scene_at(p + normal_a(p));\n}",
            2,
            "did you mean `normal_at`?",
        ),
        ("vec4 look(vec2 p) {\n    return scene_at(p.x);\n}", 2, "scene_at(vec2)"),
        ("vec4 look(vec2 p) {\n    return vec4(zzz);\n}", 2, "declare it"),
        ("vec4 look(vec2 p) {\n    return vec4(1);\n", 1, "never closed; add a `}`"),
        (
            "\nvec4 look(vec2 p) {\n    if (p.x > 0.5) {\n        p.x = 0.0;\n    return p.xyxy;\n}",
            3,
            "add a `}`",
        ),
        (
            "float f() {\n    return 1.0;\n\nvec4 look(vec2 p) {\n    return vec4(f());\n}",
            1,
            "add a `}`",
        ),
        ("vec4 look(vec2 p) { return vec4(1); }\n/* more\n", 2, "add a `*/`"),
        ("vec4 look(vec2 p) { return vec4(1); }\nconst float K = 1.0\n\n", 2, "missing `;`"),
        ("vec4 look(vec2 p) { return vec4(1); }\nvoid main() {}\n// End.", 2, "main"),
        ("void mainImage(out vec4 c, vec2 p) {}", 1, "must define `vec4 look(vec2 position)`"),
    ];
    let algorithms = [
        ("float spread(float h, float p) { return iMouse.x; }", 1, "declare it"),
        ("float spread(float h, float p) { return iResolution.x; }", 1, "use `cells`"),
        ("\nfloat spread(float h) { return h; }", 2, "must be `float spread(float h, float p)`"),
        (
            "vec2 spread(float h, float p) { return vec2(h); }",
            1,
            "must be `float spread(float h, float p)`",
        ),
    ];
    let cases = looks.map(|it| ("looks/clear.glsl", it)).into_iter();
    for (file, (text, line, words)) in
        cases.chain(algorithms.map(|it| ("algorithms/classic.glsl", it)))
    {
        let shaders = Shaders::built_in().with_file(file, text);
        let Err(Error::Shader(error)) = effect.reload(&shaders, Settings::default()) else {
            panic!("{text}")
        };
        let is_placed = error.file == std::path::Path::new(file) && error.line == Some(line);
        assert!(is_placed && error.message.contains(words), "{text}\n{error}");
    }
}

#[test]
fn a_version_line_a_quoted_colour_and_a_sun_of_any_kind_just_work() {
    let gpu = Gpu::new();
    for head in [
        "#version 330 core\nconst vec3 sun = vec3(1, 0, 1);",
        "#pragma color sun \"Sun\" #ff00ff",
        "#pragma color sun \"#1\" \"#ff00ff\" ",
        "vec3 sun = vec3(1, 0, 1);",
    ] {
        let text = format!("{head}\nvec4 look(vec2 p) {{ return vec4(sun, -to_sun.y); }}");
        let mut effect = gpu.effect_with(
            &Shaders::built_in().with_file("looks/clear.glsl", &text),
            Settings::default(),
        );
        let picture = gpu.picture(&mut effect, gpu.ramp([4, 4]), glow::RGBA32F);
        assert!(levels_apart(&picture[..1], &[[1.0, 0.0, 1.0, 0.8192]]) < 0.1, "{head}");
    }
}
