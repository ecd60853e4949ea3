//! The official servers. `WAGGLE_MCP_SERVERS` names a folder in which this has been run:
//!
//! ```sh
//! npm install --prefix . @modelcontextprotocol/server-everything @modelcontextprotocol/server-filesystem
//! python3 -m venv venv && venv/bin/pip install mcp-server-time
//! ```

use std::path::PathBuf;
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::*;

const EVERYTHING: &str = "node_modules/.bin/mcp-server-everything";
/// The server has no such option, and would listen on every interface.
const ON_LOOPBACK: &str = include_str!("../../../../tests/fixtures/listen-on-loopback.txt").trim_ascii_end();

fn installed() -> PathBuf {
    std::env::var_os("WAGGLE_MCP_SERVERS").expect("WAGGLE_MCP_SERVERS is not set").into()
}

fn configured(entry: Value) -> (TempDir, Servers) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mcp.json");
    import(&file, &json!({"mcpServers": {"real": entry}}).to_string()).unwrap();
    let servers = Servers::new(&crate::base::home::Home::at(folder.path()));
    (folder, servers)
}

async fn call(servers: &Servers, name: &str, arguments: Value) -> Called {
    let Some(tool) = servers.tools().await.into_iter().find(|tool| tool.name == name) else {
        panic!("no {name} in {:?}", servers.overview().await);
    };
    servers.call(&tool, serde_json::from_value(arguments).unwrap()).await.unwrap()
}

async fn try_everything(servers: &Servers) {
    assert_eq!(call(servers, "real__echo", json!({"message": "Grüße"})).await.text, "Echo: Grüße");
    assert!(call(servers, "real__get-sum", json!({"a": 2, "b": 40})).await.text.contains("42"));
    assert!(call(servers, "real__get-sum", json!({"a": "two"})).await.is_error);
    assert!(call(servers, "real__get-tiny-image", json!({})).await.images[0].starts_with(b"\x89PNG"));
    assert!(call(servers, "real__get-resource-links", json!({"count": 2})).await.text.contains("[Resource "));
    let long = call(servers, "real__trigger-long-running-operation", json!({"duration": 1, "steps": 3})).await;
    assert!(long.text.contains("completed"));
}

#[tokio::test]
#[ignore = "needs the official servers"]
async fn everything_over_stdio() {
    let (_folder, servers) = configured(json!({"command": EVERYTHING, "cwd": installed(), "env": {"MINE": "given"}}));
    try_everything(&servers).await;
    assert!(call(&servers, "real__get-env", json!({})).await.text.contains(r#""MINE": "given""#));
    servers.shut_down().await;
}

#[tokio::test]
#[ignore = "needs the official servers"]
async fn everything_over_http() {
    let mut node = tokio::process::Command::new("node");
    node.args(["--import", ON_LOOPBACK, EVERYTHING, "streamableHttp"]).current_dir(installed());
    let mut node = node.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let mut lines = BufReader::new(node.stdout.take().unwrap()).lines();
    let url = loop {
        if let Some(port) = lines.next_line().await.unwrap().unwrap().strip_prefix("port ") {
            break format!("http://127.0.0.1:{port}/mcp");
        }
    };
    let (_folder, servers) = configured(json!({"url": url}));
    try_everything(&servers).await;

    let tools = servers.tools().await;
    let long = tools.iter().find(|tool| tool.original == "trigger-long-running-operation").unwrap();
    let crash = async {
        call(&servers, "real__echo", json!({"message": "last words"})).await;
        node.kill().await.unwrap();
    };
    let (answer, ()) = tokio::join!(servers.call(long, serde_json::from_str(r#"{"duration": 60}"#).unwrap()), crash);
    assert!(matches!(answer, Err(Error::Ended | Error::Unreachable(_))), "{answer:?}");
    servers.shut_down().await;
}

#[tokio::test]
#[ignore = "needs the official servers"]
async fn filesystem_through_npx() {
    let shared = tempfile::tempdir().unwrap();
    let note = shared.path().join("note.txt");
    let arguments = json!(["--offline", "@modelcontextprotocol/server-filesystem", shared.path()]);
    let (_folder, servers) = configured(json!({"command": "npx", "args": arguments, "cwd": installed()}));
    call(&servers, "real__write_file", json!({"path": note, "content": "Buy milk."})).await;
    assert_eq!(std::fs::read_to_string(&note).unwrap(), "Buy milk.");
    assert_eq!(call(&servers, "real__read_text_file", json!({"path": note})).await.text, "Buy milk.");
    servers.shut_down().await;
}

#[tokio::test]
#[ignore = "needs the official servers"]
async fn time_in_python() {
    let (_folder, servers) = configured(json!({"command": installed().join("venv/bin/mcp-server-time")}));
    let arguments = json!({"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"});
    assert!(call(&servers, "real__convert_time", arguments).await.text.contains("T21:00:00+09:00"));
    servers.shut_down().await;
}
