use std::io::{Cursor, Write};

use super::*;

/// The columns `A` and `B`, as text and as numbers.
fn read(bytes: &[u8], hints: Hints) -> Result<Vec<(String, Option<f64>)>, String> {
    let table = Table::read(bytes, None, &["A", "B"])?;
    let (a, b) = (table.column("A")?, table.column("B")?.numbers(hints)?);
    Ok(b.values.into_iter().enumerate().map(|(row, value)| (a.text(row).into(), value)).collect())
}

#[track_caller]
fn check(bytes: impl AsRef<[u8]>, expected: &[(&str, f64)]) {
    let expected: Vec<_> = expected.iter().map(|(text, value)| (text.to_string(), Some(*value))).collect();
    assert_eq!(read(bytes.as_ref(), Hints::default()), Ok(expected));
}

#[track_caller]
fn check_refused(bytes: impl AsRef<[u8]>, phrase: &str) {
    let error = read(bytes.as_ref(), Hints::default()).unwrap_err();
    assert!(error.contains(phrase), "{error}");
}

fn workbook(sheets: &[&str]) -> Vec<u8> {
    let each = |entry: &dyn Fn(usize) -> String| (1..=sheets.len()).map(entry).collect::<String>();
    let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation =
        |id: &str, kind: &str, to: &str| format!(r#"<Relationship Id="{id}" Type="{schema}/{kind}" Target="{to}"/>"#);
    let names = each(&|n| format!(r#"<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>"#));
    let links = each(&|n| relation(&format!("r{n}"), "worksheet", &format!("worksheets/{n}.xml")));
    let styles =
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></styleSheet>"#;
    let mut files = vec![
        (
            "_rels/.rels".into(),
            format!("<Relationships>{}</Relationships>", relation("r", "officeDocument", "xl/workbook.xml")),
        ),
        ("xl/workbook.xml".into(), format!(r#"<workbook xmlns:r="{schema}"><sheets>{names}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ];
    for (n, rows) in (1..).zip(sheets) {
        files.push((format!("xl/worksheets/{n}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
    }
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn text_cell(place: &str, text: &str) -> String {
    format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#)
}

#[test]
fn delimiters_titles_and_encodings() {
    let expected = &[("Süd", 1.5), ("Nord", 1200.0)];
    check("A,B\nSüd,1.5\nNord,\"1,200\"", expected);
    check("\u{feff}sep=;\r\nA;B\r\nSüd;1,5\r\n;\r\nNord;1.200\r\nSumme:;1.201,5\r\n", expected);
    check("Report, final, 2024\rMade by: me\r\r a \t b \rSüd\t1,5\rNord\t1 200", expected);
    check(b"A|B\nS\xfcd|1.5\nNord|1'200", expected);
    let wide = "\u{feff}A\tB\nSüd\t1.5\nNord\t1200".encode_utf16();
    check(wide.flat_map(u16::to_le_bytes).collect::<Vec<_>>(), expected);
}

#[test]
fn a_row_with_a_stray_delimiter_is_skipped_aloud() {
    let table = Table::read(b"A,B\nx,1\n\ny,1,200\n", None, &["A", "B"]).unwrap();
    assert_eq!(table.notes, ["Skipped 1 row with more cells than the header (first: row 4)."]);
}

#[test]
fn numbers() {
    let good = [
        ("-$1,234.50", -1234.5),
        ("$-3", -3.0),
        ("1.234,5 €", 1234.5),
        ("CHF 1'234.50", 1234.5),
        ("(12)", -12.0),
        ("12-", -12.0),
        ("−0,125", -0.125),
        ("+12,5 %", 12.5),
        ("1,23,456", 123_456.0),
        ("1.5E-3", 0.0015),
        (".5", 0.5),
    ];
    for (text, value) in good {
        assert_eq!(number::Reading::of(text).value(), Some(value), "{text}");
    }
    for text in ["", "-", "5k", "1.2.3", "01.02.2024", "2024-01", "12 34", "--1", "inf", "NaN", "1e999", "e5", "€"] {
        assert_eq!(number::Reading::of(text).value(), None, "{text}");
    }
}

#[test]
fn an_unclear_decimal_mark_is_settled_by_the_table_or_asked_for() {
    check("A;B;C\nx;1.234;0,5", &[("x", 1234.0)]);
    check("A;B;C\nx;1.234;0.5", &[("x", 1.234)]);
    check_refused("A;B\nx;1.234", "(row 2, \"1.234\"). Set source.decimal_comma");
    let hints = Hints { decimal_comma: Some(true), ..Hints::default() };
    assert_eq!(read(b"A;B\nx;1.234", hints).unwrap()[0].1, Some(1234.0));
}

#[test]
fn dates() {
    let first = |cells: &str, day_first| {
        let table = Table::read(format!("A\n{cells}").as_bytes(), None, &["A"]).unwrap();
        Ok::<_, String>(table.column("A")?.dates(Hints { day_first, ..Hints::default() })?[0].map(|it| it.to_string()))
    };
    let march =
        ["2024-03-01", "2024/3/1", "2024-03", "1.3.24", "1-Mar-2024", "Mar 1, 2024", "März 2024", "3/1/24\n3/13/24"];
    for cells in march {
        assert_eq!(first(cells, None), Ok(Some("2024-03-01T00:00:00".into())), "{cells}");
    }
    for cells in ["2024-03-01T14:05:00.5Z", "01.03.2024 14:05", "01/03/2024 2:05 PM"] {
        assert_eq!(first(cells, Some(true)), Ok(Some("2024-03-01T14:05:00".into())), "{cells}");
    }
    for cells in ["2024", "2024.5", "31.02.2024", "Marketing 2024", "14:05"] {
        assert_eq!(first(cells, None), Ok(None), "{cells}");
    }
    assert!(first("01/03/2024", None).unwrap_err().contains("day_first"));
}

#[test]
fn a_workbook_yields_the_sheet_with_the_columns() {
    let cover = format!("<row>{}</row>", text_cell("A1", "Cover"));
    let (title, a, b) = (text_cell("A1", "Title"), text_cell("B3", "A"), text_cell("C3", "B"));
    let data = format!(
        r#"<row>{title}</row><row>{a}{b}</row>
           <row><c r="B900000" s="1"><v>45352</v></c><c r="C900000" s="2"><v>0.07</v></c></row>"#
    );
    let bytes = workbook(&[&cover, &data]);
    check(&bytes, &[("2024-03-01", 7.0)]);
    assert!(Table::read(&bytes, Some("S3"), &[]).err().unwrap().contains("\"S1\", \"S2\""));
}

#[test]
fn what_is_no_table_or_too_large_is_refused() {
    check_refused("", "empty");
    check_refused(b"\x89PNG\0\0\0\rIHDR", "neither");
    check_refused(b"PK\x03\x04 and no more", "cannot be read");
    check_refused("A,B,B\n1,2,3", "\"B (column 3)\"");
    check_refused(vec![b'x'; MAX_BYTES + 1], "too large");
    check_refused(format!("A,B\n1,2{}", ",3".repeat(MAX_COLUMNS)), "too large");
    check_refused(workbook(&[&format!("<row>{}</row>", text_cell("XFD1", "far"))]), "too large");

    let mut bomb = workbook(&[""]);
    let entry = bomb.array_windows().position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + 24..entry + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());
    check_refused(bomb, "unpacks to");
}
