//! The path to a value in the config, such as `scenes.0.fit`.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Key(pub Vec<String>);

impl Key {
    pub fn new(parts: &[&str]) -> Self {
        Self(parts.iter().map(|&part| part.to_owned()).collect())
    }

    /// Reads `algorithms."jelly.v2".atten`. Only a name with a dot in it needs the quotes.
    pub fn parse(text: &str) -> Self {
        match toml_edit::Key::parse(text) {
            Ok(parts) => Self(parts.iter().map(|part| part.get().to_owned()).collect()),
            Err(_) => Self(text.split('.').map(str::to_owned).collect()),
        }
    }

    pub fn join(&self, part: impl ToString) -> Self {
        Self([&self.0[..], &[part.to_string()]].concat())
    }

    /// Whether the two are the same, or one lies within the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a == b)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = self.0.iter().map(|it| toml_edit::Key::new(it).to_string()).collect();
        f.write_str(&parts.join("."))
    }
}
