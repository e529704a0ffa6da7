//! The little of GLSL's syntax that the loader has to know.

use std::collections::BTreeSet;

/// Whether `c` can be part of a GLSL name.
pub fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// What follows `#name`, if the line is that directive.
pub fn directive<'a>(code: &'a str, name: &str) -> Option<&'a str> {
    after_word(code.trim_start().strip_prefix('#')?, name)
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.trim_start().strip_prefix(word).filter(|rest| !rest.starts_with(is_in_name))
}

/// The kind and the rest of a `#pragma` line that is ours.
pub fn pragma(code: &str) -> Option<(&'static str, &str)> {
    let rest = directive(code, "pragma")?;
    ["parameter", "color", "colour", "texture", "memory"]
        .into_iter()
        .find_map(|kind| Some((kind, after_word(rest, kind)?)))
}

/// Whether the line is an `#if` or one of its kind, or an `#undef`.
pub fn is_condition(code: &str) -> bool {
    ["if", "ifdef", "ifndef", "elif", "undef"].iter().any(|name| directive(code, name).is_some())
}

/// Whether `code` declares `name` as a uniform of the type `kind`, or of any if that is empty.
pub fn declares(code: &str, kind: &str, name: &str) -> bool {
    let has_all =
        |part| ["uniform", kind, name].iter().all(|it| it.is_empty() || has_word(part, it));
    code.contains(name) && code.split(';').any(has_all)
}

pub fn has_word(code: &str, word: &str) -> bool {
    code.split(|c| !is_in_name(c)).any(|other| other == word)
}

pub fn replace_word(code: &str, word: &str, with: &str) -> String {
    let replace = |piece: &str| match piece.strip_prefix(word) {
        Some(rest) if !rest.starts_with(is_in_name) => with.to_owned() + rest,
        _ => piece.to_owned(),
    };
    code.split_inclusive(|c| !is_in_name(c)).map(replace).collect()
}

/// Joins each line that ends in a backslash to the next, which GLSL 3.30 does not do, and keeps
/// the later lines in their places.
pub fn join_continued_lines(text: &str) -> String {
    let (mut joined, mut owed) = (String::with_capacity(text.len()), 0);
    for line in text.split_inclusive('\n') {
        match line.strip_suffix("\\\n").or(line.strip_suffix("\\\r\n")) {
            Some(start) => (joined, owed) = (joined + start, owed + 1),
            None => joined = joined + line + &"\n".repeat(std::mem::take(&mut owed)),
        }
    }
    joined
}

/// `Some` for an `#include` line, holding its file if the line is well formed.
pub fn included_name(code: &str) -> Option<Option<&str>> {
    let rest = directive(code, "include")?.trim();
    Some(rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')))
}

/// Where an include is looked for: beside the file that asks, then at the top of the folder.
pub fn include_candidates(from: &str, wanted: &str) -> [String; 2] {
    let beside = from.rsplit_once('/').map_or("", |(folder, _)| folder);
    [beside, ""].map(|folder| {
        let mut parts = Vec::new();
        for part in folder.split('/').chain(wanted.split(['/', '\\'])) {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        parts.join("/")
    })
}

/// Every word of every `uniform` declaration.
pub fn uniform_words(code: &str) -> BTreeSet<&str> {
    let declared = code.split(';').flat_map(|statement| {
        statement.split(|c| !is_in_name(c)).skip_while(|word| *word != "uniform")
    });
    declared.collect()
}

/// The names that its plain `uniform` lines declare.
pub fn uniform_names(code: &str) -> impl Iterator<Item = &str> {
    let declarations = code.lines().filter_map(|line| after_word(line, "uniform"));
    declarations.flat_map(|rest| rest.split(|c| !is_in_name(c)).filter(|it| !it.is_empty()).skip(1))
}

/// Blanks out comments and keeps every line in its place.
pub fn strip_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(['/', '"']) {
        let (before, from) = rest.split_at(start);
        code.push_str(before);
        let length = if from.starts_with("//") {
            code.push(' ');
            from.find('\n').unwrap_or(from.len())
        } else if let Some(end) = from.strip_prefix("/*").and_then(|inside| inside.find("*/")) {
            code.push(' ');
            code.extend(from[..end + 4].matches('\n'));
            end + 4
        } else if from.starts_with("/*") {
            // Never closed, so the driver will object to it; there are no more to look for.
            code.push_str(from);
            from.len()
        } else {
            // Labels and file names may hold `//`.
            let quoted = from.strip_prefix('"').and_then(|inside| inside.find(['"', '\n']));
            let length = quoted.map_or(1, |end| end + 2);
            code.push_str(&from[..length]);
            length
        };
        rest = &from[length..];
    }
    code + rest
}
