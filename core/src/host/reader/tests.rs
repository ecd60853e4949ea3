//! These tests run real processes. The test binary plays the reader, so they need libpdfium in the build folder:
//! `packaging/get-pdfium target/debug`.

use std::path::PathBuf;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs};

use tempfile::TempDir;

use super::*;
use crate::base::path::Real;
use crate::media::document::{MAX_PAGES, find_library};
use crate::media::picture;

const READER: &str = r#"export READER_ORDER="$2"
    exec "$(dirname "$0")/tests" host::reader::tests::role --exact --ignored --nocapture"#;
const A4: &str = "/MediaBox [0 0 595 842]";

#[test]
#[ignore = "the body of the processes that other tests start"]
fn role() {
    let Some(order) = env::var_os("READER_ORDER") else { return };
    // Ends the line that the test harness has begun.
    println!();
    serve([order].into_iter());
    process::exit(0);
}

/// A script in the place of Waggle's executable.
struct Program {
    path: PathBuf,
    _folder: TempDir,
}

impl Program {
    fn new(script: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::os::unix::fs::symlink(env::current_exe().unwrap(), folder.path().join("tests")).unwrap();
        // Written by another process: a file that a sibling test's fork has open for writing cannot be run.
        let write = r#"printf '#!/bin/sh\n%s' "$0" > waggle; chmod +x waggle"#;
        assert!(Command::new("sh").args(["-c", write, script]).current_dir(&folder).status().unwrap().success());
        Self { path: folder.path().join("waggle"), _folder: folder }
    }

    fn read(&self, bytes: &[u8], limits: Limits) -> Result<Converted, Error> {
        Reader { program: &self.path, limits, sandbox: None }.read(bytes, Format::of("", bytes)?)
    }
}

/// Each page is its attributes and its content. PDFium rebuilds the cross-reference table, which is left out.
fn pdf(pages: &[(&str, &str)], catalog: &str, trailer: &str) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|index| format!("{} 0 R ", 3 + 2 * index)).collect();
    let font = "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>";
    let mut objects = vec![
        format!("<< /Type /Catalog /Pages 2 0 R {catalog} >>"),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} {font} >>", pages.len()),
    ];
    for (attributes, content) in pages {
        objects.push(format!("<< /Type /Page /Parent 2 0 R /Contents {} 0 R {attributes} >>", objects.len() + 2));
        objects.push(format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()));
    }
    let body: String =
        (1..).zip(objects).map(|(number, object)| format!("{number} 0 obj\n{object}\nendobj\n")).collect();
    format!("%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n").into_bytes()
}

fn lines(x: u32, y: u32, lines: &[&str]) -> String {
    let shown: String = lines.iter().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT /F 12 Tf 14 TL {x} {y} Td {shown}ET")
}

#[track_caller]
fn check(bytes: &[u8], expected: Result<&[&str], Error>) {
    let pages = Program::new(READER).read(bytes, LIMITS).map(|converted| converted.extracted.pages);
    assert_eq!(pages, expected.map(|pages| pages.iter().map(ToString::to_string).collect()));
}

#[test]
fn text_comes_page_by_page() {
    let pages = [
        (A4, &*lines(50, 800, &["Bees make", "honey."])),
        (A4, ""),
        (A4, &lines(50, 800, &["Bees hiber-", "nate."])),
        ("/MediaBox [0 0 595 842] /Rotate 90", &lines(50, 800, &["Turned"])),
        ("/MediaBox [1000 1000 1595 1842]", &lines(1050, 1800, &["Shifted"])),
    ];
    let (file, expected) = (pdf(&pages, "", ""), ["Bees make\nhoney.", "", "Bees hibernate.", "Turned", "Shifted"]);
    check(&file, Ok(&expected));
    check(&[b"\xef\xbb\xbf\r\n", &file[..]].concat(), Ok(&expected));
}

#[test]
fn an_unreadable_pdf_says_why() {
    let hash = "ab".repeat(32);
    let locked = format!("/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{hash}> /U <{hash}> >>");
    check(&pdf(&[(A4, "")], "", &locked), Err(Error::Password));
    check(b"%PDF-1.7 and nothing more", Err(Error::Damaged));
    check(&pdf(&[], "", ""), Err(Error::Damaged));
    check(&pdf(&vec![(A4, ""); MAX_PAGES + 1], "", ""), Err(Error::TooLarge));

    let mut huge = vec![0; MAX_BYTES + 1];
    huge[..5].copy_from_slice(b"%PDF-");
    check(&huge, Err(Error::TooLarge));
}

#[test]
fn pages_become_pictures() {
    let file = pdf(&[("/MediaBox [0 0 10 200]", "1 0 0 rg 0 100 10 100 re f"), ("/MediaBox [0 0 200 10]", "")], "", "");
    let program = Program::new(READER);
    let pictures = program.read(&file, LIMITS).unwrap().scans;
    assert_eq!(Vec::from_iter(pictures.iter().map(|page| (page.width, page.height))), [(100, 2000), (2000, 100)]);
    let pixels = picture::read(&pictures[0].data).unwrap();
    assert_eq!((pixels.colors().first(), pixels.colors().last()), (Some(&[255, 0, 0, 255]), Some(&[255; 4])));
}

#[test]
fn a_reader_in_trouble_ends_alone() {
    let slow = pdf(&[(A4, &*lines(50, 800, &["Bees make honey."; 50])); 500], "", "");
    let (patient, roomy) = (Duration::from_secs(60), u64::MAX);
    for (script, time, memory_bytes, expected) in [
        ("kill -KILL $$", patient, roomy, Error::Damaged),
        ("exec sleep 600", Duration::from_millis(50), roomy, Error::Timeout),
        (READER, patient, 1000, Error::TooLarge),
    ] {
        assert_eq!(Program::new(script).read(&slow, Limits { time, memory_bytes }), Err(expected));
    }
    assert!(matches!(read(&slow, Format::Pdf, Path::new("/nowhere/waggle")), Err(Error::Reader(_))));
}

#[test]
fn the_library_is_found_from_the_program() {
    for (program, folder, is_found) in [
        ("release/waggle", "release", true),
        ("debug/deps/tests", "debug", true),
        ("usr/bin/waggle", "usr/lib/waggle", true),
        ("Contents/MacOS/waggle", "Contents/Frameworks", true),
        ("tmp/unpacked/waggle", "tmp", false),
    ] {
        let temporary = TempDir::new().unwrap();
        let root = temporary.path().real().unwrap();
        let library = root.join(folder).join(format!("libpdfium{}", env::consts::DLL_SUFFIX));
        for file in [&root.join(program), &library] {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        std::os::unix::fs::symlink(root.join(program), root.join("link")).unwrap();
        assert_eq!(find_library(&root.join("link")), is_found.then_some(library), "{program}");
    }
}

#[test]
fn what_was_entered_in_a_form_is_read() {
    let fields = [
        "/FT /Tx /T (Name) /V (Maja)",
        "/FT /Tx /T (Empty)",
        "/FT /Btn /T (Flies) /V /Yes /AS /Yes /AP << /N << /Yes 4 0 R >> >>",
        "/FT /Btn /T (Stings) /V /Off /AS /Off /AP << /N << /Yes 4 0 R >> >>",
    ];
    let widget = |(number, field)| format!("{number} 0 obj << /Subtype /Widget /Rect [5 5 9 9] {field} >> endobj\n");
    let (widgets, references) = (String::from_iter((5..).zip(fields).map(widget)), "[5 0 R 6 0 R 7 0 R 8 0 R]");
    let page = (&*format!("{A4} /Annots {references}"), &*lines(50, 800, &["Census"]));
    let file = String::from_utf8(pdf(&[page], &format!("/AcroForm << /Fields {references} >>"), "")).unwrap();
    let expected = "Census\n[Form field Name] Maja\n[Form field Flies] checked";
    check(file.replace("trailer", &(widgets + "trailer")).as_bytes(), Ok(&[expected]));
}

#[test]
fn a_table_keeps_its_columns_and_comments_are_read() {
    let cells = [
        (50, 700, "Text"),
        (200, 700, "Out"),
        (300, 700, "In"),
        (50, 686, "Rent"),
        (200, 686, "700"),
        (50, 672, "for May"),
        (50, 658, "Pay"),
        (300, 658, "2100"),
    ];
    let content = [lines(50, 800, &["Statement"])].into_iter().chain(cells.map(|(x, y, text)| lines(x, y, &[text])));
    let notes = "/Annots [<< /Subtype /Text /Rect [5 5 9 9] /T (Bank) /Contents (Check this) >>]";
    let expected = "Statement\n| Text | Out | In |\n| Rent | 700 |  |\n| for May |  |  |\n| Pay |  | 2100 |\n[Comment by Bank] Check this";
    check(&pdf(&[(&format!("{A4} {notes}"), &Vec::from_iter(content).join("\n"))], "", ""), Ok(&[expected]));
}

#[test]
fn raised_text_is_marked_and_loose_prose_is_no_table() {
    let raised = "BT /F 12 Tf 50 700 Td (10) Tj /F 8 Tf 4 Ts (3) Tj /F 12 Tf 0 Ts ( kg) Tj ET";
    let loose = "BT /F 12 Tf 14 TL 3 Tw 50 700 Td [(It is so.) -1100 (And it is so again)] TJ T* [(And it is so again.) -1100 (It is so)] TJ ET";
    check(
        &pdf(&[(A4, raised), (A4, loose)], "", ""),
        Ok(&["10<sup>3</sup> kg", "It is so. And it is so again\nAnd it is so again. It is so"]),
    );
}

#[test]
fn a_sandboxed_program_reads_its_library_and_none_of_the_users_files() {
    let folder = TempDir::new().unwrap();
    let [library, secret] = ["library", "secret"].map(|name| folder.path().join(name));
    for sandbox in Sandbox::ALL.into_iter().filter(|sandbox| sandbox.is_available()) {
        let private = PrivateFolder::create().unwrap();
        fs::write(&library, "open").and(fs::write(&secret, "hush")).unwrap();
        let mut command = sandbox.around(Path::new("/bin/sh"), Some(library.clone()), private.path()).unwrap();
        let output = command.args(["-c", r#"/bin/cat "$0" "$1""#]).args([&library, &secret]).output().unwrap();
        assert_eq!(output.stdout, b"open", "{sandbox:?}");
    }
}
