//! Random commands, kills and Undos over a random folder. `WAGGLE_SEEDS=100` tries more of them.

use std::collections::HashSet;
use std::fs;

use fastrand::Rng;
use serde_json::json;
use waggle_core::chat::Id;
use waggle_core::tool::prompt::{Confirmation, Prompt, Reply as Answer};

use super::commands::{kill_after, sites, tree, with_budget};
use crate::support::{Reply, Session, Site};

const FILES: [&str; 8] = ["a", "b c", ".env", "d/e", "d/f/g", "ignored/h", "ignored/i", "ü"];
const FOLDERS: [&str; 4] = ["d", "d/f", "ignored", "new"];
/// The last is beyond the budget.
const SIZES: [usize; 5] = [20, 900, 5000, 300_000, 8_000_000];
const BUDGET_MB: u32 = 10;

fn write(site: &Site, random: &mut Rng) -> Option<Vec<u8>> {
    let path = site.path("notes").join(random.choice(FILES)?);
    let mut bytes = vec![0; random.choice(SIZES)?];
    random.fill(&mut bytes[1..20]);
    fs::create_dir_all(path.parent()?).ok()?;
    fs::File::create_new(&path).and_then(|_| fs::write(&path, &bytes)).ok().map(|()| bytes)
}

/// In a script, so that reading the command reveals nothing.
fn command(random: &mut Rng) -> String {
    let mut one = || {
        let [file, other] = [(); 2].map(|()| format!("\"{}\"", random.choice(FILES).unwrap()));
        let [folder, target] = [(); 2].map(|()| random.choice(FOLDERS).unwrap());
        match random.u8(..12) {
            0 => format!("mv {file} {other}"),
            1 => format!("cp {file} {other}"),
            2 => format!("mv {file} ~/"),
            3 => format!("mv {folder} $TMPDIR"),
            4 => format!("rm -rf {folder}"),
            5 => format!("rm {file}"),
            6 => format!("gzip -f1 {file}"),
            7 => format!("printf x 1<> {file}"),
            8 => format!("ln -f {file} {other}"),
            9 => format!("mv {folder} {target}"),
            10 => format!("mv {folder} node_modules; rm -rf node_modules/*"),
            _ => format!("rm -rf {file}; ln -s nowhere {file}"),
        }
    };
    format!("echo '{}' | tac | bash", [one(), one(), one()].join("\n"))
}

fn is_kept(site: &Site, bytes: &[u8]) -> bool {
    let chats = fs::read_dir(site.home().store().join("versions")).into_iter().flatten();
    chats
        .flat_map(|chat| fs::read_dir(chat.unwrap().path()).unwrap())
        .any(|version| fs::read(version.unwrap().path()).unwrap() == bytes)
}

/// Returns the chat, and the bytes that the user has given up.
fn run_with_a_yes(site: &Site, command: &str, unlocked: &str) -> (String, HashSet<Vec<u8>>) {
    let (chat, before, mut session) = (Id::random(), tree(site), Session::open(site));
    site.provider
        .script([Reply::call("run_script", json!({ "command": command, "unlock": [unlocked] })), Reply::say("Done.")]);
    session.answer = Answer::Allow;
    session.say(chat, "Go.", &Default::default());
    let named = session.asked.iter().flat_map(|prompt| match prompt {
        Prompt::Confirm(Confirmation::NoUndo { files, .. }) => &files.named[..],
        _ => &[],
    });
    (chat.to_string(), named.map(|(name, _)| before[&site.path("notes").join(name)].clone()).collect())
}

#[test]
fn every_byte_is_in_place_or_recoverable_or_given_up_with_a_yes() {
    for seed in 0..std::env::var("WAGGLE_SEEDS").map_or(2, |seeds| seeds.parse().unwrap()) {
        for site in sites("echo ignored > .gitignore; mkdir node_modules") {
            let mut random = Rng::with_seed(seed);
            with_budget(&site, BUDGET_MB);
            let mut owned = Vec::from_iter((0..8).filter_map(|_| write(&site, &mut random)));
            for step in 0..10 {
                owned.extend((0..3).filter_map(|_| write(&site, &mut random)));
                let (before, command) = (tree(&site), command(&mut random));
                let context = format!("seed {seed}, step {step}: {command}");
                let (chat, given_up) = match random.u8(..4) {
                    0 => (kill_after(&site, &command), HashSet::new()),
                    1 => run_with_a_yes(&site, &command, random.choice(FILES).unwrap()),
                    _ => (site.run_script(&command).0, HashSet::new()),
                };
                owned.retain(|bytes| !given_up.contains(bytes));
                let own_files = |site| {
                    Vec::from_iter(
                        tree(site).into_iter().filter(|(path, _)| !path.iter().any(|it| it == "node_modules")),
                    )
                };
                if random.bool() {
                    let after = own_files(&site);
                    let left = site.run(&["undo", &chat, "--yes"]);
                    // Undo leaves a file for which it has no room, and says so.
                    if !left.contains("stays") {
                        let now = tree(&site);
                        let is_back = |(path, bytes): (&_, &Vec<u8>)| now.get(path) == Some(bytes);
                        assert!(
                            before.iter().filter(|(path, _)| !path.iter().any(|it| it == "node_modules")).all(is_back),
                            "{context}\n{left}"
                        );
                    }
                    if random.bool() && !site.run(&["undo", &chat, "--redo", "--yes"]).contains("stays") {
                        assert!(own_files(&site) == after, "{context}");
                    }
                }
                let in_place: HashSet<_> = tree(&site).into_values().collect();
                assert!(owned.iter().all(|bytes| in_place.contains(bytes) || is_kept(&site, bytes)), "{context}");
            }
        }
    }
}
