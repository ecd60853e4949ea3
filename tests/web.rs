//! The web tools, against servers on this computer.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use serde_json::json;

use crate::support::{Reply, Site};

/// A search service at `/search`, and an article everywhere else. Returns its address and its request lines.
fn serve() -> (String, Receiver<String>) {
    let (listener, (log, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = format!("http://{}", listener.local_addr().unwrap());
    let hits = [("Quinces *", "https://a.test/q"), ("Pears", "https://b.test/")]
        .map(|(title, url)| json!({"title": title, "url": url}));
    let article = "<p>Quinces are picked in October, when their down rubs off.</p>".repeat(12);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = Vec::from_iter(
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
            );
            let body = if head[0].contains("/search") {
                json!({ "results": hits }).to_string()
            } else {
                format!("<title>Harvest</title><nav><a href='/'>Menu</a></nav><article>{article}</article>")
            };
            let _ = log.send(head[0].clone());
            let _ = write!(stream, "HTTP/1.1 200 OK\r\ncontent-type: text/html\r\nconnection: close\r\n\r\n{body}");
        }
    });
    (address, requests)
}

#[test]
fn sources_that_were_read_or_cited_follow_the_answer_and_go_into_exports() {
    let (site, (address, _)) = (Site::new([Reply::say("No web.")]), serve());
    site.ask(&["Hi"]);
    assert!(!site.provider.last_tools().iter().any(|tool| tool.starts_with("web_")));

    site.configure(&format!("[web]\nenabled = true\nsearch = \"searxng\"\nurl = \"{address}\""));
    let fetch = Reply::call("web_fetch", json!({ "url": format!("{address}/page") }));
    site.provider.script([
        Reply::call("web_search", json!({ "query": "quince" })),
        fetch,
        Reply::say("In October [1]."),
    ]);
    let turn = site.ask(&[&format!("When? See ({address}/page).")]);
    let results = turn.joined("tool_result");
    assert!(
        results.contains("[3] Harvest") && results.contains("picked in October") && !results.contains("Menu"),
        "{results}"
    );
    assert_eq!(Vec::from_iter(turn.of("source").iter().map(|source| &source["number"])), [1, 3]);
    assert!(site.export(turn.chat(), "a.html").contains(r#"href="https://a.test/q""#));
    assert!(site.export(turn.chat(), "a.md").contains(r"[Quinces \*](<https://a.test/q>)"));
}

#[test]
fn neither_the_model_nor_an_import_can_vouch_for_an_address() {
    let (site, (address, requests)) = (Site::new([]), serve());
    let fetch = |site: &Site, url: &str, words: &[&str]| {
        site.provider.script([Reply::call("web_fetch", json!({ "url": url })), Reply::say("Done.")]);
        site.ask(words)
    };
    site.configure("[web]\nenabled = true");
    assert!(fetch(&site, "https://made-up.test/?secret", &["Go."]).joined("tool_result").contains("did not allow"));
    let turn = fetch(&site, &format!("{address}/?secret"), &[&address]);
    site.export(turn.chat(), "a.json");

    let other = Site::new([]);
    other.configure("[web]\nenabled = true");
    other.run(&["import", site.path("a.json").to_str().unwrap()]);
    let said = fetch(&other, &address, &["Go.", "--chat", turn.chat()]).joined("tool_result");
    assert!(said.contains("private network"), "{said}");
    assert_eq!(requests.try_recv().ok(), None);
}
