//! One line of an expanded shader, and where it came from.

use std::path::Path;
use std::rc::Rc;

use crate::error::ShaderError;

#[derive(Clone, Debug)]
pub(super) struct Line {
    /// Without comments, since strict drivers refuse non-ASCII text even there.
    pub code: String,
    pub file: Rc<Path>,
    pub number: usize,
    pub written: String,
    pub is_users: bool,
    /// It is in a pass or in one of the effect's includes, edited or not.
    pub is_effects: bool,
    /// No `#if` is known to leave it out.
    pub is_live: bool,
}

impl Line {
    pub fn error(&self, message: String) -> ShaderError {
        ShaderError {
            file: self.file.to_path_buf(),
            line: Some(self.number),
            source_line: self.written.trim().to_owned(),
            message,
            log: String::new(),
        }
    }
}
