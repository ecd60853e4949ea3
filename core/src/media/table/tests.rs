use std::io::{Cursor, Write};

use super::*;

/// The columns `A` and `B` without the totals, as text and as numbers.
fn read(bytes: &[u8], hints: Hints) -> Result<Vec<(String, Option<f64>)>, String> {
    let table = Table::read(bytes, &hints)?;
    let (a, b) = (table.column("A")?, table.column("B")?);
    let rows = table.view("").0.rows;
    b.doubt.clone().map_or(Ok(rows.iter().map(|row| (a.text(*row).into(), b.value(*row))).collect()), Err)
}

/// The result and all that is said about it, or the error.
fn ask(bytes: impl AsRef<[u8]>, sql: &str) -> String {
    let answer =
        match Table::read(bytes.as_ref(), &Hints::default()).and_then(|table| table.query(sql, &Default::default())) {
            Ok(answer) => answer,
            Err(error) => return format!("Error: {error}"),
        };
    let remarks = answer.notes.iter().cloned().chain(answer.skipped.iter().map(ToString::to_string));
    Vec::from_iter(answer.table.lines("|").chain(remarks)).join("\n") + "\n"
}

#[track_caller]
fn check_answer(bytes: impl AsRef<[u8]>, sql: &str, phrases: &[&str]) {
    let said = ask(bytes, sql);
    assert!(phrases.iter().all(|phrase| said.contains(phrase)), "{said}");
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
    merged_workbook(sheets, "")
}

fn merged_workbook(sheets: &[&str], merged: &str) -> Vec<u8> {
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
        files.push((
            format!("xl/worksheets/{n}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>"),
        ));
    }
    zipped(files)
}

fn zipped(files: Vec<(String, String)>) -> Vec<u8> {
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
    check_answer(
        "A,B\nx,1\n\ny,1,200\nz,2\n",
        "select sum(B) from t",
        &["\n3\n", "more cells than the header (first: row 4"],
    );
    check_refused("A,B\nx,1\n\"y,2\nz,3\n", "row 3 is never closed");
    check_refused("A;B\nx;1,0\n\"y;2,0\nz;3,0\nw;4,0\n", "row 3 is never closed");
}

#[test]
fn a_header_is_found_joined_or_known_to_be_missing() {
    let cases = [
        ("03.05.2024;Bäcker;-4,50\n09.05.2024;Miete;-800,00\n", "column1|column2|column3\n2024-05-03|Bäcker|-4.5\n"),
        (
            "Konto:;1234\nSaldo:;5,00\n\nTag;Wer;Betrag\n13.05.2024;Kino;12,00 S\n",
            "Tag|Wer|Betrag\n2024-05-13|Kino|-12\n",
        ),
        ("Town,People,\n,men,women\nAsh,10,12\nElm,3,4\n", "Town|People men|People women\nAsh|10|12\n"),
        (
            "Town,2023,,2024,\n,in,out,in,out\nAsh,1,2,3,4\nElm,5,6,7,8\n",
            "Town|2023 in|2023 out|2024 in|2024 out\nAsh|",
        ),
        ("Land,2019,2020\nChad,4,5\nPeru,6,7\n", "Land|2019|2020\nChad|4|5\n"),
        ("Betrag\n1,5\n2,25\n", "Betrag\n1.5\n2.25\n"),
        ("A,B\nx,1\nA,B\ny,2\n\nSource: us\n", "A|B\nx|1\ny|2\nSkipped"),
        (r#"{"rows": [{"a": "x", "b": {"c": 1.125}}, {"a": "y"}]}"#, "a|b.c\nx|1.125\ny|\n"),
        ("{\"a\": 1}\n{\"a\": 2}\n", "a\n1\n2\n"),
    ];
    for (text, expected) in cases {
        check_answer(text, "select * from t", &[expected]);
    }
}

#[test]
fn labels_stay_as_they_were_written() {
    let text = "Zip,Season,Card,Time\n01067,2009/10,1234567890123456789,7:30\n10115,2010/11,2,30:00\n";
    check_answer(text, "select * from t", &["01067|2009/10|1234567890123456789|7.5\n10115|2010/11|2|30\n"]);
    check_answer("Monat;N\n01.2024;5\n10.2020;7", "select Monat from t", &["2024-01-01\n2020-10-01"]);
    check_answer("Ort;N\nMÜNCHEN;5", "select lower(Ort) from t", &["münchen"]);
    check_answer(
        "Born,Share\n15.03.68,7%\n20.07.72,0.08",
        "select * from t",
        &["century is a guess", "mixes percentages"],
    );
    let sizes = "Size,N\n1,1\n2,1\n3,1\n4,1\n5+,1\n";
    check_answer(
        sizes,
        "select avg(Size) from t",
        &["\n2.5\n", "\"Size\" is not a number (first: row 6, \"5+\")", "Size (text)"],
    );
}

#[test]
fn a_row_is_a_total_only_if_other_rows_add_up_to_it() {
    let cases = [
        ("T,S,N\nAsh,m,10\nAsh,f,5\nAsh,Total,15\nElm,m,1\nElm,f,2\nElm,Total,3\nTotal,Total,18", 18, "Skipped 3 rows"),
        (
            "E,Y,N\nAll kinds,1990,3\nAll kinds,1991,7\nFire,1990,1\nFire,1991,3\nFlood,1990,2\nFlood,1991,4",
            10,
            "Skipped 2 rows",
        ),
        ("W,N\nAll Saints,4\nMill,5\nPark,6\nGesamt,15", 15, "Skipped 1 row"),
        ("W,N\na,4\nb,5\n,9", 9, "Skipped 1 row"),
        ("Payee,N\nBaker,4\nTotal,60\nKiosk,2", 66, "Kept 1 row called a total"),
        ("P;N\nA;10\nB;20\nZwischensumme;30\nC;5\nD;7\nZwischensumme;12\nGesamtbetrag;42", 42, "Skipped 3 rows"),
        ("W,N\nA,10\nB,20\nC,5\nTotal,35\nAverage,11.67", 35, "Skipped 2 rows"),
        ("W,N\nA,10\nB,20\nAll Saints,30\nD,41", 101, ""),
        ("L;N\nWest;30\nHE;10\nBY;20\nOst;12\nSN;5\nTH;7\nBund;42", 126, "may hold subtotals"),
        ("City,N\nA,300\nB,100\n\nCity,Area\nA,8\nB,3", 400, "3 rows of another table"),
        ("Land,N\nWorld,12\na,3\nb,4\nc,5", 24, "equals the sum of all others"),
    ];
    for (text, sum, remark) in cases {
        check_answer(text, "select sum(N) from t", &[&format!("\n{sum}\n"), remark]);
    }
    check_answer(cases[0].0, "select 'Total', sum(N) from t", &["\nTotal|18\n"]);
    check_answer(cases[0].0, "select N from t where S = 'Total' and T = 'Ash'", &["N\n15\n"]);
}

#[test]
fn a_merged_label_covers_its_rows_and_a_merged_amount_counts_once() {
    let number = |place: &str, value: u8| format!(r#"<c r="{place}"><v>{value}</v></c>"#);
    let rows = [
        [text_cell("A1", "A"), text_cell("B1", "B"), text_cell("C1", "C")].concat(),
        [text_cell("A2", "North"), number("B2", 1), number("C2", 5)].concat(),
        number("B3", 2),
    ];
    let merged = r#"<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="C2:C3"/></mergeCells>"#;
    let book = merged_workbook(&[&rows.map(|row| format!("<row>{row}</row>")).concat()], merged);
    check_answer(book, "select A, sum(B), sum(C) from t group by A", &["\nNorth|3|5\n"]);

    let word = |text: &str, more: &str| {
        format!(r#"<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>"#)
    };
    let share = r#"<table:table-cell office:value-type="percentage" office:value="0.07"/>"#;
    let rows = [
        word("A", "") + &word("B", ""),
        word("North", r#"table:number-rows-spanned="2""#) + share,
        format!("<table:covered-table-cell/>{share}"),
    ];
    let rows = rows.map(|row| format!("<table:table-row>{row}</table:table-row>")).concat();
    let files = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml", "<manifest:manifest/>".into()),
        (
            "content.xml",
            format!(
                r#"<office:document-content><table:table table:name="S">{rows}</table:table></office:document-content>"#
            ),
        ),
    ];
    check(zipped(files.map(|(name, text)| (name.into(), text)).into()), &[("North", 7.0), ("North", 7.0)]);

    let saved_as_text = "A,B\nNorth,1\n,2\nSouth,4";
    check_answer(saved_as_text, "select A from t", &["set fill_down"]);
    assert_eq!(read(saved_as_text.as_bytes(), Hints { fill_down: true, ..Hints::default() }).unwrap()[1].0, "North");
}

#[test]
fn a_query_groups_divides_and_sorts_as_people_expect() {
    let text = "Day,Who,In,Out\n2024-02-01,b,7,2\n2023-01-05,a,1,2\n2024-03-01,,4,\n2024-01-09,a,3,4\n";
    check_answer(text, r#"select Who, sum("In") / sum(Out) from t group by Who"#, &["\na|0.6666666666667\nb|3.5\n"]);
    check_answer(
        text,
        r#"select median("In"), sqrt(max(Out)) from t where strftime('%Y', Day) = '2024'"#,
        &["\n4|2\n"],
    );
    check_answer(text, "select Day from t order by Who, Day", &["2024-03-01\n2023-01-05\n2024-01-09\n2024-02-01\n"]);
    check_answer(text, r#"select "Woh" from t"#, &["Error", "no such column", "\"Who\""]);
}

#[test]
fn a_query_can_only_read_and_has_limits() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("x.db").display().to_string();
    let endless = "with recursive n(x) as (select 1 union all select x + 1 from n)";
    let cases = [
        (format!("attach '{file}' as x"), "Only one SELECT"),
        (format!("vacuum into '{file}'"), "Only one SELECT"),
        ("pragma temp_store = file".into(), "Only one SELECT"),
        ("select 1; select 2".into(), "Only one SELECT"),
        ("create table u(a)".into(), "Only one SELECT"),
        ("select load_extension('x')".into(), "not authorized"),
        ("select zeroblob(1e9)".into(), "too long"),
        (format!("{endless} select count(*) from n"), "seconds"),
        (format!("{endless} select x from n"), "Error"),
    ];
    for (sql, phrase) in cases {
        check_answer("a,b\nx,2", &sql, &["Error", phrase]);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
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
        ("12,- €", 12.0),
        ("-12,–", -12.0),
        ("1.200,50 S", -1200.5),
        ("45.10 CR", 45.1),
        ("-1:15", -1.25),
        (" $-   ", 0.0),
        (" -   € ", 0.0),
        ("CHF –", 0.0),
    ];
    for (text, value) in good {
        assert_eq!(number::Reading::of(text).value(), Some(value), "{text}");
    }
    for text in
        ["", "-", "5k", "1.2.3", "01.02.2024", "2024-01", "12 34", "--1", "inf", "NaN", "1e999", "e5", "€", "-%", "$-€"]
    {
        assert_eq!(number::Reading::of(text).value(), None, "{text}");
    }
}

#[test]
fn an_unclear_decimal_mark_is_settled_by_the_table_or_asked_for() {
    check("A;B;C\nx;1.234;0,5", &[("x", 1234.0)]);
    check("A;B;C\nx;1.234;0.5", &[("x", 1.234)]);
    check_refused("A;B\nx;1.234", "(row 2, \"1.234\"). Set decimal_comma");
    let hints = Hints { decimal_comma: Some(true), ..Hints::default() };
    assert_eq!(read(b"A;B\nx;1.234", hints).unwrap()[0].1, Some(1234.0));
}

#[test]
fn dates() {
    let first = |cells: &str, day_first| {
        let table = Table::read(format!("A\tB\n{cells}\tx").as_bytes(), &Hints { day_first, ..Hints::default() })?;
        let column = table.column("A")?;
        let first = column.value(0).filter(|_| column.is_temporal()).map(|it| date::civil(it).to_string());
        column.doubt.clone().map_or(Ok(first), Err)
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
    assert!(
        Table::read(&bytes, &Hints { sheet: Some("S3".into()), ..Hints::default() })
            .err()
            .unwrap()
            .contains("\"S1\", \"S2\"")
    );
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
    check_refused(bomb, "MB unpacked");
}

#[test]
fn labels_that_are_one_number_can_be_told_apart() {
    let outline = "Section,Pages\n1.1,3\n1.2,4\n1.10,5";
    check_answer(outline, "select Pages from t where Section = 1.1", &["1.1 and 1.10", "Section (text)"]);
    check_answer(outline, r#"select Pages from t where "Section (text)" = '1.10'"#, &["Pages\n5\n"]);
}

#[test]
fn a_column_of_debits_and_credits_is_pointed_out_unless_the_amounts_have_signs() {
    let sum = "select sum(Betrag) from t";
    check_answer("Text;Betrag;S/H\nMiete;700,00;S\nLohn;2100,00;H", sum, &[r#""S/H" seems to tell debits"#]);
    assert_eq!(ask("Text;Betrag;S/H\nMiete;-700,00;S\nLohn;2100,00;H", sum), "sum(Betrag)\n1400\n");
}

#[test]
fn like_ignores_the_case_of_every_letter() {
    let found = |pattern: &str| {
        let sql = format!("select count(*) n from t where A like '{pattern}'");
        ask("A,B\nÄRZTE Köln,1\nArzt,2\n,7", &sql).lines().nth(1).unwrap().to_owned()
    };
    assert_eq!(
        ["ärzte%", "%KÖLN", "_rzt%", "%z%l_", "arz", "%", "arzt%t"].map(found),
        ["1", "1", "2", "1", "0", "2", "0"]
    );
}

#[test]
fn sorted_rows_keep_their_texts_and_blanks() {
    let table = "A,B,C\nb,1,x\n,2,y\na,,\nb,4,z";
    assert!(ask(table, "select A, B, C from t order by A, B").starts_with("A|B|C\n|2|y\na||\nb|1|x\nb|4|z\n"));
}

#[test]
fn a_stop_ends_a_query() {
    let (table, stop) =
        (Table::read(b"A,B\nx,1", &Hints::default()).unwrap(), tokio_util::sync::CancellationToken::new());
    stop.cancel();
    let endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n";
    assert_eq!(table.query(endless, &stop).err().unwrap(), "The user stopped the query.");
}

#[test]
fn subtotals_as_german_excel_names_them_are_left_out() {
    let sales = "Region;Ware;Umsatz\nNord;A;10\nNord;B;20\nNord Ergebnis;;30\nSüd;A;5\nSüd;B;7\nSüd Ergebnis;;12\nGesamtergebnis;;42";
    check_answer(sales, "select sum(Umsatz) from t", &["\n42\n"]);
}

#[test]
fn pounds_in_a_legacy_encoding_and_compact_dates_are_read() {
    check(
        b"A,B\nRent,\xa3800.00\nPay,\"\xa32,500.00\"\nShop,\xa350.00",
        &[("Rent", 800.0), ("Pay", 2500.0), ("Shop", 50.0)],
    );
    check_answer("Day,B\n20240131,1\n20240201,2", "select max(Day) from t", &["2024-02-01"]);
}

#[test]
fn what_would_spoil_a_sum_is_said() {
    let times = "A,B\n2024-01-02 10:00,1\n2024-01-31 18:00,2";
    for (table, condition, said) in [
        ("A,B\nRent,$1.2M\nPay,$900K", "", r#"Error: "B" is text (row 2"#),
        (
            "A;B\n02.01.2024;25\n15.01.2024;1\n15.02.2024;5\nKontostand;356",
            "",
            r#"no date in 1 row (first: row 5, "Kontostand")"#,
        ),
        ("A;B\n01.01.2024;1\n01.02.2024;2", "where A >= '01.02.2024'", "as YYYY-MM-DD"),
        (times, "where A between '2024-01-01' and '2024-01-31'", "miss the last day"),
        ("A,B\nEUR,-10\nJPY,-5000", "", r#""A" mixes "EUR", "JPY""#),
        ("A,B\nx,1.5\ny,-999\nz,2.5", "", "-999 may stand for a missing value"),
    ] {
        check_answer(table, &format!("select sum(B) from t {condition}"), &[said]);
    }
    assert_eq!(ask(times, "select sum(B) from t where date(A) <= '2024-01-31'"), "sum(B)\n3\n");
}
