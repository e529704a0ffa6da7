//! The director: the one place where changes are made, in the window and in `render`. It plays those
//! of the script, and moves the water on in step with them.

use std::sync::Arc;

use anyhow::{Context, Result};
use oilwave::Value;
use oilwave::internal::Size;

use super::config_manager::{
    Change, Config, Cue, Given, Key, Layer, SceneConfig, library_values, owners,
};
use super::glide::Glide;
use super::project::Project;
use super::scene::Backdrop;
use super::water_manager::WaterManager;

/// Times that are closer than this are the same. A take's are rounded to less.
const EPSILON: f64 = 1e-7;
/// The shaders of so many glides are compiled in advance.
const MOST_FORESEEN: usize = 16;

/// A scene that is ready to show.
pub type ReadyScene = (SceneConfig, Backdrop);
/// Moves the water on by so many seconds.
pub type Advance = fn(&mut WaterManager, Size, f64) -> Result<()>;
/// Gives the scene that a change names, or `None` to make that change itself, later.
pub type Loader<'a> = dyn FnMut(&Change, &WaterManager) -> Result<Option<ReadyScene>> + 'a;

pub struct Director {
    /// With the values that every glide is heading for.
    pub project: Project,
    pub water: WaterManager,
    glides: Vec<Glide>,
    /// The script's changes in order, each with its time, and the script that they are from.
    cues: Vec<(f64, Change)>,
    script: Option<Arc<[Cue]>>,
    next_cue: usize,
    /// The seconds that have passed, and those at which the script began.
    time: f64,
    origin: f64,
    /// Counts the changes that have been made.
    pub changes: u64,
}

impl Director {
    pub fn new(project: Project, water: WaterManager) -> Self {
        let mut director = Self {
            project,
            water,
            glides: Vec::new(),
            cues: Vec::new(),
            script: None,
            next_cue: 0,
            time: 0.0,
            origin: 0.0,
            changes: 0,
        };
        director.follow_script();
        director
    }

    /// Takes a `project` whose files were read again, if the water does. Glides go on, unless their
    /// values were edited.
    pub fn reload(&mut self, project: &Project) -> Result<()> {
        self.glides.retain(|it| value_of(project, &self.water, &it.key) == Some(it.to));
        self.water.configure(&gliding(project, &self.glides))?;
        self.project = project.clone();
        self.follow_script();
        Ok(())
    }

    /// The project with the values that show now.
    pub fn shown(&self) -> Project {
        gliding(&self.project, &self.glides)
    }

    /// Plays the script from its start if it has been edited, and compiles what its glides will need.
    fn follow_script(&mut self) {
        let Config { script, presets, .. } = &self.project.config;
        let timed = |cue: &Cue| Some((cue.at, cue.change(presets)?));
        self.cues = script.iter().flat_map(|it| it.iter()).filter_map(timed).collect();
        self.cues.sort_by(|a, b| a.0.total_cmp(&b.0));
        if *script != self.script {
            (self.script, self.next_cue, self.origin) = (script.clone(), 0, self.time);
        }
        let glides = self.cues.iter().map(|it| &it.1).filter(|it| it.seconds > 0.0);
        let mut earlier = self.project.clone();
        for change in glides.take(MOST_FORESEEN).cloned().collect::<Vec<_>>() {
            earlier = self.foresee(&earlier, &change).unwrap_or(earlier);
        }
        for change in self.project.config.presets.clone().values().take(MOST_FORESEEN) {
            self.foresee(&self.project.clone(), change);
        }
    }

    /// Compiles the shaders that are in use in `project` for the way to `change`, and for its end.
    /// Gives the project at that end.
    fn foresee(&mut self, project: &Project, change: &Change) -> Option<Project> {
        let mut after = project.clone();
        let glides = self.glides_of(project, &change.clone().over(1.0));
        glides.iter().for_each(|it| after.config.set_value(&it.key, it.to));
        self.water.compile(&gliding(&after, &glides));
        self.water.compile(&after);
        Some(after)
    }

    /// Those that `change` would start from the values of `shown`.
    fn glides_of(&self, shown: &Project, change: &Change) -> Vec<Glide> {
        let glide = |(key, given): &(Key, Given)| {
            let (from, to) = (value_of(shown, &self.water, key)?, given.value()?);
            let numbers = owners(&shown.catalog, key).into_iter().flat_map(|it| &it.numbers);
            let is_angle =
                { numbers }.any(|it| Some(&it.name) == key.0.last() && it.range == (0.0..=360.0));
            let (start, seconds) = (self.time, change.seconds);
            Some(Glide { key: key.clone(), from, to, is_angle, start, seconds, ticks: 0 })
        };
        change
            .settings()
            .filter(|_| change.seconds > 0.0)
            .filter_map(glide)
            .filter(|it| it.from != it.to)
            .collect()
    }

    /// Makes `change` on `layer`, after showing `scene` and taking its choices. A scene stays even if
    /// the rest fails.
    pub fn apply(
        &mut self,
        change: &Change,
        layer: Layer,
        scene: Option<ReadyScene>,
    ) -> Result<()> {
        let (entered, backdrop) = scene.unzip();
        backdrop
            .as_ref()
            .unwrap_or(&self.water.backdrop)
            .live()
            .map_or(Ok(()), |it| it.check(change))?;
        let candidate = self.project.with(|layers| {
            entered.iter().for_each(|scene| layers.enter_scene(scene, false));
            change
                .settings()
                .for_each(|(key, value)| layers.set(layer, key.clone(), value.to_toml()));
        });
        let looks =
            |Config { look, chosen_things, .. }: &Config| (look.clone(), chosen_things.clone());
        let is_cut = backdrop.is_some()
            || candidate.as_ref().is_ok_and(|it| looks(&it.config) != looks(&self.project.config));
        let mut leaving =
            (is_cut && change.seconds > 0.0).then(|| self.water.fork()).transpose()?;
        let has_scene = backdrop.is_some();
        if let Some(backdrop) = backdrop {
            self.water.show_scene(backdrop, leaving.as_mut());
        }

        let started = self.glides_of(&self.shown(), change);
        let outcome = candidate.and_then(|candidate| {
            let goes_on = |it: &&Glide| change.settings().all(|(key, _)| *key != it.key);
            self.water.configure(&gliding(
                &candidate,
                self.glides.iter().filter(goes_on).chain(&started),
            ))?;
            self.glides.retain(|it| goes_on(&it));
            if !started.is_empty() {
                self.water.compile(&candidate);
            }
            self.glides.extend(started);
            self.project = candidate;
            Ok(())
        });
        if let Some(leaving) = leaving.filter(|_| outcome.is_ok() || has_scene) {
            self.water.fade_out(leaving, change.seconds);
        }
        if outcome.is_ok() || has_scene {
            self.water.inputs.note_change(self.time, change);
            self.changes += 1;
            self.follow_values();
        }
        outcome
    }

    /// A change cannot make these fail, and what failed before has been reported.
    fn follow_values(&mut self) {
        let shown = self.shown();
        _ = self.water.configure_inputs(&shown);
        _ = self.water.configure_scene(&shown);
    }

    /// Starts the script, the rain and a video's motion again.
    pub fn rewind(&mut self) -> Result<()> {
        (self.next_cue, self.origin) = (0, self.time);
        self.water.rewind()
    }

    /// Makes none of the script's changes until the next [`Self::rewind`].
    pub fn hold_changes(&mut self) {
        self.next_cue = self.cues.len();
    }

    /// Fails if a change in the script does not suit the GLSL scene that shows.
    pub fn check_script(&self) -> Result<()> {
        let live = self.water.backdrop.live();
        self.cues.iter().try_for_each(|(at, change)| {
            let checked = live.map_or(Ok(()), |live| live.check(change));
            checked.with_context(|| format!("the script's change at {at} s"))
        })
    }

    /// Whether the script changes anything.
    pub fn has_cues(&self) -> bool {
        !self.cues.is_empty()
    }

    /// Whether anything is gliding, or the script has changes to come.
    pub fn is_busy(&self) -> bool {
        self.next_time().is_some()
    }

    fn next_time(&self) -> Option<f64> {
        let cue = self.cues.get(self.next_cue).map(|it| self.origin + it.0);
        self.glides.iter().map(Glide::next_tick).chain(cue).reduce(f64::min)
    }

    /// Lets `elapsed` seconds pass, with each change at its own time within them. `advance` moves the
    /// water on by a part of that.
    pub fn advance(
        &mut self,
        surface: Size,
        elapsed: f64,
        advance: Advance,
        load: &mut Loader,
    ) -> Result<()> {
        let (mut left, mut outcome) = (elapsed, Ok(()));
        // What falls due just as the time is up belongs to the next frame.
        while let Some(wait) =
            self.next_time().map(|it| it - self.time).filter(|it| it + EPSILON < left)
        {
            if wait > EPSILON {
                advance(&mut self.water, surface, wait)?;
                (self.time, left) = (self.time + wait, left - wait);
            }
            outcome = outcome.and(self.play_due(load));
        }
        self.time += left;
        advance(&mut self.water, surface, left).and(outcome)
    }

    /// Makes the script's next change if that is due, or else moves on the glides that are.
    fn play_due(&mut self, load: &mut Loader) -> Result<()> {
        let is_due = |time: f64| time <= self.time + EPSILON;
        if let Some((_, change)) =
            self.cues.get(self.next_cue).filter(|it| is_due(self.origin + it.0))
        {
            let change = change.clone();
            self.next_cue += 1;
            return match change.scene().map(|_| load(&change, &self.water)).transpose()? {
                Some(None) => Ok(()),
                scene => self.apply(&change, Layer::Cue, scene.flatten()),
            };
        }
        self.glides.iter_mut().filter(|it| is_due(it.next_tick())).for_each(|it| it.ticks += 1);
        self.glides.retain(|it| !it.has_arrived());
        self.follow_values();
        self.water.configure(&self.shown())
    }
}

/// `project` with the values that `glides` have now.
fn gliding<'a>(project: &Project, glides: impl IntoIterator<Item = &'a Glide>) -> Project {
    let mut shown = project.clone();
    glides.into_iter().for_each(|glide| shown.config.set_value(&glide.key, glide.value()));
    shown
}

/// The number or the colour that `key` has in `project`.
fn value_of(project: &Project, water: &WaterManager, key: &Key) -> Option<Value> {
    let Project { config, catalog, .. } = project;
    let (given, parameters) = match &Vec::from_iter(key.0.iter().map(String::as_str))[..] {
        ["speed"] => return Some(Value::Number(config.speed as f32)),
        ["rain", "rate"] => return Some(Value::Number(config.rain.rate as f32)),
        ["algorithms", name, _] => {
            (config.settings().material(name), catalog.algorithm_parameters(name)?)
        }
        ["looks", name, _] => (config.settings().look_values(name), catalog.look_parameters(name)?),
        ["things", name, _] => {
            (config.settings().values_of_thing(name), catalog.thing_parameters(name)?)
        }
        ["show", _] => (config.settings().show, catalog.look_parameters(&config.look)?),
        ["scene_parameters", name, _] => {
            let live = water.backdrop.live().filter(|it| it.key().0[1] == *name)?;
            (library_values(&config.scene_values(name)), &live.parameters)
        }
        _ => return None,
    };
    parameters.values(&given).get(key.0.last()?).copied()
}
