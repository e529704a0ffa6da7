//! Noticing that files have been saved.
//!
//! Editors replace a file by renaming another over it, so it is folders that are watched.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::Result;
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};

use super::Waker;

/// Long enough to see a save as one event, and short enough to feel immediate.
const DEBOUNCE: Duration = Duration::from_millis(20);

pub struct HotReload {
    debouncer: Debouncer<RecommendedWatcher, NoCache>,
    changed: Receiver<PathBuf>,
    watched: BTreeSet<PathBuf>,
}

/// Files and folders that have been written, made, removed or renamed.
#[derive(Default)]
pub struct Changes(BTreeSet<PathBuf>);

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
        Ok(Self {
            debouncer: new_debouncer_opt(config, report, NoCache)?,
            changed,
            watched: BTreeSet::new(),
        })
    }

    /// Watches `paths`, and what is in those that are folders, in place of the ones before.
    pub fn watch(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut wanted = BTreeSet::new();
        for name in paths.into_iter().flat_map(|path| names(&path)) {
            wanted.extend(name.parent().map(Path::to_owned));
        }
        for folder in self.watched.difference(&wanted) {
            let _ = self.debouncer.unwatch(folder);
        }
        wanted.retain(|folder| {
            self.watched.contains(folder)
                || self.debouncer.watch(folder, RecursiveMode::NonRecursive).is_ok()
        });
        self.watched = wanted;
    }

    /// What has changed since the last call. Call [`Self::watch`] again if anything has.
    pub fn changes(&mut self) -> Option<Changes> {
        let changed: BTreeSet<_> = self.changed.try_iter().collect();
        // A folder that has been replaced needs a new watch, and so do those in it.
        for folder in self
            .watched
            .extract_if(.., |folder| folder.ancestors().any(|above| changed.contains(above)))
        {
            let _ = self.debouncer.unwatch(folder);
        }
        (!changed.is_empty()).then_some(Changes(changed))
    }
}

impl Changes {
    /// Whether `path`, its folder or, if it is a folder, something in it has changed.
    pub fn touch(&self, path: &Path) -> bool {
        let is_among = |name: &PathBuf| match name.parent().filter(|_| name.ends_with(ANY)) {
            Some(folder) => self.0.iter().any(|changed| changed.parent() == Some(folder)),
            None => self.0.contains(name),
        };
        names(path).iter().any(is_among)
    }
}

/// Stands for every file in a folder.
const ANY: &str = "*";

/// The names under which a change to `path` is reported.
fn names(path: &Path) -> Vec<PathBuf> {
    let Ok(path) = std::path::absolute(path) else { return Vec::new() };
    // Of a path that is not all there, the first missing part is what will appear.
    let as_reported = |path: &Path| {
        path.ancestors()
            .find_map(|part| Some(part.parent()?.canonicalize().ok()?.join(part.file_name()?)))
    };
    let behind_links =
        path.canonicalize().ok().map(|real| if real.is_dir() { real.join(ANY) } else { real });
    let folder = path.parent().filter(|_| !path.is_dir());
    [as_reported(&path), folder.and_then(as_reported), behind_links].into_iter().flatten().collect()
}
