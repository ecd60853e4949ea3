//! What iced's `text_editor` lacks: undo and redo, a guard on Enter during composition, and rest when idle.

mod guard;

pub use guard::guard;

use iced::keyboard::{Key, key::Named};
use iced::widget::text_editor::{self, Binding, Content, Cursor, Edit, KeyPress, Motion, Position, Status};

use crate::access::{Node, Role, Value};

const UNDO_STEPS: usize = 200;
const UNDO_BYTES: usize = 16 << 20;

#[derive(Debug, Clone)]
pub enum Action {
    Editor(text_editor::Action),
    Undo,
    Redo,
}

/// The text of an editor, with its history.
#[derive(Debug, Default)]
pub struct Draft {
    content: Content,
    undo: Vec<Snapshot>,
    redo: Vec<Snapshot>,
    /// Edits of one run are undone together.
    run: Option<Run>,
}

#[derive(Debug)]
struct Snapshot {
    text: String,
    cursor: Cursor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Run {
    Word,
    Space,
    Deleting,
}

impl Action {
    pub fn is_edit(&self) -> bool {
        !matches!(self, Self::Editor(action) if !action.is_edit())
    }
}

/// iced's own keys, with undo, redo, and deleting a word.
pub fn binding<Message>(press: KeyPress, on_action: impl Fn(Action) -> Message) -> Option<Binding<Message>> {
    let modifiers = press.modifiers;
    let word = |motion, then| Some(Binding::Sequence(vec![Binding::Select(motion), then]));
    match (&press.key, shortcut(&press)) {
        _ if !matches!(press.status, Status::Focused { .. }) => None,
        (Key::Named(Named::Backspace), _) if modifiers.jump() => word(Motion::WordLeft, Binding::Backspace),
        (Key::Named(Named::Delete), _) if modifiers.jump() => word(Motion::WordRight, Binding::Delete),
        (_, Some('z' | 'Z')) if !modifiers.shift() => Some(Binding::Custom(on_action(Action::Undo))),
        (_, Some('z' | 'Z' | 'y')) => Some(Binding::Custom(on_action(Action::Redo))),
        _ => Binding::from_key_press(press),
    }
}

/// The letter that is pressed with Ctrl or ⌘.
pub fn shortcut(press: &KeyPress) -> Option<char> {
    press.key.to_latin(press.physical_key).filter(|_| press.modifiers.command() && !press.modifiers.alt())
}

impl Draft {
    pub fn new(text: &str) -> Self {
        let mut content = Content::with_text(text);
        content.perform(text_editor::Action::Move(Motion::DocumentEnd));
        Self { content, ..Self::default() }
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    pub fn text(&self) -> String {
        self.content.text()
    }

    pub fn is_blank(&self) -> bool {
        self.content.lines().all(|line| line.text.trim().is_empty())
    }

    pub fn perform(&mut self, action: Action) {
        match action {
            Action::Editor(action) => self.apply(action),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
        }
    }

    pub fn apply(&mut self, action: text_editor::Action) {
        match &action {
            text_editor::Action::Edit(edit) => {
                let run = match edit {
                    Edit::Insert(character) if character.is_whitespace() => Some(Run::Space),
                    Edit::Insert(_) => Some(Run::Word),
                    Edit::Backspace | Edit::Delete => Some(Run::Deleting),
                    _ => None,
                };
                let goes_on =
                    run.is_some() && (run == self.run || (self.run, run) == (Some(Run::Word), Some(Run::Space)));
                if !goes_on {
                    self.remember();
                }
                self.run = run;
            }
            text_editor::Action::Scroll { .. } => {}
            _ => self.run = None,
        }
        self.content.perform(action);
    }

    /// For a screen reader.
    pub fn node(&self, name: &str) -> Node {
        let Cursor { position, selection } = self.content.cursor();
        let lines = Vec::from_iter(self.content.lines().map(|line| line.text.into_owned()));
        let byte = |at: Position| lines.iter().take(at.line).map(|line| line.len() + 1).sum::<usize>() + at.column;
        let value = Value::Text(lines.join("\n"), [selection.unwrap_or(position), position].map(byte));
        Node { value: Some(value), key: Some(0), ..Node::new(Role::MultilineTextInput, name) }
    }

    /// The current line, up to the cursor.
    pub fn before_cursor(&self) -> String {
        let position = self.content.cursor().position;
        let line = self.content.line(position.line).map(|line| line.text.into_owned()).unwrap_or_default();
        line[..line.floor_char_boundary(position.column)].to_owned()
    }

    /// Replaces the `bytes` before the cursor.
    pub fn complete(&mut self, bytes: usize, text: String) {
        let position = self.content.cursor().position;
        let start = Position { column: position.column.saturating_sub(bytes), ..position };
        self.content.move_to(Cursor { position, selection: Some(start) });
        self.apply(text_editor::Action::Edit(Edit::Paste(text.into())));
    }

    /// As one step that can be undone.
    pub fn replace(&mut self, text: &str) {
        self.remember();
        self.run = None;
        self.content = Self::new(text).content;
    }

    pub fn undo(&mut self) {
        if let Some(snapshot) = self.undo.pop() {
            let present = self.restore(snapshot);
            self.redo.push(present);
        }
    }

    fn redo(&mut self) {
        if let Some(snapshot) = self.redo.pop() {
            let present = self.restore(snapshot);
            self.undo.push(present);
        }
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { text: self.text(), cursor: self.content.cursor() }
    }

    fn remember(&mut self) {
        self.redo.clear();
        while self.undo.len() >= UNDO_STEPS || self.undo.iter().map(|step| step.text.len()).sum::<usize>() > UNDO_BYTES
        {
            self.undo.remove(0);
        }
        self.undo.push(self.snapshot());
    }

    /// Returns what it replaced.
    fn restore(&mut self, snapshot: Snapshot) -> Snapshot {
        let present = self.snapshot();
        self.content = Content::with_text(&snapshot.text);
        self.content.move_to(Cursor { selection: None, ..snapshot.cursor });
        self.run = None;
        present
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undo_takes_back_a_word_at_a_time_and_redo_brings_it_again() {
        let mut draft = Draft::default();
        "one two".chars().for_each(|character| draft.apply(text_editor::Action::Edit(Edit::Insert(character))));
        draft.replace("");
        let mut seen = Vec::new();
        for step in [Draft::undo, Draft::undo, Draft::undo, Draft::undo, Draft::redo, Draft::redo] {
            step(&mut draft);
            seen.push(draft.text());
        }
        assert_eq!(seen, ["one two", "one ", "", "", "one ", "one two"]);
    }
}
