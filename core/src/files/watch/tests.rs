use std::fs;
use std::thread::sleep;
use std::time::Duration;

use super::*;
use crate::files::fixture::Fixture;
use crate::files::{restore, state};

fn project() -> Fixture {
    let names = ["a", "src/b", ".env", "out/c", "node_modules/d", ".git/HEAD", "data/e", "../other/f", "../archive/g"];
    names.iter().fold(Fixture::new(), |fixture, name| fixture.with(name, "old")).with(".gitignore", ".env\nout/\n")
}

/// `+` was created, `-` deleted and `~` changed. `!` cannot be undone.
fn summary(changes: &Changes) -> String {
    let describe = |change: &Change| {
        let sign = if change.before.is_none() { '+' } else { change.after.as_ref().map_or('-', |_| '~') };
        let is_lost = change.before.as_ref().is_some_and(|before| before.content == Content::TooLarge);
        format!("{sign}{}{}", change.name, if is_lost { "!" } else { "" })
    };
    Vec::from_iter(changes.changes.iter().map(describe)).join(" ")
}

#[test]
fn what_a_command_does_is_seen_and_can_be_undone() {
    for (script, expected) in [
        ("cat a > /dev/null; touch src/b", ""),
        ("printf new > a; echo > .env; echo > ../other/f", "~.env ~a ~f"),
        ("touch -r a ../time; printf new > a; touch -r ../time a", "~a"),
        ("rm -r src; mkdir -p x/y; mv a x/y/z", "-a -src/b +x/y/z"),
        ("chmod +x a", "~a"),
        ("rm a; ln -s src/b a; ln -s .. up", "~a +up"),
        ("rm -r src a; echo > src; mkdir a; echo > a/b", "-a -src/b +a/b +src"),
        ("rm a; mkfifo a", "-a"),
        ("for f in out/c node_modules/d .git/HEAD data/e ../archive/g; do echo > $f; done", ""),
        ("echo src > .gitignore; echo > src/b", "~.gitignore ~src/b"),
        ("rm -r ../other", "-f"),
    ] {
        let fixture = project();
        let watch = Watch::before(&fixture.scope, &WatchCache::default());
        fixture.run(script);
        let changes = watch.changes();
        assert_eq!((summary(&changes).as_str(), changes.unwatched), (expected, 0), "{script}");
        for change in changes.changes.iter().rev() {
            assert_eq!(state(&change.path).unwrap(), change.after.as_ref().and_then(Version::digest), "{script}");
            restore(&change.path, change.before.as_ref()).unwrap();
        }
        assert_eq!(watch.changes(), Changes::default(), "{script}");
    }
}

#[test]
fn beyond_the_limits_a_change_is_still_named() {
    for (limits, expected, unwatched) in [
        (Limits { file_bytes: 3, ..LIMITS }, "-large! -sub/tiny ~small", 0),
        (Limits { total_bytes: 3, ..LIMITS }, "-large! -sub/tiny ~small!", 0),
        (Limits { copies: 1, ..LIMITS }, "-large! -sub/tiny ~small!", 0),
        (Limits { entries: 3, ..LIMITS }, "-large ~small", 2),
    ] {
        let fixture = Fixture::new().with("large", "12345").with("small", "123").with("sub/tiny", "1");
        let watch = Watch::within(limits, &fixture.scope, &WatchCache::default());
        fixture.run("rm large sub/tiny; echo > small");
        let changes = watch.changes();
        assert_eq!((summary(&changes).as_str(), changes.unwatched), (expected, unwatched), "{limits:?}");
    }
}

#[test]
fn files_that_have_settled_are_known_by_their_times() {
    let (fixture, cache) = (project(), WatchCache::default());
    sleep(survey::CLOCK_STEP + Duration::from_millis(50));
    let first = Watch::before(&fixture.scope, &cache);
    fixture.run("touch -r a ../time; printf new > a; touch -r ../time a");
    assert_eq!(summary(&first.changes()), "~a");

    let second = Watch::before(&fixture.scope, &cache);
    fixture.run("rm a; mv src/b b; mv out/c c");
    let changes = second.changes();
    let earlier = |at: usize| changes.changes[at].before.clone().unwrap().content;
    assert_eq!([earlier(0), earlier(1)], [b"new", b"old"].map(|bytes| Content::Bytes(bytes.into())));
    if fs::metadata(fixture.path("c")).unwrap().created().is_ok() {
        assert_eq!(summary(&changes), "-a -src/b +b ~c!", "undoing `c` would delete its only copy");
    }
}
