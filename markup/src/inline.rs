//! Where we read inline Markdown otherwise than CommonMark does.

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

/// Stands for a star while comrak parses. Unicode keeps it free for such uses.
const PLAIN_STAR: &str = "\u{fdd0}";
/// Closes what [`language_of`] has found.
pub const END_OF_LANGUAGE: &str = "</span>";

/// Whether the stars between these two texts are arithmetic, as in `6*7` or `2*(x+1)`, and so no emphasis.
pub fn is_product(before: &str, stars: &str, after: &str) -> bool {
    let (Some(left), Some(right)) = (before.bytes().next_back(), after.bytes().next()) else { return false };
    match (stars, left, right) {
        ("*" | "**", b'0'..=b'9', b'0'..=b'9') | ("*", b')', b'(') => true,
        ("*", b'0'..=b'9', other) => other.is_ascii_alphabetic() || other == b'(',
        ("*", other, b'0'..=b'9') => other.is_ascii_alphabetic() || other == b')',
        _ => false,
    }
}

/// The code in `<span lang="es">`, with which a model marks words that need another voice.
pub fn language_of(tag: &str) -> Option<&str> {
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

/// As comrak parses it, but with the stars of [products](is_product) as text.
pub fn parse<'a>(arena: &'a Arena<'a>, markdown: &str, options: &Options<'_>) -> Node<'a> {
    let (mut masked, mut copied) = (String::new(), 0);
    for (at, _) in markdown.match_indices('*').filter(|(at, _)| !markdown[..*at].ends_with('*')) {
        let after = markdown[at..].trim_start_matches('*');
        let stars = &markdown[at..markdown.len() - after.len()];
        if is_product(&markdown[..at], stars, after) {
            masked.extend([&markdown[copied..at], &PLAIN_STAR.repeat(stars.len())]);
            copied = at + stars.len();
        }
    }
    let root = comrak::parse_document(arena, &(masked + &markdown[copied..]), options);
    for node in root.descendants().filter(|_| copied > 0) {
        let mut data = node.data_mut();
        let text = match &mut data.value {
            NodeValue::Text(text) => text.to_mut(),
            NodeValue::Code(code) => &mut code.literal,
            NodeValue::CodeBlock(code) => &mut code.literal,
            NodeValue::Math(math) => &mut math.literal,
            NodeValue::HtmlInline(html) => html,
            NodeValue::HtmlBlock(html) => &mut html.literal,
            NodeValue::Link(link) | NodeValue::Image(link) => &mut link.url,
            _ => continue,
        };
        *text = text.replace(PLAIN_STAR, "*");
    }
    root
}

/// For a reader that shows the words, and does not say them.
pub fn remove_language_tags(root: Node<'_>) {
    let mut is_open = false;
    for node in Vec::from_iter(root.descendants()) {
        let is_tag = match &node.data().value {
            NodeValue::HtmlInline(tag) if language_of(tag).is_some() => {
                is_open = true;
                true
            }
            NodeValue::HtmlInline(tag) if tag == END_OF_LANGUAGE => std::mem::take(&mut is_open),
            _ => false,
        };
        if is_tag {
            node.detach();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_keep_their_stars_and_languages_lose_their_tags() {
        for (markdown, expected) in [
            ("2*3*4, 2**3 and 4**5", "2*3*4, 2**3 and 4**5"),
            ("2*(x+1)*(x-1) or 2*x*3", "2*(x+1)*(x-1) or 2*x*3"),
            ("*6*7* is **42**(!) `1*2`", "<em>6*7</em> is <strong>42</strong>(!) <code>1*2</code>"),
            (r#"Say <span lang="es-MX">*hola*</span></span>"#, "Say <em>hola</em>&lt;/span&gt;"),
        ] {
            let (arena, mut options, mut html) = (Arena::new(), crate::markdown(), String::new());
            options.render.escape = true;
            let root = parse(&arena, markdown, &options);
            remove_language_tags(root);
            comrak::format_html(root, &options, &mut html).unwrap();
            assert_eq!(html, format!("<p>{expected}</p>\n"));
        }
    }
}
