//! Numbers as a chart shows them. Thousands are set off by a thin space, which no language takes for a decimal mark.

const SUFFIXES: [(i32, &str); 3] = [(12, "T"), (9, "B"), (6, "M")];

/// One way of writing for numbers that stand side by side.
pub(crate) struct Numerals {
    /// The power of ten that the suffix stands for.
    shift: i32,
    suffix: String,
    decimals: usize,
    is_grouped: bool,
}

impl Numerals {
    /// For multiples of `step` up to `largest`.
    pub(crate) fn for_ticks(largest: f64, step: f64) -> Self {
        let (magnitude, precision) = (exponent(largest), exponent(step));
        let (shift, suffix) = match SUFFIXES.iter().find(|(shift, _)| magnitude >= *shift) {
            _ if !(-4..15).contains(&magnitude) => (magnitude, format!("e{magnitude}")),
            Some((shift, suffix)) if precision >= shift - 2 => (*shift, (*suffix).into()),
            _ => (0, String::new()),
        };
        Self { shift, suffix, decimals: (shift - precision).max(0) as usize, is_grouped: magnitude - shift >= 4 }
    }

    pub(crate) fn write(&self, value: f64) -> String {
        if value == 0.0 {
            return "0".into();
        }
        // `format!` alone would round 2.5 to the even 2.
        let scale = 10f64.powi(self.decimals as i32);
        let digits = format!("{:.*}", self.decimals, (value.abs() / 10f64.powi(self.shift) * scale).round() / scale);
        let mut written = format!("{digits}{}", self.suffix.replace('-', "−"));
        if self.is_grouped {
            for place in (1..digits.find('.').unwrap_or(digits.len())).rev().skip(2).step_by(3) {
                written.insert(place, '\u{202f}');
            }
        }
        if value < 0.0 { format!("−{written}") } else { written }
    }
}

/// Each to about four digits, or whole below a million, and with like decimals where their sizes are alike.
pub(crate) fn values(values: &[f64]) -> Vec<String> {
    let own: Vec<_> = values.iter().map(|value| for_value(*value)).collect();
    let is_grouped = own.iter().any(|numerals| numerals.is_grouped);
    let alike = |numerals: &Numerals| {
        let peers = own.iter().filter(|other| other.shift == numerals.shift).map(|other| other.decimals);
        let decimals = peers.max().filter(|most| *most <= 2).unwrap_or(numerals.decimals);
        Numerals { decimals, is_grouped, suffix: numerals.suffix.clone(), ..*numerals }
    };
    values.iter().zip(&own).map(|(value, numerals)| alike(numerals).write(*value)).collect()
}

/// Each with only the decimals that it needs, and all with their thousands set off alike.
pub(crate) fn apart(values: &[f64]) -> Vec<String> {
    let is_grouped = values.iter().any(|value| for_value(*value).is_grouped);
    values.iter().map(|value| Numerals { is_grouped, ..for_value(*value) }.write(*value)).collect()
}

fn for_value(value: f64) -> Numerals {
    let magnitude = exponent(value);
    let digits = if (0..6).contains(&magnitude) { 4 } else { 3 };
    let mut numerals = Numerals::for_ticks(value.abs(), 10f64.powi(magnitude + 1 - digits));
    let written = format!("{:.*}", numerals.decimals, value / 10f64.powi(numerals.shift));
    numerals.decimals = written.split_once('.').map_or(0, |(_, decimals)| decimals.trim_end_matches('0').len());
    numerals
}

/// The power of ten of the first digit.
fn exponent(value: f64) -> i32 {
    if value == 0.0 { 0 } else { ((value.abs().log10() + 1e-9).floor() as i32).max(-300) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_half_is_rounded_up() {
        assert_eq!(super::values(&[1160.5, -2160.5]), ["1161", "−2161"]);
    }
}
