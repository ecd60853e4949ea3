use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::*;
use crate::host::shell::Error;

/// Leaves behind a child, an orphan, and one with a session and an environment of its own. All hold `lock`.
const FAMILY: &str = "exec 9> lock; flock 9; sleep 1000 & (sleep 1000 &); (setsid env -i sleep 1000 &); echo ready";
const APP_VARIABLE: &str = "WAGGLE_TEST_APP";

fn lock(world: &World) -> fs::File {
    fs::File::open(world.path("home/My Notes/lock")).unwrap()
}

#[tokio::test]
async fn both_streams_come_in_order_with_the_exit_code() {
    for world in sandboxed_and_not() {
        let mut live = String::new();
        let launch = world
            .launch("cat; echo a; printf '\\e[31mb\\e[0m\\n' >&2; echo c > /dev/stdout; basename \"$PWD\"; exit 3");
        let finished = world.start(launch, |piece| live += &piece, CancellationToken::new()).await;
        assert_eq!(finished, Finished { end: End::Exited(3), output: "a\nb\nc\nMy Notes\n".into() });
        assert_eq!(live, finished.output);
    }
}

#[tokio::test]
async fn a_signal_is_reported() {
    for world in sandboxed_and_not() {
        let end = if world.is_in(Sandbox::Bubblewrap) { End::Exited(137) } else { End::Signalled };
        assert_eq!(world.run("kill -9 $$").await.end, end);
    }
}

#[tokio::test]
async fn without_a_shared_folder_it_starts_in_a_temp_folder_that_goes_away() {
    for mut world in sandboxed_and_not() {
        world.scope = Scope::default();
        let temp = world.allows("[ \"$PWD\" = \"$TMPDIR\" ] && mkdir -p a/b && chmod 500 a && pwd").await;
        assert!(!PathBuf::from(temp.trim()).parent().unwrap().exists());
    }
}

#[tokio::test]
async fn the_shells_exit_ends_the_whole_tree() {
    for world in sandboxed_and_not() {
        assert_eq!(world.allows(FAMILY).await, "ready\n");
        lock(&world).try_lock().unwrap();
    }
}

#[tokio::test]
async fn stop_ends_the_whole_tree() {
    for world in sandboxed_and_not() {
        let stop = CancellationToken::new();
        let launch = world.launch(&format!("trap '' TERM; {FAMILY}; wait"));
        let finished = world.start(launch, |_| stop.cancel(), stop.clone()).await;
        assert_eq!((finished.end, finished.output.as_str()), (End::Stopped, "ready\n"));
        lock(&world).try_lock().unwrap();
    }
}

#[tokio::test]
async fn dropping_the_future_ends_the_whole_tree() {
    for world in sandboxed_and_not() {
        let ready = CancellationToken::new();
        let launch = Launch { timeout: Duration::MAX, ..world.launch(&format!("{FAMILY}; wait")) };
        let running = world.start(launch, |_| ready.cancel(), CancellationToken::new());
        assert_eq!(ready.run_until_cancelled(running).await, None);
        lock(&world).lock().unwrap();
    }
}

#[tokio::test]
async fn time_and_output_are_limited() {
    for world in sandboxed_and_not() {
        let launch = Launch { timeout: Duration::from_millis(50), ..world.launch("sleep 1000") };
        assert_eq!(world.start(launch, drop, CancellationToken::new()).await.end, End::TimedOut);
    }
    let finished = World::new(Confinement::Unconfined).run("yes $(seq -s, 100)").await;
    assert_eq!(finished.end, End::TooMuchOutput);
    assert!(finished.output.len() < 70_000 && finished.output.contains("bytes left out"));
}

#[tokio::test]
async fn what_cannot_start_is_an_error() {
    for world in sandboxed_and_not() {
        let lost = Scope { working: Some(world.path("gone")), ..world.scope.clone() };
        for launch in
            [world.launch("a\0b"), world.launch(&"x".repeat(3_000_000)), Launch { scope: lost, ..world.launch("true") }]
        {
            assert!(matches!(world.try_start(launch, drop, CancellationToken::new()).await, Err(Error::Start(_))));
        }
    }
}

#[tokio::test]
async fn an_unconfined_command_keeps_all_variables_but_the_keys() {
    let mut world = World::new(Confinement::Unconfined);
    let variables = [("MY_KEY", SECRET), ("OPENAI_API_KEY", SECRET), ("EDITOR", "ed")];
    world.host.variables.extend(variables.map(|(name, value)| (name.into(), value.into())));
    let output = world.allows("env").await;
    assert!(output.contains("EDITOR=ed") && !output.contains(SECRET));
}

/// The test binary plays the app, so that there is one to kill, with a key in its real environment.
#[tokio::test]
async fn killing_the_app_ends_the_whole_tree() {
    if let Ok(order) = std::env::var(APP_VARIABLE) {
        let (number, folder) = order.split_once(' ').unwrap();
        let mut world = sandboxed_and_not().nth(number.parse().unwrap()).unwrap();
        world.share(folder, Access::Writable);
        let command = format!("cd '{folder}'; tr -d '\\0' < /proc/$PPID/environ > seen; {FAMILY}; wait");
        let launch = Launch { timeout: Duration::MAX, ..world.launch(&command) };
        fs::remove_dir_all(&world.root).unwrap();
        let launch = Launch { scope: Scope { working: None, ..launch.scope.clone() }, ..launch };
        // In the folder of the test that kills this one, which can clean up.
        let (host, private) = (world.host.clone(), PathBuf::from(folder).with_file_name("private"));
        fs::create_dir(&private).unwrap();
        run_on(|| host, Launch { private, ..launch }, |piece| print!("{piece}"), CancellationToken::new())
            .await
            .unwrap();
        return;
    }
    for (number, world) in sandboxed_and_not().enumerate() {
        let mut app = Command::new(std::env::current_exe().unwrap());
        app.args(["killing_the_app_ends_the_whole_tree", "--nocapture"]).env_clear().env("MY_KEY", SECRET);
        app.env(APP_VARIABLE, format!("{number} {}", world.path("home/My Notes").display()));
        let mut app = app.stdout(Stdio::piped()).spawn().unwrap();
        assert!(BufReader::new(app.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap().ends_with("ready")));
        assert!(lock(&world).try_lock().is_err());
        app.kill().unwrap();
        app.wait().unwrap();
        lock(&world).lock().unwrap();
        let has_seen_key = world.read("home/My Notes/seen").is_some_and(|seen| seen.contains(SECRET));
        assert!(!has_seen_key || world.confinement == Confinement::Unconfined);
    }
}
