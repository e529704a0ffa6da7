//! A real X server, the real program on it, and their pixels.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use image::RgbImage;

use crate::common::*;

pub const SIZE: [u32; 2] = [480, 270];
pub const BLUE: [u8; 3] = [60, 110, 160];
pub const GREEN: [u8; 3] = [40, 160, 70];

/// The water runs in real time, so the tests must not starve each other.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

pub struct Desktop {
    /// The program, and any helpers.
    programs: Vec<Running>,
    pub server: Running,
    pub display: String,
    pub folder: Folder,
    pub window: String,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn new() -> Self {
        Self::on(Folder::new(), "Xvfb", "-screen 0 1024x768x24 -dpi 96")
    }

    /// Starts `server`, and writes a blue and a green scene with a config that names them.
    pub fn on(folder: Folder, server: &str, arguments: &str) -> Self {
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let mut command =
            folder.command(server, &format!("-displayfd 1 -nolisten tcp -noreset {arguments}"));
        let mut server = Running(
            command
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("scripts/test installs the X servers"),
        );
        let number = BufReader::new(server.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .expect("the X server starts")
            .unwrap();
        folder.save("blue.png", &plain(SIZE, BLUE));
        folder.save("green.png", &plain(SIZE, GREEN));
        folder.write("glsl/algorithms/.keep", "");
        let desktop = Self {
            programs: Vec::new(),
            server,
            display: format!(":{number}"),
            folder,
            window: String::new(),
            _turn,
        };
        desktop.configure("");
        desktop
    }

    /// Writes the config, with `lines` at its top.
    pub fn configure(&self, lines: &str) {
        let scenes = "scenes = [{ source = '../blue.png' }, { source = '../green.png' }]";
        let rest =
            format!("glsl = '../glsl'\nresolution.cells = 135\nwindow.hints = false\n{scenes}\n");
        self.folder.write("config/oilwave.toml", format!("{lines}\n{rest}"));
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = self.folder.command(program, arguments);
        command.env("DISPLAY", &self.display);
        command
    }

    pub fn oilwave(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_oilwave"), arguments)
    }

    pub fn run(&self, program: &str, arguments: &str) -> String {
        String::from_utf8(succeed(&mut self.command(program, arguments))).unwrap().trim().to_owned()
    }

    pub fn start(&mut self, command: &mut Command) {
        let log = std::fs::File::create(self.folder.path("log")).unwrap();
        self.programs.push(Running(command.stderr(log).spawn().unwrap()));
    }

    pub fn start_window_manager(&mut self) {
        self.start(
            self.command("openbox", "--sm-disable --startup")
                .arg("touch managed")
                .env("HOME", self.folder.path("")),
        );
        wait_until("openbox runs", || self.folder.path("managed").exists());
    }

    /// Starts `command`, and waits for a window whose title or class matches.
    pub fn open_with(&mut self, command: &mut Command, title: &str) {
        self.start(command);
        let mut found = Vec::new();
        wait_until("the window opens", || {
            assert!(self.program().0.try_wait().unwrap().is_none(), "{}", self.log());
            found = self
                .command("xdotool", "search --onlyvisible --name --class")
                .arg(title)
                .output()
                .unwrap()
                .stdout;
            !found.is_empty()
        });
        self.window = String::from_utf8(found).unwrap().trim().to_owned();
        self.xdotool("windowfocus WINDOW");
    }

    pub fn open(&mut self, arguments: &str) {
        self.open_with(
            &mut self.oilwave(&format!("--set window.size=480x270 {arguments}")),
            "^oilwave -",
        );
    }

    pub fn program(&mut self) -> &mut Running {
        self.programs.last_mut().unwrap()
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&self.folder.read("log")).into_owned()
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        self.run("xdotool", &arguments.replace("WINDOW", &self.window))
    }

    pub fn click(&self, [x, y]: [u32; 2]) {
        self.xdotool(&format!("mousemove --window WINDOW {x} {y} click 1"));
    }

    /// Saves as many editors do: to another name, and then over the file.
    pub fn save_by_rename(&self, name: &str, text: &str) {
        self.folder.write(&format!("{name}.new"), text);
        std::fs::rename(self.folder.path(&format!("{name}.new")), self.folder.path(name)).unwrap();
    }

    /// What the window shows; nothing, while it is being moved or hidden.
    pub fn pixels(&self) -> RgbImage {
        let dump = self
            .command("xwd", &format!("-silent -nobdrs -id {}", self.window))
            .output()
            .unwrap()
            .stdout;
        if dump.len() < 100 {
            return RgbImage::default();
        }
        let field = |index: usize| u32::from_be_bytes(dump[index * 4..][..4].try_into().unwrap());
        let (start, bytes, stride) = (field(0) + field(19) * 12, field(11) / 8, field(12));
        RgbImage::from_fn(field(4), field(5), |x, y| {
            [2, 1, 0]
                .map(|channel| dump[(start + y * stride + x * bytes + channel) as usize])
                .into()
        })
    }

    #[track_caller]
    pub fn expect(&self, what: &str, holds: impl Fn(&RgbImage) -> bool) {
        wait_until(what, || {
            Some(self.pixels()).is_some_and(|pixels| !pixels.is_empty() && holds(&pixels))
        });
    }

    #[track_caller]
    pub fn expect_plain(&self, color: [u8; 3]) {
        self.expect(&format!("the window is all {color:?}"), |pixels| {
            pixels.pixels().all(|pixel| pixel.0 == color)
        });
    }

    #[track_caller]
    pub fn expect_title(&self, words: &str) {
        wait_until(words, || self.xdotool("getwindowname WINDOW").contains(words));
    }

    #[track_caller]
    pub fn expect_log(&self, words: &str) {
        wait_until(words, || self.log().contains(words));
    }

    /// Waits until the program has slept through a whole half second, which it does only if it
    /// draws no frames.
    #[track_caller]
    pub fn expect_sleep(&mut self) {
        let status = format!("/proc/{}/status", self.program().0.id());
        let wakings = || {
            std::fs::read_to_string(&status)
                .unwrap()
                .lines()
                .filter(|line| line.contains("ctxt_switches"))
                .collect::<String>()
        };
        wait_until("the program sleeps", || {
            let before = wakings();
            std::thread::sleep(std::time::Duration::from_millis(500));
            wakings() == before
        });
    }
}

/// Whether the water over a plain scene of `color` moves within 12 pixels of `at`.
pub fn ripples(pixels: &RgbImage, [x, y]: [u32; 2], color: [u8; 3]) -> bool {
    let around = (x - 12..x + 12).flat_map(|x| (y - 12..y + 12).map(move |y| (x, y)));
    around
        .filter_map(|(x, y)| pixels.get_pixel_checked(x, y))
        .any(|pixel| !is_near(pixel.0, color, 8))
}

pub fn constant_shader([red, green, blue]: [u8; 3]) -> String {
    format!(
        "#version 330 core\nout vec4 color;\nvoid main() {{ color = vec4({red}, {green}, {blue}, 255) / 255.0; }}\n"
    )
}
