//! Samples functions of x, and finds where their curves end, jump or run off to infinity.

use super::spec::{List, Spec};
use super::{Data, MAX_MAGNITUDE, Positions, Series, extent};
use crate::media::math::{self, Formula};
use crate::media::table::number::tidy;
use crate::media::table::quoted;

const MAX_CURVES: usize = 8;
const INTERVALS: usize = 720;
/// For each curve, the steepest intervals that are searched for a break.
const MAX_BREAKS: usize = 60;
const HALVINGS: usize = 20;
/// Beside a pole, this share of the samples is left outside the picture.
const CUT_OFF: f64 = 0.04;

type Sample = (f64, Option<f64>);

pub(crate) fn sample(spec: &Spec) -> Result<Data, String> {
    let texts = List::filled(&spec.expressions);
    if !(1..=MAX_CURVES).contains(&texts.len()) {
        return Err(format!("A function plot needs 1 to {MAX_CURVES} expressions, such as [\"sin(x)/x\"]."));
    }
    let (from, to) = range(&List::filled(&spec.range))?;
    let share = |index: usize| index as f64 / INTERVALS as f64;
    let grid: Vec<_> = (0..=INTERVALS).map(|index| from * (1.0 - share(index)) + to * share(index)).map(tidy).collect();

    let mut data = Data { x_title: "x".into(), ..Data::default() };
    let (mut places, mut shown, mut curves) = (grid.clone(), Vec::new(), Vec::new());
    for text in &texts {
        let curve = Curve::parse(text)?;
        let samples: Vec<_> = grid.iter().map(|x| curve.sample(*x)).collect::<Result<_, _>>()?;
        let (low, high, has_pole) = curve.window(&samples)?;
        let breaks = curve.breaks(&samples, high - low)?;
        if has_pole {
            data.notes.push(format!("{} runs off to infinity, and is cut at the edge.", quoted(text)));
        }
        shown.extend([low, high]);
        places.extend(breaks.iter().flat_map(|(before, after)| [*before, before.midpoint(*after), *after]));
        curves.push((curve, breaks));
    }
    places.sort_by(f64::total_cmp);
    places.dedup();
    for (curve, breaks) in curves {
        let is_in_break = |x: f64| breaks.iter().any(|(before, after)| *before < x && x < *after);
        let values = places.iter().map(|x| Ok(curve.sample(*x)?.1.filter(|_| !is_in_break(*x)).map(tidy)));
        data.series.push(Series::new(curve.text, values.collect::<Result<_, String>>()?));
    }
    if let [only] = texts.as_slice() {
        data.y_title = (*only).into();
    }
    Ok(Data { x: Positions::Numbers(places), window: Some(extent(shown.into_iter().map(tidy))), ..data })
}

fn range(ends: &[&str]) -> Result<(f64, f64), String> {
    let ends: Option<Vec<_>> = ends.iter().take(3).map(|end| Formula::parse(end).ok()?.at(0.0).ok()?).collect();
    match ends.as_deref() {
        Some([]) => Ok((-10.0, 10.0)),
        Some(&[from, to]) if to - from > from.abs().max(to.abs()) * 1e-9 && to - from < MAX_MAGNITUDE => Ok((from, to)),
        _ => Err("Give range as two numbers, the smaller first, such as [-5, 5].".into()),
    }
}

struct Curve<'a> {
    text: &'a str,
    formula: Formula,
}

impl<'a> Curve<'a> {
    fn parse(text: &'a str) -> Result<Self, String> {
        let is_name = |left: &str| left.trim() == "y" || left.trim().get(1..) == Some("(x)");
        let right = text.split_once('=').filter(|(left, _)| is_name(left)).map_or(text, |(_, right)| right);
        Ok(Self { text, formula: Formula::parse(right).map_err(|error| explained(text, &error))? })
    }

    fn sample(&self, x: f64) -> Result<Sample, String> {
        let y = self.formula.at(x).map_err(|error| explained(self.text, &error))?;
        Ok((x, y.filter(|y| y.abs() <= MAX_MAGNITUDE)))
    }

    /// The lowest and highest value worth showing, and whether a pole lies beyond them.
    fn window(&self, samples: &[Sample]) -> Result<(f64, f64, bool), String> {
        let mut sorted: Vec<_> = samples.iter().filter_map(|(x, y)| Some((*x, (*y)?))).collect();
        sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
        let (Some(lowest), Some(highest)) = (sorted.first(), sorted.last()) else {
            return Err(format!("{} has no real value in this range. Choose another.", quoted(self.text)));
        };
        let quantile = |share: f64| sorted[((sorted.len() - 1) as f64 * share).round() as usize].1;
        let (from, to) = extent(samples.iter().map(|sample| sample.0));
        let falls = self.is_pole(*lowest, -1.0, quantile(0.5), (from, to))?;
        let rises = self.is_pole(*highest, 1.0, quantile(0.5), (from, to))?;
        let low = if falls { quantile(CUT_OFF) } else { lowest.1 };
        let high = if rises { quantile(1.0 - CUT_OFF) } else { highest.1 };
        Ok((low, high, falls || rises))
    }

    /// Closes in on an extreme. A peak, however narrow, flattens out; a pole does not.
    fn is_pole(&self, (mut x, y): (f64, f64), sign: f64, median: f64, (from, to): (f64, f64)) -> Result<bool, String> {
        let height = |x: f64| Ok::<_, String>(self.sample(x.clamp(from, to))?.1.map_or(0.0, |y| (y - median) * sign));
        let step = (to - from) / INTERVALS as f64;
        let mut highest = (y - median) * sign;
        for halving in 1..=HALVINGS {
            let reach = step / f64::from(1 << halving);
            for near in [x - reach, x + reach] {
                let found = height(near)?;
                if found > highest {
                    (x, highest) = (near, found);
                }
            }
        }
        let beside = [x - step / 1e3, x + step / 1e3].into_iter().filter(|x| (from..=to).contains(x));
        let beside = beside.map(height).try_fold(0.0, |most, found| found.map(|found| found.max(most)))?;
        Ok(beside > 0.0 && highest > 10.0 * beside)
    }

    /// Narrow intervals in which the curve jumps, or its domain ends.
    fn breaks(&self, samples: &[Sample], height: f64) -> Result<Vec<(f64, f64)>, String> {
        let is_large = |a: Sample, b: Sample| rise(a, b) > height / 100.0;
        let mut suspects: Vec<_> = samples.array_windows().copied().filter(|[a, b]| is_large(*a, *b)).collect();
        suspects.sort_by(|[a, b], [c, d]| rise(*c, *d).total_cmp(&rise(*a, *b)));
        let mut breaks = Vec::new();
        for [mut a, mut b] in suspects.into_iter().take(MAX_BREAKS) {
            let whole = rise(a, b);
            for _ in 0..HALVINGS {
                let middle = self.sample(a.0.midpoint(b.0))?;
                if rise(a, middle) > rise(middle, b) { b = middle } else { a = middle }
            }
            // A steep but unbroken stretch would have all but vanished by now.
            if rise(a, b) >= whole / 4.0 {
                breaks.push((a.0, b.0));
            }
        }
        Ok(breaks)
    }
}

fn rise((_, a): Sample, (_, b): Sample) -> f64 {
    match (a, b) {
        (Some(a), Some(b)) => (a - b).abs(),
        (None, None) => 0.0,
        _ => f64::INFINITY,
    }
}

fn explained(text: &str, error: &math::Error) -> String {
    let error = error.to_string().replace("There are no variables or units", "The only variable is x");
    format!("In {}: {error}", quoted(text))
}
