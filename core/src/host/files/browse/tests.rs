use super::*;
use crate::host::files::fixture::{Fixture, utf16};

fn project() -> Fixture {
    let ignored = ["a.log", "src/b.log", "out/c", "target/d", "node_modules/e", ".git/HEAD", ".ssh/id", "data/keys"];
    let fixture = Fixture::new().with(".gitignore", "*.log\r\n/out/\r\n").with("src/.gitignore", "!kept.log");
    let fixture = ignored.iter().fold(fixture, |fixture, name| fixture.with(name, "bären"));
    fixture
        .with("Cargo.toml", "")
        .with("src/kept.log", b"Gr\xf6\xdfe\r\nf\xfcr B\xe4ren\r\n")
        .with("src/target/Ba\u{308}ren.bin", "\0bären")
        .with("../archive/old.txt", utf16("BÄREN", u16::to_le_bytes))
}

#[test]
fn a_listing_leaves_out_what_is_ignored_or_protected() {
    let fixture = project();
    let in_src = "src/.gitignore src/kept.log src/target/ src/target/Ba\u{308}ren.bin";
    let all = format!(".gitignore Cargo.toml archive/old.txt src/ {in_src}");
    for (path, expected) in [(None, all.as_str()), (Some("src"), in_src), (Some("out"), "out/c")] {
        let listing = fixture.files().list(path).unwrap();
        assert_eq!(Vec::from_iter(listing.lines().filter(|row| !row.starts_with("Folder "))).join(" "), expected);
    }
    assert!(fixture.files().list(None).unwrap().contains("archive (read-only)\n"));
    assert_eq!(fixture.files().list(Some("no")), Err(Error::NotFound(fixture.path("no"))));
    assert_eq!(fixture.files().list(Some("a.log")), Err(Error::NotFolder(fixture.path("a.log"))));
}

#[test]
fn a_search_finds_names_and_lines_in_any_encoding() {
    let fixture = project();
    for (query, path, expected) in [
        ("bären", None, "archive/old.txt:1: BÄREN\nsrc/kept.log:2: für Bären\nsrc/target/Ba\u{308}ren.bin"),
        ("bären", Some("a.log"), "a.log:1: bären"),
        ("src/KEPT", None, "src/kept.log"),
        ("b.*n", None, "No match. The query is taken as plain text, not as a pattern."),
    ] {
        assert_eq!(fixture.files().search(query, path).unwrap(), expected);
    }
    assert_eq!(fixture.files().search(" ", None), Err(Error::BadQuery));
}

#[test]
fn output_is_capped_and_says_so() {
    let fixture = (0..=MAX_LISTED).fold(Fixture::new(), |it, n| it.with(&format!("many/{n}"), "ant\n".repeat(30)));
    let fixture = fixture.with("z", format!("{0} bee {0}", "İ".repeat(9999)));
    let (listing, found) = (fixture.files().list(Some(".")).unwrap(), fixture.files().search("ant", None).unwrap());
    assert!(listing.lines().count() == MAX_LISTED + 2 && listing.contains("\nz\n[There is more"));
    assert!(found.lines().count() <= MAX_MATCHES + 2 && found.contains("[many/0 has more") && found.contains("limit"));
    let long = fixture.files().search("bee", None).unwrap();
    assert!(long.len() < 2 * EXCERPT_BYTES && long.contains("İ bee İ"));
}
