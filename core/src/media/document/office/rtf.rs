//! RTF with what anydoc would misread put right: raised, lowered, deleted and hidden text, and symbol fonts.

use std::collections::HashMap;
use std::io::Write;

use super::symbols::Font;
use crate::media::document::Error;
use crate::media::document::marks::{LOWERED, NO_PAIR, Pair, RAISED};

#[derive(Clone, Copy, Default)]
struct Group {
    script: Pair,
    is_deleted: bool,
    is_hidden: bool,
    font: i32,
}

enum Token<'a> {
    Open,
    Close,
    Word(&'a [u8], Option<i32>),
    /// A byte of text, or with `\u` a character, whose stand-in for old readers follows.
    Text(Option<u8>),
    Other,
}

pub(super) fn marked(rtf: &[u8]) -> Result<Vec<u8>, Error> {
    if !rtf.rsplit(|byte| *byte == b'}').next().is_some_and(|tail| tail.iter().all(|byte| *byte <= b' ')) {
        return Err(Error::Damaged);
    }
    let (mut marked, mut rest) = (Vec::with_capacity(rtf.len()), rtf);
    let (mut group, mut outer, mut fonts) = (Group::default(), Vec::new(), HashMap::new());
    while let Some((token, length)) = token(rest) {
        let length = if matches!(token, Token::Text(_)) { text_length(rest) } else { length };
        let source;
        (source, rest) = rest.split_at(length);
        match token {
            Token::Open => outer.push(group),
            Token::Close => group = outer.pop().unwrap_or_default(),
            Token::Word(word, number) => group.obey(word, number),
            // Only the table of fonts has such a text.
            Token::Text(_)
                if let Some(name) = source.strip_suffix(b";").filter(|_| !fonts.contains_key(&group.font)) =>
            {
                fonts.insert(group.font, Font::named(&String::from_utf8_lossy(name)));
            }
            Token::Text(_) => {
                group.write(source, fonts.get(&group.font).copied().unwrap_or_default(), &mut marked);
                continue;
            }
            Token::Other => {}
        }
        marked.extend(source);
    }
    Ok(marked)
}

impl Group {
    fn obey(&mut self, word: &[u8], number: Option<i32>) {
        let is_on = number != Some(0);
        match word {
            b"super" if is_on => self.script = RAISED,
            b"sub" if is_on => self.script = LOWERED,
            b"nosupersub" | b"super" | b"sub" => self.script = NO_PAIR,
            b"deleted" => self.is_deleted = is_on,
            b"v" => self.is_hidden = is_on,
            b"f" => self.font = number.unwrap_or_default(),
            b"plain" => *self = Self::default(),
            _ => {}
        }
    }

    fn write(self, text: &[u8], font: Font, out: &mut Vec<u8>) {
        if self.is_deleted || self.is_hidden {
            // The space that ends a control word has been written with it, but there may have been none.
            return out.extend(b"{}");
        }
        write_unicode(self.script.0, out);
        if font == Font::Letters || memchr::memmem::find(text, br"\u").is_some() {
            out.extend(text);
        } else {
            let bytes = tokens(text).filter_map(|(token, _)| if let Token::Text(byte) = token { byte } else { None });
            write_unicode(&String::from_iter(bytes.map(|byte| font.shown(byte.into()))), out);
        }
        write_unicode(self.script.1, out);
    }
}

fn write_unicode(text: &str, out: &mut Vec<u8>) {
    if !text.is_empty() {
        let units = String::from_iter(text.encode_utf16().map(|unit| format!(r"\u{}", unit.cast_signed())));
        // Writing to memory cannot fail.
        let _ = write!(out, r"{{\uc0{units}}}");
    }
}

fn tokens(mut rest: &[u8]) -> impl Iterator<Item = (Token<'_>, usize)> {
    std::iter::from_fn(move || token(rest).inspect(|(_, length)| rest = &rest[*length..]))
}

fn text_length(rest: &[u8]) -> usize {
    tokens(rest).take_while(|(token, _)| matches!(token, Token::Text(_))).map(|(_, length)| length).sum()
}

/// With its length.
fn token(rest: &[u8]) -> Option<(Token<'_>, usize)> {
    let hex = |digits: &[u8]| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    Some(match rest {
        [] => return None,
        [b'{', ..] => (Token::Open, 1),
        [b'}', ..] => (Token::Close, 1),
        [b'\r' | b'\n', ..] => (Token::Other, 1),
        [b'\\', b'\'', high, low, ..] => (Token::Text(hex(&[*high, *low])), 4),
        [b'\\', sign @ (b'\\' | b'{' | b'}'), ..] => (Token::Text(Some(*sign)), 2),
        [b'\\', letter, ..] if letter.is_ascii_alphabetic() => word(rest),
        [b'\\', _, ..] => (Token::Other, 2),
        [byte, ..] => (Token::Text(Some(*byte)), 1),
    })
}

fn word(rest: &[u8]) -> (Token<'_>, usize) {
    let letters = 1 + rest[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let signed = letters + usize::from(matches!(rest[letters..], [b'-', b'0'..=b'9', ..]));
    let digits = signed + rest[signed..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let number = str::from_utf8(&rest[letters..digits]).ok().and_then(|number| number.parse().ok());
    let length = digits + usize::from(rest.get(digits) == Some(&b' '));
    match &rest[1..letters] {
        b"u" => (Token::Text(None), length),
        b"bin" => (Token::Other, rest.len().min(length + number.map_or(0, |count: i32| count.max(0) as usize))),
        word => (Token::Word(word, number), length),
    }
}
