//! Cards from a list that is typed or pasted.

use iced::widget::{self, column, container, operation, row, space, text};
use iced::{Center, Element, Task};
use waggle_core::chat::learning::Languages;
use waggle_core::chat::plan::Topic;
use waggle_core::chat::{Chat, Id};
use waggle_core::learning::Course;
use waggle_core::learning::list::{self, Added, MOST_NOTES, Sides};
use waggle_core::speech::models::{VOICES, Voice};
use waggle_core::store::{self, Store};
use waggle_widgets::editor::{self, Draft};
use waggle_widgets::{focus, style, theme};

use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words::Worded;

const LIST: widget::Id = widget::Id::new("card-list");

pub(super) fn focus<T: Send + 'static>() -> Task<T> {
    operation::focus(LIST).chain(focus::reveal())
}

#[derive(Default)]
pub(super) struct Adding {
    list: Draft,
    topic: Option<Id<Topic>>,
    is_both_ways: bool,
    languages: Languages,
    complaint: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Message {
    List(editor::Action),
    Topic(Option<Id<Topic>>),
    ToggleBothWays,
    Languages(Languages),
    Submit,
    Refused(String),
    Added(Result<String, String>),
    Cancel,
}

impl Adding {
    pub(super) fn update(&mut self, message: Message, chat: Id<Chat>, context: &Context) -> Task<Message> {
        match message {
            Message::List(action) => self.list.perform(action),
            Message::Topic(topic) => self.topic = topic,
            Message::ToggleBothWays => self.is_both_ways ^= true,
            Message::Languages(languages) => self.languages = languages,
            Message::Submit => {
                let (typed, topic, languages) = (self.list.text(), self.topic, self.languages.clone());
                let sides = if self.is_both_ways { Sides::Both } else { Sides::Front };
                self.complaint = None;
                let added = context.engine.with_store(move |store| add(store, chat, topic, &typed, sides, &languages));
                return Task::perform(added, |added| added.unwrap_or_else(|error| Message::Added(Err(error.worded()))));
            }
            Message::Refused(complaint) => self.complaint = Some(complaint),
            Message::Added(_) | Message::Cancel => {}
        }
        Task::none()
    }

    pub(super) fn view<'a>(&'a self, course: &'a Course) -> Element<'a, Message> {
        let topics = course.plan.leaves().map(|topic| (Some(topic.key), topic.task.title.clone()));
        let choices = row![
            parts::select([(None, t!("no-entry"))].into_iter().chain(topics), &self.topic, Message::Topic),
            parts::tick(t!("both-ways"), self.is_both_ways, Message::ToggleBothWays),
        ];
        let Languages { question, answer } = &self.languages;
        let voices = row![
            parts::select(languages(t!("front-language")), question, |question| Message::Languages(Languages {
                question,
                answer: answer.clone()
            })),
            parts::select(languages(t!("back-language")), answer, |answer| Message::Languages(Languages {
                question: question.clone(),
                answer
            })),
        ];
        let buttons = row![
            space::horizontal(),
            parts::secondary(text(t!("cancel")), Some(Message::Cancel)),
            parts::primary(text(t!("add-these-cards")), (!self.list.is_blank()).then_some(Message::Submit)),
        ];
        let form = column![
            parts::hint(t!("add-cards-hint")),
            parts::area_with_id(Some(LIST), &self.list, t!("add-cards-placeholder"), 160.0, Message::List),
            choices.spacing(theme::space::M).align_y(Center),
            voices.spacing(theme::space::M),
            self.complaint.as_ref().map(parts::failure),
            buttons.spacing(theme::space::S),
        ];
        container(form.spacing(theme::space::M)).padding(theme::space::L).style(style::container::attention).into()
    }
}

/// Those that have a voice.
fn languages(unset: String) -> Vec<(Option<String>, String)> {
    let usual = VOICES.into_iter().filter(|voice| Voice::usual(voice.language) == Some(*voice));
    [(None, unset)].into_iter().chain(usual.map(|voice| (Some(voice.language.into()), voice.worded()))).collect()
}

/// All of the lines, or none.
fn add(
    store: &Store,
    chat: Id<Chat>,
    topic: Option<Id<Topic>>,
    typed: &str,
    sides: Sides,
    languages: &Languages,
) -> Result<Message, store::Error> {
    let (mut notes, unread) = list::read(typed);
    notes.iter_mut().for_each(|note| note.languages = languages.clone());
    Ok(if let Some(line) = unread.first() {
        Message::Refused(t!("error-card-line", line = line))
    } else if notes.len() > MOST_NOTES {
        Message::Refused(t!("error-many-cards", count = MOST_NOTES))
    } else {
        let Added { new, known } = list::add(store, chat, topic, &notes, sides)?;
        Message::Added(Ok(t!("cards-added", count = new, known = known)))
    })
}
