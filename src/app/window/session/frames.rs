//! The session's time: whether a frame is needed, and making one.

use anyhow::{Error, Result};
use oilwave::internal::Size;
use oilwave::{Detail, Target};

use super::Session;
use crate::app::config_manager::Layer;
use crate::app::scene::Stream;
use crate::app::water_manager::WaterManager;
use crate::app::window::problems::Origin;

impl Session {
    /// Whether a frame would show anything new.
    pub fn must_draw(&self) -> bool {
        let backdrop = &self.director.water.backdrop;
        let is_moving = match self.toggles.is_paused {
            true => !self.director.water.fades.is_empty() || backdrop.is_unfinished(),
            false => self.director.water.is_moving() || self.director.is_busy(),
        };
        self.is_dirty || is_moving
    }

    /// While no frames are drawn, touches must not pile up.
    pub fn discard_input(&mut self) {
        self.director.water.effect.input().discard();
    }

    /// Whether time must go on while no frames are drawn, as it does for a video or a camera.
    pub fn keeps_time(&self) -> bool {
        self.director.water.keeps_time() && !self.toggles.is_paused
    }

    /// The seconds until a video that is the scene has its next picture.
    pub fn next_picture(&self) -> Option<f64> {
        if let Stream::Video(video) = self.director.water.backdrop.stream()? {
            Some(video.steady_for())
        } else {
            None
        }
    }

    /// Lets time pass with no frame.
    pub fn tick(&mut self, size: Size, elapsed: f64) {
        let advanced = self.advance(size, elapsed);
        self.is_dirty |= advanced.is_err()
            || (self.toggles.shows_touches && self.director.water.motion().is_some());
    }

    fn advance(&mut self, size: Size, elapsed: f64) -> Result<()> {
        if self.toggles.is_paused || self.director.water.effect.settings().speed == 0.0 {
            self.discard_input();
        }
        if self.toggles.is_paused {
            self.director.water.inputs.pressed_at = None;
            self.director.water.fades.pass(elapsed);
            return self.director.water.lay_out_land(size);
        }
        // A take must give the same heights in `render`, whose waves run their course.
        let settle = Some(self.config().window.settle)
            .filter(|&it| it > 0.0 && !self.director.water.inputs.keeps_time());
        self.director.water.effect.set_settling(settle);
        if self.director.water.effect.is_forced() {
            self.director.water.inputs.note_touch();
            self.note_touch(true);
        }
        let fault = self.director.water.streams().find_map(Stream::fault);
        self.is_dirty |= fault.is_some() != self.problems.has(Origin::Camera);
        self.problems.set(Origin::Camera, fault.map(Error::msg));
        let (changes, mut of_scenes) = (self.director.changes, Vec::new());
        let advanced =
            self.director.advance(size, elapsed, WaterManager::advance, &mut |change, _| {
                of_scenes.push(change.clone());
                Ok(None)
            });
        if self.director.changes != changes {
            self.follow_values();
        }
        of_scenes.into_iter().try_for_each(|change| self.change(change, Layer::Cue)).and(advanced)
    }

    fn draw(&mut self, target: Target) -> Result<()> {
        let detail = match self.config().detail {
            Detail::Auto if self.is_late => Detail::Low,
            detail => detail,
        };
        let water = &mut self.director.water;
        water.set_detail(detail)?;
        if !std::mem::replace(&mut self.has_rehearsed, true) {
            water.rehearse(target)?;
        }
        water.draw(target, None)
    }

    /// Fails only if the context is lost.
    pub fn frame(&mut self, target: Target, elapsed: f64) -> Result<()> {
        let advanced = self.advance(target.size, elapsed);
        self.is_dirty = false;
        let drawn = advanced.and(self.draw(target));
        let error =
            drawn.and_then(|()| Ok(self.director.water.effect.check_stability(false)?)).err();
        if let Some(motion) = self.director.water.motion().filter(|_| self.toggles.shows_touches) {
            motion.show(&self.director.water.gl, &target);
        }
        if error.is_some() {
            self.director.water.gl.check_health()?;
        }
        self.problems.set(Origin::Frame, error);
        self.director.water.check_health()
    }
}
