//! Running ffmpeg and ffprobe as child processes, with no shell.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow, ensure};

/// Exact conversions between RGB and YUV; the defaults shift flat colours by several levels.
pub const SCALE_FLAGS: &str = "flags=bicubic+accurate_rnd+full_chroma_int+full_chroma_inp";
const LOG_LINES: usize = 4;

/// `program`, quiet but for errors.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-v", "error"]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    command
}

/// Splits our own arguments; names never pass through here.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(' ')
}

/// A path that ffmpeg cannot take for an option or an address.
pub fn file(path: &Path) -> OsString {
    let mut name = OsString::from("file:");
    name.push(path);
    name
}

/// The arguments that read `path`. A playlist in it cannot reach the network either.
pub fn input(path: &Path) -> [OsString; 4] {
    ["-protocol_whitelist".into(), "file".into(), "-i".into(), file(path)]
}

/// Runs `command` to its end, and gives what it wrote and its last complaints.
pub fn output(command: &mut Command) -> Result<(Vec<u8>, String)> {
    let ((mut process, mut pipe), mut written) = (Process::start_reading(command)?, Vec::new());
    pipe.read_to_end(&mut written)?;
    Ok((written, process.wait()?))
}

/// All that `command` says. Asked for a list, ffmpeg may give it on either stream, and then fail.
pub fn listing(command: &mut Command) -> Result<String> {
    let said = spawn(command.stdout(Stdio::piped()))?.wait_with_output()?;
    Ok(String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into_owned())
}

fn spawn(command: &mut Command) -> Result<Child> {
    let program = command.get_program().to_string_lossy().into_owned();
    command.spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!(
            "this needs {program}, which is not on PATH; install ffmpeg \
             (sudo apt install ffmpeg, brew install ffmpeg, or winget install ffmpeg)"
        ),
        _ => anyhow!("cannot start {program}: {error}"),
    })
}

/// A running child, which is killed on drop.
pub struct Process {
    pub child: Child,
    program: String,
    log: Option<JoinHandle<String>>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let program = command.get_program().to_string_lossy().into_owned();
        let mut child = spawn(command)?;
        let log = child.stderr.take().map(|stderr| {
            std::thread::spawn(move || {
                let mut last = VecDeque::new();
                for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
                    last.push_back(String::from_utf8_lossy(&line).trim().to_owned());
                    // The first line tends to hold the cause, and the last ones what came of it.
                    if last.len() > 1 + LOG_LINES {
                        last.remove(1);
                    }
                }
                Vec::from(last).join("; ")
            })
        });
        Ok(Self { child, program, log })
    }

    /// Also gives its standard output.
    pub fn start_reading(command: &mut Command) -> Result<(Self, ChildStdout)> {
        let mut process = Self::start(command.stdout(Stdio::piped()))?;
        let pipe = process.child.stdout.take().context("no pipe")?;
        Ok((process, pipe))
    }

    /// Waits for its end, and gives its last complaints, which are the error if it failed.
    pub fn wait(&mut self) -> Result<String> {
        let status = self.child.wait()?;
        let log = self.log.take().and_then(|log| log.join().ok()).unwrap_or_default();
        // Before version 6, ffmpeg ends with status 0 when it cannot finish the file.
        let is_whole = !["Error writing trailer", "Error closing file"]
            .iter()
            .any(|fault| log.contains(fault));
        ensure!(status.success() && is_whole, "{} failed ({status}): {log}", self.program);
        Ok(log)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
