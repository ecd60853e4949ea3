//! Against real servers, so only on request. `llama-server` and `ollama` must be on PATH, and `WAGGLE_TEST_GGUF` must
//! name a small chat model:
//!
//!     cargo test --test integration real -- --ignored

use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use crate::support::{Site, wait_for};

const QUESTION: &str = "What is the capital of France?";
const PARAMETERS: &str = "[parameters]\ntemperature = 0.0\nmax_output_tokens = 24";

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // Not a kill, after which Ollama's runner would stay.
        let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        let _ = self.0.wait();
    }
}

fn model() -> PathBuf {
    fs::canonicalize(env::var_os("WAGGLE_TEST_GGUF").expect("WAGGLE_TEST_GGUF is not set")).unwrap()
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
