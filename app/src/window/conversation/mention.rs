//! The list of files that appears while an `@` link is typed.

use std::sync::Arc;

use iced::keyboard::key::Named;
use iced::widget::{column, container};
use iced::{Element, Fill, Task};
use waggle_core::blocking;
use waggle_core::chat::Options;
use waggle_core::files::{self, Index};
use waggle_widgets::keys::Press;
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, ellipsis, style};

use crate::window::job::{Job, Output};
use crate::window::{Context, parts};

const MOST_SUGGESTIONS: usize = 7;

#[derive(Default)]
pub(crate) struct Mention {
    /// From its `@`. Empty while no link is being typed.
    typed: String,
    /// Made anew for each link, so that it knows new files.
    index: Option<Indexed>,
    suggestions: Vec<String>,
    highlighted: usize,
    is_dismissed: bool,
    /// Pressed while the list was behind the text.
    held: Vec<Named>,
    /// While there is one, the suggestions are those of an earlier text.
    running: Option<Job>,
}

#[derive(Clone)]
pub struct Indexed(Arc<Index>);

#[derive(Debug, Clone)]
pub enum Message {
    Indexed(Output<Indexed>),
    Suggested(Output<Vec<String>>),
    Highlight(usize),
    Hold(Named),
    Choose(usize),
    Dismiss,
}

pub(crate) enum Action {
    Run(Task<Message>),
    /// Keys that were held back, now that it is known whether there is a list.
    Replay(Vec<Named>),
    /// Replaces this many bytes before the cursor.
    Complete {
        typed: usize,
        link: String,
    },
}

impl Mention {
    /// Call after each change of the text or the cursor.
    pub(crate) fn follow(&mut self, before_cursor: &str, options: &Options, context: &Context) -> Task<Message> {
        let Some(typed) = files::mention_at(before_cursor).filter(|_| context.settings.folders().next().is_some())
        else {
            *self = Self::default();
            return Task::none();
        };
        match std::mem::replace(&mut self.typed, typed.into()) {
            before if before == typed => Task::none(),
            before if before.is_empty() => {
                let (settings, home, working) =
                    (context.settings.clone(), context.home.clone(), options.working_folder.clone());
                let build = move || Indexed(Arc::new(Index::build(&settings.scope(&home, working.as_deref()))));
                Job::replace(&mut self.running, blocking(build)).map(Message::Indexed)
            }
            _ => {
                self.held.clear();
                self.suggest()
            }
        }
    }

    pub(crate) fn update(&mut self, message: Message) -> Action {
        match message {
            Message::Indexed(index) => {
                if let Some(index) = index.current() {
                    self.index = Some(index);
                    return if self.held.is_empty() { Action::Run(self.suggest()) } else { self.catch_up() };
                }
            }
            Message::Suggested(suggestions) => {
                if let Some(suggestions) = suggestions.current() {
                    (self.suggestions, self.highlighted, self.running) = (suggestions, 0, None);
                }
            }
            Message::Highlight(index) => self.highlighted = index,
            Message::Hold(key) => {
                self.held.push(key);
                return self.catch_up();
            }
            Message::Choose(index) => {
                if let Some(name) = self.suggestions.get(index) {
                    // A folder stays open for the rest of the path.
                    let link = if name.ends_with('/') {
                        files::link_text(name).trim_end_matches('"').into()
                    } else {
                        files::link_text(name) + " "
                    };
                    return Action::Complete { typed: self.typed.len(), link };
                }
            }
            Message::Dismiss => self.is_dismissed = true,
        }
        Action::Run(Task::none())
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        let accepts = matches!(press.named?, Named::Enter | Named::Tab) && press.modifiers.is_empty();
        if accepts && self.running.is_some() {
            return press.named.map(Message::Hold);
        }
        let count = Some(self.shown().len()).filter(|count| *count > 0)?;
        match press.named? {
            Named::ArrowDown => Some(Message::Highlight((self.highlighted + 1) % count)),
            Named::ArrowUp => Some(Message::Highlight((self.highlighted + count - 1) % count)),
            _ if accepts => Some(Message::Choose(self.highlighted)),
            Named::Escape => Some(Message::Dismiss),
            _ => None,
        }
    }

    pub(crate) fn view(&self) -> Option<Element<'_, Message>> {
        let lines = self.shown().iter().enumerate().map(|(index, name)| {
            let icon = if name.ends_with('/') { Icon::Folder } else { Icon::File };
            let content =
                parts::with_icon(icon.view().style(style::text::muted), ellipsis(name).in_middle().width(Fill));
            parts::line(content, index == self.highlighted, Some(Message::Choose(index))).into()
        });
        self.has_list()
            .then(|| container(column(lines)).max_width(460).padding(space::XS).style(style::container::card).into())
    }

    pub(crate) fn has_list(&self) -> bool {
        !self.shown().is_empty()
    }

    /// Keys that follow must find the link complete, so this waits only for the index.
    fn catch_up(&mut self) -> Action {
        let Some(Indexed(index)) = &self.index else { return Action::Run(Task::none()) };
        (self.suggestions, self.highlighted, self.running) = (index.suggest(&self.typed, MOST_SUGGESTIONS), 0, None);
        Action::Replay(std::mem::take(&mut self.held))
    }

    fn shown(&self) -> &[String] {
        if self.is_dismissed { &[] } else { &self.suggestions }
    }

    fn suggest(&mut self) -> Task<Message> {
        let Some(Indexed(index)) = self.index.clone() else { return Task::none() };
        let query = self.typed.clone();
        let suggest = move || index.suggest(&query, MOST_SUGGESTIONS);
        Job::replace(&mut self.running, blocking(suggest)).map(Message::Suggested)
    }
}

impl std::fmt::Debug for Indexed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Indexed")
    }
}
