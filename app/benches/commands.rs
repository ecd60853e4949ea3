//! What a command costs in a large shared folder. Fails if one that changes nothing takes over 0.1 s after the first.

#![expect(clippy::unwrap_used, dead_code, unused_imports, reason = "shares the tests' helpers, and needs only some")]

#[path = "../../tests/support/mod.rs"]
mod support;

use std::fs;
use std::time::Instant;

use serde_json::json;
use support::{Reply, Session, Site};
use waggle_core::chat::{Id, Options};

const MOST_SECONDS: f64 = 0.1;
const RUNS: usize = 11;

fn main() {
    for files in [100, 5000, 100_000] {
        let site = Site::new([]);
        site.share("");
        for number in 0..files {
            let path = site.path(&format!("notes/{}/{}/{number}.txt", number / 1000, number / 20 % 50));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("Line of file {number}.\n").repeat(50)).unwrap();
        }
        // From the message to the end of the answer, which takes two requests.
        let time = |session: &mut Session, command: &str| {
            site.provider.script([Reply::call("run_script", json!({ "command": command })), Reply::say("Done.")]);
            let began = Instant::now();
            session.say(Id::random(), "Go.", &Options::default());
            began.elapsed().as_secs_f64()
        };
        let mut session = Session::open(&site).patient();
        let first = time(&mut session, "true");
        let mut later = |command| {
            let mut times = Vec::from_iter((0..RUNS).map(|_| time(&mut session, command)));
            times.sort_by(f64::total_cmp);
            (times[RUNS / 2], times[RUNS - 1])
        };
        let (idle, changing) = (later("true"), later("date +%N | cp /dev/stdin 0/0/0.txt"));
        drop(session);
        let restarted = time(&mut Session::open(&site), "true");
        println!(
            "{files} files: first {first:.3} s, `true` {:.3} s (slowest {:.3}), one change {:.3} s (slowest {:.3}), first after a restart {restarted:.3} s",
            idle.0, idle.1, changing.0, changing.1
        );
        assert!(idle.1 < MOST_SECONDS || !cfg!(target_os = "linux"), "a command costs more than it changes");
    }
}
