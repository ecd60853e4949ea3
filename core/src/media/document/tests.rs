mod formats;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn from_text(bytes: &[u8]) -> Result<Extracted, Error> {
    Ok(convert(bytes, &Format::of("a.txt", bytes)?)?.extracted)
}

fn pdf_of(pages: &[&str]) -> Extracted {
    Extracted::new(Kind::Pdf, pages.iter().map(|&page| page.into()).collect())
}

#[test]
fn text_is_read_as_people_save_it() {
    let text = "Müller;Größe;Straße;München;für die Bücher\r\n";
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.into(),
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    ] {
        assert_eq!(from_text(&bytes), Ok(Extracted::new(Kind::Text, vec![text.into()])));
    }
}

#[test]
fn odd_text_is_still_text() {
    let log = format!("{}\0", "a line of a log\n".repeat(10));
    for text in ["", "\x1b[31mred\x1b[0m", "one\x0ctwo\x1a", "A PDF begins with %PDF-1.7", &log] {
        assert_eq!(from_text(text.as_bytes()).unwrap().pages.concat(), text);
    }
}

#[test]
fn other_files_are_refused() {
    let mut noise = vec![0; 1000];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    for bytes in [&noise[..], b"PK\x03\x04\x14\0\x06\0", &vec![0; MAX_TEXT_BYTES + 1]] {
        assert_eq!(from_text(bytes), Err(Error::NotText));
    }
    assert_eq!(from_text(&vec![b'a'; MAX_TEXT_BYTES + 1]), Err(Error::TooLarge));
}

#[test]
fn pages_end_with_a_line_or_else_a_word() {
    for (piece, end) in [("two words\n", "\n"), ("two words\r\n", "\r\n"), ("two words\r", "\r"), ("single ", " ")] {
        let pages = from_text(piece.repeat(1000).as_bytes()).unwrap().pages;
        assert!(pages.len() > 1 && pages.iter().all(|page| page.ends_with(end)), "{piece:?}");
    }
}

#[test]
fn blank_pages_are_no_text() {
    assert!(!pdf_of(&[]).has_text() && !pdf_of(&["", " \n"]).has_text() && pdf_of(&["", "x"]).has_text());
}

#[test]
fn an_excerpt_is_whole_pages() {
    let pdf = pdf_of(&["one", "", "three"]);
    let text = Extracted::new(Kind::Text, vec!["one\n".into(), "two\n".into()]);
    for (document, max_bytes, expected, pages_shown) in [
        (&pdf, 99, "[Page 1]\none\n\n[Page 2 has no text]\n\n[Page 3]\nthree\n\n", 3),
        (&pdf, 31, "[Page 1]\none\n\n", 1),
        (&pdf, 13, "", 0),
        (&text, 8, "one\ntwo\n", 2),
        (&text, 7, "one\n", 1),
    ] {
        assert_eq!(document.excerpt(max_bytes), Excerpt { text: expected.into(), pages_shown });
    }
}

#[test]
fn reading_says_how_to_go_on() {
    let document = pdf_of(&["one", "two", &"ä".repeat(99), "four"]);
    for ((first, last, max_bytes), expected) in [
        ((1, 2, 28), Ok("[Page 1]\none\n\n[Page 2]\ntwo\n\n")),
        ((4, usize::MAX, 99), Ok("[Page 4]\nfour\n\n")),
        ((2, 4, 99), Ok("[Page 2]\ntwo\n\n[No more fits. Read on from page 3 of 4.]")),
        ((3, 4, 81), Ok("[Page 3]\nää\n[The rest of page 3 does not fit. Search to find a passage in it.]")),
        ((0, 1, 99), Err("There is no page 0. Pages count from 1, and the document has 4.")),
        ((5, 5, 99), Err("There is no page 5. Pages count from 1, and the document has 4.")),
        ((2, 1, 99), Err("The last page (1) must not come before the first (2).")),
    ] {
        assert_eq!(document.read(first, last, max_bytes), expected.map(Into::into).map_err(Into::into));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_survives_paging_and_reading(
        runs in prop::collection::vec(("[aİẞ語😀 \r\n]{1,4}", 1..900_usize), 1..6),
        max_bytes in 100..9000_usize,
    ) {
        let text: String = runs.iter().map(|(piece, count)| piece.repeat(*count)).collect();
        let document = from_text(text.as_bytes()).unwrap();
        prop_assert_eq!(&document.pages.concat(), &text);
        prop_assert!(document.pages.iter().all(|page| (1..=TEXT_PAGE_BYTES).contains(&page.len())));
        prop_assert!(document.read(1, 9, max_bytes).unwrap().len() <= max_bytes);

    }
}
