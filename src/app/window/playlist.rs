//! The list of scenes, and loading them off the render thread.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, anyhow};

use crate::app::scene::{self, Loaded, Loading, Location, SceneConfig};
use crate::app::{Waker, say};

/// Why a scene is being loaded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Its file was edited.
    Reload,
    /// It is next. It fades in over `fade` seconds, and may be skipped, with `skips` others after it.
    Switch { fade: f64, skips: usize },
}

struct Request {
    number: u64,
    scene: SceneConfig,
    loading: Loading,
}

pub struct Playlist {
    /// As configured, with folders not yet opened.
    sources: Vec<SceneConfig>,
    pub scenes: Vec<SceneConfig>,
    pub current: SceneConfig,
    /// What the present scene includes, if it is a shader.
    pub includes: Vec<PathBuf>,
    /// The newest request, until it is answered.
    pending: Option<(SceneConfig, Purpose)>,
    requests_made: u64,
    requests: Sender<Request>,
    answers: Receiver<(u64, Result<Loaded>)>,
    /// Scenes that have been reported broken, so that a slideshow does not fill the log.
    reported: BTreeSet<Location>,
}

impl Playlist {
    pub fn new(sources: Vec<SceneConfig>, wake: Waker) -> Result<Self> {
        let (scenes, mut errors) = open_folders(&sources);
        let Some(current) = scenes.first().cloned() else {
            return Err(errors.pop().unwrap_or_else(|| anyhow!("there is no scene")));
        };
        errors.iter().for_each(say_skipped);

        let ((requests, waiting), (answer, answers)) = (channel::<Request>(), channel());
        std::thread::spawn(move || {
            while let Ok(first) = waiting.recv() {
                let Request { number, scene, loading } = waiting.try_iter().last().unwrap_or(first);
                if answer.send((number, Loaded::read(&scene, loading))).is_ok() {
                    wake();
                }
            }
        });
        let (includes, reported) = (Vec::new(), BTreeSet::new());
        Ok(Self {
            sources,
            scenes,
            current,
            includes,
            pending: None,
            requests_made: 0,
            requests,
            answers,
            reported,
        })
    }

    /// The folders that scenes come from, and the scenes that are not there yet.
    pub fn list_paths(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().filter_map(|source| source.source.path()).filter(|path| !path.is_file())
    }

    /// The files of the present scene.
    pub fn scene_paths(&self) -> impl Iterator<Item = &Path> {
        self.current.paths().chain(self.includes.iter().map(PathBuf::as_path))
    }

    /// Looks in the folders again, and returns why any source gave no scenes.
    pub fn refresh(&mut self) -> Vec<anyhow::Error> {
        let (scenes, errors) = open_folders(&self.sources);
        self.scenes = scenes;
        errors
    }

    /// Takes the config's edited list. If the present scene's entry has changed, the edited one
    /// becomes the present scene even before it loads, so that its files are the ones watched.
    pub fn follow(&mut self, sources: Vec<SceneConfig>) -> Option<SceneConfig> {
        self.sources = sources;
        self.refresh().iter().for_each(say_skipped);
        let same_entry = || self.scenes.iter().position(|scene| scene.entry == self.current.entry);
        let index = self.index_of(&self.current).or_else(same_entry).unwrap_or(0);
        let edited = self.scenes.get(index).filter(|scene| **scene != self.current)?;
        self.current = edited.clone();
        Some(edited.clone())
    }

    /// Adds a file or a folder to the list, and gives the index of its first scene.
    pub fn add(&mut self, path: &Path) -> Result<usize> {
        let source = SceneConfig::file(path);
        let first = scene::expand(&source)?.swap_remove(0);
        if !self.sources.contains(&source) {
            self.sources.push(source);
        }
        self.refresh();
        Ok(self.index_of(&first).unwrap_or(0))
    }

    /// Where `scene` is in the list, even if its entry has been edited since.
    pub fn index_of(&self, scene: &SceneConfig) -> Option<usize> {
        let is_alike = |other: &SceneConfig| other.source == scene.source;
        let exact =
            self.scenes.iter().position(|other| is_alike(other) && other.entry == scene.entry);
        exact.or_else(|| self.scenes.iter().position(is_alike))
    }

    /// The index after `scene`'s or, without one, after the newest that was asked for.
    pub fn after(&self, scene: Option<&SceneConfig>) -> usize {
        let scene =
            scene.or(self.pending.as_ref().map(|(scene, _)| scene)).unwrap_or(&self.current);
        // If it has left its folder, the show goes on from where it was.
        let follows = |other: &SceneConfig| {
            other.entry == scene.entry
                && natord::compare_ignore_case(&other.source.name(), &scene.source.name()).is_gt()
        };
        let next = self.index_of(scene).map(|index| (index + 1) % self.scenes.len());
        next.or_else(|| self.scenes.iter().position(follows)).unwrap_or(0)
    }

    pub fn pending(&self) -> Option<Purpose> {
        self.pending.as_ref().map(|(_, purpose)| *purpose)
    }

    pub fn request(&mut self, scene: SceneConfig, purpose: Purpose, loading: Loading) {
        self.requests_made += 1;
        let _ = self.requests.send(Request {
            number: self.requests_made,
            scene: scene.clone(),
            loading,
        });
        self.pending = Some((scene, purpose));
    }

    /// The outcome of the newest request, once it is there.
    pub fn answer(&mut self) -> Option<(SceneConfig, Purpose, Result<Loaded>)> {
        let (_, outcome) =
            self.answers.try_iter().find(|(number, _)| *number == self.requests_made)?;
        self.pending.take().map(|(scene, purpose)| (scene, purpose, outcome))
    }

    pub fn note_shown(&mut self, scene: SceneConfig, includes: Vec<PathBuf>) {
        self.reported.remove(&scene.source);
        (self.current, self.includes) = (scene, includes);
    }

    pub fn note_skipped(&mut self, scene: &SceneConfig, error: &anyhow::Error) {
        self.reported.retain(|known| self.scenes.iter().any(|scene| scene.source == *known));
        if self.reported.insert(scene.source.clone()) {
            say_skipped(error);
        }
    }
}

fn say_skipped(error: &anyhow::Error) {
    say(format_args!("{error:#}; skipping it"));
}

fn open_folders(sources: &[SceneConfig]) -> (Vec<SceneConfig>, Vec<anyhow::Error>) {
    let (mut scenes, mut errors) = (Vec::new(), Vec::new());
    for source in sources {
        match scene::expand(source) {
            Ok(found) => scenes.extend(found),
            Err(error) => errors.push(error),
        }
    }
    (scenes, errors)
}
