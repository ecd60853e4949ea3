use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn with(mut message: Value, field: &str, value: Value) -> Value {
    message[field] = value;
    message
}

fn call(tool: &str, code: &str) -> Value {
    with(message("assistant", json!({"content_type": "code", "text": code})), "recipient", json!(tool))
}

fn output(text: &str) -> Value {
    message("tool", json!({"content_type": "execution_output", "text": text}))
}

fn hidden(message: Value) -> Value {
    with(message, "metadata", json!({"is_visually_hidden_from_conversation": true}))
}

fn thoughts(summary: &str, content: &str) -> Value {
    message("assistant", json!({"content_type": "thoughts", "thoughts": [{"summary": summary, "content": content}]}))
}

#[track_caller]
fn check(messages: &[Value], expected: &[&str], skipped_parts: usize) {
    let desk = Desk::new();
    let imported = desk.import_chats(&[linear("chat", messages)]);
    assert_eq!(desk.shown(&imported), expected);
    assert_eq!(imported.skipped_parts, skipped_parts);
}

#[test]
fn what_chatgpt_does_not_show_is_skipped_and_counted() {
    let unknown = message("assistant", json!({"content_type": "hologram"}));
    let messages =
        [says("system", "Be kind"), hidden(user("I like tea")), user("Hi"), unknown, answer(""), answer("Yes")];
    check(&messages, &["user: Hi", "answer: Yes"], 3);
}

#[test]
fn thoughts_join_the_answer_that_follows() {
    let recap = message("assistant", json!({"content_type": "reasoning_recap", "content": "3 s"}));
    check(
        &[user("Hi"), thoughts("Plan", "Greet"), recap, answer("Yes")],
        &["user: Hi", "answer: (Plan\n\nGreet\n\n3 s) Yes"],
        0,
    );
    check(
        &[thoughts("", "Cut"), user("Stop"), thoughts("", "Off")],
        &["answer: (Cut) ", "user: Stop", "answer: (Off) "],
        0,
    );
}

#[test]
fn a_call_is_stored_with_its_result_or_as_text() {
    let python = r#"answer: python{"input":"1+1"}"#;
    check(&[call("python", "1+1"), output("2"), answer("Two")], &[python, "Ok: 2", "answer: Two"], 0);
    check(&[call("web.run", r#"{"q":1}"#), hidden(output("x"))], &[r#"answer: web_run{"q":1}"#, "Ok: "], 1);
    check(&[call("python", "1+1"), user("Stop")], &["answer: `python`\n\n```\n1+1\n```", "user: Stop"], 0);
    check(&[user("Hi"), output("Stray")], &["user: Hi", "answer: tool{}", "Ok: Stray"], 0);
}

#[test]
fn speech_is_kept_and_pictures_are_counted() {
    let media = |parts| message("user", json!({"content_type": "multimodal_text", "parts": parts}));
    let picture = json!({"content_type": "image_asset_pointer"});
    check(
        &[media(json!([picture, "Look", {"content_type": "audio_transcription", "text": "here"}]))],
        &["user: Look\n\nhere +…="],
        1,
    );
    check(
        &[with(media(json!([picture])), "metadata", json!({"attachments": [{"name": "a.png"}]}))],
        &["user: [a.png]"],
        1,
    );
}

#[test]
fn citation_marks_go_and_the_words_stay() {
    let cite = "\u{e200}cite\u{e202}turn0search1\u{e201}";
    let cases = [
        (
            format!("Tea is hot. {cite} So is soup{cite}."),
            json!([{"matched_text": cite, "alt": "(x)"}]),
            "Tea is hot. (x) So is soup.",
        ),
        ("Tea is hot【4:0†source】 【大事】".into(), json!([]), "Tea is hot 【大事】"),
        ("Tea is hot".into(), json!([{"matched_text": " "}, {"matched_text": ""}]), "Tea is hot"),
        ("Tea.citeturn0news2".into(), json!([{"matched_text": "citeturn0news2"}]), "Tea."),
        ("In \u{e200}entity\u{e202}[\"city\",\"Bern\",0]\u{e201}.".into(), json!([]), "In Bern."),
        ("【 \u{e203}Tea\u{e204} \u{e200}is hot".into(), json!([]), "【 Tea is hot"),
    ];
    for (text, references, expected) in cases {
        let message = with(answer(&text), "metadata", json!({"content_references": references}));
        check(&[message], &[&format!("answer: {expected}")], 0);
    }
}

#[test]
fn branches_are_kept_and_the_shown_one_is_the_head() {
    let desk = Desk::new();
    let mut chat = linear("chat", &[user("Hi"), answer("First")]);
    chat["mapping"]["again"] = json!({"parent": "0", "message": with(answer("Second"), "create_time", json!(2e9))});
    let imported = desk.import_chats(&[chat.clone()]);
    assert_eq!(desk.shown(&imported), ["user: Hi", "answer: First"]);
    assert_eq!(desk.store.entries(imported.first.unwrap()).unwrap().len(), 3);

    let desk = Desk::new();
    chat["current_node"] = json!("gone");
    assert_eq!(desk.shown(&desk.import_chats(&[chat])), ["user: Hi", "answer: Second"]);
}

#[test]
fn the_title_times_and_model_carry_over() {
    let desk = Desk::new();
    let reply = with(answer("Yes"), "metadata", json!({"model_slug": "gpt-4o"}));
    let id =
        desk.import_chats(&[with(linear("chat", &[user("Any tea?"), reply]), "title", Value::Null)]).first.unwrap();
    let chat = desk.store.chat(id).unwrap();
    assert_eq!((chat.title.as_str(), chat.created.to_string().as_str()), ("Any tea?", "2023-11-14T22:13:20.5Z"));
    let Body::Answer(answer) = desk.store.branch(id).unwrap().remove(1).body else { panic!("no answer") };
    assert_eq!(answer.model.unwrap().model, "gpt-4o");
}

#[test]
fn a_time_in_milliseconds_keeps_its_date() {
    let desk = Desk::new();
    let chat = with(linear("chat", &[user("Any tea?")]), "create_time", json!(1_700_000_000_500_u64));
    let id = desk.import_chats(&[chat]).first.unwrap();
    assert_eq!(desk.store.chat(id).unwrap().created.to_string(), "2023-11-14T22:13:20.5Z");
}

#[test]
fn a_chat_of_ten_thousand_messages_comes_in_whole() {
    let desk = Desk::new();
    let messages: Vec<_> = (0..10_000).map(|n| says(["user", "assistant"][n % 2], &n.to_string())).collect();
    let shown = desk.shown(&desk.import_chats(&[linear("long", &messages)]));
    assert_eq!((shown.len(), shown[9_999].as_str()), (10_000, "answer: 9999"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_tangle_of_parents_keeps_all_text_and_answers_every_call(nodes in prop::collection::vec((0..12usize, 0..5usize), 1..10)) {
        let mut chat = linear("tangle", &[]);
        for (at, (parent, kind)) in nodes.iter().enumerate() {
            let text = format!("<{at}>");
            let message = [user(&text), answer(&text), thoughts("", &text), call("run", &text), output(&text)];
            chat["mapping"][at.to_string()] = json!({"parent": parent.to_string(), "message": message[*kind]});
        }
        let desk = Desk::new();
        let id = desk.import_chats(&[chat]).first.unwrap();
        let entries = desk.store.entries(id).unwrap();
        let stored = format!("{entries:?}");
        prop_assert!((0..nodes.len()).all(|at| stored.matches(&format!("<{at}>")).count() == 1), "{}", stored);
        for entry in &entries {
            if matches!(&entry.body, Body::Answer(answer) if !answer.calls.is_empty()) {
                let next: Vec<_> = entries.iter().filter(|child| child.parent == Some(entry.id)).collect();
                prop_assert!(matches!(next[..], [only] if matches!(only.body, Body::ToolResult(_))), "{}", stored);
            }
        }
        // Waggle's own format is refused unless it holds a sound tree.
        prop_assert_eq!(desk.import(desk.export(id, "chat.json")).unwrap().known, 1);
    }
}

#[test]
fn citations_become_links() {
    let (mark, page) =
        ("\u{e200}cite\u{e202}turn0search1\u{e201}", json!({"title": "Bees [1]", "url": "https://a.test/b"}));
    let (mut newer, mut older) = (answer(&format!("They dance.{mark} Twice.{mark}")), answer("Süß【7†source】."));
    let reference = json!({"matched_text": mark, "items": [page]});
    let listed = json!({"matched_text": " ", "sources": [page, {"title": "More", "url": "https://c.test/"}]});
    newer["metadata"] = json!({"content_references": [reference, reference, listed]});
    older["metadata"] = json!({"citations": [{"start_ix": 3, "end_ix": 13, "metadata": page}]});
    let (desk, link) = (Desk::new(), r"([Bees \[1\]](https://a.test/b))");
    let shown = desk.shown(&desk.import_chats(&[linear("a", &[user("1"), newer, user("2"), older])]));
    assert_eq!(shown[1], format!("answer: They dance. {link} Twice. {link}\n\n([More](https://c.test/))"));
    assert_eq!(shown[3], format!("answer: Süß {link}."));
}
