//! The Markdown and LaTeX that models write, read in one way for the window, for speech, for grading and for exports.

pub mod latex;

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
