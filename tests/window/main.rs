//! The real program in a real window.
#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod desktop;
mod editing;
mod panel;
mod playing;
mod shows;
mod walls;
