//! Windows: WGL gives a context only for a window, so there is one that is never shown.

use std::io;
use std::num::NonZeroIsize;
use std::ptr::{null, null_mut};

use glutin::display::{Display, DisplayApiPreference};
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use raw_window_handle::{RawWindowHandle, Win32WindowHandle, WindowsDisplayHandle};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW,
    WS_CLIPCHILDREN, WS_CLIPSIBLINGS, WS_POPUP,
};

use crate::error::Error;
use crate::gl::context::{Current, attach, failed, plainest, template};

/// In the order in which they must be dropped.
pub type Context = (Current, Surface<WindowSurface>, HiddenWindow);

pub fn open() -> Result<(Context, Display), Error> {
    let unusable = |why| failed("WGL cannot be used", why);
    let window = HiddenWindow::new().map_err(|why| failed("there is no desktop", why))?;
    let handle = RawWindowHandle::Win32(window.0);
    let template = template().compatible_with_native_window(handle).build();
    // SAFETY: the window is valid, and is dropped after the context and the surface.
    unsafe {
        let api = DisplayApiPreference::Wgl(Some(handle));
        let display = Display::new(WindowsDisplayHandle::new().into(), api).map_err(unusable)?;
        let config = plainest(display.find_configs(template).map_err(unusable)?);
        let (context, surface) = attach(&config, handle, [1, 1])?;
        Ok(((context, surface, window), display))
    }
}

pub struct HiddenWindow(Win32WindowHandle);

impl HiddenWindow {
    fn new() -> io::Result<Self> {
        let name = windows_sys::w!("oilwave headless");
        let style = WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS;
        // SAFETY: the name is static, and zero is valid for every field of a class.
        let (window, module) = unsafe {
            let module = GetModuleHandleW(null());
            // This fails from the second time on, and the class is still there.
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: module,
                lpszClassName: name,
                ..std::mem::zeroed()
            });
            (
                CreateWindowExW(
                    0,
                    name,
                    name,
                    style,
                    0,
                    0,
                    1,
                    1,
                    null_mut(),
                    null_mut(),
                    module,
                    null(),
                ),
                module,
            )
        };
        let window = NonZeroIsize::new(window as isize).ok_or_else(io::Error::last_os_error)?;
        let mut handle = Win32WindowHandle::new(window);
        handle.hinstance = NonZeroIsize::new(module as isize);
        Ok(Self(handle))
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: the window is ours, and `Headless` stays on the thread that made it.
        unsafe { DestroyWindow(self.0.hwnd.get() as _) };
    }
}
