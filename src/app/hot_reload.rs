//! Turning saved files into actions.
//!
//! Editors replace a file by renaming another over it, so it is folders that are watched.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::Result;
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};

use super::action::{Action, Waker};

/// Long enough to see a save as one event, and short enough to feel immediate.
const DEBOUNCE: Duration = Duration::from_millis(20);
/// Stands for every file in a folder.
const ANY: &str = "*";
/// Linux gives up after as many.
const MAX_LINKS: usize = 40;

/// An action, and the files and folders whose change calls for it.
pub type Watch = (Action, Vec<PathBuf>);

pub struct HotReload {
    debouncer: Debouncer<RecommendedWatcher, NoCache>,
    changed: Receiver<PathBuf>,
    watches: Vec<Watch>,
    /// For each watch, the names under which its changes are reported.
    names: Vec<BTreeSet<PathBuf>>,
    folders: BTreeSet<PathBuf>,
}

impl HotReload {
    pub fn new(wake: Waker) -> Result<Self> {
        let (sender, changed) = channel();
        let report = move |events: DebounceEventResult| {
            for path in events.into_iter().flatten().flat_map(|event| event.event.paths) {
                let _ = sender.send(path);
            }
            wake();
        };
        // The default mask reports opening a file too, so one reload would cause the next.
        let writes = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let config = Config::default().with_timeout(DEBOUNCE).with_notify_config(writes);
        let debouncer = new_debouncer_opt(config, report, NoCache)?;
        Ok(Self {
            debouncer,
            changed,
            watches: Vec::new(),
            names: Vec::new(),
            folders: BTreeSet::new(),
        })
    }

    /// Takes the place of the watches before.
    pub fn watch(&mut self, watches: Vec<Watch>) {
        self.names = watches
            .iter()
            .map(|(_, paths)| paths.iter().flat_map(|it| names(it)).collect())
            .collect();
        self.watches = watches;
        let mut wanted: BTreeSet<_> =
            self.names.iter().flatten().filter_map(|it| Some(it.parent()?.to_owned())).collect();
        for folder in self.folders.difference(&wanted) {
            let _ = self.debouncer.unwatch(folder);
        }
        wanted.retain(|folder| {
            self.folders.contains(folder)
                || self.debouncer.watch(folder, RecursiveMode::NonRecursive).is_ok()
        });
        self.folders = wanted;
    }

    /// What the changes since the last call ask for.
    pub fn actions(&mut self) -> Vec<Action> {
        let changed: BTreeSet<_> = self.changed.try_iter().collect();
        if changed.is_empty() {
            return Vec::new();
        }
        // A folder that has been replaced needs a new watch, and so do those in it.
        let is_replaced = |path: &PathBuf| path.ancestors().any(|above| changed.contains(above));
        for folder in self.folders.extract_if(.., is_replaced) {
            let _ = self.debouncer.unwatch(folder);
        }
        let is_hit = |names: &BTreeSet<PathBuf>| {
            names.iter().any(is_replaced)
                || changed.iter().any(|it| names.contains(&it.with_file_name(ANY)))
        };
        let hit = self.watches.iter().zip(&self.names).filter(|(_, names)| is_hit(names));
        let actions = hit.map(|((action, _), _)| action.clone()).collect();
        // Links may lead elsewhere now. This comes before the reading, so that no save is missed.
        self.watch(self.watches.clone());
        actions
    }
}

/// The names under which a change to `path` is reported: each link on the way to it, then it and
/// its folder or, if it is not all there, the first missing part.
fn names(path: &Path) -> Vec<PathBuf> {
    let (mut names, mut real) = (Vec::new(), PathBuf::new());
    let mut rest = std::path::absolute(path).unwrap_or_default();
    while let Some(part) = rest.components().next() {
        let (next, after) = (real.join(part), rest.components().skip(1).collect::<PathBuf>());
        match next.read_link() {
            Ok(target) if names.len() < MAX_LINKS => {
                names.push(next);
                rest = target.join(after);
            }
            _ => match next.canonicalize() {
                Ok(found) => (real, rest) = (found, after),
                Err(_) => return [names, vec![real, next]].concat(),
            },
        }
    }
    let beside =
        if real.is_dir() { Some(real.join(ANY)) } else { real.parent().map(Path::to_owned) };
    names.into_iter().chain(beside).chain([real]).collect()
}
