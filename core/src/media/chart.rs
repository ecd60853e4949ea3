//! Charts. A model's [`Spec`] is resolved once into a [`Chart`], which holds the numbers and is drawn on demand.

mod draw;
mod export;
mod filter;
mod function;
mod histogram;
mod literal;
mod source;
mod spec;
#[cfg(test)]
mod tests;
mod time;

use crate::media::svg;

pub(crate) use spec::Spec;

use crate::chat::chart::{Chart, Data, Kind, Positions, Series};

const MAX_POINTS: usize = 100_000;
const MAX_BARS: usize = 10_000;
const MAX_SERIES: usize = 24;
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
    /// `open` gives the bytes of a shared or attached file. An error tells the model what to do differently. Blocks.
    pub(crate) fn new(spec: Spec, open: impl Fn(&str) -> Result<Vec<u8>, String>) -> Result<Self, String> {
        let kind = if literal::is_binned_already(&spec) { Kind::Bar } else { spec.kind };
        // Some models fill in every argument, with blanks.
        let mut data = match spec.source.as_ref().filter(|source| !source.file.is_empty()) {
            _ if kind == Kind::Function => function::sample(&spec)?,
            Some(source) => source::read(spec.kind, source, &open(&source.file)?)?,
            None => literal::read(kind, &spec)?,
        };
        data.check(kind)?;
        if kind == Kind::Histogram {
            data = histogram::count(data, spec.bins)?;
        } else if kind != spec.kind {
            data.notes.push("The labels were taken as bins, and the values as their counts.".into());
        }
        for (title, given) in [(&mut data.x_title, &spec.x_title), (&mut data.y_title, &spec.y_title)] {
            *title = one_line(given.as_ref().filter(|given| !given.is_empty()).unwrap_or(title));
        }
        Ok(Self {
            kind,
            title: one_line(spec.title.as_deref().unwrap_or_default()),
            stacked: spec.stacked == Some(true) && matches!(kind, Kind::Bar | Kind::Area | Kind::Histogram),
            horizontal: spec.horizontal == Some(true) && kind == Kind::Bar,
            data,
        })
    }

    /// Stacked bars of the app's own numbers, with one value for each label in each series.
    pub fn bars(title: &str, labels: Vec<String>, series: &[(String, Vec<usize>)], horizontal: bool) -> Self {
        let values = |counts: &[usize]| counts.iter().map(|count| Some(*count as f64)).collect();
        let series = series.iter().map(|(name, counts)| Series::new(name, values(counts))).collect();
        let x = Positions::Names(labels.iter().map(|label| one_line(label)).collect());
        let data = Data { x, series, ..Data::default() };
        Self { kind: Kind::Bar, title: one_line(title), stacked: true, horizontal, data }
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
        } else if kind == Kind::Bar && self.values().count() > MAX_BARS {
            &format!("There are more than {MAX_BARS} bars. Use a line, a histogram or source.top.")
        } else if is_round && self.series.len() > 1 {
            "A pie or donut shows one series. Use stacked bars, or one chart for each series."
        } else if is_round && (self.values().any(|it| it < 0.0) || self.values().all(|it| it == 0.0)) {
            "A pie or donut cannot show negative values, or only zeros. Use a bar chart."
        } else {
            return Ok(());
        };
        Err([&[problem.into()], self.notes.as_slice()].concat().join(" "))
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
            Self::Numbers(numbers) => numbers.iter().copied().map(export::number).collect(),
            Self::Times(times) => time::texts(times),
        }
    }
}

impl Series {
    fn new(name: &str, values: Vec<Option<f64>>) -> Self {
        Self { name: one_line(name), start: 0, values }
    }

    /// Each value with the index of its position.
    fn points(&self) -> impl Iterator<Item = (usize, f64)> {
        (self.start..).zip(&self.values).filter_map(|(index, value)| Some((index, (*value)?)))
    }
}

fn check_size(series: usize, points: usize) -> Result<(), String> {
    if series > MAX_SERIES {
        Err(format!("There are more than {MAX_SERIES} series. Filter them, or group by something coarser."))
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
