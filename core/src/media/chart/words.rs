//! A chart's own words, numbers and dates, in its language.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

use crate::base::language::Language;

type Bundle = FluentBundle<FluentResource>;

static ENGLISH: LazyLock<Bundle> = LazyLock::new(|| bundle(include_str!("../../../../i18n/en/chart.ftl")));
static GERMAN: LazyLock<Bundle> = LazyLock::new(|| bundle(include_str!("../../../../i18n/de/chart.ftl")));

const CURRENCY_SIGNS: [&str; 7] = ["$", "€", "£", "¥", "₹", "US$", "R$"];

/// Without a language, numbers and dates stay as they are.
#[derive(Clone, Copy)]
pub(super) struct Words(pub Option<Language>);

fn bundle(source: &str) -> Bundle {
    let mut bundle = Bundle::new_concurrent(Vec::new());
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(FluentResource::try_new(source.into()).unwrap_or_else(|(readable, _)| readable));
    bundle
}

impl Words {
    pub(super) fn get(self, id: &str) -> String {
        self.with(id, &[])
    }

    pub(super) fn with(self, id: &str, arguments: &[(&str, &str)]) -> String {
        let bundle = if self.0 == Some(Language::German) { &GERMAN } else { &ENGLISH };
        let Some(pattern) = bundle.get_message(id).and_then(|message| message.value()) else { return id.into() };
        let arguments = FluentArgs::from_iter(arguments.iter().copied());
        bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned()
    }

    /// Of a numeral with a decimal point, thin spaces, and perhaps M, B or T.
    pub(super) fn number(self, numeral: &str, unit: &str) -> String {
        let (sign, mut number) = numeral.strip_prefix('−').map_or(("", numeral.to_owned()), |rest| ("−", rest.into()));
        if self.0.is_some() {
            number = number.replace('.', &self.get("decimal-mark")).replace('\u{202f}', &self.get("group-mark"));
            for (letter, word) in [('M', "million"), ('B', "billion"), ('T', "trillion")] {
                if let Some(digits) = number.strip_suffix(letter) {
                    number = self.with(word, &[("number", digits)]);
                    break;
                }
            }
        }
        let with_unit = match unit {
            "" => number,
            "%" => self.with("percent", &[("number", &number)]),
            _ if CURRENCY_SIGNS.contains(&unit) => self.with("currency", &[("number", &number), ("symbol", unit)]),
            _ => format!("{number}\u{a0}{unit}"),
        };
        format!("{sign}{with_unit}")
    }

    /// Of `2024-03-01`, `2024-03` or `2024 Q1`. Any other text stays.
    pub(super) fn date(self, text: &str) -> String {
        let month = |number: &str| {
            let index = number.parse::<usize>().ok().filter(|_| number.len() == 2)?.checked_sub(1)?;
            self.get("months").split(' ').nth(index).map(String::from)
        };
        let fields = Vec::from_iter(text.split(['-', ' ']));
        match fields[..] {
            [year, ..] if self.0.is_none() || year.len() != 4 || year.parse::<u16>().is_err() => text.into(),
            [year, quarter @ ("Q1" | "Q2" | "Q3" | "Q4")] => {
                self.with("quarter", &[("year", year), ("quarter", &quarter[1..])])
            }
            [year, number] if let Some(month) = month(number) => {
                self.with("month", &[("year", year), ("month", &month)])
            }
            [year, number, day] if let Some(month) = month(number) => {
                self.with("day", &[("year", year), ("month", &month), ("day", day.trim_start_matches('0'))])
            }
            _ => text.into(),
        }
    }
}
