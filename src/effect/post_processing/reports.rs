//! What the effect tells its host about the water and the shaders.

use super::OilWavePostProcessing;
use crate::effect::custom_render_texture::Heights;
use crate::effect::water::Water;
use crate::error::{Error, ShaderError};
use crate::settings::Settings;
use crate::shader::{Group, Parameter, PassName};

impl OilWavePostProcessing {
    /// Whether further frames of the same source would look like the last one, until there is new
    /// input. A host can stop drawing while this holds.
    pub fn is_calm(&self) -> bool {
        let is_flat = self.water.as_ref().is_some_and(Water::is_at_rest) && !self.force_is_new;
        let has_wind = self.programs.look.has(PassName::Wind);
        self.drew_flat && is_flat && !has_wind && self.input.is_idle() && !self.is_animated()
    }

    /// Whether the force pushes anywhere.
    pub fn is_forced(&self) -> bool {
        self.water.as_ref().is_some_and(Water::is_forced)
    }

    /// Whether the look reads the time itself. Wind does not count, since that is part of the water.
    pub fn is_animated(&self) -> bool {
        let passes = [PassName::Show, PassName::Surface, PassName::Refine];
        passes.into_iter().any(|pass| self.programs.look.pass(pass).uses("time"))
    }

    /// The heights that the last frame showed; empty before the first. This waits for the GPU.
    pub fn heights(&self) -> Heights {
        let read =
            |water: &Water| water.field.read(&self.gl.enter(), water.grid, self.clock.blend());
        self.water.as_ref().map(read).unwrap_or_default()
    }

    /// The names of the algorithms, the shipped ones first.
    pub fn algorithms(&self) -> impl Iterator<Item = &str> {
        self.catalog.algorithms()
    }

    /// The names of the looks, the shipped ones first.
    pub fn looks(&self) -> impl Iterator<Item = &str> {
        self.catalog.looks()
    }

    /// The numbers that the present algorithm offers.
    pub fn algorithm_parameters(&self) -> &[Parameter] {
        self.catalog.algorithm_parameters(&self.settings.algorithm).map_or(&[], |it| &it.numbers)
    }

    /// The numbers that the present look offers. [`Catalog`](crate::Catalog) has its colours and textures too.
    pub fn show_parameters(&self) -> &[Parameter] {
        self.catalog.look_parameters(&self.settings.look).map_or(&[], |it| &it.numbers)
    }

    /// What is wrong with the algorithms and looks that are not in use. Choosing one of them fails.
    pub fn faults(&self) -> &[ShaderError] {
        &self.faults
    }

    /// The uniforms and samplers of the shaders in use that nothing feeds.
    pub fn warnings(&self) -> impl Iterator<Item = &ShaderError> {
        self.programs.algorithm.warnings.iter().chain(&self.programs.look.warnings)
    }

    /// Fails if the algorithm has blown up since the settings last changed, after which the water
    /// was flattened. It learns of that eight steps late, unless it `waits` for the GPU.
    pub fn check_stability(&self, waits: bool) -> Result<(), Error> {
        let Some(Water { activity, .. }) = &self.water else { return Ok(()) };
        let is_blown_up = |height: &f32| activity.is_blown_up(height.abs());
        if !(activity.has_blown_up || (waits && self.heights().values.iter().any(is_blown_up))) {
            return Ok(());
        }
        let entry = self.catalog.find(Group::Algorithm, &self.settings.algorithm)?;
        let message = format!(
            "the algorithm `{}` blew up: its heights grew without bound, or are not numbers",
            entry.name
        );
        Err(ShaderError { file: entry.file.clone(), message, ..ShaderError::default() }.into())
    }

    /// For each shader that ran on calm water too in the last frame, a sentence that says why.
    pub fn runs_everywhere(&self) -> Vec<String> {
        let Some(Water { activity, .. }) = &self.water else { return Vec::new() };
        let (Settings { algorithm, look, .. }, facts) = (&self.settings, &activity.shortcuts);
        let is_redrawn = self.show.as_ref().is_some_and(|show| show.calm.is_redrawn());
        let redrawn = is_redrawn.then_some("it changes calm water, and the scene is not still");
        let of_look = facts.look.runs_everywhere.as_deref().or(redrawn);
        let of_algorithm = facts.algorithm.runs_everywhere.iter();
        let of_algorithm =
            of_algorithm.map(|why| format!("The algorithm {algorithm} runs everywhere: {why}."));
        of_algorithm
            .chain(of_look.map(|why| format!("The look {look} runs everywhere: {why}.")))
            .collect()
    }
}
