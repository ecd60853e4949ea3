//! What a transcript shows beside text: diffs, figures and attachments, and the application's own buttons.

use std::ops::Range;
use std::sync::Arc;

use crate::Icon;

#[derive(Debug, Clone, PartialEq)]
pub enum Embed {
    Diff(Arc<Diff>),
    Figure(Figure),
    Chips(Arc<[Chip]>),
}

/// Names a part of the transcript to the application, with the application's own numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Message(u64),
    Answer(u64),
    /// Also a fold.
    Note(u64),
    Diff(u64, usize),
    /// One of the files that a note lists.
    File(u64, usize),
    Figure(Figure),
}

/// A picture that the application draws when it is about to be seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Figure {
    Art(u32),
    /// By the hash of its source.
    Drawing(u64),
    Thumbnail([u8; 32]),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Chip {
    Image(Figure),
    File { name: String, detail: String },
}

/// A button that the application puts on a part of the transcript. With no message it is only a label.
#[derive(Debug, Clone, PartialEq)]
pub struct Control<Message> {
    pub icon: Option<Icon>,
    pub label: String,
    /// For a screen reader.
    pub name: String,
    /// Shows only while the pointer is over its section.
    pub is_shy: bool,
    pub on_press: Option<Message>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Diff {
    pub(crate) key: Key,
    pub(crate) header: String,
    pub(crate) summary: Option<String>,
    pub(crate) lines: Vec<DiffLine>,
    text: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct DiffLine {
    pub change: Change,
    pub number: usize,
    /// These are bytes of the diff's text.
    pub bytes: Range<usize>,
    pub marked: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    None,
    Removed,
    Added,
    /// Stands for unchanged lines that are left out.
    Gap,
}

impl Diff {
    pub fn new(key: Key, header: String, summary: Option<String>) -> Self {
        Self { key, header, summary, lines: Vec::new(), text: String::new() }
    }

    /// `marked` are the changed words, as bytes of `line`.
    pub fn push(&mut self, change: Change, number: usize, line: &str, marked: &[Range<usize>]) {
        self.text.push_str(if self.lines.is_empty() { "" } else { "\n" });
        let start = self.text.len();
        self.text.push_str(match change {
            Change::None => "  ",
            Change::Removed => "- ",
            Change::Added => "+ ",
            Change::Gap => "⋯",
        });
        let shift = self.text.len();
        // A character that the shaper takes for a line end would part the text from its colours.
        for character in line.chars() {
            match character {
                '\n' | '\r' | '\u{1c}'..='\u{1e}' | '\u{85}' | '\u{2029}' => {
                    self.text.push_str(&" ".repeat(character.len_utf8()))
                }
                _ => self.text.push(character),
            }
        }
        let marked =
            marked.iter().map(|word| word.start.saturating_add(shift)..word.end.saturating_add(shift)).collect();
        self.lines.push(DiffLine { change, number, bytes: start..self.text.len(), marked });
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Embed {
    pub(crate) fn figures(&self) -> Vec<Figure> {
        match self {
            Self::Diff(_) => Vec::new(),
            Self::Figure(figure) => vec![*figure],
            Self::Chips(chips) => chips
                .iter()
                .filter_map(|chip| if let Chip::Image(figure) = chip { Some(*figure) } else { None })
                .collect(),
        }
    }

    pub(crate) fn key(&self) -> Option<Key> {
        match self {
            Self::Diff(diff) => Some(diff.key),
            Self::Figure(figure) => Some(Key::Figure(*figure)),
            Self::Chips(_) => None,
        }
    }
}

impl<Message> Control<Message> {
    pub fn new(icon: Icon, label: String, on_press: Option<Message>) -> Self {
        Self { icon: Some(icon), name: label.clone(), label, is_shy: false, on_press }
    }

    /// Only its icon shows.
    pub fn bare(icon: Icon, name: String, on_press: Option<Message>) -> Self {
        Self { name, ..Self::new(icon, String::new(), on_press) }
    }

    pub fn label(label: String) -> Self {
        Self { icon: None, name: label.clone(), label, is_shy: false, on_press: None }
    }

    pub fn shy(self) -> Self {
        Self { is_shy: true, ..self }
    }

    pub fn map<T>(self, wrap: impl FnOnce(Message) -> T) -> Control<T> {
        Control {
            icon: self.icon,
            label: self.label,
            name: self.name,
            is_shy: self.is_shy,
            on_press: self.on_press.map(wrap),
        }
    }
}
