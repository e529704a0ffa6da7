//! From a video's or a camera's pictures to the effect's force.

use std::sync::Arc;

use anyhow::{Context, Result};
use oilwave::internal::{Gl, Size};
use oilwave::{Force, OilWavePostProcessing, Position, Shaders, Target};

use super::detector::Detector;
use crate::app::config_manager::{Config, Location, MotionConfig};
use crate::app::scene::{Backdrop, Content, LoadOptions, Pace, Stream, open_stream};

/// A video is decoded no larger than this.
const LONGEST_SIDE: u32 = 640;
/// The push of one step at `motion.weight = 1`.
const WEIGHT: f64 = 0.009;
/// After this many seconds with no new picture, the last one no longer pushes.
const LONGEST_PUSH: f64 = 0.25;

pub struct Motion {
    pub source: Location,
    pub config: MotionConfig,
    pub stream: Stream,
    options: LoadOptions,
    detector: Detector,
    last: Option<LastPicture>,
}

struct LastPicture {
    pixels: Arc<Vec<u8>>,
    /// Whether it was the scene's, and its stream's round. Across a change of those, nothing has moved.
    origin: (bool, u64),
    /// In seconds.
    age: f64,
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
            last: None,
        })
    }

    pub fn rewind(&mut self) -> Result<()> {
        (self.stream, self.last) = (open(&self.source, &self.options)?, None);
        Ok(())
    }

    /// The scene's stream, if that is the source too. Its pictures are used then, so that the
    /// ripples stay with what makes them.
    pub fn scene_stream<'a>(&self, backdrop: &'a Backdrop) -> Option<&'a Stream> {
        backdrop.stream().filter(|_| *backdrop.source() == self.source)
    }

    /// For how many seconds the force stays as it is. A render's steps then meet the same pictures
    /// at any frame rate.
    pub fn steady_for(&self, backdrop: &Backdrop) -> f64 {
        match (self.scene_stream(backdrop).unwrap_or(&self.stream), self.options.pace) {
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
        let of_scene = self.scene_stream(backdrop);
        if of_scene.is_none() {
            self.stream.play(seconds)?;
        }
        let stream = of_scene.unwrap_or(&self.stream);
        let (pixels, size, origin) =
            (stream.picture().clone(), stream.size(), (of_scene.is_some(), stream.round()));
        match &self.last {
            Some(last) if Arc::ptr_eq(&last.pixels, &pixels) && last.age > LONGEST_PUSH + 1e-6 => {
                effect.set_force(None)
            }
            Some(last) if Arc::ptr_eq(&last.pixels, &pixels) => {}
            last => {
                let (gl, after) =
                    (gl.enter(), last.as_ref().filter(|it| it.origin == origin).map(|it| it.age));
                self.detector.place(
                    &gl,
                    surface,
                    self.corners(backdrop, surface),
                    self.config.threshold as f32,
                )?;
                let force = self.detector.detect(&gl, size, &pixels, after)?;
                effect.set_force(Some(Force::new(force, (WEIGHT * self.config.weight) as f32)));
                self.last = Some(LastPicture { pixels, origin, age: 0.0 });
            }
        }
        self.last.iter_mut().for_each(|last| last.age += seconds);
        Ok(())
    }

    /// Where the picture's corners lie. Unless they are given, a picture that is the scene too lies
    /// as the scene does.
    fn corners(&self, backdrop: &Backdrop, surface: Size) -> [Position; 4] {
        let place = if self.scene_stream(backdrop).is_some() {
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
