use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::*;

fn list(names: &[&str]) -> String {
    Value::from_iter(names.iter().map(|name| linear(name, &[user("Grüße 🐝 \"}]\\"), answer("Yes")]))).to_string()
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    packed(files)
}

fn packed(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_file_is_read_however_it_was_saved() {
    let json = list(&["a"]);
    let marked = format!("\u{feff}{json}\r\n");
    let files = [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        json.trim_matches(['[', ']']).into(),
        zipped(&[("user.json", "{}"), ("conversations.json", marked.as_str())]),
    ];
    for file in files {
        let desk = Desk::new();
        assert_eq!(desk.shown(&desk.import(file).unwrap()), ["user: Grüße 🐝 \"}]\\", "answer: Yes"]);
    }
}

#[test]
fn half_an_emoji_does_not_cost_the_chat() {
    let desk = Desk::new();
    let json = list(&["a"]).replace("Yes", r"\ud83d\ud83d\udc1d \udc1d \\ud83d");
    assert_eq!(desk.shown(&desk.import(json).unwrap())[1], "answer: \u{fffd}🐝 \u{fffd} \\ud83d");
}

#[test]
fn all_parts_of_a_split_export_are_read_in_order() {
    let desk = Desk::new();
    let zip = zipped(&[
        ("export/conversations-001.json", &list(&["c"])),
        ("export/conversations-000.json", &list(&["a", "b"])),
        ("export/shared_conversations.json", "[1]"),
        ("__MACOSX/export/._conversations-000.json", "\0"),
    ]);
    let imported = desk.import(zip).unwrap();
    assert_eq!((imported.new, desk.store.chat(imported.first.unwrap()).unwrap().title.as_str()), (3, "a"));
}

#[test]
fn importing_again_adds_only_what_is_new() {
    let desk = Desk::new();
    let (same, old) = (linear("same", &[user("Hi")]), linear("grows", &[user("Hi")]));
    assert_eq!(desk.import_chats(&[old, same.clone()]).new, 2);
    let again = desk.import_chats(&[linear("grows", &[user("Hi"), answer("Yes")]), same]);
    assert_eq!((again.new, again.extended, again.known), (0, 1, 1));
    assert_eq!(desk.shown(&again), ["user: Hi", "answer: Yes"]);
    assert_eq!(desk.store.entries(again.first.unwrap()).unwrap().len(), 2);
}

#[test]
fn bad_chats_are_counted_and_the_good_ones_come_in() {
    let json = format!(r#"[{{"a": tru}}, {{"b": 1}}, {}, {}"#, linear("empty", &[]), &list(&["a"])[1..]);
    let imported = Desk::new().import(json).unwrap();
    assert_eq!((imported.new, imported.skipped_chats), (1, 3));
    assert_eq!(Desk::new().import("[]"), Ok(Imported::default()));
}

#[test]
fn a_file_that_cannot_be_imported_says_why() {
    let zip = zipped(&[("conversations.json", &list(&["a"]))]);
    let declaring = |size: u32| {
        let field = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
        [&zip[..field], &size.to_le_bytes(), &zip[field + 4..]].concat()
    };
    let cases: [(Vec<u8>, &str); 12] = [
        ("".into(), "not an export"),
        ("Dear diary".into(), "not an export"),
        (b"\x89PNG\r\n".into(), "not an export"),
        ("[1, 2]".into(), "not an export"),
        (r#"{"name": "package"}"#.into(), "not an export"),
        (zipped(&[("notes.txt", "")]), "not an export"),
        (zip[..zip.len() / 2].into(), "damaged"),
        (b"[{\"title\": \"Gr\xfc\xdfe\"}]".into(), "not saved as Unicode"),
        (format!(r#"[{{"a": {}{}}}]"#, "[".repeat(50_000), "]".repeat(50_000)).into(), "damaged"),
        (declaring(9), "damaged"),
        (declaring(1 << 30), "too large"),
        (format!(r#"{{"mapping": [{}0]}}"#, "0,".repeat(4_000_000)).into(), "too large"),
    ];
    let desk = Desk::new();
    for (file, expected) in cases {
        let error = desk.import(file).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}, not {expected}");
    }
    let missing = import(&desk.store, &[desk.path("missing.zip")], |_| ControlFlow::Continue(()));
    assert!(matches!(missing, Err(Error::Read { .. })));
    assert_eq!(desk.store.chats().unwrap(), []);
}

#[test]
fn the_chats_before_a_cut_are_kept() {
    let (desk, json) = (Desk::new(), list(&["a", "b"]));
    assert!(matches!(desk.import(&json[..json.len() - 9]), Err(Error::Damaged { .. })));
    let whole = desk.import(json).unwrap();
    assert_eq!((whole.known, whole.new), (1, 1));
}

#[test]
fn progress_runs_to_the_end_and_can_stop_the_import() {
    let desk = Desk::new();
    let chats = Value::from_iter((0..6).map(|n| linear(&n.to_string(), &[user(&"🐝".repeat(25_000))])));
    let file = desk.path("conversations.json");
    fs::write(&file, chats.to_string()).unwrap();

    let stop = |progress: Progress| if progress.done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let stopped = import(&desk.store, &[&file], stop).unwrap();
    assert!((1..6).contains(&stopped.new), "{stopped:?}");

    let mut seen = Vec::new();
    let rest = import(&desk.store, &[&file], |progress| {
        seen.push(progress);
        ControlFlow::Continue(())
    });
    assert_eq!(rest.unwrap().new + stopped.new, 6);
    let total = fs::metadata(&file).unwrap().len();
    assert!(seen.is_sorted_by_key(|progress| progress.done) && seen.last() == Some(&Progress { done: total, total }));
}

#[test]
fn an_export_may_come_in_parts_and_in_zips_within_a_zip() {
    let part = |name: &str| packed(&[("conversations-000.json", list(&[name]))]);
    let outer = packed(&[
        ("A/Conversations_x-0001.zip", part("a")),
        ("A/Conversations_x-0002.zip", part("b")),
        ("A/Files_x.zip", vec![1]),
    ]);
    let manifest = json!({"total_files": 2, "data_files": [
        {"category": "conversations", "filename": "conversations-000.zip", "export_url": "https://example.org/1"},
        {"category": "projects", "filename": "projects-000.zip", "export_url": "https://example.org/2"},
    ]});
    let desk = Desk::new();
    let contents = [manifest.to_string().into_bytes(), zipped(&[("projects.json", "[]")]), outer, part("c")];
    let files = Vec::from_iter((0..contents.len()).map(|at| desk.path(&at.to_string())));
    files.iter().zip(contents).for_each(|(file, bytes)| fs::write(file, bytes).unwrap());

    let import = |files: &[PathBuf]| import(&desk.store, files, |_| ControlFlow::Continue(()));
    assert_eq!(
        import(&files[..2]),
        Err(Error::Manifest { path: files[0].clone(), zips: vec!["conversations-000.zip".into()] })
    );
    assert_eq!(import(&files).unwrap().new, 3);
}
