//! Private characters that carry through a converter what it would drop: page breaks, and raised, lowered or struck text.
//! Without the latter, 10³ would read as 103.

pub(super) const BREAK: char = '\u{10fff0}';
pub(super) const RAISED: Pair = ("\u{10fff1}", "\u{10fff2}");
pub(super) const LOWERED: Pair = ("\u{10fff3}", "\u{10fff4}");
pub(super) const STRUCK: Pair = ("\u{10fff5}", "\u{10fff6}");
pub(super) const NO_PAIR: Pair = ("", "");

pub(super) type Pair = (&'static str, &'static str);

/// With `<sup>`, `<sub>` and `<del>` in the place of their marks.
pub(super) fn spelled(markdown: &str) -> String {
    let spell = |text: String, ((open, close), tag): (Pair, &str)| {
        let joined = text.replace(&format!("{close}{open}"), "").replace(&format!("{open}{close}"), "");
        joined.replace(open, &format!("<{tag}>")).replace(close, &format!("</{tag}>"))
    };
    [(RAISED, "sup"), (LOWERED, "sub"), (STRUCK, "del")].into_iter().fold(markdown.to_owned(), spell)
}

/// The text between the breaks. A break in a table's row, which each of its cells may have, counts once.
pub(super) fn pages(markdown: &str) -> Vec<String> {
    let (mut pages, mut page) = (Vec::new(), String::new());
    let has_words = |text: &str| text.contains(char::is_alphanumeric);
    for line in markdown.split_inclusive('\n') {
        if !line.contains(BREAK) {
            page.push_str(line);
            continue;
        }
        if line.starts_with('|') {
            pages.push(std::mem::replace(&mut page, line.replace(BREAK, "")));
            continue;
        }
        // Markup that a line begins with belongs to the words after the break.
        let mut rest = String::new();
        for piece in line.split_inclusive(BREAK) {
            rest += piece.trim_end_matches(BREAK);
            if piece.ends_with(BREAK) {
                if rest.contains(char::is_alphabetic) {
                    page += &std::mem::take(&mut rest);
                }
                pages.push(std::mem::take(&mut page));
            }
        }
        if has_words(&rest) {
            page += &rest;
        }
    }
    pages.push(page);
    pages.into_iter().map(|page| page.trim().to_owned()).collect()
}
