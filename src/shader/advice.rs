//! From what a driver says of a shader to the line at fault, and to what would work there.

use super::expression::tokens;
use super::line::Line;
use super::passes::Group;
use super::syntax::{directive, has_word, is_in_name};
use crate::error::{ShaderError, nearest_name};

/// Names from Shadertoy and from older GLSL, and what stands in their place in a shader that has to
/// define the function named first. With no function, it holds in any shader.
const ELSEWHERE: [(&str, &str, &str); 13] = [
    ("look", "iTime", "`time`"),
    ("look", "iResolution", "`target_size`"),
    ("look", "iChannel0", "`scene_at(position)`, or a `#pragma texture`"),
    ("look", "iMouse", "`height_at(position)`, which shows where the water is touched"),
    ("look", "fragCoord", "`position`, which runs from 0 to 1"),
    ("look", "fragColor", "`return`"),
    ("look", "gl_FragColor", "`return`"),
    ("spread", "iTime", "`time`"),
    ("spread", "iResolution", "`cells`"),
    ("mainImage", "fragCoord", "the second parameter of `mainImage`"),
    ("mainImage", "fragColor", "the first parameter of `mainImage`"),
    ("mainImage", "gl_FragColor", "the first parameter of `mainImage`"),
    ("", "texture2D", "`texture`"),
];
const TYPES: [&str; 8] = ["void", "bool", "int", "float", "vec2", "vec3", "vec4", "ivec2"];

/// `lines` are those that were compiled. The driver said `message` of the one at `index`, if of any.
/// The user's file has to define `signature`. `None` if no line is the user's.
pub fn explain(
    lines: &[&Line],
    index: Option<usize>,
    message: &str,
    signature: &str,
) -> Option<ShaderError> {
    let own = Vec::from_iter(
        lines.iter().copied().filter(|it| it.is_users && !it.code.trim().is_empty()),
    );
    let blamed = index.map(|index| lines[index]).filter(|line| line.is_users);
    let is_syntax =
        ["syntax", "unexpected", "comment"].iter().any(|it| message.to_lowercase().contains(it));
    let read = Vec::from_iter(
        lines.iter().take(index.map_or(usize::MAX, |it| it + 1)).map(|it| (&it.file, it.number)),
    );
    let unclosed =
        unclosed(&own).filter(|(line, _)| is_syntax && read.contains(&(&line.file, line.number)));
    if let Some((line, advice)) = unclosed {
        return Some(line.error(advice.to_owned()));
    }
    if let Some(line) = wrong_signature(&own, signature).filter(|_| blamed.is_none()) {
        return Some(line.error(format!("this must be `{signature}`")));
    }

    let name = quoted_name(message);
    let naming = name.and_then(|name| own.iter().copied().find(|it| has_word(&it.code, name)));
    let line = blamed.or(naming).or(own.last().copied())?;
    let is_unknown = ["undeclared", "undefined", "no function with name", "no matching overloaded"]
        .iter()
        .any(|words| message.contains(words));
    Some(match name.filter(|_| is_unknown) {
        Some(name) => about_unknown(lines, line, name, message, signature),
        None if is_syntax => line
            .error(format!("{message}; look here, and for a missing `;` or bracket just before")),
        None => line.error(message.to_owned()),
    })
}

/// The first name in quotes, of which each driver has its own kind.
fn quoted_name(message: &str) -> Option<&str> {
    let name = message.split(['`', '\'', '"']).nth(1)?;
    (!name.is_empty() && name.chars().all(is_in_name)).then_some(name)
}

fn about_unknown(
    lines: &[&Line],
    line: &Line,
    name: &str,
    message: &str,
    signature: &str,
) -> ShaderError {
    let is_its_pragma = |line: &&&Line| {
        directive(&line.code, "pragma").is_some_and(|rest| tokens(rest).nth(1) == Some(name))
    };
    if let Some(pragma) = lines.iter().find(is_its_pragma) {
        let advice = "write `#pragma parameter`, `#pragma color` or `#pragma texture`";
        return pragma.error(format!("this does not declare `{name}`; {advice}"));
    }
    let helpers = Group::ALL.into_iter().flat_map(Group::helpers).map(|it| it.0);
    let words = lines.iter().flat_map(|line| tokens(&line.code)).chain(helpers);
    let known = words
        .filter(|word| *word != name && word.len() > 2 && word.starts_with(char::is_alphabetic));
    let foreign = ELSEWHERE.iter().find(|it| signature.contains(it.0) && it.1 == name);
    let advice = match (foreign, nearest_name(name, known)) {
        (Some((.., ours)), _) => format!("here, use {ours}"),
        (_, Some(near)) => format!("did you mean `{near}`?"),
        _ => "declare it above this line".to_owned(),
    };
    line.error(format!("{message}; {advice}"))
}

/// The line of a comment or a brace that is never closed.
fn unclosed<'a>(lines: &[&'a Line]) -> Option<(&'a Line, &'static str)> {
    // Closed comments have been taken out.
    if let Some(line) = lines.iter().find(|line| line.code.contains("/*")) {
        return Some((line, "this comment is never closed; add a `*/`"));
    }
    let indent = |line: &Line| line.code.len() - line.code.trim_start().len();
    let (mut open, mut likeliest) = (Vec::<&Line>::new(), None);
    for &line in lines.iter().filter(|line| !line.code.trim_start().starts_with('#')) {
        // A line that starts to the left of a block's own shows that the block should have ended.
        let has_ended = |block: &&Line| match line.code.trim_start().starts_with('}') {
            true => indent(line) < indent(block),
            false => indent(line) <= indent(block),
        };
        likeliest = likeliest.or(open.last().copied().filter(has_ended));
        for brace in line.code.matches(['{', '}']) {
            if brace == "{" { open.push(line) } else { _ = open.pop() }
        }
        likeliest = likeliest.filter(|_| !open.is_empty());
    }
    Some((likeliest.or(open.last().copied())?, "this `{` is never closed; add a `}`"))
}

/// The line that defines the function of `signature`, if it has other types.
fn wrong_signature<'a>(lines: &[&'a Line], signature: &str) -> Option<&'a Line> {
    let function = tokens(signature).nth(1)?;
    let start = lines.iter().position(|line| {
        Vec::from_iter(tokens(&line.code))
            .windows(2)
            .any(|it| TYPES.contains(&it[0]) && it[1] == function)
    })?;
    let types = |words: Vec<&str>| {
        let from = words.iter().position(|word| *word == function).unwrap_or(0).saturating_sub(1);
        let head = words[from..].iter().take_while(|word| **word != ")");
        head.filter(|word| TYPES.contains(word)).copied().collect::<String>()
    };
    let written = lines[start..].iter().take(8).flat_map(|line| tokens(&line.code)).collect();
    (types(written) != types(tokens(signature).collect())).then_some(lines[start])
}
