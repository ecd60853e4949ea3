//! Counts values into bins.

use super::draw::round_step;
use super::spec::Count;
use super::words::Words;
use super::{Data, Positions, Series, extent};
use crate::media::table::counted;
use crate::media::table::number::tidy;

const MAX_BINS: usize = 200;

pub(crate) fn count(mut data: Data, bins: Option<Count>, words: Words) -> Result<Data, String> {
    let (total, (low, high)) = (data.values().count(), extent(data.values()));
    let is_flat = high - low <= (high.abs() * 1e-9).max(1e-290);
    let (first, width, bins) = match Count::given(bins) {
        Some(bins) if bins > MAX_BINS => return Err(format!("Use at most {MAX_BINS} bins.")),
        Some(bins) if !is_flat => (low, (high - low) / bins as f64, bins),
        _ => {
            // Rice's rule, and then a width that is easy to read.
            let wanted = (2.0 * (total as f64).cbrt()).clamp(5.0, 40.0);
            let width = round_step(if is_flat { (high.abs() / 1e3).max(1.0) } else { (high - low) / wanted / 1.4 });
            let is_by_ones = width <= 1.0 && data.is_whole();
            let (first, width) = if is_by_ones { (low - 0.5, 1.0) } else { (tidy(low / width).floor() * width, width) };
            (first, width, (tidy((high - first) / width).ceil() as usize).max(1))
        }
    };
    // Rounding errors would leave an edge just beside zero.
    let on_grid = |edge: f64| if edge.abs() < width * 1e-9 { 0.0 } else { tidy(edge) };
    let edges: Vec<_> = (0..=bins).map(|index| on_grid(first + index as f64 * width)).collect();
    for Series { start, values, .. } in &mut data.series {
        let mut counts = vec![0.0; bins];
        for value in values.iter().flatten() {
            counts[edges[1..bins].partition_point(|edge| edge <= value)] += 1.0;
        }
        (*start, *values) = (0, counts.into_iter().map(Some).collect());
    }
    data.notes.push(format!("Counted {}. Only the last bin includes its upper edge.", counted(total, "value")));
    Ok(Data {
        x: Positions::Numbers(edges),
        x_title: data.y_title,
        y_title: words.get("count"),
        unit: String::new(),
        ..data
    })
}
