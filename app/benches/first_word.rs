//! The time to a new chat's first word with tools on, beside the same llama-server asked the bare question.
//! `llama-server` must be on PATH, and `WAGGLE_TEST_GGUF` must name a model whose template takes tools.

#![expect(clippy::unwrap_used, dead_code, unused_imports, reason = "shares the tests' helpers, and needs only some")]

#[path = "../../tests/support/mod.rs"]
mod support;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::{Value, json};
use support::{Session, Site, wait_for};
use waggle_core::chat::{Id, Options};

const QUESTIONS: [&str; 5] = [
    "What is the capital of France?",
    "Name a fruit that is yellow.",
    "How do bees find their way home?",
    "Give me a word that rhymes with hive.",
    "Why is the sky blue on a clear day?",
];

fn main() {
    let Some(model) = env::var_os("WAGGLE_TEST_GGUF").map(PathBuf::from) else {
        return println!("WAGGLE_TEST_GGUF is not set.");
    };
    let (site, folder, name) = (Site::empty([]), model.parent().unwrap(), model.file_stem().unwrap());
    site.write_settings(&format!(
        "model = {name:?}\n[parameters]\nmax_output_tokens = 4\ntemperature = 0.0\n\
         [providers.local]\nkind = 'llama'\nauto_start = true\ngguf_folders = [{folder:?}]\nmodels.{name:?}.tools = true"
    ));
    site.share("");
    let order = site.home().data().join("llama/server.json");
    let after_a_start = |question| {
        wait_for("the server to end", || !order.exists());
        through_waggle(&site, question)
    };
    println!("The very first time: {:.2?}", after_a_start("Hello."));
    println!("After a restart: {:.2?}", median(QUESTIONS.map(after_a_start)));

    // Keeps the server running.
    let mut session = Session::open(&site).patient();
    session.say(Id::random(), "Hello.", &Options::default());
    println!("On a running server: {:.2?}", median(QUESTIONS.map(|question| through_waggle(&site, question))));
    let order = serde_json::from_slice(&fs::read(order).unwrap()).unwrap();
    bare(&order, "Hello.");
    println!("The bare question: {:.2?}", median(QUESTIONS.map(|question| bare(&order, question))));
}

fn through_waggle(site: &Site, question: &str) -> Duration {
    let mut command = site.command(&["ask", "--json", question]);
    command.envs(env::vars().filter(|(name, _)| name.starts_with("LLAMA_ARG_")));
    let began = Instant::now();
    let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.find(|line| ["text", "thinking"].iter().any(|kind| line.contains(&format!("\"type\":\"{kind}\"")))).unwrap();
    let taken = began.elapsed();
    lines.for_each(drop);
    process.wait().unwrap();
    taken
}

fn bare(order: &Value, question: &str) -> Duration {
    let body =
        json!({ "messages": [{ "role": "user", "content": question }], "stream": true, "max_tokens": 4 }).to_string();
    let (key, length, began) = (order["key"].as_str().unwrap(), body.len(), Instant::now());
    let mut server = TcpStream::connect(format!("127.0.0.1:{}", order["port"])).unwrap();
    let head = format!("Authorization: Bearer {key}\r\nContent-Type: application/json\r\nContent-Length: {length}");
    let request = format!("POST /v1/chat/completions HTTP/1.1\r\nConnection: close\r\n{head}\r\n\r\n{body}");
    server.write_all(request.as_bytes()).unwrap();
    let mut lines = BufReader::new(server).lines().map(Result::unwrap);
    lines.find(|line| line.contains("content\":\"")).unwrap();
    let taken = began.elapsed();
    lines.for_each(drop);
    taken
}

fn median(mut times: [Duration; 5]) -> Duration {
    times.sort();
    times[2]
}
