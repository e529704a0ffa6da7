use std::fs;
use std::path::Path;

use anyhow::Result;
use oilwave::{Catalog, Shaders};
use tempfile::TempDir;

use super::error::known_keys;
use super::file::BUILT_IN;
use super::*;

fn catalog() -> Catalog {
    Catalog::new(&Shaders::built_in())
}

fn text_of(manager: &ConfigManager) -> String {
    fs::read_to_string(manager.path().unwrap()).unwrap()
}

fn open(
    name: &str,
    bytes: impl AsRef<[u8]>,
    set: &[(&str, &str)],
) -> (TempDir, Result<ConfigManager>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let set = set.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
    let manager = ConfigManager::new(
        &[],
        &Options { config: Some(folder.path().join(name)), set, ..Options::default() },
    );
    (folder, manager)
}

fn read(bytes: impl AsRef<[u8]>, set: &[(&str, &str)]) -> Result<Config, String> {
    let (folder, manager) = open("c.toml", bytes, set);
    let config = manager.and_then(|mut manager| manager.config(&catalog(), Misfits::Refuse));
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
    let settings = written.settings();
    for (values, parameters) in [
        (settings.look_values("clear"), catalog.look_parameters("clear").unwrap()),
        (settings.values_of_thing("koi"), catalog.thing_parameters("koi").unwrap()),
        (settings.material("classic"), catalog.algorithm_parameters("classic").unwrap()),
    ] {
        assert!(
            !values.is_empty()
                && parameters.values(&values) == parameters.values(&Default::default())
        );
    }
    (written.looks, written.algorithms, written.things, written.presets, written.glsl) =
        Default::default();
    assert_eq!(written, default);
}

#[test]
fn the_manual_lists_every_key_and_parameter() {
    let page = include_str!("../../../docs/configuration.md");
    for top in known_keys(None).into_iter().filter(|key| {
        !["algorithms", "show", "looks", "things", "presets", "scene_parameters"]
            .contains(&key.as_str())
    }) {
        let keys: Vec<_> =
            known_keys(Some(&top)).iter().map(|key| format!("{top}.{key}")).collect();
        for key in if keys.is_empty() { vec![top] } else { keys } {
            assert!(page.contains(&format!("| `{key}` |")), "{key}");
        }
    }
    let catalog = catalog();
    let tables = catalog.algorithms().map(|name| (name, catalog.algorithm_parameters(name)));
    let tables = tables.chain(catalog.things().map(|name| (name, catalog.thing_parameters(name))));
    for (table, parameters) in
        tables.chain(catalog.looks().map(|name| (name, catalog.look_parameters(name))))
    {
        for oilwave::Parameter { name, default, range, .. } in &parameters.unwrap().numbers {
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
        ("resolution.cells = -5", "c.toml:1: `resolution.cells` is -5, out of range"),
        (
            "[[scenes]]\nsource = 'a'\n[[scenes]]\nsource = 'b'\nalgorithm = 'tyo'",
            "c.toml:5: `tyo` is not an algorithm",
        ),
        ("\n[[scenes]]\nfit = 'cover'", "c.toml:2: `scenes.0.source`: every entry needs one"),
        ("script = [\n{drop = [1]}]", "c.toml:2: `script.0.drop`: it must be 2 values in brackets"),
        ("speed = nan", "c.toml:1: `speed` is NaN, out of range"),
        ("\nspeed = 1,5", "c.toml:2: this number has a comma in it; write decimals with a point"),
        (
            "[[script]]\ndrop = [0,3, 0,4]",
            "c.toml:2: `script.0.drop`: it must be 2 values in brackets, each a finite number; write decimals with a point",
        ),
        ("[[rain]]\nrate = 1", "c.toml:1: `rain`: it must be a table: [rain] above its keys"),
        (
            "[scenes]\nsource = 'a'",
            "c.toml:1: `scenes`: it must be a list: [[scenes]] above each entry",
        ),
        ("rate = 1", "c.toml:1: `rate` is not a config key; it belongs under [rain]"),
        (
            "[[scenes]]\nsorce = 'a'",
            "c.toml:2: `sorce` is not a key of [scenes]; did you mean `source`?",
        ),
        (
            "window.span = 'yes'",
            "c.toml:1: `window.span`: it must be true or false, with no quotes",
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
            .starts_with("--set speed: `speed`: it must be a number; write decimals")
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
        config.algorithms["Toy"],
        [("atten".to_owned(), 0.95), ("reach".to_owned(), 0.5)].into()
    );
    let paths: Vec<_> = config.scenes[0].paths().collect();
    assert!(paths[0].is_absolute() && paths[1] == Path::new("m.png"));
    assert_eq!(config.tuio.listen.unwrap().to_string(), "127.0.0.1:3333");
}

#[test]
fn set_reaches_a_scene_of_the_command_line_and_the_files_entries_do_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c.toml");
    fs::write(&path, "[[scenes]]\nsource = 'a.png'\nmask = 'm.png'").unwrap();
    let read = |key: &str| {
        let set = vec![(key.to_owned(), "0.5".to_owned())];
        let options = Options { config: Some(path.clone()), set, ..Options::default() };
        ConfigManager::new(&["b.png".into(), "c.glsl".into()], &options)?
            .config(&catalog(), Misfits::Refuse)
    };
    let scenes = read("scenes.1.scale").unwrap().scenes;
    let found: Vec<_> =
        scenes.iter().map(|it| (it.paths().collect::<Vec<_>>(), it.scale)).collect();
    assert_eq!(found, [(vec![Path::new("b.png")], None), (vec![Path::new("c.glsl")], Some(0.5))]);
    assert!(read("scenes.2.scale").unwrap_err().to_string().contains("no such place"));
}

const INI: &[u8] = b"[SCENES]\r\nSCENE1=\xbd\xf5\\x&a.jpg\r\nstray line\r\n[SET]\r\n; PR_WIDTH=800\r\nsR_WIDTH=1\r\nsR_WIDTH=2\r\nPR_WIDTH=1600\r\npr_height = 900 ; px\r\n";

#[test]
fn a_unity_ini_gives_the_window_size_and_is_never_rewritten() {
    for name in ["customConfig.ini", "customConfig.txt"] {
        let (folder, manager) = open(name, INI, &[]);
        let mut manager = manager.unwrap();
        manager.layers.set(Layer::User, Key::parse("speed"), 2.0.into());
        assert_eq!(
            manager.save(&SceneConfig::default()).unwrap(),
            folder.path().join(format!("{name}.toml"))
        );
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), INI);
        let config = manager.config(&catalog(), Misfits::Refuse).unwrap();
        assert_eq!((config.window.size, config.speed), (Some([1600, 900]), 2.0));
    }
}

#[test]
fn saving_keeps_comments_order_line_ends_and_edits_made_meanwhile() {
    let text =
        "\u{feff}# top\r\nspeed = 1.0   # why\r\n\r\n[show]\r\n# about light\r\nlight = 1\r\n";
    let (folder, manager) = open("c.toml", text, &[]);
    let (mut manager, path) = (manager.unwrap(), folder.path().join("c.toml"));
    manager.layers.set(Layer::User, Key::parse("speed"), 0.5.into());
    manager.layers.set(Layer::User, Key::parse("algorithms.toy.atten"), 0.9.into());
    let edited = text.replace("light = 1", "light = 2");
    fs::write(&path, &edited).unwrap();
    manager.save(&SceneConfig::default()).unwrap();
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        edited.replace("1.0", "0.5") + "\r\n[algorithms.toy]\r\natten = 0.9\r\n"
    );

    for unsaveable in [&b"speed = "[..], b"# \xe9\n"] {
        fs::write(&path, unsaveable).unwrap();
        assert!(manager.save(&SceneConfig::default()).is_err());
        assert_eq!(fs::read(&path).unwrap(), unsaveable);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn an_edit_in_the_file_wins_over_a_tweak_of_that_key_alone() {
    let (folder, manager) = open("c.toml", "speed = 1", &[]);
    let mut manager = manager.unwrap();
    manager.layers.set(Layer::User, Key::parse("speed"), 2.0.into());
    manager.layers.set(Layer::User, Key::parse("algorithm"), "toy".into());
    fs::write(folder.path().join("c.toml"), "speed = 3").unwrap();
    let settings = manager.reread().unwrap().config(&catalog(), Misfits::Refuse).unwrap();
    assert_eq!((settings.speed, settings.algorithm.as_str()), (3.0, "toy"));
}

#[test]
fn a_new_table_goes_below_the_shipped_configs_comments() {
    let shipped = BUILT_IN.replace("../glsl", ".");
    let (_folder, manager) = open("c.toml", &shipped, &[]);
    let mut manager = manager.unwrap();
    manager.layers.set(Layer::User, Key::parse("algorithms.toy.atten"), 0.9.into());
    manager.save(&SceneConfig::default()).unwrap();
    assert_eq!(text_of(&manager), format!("{shipped}\n[algorithms.toy]\natten = 0.9\n"));
}

#[test]
fn saving_writes_an_algorithm_only_if_the_user_chose_it() {
    let text = "algorithm = \"classic\"\n[[scenes]]\nsource = 'a'\nalgorithm = \"toy\"\n";
    let (_folder, manager) = open("c.toml", text, &[]);
    let mut manager = manager.unwrap();
    let scene = manager.config(&catalog(), Misfits::Refuse).unwrap().scenes.remove(0);
    manager.layers.enter_scene(&scene, true);
    for (chosen, expected) in [(None, "toy"), (Some("water"), "water")] {
        chosen
            .inspect(|&name| manager.layers.set(Layer::User, Key::parse("algorithm"), name.into()));
        manager.save(&scene).unwrap();
        assert_eq!(text_of(&manager), text.replace("toy", expected));
        assert_eq!(manager.config(&catalog(), Misfits::Refuse).unwrap().algorithm, expected);
    }
}

#[test]
fn a_saved_value_stays_though_the_command_line_set_its_whole_table() {
    let (_folder, manager) = open("c.toml", "", &[("rain", "{rate=5}")]);
    let mut manager = manager.unwrap();
    manager.layers.set(Layer::User, Key::parse("rain.rate"), 9.into());
    manager.save(&SceneConfig::default()).unwrap();
    assert_eq!(
        manager.reread().unwrap().config(&catalog(), Misfits::Refuse).unwrap().rain.rate,
        9.0
    );
}

#[test]
fn what_is_saved_loads_by_itself_whatever_the_algorithm_is_called() {
    let shaders = tempfile::tempdir().unwrap();
    fs::create_dir(shaders.path().join("algorithms")).unwrap();
    fs::write(
        shaders.path().join("algorithms/jelly.v2.glsl"),
        "float spread(float h, float p) { return h; }",
    )
    .unwrap();
    let (_folder, manager) = open("c.toml", "", &[("glsl", shaders.path().to_str().unwrap())]);
    let mut manager = manager.unwrap();
    manager.layers.set(Layer::User, Key::new(&["algorithms", "jelly.v2", "radius"]), 0.1.into());
    let config = Some(manager.save(&SceneConfig::default()).unwrap());
    let mut alone = ConfigManager::new(&[], &Options { config, ..Options::default() }).unwrap();
    let catalog = Catalog::new(&alone.shaders().unwrap());
    assert_eq!(
        alone.config(&catalog, Misfits::Refuse).unwrap().algorithms["jelly.v2"]["radius"],
        0.1
    );

    let saved = text_of(&manager);
    manager.layers.set(Layer::User, Key::new(&["speed"]), 99.into());
    assert!(manager.save(&SceneConfig::default()).is_err() && text_of(&manager) == saved);
}
