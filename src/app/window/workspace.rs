//! Whether the window is on a workspace that is out of sight.
//!
//! On X11 the window manager then unmaps it, and winit says nothing of that.

use winit::window::Window;

pub struct Workspace {
    #[cfg(target_os = "linux")]
    x11: Option<(x11rb::rust_connection::RustConnection, u32)>,
}

#[cfg(target_os = "linux")]
impl Workspace {
    pub fn of(window: &Window) -> Self {
        use raw_window_handle::{HasWindowHandle, RawWindowHandle};
        let connect = || match window.window_handle().ok()?.as_raw() {
            RawWindowHandle::Xlib(handle) => {
                Some((x11rb::connect(None).ok()?.0, handle.window as u32))
            }
            _ => None,
        };
        Self { x11: connect() }
    }

    pub fn is_hidden(&self) -> bool {
        use x11rb::protocol::xproto::{ConnectionExt, MapState};
        let attributes = self
            .x11
            .as_ref()
            .and_then(|(x11, id)| x11.get_window_attributes(*id).ok()?.reply().ok());
        attributes.is_some_and(|it| it.map_state != MapState::VIEWABLE)
    }
}

#[cfg(not(target_os = "linux"))]
impl Workspace {
    pub fn of(_: &Window) -> Self {
        Self {}
    }

    pub fn is_hidden(&self) -> bool {
        false
    }
}
