//! Timing draws on the GPU.

use glow::HasContext;

use super::owned::Owned;
use super::state::Scope;
use crate::error::Error;

pub struct Stopwatch(Owned<glow::Query>);

impl Stopwatch {
    pub fn new(gl: &Scope) -> Result<Self, Error> {
        Owned::new(gl.gl.api(), HasContext::create_query, HasContext::delete_query).map(Self)
    }

    pub fn time(&self, gl: &Scope, draw: impl FnOnce()) {
        // SAFETY: the context is current.
        unsafe { gl.gl.api().begin_query(glow::TIME_ELAPSED, self.0.id) };
        draw();
        // SAFETY: as above.
        unsafe { gl.gl.api().end_query(glow::TIME_ELAPSED) };
    }

    /// The seconds that the last [`Self::time`] took, up to about four. This waits for those draws.
    pub fn seconds(&self, gl: &Scope) -> f64 {
        // SAFETY: the context is current, and a `Scope` has no query buffer bound.
        f64::from(unsafe { gl.gl.api().get_query_parameter_u32(self.0.id, glow::QUERY_RESULT) })
            * 1e-9
    }
}
