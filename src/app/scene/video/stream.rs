//! A video or a camera: pictures that arrive one after another.

use std::sync::Arc;

use anyhow::Result;
use oilwave::internal::Size;

use super::camera::Camera;
use super::player::Video;

pub enum Stream {
    Video(Box<Video>),
    Camera(Camera),
}

impl Stream {
    /// Lets `seconds` pass.
    pub fn play(&mut self, seconds: f64) -> Result<()> {
        match self {
            Self::Video(video) => video.play(seconds)?,
            Self::Camera(camera) => camera.fetch(),
        }
        Ok(())
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Video(video) => video.size(),
            Self::Camera(camera) => camera.picture.size,
        }
    }

    /// Whether the picture has changed since it was last taken.
    pub fn has_new_picture(&self) -> bool {
        match self {
            Self::Video(video) => video.has_new_picture(),
            Self::Camera(camera) => camera.is_new,
        }
    }

    /// Premultiplied RGBA, bottom row first.
    pub fn take_picture(&mut self) -> &[u8] {
        match self {
            Self::Video(video) => video.take_picture(),
            Self::Camera(camera) => {
                camera.is_new = false;
                &camera.picture.pixels
            }
        }
    }

    /// The same, without taking it. A picture that stays is the same allocation.
    pub fn picture(&self) -> &Arc<Vec<u8>> {
        match self {
            Self::Video(video) => video.picture(),
            Self::Camera(camera) => &camera.picture.pixels,
        }
    }

    /// Changes whenever the picture jumps: at a video's seam, or when a camera comes back.
    pub fn round(&self) -> u64 {
        match self {
            Self::Video(video) => video.rounds,
            Self::Camera(camera) => camera.picture.round,
        }
    }

    /// Why a camera gives no pictures.
    pub fn fault(&self) -> Option<String> {
        if let Self::Camera(camera) = self { camera.fault() } else { None }
    }
}
