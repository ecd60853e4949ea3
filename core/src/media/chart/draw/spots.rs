//! What the pointer is over in a drawn chart.

use super::canvas::Point;
use crate::chat::chart::{Chart, Role};
use crate::media::chart::export;
use crate::media::chart::words::Words;
use crate::media::table::number;

/// A chart as SVG. Its measures are pixels.
#[derive(Debug, Clone)]
pub struct Drawing {
    pub svg: String,
    pub width: f64,
    pub height: f64,
    pub(super) areas: Vec<(Area, Spot)>,
}

/// A position in a chart's data, and one of its series or all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spot {
    pub(super) position: usize,
    pub(super) series: Option<usize>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub from: Point,
    pub to: Point,
}

impl Area {
    pub(super) fn between(a: Point, b: Point) -> Self {
        Self { from: (a.0.min(b.0), a.1.min(b.1)), to: (a.0.max(b.0), a.1.max(b.1)) }
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self.from.0 <= other.to.0 && other.from.0 <= self.to.0 && self.from.1 <= other.to.1 && other.from.1 <= self.to.1
    }
}

impl Drawing {
    /// Of several, the one whose middle is nearest.
    pub fn spot_at(&self, point: (f64, f64)) -> Option<Spot> {
        let distance =
            |Area { from, to }: Area| (from.0.midpoint(to.0) - point.0).hypot(from.1.midpoint(to.1) - point.1);
        let under = self.areas.iter().filter(|(area, _)| area.meets(Area::between(point, point)));
        under.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))).map(|(_, spot)| *spot)
    }
}

impl Chart {
    /// Its label, and then a line for each value, in full.
    pub fn values_at(&self, Spot { position, series: only }: Spot) -> Vec<String> {
        let (data, words) = (&self.data, Words(self.language));
        let line = |name: &str, value: f64, unit: &str| {
            let value = words.number(&number::written(value).replacen('-', "−", usize::from(value < 0.0)), unit);
            if name.is_empty() { value } else { format!("{name}: {value}") }
        };
        let mut lines = Vec::from_iter(data.point_names.get(position).cloned());
        lines.extend(export::label(self, position).map(|label| words.date(&label)));
        for (_, series) in data.series.iter().enumerate().filter(|(at, _)| only.is_none_or(|only| only == *at)) {
            let value = position.checked_sub(series.start).and_then(|at| *series.values.get(at)?);
            let unit = if series.role == Role::RightLine { &data.y2_unit } else { &data.unit };
            lines.extend(value.map(|value| line(&series.name, value, unit)));
        }
        lines.extend(data.sizes.get(position).map(|size| line(&data.size_title, *size, "")));
        lines
    }
}
