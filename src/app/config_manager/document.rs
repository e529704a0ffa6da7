//! A TOML document addressed by dotted keys, such as `scenes.0.fit`.

use std::ops::Range;

use toml_edit::{Document, DocumentMut, Item, Table, Value};

use super::config::MAX_CUES;

pub const COMMA_ADVICE: &str = "; write decimals with a point, as in 0.5";
pub const BACKSLASH_ADVICE: &str = r"a backslash in double quotes starts an escape; write 'C:\pictures\a.png' in single quotes, or use /";

/// A fault in a config, with its place.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {message}")]
pub struct ConfigError {
    pub place: String,
    pub message: String,
    pub source_line: String,
}

impl ConfigError {
    /// A fault at byte `offset` of the file `name`.
    pub(super) fn at(name: &str, text: &str, offset: Option<usize>, message: String) -> Self {
        let line =
            offset.map(|offset| text.bytes().take(offset).filter(|&byte| byte == b'\n').count());
        let place = line.map_or_else(|| name.to_owned(), |line| format!("{name}:{}", line + 1));
        let source_line =
            line.and_then(|line| text.lines().nth(line)).unwrap_or_default().trim().to_owned();
        Self { place, message, source_line }
    }
}

/// Whether a value that has been refused looks like `0,5`.
pub fn has_decimal_comma(value: &str) -> bool {
    !value.contains('.')
        && value
            .as_bytes()
            .windows(3)
            .any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
}

pub fn parse(name: &str, text: &str) -> Result<DocumentMut, ConfigError> {
    // A parsed table takes over a kilobyte, so far too many are refused unparsed.
    let headers =
        text.lines().filter(|line| line.trim_start().starts_with("[[") && !line.contains(','));
    if headers.count() + text.matches('{').count() > 2 * MAX_CUES {
        let message = format!("it has too many tables; a script's limit is {MAX_CUES} entries");
        return Err(ConfigError::at(name, text, None, message));
    }
    text.parse().map_err(|error: toml_edit::TomlError| {
        let offset = error.span().map(|span| span.start);
        let mut error = ConfigError::at(name, text, offset, error.message().replace('\n', "; "));
        let value = error.source_line.split_once('=').map_or("", |(_, value)| value.trim());
        if value.starts_with('"') && value.contains('\\') {
            BACKSLASH_ADVICE.clone_into(&mut error.message);
        } else if !value.starts_with(['[', '{', '"', '\''])
            && has_decimal_comma(value.split('#').next().unwrap_or(value))
        {
            error.message = format!("this number has a comma in it{COMMA_ADVICE}");
        } else if value.starts_with(['“', '”', '„', '‘']) {
            "these quotes are curly; write straight ones, as in \"toy\""
                .clone_into(&mut error.message);
        }
        error
    })
}

/// The name under which `parent` holds `part`. Algorithms are named in any letter case.
fn spelling(parent: &Item, part: &str) -> String {
    let found =
        parent.as_table_like().filter(|table| !table.contains_key(part)).and_then(|table| {
            table.iter().find(|(name, item)| {
                item.is_table_like() && name.to_lowercase() == part.to_lowercase()
            })
        });
    found.map_or(part, |(name, _)| name).to_owned()
}

fn child<'a>(parent: &'a Item, part: &str) -> Option<&'a Item> {
    part.parse::<usize>()
        .ok()
        .and_then(|index| parent.get(index))
        .or_else(|| parent.get(spelling(parent, part)))
}

pub fn get<'a>(document: &'a DocumentMut, key: &str) -> Option<&'a Item> {
    key.split('.').try_fold(document.as_item(), child)
}

/// The item at `key`, empty if it is new; `None` if the key leads through a plain value.
fn entry<'a>(document: &'a mut DocumentMut, key: &str) -> Option<&'a mut Item> {
    key.split('.').try_fold(document.as_item_mut(), |parent, part| {
        if let Some(index) = part.parse::<usize>().ok().filter(|_| !parent.is_table_like()) {
            return parent.get_mut(index);
        }
        if parent.is_none() {
            let mut table = Table::new();
            table.set_implicit(true);
            *parent = Item::Table(table);
        }
        let name = spelling(parent, part);
        parent.get_mut(name)
    })
}

/// Sets `key`, keeping the comments around it. False if the key leads nowhere.
pub fn set(document: &mut DocumentMut, key: &str, value: &Value) -> bool {
    let Some(item) = entry(document, key) else { return false };
    let mut value = value.clone();
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
    true
}

/// Starts the table of `key`, if it is new, at the very end. Anywhere else it could come between
/// another table and that table's last comments.
pub fn add_table_for(document: &mut DocumentMut, key: &str) {
    if let Some((table, _)) =
        key.rsplit_once('.').filter(|(table, _)| get(document, table).is_none())
        && let Ok(longer) = format!("{document}\n[{table}]\n").trim_start().parse()
    {
        *document = longer;
    }
}

/// Removes `key`. False if it was not there.
pub fn remove(document: &mut DocumentMut, key: &str) -> bool {
    get(document, key).is_some() && entry(document, key).map(std::mem::take).is_some()
}

/// Where `key` is written in `text`, or else the nearest table around it.
pub fn offset(text: &str, key: &str) -> Option<usize> {
    let document = Document::parse(text).ok()?;
    let (mut item, mut found): (_, Option<Range<usize>>) = (document.as_item(), None);
    for part in key.split('.') {
        let Some(next) = child(item, part) else { break };
        let name = item.as_table_like().and_then(|table| table.key(part)?.span());
        (item, found) = (next, name.or(next.span()).or(found));
    }
    found.map(|span| span.start)
}
