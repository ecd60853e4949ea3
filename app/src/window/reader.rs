//! Keeps a screen reader's view of the window up to date, and tells it the news. Without a reader it does nothing.

use std::time::Duration;

use iced::{Event, Subscription, Task, keyboard, mouse};
use waggle_core::chat::entry::Body;
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::turn::{self, Ending};
use waggle_core::speech::Mode;

use waggle_widgets::access::{self, Bridge, Node, Request, Role};
use waggle_widgets::focus;
use waggle_widgets::transcript::Content;

use super::places::Place;
use super::{Message as Root, Waggle, exercise};
use crate::i18n::t;
use crate::words::Spoken;

/// What changes within this time is read at once.
const PAUSE: Duration = Duration::from_millis(30);
/// In bytes. The rest of a longer answer is in the transcript.
const LONGEST_NEWS: usize = 4000;
const NEWS_KEPT: usize = 4;

#[derive(Default)]
pub(crate) struct Reader {
    state: State,
    /// The last few, with how many came before each.
    news: Vec<(u64, String)>,
    window: Node,
    /// The one that showed then.
    chat: Option<Id<Chat>>,
    bridge: Bridge,
}

#[derive(Default, PartialEq)]
enum State {
    #[default]
    Absent,
    Current,
    Due,
}

#[derive(Debug, Clone)]
pub enum Message {
    Request(Request),
    /// The widgets may have changed with no message, as when the caret moves.
    Input,
    Read,
    WasRead(Box<Node>),
}

impl Reader {
    pub(crate) fn subscription(&self) -> Subscription<Message> {
        if self.state == State::Absent {
            return Subscription::none();
        }
        iced::event::listen_with(|event, _, _| {
            let is_key = matches!(event, Event::Keyboard(keyboard::Event::KeyPressed { .. }));
            let is_mouse =
                matches!(event, Event::Mouse(mouse::Event::ButtonReleased(_) | mouse::Event::WheelScrolled { .. }));
            (is_key || is_mouse).then_some(Message::Input)
        })
    }

    /// Call after each change.
    pub(crate) fn follow(&mut self) -> Task<Message> {
        if self.state != State::Current {
            return Task::none();
        }
        self.state = State::Due;
        Task::perform(async { tokio::time::sleep(PAUSE).await }, |()| Message::Read)
    }

    fn tell(&mut self, news: &str) {
        let number = self.news.last().map_or(0, |(number, _)| number + 1);
        let start = &news[..news.floor_char_boundary(LONGEST_NEWS)];
        let news = match start.rsplit_once(char::is_whitespace).map_or(start, |(whole_words, _)| whole_words) {
            words if start.len() < news.len() => format!("{words} … {}", t!("said-rest")),
            _ => news.into(),
        };
        self.news.push((number, news));
        self.news.drain(..self.news.len().saturating_sub(NEWS_KEPT));
    }
}

impl Waggle {
    /// As a screen reader was last given it.
    pub fn as_read(&self) -> &Node {
        &self.reader.window
    }

    pub(super) fn update_reader(&mut self, message: Message) -> Task<Root> {
        let task = match message {
            Message::Request(Request::Begin) => {
                self.reader.state = State::Current;
                Bridge::set_in_front(self.is_in_front);
                self.reader.follow()
            }
            Message::Request(Request::End) => {
                self.reader = Reader::default();
                Task::none()
            }
            Message::Request(Request::Act(node, deed)) => {
                access::act(&Spoken, node, deed).chain(focus::reveal()).chain(Task::done(Message::Input))
            }
            Message::Input => self.reader.follow(),
            Message::Read if self.reader.state == State::Absent => Task::none(),
            Message::Read => {
                self.reader.state = State::Current;
                access::read(&Spoken).map(|window| Message::WasRead(window.into()))
            }
            Message::WasRead(window) => {
                let chat = self.conversations.current().id();
                if self.reader.chat.replace(chat).is_some_and(|before| before != chat) {
                    self.reader
                        .tell(&self.sidebar.chat(chat).map_or_else(|| t!("new-chat"), |chat| chat.title.clone()));
                }
                self.reader.window = self.with_news(*window);
                self.reader.bridge.show(&self.reader.window, self.context.display.look.scale);
                Task::none()
            }
        };
        task.map(Root::Reader)
    }

    /// Call once the conversation has taken the event in.
    pub(super) fn tell_reader(&mut self, chat: Id<Chat>, event: &turn::Event) {
        if self.reader.state == State::Absent || self.is_talking() {
            return;
        }
        let is_in_sight = chat == self.conversations.current().id() && self.shows_conversation();
        let elsewhere = |what: String| self.sidebar.chat(chat).map(|chat| format!("{}: {what}", chat.title));
        let news = match event {
            turn::Event::Added(entry) if is_in_sight && let Body::Lesson(lesson) = &entry.body => {
                Some(Content::new(vec![exercise::section(lesson)]).in_words(None, &Spoken))
            }
            turn::Event::Ended(Ok(Ending::Answered)) if is_in_sight => {
                self.conversations.current().last_answer_in_words()
            }
            turn::Event::Ended(Ok(Ending::Stopped)) if is_in_sight => Some(t!("end-stopped")),
            turn::Event::Ended(Ok(Ending::RoundLimit)) => elsewhere(t!("notice-asking")),
            _ if is_in_sight => None,
            turn::Event::Ended(Ok(Ending::Answered)) => elsewhere(t!("notice-finished")),
            turn::Event::Ended(Err(_)) => elsewhere(t!("notice-failed")),
            turn::Event::Asked(..) => elsewhere(t!("notice-asking")),
            _ => None,
        };
        news.inspect(|news| self.reader.tell(news));
    }

    fn is_talking(&self) -> bool {
        self.context.voice.mode() == Some(Mode::Conversation) && self.context.settings.speech.speak_answers
    }

    fn with_news(&self, mut window: Node) -> Node {
        let page = match self.place {
            _ if let Some(screen) = &self.settings => Some(screen.name()),
            Place::Chat if self.shows_setup() => Some(format!("{}. {}", t!("welcome"), t!("welcome-hint"))),
            Place::Chat => None,
            Place::Learning => match self.learning.review() {
                Some(review) => Some(review.in_words()).filter(|_| !self.is_talking()),
                None => Some(t!("learning")),
            },
            Place::Workflows => Some(t!("workflows")),
            Place::Project => self.sidebar.shelf().project().map(|name| format!("{} {name}", t!("project"))),
        };
        let news = self
            .reader
            .news
            .iter()
            .map(|(number, text)| (*number, text.clone()))
            .chain(page.map(|page| (u64::MAX - 1, page)));
        if self.is_talking() {
            hush(&mut window);
        }
        window.children.extend(news.map(|(key, name)| {
            let mut node = Node::news(Role::Status);
            (node.key, node.name) = (Some(key), name);
            node
        }));
        // Not the title, since a reader would break off an answer to say a new one.
        window.name = "Waggle".into();
        window
    }
}

/// Voice chat reads a question out itself.
fn hush(node: &mut Node) {
    node.is_news &= node.role != Role::Form;
    node.children.iter_mut().for_each(hush);
}
