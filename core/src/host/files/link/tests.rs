use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::host::files::fixture::Fixture;

#[test]
fn only_names_of_files_are_links() {
    let names = ["a.md", "a", "q/3.csv", "my notes.txt", "U\u{308}bung", "example.org", "b(1)", "../out", ".ssh/id"];
    let fixture = names.iter().fold(Fixture::new(), |fixture, name| fixture.with(name, "x"));
    for (text, expected) in [
        ("@a.md and @q/3.csv, then @a.md.", &["a.md", "q/3.csv"][..]),
        ("(@a.md,@q/3.csv)... @b(1)!", &["a.md", "q/3.csv", "b(1)"]),
        ("@a.md's title", &["a.md"]),
        ("**@a.md:12**", &["a.md"]),
        ("请看@a.md。谢谢", &["a.md"]),
        ("Read @\"my notes.txt\".", &["my notes.txt"]),
        ("@Übung?", &["Übung"]),
        ("me@example.org josé@example.org x.@example.org", &[]),
        ("@ @a.md.bak @q @nobody @../out @.ssh/id @\"my notes.txt", &[]),
    ] {
        assert_eq!(Vec::from_iter(links(text, &fixture.files()).iter().map(|link| &link.name)), expected, "{text}");
    }
}

#[test]
fn content_goes_by_kind() {
    let fixture = Fixture::new().with("text", "BM\n").with("png", b"\x89PNG\r\n\x1a\n\0").with("pdf", "%PDF-1.4\n");
    let [seen] = fixture.seen("text");
    let contents = Vec::from_iter(links("@text @png @pdf", &fixture.files()).into_iter().map(|link| link.content));
    assert_eq!(contents, [Linked::Text { numbered: "1\tBM\n".into(), seen }, Linked::Image, Linked::Other]);
}

#[test]
fn a_message_brings_only_so_much_text() {
    let long = format!("{}\n", "x".repeat(9999)).repeat(9);
    let fixture = Fixture::new().with("a", &long).with("b", &long).with("c", &long);
    let links = links("@a @b @c", &fixture.files());
    assert_eq!(links.len(), 3);
    for (link, next) in links.iter().zip([4, 4, 1]) {
        let Linked::Text { numbered, seen } = &link.content else { panic!("{} is text", link.name) };
        assert!(numbered.ends_with(&format!("local_read_file and startLine: {next}.]")));
        assert_eq!(seen.numbered, next > 1);
    }
}

#[test]
fn the_link_being_typed_is_found() {
    for (text, expected) in [
        ("@", Some("@")),
        ("see @a and (@dö", Some("@dö")),
        ("@\"my no", Some("@\"my no")),
        ("@\"a b\" @types/@x", Some("@types/@x")),
        ("@\"a b\"", None),
        ("@\"a\nb", None),
        ("@a ", None),
        ("me@exam", None),
    ] {
        assert_eq!(mention_at(text), expected, "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_name_can_be_written_as_a_link(name in "[aä🐝 \"@.,(/]{1,14}") {
        let text = format!("{} next", link_text(&name));
        prop_assert_eq!(&readings(&text[1..])[0].0, &name);
    }
}
