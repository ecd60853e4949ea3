//! Turns what a command writes for a terminal into plain text of a bounded size.

use std::mem;

use anstyle_parse::{Params, Parser, Perform};

/// A command that writes more is ended.
const MAX_BYTES: usize = 16 * 1024 * 1024;
const MAX_LIVE_BYTES: usize = 256 * 1024;
/// Of the beginning, and as much again of the end.
const KEPT_BYTES: usize = 32 * 1024;
/// A longer line is passed on in pieces.
const MAX_LINE_BYTES: usize = 4096;

pub(crate) struct Output<'a> {
    received: usize,
    decoder: encoding_rs::Decoder,
    parser: Parser,
    lines: Lines,
    live_bytes: usize,
    on_output: &'a mut dyn FnMut(String),
}

impl<'a> Output<'a> {
    pub(crate) fn new(on_output: &'a mut dyn FnMut(String)) -> Self {
        let decoder = encoding_rs::UTF_8.new_decoder_with_bom_removal();
        Self { received: 0, decoder, parser: Parser::default(), lines: Lines::default(), live_bytes: 0, on_output }
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.received += bytes.len();
        self.parse(bytes, false);
        self.pass_on();
    }

    /// For when the command has paused: `Compiling…` should not wait for its line end.
    pub(crate) fn show_unfinished_line(&mut self) {
        if !self.lines.is_redrawn {
            self.lines.show();
            self.pass_on();
        }
    }

    pub(crate) fn is_too_much(&self) -> bool {
        self.received > MAX_BYTES
    }

    pub(crate) fn finish(mut self) -> String {
        self.parse(&[], true);
        self.lines.commit();
        self.pass_on();
        self.lines.kept.into_text()
    }

    fn parse(&mut self, bytes: &[u8], is_last: bool) {
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _always_fits = self.decoder.decode_to_string(bytes, &mut text, is_last);
        for byte in text.bytes() {
            // An escape sequence that never ends must not swallow more than its line.
            if byte == b'\n' {
                self.parser = Parser::default();
            }
            self.parser.advance(&mut self.lines, byte);
        }
    }

    fn pass_on(&mut self) {
        let mut piece = mem::take(&mut self.lines.live);
        let room = MAX_LIVE_BYTES.saturating_sub(self.live_bytes);
        self.live_bytes += piece.len();
        piece.truncate(piece.floor_char_boundary(room));
        if !piece.is_empty() {
            (self.on_output)(piece);
        }
    }
}

/// Holds each line back until it ends, so that only the last state of a progress bar counts.
#[derive(Default)]
struct Lines {
    line: String,
    /// The part of the line that is in the live text already.
    shown: String,
    is_at_start: bool,
    is_redrawn: bool,
    live: String,
    kept: Kept,
}

impl Lines {
    fn show(&mut self) {
        match self.line.strip_prefix(&self.shown) {
            Some(rest) => self.live.push_str(rest),
            None => self.live.extend(["\n", &self.line]),
        }
        self.shown.clone_from(&self.line);
    }

    fn commit(&mut self) {
        self.show();
        self.kept.push(&self.line);
        self.line.clear();
        self.shown.clear();
        self.is_redrawn = false;
    }

    fn write(&mut self, character: char) {
        if mem::take(&mut self.is_at_start) {
            self.is_redrawn |= !self.line.is_empty();
            self.line.clear();
        }
        self.line.push(character);
        if self.line.len() >= MAX_LINE_BYTES {
            self.commit();
        }
    }
}

impl Perform for Lines {
    fn print(&mut self, character: char) {
        if !character.is_control() {
            self.write(character);
        }
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' => {
                self.line.push('\n');
                self.commit();
            }
            b'\r' => self.is_at_start = true,
            b'\t' => self.write('\t'),
            b'\x08' => self.is_redrawn |= self.line.pop().is_some(),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &Params, _: &[u8], _: bool, action: u8) {
        // "Go to column 1" is how Node's tools return the carriage.
        self.is_at_start |= action == b'G' && parameters.iter().flatten().all(|&column| column <= 1);
    }
}

/// The beginning and the end of a text.
#[derive(Default)]
struct Kept {
    head: String,
    tail: String,
    left_out: usize,
}

impl Kept {
    fn push(&mut self, text: &str) {
        if self.tail.is_empty() && self.head.len() + text.len() <= KEPT_BYTES {
            self.head.push_str(text);
        } else {
            self.tail.push_str(text);
        }
        if self.tail.len() > 2 * KEPT_BYTES {
            self.trim();
        }
    }

    fn trim(&mut self) {
        let excess = self.tail.ceil_char_boundary(self.tail.len().saturating_sub(KEPT_BYTES));
        self.tail.drain(..excess);
        self.left_out += excess;
    }

    fn into_text(mut self) -> String {
        self.trim();
        match self.left_out {
            0 => self.head + &self.tail,
            bytes => format!("{}\n[… {bytes} bytes left out …]\n{}", self.head, self.tail),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The live text and the kept one, with a pause after each read.
    fn read(bytes: &[u8], read_size: usize) -> (String, String) {
        let mut live = String::new();
        let mut on_output = |piece: String| live.push_str(&piece);
        let mut output = Output::new(&mut on_output);
        for chunk in bytes.chunks(read_size) {
            output.push(chunk);
            output.show_unfinished_line();
        }
        let kept = output.finish();
        (live, kept)
    }

    #[test]
    fn text_is_clean_wherever_reads_are_split() {
        let cases: [(&[u8], &str); 8] = [
            (b"\x1b[1;31mred\x1b[0m\tplain\n", "red\tplain\n"),
            ("größe 🐝".as_bytes(), "größe 🐝"),
            (b"\x1b]0;title\x07a\x1b]8;;address\x1b\\b\x1b[2K\x1b[?25l", "ab"),
            (b"one\r\ntwo\r\n", "one\ntwo\n"),
            (b"caf\xe9\n", "caf\u{fffd}\n"),
            (b"cut \xf0\x9f", "cut \u{fffd}"),
            (b"a\0\x07\x7fb", "ab"),
            (b"\x1b]never ends\nnext", "\nnext"),
        ];
        for (bytes, clean) in cases {
            for read_size in 1..=bytes.len() {
                assert_eq!(read(bytes, read_size), (clean.into(), clean.into()), "in reads of {read_size}");
            }
        }
    }

    #[test]
    fn a_progress_bar_shows_its_first_and_last_state() {
        for back in ["\r", "\x1b[1G", "\x08\x08\x08\x08"] {
            let bar: String = (0..=100).map(|percent| format!("{back}{percent:03}%")).collect();
            assert_eq!(read(format!("{bar}\nok").as_bytes(), 1), ("000%\n100%\nok".into(), "100%\nok".into()));
        }
    }

    #[test]
    fn long_output_keeps_both_ends_and_counts_the_rest() {
        for filler in ["ä\n", "🐝"] {
            let text = format!("first{}last", filler.repeat(100_000));
            let (live, kept) = read(text.as_bytes(), 5000);
            assert!(text.starts_with(&live) && (MAX_LIVE_BYTES - 4..=MAX_LIVE_BYTES).contains(&live.len()));
            let (head, rest) = kept.split_once("\n[… ").unwrap();
            let (left_out, tail) = rest.split_once(" bytes left out …]\n").unwrap();
            assert!(head.starts_with("first") && tail.ends_with("last") && head.len().max(tail.len()) <= KEPT_BYTES);
            assert_eq!(head.len() + left_out.parse::<usize>().unwrap() + tail.len(), text.len());
        }
    }
}
