use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::host::files::fixture::{Fixture, utf16};
#[cfg(unix)]
use crate::host::files::look;
use crate::host::files::restore;

fn undo(Change { stored, earlier, .. }: &Change) {
    assert_eq!(restore(&[(&stored.path, &stored.before)], |_, _| Ok(Box::new(earlier.as_deref().unwrap()))), []);
}

/// What the file holds afterwards. A change must tell the truth, and an error must leave the file alone.
fn check(before: &[u8], act: impl Fn(&Files, &[Seen]) -> Result<Done>) -> Result<Vec<u8>> {
    let fixture = Fixture::new().with("a", before);
    let done = act(&fixture.files(), &fixture.seen("a"));
    let after = fixture.get("a");
    if let Ok(Done { change, .. }) = &done {
        assert_eq!(change.stored.after.digest(), Some(Digest::of(&after)));
        undo(change);
    }
    assert_eq!(fixture.get("a"), before);
    assert_eq!(fs::read_dir(fixture.path("")).unwrap().count(), 1);
    done.map(|_| after)
}

fn edited(before: &[u8], start: usize, end: usize, content: &str) -> Result<Vec<u8>> {
    check(before, |files, seen| files.edit("a", start, end, content, seen))
}

#[test]
fn an_edit_keeps_every_other_byte() {
    let (little, big) = (|text| utf16(text, u16::to_le_bytes), |text| utf16(text, u16::to_be_bytes));
    for (before, start, end, content, after) in [
        (&b"1\n2\n3\n"[..], 2, 2, "x\r\ny", &b"1\nx\ny\n3\n"[..]),
        (b"1\n2\n3\n", 1, 3, "", b""),
        (b"1\n2\n3\n", 2, 2, "\n", b"1\n\n3\n"),
        (b"1\n2\r\n3\n4\r\n", 2, 2, "x\ny\n", b"1\nx\r\ny\r\n3\n4\r\n"),
        (b"1\r\n2", 2, 2, "x\ny\n", b"1\r\nx\r\ny"),
        (b"1\n2", 2, 2, "", b"1\n"),
        (b"1\r2\r3", 2, 2, "x\ny", b"1\rx\ry\r3"),
        (b"1\r1\n2\n", 2, 2, "x", b"1\r1\nx\n"),
        (b"", 1, 1, "x\n", b"x\n"),
        (b"\xef\xbb\xbf1\n\xff\n", 1, 1, "ä", b"\xef\xbb\xbf\xc3\xa4\n\xff\n"),
        (b"Gr\xf6\xdfe f\xfcr B\xe4ren\n2\n", 2, 2, "ü €", b"Gr\xf6\xdfe f\xfcr B\xe4ren\n\xfc \x80\n"),
        (&little("\u{a0a}\u{100}\r\n2\r\n3"), 2, 2, "🐝\ny", &little("\u{a0a}\u{100}\r\n🐝\r\ny\r\n3")),
        (&big("\u{100}\u{a0d}\n2\n"), 2, 2, "x", &big("\u{100}\u{a0d}\nx\n")),
    ] {
        assert_eq!(edited(before, start, end, content).as_deref(), Ok(after), "{before:?}");
    }
}

#[test]
fn an_edit_that_does_not_fit_is_refused() {
    for (start, end) in [(0, 0), (0, 1), (2, 1), (1, 3), (3, 3), (1, usize::MAX)] {
        assert_eq!(edited(b"1\n2\n", start, end, "x"), Err(Error::Range { start, end, lines: 2 }));
    }
    let unencodable = Error::Unencodable { character: '→', encoding: "windows-1252" };
    assert_eq!(edited(b"Gr\xf6\xdfe f\xfcr B\xe4ren\n", 1, 1, "ä → b"), Err(unencodable));
    assert!(matches!(edited(b"\0\n", 1, 1, "x"), Err(Error::Binary(_))));
}

#[test]
fn a_change_needs_a_read_of_the_file_as_it_is() {
    let fixture = Fixture::new().with("a", "one\ntwo\n").with("twin", "one\ntwo\n");
    let (files, path, numbered) = (fixture.files(), fixture.path("a"), fixture.seen("a"));
    let plain = [files.read("a", false, None, None).unwrap().seen()];
    for seen in [&[][..], &plain, &fixture.seen("twin")] {
        assert_eq!(files.edit("a", 1, 1, "x", seen), Err(Error::Unread(path.clone())));
    }
    assert_eq!(files.write("a", "x", &[]), Err(Error::Unread(path.clone())));
    assert!(files.edit("a", 2, 2, "x", &numbered).unwrap().text.ends_with("Removed:\n2\ttwo\n"));
    assert_eq!(files.edit("a", 1, 1, "x", &numbered), Err(Error::Stale(path.clone())));
    assert_eq!(files.write("a", "x", &plain), Err(Error::Stale(path)));
    assert!(files.write("a", "x", &[files.read("a", false, None, None).unwrap().seen()]).is_ok());
}

#[test]
fn overwriting_keeps_the_form_of_the_file() {
    for (before, after) in [
        (&b"1\r\n2\r\n3\n"[..], "ä\r\nb\r\n".as_bytes()),
        (b"\xef\xbb\xbf1\n", "\u{feff}ä\nb\n".as_bytes()),
        (b"Gr\xf6\xdfe f\xfcr B\xe4ren\n", b"\xe4\nb\n"),
        (&utf16("1\n", u16::to_be_bytes), &utf16("ä\nb\n", u16::to_be_bytes)),
        (b"\0", "ä\nb\r\n".as_bytes()),
    ] {
        assert_eq!(check(before, |files, seen| files.write("a", "ä\nb\r\n", seen)).as_deref(), Ok(after));
    }
}

#[test]
fn a_file_is_created_with_its_folders_and_deleted_alone() {
    let fixture = Fixture::new();
    let files = fixture.files();
    let created = files.write("new/folder/a", "x", &[]).unwrap().change.stored;
    assert_eq!((created.name.as_str(), &created.before), ("new/folder/a", &Snapshot::Absent));
    assert_eq!(files.check_delete("new/folder/a"), Ok(created.path.clone()));
    assert_eq!(files.delete("new"), Err(Error::IsFolder(fixture.path("new"))));
    assert!(files.delete("new/folder/a").unwrap().change.stored.before.holds_the_same(&created.after));
    assert_eq!(files.check_delete("new/folder/a"), Err(Error::NotFound(created.path)));
}

#[test]
fn what_undo_could_not_bring_back_is_not_touched() {
    let fixture = Fixture::new();
    fs::File::create(fixture.path("big")).unwrap().set_len(MAX_EDITED + 1).unwrap();
    let refused = Err(Error::TooLarge { path: fixture.path("big"), limit: MAX_EDITED });
    assert_eq!((fixture.files().delete("big"), fixture.files().write("big", "", &[])), (refused.clone(), refused));
}

#[cfg(unix)]
#[test]
fn permissions_and_links_survive() {
    let fixture = Fixture::new().with("a", "1\n").with("locked", "1\n");
    fixture.run("chmod 764 a; chmod 444 locked; ln -s a link");
    let files = fixture.files();
    files.edit("link", 1, 1, "x", &fixture.seen("a")).unwrap();
    assert_eq!((fixture.get("a"), look(&fixture.path("a"), 9).mode()), (b"x\n".into(), Some(0o764)));
    assert_eq!(files.write("locked", "", &fixture.seen("locked")), Err(Error::ReadOnly(fixture.path("locked"))));

    let deleted = files.delete("link").unwrap().change;
    assert!(fixture.path("a").exists() && !fixture.path("link").exists());
    undo(&deleted);
    assert_eq!(fs::read_link(fixture.path("link")).unwrap(), Path::new("a"));
}

#[cfg(unix)]
#[test]
fn an_edit_and_its_undo_keep_attributes_and_other_names() {
    for has_second_name in [false, true] {
        let fixture = Fixture::new().with("a", "a long line\n");
        // Only root can give a file away, and not every file system has attributes.
        fixture.run(&format!(
            "chown 1234:5678 a 2>/dev/null || true; {} a second",
            if has_second_name { "ln" } else { "cp" }
        ));
        let _ = xattr::set(fixture.path("a"), "user.tag", b"red");
        let marks = || {
            let about = fs::metadata(fixture.path("a")).unwrap();
            (
                slot::details(&cap_std::fs::Metadata::from_just_metadata(about)).owner,
                xattr::get(fixture.path("a"), "user.tag").ok(),
            )
        };
        let before = marks();
        let change = fixture.files().edit("a", 1, 1, "x", &fixture.seen("a")).unwrap().change;
        assert_eq!((marks(), fixture.get("second") == b"x\n"), (before.clone(), has_second_name));
        undo(&change);
        assert_eq!(
            (marks(), fixture.get("a"), fixture.get("second")),
            (before, b"a long line\n".into(), b"a long line\n".into())
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_line_of_any_file_can_be_replaced(
        mark in prop::sample::select(vec![&b""[..], b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"]),
        body in prop::collection::vec(prop::sample::select(&b"\n\n\r\0a\xe4\xd8"[..]), 0..12),
    ) {
        let bytes = [mark, &body].concat();
        let Some(text) = Text::new(&bytes) else { return Ok(()) };
        for (line, number) in text.lines().zip(1..) {
            let spliced = text.splice(number, number, "x").unwrap();
            prop_assert!(spliced.starts_with(&bytes[..line.body.start]) && spliced.ends_with(&bytes[line.body.end..]));
            prop_assert!(spliced.len() + line.body.len() - bytes.len() <= 2);
        }
    }
}

#[test]
fn a_change_that_cannot_be_recorded_is_not_made() {
    let fixture = Fixture::new().with("a.txt", "kept");
    let files = fixture.files().witnessed(|_| Err("the disk is full".into()));
    for refused in [files.delete("a.txt"), files.write("new/b.txt", "x", &[])] {
        assert_eq!(refused, Err(Error::Unrecorded("the disk is full".into())));
    }
    assert!(fixture.get("a.txt") == b"kept" && !fixture.path("new").exists());
}
