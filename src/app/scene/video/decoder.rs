//! One round of a video, decoded on another thread through a short queue.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};

use anyhow::{Context, Result, ensure};
use oilwave::internal::Size;

use super::animation;
use super::facts::{Codec, VideoFacts};
use crate::app::ffmpeg::Process;
use crate::app::scene::color::{has_clear_border, lay_over};
use crate::app::scene::fit::flip_rows;

/// Frames that are decoded ahead of the one shown.
const QUEUE: usize = 2;

#[derive(Clone)]
pub struct VideoFrame {
    /// Premultiplied RGBA, bottom row first. A picture that stays shares its pixels between frames.
    pub pixels: Arc<Vec<u8>>,
    /// Counted from the start of the round.
    pub number: u64,
    /// Before the background was laid under it.
    pub has_clear_border: bool,
}

/// What the frames are decoded to.
#[derive(Clone, Copy)]
pub struct Output {
    pub size: Size,
    pub background: [u8; 4],
}

pub enum Decoded {
    Frame(VideoFrame),
    NotYet,
    End,
}

pub struct Decoder {
    frames: Receiver<Result<VideoFrame>>,
    process: Option<Process>,
}

impl Decoder {
    pub fn start(facts: &VideoFacts, output: Output) -> Result<Self> {
        let (sender, frames) = sync_channel(QUEUE);
        let process = match facts.codec {
            Codec::Ffmpeg { ref track, has_lead_in } => {
                let mut command =
                    track.video_command(&facts.path, output.size, facts.fps, has_lead_in);
                let (process, pipe) = Process::start_reading(&mut command)?;
                std::thread::spawn(move || send_raw_frames(pipe, output, &sender));
                Some(process)
            }
            Codec::Animation(format) => {
                let facts = facts.clone();
                std::thread::spawn(move || {
                    if let Err(error) = send_animation(&facts, format, output, &sender) {
                        let _ = sender.send(Err(error));
                    }
                });
                None
            }
        };
        Ok(Self { frames, process })
    }

    /// Gives `frames` again.
    pub fn replay(frames: &[VideoFrame]) -> Self {
        let (sender, receiver) = sync_channel(frames.len());
        frames.iter().for_each(|frame| drop(sender.send(Ok(frame.clone()))));
        Self { frames: receiver, process: None }
    }

    pub fn next(&mut self, waits: bool) -> Result<Decoded> {
        let next =
            if waits { self.frames.recv().map_err(Into::into) } else { self.frames.try_recv() };
        match next {
            Ok(frame) => frame.map(Decoded::Frame),
            Err(TryRecvError::Empty) => Ok(Decoded::NotYet),
            Err(TryRecvError::Disconnected) => Ok(Decoded::End),
        }
    }

    /// After the end: whether ffmpeg failed, and otherwise its complaints.
    pub fn finish(&mut self) -> Result<String> {
        self.process.take().map_or(Ok(String::new()), |mut process| process.wait())
    }
}

/// The last few frames' memory, which is used again once nothing else holds it.
#[derive(Default)]
pub struct Buffers(VecDeque<Arc<Vec<u8>>>);

impl Buffers {
    pub fn fill(
        &mut self,
        bytes: usize,
        fill: impl FnOnce(&mut [u8]) -> io::Result<()>,
    ) -> io::Result<Arc<Vec<u8>>> {
        let free = self.0.iter().position(|buffer| Arc::strong_count(buffer) == 1);
        let mut buffer = free.and_then(|index| self.0.remove(index)).unwrap_or_default();
        let pixels = Arc::make_mut(&mut buffer);
        pixels.resize(bytes, 0);
        fill(pixels)?;
        self.0.push_front(buffer.clone());
        self.0.truncate(QUEUE + 4);
        Ok(buffer)
    }
}

fn send_raw_frames(mut pipe: impl Read, output: Output, sender: &SyncSender<Result<VideoFrame>>) {
    let bytes = output.size[0] as usize * output.size[1] as usize * 4;
    let (mut last, mut buffers) = (Arc::new(Vec::new()), Buffers::default());
    for number in 0.. {
        let mut is_clear = false;
        let pixels = buffers.fill(bytes, |pixels| {
            pipe.read_exact(pixels)?;
            is_clear = has_clear_border(pixels, output.size);
            lay_over(pixels, output.background);
            Ok(())
        });
        let Ok(pixels) = pixels else { return };
        if pixels != last {
            last = pixels;
        }
        if sender
            .send(Ok(VideoFrame { pixels: last.clone(), number, has_clear_border: is_clear }))
            .is_err()
        {
            return;
        }
    }
}

fn send_animation(
    facts: &VideoFacts,
    format: image::ImageFormat,
    output: Output,
    sender: &SyncSender<Result<VideoFrame>>,
) -> Result<()> {
    let mut start = 0.0;
    for picture in animation::pictures(&facts.path, format)?.context("it no longer moves")? {
        let (mut picture, seconds) = picture?;
        ensure!(
            Size::from(picture.dimensions()) == output.size,
            "it is past this driver's limit for a texture; scale it down"
        );
        let has_clear_border = has_clear_border(&picture, output.size);
        lay_over(&mut picture, output.background);
        flip_rows(&mut picture, output.size);
        let number = f64::round(start * facts.fps) as u64;
        if sender
            .send(Ok(VideoFrame { pixels: Arc::new(picture.into_raw()), number, has_clear_border }))
            .is_err()
        {
            break;
        }
        start += seconds;
    }
    Ok(())
}
