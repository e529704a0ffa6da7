//! `oilwave init`: the built-in files, written out for editing.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry};
use oilwave::internal::{BUILT_IN_SHADERS, native_path, read_text};

use super::config_manager::BUILT_IN_CONFIGS;
use super::scene::BUILT_IN_ASSETS;

pub fn run(folder: &Path) -> Result<()> {
    let mut written = Vec::new();
    // The includes are there to be read. The passes stay built in.
    let editable = |name| BUILT_IN_SHADERS.get_dir(name).context("it is not built in");
    let built_in = [
        ("config", &BUILT_IN_CONFIGS),
        ("glsl", editable("algorithms")?),
        ("glsl", editable("looks")?),
        ("glsl", editable("things")?),
        ("glsl", editable("include")?),
        ("assets", &BUILT_IN_ASSETS),
    ];
    for (name, files) in built_in {
        write_all(files, &folder.join(name), &mut written)?;
    }
    let config = read_text(&folder.join("config/oilwave.toml"));
    let new = written.iter().filter(|&&is_new| is_new).count();
    let (kept, folder) = (written.len() - new, folder.display());
    writeln!(
        io::stdout(),
        "Wrote {new} files to {folder} and kept {kept} that were there.\n\
         To start, run `oilwave` in that folder. Saving a file in glsl/ or config/ changes the water at once."
    )?;
    if config.is_ok_and(|text| !text.lines().any(|line| line.starts_with("glsl"))) {
        writeln!(
            io::stdout(),
            "First add the line glsl = \"../glsl\" to the top of config/oilwave.toml, which was kept."
        )?;
    }
    Ok(())
}

/// Notes for each file whether it was written.
fn write_all(files: &Dir, root: &Path, written: &mut Vec<bool>) -> Result<()> {
    let folder = native_path(root.join(files.path()));
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for entry in files.entries() {
        let path = native_path(root.join(entry.path()));
        match entry {
            DirEntry::Dir(files) => write_all(files, root, written)?,
            DirEntry::File(file) => {
                let is_new = write_new(&path, file.contents());
                written.push(is_new.with_context(|| format!("cannot write {}", path.display()))?);
            }
        }
    }
    Ok(())
}

/// Writes a file unless there is one, and says whether it did. It never leaves a part of one.
pub fn write_new(path: &Path, contents: &[u8]) -> io::Result<bool> {
    let mut file = match fs::File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(false),
        file => file?,
    };
    file.write_all(contents).inspect_err(|_| drop(fs::remove_file(path)))?;
    Ok(true)
}
