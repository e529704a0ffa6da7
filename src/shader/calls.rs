//! Which functions a shader calls, and which it defines.

use super::expression::tokens;
use super::syntax::{directive, is_in_name};

/// Whether `code` calls the function `name`, and whether it defines one, or a macro of that name.
pub fn calls_and_defines(code: &str, name: &str) -> [bool; 2] {
    let mut words = vec![";"];
    for line in code.lines() {
        match directive(line, "define").map(|rest| Vec::from_iter(tokens(rest))).as_deref() {
            Some([defined, ..]) if *defined == name => return [false, true],
            Some([_, text @ ..]) => words.extend([&[";"], text, &[";"]].concat()),
            _ if line.trim_start().starts_with('#') => {}
            _ => words.extend(tokens(line)),
        }
    }
    let is_type = |word: &str| word.starts_with(is_in_name) && !["return", "else"].contains(&word);
    let uses = || words.windows(3).filter(|it| it[1] == name && it[2] == "(");
    [uses().any(|it| !is_type(it[0])), uses().any(|it| is_type(it[0]))]
}
