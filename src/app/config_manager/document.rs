//! A TOML document addressed by keys.

use std::ops::Range;

use toml_edit::{Document, DocumentMut, Item, Table, Value};

use super::key::Key;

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

pub fn get<'a>(document: &'a DocumentMut, key: &Key) -> Option<&'a Item> {
    key.0.iter().try_fold(document.as_item(), |parent, part| child(parent, part))
}

/// The value at `key` as text, without the comments around it.
pub fn value(document: &DocumentMut, key: &Key) -> Option<String> {
    get(document, key)?.as_value().map(plain)
}

pub fn plain(value: &Value) -> String {
    value.clone().decorated("", "").to_string()
}

/// The item at `key`, empty if it is new; `None` if the key leads through a plain value.
fn entry<'a>(document: &'a mut DocumentMut, key: &Key) -> Option<&'a mut Item> {
    key.0.iter().try_fold(document.as_item_mut(), |parent, part| {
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
pub fn set(document: &mut DocumentMut, key: &Key, value: &Value) -> bool {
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
pub fn add_table_for(document: &mut DocumentMut, key: &Key) {
    let table = Key(key.0[..key.0.len().saturating_sub(1)].to_vec());
    if get(document, &table).is_none()
        && let Ok(longer) = format!("{document}\n[{table}]\n").trim_start().parse()
    {
        *document = longer;
    }
}

/// Removes `key`. False if it was not there.
pub fn remove(document: &mut DocumentMut, key: &Key) -> bool {
    let Some((name, table)) = key.0.split_last().filter(|_| get(document, key).is_some()) else {
        return false;
    };
    let Some(table) = entry(document, &Key(table.to_vec())) else { return false };
    let name = spelling(table, name);
    table.as_table_like_mut().and_then(|table| table.remove(&name)).is_some()
}

/// Where `key` is written in `text`, or else the nearest table around it.
pub fn offset(text: &str, key: &Key) -> Option<usize> {
    let document = Document::parse(text).ok()?;
    let (mut item, mut found): (_, Option<Range<usize>>) = (document.as_item(), None);
    for part in &key.0 {
        let Some(next) = child(item, part) else { break };
        let name = item.as_table_like().and_then(|table| table.key(part)?.span());
        (item, found) = (next, name.or(next.span()).or(found));
    }
    found.map(|span| span.start)
}
