use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::json;
use waggle_core::chat::Id;
use waggle_core::shell::Sandbox;
use waggle_core::tool::prompt::{Confirmation, Prompt, Reply as Answer};

use crate::support::{Reply, Session, Site, wait_for};

pub(crate) const GIT: &str = "git -c user.name=A -c user.email=a@example.org";

/// One for each sandbox that the machine has, with a shared folder that `prepare` has filled.
pub(crate) fn sites(prepare: &str) -> impl Iterator<Item = Site> {
    [Sandbox::Bubblewrap, Sandbox::Landlock].into_iter().filter(|sandbox| sandbox.is_available()).map(move |sandbox| {
        println!("{sandbox:?}");
        let mut site = Site::new([]);
        site.sandbox = Some(sandbox);
        site.share("a\n");
        site.shell(prepare);
        site
    })
}

pub(crate) fn with_budget(site: &Site, megabytes: u32) {
    site.write_settings(&format!("{}\n[data]\ndisk_budget_mb = {megabytes}", site.settings()));
}

/// Every file's bytes, each link's target, and each folder.
pub(crate) fn tree(site: &Site) -> BTreeMap<PathBuf, Vec<u8>> {
    fn add(path: &Path, tree: &mut BTreeMap<PathBuf, Vec<u8>>) {
        for path in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
            let link = path.read_link().map(|target| target.into_os_string().into_encoded_bytes());
            if link.is_err() && path.is_dir() {
                add(&path, tree);
            }
            tree.insert(path.clone(), link.or_else(|_| fs::read(&path)).unwrap_or_default());
        }
    }
    let mut tree = BTreeMap::new();
    add(&site.path("notes"), &mut tree);
    tree
}

/// Kills Waggle once the command is done but for a long sleep, and returns the chat.
pub(crate) fn kill_after(site: &Site, command: &str) -> String {
    site.provider.script([Reply::call(
        "run_script",
        json!({ "command": format!("{command}; touch node_modules/done; sleep 600") }),
    )]);
    let _ = fs::remove_file(site.path("notes/node_modules/done"));
    let mut process = site.command(&["ask", "Go."]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_for("the command", || site.path("notes/node_modules/done").exists());
    process.kill().unwrap();
    process.wait().unwrap();
    site.run(&["chats"])[..16].to_owned()
}

#[test]
fn whatever_a_program_destroys_comes_back_and_the_undo_can_be_undone() {
    let prepare = format!(
        "git init -q; echo data > .gitignore; mkdir data; echo precious > data/x.csv; seq 3000000 > server.log; \
         git add a.txt; {GIT} commit -qm first; echo b > a.txt; {GIT} stash -q"
    );
    for site in sites(&prepare) {
        for command in
            ["cp a.txt data/x.csv", "mv a.txt server.log", "git stash drop", "perl -MFile::Path -e 'rmtree(q(.git))'"]
        {
            let before = tree(&site);
            let chat = site.run_script(command).0;
            let after = tree(&site);
            assert!(after != before, "{command}");
            for (words, expected) in [(&[][..], &before), (&["--redo"], &after), (&[], &before)] {
                site.run(&[&["undo", &chat, "--yes"], words].concat());
                assert!(tree(&site) == *expected, "{command} {words:?}");
            }
        }
        assert!(site.shell("git stash show -p").contains("+b"));
    }
}

#[test]
fn an_ordinary_day_asks_nothing() {
    let prepare = "mkdir src; printf '[package]\\nname = \"p\"\\nedition = \"2021\"' > Cargo.toml; echo '#[test] fn t() {}' > src/lib.rs; \
        printf 'target\\nnode_modules\\n*.mp4' > .gitignore; git init -q; head -c 20000000 /dev/urandom > film.mp4";
    for site in sites(prepare) {
        // Without a terminal a question is a no, and the command fails.
        for (command, changed) in [
            ("cargo test --offline", "Cargo.lock"),
            (
                "mkdir -p node_modules/a __pycache__ .pytest_cache && touch node_modules/a/b __pycache__/c .pytest_cache/d",
                "",
            ),
            (&format!("git add . && {GIT} commit -qm first"), ".git"),
            ("git status --short", ""),
            (&format!("git checkout -qb idea && git mv a.txt b.txt && {GIT} commit -qm second"), ".git, a.txt, b.txt"),
            ("git checkout -q -", ".git, a.txt, b.txt"),
            ("git gc -q", ".git"),
            ("head -c 1000000 film.mp4 > short.mp4", "short.mp4"),
        ] {
            let result = site.run_script(command).1;
            let told = result["text"]
                .as_str()
                .unwrap()
                .split_once("file(s): ")
                .map_or("", |(_, names)| names.trim_end_matches(')'));
            assert_eq!((&result["ok"], told), (&json!(true), changed), "{command}: {result}");
        }
    }
}

#[test]
fn a_file_beyond_the_budget_changes_only_with_a_yes_and_undo_spares_what_is_left_of_it() {
    let Some(site) = sites("head -c 2000000 /dev/zero > film").next() else { return };
    with_budget(&site, 1);
    let (chat, mut session) = (Id::random(), Session::open(&site));
    let mut gzip = |unlock: &[&str], answer| {
        site.provider.script([
            Reply::call("run_script", json!({ "command": "gzip -f film", "unlock": unlock })),
            Reply::say("Done."),
        ]);
        session.answer = answer;
        session.say(chat, "Go.", &Default::default());
        (site.path("notes/film").exists(), std::mem::take(&mut session.asked))
    };
    assert!(gzip(&[], Answer::Decline).0 && site.provider.last_sent().contains("`unlock`"));
    assert!(gzip(&["film"], Answer::Decline).0);
    site.shell("rm -f film.gz");
    let (exists, asked) = gzip(&["film"], Answer::Allow);
    let [Prompt::Confirm(Confirmation::NoUndo { files, .. })] = &asked[..] else { panic!("{asked:?}") };
    assert_eq!((exists, &files.named[..]), (false, &[("film".to_owned(), 2_000_000)][..]));

    assert!(site.run(&["undo", &chat.to_string(), "--yes"]).contains("film.gz: stays: may be the only copy"));
    assert!(site.path("notes/film.gz").exists());
}

#[test]
fn after_a_kill_the_next_start_has_the_diff_and_undo_and_git_is_disarmed() {
    for site in sites("git init -q; mkdir node_modules; echo small > small; echo mine > later") {
        let config = site.shell("cat .git/config");
        let chat = kill_after(&site, "cp small a.txt; git config core.fsmonitor evil");
        assert_eq!(site.shell("cat .git/config"), config);
        assert!(site.export(&chat, "chat.md").contains("-a\n+small"));
        site.run(&["undo", &chat, "--yes"]);
        assert_eq!(site.shell("cat a.txt"), "a\n");
    }
}

#[test]
fn what_the_user_does_between_a_kill_and_the_next_start_is_not_undone() {
    let Some(site) = sites("echo small > small; echo old > essay").next() else { return };
    site.provider.script([Reply::call("run_script", json!({ "command": "cp small a.txt; sleep 600" }))]);
    let mut process = site.command(&["ask", "Go."]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_for("the command", || site.shell("cat a.txt") == "small\n");
    process.kill().unwrap();
    process.wait().unwrap();
    site.shell("sleep 2.5; echo mine > essay; echo mine > new");
    site.run(&["undo", &site.run(&["chats"])[..16], "--yes"]);
    assert_eq!(site.shell("cat a.txt essay new"), "a\nmine\nmine\n");
}

#[test]
fn what_the_user_does_in_git_between_a_kill_and_the_next_start_stays_and_what_was_planted_does_not() {
    for site in sites("git init -q; git config alias.s status; mkdir node_modules") {
        let command = "git config core.fsmonitor evil; touch node_modules/done; sleep 600";
        site.provider.script([Reply::call("run_script", json!({ "command": command }))]);
        let mut process = site.command(&["ask", "Go."]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_for("the command", || site.path("notes/node_modules/done").exists());
        process.kill().unwrap();
        process.wait().unwrap();
        site.shell("sleep 2.5; git remote add origin ../o; echo : > .git/hooks/pre-commit; git init -q new; git -C new config alias.l log");
        site.run(&["chats"]);
        let kept = site.shell("git remote; git config alias.s; cat .git/hooks/pre-commit; git -C new config alias.l; ! git config core.fsmonitor");
        assert_eq!(kept, "origin\nstatus\n:\nlog\n");
    }
}

#[test]
fn a_file_without_a_copy_is_not_written_through_a_name_in_an_expendable_folder() {
    for site in sites("head -c 2000000 /dev/zero > film; mkdir node_modules; ln film node_modules/film") {
        with_budget(&site, 1);
        site.run_script("cp a.txt node_modules/film");
        assert_eq!(site.shell("wc -c < film").trim(), "2000000");
    }
}

#[test]
fn what_is_moved_into_the_temporary_home_comes_back_without_a_copy_and_beside_a_deletion() {
    let Some(site) = sites("head -c 2000000 /dev/zero > film; touch junk").next() else { return };
    with_budget(&site, 1);
    let call = json!({ "command": "mv film a.txt ~/; rm junk", "unlock": ["film"] });
    site.provider.script([Reply::call("run_script", call), Reply::say("Done.")]);
    let mut session = Session::open(&site);
    session.answer = Answer::Allow;
    session.say(Id::random(), "Go.", &Default::default());
    assert_eq!(site.shell("ls; wc -c < film"), "a.txt\nfilm\n2000000\n");
}

#[test]
fn undo_leaves_no_file_under_neither_of_its_names() {
    let Some(site) = sites("echo x > x").next() else { return };
    let run = |command: &str| Reply::call("run_script", json!({ "command": command }));
    site.provider.script([run("cp x a.txt"), Reply::begin(""), Reply::say("Done.")]);
    let mut process = site.command(&["ask", "Go."]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_for("the second request", || site.provider.is_open(0));
    site.shell("echo mine >> a.txt");
    let function = json!({ "name": "run_script", "arguments": r#"{"command":"mv a.txt b"}"# });
    site.provider.send(0, &json!({ "tool_calls": [{ "index": 0, "id": "call_2", "function": function }] }));
    site.provider.finish(0);
    process.wait().unwrap();
    site.run(&["undo", &site.run(&["chats"])[..16], "--yes"]);
    assert_eq!(site.shell("cat b"), "x\nmine\n");
}

#[test]
fn undo_lists_its_files_and_changes_nothing_without_a_yes_nor_what_has_changed_since() {
    let Some(site) = sites("true").next() else { return };
    let chat = site.run_script("echo 1 > one; echo 2 > two").0;
    site.shell("echo mine >> two");
    let listed = site.command(&["undo", &chat]).output().unwrap();
    assert_eq!(String::from_utf8(listed.stdout).unwrap(), "two: is removed · has changed since\none: is removed\n");
    assert!(!listed.status.success() && site.path("notes/one").exists());
    site.run(&["undo", &chat, "--yes"]);
    assert_eq!(site.shell("ls"), "a.txt\ntwo\n");
}

#[test]
fn earlier_versions_travel_with_an_export_but_an_import_plants_no_hook() {
    let Some(site) = sites("git init -q; echo mine > .git/hooks/pre-push; echo small > small").next() else { return };
    site.write_settings(&format!("{}\n[tools]\nsandbox = \"full-access\"", site.settings()));
    let chat = site.run_script("cp small a.txt; cp small .git/hooks/pre-push").0;
    site.export(&chat, "chat.json");
    fs::remove_dir_all(site.home().store()).unwrap();
    site.run(&["import", "chat.json"]);
    site.run(&["undo", &chat, "--yes"]);
    assert_eq!(site.shell("cat a.txt .git/hooks/pre-push"), "a\nsmall\n");
}
