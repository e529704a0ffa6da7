//! `--record`: what is done to the water and to its settings, written down as a script.
//!
//! Each step's paths are kept as the effect took them, so the script gives the same heights.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use oilwave::{Position, Push, Splash, Step};

use super::source::{Feed, InputSource};
use crate::app::config_manager::{Change, Config, Location, MAX_CUES, MAX_SCRIPT_MIB};

/// A longer stroke is written in parts, so that a crash loses no more seconds than this.
const LONGEST_PART: f64 = 4.0;

struct Stroke {
    /// With the times at which they were passed.
    points: Vec<(Position, f64)>,
    weight: f32,
    size: f32,
}

impl Stroke {
    fn entry(&self) -> String {
        let at = rounded(self.points[0].1);
        let point = |([x, y], time): &(Position, f64)| {
            format!("    [{x:?}, {y:?}, {:?}],\n", rounded((time - at).max(0.0)))
        };
        let points: String = self.points.iter().map(point).collect();
        entry(at, &format!("splash = false\nstroke = [\n{points}]"), self.weight, self.size)
    }
}

/// Finer than a script tells steps apart.
fn rounded(seconds: f64) -> f64 {
    (seconds * 1e8).round() / 1e8
}

fn entry(at: f64, what: &str, weight: f32, size: f32) -> String {
    let factors = [("weight", weight.clamp(-1000.0, 1000.0)), ("size", size.min(64.0))]
        .into_iter()
        .filter(|(_, value)| *value != 1.0);
    let factors: String = factors.map(|(key, value)| format!("{key} = {value:?}\n")).collect();
    format!("\n[[script]]\nat = {:?}\n{factors}{what}\n", rounded(at))
}

/// A script refuses a position that is further out.
fn near_surface(position: Position) -> Position {
    position.map(|it| it.clamp(-4.0, 4.0))
}

pub struct Recorder {
    path: PathBuf,
    /// `None` once the take has been cut short.
    file: Option<File>,
    bytes: u64,
    entries: usize,
    /// Those that reached the end of the last step.
    strokes: Vec<Stroke>,
    has_rain: bool,
    has_begun: bool,
    /// What it has said that it cannot hold.
    told: BTreeSet<&'static str>,
}

impl Recorder {
    pub fn create(path: &Path) -> Result<Self> {
        let file = match File::create_new(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                bail!(
                    "{} is there already, and a take overwrites nothing; choose another name",
                    path.display()
                )
            }
            file => file.with_context(|| format!("cannot record to {}", path.display()))?,
        };
        Ok(Self {
            path: path.to_owned(),
            file: Some(file),
            bytes: 0,
            entries: 0,
            strokes: Vec::new(),
            has_rain: false,
            has_begun: false,
            told: BTreeSet::new(),
        })
    }

    fn begin(&mut self) {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.write("# A take for `oilwave render --script`. Give that the config and the options that the window had.\n");
            if self.has_rain {
                self.write(&entry(0.0, "set = { rain.rate = 0 } # its drops follow", 1.0, 1.0));
            }
        }
    }

    fn write(&mut self, text: &str) {
        let Some(file) = &mut self.file else { return };
        let (bytes, entries) = (self.bytes + text.len() as u64, self.entries + 1);
        let mut append = || {
            let fits = bytes <= MAX_SCRIPT_MIB << 20 && entries <= MAX_CUES;
            ensure!(fits, "a script's limit is {MAX_SCRIPT_MIB} MiB and {MAX_CUES} entries");
            // Half an entry would make the whole take unreadable.
            Ok(file.write_all(text.as_bytes()).inspect_err(|_| drop(file.set_len(self.bytes)))?)
        };
        match append() {
            Ok(()) => (self.bytes, self.entries) = (bytes, entries),
            Err(why) => {
                log::error!(
                    "the take {} ends here, and what came before is kept: {why}",
                    self.path.display()
                );
                self.file = None;
            }
        }
    }
}

impl InputSource for Recorder {
    fn configure(&mut self, config: &Config, _: &mut Feed) -> Result<()> {
        self.has_rain = config.rain.rate > 0.0;
        let mut sources =
            config.scenes.iter().map(|scene| &scene.source).chain(&config.motion.source);
        if sources.any(|source| matches!(source, Location::Camera(..))) {
            self.note_unheld("a camera's picture, or the motion that it sees");
        }
        Ok(())
    }

    fn note_change(&mut self, seconds: f64, change: &Change) {
        self.begin();
        // The rain is held drop by drop.
        let values = change.values.iter().filter(|(key, _)| key.0[0] != "rain").cloned();
        let change = Change { values: values.collect(), ..*change };
        let glide = if change.seconds > 0.0 {
            format!("\nseconds = {:?}", change.seconds)
        } else {
            String::new()
        };
        if !change.values.is_empty() {
            self.write(&entry(seconds, &format!("set = {}{glide}", change.to_toml()), 1.0, 1.0));
        }
    }

    fn note_unheld(&mut self, what: &'static str) {
        if self.told.insert(what) {
            log::warn!("the take {} cannot hold {what}", self.path.display());
        }
    }

    fn step(&mut self, Step { start, end }: Step, water: &mut Feed) {
        self.begin();
        let mut earlier = std::mem::take(&mut self.strokes);
        for push in water.input.due() {
            match *push {
                Push::Drop(Splash { weight: 0.0, .. }) => {}
                Push::Drop(Splash { position, weight, size }) => self.write(&entry(
                    start,
                    &format!("drop = {:?}", near_surface(position)),
                    weight,
                    size,
                )),
                Push::Path { ref points, weight, size } => {
                    let first = near_surface(points[0]);
                    let goes_on = |it: &Stroke| {
                        let is_joined = it.points.last().is_some_and(|last| last.0 == first);
                        is_joined
                            && (it.weight, it.size) == (weight, size)
                            && start - it.points[0].1 < LONGEST_PART
                    };
                    let mut stroke = match earlier.iter().position(goes_on) {
                        Some(index) => earlier.swap_remove(index),
                        None => Stroke { points: vec![(first, start)], weight, size },
                    };
                    let rest = &points[usize::from(points.len() > 1)..];
                    for (index, &point) in (1..).zip(rest) {
                        let point = near_surface(point);
                        // A pointer that rests needs only the two ends of its rest.
                        if matches!(stroke.points[..], [.., a, b] if a.0 == point && b.0 == point) {
                            stroke.points.pop();
                        }
                        stroke.points.push((
                            point,
                            start + (end - start) * f64::from(index) / rest.len() as f64,
                        ));
                    }
                    self.strokes.push(stroke);
                }
                _ => self.write(&entry(start, "calm = true", 1.0, 1.0)),
            }
        }
        earlier.iter().for_each(|stroke| self.write(&stroke.entry()));
    }

    fn keeps_time(&self) -> bool {
        self.file.is_some()
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        std::mem::take(&mut self.strokes).iter().for_each(|stroke| self.write(&stroke.entry()));
        self.file = None;
        if self.has_begun {
            log::info!("saved the take {}", self.path.display());
        } else {
            // The window never opened, and the name should stay free.
            let _ = std::fs::remove_file(&self.path);
        }
    }
}
