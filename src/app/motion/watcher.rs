//! From a video's or a camera's pictures to the effect's force.

use anyhow::{Context, Result};
use oilwave::internal::{Gl, Size};
use oilwave::{Force, OilWavePostProcessing, Position, Shaders, Target};

use super::detector::Detector;
use crate::app::config_manager::{Config, Location, MotionConfig};
use crate::app::scene::{Backdrop, Content, LoadOptions, Pace, Stream, open_stream};

/// A video is decoded no larger than this.
const LONGEST_SIDE: u32 = 640;
/// The push of one step at `motion.weight = 1`.
const WEIGHT: f64 = 0.015;
/// After this many seconds with no new picture, the last one no longer pushes.
const LONGEST_PUSH: f64 = 0.25;

pub struct Motion {
    pub source: Location,
    pub config: MotionConfig,
    pub stream: Stream,
    options: LoadOptions,
    detector: Detector,
    /// The stream's round at the last picture, and the seconds since.
    last_picture: Option<(u64, f64)>,
}

fn open(source: &Location, options: &LoadOptions) -> Result<Stream> {
    Content::read(source)
        .and_then(|content| open_stream(source, content, options))
        .context("motion.source")
}

impl Motion {
    pub fn new(
        gl: &Gl,
        source: &Location,
        config: &Config,
        shaders: &Shaders,
        pace: Pace,
    ) -> Result<Self> {
        let options = LoadOptions {
            background: [0; 4],
            ..LoadOptions::new(config, [1, 1], pace, LONGEST_SIDE)
        };
        let (stream, detector) = (open(source, &options)?, Detector::new(&gl.enter(), shaders)?);
        Ok(Self {
            source: source.clone(),
            config: config.motion.clone(),
            stream,
            options,
            detector,
            last_picture: None,
        })
    }

    pub fn rewind(&mut self) -> Result<()> {
        (self.stream, self.last_picture) = (open(&self.source, &self.options)?, None);
        Ok(())
    }

    /// For how many seconds the force stays as it is. A render's steps then meet the same pictures
    /// at any frame rate.
    pub fn steady_for(&self) -> f64 {
        match (&self.stream, self.options.pace) {
            (Stream::Video(video), Pace::Exact { .. }) => video.steady_for(),
            _ => f64::INFINITY,
        }
    }

    /// Plays `seconds` more, and gives `effect` the force for them.
    pub fn advance(
        &mut self,
        gl: &Gl,
        seconds: f64,
        (backdrop, surface): (&Backdrop, Size),
        effect: &mut OilWavePostProcessing,
    ) -> Result<()> {
        self.stream.play(seconds)?;
        let (round, size) = (self.stream.round(), self.stream.size());
        if self.stream.has_new_picture() {
            let (gl, MotionConfig { threshold, weight, .. }) = (gl.enter(), &self.config);
            let after = self
                .last_picture
                .replace((round, 0.0))
                .filter(|last| last.0 == round)
                .map(|last| last.1);
            self.detector.place(
                &gl,
                surface,
                self.corners(backdrop, surface),
                *threshold as f32,
            )?;
            let force = self.detector.detect(&gl, size, self.stream.take_picture(), after)?;
            effect.set_force(Some(Force::new(force, (WEIGHT * weight) as f32)));
        } else if self.last_picture.is_some_and(|(_, age)| age > LONGEST_PUSH + 1e-6) {
            effect.set_force(None);
        }
        self.last_picture.iter_mut().for_each(|(_, age)| *age += seconds);
        Ok(())
    }

    /// Where the picture's corners lie. Unless they are given, a picture that is the scene too lies
    /// as the scene does.
    fn corners(&self, backdrop: &Backdrop, surface: Size) -> [Position; 4] {
        let place = if *backdrop.source() == self.source {
            backdrop.placement(surface)
        } else {
            [0.0, 0.0, 1.0, 1.0]
        };
        let [x, y, width, height] = place.map(|it| it as f32);
        let [a, b, c, d] = self.config.corners.unwrap_or([
            [x, y],
            [x + width, y],
            [x + width, y + height],
            [x, y + height],
        ]);
        if self.config.mirror { [b, a, d, c] } else { [a, b, c, d] }
    }

    /// Lays what is seen over `target`.
    pub fn show(&self, gl: &Gl, target: &Target) {
        self.detector.show(&gl.enter(), target);
    }
}
