//! What the effect tells its host about the water and the shaders.

use super::{OilWavePostProcessing, View};
use crate::effect::show::{Wind, may_show};
use crate::effect::simulation::{Heights, Water};
use crate::effect::skip::{check_stays_flat, reach};
use crate::error::{Error, ShaderError};
use crate::settings::Settings;
use crate::shader::{Group, Parameter};

/// Faint waves can get this much steeper where they meet.
const MEETING_GAIN: f32 = 1.4;

impl OilWavePostProcessing {
    /// Whether further frames of the same source would look like the last one, until there is new
    /// input. A host can stop drawing while this holds.
    pub fn is_calm(&self) -> bool {
        !self.is_dirty && !self.force_is_new && self.input.is_idle()
    }

    /// Whether the picture can change with no new input.
    pub(super) fn is_moving(&self) -> bool {
        self.water_moves() || self.memory.as_ref().is_some_and(|memory| !memory.is_at_rest)
    }

    /// The same, but for the memory.
    pub(super) fn water_moves(&self) -> bool {
        let Some(water @ Water { activity, rest, force, .. }) = &self.water else { return true };
        let (algorithm, look) = (&self.materials.algorithm, &self.materials.look);
        // An algorithm that may make its own waves has to be watched for a while.
        let is_unseen = algorithm.uses("time") || rest.surveys_of_algorithm < 2;
        self.has_waves()
            || rest.is_growing
            || (rest.has_own_waves && !activity.is_flat())
            || (is_unseen && check_stays_flat(&self.materials).is_err())
            || force.as_ref().is_some_and(|force| !force.is_idle())
            || water.is_stirred()
            || !self.things.is_empty()
            || Wind::of(look).blows()
            || self.is_animated()
    }

    /// Whether there are ripples that the look is likely to show. Wind does not count.
    pub fn has_waves(&self) -> bool {
        let faint_slope = self.materials.look.faint_slope() / MEETING_GAIN;
        self.water.as_ref().is_some_and(|water| may_show(water.activity.overall, faint_slope))
    }

    /// Whether the force pushes anywhere.
    pub fn is_forced(&self) -> bool {
        self.water.iter().flat_map(|water| &water.force).any(|force| force.pushes())
    }

    /// Whether the look reads the time itself. Wind does not count, since that is part of the water.
    pub fn is_animated(&self) -> bool {
        self.materials.look.uses("time")
    }

    /// The views that the present look has, the picture first.
    pub fn views(&self) -> impl Iterator<Item = View> {
        let all = [View::Picture, View::Heights, View::Flow, View::Memory];
        all.into_iter().filter(|view| self.materials.look.has(view.pass()))
    }

    /// What frames draw now.
    pub fn view(&self) -> View {
        self.views().find(|&view| view == self.view).unwrap_or_default()
    }

    /// The heights that the last frame showed; empty before the first. This waits for the GPU.
    pub fn heights(&self) -> Heights {
        let read = |water: &Water| {
            water.field.read(&self.gl.enter(), water.grid, self.clock.shown().blend)
        };
        self.water.as_ref().map(read).unwrap_or_default()
    }

    /// The names of the algorithms, the shipped ones first.
    pub fn algorithms(&self) -> impl Iterator<Item = &str> {
        self.compiler.catalog.algorithms()
    }

    /// The names of the looks, the shipped ones first.
    pub fn looks(&self) -> impl Iterator<Item = &str> {
        self.compiler.catalog.looks()
    }

    /// The names of the kinds of thing, the shipped ones first.
    pub fn things(&self) -> impl Iterator<Item = &str> {
        self.compiler.catalog.things()
    }

    /// The numbers that the present algorithm offers.
    pub fn algorithm_parameters(&self) -> &[Parameter] {
        self.compiler
            .catalog
            .algorithm_parameters(&self.settings.algorithm)
            .map_or(&[], |it| &it.numbers)
    }

    /// The numbers that the present look offers. [`Catalog`](crate::Catalog) has its colours and textures too.
    pub fn look_parameters(&self) -> &[Parameter] {
        self.compiler.catalog.look_parameters(&self.settings.look).map_or(&[], |it| &it.numbers)
    }

    /// What is wrong with the algorithms, looks and things that are not in use. Choosing one of them fails.
    pub fn faults(&self) -> &[ShaderError] {
        &self.compiler.faults
    }

    /// The uniforms and samplers of the shaders in use that nothing feeds.
    pub fn warnings(&self) -> impl Iterator<Item = &ShaderError> {
        let materials = [&self.materials.algorithm].into_iter().chain(self.materials.readers());
        materials.flat_map(|material| &material.passes.warnings)
    }

    /// Fails if the algorithm has blown up since it or its values last changed, after which the water
    /// was flattened. It learns of that eight steps late, unless it `waits` for the GPU.
    pub fn check_stability(&self, waits: bool) -> Result<(), Error> {
        let Some(Water { rest, .. }) = &self.water else { return Ok(()) };
        let is_blown_up = |height: &f32| rest.is_blown_up(height.abs());
        if !(rest.has_blown_up || (waits && self.heights().values.iter().any(is_blown_up))) {
            return Ok(());
        }
        let entry = self.compiler.catalog.find(Group::Algorithm, &self.settings.algorithm)?;
        let message = format!(
            "the algorithm `{}` blew up: its heights grew without bound, or are not numbers",
            entry.name
        );
        Err(ShaderError { file: entry.file.clone(), message, ..ShaderError::default() }.into())
    }

    /// For each shader that ran on calm water too in the last frame, a sentence that says why.
    pub fn runs_everywhere(&self) -> Vec<String> {
        let Settings { algorithm, look, .. } = &self.settings;
        let of_algorithm = reach(&self.materials).err();
        let doubts =
            [("algorithm", algorithm, of_algorithm), ("look", look, self.skip.look_doubt.clone())];
        let say = |(kind, name, why): (_, _, Option<_>)| {
            Some(format!("The {kind} {name} runs everywhere: {}.", why?))
        };
        doubts.into_iter().filter_map(say).collect()
    }
}
