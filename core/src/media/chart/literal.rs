//! Data that the model typed out.

use super::spec::{List, Spec, Text};
use super::words::Words;
use super::{Data, Positions, Series, check_size, one_line};
use crate::chat::chart::Kind;
use crate::media::table::{counted, date, number, quoted};

pub(crate) fn read(kind: Kind, spec: &Spec, words: Words) -> Result<Data, String> {
    let (given, labels) = (List::items(&spec.series), List::items(&spec.labels));
    let longest = given.iter().map(|series| series.values.0.len()).max();
    let longest = longest.ok_or("Give the data as series: [{name, values}], or name a table in source.")?;
    check_size(kind, given.len(), given.iter().map(|series| series.values.0.len()).sum::<usize>().max(labels.len()))?;

    let mut data = Data::default();
    for (number, series) in (1..).zip(given) {
        let unnamed =
            if given.len() > 1 { words.with("series", &[("number", &number.to_string())]) } else { String::new() };
        let values = series.values.0.iter().map(value).collect::<Result<_, _>>()?;
        data.series.push(Series::new(Text::given(&series.name).unwrap_or(&unnamed), values));
    }
    if let [only] = data.series.as_slice() {
        data.y_title.clone_from(&only.name);
    }
    if matches!(kind, Kind::Histogram | Kind::Box) {
        return Ok(data);
    }

    let has_x = given.iter().any(|series| !List::items(&series.x).is_empty());
    let has_own_x = kind == Kind::Bubble || (kind == Kind::Scatter && has_x);
    // Then the labels are free to name the points.
    if has_own_x && has_x && labels.len() == given.iter().map(|series| series.values.0.len()).sum::<usize>() {
        data.point_names = labels.iter().map(|label| one_line(&label.0)).collect();
    }
    let mut all_labels = Vec::new();
    for (series, given) in data.series.iter_mut().zip(given) {
        let own = Some(List::items(&given.x)).filter(|own| !own.is_empty() && (has_own_x || labels.is_empty()));
        let labels = own.unwrap_or(labels);
        if labels.len() != series.values.len() && (has_own_x || !labels.is_empty()) {
            let (values, labels) = (counted(series.values.len(), "value"), counted(labels.len(), "label"));
            let name = quoted(&series.name);
            return Err(format!("The series {name} has {values} for {labels}. Give one for each, and null for a gap."));
        }
        if kind == Kind::Bubble {
            let sizes = List::items(&given.sizes).iter().map(value).collect::<Result<Option<Vec<_>>, _>>()?;
            let sizes = sizes.filter(|sizes| sizes.len() == series.values.len());
            data.sizes.extend(sizes.ok_or("Give each series sizes, with a number for each of its values.")?);
        }
        if has_own_x {
            series.start = all_labels.len();
        }
        if has_own_x || all_labels.is_empty() {
            all_labels.extend(labels.iter().map(|label| one_line(&label.0)));
        } else if !all_labels.iter().cloned().eq(labels.iter().map(|label| one_line(&label.0))) {
            return Err(
                "Only a scatter plot can have different x for each series. Use labels, and null for gaps.".into()
            );
        }
    }
    if all_labels.is_empty() {
        all_labels.extend((1..=longest).map(|number| number.to_string()));
    }
    data.x = positions(kind, all_labels);
    Ok(data)
}

/// Whether a histogram comes as counts, with labels like `10–20`.
pub(crate) fn is_binned_already(spec: &Spec) -> bool {
    let (labels, series) = (List::items(&spec.labels), List::items(&spec.series));
    let is_range = |label: &Text| {
        let (from, to) = label.0.rsplit_once(['-', '–']).unwrap_or_default();
        [from, to].into_iter().all(|end| number::Reading::of(end).value().is_some())
    };
    spec.kind == Kind::Histogram
        && labels.iter().any(is_range)
        && series.first().is_some_and(|series| series.values.0.len() == labels.len())
}

fn value(Text(text): &Text) -> Result<Option<f64>, String> {
    match number::Reading::of(text).value() {
        None if !number::is_gap(text.trim()) => {
            Err(format!("The value {} is not a number. Give plain numbers, and null for a gap.", quoted(text)))
        }
        value => Ok(value),
    }
}

/// Numbers and dates go on a true scale, unless a line through them would double back.
fn positions(kind: Kind, labels: Vec<String>) -> Positions {
    let numbers = labels.iter().map(|label| label.parse().ok().filter(|number: &f64| number.is_finite()));
    let times = labels.iter().map(|label| date::Reading::of(label).certain().map(date::seconds));
    if labels.iter().all(|label| date::is_season(label)) {
        return Positions::Names(labels);
    }
    let (numbers, times): (Option<Vec<_>>, Option<Vec<_>>) = (numbers.collect(), times.collect());
    let is_rising = numbers.as_ref().or(times.as_ref()).is_some_and(|places| places.is_sorted_by(|a, b| a < b));
    let is_scaled =
        matches!(kind, Kind::Scatter | Kind::Bubble) || is_rising && matches!(kind, Kind::Line | Kind::Area);
    // Month names stay in the language that they were written in.
    let is_worded = labels.iter().any(|label| label.contains(|c: char| c.is_alphabetic() && !"TZ".contains(c)));
    match (numbers, times) {
        (Some(numbers), _) if is_scaled => Positions::Numbers(numbers),
        (_, Some(times)) if is_scaled && !is_worded => Positions::Times(times),
        _ if is_rising => Positions::Steps(labels),
        _ => Positions::Names(labels),
    }
}
