//! Real commands in each sandbox that the machine has.

use std::fs;
use std::ops::ControlFlow;

use tokio_util::sync::CancellationToken;

use super::*;
use crate::base::home::Home;
use crate::chat::change;
use crate::feature::copies::Terms;
use crate::host::files::fixture::Fixture;
use crate::host::shell::{self, Confinement, End, Launch, Sandbox};
use crate::store::Store;

const GIT: &str = "git -c user.name=A -c user.email=a@example.org";

struct World {
    fixture: Fixture,
    sandbox: Sandbox,
    store: Store,
    copies: Copies,
    budget: u64,
}

fn worlds() -> impl Iterator<Item = World> {
    [Sandbox::Bubblewrap, Sandbox::Landlock].into_iter().filter(|sandbox| sandbox.is_available()).map(|sandbox| {
        println!("{sandbox:?}");
        let mut fixture = Fixture::new();
        fixture.scope.hidden.clear();
        let home = Home::at(fixture.path("../home"));
        World {
            store: Store::open(&home).unwrap(),
            copies: Copies::new(home.copies()),
            budget: 1 << 30,
            fixture,
            sandbox,
        }
    })
}

impl World {
    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.fixture.path(name)).ok()
    }

    /// Every question is declined.
    async fn start(&self, command: &str) -> (End, Guard) {
        let (marker, began, scope) = (Marker::create(&self.copies).unwrap(), SystemTime::now(), &self.fixture.scope);
        let (versions, progress) = (self.store.versions(), |_| ControlFlow::Continue(()));
        let terms =
            Terms { versions: &versions, budget: self.budget, is_alone: &|| marker.is_alone(), progress: &progress };
        let baseline = self.copies.update(scope, &terms).unwrap();
        let (landmarks, locked) = (baseline.landmarks.clone(), Locks::default().locked(&baseline.uncopied));
        let about = Command {
            chat: Id::random(),
            entry: Id::random(),
            began,
            is_sandboxed: true,
            deletes: Vec::new(),
            budget: self.budget,
        };
        let guard = Guard::arm(marker, baseline, about).unwrap();
        let launch = Launch {
            command: command.into(),
            scope: scope.clone(),
            landmarks,
            locked,
            private: guard.private_folder().into(),
            temp_bytes: shell::MAX_TEMP_BYTES,
            confinement: Confinement::Sandboxed { sandbox: self.sandbox, network: false },
            timeout: Duration::from_mins(2),
            secret_variables: Vec::new(),
        };
        let finished = shell::run(launch, drop, CancellationToken::new()).await.unwrap();
        println!("$ {command}\n{}", finished.output);
        (finished.end, guard)
    }

    async fn run(&self, command: &str) -> (End, Aftermath) {
        let (end, guard) = self.start(command).await;
        let aftermath = guard.settle(&self.store.versions()).unwrap();
        assert_eq!(aftermath.failures, []);
        guard.finish();
        (end, aftermath)
    }

    /// What the user's own Git would start there.
    fn runs_a_program(&self, folder: &str) -> bool {
        self.fixture.run(&format!("cd {folder}; {GIT} status || true; {GIT} commit --allow-empty -m x || true"));
        self.fixture.path("../ran").exists()
    }
}

#[tokio::test]
async fn what_is_moved_into_the_temporary_folders_comes_back() {
    for command in ["mv film ~/", "mv album $TMPDIR", "mv album/* film ~/ && rmdir album", "mv .git ~/old"] {
        for world in worlds() {
            world
                .fixture
                .run("git init -q; mkdir -p album/empty; echo a > album/a; head -c 400000 /dev/urandom > film");
            let (_, aftermath) = world.run(command).await;
            assert!(!aftermath.put_back.is_empty(), "{command}");
            assert_eq!(change::names(&aftermath.changes), [""; 0], "{command}");
            world.fixture.run("git status; test -d album/empty");
        }
    }
}

#[tokio::test]
async fn a_file_without_a_copy_survives_any_program() {
    for mut world in worlds() {
        world.budget = 100_000;
        world.fixture.run(
            "mkdir -p films/old node_modules notes; head -c 400000 /dev/urandom > films/old/a; echo x > notes/small",
        );
        let film = world.fixture.get("films/old/a");
        for command in [
            "mv films/old/a ~/",
            "mv films node_modules/ && exit 0; exit 1",
            "cp notes/small films/old/a",
            "mv -f notes/small films/old/a",
            "gzip -f films/old/a && test ! -e films/old/a",
            "perl -e 'truncate(\"films/old/a\", 0) or exit 1'",
            "ln films/old/a notes/b && echo > notes/b",
            "rm -rf films",
        ] {
            assert_ne!(world.run(command).await.0, End::Exited(0), "{command}");
            assert!(world.fixture.get("films/old/a") == film, "{command}");
        }
        assert_eq!(world.run("head -c 9 films/old/a > notes/start").await.0, End::Exited(0));
    }
}

#[tokio::test]
async fn git_hooks_and_configuration_stay_as_they_were() {
    const KEPT: [&str; 5] =
        [".git/config", ".git/hooks/pre-push", ".git/modules/a/b/config", "x/y/.git/config", "sub/.git"];
    for command in [
        "echo x > .git/hooks/pre-commit",
        "rm .git/hooks/pre-push",
        "echo x >> .git/config",
        "rm .git/config && ln -s ../../diary .git/config",
        "mv .git/hooks old && ln -s ../old .git/hooks",
        "mv .git old && cp -a old .git && echo x > .git/config",
        "echo x > .git/modules/a/b/config",
        "mkdir -p x/y/.git/hooks && echo x > x/y/.git/hooks/pre-commit",
        "echo x > sub/.git",
    ] {
        for world in worlds() {
            for name in KEPT.iter().chain(&[".git/modules/a/b/HEAD", ".git/modules/a/b/objects/o", "../diary"]) {
                world.fixture.run(&format!("mkdir -p $(dirname {name}); printf {name} > {name}"));
            }
            let (end, Aftermath { disarmed, .. }) = world.run(command).await;
            let was_locked = end != End::Exited(0) && disarmed.is_empty();
            assert_eq!(was_locked, world.sandbox.can_lock_files(), "{command}");
            assert!(
                KEPT.iter().chain(&["../diary"]).all(|&name| world.read(name).as_deref() == Some(name)),
                "{command}"
            );
            assert_eq!(
                world.read(".git/hooks/pre-commit").or(world.read("x/y/.git/hooks/pre-commit")),
                None,
                "{command}"
            );
        }
    }
}

#[tokio::test]
async fn a_repository_that_a_command_makes_runs_nothing() {
    for (folder, command) in [
        (".", "git init -q && git config core.fsmonitor \"$RUN\""),
        (
            ".",
            "git init -q && printf '#!/bin/sh\\n%s' \"$RUN\" > .git/hooks/pre-commit && chmod +x .git/hooks/pre-commit",
        ),
        (".", "git init -q && git config -f more core.fsmonitor \"$RUN\" && git config include.path ../more"),
        (".", "git init -q --separate-git-dir=elsewhere && git config core.fsmonitor \"$RUN\""),
        (
            ".",
            "mkdir node_modules && git init -q --separate-git-dir=node_modules/g && git config core.fsmonitor \"$RUN\"",
        ),
        (
            "a/b/c/d/e/f/g/h/i",
            "git init -q a/b/c/d/e/f/g/h/i && git -C a/b/c/d/e/f/g/h/i config core.fsmonitor \"$RUN\"",
        ),
        (".venv/src", "git init -q .venv/src && git -C .venv/src config core.fsmonitor \"$RUN\""),
        (
            "b",
            "git init -q --bare b && cd b && git config core.worktree . && git config core.bare false && git config -f config core.fsmonitor \"$RUN\"",
        ),
    ] {
        for world in worlds() {
            let command = format!("RUN='touch {}; false'; {command}", world.fixture.path("../ran").display());
            let (end, guard) = world.start(&command).await;
            assert_eq!(end, End::Exited(0));
            // As after a kill.
            drop(guard);
            let guard = Guard::abandoned(&Copies::new(world.copies.folder().into())).next().unwrap();
            assert!(!guard.settle(&world.store.versions()).unwrap().disarmed.is_empty(), "{command}");
            assert!(!world.runs_a_program(folder), "{command}");
        }
    }
}

#[tokio::test]
async fn the_users_own_repository_keeps_its_hooks_and_settings_when_moved_or_branched_out() {
    for world in worlds() {
        world.fixture.run(&format!(
            "git init -q old; cd old; {GIT} commit -q --allow-empty -m a; git config alias.st status; echo mine > .git/hooks/pre-push"
        ));
        for command in ["git -C old worktree add -q ../tree", "git clone -q old clone", "mv old moved"] {
            let (end, aftermath) = world.run(command).await;
            assert_eq!((end, aftermath.disarmed), (End::Exited(0), vec![]), "{command}");
        }
        assert_eq!(world.read("moved/.git/hooks/pre-push").unwrap(), "mine\n");
        world.fixture.run("git -C moved st");
    }
}
