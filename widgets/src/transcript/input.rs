//! The mouse and the keys. Scrolling and selecting send no message, so they never rebuild the application's view.

mod cursor;

use std::sync::Arc;

use iced::advanced::clipboard::{self, Clipboard};
use iced::advanced::{Shell, mouse};
use iced::keyboard::{self, Key, Modifiers, key::Named};
use iced::time::{Duration, Instant};
use iced::{Event, Point, Rectangle, Vector, window};

use waggle_markup::markdown;

use super::content::{Action, Content, Output, Step};
use super::reading::Cursor;
use super::row::{self, Controls, Link, Press};
use super::scrollbar::{self, Bar};
use super::section::{self, Part, RowId, SectionId};
use super::selection::{Selection, Unit};
use super::viewport::{Scroll, Strip};
use crate::access::Words;
use crate::embed;
use crate::spinner;

const WHEEL_LINE: f32 = 72.0;
const ARROW_STEP: f32 = 48.0;
const PAGE_OVERLAP: f32 = 48.0;
const COPIED_FEEDBACK: Duration = Duration::from_millis(1500);
/// Within this distance of an edge, selecting scrolls.
const EDGE: f32 = 12.0;
const WHEEL_LATCH: Duration = Duration::from_millis(400);
const DIFF_LINE: f32 = 20.0;
const EDGE_STEP: Duration = Duration::from_millis(16);

#[derive(Debug, Default)]
pub(crate) struct State {
    pub is_focused: bool,
    pub hovered: Option<Target>,
    pub hovered_section: Option<SectionId>,
    pub drag: Option<Drag>,
    /// The copy button that shows a tick, and until when.
    pub copied: Option<(RowId, Instant)>,
    modifiers: Modifiers,
    last_click: Option<mouse::Click>,
    /// What Shift and a click extend.
    anchor: Option<Selection>,
    /// Known also while the pointer is outside the widget.
    pointer: Point,
    last_edge_step: Option<Instant>,
    /// A diff that slides under the pointer does not take the wheel over.
    last_wheel: Option<Instant>,
    /// For the widget to publish.
    pub pressed: Option<(embed::Key, usize)>,
    /// The focus came by Tab or from a screen reader, so the arrows move the cursor. After a click they scroll.
    pub is_by_keys: bool,
    /// Once Tab or a screen reader has come by.
    pub words: Option<Spoken>,
    pub cursor: Option<Cursor>,
    /// The button or link at the cursor, which looks as if the pointer were on it.
    marked: Option<Target>,
    /// What a screen reader has pressed, until the next event.
    pub remote: Option<Target>,
}

#[derive(Clone, Copy)]
pub(crate) struct Spoken(pub &'static dyn Words);

impl std::fmt::Debug for Spoken {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Spoken")
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Target {
    Jump,
    Bar,
    StripThumb(RowId),
    Button(RowId, Press),
    Link(Arc<str>),
    /// The mark of the footnote in this row.
    Note(RowId),
    Text,
}

#[derive(Debug, Clone)]
pub(crate) enum Drag {
    Selecting {
        unit: Unit,
        link: Option<Arc<str>>,
    },
    /// `grip` is from the thumb's start to the pointer.
    Bar {
        grip: f32,
    },
    Strip {
        group: RowId,
        grip: f32,
    },
}

pub(crate) struct Handler<'a, 'b> {
    pub state: &'a mut State,
    pub content: &'a Content,
    pub controls: Controls<'a>,
    /// Whether the page keys scroll it even without the focus.
    pub is_main: bool,
    pub bounds: Rectangle,
    pub cursor: mouse::Cursor,
    pub clipboard: &'a mut dyn Clipboard,
    pub shell: &'a mut Shell<'b, Action>,
}

impl State {
    pub(crate) fn interaction(&self, is_over: bool) -> mouse::Interaction {
        let hovered = if is_over { self.hovered.as_ref() } else { None };
        match (&self.drag, hovered) {
            (Some(Drag::Selecting { link: None, .. }), _) | (None, Some(Target::Text)) => mouse::Interaction::Text,
            (_, Some(Target::Jump | Target::Button(..) | Target::Link(_) | Target::Note(_))) => {
                mouse::Interaction::Pointer
            }
            _ => mouse::Interaction::None,
        }
    }
}

impl Handler<'_, '_> {
    pub(crate) fn handle(&mut self, event: &Event) {
        if let Some(position) = self.cursor.land().position() {
            self.state.pointer = position - Vector::new(self.bounds.x, self.bounds.y);
        }
        self.obey_reader();
        if let Event::Mouse(mouse::Event::ButtonPressed(_)) = event {
            (self.state.is_by_keys, self.state.cursor) = (false, None);
        }
        let is_over = self.cursor.is_over(self.bounds);
        match event {
            Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Left)) if is_over => self.press(),
            Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Right)) if is_over => self.show_menu(),
            Event::Mouse(mouse::Event::ButtonPressed(_)) if !is_over => {
                self.state.is_focused = false;
                self.select(None);
            }
            Event::Mouse(mouse::Event::ButtonReleased(mouse::Button::Left)) => self.release(),
            Event::Mouse(mouse::Event::CursorMoved { .. }) => self.drag(),
            Event::Mouse(mouse::Event::WheelScrolled { delta }) if is_over => self.wheel(*delta),
            Event::Keyboard(keyboard::Event::ModifiersChanged(modifiers)) => self.state.modifiers = *modifiers,
            Event::Keyboard(keyboard::Event::KeyPressed { key, physical_key, modifiers, .. }) => {
                self.key(key, key.to_latin(*physical_key), *modifiers)
            }
            Event::Window(window::Event::RedrawRequested(now)) => self.tick(*now),
            _ => {}
        }

        let section = self.content.viewport.borrow().row_at(self.state.pointer.y).map(|placed| placed.id.section);
        let hovered = match self.state.cursor {
            Some((row, _)) => (self.state.marked.clone(), Some(row.section)),
            None if is_over => (self.target(), section),
            None => (None, None),
        };
        if (&hovered.0, hovered.1) != (&self.state.hovered, self.state.hovered_section) {
            (self.state.hovered, self.state.hovered_section) = hovered;
            self.shell.request_redraw();
        }
    }

    fn target(&self) -> Option<Target> {
        let (viewport, point) = (self.content.viewport.borrow(), self.state.pointer);
        if scrollbar::jump_button(&viewport).is_some_and(|button| button.contains(point)) {
            return Some(Target::Jump);
        }
        if point.x > viewport.size.width - scrollbar::GRIP {
            return Some(Target::Bar);
        }
        if let Some(strip) = self.strip().filter(|strip| strip.thumb().expand(3.0).contains(point)) {
            return Some(Target::StripThumb(strip.group));
        }
        let placed = viewport.row_at(point.y)?;
        let in_row = point - viewport.origin(placed);
        let mut buttons = placed.row.buttons.iter().filter(|button| button.press != Press::Nothing);
        if let Some(button) = buttons.find(|button| button.bounds.contains(in_row)) {
            return Some(Target::Button(placed.id, button.press.clone()));
        }
        let (text, point) =
            viewport.text_near(point).filter(|(text, point)| Rectangle::with_size(text.size()).contains(*point))?;
        Some(match text.link_at(point) {
            Some(Link::Address(url)) => Target::Link(url.clone()),
            Some(Link::Note(label))
                if let Some((row, _)) = self.content.note(placed.id.section, label)
                    && row != placed.id =>
            {
                Target::Note(row)
            }
            _ => Target::Text,
        })
    }

    fn strip(&self) -> Option<Strip> {
        self.content.viewport.borrow().strips().into_iter().find(|strip| strip.bounds.contains(self.state.pointer))
    }

    fn press(&mut self) {
        let point = self.state.pointer;
        match self.target() {
            Some(Target::Jump) => self.scroll_to(Scroll::Following),
            Some(Target::Bar) => {
                let thumb = Bar::of(&self.content.viewport.borrow(), &self.content.sections).map(|bar| bar.thumb);
                let grip = |thumb: Rectangle| Some(point.y - thumb.y).filter(|grip| (0.0..thumb.height).contains(grip));
                self.state.drag = thumb.map(|thumb| Drag::Bar { grip: grip(thumb).unwrap_or(thumb.height / 2.0) });
                if thumb.is_some_and(|thumb| grip(thumb).is_none()) {
                    self.drag();
                }
            }
            Some(Target::StripThumb(group)) => {
                self.state.drag = self.strip().map(|strip| Drag::Strip { group, grip: point.x - strip.thumb().x })
            }
            Some(Target::Button(row, press)) => self.push_button(row, press),
            Some(Target::Link(url)) => self.begin_selecting(Some(url)),
            Some(Target::Note(row)) => self.publish(Step::ShowNote(row)),
            Some(Target::Text) | None => self.begin_selecting(None),
        }
        self.state.is_focused = true;
        self.shell.request_redraw();
    }

    fn begin_selecting(&mut self, link: Option<Arc<str>>) {
        let click = mouse::Click::new(self.state.pointer, mouse::Button::Left, self.state.last_click);
        let unit = match click.kind() {
            mouse::click::Kind::Single => Unit::Character,
            mouse::click::Kind::Double => Unit::Word,
            mouse::click::Kind::Triple => Unit::Line,
        };
        if !(self.state.modifiers.shift() && self.content.selection.get().is_some()) {
            self.state.anchor = self.under_pointer(unit);
        }
        self.state.last_click = Some(click);
        self.state.drag = Some(Drag::Selecting { unit, link });
        self.drag();
    }

    fn under_pointer(&self, unit: Unit) -> Option<Selection> {
        let place = self.content.viewport.borrow().place_at(self.state.pointer)?;
        Some(Selection::around(place, unit, &self.content.sections))
    }

    fn drag(&mut self) {
        let point = self.state.pointer;
        match self.state.drag {
            Some(Drag::Selecting { unit, .. }) => {
                self.select(self.state.anchor.zip(self.under_pointer(unit)).map(|(anchor, here)| anchor.union(here)));
                if self.edge_speed() != 0.0 {
                    self.shell.request_redraw();
                }
            }
            Some(Drag::Bar { grip }) => {
                let Some(bar) = Bar::of(&self.content.viewport.borrow(), &self.content.sections) else { return };
                let Some((row, within)) =
                    bar.position_for(point.y - grip).and_then(|position| self.content.sections.place_at(position))
                else {
                    return self.scroll_to(Scroll::Following);
                };
                self.scroll_to(Scroll::Anchored { row, offset: 0.0 });
                let viewport = &self.content.viewport;
                let height =
                    viewport.borrow().placed.iter().find(|placed| placed.id == row).map(|placed| placed.row.height);
                self.scroll_by(height.unwrap_or(0.0) * within);
            }
            Some(Drag::Strip { group, grip }) => {
                let mut viewport = self.content.viewport.borrow_mut();
                if let Some(strip) = viewport.strips().into_iter().find(|strip| strip.group == group) {
                    viewport.scroll_sideways(&strip, strip.offset_for(point.x - grip));
                    self.shell.request_redraw();
                }
            }
            None => {}
        }
    }

    fn release(&mut self) {
        match self.state.drag.take() {
            Some(Drag::Selecting { link: Some(url), .. }) if !self.content.has_selection() => {
                self.publish(Step::Output(Output::OpenLink(url)))
            }
            Some(_) => self.shell.request_redraw(),
            None => {}
        }
    }

    fn push_button(&mut self, row: RowId, press: Press) {
        let Some(section) = self.content.sections.get(row.section) else { return };
        match (press, row.part) {
            (Press::Toggle(row), _) => return self.publish(Step::Toggle(row)),
            (Press::LoadImage(url), _) => return self.publish(Step::Output(Output::LoadImage(url))),
            (Press::Enlarge(figure), _) => return self.publish(Step::Output(Output::Enlarge(figure))),
            (Press::Control(key, index), _) => return self.state.pressed = Some((key, index)),
            (Press::Nothing, _) => return,
            (Press::ToggleTree(tree), _) => {
                let mut viewport = self.content.viewport.borrow_mut();
                if !viewport.views.as_text.remove(&tree) {
                    viewport.views.as_text.insert(tree);
                }
                viewport.anchor();
                return viewport.place(&self.content.sections, &self.content.assets, self.controls);
            }
            (Press::CopyGroup, Part::Block(index)) => {
                let code = markdown::text_of(&section.blocks()[section::group(section.blocks(), index)]);
                self.clipboard.write(clipboard::Kind::Standard, code);
            }
            (Press::CopySection | Press::CopyGroup, _) => self.publish(Step::CopySection(row.section)),
        }
        self.state.copied = Some((row, Instant::now() + COPIED_FEEDBACK));
    }

    fn show_menu(&mut self) {
        let link = if let Some(Target::Link(url)) = self.target() { Some(url) } else { None };
        let at = self.state.pointer + Vector::new(self.bounds.x, self.bounds.y);
        self.state.is_focused = true;
        self.publish(Step::Output(Output::ShowMenu { at, section: self.state.hovered_section, link }));
        self.shell.capture_event();
    }

    fn wheel(&mut self, delta: mouse::ScrollDelta) {
        let mut by = match delta {
            mouse::ScrollDelta::Lines { x, y } => Vector::new(x, y) * -WHEEL_LINE,
            mouse::ScrollDelta::Pixels { x, y } => -Vector::new(x, y),
        };
        if self.state.modifiers.command() {
            return;
        } else if self.state.modifiers.shift() && by.x == 0.0 {
            by = Vector::new(by.y, 0.0);
        }
        match self.strip() {
            Some(strip) if by.x.abs() > by.y.abs() => {
                self.content.viewport.borrow_mut().scroll_sideways(&strip, strip.offset + by.x)
            }
            _ if self.scroll_diff(by.y) => self.scroll_by(0.0),
            _ => {
                self.state.last_wheel = Some(Instant::now());
                self.scroll_by(by.y);
            }
        }
        self.drag();
        self.shell.request_redraw();
        self.shell.capture_event();
    }

    /// `false` if no diff under the pointer can move that way.
    fn scroll_diff(&self, down: f32) -> bool {
        let mut viewport = self.content.viewport.borrow_mut();
        let is_free = self.state.last_wheel.is_none_or(|last| last.elapsed() > WHEEL_LATCH);
        let Some(placed) = viewport.row_at(self.state.pointer.y) else { return false };
        let (row, most) = (placed.id, row::hidden_lines(&placed.input));
        let (left, width) = viewport.column();
        if most == 0 || !is_free || !(left..left + width).contains(&self.state.pointer.x) {
            return false;
        }
        let first = viewport.views.first_lines.entry(row).or_default();
        let moved = first.saturating_add_signed(((down / DIFF_LINE).abs().ceil() * down.signum()) as isize).min(most);
        std::mem::replace(first, moved) != moved
    }

    fn key(&mut self, key: &Key, letter: Option<char>, modifiers: Modifiers) {
        if let (Key::Named(named), true) = (key, self.state.is_focused && self.state.is_by_keys && !modifiers.alt())
            && self.read_on(*named, modifiers)
        {
            return self.shell.capture_event();
        }
        let page = (self.bounds.height - PAGE_OVERLAP).max(ARROW_STEP);
        match (key, letter) {
            _ if !self.state.is_focused && !self.is_main => return,
            (Key::Named(Named::PageUp), _) if modifiers.is_empty() => self.scroll_by(-page),
            (Key::Named(Named::PageDown), _) if modifiers.is_empty() => self.scroll_by(page),
            _ if !self.state.is_focused || modifiers.alt() => return,
            (Key::Named(Named::ArrowUp), _) => self.scroll_by(-ARROW_STEP),
            (Key::Named(Named::ArrowDown), _) => self.scroll_by(ARROW_STEP),
            (Key::Named(Named::Home), _) => {
                let first = self.content.sections.first_row();
                self.scroll_to(first.map_or(Scroll::Following, |row| Scroll::Anchored { row, offset: 0.0 }));
            }
            (Key::Named(Named::End), _) => self.scroll_to(Scroll::Following),
            (_, Some('a')) if modifiers.command() => self.select(Selection::all(&self.content.sections)),
            (_, Some('c')) if modifiers.command() && self.content.has_selection() => self.publish(Step::CopySelection),
            _ => return,
        }
        self.shell.capture_event();
    }

    fn tick(&mut self, now: Instant) {
        if self.edge_speed() != 0.0 {
            // iced may deliver one frame's event several times.
            if self.state.last_edge_step.is_none_or(|last| now >= last + EDGE_STEP) {
                self.state.last_edge_step = Some(now);
                self.scroll_by(self.edge_speed());
                self.drag();
            }
            Shell::replace_redraw_request(self.shell, window::RedrawRequest::At(now + EDGE_STEP));
        }
        self.state.copied.take_if(|(_, until)| now >= *until);
        if let Some((_, until)) = self.state.copied {
            self.shell.request_redraw_at(until);
        }
        if self.content.viewport.borrow().placed.iter().any(|placed| placed.row.spinner.is_some()) {
            self.shell.request_redraw_at(now + spinner::STEP);
        }
        if !self.content.is_working.get() && self.content.has_work() {
            self.content.is_working.set(true);
            self.publish(Step::Work);
        }
    }

    fn edge_speed(&self) -> f32 {
        let y = self.state.pointer.y;
        let beyond = (y - EDGE).min(0.0) + (y - self.bounds.height + EDGE).max(0.0);
        if matches!(self.state.drag, Some(Drag::Selecting { .. })) { (beyond * 0.7).clamp(-120.0, 120.0) } else { 0.0 }
    }

    fn select(&mut self, selection: Option<Selection>) {
        if self.content.selection.replace(selection) != selection {
            self.shell.request_redraw();
        }
    }

    fn scroll_by(&mut self, down: f32) {
        self.content.viewport.borrow_mut().scroll_by(down);
        self.content.place(self.controls);
        self.shell.request_redraw();
    }

    fn scroll_to(&mut self, scroll: Scroll) {
        self.content.viewport.borrow_mut().scroll = scroll;
        self.scroll_by(0.0);
    }

    fn publish(&mut self, step: Step) {
        self.shell.publish(Action(step));
    }
}
