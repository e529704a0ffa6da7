//! Bad input gets one message, and loses nothing.

use crate::common::*;
use crate::{names, refusal};

#[test]
fn each_kind_of_bad_input_is_named_and_the_old_output_is_kept() {
    let folder = Folder::new();
    folder.save("a.png", &plain([16, 9], [1, 2, 3]));
    folder.write("out.png", "older");
    folder.write("cut.png", &folder.read("a.png")[..50]);
    folder.write("notes.txt", "some words\n".repeat(500));
    folder.write("glsl/include/field.glsl", "\n\nbroken here;");
    folder.write("bad.glsl", "void mainImage(out vec4 c, vec2 p) {\n c = nothing; }");
    let before = names(&folder);
    let cases = [
        ("gone.png", 1, "cannot load gone.png: No such file"),
        ("cut.png", 1, "cannot load cut.png"),
        ("notes.txt", 1, "it is not a picture"),
        ("glsl", 1, "holds no pictures"),
        ("bad.glsl", 1, "bad.glsl:2: "),
        ("a.png --config gone.toml", 1, "cannot read the config gone.toml"),
        ("a.png --glsl gone", 1, "--glsl: cannot read gone"),
        ("a.png --glsl glsl", 1, "glsl/include/field.glsl:3: "),
        ("a.png --algorithm clasic", 1, "did you mean `classic`?"),
        ("a.png --set show.distortion=7", 1, "from 0 to 1"),
        ("a.png --set script=[{drop=[500,300]}]", 1, "is not in pixels"),
        ("a.png --set script=[{stroke=[[0,0],[50,0]]}]", 1, "is not in pixels"),
        ("a.png --heights gone/h.pfm", 1, "cannot write gone/h.pfm"),
        ("a.png --heights ./a.png", 1, "is an input"),
        ("a.png --heights out.png", 1, "two outputs"),
        ("out.png", 1, "cannot load out.png"),
        ("a.png --duration 0", 1, "not one frame"),
        ("a.png --size 30000x10", 1, "driver's limit"),
        ("a.png --size 0x10", 2, "from 1 to 32767"),
        ("a.png --duration -1", 2, "from 0 to 86400"),
        ("a.png --fps nan", 2, "a number like"),
        ("a.png --set speed", 2, "KEY=VALUE"),
    ];
    for (arguments, code, words) in cases {
        let message = refusal(&mut folder.oilwave(&format!("render -o out.png {arguments}")), code);
        assert!(message.contains(words), "{arguments}: {message}");
        assert!(folder.read("out.png") == b"older" && names(&folder) == before, "{arguments}");
    }
    assert!(refusal(&mut folder.oilwave("render -o out.bmp"), 2).contains(".png, .jpg"));
}

#[test]
fn an_output_never_replaces_its_input_under_any_name() {
    let folder = Folder::new();
    folder.save("f1.png", &plain([16, 9], [1, 2, 3]));
    std::os::unix::fs::symlink("f1.png", folder.path("link.png")).unwrap();
    for output in ["f1.png", "./f1.png", "link.png", "f%d.png"] {
        assert!(
            refusal(&mut folder.oilwave(&format!("render f1.png -o {output}")), 1)
                .contains("is an input"),
            "{output}"
        );
    }
}

#[test]
fn an_old_driver_and_a_missing_display_are_explained() {
    let folder = Folder::new();
    let message =
        refusal(folder.oilwave("render -o a.png").env("MESA_GL_VERSION_OVERRIDE", "3.1"), 1);
    assert!(message.contains("needs OpenGL 3.3"), "{message}");
    let message = refusal(&mut folder.oilwave(""), 1);
    assert!(message.contains("no display") && message.contains("oilwave render"), "{message}");
}

#[test]
fn input_past_a_limit_is_refused_within_two_gigabytes() {
    let folder = Folder::new();
    // A BMP header that claims 50,000 pixels a side.
    let header: Vec<u8> = [0, 0, 54, 40, 50_000, 50_000, 0x18_0001, 0, 0, 0, 0, 0, 0]
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .collect();
    folder.write("huge.bmp", [b"BM", &header[..]].concat());
    folder.write("long.toml", "[[script]]\ndrop = [0.5, 0.5]\n".repeat(50_001));
    folder.write("dense.toml", format!("script = [{}]", "{a=1},".repeat(690_000)));
    let cases = [
        ("--config dense.toml", 1, "50000 entries"),
        ("huge.bmp", 1, "220 million"),
        ("--size 20000x20000", 2, "80 million"),
        ("--config long.toml", 1, "50000 entries"),
        ("--config /dev/zero", 1, "4 MiB"),
        ("--set resolution.cells=100000", 1, "to 4096"),
        ("--set rain.rate=1e12", 1, "to 10000"),
    ];
    for (arguments, code, words) in cases {
        let script = format!("ulimit -v 2000000; exec \"$0\" render -o out.png {arguments}");
        let message = refusal(
            folder.command("sh", "-c").args([&script, env!("CARGO_BIN_EXE_oilwave")]),
            code,
        );
        assert!(message.contains(words), "{arguments}: {message}");
    }
}
