use super::*;

#[track_caller]
fn check(messages: Value, expected: &[&str]) -> (Desk, Imported) {
    let desk = Desk::new();
    let chat =
        json!({"uuid": "c", "name": "Tea", "created_at": "2025-01-02T03:04:05.678901Z", "chat_messages": messages});
    let imported = desk.import_chats(&[chat]);
    assert_eq!(desk.shown(&imported), expected);
    (desk, imported)
}

#[test]
fn an_old_export_is_a_plain_list() {
    let messages = json!([{"sender": "human", "text": "Hi"}, {"sender": "assistant", "text": "Yes", "content": []}]);
    check(messages, &["user: Hi", "answer: Yes"]);
}

#[test]
fn blocks_become_thinking_text_and_answered_calls() {
    let content = json!([
        {"type": "thinking", "thinking": "Hm"},
        {"type": "text", "text": "Looking"},
        {"type": "tool_use", "id": "1", "name": "search", "input": {"q": "a"}},
        {"type": "tool_use", "id": "2", "name": "search", "input": {"q": "b"}},
        {"type": "tool_result", "tool_use_id": "2", "is_error": true, "content": "None"},
        {"type": "tool_result", "tool_use_id": "1", "content": [{"title": "A", "url": "https://a.example"}]},
        {"type": "hologram"},
        {"type": "text", "text": "Found"},
        {"type": "tool_use", "name": "draw", "input": {}},
    ]);
    let expected = [
        r#"answer: (Hm) Lookingsearch{"q":"a"}"#,
        "Ok: A\nhttps://a.example",
        r#"answer: search{"q":"b"}"#,
        "Error: None",
        "answer: Found\n\n`draw`\n\n```\n{}\n```",
    ];
    let (_, imported) = check(json!([{"sender": "assistant", "text": "Repeated", "content": content}]), &expected);
    assert_eq!(imported.skipped_parts, 1);
}

#[test]
fn the_text_of_attachments_becomes_documents() {
    let message = json!({
        "sender": "human",
        "content": [{"type": "text", "text": "Read"}],
        "attachments": [{"file_name": "a.txt", "extracted_content": "Alpha"}],
        "files": [{"file_name": "a.txt"}, {"file_name": "b.png"}],
    });
    assert_eq!(check(json!([message]), &["user: Read +a.txt=Alpha +b.png="]).1.skipped_parts, 1);
}

#[test]
fn the_newest_branch_is_shown_and_a_lost_parent_is_bridged() {
    let said = |id: &str, parent: &str, sender: &str, minute: u8| {
        let at = format!("2025-01-02T04:{minute:02}:00+01:00");
        json!({"uuid": id, "parent_message_uuid": parent, "sender": sender, "text": id, "created_at": at})
    };
    let messages = json!([
        said("first", "none", "human", 10),
        said("edited", "none", "human", 20),
        said("new", "lost", "assistant", 21),
        said("old", "first", "assistant", 11),
    ]);
    let (desk, imported) = check(messages, &["user: edited", "answer: new"]);
    assert_eq!(desk.store.entries(imported.first.unwrap()).unwrap().len(), 4);
}
