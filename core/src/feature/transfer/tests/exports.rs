use super::*;
use crate::chat::entry::{Answer, Message, Opaque, Outcome, ToolCall, ToolResult, Usage};
use crate::chat::media::Document;
use crate::chat::{Entry, Options};

fn question(text: &str) -> Body {
    Body::User(Message { text: text.into(), ..Message::default() })
}

fn reply(text: &str) -> Body {
    Body::Answer(Answer { text: text.into(), ..Answer::default() })
}

/// `text` wherever a chat can hold text.
fn everywhere(text: &str) -> Vec<Body> {
    let owned = || text.to_owned();
    let documents = vec![Document { name: owned(), text: owned(), ..Document::default() }];
    vec![
        Body::User(Message {
            text: owned(),
            day: Some(jiff::civil::date(2025, 1, 2)),
            documents,
            ..Message::default()
        }),
        Body::Answer(Answer {
            thinking: owned(),
            text: owned(),
            calls: vec![ToolCall { id: "1".into(), name: owned(), arguments: owned() }],
            opaque: Some(Opaque { kind: Default::default(), data: json!({"signature": "secret"}) }),
            usage: Some(Usage { input_tokens: 1, output_tokens: 2 }),
            end: End::Stopped,
            ..Answer::default()
        }),
        Body::ToolResult(ToolResult {
            call: "1".into(),
            name: owned(),
            outcome: Outcome::Error,
            text: owned(),
            ..ToolResult::default()
        }),
        Body::Notice(Notice::ToolsUnsupported { model: owned() }),
    ]
}

/// Also stores a branch that is not shown.
fn stored(title: &str, bodies: Vec<Body>) -> (Desk, Id<Chat>) {
    let desk = Desk::new();
    let chat = Chat { title: title.into(), pinned: true, ..Chat::new(Id::random(), "", Options::default()) };
    desk.store.append(&chat, &Entry::new(None, question("Abandoned"))).unwrap();
    bodies.into_iter().fold(None, |parent, body| desk.store.append(&chat, &Entry::new(parent, body)).unwrap().head);
    (desk, chat.id)
}

fn exported(name: &str, title: &str, bodies: Vec<Body>) -> String {
    let (desk, chat) = stored(title, bodies);
    desk.export(chat, name)
}

#[test]
fn markdown_shows_the_current_branch() {
    let expected = "# C\\# \\<tips>\n\n## You\n\n**Attachment:** x\n\n```text\nx\n```\n\nx\n\n## Assistant\n\n\
        > **Thoughts**\n>\n> x\n\nx\n\n**ToolCall:** x\n\n```json\nx\n```\n\n*Stopped*\n\n\
        **ToolError:** x\n\n```text\nx\n```\n\n*ToolsUnsupported { model: \"x\" }*\n";
    assert_eq!(exported("chat.MD", "C#\n<tips>", everywhere("x")), expected);
}

#[test]
fn no_message_swallows_the_next_in_markdown() {
    for open in ["```rust\nfn", "~~~~\n~~~", "- a\n  ```\n  b", "$$\nx", "\\[\nx", "<!-- x", "<script>\nx", "a\r```\rb"]
    {
        let markdown = exported("chat.markdown", open, [everywhere(open), vec![question("Next")]].concat());
        let mut options = comrak::Options::default();
        (options.extension.math_dollars, options.extension.math_dollars_block) = (true, true);
        let html = comrak::markdown_to_html(&markdown, &options);
        assert!(html.ends_with("<h2>You</h2>\n<p>Next</p>\n") && html.contains("<h2>Assistant</h2>"), "{markdown}");
        assert!(!html.contains("raw HTML omitted"), "{markdown}");
    }
}

#[test]
fn html_renders_answers_and_keeps_them_inert() {
    let cases = [
        ("Tea is **$2.50**, cake $4, and $x^2$.", "<strong>$2.50</strong>, cake $4, and x²."),
        (r"Half is $\frac{1}{2}$.", r#"Half is <img class="math" src="data:image/svg+xml;base64,"#),
        ("$$a < b$$", r#"alt="$a &lt; b$""#),
        ("$$\\broken{$$", "<code>\\broken{</code>"),
        ("```mermaid\ngraph TD\nA-->B\n```", r#"<figure><img srcset="data:image/png;base64,"#),
        ("a[^1]\n\n[^1]: b", r##"<a href="#note1-1">[1]</a>"##),
        ("<details><summary>a</summary>\n\nb\n</details>", "<details><summary>a</summary>\n<p>b</p>\n</details>"),
        ("|a|\n|-|\n|b<br>c|", "<td>b<br>c</td>"),
        ("A Vec<String>", "A Vec&lt;String&gt;"),
        ("[a](https://a.example/?b=\"c\")", r#"<a href="https://a.example/?b=&quot;c&quot;" rel="noreferrer">a</a>"#),
        ("![cat](https://a.example/c.png)", r#"<a href="https://a.example/c.png" rel="noreferrer">cat</a>"#),
        ("![](https://a.example/c.png)", ">https://a.example/c.png</a>"),
        ("[a](JavaScript:alert(1)) [b](file:///etc) [c](//d.example) ![d](data:image/png,)", "<p>a b c</p>\n<p>d</p>"),
        (&format!("{} deep", ">".repeat(5_000)), "deep"),
    ];
    for (markdown, expected) in cases {
        let html = exported("chat.htm", "Title", vec![reply(markdown)]);
        assert!(html.contains(expected), "{}", html.split_once("<main>").unwrap().1);
    }
}

#[test]
fn text_stays_text_everywhere_in_html() {
    let text = "</title></style></pre><script>alert(1)</script><img src=x>";
    let html = exported("chat.html", text, [everywhere(text), vec![question("**plain**")]].concat());
    assert!(!["<script", "<img", "Abandoned", "secret"].iter().any(|part| html.contains(part)), "{html}");
    assert!(html.contains("default-src 'none'") && html.contains(">**plain**<") && html.contains(r#"lang="en""#));
}

#[test]
fn json_imports_back_whole() {
    let ((from, chat), to) = (stored("Tea", everywhere("Grüße\n🐝")), Desk::new());
    assert_eq!(to.import(from.export(chat, "chat.json")).unwrap().new, 1);
    assert_eq!(to.store.chat(chat), from.store.chat(chat));
    assert_eq!(to.store.entries(chat), from.store.entries(chat));
}

#[test]
fn json_that_is_newer_or_no_tree_is_refused() {
    let good: Value = serde_json::from_str(&exported("chat.json", "Tea", vec![question("Hi")])).unwrap();
    let (first, stranger) = (&good["entries"][0]["id"], &json!("0123456789abcdef"));
    let cases = [
        ("/version", &json!(3), "newer Waggle"),
        ("/chat/head", stranger, "head"),
        ("/entries/0/parent", stranger, "parent is missing"),
        ("/entries/0/parent", first, "own ancestor"),
        ("/entries/1/id", first, "same id"),
        ("/entries/0/body", stranger, "damaged"),
    ];
    for (field, value, expected) in cases {
        let mut bad = good.clone();
        *bad.pointer_mut(field).unwrap() = value.clone();
        let error = Desk::new().import(bad.to_string()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}, not {expected}");
    }
}

#[test]
fn a_failed_export_leaves_the_file_alone() {
    let (desk, chat) = stored("Tea", vec![]);
    let attempt = |chat, name| export(&desk.store, chat, &desk.path(name), &DebugWords);
    fs::write(desk.path("kept.md"), "Mine").unwrap();
    assert!(matches!(attempt(Id::random(), "kept.md"), Err(Error::Store(_))));
    assert!(matches!(attempt(chat, "chat.pdf"), Err(Error::UnknownEnding { .. })));
    assert!(matches!(attempt(chat, "nowhere/chat.md"), Err(Error::Write { .. })));
    assert_eq!(fs::read_to_string(desk.path("kept.md")).unwrap(), "Mine");
    assert!(!desk.path("chat.pdf").exists());
}
