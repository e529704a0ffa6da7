//! The ffmpeg command that turns a stream into upright, progressive sRGB.

use oilwave::internal::Size;
use std::path::Path;
use std::process::Command;

use super::ffprobe::{Report, Stream};
use crate::app::ffmpeg::{self, SCALE_FLAGS};

// Expressions for ffmpeg's `lutrgb`, of the stored level `ld(0)` from 0 to 1. Many builds lack
// `zscale`, the usual way to do this. Light is linear, and 1 at HDR's white of 203 nits.

/// BT.2100's HLG on a screen of 1000 nits.
const HLG_TO_LIGHT: &str = "pow(if(lt(ld(0),0.5),ld(0)*ld(0)/3,(exp((ld(0)-0.55991073)/0.17883277)+0.28466892)/12),1.2)*1000/203";
/// BT.2100's PQ.
const PQ_TO_LIGHT: &str = "pow(max(st(1,pow(ld(0),1/78.84375))-0.8359375,0)/(18.8515625-18.6875*ld(1)),1/0.15930176)*10000/203";
const SRGB_TO_LIGHT: &str = "if(lt(ld(0),0.04045),ld(0)/12.92,pow((ld(0)+0.055)/1.055,2.4))";
const LIGHT_TO_SRGB: &str = "if(lt(ld(0),0.0031308),12.92*ld(0),1.055*pow(ld(0),1/2.4)-0.055)";
/// Tone mapping: light is kept up to 0.6, and the rest is squeezed in below 1.
const ROLL_OFF: &str = "min(ld(0),0.6)+0.4*st(1,max(ld(0)-0.6,0)/0.4)/hypot(1,ld(1))";

/// From linear light in those primaries to sRGB's.
const FROM_BT2020: &str = "rr=1.6605:rg=-0.5876:rb=-0.0729:gr=-0.1246:gg=1.1329:gb=-0.0083:br=-0.0182:bg=-0.1006:bb=1.1188";
const FROM_P3: &str = "rr=1.2249:rg=-0.2249:gr=-0.0421:gg=1.0421:br=-0.0196:bg=-0.0786:bb=1.0982";

/// A stream of a file, and how to decode it.
#[derive(Clone, Debug)]
pub struct Track {
    pub report: Report,
    pub stream: Stream,
}

impl Track {
    /// Its size with square pixels, before it is turned upright.
    fn unturned_size(&self) -> Size {
        let Stream { width, height, sample_aspect_ratio, .. } = self.stream;
        [(f64::from(width) * sample_aspect_ratio.unwrap_or(1.0)).round() as u32, height]
    }

    /// Whether it is transposed, and then mirrored in x and in y.
    fn orientation(&self) -> [bool; 3] {
        let [a, b, c, d] = self.stream.display_matrix().unwrap_or([1, 0, 0, 1]);
        if a.abs() < b.abs() { [true, c < 0, b < 0] } else { [false, a < 0, d < 0] }
    }

    pub fn size(&self) -> Size {
        let [width, height] = self.unturned_size();
        if self.orientation()[0] { [height, width] } else { [width, height] }
    }

    /// Writes raw RGBA frames of `size` at `fps`, bottom row first.
    pub fn video_command(&self, path: &Path, size: Size, fps: f64, has_lead_in: bool) -> Command {
        let stream = &self.stream;
        let [is_transposed, flips_x, flips_y] = self.orientation();
        let [width, height] = if is_transposed { [size[1], size[0]] } else { size };
        let mut filters = String::new();
        // Other decoders show grey mush until the first key frame.
        if has_lead_in && stream.codec_name != "h264" {
            filters += "select=selected_n+key,";
        }
        if stream.is_interlaced() {
            // Only `scale` takes a change of size in mid-stream, so it comes first.
            filters +=
                &format!("scale={}:{}:interl=1,bwdif=send_field,", stream.width, stream.height);
        }
        // Players go by the size when a video does not name its matrix. VP8 has only the one.
        let is_hd = (stream.width >= 1280 || stream.height > 576) && stream.codec_name != "vp8";
        // A part of another shape, as when a phone is turned in a call, gets clear bars.
        let fitted = format!(
            "w='if(lt(dar*{height},0.98*{width}),dar*{height},{width})':\
             h='if(lt({width}/dar,0.98*{height}),{width}/dar,{height})':eval=frame:"
        );
        let bars = format!(",pad={width}:{height}:(ow-iw)/2:(oh-ih)/2:black@0:eval=frame");
        filters += &self.to_srgb(&fitted, is_hd, &bars);

        let turns = [(is_transposed, ",transpose"), (flips_x, ",hflip"), (!flips_y, ",vflip")];
        let turns: String = turns.iter().filter(|turn| turn.0).map(|turn| turn.1).collect();
        // Without a frame after it, `fps` may drop the last.
        let last = format!(
            "{turns},tpad=stop=1:stop_mode=clone,setpts=PTS-STARTPTS,fps={fps}:eof_action=pass"
        );
        // Filters that were built anew for a new size would start the time again.
        let mut command = self.command(path, "-reinit_filter 0 -noautorotate", &filters, &last);
        command.args(ffmpeg::words("-f rawvideo pipe:1"));
        command
    }

    /// Writes the first picture as a PNG, which tells its size and its ICC profile.
    pub fn still_command(&self, path: &Path) -> Command {
        let filters = self.to_srgb("", false, "");
        let mut command = self.command(path, "-xerror", &filters, "");
        command
            .args(ffmpeg::words("-frames:v 1 -c:v png -compression_level 0 -f image2pipe pipe:1"));
        command
    }

    /// Runs the filters `first`, adds any separate transparency, and runs the filters `last`.
    fn command(&self, path: &Path, options: &str, first: &str, last: &str) -> Command {
        let Self { report, stream } = self;
        let mut command = ffmpeg::command("ffmpeg");
        command.args(ffmpeg::words(options));
        match stream.codec_name.as_str() {
            "vp8" if stream.has_webm_alpha() => drop(command.args(["-c:v", "libvpx"])),
            "vp9" if stream.has_webm_alpha() => drop(command.args(["-c:v", "libvpx-vp9"])),
            _ => {}
        }
        let graph = match report.alpha_of(stream) {
            _ if report.is_tiled() => format!("[0:g:0]{first}{last}"),
            Some(alpha) => {
                format!("[0:{}]{first}[rgb];[rgb][0:{}]alphamerge{last}", stream.index, alpha.index)
            }
            None => format!("[0:{}]{first}{last}", stream.index),
        };
        command.args(ffmpeg::input(path)).args(["-filter_complex", &graph]);
        command
    }

    /// Scales with the options `size`, runs the filters `scaled`, and converts the colours.
    fn to_srgb(&self, size: &str, is_hd: bool, scaled: &str) -> String {
        let Stream { color_space, color_transfer, color_primaries, pix_fmt, .. } = &self.stream;
        let hdr = match color_transfer.as_str() {
            "arib-std-b67" => Some(HLG_TO_LIGHT),
            "smpte2084" => Some(PQ_TO_LIGHT),
            _ => None,
        };
        let is_untagged = |tag: &str| ["", "unknown", "reserved"].contains(&tag);
        let is_linear =
            color_transfer == "linear" || (is_untagged(color_transfer) && pix_fmt.contains("f32"));
        let gamut = match color_primaries.as_str() {
            "bt2020" => Some(FROM_BT2020),
            "smpte431" | "smpte432" => Some(FROM_P3),
            tag => hdr.and(Some(FROM_BT2020)).filter(|_| is_untagged(tag)),
        };
        let matrix = match (is_untagged(color_space), gamut == Some(FROM_BT2020), is_hd) {
            (false, ..) => "auto",
            (true, true, _) => "bt2020",
            (true, false, true) => "bt709",
            (true, false, false) => "bt601",
        };
        let scale = format!("scale={size}in_color_matrix={matrix}:{SCALE_FLAGS}");
        let to_light = match hdr {
            Some(curve) => format!("st(0,{curve});{ROLL_OFF}"),
            None if is_linear => "ld(0)".to_owned(),
            None if gamut.is_some() => SRGB_TO_LIGHT.to_owned(),
            None => return format!("{scale},format=rgba{scaled}"),
        };
        let mix = gamut.map(|gamut| format!("colorchannelmixer={gamut},")).unwrap_or_default();
        let [decode, encode] = [&to_light, LIGHT_TO_SRGB].map(|curve| {
            let level = format!("'st(0,clipval/maxval);maxval*({curve})+0.5'");
            format!("lutrgb=r={level}:g={level}:b={level}")
        });
        format!(
            "{scale},format=gbrap16le{scaled},{decode},{mix}{encode},scale={SCALE_FLAGS},format=rgba"
        )
    }
}
