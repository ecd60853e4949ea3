use std::io::{Cursor, Write};

use serde_json::json;

use crate::media::document::*;

const OFFICE: &str = "http://schemas.openxmlformats.org";

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Extracted, Error> {
    Ok(convert(bytes.as_ref(), &Format::of(name, bytes.as_ref())?)?.extracted)
}

#[track_caller]
fn check(name: &str, bytes: impl AsRef<[u8]>, phrases: &[&str]) {
    let text = read(name, bytes).unwrap().read(1, usize::MAX, usize::MAX).unwrap();
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn word(body: &str, pages: usize) -> Vec<u8> {
    let part = |root: &str, content: &str| {
        format!(r#"<w:{root} xmlns:w="{OFFICE}/wordprocessingml/2006/main">{content}</w:{root}>"#)
    };
    let comment =
        r#"<w:comment w:id="3" w:author="Q &amp; A"><w:p><w:r><w:t>Too &lt;high</w:t></w:r></w:p></w:comment>"#;
    zipped(&[
        ("word/document.xml", &part("document", &format!("<w:body>{body}</w:body>"))),
        ("word/comments.xml", &part("comments", comment)),
        (
            "word/footnotes.xml",
            &part("footnotes", r#"<w:footnote w:id="2"><w:p><w:r><w:t>In May.</w:t></w:r></w:p></w:footnote>"#),
        ),
        ("docProps/app.xml", &format!("<Properties><Pages>{pages}</Pages></Properties>")),
    ])
}

fn open_document(kind: &str, styles: &str, body: &str) -> Vec<u8> {
    let spaces = [
        ("office", "office"),
        ("text", "text"),
        ("style", "style"),
        ("draw", "drawing"),
        ("presentation", "presentation"),
    ];
    let spaces = spaces
        .map(|(prefix, name)| format!(r#"xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0""#))
        .join(" ");
    let content = format!(
        "<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>\
         <office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    );
    let statistic = r#"<meta meta:page-count="2"/>"#;
    zipped(&[
        ("mimetype", &format!("application/vnd.oasis.opendocument.{kind}")),
        ("content.xml", &content),
        ("meta.xml", statistic),
    ])
}

#[test]
fn a_word_file_keeps_its_pages_notes_comments_and_raised_text() {
    let body = r#"<w:p><w:r><w:t>10</w:t></w:r><w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t></w:r>
        <w:r><w:t> plums</w:t></w:r><w:r><w:footnoteReference w:id="2"/></w:r><w:r><w:commentReference w:id="3"/></w:r></w:p>
        <w:p><w:r><w:lastRenderedPageBreak/><w:t>Pears</w:t></w:r></w:p>"#;
    check(
        "a",
        word(body, 2),
        &["[Page 1]\n10<sup>3</sup>", "Comment by Q & A: Too", "[^1]: In May.\n\n[Page 2]\nPears"],
    );
    // Breaks that do not come to the file's own count give no page numbers.
    let unsure = read("a", word(body, 3)).unwrap();
    assert_eq!((unsure.kind, unsure.whole().contains("\nPears")), (Kind::Parts, true));
}

#[test]
fn slides_keep_their_numbers_past_an_empty_one() {
    let spaces = format!(
        r#"xmlns:p="{OFFICE}/presentationml/2006/main" xmlns:a="{OFFICE}/drawingml/2006/main" xmlns:r="{OFFICE}/officeDocument/2006/relationships""#
    );
    let slide = |shapes: &str| format!("<p:sld {spaces}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>");
    let link = |n| {
        format!(
            r#"<Relationship Id="r{n}" Type="{OFFICE}/officeDocument/2006/relationships/slide" Target="slides/{n}.xml"/>"#
        )
    };
    let deck = zipped(&[
        (
            "ppt/presentation.xml",
            &format!(
                r#"<p:presentation {spaces}><p:sldIdLst><p:sldId r:id="r2"/><p:sldId r:id="r1"/></p:sldIdLst></p:presentation>"#
            ),
        ),
        (
            "ppt/_rels/presentation.xml.rels",
            &format!(
                r#"<Relationships xmlns="{OFFICE}/package/2006/relationships">{}{}</Relationships>"#,
                link(1),
                link(2)
            ),
        ),
        ("ppt/slides/1.xml", &slide("<p:sp><p:txBody><a:p><a:r><a:t>Plums</a:t></a:r></a:p></p:txBody></p:sp>")),
        ("ppt/slides/2.xml", &slide("")),
    ]);
    let expected = ["[Slide 1 has no text]\n\n[Slide 2]\nPlums"];
    check("a", deck, &expected);
    let pages = "<draw:page></draw:page><draw:page><draw:frame><draw:text-box><text:p>Plums</text:p></draw:text-box></draw:frame></draw:page>";
    check("a", open_document("presentation", "", pages), &expected);
}

#[test]
fn open_document_text_and_rtf_keep_raised_text() {
    let lowered = r#"<style:style style:name="T1" style:family="text"><style:text-properties style:text-position="sub 58%"/></style:style>"#;
    let body = r#"<text:p>CO<text:span text:style-name="T1">2</text:span><office:annotation><text:p>Sure?</text:p></office:annotation></text:p>
        <text:soft-page-break/><text:p>Pears</text:p>"#;
    check("a", open_document("text", lowered, body), &["CO<sub>2</sub> (Comment: Sure?)", "[Page 2]\nPears"]);
    check("a", r"{\rtf1\ansi 10{\super 3} m{\super\b0 2}\par}", &["10<sup>3</sup> m<sup>2</sup>"]);
}

#[test]
fn symbols_and_entries_in_forms_are_read_and_hidden_text_is_not() {
    let field = |data: &str| {
        format!(
            r#"<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>
        <w:r><w:instrText>FORM</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>"#
        )
    };
    let ticked = field(r#"<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>"#);
    let chosen =
        field(r#"<w:ddList><w:result w:val="1"/><w:listEntry w:val="No"/><w:listEntry w:val="Yes"/></w:ddList>"#);
    let body = format!(
        r#"<w:p><w:r><w:t>10</w:t><w:noBreakHyphen/><w:t>20</w:t><w:sym w:font="Symbol" w:char="F0B1"/><w:t>2</w:t></w:r>
        <w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>m</w:t></w:r><w:r><w:t>g</w:t></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r>{ticked}{chosen}</w:p>"#
    );
    check("a", word(&body, 1), &["10-20±2µg☒Yes"]);
    let rtf = r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f3\fcharset2 Symbol;}}\f0 {\deleted 4}5{\f3 \'b1}2 {\f3 m}g{\v secret} CO\sub 2\nosupersub .\par}";
    check("a", rtf, &["5±2 µg CO<sub>2</sub>."]);
    assert_eq!(read("a", &rtf[..rtf.len() - 4]), Err(Error::Damaged));
}

#[test]
fn a_thread_keeps_its_replies_and_struck_text_is_marked() {
    let post =
        format!("<article><p>{}</p></article>", "Plums grow well in heavy soil, and want some lime. ".repeat(20));
    let reply = r#"<div class="comments"><div>That costs <del>9</del> 7 a tree, as <a href="/shop">they</a> told me only last week.</div></div>"#;
    let article = |body: &str| {
        let page = format!(
            "<html><body><header><p>{}</p></header>{body}</body></html>",
            "Subscribe to our letter. ".repeat(3)
        );
        convert(page.as_bytes(), &Format::Article("https://a.test/t/1".parse().unwrap())).unwrap().extracted.whole()
    };
    let thread = article(&format!("{post}{reply}"));
    assert!(thread.contains("<del>9</del> 7 a tree, as [they](https://a.test/shop)"), "{thread}");
    assert!(!thread.contains("Subscribe") && !article(&post).contains("Subscribe"));
}

#[test]
fn a_saved_page_keeps_its_tables_and_formulas() {
    let page = r#"<!DOCTYPE html><title>Crop</title><script>track()</script><nav>Home</nav><p>10<sup>3</sup> <math alttext="x^2"><mi>x</mi></math>
        <img src="data:image/png;base64,AAAA" alt="A tree"></p><table><tr><td>Year</td><td colspan=2>Crop</td></tr>
        <tr><td rowspan=2>2024</td><td>Plum</td><td>1</td></tr><tr><td>Pear</td><td>2</td></tr></table>"#;
    check("a.html", page, &["# Crop\n\n10<sup>3</sup> `$x^2$` (Picture: A tree)", "| 2024 | Pear | 2 |"]);
    assert!(!["track", "Home", "AAAA"].iter().any(|noise| read("a.html", page).unwrap().whole().contains(noise)));
    assert_eq!(read("a.txt", page).unwrap().whole(), page);
}

#[test]
fn a_mail_comes_with_its_attachments() {
    let mail = "From: Shop <shop@a.test>\r\nSubject: =?ISO-8859-1?Q?Gr=FC=DFe?=\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
        --b\r\nContent-Transfer-Encoding: base64\r\n\r\nUGx1bXM=\r\n\
        --b\r\nContent-Disposition: attachment; filename=bill.csv\r\n\r\nsum,12\r\n--b--\r\n";
    check("a.eml", mail, &["# Grüße", "From: Shop <shop@a.test>", "Plums", "in \"Attachment: bill.csv\"]", "sum,12"]);
}

#[test]
fn a_notebook_has_its_outputs_but_not_their_pictures() {
    let outputs = json!([{"text": ["2\n"]}, {"data": {"image/png": "AAAA"}}, {"ename": "KeyError", "evalue": "x"}]);
    let cells = json!([{"cell_type": "markdown", "source": "# Sums"}, {"cell_type": "code", "source": ["1 + ", "1"], "outputs": outputs}]);
    let notebook = json!({"metadata": {"language_info": {"name": "python"}}, "cells": cells}).to_string();
    check("a.ipynb", notebook, &["```python\n1 + 1\n```", "Output:\n```\n2\n```", "A picture", "KeyError: x"]);
}

#[test]
fn parts_know_their_headings() {
    let markdown = format!("# One\n{}\n## Deep\n```\n# code\n```\n# Two\nEnd", "word ".repeat(900));
    let parts = parts::cut(&markdown);
    assert_eq!(parts.pages.concat(), markdown);
    assert_eq!(parts.headings[parts.headings.len() - 3..], ["One", "One › Deep", "Two"]);
}

#[test]
fn each_page_of_a_tiff_is_a_picture() {
    let mut tiff = b"II*\0\x0a\0\0\0\xff\xff".to_vec();
    for (width, next) in [(1_u16, 100_u32), (2, 0)] {
        let tags = [(256_u16, width), (257, 1), (258, 8), (262, 1), (273, 8), (278, 1), (279, width)];
        tiff.extend([7, 0]);
        tiff.extend(tags.into_iter().flat_map(|(tag, value)| [tag, 3, 1, 0, value, 0]).flat_map(u16::to_le_bytes));
        tiff.extend(next.to_le_bytes());
    }
    let scans = convert(&tiff, &Format::of("fax", &tiff).unwrap()).unwrap().scans;
    assert_eq!(Vec::from_iter(scans.iter().map(|scan| scan.width)), [1, 2]);
}

#[test]
fn what_cannot_be_read_is_named() {
    let (file, photo) = (word("", 1), b"\0\0\0\x18ftypheic\0\0\0\0mif1heic".to_vec());
    for (name, bytes, expected) in [
        ("a.docx", file[..file.len() / 2].to_vec(), Error::Damaged),
        ("a.docx", Vec::new(), Error::Damaged),
        ("a.pages", zipped(&[("Index/Document.iwa", "x")]), Error::Format("PAGES".into())),
        ("a.jpg", photo, Error::Format("HEIF".into())),
    ] {
        assert_eq!(read(name, bytes), Err(expected), "{name}");
    }
}
