use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::*;
use crate::model::provider::testing::{Heard, TestServer, accept, ask, listen, ok, respond, sse};

const KEY: &str = "sk-very-secret";

fn stream(kind: Kind, url: &str) -> BoxStream<'static, Result<Piece, Failure>> {
    Endpoint::new(kind, url, Key::new(KEY)).unwrap().stream(&ask(kind, "m").request)
}

async fn hear(kind: Kind, url: &str) -> Heard {
    stream(kind, url).collect::<Vec<_>>().await.into_iter().collect()
}

fn saying_hi(finish: Option<&str>) -> String {
    ok(sse([json!({"choices": [{"delta": {"content": "Hi"}, "finish_reason": finish}]})]))
}

fn redirect(to: &str) -> String {
    respond(&format!("307 Temporary Redirect\r\nlocation: {to}"), "")
}

#[tokio::test]
async fn each_kind_gets_its_key_in_its_header_at_its_path() {
    for (kind, path, header) in [
        (Kind::OpenaiCompatible, "/v1/chat/completions", "authorization: Bearer"),
        (Kind::Ollama, "/api/chat", "authorization: Bearer"),
        (Kind::Anthropic, "/v1/messages", "x-api-key:"),
        (Kind::Gemini, "/v1beta/models/m:streamGenerateContent?alt=sse", "x-goog-api-key:"),
    ] {
        let server = TestServer::start([]).await;
        hear(kind, &server.url).await;
        let request = &server.requests()[0];
        assert!(
            request.starts_with(&format!("POST {path} ")) && request.contains(&format!("{header} {KEY}")),
            "{request}"
        );
    }
}

#[tokio::test]
async fn a_redirect_to_another_server_gets_neither_key_nor_chat() {
    let other = TestServer::start([("/", saying_hi(Some("stop")))]).await;
    let home = TestServer::start([("/", redirect(&format!("{}/there", other.url)))]).await;
    let heard = hear(Kind::Anthropic, &home.url).await;
    assert_eq!(heard.cause(), Some(&Cause::Redirected { to: format!("{}/there", other.url) }));
    assert!(other.requests().is_empty());
}

#[tokio::test]
async fn a_redirect_on_the_same_server_is_followed_but_not_for_ever() {
    let server = TestServer::start([("/moved", saying_hi(Some("stop"))), ("/", redirect("/moved"))]).await;
    assert_eq!(hear(Kind::Llama, &server.url).await.text, "Hi");
    assert!(server.requests()[1].contains(KEY));

    let circle = TestServer::start([("/", redirect("/again"))]).await;
    assert!(matches!(hear(Kind::Llama, &circle.url).await.cause(), Some(Cause::Redirected { .. })));
}

#[tokio::test]
async fn an_unknown_path_that_answers_200_is_an_error() {
    let server = TestServer::start([("/", ok(json!({"error": "Unexpected endpoint or method."})))]).await;
    let heard = hear(Kind::OpenaiCompatible, &server.url).await;
    assert_eq!(heard.cause(), Some(&Cause::NotAnApi { url: format!("{}/v1/chat/completions", server.url) }));
}

#[tokio::test]
async fn a_message_is_short_and_never_holds_the_key() {
    let server =
        TestServer::start([("/", respond("401 Unauthorized", format!("{KEY} is wrong. ").repeat(9000)))]).await;
    let failure = hear(Kind::Openai, &server.url).await.end.unwrap().unwrap_err();
    assert!(failure.message.starts_with("… is wrong.") && !failure.message.contains("sk-"));
    assert_eq!((failure.cause, failure.message.chars().count()), (Cause::Unauthorized, MESSAGE_CHARACTERS + 1));
}

#[tokio::test]
async fn a_port_where_nothing_listens_is_unreachable() {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    assert_eq!(hear(Kind::Ollama, &url).await.cause(), Some(&Cause::Unreachable { url }));
}

#[tokio::test]
async fn text_comes_as_it_arrives_and_dropping_the_stream_hangs_up() {
    let (listener, url) = listen().await;
    let server = async {
        let (mut socket, _) = accept(&listener).await;
        socket.write_all(saying_hi(None).as_bytes()).await.unwrap();
        socket.read(&mut [0]).await.unwrap_or(0)
    };
    let client = async { stream(Kind::Llama, &url).next().await };
    assert_eq!(tokio::join!(server, client), (0, Some(Ok(Piece::Text("Hi".into())))));
}
