//! The program's commands that need no display.
#![cfg(target_os = "linux")]

mod clips;
#[path = "../common/mod.rs"]
mod common;
mod cues;
mod jobs;
mod outputs;
mod pictures;
mod refusals;
mod released;
mod render;
mod shaders;
mod video;

use std::process::Command;

use common::Folder;

/// Runs a command that must fail with `code` and one message, and gives that message.
#[track_caller]
fn refusal(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(code), "{command:?}: {message}");
    assert!(code == 2 || message.lines().count() == 1, "{message}");
    message
}

/// What is in `folder`, hidden files included.
fn names(folder: &Folder) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// `scene` under calm water.
fn calm(folder: &Folder, scene: &str, more: &str) -> image::RgbImage {
    common::succeed(
        folder
            .oilwave(&format!("render --set script=[] --duration 0.02 -o calm.png {more}"))
            .arg(scene),
    );
    folder.picture("calm.png")
}

fn mean_difference(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}
