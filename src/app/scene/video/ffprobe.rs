//! What ffprobe says of a file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Deserializer};

use crate::app::ffmpeg;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Report {
    pub format: Format,
    streams: Vec<Stream>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Format {
    pub format_name: String,
    #[serde(deserialize_with = "number")]
    pub duration: Option<f64>,
    tags: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Stream {
    pub index: u32,
    codec_type: String,
    pub codec_name: String,
    pub width: u32,
    pub height: u32,
    pub pix_fmt: String,
    pub color_space: String,
    pub color_transfer: String,
    pub color_primaries: String,
    field_order: String,
    channels: u32,
    #[serde(deserialize_with = "number")]
    pub avg_frame_rate: Option<f64>,
    #[serde(deserialize_with = "number")]
    pub sample_aspect_ratio: Option<f64>,
    #[serde(deserialize_with = "number")]
    pub r_frame_rate: Option<f64>,
    #[serde(deserialize_with = "number")]
    pub start_time: Option<f64>,
    #[serde(deserialize_with = "number")]
    pub duration: Option<f64>,
    #[serde(deserialize_with = "number")]
    pub nb_frames: Option<f64>,
    disposition: Disposition,
    tags: BTreeMap<String, String>,
    side_data_list: Vec<SideData>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Disposition {
    attached_pic: u8,
    dependent: u8,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct SideData {
    displaymatrix: String,
}

/// ffprobe writes numbers as `"2.5"`, `"30000/1001"` and `"16:9"`, and unknown ones as `"0/0"`.
fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let (above, below) = text.split_once(['/', ':']).unwrap_or((&text, "1"));
    let parts = above.parse::<f64>().ok().zip(below.parse::<f64>().ok());
    Ok(parts.map(|(above, below)| above / below).filter(|it| it.is_normal()))
}

impl Report {
    pub fn of(path: &Path) -> Result<Self> {
        let mut command = ffmpeg::command("ffprobe");
        command
            .args(ffmpeg::words("-of json -show_format -show_streams"))
            .args(ffmpeg::input(path));
        // Tags are in whatever encoding the file has them.
        let (json, _) = ffmpeg::output(&mut command).map_err(|error| match error.to_string() {
            // The index of an MP4 is usually at its end.
            log if log.contains("moov atom not found") => {
                anyhow!("it is cut short, or of a kind that this ffmpeg cannot read")
            }
            _ => error,
        })?;
        serde_json::from_str(&String::from_utf8_lossy(&json)).context("ffprobe's report is unclear")
    }

    fn pictures(&self) -> impl Iterator<Item = &Stream> {
        // ffmpeg would play any text file as a terminal's screen.
        let is_text = self.format.format_name == "tty";
        self.streams.iter().filter(move |stream| {
            stream.codec_type == "video"
                && stream.disposition.attached_pic == 0
                && stream.width > 0
                && !is_text
        })
    }

    /// The first stream that moves, or else the largest: stills come with thumbnails.
    pub fn picture(&self) -> Option<&Stream> {
        let moving = self.pictures().find(|stream| stream.nb_frames != Some(1.0));
        let area = |stream: &&Stream| u64::from(stream.width) * u64::from(stream.height);
        let largest = || self.pictures().min_by_key(|stream| std::cmp::Reverse(area(stream)));
        moving.filter(|_| self.format.format_name != "ico").or_else(largest)
    }

    /// AVIF and HEIC keep transparency in a grey stream after the picture.
    pub fn alpha_of(&self, picture: &Stream) -> Option<&Stream> {
        self.pictures().find(|other| {
            self.is_heif()
                && other.index > picture.index
                && other.pix_fmt.starts_with("gray")
                && (other.width, other.height, other.nb_frames)
                    == (picture.width, picture.height, picture.nb_frames)
        })
    }

    /// AVIF or HEIC, which ffmpeg takes for MP4.
    pub fn is_heif(&self) -> bool {
        let brand = self.format.tags.get("major_brand").map_or("", String::as_str);
        ["avi", "hei", "hev", "mif", "msf"].iter().any(|start| brand.starts_with(start))
    }

    /// Phones store a photo as a grid of tiles, each a stream.
    pub fn is_tiled(&self) -> bool {
        self.pictures().any(|stream| stream.disposition.dependent == 1)
    }

    pub fn sound(&self) -> Option<&Stream> {
        self.streams.iter().find(|stream| stream.channels > 0)
    }

    /// Broadcasts and discs have no header, and start and end wherever they were caught.
    pub fn is_capture(&self) -> bool {
        self.format.format_name.starts_with("mpeg")
    }
}

impl Stream {
    pub fn is_interlaced(&self) -> bool {
        ["tt", "bb", "tb", "bt"].contains(&self.field_order.as_str())
    }

    /// Some codecs tell of interlacing only in their frames.
    pub fn find_field_order(&mut self, path: &Path) -> Result<()> {
        let may_be =
            ["h264", "mpeg4", "mpeg2video", "dvvideo", "vc1"].contains(&self.codec_name.as_str());
        if may_be && ["", "unknown"].contains(&self.field_order.as_str()) {
            let question =
                "-of csv -show_entries frame=interlaced_frame -read_intervals %+#2 -select_streams";
            let mut command = ffmpeg::command("ffprobe");
            command
                .args(ffmpeg::words(question))
                .arg(self.index.to_string())
                .args(ffmpeg::input(path));
            if ffmpeg::output(&mut command)?.0.starts_with(b"frame,1") {
                "tt".clone_into(&mut self.field_order);
            }
        }
        Ok(())
    }

    /// WebM keeps transparency beside the frames, where ffmpeg's own decoders do not look.
    pub fn has_webm_alpha(&self) -> bool {
        self.tags.iter().any(|(key, value)| key.eq_ignore_ascii_case("alpha_mode") && value == "1")
    }

    /// `[a, b, c, d]`: the pixel (x, y) is shown at (a x + c y, b x + d y).
    pub fn display_matrix(&self) -> Option<[i64; 4]> {
        let words = self.side_data_list.iter().flat_map(|it| it.displaymatrix.split_whitespace());
        // Each row of three starts with a label, which is no number.
        match words.filter_map(|word| word.parse().ok()).collect::<Vec<_>>()[..] {
            [a, b, _, c, d, ..] => Some([a, b, c, d]),
            _ => None,
        }
    }
}
