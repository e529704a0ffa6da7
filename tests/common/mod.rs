//! Running the program in a folder of its own.

use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use image::RgbImage;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn save(&self, name: &str, picture: &RgbImage) {
        let mut file = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
        self.write(name, file.into_inner());
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::load_from_memory(&self.read(name)).unwrap().into_rgb8()
    }

    /// The grid's width, and its heights with the top row first.
    #[allow(dead_code)]
    pub fn heights(&self, name: &str) -> (usize, Vec<f32>) {
        let file = self.read(name);
        let [kind, size, scale, data] =
            file.splitn(4, |&byte| byte == b'\n').collect::<Vec<_>>()[..]
        else {
            panic!("no header")
        };
        assert_eq!((kind, scale), (&b"Pf"[..], &b"-1.0"[..]));
        let width: usize =
            String::from_utf8_lossy(size).split(' ').next().unwrap().parse().unwrap();
        (
            width,
            data.rchunks(width * 4)
                .flat_map(|row| row.as_chunks().0)
                .map(|bytes| f32::from_le_bytes(*bytes))
                .collect(),
        )
    }

    /// `program` in this folder with no display. `arguments` are split at spaces.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn oilwave(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_oilwave"), arguments)
    }

    pub fn ffmpeg(&self, arguments: &str) -> Vec<u8> {
        succeed(&mut self.command("ffmpeg", &format!("-v error -y {arguments}")))
    }
}

/// Runs `command`, and gives its standard output.
pub fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// `cargo test` builds the examples beside the program.
pub fn example(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_BIN_EXE_oilwave")).with_file_name("examples").join(name)
}

/// A child that ends with the test.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, signal: &str) {
        signal_process(self.0.id(), signal);
    }

    /// Waits for its end, and gives its exit code.
    pub fn code(&mut self) -> Option<i32> {
        wait_until("the program ends", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // X servers clean up after a polite request, and not after a kill.
        if self.0.try_wait().unwrap().is_none() {
            self.signal("TERM");
            let _ = self.0.wait();
        }
    }
}

pub fn signal_process(id: u32, signal: &str) {
    succeed(Command::new("sh").args(["-c", &format!("kill -{signal} {id}")]));
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(40), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn is_near(found: [u8; 3], expected: [u8; 3], levels: u8) -> bool {
    found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= levels)
}

pub fn plain([width, height]: [u32; 2], color: [u8; 3]) -> RgbImage {
    RgbImage::from_pixel(width, height, color.into())
}
