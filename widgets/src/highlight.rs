//! Finds what the parts of source code are, a few lines at a time. Too slow for the UI thread.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use iced::Color;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::theme::Colors;

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// The first that fits a scope wins, from the innermost scope outwards.
static ROLES: LazyLock<Vec<(Scope, Option<Role>)>> = LazyLock::new(|| {
    let table: [(&str, Option<Role>); 7] = [
        ("comment", Some(Role::Comment)),
        ("keyword.operator.word keyword.operator.logical.python", Some(Role::Keyword)),
        ("keyword.operator", None),
        ("keyword storage entity.name.tag variable.language markup.heading markup.deleted", Some(Role::Keyword)),
        ("constant entity.other.attribute-name support.constant variable.other.readwrite.shell", Some(Role::Constant)),
        (
            "entity.name.function support.function variable.function support.macro meta.mapping.key",
            Some(Role::Function),
        ),
        ("entity support.type support.class", Some(Role::Kind)),
    ];
    let rows = table.into_iter().chain([("string markup.inserted markup.raw", Some(Role::String))]);
    rows.flat_map(|(names, role)| names.split(' ').filter_map(move |name| Some((Scope::new(name).ok()?, role))))
        .collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Comment,
    Keyword,
    String,
    Constant,
    Function,
    Kind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Token {
    pub range: Range<usize>,
    pub role: Role,
}

/// The tokens of the last of a code block's slices, in order. Text between them is plain.
/// Slices that this thread's last call began with too are not read again.
pub(crate) fn tokens(language: &Arc<str>, slices: &[Arc<str>]) -> Vec<Token> {
    thread_local! {
        /// The language and then each slice, with where the grammar stood after it.
        static READ: RefCell<Vec<(Arc<str>, Highlighter)>> = const { RefCell::new(Vec::new()) };
    }
    READ.with_borrow_mut(|read| {
        let texts = || std::iter::once(language).chain(slices);
        let known = read.iter().zip(texts()).take_while(|((read, _), text)| read == *text).count();
        read.truncate(known.min(slices.len()));
        let mut tokens = Vec::new();
        for text in texts().skip(read.len()) {
            let mut highlighter = read.last().map_or_else(|| Highlighter::new(text), |(_, last)| last.clone());
            if !read.is_empty() {
                tokens = highlighter.feed(text);
            }
            read.push((text.clone(), highlighter));
        }
        tokens
    })
}

/// Where a grammar stands between two lines.
#[derive(Debug, Clone)]
struct Highlighter {
    parser: ParseState,
    scopes: ScopeStack,
}

impl Highlighter {
    fn new(language: &str) -> Self {
        let language = language.to_lowercase();
        let token = match language.as_str() {
            "shell" | "console" | "terminal" => "bash",
            "csharp" => "cs",
            "golang" => "go",
            "jsonc" | "json5" => "json",
            "jsx" => "tsx",
            other => other,
        };
        let grammar = GRAMMARS.find_syntax_by_token(token).unwrap_or_else(|| GRAMMARS.find_syntax_plain_text());
        Self { parser: ParseState::new(grammar), scopes: ScopeStack::new() }
    }

    fn feed(&mut self, lines: &str) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        let mut start = 0;
        for line in lines.split('\n') {
            let changes = self.parser.parse_line(&format!("{line}\n"), &GRAMMARS).unwrap_or_default();
            let mut from = start;
            for (at, change) in changes.iter().map(|(at, change)| (*at, Some(change))).chain([(line.len(), None)]) {
                let to = start + at.min(line.len());
                match (self.role().filter(|_| from < to), tokens.last_mut()) {
                    (Some(role), Some(last)) if last.role == role && last.range.end == from => last.range.end = to,
                    (Some(role), _) => tokens.push(Token { range: from..to, role }),
                    (None, _) => {}
                }
                from = from.max(to);
                // A change that does not fit the stack costs some colour and nothing more.
                let _ = change.map(|change| self.scopes.apply(change));
            }
            start += line.len() + 1;
        }
        tokens
    }

    fn role(&self) -> Option<Role> {
        let role_of =
            |scope: &Scope| ROLES.iter().find(|(prefix, _)| prefix.is_prefix_of(*scope)).map(|(_, role)| *role);
        self.scopes.as_slice().iter().rev().find_map(role_of).flatten()
    }
}

impl Role {
    pub(crate) fn color(self, colors: &Colors) -> Color {
        match self {
            Self::Comment => colors.muted,
            Self::Keyword => colors.syntax.keyword,
            Self::String => colors.syntax.string,
            Self::Constant => colors.syntax.constant,
            Self::Function => colors.syntax.function,
            Self::Kind => colors.syntax.kind,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts<'a>(language: &str, slices: &[&'a str]) -> Vec<(&'a str, Role)> {
        let found = tokens(&language.into(), &slices.iter().map(|slice| Arc::from(*slice)).collect::<Vec<_>>());
        found.into_iter().map(|token| (&slices[slices.len() - 1][token.range], token.role)).collect()
    }

    #[test]
    fn code_is_told_apart() {
        let found = parts("Rust", &["fn grüße() {\n    \"hi\" // 1\n}"]);
        assert_eq!(
            found,
            [("fn", Role::Keyword), ("grüße", Role::Function), ("\"hi\"", Role::String), ("// 1", Role::Comment)]
        );
        assert_eq!(parts("no such language", &["fn main() {}"]), []);
    }

    #[test]
    fn a_comment_goes_on_in_the_next_lines() {
        assert_eq!(parts("typescript", &["/* begins", "ends */"]), [("ends */", Role::Comment)]);
        assert_eq!(
            parts("typescript", &["/* begins", "ends */ 1"]),
            [("ends */", Role::Comment), ("1", Role::Constant)]
        );
        assert_eq!(parts("typescript", &["/* ends */", "1"]), [("1", Role::Constant)]);
    }
}
