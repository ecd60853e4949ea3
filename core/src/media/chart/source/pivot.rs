//! Lays rows out as series: one for each measure in each group.

use std::collections::HashMap;
use std::sync::Arc;

use super::Selection;
use super::axis::{Axis, Place};
use crate::chat::chart::{Data, Kind, Positions, Reason, Series, Skipped};
use crate::media::chart::spec::Aggregate;
use crate::media::chart::{check_size, one_line};
use crate::media::table::number::{self, tidy};
use crate::media::table::{Column, View};

/// With its unit, unless its name has that already.
pub(super) fn titled(column: &Column) -> String {
    match column.unit {
        Some(unit) if unit == number::HOURS || !column.name.contains(unit) => format!("{} ({unit})", column.name),
        _ => column.name.clone(),
    }
}

impl Selection {
    /// One value for each place in each series.
    pub(super) fn aggregated(&self, kind: Kind, aggregate: Aggregate, top: Option<usize>) -> Result<Data, String> {
        let x = self.axis()?;
        let found = self.view(x).select(&self.sql(aggregate))?;
        let mut places = x.places(found.iter().map(|(row, _)| *row));
        let place_of = HashMap::<_, _>::from_iter(places.iter().map(|it| it.row.and_then(|row| x.key(row))).zip(0..));
        let mut data = self.untitled(aggregate == Aggregate::Count);
        data.x_title = x.title();

        // By series, the value at each place that has one.
        let mut cells = Vec::new();
        let groups = self.groups(kind, found.iter().map(|(row, _)| *row))?;
        for (at, measure) in self.measure_names(aggregate == Aggregate::Count).iter().enumerate() {
            for group in &groups {
                let own = found.iter().filter(|(row, _)| self.group_of(*row) == *group);
                let values = own.filter_map(|(row, values)| Some((place_of[&x.key(*row)], tidy(values[at + 1]?))));
                cells.push(HashMap::<usize, f64>::from_iter(values));
                data.series.push(Series::new(&self.series_name(measure, group), Vec::new()));
            }
        }
        if !self.measures.is_empty() && found.iter().any(|(_, values)| values[0] > Some(1.0)) {
            data.notes.push(format!("Each value is the {} of its rows.", aggregate.name()));
        }

        let index = |place: &Place| place.row.map(|row| place_of[&x.key(row)]);
        let mut rest = Vec::new();
        if let Some(top) = top {
            let size = |place: &Place| cells.iter().filter_map(|it| it.get(&index(place)?)).sum::<f64>().abs();
            places.sort_by(|a, b| size(b).total_cmp(&size(a)));
            rest = places.split_off(top.min(places.len()));
        } else {
            let filled = places.len();
            places = x.with_gaps(places);
            data.bridged = x.is_by_day() || places.len() > 2 * filled;
        }
        check_size(kind, cells.len(), places.len() * cells.len())?;
        for (series, cells) in data.series.iter_mut().zip(&cells) {
            series.values = places.iter().map(|place| cells.get(&index(place)?).copied()).collect();
        }
        if top.is_none() {
            return Ok(Data { x: x.positions(&places, self.words), ..data });
        }

        let mut labels = x.labels(&places, self.words);
        let is_whole =
            matches!(kind, Kind::Pie | Kind::Donut) && matches!(aggregate, Aggregate::Sum | Aggregate::Count);
        if is_whole && !rest.is_empty() {
            // Without the rest, every share would be too large.
            labels.push(format!("{} ({})", self.words.get("other"), rest.len()));
            for (series, cells) in data.series.iter_mut().zip(&cells) {
                series.values.push(Some(tidy(rest.iter().filter_map(|place| cells.get(&index(place)?)).sum())));
            }
        } else {
            data.skipped.extend(Skipped::some(Reason::NotTop, rest.len()));
        }
        Ok(Data { x: Positions::Names(labels), ..data })
    }

    /// Each row is a point of its own.
    pub(super) fn points(&self, kind: Kind) -> Result<Data, String> {
        let (x, mut data, mut drawn) = (self.axis()?, self.untitled(false), Vec::new());
        let groups = self.groups(kind, self.rows.iter().copied())?;
        let has_size = |row: &u32| self.size.as_ref().is_none_or(|size| size.value(*row).is_some());
        for measure in &self.measures {
            for group in &groups {
                let rows = self.rows.iter().copied().filter(|row| self.group_of(*row) == *group).filter(has_size);
                let rows = Vec::from_iter(rows.filter(|row| measure.value(*row).is_some()));
                let values = rows.iter().map(|row| measure.value(*row)).collect();
                let name = self.series_name(&titled(measure), group);
                data.series.push(Series { start: drawn.len(), ..Series::new(&name, values) });
                drawn.extend(rows);
            }
        }
        check_size(kind, data.series.len(), drawn.len())?;
        if let Some(size) = &self.size {
            (data.sizes, data.size_title) = (drawn.iter().filter_map(|row| size.value(*row)).collect(), titled(size));
        }
        if let Some(label) = &self.label {
            data.point_names = drawn.iter().map(|row| one_line(label.text(*row))).collect();
        }
        let places = Vec::from_iter(drawn.iter().map(|row| x.place(*row)));
        Ok(Data { x: x.positions(&places, self.words), x_title: x.title(), ..data })
    }

    /// Raw values, for a histogram or for boxes. Here x splits them as a group does.
    pub(super) fn samples(&self, kind: Kind) -> Result<Data, String> {
        let (mut data, groups) = (self.untitled(false), self.groups(kind, self.rows.iter().copied())?);
        let key = |row: u32| self.x.as_ref().and_then(|x| x.key(row));
        let mut parts = vec![(None, String::new())];
        if let Some(x) = &self.x {
            let places = x.places(self.rows.iter().copied());
            parts = places.iter().map(|place| place.row.and_then(key)).zip(x.labels(&places, self.words)).collect();
            data.x_title = x.title();
        }
        check_size(kind, parts.len() * groups.len() * self.measures.len(), 0)?;
        let mut rows_of = foldhash::HashMap::<_, Vec<u32>>::default();
        for row in self.rows.iter().copied() {
            rows_of.entry((key(row), self.group_of(row))).or_default().push(row);
        }
        for (part, label) in &parts {
            for (measure, group) in self.measures.iter().flat_map(|it| groups.iter().map(move |group| (it, group))) {
                let rows = rows_of.get(&(*part, *group)).into_iter().flatten();
                let name = match self.series_name(&titled(measure), group) {
                    name if label.is_empty() => name,
                    _ if self.group.is_none() && self.measures.len() == 1 => label.clone(),
                    name => format!("{label}: {name}"),
                };
                data.series.push(Series::new(&name, rows.map(|row| measure.value(*row)).collect()));
            }
        }
        Ok(data)
    }

    fn view(&self, x: &Axis) -> View {
        let mut columns = vec![("x".to_owned(), Arc::new(x.column.as_keys()))];
        columns.extend(self.group.iter().map(|group| ("g".into(), Arc::new(group.as_keys()))));
        columns.extend(self.measures.iter().enumerate().map(|(at, measure)| (format!("y{at}"), measure.clone())));
        View { columns, rows: self.rows.clone() }
    }

    /// Gives, for each place in each group, its first row, the number of its rows, and each measure.
    fn sql(&self, aggregate: Aggregate) -> String {
        let function = if aggregate == Aggregate::Mean { "avg" } else { aggregate.name() };
        let measures = Vec::from_iter((0..self.measures.len()).map(|at| format!("{function}(y{at})")));
        let measures = if measures.is_empty() { "count(*)".into() } else { measures.join(", ") };
        let keys = if self.group.is_some() { "x, g" } else { "x" };
        format!("SELECT min(rowid), count(*), {measures} FROM t GROUP BY {keys}")
    }

    fn axis(&self) -> Result<&Axis, String> {
        self.x.as_ref().ok_or("Name a column in source.x.".into())
    }

    /// With the title and unit of y, if there is but one.
    fn untitled(&self, is_counted: bool) -> Data {
        let y_title = if let [only] = &self.measure_names(is_counted)[..] { only.clone() } else { String::new() };
        let units = Vec::from_iter(self.measures.iter().map(|measure| measure.unit));
        let unit = units.first().copied().flatten().filter(|first| units.iter().all(|unit| *unit == Some(first)));
        Data { y_title, unit: unit.unwrap_or_default().into(), ..Data::default() }
    }

    fn measure_names(&self, is_counted: bool) -> Vec<String> {
        let name = |measure: &Column| {
            if is_counted { self.words.with("count-of", &[("column", &measure.name)]) } else { titled(measure) }
        };
        if self.measures.is_empty() {
            vec![self.words.get("count")]
        } else {
            self.measures.iter().map(|it| name(it)).collect()
        }
    }

    fn group_of(&self, row: u32) -> &str {
        self.group.as_ref().map_or("", |group| group.text(row))
    }

    /// In the order in which they first appear, or by value if they are numbers.
    fn groups(&self, kind: Kind, rows: impl Iterator<Item = u32>) -> Result<Vec<&str>, String> {
        let mut first_rows = HashMap::new();
        for row in rows.take(if self.group.is_some() { usize::MAX } else { 1 }) {
            first_rows.entry(self.group_of(row)).and_modify(|first| *first = row.min(*first)).or_insert(row);
        }
        check_size(kind, first_rows.len() * self.measures.len().max(1), 0)?;
        let mut groups = Vec::from_iter(first_rows.keys().copied());
        groups.sort_by_key(|group| first_rows[group]);
        if groups.iter().all(|group| group.parse::<i64>().is_ok()) {
            groups.sort_by_key(|group| group.parse::<i64>().ok());
        }
        Ok(groups)
    }

    fn series_name(&self, measure: &str, group: &str) -> String {
        let group = if group.is_empty() { &self.words.get("blank") } else { group };
        match self.group {
            None => measure.into(),
            Some(_) if self.measures.len() > 1 => format!("{group}: {measure}"),
            Some(_) => group.into(),
        }
    }
}

impl Aggregate {
    fn name(self) -> &'static str {
        match self {
            Self::Sum => "sum",
            Self::Mean => "mean",
            Self::Median => "median",
            Self::Min => "min",
            Self::Max => "max",
            Self::Count => "count",
        }
    }
}
