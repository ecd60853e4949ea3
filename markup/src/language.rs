//! The tag with which a model marks words that need another voice.

pub const END_OF_LANGUAGE: &str = "</span>";

/// The code in `<span lang="es">`.
pub(crate) fn language_of(tag: &str) -> Option<&str> {
    language_code(tag.strip_prefix("<span lang=")?.strip_suffix('>')?.trim_matches(['"', '\'', ' ']))
}

/// The `pt` of `pt-BR`.
pub fn language_code(locale: &str) -> Option<&str> {
    let code = locale.split(['-', '_']).next()?;
    ((2..=3).contains(&code.len()) && code.bytes().all(|byte| byte.is_ascii_lowercase())).then_some(code)
}

/// Marks each line as being in this language, if one is given.
pub fn in_language(markdown: &str, language: Option<&str>) -> String {
    let Some(code) = language.and_then(language_code) else { return markdown.into() };
    Vec::from_iter(markdown.lines().map(|line| format!(r#"<span lang="{code}">{line}{END_OF_LANGUAGE}"#))).join("\n")
}
