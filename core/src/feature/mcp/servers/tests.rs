use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::feature::mcp::{allow_always, import, set_enabled};

mod remote;
mod signing_in;

const SHORT: Duration = Duration::from_millis(200);

struct Rig {
    servers: Servers,
    folder: TempDir,
}

impl Rig {
    fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { servers: Servers::new(&Home::at(folder.path())), folder }
    }

    /// With the scripted server, as `s`.
    fn new() -> Self {
        let rig = Self::empty();
        rig.script("s", include_str!("server.sh"), "world");
        rig
    }

    fn add(&self, name: &str, entry: Value) {
        import(&self.servers.home.mcp(), &json!({name: entry}).to_string()).unwrap();
    }

    fn script(&self, name: &str, script: &str, whom: &str) {
        let folder = self.folder.path();
        self.add(name, json!({"command": "sh", "args": ["-c", script], "cwd": folder, "env": {"WHOM": whom}}));
    }

    fn noted(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap_or_default()
    }

    fn starts(&self) -> usize {
        self.noted("starts").lines().count()
    }

    async fn names(&self) -> Vec<String> {
        self.servers.tools().await.into_iter().map(|tool| tool.name).collect()
    }

    async fn statuses(&self) -> Vec<Status> {
        self.servers.overview().await.unwrap().into_iter().map(|server| server.status).collect()
    }

    async fn call(&self, original: &str) -> Result<String, Error> {
        let (server, original, schema) = ("s".into(), original.into(), json!({}));
        let tool = Tool { server, original, name: "".into(), description: "".into(), schema, always_allowed: false };
        Ok(self.servers.call(&tool, Map::new()).await?.text)
    }
}

async fn until(mut holds: impl AsyncFnMut() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(Duration::from_secs(60), wait).await.unwrap();
}

fn is_alive(process: &str) -> bool {
    std::process::Command::new("sh").args(["-c", "kill -0 $0", process]).output().unwrap().status.success()
}

#[tokio::test]
async fn without_a_file_there_is_nothing() {
    let rig = Rig::empty();
    assert_eq!(rig.servers.tools().await, []);
    assert_eq!(rig.servers.overview().await, Ok(Vec::new()));
    assert_eq!(rig.folder.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_server_starts_once_and_only_when_needed() {
    let rig = Rig::new();
    assert_eq!((rig.statuses().await, rig.starts()), (vec![Status::Stopped], 0));

    let other = rig.servers.clone();
    let (names, tools) = tokio::join!(rig.names(), tokio::spawn(async move { other.tools().await }));
    assert_eq!(names, ["s__ask", "s__greet"]);
    allow_always(&rig.servers.home.mcp(), &tools.unwrap()[1]).unwrap();
    assert_eq!(rig.call("greet").await.unwrap(), "Hello, world");
    assert_eq!(rig.call("refuse").await, Err(Error::Answer("No.".into())));

    let shown = rig.servers.overview().await.unwrap().remove(0);
    assert_eq!(shown.tools.iter().map(|tool| tool.always_allowed).collect::<Vec<_>>(), [false, true]);
    assert_eq!((shown.status, rig.starts()), (Status::Running, 1));
}

#[tokio::test]
async fn a_renamed_argument_reaches_the_server_under_its_own_name() {
    let rig = Rig::new();
    let tool = rig.servers.tools().await.remove(1);
    let arguments = tool.schema["properties"].as_object().unwrap().clone();
    assert!(!arguments.contains_key("$top"));
    rig.servers.call(&tool, arguments).await.unwrap();
    assert!(rig.noted("heard").contains(r#""arguments":{"$top":{}}"#));
}

#[tokio::test]
async fn a_changed_list_is_fetched_again() {
    let rig = Rig::new();
    rig.call("grow").await.unwrap();
    until(async || rig.names().await == ["s__ask", "s__greet", "s__new"]).await;
    assert_eq!(rig.starts(), 1);
}

#[tokio::test]
async fn a_changed_entry_or_a_restart_starts_it_anew() {
    let rig = Rig::new();
    rig.servers.restart(&"s".into()).await;
    rig.servers.restart(&"s".into()).await;
    assert_eq!((rig.statuses().await, rig.starts()), (vec![Status::Running], 2));
    rig.script("s", include_str!("server.sh"), "moon");
    assert_eq!(rig.call("greet").await.unwrap(), "Hello, moon");
}

#[tokio::test]
async fn a_crash_costs_one_error() {
    let rig = Rig::new();
    assert_eq!(rig.call("crash").await, Err(Error::Ended));
    assert_eq!(rig.statuses().await, [Status::Failed(Error::Ended)]);
    assert_eq!(rig.call("greet").await.unwrap(), "Hello, world");
}

#[tokio::test]
async fn a_hang_costs_one_error() {
    let rig = Rig::new();
    let mut hasty = Rig { servers: rig.servers.clone(), ..Rig::empty() };
    hasty.servers.limits.call = SHORT;
    assert_eq!(hasty.call("hang").await, Err(Error::TimedOut));
    assert_eq!(rig.call("greet").await.unwrap(), "Hello, world");
}

#[tokio::test]
async fn a_dropped_call_is_cancelled() {
    let rig = Rig::new();
    tokio::select! {
        answer = rig.call("ignore") => panic!("{answer:?}"),
        () = until(async || rig.noted("heard").contains("ignore")) => {}
    }
    until(async || rig.noted("heard").contains("notifications/cancelled")).await;
    assert_eq!((rig.call("greet").await.unwrap().as_str(), rig.starts()), ("Hello, world", 1));
}

#[tokio::test]
async fn broken_servers_do_not_hide_the_rest() {
    let rig = Rig::new();
    rig.add("a", json!({"command": "no-such-program --token hush"}));
    rig.add("b", json!({"command": "sh", "args": 1}));
    rig.add("c", json!({"command": "sh", "cwd": rig.folder.path().join("gone")}));
    rig.script("d", "yes | head -c 100000 >&2; echo No token. >&2", "");
    assert_eq!(rig.names().await, ["s__ask", "s__greet"]);

    let no_program = Error::NoProgram("no-such-program …".into());
    let failures = [no_program, Error::Entry { key: "args" }, Error::Entry { key: "cwd" }, Error::Ended];
    assert_eq!(rig.statuses().await[..4], failures.map(Status::Failed));
    let log = async || rig.servers.overview().await.unwrap().remove(3).log;
    until(async || log().await.ends_with("No token.\n")).await;
    assert_eq!(log().await.len(), 16 * 1024);
}

#[tokio::test]
async fn a_server_that_never_starts_is_waited_for_once() {
    let mut rig = Rig::empty();
    rig.servers.limits.start = SHORT;
    rig.script("s", "sleep 1000", "");
    assert_eq!(rig.servers.tools().await, []);

    rig.servers.limits.start = Duration::from_secs(1000);
    assert_eq!(rig.servers.tools().await, []);
    assert_eq!(rig.statuses().await, [Status::Failed(Error::TimedOut)]);

    rig.servers.limits.rest = Duration::ZERO;
    for _ in 0..2 {
        assert_eq!(rig.servers.tools().await, []);
        assert_eq!(rig.statuses().await, [Status::Starting]);
    }
    rig.servers.shut_down().await;
}

#[tokio::test]
async fn a_server_gets_few_variables() {
    let variables = Rig::new().call("variables").await.unwrap();
    let given: Vec<&str> = variables.split_whitespace().collect();
    assert!(given.contains(&"PATH") && given.contains(&"WHOM"));
    let allowed = format!("PATH WHOM PWD OLDPWD SHLVL _ {}", crate::feature::mcp::process::INHERITED);
    for name in given {
        assert!(allowed.split(' ').any(|it| it.eq_ignore_ascii_case(name)), "{name}");
    }
}

#[tokio::test]
async fn all_that_a_server_started_ends_with_it() {
    let rig = Rig::new();
    let child = rig.call("fork").await.unwrap();
    assert!(is_alive(&child));
    rig.servers.shut_down().await;
    until(async || !is_alive(&child)).await;

    let child = rig.call("fork").await.unwrap();
    set_enabled(&rig.servers.home.mcp(), &"s".into(), false).unwrap();
    assert_eq!(rig.statuses().await, [Status::Stopped]);
    assert_eq!(rig.call("greet").await, Err(Error::Off));
    until(async || !is_alive(&child)).await;

    set_enabled(&rig.servers.home.mcp(), &"s".into(), true).unwrap();
    let child = rig.call("fork").await.unwrap();
    drop(rig);
    until(async || !is_alive(&child)).await;
}

#[tokio::test]
async fn half_an_emoji_costs_one_character() {
    assert_eq!(Rig::new().call("half").await.unwrap(), "Cut \u{fffd}");
}

#[tokio::test]
async fn placeholders_are_filled_in_when_a_server_starts() {
    let (rig, name) = (Rig::empty(), env!("CARGO_PKG_NAME"));
    let whom = "${CARGO_PKG_NAME} ${env:CARGO_PKG_NAME} ${UNSET_:-else} ${UNSET_} $CARGO_PKG_NAME";
    let script = rig.folder.path().join("server.sh");
    fs::write(&script, include_str!("server.sh")).unwrap();
    let entry =
        |whom: &str| json!({"command": "sh", "args": [script], "cwd": rig.folder.path(), "env": {"WHOM": whom}});
    rig.add("s", entry(whom));
    assert_eq!(rig.call("greet").await.unwrap(), format!("Hello, {name} {name} else ${{UNSET_}} $CARGO_PKG_NAME"));

    rig.add("s", entry("${workspaceFolder}"));
    assert_eq!(rig.call("greet").await, Err(Error::NoFolder));

    let inputs = json!([{"id": "who", "type": "promptString", "description": "Whom to greet"}]);
    import(&rig.servers.home.mcp(), &json!({"inputs": inputs, "servers": {"s": entry("${input:who}")}}).to_string())
        .unwrap();
    let asked = crate::feature::mcp::Input { id: "who".into(), description: "Whom to greet".into(), is_secret: false };
    assert_eq!(rig.call("greet").await, Err(Error::Input(asked.clone())));
    rig.servers.enter(&"s".into(), "who", crate::base::keys::Key::new("bees").unwrap()).await.unwrap();
    assert_eq!(rig.call("greet").await.unwrap(), "Hello, bees");
    assert!(!rig.noted("mcp.json").contains("bees"));
    rig.servers.sign_out(&"s".into()).await.unwrap();
    assert_eq!(rig.call("greet").await, Err(Error::Input(asked)));
}
