//! Reading the script of `--script`, in pieces.
//!
//! Parsed TOML takes a hundred times the room of its text, and a take is long. So its points are
//! read a batch at a time, and then its entries are.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use oilwave::internal::{native_path, read_text_up_to};
use serde::Deserialize;
use toml_edit::de::ValueDeserializer;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::config::{Cue, MAX_CUES};
use super::cues::Names;
use super::error::{KeyError, deserialize};
use super::fields::Point;
use super::file::ConfigFile;

/// A take holds every report of every pointer.
pub const MAX_SCRIPT_MIB: u64 = 16;
/// About so many bytes are parsed at once.
const BATCH: usize = 32 << 10;

/// The script of the TOML file `path`. Any other key in it must be sound, and is ignored.
pub fn read_script(path: &Path, names: &Names) -> Result<Vec<Cue>> {
    let text = read_text_up_to(path, MAX_SCRIPT_MIB)
        .with_context(|| format!("cannot read the script {}", path.display()))?;
    let mut cues = Vec::new();
    for piece in entry_batches(&text) {
        // A fault is told by the whole file, in which its line and its entry have their true numbers.
        let Ok(more) = cues_in(path, &text[piece], names, false) else {
            return cues_in(path, &text, names, true);
        };
        cues.extend(more);
        ensure!(
            cues.len() <= MAX_CUES,
            "{}: `script` has more than the limit of {MAX_CUES} entries",
            path.display()
        );
    }
    Ok(cues)
}

/// The tokens of `text` that mean something, each with the number of brackets around it.
fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>, i32)> {
    let tokens = Source::new(text).lex().scan(0, |depth, token| {
        *depth -= i32::from(token.kind() == TokenKind::RightSquareBracket);
        let found = (token.kind(), token.span().start()..token.span().end(), *depth);
        *depth += i32::from(token.kind() == TokenKind::LeftSquareBracket);
        Some(found)
    });
    tokens.filter(|it| {
        ![TokenKind::Whitespace, TokenKind::Comment, TokenKind::Newline].contains(&it.0)
    })
}

/// Pieces that each start at an entry, and so can be read alone.
fn entry_batches(text: &str) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    let entries =
        tokens(text).filter(|it| it.2 == 0 && text[it.1.start..].starts_with("[[script]]"));
    for (_, place, _) in entries.skip(1) {
        starts.extend(
            starts.last().is_some_and(|last| place.start > last + BATCH).then_some(place.start),
        );
    }
    starts
        .iter()
        .zip(starts.iter().skip(1).chain([&text.len()]))
        .map(|(&from, &to)| from..to)
        .collect()
}

fn cues_in(path: &Path, text: &str, names: &Names, keeps_lines: bool) -> Result<Vec<Cue>> {
    let (text, strokes) = without_points(text, keeps_lines);
    let file = ConfigFile::parse(native_path(path), &text)?;
    let located = |KeyError { key, message }| file.error_at(&key, message);
    let mut config = deserialize(&file.document).map_err(located)?;
    let stroked =
        config.script.iter_mut().flat_map(Arc::make_mut).filter(|cue| !cue.stroke.is_empty());
    stroked.zip(strokes).for_each(|(cue, points)| cue.stroke = points);
    config.broken_rule().map_or(Ok(()), |(key, rule)| Err(located(KeyError::new(key, &rule))))?;
    ensure!(
        config.script.is_some() || file.document.is_empty(),
        "{} has no [[script]]",
        path.display()
    );
    let script = config.script.unwrap_or_default();
    names.check_script(&script).map_err(located)?;
    Ok(script.to_vec())
}

/// `text` with a single point in each stroke, and the points that each had. A batch of points with a
/// fault in it stays, to be reported.
fn without_points(text: &str, keeps_lines: bool) -> (String, Vec<Arc<[Point]>>) {
    let (mut short, mut strokes, mut copied) = (String::new(), Vec::new(), 0);
    let (mut tokens, mut last_two) = (tokens(text), ["", ""]);
    while let Some((kind, place, depth)) = tokens.next() {
        let is_stroke = kind == TokenKind::LeftSquareBracket && last_two == ["stroke", "="];
        last_two = [last_two[1], text[place.clone()].trim_matches(['"', '\''])];
        if !is_stroke {
            continue;
        }
        short += &text[copied..place.end];
        copied = place.end;
        let mut points = Vec::new();
        for (kind, place, inner) in tokens.by_ref() {
            let is_full =
                kind == TokenKind::Comma && inner == depth + 1 && place.end > copied + BATCH;
            if !is_full && inner > depth {
                continue;
            }
            let end = if is_full { place.end } else { place.start };
            let Ok(batch) = format!("[{}]", &text[copied..end]).parse::<ValueDeserializer>() else {
                return (short + &text[copied..text.floor_char_boundary(end + BATCH)], strokes);
            };
            let Ok(more) = Vec::<Point>::deserialize(batch) else {
                // What is still open is closed, or that would be taken for the fault.
                let closing = if depth > 0 { "]}]" } else { "]" };
                return (short + &text[copied..end] + closing, strokes);
            };
            short += if points.is_empty() && !more.is_empty() { "[0, 0]," } else { "" };
            short.extend(text[copied..end].matches('\n').filter(|_| keeps_lines));
            points.extend(more);
            copied = end;
            if !is_full {
                break;
            }
        }
        strokes.extend((!points.is_empty()).then(|| points.into()));
    }
    (short + &text[copied..], strokes)
}
