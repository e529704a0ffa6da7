//! What keys and the panel can ask for.

use toml_edit::Value;
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

#[derive(Clone, Debug)]
pub enum Action {
    NextAlgorithm,
    Algorithm(usize),
    NextScene,
    Scene(usize),
    Rain,
    Calm,
    Pause,
    Heights,
    Contacts,
    Screenshot,
    Panel,
    Help,
    Fullscreen,
    Escape,
    /// Set a config key.
    Tweak(String, Value),
    Save,
    Reset,
}

pub const KEY_HELP: [(&str, &str); 13] = [
    ("Click, drag, touch", "make ripples"),
    ("A", "next algorithm"),
    ("1 to 9", "that algorithm"),
    ("Ctrl+I", "next scene"),
    ("R", "rain on or off"),
    ("C", "calm the water"),
    ("Space", "pause"),
    ("V", "show the height field"),
    ("T", "show the touches"),
    ("S", "screenshot"),
    ("P, F1", "panel, this list"),
    ("F11", "fullscreen"),
    ("Esc", "leave fullscreen, else quit"),
];

/// Where the characters that we use lie on a US keyboard.
const PLACES: [(KeyCode, char); 17] = [
    (KeyCode::KeyA, 'a'),
    (KeyCode::KeyC, 'c'),
    (KeyCode::KeyI, 'i'),
    (KeyCode::KeyP, 'p'),
    (KeyCode::KeyR, 'r'),
    (KeyCode::KeyS, 's'),
    (KeyCode::KeyT, 't'),
    (KeyCode::KeyV, 'v'),
    (KeyCode::Digit1, '1'),
    (KeyCode::Digit2, '2'),
    (KeyCode::Digit3, '3'),
    (KeyCode::Digit4, '4'),
    (KeyCode::Digit5, '5'),
    (KeyCode::Digit6, '6'),
    (KeyCode::Digit7, '7'),
    (KeyCode::Digit8, '8'),
    (KeyCode::Digit9, '9'),
];

impl Action {
    pub fn of_key(event: &KeyEvent, modifiers: ModifiersState) -> Option<Self> {
        if !event.state.is_pressed() || event.repeat || modifiers.alt_key() {
            return None;
        }
        let typed = match &event.logical_key {
            Key::Named(NamedKey::Space) => return Some(Self::Pause),
            Key::Named(NamedKey::F1) => return Some(Self::Help),
            Key::Named(NamedKey::F11) => return Some(Self::Fullscreen),
            Key::Named(NamedKey::Escape) => return Some(Self::Escape),
            Key::Character(text) => text.chars().next().filter(char::is_ascii_alphanumeric),
            _ => return None,
        };
        // On a layout that is not Latin, a key goes by its place.
        let placed = PLACES.iter().find(|(code, _)| event.physical_key == PhysicalKey::Code(*code));
        let character = typed.or(placed.map(|(_, character)| *character))?.to_ascii_lowercase();
        Some(match (modifiers.control_key() || modifiers.super_key(), character) {
            (true, 'i') => Self::NextScene,
            (false, 'a') => Self::NextAlgorithm,
            (false, '1'..='9') => Self::Algorithm(character as usize - '1' as usize),
            (false, 'r') => Self::Rain,
            (false, 'c') => Self::Calm,
            (false, 'v') => Self::Heights,
            (false, 't') => Self::Contacts,
            (false, 's') => Self::Screenshot,
            (false, 'p') => Self::Panel,
            _ => return None,
        })
    }

    /// Sets `key` to `value` with no more digits than it was given.
    pub fn set_number(key: impl Into<String>, value: f32) -> Self {
        Self::Tweak(key.into(), value.to_string().parse::<f64>().unwrap_or(value.into()).into())
    }
}
