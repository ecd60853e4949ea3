//! Applies a call's options to its data. One that does not fit the chart is named to the model, and not dropped.

use super::spec::{List, MarkSpec, Spec, Style, Text};
use super::{Chart, Data, Positions, Series, one_line};
use crate::chat::chart::{Kind, Mark, Reason, Role, Skipped};
use crate::media::table::number::{self, tidy};
use crate::media::table::{date, is_same, quoted};

const MOST_MARKS: usize = 20;

impl Chart {
    /// Returns the options that were not used.
    pub(super) fn apply(&mut self, spec: &Spec) -> Result<Vec<String>, String> {
        use Kind::{Area, Bar, Box, Bubble, Donut, Function, Heatmap, Histogram, Line, Pie, Scatter};

        let (kind, mut unused) = (self.kind, Vec::new());
        let mut wants = |name: &str, is_given: bool, fits: bool| {
            if is_given && !fits {
                unused.push(name.to_owned());
            }
            is_given && fits
        };
        let (is_on, has_axes) = (|flag| flag == Some(true), !matches!(kind, Pie | Donut | Heatmap));
        let is_percent =
            wants("percent", is_on(spec.percent), matches!(kind, Bar | Area) && self.data.series.len() > 1);
        self.stacked = wants("stacked", is_on(spec.stacked), matches!(kind, Bar | Area | Histogram)) || is_percent;
        let log = Text::given(&spec.log).unwrap_or_default().to_lowercase();
        let has_numbers_on_x = matches!(self.data.x, Positions::Numbers(_)) && matches!(kind, Line | Scatter | Bubble);
        self.log_x = wants("log x", matches!(&*log, "x" | "both" | "xy"), has_numbers_on_x);
        self.log_y = wants("log y", matches!(&*log, "y" | "both" | "xy" | "true"), has_axes && !self.stacked);
        self.trend = wants("trend", is_on(spec.trend), matches!(kind, Bar | Line | Area | Scatter | Bubble));
        let has_labels = matches!(kind, Bar | Line | Area | Scatter | Heatmap);
        wants("value_labels", is_on(spec.value_labels), has_labels || matches!(kind, Pie | Donut));
        self.value_labels = spec.value_labels.filter(|_| has_labels);
        wants("bins", spec.has_bins(), kind == Histogram);
        wants("expressions", !List::filled(&spec.expressions).is_empty(), kind == Function);
        wants("range", !List::filled(&spec.range).is_empty(), kind == Function);

        let order = List::filled(&spec.order);
        let has_categories = matches!(self.data.x, Positions::Names(_) | Positions::Steps(_));
        let is_ordered = wants("order", !order.is_empty(), has_categories && !matches!(kind, Scatter | Bubble));
        let has_marks = wants("marks", !List::items(&spec.marks).is_empty(), has_axes);
        let has_styles = wants("styles", !List::items(&spec.styles).is_empty(), kind != Box);
        let has_lines = List::items(&spec.styles).iter().any(|style| is_on(style.line) || is_on(style.right));
        self.horizontal = wants("horizontal", is_on(spec.horizontal), kind == Bar && !has_lines && !self.trend);

        if is_ordered {
            unused.extend(self.data.reorder(&order));
        }
        if has_styles {
            for (index, style) in List::items(&spec.styles).iter().enumerate() {
                unused.extend(self.restyle(index, style));
            }
        }
        if is_percent {
            self.data.turn_into_shares()?;
            self.data.y_title = super::Words(self.language).get("share");
        }
        if has_marks {
            for mark in List::items(&spec.marks) {
                match self.data.mark(mark).filter(|_| self.marks.len() < MOST_MARKS) {
                    Some(mark) => self.marks.push(mark),
                    None => unused.push(format!("the mark {}", quoted(Text::given(&mark.label).unwrap_or_default()))),
                }
            }
        }
        self.data.title_sides();
        self.data.leave_out_for_log(self.log_x, self.log_y);
        let texts = [
            (&mut self.data.x_title, &spec.x_title),
            (&mut self.data.y_title, &spec.y_title),
            (&mut self.data.y2_title, &spec.y2_title),
            (&mut self.data.unit, &spec.unit),
            (&mut self.data.y2_unit, &spec.y2_unit),
            (&mut self.title, &spec.title),
            (&mut self.subtitle, &spec.subtitle),
            (&mut self.caption, &spec.caption),
        ];
        for (text, given) in texts {
            *text = one_line(Text::given(given).unwrap_or(text));
        }
        if is_percent {
            self.data.unit = "%".into();
        }
        Ok(unused)
    }

    /// A style that names no series is for the one at its own place in the list. Returns what of it was not used.
    fn restyle(&mut self, index: usize, style: &Style) -> Option<String> {
        let wanted = Text::given(&style.series);
        let is_wanted = |series: &Series| {
            let without_unit = series.name.rsplit_once(" (").map_or("", |(name, _)| name);
            wanted.is_some_and(|wanted| is_same(&series.name, wanted) || is_same(without_unit, wanted))
        };
        let at = if wanted.is_some() { self.data.series.iter().position(is_wanted) } else { Some(index) };
        let Some(at) = at.filter(|at| *at < self.data.series.len()) else {
            return Some(format!("the style for {}, which is no series", quoted(wanted.unwrap_or_default())));
        };
        let others_are_main =
            self.data.series.iter().enumerate().any(|(other, it)| other != at && it.role == Role::Main);
        let series = &mut self.data.series[at];
        if let Some(name) = Text::given(&style.name) {
            if self.data.y_title == series.name {
                self.data.y_title = one_line(name);
            }
            series.name = one_line(name);
        }
        let color = Text::given(&style.color);
        let parsed = color.and_then(|color| color.parse::<svgtypes::Color>().ok());
        series.color =
            parsed.filter(|_| !matches!(self.kind, Kind::Pie | Kind::Donut)).map(|it| [it.red, it.green, it.blue]);
        let role = match (style.right, style.line) {
            (Some(true), _) => Role::RightLine,
            (_, Some(true)) => Role::Line,
            _ => Role::Main,
        };
        if others_are_main && matches!(self.kind, Kind::Bar | Kind::Line | Kind::Area) {
            series.role = role;
        } else if role != Role::Main {
            return Some(format!("line and right for {}", quoted(&series.name)));
        }
        color.filter(|_| series.color.is_none()).map(|color| format!("the color {}", quoted(color)))
    }
}

impl Data {
    /// By value, or with the labels that are named first. Returns those that there are not.
    fn reorder(&mut self, order: &[&str]) -> Vec<String> {
        let labels = self.x.texts();
        let total = |at: usize| self.series.iter().filter_map(|series| *series.values.get(at)?).sum::<f64>();
        let (mut places, mut unknown) = (Vec::from_iter(0..labels.len()), Vec::new());
        match order {
            ["asc" | "ascending"] => places.sort_by(|a, b| total(*a).total_cmp(&total(*b))),
            ["desc" | "descending"] => places.sort_by(|a, b| total(*b).total_cmp(&total(*a))),
            _ => {
                places.sort_by_cached_key(|at| {
                    order.iter().position(|it| is_same(it, &labels[*at])).unwrap_or(usize::MAX)
                });
                let missing = order.iter().filter(|name| !labels.iter().any(|label| is_same(label, name)));
                unknown.extend(missing.map(|name| format!("{} in order, which is no label", quoted(name))));
            }
        }
        for series in &mut self.series {
            series.values = places.iter().map(|at| *series.values.get(*at)?).collect();
        }
        for (place, _) in &mut self.outliers {
            *place = places.iter().position(|old| old == place).unwrap_or(*place);
        }
        self.x = Positions::Names(places.iter().map(|at| labels[*at].clone()).collect());
        unknown
    }

    fn turn_into_shares(&mut self) -> Result<(), String> {
        let stack = || self.series.iter().filter(|series| series.role == Role::Main);
        let values = || stack().flat_map(|series| series.values.iter().flatten());
        if values().any(|value| *value < 0.0) && values().any(|value| *value > 0.0) {
            return Err("Shares of 100% need values that are all positive, or all negative. Filter by sign.".into());
        }
        let places = stack().map(|series| series.values.len()).max().unwrap_or(0);
        let totals = Vec::from_iter((0..places).map(|at| stack().filter_map(|it| *it.values.get(at)?).sum::<f64>()));
        for series in self.series.iter_mut().filter(|series| series.role == Role::Main) {
            for (value, total) in series.values.iter_mut().zip(&totals) {
                *value = value.filter(|_| *total != 0.0).map(|value| tidy(value / total * 100.0));
            }
        }
        self.notes.push("The values are percentages of each stack.".into());
        Ok(())
    }

    /// `None` if it has no place.
    fn mark(&self, mark: &MarkSpec) -> Option<Mark> {
        let number = |text: &str| number::Reading::of(text).value().filter(|value| value.abs() < super::MAX_MAGNITUDE);
        let place = |text: &str| match &self.x {
            Positions::Names(labels) | Positions::Steps(labels) => {
                labels.iter().position(|label| is_same(label, text)).map(|at| at as f64)
            }
            Positions::Numbers(_) => number(text),
            Positions::Times(_) => {
                let day =
                    date::Reading::of(text).certain().or_else(|| date::Reading::of(&format!("{text}-01")).certain());
                day.map(date::seconds)
            }
        };
        let (x, y) = (Text::given(&mark.x), Text::given(&mark.y));
        let label = one_line(Text::given(&mark.label).unwrap_or_default());
        let read = Mark { x: x.and_then(place), y: y.and_then(number), label };
        let is_read = (x.is_some(), y.is_some()) == (read.x.is_some(), read.y.is_some());
        (is_read && (x.is_some() || y.is_some())).then_some(read)
    }

    /// Where an axis has a single series, that is its title.
    fn title_sides(&mut self) {
        let (right, left): (Vec<_>, Vec<_>) = self.series.iter().partition(|series| series.role == Role::RightLine);
        if let [only] = right[..] {
            self.y2_title.clone_from(&only.name);
        }
        if let ([only], [_, ..]) = (&left[..], &right[..]) {
            self.y_title.clone_from(&only.name);
        }
        if !right.is_empty() {
            self.y2_unit.clone_from(&self.unit);
        }
    }

    fn leave_out_for_log(&mut self, log_x: bool, log_y: bool) {
        let is_off_x = |at: usize| log_x && matches!(&self.x, Positions::Numbers(places) if places[at] <= 0.0);
        let mut count = 0;
        for series in &mut self.series {
            let is_log = log_y && series.role != Role::RightLine;
            for (at, value) in (series.start..).zip(&mut series.values) {
                count += usize::from(value.take_if(|value| is_off_x(at) || (is_log && *value <= 0.0)).is_some());
            }
        }
        count += self.outliers.extract_if(.., |(_, value)| log_y && *value <= 0.0).count();
        self.skipped.extend(Skipped::some(Reason::NotPositive, count));
    }
}
