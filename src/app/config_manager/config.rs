//! What a config holds, with the defaults and ranges of the program's own keys.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use super::table::{Result, Table};
use crate::app::input::{Cue, RainConfig, TuioConfig};
use crate::app::scene::{Fit, SceneConfig};
use crate::rect::Size;
use crate::settings::{Edges, Resolution, Settings};
use crate::shader::Catalog;

pub(super) const MAX_CUES: usize = 50_000;
/// A stroke may start well off the surface, but further out a position must be in pixels.
const FURTHEST_POSITION: f32 = 4.0;
const A_YEAR: f64 = 31_536_000.0;

/// Every table that has fixed keys, and those keys.
pub(super) const KEYS: [(&str, &[&str]); 9] = [
    (
        "",
        &[
            "algorithm",
            "speed",
            "edges",
            "seed",
            "glsl",
            "background",
            "resolution",
            "algorithms",
            "show",
            "input",
            "rain",
            "window",
            "slideshow",
            "tuio",
            "scenes",
            "script",
        ],
    ),
    ("resolution", &["cells", "max_cells"]),
    ("input", &["splash", "wake", "pointer", "hover"]),
    ("rain", &["rate", "weight", "idle"]),
    ("window", &["size", "position", "fullscreen", "monitor", "span", "cursor", "hints"]),
    ("slideshow", &["seconds", "fade"]),
    ("tuio", &["listen", "area", "flip_x", "flip_y", "swap_axes", "timeout"]),
    ("scenes", &["source", "fit", "algorithm", "mask"]),
    ("script", &["at", "drop", "stroke", "seconds", "weight"]),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub settings: Settings,
    pub seed: u64,
    pub glsl: Option<PathBuf>,
    pub background: [u8; 3],
    pub input: InputConfig,
    pub rain: RainConfig,
    pub window: WindowConfig,
    pub slideshow: SlideshowConfig,
    pub tuio: Option<TuioConfig>,
    pub scenes: Vec<SceneConfig>,
    pub script: Option<Vec<Cue>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputConfig {
    pub pointer: bool,
    pub hover: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WindowConfig {
    /// In pixels. Without it, the window is [`Self::DEFAULT_SIZE`] times the desktop's scale.
    pub size: Option<Size>,
    pub position: Option<[i32; 2]>,
    pub fullscreen: bool,
    /// A number from 1, or a name.
    pub monitor: Option<String>,
    pub span: bool,
    pub cursor: bool,
    pub hints: bool,
}

impl WindowConfig {
    pub const DEFAULT_SIZE: Size = [1280, 720];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlideshowConfig {
    /// How long each scene stays; 0 is for ever.
    pub seconds: f64,
    pub fade: f64,
}

impl Config {
    pub(super) fn read(top: &Table) -> Result<Self> {
        let (input, rain, slideshow) =
            (top.table("input")?, top.table("rain")?, top.table("slideshow")?);
        let scenes = top.tables("scenes")?.unwrap_or_default();
        Ok(Self {
            settings: settings(top, &input)?,
            seed: top.get::<i64>("seed")?.unwrap_or(0) as u64,
            glsl: top.file("glsl")?,
            background: top.parsed("background", color)?.unwrap_or_default(),
            input: InputConfig {
                pointer: input.get("pointer")?.unwrap_or(true),
                hover: input.get("hover")?.unwrap_or(false),
            },
            rain: RainConfig {
                rate: rain.within("rate", RainConfig::RATE)?.unwrap_or(0.0),
                weight: rain.within("weight", 0.0..=10.0)?.unwrap_or(1.0),
                idle: rain.within("idle", 0.0..=A_YEAR)?.unwrap_or(0.0),
            },
            window: window(&top.table("window")?)?,
            slideshow: SlideshowConfig {
                seconds: slideshow.within("seconds", 0.0..=A_YEAR)?.unwrap_or(0.0),
                fade: slideshow.within("fade", 0.0..=60.0)?.unwrap_or(1.5),
            },
            tuio: tuio(&top.table("tuio")?)?,
            scenes: scenes.iter().enumerate().map(scene).collect::<Result<_>>()?,
            script: script(top)?,
        })
    }

    /// Checks the names and values that the shaders define.
    pub(super) fn check(&self, catalog: &Catalog) -> Result<()> {
        catalog.check(&self.settings)?;
        for (index, scene) in self.scenes.iter().enumerate() {
            if let Some(name) = &scene.algorithm {
                catalog.algorithm(&format!("scenes.{index}.algorithm"), name)?;
            }
        }
        Ok(())
    }
}

fn settings(top: &Table, input: &Table) -> Result<Settings> {
    let default = Settings::default();
    let (resolution, materials) = (top.table("resolution")?, top.table("algorithms")?);
    let material = |name: &str| Ok((name.to_owned(), materials.table(name)?.numbers()?));
    let edges = Edges::ALL.map(|edges| (edges.name(), edges));
    Ok(Settings {
        algorithm: top
            .get::<String>("algorithm")?
            .map_or(default.algorithm, |name| name.to_lowercase()),
        speed: top.get("speed")?.unwrap_or(default.speed),
        edges: top.choice("edges", &edges)?.unwrap_or(default.edges),
        resolution: Resolution {
            cells: resolution
                .whole("cells", Resolution::CELLS)?
                .unwrap_or(default.resolution.cells),
            max_cells: resolution
                .whole("max_cells", Resolution::MAX_CELLS)?
                .unwrap_or(default.resolution.max_cells),
        },
        splash: input.get("splash")?.unwrap_or(default.splash),
        wake: input.get("wake")?.unwrap_or(default.wake),
        algorithms: materials.names().map(material).collect::<Result<_>>()?,
        show: top.table("show")?.numbers()?,
    })
}

fn window(table: &Table) -> Result<WindowConfig> {
    let size = match table.get::<[u32; 2]>("size") {
        Ok(size) => size.map(check_size).transpose().map_err(|why| table.problem("size", why))?,
        Err(error) if table.get::<String>("size").is_err() => return Err(error),
        Err(_) => table.parsed("size", parse_size)?,
    };
    let number = table.get::<u32>("monitor").map(|number| number.map(|number| number.to_string()));
    let position = table.get::<[i16; 2]>("position")?;
    Ok(WindowConfig {
        size,
        position: position.map(|position| position.map(i32::from)),
        fullscreen: table.get("fullscreen")?.unwrap_or(false),
        monitor: number.or_else(|_| table.get("monitor"))?,
        span: table.get("span")?.unwrap_or(false),
        cursor: table.get("cursor")?.unwrap_or(true),
        hints: table.get("hints")?.unwrap_or(true),
    })
}

fn tuio(table: &Table) -> Result<Option<TuioConfig>> {
    let listen = match table.get::<u16>("listen") {
        Ok(port) => port.map(|port| (Ipv4Addr::LOCALHOST, port).into()),
        Err(error) if table.get::<String>("listen").is_err() => return Err(error),
        Err(_) => table.parsed("listen", address)?,
    };
    let area = table.get("area")?.unwrap_or([0.0, 0.0, 1.0, 1.0]);
    let flips = [table.get("flip_x")?.unwrap_or(false), table.get("flip_y")?.unwrap_or(false)];
    let swap_axes = table.get("swap_axes")?.unwrap_or(false);
    let timeout = table.within("timeout", 0.0..=A_YEAR)?.unwrap_or(3.0);
    Ok(listen.map(|listen| TuioConfig { listen, area, flips, swap_axes, timeout }))
}

fn scene((index, table): (usize, &Table)) -> Result<SceneConfig> {
    let fits = [("cover", Fit::Cover), ("contain", Fit::Contain), ("stretch", Fit::Stretch)];
    Ok(SceneConfig {
        source: table
            .location("source")?
            .ok_or_else(|| table.problem("source", "every scene needs one"))?,
        fit: table.choice("fit", &fits)?.unwrap_or_default(),
        algorithm: table.get("algorithm")?,
        mask: table.location("mask")?,
        entry: Some(index),
    })
}

fn script(top: &Table) -> Result<Option<Vec<Cue>>> {
    let Some(tables) = top.tables("script")? else { return Ok(None) };
    if tables.len() > MAX_CUES {
        return Err(
            top.problem("script", format!("it has more than the limit of {MAX_CUES} entries"))
        );
    }
    tables.iter().map(cue).collect::<Result<_>>().map(Some)
}

fn cue(table: &Table) -> Result<Cue> {
    let at = table.within("at", 0.0..=A_YEAR)?.unwrap_or(0.0);
    let weight = table.within("weight", -1000.0..=1000.0)?.unwrap_or(1.0);
    let seconds = table.within("seconds", 0.0..=A_YEAR)?;
    let (drop, stroke) = (table.get::<[f32; 2]>("drop")?, table.get::<Vec<[f32; 2]>>("stroke")?);
    let is_far = |position: &&[f32; 2]| position.iter().any(|at| at.abs() > FURTHEST_POSITION);
    if let Some([x, y]) = drop.iter().chain(stroke.iter().flatten()).find(is_far) {
        let why = format!(
            "[{x}, {y}] is far off the surface; a position is not in pixels, but runs from [0, 0] at the top left to [1, 1]"
        );
        return Err(table.problem(if drop.is_some() { "drop" } else { "stroke" }, why));
    }
    match (drop, stroke) {
        (Some(_), None) if seconds.is_some() => {
            Err(table.problem("seconds", "only a stroke takes time"))
        }
        (Some(position), None) => Ok(Cue::drop(at, position, weight)),
        (None, Some(path)) if !path.is_empty() => {
            Ok(Cue::stroke(at, path, seconds.unwrap_or(1.0), weight))
        }
        _ => Err(table
            .problem("drop", "each entry needs either `drop = [x, y]` or `stroke = [[x, y], …]`")),
    }
}

fn color(text: &str) -> Result<[u8; 3], String> {
    let color = egui::Color32::from_hex(text).map_err(|_| "write a colour like \"#102030\"")?;
    Ok([color.r(), color.g(), color.b()])
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let port = text.trim_start_matches("localhost").trim_start_matches(':').parse::<u16>();
    let address = port.map(|port| (Ipv4Addr::LOCALHOST, port).into()).or_else(|_| text.parse());
    address.map_err(|_| "write a port like 3333, or an address like \"0.0.0.0:3333\"".to_owned())
}

/// Parses `1920x1080`.
pub fn parse_size(text: &str) -> Result<Size, String> {
    let side = |side: &str| side.trim().parse::<u32>().ok();
    let size = text
        .split_once(['x', 'X', '×', '*'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    check_size(size.ok_or("write a size like 1920x1080")?)
}

/// Holds a window or an output to its limits.
pub fn check_size(size @ [width, height]: Size) -> Result<Size, String> {
    if size.iter().all(|side| (1..=32_767).contains(side)) && width * height <= 80_000_000 {
        return Ok(size);
    }
    Err(format!(
        "{width}x{height} is out of range; the limit is from 1 to 32767 pixels a side, and 80 million in all"
    ))
}
