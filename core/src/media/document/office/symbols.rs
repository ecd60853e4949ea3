//! Fonts that put other signs in the place of letters, so that `µg` is stored as `mg`.

/// Adobe's Symbol encoding, from 0x20 and from 0xA0.
const SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ 〉∫",
];
/// Those that forms and lists use.
const WINGDINGS: [(u8, char); 13] = [
    (0x4a, '☺'),
    (0x4c, '☹'),
    (0x6f, '☐'),
    (0x71, '☐'),
    (0x78, '☒'),
    (0xa7, '▪'),
    (0xa8, '☐'),
    (0xdf, '←'),
    (0xe0, '→'),
    (0xfb, '✗'),
    (0xfc, '✓'),
    (0xfd, '☒'),
    (0xfe, '☑'),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Font {
    #[default]
    Letters,
    Symbol,
    Wingdings,
}

impl Font {
    pub(super) fn named(name: &str) -> Self {
        match name.trim() {
            "Symbol" => Self::Symbol,
            "Wingdings" => Self::Wingdings,
            _ => Self::Letters,
        }
    }

    /// Word also stores such a font's codes from U+F000 on. A sign that we do not know is not passed off as a letter.
    pub(super) fn shown(self, stored: char) -> char {
        let code = match u32::from(stored) {
            code @ (0x21..=0xff | 0xf020..=0xf0ff) => code as u8,
            _ => return stored,
        };
        let shown = match (self, code) {
            (Self::Letters, _) => Some(stored),
            (Self::Symbol, ..0xa0) => SYMBOL[0].chars().nth(usize::from(code - 0x20)),
            (Self::Symbol, _) => SYMBOL[1].chars().nth(usize::from(code - 0xa0)),
            (Self::Wingdings, _) => WINGDINGS.iter().find(|(known, _)| *known == code).map(|(_, sign)| *sign),
        };
        shown.unwrap_or(char::REPLACEMENT_CHARACTER)
    }
}
