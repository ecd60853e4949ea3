//! The queue of cards that are due. It needs no model, and no mouse.

mod talk;

use iced::keyboard::key::Named;
use iced::widget::{self, center, column, container, operation, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::artifact::{self, Drawable};
use waggle_core::chat::learning::{Lesson, Rating, Step};
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::Command;
use waggle_core::learning::{Move, Queue};
use waggle_core::speech::Mode;
use waggle_core::{blocking, svg};
use waggle_markup::markdown::{self, Syntax};
use waggle_widgets::embed::Figure;
use waggle_widgets::keys::Press;
use waggle_widgets::theme::{COLUMN, size, space};
use waggle_widgets::transcript::{Content, Output, Role, Section, SectionId};
use waggle_widgets::{Icon, Picture, style, transcript};

use crate::window::desktop;

use super::{Action, card};
use crate::i18n::t;
use crate::window::{Context, exercise, parts};
use crate::words::{self, Worded};

const FIELD: widget::Id = widget::Id::new("review-answer");

pub(crate) struct Review {
    queue: Queue,
    /// The goal whose next step follows.
    then: Option<Id<Chat>>,
    content: Content,
    /// What the last move has added to the card. A screen reader is told only that.
    newest: Option<SectionId>,
    answer: String,
    /// What was typed, once the card is turned over for the learner to rate it.
    turned: Option<String>,
    editing: Option<card::Form>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Transcript(transcript::Action),
    Drawn(Figure, Result<Picture, String>),
    AnswerChanged(String),
    Submit,
    Heard(String),
    Play(Move),
    Rate(Rating),
    Edit,
    Form(card::Message),
}

impl Review {
    pub(crate) fn new(only: Option<Id<Chat>>, then: Option<Id<Chat>>, context: &Context) -> Self {
        let queue = Queue::new(context.courses.iter().filter(|course| only.is_none_or(|only| only == course.chat)));
        Self {
            content: first_side(&queue),
            newest: None,
            queue,
            then,
            answer: String::new(),
            turned: None,
            editing: None,
        }
    }

    pub(crate) fn next_action(&self) -> Action {
        match self.then {
            Some(chat) if self.queue.current().is_none() => Action::GoOn(chat, self.result()),
            _ => Action::Run(operation::focus(FIELD)),
        }
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let Some((chat, card, lesson)) = self.queue.current() else {
            let leaves = !matches!(message, Message::Heard(_));
            return Action::Run(if leaves { Task::done(super::Message::ShowOverview) } else { Task::none() });
        };
        match (message, &self.turned) {
            (Message::Transcript(action), _) => {
                let (task, output) = self.content.update(action);
                let task = match output {
                    Some(Output::Copied(copied)) => {
                        task.map(Message::Transcript).chain(desktop::add_html(copied, &context.desktop))
                    }
                    Some(Output::Draw(figures)) => {
                        let drawings = figures.into_iter().map(|figure| self.draw(figure, context));
                        Task::batch(drawings.chain([task.map(Message::Transcript)]))
                    }
                    _ => task.map(Message::Transcript),
                };
                return Action::Run(task.map(super::Message::Review));
            }
            (Message::Drawn(figure, drawn), _) => {
                self.content.set_figure(figure, drawn);
                return Action::Run(Task::none());
            }
            (Message::AnswerChanged(answer), None) => {
                self.answer = answer;
                return Action::Run(Task::none());
            }
            (Message::AnswerChanged(digit), Some(_)) => {
                let rating = digit.parse::<usize>().ok().and_then(|number| Rating::ALL.get(number.checked_sub(1)?));
                return rating.map_or(Action::Run(Task::none()), |rating| self.update(Message::Rate(*rating), context));
            }
            (Message::Heard(words), _) => self.hear(words, context),
            (Message::Edit, _) => {
                self.editing = Some(card::Form::new(card.clone()));
                return Action::Run(card::focus());
            }
            (Message::Form(card::Message::Cancel), _) => self.editing = None,
            (Message::Form(message), _) => {
                let Some(card) = self.editing.as_mut().and_then(|form| form.update(message)) else {
                    return Action::Run(Task::none());
                };
                context.engine.send(Command::EditCard(chat, card.clone().into()));
                self.queue.replace(card);
                self.show_card();
            }
            (Message::Submit, _) if !lesson.is_open() => self.advance(),
            (Message::Submit, None) => self.play(Move::Say(self.answer.trim().into()), context),
            (Message::Play(next), None) | (Message::Play(next @ Move::Skip), _) => self.play(next, context),
            (Message::Rate(rating), Some(given)) => self.play(Move::Rate { given: given.clone(), rating }, context),
            (Message::Submit | Message::Play(_) | Message::Rate(_), _) => {}
        }
        self.speak_on(context);
        self.next_action()
    }

    fn play(&mut self, next: Move, context: &Context) {
        let played = self.queue.play(next.clone(), context.clock.today());
        let Some((_, _, lesson)) = self.queue.current() else { return };
        let given = match &next {
            Move::Say(words) | Move::Speak(words) => Some(words.clone()),
            Move::Pick(picked) => lesson.attempt.exercise.options().get(*picked).map(|option| markdown::plain(option)),
            _ => None,
        };
        if let Some(given) = given.filter(|given| !given.is_empty()) {
            self.content.push(Section::new(Role::User, Syntax::Plain, given));
        }
        match (played, next) {
            (Some((chat, played)), next) => {
                context.engine.send(Command::Practise(chat, played.into()));
                if matches!(next, Move::Skip | Move::Rate { .. }) {
                    return self.advance();
                }
                self.newest = Some(self.content.push(exercise::section(lesson)));
            }
            (None, Move::Say(words) | Move::Speak(words)) => {
                let solution = exercise::section(&Lesson { step: Step::Solution, ..lesson.clone() });
                self.newest = Some(self.content.push(solution));
                self.turned = Some(words);
            }
            (None, _) => return,
        }
        // A slip is quicker to mend than to type anew.
        if self.turned.is_some() || !matches!(lesson.step, Step::Nearly(_)) {
            self.answer.clear();
        }
        self.content.follow();
    }

    fn advance(&mut self) {
        self.queue.advance();
        self.show_card();
    }

    fn show_card(&mut self) {
        (self.content, self.answer, self.turned, self.editing) = (first_side(&self.queue), String::new(), None, None);
        self.newest = None;
    }

    fn result(&self) -> Option<String> {
        (self.queue.total > 0).then(|| t!("review-result", count = self.queue.recalled, total = self.queue.total))
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        let Some((_, _, lesson)) = self.queue.current() else {
            return (press.named == Some(Named::Enter)).then_some(Message::Submit);
        };
        if self.editing.is_some() {
            return (press.named == Some(Named::Escape)).then_some(Message::Form(card::Message::Cancel));
        }
        match press.alt_letter()? {
            'e' => Some(Message::Edit),
            'o' => Some(Message::Play(Move::Overrule)),
            '1' if self.turned.is_some() => Some(Message::Rate(Rating::Good)),
            '2' if self.turned.is_some() => Some(Message::Rate(Rating::Again)),
            _ => exercise::key(lesson, press).map(Message::Play),
        }
    }

    pub(crate) fn in_words(&self) -> String {
        if self.queue.current().is_none() {
            t!("reviews-done")
        } else {
            self.content.in_words(self.newest, &crate::words::Spoken)
        }
    }

    pub(crate) fn view<'a>(&'a self, context: &'a Context) -> Element<'a, super::Message> {
        let Some((chat, _, lesson)) = self.queue.current() else {
            let done = column![
                Icon::CircleCheck.view().size(48).style(style::text::success),
                parts::title(t!("reviews-done")),
                self.result().map(parts::hint),
                parts::primary(text(t!("back")), Some(super::Message::ShowOverview)),
            ];
            return center(done.spacing(space::M).align_x(Center)).into();
        };
        let in_column = |content: Element<'a, _>| {
            container(container(content).max_width(COLUMN + 2.0 * space::L).padding(space::L)).center_x(Fill)
        };
        let (done, total) = (self.queue.done(), self.queue.total);
        let subject = context.course(chat).map_or("", |course| &course.goal.subject);
        let heading = parts::titled(subject, super::Message::ShowOverview)
            .push(parts::hint(t!("find-count", current = (done + 1), total = total)))
            .push(context.voice.button(Mode::Conversation).map(super::Message::Voice))
            .push(parts::icon_button(Icon::Edit, t!("edit-card"), super::Message::Review(Message::Edit)));
        let heading = column![heading, parts::gauge(done as f32 / total as f32, Fill)].spacing(space::M);
        let card = Element::from(transcript(&self.content, &context.display.look, Message::Transcript));
        let controls =
            self.editing.as_ref().map_or_else(|| self.controls(lesson), |form| form.view().map(Message::Form));
        column![
            in_column(heading.into()),
            card.map(super::Message::Review),
            in_column(controls.map(super::Message::Review))
        ]
        .into()
    }

    /// The field stays through all phases, so that it keeps the focus.
    fn controls<'a>(&'a self, lesson: &'a Lesson) -> Element<'a, Message> {
        let ratings = Rating::ALL.into_iter().zip(1..).map(|(rating, key)| {
            let label = text(format!("{key}  {}", rating.worded())).width(Fill).align_x(Center);
            parts::secondary(label, Some(Message::Rate(rating))).width(Fill).into()
        });
        let (buttons, placeholder, label) = match (&self.turned, lesson.is_open()) {
            (Some(_), _) => (Some(row(ratings).spacing(6).into()), t!("rate-placeholder"), None),
            (None, true) => {
                let label = if self.answer.trim().is_empty() { t!("turn-over") } else { t!("check") };
                (Some(exercise::buttons(lesson).map(Message::Play)), t!("your-answer"), Some(label))
            }
            (None, false) => (None, t!("enter-for-next"), Some(t!("next"))),
        };
        let overrule = lesson.verdict().filter(|_| self.turned.is_none()).map(|verdict| {
            let (icon, label) = exercise::overruling(verdict.is_right);
            parts::action(icon, label, Some(Message::Play(Move::Overrule)))
        });
        let field =
            parts::field(&placeholder, &self.answer, Message::AnswerChanged).id(FIELD).on_submit(Message::Submit);
        let submit = label.map(|label| parts::primary(text(label), Some(Message::Submit)));
        let answer = row![field, overrule, submit].spacing(space::S).align_y(Center);
        let keys = parts::hint(t!("review-keys", alt = words::alt(""))).size(size::CAPTION);
        column![parts::slot(buttons), answer, keys].spacing(space::S).into()
    }

    fn draw(&self, figure: Figure, context: &Context) -> Task<Message> {
        let (drawing, theme) = (self.content.drawing(figure), context.display.chart_theme());
        let fit = svg::Fit { width: COLUMN, height: COLUMN, scale: context.display.look.scale };
        let draw = move || {
            let pixels = Drawable::of_drawing(&drawing.ok_or(artifact::Error::Missing)?)?.pixels(fit, theme)?;
            Ok(Picture::new(pixels.width, pixels.height, pixels.rgba, fit.scale))
        };
        Task::perform(blocking(draw), move |drawn| {
            Message::Drawn(figure, drawn.map_err(|error: artifact::Error| error.worded()))
        })
    }
}

fn first_side(queue: &Queue) -> Content {
    Content::new(Vec::from_iter(queue.current().map(|(_, _, lesson)| exercise::section(lesson))))
}
