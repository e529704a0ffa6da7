//! The keys.

use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use crate::app::action::{Action, Choice};

pub const KEY_HELP: [(&str, &str); 14] = [
    ("Click, drag, touch", "make ripples"),
    ("A", "next algorithm"),
    ("1 to 9", "that algorithm"),
    ("L", "next look"),
    ("Ctrl+I", "next scene"),
    ("R", "rain on or off"),
    ("C", "calm the water"),
    ("Space", "pause"),
    ("V", "show the heights, the current, the memory"),
    ("T", "show the touches, and what the camera sees"),
    ("S", "screenshot"),
    ("P, F1", "panel, this list"),
    (if cfg!(target_os = "macos") { "Ctrl+Cmd+F" } else { "F11" }, "fullscreen"),
    ("Esc", "leave fullscreen, else quit"),
];

/// Where the characters that we use lie on a US keyboard.
const PLACES: [(KeyCode, char); 19] = [
    (KeyCode::KeyA, 'a'),
    (KeyCode::KeyC, 'c'),
    (KeyCode::KeyF, 'f'),
    (KeyCode::KeyI, 'i'),
    (KeyCode::KeyL, 'l'),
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

pub fn action(event: &KeyEvent, modifiers: ModifiersState) -> Option<Action> {
    if !event.state.is_pressed() || event.repeat || modifiers.alt_key() {
        return None;
    }
    of_press(&event.logical_key, event.physical_key, modifiers)
}

fn of_press(key: &Key, place: PhysicalKey, modifiers: ModifiersState) -> Option<Action> {
    let typed = match key {
        Key::Named(NamedKey::Space) => return Some(Action::Pause),
        Key::Named(NamedKey::F1) => return Some(Action::ShowHelp),
        Key::Named(NamedKey::F11) => return Some(Action::Fullscreen),
        Key::Named(NamedKey::Escape) => return Some(Action::Escape),
        Key::Character(text) => text.chars().next().filter(char::is_ascii_alphanumeric),
        _ => return None,
    };
    // On a layout that is not Latin, a key goes by its place.
    let placed = PLACES.iter().find(|(code, _)| place == PhysicalKey::Code(*code));
    let character = typed.or(placed.map(|(_, character)| *character))?.to_ascii_lowercase();
    Some(match (modifiers.control_key() || modifiers.super_key(), character) {
        (true, 'i') => Action::NextScene,
        // macOS keeps F11 for itself.
        (true, 'f') if modifiers.control_key() && modifiers.super_key() => Action::Fullscreen,
        (false, 'a') => Action::Next(Choice::Algorithm),
        (false, 'l') => Action::Next(Choice::Look),
        (false, '1'..='9') => Action::Choose(Choice::Algorithm, character as usize - '1' as usize),
        (false, 'r') => Action::Rain,
        (false, 'c') => Action::Calm,
        (false, 'v') => Action::NextView,
        (false, 't') => Action::ShowTouches,
        (false, 's') => Action::Screenshot,
        (false, 'p') => Action::ShowPanel,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn f_is_fullscreen_only_with_both_ctrl_and_cmd_on_any_layout() {
        let (ctrl, cmd) = (ModifiersState::CONTROL, ModifiersState::SUPER);
        for text in ["f", "F", "ф"] {
            let press = |held| of_press(&Key::Character(text.into()), KeyCode::KeyF.into(), held);
            assert!(matches!(press(ctrl | cmd), Some(Action::Fullscreen)), "{text}");
            for held in [ModifiersState::empty(), ctrl, cmd] {
                assert!(press(held).is_none(), "{text} with {held:?}");
            }
        }
    }
}
