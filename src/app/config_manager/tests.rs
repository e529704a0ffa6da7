use std::fs;

use tempfile::TempDir;

use super::config::KEYS;
use super::*;

fn catalog() -> Catalog {
    Catalog::new(&Shaders::built_in()).unwrap()
}

fn open(
    name: &str,
    bytes: impl AsRef<[u8]>,
    set: &[(&str, &str)],
) -> (TempDir, Result<ConfigManager>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let set = set.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
    let manager = ConfigManager::new(&Options {
        config: Some(folder.path().join(name)),
        set,
        ..Options::default()
    });
    (folder, manager)
}

fn read(bytes: impl AsRef<[u8]>, set: &[(&str, &str)]) -> Result<Config, String> {
    let (folder, manager) = open("c.toml", bytes, set);
    let config = manager.and_then(|mut manager| manager.config(&catalog()));
    let prefix = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
    config.map_err(|error| format!("{error:#}").replace(&prefix, ""))
}

#[test]
fn the_shipped_configs_load_and_the_commented_defaults_are_the_defaults() {
    for file in BUILT_IN_CONFIGS.files() {
        read(file.contents(), &[]).unwrap();
    }
    let head = BUILT_IN.split("[window]").next().unwrap();
    let is_key = |line: &&str| line.split(' ').nth(1) == Some("=");
    let uncommented: Vec<_> =
        head.lines().map(|line| line.strip_prefix("# ").filter(is_key).unwrap_or(line)).collect();
    let (mut written, default) =
        (read(uncommented.join("\n"), &[]).unwrap(), read("", &[]).unwrap());
    let catalog = catalog();
    for (values, parameters) in [
        (&written.settings.show, &catalog.show_parameters),
        (&written.settings.material("classic"), &catalog.algorithms[0].parameters),
    ] {
        assert!(
            !values.is_empty()
                && parameters.iter().all(|parameter| parameter.value(values) == parameter.default)
        );
    }
    (written.settings.show, written.settings.algorithms, written.glsl) = Default::default();
    assert_eq!(written, default);
}

#[test]
fn the_manual_lists_every_key_and_parameter() {
    let page = include_str!("../../../docs/configuration.md");
    let is_table = |key: &&&str| {
        ["algorithms", "show"].contains(key) || KEYS.iter().any(|(table, _)| table == *key)
    };
    for (table, keys) in KEYS {
        for key in keys.iter().filter(|key| !is_table(key)) {
            let row = format!("| `{}` |", format!("{table}.{key}").trim_start_matches('.'));
            assert!(page.contains(&row), "{row}");
        }
    }
    let catalog = catalog();
    let tables =
        catalog.algorithms.iter().map(|algorithm| (algorithm.name.as_str(), &algorithm.parameters));
    for (table, parameters) in tables.chain([("show", &catalog.show_parameters)]) {
        for crate::Parameter { name, default, range, .. } in parameters {
            let row =
                format!("{table}.{name}` | {default} | {} to {} |", range.start(), range.end());
            assert!(page.contains(&row), "{row}");
        }
    }
}

#[test]
fn text_as_people_save_it_reads_like_clean_text() {
    let clean = read(
        "algorithm = \"toy\"\nspeed = 2.0\nedges = \"absorb\"\n[window]\nsize = [1920, 1080]\n[resolution]\ncells = 90",
        &[],
    );
    let typed = "algorithm = \"Toy\" # 水面\r\nspeed = 2\r\nedges = 'ABSORB'\r\n[window]\r\nsize = \"1920X1080\"\r\n[resolution]\r\ncells = 90.0";
    let utf16: Vec<_> =
        format!("\u{feff}{typed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        format!("\u{feff}{typed}").into_bytes(),
        utf16,
        [b"# \xbd\xf5\xc0\xf0\n", typed.as_bytes()].concat(),
    ] {
        assert_eq!(read(bytes, &[]).unwrap(), *clean.as_ref().unwrap());
    }
}

#[test]
fn a_fault_names_its_line_and_what_would_work() {
    let cases = [
        (
            "\n[algorithms.Classic]\naten = 0.9",
            "c.toml:3: `aten` is not a parameter of classic; did you mean `atten`?",
        ),
        ("\n\nsped = 1", "c.toml:3: `sped` is not a config key; did you mean `speed`?"),
        (
            "[rain]\nspeed = 1",
            "c.toml:2: `speed` is not a key of [rain]; it belongs above the first [table]",
        ),
        (
            "[show]\n\ndistortion = 2",
            "c.toml:3: `show.distortion` is 2, out of range; it must be from 0 to 1",
        ),
        (
            "resolution.cells = -5",
            "c.toml:1: `resolution.cells` is -5, out of range; it must be from 8 to 4096",
        ),
        (
            "[[scenes]]\nsource = 'a'\n[[scenes]]\nsource = 'b'\nalgorithm = 'tyo'",
            "c.toml:5: `tyo` is not an algorithm",
        ),
        ("\n[[scenes]]\nfit = 'cover'", "c.toml:2: `scenes.0.source`: every scene needs one"),
        ("script = [\n{drop = [1]}]", "c.toml:2: `script.0.drop`: it must be 2 values in brackets"),
        ("speed = nan", "c.toml:1: `speed`: it must be a finite number"),
        ("\nspeed = 1,5", "c.toml:2: this number has a comma in it; write decimals with a point"),
        (
            "[[script]]\ndrop = [0,3, 0,4]",
            "c.toml:2: `script.0.drop`: it must be 2 values in brackets, each a finite number; write decimals with a point",
        ),
        (r#"glsl = "C:\Users\me""#, "c.toml:1: a backslash in double quotes"),
        (r#"glsl = "C:\new""#, "c.toml:1: `glsl`: a backslash in double quotes"),
        (
            "rain.rate = 1e9",
            "c.toml:1: `rain.rate` is 1000000000, out of range; it must be from 0 to 10000",
        ),
    ];
    for (text, start) in cases {
        let error = read(text, &[]).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
    assert!(
        read("", &[("speed", "1,5")])
            .unwrap_err()
            .starts_with("--set speed: `speed`: it must be a finite number; write decimals")
    );
    assert!(read("speed = 1", &[("speed.x", "1")]).unwrap_err().starts_with("--set speed.x: "));
    assert!(
        read("[show]\nlight = 9", &[("show.distortion", "0")])
            .unwrap_err()
            .starts_with("c.toml:2: ")
    );
}

#[test]
fn set_wins_over_the_file_and_its_paths_are_the_shells() {
    let text = "[algorithms.Toy]\natten = 0.9\nreach = 0.5\n[[scenes]]\nsource = 'a.png'";
    let config = read(
        text,
        &[("algorithms.toy.atten", "0.95"), ("scenes.0.mask", "m.png"), ("tuio.listen", "3333")],
    )
    .unwrap();
    assert_eq!(
        config.settings.material("toy"),
        [("atten".to_owned(), 0.95), ("reach".to_owned(), 0.5)].into()
    );
    let paths: Vec<_> = config.scenes[0].paths().collect();
    assert!(paths[0].is_absolute() && paths[1] == Path::new("m.png"));
    assert_eq!(config.tuio.unwrap().listen.to_string(), "127.0.0.1:3333");
}

const INI: &[u8] = b"[SCENES]\r\nSCENE1=\xbd\xf5\\x&a.jpg\r\nstray line\r\n[SET]\r\n; PR_WIDTH=800\r\nsR_WIDTH=1\r\nsR_WIDTH=2\r\nPR_WIDTH=1600\r\npr_height = 900 ; px\r\n";

#[test]
fn a_unity_ini_gives_the_window_size_and_is_never_rewritten() {
    for name in ["customConfig.ini", "customConfig.txt"] {
        let (folder, manager) = open(name, INI, &[]);
        let mut manager = manager.unwrap();
        manager.tweak("speed", 2.0);
        assert_eq!(manager.save().unwrap(), folder.path().join(format!("{name}.toml")));
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), INI);
        let config = manager.config(&catalog()).unwrap();
        assert_eq!((config.window.size, config.settings.speed), (Some([1600, 900]), 2.0));
    }
}

#[test]
fn saving_keeps_comments_order_line_ends_and_edits_made_meanwhile() {
    let text =
        "\u{feff}# top\r\nspeed = 1.0   # why\r\n\r\n[show]\r\n# about light\r\nlight = 1\r\n";
    let (folder, manager) = open("c.toml", text, &[]);
    let (mut manager, path) = (manager.unwrap(), folder.path().join("c.toml"));
    manager.tweak("speed", 0.5);
    manager.tweak("algorithms.toy.atten", 0.9);
    let edited = text.replace("light = 1", "light = 2");
    fs::write(&path, &edited).unwrap();
    manager.save().unwrap();
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        edited.replace("1.0", "0.5") + "\r\n[algorithms.toy]\r\natten = 0.9\r\n"
    );

    for unsaveable in [&b"speed = "[..], b"# \xe9\n"] {
        fs::write(&path, unsaveable).unwrap();
        assert!(manager.save().is_err());
        assert_eq!(fs::read(&path).unwrap(), unsaveable);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_edit_in_the_file_wins_over_a_tweak_of_that_key_alone() {
    let (folder, manager) = open("c.toml", "speed = 1", &[]);
    let mut manager = manager.unwrap();
    manager.tweak("speed", 2.0);
    manager.tweak("algorithm", "toy");
    fs::write(folder.path().join("c.toml"), "speed = 3").unwrap();
    let settings = manager.reread().unwrap().config(&catalog()).unwrap().settings;
    assert_eq!((settings.speed, settings.algorithm.as_str()), (3.0, "toy"));
}

#[test]
fn a_new_table_goes_below_the_shipped_configs_comments() {
    let (_folder, manager) = open("c.toml", BUILT_IN, &[]);
    let mut manager = manager.unwrap();
    manager.tweak("algorithms.toy.atten", 0.9);
    manager.save().unwrap();
    assert_eq!(manager.text(), format!("{BUILT_IN}\n[algorithms.toy]\natten = 0.9\n"));
}

#[test]
fn saving_writes_an_algorithm_only_if_the_user_chose_it() {
    let text = "algorithm = \"classic\"\n[[scenes]]\nsource = 'a'\nalgorithm = \"toy\"\n";
    let (_folder, manager) = open("c.toml", text, &[]);
    let mut manager = manager.unwrap();
    manager.use_scenes_algorithm("toy");
    for (chosen, expected) in [(None, "toy"), (Some("water"), "water")] {
        chosen.inspect(|&name| manager.tweak("algorithm", name));
        manager.give_algorithm_to_scene(0);
        manager.save().unwrap();
        assert_eq!(manager.text(), text.replace("toy", expected));
        assert_eq!(manager.config(&catalog()).unwrap().settings.algorithm, expected);
    }
}
