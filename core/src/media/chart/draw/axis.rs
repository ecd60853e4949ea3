//! The frame of a plot: its grid, and the labels and titles along its sides.

use super::MARGIN;
use super::canvas::{Anchor, Canvas};
use super::scale::Scale;
use super::text::{self, LABEL, NAME};

/// Between the plot and its labels.
pub(crate) const GAP: f64 = 8.0;
/// Leaves room for half of the last label.
pub(crate) const RIGHT_MARGIN: f64 = MARGIN + 8.0;
pub(crate) const VALUE_INTERVALS: usize = 8;
/// The least distance of labels that stand upright.
const UPRIGHT_PITCH: f64 = 15.0;

#[derive(Clone, Copy)]
pub(crate) struct Plot {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Plot {
    /// With room on its left for a scale of values.
    pub(super) fn beside(canvas: &Canvas, top: f64, scale: &Scale, title: &str) -> Self {
        let labels = canvas.ruler.widest(scale.ticks.iter().flat_map(|(_, lines)| lines), LABEL);
        let left = (MARGIN + side_title_width(canvas, title, canvas.plot_height) + labels + GAP).ceil();
        Self { left, top: top + 14.0, right: canvas.width - RIGHT_MARGIN, bottom: top + 14.0 + canvas.plot_height }
    }

    pub(crate) fn width(self) -> f64 {
        self.right - self.left
    }

    pub(crate) fn x(self, share: f64) -> f64 {
        self.left + share * self.width()
    }

    pub(crate) fn y(self, share: f64) -> f64 {
        self.bottom - share * (self.bottom - self.top)
    }

    pub(super) fn value_axis(self, canvas: &mut Canvas, scale: &Scale, title: &str) {
        for (value, lines) in &scale.ticks {
            let y = self.y(scale.share(*value));
            canvas.rule((self.left, y), (self.right, y), canvas.palette.grid);
            canvas.lines(lines, (self.left - GAP, y), Anchor::End, LABEL, canvas.palette.muted);
        }
        self.side_title(canvas, title);
    }

    /// At zero, or along the bottom if the scale has none.
    pub(super) fn baseline(self, canvas: &mut Canvas, scale: &Scale) {
        let y = self.y(if (0.0..=1.0).contains(&scale.share(0.0)) { scale.share(0.0) } else { 0.0 });
        canvas.rule((self.left, y), (self.right, y), canvas.palette.axis);
    }

    pub(super) fn side_title(self, canvas: &mut Canvas, title: &str) {
        self.upright_title(canvas, title, MARGIN);
    }

    pub(super) fn upright_title(self, canvas: &mut Canvas, title: &str, left: f64) {
        let lines = canvas.ruler.wrap(title, NAME, self.bottom - self.top, 2).lines;
        for (index, line) in lines.iter().enumerate() {
            let at = (left + 6.0 + text::height(NAME, index), self.y(0.5));
            canvas.text(line, at, Anchor::UprightMiddle, NAME, canvas.palette.muted);
        }
    }

    /// Returns where it ends, as the other parts under the plot do.
    pub(super) fn bottom_title(self, canvas: &mut Canvas, title: &str, top: f64) -> f64 {
        if title.is_empty() {
            return top;
        }
        let lines = canvas.ruler.wrap(title, NAME, self.width(), 2).lines;
        let height = text::height(NAME, lines.len());
        canvas.lines(&lines, (self.x(0.5), top + GAP + height / 2.0), Anchor::Middle, NAME, canvas.palette.muted);
        top + GAP + height
    }

    /// The finest scale whose labels keep their distance.
    pub(super) fn fitting_scale(self, canvas: &Canvas, scale: impl Fn(usize) -> Scale) -> Scale {
        let has_room = |scale: &Scale| {
            let widest = canvas.ruler.widest(scale.ticks.iter().flat_map(|(_, lines)| lines), LABEL);
            let distance = |from: f64, to: f64| (scale.share(to) - scale.share(from)) * self.width();
            scale.ticks.array_windows().all(|[a, b]| distance(a.0, b.0) > widest + 16.0)
        };
        (3..=12).rev().map(&scale).find(has_room).unwrap_or_else(|| scale(2))
    }

    pub(super) fn upright_grid(self, canvas: &mut Canvas, scale: &Scale) {
        for x in scale.ticks.iter().map(|(value, _)| self.x(scale.share(*value))) {
            canvas.rule((x, self.top), (x, self.bottom), canvas.palette.grid);
        }
    }

    pub(super) fn tick_labels(self, canvas: &mut Canvas, scale: &Scale, marks: Marks) -> f64 {
        let labels = scale.ticks.iter().map(|(value, lines)| (self.x(scale.share(*value)), lines.clone()));
        self.level_labels(canvas, labels.collect(), marks)
    }

    /// `place` gives the x of a label by its index.
    pub(super) fn category_labels(
        self,
        canvas: &mut Canvas,
        labels: &[String],
        fit: Fit,
        place: impl Fn(usize) -> f64,
    ) -> f64 {
        match fit {
            Fit::Level { every, width } => {
                let shown = labels.iter().enumerate().step_by(every);
                let shown = shown.map(|(index, label)| (place(index), canvas.ruler.wrap(label, LABEL, width, 3).lines));
                self.level_labels(canvas, shown.collect(), if every > 1 { Marks::Ticks } else { Marks::None })
            }
            Fit::Upright => {
                let labels: Vec<_> = labels.iter().map(|label| canvas.ruler.shorten(label, LABEL, 220.0)).collect();
                for (index, label) in labels.iter().enumerate() {
                    let at = (place(index), self.bottom + GAP);
                    canvas.text(label, at, Anchor::UprightEnd, LABEL, canvas.palette.muted);
                }
                self.bottom + GAP + canvas.ruler.widest(&labels, LABEL)
            }
        }
    }

    fn level_labels(self, canvas: &mut Canvas, labels: Vec<(f64, Vec<String>)>, marks: Marks) -> f64 {
        let (top, mut bottom, mut taken) = (self.bottom + GAP, self.bottom, 0.0);
        for (x, lines) in labels {
            let (half, height) = (canvas.ruler.widest(&lines, LABEL) / 2.0, text::height(LABEL, lines.len()));
            // A label at the very edge moves inwards.
            let middle = x.min(canvas.width - 6.0 - half).max(6.0 + half);
            if middle - half < taken + 2.0 {
                continue;
            }
            if marks == Marks::Ticks {
                canvas.rule((x, self.bottom), (x, self.bottom + 4.0), canvas.palette.axis);
            }
            canvas.lines(&lines, (middle, top + height / 2.0), Anchor::Middle, LABEL, canvas.palette.muted);
            (bottom, taken) = (bottom.max(top + height), middle + half);
        }
        bottom
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Marks {
    Ticks,
    None,
}

pub(super) fn side_title_width(canvas: &Canvas, title: &str, room: f64) -> f64 {
    if title.is_empty() { 0.0 } else { text::height(NAME, canvas.ruler.wrap(title, NAME, room, 2).lines.len()) + GAP }
}

/// How the labels of categories go under a plot.
#[derive(Clone, Copy)]
pub(crate) enum Fit {
    Level { every: usize, width: f64 },
    Upright,
}

impl Fit {
    /// All labels, level and in whole words, if `pitch` apart leaves room for that.
    pub(super) fn whole(canvas: &Canvas, labels: &[String], pitch: f64, max_lines: usize) -> Option<Self> {
        let width = pitch - 8.0;
        let fits = |label: &String| canvas.ruler.wrap(label, LABEL, width, max_lines).is_whole;
        (pitch >= UPRIGHT_PITCH && labels.iter().all(fits)).then_some(Self::Level { every: 1, width })
    }

    pub(crate) fn upright(pitch: f64) -> Option<Self> {
        (pitch >= UPRIGHT_PITCH).then_some(Self::Upright)
    }

    pub(super) fn thinned(canvas: &Canvas, labels: &[String], pitch: f64) -> Self {
        let samples = labels.iter().rev().step_by(labels.len().div_ceil(24).max(1));
        let least = ((canvas.ruler.widest(samples, LABEL).min(110.0) + 18.0) / pitch).ceil();
        // Small steps suit months and quarters, larger ones counting.
        let every = [1.0, 2.0, 3.0, 4.0, 6.0].into_iter().find(|every| *every >= least);
        let every = every.unwrap_or_else(|| if least <= 12.0 { 12.0 } else { (least / 5.0).ceil() * 5.0 });
        Self::Level { every: every as usize, width: (every * pitch - 8.0).min(140.0) }
    }
}

/// Short labels like "Week 12", which read as a sequence.
pub(crate) fn is_numbered(labels: &[String]) -> bool {
    labels.iter().all(|label| label.chars().count() <= 10 && label.contains(|c: char| c.is_ascii_digit()))
}
