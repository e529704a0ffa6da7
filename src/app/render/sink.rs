//! Takes frames as they are read back, and writes them on other threads.

use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::encoder::{Clip, Encoder};
use super::output::{Output, OutputFormat, encode_picture};
use super::pixels::{Planes, spread_colors, unmultiply};
use crate::app::interrupt::check_interrupt;

/// Frames in memory besides those being written: one being filled, and one waiting.
const SPARE_BUFFERS: usize = 2;
/// Pictures are written on every core, as long as their frames take no more than this in all.
const MOST_BYTES: usize = 512 << 20;

type Writer = Box<dyn FnMut(u64, &[u8]) -> Result<()> + Send>;

pub struct Sink {
    name: String,
    frame_bytes: usize,
    frames_sent: u64,
    /// To each of the writers, which take the frames in turn.
    full: Vec<Sender<(u64, Vec<u8>)>>,
    spent: Receiver<Vec<u8>>,
    writers: Vec<JoinHandle<Result<()>>>,
    /// Nothing can unblock a write to a pipe that its reader has stopped reading.
    may_block: bool,
    encoder: Option<Encoder>,
}

impl Sink {
    /// A sink that writes `output` to `staged`.
    pub fn open(output: &Output, staged: PathBuf, clip: Clip) -> Result<Self> {
        let Clip { size, has_alpha, .. } = clip;
        let is_subsampled =
            matches!(output.format, OutputFormat::Clip(container) if container.is_subsampled());
        let (frame_bytes, mut encoder) = (size[0] as usize * size[1] as usize * 4, None);
        let mut new_writer = || -> Result<Writer> {
            let staged = staged.clone();
            Ok(match output.format.clone() {
                OutputFormat::Still(format) => Box::new(move |_, pixels| {
                    Ok(std::fs::write(&staged, encode_picture(pixels, size, format, has_alpha)?)?)
                }),
                OutputFormat::Numbered(format, pattern) => Box::new(move |frame, pixels| {
                    let file = encode_picture(pixels, size, format, has_alpha)?;
                    Ok(std::fs::write(staged.with_file_name(pattern.name(frame)), file)?)
                }),
                OutputFormat::Raw => Box::new(|_, pixels| {
                    let mut stdout = std::io::stdout();
                    Ok(stdout.write_all(pixels).and_then(|()| stdout.flush())?)
                }),
                OutputFormat::Clip(container) => {
                    let (started, mut pipe) = Encoder::start(container, &staged, &clip)?;
                    encoder = Some(started);
                    let mut planes = is_subsampled.then(|| Planes::new(size, has_alpha));
                    Box::new(move |_, pixels| match &mut planes {
                        Some(planes) => Ok(planes
                            .convert(pixels)?
                            .into_iter()
                            .try_for_each(|plane| pipe.write_all(plane))?),
                        None => Ok(pipe.write_all(pixels)?),
                    })
                }
            })
        };
        let threads = match output.format {
            OutputFormat::Numbered(..) => {
                std::thread::available_parallelism().map_or(1, usize::from)
            }
            _ => 1,
        };
        let ((done, spent), mut full, mut writers) = (channel(), Vec::new(), Vec::new());
        for _ in 0..threads.min(MOST_BYTES / frame_bytes).max(1) {
            let (mut write, done) = (new_writer()?, done.clone());
            let (sender, waiting) = channel::<(u64, Vec<u8>)>();
            full.push(sender);
            writers.push(std::thread::spawn(move || {
                for (frame, mut pixels) in waiting {
                    if has_alpha {
                        unmultiply(&mut pixels, size)?;
                        is_subsampled.then(|| spread_colors(&mut pixels, size));
                    }
                    write(frame, &pixels)?;
                    let _ = done.send(pixels);
                }
                Ok(())
            }));
        }
        let is_raw = output.format == OutputFormat::Raw;
        Ok(Self {
            name: if is_raw {
                "to standard output".to_owned()
            } else {
                output.path.display().to_string()
            },
            frame_bytes,
            frames_sent: 0,
            full,
            spent,
            writers,
            may_block: is_raw,
            encoder,
        })
    }

    /// Sends the frame that `fill` makes, in RGBA with the top row first.
    pub fn send(&mut self, fill: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<()> {
        let mut pixels = if self.frames_sent < (self.writers.len() + SPARE_BUFFERS) as u64 {
            vec![0; self.frame_bytes]
        } else if let Some(pixels) = self.next_spent()? {
            pixels
        } else {
            // A writer has stopped early, and knows why.
            return self.finish();
        };
        fill(&mut pixels)?;
        self.frames_sent += 1;
        let turn = self.frames_sent as usize % self.full.len().max(1);
        let _ =
            self.full.get(turn).context("the output is closed")?.send((self.frames_sent, pixels));
        Ok(())
    }

    /// Waits for a buffer that has been written; `None` once a writer has ended.
    fn next_spent(&self) -> Result<Option<Vec<u8>>> {
        while !self.writers.iter().any(JoinHandle::is_finished) {
            match self.spent.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) => check_interrupt()?,
                outcome => return Ok(outcome.ok()),
            }
        }
        Ok(None)
    }

    /// Waits until everything is written.
    pub fn finish(&mut self) -> Result<()> {
        self.full.clear();
        while self.next_spent()?.is_some() {}
        let outcomes =
            self.writers.drain(..).map(|it| it.join().unwrap_or(Err(anyhow!("a writer panicked"))));
        let written = Vec::from_iter(outcomes).into_iter().collect::<Result<()>>();
        // ffmpeg's own reason says more than the broken pipe to it.
        let encoded = self.encoder.take().map_or(Ok(()), Encoder::finish);
        encoded.and(written).with_context(|| format!("cannot write {}", self.name))
    }
}

impl Drop for Sink {
    fn drop(&mut self) {
        (self.full, self.encoder) = (Vec::new(), None);
        if !self.may_block {
            self.writers.drain(..).for_each(|writer| drop(writer.join()));
        }
    }
}
