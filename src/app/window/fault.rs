//! An error that the window lives with until it is mended.

use crate::app::config_manager::ConfigError;
use crate::app::say;
use crate::error::{Error, ShaderError};

#[derive(Clone, PartialEq)]
pub struct Fault {
    pub message: String,
    pub source_line: String,
}

impl Fault {
    /// Puts `error` in `slot`, and on standard error unless it is there already.
    pub fn report(slot: &mut Option<Self>, error: &anyhow::Error) {
        let in_config = error.downcast_ref::<ConfigError>().map(|error| &error.source_line);
        let source_line = in_config.or(shader_error(error).map(|error| &error.source_line));
        let fault = Some(Self {
            message: format!("{error:#}"),
            source_line: source_line.cloned().unwrap_or_default(),
        });
        if *slot != fault {
            say(format_args!("{error:#}"));
            *slot = fault;
        }
    }
}

pub fn shader_error(error: &anyhow::Error) -> Option<&ShaderError> {
    match error.downcast_ref() {
        Some(Error::Shader(error)) => Some(error),
        _ => error.downcast_ref(),
    }
}
