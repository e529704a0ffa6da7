//! Ctrl+C, during a render or a take.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// `wake` is called after each.
pub fn catch_interrupts(wake: impl Fn() + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(move || {
        IS_INTERRUPTED.store(true, Ordering::Relaxed);
        wake();
    })?)
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Ordering::Relaxed)
}

/// Fails after Ctrl+C, so that the unwinding cleans up.
pub fn check_interrupt() -> Result<()> {
    ensure!(!is_interrupted(), "interrupted; no file was changed");
    Ok(())
}
