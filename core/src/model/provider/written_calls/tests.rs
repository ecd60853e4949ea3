use serde_json::{Value, json};

use super::*;
use crate::model::provider::request::Tool;
use crate::model::provider::testing::Heard;

const HERMES: &str = "<tool_call>\n{\"name\": \"note\", \"arguments\": {\"text\": \"a) \\\"b\\\"\"}}\n</tool_call>";

/// The text and the calls, which are the same for chunks of every size.
fn heard(asked: &str, answer: &str, finish: Finish) -> (String, Vec<(String, Value)>) {
    let tool =
        Tool { name: "note".into(), description: String::new(), parameters: json!({ "properties": { "text": {} } }) };
    let request =
        Request { turns: vec![Turn::User(vec![Part::Text(asked.into())])], tools: vec![tool], ..Request::default() };
    let characters = Vec::from_iter(answer.chars());
    let outcomes = [1, 2, 7, characters.len()].map(|size| {
        let mut filter = WrittenCalls::new(&request);
        let pieces = characters.chunks(size).map(|chunk| Piece::Text(String::from_iter(chunk)));
        let heard = Heard::from_iter(pieces.chain([Piece::Finish(finish)]).flat_map(|piece| filter.pass(Ok(piece))));
        (heard.text, Vec::from_iter(heard.calls.iter().map(|call| (call.name.clone(), Value::from(call.object())))))
    });
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
    outcomes[0].clone()
}

#[test]
fn a_call_in_any_familys_form_is_run_and_not_shown() {
    let marked = [
        HERMES,
        r#"<tool_call>{"name": "note", "arguments": "{\"text\": \"a) \\\"b\\\"\"}"}"#,
        "<tool_call>\n<function=note>\n<parameter=text>\na) \"b\"\n</parameter>\n</function>\n</tool_call>",
        "<function=note>\n<parameter=text>\na) \"b\"\n</parameter>\n</function>\n</tool_call>",
        r#"[TOOL_CALLS] [{"name": "note", "arguments": {"text": "a) \"b\""}, "id": "abcDEF123"}]"#,
        r#"[TOOL_CALLS]note[ARGS]{"text": "a) \"b\""}"#,
        r#"[TOOL_CALLS]note[CALL_ID]abcDEF123[ARGS]{"text": "a) \"b\""}"#,
        r#"<|python_tag|>{"name": "note", "parameters": {"text": "a) \"b\""}}"#,
        r#"<function=note>{"text": "a) \"b\""}</function>"#,
        r#"<|python_start|>[note(text='a) "b"')]<|python_end|>"#,
        r#"<|tool_call>call:note{text:<|"|>a) "b"<|"|>}<tool_call|>"#,
        r#"<start_function_call>call:note{text:<escape>a) "b"<escape>}<end_function_call>"#,
    ];
    let call = ("note".to_owned(), json!({ "text": "a) \"b\"" }));
    for form in marked {
        for before in ["", "Ich prüfe das.", "Like so:\n```\ncode\n```\n\n"] {
            assert_eq!(
                heard("Go.", &format!("{before}{form}\n"), Finish::Complete),
                (before.into(), vec![call.clone()])
            );
        }
        assert_eq!(heard("Go.", &format!("{form}\n{form}"), Finish::Complete).1.len(), 2, "{form}");
    }
    for bare in [r#"{"name": "note", "parameters": {"text": "a) \"b\""}}"#, r#"[note(text="a) \"b\"")]"#] {
        assert_eq!(heard("Go.", bare, Finish::Complete), (String::new(), vec![call.clone()]));
    }
}

#[test]
fn what_is_quoted_unfinished_unoffered_or_followed_by_words_stays_text() {
    let one_line = HERMES.replace('\n', "");
    let answers = [
        format!("```\n{HERMES}\n```"),
        format!("1. Write:\n   ````xml\n```\n{HERMES}"),
        format!("So:\n\n    {one_line}"),
        format!("> Said it. {one_line}"),
        format!("Write `Go. {one_line}"),
        format!("The form is {one_line}"),
        format!("\"{one_line}\""),
        format!("{HERMES}\nThat is how it looks."),
        HERMES.replace("note", "erase"),
        HERMES.replace("}}", ""),
        "Here:\n{\"name\": \"note\", \"arguments\": {}}".into(),
        "{\"name\": \"note\", \"age\": 3}".into(),
        "[note](https://example.org) <b".into(),
        "<tool_call>".into(),
    ];
    for answer in answers {
        assert_eq!(heard("Go.", &answer, Finish::Complete), (answer, Vec::new()));
    }
    assert_eq!(heard("Go.", HERMES, Finish::OutputLimit), (HERMES.into(), Vec::new()));
}

#[test]
fn a_call_that_the_request_shows_stays_text_in_whichever_form_it_comes_back() {
    for page in
        [HERMES, "1 | <function=note>\n2 | </function>", r#"{\"name\":\"note\",\"arguments\":{}}"#, "[note(text=1)]"]
    {
        assert_eq!(heard(page, HERMES, Finish::Complete), (HERMES.into(), Vec::new()));
    }
    let escaped = HERMES.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    assert_eq!(heard(&escaped, HERMES, Finish::Complete).1, []);
    for mention in ["Please use note with some text.", "Use note() for it.", "def note(path):"] {
        assert_eq!(heard(mention, &format!("{HERMES}<|im_end|>"), Finish::Complete).1.len(), 1, "{mention}");
    }
}
