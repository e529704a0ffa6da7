//! Linux: an EGL device, which needs no display.

use glutin::api::egl;
use glutin::api::egl::device::Device;
use glutin::config::ConfigSurfaceTypes;
use glutin::context::{NotCurrentContext, PossiblyCurrentContext};
use glutin::display::Display;
use glutin::prelude::*;

use crate::error::Error;
use crate::gl::context::{Current, create_context, failed, template};

pub type Context = Current;

pub fn open() -> Result<(Context, Display), Error> {
    let mut outcome = Err(Error::Context("EGL lists no device".to_owned()));
    for device in Device::query_devices().map_err(|why| failed("EGL is missing", why))? {
        outcome = open_device(&device);
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

fn open_device(device: &Device) -> Result<(Context, Display), Error> {
    let unusable = |why| failed("the EGL device cannot be used", why);
    // SAFETY: there is no native display that would have to stay valid.
    let display = unsafe { egl::display::Display::with_device(device, None) };
    let display = Display::Egl(display.map_err(unusable)?);
    // Such a display has no window configs, which the default template asks for.
    let template = template().with_surface_type(ConfigSurfaceTypes::empty());
    // SAFETY: the template names no native window.
    let config = unsafe { display.find_configs(template.build()) }.map_err(unusable)?.next();
    let config = config.ok_or_else(|| Error::Context("the EGL device has no config".to_owned()))?;
    let NotCurrentContext::Egl(context) = create_context(&config, None)? else {
        unreachable!("an EGL config makes an EGL context")
    };
    let context =
        PossiblyCurrentContext::Egl(context.make_current_surfaceless().map_err(unusable)?);
    Ok((Current(context), display))
}
