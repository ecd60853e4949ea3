//! Against real servers, so only on request. `llama-server` and `ollama` must be on PATH, and `WAGGLE_TEST_GGUF` must
//! name a small chat model:
//!
//!     cargo test --test integration real -- --ignored

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use serde_json::json;
use waggle_core::chat::entry::{Body, Notice};
use waggle_core::chat::{Id, Options};
use waggle_core::path::Real;

use crate::support::{Reply, Session, Site, wait_for};

const QUESTION: &str = "What is the capital of France?";
const PARAMETERS: &str = "[parameters]\ntemperature = 0.0\nmax_output_tokens = 24";
/// For Node, whose server would listen on every interface.
const ON_LOOPBACK: &str = include_str!("fixtures/listen-on-loopback.txt").trim_ascii_end();

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // Not a kill, after which Ollama's runner would stay.
        let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        let _ = self.0.wait();
    }
}

fn model() -> PathBuf {
    PathBuf::from(env::var_os("WAGGLE_TEST_GGUF").expect("WAGGLE_TEST_GGUF is not set")).real().unwrap()
}

fn start_ollama(site: &Site) -> (Server, String) {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let ollama = |words: &[&str]| {
        let mut command = Command::new("ollama");
        command.args(words).env("OLLAMA_HOST", &address).env("OLLAMA_NO_CLOUD", "1").env("HOME", site.path(""));
        command.current_dir(site.path("")).stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    let server = Server(ollama(&["serve"]).spawn().unwrap());
    wait_for("Ollama", || TcpStream::connect(&address).is_ok());
    fs::write(site.path("Modelfile"), format!("FROM {}", model().display())).unwrap();
    assert!(ollama(&["create", "small"]).status().unwrap().success());
    (server, address)
}

fn use_own_llama_server(site: &Site) {
    let (folder, name) = (model().parent().unwrap().to_owned(), model().file_stem().unwrap().to_owned());
    site.write_settings(&format!("model = {name:?}\n[providers.local]\nkind = \"llama\"\nauto_start = true\ngguf_folders = [{folder:?}]\n{PARAMETERS}"));
}

#[test]
#[ignore = "needs ollama and a model"]
fn ollama_answers_and_never_cuts_a_prompt_in_silence() {
    let site = Site::empty([]);
    let (_server, address) = start_ollama(&site);
    site.write_settings(&format!(
        "[providers.ollama]\nkind = \"ollama\"\nurl = \"{address}\"\ncontext_window = 512\n{PARAMETERS}"
    ));

    let turn = site.ask(&[QUESTION]);
    assert!(turn.joined("text").contains("Paris") && turn.of("usage").len() == 1, "{turn:?}");
    let turn = site.ask(&[&"word ".repeat(3000)]);
    assert!(turn.joined("error").contains("context window"), "{turn:?}");
}

#[test]
#[ignore = "needs llama-server and a model"]
fn llama_server_is_started_and_answers() {
    let site = Site::empty([]);
    use_own_llama_server(&site);
    let turn = site.ask(&[QUESTION]);
    assert!(turn.joined("text").contains("Paris") && turn.notices().contains(&"loading"), "{turn:?}");
}

#[test]
#[ignore = "needs llama-server and a model"]
#[cfg(target_os = "linux")]
fn llama_server_ends_when_waggle_is_killed() {
    fn children(parent: &str) -> Vec<String> {
        let tasks = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
        let lists = tasks.filter_map(|task| fs::read_to_string(task.path().join("children")).ok());
        lists.flat_map(|list| list.split_whitespace().map(str::to_owned).collect::<Vec<_>>()).collect()
    }
    let site = Site::empty([]);
    use_own_llama_server(&site);
    let mut waggle =
        site.command(&["ask", &"Read this. ".repeat(500)]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut server = None;
    wait_for("llama-server", || {
        server = children(&waggle.id().to_string()).iter().flat_map(|keeper| children(keeper)).next();
        server.is_some()
    });

    waggle.kill().unwrap();
    waggle.wait().unwrap();
    let server = server.unwrap();
    wait_for("its end", || fs::read_link(format!("/proc/{server}/exe")).is_err());
}

#[test]
#[ignore = "needs llama-server and a model"]
fn a_chat_goes_three_times_past_a_window_of_2048_tokens() {
    let site = Site::empty([]);
    use_own_llama_server(&site);
    site.write_settings(
        &site.settings().replace("auto_start", "context_window = 2048\nauto_start").replace("= 24", "= 160"),
    );
    let (mut session, chat) = (Session::open(&site).patient(), Id::random());
    for number in 0..16 {
        let notes =
            format!("Hive {number} stands by the old apple tree and gave {} jars of honey this year. ", number + 10)
                .repeat(22);
        session.say(chat, &format!("{notes}\nReply with one word."), &Options::default());
    }
    let shown = session.store.branch(chat).unwrap();
    let count = |is_it: fn(&Body) -> bool| shown.iter().filter(|entry| is_it(&entry.body)).count();
    let (reports, trims) = (
        count(|body| matches!(body, Body::Report(_))),
        count(|body| matches!(body, Body::Notice(Notice::Trimmed { .. }))),
    );
    println!("{reports} reports, {trims} times trimmed");
    assert!(count(|body| matches!(body, Body::Answer(_))) >= 16 && reports + trims >= 3);
}

/// `WAGGLE_MCP_SERVERS` is as in `waggle_core::mcp`'s own real tests.
#[test]
#[ignore = "needs the official MCP servers"]
fn the_official_mcp_servers_are_listed_and_called() {
    let installed = PathBuf::from(env::var_os("WAGGLE_MCP_SERVERS").expect("WAGGLE_MCP_SERVERS is not set"));
    let mut node = Command::new("node");
    node.args(["--import", ON_LOOPBACK, "node_modules/.bin/mcp-server-everything", "streamableHttp"]);
    let mut node = Server(node.current_dir(&installed).stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(node.0.stdout.take().unwrap()).lines();
    let port = lines.find_map(|line| line.unwrap().strip_prefix("port ").map(String::from)).unwrap();

    let site = Site::new([]);
    let file = site.share("From a file.");
    site.provider.script([
        Reply::call("everything__echo", json!({ "message": "Hello" })),
        Reply::call("everything__get-tiny-image", json!({})),
        Reply::call("remote__echo", json!({ "message": "Afar" })),
        Reply::call("files__read_text_file", json!({ "path": file })),
        Reply::call("time__get_current_time", json!({ "timezone": "Europe/Berlin" })),
        Reply::say("Done."),
    ]);
    let server = |program: &str, arguments, allowed| json!({ "command": installed.join(program), "args": arguments, "alwaysAllow": allowed });
    let servers = json!({ "mcpServers": {
        "everything": server("node_modules/.bin/mcp-server-everything", json!([]), json!(["echo", "get-tiny-image"])),
        "remote": { "url": format!("http://127.0.0.1:{port}/mcp"), "alwaysAllow": ["echo"] },
        "files": server("node_modules/.bin/mcp-server-filesystem", json!([file.parent()]), json!(["read_text_file"])),
        "time": server("venv/bin/mcp-server-time", json!([]), json!(["get_current_time"])),
    } });
    fs::write(site.home().mcp(), servers.to_string()).unwrap();

    let results = site.ask(&["Go.", "--images", "images"]).joined("tool_result");
    assert!(
        ["Echo: Hello", "Echo: Afar", "[[art:1]]", "From a file.", "Europe/Berlin"]
            .iter()
            .all(|words| results.contains(words)),
        "{results}"
    );
    assert!(site.path("images/art-1.png").exists());
}
