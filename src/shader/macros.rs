//! Following `#if` and `#define`, to know which lines count and what a macro comes to.

use std::collections::BTreeMap;
use std::ops::Not;

use super::expression::{WHOLE_DIVISION, evaluate, tokens};
use super::syntax::directive;
use crate::settings::{LookValues, Value};

/// Macros for the top of a shader, each with its text. A shader gets those that it mentions.
pub type Defines = [(String, String)];

/// The macros that say how the effect is set up.
pub const SWITCHES: [&str; 9] = [
    // RetroArch shaders declare their uniforms under this.
    "PARAMETER_UNIFORM",
    "EDGES_ABSORB",
    "HAS_MASK",
    "HAS_WIND",
    // The look has a `wind` parameter, whatever its value.
    "OILWAVE_WIND",
    "SOURCE_IS_TOP_FIRST",
    "SOURCE_IS_LINEAR",
    "TARGET_IS_LINEAR",
    "OILWAVE_LOW_DETAIL",
];
/// A parameter's name in capitals, and then this, says whether it is zero.
pub const IS_ZERO: &str = "_IS_ZERO";

/// An expression may expand to this many tokens, which also ends a macro that names itself.
const MOST_TOKENS: u32 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    Maybe,
    Yes,
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        [Self::Yes, Self::Maybe, Self::No][self as usize]
    }
}

/// An `#if` that has not ended.
struct Condition {
    this_branch: Truth,
    any_branch: Truth,
}

/// The preprocessor's state at some line.
#[derive(Default)]
pub struct Macros {
    /// `None` for one that may or may not be defined.
    texts: BTreeMap<String, Option<String>>,
    /// Global `const` numbers, which a macro's value may use.
    constants: BTreeMap<String, String>,
    open: Vec<Condition>,
    /// Otherwise the effect's own macros may or may not be defined.
    has_defines: bool,
}

impl Macros {
    pub fn with(defines: &Defines) -> Self {
        let texts = defines.iter().map(|(name, text)| (name.clone(), Some(text.clone())));
        Self { texts: texts.collect(), has_defines: true, ..Self::default() }
    }

    /// Whether the driver compiles the present line.
    pub fn is_live(&self) -> Truth {
        self.open.iter().map(|it| it.this_branch).min().unwrap_or(Truth::Yes)
    }

    /// Whether the present line is outside every `#if`.
    pub fn is_at_top(&self) -> bool {
        self.open.is_empty()
    }

    /// Moves on by a line.
    pub fn read(&mut self, code: &str) {
        let after = |name| directive(code, name).map(str::trim);
        let opened = (after("if").map(|it| self.condition(it)))
            .or_else(|| after("ifdef").map(|name| self.is_defined(name)))
            .or_else(|| after("ifndef").map(|name| !self.is_defined(name)));
        let next = after("elif").map(|it| self.condition(it)).or(after("else").map(|_| Truth::Yes));
        if let Some(holds) = opened {
            self.open.push(Condition { this_branch: holds, any_branch: holds });
        } else if let Some((holds, last)) = next.zip(self.open.last_mut()) {
            last.this_branch = holds.min(!last.any_branch);
            last.any_branch = holds.max(last.any_branch);
        } else if after("endif").is_some() {
            self.open.pop();
        } else if let Some(rest) = after("define") {
            let name = tokens(rest).next().unwrap_or_default();
            self.set(name, Some(rest[name.len()..].to_owned()));
        } else if let Some(name) = after("undef") {
            self.set(name, None);
        } else if let Some(declared) =
            code.strip_prefix("const ").filter(|_| self.is_live() == Truth::Yes)
        {
            // Each name follows the comma that ends the value before it.
            let parts = Vec::from_iter(declared.split(';').next().unwrap_or_default().split('='));
            for (index, pair) in parts.windows(2).enumerate() {
                let text = pair[1]
                    .rsplit_once(',')
                    .filter(|_| index + 2 < parts.len())
                    .map_or(pair[1], |it| it.0);
                self.constants.insert(
                    tokens(pair[0]).last().unwrap_or_default().to_owned(),
                    format!("({text})"),
                );
            }
        }
    }

    fn set(&mut self, name: &str, text: Option<String>) {
        match (self.is_live(), text) {
            (Truth::No, _) => None,
            (Truth::Yes, None) => self.texts.remove(name),
            (live, text) => self.texts.insert(name.to_owned(), text.filter(|_| live == Truth::Yes)),
        };
    }

    pub fn is_defined(&self, name: &str) -> Truth {
        let is_drivers = name.starts_with("__") || (name.starts_with("GL_") && name != "GL_ES");
        let is_ours =
            SWITCHES.contains(&name) || name.ends_with(IS_ZERO) || name.starts_with("OILWAVE_");
        match self.texts.get(name) {
            Some(Some(_)) => Truth::Yes,
            None if !is_drivers && (self.has_defines || !is_ours) => Truth::No,
            _ => Truth::Maybe,
        }
    }

    fn condition(&self, text: &str) -> Truth {
        let value = self.work_out(text, WHOLE_DIVISION, &BTreeMap::new(), |_| Some(0.0));
        value.map_or(Truth::Maybe, |value| if value == 0.0 { Truth::No } else { Truth::Yes })
    }

    /// What the macro `name` comes to with the parameters at `values`.
    pub fn value(&self, name: &str, values: &LookValues) -> Option<f64> {
        self.work_out(name, "/", &self.constants, |name| match values.get(name) {
            Some(Value::Number(number)) => Some(f64::from(*number)),
            _ => name.ends_with(IS_ZERO).then_some(0.0),
        })
    }

    /// `value_of` gives the value of a name that is no macro.
    fn work_out(
        &self,
        text: &str,
        division: &str,
        constants: &BTreeMap<String, String>,
        value_of: impl Fn(&str) -> Option<f64>,
    ) -> Option<f64> {
        let (mut waiting, mut done) = (Vec::from_iter(tokens(text)), Vec::new());
        for _ in 0..MOST_TOKENS {
            let (number, taken) = match waiting[..] {
                [] => return evaluate(&Vec::from_iter(done.iter().map(String::as_str))),
                ["defined", "(", name, ")", ..] => (self.is_defined(name), 4),
                ["defined", name, ..] => (self.is_defined(name), 2),
                [token, ..] => {
                    waiting.remove(0);
                    let is_value = token.starts_with(|c: char| c.is_alphabetic() || c == '_')
                        && waiting.first() != Some(&"(");
                    match self.is_defined(token) {
                        _ if token == "/" => done.push(division.to_owned()),
                        _ if token == "__VERSION__" => done.push("330".to_owned()),
                        Truth::No if constants.contains_key(token) => {
                            _ = waiting.splice(..0, tokens(&constants[token]))
                        }
                        Truth::Yes => _ = waiting.splice(..0, tokens(self.texts[token].as_ref()?)),
                        Truth::No if is_value => done.push(value_of(token)?.to_string()),
                        Truth::No => done.push(token.to_owned()),
                        Truth::Maybe => return None,
                    }
                    continue;
                }
            };
            done.push([Some("0"), None, Some("1")][number as usize]?.to_owned());
            waiting.drain(..taken);
        }
        None
    }
}
