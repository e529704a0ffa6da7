//! What the panel can see of the session.

use std::time::Instant;

use oilwave::Position;

use super::playlist::Playlist;
use super::problems::Problems;
use crate::app::project::Project;
use crate::app::water_manager::WaterManager;

/// What the keys switch on and off.
#[derive(Clone, Copy, Default)]
pub struct Toggles {
    pub is_paused: bool,
    pub shows_touches: bool,
    pub shows_panel: bool,
    pub shows_help: bool,
}

/// A line at the bottom of the window.
pub struct Notice {
    pub text: String,
    pub fades_at: Instant,
}

pub struct View<'a> {
    pub project: &'a Project,
    pub water: &'a WaterManager,
    pub playlist: &'a Playlist,
    pub problems: &'a Problems,
    pub toggles: Toggles,
    pub notice: Option<&'a Notice>,
    pub shows_hint: bool,
    pub touches: Vec<Position>,
}

impl View<'_> {
    pub fn title(&self) -> String {
        let (algorithm, scene) = (&self.project.config.algorithm, self.playlist.current().name());
        let look = &self.project.config.look;
        let paused = if self.toggles.is_paused { " (paused)" } else { "" };
        format!("oilwave - {algorithm} - {scene} - {look}{paused}").replace(char::is_control, " ")
    }
}
