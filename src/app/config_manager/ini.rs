//! The Unity original's `customConfig.ini`, of which only the window size is ours.

use std::path::Path;

use anyhow::{Context, Result, bail};
use ini::{Ini, ParseOption};

use super::fields::check_size;

/// By its contents more than its name: no TOML config has such a key.
pub fn is_ini(path: &Path, text: &str) -> bool {
    let is_size = |line: &str| {
        ["PR_WIDTH", "PR_HEIGHT"]
            .iter()
            .any(|key| line.trim_start().to_uppercase().starts_with(key))
    };
    let is_named_ini = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ini"));
    text.lines().any(is_size) || (is_named_ini && text.parse::<toml_edit::DocumentMut>().is_err())
}

/// The same config as TOML.
pub fn to_toml(text: &str) -> Result<String> {
    let literally =
        ParseOption { enabled_quote: false, enabled_escape: false, ..ParseOption::default() };
    // Other programs' lines need not be well formed, so only ours are parsed.
    let is_ours =
        |line: &&str| line.trim_start().to_uppercase().starts_with("PR_") && line.contains('=');
    let ours: Vec<_> = text.lines().filter(is_ours).map(str::trim).collect();
    let ini = Ini::load_from_str_opt(&ours.join("\n"), literally)?;
    let side = |key| {
        let Some(text) = ini.general_section().get(key) else {
            bail!(
                "it has no {key}; a customConfig.ini gives the window size as PR_WIDTH and PR_HEIGHT"
            );
        };
        let digits = text.split([';', '#']).next().unwrap_or_default().trim();
        digits
            .parse::<u32>()
            .ok()
            .with_context(|| format!("{key} is `{text}`, but must be a whole number of pixels"))
    };
    let size = check_size([side("PR_WIDTH")?, side("PR_HEIGHT")?]);
    let [width, height] = size.map_err(|why| anyhow::anyhow!("PR_WIDTH and PR_HEIGHT: {why}"))?;
    Ok(format!("[window]\nsize = [{width}, {height}]\n"))
}
