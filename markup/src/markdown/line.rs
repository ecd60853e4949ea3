//! What can be told about a line of Markdown without the lines around it.

/// A line without its line end.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    /// Indentation, quote marks and list markers.
    pub prefix: &'a str,
    pub content: &'a str,
}

impl<'a> Line<'a> {
    /// The first line of `text`.
    pub(crate) fn first(text: &'a str) -> Self {
        let text = text.split('\n').next().unwrap_or_default();
        let mut content = text;
        loop {
            content = content.trim_start_matches([' ', '\t', '>']);
            match after_marker(content) {
                Some(rest) => content = rest,
                None => return Self { text, prefix: &text[..text.len() - content.len()], content },
            }
        }
    }

    /// The last line of `text`, whether or not its line end is there.
    pub(crate) fn last(text: &'a str) -> Self {
        let text = text.strip_suffix('\n').unwrap_or(text);
        Self::first(&text[start(text, text.len())..])
    }

    pub(crate) fn quotes(self) -> usize {
        self.prefix.matches('>').count()
    }

    pub(crate) fn starts_item(self) -> bool {
        self.prefix.contains(|c| !matches!(c, ' ' | '\t' | '>'))
    }

    pub(crate) fn is_blank(self) -> bool {
        self.content.is_empty() && !self.starts_item()
    }

    pub(crate) fn is_fence(self) -> bool {
        self.content.starts_with("```") || self.content.starts_with("~~~")
    }

    /// Whether it looks like a table row of the usual kind.
    pub(crate) fn is_row(self) -> bool {
        self.content.starts_with('|')
    }

    /// Whether it looks like a rule, a heading's underline or a table's delimiter row.
    pub(crate) fn is_ruling(self) -> bool {
        !self.content.is_empty() && self.content.chars().all(|c| "-=*_|: \t".contains(c))
    }

    /// Where each cell starts in the content, were this a table row.
    pub(crate) fn cells(self) -> impl Iterator<Item = usize> {
        let content = self.content;
        let pipes = content.match_indices('|').filter(move |&(at, _)| !content[..at].ends_with('\\'));
        (!self.is_row()).then_some(0).into_iter().chain(pipes.map(|(at, _)| at + 1))
    }
}

/// Where the line that holds `offset` starts.
pub(crate) fn start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// Where a line starts, counting lines from 1 as comrak does.
pub(crate) fn offset(text: &str, number: usize) -> usize {
    text.split_inclusive('\n').take(number.saturating_sub(1)).map(str::len).sum()
}

/// How often the first byte of `text` stands there in a row.
pub(crate) fn run(text: &str) -> usize {
    text.bytes().take_while(|byte| text.as_bytes().first() == Some(byte)).count()
}

/// The length of the code span that starts `text`, if it is closed.
pub(crate) fn code_span(text: &str) -> Option<usize> {
    let ticks = run(text);
    let mut end = ticks;
    loop {
        end += text[end..].find('`')?;
        let closing = run(&text[end..]);
        end += closing;
        if closing == ticks {
            return Some(end);
        }
    }
}

fn after_marker(text: &str) -> Option<&str> {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match text.len() - after_digits.len() {
        0 => text.strip_prefix(['-', '+', '*'])?,
        1..=9 => after_digits.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    rest.strip_prefix([' ', '\t'])
}
