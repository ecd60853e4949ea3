//! The operation that walks the widgets, to read them or to act on one.

use std::any::Any;

use accesskit::NodeId;
use iced::advanced::widget::operation::{Focusable, Outcome, Scrollable};
use iced::advanced::widget::{Id, Operation, operate};
use iced::{Rectangle, Task, Vector};

use super::{Deed, Node, Role, Signal, Words, tree};

struct Gather {
    words: &'static dyn Words,
    purpose: Purpose,
    /// The window, and the nodes that have begun and not ended.
    open: Vec<Node>,
    scrolled: Vector,
    /// By the scrollable whose content comes next.
    next_scrolled: Vector,
    described: usize,
    focusables: usize,
}

#[derive(Clone, Copy)]
enum Purpose {
    Read,
    Find(NodeId, Deed),
    FindNeighbour { is_backwards: bool },
    Act { deed: Deed, number: Option<usize>, focusable: Option<usize> },
}

/// The whole window.
pub fn read(words: &'static dyn Words) -> Task<Node> {
    operate(Gather::new(words, Purpose::Read))
}

/// A pressed widget sends its message with the next frame.
pub fn act<T: Send + 'static>(words: &'static dyn Words, node: NodeId, deed: Deed) -> Task<T> {
    operate(Gather::new(words, Purpose::Find(node, deed))).discard()
}

/// What Tab does: on to the next control, and round and round within a dialog.
pub fn step_focus<T: Send + 'static>(words: &'static dyn Words, is_backwards: bool) -> Task<T> {
    operate(Gather::new(words, Purpose::FindNeighbour { is_backwards })).discard()
}

impl Gather {
    fn new(words: &'static dyn Words, purpose: Purpose) -> Self {
        let (open, scrolled) = (vec![Node::new(Role::Window, "")], Vector::ZERO);
        Self { words, purpose, open, scrolled, next_scrolled: scrolled, described: 0, focusables: 0 }
    }

    fn add(&mut self, nodes: impl IntoIterator<Item = Node>) {
        if let Some(parent) = self.open.last_mut() {
            parent.children.extend(nodes);
        }
    }

    fn end(&mut self) {
        let Some(mut node) = self.open.pop() else { return };
        if node.role == Role::Tooltip {
            // Of two controls in a tip, such as a file and its ×, neither is named by it.
            match node.children.iter_mut().filter(|child| child.is_control()).collect::<Vec<_>>().as_mut_slice() {
                [only] if only.name.is_empty() || only.key == Some(NAMED_BY_ICON) => {
                    (only.name, only.key) = (node.name, None)
                }
                [only] => only.description = node.name,
                _ => node.children.push(Node { bounds: node.bounds, ..Node::new(Role::Label, node.name) }),
            }
            return self.add(node.children);
        }
        if node.role == Role::Group {
            // A field's own name is only its placeholder.
            let fields = node.children.iter_mut().filter(|child| child.value.is_some());
            fields.for_each(|field| field.description = std::mem::replace(&mut field.name, node.name.clone()));
        } else if node.name.is_empty() && (node.is_news || node.can_be_pressed || node.is_disabled) {
            let parts = Vec::from_iter(node.all().filter(|part| !part.name.is_empty() && part.role != Role::Group));
            let (has_text, has_icon) = (parts.iter().any(|it| it.role != Role::Image), !parts.is_empty());
            let said = parts.into_iter().filter(|part| !has_text || part.role != Role::Image);
            node.name = Vec::from_iter(said.map(|part| part.name.as_str())).join(", ");
            node.key = node.key.or((has_icon && !has_text).then_some(NAMED_BY_ICON));
        }
        if node.is_control() && node.role != Role::List {
            node.children.retain(|child| !matches!(child.role, Role::Label | Role::Image | Role::Status));
        }
        node.children.retain(|child| child.role != Role::Image || child.number.is_some());
        self.add([node]);
    }
}

const NAMED_BY_ICON: u64 = u64::MAX;

impl Operation<Node> for Gather {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation<Node>)) {
        let outside = self.scrolled;
        self.scrolled += std::mem::take(&mut self.next_scrolled);
        operate(self);
        self.scrolled = outside;
    }

    fn scrollable(&mut self, _: Option<&Id>, _: Rectangle, _: Rectangle, by: Vector, _: &mut dyn Scrollable) {
        self.next_scrolled = by;
    }

    fn focusable(&mut self, _: Option<&Id>, bounds: Rectangle, state: &mut dyn Focusable) {
        match self.purpose {
            Purpose::Act { deed: Deed::Focus, focusable, .. } if focusable == Some(self.focusables) => state.focus(),
            Purpose::Act { deed: Deed::Focus, .. } => state.unfocus(),
            _ => {}
        }
        let (focusable, is_focused, bounds) = (Some(self.focusables), state.is_focused(), bounds - self.scrolled);
        match self.open.last_mut().filter(|node| node.focusable.is_none() && node.bounds == bounds) {
            Some(node) => (node.focusable, node.is_focused) = (focusable, is_focused),
            // It has not described itself, which a test then finds.
            None => self.add([Node { focusable, is_focused, bounds, ..Node::default() }]),
        }
        self.focusables += 1;
    }

    fn text(&mut self, _: Option<&Id>, bounds: Rectangle, text: &str) {
        let node = match text.parse::<char>() {
            Ok(glyph @ '\u{e000}'..='\u{f8ff}') => self.words.icon(glyph).map(|name| Node::new(Role::Image, name)),
            _ => (!text.trim().is_empty()).then(|| Node::new(Role::Label, text.trim())),
        };
        let bounds = bounds - self.scrolled;
        self.add(node.map(|node| Node { bounds, ..node }));
    }

    fn custom(&mut self, _: Option<&Id>, bounds: Rectangle, state: &mut dyn Any) {
        match state.downcast_mut() {
            Some(Signal::WhoAsks(words)) => *words = Some(self.words),
            Some(Signal::IsReader(is_reader)) => {
                *is_reader = !matches!(self.purpose, Purpose::FindNeighbour { .. } | Purpose::Act { number: None, .. });
            }
            Some(Signal::Begin(node, wanted)) => {
                if let Purpose::Act { deed, number, .. } = self.purpose
                    && number == Some(self.described)
                {
                    *wanted = Some(deed);
                }
                let (number, bounds) = (Some(self.described), bounds - self.scrolled);
                // What a list has inside takes the focus through the list.
                let list = self.open.iter().rfind(|open| open.role == Role::List && open.focusable.is_some());
                let focusable = node.focusable.and(list.and_then(|list| list.focusable));
                self.open.push(Node { number, bounds, focusable, ..std::mem::take(&mut **node) });
                self.described += 1;
            }
            Some(Signal::End) if self.open.len() > 1 => self.end(),
            Some(Signal::End) | None => {}
        }
    }

    fn finish(&self) -> Outcome<Node> {
        let mut window = self.open[0].clone();
        window.children.retain(|child| child.role != Role::Image || child.number.is_some());
        let next =
            match self.purpose {
                Purpose::Read => return Outcome::Some(window),
                Purpose::Act { .. } => None,
                Purpose::Find(id, deed) => tree::find(&window, id)
                    .filter(|node| deed == Deed::Press || node.focusable.is_some())
                    .map(|node| Purpose::Act { deed, number: node.number, focusable: node.focusable }),
                Purpose::FindNeighbour { is_backwards } => neighbour(&window, is_backwards)
                    .map(|focusable| Purpose::Act { deed: Deed::Focus, number: None, focusable: Some(focusable) }),
            };
        next.map_or(Outcome::None, |purpose| Outcome::Chain(Box::new(Self::new(self.words, purpose))))
    }
}

fn neighbour(window: &Node, is_backwards: bool) -> Option<usize> {
    let top = window.all().filter(|node| node.role == Role::Dialog).last().unwrap_or(window);
    let mut all = Vec::from_iter(top.all().filter_map(|node| node.focusable));
    all.sort_unstable();
    all.dedup();
    if is_backwards {
        all.reverse();
    }
    let focused = top.all().filter(|node| node.is_focused).last().and_then(|node| node.focusable);
    // On a new page, its own controls come before the sidebar's.
    let navigation =
        top.children.iter().filter(|node| node.role == Role::Navigation && !is_backwards).flat_map(Node::all);
    let start = focused.or_else(|| navigation.filter_map(|node| node.focusable).max());
    let after = all.iter().position(|focusable| Some(*focusable) == start).map_or(0, |at| at + 1);
    all.get(after).or(all.first()).copied()
}
