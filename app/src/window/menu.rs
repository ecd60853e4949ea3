//! A context menu, for the mouse and the keyboard.

use iced::keyboard::key::Named;
use iced::widget::{column, container, mouse_area};
use iced::{Element, Point};
use waggle_widgets::access::Role;
use waggle_widgets::field_menu::Command;
use waggle_widgets::keys::Press;
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, popup, style};

use super::parts;
use crate::i18n::t;

const WIDTH: f32 = 230.0;
/// A menu with a longer label, such as an address, is twice as wide.
const SHORT_LABEL: usize = 32;

pub(crate) struct Menu<T> {
    at: Point,
    items: Vec<Item<T>>,
    highlighted: Option<usize>,
}

pub(crate) struct Item<T> {
    pub icon: Icon,
    pub label: String,
    pub on_choose: T,
}

#[derive(Debug, Clone, Copy)]
pub enum Message {
    Highlight(usize),
    Choose(usize),
    Close,
}

impl<T> Item<T> {
    pub(crate) fn new(icon: Icon, label: String, on_choose: T) -> Self {
        Self { icon, label, on_choose }
    }

    pub(crate) fn map<U>(self, wrap: impl FnOnce(T) -> U) -> Item<U> {
        Item::new(self.icon, self.label, wrap(self.on_choose))
    }
}

impl<T> Menu<T> {
    pub(crate) fn new(at: Point, items: impl IntoIterator<Item = Item<T>>) -> Self {
        Self { at, items: items.into_iter().collect(), highlighted: None }
    }

    /// Returns what was chosen.
    pub(crate) fn update(open: &mut Option<Self>, message: Message) -> Option<T> {
        match message {
            Message::Highlight(index) => open.as_mut()?.highlighted = Some(index),
            Message::Choose(index) => return open.take()?.items.into_iter().nth(index).map(|item| item.on_choose),
            Message::Close => *open = None,
        }
        None
    }

    /// Takes every key, and closes on those that mean nothing here.
    pub(crate) fn key(&self, press: Press<'_>) -> Message {
        let count = self.items.len().max(1);
        match (press.named, self.highlighted) {
            (Some(Named::ArrowDown), highlighted) => {
                Message::Highlight(highlighted.map_or(0, |index| (index + 1) % count))
            }
            (Some(Named::ArrowUp), highlighted) => Message::Highlight((highlighted.unwrap_or(0) + count - 1) % count),
            (Some(Named::Enter | Named::Space), Some(index)) => Message::Choose(index),
            _ => Message::Close,
        }
    }

    pub(crate) fn view(&self) -> Element<'_, Message> {
        let items = self.items.iter().enumerate().map(|(index, item)| {
            let label = parts::labelled(item.icon, &item.label);
            let line = parts::line(label, self.highlighted == Some(index), Some(Message::Choose(index)));
            mouse_area(line).on_enter(Message::Highlight(index)).into()
        });
        let is_wide = self.items.iter().any(|item| item.label.chars().count() > SHORT_LABEL);
        let width = if is_wide { 2.0 * WIDTH } else { WIDTH };
        let card =
            container(parts::scrolling(column(items))).width(width).padding(space::XS).style(style::container::card);
        popup(parts::region(Role::Menu, t!("menu"), card), self.at, Message::Close)
    }
}

pub(crate) fn of_field() -> [Item<Command>; 4] {
    [
        Item::new(Icon::Scissors, t!("cut"), Command::Cut),
        Item::new(Icon::Copy, t!("copy"), Command::Copy),
        Item::new(Icon::Paste, t!("paste"), Command::Paste),
        Item::new(Icon::SelectAll, t!("select-all"), Command::SelectAll),
    ]
}
