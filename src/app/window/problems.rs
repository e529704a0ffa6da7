//! The errors that the window lives with. Each has its own place, and clears when its cause does.

use std::collections::BTreeMap;

use anyhow::Error;

use crate::app::config_manager::ConfigError;
use crate::app::project::shader_error;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Config,
    Shaders,
    /// An algorithm or a look that is not in use.
    OtherShaders,
    Scene,
    /// A shader's pictures, or a GLSL scene's values.
    Values,
    Input,
    Motion,
    Camera,
    Placement,
    Frame,
}

#[derive(PartialEq)]
pub struct Problem {
    pub message: String,
    pub source_line: String,
}

#[derive(Default)]
pub struct Problems(BTreeMap<Origin, Problem>);

impl Problems {
    /// Records how the last attempt of `origin` went. A new error is logged too.
    pub fn set(&mut self, origin: Origin, error: Option<Error>) {
        let Some(error) = error else { return drop(self.0.remove(&origin)) };
        let in_config = error.downcast_ref::<ConfigError>().map(|error| &error.source_line);
        let source_line = in_config.or(shader_error(&error).map(|error| &error.source_line));
        let problem = Problem {
            message: format!("{error:#}"),
            source_line: source_line.cloned().unwrap_or_default(),
        };
        if self.0.get(&origin) != Some(&problem) {
            log::error!("{}", problem.message);
            self.0.insert(origin, problem);
        }
    }

    pub fn has(&self, origin: Origin) -> bool {
        self.0.contains_key(&origin)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.values()
    }
}
