//! Where each entry stands and why, its date, and the outlook.

use iced::widget::{Column, column, row};
use iced::{Center, Fill};
use waggle_core::chat::plan::Topic;
use waggle_core::chat::task::Status;
use waggle_core::learning::{Course, Mastery, Outlook};
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, ellipsis, style};

use crate::i18n::t;
use crate::window::{exercise, parts};
use crate::words::{self, Worded};

pub(super) fn view<'a, Message: 'a>(course: &'a Course) -> Column<'a, Message> {
    let (mastered, total, outlook) = (course.count(Mastery::Mastered), course.plan.leaves().count(), course.outlook());
    let summary = if total == 0 { t!("no-plan-yet") } else { t!("mastered-count", count = mastered, total = total) };
    let target = course.goal.target.map(|target| parts::hint(t!("target-on", date = words::date(target))));
    let heading = row![parts::heading(summary).width(Fill), target];
    let flag = Icon::Flag.view().style(match outlook {
        Outlook::Behind(_) => style::text::danger,
        Outlook::Reached | Outlook::InReach(_) => style::text::success,
        Outlook::Unknown | Outlook::NoTarget(_) => style::text::muted,
    });
    let topics = course.plan.topics().iter().filter(|topic| topic.task.status != Status::Discarded);
    column![
        column![heading.align_y(Center), parts::gauge(course.share_done(), Fill)].spacing(space::S),
        parts::with_icon(flag, parts::body(outlook.worded()).size(size::SMALL)),
        (total > 0).then(parts::divider),
        (total > 0).then(|| column(topics.map(|topic| entry(course, topic).into())).spacing(space::M)),
    ]
}

fn entry<'a, Message: 'a>(course: &Course, topic: &'a Topic) -> Column<'a, Message> {
    let reason = course.reason(topic);
    let planned = course.schedule.iter().find(|planned| planned.topic == topic.key);
    let planned = planned.map(|planned| parts::hint(words::planned(*planned, course.today)));
    let line = row![ellipsis(&topic.task.title).width(Fill), exercise::mastery(reason.mastery())];
    let why = row![parts::hint(reason.worded()).width(Fill), planned];
    let indent = if topic.task.parent.is_some() { space::XL } else { 0.0 };
    column![line.spacing(space::M).align_y(Center), why.spacing(space::M)].padding(iced::padding::left(indent))
}
