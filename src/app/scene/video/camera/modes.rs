//! The ways in which a camera can film, and which of them is best.

use oilwave::internal::Size;

/// A camera is not read faster than this, and from the second on it moves smoothly.
pub const WANTED_FPS: f64 = 30.0;
const SMOOTH_FPS: f64 = 24.0;
/// Sharp enough for a scene, and cheap enough to decode.
const WANTED_SIZE: Size = [1280, 720];

#[derive(Clone, Debug, PartialEq)]
pub struct Mode {
    pub size: Size,
    pub fps: f64,
    /// The option of ffmpeg's that chooses a codec or a pixel format, and its value.
    pub format: Option<(&'static str, String)>,
}

impl Mode {
    pub fn format_name(&self) -> &str {
        self.format.as_ref().map_or("", |(_, name)| name)
    }

    /// What counts most comes first.
    fn rank(&self) -> impl Ord + use<> {
        let ([width, height], name) = (self.size, self.format_name());
        let misfit: f64 =
            (0..2).map(|i| (f64::from(self.size[i]) / f64::from(WANTED_SIZE[i])).ln().abs()).sum();
        (
            self.fps.min(SMOOTH_FPS).round() as i32,
            width > height,
            // These hold pictures back, to refer to them.
            !["h264", "hevc"].contains(&name),
            -(100.0 * misfit) as i32,
            self.fps.min(WANTED_FPS).round() as i32,
            -(self.fps.round() as i32),
            // It leaves room on the cable for a second camera.
            name == "mjpeg",
        )
    }

    pub fn best(modes: impl Iterator<Item = Self>) -> Option<Self> {
        modes.max_by_key(Self::rank)
    }

    pub fn arguments(&self) -> Vec<String> {
        let [width, height] = self.size;
        let own =
            [("-video_size", format!("{width}x{height}")), ("-framerate", self.fps.to_string())];
        self.format
            .clone()
            .into_iter()
            .chain(own)
            .flat_map(|(option, it)| [option.to_owned(), it])
            .collect()
    }
}
