//! Ctrl+C during a render.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn catch_interrupts() -> Result<()> {
    Ok(ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))?)
}

/// Fails after Ctrl+C, so that the unwinding cleans up.
pub fn check_interrupt() -> Result<()> {
    ensure!(!IS_INTERRUPTED.load(Ordering::Relaxed), "interrupted; no file was changed");
    Ok(())
}
