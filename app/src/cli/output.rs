//! Writing to a terminal or a pipe. Results go to standard output, and all else to standard error.

use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};
use waggle_core::download::Progress;

use super::{Failure, Outcome};
use crate::words::Worded;

pub(crate) fn print(text: &str) -> Outcome {
    let mut out = io::stdout().lock();
    let written =
        if out.is_terminal() { out.write_all(harmless(text).as_bytes()) } else { out.write_all(text.as_bytes()) };
    written.and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure(String::new()),
        _ => Failure(error.to_string()),
    })
}

pub(crate) fn line(text: impl std::fmt::Display) -> Outcome {
    print(&format!("{text}\n"))
}

pub(crate) fn remark(text: &str) {
    // There is nowhere left to report this failing.
    let _ = writeln!(io::stderr(), "{}", harmless(text));
}

/// Shows only on a terminal.
pub(crate) fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {decimal_bytes} / {decimal_total_bytes}");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(crate) fn showing_on(bar: &ProgressBar) -> impl Fn(Progress) + Send + Clone + use<> {
    let bar = bar.clone();
    move |progress| {
        bar.set_message(progress.stage.worded());
        bar.set_length(progress.total);
        bar.set_position(progress.done);
    }
}

/// A model or server must not be able to send a terminal commands.
fn harmless(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn escape_sequences_lose_their_power() {
        assert_eq!(super::harmless("a\u{1b}]52;c;eA==\u{7}\u{9b}2J\r\n\tb"), "a]52;c;eA==2J\n\tb");
    }
}
