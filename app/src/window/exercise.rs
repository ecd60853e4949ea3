//! How an exercise looks and is answered, the same in a chat and in the review queue.

use iced::widget::{row, space, text};
use iced::{Center, Element};
use waggle_core::chat::learning::{Lesson, Step};
use waggle_core::grading;
use waggle_core::learning::{Mastery, Move};
use waggle_widgets::keys::Press;
use waggle_widgets::markdown::Syntax;
use waggle_widgets::theme::size;
use waggle_widgets::transcript::{Heading, Role, Section, Sign, Tone};
use waggle_widgets::{Icon, font, style};

use super::parts;
use crate::i18n::t;
use crate::words::{self, Worded};

#[derive(Debug, Clone)]
pub enum Message {
    /// An option, as words that mean it.
    Pick(String),
    Play(Move),
}

pub(crate) fn section(lesson: &Lesson) -> Section {
    let (icon, tone) = match &lesson.step {
        Step::Posed => (Icon::Cap, Tone::Warning),
        Step::Hint => (Icon::Bulb, Tone::Quiet),
        Step::Solution => (Icon::Book, Tone::Quiet),
        Step::WrongForm(_) => (Icon::Info, Tone::Warning),
        Step::Graded(verdict) if verdict.is_right => (Icon::CircleCheck, Tone::Success),
        Step::Graded(_) => (Icon::CircleX, Tone::Failure),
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
pub(crate) fn buttons(lesson: &Lesson) -> Element<'_, Message> {
    let options = (0..).map_while(|index| option(lesson, index)).map(|(letter, pick)| {
        parts::primary(text(letter).size(size::SMALL).font(font::BOLD).width(20).align_x(Center), Some(pick)).into()
    });
    let play = |icon, label, next: Option<Move>| parts::action(icon, label, next.map(Message::Play));
    let buttons = row(options)
        .push(space::horizontal())
        .push(play(Icon::Bulb, t!("hint"), lesson.has_hint_left().then_some(Move::Hint)))
        .push(play(Icon::Book, t!("solution"), Some(Move::Solution)))
        .push(play(Icon::Skip, t!("skip"), Some(Move::Skip)));
    buttons.spacing(6).align_y(Center).into()
}

pub(crate) fn key(lesson: &Lesson, press: Press<'_>) -> Option<Message> {
    match press.alt_letter()? {
        'h' => Some(Message::Play(Move::Hint)),
        's' => Some(Message::Play(Move::Solution)),
        'n' => Some(Message::Play(Move::Skip)),
        _ => option(lesson, press.alt_digit()?).map(|(_, pick)| pick),
    }
}

/// The button that turns this verdict round.
pub(crate) fn overruling(is_right: bool) -> (Icon, String) {
    if is_right { (Icon::Close, t!("count-as-wrong")) } else { (Icon::Check, t!("count-as-right")) }
}

pub(crate) fn mastery<'a>(mastery: Mastery) -> iced::widget::Text<'a> {
    text(mastery.worded()).size(size::CAPTION).font(font::MEDIUM).style(match mastery {
        Mastery::New => style::text::muted,
        Mastery::Practising => style::text::accent,
        Mastery::Mastered => style::text::success,
    })
}

fn option(lesson: &Lesson, index: usize) -> Option<(char, Message)> {
    let options = lesson.attempt.exercise.options();
    let (letter, own_words) = ('A'..='Z').zip(options).nth(index)?;
    // Where the options are letters themselves, a letter would mean another.
    let is_clear = grading::choice(&letter.to_string(), options) == Some(index);
    Some((letter, Message::Pick(if is_clear { letter.into() } else { own_words.clone() })))
}
