//! Where the window goes.

use std::fmt::Write;

use anyhow::{Context, Result};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowAttributes};

use crate::app::config_manager::WindowConfig;

/// From left to right, so that their numbers do not depend on the order of plugging in.
fn monitors(event_loop: &ActiveEventLoop) -> Vec<MonitorHandle> {
    let mut monitors: Vec<_> = event_loop.available_monitors().collect();
    monitors.sort_by_key(|monitor| <(i32, i32)>::from(monitor.position()));
    monitors
}

/// A line for each monitor.
pub fn describe_monitors(event_loop: &ActiveEventLoop) -> String {
    let mut text = String::new();
    for (number, monitor) in (1..).zip(monitors(event_loop)) {
        let (PhysicalSize { width, height }, PhysicalPosition { x, y }) =
            (monitor.size(), monitor.position());
        let (name, scale) = (monitor.name().unwrap_or_default(), monitor.scale_factor());
        let _ =
            writeln!(text, "{number}: \"{name}\" {width}x{height} at [{x}, {y}], scale {scale:.2}");
    }
    text
}

fn find_monitor(event_loop: &ActiveEventLoop, wanted: &str) -> Result<MonitorHandle> {
    let is_wanted = |(number, monitor): &(u32, MonitorHandle)| {
        number.to_string() == wanted
            || monitor.name().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
    };
    (1..).zip(monitors(event_loop)).find(is_wanted).map(|(_, monitor)| monitor).with_context(|| {
        let known = describe_monitors(event_loop).trim_end().replace('\n', "; ");
        format!("window.monitor is `{wanted}`, but the monitors are {known}")
    })
}

/// The top left corner and the size of the box around all monitors.
pub fn desktop(event_loop: &ActiveEventLoop) -> Option<([i32; 2], [u32; 2])> {
    let corners = event_loop.available_monitors().map(|monitor| {
        let (min, size): ([i32; 2], [i32; 2]) = (monitor.position().into(), monitor.size().into());
        (min, [min[0] + size[0], min[1] + size[1]])
    });
    let (min, max) = corners
        .reduce(|a, b| ([0, 1].map(|i| a.0[i].min(b.0[i])), [0, 1].map(|i| a.1[i].max(b.1[i]))))?;
    Some((min, [0, 1].map(|i| max[i].abs_diff(min[i]))))
}

pub fn attributes(event_loop: &ActiveEventLoop, config: &WindowConfig) -> Result<WindowAttributes> {
    let monitor =
        config.monitor.as_deref().map(|wanted| find_monitor(event_loop, wanted)).transpose()?;
    let corner: Option<[i32; 2]> = monitor.as_ref().map(|monitor| monitor.position().into());
    let from_corner = config
        .position
        .map(|position| [0, 1].map(|i| position[i] as i16 as i32 + corner.unwrap_or_default()[i]));
    let (position, size) = match desktop(event_loop).filter(|_| config.span) {
        Some((position, size)) => (Some(position), Some(size)),
        None => (from_corner.or(corner), config.size),
    };
    let is_fullscreen = config.fullscreen && !config.span;
    let is_wayland = event_loop
        .display_handle()
        .is_ok_and(|handle| matches!(handle.as_raw(), RawDisplayHandle::Wayland(_)));
    if is_wayland && position.is_some() && !is_fullscreen {
        log::warn!(
            "Wayland does not let a program place its window or span monitors; use window.fullscreen with window.monitor, or an X11 session",
        );
    }

    let mut attributes = Window::default_attributes()
        .with_title("oilwave")
        .with_decorations(!config.span && config.position.is_none())
        .with_fullscreen(is_fullscreen.then_some(Fullscreen::Borderless(monitor)));
    attributes.position = position.map(|position| PhysicalPosition::<i32>::from(position).into());
    attributes.inner_size = Some(match size {
        Some(size) => PhysicalSize::<u32>::from(size).into(),
        None => LogicalSize::<u32>::from(WindowConfig::DEFAULT_SIZE).into(),
    });
    // Window managers shrink a window to one monitor unless they are told that it cannot shrink.
    attributes.min_inner_size = attributes.inner_size.filter(|_| config.span);
    Ok(attributes)
}

/// Brings an open window from the config `before` to the one `wanted`.
pub fn change(
    event_loop: &ActiveEventLoop,
    window: &Window,
    before: WindowConfig,
    wanted: &WindowConfig,
) -> Result<()> {
    window.set_cursor_visible(wanted.cursor);
    if *wanted
        == (WindowConfig {
            cursor: wanted.cursor,
            hints: wanted.hints,
            max_fps: wanted.max_fps,
            settle: wanted.settle,
            ..before
        })
    {
        return Ok(());
    }
    let attributes = attributes(event_loop, wanted)?;
    window.set_fullscreen(attributes.fullscreen);
    window.set_decorations(attributes.decorations);
    window.set_min_inner_size(attributes.min_inner_size);
    if let Some(size) = attributes.inner_size {
        let _ = window.request_inner_size(size);
    }
    if let Some(position) = attributes.position {
        window.set_outer_position(position);
    }
    Ok(())
}
