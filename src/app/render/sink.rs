//! Takes frames as they are read back, and writes them on another thread.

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

/// Frames in memory: one being filled, one waiting, one being written.
const BUFFERS: usize = 3;

type Writer = Box<dyn FnMut(u64, &[u8]) -> Result<()> + Send>;

pub struct Sink {
    name: String,
    frame_bytes: usize,
    buffers_made: usize,
    full: Option<Sender<Vec<u8>>>,
    spent: Receiver<Vec<u8>>,
    writer: Option<JoinHandle<Result<()>>>,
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
        let mut encoder = None;
        let mut write: Writer = match output.format.clone() {
            OutputFormat::Still(format) => Box::new(move |_, pixels| {
                Ok(std::fs::write(&staged, encode_picture(pixels, size, format, has_alpha)?)?)
            }),
            OutputFormat::Numbered(format, pattern) => Box::new(move |frame, pixels| {
                Ok(std::fs::write(
                    staged.with_file_name(pattern.name(frame)),
                    encode_picture(pixels, size, format, has_alpha)?,
                )?)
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
        };
        let ((full, waiting), (done, spent)) = (channel::<Vec<u8>>(), channel());
        let writer = std::thread::spawn(move || {
            for (frame, mut pixels) in (1..).zip(waiting) {
                if has_alpha {
                    unmultiply(&mut pixels, size)?;
                    is_subsampled.then(|| spread_colors(&mut pixels, size));
                }
                write(frame, &pixels)?;
                let _ = done.send(pixels);
            }
            Ok(())
        });
        let is_raw = output.format == OutputFormat::Raw;
        Ok(Self {
            name: if is_raw {
                "to standard output".to_owned()
            } else {
                output.path.display().to_string()
            },
            frame_bytes: size[0] as usize * size[1] as usize * 4,
            buffers_made: 0,
            full: Some(full),
            spent,
            writer: Some(writer),
            may_block: is_raw,
            encoder,
        })
    }

    /// Sends the frame that `fill` makes, in RGBA with the top row first.
    pub fn send(&mut self, fill: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<()> {
        let mut pixels = if self.buffers_made < BUFFERS {
            self.buffers_made += 1;
            vec![0; self.frame_bytes]
        } else if let Some(pixels) = self.next_spent()? {
            pixels
        } else {
            // The writer has stopped early, and knows why.
            return self.finish();
        };
        fill(&mut pixels)?;
        let _ = self.full.as_ref().context("the output is closed")?.send(pixels);
        Ok(())
    }

    /// Waits for a buffer that has been written; `None` once the writer has ended.
    fn next_spent(&self) -> Result<Option<Vec<u8>>> {
        loop {
            match self.spent.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) => check_interrupt()?,
                outcome => return Ok(outcome.ok()),
            }
        }
    }

    /// Waits until everything is written.
    pub fn finish(&mut self) -> Result<()> {
        self.full = None;
        while self.next_spent()?.is_some() {}
        let written = self
            .writer
            .take()
            .map_or(Ok(()), |writer| writer.join().unwrap_or(Err(anyhow!("the writer panicked"))));
        // ffmpeg's own reason says more than the broken pipe to it.
        let encoded = self.encoder.take().map_or(Ok(()), Encoder::finish);
        encoded.and(written).with_context(|| format!("cannot write {}", self.name))
    }
}

impl Drop for Sink {
    fn drop(&mut self) {
        (self.full, self.encoder) = (None, None);
        if !self.may_block {
            drop(self.writer.take().map(JoinHandle::join));
        }
    }
}
