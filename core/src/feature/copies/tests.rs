use std::time::{Duration, SystemTime};

use super::*;
use crate::base::file;
use crate::base::home::Home;
use crate::chat::Id;
use crate::chat::change::{FileChange, Snapshot};
use crate::host::files::fixture::Fixture;
use crate::store::Store;

const ROOMY: u64 = 1 << 30;

struct Project {
    fixture: Fixture,
    store: Store,
    copies: Copies,
    budget: u64,
}

/// Each is tried in a folder that is looked through, and in one that is watched.
fn projects() -> [Project; 2] {
    [0, 30].map(|fillers| {
        let names =
            ["a", "src/b", ".env", "out/c", "node_modules/d", ".git/HEAD", "data/e", "../other/f", "../archive/g"];
        let fixture = names.iter().fold(Fixture::new(), |fixture, name| fixture.with(name, "old"));
        let fixture = (0..fillers).fold(fixture, |fixture, number| fixture.with(&format!("filler/{number}"), ""));
        let home = Home::at(fixture.path("../home"));
        let fixture = fixture.with(".gitignore", ".env\nout/\n").with("cache/CACHEDIR.TAG", "");
        let project =
            Project { store: Store::open(&home).unwrap(), copies: Copies::new(home.copies()), budget: ROOMY, fixture };
        project.update();
        project
    })
}

impl Project {
    fn update(&self) -> Baseline {
        self.update_with(&self.copies)
    }

    fn update_with(&self, copies: &Copies) -> Baseline {
        let progress = |_| ControlFlow::Continue(());
        let terms =
            Terms { versions: &self.store.versions(), budget: self.budget, is_alone: &|| true, progress: &progress };
        copies.update(&self.fixture.scope, &terms).unwrap()
    }

    fn changes(&self, baseline: &Baseline, began: SystemTime) -> Vec<FileChange> {
        let (differences, mut intake) =
            (baseline.differences(Duration::ZERO), self.store.versions().intake(Id::random()));
        baseline.changes(&differences, began..SystemTime::now() + Duration::from_mins(1), ROOMY, &mut intake).unwrap()
    }

    /// `+` was created, `-` deleted and `~` changed. `!` cannot be undone.
    fn summary(&self, baseline: &Baseline, began: SystemTime) -> String {
        let describe = |change: &FileChange| {
            let sign = match (&change.before, &change.after) {
                (Snapshot::Absent, _) => '+',
                (_, Snapshot::Absent) => '-',
                _ => '~',
            };
            format!("{sign}{}{}", change.name, if change.can_be_undone() { "" } else { "!" })
        };
        Vec::from_iter(self.changes(baseline, began).iter().map(describe)).join(" ")
    }

    fn run(&self, script: &str) -> String {
        let (began, baseline) = (SystemTime::now(), self.update());
        self.fixture.run(script);
        self.summary(&baseline, began)
    }
}

#[test]
fn what_a_command_does_is_seen_and_can_be_put_back() {
    for (script, expected) in [
        ("cat a > /dev/null; touch src/b", ""),
        (
            "printf new > a; echo > .env; echo > out/c; echo > .git/HEAD; echo > ../other/f",
            "~.env ~.git/HEAD ~a ~out/c ~f",
        ),
        ("touch -r a ../time; printf new > a; touch -r ../time a", "~a"),
        ("rm -r src; mkdir -p x/y; mv a x/y/z", "-a -src -src/b +x +x/y +x/y/z"),
        ("mv src moved; echo > moved/b", "+moved +moved/b -src -src/b"),
        ("chmod +x a; chmod 700 src", "~a ~src"),
        ("rm a; ln -s src/b a; ln -s .. up", "~a +up"),
        ("rm -r src a; echo > src; mkdir a; echo > a/b", "~a +a/b ~src -src/b"),
        ("ln a second; printf new > second", "~a +second"),
        ("rm a; mkfifo a", "~a"),
        ("for f in node_modules/d cache/h data/e ../archive/g; do echo > $f; done", ""),
        ("mv src node_modules/", "-src -src/b"),
        // APFS refuses such a name.
        #[cfg(target_os = "linux")]
        ("printf x > \"$(printf 'n\\377')\"", "+n\u{fffd}"),
        ("rm -r ../other", "-f"),
    ] {
        for project in projects() {
            let (began, baseline) = (SystemTime::now(), project.update());
            project.fixture.run(script);
            assert_eq!(project.summary(&baseline, began), expected, "{script}");
            let changes = project.changes(&baseline, began);
            assert_eq!(
                serde_json::from_value::<Vec<FileChange>>(serde_json::to_value(&changes).unwrap()).unwrap(),
                changes
            );
            assert_eq!(baseline.put_back(&Vec::from_iter(changes.iter().map(|change| change.path.as_path()))), []);
            assert_eq!(project.summary(&baseline, began), "", "{script}");
        }
    }
}

#[test]
fn a_command_cannot_make_a_folder_expendable_for_the_next() {
    for project in projects() {
        assert_eq!(project.run("touch src/CACHEDIR.TAG"), "+src/CACHEDIR.TAG");
        let project = Project { copies: Copies::new(project.copies.folder().into()), ..project };
        assert_eq!(project.run("rm src/b"), "-src/b");
    }
}

#[test]
fn the_smallest_files_get_the_room_and_the_rest_are_named() {
    for mut project in projects() {
        project.budget = file::bytes_in(project.copies.folder()) + 400_000;
        project.fixture.run("head -c 300000 /dev/urandom > medium; head -c 350000 /dev/urandom > large");
        assert_eq!(
            Vec::from_iter(project.update().uncopied.into_iter().map(|file| file.path)),
            [project.fixture.path("large")]
        );
        assert_eq!(project.run("rm large medium"), "-large! -medium");
    }
}

#[test]
fn a_file_that_was_moved_in_from_elsewhere_is_not_taken_for_a_new_one() {
    for project in projects() {
        std::thread::sleep(Duration::from_millis(50));
        if std::fs::metadata(project.fixture.path("a")).unwrap().created().is_ok() {
            assert_eq!(project.run("mv ../archive/g g; mv a b"), "-a +b ~g!");
        }
    }
}

#[test]
fn processes_share_the_copies_and_one_finds_anothers_baseline() {
    for project in projects() {
        let other = Copies::new(project.copies.folder().into());
        project.fixture.run("printf second > a");
        project.update_with(&other);
        let (bytes, began, baseline) = (file::bytes_in(other.folder()), SystemTime::now(), project.update());
        assert_eq!(file::bytes_in(other.folder()), bytes, "nothing was left to copy");

        project.fixture.run("printf third > a");
        project.update_with(&other);
        let recalled =
            Copies::new(other.folder().into()).recall(&project.fixture.scope, &baseline.bookmarks()).unwrap();
        assert_eq!(project.summary(&recalled, began), "~a");
        assert_eq!(
            (recalled.put_back(&[&project.fixture.path("a")]), project.fixture.get("a")),
            (vec![], b"second".into())
        );
    }
}

#[test]
fn outdated_copies_do_not_pile_up() {
    for project in projects() {
        for _ in 0..8 {
            project.fixture.run("head -c 50000 /dev/urandom > small; head -c 300000 /dev/urandom > large");
            project.update();
        }
        assert!(file::bytes_in(project.copies.folder()) < 450_000);
        assert_eq!(project.run("rm a small large"), "-a -large -small");
    }
}

#[test]
fn copies_that_are_torn_or_gone_are_made_again() {
    for damage in ["rm -r ./*", "truncate -s -3 */journal-1", "truncate -s 0 */*.pack", "rm -f */singles/*"] {
        let [project, _] = projects();
        project.fixture.run("head -c 300000 /dev/urandom > large");
        project.update();
        project.fixture.run(&format!("cd ../home/copies/folders; {damage}"));
        let project = Project { copies: Copies::new(project.copies.folder().into()), ..project };
        assert_eq!(project.run("rm a large"), "-a -large", "{damage}");
    }
}
