//! The time that each pass takes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use glow::HasContext;

use super::state::Scope;

/// For each pass, its seconds by the GPU's own timer, and by the clock. The first is wrong on
/// llvmpipe, and the second holds the wait for a GPU too.
type Profile = BTreeMap<String, [f64; 2]>;

thread_local! {
    static PROFILE: RefCell<Option<Profile>> = const { RefCell::new(None) };
}

/// Times all that `work` draws on this thread, waiting for the GPU around each draw.
pub fn profile<T>(work: impl FnOnce() -> T) -> (T, Profile) {
    PROFILE.set(Some(Profile::new()));
    (work(), PROFILE.take().unwrap_or_default())
}

impl Scope {
    /// Calls `draw`. While a profile is being made, its time is added to that of `pass`.
    pub(super) fn profiled(&self, pass: &str, draw: impl FnOnce()) {
        let api = self.gl.api();
        // SAFETY: the context is current.
        let query =
            PROFILE.with_borrow(|it| it.as_ref().and_then(|_| unsafe { api.create_query() }.ok()));
        let Some(query) = query else { return draw() };
        // SAFETY: the context is current, and the query is ours.
        let (waited, nanoseconds) = unsafe {
            let waited = self.time(|| {
                api.begin_query(glow::TIME_ELAPSED, query);
                draw();
                api.end_query(glow::TIME_ELAPSED);
            });
            let nanoseconds = api.get_query_parameter_u32(query, glow::QUERY_RESULT);
            api.delete_query(query);
            (waited, nanoseconds)
        };
        PROFILE.with_borrow_mut(|profile| {
            let [timed, all] = profile.get_or_insert_default().entry(pass.to_owned()).or_default();
            (*timed, *all) = (*timed + 1e-9 * f64::from(nanoseconds), *all + waited);
        });
    }
}
