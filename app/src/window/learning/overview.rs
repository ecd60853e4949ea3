//! The day's work, and a line on each goal.

use iced::widget::{Column, column, row, text};
use iced::{Center, Element, Fill};
use waggle_core::learning::{Course, Mastery};
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, ellipsis, font, style};

use super::Message;
use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words;

pub(super) fn view(context: &Context) -> Column<'_, Message> {
    let title = column![parts::title(t!("learning")), parts::hint(t!("learning-hint"))].spacing(space::XS);
    let has_begun = context.courses.iter().any(|course| course.cards().len() > 0 || !course.schedule.is_empty());
    column![title, has_begun.then(|| today(context))].extend(context.courses.iter().map(summary))
}

/// The one with a step for today that has waited longest.
pub(super) fn next_course(context: &Context) -> Option<&Course> {
    let has_step = |course: &&Course| course.next_step().is_some_and(|(step, _)| step.day <= course.today);
    context.courses.iter().filter(has_step).min_by_key(|course| course.last_lesson)
}

fn today<'a>(context: &Context) -> Element<'a, Message> {
    let (due, step) = (context.due_today(), next_course(context).and_then(words::next_step));
    let has_work = due > 0 || step.is_some();
    let reviews = match context.courses.iter().filter_map(Course::next_review).min() {
        Some(next) if due == 0 => t!("next-review", date = words::date(next)),
        _ => t!("cards-due", count = due),
    };
    let about = Vec::from_iter([reviews].into_iter().chain(step)).join("\n");
    let content = row![
        Icon::Calendar.view().size(size::DISPLAY).style(style::text::accent),
        parts::introduction(if has_work { t!("due-today") } else { t!("review-done") }, about).width(Fill),
        (due > 0).then(|| parts::secondary(text(t!("review")), Some(Message::BeginReview(None)))),
        has_work.then(|| parts::primary(text(t!("today")), Some(Message::Today(None)))),
    ];
    let card = parts::card(column![content.spacing(space::M).align_y(Center)]);
    if has_work { card.style(style::container::attention).into() } else { card.into() }
}

fn summary(course: &Course) -> Element<'_, Message> {
    let (mastered, total, due) = (course.count(Mastery::Mastered), course.plan.leaves().count(), course.due_count());
    let facts = [
        (total > 0).then(|| t!("mastered-count", count = mastered, total = total)),
        words::last_practised(course),
        (due > 0).then(|| t!("cards-due", count = due)),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    let facts = if facts.is_empty() { t!("no-plan-yet") } else { facts.join(" · ") };
    let heading = row![
        ellipsis(&course.goal.subject).size(size::BODY).font(font::BOLD).width(Fill),
        parts::action(Icon::Chart, t!("progress"), Some(Message::ShowProgress(course.chat))),
        parts::action(Icon::Play, t!("continue"), Some(Message::Open(course.chat))),
    ];
    let state =
        column![parts::gauge(course.share_done(), Fill), parts::hint(facts), words::next_step(course).map(parts::hint)];
    parts::card(column![heading.spacing(space::S).align_y(Center), state.spacing(space::S)]).into()
}
