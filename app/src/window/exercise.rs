//! How an exercise looks and is answered, the same in a chat and in the review queue.

use iced::widget::{row, space, text};
use iced::{Center, Element};
use waggle_core::chat::learning::{Lesson, Step};
use waggle_core::learning::{Mastery, Move};
use waggle_markup::markdown::Syntax;
use waggle_widgets::keys::Press;
use waggle_widgets::theme::size;
use waggle_widgets::transcript::{Heading, Role, Section, Sign, Tone};
use waggle_widgets::{Icon, font, style};

use super::parts;
use crate::i18n::t;
use crate::words::{self, Worded};

pub(crate) fn section(lesson: &Lesson) -> Section {
    let (icon, tone) = match &lesson.step {
        Step::Posed => (Icon::Cap, Tone::Warning),
        Step::Hint => (Icon::Bulb, Tone::Quiet),
        Step::Solution => (Icon::Book, Tone::Quiet),
        Step::WrongForm(_) | Step::Nearly(_) => (Icon::Info, Tone::Warning),
        Step::Graded(verdict) if verdict.is_right => (Icon::CircleCheck, Tone::Success),
        Step::Graded(_) => (Icon::CircleX, Tone::Failure),
        Step::Corrected { is_solved: true } => (Icon::CircleCheck, Tone::Success),
        Step::Corrected { .. } => (Icon::Edit, Tone::Warning),
        Step::Skipped => (Icon::Skip, Tone::Quiet),
    };
    let (title, markdown) = words::lesson(lesson);
    let heading = Heading { sign: Sign::Icon(icon), title, tone };
    if markdown.is_empty() {
        Section::note(heading)
    } else {
        Section::new(Role::Card(heading), Syntax::Markdown, markdown)
    }
}

/// For an exercise that is open. The options' own text is on its card, where formulas are set.
pub(crate) fn buttons(lesson: &Lesson) -> Element<'_, Move> {
    let options = lesson.attempt.exercise.labelled().enumerate().map(|(index, (label, _))| {
        parts::primary(
            text(label).size(size::SMALL).font(font::BOLD).width(20).align_x(Center),
            Some(Move::Pick(index)),
        )
        .into()
    });
    let has_hints = !lesson.attempt.exercise.hints.is_empty();
    let buttons = row(options)
        .push(space::horizontal())
        .push(has_hints.then(|| parts::action(Icon::Bulb, t!("hint"), lesson.has_hint_left().then_some(Move::Hint))))
        .push(parts::action(Icon::Book, t!("solution"), Some(Move::Solution)))
        .push(parts::action(Icon::Skip, t!("skip"), Some(Move::Skip)));
    buttons.spacing(6).align_y(Center).into()
}

pub(crate) fn key(lesson: &Lesson, press: Press<'_>) -> Option<Move> {
    match press.alt_letter()? {
        'h' => Some(Move::Hint),
        's' => Some(Move::Solution),
        'n' => Some(Move::Skip),
        _ => press.alt_digit().filter(|index| *index < lesson.attempt.exercise.options().len()).map(Move::Pick),
    }
}

/// The button that turns this verdict round.
pub(crate) fn overruling(is_right: bool) -> (Icon, String) {
    if is_right { (Icon::Close, t!("count-as-wrong")) } else { (Icon::Check, t!("count-as-right")) }
}

pub(crate) fn mastery<'a>(mastery: Mastery) -> iced::widget::Text<'a> {
    text(mastery.worded()).size(size::CAPTION).font(font::MEDIUM).style(match mastery {
        Mastery::New => style::text::muted,
        Mastery::Practising | Mastery::Fading => style::text::accent,
        Mastery::Mastered => style::text::success,
    })
}
