//! When each picture of a video starts. Headers state lengths and rates that are not true of
//! trimmed, cut or uneven files, so the packets are listed, without decoding them.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::ffprobe::{Report, Stream};
use crate::app::ffmpeg;
use crate::app::scene::file_type::first_bytes;

/// Rates to try for a video whose pictures come unevenly.
const COMMON_RATES: [f64; 5] = [30.0, 50.0, 60.0, 100.0, 120.0];
/// How many seconds early or late a picture may be shown.
const TOLERANCE: f64 = 0.0101;
/// What ffmpeg's readers say when a file ends too soon.
const CUT_MESSAGES: [&str; 3] = ["Packet corrupt", "partial file", "File ended prematurely"];

const KEY: u32 = 1;
/// Decoded for the sake of later pictures, but trimmed away.
const DISCARD: u32 = 4;

#[derive(Debug, Default)]
pub struct Timeline {
    /// In seconds from the first, in order.
    pub starts: Vec<f64>,
    pub seconds: f64,
    /// The seconds before the first key frame, which cannot be decoded.
    pub skipped: f64,
}

struct Packet {
    start: f64,
    seconds: f64,
    flags: u32,
}

impl Timeline {
    /// Lists the first `most` packets of `picture`, or all. Fails if the file is cut short.
    pub fn scan(path: &Path, report: &Report, picture: &Stream, most: Option<u32>) -> Result<Self> {
        let mut command = ffmpeg::command("ffmpeg");
        command.args(["-v", "warning"]).args(ffmpeg::input(path));
        command.args(["-map", &format!("0:{}", picture.index)]);
        // A cut is noticed only in a stream that is read.
        command.args(
            report
                .sound()
                .iter()
                .flat_map(|sound| ["-map".to_owned(), format!("0:{}", sound.index)]),
        );
        command.args(most.iter().flat_map(|most| ["-frames:v".to_owned(), most.to_string()]));
        command.args(ffmpeg::words("-c copy -copyinkf -f framecrc pipe:1"));
        let (listing, log) = ffmpeg::output(&mut command)?;
        let packets = parse_packets(&String::from_utf8_lossy(&listing));
        let mut timeline = Self::new(&packets).context("it holds no frames")?;

        // A file that is cut between two packets draws no message.
        let stated = match report.format.format_name.as_str() {
            "avi" => {
                picture.nb_frames.zip(picture.avg_frame_rate).map(|(frames, fps)| frames / fps)
            }
            name => picture.duration.filter(|_| name.starts_with("mov")),
        };
        let stated = stated.unwrap_or(0.0);
        let is_short = most.is_none()
            && picture.nb_frames > Some(packets.len() as f64)
            && timeline.seconds + timeline.skipped + picture.start_time.unwrap_or(0.0)
                < stated - 0.25;
        let is_cut = is_short
            || is_cut_wmv(path)?
            || CUT_MESSAGES.iter().any(|message| log.contains(message));
        ensure!(!is_cut || report.is_capture(), "it is cut short; copy or download it again");
        if most.is_none() && picture.nb_frames == Some(packets.len() as f64) {
            // Only the header knows how long the last picture stays.
            timeline.seconds = timeline.seconds.max(stated - timeline.skipped);
        }
        Ok(timeline)
    }

    fn new(packets: &[Packet]) -> Option<Self> {
        let key = packets.iter().position(|packet| packet.flags & KEY != 0).unwrap_or(0);
        let key_start = packets.get(key)?.start;
        let shown =
            || packets[key..].iter().filter(|it| it.flags & DISCARD == 0 && it.start >= key_start);
        let first = shown().map(|packet| packet.start).reduce(f64::min)?;
        let mut starts: Vec<_> = shown().map(|packet| packet.start - first).collect();
        starts.sort_by(f64::total_cmp);
        Some(Self {
            starts,
            seconds: shown().map(|it| it.start + it.seconds - first).reduce(f64::max)?,
            skipped: key_start - packets[0].start,
        })
    }

    /// The frame rate at which every picture has a frame of its own, on time: `stated`, if it will
    /// do.
    pub fn frame_rate(&self, stated: Option<f64>) -> f64 {
        let fits = |&fps: &f64| {
            let frame = |time: f64| (time * fps).round();
            let is_on_time = |&time: &f64| (frame(time) / fps - time).abs() < TOLERANCE;
            let are_apart =
                |pair: &[f64]| pair[1] - pair[0] < 1e-3 || frame(pair[0]) < frame(pair[1]);
            self.starts.iter().all(is_on_time) && self.starts.windows(2).all(are_apart)
        };
        let stated = stated.filter(|fps| (0.001..=480.0).contains(fps));
        let mut rates = stated.into_iter().chain(COMMON_RATES);
        rates.find(fits).unwrap_or(COMMON_RATES[COMMON_RATES.len() - 1])
    }

    /// How many frames it takes at `fps`.
    pub fn frames(&self, fps: f64) -> u64 {
        let last = self.starts.last().map_or(0.0, |start| (start * fps).round());
        let frames = (self.seconds * fps).round().max(last + 1.0) as u64;
        // Packets that have only a decoding time come out early.
        frames.max(self.starts.len() as u64)
    }
}

/// ffmpeg says nothing of a cut WMV, but its header states the size of the file.
fn is_cut_wmv(path: &Path) -> Result<bool> {
    const FILE_PROPERTIES: &[u8] = b"\xa1\xdc\xab\x8c\x47\xa9\xcf\x11";
    let header = first_bytes(path, 1 << 16)?;
    let start = header.windows(8).position(|window| window == FILE_PROPERTIES);
    let stated = start.and_then(|start| header.get(start + 40..)?.first_chunk().copied());
    Ok(stated.map(u64::from_le_bytes) > Some(path.metadata()?.len()))
}

/// Reads ffmpeg's `framecrc` listing: `#tb 0: 1/90000`, then for each packet
/// `stream, dts, pts, duration, size, checksum` and, unless it is a plain key frame, `F=0x…`.
fn parse_packets(listing: &str) -> Vec<Packet> {
    let time_base = listing.lines().find_map(|line| {
        let (above, below) = line.strip_prefix("#tb 0: ")?.split_once('/')?;
        Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
    });
    let packet = |line: &str| {
        let fields: Vec<_> = line.split(',').map(str::trim).collect();
        let time = |index: usize| {
            let ticks = fields.get(index)?.parse::<i64>().ok().filter(|&it| it != i64::MIN)?;
            Some(ticks as f64 * time_base?)
        };
        let flags =
            fields.iter().find_map(|it| u32::from_str_radix(it.strip_prefix("F=0x")?, 16).ok());
        Some(Packet { start: time(2).or(time(1))?, seconds: time(3)?, flags: flags.unwrap_or(KEY) })
    };
    listing.lines().filter(|line| line.starts_with("0,")).filter_map(packet).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_picture_is_lost_however_unevenly_they_come() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (shortest, jitter) = (0.009 + 0.2 * random.f64(), random.f64().powi(4));
            let gaps = (0..40).map(|_| shortest + jitter * random.f64());
            let starts = gaps.scan(0.0, |time, gap| Some(std::mem::replace(time, *time + gap)));
            let timeline = Timeline { starts: starts.collect(), ..Timeline::default() };
            let fps = timeline.frame_rate(Some(random.f64() * 100.0));
            let mut frames: Vec<_> = timeline.starts.iter().map(|t| (t * fps).round()).collect();
            frames.dedup();
            assert!(frames.len() == 40 && frames[39] < timeline.frames(fps) as f64);
        }
    }

    #[test]
    fn an_even_video_keeps_its_rate_though_its_times_are_rounded() {
        for fps in [1.0, 10.0, 24.0, 30_000.0 / 1001.0, 60.0, 240.0] {
            let starts = (0..500).map(|frame| (f64::from(frame) / fps * 1000.0).round() / 1000.0);
            let timeline = Timeline { starts: starts.collect(), ..Timeline::default() };
            assert_eq!(timeline.frame_rate(Some(fps)), fps);
        }
    }
}
