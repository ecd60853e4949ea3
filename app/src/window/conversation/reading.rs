//! What the reader does in the transcript: selecting, copying, and its menu.

use std::sync::Arc;

use iced::widget::{self, operation};
use iced::{Point, Task, clipboard};
use waggle_markup::is_web_or_mail;
use waggle_widgets::Icon;
use waggle_widgets::transcript::{self, Content, Flavour, Output, SectionId};

use super::{Action, Conversation, figures, opening};
use crate::i18n::t;
use crate::window::Context;
use crate::window::desktop::add_html;
use crate::window::menu::Item;

/// As many as a menu has room for in a low window.
const MOST_LINKS: usize = 12;
const LINKS_AT: Point = Point::new(320.0, 64.0);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    Main,
    Preview,
}

#[derive(Debug, Clone)]
pub enum Message {
    Transcript(transcript::Action),
    CopySelection(Flavour),
    CopySection(SectionId),
    CopyLink(Arc<str>),
    ListLinks(SectionId),
    SelectAll,
}

pub(crate) fn main_action(action: transcript::Action) -> super::Message {
    super::Message::Reading(Pane::Main, Message::Transcript(action))
}

pub(crate) fn preview_action(action: transcript::Action) -> super::Message {
    super::Message::Reading(Pane::Preview, Message::Transcript(action))
}

impl Pane {
    pub fn id(self) -> widget::Id {
        widget::Id::new(if self == Self::Main { "transcript" } else { "preview" })
    }
}

impl Conversation {
    pub(super) fn content_mut(&mut self, pane: Pane) -> &mut Content {
        if pane == Pane::Main { &mut self.log.content } else { &mut self.panel.content }
    }

    pub(super) fn update_reading(&mut self, pane: Pane, message: Message, context: &Context) -> Action {
        let address = move |message| super::Message::Reading(pane, message);
        let content = self.content_mut(pane);
        let task = match message {
            Message::Transcript(action) => match content.update(action) {
                (task, None) => task.map(Message::Transcript),
                (task, Some(Output::Copied(copied))) => {
                    task.map(Message::Transcript).chain(add_html(copied, &context.desktop))
                }
                (_, Some(Output::OpenLink(url))) => return self.update_opening(opening::Message::Open(url), context),
                (_, Some(Output::LoadImage(url))) => {
                    return self.update_opening(opening::Message::LoadImage(pane, url), context);
                }
                (_, Some(Output::ShowMenu { at, section, link })) => {
                    let items = menu(content, section, link).map(|item| item.map(address));
                    return Action::ShowMenu(Some(at), items.collect());
                }
                (_, Some(Output::Enlarge(figure))) => {
                    return self.update_figures(figures::Message::Enlarge(figure), context);
                }
                (task, Some(Output::Draw(wanted))) => {
                    let drawing = self.draw(pane, wanted, context).map(super::Message::Figures);
                    return Action::Run(Task::batch([task.map(Message::Transcript).map(address), drawing]));
                }
            },
            Message::CopySelection(flavour) => content.copy_selection(flavour).map(Message::Transcript),
            Message::CopySection(section) => content.copy_section(section).map(Message::Transcript),
            Message::CopyLink(url) => clipboard::write(url.to_string()),
            Message::ListLinks(section) => {
                let item = |url: Arc<str>| {
                    Item::new(Icon::Link, url.to_string(), super::Message::Opening(opening::Message::Open(url)))
                };
                let links = content.links(section).into_iter().filter(|url| is_web_or_mail(url));
                let items: Vec<_> = links.take(MOST_LINKS).map(item).collect();
                if items.is_empty() {
                    return Action::Toast(t!("no-links"));
                }
                return Action::ShowMenu(Some(LINKS_AT), items);
            }

            Message::SelectAll => {
                content.select_all();
                operation::focus(pane.id())
            }
        };
        Action::Run(task.map(address))
    }
}

fn menu(content: &Content, section: Option<SectionId>, link: Option<Arc<str>>) -> impl Iterator<Item = Item<Message>> {
    let section = section.filter(|section| content.source(*section).is_some_and(|source| !source.is_empty()));
    let items = [
        content.has_selection().then(|| Item::new(Icon::Copy, t!("copy"), Message::CopySelection(Flavour::Formatted))),
        content
            .has_selection()
            .then(|| Item::new(Icon::Text, t!("copy-plain"), Message::CopySelection(Flavour::Plain))),
        link.map(|url| Item::new(Icon::Link, t!("copy-link"), Message::CopyLink(url))),
        section.map(|section| Item::new(Icon::File, t!("copy-message"), Message::CopySection(section))),
        Some(Item::new(Icon::SelectAll, t!("select-all"), Message::SelectAll)),
    ];
    items.into_iter().flatten()
}
