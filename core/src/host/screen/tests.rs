mod desktops;

use std::fs;
use std::time::Duration;

use image::{Rgb, RgbImage};
use tempfile::TempDir;

use super::tools::{self, Tool};
use super::wayland::Area;
use super::*;

fn area(x: i32, y: i32, width: i32, height: i32) -> Area {
    Area { x, y, width, height }
}

#[test]
fn a_monitor_is_cut_out_of_the_desktop() {
    let (left, right) = (area(-40, -10, 40, 20), area(0, 0, 60, 30));
    for (monitor, (width, height), expected) in [
        (left, (100, 40), Some([0, 0, 39, 19])),
        (right, (100, 40), Some([40, 10, 99, 39])),
        (right, (200, 80), Some([80, 20, 199, 79])),
        (right, (125, 50), Some([50, 13, 124, 49])),
        (right, (60, 30), None),
    ] {
        let whole = RgbImage::from_fn(width, height, |x, y| Rgb([x as u8, y as u8, 0]));
        let corners = monitor.cut(&image::DynamicImage::from(whole).into(), left.union(right)).map(|cut| {
            assert_eq!(cut.colors().len() as u32, cut.width * cut.height);
            let (first, last) = (cut.colors()[0], cut.colors().last().unwrap());
            [first[0], first[1], last[0], last[1]]
        });
        assert_eq!(corners, expected);
    }
}

#[test]
fn the_first_tool_that_works_is_used_and_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (black, red, note) = (path("black.png"), path("red.png"), path("note"));
    RgbImage::new(1, 1).save(&black).unwrap();
    RgbImage::from_pixel(1, 1, Rgb([255, 0, 0])).save(&red).unwrap();
    let tools: [Tool<'_>; 5] = [
        ("no-such-screenshot-tool", &[]),
        ("sh", &["-c", "echo not allowed >&2; exit 3"]),
        ("true", &[]),
        ("cp", &[&black]),
        ("sh", &["-c", r#"cp "$0" "$2"; stat -c '%a %n' "${2%/*}" > "$1""#, &red, &note]),
    ];
    let capture = |tools| tools::capture(tools, tools::TIME_LIMIT, Some);

    assert_eq!(capture(&tools[..1]), Err(Error::NoTool));
    let reasons =
        "sh: not allowed (exit code: 3); true: it saved no picture (exit code: 0); cp: its picture is all black";
    assert_eq!(capture(&tools[..4]), Err(failed(reasons)));
    assert_eq!(capture(&tools).unwrap().colors(), [[255, 0, 0, 255]]);
    assert!(!fs::exists(fs::read_to_string(&note).unwrap().trim().strip_prefix("700 ").unwrap()).unwrap());
}

#[test]
fn a_tool_that_hangs_is_ended() {
    let outcome = tools::capture(&[("sh", &["-c", "exec sleep 600"])], Duration::from_millis(50), Some);
    assert_eq!(outcome, Err(failed("sh: it took too long")));
}
