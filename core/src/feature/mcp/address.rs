//! A server's command line or URL as it is shown: without what looks like a secret.

use url::{Position, Url};

use super::entry::Launch;

pub(crate) const HIDDEN: &str = "…";
const SECRET_WORDS: [&str; 8] = ["key", "token", "secret", "passw", "auth", "bearer", "header", "credential"];
const SHORTEST_TOKEN: usize = 20;

pub(crate) fn shown(launch: &Launch) -> String {
    match launch {
        Launch::Remote(remote) => shown_address(&remote.url),
        Launch::Program(program) => {
            [vec![shown_word(&program.command)], shown_arguments(&program.arguments)].concat().join(" ")
        }
    }
}

pub(crate) fn shown_arguments(arguments: &[String]) -> Vec<String> {
    let (mut words, mut follows_secret_option) = (Vec::new(), false);
    for argument in arguments {
        words.push(if follows_secret_option { HIDDEN.into() } else { shown_word(argument) });
        follows_secret_option = argument.starts_with('-') && !argument.contains('=') && names_secret(argument);
    }
    words
}

/// One with a placeholder in it is no URL yet.
pub(crate) fn shown_address(written: &str) -> String {
    match Url::parse(written) {
        Ok(url) if !written.contains("${") => shown_url(&url),
        _ => {
            let address = written.split('?').next().unwrap_or_default();
            if address.contains('@') { HIDDEN.into() } else { without_tokens(address) }
        }
    }
}

pub(crate) fn shown_url(url: &Url) -> String {
    let host = &url[Position::BeforeHost..Position::AfterPort];
    format!("{}://{host}{}", url.scheme(), without_tokens(url.path()))
}

fn shown_word(word: &str) -> String {
    if let Some(url) = Url::parse(word).ok().filter(Url::has_host) {
        return shown_url(&url);
    }
    match word.split_inclusive(['=', ':']).next().and_then(|name| Some((name, word.strip_prefix(name)?))) {
        None | Some((_, "")) => without_tokens(word),
        Some((name, _)) if names_secret(word) => format!("{}{HIDDEN}", without_tokens(name)),
        Some((name, value)) => match Url::parse(value).ok().filter(Url::has_host) {
            Some(url) => format!("{name}{}", shown_url(&url)),
            None => without_tokens(word),
        },
    }
}

fn names_secret(text: &str) -> bool {
    let text = text.to_lowercase();
    SECRET_WORDS.iter().any(|word| text.contains(word))
}

fn without_tokens(path: &str) -> String {
    let is_token = |part: &str| part.len() >= SHORTEST_TOKEN && part.bytes().filter(u8::is_ascii_digit).count() > 1;
    // A package's version has digits too.
    let parts = path.split_inclusive(['/', '\\', '@']).map(|part| {
        let text = part.trim_end_matches(['/', '\\', '@']);
        if is_token(text) { part.replacen(text, HIDDEN, 1) } else { part.into() }
    });
    parts.collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::entry::Entry;
    use super::*;

    #[test]
    fn secrets_are_left_out() {
        let run = |arguments: &[&str]| json!({"command": "run", "args": arguments, "env": {"A": "hush"}});
        for (entry, expected) in [
            (run(&["-y", "@scope/server-everything@2026.1.14", "/a"]), "run -y @scope/server-everything@2026.1.14 /a"),
            (run(&["--api-key", "hush", "--port=80"]), "run --api-key … --port=80"),
            (run(&["--token=hush", "-e", "DB_PASSWORD=hush"]), "run --token=… -e DB_PASSWORD=…"),
            (run(&["-H", "Authorization: Bearer hush"]), "run -H Authorization:…"),
            (run(&["postgres://me:hush@db:5432/shop"]), "run postgres://db:5432/shop"),
            (run(&["--db=postgres://me:hush@db/shop"]), "run --db=postgres://db/shop"),
            (run(&["sk-0123456789abcdefghij"]), "run …"),
            (json!({"url": "https://me:hush@a.test/s/0123456789abcdefghij/mcp?k=hush"}), "https://a.test/s/…/mcp"),
        ] {
            assert_eq!(shown(Entry::new(&entry).wanted().unwrap()), expected);
        }
    }
}
