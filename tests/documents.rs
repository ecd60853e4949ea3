//! Documents through the built program, and so through the reader process.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::json;

use crate::support::{Reply, Site};

const PAGE: &str = "<html><body><p>Plums are <b>ripe</b>.</p></body></html>";

pub(crate) fn word(paragraphs: impl Iterator<Item = String>) -> Vec<u8> {
    let body = String::from_iter(paragraphs.map(|text| format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")));
    let space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    write!(zip, r#"<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>"#).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_document_is_converted_wherever_it_comes_from_and_text_stays_raw_for_the_file_tools() {
    let read = |path: &str| Reply::call("local_read_file", json!({ "path": path }));
    let overwrite = Reply::call("local_write_file", json!({ "path": "a.docx", "content": "Gone" }));
    let site = Site::new([read("a.docx"), read("a.html"), overwrite, Reply::say("Done.")]);
    let (shared, document) = (site.share(""), word(["Quinces".into()].into_iter()));
    fs::write(shared.with_file_name("a.docx"), &document)
        .and(fs::write(shared.with_file_name("a.html"), PAGE))
        .unwrap();
    let results = site.ask(&["Go."]).joined("tool_result");
    assert!(results.contains("\nQuinces") && results.contains(PAGE), "{results}");
    assert_eq!(fs::read(shared.with_file_name("a.docx")).unwrap(), document);

    site.provider.script([Reply::say("Done.")]);
    site.ask(&["See @a.docx", "--attach", shared.with_file_name("a.html").to_str().unwrap()]);
    let sent = site.provider.last_sent();
    assert!(sent.contains("Quinces") && sent.contains("Plums are **ripe**."), "{sent}");
}

#[cfg(unix)]
#[test]
fn a_command_reads_the_attachments_and_cannot_change_them() {
    let command = r#"cd "$ATTACHMENTS"; echo changed > "my crop.csv"; cat *"#;
    let site = Site::new([Reply::call("run_script", json!({ "command": command })), Reply::say("Done.")]);
    site.share("");
    fs::write(site.path("my crop.csv"), "quince,4711\n").unwrap();
    let said = site.ask(&["Go.", "--attach", site.path("my crop.csv").to_str().unwrap()]).joined("tool_result");
    assert!(said.contains("quince,4711") || waggle_core::shell::Sandbox::probe().is_none(), "{said}");
}
