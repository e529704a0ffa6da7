//! Marking the frames of a ProRes 4444 file as ffmpeg 7 and later do.
//!
//! Earlier ones write bitstream version 0, which has no alpha, and editors on Apple Silicon are
//! reported to show their files as opaque.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::app::ffmpeg::{self, words};

/// Places in a frame: of its mark, its version, and the byte whose low half says what alpha it has.
const MARK: std::ops::Range<usize> = 4..8;
const VERSION: usize = 11;
const ALPHA: usize = 25;

pub fn mark_frames(path: &Path) -> Result<()> {
    let mut command = ffmpeg::command("ffprobe");
    command
        .args(words("-select_streams v -show_entries packet=pos -of csv=p=0"))
        .args(ffmpeg::input(path));
    let (places, _) = ffmpeg::output(&mut command)?;
    let mut file = File::options().read(true).write(true).open(path)?;
    for place in
        String::from_utf8_lossy(&places).split(|c: char| !c.is_ascii_digit()).flat_map(str::parse)
    {
        let mut header = [0; ALPHA + 1];
        file.seek(SeekFrom::Start(place))?;
        file.read_exact(&mut header)?;
        ensure!(header[MARK] == *b"icpf", "ffmpeg wrote no ProRes frame where it says");
        (header[VERSION], header[ALPHA]) = (header[VERSION].max(1), header[ALPHA] & 0x0f);
        file.seek(SeekFrom::Start(place))?;
        file.write_all(&header)?;
    }
    Ok(())
}
