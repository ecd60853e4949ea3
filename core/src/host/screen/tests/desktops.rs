//! Trials on real display servers. Each starts its own, and a copy of the test binary that knows of no other.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use image::{Rgb, RgbImage};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
use x11rb::protocol::xproto::{ChangeGCAux, ConnectionExt as _, CreateGCAux, Rectangle};

use crate::host::screen::*;
use crate::media::picture;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // Unlike a kill, this lets the server remove its socket.
        let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
        let _ = self.0.wait();
    }
}

/// Describes each screen: its size, and its picture's size and colour near two opposite corners.
#[test]
#[ignore = "the body of the processes that other tests start"]
fn role() {
    let Some(report) = env::var_os("SCREEN_REPORT") else { return };
    let screens = list().unwrap();
    let count = screens.len();
    assert_eq!(capture(Some(count)), Err(Error::NoSuchScreen { index: count, count }));
    let describe = |&Screen { index, width, height, is_primary }| {
        let prepared = capture(Some(index)).unwrap();
        assert_eq!(capture(None).unwrap() == prepared, is_primary);
        let pixels = picture::read(&prepared.data).unwrap();
        let inset = 10 * pixels.width as usize + 10;
        let corners = [inset, pixels.colors().len() - 1 - inset].map(|at| hex::encode(&pixels.colors()[at][..3]));
        let role = if is_primary { "primary" } else { "other" };
        format!("{role} {width}x{height}: {}x{} {}\n", pixels.width, pixels.height, corners.join(" "))
    };
    fs::write(report, screens.iter().map(describe).collect::<String>()).unwrap();
}

fn isolated(program: impl AsRef<OsStr>, variables: &[(&str, &str)]) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("PATH", env::var_os("PATH").unwrap()).envs(variables.iter().copied());
    command.stdout(Stdio::null());
    command
}

/// Tries until the desktop is up and painted.
#[track_caller]
fn check(folder: &Path, variables: &[(&str, &str)], expected: &[&str]) {
    let (file, mut report) = (folder.join("report"), String::new());
    for _ in 0..20 {
        let mut role = isolated(env::current_exe().unwrap(), variables);
        role.args(["host::screen::tests::desktops::role", "--exact", "--ignored", "--nocapture"])
            .env("SCREEN_REPORT", &file);
        let output = role.output().unwrap();
        report = fs::read_to_string(&file).unwrap_or_else(|_| String::from_utf8_lossy(&output.stderr).into());
        if report.lines().eq(expected.iter().copied()) {
            return;
        }
        thread::sleep(Duration::from_millis(250));
    }
    panic!("{report}");
}

#[test]
#[ignore = "needs Xvfb"]
fn x11_with_two_monitors() {
    let folder = TempDir::new().unwrap();
    let mut xvfb = isolated("Xvfb", &[]);
    xvfb.args(["-displayfd", "1", "-noreset", "-screen", "0", "700x300x24"]).stdout(Stdio::piped());
    let mut server = Server(xvfb.spawn().unwrap());
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");

    let (x11, _) = x11rb::connect(Some(&display)).unwrap();
    let (root, brush) = (x11.setup().roots[0].root, x11.generate_id().unwrap());
    x11.create_gc(brush, root, &CreateGCAux::new()).unwrap();
    for (x, y, color) in [(0, 0, 0xff0000), (300, 0, 0x00ff00), (300, 150, 0x0000ff)] {
        x11.change_gc(brush, &ChangeGCAux::new().foreground(color)).unwrap();
        x11.poly_fill_rectangle(root, brush, &[Rectangle { x, y, width: 400, height: 300 }]).unwrap();
    }
    // Xvfb has one output, which only one monitor may name. The other names one that does not exist.
    let output = x11.randr_get_screen_resources(root).unwrap().reply().unwrap().outputs[0];
    for (name, primary, x, width, height, output) in [("a", false, 0, 300, 200, output), ("b", true, 300, 400, 300, 1)]
    {
        let name = x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let monitor = MonitorInfo { name, primary, x, width, height, outputs: vec![output], ..MonitorInfo::default() };
        x11.randr_set_monitor(root, monitor).unwrap().check().unwrap();
    }
    let expected = ["other 300x200: 300x200 ff0000 ff0000", "primary 400x300: 400x300 00ff00 0000ff"];
    check(folder.path(), &[("DISPLAY", &display)], &expected);
}

#[test]
#[ignore = "needs sway, swaybg and grim, and a user other than root"]
fn wayland_with_scaled_turned_and_negatively_placed_outputs() {
    let folder = TempDir::new().unwrap();
    let home = folder.path().to_str().unwrap();
    for (name, top, bottom) in [("a", RED, GREEN), ("b", GREEN, BLUE), ("c", BLUE, RED)] {
        let wallpaper = RgbImage::from_fn(64, 64, |_, y| Rgb(if y < 32 { top } else { bottom }));
        wallpaper.save(format!("{home}/{name}.png")).unwrap();
    }
    let config = format!(
        "xwayland disable
        output HEADLESS-1 mode 400x300 position 0 0 bg {home}/a.png stretch
        output HEADLESS-2 mode 480x360 scale 1.5 position -320 -100 bg {home}/b.png stretch
        output HEADLESS-3 mode 320x200 transform 90 position 400 50 bg {home}/c.png stretch\n"
    );
    fs::write(folder.path().join("config"), config).unwrap();
    let mut sway = isolated("sway", &[("XDG_RUNTIME_DIR", home), ("WLR_BACKENDS", "headless")]);
    sway.env("WLR_RENDERER", "pixman").env("WLR_HEADLESS_OUTPUTS", "3").args(["--config", &format!("{home}/config")]);
    let _server = Server(sway.spawn().unwrap());
    let expected = [
        "other 480x360: 480x360 00ff00 0000ff",
        "primary 400x300: 400x300 ff0000 00ff00",
        "other 200x320: 200x320 0000ff ff0000",
    ];
    check(folder.path(), &[("XDG_RUNTIME_DIR", home), ("WAYLAND_DISPLAY", "wayland-1")], &expected);
}
