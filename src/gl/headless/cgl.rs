//! macOS: CGL itself. glutin's contexts wait for the main thread, which in a test never answers.

use std::ffi::CStr;
use std::ptr::null_mut;

use glutin::display::{Display, DisplayApiPreference};
use raw_window_handle::AppKitDisplayHandle;

use crate::error::Error;
use crate::gl::context::failed;

/// `kCGLOGLPVersion_GL3_Core`: a core profile of 3.2 or later. There is no name for 3.3.
const CORE_PROFILE: cgl::CGLPixelFormatAttribute = 0x3200;

pub struct Context(cgl::CGLContextObj);

pub fn open() -> Result<(Context, Display), Error> {
    // SAFETY: the handle holds nothing. This display only looks up functions, on any thread.
    let display =
        unsafe { Display::new(AppKitDisplayHandle::new().into(), DisplayApiPreference::Cgl) };
    let display = display.map_err(|why| failed("CGL is missing", why))?;
    // An offline renderer is a GPU that has no monitor.
    let attributes =
        [cgl::kCGLPFAOpenGLProfile, CORE_PROFILE, cgl::kCGLPFAAllowOfflineRenderers, 0];
    let (mut format, mut screens, mut context) = (null_mut(), 0, null_mut());
    // SAFETY: the attributes end in zero, and each object is used only once it has been made.
    unsafe {
        check(cgl::CGLChoosePixelFormat(attributes.as_ptr(), &mut format, &mut screens))?;
        if format.is_null() {
            return Err(Error::Context("CGL has no renderer with a core profile".to_owned()));
        }
        let created = cgl::CGLCreateContext(format, null_mut(), &mut context);
        cgl::CGLReleasePixelFormat(format);
        check(created)?;
        let context = Context(context);
        check(cgl::CGLSetCurrentContext(context.0))?;
        Ok((context, display))
    }
}

fn check(code: cgl::CGLError) -> Result<(), Error> {
    if code == cgl::kCGLNoError {
        return Ok(());
    }
    // SAFETY: CGL has a static text for any code.
    let why = unsafe { CStr::from_ptr(cgl::CGLErrorString(code)) };
    Err(failed("CGL refuses a core context", why.to_string_lossy()))
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context is ours, and whatever used it has been dropped.
        unsafe {
            if cgl::CGLGetCurrentContext() == self.0 {
                cgl::CGLSetCurrentContext(null_mut());
            }
            cgl::CGLDestroyContext(self.0);
        }
    }
}
