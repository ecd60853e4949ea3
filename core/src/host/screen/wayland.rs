//! Wayland: the compositor says where its outputs lie, and each is cut out of a picture of the whole desktop.

use std::env;

use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_output::{self, Transform, WlOutput};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, WEnum, delegate_noop};
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1;
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_v1::{Event as AreaEvent, ZxdgOutputV1};

use super::{Error, Monitor, failed, no_display, tools};
use crate::media::picture::Pixels;

/// By how much a picture's shape may differ from the desktop's, since scaled sizes are rounded.
const SHAPE_TOLERANCE: f64 = 0.01;

/// In the compositor's logical units.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Default)]
struct Output {
    area: Area,
    mode: (u32, u32),
    is_turned: bool,
}

struct Outputs(Vec<Output>);

type Handle = QueueHandle<Outputs>;

pub(super) fn is_in_use() -> bool {
    env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty())
        || env::var_os("XDG_SESSION_TYPE").is_some_and(|kind| kind == "wayland")
}

pub(super) fn monitors() -> Result<Vec<Monitor>, Error> {
    let connection = Connection::connect_to_env().map_err(no_display)?;
    let (globals, mut queue) = registry_queue_init(&connection).map_err(no_display)?;
    let handle = queue.handle();
    let layout: ZxdgOutputManagerV1 = globals.bind(&handle, 1..=1, ()).map_err(no_display)?;
    let mut outputs = Outputs(Vec::new());
    for global in globals.contents().clone_list().iter().filter(|global| global.interface == WlOutput::interface().name)
    {
        let index = outputs.0.len();
        outputs.0.push(Output::default());
        layout.get_xdg_output(&globals.registry().bind(global.name, 1, &handle, index), &handle, index);
    }
    queue.roundtrip(&mut outputs).map_err(no_display)?;
    outputs.0.retain(|output| output.area.width > 0 && output.area.height > 0);
    let desktop = outputs.0.iter().map(|output| output.area).reduce(Area::union).unwrap_or_default();
    Ok(outputs.0.into_iter().map(|output| monitor(output, desktop)).collect())
}

fn monitor(Output { area, mode, is_turned }: Output, desktop: Area) -> Monitor {
    let position = (area.x, area.y);
    let (width, height) = if is_turned { (mode.1, mode.0) } else { mode };
    let capture = move || {
        let pixels = tools::capture(tools::TOOLS, tools::TIME_LIMIT, |whole| area.cut(&whole, desktop))?;
        // The whole is drawn at the scale of the densest output, which enlarges the others.
        pixels.fitted(width, height).map_err(failed)
    };
    // Wayland knows no primary output, so the one at the origin stands in.
    Monitor { position, resolution: (width, height), is_primary: position == (0, 0), capture: Box::new(capture) }
}

impl Area {
    pub(crate) fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// This area of a picture of `desktop`. `None` if the picture has another shape, and so shows something else.
    pub(crate) fn cut(self, whole: &Pixels, desktop: Self) -> Option<Pixels> {
        let across = f64::from(whole.width) / f64::from(desktop.width);
        let down = f64::from(whole.height) / f64::from(desktop.height);
        if (across / down - 1.0).abs() > SHAPE_TOLERANCE {
            return None;
        }
        let span = |start: i32, length: i32, scale: f64| {
            let pixel = |unit: i32| (f64::from(unit) * scale).round() as usize;
            pixel(start)..pixel(start + length)
        };
        let (columns, rows) =
            (span(self.x - desktop.x, self.width, across), span(self.y - desktop.y, self.height, down));
        let (width, height) = (columns.len() as u32, rows.len() as u32);
        let rows = whole.colors().chunks(whole.width as usize).take(rows.end).skip(rows.start);
        let rows: Vec<_> = rows.map(|row| row.get(columns.clone())).collect::<Option<_>>()?;
        Some(Pixels { width, height, rgba: rows.concat().into_flattened() })
    }
}

impl Dispatch<WlOutput, usize> for Outputs {
    fn event(this: &mut Self, _: &WlOutput, event: wl_output::Event, &index: &usize, _: &Connection, _: &Handle) {
        let output = &mut this.0[index];
        match event {
            wl_output::Event::Geometry { transform: WEnum::Value(transform), .. } => {
                use Transform::{Flipped90, Flipped270};
                output.is_turned = matches!(transform, Transform::_90 | Transform::_270 | Flipped90 | Flipped270);
            }
            wl_output::Event::Mode { flags: WEnum::Value(flags), width, height, .. }
                if flags.contains(wl_output::Mode::Current) =>
            {
                output.mode = (width.unsigned_abs(), height.unsigned_abs());
            }
            _ => {}
        }
    }
}

impl Dispatch<ZxdgOutputV1, usize> for Outputs {
    fn event(this: &mut Self, _: &ZxdgOutputV1, event: AreaEvent, &index: &usize, _: &Connection, _: &Handle) {
        let area = &mut this.0[index].area;
        match event {
            AreaEvent::LogicalPosition { x, y } => (area.x, area.y) = (x, y),
            AreaEvent::LogicalSize { width, height } => (area.width, area.height) = (width, height),
            _ => {}
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Outputs {
    fn event(_: &mut Self, _: &WlRegistry, _: wl_registry::Event, _: &GlobalListContents, _: &Connection, _: &Handle) {}
}

delegate_noop!(Outputs: ZxdgOutputManagerV1);
