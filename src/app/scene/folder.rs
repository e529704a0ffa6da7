//! The scenes in a folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::file_type::{
    FileType, GLSL_EXTENSIONS, RARE_PICTURE_EXTENSIONS, VIDEO_EXTENSIONS, has_extension,
};
use crate::app::config_manager::{Location, SceneConfig};

const UNFINISHED_EXTENSIONS: &str =
    "part partial filepart crdownload download opdownload !qb !ut tmp temp";
const BACKUP_EXTENSIONS: &str = "bak backup old orig swp autosave";

/// The scene itself or, for a folder, the scenes in it in natural order.
pub fn expand(scene: &SceneConfig) -> Result<Vec<SceneConfig>> {
    let Some(folder) = scene.source.path().filter(|path| path.is_dir()) else {
        return Ok(vec![scene.clone()]);
    };
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| !scene.paths().any(|own| own == path) && is_scene(path));
    ensure!(
        !paths.is_empty(),
        "the folder {} holds no pictures, videos or .glsl scenes",
        folder.display()
    );
    paths.sort_by(|a, b| {
        natord::compare_ignore_case(&a.to_string_lossy(), &b.to_string_lossy()).then(a.cmp(b))
    });
    // The folder's name stands for its first scene.
    let mut name = scene.name.clone();
    let of_file =
        |path| SceneConfig { source: Location::File(path), name: name.take(), ..scene.clone() };
    Ok(paths.into_iter().map(of_file).collect())
}

/// All the scenes of `sources`, and why any of those gave none.
pub fn expand_all(sources: &[SceneConfig]) -> (Vec<SceneConfig>, Vec<anyhow::Error>) {
    let mut errors = Vec::new();
    let opened =
        sources.iter().filter_map(|source| expand(source).map_err(|it| errors.push(it)).ok());
    (opened.flatten().collect(), errors)
}

pub fn log_skipped(error: &anyhow::Error) {
    log::warn!("{error:#}; skipping it");
}

fn is_scene(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_passed_over = name.starts_with(['.', '~'])
        || name.ends_with(['~', '#'])
        || has_extension(path, UNFINISHED_EXTENSIONS)
        || has_extension(path, BACKUP_EXTENSIONS);
    !is_passed_over
        && FileType::of(path).is_ok_and(|kind| match kind {
            FileType::Picture(_) => true,
            // Notes may mention mainImage too.
            FileType::Glsl => has_extension(path, GLSL_EXTENSIONS),
            FileType::Other => {
                has_extension(path, VIDEO_EXTENSIONS)
                    || has_extension(path, RARE_PICTURE_EXTENSIONS)
            }
        })
}
