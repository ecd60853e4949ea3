//! What the reader does in the transcript: following links, loading images, copying.

use std::sync::Arc;

use iced::widget::{self, operation};
use iced::{Point, Task, clipboard};
use waggle_core::{blocking, picture};
use waggle_widgets::theme::COLUMN;
use waggle_widgets::transcript::{self, Content, Output, SectionId};
use waggle_widgets::{Icon, Picture};

use super::{Action, Conversation, figures};
use crate::i18n::t;
use crate::window::Context;
use crate::window::menu::Item;
use crate::words::Worded;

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
    CopySelection,
    CopySection(SectionId),
    CopyLink(Arc<str>),
    ListLinks(SectionId),
    OpenLink(Arc<str>),
    SelectAll,
    ImageLoaded(Arc<str>, Picture),
    Failed(String),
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
                (_, Some(Output::OpenLink(url))) => open_link(url),
                (_, Some(Output::LoadImage(url))) => load_image(url, context.display.look.scale),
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
            Message::CopySelection => content.copy_selection().map(Message::Transcript),
            Message::CopySection(section) => clipboard::write(content.source(section).unwrap_or_default().to_owned()),
            Message::CopyLink(url) => clipboard::write(url.to_string()),
            Message::ListLinks(section) => {
                let item = |url: Arc<str>| Item::new(Icon::Link, url.to_string(), address(Message::OpenLink(url)));
                let links = content.links(section).into_iter().filter(|url| is_safe_to_open(url));
                let items: Vec<_> = links.take(MOST_LINKS).map(item).collect();
                if items.is_empty() {
                    return Action::Toast(t!("no-links"));
                }
                return Action::ShowMenu(Some(LINKS_AT), items);
            }
            Message::OpenLink(url) => open_link(url),
            Message::SelectAll => {
                content.select_all();
                operation::focus(pane.id())
            }
            Message::ImageLoaded(url, picture) => {
                content.set_image(url, picture);
                Task::none()
            }
            Message::Failed(error) => {
                self.show_error(error);
                Task::none()
            }
        };
        Action::Run(task.map(address))
    }
}

fn menu(content: &Content, section: Option<SectionId>, link: Option<Arc<str>>) -> impl Iterator<Item = Item<Message>> {
    let section = section.filter(|section| content.source(*section).is_some_and(|source| !source.is_empty()));
    let items = [
        content.has_selection().then(|| Item::new(Icon::Copy, t!("copy"), Message::CopySelection)),
        link.map(|url| Item::new(Icon::Link, t!("copy-link"), Message::CopyLink(url))),
        section.map(|section| Item::new(Icon::File, t!("copy-message"), Message::CopySection(section))),
        Some(Item::new(Icon::SelectAll, t!("select-all"), Message::SelectAll)),
    ];
    items.into_iter().flatten()
}

/// Any other scheme could start a program.
fn is_safe_to_open(url: &str) -> bool {
    url.split_once(':')
        .is_some_and(|(scheme, _)| ["http", "https", "mailto"].iter().any(|safe| scheme.eq_ignore_ascii_case(safe)))
}

fn open_link(url: Arc<str>) -> Task<Message> {
    if !is_safe_to_open(&url) {
        return Task::done(Message::Failed(t!("error-link-refused", url = url.to_string())));
    }
    let open = move || {
        let error = open::that_detached(&*url).err()?;
        Some(Message::Failed(format!("{}\n{error}", t!("error-link", url = url.to_string()))))
    };
    Task::future(blocking(open)).and_then(Task::done)
}

fn load_image(url: Arc<str>, scale: f32) -> Task<Message> {
    Task::future(async move {
        match picture::fetch(&url, (COLUMN * scale) as u32).await {
            Ok(pixels) => {
                // A small image keeps its size in logical pixels, as in a browser.
                let density = (pixels.width.max(pixels.height) as f32 / COLUMN).max(1.0);
                Message::ImageLoaded(url, Picture::new(pixels.width, pixels.height, pixels.rgba, density))
            }
            Err(error) => Message::Failed(error.worded()),
        }
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_web_and_mail_links_open() {
        let cases = [
            ("HTTPS://example.org", true),
            ("mailto:a@example.org", true),
            ("file:///etc/passwd", false),
            ("-http://x", false),
            ("notes.md", false),
        ];
        for (url, opens) in cases {
            assert_eq!(super::is_safe_to_open(url), opens, "{url}");
        }
    }
}
