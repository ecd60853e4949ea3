//! Tells a program's options from its operands.

use super::Value;

#[derive(Default)]
pub(crate) struct Options<'a> {
    given: Vec<(String, Option<Value>)>,
    pub operands: Vec<&'a Value>,
}

/// The options that take a value, as in `-e --file`. A `?` after one makes that the rest of its word, if any.
#[derive(Clone, Copy)]
pub(crate) struct Valued(pub &'static str);

impl Valued {
    /// Options may stand anywhere.
    pub(crate) fn parse(self, arguments: &[Value]) -> Options<'_> {
        let (mut options, mut rest) = (Options::default(), arguments);
        while let Some((first, after)) = rest.split_first() {
            if first.text() == Some("--") {
                options.operands.extend(after);
                break;
            }
            rest = self.take(first, after, &mut options).unwrap_or_else(|| {
                options.operands.push(first);
                after
            });
        }
        options
    }

    /// Options end at the first operand. Returns the arguments from there on too.
    pub(crate) fn parse_leading(self, arguments: &[Value]) -> (Options<'_>, &[Value]) {
        let (mut options, mut rest) = (Options::default(), arguments);
        while let Some((first, after)) = rest.split_first() {
            if first.text() == Some("--") {
                return (options, after);
            }
            let Some(after) = self.take(first, after, &mut options) else { break };
            rest = after;
        }
        (options, rest)
    }

    /// If `word` holds options, notes them and returns the arguments that are left.
    fn take<'a>(self, word: &Value, after: &'a [Value], options: &mut Options) -> Option<&'a [Value]> {
        let word = word.text().filter(|word| word.starts_with('-') && word.len() > 1)?;
        let is_listed = |name: &str| self.0.split(' ').any(|listed| listed == name);
        let names: Vec<(String, &str)> = match word.split_once('=') {
            Some((name, value)) if word.starts_with("--") => {
                options.given.push((name.into(), Some(Value::Text(value.into()))));
                return Some(after);
            }
            None if word.starts_with("--") => vec![(word.into(), "")],
            _ => {
                let letters = word.char_indices().skip(1);
                letters.map(|(at, letter)| (format!("-{letter}"), &word[at + letter.len_utf8()..])).collect()
            }
        };
        for (name, attached) in names {
            if is_listed(&name) && attached.is_empty() {
                options.given.push((name, after.first().cloned()));
                return Some(after.get(1..).unwrap_or_default());
            } else if is_listed(&name) || is_listed(&format!("{name}?")) {
                let value = if attached.is_empty() { None } else { Some(Value::Text(attached.into())) };
                options.given.push((name, value));
                break;
            }
            options.given.push((name, None));
        }
        Some(after)
    }
}

impl Options<'_> {
    /// `names` as in `-n --dry-run`.
    pub(crate) fn has(&self, names: &str) -> bool {
        self.given.iter().any(|(given, _)| names.split(' ').any(|name| name == given))
    }

    pub(crate) fn values(&self, names: &'static str) -> impl Iterator<Item = &Value> {
        let named = self.given.iter().filter(move |(given, _)| names.split(' ').any(|name| name == given));
        named.filter_map(|(_, value)| value.as_ref())
    }
}
