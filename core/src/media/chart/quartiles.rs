//! Sums each series of raw values up as a box. Its whiskers reach the last values within 1.5 times its height.

use super::{Data, Positions, Series};
use crate::media::table::number::tidy;

const PARTS: [&str; 5] = ["Min", "Q1", "Median", "Q3", "Max"];
const REACH: f64 = 1.5;

pub(super) fn boxes(mut data: Data) -> Data {
    let (mut names, mut parts) = (Vec::new(), PARTS.map(|name| Series::new(name, Vec::new())));
    for series in &data.series {
        let mut values = Vec::from_iter(series.values.iter().flatten().copied());
        if values.is_empty() {
            continue;
        }
        values.sort_by(f64::total_cmp);
        let [low, median, high] = [0.25, 0.5, 0.75].map(|share| quantile(&values, share));
        let reach = tidy(low - REACH * (high - low))..=tidy(high + REACH * (high - low));
        let (within, mut beyond): (Vec<_>, Vec<_>) = values.into_iter().partition(|value| reach.contains(value));
        let whiskers = (within.first().unwrap_or(&low).min(low), within.last().unwrap_or(&high).max(high));
        for (part, value) in parts.iter_mut().zip([whiskers.0, low, median, high, whiskers.1]) {
            part.values.push(Some(value));
        }
        beyond.dedup();
        data.outliers.extend(beyond.into_iter().map(|value| (names.len(), value)));
        names.push(series.name.clone());
    }
    if !data.outliers.is_empty() {
        data.notes.push("Min and Max are the whiskers. Values beyond 1.5 times a box's height are dots.".into());
    }
    let is_dated = names.iter().all(|name| name.starts_with(|first: char| first.is_ascii_digit()));
    Data { x: if is_dated { Positions::Steps(names) } else { Positions::Names(names) }, series: parts.into(), ..data }
}

/// Between the two nearest values, as spreadsheets and pandas have it.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = (sorted.len() - 1) as f64 * share;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    tidy(below + (above - below) * place.fract())
}
