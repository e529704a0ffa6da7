use std::path::Path;
use std::process::Command;

use super::expand::{Expanded, MAX_INCLUDE_DEPTH};
use super::*;
use crate::error::ShaderError;

fn expand(files: &[(&str, &str)]) -> Result<Expanded, ShaderError> {
    let shaders = files
        .iter()
        .fold(Shaders::built_in(), |shaders, (name, text)| shaders.with_file(name, text));
    Expanded::new(&shaders, files[0].0, None)
}

/// How many cases a property tries. `OILWAVE_FUZZ=3000000` makes a long run of it.
fn cases() -> u64 {
    std::env::var("OILWAVE_FUZZ").map_or(3000, |cases| cases.parse().unwrap())
}

/// Random text made of `pieces` and stray characters.
fn jumble(random: &mut fastrand::Rng, pieces: &[&str]) -> String {
    let piece = |_| match random.usize(..pieces.len() + 1) {
        0 => random.char(..).to_string(),
        index => pieces[index - 1].to_owned(),
    };
    (0..40).map(piece).collect::<Vec<_>>()[..random.usize(..40)].concat()
}

#[test]
fn colours_and_textures_are_declared_and_a_picture_lies_beside_its_shader() {
    let text = "#pragma color tint \"Tint\" #80C0ff\n#pragma texture sky \"../sky.jpg\"\n#pragma texture none \"\"";
    let shader = expand(&[("looks/a", text)]).unwrap();
    assert_eq!(
        shader.text(&[]),
        "uniform vec3 tint;\n\nuniform sampler2D sky;\n\nuniform sampler2D none;\n\n"
    );
    assert_eq!(shader.parameters.colors[0].default, [128.0 / 255.0, 192.0 / 255.0, 1.0]);
    let pictures: Vec<_> =
        shader.parameters.textures.iter().map(|it| it.default.as_deref()).collect();
    assert_eq!(pictures, [Some(Path::new("looks/../sky.jpg")), None]);
    assert!(
        expand(&[("a", "#pragma color tint \"Tint\" blue")])
            .unwrap_err()
            .message
            .contains("#rrggbb")
    );
}

#[test]
fn a_continued_line_is_joined_and_later_lines_keep_their_numbers() {
    let shader = expand(&[("a", "#define A 1 \\\r\n + 2 // c \\\n d\nlast")]).unwrap();
    assert_eq!(
        shader.code().lines().map(str::trim).collect::<Vec<_>>(),
        ["#define A 1  + 2", "", "", "last"]
    );
}

#[test]
fn every_shipped_shader_passes_glslang_in_every_variant() {
    let shaders = Shaders::built_in();
    let mut passes = Vec::new();
    for Entry { passes: own, .. } in Catalog::new(&shaders).entries {
        passes.extend(own.unwrap().into_values());
    }
    passes.extend(
        ["scene/fit.frag", "scene/fade.frag"].map(|file| Pass::filling(&shaders, file).unwrap()),
    );
    for scene in ["sand.glsl", "sources/pebbles.glsl", "sources/pool.glsl"] {
        let files = Shaders::from_files(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("assets"),
            vec![scene.to_owned()],
        )
        .unwrap();
        passes.push(Pass::around_scene(&shaders, "scene/live.frag", (&files, scene)).unwrap());
    }
    let with = |names: &[&str], text: &str| {
        let constants = [
            "OILWAVE_TILE",
            "OILWAVE_WIND_WAVES",
            "OILWAVE_LEE",
            "OILWAVE_THINGS_IN_A_ROW",
            "OILWAVE_JUMP",
            "OILWAVE_MOST_PEOPLE",
        ]
        .map(|it| (it, "8"));
        let all = names.iter().map(|&name| (name, text)).chain(constants);
        Vec::from_iter(all.map(|(name, text)| (name.to_owned(), text.to_owned())))
    };
    let zeros = ["LIGHT_IS_ZERO", "CAUSTICS_IS_ZERO", "SKY_PICTURE_IS_ZERO", "PICTURE_IS_ZERO"];
    let variants = [with(&[], ""), with(&SWITCHES, "1"), with(&zeros, "1")];
    let mut checked = std::collections::BTreeSet::new();
    let folder = tempfile::tempdir().unwrap();
    for (pass, defines) in
        passes.iter().flat_map(|pass| variants.iter().map(move |defines| (pass, defines)))
    {
        if !checked.insert([pass.vertex.text(defines), pass.fragment.text(defines)]) {
            continue;
        }
        for (name, stage) in [("pass.vert", &pass.vertex), ("pass.frag", &pass.fragment)] {
            let text = stage.text(defines);
            // glslang lets these through, but strict core drivers do not.
            assert!(
                !text.contains("texture2D") && !text.contains("gl_FragColor") && text.is_ascii()
            );
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let mut command = Command::new("glslangValidator");
        let output = command
            .args(["-l", "pass.vert", "pass.frag"])
            .current_dir(&folder)
            .output()
            .expect("glslangValidator runs");
        assert!(
            output.status.success(),
            "{}",
            pass.fragment.explain(defines, &String::from_utf8_lossy(&output.stdout))
        );
    }
}

#[test]
fn each_drivers_log_leads_to_the_line_inside_an_include() {
    let main =
        "#version 330 core\n#include \"b.glsl\"\nvoid main() {} // HAS\n#ifdef HAS_MASK\n#endif";
    let shader =
        expand(&[("a.frag", main), ("b.glsl", "/* one\ntwo */\nfloat x = y; // here")]).unwrap();
    let defines = ["HAS_MASK", "UNUSED"].map(|name| (name.to_owned(), "1".to_owned()));
    assert_eq!(shader.text(&defines).lines().nth(4).unwrap().trim(), "float x = y;");
    let logs = [
        (
            "0:2(7): warning: `z' used uninitialized\n0:5(11): error: `y' undeclared\n",
            "error: `y' undeclared",
        ),
        (
            "0(1) : warning C7022: profile\n0(5) : error C1008: undefined variable \"y\"",
            "error: undefined variable \"y\"",
        ),
        (
            "a.frag\nWARNING: 0:1: old\nERROR: 0:5: 'y' : undeclared identifier\nERROR: 1 compilation errors.",
            "'y' : undeclared identifier",
        ),
    ];
    for (log, message) in logs {
        let error = shader.explain(&defines, log);
        assert_eq!(error.to_string(), format!("b.glsl:3: {message}; declare it above this line"));
        assert_eq!((error.source_line.as_str(), error.log.as_str()), ("float x = y; // here", log));
    }
    assert_eq!(shader.explain(&[], "error: no main").to_string(), "a.frag:5: error: no main");
}

#[test]
fn nvidias_logs_lead_to_the_users_line() {
    let explain = |text: &str, log: &str| {
        let shaders = Shaders::built_in().with_file("algorithms/classic.glsl", text);
        let spread = Catalog::new(&shaders).entries.swap_remove(0).passes.unwrap()
            [&PassName::Spread]
            .clone();
        let call =
            spread.fragment.text(&[]).lines().position(|it| it.contains("(spread(")).unwrap() + 1;
        let error = spread.fragment.explain(&[], &log.replace("CALL", &call.to_string()));
        format!("{}: {}", error.line.unwrap(), error.message)
    };
    assert_eq!(
        explain(
            "\nfloat spread(float h) { return h; }",
            "0(CALL) : error C1104: too many parameters in function call"
        ),
        "2: this must be `float spread(float h, float p)`"
    );
    let at_end = "(0) : error C0000: syntax error, unexpected $end at token \"<EOF>\"";
    assert!(
        explain("\nfloat spread(float h, float p) { return h;", at_end).starts_with("2: this `{`")
    );
    let whole = expand(&[("a.frag", "#version 330 core\nbroken")]).unwrap();
    assert!(
        whole
            .explain(&[], at_end)
            .to_string()
            .starts_with("a.frag:2: error: syntax error, unexpected end of file")
    );
    assert!(whole.check_has_main(&[]).is_err());
}

#[test]
fn a_shaders_own_name_is_no_uniform_of_the_other_stage() {
    let scene = Shaders::built_in().with_file("a.glsl", "float cells = 1.0;");
    let pass =
        Pass::around_scene(&Shaders::built_in(), "scene/live.frag", (&scene, "a.glsl")).unwrap();
    assert!(!syntax::has_word(&pass.vertex.code(), "cells"));
}

#[test]
fn bad_includes_name_the_line_and_the_cause() {
    let error = |files: &[(&str, &str)]| expand(files).unwrap_err().to_string();
    assert_eq!(
        error(&[("a", "\n#include \"b\""), ("b", "#include \"./a\"")]),
        "b:1: the includes form a cycle: a -> b -> a"
    );
    assert_eq!(error(&[("a", "\n # include \"gone\"")]), "a:2: there is no file `gone` to include");
    assert_eq!(error(&[("a", "#include <b>")]), "a:1: write #include \"file\"");
    assert!(expand(&[("a", "// #include \"gone\"\n/*\n#include \"gone\"\n*/")]).is_ok());
}

#[test]
fn includes_nest_to_the_limit_and_are_read_once() {
    let chain = |depth: usize| {
        let link = |index: usize| {
            if index < depth {
                format!("#include \"{0}\"\n#include \"{0}\"", index + 1)
            } else {
                "end".to_owned()
            }
        };
        let files: Vec<_> = (0..=depth).map(|index| (index.to_string(), link(index))).collect();
        expand(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
    };
    assert_eq!(chain(MAX_INCLUDE_DEPTH).unwrap().text(&[]).trim(), "end");
    assert!(chain(MAX_INCLUDE_DEPTH + 1).unwrap_err().message.contains("limit of 32"));
}

#[test]
fn a_parameter_is_declared_once_whether_or_not_the_shader_does_it() {
    let text = "#pragma parameter a \"A // b\" 1 0 2\n#pragma parameter b \"B\" .5 0 1.0f 0.1 // c\nuniform float x,\n b;";
    let shader = expand(&[("a", text)]).unwrap();
    assert_eq!(shader.text(&[]), "uniform float a;\n\n\nuniform float x,\n b;\n");
    assert_eq!(
        (shader.parameters.numbers[0].label.as_str(), shader.parameters.numbers[1].step),
        ("A // b", Some(0.1))
    );
}

#[test]
fn a_pragma_counts_only_in_a_branch_that_is_compiled() {
    let default_under = |head: &str| {
        let text = format!(
            "#define ON 2\n#define TWICE ON * 2\n{head}\n#pragma parameter k \"K\" 1 0 9\n#include \"b\"\n\
             #elif ON > 5\n#pragma parameter k \"K\" 2 0 9\n#else\n#pragma parameter k \"K\" 3 0 9\n#endif"
        );
        expand(&[("a", &text), ("b", "")]).map(|shader| {
            assert_eq!(shader.text(&[]).matches("uniform float k;").count(), 1);
            shader.parameters.numbers[0].default
        })
    };
    for holds in [
        "#if 1",
        "#ifdef ON",
        "#if TWICE == 4 && !defined(OFF)",
        "#ifndef GL_ES",
        "#if (7 & 2) == 5 / 2",
    ] {
        assert_eq!(default_under(holds), Ok(1.0), "{holds}");
    }
    for fails in [
        "#if 0",
        "#if 1 / 2 | 4 % 2",
        "#if __VERSION__ < 300",
        "#ifdef OFF",
        "#if defined ON && OFF",
        "#undef ON\n#if ON",
    ] {
        assert_eq!(default_under(fails), Ok(3.0), "{fails}");
    }
    for changes in ["#ifdef HAS_MASK", "#if defined(K_IS_ZERO)"] {
        let error = default_under(changes).unwrap_err();
        assert!(error.message.contains("`k` is declared on line 4 too"), "{error}");
    }
}

#[test]
fn a_macro_is_worked_out_from_parameters_constants_and_other_macros() {
    let value = |text: &str| {
        let text = format!(
            "const float ONE = max(0., 1.), HALF = ONE / 2.;\n#define TEN 1e+1f\n#define X {text}"
        );
        let values = [("k".to_owned(), 3.0.into())].into();
        expand(&[("a", &text)]).unwrap().macros(&[]).value("X", &values)
    };
    assert_eq!(value("(k > 0.0 ? TEN - 2 * k : 0) * HALF"), Some(2.0));
    assert_eq!(value("-max(abs(-k), 1) - 1"), Some(-4.0));
    assert_eq!(value("K_IS_ZERO ? 1 : 2"), Some(2.0));
    for unknown in ["", "X + 1", "sin(k)", "other", "(1", "1 2", "inf"] {
        assert_eq!(value(unknown), None, "{unknown}");
    }
    let pieces =
        ["(", ")", "k", "TEN", "X", "1", "e", "-", "?", ":", ",", "min", "defined", "&&", " "];
    (0..cases()).for_each(|seed| _ = value(&jumble(&mut fastrand::Rng::with_seed(seed), &pieces)));
}

#[test]
fn a_bad_parameter_says_what_to_write() {
    let cases = [
        ("a A 1 0 2", "quotes"),
        ("a \"A\" 0,5 0 1", "like 0.5"),
        ("a \"A\" 1 0", "three or four"),
        ("a \"A\" 3 0 2", "not from 0 to 2"),
        ("1a \"A\" 1 0 2", "not a GLSL name"),
        ("a \"A\" nan 0 2", "not a number"),
    ];
    for (rest, advice) in cases {
        assert!(Parameter::parse(rest).unwrap_err().contains(advice), "{rest}");
    }
}

#[test]
fn any_includes_expand_or_fail_at_a_real_line() {
    let pieces = [
        "\n#include \"a\"\n",
        "\n#include \"d/b\"\n",
        "\n#include \"../c\"\n",
        "#include",
        "\n",
        "\r\n",
        "\"",
        "//",
        "/*",
        "*/",
        "/",
        "x;",
        "uniform ",
        "\n#version 330\n",
        "\n#pragma parameter x \"X\" 1 0 2\n",
    ];
    for seed in 0..cases() {
        let mut random = fastrand::Rng::with_seed(seed);
        let texts = [(); 3].map(|()| jumble(&mut random, &pieces));
        assert_eq!(
            syntax::strip_comments(&texts[0]).matches('\n').count(),
            texts[0].matches('\n').count(),
            "seed {seed}"
        );
        let files = [("a", texts[0].as_str()), ("d/b", &texts[1]), ("c", &texts[2])];
        let error = expand(&files).map_or_else(
            |error| error,
            |shader| shader.explain(&[], &format!("0:{}(1): error", random.u8(..))),
        );
        let (_, text) = files.iter().find(|(name, _)| Path::new(name) == error.file).unwrap();
        if let Some(line) = error.line {
            assert_eq!(
                text.trim_start_matches('\u{feff}').lines().nth(line - 1).unwrap().trim(),
                error.source_line,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn any_parameter_that_parses_is_usable() {
    let pieces = [" 0", " 1", " 2.5", " -1", " 1e39", " nan", "f", ",", "\"", "é"];
    let mut parsed = 0;
    for seed in 0..cases() {
        let mut random = fastrand::Rng::with_seed(seed);
        let numbers: String =
            jumble(&mut random, &pieces).chars().take(random.usize(..14)).collect();
        let text =
            if random.bool() { format!("a \"A\"{numbers}") } else { jumble(&mut random, &pieces) };
        if let Ok(Parameter { default, range, step, .. }) = Parameter::parse(&text) {
            assert!(
                range.contains(&default)
                    && range.start().is_finite()
                    && range.end().is_finite()
                    && step != Some(0.0)
            );
            parsed += 1;
        }
    }
    assert!(parsed > 0);
}

#[test]
fn an_error_is_found_after_any_warnings_and_any_log_is_survived() {
    let pieces = [
        "0",
        ":",
        "(",
        ")",
        " ",
        "\n",
        "12",
        "99999999999999999999999",
        "ERROR: ",
        "error",
        "warning",
    ];
    for seed in 0..cases() {
        let mut random = fastrand::Rng::with_seed(seed);
        let noise = jumble(&mut random, &pieces);
        let (_, message) = log::first_error(&noise);
        assert!(noise.contains(&message) || noise.trim().is_empty(), "seed {seed}");
        let line = random.usize(1..100_000);
        let place =
            [format!("0:{line}(3): "), format!("0({line}) : "), format!("ERROR: 0:{line}: ")];
        let log = format!(
            "0:1(1): warning: {}\n{}error x\n{noise}",
            noise.replace('\n', ""),
            place[random.usize(..3)]
        );
        assert_eq!(log::first_error(&log), (Some(line), "error x".to_owned()), "seed {seed}");
    }
}
