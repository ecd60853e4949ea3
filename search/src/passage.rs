//! Cuts a text into pieces that are short enough to have one meaning.

use std::ops::Range;

const MOST_BYTES: usize = 900;
/// The best place to cut first.
const BREAKS: [&str; 7] = ["\n\n", ".\n", ".\r\n", ". ", "。", "\n", " "];

/// In order, with only white space between them.
pub fn passages(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(|letter: char| !letter.is_whitespace())?;
        at = text.floor_char_boundary(start + MOST_BYTES);
        if at < text.len() {
            let earliest = text.floor_char_boundary(start + MOST_BYTES / 2);
            let cut = BREAKS.iter().find_map(|mark| Some(earliest + text[earliest..at].rfind(mark)? + mark.len()));
            at = cut.unwrap_or(at);
        }
        Some(start..start + text[start..at].trim_end().len())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]
        #[test]
        fn nothing_is_lost_and_no_passage_is_long(text in "[a猫。. \n]{0,3000}") {
            let pieces = Vec::from_iter(passages(&text).map(|range| &text[range]));
            prop_assert!(pieces.iter().all(|piece| (1..=MOST_BYTES).contains(&piece.len())));
            prop_assert_eq!(pieces.concat().replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
        }
    }

    #[test]
    fn a_sentence_stays_whole() {
        let text = "Bees dance to tell\nwhere the flowers are. ".repeat(50);
        assert!(passages(&text).all(|range| text[range].ends_with("are.")));
    }
}
