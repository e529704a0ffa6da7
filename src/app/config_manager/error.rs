//! Faults in a config, in words that say what would work.

use oilwave::internal::unknown_name;
use serde_path_to_error::Segment;
use toml_edit::{DocumentMut, Item};

use super::config::Config;
use super::document;
use super::fields::BACKSLASH_ADVICE;
use super::key::Key;

const COMMA_ADVICE: &str = "; write decimals with a point, as in 0.5";
/// What serde expects, by a word in its message, and what to call that.
const FORMS: [(&str, &str); 7] = [
    ("boolean", "true or false"),
    ("string", "text in quotes"),
    ("sequence", "a list: [[name]] above each entry, or values in brackets"),
    ("f32", "a number"),
    ("f64", "a number"),
    ("number", "a whole number"),
    ("", "a table: [name] above its keys"),
];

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

    pub(super) fn syntax(name: &str, text: &str, error: &toml_edit::TomlError) -> Self {
        let offset = error.span().map(|span| span.start);
        let mut error = Self::at(name, text, offset, error.message().replace('\n', "; "));
        let value = error.source_line.split_once('=').map_or("", |(_, value)| value.trim());
        if value.starts_with('"') && value.contains('\\') {
            BACKSLASH_ADVICE.clone_into(&mut error.message);
        } else if !value.starts_with(['[', '{', '"', '\'']) && has_decimal_comma(value) {
            error.message = format!("this number has a comma in it{COMMA_ADVICE}");
        } else if value.starts_with(['“', '”', '„', '‘']) {
            error.message = "these quotes are curly; write straight ones, as in \"toy\"".to_owned();
        }
        error
    }
}

/// Whether a value that has been refused looks like `0,5`.
fn has_decimal_comma(value: &str) -> bool {
    let value = value.split('#').next().unwrap_or(value);
    let is_comma = |three: &[u8]| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']);
    !value.contains('.') && value.as_bytes().windows(3).any(is_comma)
}

/// A fault in one value, before it is known which layer gave that.
pub struct KeyError {
    pub key: Key,
    pub message: String,
}

impl KeyError {
    pub fn new(key: Key, why: &str) -> Self {
        let colon = if why.starts_with("is ") { "" } else { ":" };
        Self { message: format!("`{key}`{colon} {why}"), key }
    }

    /// The library's `error` about a key in `table`.
    pub fn of_library(table: &Key, error: oilwave::Error) -> Self {
        match error {
            oilwave::Error::Setting { key, problem } => {
                Self { key: Key([&table.0[..], &Key::parse(&key).0].concat()), message: problem }
            }
            other => Self { key: table.clone(), message: other.to_string() },
        }
    }
}

pub fn deserialize(document: &DocumentMut) -> Result<Config, KeyError> {
    let (key, message) = match try_deserialize(document.clone()) {
        Ok(config) => return Ok(config),
        Err(fault) => fault,
    };
    if let ([table @ .., name], true) = (&key.0[..], message.starts_with("unknown field")) {
        return Err(KeyError { message: unknown_key(table.first(), name), key });
    } else if let Some(name) = message.strip_prefix("missing field") {
        return Err(KeyError::new(
            key.join(name.trim_matches([' ', '`'])),
            "every entry needs one",
        ));
    }
    // serde takes `[[rain]]` for the values of [rain] in a row.
    let is_row = key.0.len() == 2 && key.0[1] == "0" && !message.contains("struct");
    let (key, message) = if is_row {
        (Key::new(&[&key.0[0]]), "invalid type, expected ".into())
    } else {
        (key, message)
    };
    let expected = message.strip_prefix("invalid type").and_then(|it| it.rsplit_once("expected "));
    let form =
        expected.and_then(|(_, expected)| FORMS.iter().find(|form| expected.contains(form.0)));
    let mut why = form.map_or(message.clone(), |(_, form)| {
        format!("it must be {}", form.replace("name", &key.to_string()))
    });
    match document::get(document, &key) {
        Some(item) if has_decimal_comma(&item.to_string()) && why.contains("number") => {
            why += COMMA_ADVICE
        }
        Some(Item::Value(value)) if value.is_str() && form.is_some() => why += ", with no quotes",
        _ => {}
    }
    Err(KeyError::new(key, &why))
}

fn try_deserialize(document: DocumentMut) -> Result<Config, (Key, String)> {
    serde_path_to_error::deserialize(toml_edit::de::Deserializer::from(document)).map_err(|error| {
        let part = |segment: &Segment| match segment {
            Segment::Seq { index } => index.to_string(),
            named => named.to_string(),
        };
        (Key(error.path().iter().map(part).collect()), error.inner().message().to_owned())
    })
}

/// The keys of `table`, or the top-level ones. serde lists them when it meets one that it does not know.
pub fn known_keys(table: Option<&str>) -> Vec<String> {
    let forms =
        table.map_or([String::new(), String::new()], |it| [format!("[{it}]"), format!("[[{it}]]")]);
    let messages = forms
        .into_iter()
        .filter_map(|header| try_deserialize(format!("{header}\n'?' = ''").parse().ok()?).err());
    let listing =
        messages.map(|(_, message)| message).find(|it| it.starts_with("unknown field `?`"));
    listing.iter().flat_map(|it| it.split('`').skip(3).step_by(2)).map(str::to_owned).collect()
}

fn unknown_key(table: Option<&String>, name: &str) -> String {
    let what = table.map_or("a config key".to_owned(), |table| format!("a key of [{table}]"));
    let (top, has_it) = (known_keys(None), |keys: &[String]| keys.iter().any(|key| key == name));
    let homes =
        top.iter().filter(|other| has_it(&known_keys(Some(other)))).map(|it| format!("[{it}]"));
    match homes.collect::<Vec<_>>().join(" or ") {
        _ if ["audio", "sound", "music", "microphone"].contains(&name) => {
            format!(
                "`{name}` is not {what}; the water does not react to sound, but a program that listens can send it drops over OSC"
            )
        }
        _ if has_it(&top) => format!("`{name}` is not {what}; it belongs above the first [table]"),
        homes if !homes.is_empty() => format!("`{name}` is not {what}; it belongs under {homes}"),
        _ => unknown_name(
            name,
            &what,
            known_keys(table.map(String::as_str)).iter().map(String::as_str),
        ),
    }
}
