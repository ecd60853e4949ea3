//! The queue of cards that are due. It needs no model, and no mouse.

use std::collections::VecDeque;

use iced::widget::{self, center, column, container, operation, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::chat::learning::{Card, Grader, Key, Lesson, Step};
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::Command;
use waggle_core::learning::Move;
use waggle_widgets::keys::Press;
use waggle_widgets::markdown::Syntax;
use waggle_widgets::theme::{COLUMN, size, space};
use waggle_widgets::transcript::{Content, Role, Section};
use waggle_widgets::{Icon, style, transcript};

use crate::i18n::t;
use crate::window::{Context, exercise, parts};
use crate::words;

const FIELD: widget::Id = widget::Id::new("review-answer");

pub(crate) struct Review {
    /// Its first card is the one that shows.
    queue: VecDeque<(Id<Chat>, Card)>,
    total: usize,
    recalled: usize,
    sitting: Option<Sitting>,
}

/// The card that shows.
struct Sitting {
    lesson: Lesson,
    content: Content,
    answer: String,
    phase: Phase,
}

#[derive(PartialEq)]
enum Phase {
    Answering,
    Unreadable,
    /// Free text, which the learner holds against the model answer.
    Judging(String),
}

#[derive(Debug, Clone)]
pub enum Message {
    Transcript(transcript::Action),
    AnswerChanged(String),
    Submit,
    Exercise(exercise::Message),
    Judge(bool),
}

pub(crate) fn focus<T>() -> Task<T> {
    operation::focus(FIELD)
}

impl Review {
    /// The longest overdue first.
    pub(crate) fn new(only: Option<Id<Chat>>, context: &Context) -> Self {
        let courses = context.courses.iter().filter(|course| only.is_none_or(|only| only == course.chat));
        let mut due: Vec<_> = courses
            .flat_map(|course| {
                course.due(context.clock.today()).map(move |card| (course.due_date(card), course.chat, card))
            })
            .collect();
        due.sort_by_key(|(date, ..)| *date);
        let queue: VecDeque<_> = due.into_iter().map(|(_, chat, card)| (chat, card.clone())).collect();
        Self { total: queue.len(), recalled: 0, sitting: queue.front().map(|(_, card)| Sitting::new(card)), queue }
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Task<super::Message> {
        let Some(sitting) = &mut self.sitting else { return Task::done(super::Message::ShowOverview) };
        let is_text = matches!(sitting.lesson.attempt.exercise.key, Key::Text(_));
        let next = match (message, &sitting.phase) {
            (Message::Transcript(action), _) => {
                let (task, _) = sitting.content.update(action);
                return task.map(|action| super::Message::Review(Message::Transcript(action)));
            }
            (Message::AnswerChanged(answer), _) => {
                sitting.answer = answer;
                return Task::none();
            }
            (Message::Submit, _) if !sitting.lesson.is_open() => return self.advance(),
            (Message::Submit, Phase::Answering) if is_text && !sitting.answer.trim().is_empty() => {
                let given = std::mem::take(&mut sitting.answer);
                sitting.show_answer(&given);
                sitting.content.push(exercise::section(&Lesson { step: Step::Solution, ..sitting.lesson.clone() }));
                sitting.phase = Phase::Judging(given);
                return Task::none();
            }
            (Message::Submit, Phase::Answering | Phase::Unreadable) if !sitting.answer.trim().is_empty() => {
                Move::Say(sitting.answer.clone())
            }
            (Message::Judge(is_right), Phase::Judging(given)) => {
                Move::Judge { given: given.clone(), is_right, by: Grader::Learner }
            }
            (Message::Submit | Message::Judge(_), _) | (Message::Exercise(_), Phase::Judging(_)) => return focus(),
            (Message::Exercise(exercise::Message::Pick(words)), _) => Move::Say(words),
            (Message::Exercise(exercise::Message::Play(next)), _) => next,
        };
        self.play(next, context)
    }

    fn play(&mut self, next: Move, context: &Context) -> Task<super::Message> {
        let Some((sitting, (chat, card))) = self.sitting.as_mut().zip(self.queue.front()) else { return Task::none() };
        let Some(played) = sitting.lesson.play(next.clone(), Id::random(), context.clock.today()) else {
            sitting.phase = if matches!(next, Move::Say(_)) { Phase::Unreadable } else { Phase::Answering };
            return focus();
        };
        (sitting.lesson, sitting.phase) = (played.lesson.clone(), Phase::Answering);
        context.engine.send(Command::Practise(*chat, played.on_card(card.id).into()));
        match next {
            Move::Skip | Move::Judge { .. } => return self.advance(),
            Move::Say(words) => {
                sitting.answer.clear();
                sitting.show_answer(&words);
            }
            Move::Hint | Move::Solution | Move::Overrule => {}
        }
        sitting.content.push(exercise::section(&sitting.lesson));
        sitting.content.follow();
        focus()
    }

    fn advance(&mut self) -> Task<super::Message> {
        let is_recall = |Sitting { lesson, .. }: Sitting| {
            lesson.verdict().is_some_and(|verdict| verdict.is_right)
                && lesson.attempt.hints + lesson.attempt.wrong_answers == 0
        };
        self.recalled += usize::from(self.sitting.take().is_some_and(is_recall));
        self.queue.pop_front();
        self.sitting = self.queue.front().map(|(_, card)| Sitting::new(card));
        focus()
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        match &self.sitting {
            None => (press.named == Some(iced::keyboard::key::Named::Enter)).then_some(Message::Submit),
            Some(Sitting { phase: Phase::Judging(_), .. }) => {
                [true, false].get(press.alt_digit()?).copied().map(Message::Judge)
            }
            Some(_) if press.alt_letter() == Some('o') => {
                Some(Message::Exercise(exercise::Message::Play(Move::Overrule)))
            }
            Some(sitting) => exercise::key(&sitting.lesson, press).map(Message::Exercise),
        }
    }

    pub(crate) fn view<'a>(&'a self, context: &'a Context) -> Element<'a, super::Message> {
        let Some((sitting, (chat, _))) = self.sitting.as_ref().zip(self.queue.front()) else {
            let done = column![
                Icon::CircleCheck.view().size(48).style(style::text::success),
                parts::title(t!("review-done")),
                (self.total > 0).then(|| parts::hint(t!("review-result", count = self.recalled, total = self.total))),
                parts::primary(text(t!("back")), Some(super::Message::ShowOverview)),
            ];
            return center(done.spacing(space::M).align_x(Center)).into();
        };
        let in_column = |content: Element<'a, _>| {
            container(container(content).max_width(COLUMN + 2.0 * space::L).padding(space::L)).center_x(Fill)
        };
        let done = self.total - self.queue.len();
        let subject = context.course(*chat).map_or("", |course| &course.goal.subject);
        let count = parts::hint(t!("find-count", current = (done + 1), total = self.total));
        let heading = parts::titled(subject, super::Message::ShowOverview).push(count);
        let heading = column![heading, parts::gauge(done as f32 / self.total as f32, Fill)].spacing(space::M);
        let card = Element::from(transcript(&sitting.content, &context.display.look, Message::Transcript));
        let controls = sitting.controls().map(super::Message::Review);
        column![in_column(heading.into()), card.map(super::Message::Review), in_column(controls)].into()
    }
}

impl Sitting {
    fn new(card: &Card) -> Self {
        let lesson = Lesson::pose(card.exercise.clone());
        let content = Content::new(vec![exercise::section(&lesson)]);
        Self { lesson, content, answer: String::new(), phase: Phase::Answering }
    }

    fn show_answer(&mut self, given: &str) {
        self.content.push(Section::new(Role::User, Syntax::Plain, given.into()));
    }

    /// The field stays through all phases, so that it keeps the focus.
    fn controls(&self) -> Element<'_, Message> {
        let is_open = self.lesson.is_open();
        let buttons = match &self.phase {
            Phase::Judging(_) => {
                let judge = |icon, label, is_right| parts::action(icon, label, Some(Message::Judge(is_right)));
                let right = judge(Icon::Check, t!("i-was-right"), true);
                Some(row![right, judge(Icon::Close, t!("i-was-wrong"), false)].spacing(6).into())
            }
            _ => is_open.then(|| exercise::buttons(&self.lesson).map(Message::Exercise)),
        };
        let overrule = self.lesson.verdict().map(|verdict| {
            let (icon, label) = exercise::overruling(verdict.is_right);
            parts::action(icon, label, Some(Message::Exercise(exercise::Message::Play(Move::Overrule))))
        });
        let placeholder = if is_open { t!("your-answer") } else { t!("enter-for-next") };
        let field =
            parts::field(&placeholder, &self.answer, Message::AnswerChanged).id(FIELD).on_submit(Message::Submit);
        let label = if is_open { t!("check") } else { t!("next") };
        let submit =
            parts::primary(text(label), (!is_open || !self.answer.trim().is_empty()).then_some(Message::Submit));
        let remark = match self.phase {
            Phase::Unreadable => parts::hint(t!("answer-unreadable")).style(style::text::danger),
            Phase::Judging(_) => parts::hint(t!("judge-keys", alt = words::alt(""))),
            Phase::Answering => parts::hint(t!("review-keys", alt = words::alt(""))),
        };
        let answer = row![field, overrule, submit].spacing(space::S).align_y(Center);
        column![parts::slot(buttons), answer, remark.size(size::CAPTION)].spacing(space::S).into()
    }
}
