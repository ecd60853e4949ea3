use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn diff(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Diff {
    let file = Snapshot::File { digest: crate::chat::Digest::of(b""), mode: None, details: Default::default() };
    between((&file, Some(before.as_ref())), (&file, Some(after.as_ref())))
}

fn marks(diff: &Diff) -> Vec<&str> {
    diff.lines.iter().flat_map(|line| line.marked.iter().map(|mark| &line.text[mark.clone()])).collect()
}

#[test]
fn it_prints_as_git_does() {
    for (before, after, range, expected) in [
        ("a\nb\nc\n", "a\nx\ny\nc\n", Some((2, 3)), "@@ -1,3 +1,4 @@\n a\n-b\n+x\n+y\n c\n"),
        ("\u{feff}a\r\nb\r\n", "\u{feff}b\r\n", Some((1, 1)), "@@ -1,2 +1,1 @@\n-a\n b\n"),
        ("", "a", Some((1, 1)), "@@ -0,0 +1,1 @@\n+a\n"),
        ("a\r\n", "a\n", Some((1, 1)), "@@ -1,1 +1,1 @@\n-a\n+a\n"),
        ("a\n", "a\n", None, ""),
        ("a\n", "\0", None, "[binary, or too large to compare]\n"),
        (
            "a\n1\n2\n3\n4\n5\n6\n7\n",
            "1\n2\n3\n4\n5\n6\n7\nz\n",
            Some((1, 8)),
            "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,3 +5,4 @@\n 5\n 6\n 7\n+z\n",
        ),
    ] {
        let diff = diff(before, after);
        assert_eq!((diff.range, diff.unified("f")), (range, format!("--- f\n+++ f\n{expected}")));
    }
}

#[test]
fn changed_words_are_marked_and_kept_in_sight() {
    for padding in [String::new(), "ä ".repeat(2000)] {
        let line = |value| format!("{padding}let größe = f({value}); {padding}\n");
        let diff = diff(line(10), line(30));
        assert_eq!(marks(&diff), ["10", "30"]);
        assert!(diff.lines.iter().all(|line| line.text.len() <= LINE_BYTES + 6));
        assert_eq!(serde_json::from_str::<Diff>(&serde_json::to_string(&diff).unwrap()).unwrap(), diff);
    }
}

#[test]
fn a_large_change_is_cut_and_counted() {
    let lines = |count, line: fn(usize) -> String| (0..count).map(line).collect::<String>();
    let block = diff(lines(500, |n| format!("old {n}\n")), lines(230, |n| format!("new {n}\n")));
    assert_eq!((block.lines.len(), block.omitted()), (400, (300, 30)));
    assert!(block.unified("f").ends_with("[300 more lines removed, 30 more added]\n"));
    let scattered = diff(lines(300, |n| format!("{n}\nold\n")), lines(300, |n| format!("{n}\nnew\n")));
    assert_eq!((scattered.lines.len(), scattered.omitted()), (601, (100, 100)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn applying_it_gives_the_new_file(before in "([aä🐝 ]{0,3}\n){0,30}", after in "([aä🐝 ]{0,3}\n){0,30}") {
        let diff = diff(&before, &after);
        let of_kind = |kind| diff.lines.iter().filter(move |line| line.kind == kind);
        let mut lines = Vec::from_iter(before.lines());
        for line in of_kind(LineKind::Removed).rev() {
            prop_assert_eq!(lines.remove(line.number - 1), &line.text);
        }
        for line in of_kind(LineKind::Added) {
            lines.insert(line.number - 1, &line.text);
        }
        prop_assert_eq!(lines, Vec::from_iter(after.lines()));
        prop_assert!(marks(&diff).iter().all(|mark| !mark.is_empty()));
    }
}
