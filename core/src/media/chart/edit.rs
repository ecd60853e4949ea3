//! What the user can change about a chart that is drawn already.

use super::{Chart, Positions, one_line};
use crate::chat::chart::{Kind, Role};

impl Chart {
    /// Those that can show its data, with its own among them.
    pub fn kinds(&self) -> Vec<Kind> {
        use Kind::{Area, Bar, Donut, Heatmap, Line, Pie, Scatter};

        let data = &self.data;
        let has_lines = data.series.iter().any(|series| series.role != Role::Main);
        let is_one_row_each = data.series.iter().all(|series| series.start == 0)
            && match &data.x {
                Positions::Numbers(places) | Positions::Times(places) => places.is_sorted_by(|a, b| a < b),
                _ => self.kind != Scatter,
            };
        let all = [Bar, Line, Area, Scatter, Pie, Donut, Heatmap];
        if !all.contains(&self.kind) || !is_one_row_each {
            return vec![self.kind];
        }
        let has_names = matches!(data.x, Positions::Names(_) | Positions::Steps(_));
        let fits = |kind: &Kind| {
            let suits = match kind {
                Scatter => !has_names && !has_lines,
                Pie | Donut => has_names,
                Heatmap => data.series.len() > 1 && !has_lines,
                _ => true,
            };
            *kind == self.kind || (suits && data.check(*kind).is_ok())
        };
        all.into_iter().filter(fits).collect()
    }

    /// As it is drawn and stored: its texts on one line, and without what its kind cannot show.
    pub fn settled(mut self) -> Self {
        let data = &mut self.data;
        for text in [&mut self.title, &mut self.subtitle, &mut self.caption, &mut data.x_title, &mut data.y_title] {
            *text = one_line(text);
        }
        self.stacked &= matches!(self.kind, Kind::Bar | Kind::Area | Kind::Histogram);
        self.horizontal &= self.kind == Kind::Bar;
        self
    }
}
