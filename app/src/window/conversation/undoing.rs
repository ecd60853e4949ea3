//! The list of the files that an Undo or a Redo is about to change, from which the user picks.

use iced::widget::{column, row, space, text};
use iced::{Center, Element, Fill};
use waggle_core::engine::Revision;
use waggle_core::undo::{Caveat, Consent, Item, Reversal};
use waggle_widgets::focus::Standing;
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, ellipsis, style};

use super::prompt;
use super::revising::Message;
use crate::i18n::t;
use crate::window::parts;
use crate::words::Worded;

const PAGE: usize = 100;

#[derive(Debug, Clone)]
pub struct List {
    reversal: Reversal,
    occasion: Occasion,
    /// Each with whether it is ticked.
    items: Vec<(Item, bool)>,
    page: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Asked,
    /// A Rewind has left the changes behind.
    Rewound,
}

#[derive(Debug, Clone, Copy)]
pub enum Edit {
    Toggle(usize),
    NextPage,
}

impl List {
    pub fn new(reversal: Reversal, occasion: Occasion, items: Vec<Item>) -> Self {
        let ticked = |item: Item| {
            let is_ticked = item.is_proposed();
            (item, is_ticked)
        };
        Self { reversal, occasion, items: items.into_iter().map(ticked).collect(), page: 0 }
    }

    pub fn edit(&mut self, edit: Edit) {
        match edit {
            Edit::Toggle(index) => self.items.get_mut(index).into_iter().for_each(|(_, is_ticked)| *is_ticked ^= true),
            Edit::NextPage => self.page = (self.page + 1) % self.pages(),
        }
    }

    pub fn revision(&self) -> Revision {
        let ticked = self.items.iter().filter(|(_, is_ticked)| *is_ticked).map(|(item, _)| item.clone());
        Revision::Reverse(self.reversal.clone(), Consent::Given(ticked.collect()))
    }

    pub fn view(&self, tallest: f32) -> Element<'_, Message> {
        let count = self.items.iter().filter(|(_, is_ticked)| *is_ticked).count();
        let (question, label) = match (&self.reversal, self.occasion) {
            (Reversal::Redo(_), _) => (t!("redo-question"), t!("redo-files", count = count)),
            (Reversal::Undo(_), Occasion::Asked) => (t!("undo-question"), t!("undo-files", count = count)),
            (Reversal::Undo(_), Occasion::Rewound) => (t!("undo-left-behind"), t!("undo-files", count = count)),
        };
        let may_be_own = self.items.iter().any(|(item, _)| item.caveat == Some(Caveat::DuringCommand));
        let lines = self.items.iter().enumerate().skip(self.page * PAGE).take(PAGE);
        let body = column![
            prompt::title(Icon::Undo, question),
            may_be_own.then(|| parts::hint(t!("undo-may-be-yours"))),
            column(lines.map(|(index, (item, is_ticked))| line(index, item, *is_ticked)))
        ];
        let next_page = (self.pages() > 1).then(|| {
            let label = t!("page-of", current = (self.page + 1), total = self.pages());
            parts::action(Icon::ChevronRight, label, Some(Message::EditList(Edit::NextPage)))
        });
        let buttons = row![
            next_page,
            space::horizontal(),
            parts::primary(text(label), (count > 0).then_some(Message::Accept)),
            parts::secondary(text(t!("keep")), Some(Message::Offer(None)))
        ];
        prompt::frame(body, buttons, tallest)
    }

    fn pages(&self) -> usize {
        self.items.len().div_ceil(PAGE).max(1)
    }
}

fn line(index: usize, item: &Item, is_ticked: bool) -> Element<'_, Message> {
    let mark = match (item.is_possible(), is_ticked) {
        (false, _) => Icon::CircleOff.view().style(style::text::muted),
        (true, true) => Icon::Checked.view().style(style::text::accent),
        (true, false) => Icon::Unchecked.view().style(style::text::muted),
    };
    let tone = if item.is_proposed() { style::text::muted } else { style::text::danger };
    let content =
        row![mark, ellipsis(&item.name).in_middle().width(Fill), text(item.worded()).size(size::SMALL).style(tone)];
    let toggle = item.is_possible().then_some(Message::EditList(Edit::Toggle(index)));
    parts::line(content.spacing(theme::space::S).align_y(Center), false, toggle)
        .standing(Standing::Tick(is_ticked))
        .into()
}
