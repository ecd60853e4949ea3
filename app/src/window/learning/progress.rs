//! How one goal stands: mastery, the coming reviews, the outlook, and its cards.

use iced::widget::{Column, column, container, row, space};
use iced::{Center, Element, Fill, Task};
use waggle_core::artifact::{Drawable, Format};
use waggle_core::chat::chart::Chart;
use waggle_core::chat::learning::Card;
use waggle_core::chat::task::Status;
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::Command;
use waggle_core::learning::{self, Course, Mastery, Outlook};
use waggle_core::svg::Fit;
use waggle_core::{blocking, chart, file};
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, Picture, ellipsis, spinner, style};

use super::{Action, card};
use crate::i18n::t;
use crate::window::{Context, exercise, parts, saving};
use crate::words::{self, Worded};
use waggle_widgets::markdown;

const DAYS_AHEAD: i64 = 14;
const CHART: Fit = Fit { width: 640.0, height: 1600.0, scale: 1.0 };

pub(crate) struct Progress {
    pub chat: Id<Chat>,
    /// What `pictures` show, or will.
    drawn: Option<(Vec<Chart>, chart::Theme)>,
    pictures: Vec<Result<Picture, String>>,
    editing: Option<card::Form>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Drawn(Vec<Result<Picture, String>>),
    SaveChart(usize),
    ExportCards,
    Saved(Result<String, String>),
    Edit(Box<Card>),
    Replace(Box<Card>),
    Form(card::Message),
}

impl Progress {
    pub(crate) fn new(chat: Id<Chat>) -> Self {
        Self { chat, drawn: None, pictures: Vec::new(), editing: None }
    }

    pub(crate) fn draw(&mut self, context: &Context) -> Task<Message> {
        let Some(course) = context.course(self.chat) else { return Task::none() };
        let (charts, theme, scale) =
            (charts(course, context), context.display.chart_theme(), context.display.look.scale);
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

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let run = |task: Task<Message>| Action::Run(task.map(super::Message::Progress));
        let Some(course) = context.course(self.chat) else { return run(Task::none()) };
        let name = |what: &str| file::stem_for(&format!("{what} {}", course.goal.subject), what);
        match message {
            Message::Drawn(pictures) => self.pictures = pictures,
            Message::SaveChart(index) => {
                let Some(chart) = charts(course, context).into_iter().nth(index) else { return run(Task::none()) };
                let name = name(&t!("progress"));
                let save = move || {
                    let png = Drawable::Chart(chart.into()).file(Format::Png).map_err(|error| error.worded())?;
                    saving::download(&name, Format::Png.ending(), &png)
                };
                return run(Task::perform(blocking(save), Message::Saved));
            }
            Message::ExportCards => {
                let (name, course) = (name("Anki"), course.clone());
                let save = move || saving::download(&name, "txt", learning::anki(&course).as_bytes());
                return run(Task::perform(blocking(save), Message::Saved));
            }
            Message::Saved(saved) => return Action::Tell(saved),
            Message::Edit(card) => self.editing = Some(card::Form::new(*card)),
            Message::Replace(card) => context.engine.send(Command::EditCard(self.chat, card)),
            Message::Form(card::Message::Cancel) => self.editing = None,
            Message::Form(message) => {
                if let Some(card) = self.editing.as_mut().and_then(|form| form.update(message)) {
                    self.editing = None;
                    context.engine.send(Command::EditCard(self.chat, card.into()));
                }
            }
        }
        run(Task::none())
    }

    pub(crate) fn view<'a>(&'a self, course: &'a Course, context: &Context) -> Element<'a, super::Message> {
        let today = context.clock.today();
        let review = (course.due(today).next().is_some()).then_some(super::Message::BeginReview(Some(self.chat)));
        let title = parts::titled(&course.goal.subject, super::Message::ShowOverview)
            .push(parts::action(Icon::Calendar, t!("review"), review))
            .push(parts::action(Icon::Play, t!("continue"), Some(super::Message::Open(self.chat))));

        let charts = (0..self.drawn.as_ref().map_or(0, |(charts, _)| charts.len())).map(|index| {
            let picture = match self.pictures.get(index) {
                Some(Ok(picture)) => picture.view().width(Fill).height(iced::Shrink).into(),
                Some(Err(reason)) => parts::failure(reason),
                None => container(spinner()).center_x(Fill).center_y(240).into(),
            };
            let save = parts::action(Icon::Download, t!("save-png"), Some(Message::SaveChart(index)));
            parts::card(column![picture, row![space::horizontal(), save]]).into()
        });
        let cards = column![parts::card(standing(course, course.outlook(today)))]
            .extend(charts)
            .push((!course.deck.is_empty()).then(|| parts::card(self.cards(course))));
        parts::page(column![title, Element::from(cards.spacing(theme::space::L)).map(super::Message::Progress)])
    }

    fn cards<'a>(&'a self, course: &'a Course) -> Column<'a, Message> {
        let lines = course.deck.cards().iter().map(|card| {
            if let Some(form) = self.editing.as_ref().filter(|form| form.is_about(card)) {
                return form.view().map(Message::Form);
            }
            let (icon, tip) =
                if card.is_suspended { (Icon::Play, t!("resume-card")) } else { (Icon::Pause, t!("suspend")) };
            let toggled = Card { is_suspended: !card.is_suspended, ..card.clone() };
            let line = row![
                ellipsis(markdown::plain(&card.exercise.question).replace('\n', " ")).width(Fill),
                parts::hint(course.due_date(card).map_or_else(|| t!("suspended"), words::short_date)),
                parts::icon_button(Icon::Edit, t!("edit"), Message::Edit(card.clone().into())),
                parts::icon_button(icon, tip, Message::Replace(toggled.into())),
            ];
            line.spacing(theme::space::S).align_y(Center).into()
        });
        let heading = row![
            parts::heading(t!("cards")).width(Fill),
            parts::action(Icon::Download, t!("export-anki"), Some(Message::ExportCards))
        ];
        column![heading.align_y(Center), column(lines).spacing(2)]
    }
}

fn standing<'a>(course: &'a Course, outlook: Outlook) -> Column<'a, Message> {
    let (mastered, total) = (course.count(Mastery::Mastered), course.plan.leaves().count());
    let summary = if total == 0 { t!("no-plan-yet") } else { t!("mastered-count", count = mastered, total = total) };
    let target = course.goal.target.map(|target| parts::hint(t!("target-on", date = words::date(target))));
    let heading = row![parts::heading(summary).width(Fill), target];
    let flag = Icon::Flag.view().style(match outlook {
        Outlook::Behind(_) => style::text::danger,
        Outlook::Reached | Outlook::InReach(_) => style::text::success,
        Outlook::Unknown | Outlook::NoTarget(_) => style::text::muted,
    });
    let topics = course.plan.topics().iter().filter(|topic| topic.task.status != Status::Discarded).map(|topic| {
        let indent = if topic.task.parent.is_some() { theme::space::XL } else { 0.0 };
        let line = row![ellipsis(&topic.task.title).width(Fill), exercise::mastery(course.mastery(topic))];
        line.spacing(theme::space::M).padding(iced::padding::left(indent)).into()
    });
    column![
        column![heading.align_y(Center), parts::gauge(course.share_done(), Fill)].spacing(theme::space::S),
        parts::with_icon(flag, parts::body(outlook.worded()).size(size::SMALL)),
        (total > 0).then(parts::divider),
        (total > 0).then(|| column(topics).spacing(theme::space::S)),
    ]
}

/// Those that have something to show.
fn charts(course: &Course, context: &Context) -> Vec<Chart> {
    let tally = course.tally();
    let topics = tally.iter().zip(course.plan.leaves());
    let labels = topics.map(|((title, ..), topic)| format!("{title} · {}", course.mastery(topic).worded()));
    let answers = [
        (t!("chart-unaided"), tally.iter().map(|(_, recalled, _)| *recalled).collect()),
        (t!("chart-aided"), tally.iter().map(|(.., missed)| *missed).collect()),
    ];
    let has_answers = tally.iter().any(|(_, recalled, missed)| recalled + missed > 0);
    let answers = has_answers.then(|| Chart::bars(&t!("chart-answers"), labels.collect(), &answers, true));

    let coming = course.load(context.clock.today(), DAYS_AHEAD);
    let (days, due): (Vec<_>, Vec<_>) = coming.into_iter().map(|(day, due)| (words::short_date(day), due)).unzip();
    let load =
        due.iter().any(|due| *due > 0).then(|| Chart::bars(&t!("chart-load"), days, &[(t!("cards"), due)], false));
    answers.into_iter().chain(load).collect()
}
