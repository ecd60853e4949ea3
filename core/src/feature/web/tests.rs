use std::net::SocketAddr;

use serde_json::{Value, json};
use url::Url;

use super::address::is_public;
use super::*;
use crate::base::keys::Key;
use crate::model::provider::testing::{TestServer, ok, respond};
use crate::settings::SearchService::{self, Brave, Exa, Ollama, Searxng, Tavily};

/// The titles and excerpts, and the request's head.
async fn ask(service: SearchService, key: &str, response: String) -> (Result<Vec<String>, Error>, String) {
    let server = TestServer::start([("/", response)]).await;
    let hits = search::ask(service, Some(&server.url), Key::new(key), "bees & wasps").await;
    let said = hits.map(|hits| hits.iter().map(|hit| format!("{}: {}", hit.title, hit.excerpt)).collect());
    (said, server.requests().concat())
}

#[tokio::test]
async fn each_service_is_asked_and_read_as_it_documents() {
    let result = |field: &str, text: Value| json!([{"title": "Bees", "url": "https://a.test", field: text}, {"url": "javascript:x"}]);
    let usual = json!({"results": result("content", "They\ndance.".into())});
    for (service, key, reply, asked) in [
        (Searxng, "", usual.clone(), ["GET /search?q=bees+%26+wasps&format=json", ""]),
        (Tavily, "k", usual.clone(), ["POST /search", "authorization: Bearer k"]),
        (Tavily, "", usual.clone(), ["POST /search", "x-tavily-access-mode: keyless"]),
        (Ollama, "k", usual, ["POST /api/web_search", "authorization: Bearer k"]),
        (Exa, "k", json!({"results": result("text", "They dance.".into())}), ["POST /search", "x-api-key: k"]),
        (Exa, "k", json!({"results": result("highlights", json!(["They dance."]))}), ["POST /search", ""]),
        (
            Brave,
            "k",
            json!({"web": {"results": result("description", "They dance.".into())}}),
            ["GET /res/v1/web/search?q=bees+%26+wasps&count=8&text_decorations=false", "x-subscription-token: k"],
        ),
    ] {
        let (hits, head) = ask(service, key, ok(reply)).await;
        assert_eq!(hits.unwrap(), ["Bees: They dance."], "{service:?}");
        assert!(asked.iter().all(|part| head.contains(part)), "{head}");
        assert!(!key.is_empty() || !head.contains("authorization"));
    }
}

#[tokio::test]
async fn finding_nothing_is_told_from_failing() {
    for service in SearchService::ALL {
        let nothing = if service == Brave { json!({"type": "search"}) } else { json!({"results": []}) };
        assert_eq!(ask(service, "k", ok(nothing)).await.0, Ok(Vec::new()));
        assert_eq!(ask(service, "k", ok("<html>")).await.0, Err(Error::NotASearch));
        assert!(matches!(ask(service, "k", respond("429 Slow", "")).await.0, Err(Error::Limit(_))));
        assert!(matches!(ask(service, "k", respond("500 Oops", "")).await.0, Err(Error::Status(_))));
    }
    let limit = json!({"error": {"code": "limit", "message": "Used up.", "retry_after_seconds": 9}});
    for (service, key, response, expected) in [
        (Searxng, "", respond("403 No", ""), "JSON"),
        (Searxng, "", ok(json!({"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]})), "refuses: a: CAPTCHA"),
        (Tavily, "k", respond("432 No", json!({"detail": {"error": "Plan used up."}})), "Plan used up."),
        (Tavily, "", respond("403 No", &limit), "Used up."),
        (Brave, "hush", respond("422 No", json!({"error": {"detail": "Bad token."}})), "Bad token."),
        (Exa, "hush", respond("401 No", json!({"error": "hush is wrong"})), "refuses: 401 Unauthorized. … is wrong"),
        (Exa, "", respond("429 Slow\r\nretry-after: 9", ""), "limit is reached"),
        (Ollama, "k", respond("401 No", json!({"error": "unauthorized"})), "refuses"),
        (Ollama, "", ok(""), "needs a key"),
        (Brave, "", ok(""), "needs a key"),
    ] {
        let error = ask(service, key, response).await.0.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn the_text_of_exas_keyless_search_is_taken_apart() {
    let text =
        "Title: Bees\nURL: https://a.test/\nHighlights:\nThey dance.\n\n---\n\nTitle: Wasps\nURL: https://b.test/";
    let hits = search::hits_in_text(text);
    assert_eq!(
        Vec::from_iter(hits.iter().map(|hit| (&*hit.title, &*hit.excerpt))),
        [("Bees", "They dance."), ("Wasps", "")]
    );
    assert_eq!(search::hits_in_text("No search results found."), []);
}

#[test]
fn only_addresses_of_the_internet_are_public() {
    let private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 0.0.0.0 255.255.255.255 \
                   ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::7f00:1 2002:c0a8:101::";
    assert_eq!(private.split(' ').find(|address| is_public(address.parse().unwrap())), None);
    assert!(["8.8.8.8", "2606:4700::1", "64:ff9b::808:808"].iter().all(|address| is_public(address.parse().unwrap())));
    for address in
        ["http://localhost", "http://2130706433", "http://0x7f.1", "http://nas", "http://a.localhost.", "http://[::1]"]
    {
        assert!(is_private_by_name(&address.parse().unwrap()), "{address}");
    }
}

/// Every name leads to this computer.
async fn get(address: &str, typed: &[&str]) -> Result<Vec<u8>, Error> {
    let vouched = Vouched { typed: typed.iter().map(|it| it.parse().unwrap()).collect(), found: Vec::new() };
    let look_up = async |address: Url| Ok(vec![SocketAddr::from(([127, 0, 0, 1], address.port().unwrap()))]);
    Ok(fetch::follow(address.parse().unwrap(), &vouched, look_up).await?.bytes)
}

#[tokio::test]
async fn a_private_address_is_reached_only_if_it_was_typed() {
    let inner = TestServer::start([("/", ok("secret"))]).await;
    let moved = |to: &str| respond(&format!("302 Found\r\nlocation: {to}"), "");
    let named = inner.url.replace("127.0.0.1", "public.example.org");
    let routes = [
        ("/away", moved(&inner.url)),
        ("/named", moved(&named)),
        ("/loop", moved("/loop")),
        ("/file", moved("file:///etc")),
        ("/old", moved("/new")),
        ("/new", ok("page")),
    ];
    let outer = TestServer::start(routes).await;
    let typed = async |path: &str| get(&format!("{}{path}#part", outer.url), &[&format!("{}{path}", outer.url)]).await;

    assert_eq!(typed("/old").await.unwrap(), b"page");
    assert_eq!(typed("/loop").await, Err(Error::Redirects));
    assert!(matches!(typed("/file").await, Err(Error::NotWeb(_))));
    assert!(matches!(typed("/gone").await, Err(Error::Status(_))));
    let with_more = get(&format!("{}/?note=1", inner.url), &[&inner.url]).await;
    for refused in [typed("/away").await, typed("/named").await, get(&named, &[]).await, with_more] {
        assert!(matches!(refused, Err(Error::Private(_))), "{refused:?}");
    }
    assert_eq!(inner.requests(), [""; 0]);
}

#[tokio::test]
async fn a_page_that_is_too_large_is_refused_unread() {
    let server = TestServer::start([("/", respond("200 OK\r\ncontent-length: 999999999", ""))]).await;
    assert_eq!(get(&server.url, &[&server.url]).await, Err(Error::TooLarge));
}
