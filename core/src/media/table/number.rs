//! Numbers as people write them: `1.234,50 €`, `$1,234.50`, `(12)`, `3 %`, `45,00 S`, `7:30`.

/// Longer ones come before their parts.
pub(super) const UNITS: &[&str] = &[
    "%", "‰", "US$", "R$", "$", "€", "£", "¥", "￥", "₹", "₽", "₩", "₺", "zł", "Kč", "kr", "EUR", "USD", "GBP", "CHF",
    "JPY", "CNY", "CAD", "AUD", "INR", "SEK", "NOK", "DKK", "PLN",
];
const MINUS: [char; 3] = ['-', '−', '–'];
/// After an amount on a statement, with the number of minus signs that each stands for.
const BOOKINGS: [(&str, usize); 4] = [(" S", 1), (" H", 0), (" DR", 1), (" CR", 0)];
/// What is written where there is no value. In any case.
const GAPS: &[&str] =
    &["", "-", "–", "—", ".", "..", "...", "…", "?", "null", "none", "nan", "na", "n/a", "#n/a", "k.a.", "k. a."];
/// The unit of a duration.
pub(crate) const HOURS: &str = "h";
const GROUP_MARKS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// What a text is worth with each decimal mark.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Reading {
    with_point: Option<f64>,
    with_comma: Option<f64>,
    pub unit: Option<&'static str>,
}

impl Reading {
    pub(crate) fn of(text: &str) -> Self {
        if let Some(reading) = Self::plain(text) {
            return reading;
        }
        if !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return Self::accounting_zero(text).unwrap_or_default();
        }
        let text = text.trim().trim_start_matches('\'');
        if text.contains(':') {
            let hours = hours(text);
            return Self { with_point: hours, with_comma: hours, unit: Some(HOURS) };
        }
        let booked = BOOKINGS.iter().find_map(|(mark, signs)| Some((text.strip_suffix(mark)?, *signs)));
        let ((mut rest, mut signs), mut unit) = (booked.unwrap_or((text, 0)), None);
        // Signs, brackets and units come in any order.
        for _ in 0..4 {
            let bracketed = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
            // In `12,-` the dash stands for the cents.
            if let Some(whole) =
                rest.strip_suffix(MINUS).and_then(|it| it.trim_end_matches(MINUS).strip_suffix([',', '.']))
            {
                rest = whole;
            } else if let Some(inner) = bracketed.or(rest.strip_prefix(MINUS)).or(rest.strip_suffix(MINUS)) {
                (rest, signs) = (inner.trim(), signs + 1);
            } else if rest.starts_with(|c: char| c.is_ascii_digit()) && rest.ends_with(|c: char| c.is_ascii_digit()) {
                break;
            } else if let Some((inner, found)) =
                UNITS.iter().find_map(|unit| Some((rest.strip_prefix(unit).or(rest.strip_suffix(unit))?, *unit)))
            {
                (rest, unit) = (inner.trim(), Some(found));
            } else {
                rest = rest.strip_prefix('+').unwrap_or(rest);
            }
        }
        let sign = [1.0, -1.0].get(signs);
        let value = |decimal, group| Some(unsigned(rest, decimal, group)? * sign?);
        Self { with_point: value('.', ','), with_comma: value(',', '.'), unit }
    }

    /// Digits with at most one mark, which cannot set off thousands. Most cells are so, and this is much faster.
    fn plain(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
        let (mut whole, mut mark) = (0_u64, None);
        for (at, byte) in digits.iter().enumerate().take(16) {
            match byte {
                b'0'..=b'9' => whole = whole * 10 + u64::from(byte - b'0'),
                b'.' | b',' if mark.is_none() => mark = Some((*byte, digits.len() - at - 1)),
                _ => return None,
            }
        }
        if !(1..=15).contains(&digits.len()) || matches!(mark, Some((_, 0 | 3))) {
            return None;
        }
        // Both are exact in a float, so their quotient is rounded once, as parsing would round it.
        let size = whole as f64 / 10_u64.pow(mark.map_or(0, |(_, decimals)| decimals as u32)) as f64;
        let value = Some(if text.starts_with('-') { -size } else { size });
        Some(match mark {
            None => Self { with_point: value, with_comma: value, unit: None },
            Some((b'.', _)) => Self { with_point: value, ..Self::default() },
            Some(_) => Self { with_comma: value, ..Self::default() },
        })
    }

    /// A spreadsheet's accounting format writes zero as a dash beside the currency. A dash alone may as well be a gap.
    fn accounting_zero(text: &str) -> Option<Self> {
        let (before, after) = text.split_once(MINUS)?;
        let (("", currency) | (currency, "")) = (before.trim(), after.trim()) else { return None };
        let unit = UNITS.iter().find(|unit| **unit == currency && !matches!(currency, "%" | "‰"))?;
        Some(Self { with_point: Some(0.0), with_comma: Some(0.0), unit: Some(unit) })
    }

    /// Of a number that is known to be written with a decimal point.
    pub(super) fn settled(self) -> Self {
        Self { with_comma: self.with_point, ..self }
    }

    pub(super) fn with_mark(self, has_comma: bool) -> Option<f64> {
        if has_comma { self.with_comma.or(self.with_point) } else { self.value() }
    }

    /// `None` if it could have either mark.
    pub(super) fn shows_comma(self) -> Option<bool> {
        (self.with_point.is_some() != self.with_comma.is_some()).then_some(self.with_comma.is_some())
    }

    /// With a decimal point, if it can be read so.
    pub(crate) fn value(self) -> Option<f64> {
        self.with_point.or(self.with_comma)
    }

    pub(super) fn is_ambiguous(self) -> bool {
        self.with_point.zip(self.with_comma).is_some_and(|(a, b)| a != b)
    }
}

fn unsigned(text: &str, decimal: char, group: char) -> Option<f64> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<_> = whole.split(|c| c == group || GROUP_MARKS.contains(&c)).collect();
    let is_well_grouped = match groups.as_slice() {
        // India groups by two, above the thousands.
        [first, middle @ .., last] => {
            matches!(first.len(), 1..=3)
                && !first.starts_with('0')
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
        }
        _ => true,
    };
    let is_digits = groups.iter().chain([&fraction]).all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
    let plain = (is_well_grouped && is_digits).then(|| format!("{}.{fraction}e{exponent}", groups.concat()))?;
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Of `h:mm` or `h:mm:ss`.
fn hours(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix(MINUS).map_or((1.0, text), |rest| (-1.0, rest));
    let mut fields = text.trim_end_matches([' ', 'h']).split(':');
    let sixtieths = |field: &str| field.parse::<u8>().ok().filter(|count| field.len() == 2 && *count < 60);
    let (hours, minutes) = (fields.next()?.parse::<u32>().ok()?, sixtieths(fields.next()?)?);
    let seconds = fields.next().map_or(Some(0), sixtieths)?;
    let total = f64::from(hours) + f64::from(minutes) / 60.0 + f64::from(seconds) / 3_600.0;
    fields.next().is_none().then_some(sign * total)
}

pub(crate) fn is_gap(text: &str) -> bool {
    GAPS.iter().any(|gap| text.eq_ignore_ascii_case(gap))
}

pub(super) fn is_year(text: &str) -> bool {
    text.len() == 4 && text.parse().is_ok_and(|year: u16| (1700..2200).contains(&year))
}

/// Digits that a number would change: a postcode with its leading zero, or more than a float holds.
pub(super) fn is_code(text: &str) -> bool {
    (text.len() > 15 || text.len() > 1 && text.starts_with('0')) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// In full, but without hundreds of zeros.
pub(crate) fn written(value: f64) -> String {
    if value == 0.0 || (1e-6..1e16).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// Without the noise that arithmetic leaves in a float's last digits.
pub(crate) fn tidy(value: f64) -> f64 {
    if value.fract() == 0.0 { value + 0.0 } else { format!("{value:.12e}").parse().unwrap_or(value) }
}
