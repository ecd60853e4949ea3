//! The Markdown and LaTeX that models write, read in one way for the window, for speech, for grading and for exports.

mod inline;
pub mod latex;

pub use inline::{END_OF_LANGUAGE, in_language, is_product, language_code, language_of, parse, remove_language_tags};

/// Without formulas, for a reader that finds those itself or has no use for them.
pub fn markdown() -> comrak::Options<'static> {
    let mut options = comrak::Options::default();
    options.extension.autolink = true;
    options.extension.cjk_friendly_emphasis = true;
    options.extension.strikethrough = true;
    options.extension.table = true;
    options.extension.tasklist = true;
    options
}

pub fn markdown_with_math() -> comrak::Options<'static> {
    let mut options = markdown();
    options.extension.math_dollars = true;
    options.extension.math_dollars_block = true;
    options.extension.math_latex = true;
    options.extension.math_latex_block = true;
    options
}

/// A Markdown code block that `text` cannot close early.
pub fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

/// On one line, with no markup. comrak's own escaping also takes every full stop and hyphen, which is hard to read.
pub fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.trim().chars() {
        if r"\`*_[]<&#~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}
