//! These tests run real processes. The test binary plays the keeper, llama-server and a second Waggle.

use std::os::unix::fs::PermissionsExt;
use std::process::{self, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, thread};

use tempfile::TempDir;
use tokio::sync::Notify;

use super::*;
use crate::base::download::mock::{Mock, Reply, until};

/// A home, and a script for each role.
pub(crate) struct Rig {
    folder: PathBuf,
    _temporary: Option<TempDir>,
}

#[test]
#[ignore = "the body of the processes that other tests start"]
fn role() {
    let (Ok(script), Ok(arguments)) = (env::var("ROLE_SCRIPT"), env::var("ROLE_ARGUMENTS")) else { return };
    let script = Path::new(&script);
    let rig = Rig { folder: script.parent().unwrap().into(), _temporary: None };
    match script.file_name().unwrap().to_str().unwrap() {
        "keeper" => _ = keeper::keep(arguments.lines().skip(1).map(Into::into)),
        "llama-server" => play_server(&arguments),
        _ => {
            let _lease = tokio::runtime::Runtime::new().unwrap().block_on(rig.lease(&rig.server(), "a"));
            fs::write(rig.folder.join("leased"), "").unwrap();
            io::stdin().read_to_end(&mut Vec::new()).unwrap();
        }
    }
    process::exit(0);
}

/// The model's name says how it behaves.
fn play_server(arguments: &str) {
    if arguments == "--list-devices" {
        return println!("\n  Vulkan0: Radeon (8176 MiB, 7000 MiB free)");
    }
    let option = |name: &str| arguments.lines().skip_while(|argument| *argument != name).nth(1).unwrap().to_owned();
    let model = option("--model");
    if model == "broken" || (model == "too-large-for-the-gpu" && !arguments.contains("--device\nnone")) {
        eprintln!("\x1b[31minvalid magic");
        process::exit(1);
    }
    let key = format!("Bearer {}", env::var("LLAMA_API_KEY").unwrap());
    let port = option("--port").parse().unwrap();
    let arguments = arguments.replace('\n', " ");
    Mock::on_port(port, move |request| match request.path.as_str() {
        _ if request.authorization.as_ref() != Some(&key) => Reply::new(401, ""),
        _ if model == "slow" => Reply::new(503, ""),
        "/crash" => {
            eprintln!("out of memory");
            process::exit(2)
        }
        "/keeper" => Reply::new(200, std::os::unix::process::parent_id().to_string()),
        _ => Reply::new(200, arguments.as_str()),
    });
    loop {
        thread::park();
    }
}

impl Rig {
    pub(crate) fn new() -> Self {
        const SCRIPT: &str = r#"#!/bin/sh
            export ROLE_SCRIPT="$0" ROLE_ARGUMENTS="$(printf '%s\n' "$@")"
            exec "$(dirname "$0")/tests" model::llama::server::tests::role --exact --ignored --nocapture"#;
        let temporary = TempDir::new().unwrap();
        std::os::unix::fs::symlink(env::current_exe().unwrap(), temporary.path().join("tests")).unwrap();
        // Written by another process: a file that a sibling test's fork has open for writing cannot be run.
        let write = r#"for role in keeper llama-server waggle; do printf %s "$0" > $role; chmod +x $role; done"#;
        assert!(Command::new("sh").args(["-c", write, SCRIPT]).current_dir(&temporary).status().unwrap().success());
        Self { folder: temporary.path().into(), _temporary: Some(temporary) }
    }

    /// Each of these counts as a process of its own.
    pub(crate) fn server(&self) -> Server {
        Server::new(&Home::at(&self.folder), self.folder.join("keeper"))
    }

    fn launch(&self, model: &str) -> Launch {
        let model = LocalModel { id: model.into(), path: model.into(), mmproj: Some("eyes".into()), bytes: 0 };
        let program = self.folder.join("llama-server");
        Launch { cpu_program: program.clone(), program, model, context_window: None }
    }

    async fn lease(&self, server: &Server, model: &str) -> Lease {
        server.lease(self.launch(model), || ()).await.unwrap()
    }
}

async fn get(lease: &Lease, path: &str) -> reqwest::Result<String> {
    lease.client.get(format!("{}{path}", lease.url)).bearer_auth(lease.key.expose()).send().await?.text().await
}

async fn until_gone(url: &str) {
    until(|| std::net::TcpStream::connect(url.trim_start_matches("http://")).is_err()).await;
}

#[tokio::test]
async fn the_key_is_kept_from_other_users() {
    let rig = Rig::new();
    let lease = rig.lease(&rig.server(), "a").await;
    let port = lease.url.rsplit_once(':').unwrap().1;
    let arguments = format!("--model a --mmproj eyes --host 127.0.0.1 --port {port} --ctx-size 32768 --jinja");
    let prefixes = rig.folder.join("llama/prefixes");
    assert_eq!(get(&lease, "/").await.unwrap(), format!("{arguments} --slot-save-path {}", prefixes.display()));
    assert_eq!(fs::metadata(rig.folder.join("llama/server.json")).unwrap().permissions().mode() & 0o077, 0);
}

#[tokio::test]
async fn one_server_is_shared_and_lives_as_long_as_its_last_user() {
    let rig = Rig::new();
    let (window, terminal) = (rig.server(), rig.server());
    let (first, second) = tokio::join!(rig.lease(&window, "a"), rig.lease(&terminal, "a"));
    let (url, key) = (first.url.clone(), first.key.clone());
    assert_eq!(second.key, key);

    drop((first, second, window));
    let loads = AtomicUsize::new(0);
    let again = terminal.lease(rig.launch("a"), || _ = loads.fetch_add(1, Ordering::Relaxed)).await.unwrap();
    assert_eq!((&again.key, loads.into_inner()), (&key, 0));

    drop((again, terminal));
    until_gone(&url).await;
}

#[tokio::test]
async fn another_model_waits_for_the_leases_on_the_loaded_one() {
    let rig = Rig::new();
    let (server, waiting) = (rig.server(), Notify::new());
    let old = rig.lease(&server, "a").await;
    let old_key = old.key.clone();
    let finish_turn = async {
        waiting.notified().await;
        assert_eq!(rig.lease(&server, "a").await.key, old_key);
        assert_eq!(old.crash().await, None);
        drop(old);
    };
    let (new, ()) = tokio::join!(server.lease(rig.launch("b"), || waiting.notify_one()), finish_turn);
    assert!(get(&new.unwrap(), "/").await.unwrap().starts_with("--model b"));
}

#[tokio::test]
async fn an_abandoned_load_is_in_nobodys_way() {
    let rig = Rig::new();
    let (server, loading) = (rig.server(), Notify::new());
    tokio::select! {
        outcome = server.lease(rig.launch("slow"), || loading.notify_one()) => panic!("{outcome:?}"),
        () = loading.notified() => {}
    }
    rig.lease(&server, "a").await;
}

#[tokio::test]
async fn a_failed_start_is_explained() {
    let rig = Rig::new();
    let server = rig.server();
    let missing =
        Launch { program: rig.folder.join("mistyped"), cpu_program: rig.folder.join("mistyped"), ..rig.launch("a") };
    for (launch, words) in [(rig.launch("broken"), ["invalid magic", "status: 1"]), (missing, ["mistyped", "No such"])]
    {
        let Err(Error::FailedToLoad { log }) = server.lease(launch, || ()).await else { panic!("{words:?}") };
        assert!(words.iter().all(|word| log.contains(word)) && !log.contains('\x1b'), "{log}");
    }
    rig.lease(&server, "a").await;
}

#[tokio::test]
async fn a_crash_is_reported_even_after_a_restart() {
    let rig = Rig::new();
    let server = rig.server();
    let lease = rig.lease(&server, "a").await;
    get(&lease, "/crash").await.unwrap_err();
    let crash = lease.crash().await;
    assert!(matches!(&crash, Some(Error::Crashed { log }) if log.contains("out of memory")), "{crash:?}");

    assert_eq!(rig.lease(&server, "a").await.crash().await, None);
    assert_eq!(lease.crash().await, crash);
}

#[tokio::test]
async fn the_server_ends_when_its_last_user_is_killed() {
    let rig = Rig::new();
    let mut command = Command::new(rig.folder.join("waggle"));
    let mut waggle = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    until(|| rig.folder.join("leased").exists()).await;
    let url = rig.lease(&rig.server(), "a").await.url;

    waggle.kill().unwrap();
    waggle.wait().unwrap();
    until_gone(&url).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_server_ends_when_its_keeper_is_killed() {
    use rustix::process::{Pid, Signal, kill_process};

    let rig = Rig::new();
    let server = rig.server();
    let lease = rig.lease(&server, "a").await;
    let keeper = get(&lease, "/keeper").await.unwrap().parse().unwrap();
    kill_process(Pid::from_raw(keeper).unwrap(), Signal::KILL).unwrap();
    until_gone(&lease.url).await;
    until(|| !Shared::new(Home::at(&rig.folder).llama()).has_keeper().unwrap()).await;
    assert_ne!(rig.lease(&server, "a").await.key, lease.key);
}

#[tokio::test]
async fn a_model_that_fails_on_the_gpu_runs_on_the_cpu_and_is_not_tried_there_again_meanwhile() {
    let rig = Rig::new();
    let server = rig.server();
    drop(rig.lease(&server, "a").await);
    assert!(matches!(server.loaded().unwrap().device, Device::Gpu { .. }));

    let key = rig.lease(&server, "too-large-for-the-gpu").await.key;
    assert_eq!(server.loaded(), Some(Loaded { model: "too-large-for-the-gpu".into(), device: Device::Cpu }));
    assert_eq!(rig.lease(&server, "too-large-for-the-gpu").await.key, key);
}

#[tokio::test]
async fn a_model_is_unloaded_only_while_nothing_uses_it() {
    let rig = Rig::new();
    let server = rig.server();
    let lease = rig.lease(&server, "a").await;
    assert_eq!((server.unload(Path::new("other")), server.unload(Path::new("a"))), (Ok(()), Err(Error::InUse)));
    drop(lease);
    // A child that another test is just starting may still have the lease's file open.
    until(|| server.unload(Path::new("a")).is_ok()).await;
    assert_eq!(server.loaded(), None);
}
