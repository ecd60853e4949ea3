//! Charts. A model's [`Spec`] is resolved once into a [`Chart`], which holds the numbers and is drawn on demand.

mod draw;
mod edit;
mod export;
mod filter;
mod function;
mod histogram;
mod literal;
mod options;
mod quartiles;
mod source;
mod spec;
#[cfg(test)]
mod tests;
mod time;
mod words;

pub use draw::{Drawing, Spot};
pub(crate) use spec::{Reading, Spec};

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use self::spec::Text;
use self::words::Words;
use crate::base::language::Language;
use crate::chat::chart::{Chart, Data, Kind, Positions, Reason, Series, Skipped};
use crate::media::svg;
use crate::media::table::{Hints, Table, number, quoted};

const MAX_POINTS: usize = 100_000;
const MAX_BARS: usize = 10_000;
const MAX_SERIES: usize = 24;
/// Boxes, and the rows of a heat map, need no colour each.
const MAX_UNCOLORED_SERIES: usize = 100;
/// Leaves room for stacking values and rounding an axis outwards.
const MAX_MAGNITUDE: f64 = 1e300;
const MIN_MAGNITUDE: f64 = 1e-250;
/// In characters, of a title, name or label.
const MAX_TEXT: usize = 200;
const PNG_SCALE: f32 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Theme {
    /// On white, as charts are saved.
    Light,
    Dark,
}

impl Chart {
    /// `open` reads a shared or attached table. An error tells the model what to do differently. Blocks.
    pub(crate) fn new(
        spec: &Spec,
        usual_language: Language,
        open: impl Fn(&str, &Hints) -> Result<Arc<Table>, String>,
        stop: &CancellationToken,
    ) -> Result<Self, String> {
        let (asked_language, mut unused) = (Text::given(&spec.language), spec.unknown());
        if let Some(other) = asked_language.filter(|name| Language::named(name).is_none()) {
            unused.push(format!("the language {}, since there are only en and de", quoted(other)));
        }
        let words = Words(Some(asked_language.and_then(Language::named).unwrap_or(usual_language)));
        let kind = if literal::is_binned_already(spec) { Kind::Bar } else { spec.kind };
        let mut data = match spec.given_source() {
            Some(source) => source::read(spec.kind, source, words, |hints| open(&source.file, hints), stop)?,
            None if kind == Kind::Function => function::sample(spec)?,
            None => literal::read(kind, spec, words)?,
        };
        if matches!(kind, Kind::Pie | Kind::Donut) && data.values().all(|value| value <= 0.0) {
            data.series.iter_mut().flat_map(|series| series.values.iter_mut().flatten()).for_each(|it| *it = it.abs());
            data.notes.push("All values are negative, so their sizes are shown.".into());
        }
        data.check(kind)?;
        match kind {
            Kind::Histogram => data = histogram::count(data, spec.bins, words)?,
            Kind::Box => data = quartiles::boxes(data),
            _ if kind != spec.kind => {
                data.notes.push("The labels were taken as bins, and the values as their counts.".into())
            }
            _ => {}
        }

        let mut chart = Self { kind, language: words.0, data, ..Self::default() };
        unused.extend(chart.apply(spec)?);
        chart.data.check(kind)?;
        if !unused.is_empty() {
            chart.data.notes.push(format!("Not used, as unknown or unfit for this chart: {}.", unused.join("; ")));
        }
        Ok(chart)
    }

    /// Stacked bars of the app's own numbers, with one value for each label in each series.
    pub fn bars(title: &str, labels: Vec<String>, series: &[(String, Vec<usize>)], horizontal: bool) -> Self {
        let values = |counts: &[usize]| counts.iter().map(|count| Some(*count as f64)).collect();
        let series = series.iter().map(|(name, counts)| Series::new(name, values(counts))).collect();
        let x = Positions::Names(labels.iter().map(|label| one_line(label)).collect());
        let data = Data { x, series, ..Data::default() };
        Self { kind: Kind::Bar, title: one_line(title), stacked: true, horizontal, data, ..Self::default() }
    }

    /// Empty if the model gave none.
    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    /// On white, at twice the size. Blocks.
    pub(crate) fn png(&self) -> Result<Vec<u8>, svg::Error> {
        svg::png(&self.svg(Theme::Light), PNG_SCALE)
    }
}

impl Data {
    fn values(&self) -> impl Iterator<Item = f64> {
        self.series.iter().flat_map(|series| series.values.iter().flatten().copied())
    }

    fn is_whole(&self) -> bool {
        self.values().all(|value| value.fract() == 0.0)
    }

    fn check(&self, kind: Kind) -> Result<(), String> {
        let positions = if let Positions::Numbers(numbers) = &self.x { numbers.as_slice() } else { &[] };
        let is_round = matches!(kind, Kind::Pie | Kind::Donut);
        let problem = if self.values().next().is_none() {
            "There is no number to draw."
        } else if self.values().chain(positions.iter().copied()).any(|it| it.is_nan() || it.abs() > MAX_MAGNITUDE) {
            "A number is beyond 1e300. Use a larger unit, or logarithms."
        } else if (0.0f64.next_up()..MIN_MAGNITUDE).contains(&extent(self.values().map(f64::abs)).1) {
            "All numbers are below 1e-250. Use a smaller unit, or logarithms."
        } else if matches!(kind, Kind::Bar | Kind::Heatmap) && self.values().count() > MAX_BARS {
            &format!("There are more than {MAX_BARS} bars or cells. Use a line, a histogram or source.top.")
        } else if kind == Kind::Bubble && (self.sizes.is_empty() || self.sizes.iter().any(|size| *size < 0.0)) {
            "Bubbles need sizes that are not negative, from source.size or each series' sizes."
        } else if is_round && self.series.len() > 1 {
            "A pie or donut shows one series. Use stacked bars, or one chart for each series."
        } else if is_round && (self.values().any(|it| it < 0.0) || self.values().all(|it| it == 0.0)) {
            "A pie or donut cannot mix negative and positive values, or show only zeros. Filter by sign, or use bars."
        } else {
            return Ok(());
        };
        Err([problem.into()].into_iter().chain(self.remarks()).collect::<Vec<_>>().join(" "))
    }

    /// For the model.
    fn remarks(&self) -> impl Iterator<Item = String> {
        self.notes.iter().cloned().chain(self.skipped.iter().map(Skipped::to_string))
    }
}

impl Skipped {
    /// For what has no first row to show.
    fn some(reason: Reason, count: usize) -> Option<Self> {
        (count > 0).then(|| Self { reason, count, first_row: 0, cell: String::new() })
    }
}

impl Default for Positions {
    fn default() -> Self {
        Self::Names(Vec::new())
    }
}

impl Positions {
    fn texts(&self) -> Vec<String> {
        match self {
            Self::Names(labels) | Self::Steps(labels) => labels.clone(),
            Self::Numbers(numbers) => numbers.iter().copied().map(number::written).collect(),
            Self::Times(times) => time::texts(times),
        }
    }
}

impl Series {
    fn new(name: &str, values: Vec<Option<f64>>) -> Self {
        Self { name: one_line(name), values, ..Self::default() }
    }

    /// Each value with the index of its position.
    fn points(&self) -> impl Iterator<Item = (usize, f64)> {
        (self.start..).zip(&self.values).filter_map(|(index, value)| Some((index, (*value)?)))
    }
}

fn check_size(kind: Kind, series: usize, points: usize) -> Result<(), String> {
    let most_series = if matches!(kind, Kind::Box | Kind::Heatmap) { MAX_UNCOLORED_SERIES } else { MAX_SERIES };
    if series > most_series {
        Err(format!("There are more than {most_series} series. Filter them, or group by something coarser."))
    } else if points > MAX_POINTS {
        Err(format!("There are more than {MAX_POINTS} points. Filter them, or aggregate them, as by source.period."))
    } else {
        Ok(())
    }
}

/// The least and the greatest, or zeros if there is none.
fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// Short, and free of the characters that XML forbids.
fn one_line(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let words = text.split(is_gap).filter(|word| !word.is_empty());
    let mut letters = words.flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let kept: String = letters.by_ref().take(MAX_TEXT).collect();
    if letters.next().is_some() { kept + "…" } else { kept }
}
