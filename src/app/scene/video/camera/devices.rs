//! Asking ffmpeg which cameras there are, and what they can do, on each of the three systems.

use std::io::Write;

use anyhow::Result;

use super::modes::{Mode, WANTED_FPS};
use crate::app::config_manager::parse_size;
use crate::app::ffmpeg::{self, words};

/// Linux lists no rates. USB 2 carries about so many raw pixels a second.
const RAW_PIXELS_A_SECOND: f64 = 640.0 * 480.0 * 30.0;

/// `None` for a line that is about something else.
type ModesInLine = fn(&str) -> Option<Vec<Mode>>;

#[derive(Clone, Copy)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

pub struct Device {
    pub name: String,
    /// What follows `-i`.
    address: String,
    /// The best one; `None` if it lists none that is of use.
    pub mode: Option<Mode>,
}

pub struct Cameras<'a> {
    pub system: System,
    pub ffmpeg: &'a str,
}

impl Cameras<'_> {
    pub const HERE: Cameras<'static> = Cameras {
        system: if cfg!(windows) {
            System::Windows
        } else if cfg!(target_os = "macos") {
            System::MacOs
        } else {
            System::Linux
        },
        ffmpeg: "ffmpeg",
    };

    /// ffmpeg's name for the system's way to its cameras.
    fn format(&self) -> &'static str {
        ["v4l2", "avfoundation", "dshow"][self.system as usize]
    }

    fn ask(&self, options: &str, input: &str) -> Result<String> {
        let mut command = ffmpeg::command(self.ffmpeg);
        command.args(words(&format!("-v info -hide_banner -f {} {options} -i", self.format())));
        ffmpeg::listing(command.arg(input))
    }

    /// In the order of their numbers. Each is asked for its modes only when its turn comes.
    pub fn list(&self) -> Result<impl Iterator<Item = Device>> {
        let found = match self.system {
            System::Linux => linux_devices(&ffmpeg::listing(
                ffmpeg::command(self.ffmpeg).args(["-sources", "v4l2"]),
            )?),
            System::MacOs => mac_devices(&self.ask("-list_devices true", "")?),
            System::Windows => windows_devices(&self.ask("-list_devices true", "dummy")?),
        };
        Ok(found.into_iter().filter_map(|(name, address)| {
            let (options, modes_in): (_, ModesInLine) = match self.system {
                System::Linux => ("-list_formats all", linux_modes),
                // It lists its modes only to refuse one.
                System::MacOs => ("-video_size 1x1", mac_modes),
                System::Windows => ("-list_options true", windows_modes),
            };
            let listing = self.ask(options, &address).unwrap_or_default();
            let lines = Vec::from_iter(listing.lines().filter_map(modes_in));
            // Most cameras on Linux have a second device, which gives only facts about the pictures.
            let is_camera = !lines.is_empty() || !matches!(self.system, System::Linux);
            let mut mode = Mode::best(lines.into_iter().flatten());
            if let (System::Linux, Some(mode)) = (self.system, &mut mode) {
                // That rate was a guess. The driver gives the nearest that it has.
                mode.fps = WANTED_FPS;
            }
            is_camera.then_some(Device { name, address, mode })
        }))
    }

    /// The camera with this `number`. Numbers shift when one is unplugged, so once its `name` is
    /// known, only a camera of that name will do.
    pub fn find(&self, number: usize, name: Option<&str>) -> Result<Option<Device>> {
        let Some(name) = name else { return Ok(self.list()?.nth(number)) };
        let named = self.list()?.enumerate().filter(|(_, device)| device.name == name);
        Ok(named.min_by_key(|(at, _)| at.abs_diff(number)).map(|(_, device)| device))
    }

    /// The arguments that read `device`.
    pub fn input(&self, Device { address, mode, .. }: &Device) -> Vec<String> {
        let owned = |words: [&str; 2]| words.map(str::to_owned).to_vec();
        let mode = mode.as_ref().map(Mode::arguments).unwrap_or_default();
        [mode, owned(["-f", self.format()]), owned(["-i", address])].concat()
    }
}

/// `oilwave cameras`.
pub fn list_cameras() -> Result<()> {
    let describe = |(number, Device { name, mode, .. }): (usize, Device)| {
        let mode = mode.map(|it| {
            let [width, height] = it.size;
            format!("  {width}x{height} at {:.0} fps {}", it.fps, it.format_name())
        });
        format!(
            "camera:{number}  {}{}",
            name.replace(char::is_control, " "),
            mode.unwrap_or_default().trim_end()
        )
    };
    let lines = Vec::from_iter(Cameras::HERE.list()?.enumerate().map(describe));
    let text = if lines.is_empty() {
        "ffmpeg finds no camera that it may open.".to_owned()
    } else {
        lines.join("\n")
    };
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

/// From lines like `  /dev/video0 [Its name] (none)`, which come in any order.
fn linux_devices(listing: &str) -> Vec<(String, String)> {
    let device = |line: &str| {
        let (number, rest) = line.split_once("/dev/video")?.1.split_once(" [")?;
        Some((number.parse::<u32>().ok()?, rest.rsplit_once(']')?.0.to_owned()))
    };
    let sorted = std::collections::BTreeMap::from_iter(listing.lines().filter_map(device));
    sorted.into_iter().map(|(number, name)| (name, format!("/dev/video{number}"))).collect()
}

/// From a line like `Raw : yuyv422 : YUYV 4:2:2 : 640x480 1280x720`.
fn linux_modes(line: &str) -> Option<Vec<Mode>> {
    let (kind, rest) = line.split_once("] ")?.1.split_once(':')?;
    let is_raw = ["Compressed", "Raw"].iter().position(|it| *it == kind.trim())? == 1;
    let name = rest.split(':').next()?.trim();
    let sizes = rest.rsplit(':').next()?.split_whitespace().filter_map(|it| parse_size(it).ok());
    let mode = |size @ [width, height]: [u32; 2]| {
        let fps = if is_raw { RAW_PIXELS_A_SECOND / f64::from(width * height) } else { WANTED_FPS };
        Mode { size, fps: fps.min(WANTED_FPS), format: Some(("-input_format", name.to_owned())) }
    };
    Some(sizes.filter(|_| name != "Unsupported").map(mode).collect())
}

/// From lines like `[0] Its name`. The screens are listed after the cameras, as if they were some.
fn mac_devices(listing: &str) -> Vec<(String, String)> {
    let device = |line: &str| {
        let (number, name) = line.split_once("] [")?.1.split_once("] ")?;
        Some((name.trim().to_owned(), format!("{}:none", number.parse::<u32>().ok()?)))
    };
    let lines = listing.lines().take_while(|line| !line.contains("audio devices:"));
    lines.filter_map(device).filter(|(name, _)| !name.starts_with("Capture screen ")).collect()
}

/// From a line like `1280x720@[15.000000 30.000000]fps`. Only the highest rate can be asked for.
fn mac_modes(line: &str) -> Option<Vec<Mode>> {
    let (size, rates) = line.trim_end().strip_suffix("]fps")?.split_once("@[")?;
    let size = parse_size(size.rsplit(' ').next()?).ok()?;
    Some(vec![Mode { size, fps: rates.rsplit(' ').next()?.parse().ok()?, format: None }])
}

/// From names in quotes. Two cameras can share one, but not the alternative name below it.
/// Before version 5, ffmpeg lists them under a heading.
fn windows_devices(listing: &str) -> Vec<(String, String)> {
    let has_headings = listing.contains("DirectShow video devices");
    let (mut devices, mut is_camera) = (Vec::<(String, String)>::new(), false);
    for line in listing.lines().take_while(|line| !line.contains("DirectShow audio devices")) {
        let Some((before, (name, after))) =
            line.split_once('"').and_then(|(before, rest)| Some((before, rest.rsplit_once('"')?)))
        else {
            continue;
        };
        if !before.contains("Alternative name") {
            // A virtual camera may name no kind at all.
            is_camera = has_headings || after.contains("video") || after.contains("(none)");
            devices.extend(is_camera.then(|| (name.to_owned(), format!("video={name}"))));
        } else if let Some((_, address)) = devices.last_mut().filter(|_| is_camera) {
            *address = format!("video={name}");
        }
    }
    devices
}

/// From a line like `vcodec=mjpeg  min s=1280x720 fps=5 max s=1280x720 fps=30`.
fn windows_modes(line: &str) -> Option<Vec<Mode>> {
    let values =
        |key: &'static str| line.split_whitespace().filter_map(move |it| it.strip_prefix(key));
    let named = |key, option| Some((option, values(key).next()?.to_owned()));
    let format = named("vcodec=", "-vcodec").or(named("pixel_format=", "-pixel_format"))?;
    let rates = Vec::from_iter(values("fps=").filter_map(|it| it.parse::<f64>().ok()));
    let mut fps = WANTED_FPS.max(*rates.first()?).min(*rates.last()?);
    // A rate is listed to six digits. ffmpeg rounds it down to a count of 100 ns, which can be one
    // short of the camera's.
    let count = (1e7 / fps).floor();
    if rates.contains(&fps) && format!("{:.5e}", 1e7 / count) != format!("{fps:.5e}") {
        fps = 1e7 / (count + 1.5);
    }
    Some(vec![Mode {
        size: parse_size(values("s=").next_back()?).ok()?,
        fps,
        format: Some(format),
    }])
}
