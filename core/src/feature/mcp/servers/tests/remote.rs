use std::sync::atomic::{AtomicBool, Ordering};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

use super::*;

/// Answers by the head and the body of each request. Returns its address.
pub(super) async fn serve(respond: impl Fn(&str, &Value) -> (String, String) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (mut stream, mut head) = (BufReader::new(stream), String::new());
            while stream.read_line(&mut head).await.is_ok_and(|length| length > 2) {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            let mut body = vec![0; length.unwrap_or(0)];
            let _ = stream.read_exact(&mut body).await;
            let (status, body) = respond(
                &head,
                &serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into()),
            );
            let headers =
                format!("connection: close\r\ncontent-type: application/json\r\ncontent-length: {}", body.len());
            let _ = stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes()).await;
        }
    });
    address
}

pub(super) fn guarded_server(head: &str, request: &Value) -> (String, String) {
    let result = match request["method"].as_str() {
        _ if head.starts_with("POST /old") => return ("307 Moved\r\nlocation: /mcp".into(), String::new()),
        _ if !head.contains("authorization: Bearer hush") => return ("401 No".into(), String::new()),
        Some("initialize") => {
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "s", "version": "1"}})
        }
        Some("tools/list") => json!({"tools": [{"name": "greet", "inputSchema": {}}]}),
        Some("tools/call") => json!({"content": [{"type": "text", "text": "Hello"}]}),
        _ => return ("202 Accepted".into(), String::new()),
    };
    ("200 OK".into(), json!({"jsonrpc": "2.0", "id": request["id"], "result": result}).to_string())
}

#[tokio::test]
async fn headers_go_to_the_configured_server_and_no_other() {
    let rig = Rig::empty();
    let address = serve(guarded_server).await;
    let headers = json!({"Authorization": "Bearer hush"});
    rig.add("s", json!({"url": format!("{address}/old"), "headers": headers}));
    assert_eq!(rig.names().await, ["s__greet"]);
    assert_eq!(rig.call("greet").await.unwrap(), "Hello");

    rig.add("s", json!({"url": format!("{address}/mcp")}));
    assert_eq!(rig.call("greet").await, Err(Error::Unauthorized { challenge: None }));

    let (heard, requests) = std::sync::mpsc::channel();
    let other = serve(move |head, request| {
        heard.send(head.to_owned()).unwrap();
        guarded_server(head, request)
    });
    let moved = format!("307 Moved\r\nlocation: {}/mcp", other.await);
    rig.add("s", json!({"url": serve(move |_, _| (moved.clone(), String::new())).await, "headers": headers}));
    let refused = rig.call("greet").await;
    assert!(matches!(&refused, Err(Error::Unreachable(cause)) if cause.contains("307")), "{refused:?}");
    assert_eq!(requests.try_recv().ok(), None);
}

#[tokio::test]
async fn a_forgotten_session_costs_one_error() {
    static HAS_FORGOTTEN: AtomicBool = AtomicBool::new(false);
    let address = serve(|head, request| {
        if request["method"] == "initialize" {
            HAS_FORGOTTEN.store(false, Ordering::Relaxed);
        }
        if !HAS_FORGOTTEN.load(Ordering::Relaxed) {
            return guarded_server(head, request);
        }
        let error = json!({"code": -32000, "message": "No such session."});
        ("400 Bad".into(), json!({"jsonrpc": "2.0", "id": request["id"], "error": error}).to_string())
    });
    let rig = Rig::empty();
    rig.add("s", json!({"url": address.await, "headers": {"Authorization": "Bearer hush"}}));
    assert_eq!(rig.names().await, ["s__greet"]);
    HAS_FORGOTTEN.store(true, Ordering::Relaxed);
    assert_eq!(rig.call("greet").await, Err(Error::Answer("No such session.".into())));
    assert_eq!(rig.call("greet").await.unwrap(), "Hello");
}

#[tokio::test]
async fn an_error_does_not_quote_the_address() {
    let rig = Rig::empty();
    let address = serve(|_, _| ("no status".into(), String::new())).await;
    rig.add("s", json!({"url": format!("{address}/mcp?key=hush")}));
    let error = rig.call("greet").await.unwrap_err();
    assert!(matches!(&error, Error::Unreachable(cause) if !cause.contains("hush")), "{error}");
}

#[tokio::test]
async fn a_server_with_only_the_stateless_protocol_is_called_until_it_has_a_result() {
    let address = serve(|head, request| {
        let version = &request["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"];
        let mut result = match request["method"].as_str().filter(|_| version == "2026-07-28") {
            Some("server/discover") => json!({"supportedVersions": [version], "capabilities": {"tools": {}}}),
            Some("tools/list") => json!({"tools": [{"name": "greet", "inputSchema": {}}]}),
            Some("tools/call") if request["params"]["requestState"] == "again" && head.contains("mcp-name: greet") => {
                json!({"content": [{"type": "text", "text": "Hello HALF"}]})
            }
            Some("tools/call") => json!({"resultType": "input_required", "requestState": "again"}),
            _ => {
                let error = json!({"code": -32022, "message": "Unsupported."});
                return ("400 Bad".into(), json!({"jsonrpc": "2.0", "id": request["id"], "error": error}).to_string());
            }
        };
        if result["resultType"].is_null() {
            (result["resultType"], result["ttlMs"], result["cacheScope"]) =
                ("complete".into(), 0.into(), "private".into());
        }
        let answer = json!({"jsonrpc": "2.0", "id": request["id"], "result": result});
        ("200 OK".into(), answer.to_string().replace("HALF", r"\udc1d"))
    });
    let rig = Rig::empty();
    rig.add("s", json!({"url": address.await}));
    assert_eq!(rig.names().await, ["s__greet"]);
    assert_eq!(rig.call("greet").await.unwrap(), "Hello \u{fffd}");
}
