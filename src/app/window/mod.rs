//! The window: events become actions, one session owns the state, and the panel sees a view of it.

mod auto_detail;
mod event_loop;
mod keys;
mod memory;
mod pacing;
mod panel;
mod placement;
mod playlist;
mod problems;
mod remote;
mod screen;
mod screenshot;
mod session;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod view;
mod workspace;

pub use event_loop::{list_monitors, run};
