//! The Markdown and LaTeX that models write, read in one way for the window, for speech, for grading and for exports.

mod language;
pub mod latex;
pub mod markdown;
pub mod typeset;

pub use language::{END_OF_LANGUAGE, in_language, language_code};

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

/// Any other scheme could start a program.
pub fn is_web_or_mail(url: &str) -> bool {
    url.split_once(':')
        .is_some_and(|(scheme, _)| ["http", "https", "mailto"].iter().any(|safe| scheme.eq_ignore_ascii_case(safe)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_web_and_mail_addresses_are_taken_for_them() {
        let cases = [
            ("HTTPS://example.org", true),
            ("mailto:a@example.org", true),
            ("file:///etc/passwd", false),
            ("-http://x", false),
            ("notes.md", false),
        ];
        for (url, is_one) in cases {
            assert_eq!(super::is_web_or_mail(url), is_one, "{url}");
        }
    }
}
