//! Other builds of ffmpeg, long takes, logos, and scenes that are drawn in bands.

use crate::common::*;
use crate::{calm, refusal};

#[test]
fn an_ffmpeg_without_libx264_uses_its_other_encoder_or_says_what_to_do() {
    let folder = Folder::new();
    // It lists $HAS in place of the real encoders, and notes how it is asked to encode.
    let ffmpeg =
        "#!/bin/sh\ncase \"$*\" in *-encoders*) echo \" V....D $HAS Its name\"; exit ;; esac
        echo \"$*\" > asked; for last; do :; done; cat > \"${last#file:}\"";
    folder.write("script", ffmpeg);
    succeed(&mut folder.command("install", "-D script bin/ffmpeg"));
    let render = |has: &str, output: &str| {
        let mut command =
            folder.oilwave(&format!("render --size 64x36 --duration 0.1 -o {output}"));
        let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
        command.env("PATH", path).env("HAS", has);
        command
    };
    succeed(&mut render("libopenh264", "a.mp4"));
    assert!(String::from_utf8(folder.read("asked")).unwrap().contains("-c:v libopenh264 -b:v"));
    assert!(refusal(&mut render("h264_nvenc", "b.mp4"), 1).contains("write .webm"));
    assert!(refusal(&mut render("libx264", "b.webm"), 1).contains("write .mp4"));
}

#[test]
fn prores_frames_have_the_version_that_holds_alpha() {
    let folder = Folder::new();
    succeed(
        &mut folder.oilwave("render --size 64x36 --duration 0.1 --set background=#0000 -o a.mov"),
    );
    let file = folder.read("a.mov");
    let headers = file.windows(22).filter(|it| it.starts_with(b"icpf"));
    assert_eq!(Vec::from_iter(headers.map(|it| [it[7], it[21]])), [[1, 2]; 6]);
}

#[test]
fn a_logo_has_water_all_around_it_and_a_photo_has_land() {
    let folder = Folder::new();
    for (name, border, has_water) in [("logo", 0, true), ("photo", 255, false)] {
        let pixel = |x: u32, y: u32| {
            [200, 0, 0, if (20..80).contains(&x) && y < 40 { 255 } else { border }].into()
        };
        image::RgbaImage::from_fn(100, 60, pixel)
            .save(folder.path(&format!("{name}.png")))
            .unwrap();
        folder.ffmpeg(&format!("-loop 1 -i {name}.png -t 0.3 -c:v png {name}.mov"));
        for (extension, background) in [("png", "#00000000"), ("png", "#fff"), ("mov", "#000")] {
            succeed(&mut folder.oilwave(&format!(
                "render {name}.{extension} --set scenes.0.fit=contain --set background={background} --size 90x160 \
                 --set script=[{{drop=[0.5,0.25]}}] --duration 0.2 -o a.png --heights a.pfm"
            )));
            assert_eq!(
                folder.heights("a.pfm").1.iter().any(|it| it.abs() > 0.5),
                has_water,
                "{name}.{extension}"
            );
        }
    }
}

#[test]
fn a_large_take_is_read_whole_in_a_few_times_its_size_and_a_fault_has_its_line() {
    let folder = Folder::new();
    let points = "    [0.12345678, 0.87654321, 1.23456789],\n".repeat(300);
    let long_strokes = format!("[[script]]\nat = 9\nstroke = [\n{points}]\n").repeat(600);
    let short_numbers = format!("[[script]]\nat = 9\n'stroke' = [{}]\n", "[0,0],".repeat(500_000));
    let many_entries =
        "[[script]]\nat = 9\ndrop = [0.5, 0.5]\nweight = 0.123456789\n".repeat(49_999);
    let last = "[[script]]\nstroke = [[0.2, 0.5], [0.8, 0.5]] # the [last\nseconds = 0.05\n";
    let arguments = "render --script take.toml --look clear --size 32x32 --duration 0.1 -o a.png --heights a.pfm";
    let read = |text: &str| {
        folder.write("take.toml", text);
        let program = "import resource, subprocess, sys\nsubprocess.run(sys.argv[1:], check=True)\n\
                       print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
        let mut command = folder.command("python3", "-c");
        let said = succeed(
            command.args([program, env!("CARGO_BIN_EXE_oilwave")]).args(arguments.split(' ')),
        );
        (
            String::from_utf8(said).unwrap().trim().parse::<usize>().unwrap() << 10,
            folder.heights("a.pfm"),
        )
    };
    let (least, expected) = read(last);
    for (text, times) in [(&long_strokes, 4), (&short_numbers, 12), (&many_entries, 12)] {
        let (bytes, heights) = read(&format!("{text}{last}"));
        assert!(
            bytes < least + times * text.len() && heights == expected,
            "{} for {}",
            bytes.saturating_sub(least),
            text.len()
        );
    }
    for (fault, words) in [
        ("stroke = [[0, 0], [1]]", "`script.600.stroke.1`"),
        ("stroke = [[0, 0], [900, 500]]", "not in pixels"),
        ("stroke = [[0, 0] [1, 1]]", "`,`"),
        ("wait = 1", "`wait`"),
    ] {
        folder.write("take.toml", format!("{long_strokes}[[script]]\n{fault}\n{long_strokes}"));
        let message = refusal(&mut folder.oilwave(arguments), 1);
        assert!(
            message.contains(&format!("take.toml:{}: ", 600 * 304 + 2)) && message.contains(words),
            "{message}"
        );
    }
}

#[test]
fn a_glsl_scene_that_is_drawn_in_bands_has_no_seam() {
    let folder = Folder::new();
    folder.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(mod(p.y - 0.5, 256.0), dFdy(p.y), 0, 255) / 255.0; }");
    let picture = calm(&folder, "a.glsl", "--size 1500x601");
    assert!(picture.enumerate_pixels().all(|(_, y, pixel)| pixel.0 == [(600 - y) as u8, 1, 0]));
}

#[test]
fn sound_is_refused_as_sound() {
    let folder = Folder::new();
    folder.ffmpeg("-f lavfi -i sine=d=0.2 a.wav");
    for arguments in ["--set audio.source=a.wav", "--set motion.source=a.wav", "a.wav"] {
        let message = refusal(&mut folder.oilwave(&format!("render {arguments} -o a.png")), 1);
        assert!(
            message.contains("sound") && message.contains("react") && !message.contains("PNG"),
            "{message}"
        );
    }
    assert!(
        !refusal(&mut folder.oilwave("render --set radio=1 -o a.png"), 1)
            .contains("did you mean `tuio`")
    );
}
