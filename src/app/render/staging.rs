//! Outputs are written in a hidden folder beside their place, and moved there only when whole.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// Dropping it removes whatever has not been committed.
pub struct Staging {
    inputs: Vec<PathBuf>,
    /// The first file of each output, so that two cannot be the same.
    outputs: Vec<PathBuf>,
    /// Each hidden folder, with the folder that its files move to.
    folders: Vec<(TempDir, PathBuf)>,
}

impl Staging {
    pub fn new(inputs: &[PathBuf]) -> Self {
        let inputs = inputs.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
        Self { inputs, outputs: Vec::new(), folders: Vec::new() }
    }

    /// Where to write the file that is to become `path`.
    pub fn reserve(&mut self, path: &Path) -> Result<PathBuf> {
        // Writing to a link replaces the file that it leads to.
        let real = if path.is_symlink() {
            fs::canonicalize(path).unwrap_or(path.to_owned())
        } else {
            path.to_owned()
        };
        self.reserve_many(&real, real.file_name())
    }

    /// Like [`Self::reserve`], for the files `names` beside `path`.
    pub fn reserve_many(
        &mut self,
        path: &Path,
        names: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<PathBuf> {
        let cannot = || format!("cannot write {}", path.display());
        let name = path.file_name().with_context(cannot)?;
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = fs::canonicalize(folder).with_context(cannot)?;
        for (index, name) in names.into_iter().enumerate() {
            let (path, shown) = (folder.join(name.as_ref()), path.with_file_name(name));
            let (real, shown) = (fs::canonicalize(&path).unwrap_or(path), shown.display());
            ensure!(
                !self.inputs.contains(&real),
                "{shown} is an input of this render; choose another name for the output"
            );
            ensure!(
                !self.outputs.contains(&real),
                "{shown} is given for two outputs; choose another name for one"
            );
            ensure!(
                real.is_file() || !real.exists(),
                "cannot write {shown}: it is a folder or a device"
            );
            if index == 0 {
                self.outputs.push(real);
            }
        }
        let hidden = tempfile::Builder::new()
            .prefix(".oilwave-")
            .tempdir_in(&folder)
            .with_context(cannot)?;
        let staged = hidden.path().join(name);
        self.folders.push((hidden, folder));
        Ok(staged)
    }

    pub fn commit(self) -> Result<()> {
        for (hidden, folder) in &self.folders {
            for entry in fs::read_dir(hidden)? {
                let entry = entry?;
                let path = folder.join(entry.file_name());
                if let Ok(old) = fs::metadata(&path) {
                    fs::set_permissions(entry.path(), old.permissions())?;
                }
                fs::rename(entry.path(), &path)
                    .with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        Ok(())
    }
}
