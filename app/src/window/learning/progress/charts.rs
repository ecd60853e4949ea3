//! The answers for each entry, and the coming reviews.

use iced::widget::{column, container, row, space};
use iced::{Element, Fill, Task};
use waggle_core::artifact::{Drawable, Format};
use waggle_core::chat::chart::Chart;
use waggle_core::learning::{Course, Tally};
use waggle_core::svg::Fit;
use waggle_core::{blocking, chart};
use waggle_widgets::{Icon, Picture, spinner};

use crate::i18n::t;
use crate::window::{Context, parts, saving};
use crate::words::{self, Worded};

const DAYS_AHEAD: i64 = 14;
const CHART: Fit = Fit { width: 640.0, height: 1600.0, scale: 1.0 };

#[derive(Default)]
pub(super) struct Charts {
    /// What `pictures` show, or will.
    drawn: Option<(Vec<Chart>, chart::Theme)>,
    pictures: Vec<Result<Picture, String>>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Drawn(Vec<Result<Picture, String>>),
    Save(usize),
}

impl Charts {
    pub(super) fn draw(&mut self, course: &Course, context: &Context) -> Task<Message> {
        let (charts, theme, scale) = (charts(course), context.display.chart_theme(), context.display.look.scale);
        if self.drawn.replace((charts.clone(), theme)) == self.drawn {
            return Task::none();
        }
        let draw = move |chart| {
            let pixels = Drawable::Chart(Box::new(chart))
                .pixels(Fit { scale, ..CHART }, theme)
                .map_err(|error| error.worded())?;
            Ok(Picture::new(pixels.width, pixels.height, pixels.rgba, scale))
        };
        Task::perform(blocking(move || charts.into_iter().map(draw).collect()), Message::Drawn)
    }

    pub(super) fn update(&mut self, message: Message, course: &Course) -> Task<super::Message> {
        match message {
            Message::Drawn(pictures) => {
                self.pictures = pictures;
                Task::none()
            }
            Message::Save(index) => {
                let Some(chart) = charts(course).into_iter().nth(index) else { return Task::none() };
                let name = super::file_stem(&t!("progress"), course);
                let save = move || {
                    let png = Drawable::Chart(chart.into()).file(Format::Png).map_err(|error| error.worded())?;
                    saving::download(&name, Format::Png.ending(), &png)
                };
                Task::perform(blocking(save), super::Message::Done)
            }
        }
    }

    pub(super) fn views(&self) -> impl Iterator<Item = Element<'_, Message>> {
        (0..self.drawn.as_ref().map_or(0, |(charts, _)| charts.len())).map(|index| {
            let picture = match self.pictures.get(index) {
                Some(Ok(picture)) => picture.view().width(Fill).height(iced::Shrink).into(),
                Some(Err(reason)) => parts::failure(reason),
                None => container(spinner()).center_x(Fill).center_y(240).into(),
            };
            let save = parts::action(Icon::Download, t!("save-png"), Some(Message::Save(index)));
            parts::card(column![picture, row![space::horizontal(), save]]).into()
        })
    }
}

/// Those that have something to show.
fn charts(course: &Course) -> Vec<Chart> {
    let (topics, tallies): (Vec<_>, Vec<_>) = course.tally().into_iter().unzip();
    let labels = topics.into_iter().map(|topic| match topic {
        Some(topic) => format!("{} · {}", topic.task.title, course.mastery(topic).worded()),
        None => t!("no-entry"),
    });
    let answers = [
        (t!("chart-unaided"), tallies.iter().map(|tally| tally.recalled).collect()),
        (t!("chart-aided"), tallies.iter().map(|tally| tally.missed).collect()),
    ];
    let has_answers = tallies.iter().any(|tally| *tally != Tally::default());
    let answers = has_answers.then(|| Chart::bars(&t!("chart-answers"), labels.collect(), &answers, true));

    let (days, due): (Vec<_>, Vec<_>) =
        course.load(DAYS_AHEAD).into_iter().map(|(day, due)| (words::short_date(day), due)).unzip();
    let load =
        due.iter().any(|due| *due > 0).then(|| Chart::bars(&t!("chart-load"), days, &[(t!("cards"), due)], false));
    answers.into_iter().chain(load).collect()
}
