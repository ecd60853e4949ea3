//! Blocks as Markdown again, as for a selection that begins and ends anywhere.

use super::{Align, Block, Document, Gap, Kind, Marker, Nest, Rich, Sense, Style, Syntax, text_of, wholes};
use crate::fenced;

type Piece<'a> = (&'a str, &'a Style);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Words {
    AsTheyAre,
    Escaped,
}

/// What was not Markdown before keeps its stars and the like as they are.
pub fn write(blocks: &[Block], syntax: Syntax) -> String {
    let mut markdown = String::new();
    for whole in wholes(blocks) {
        let (Block { nesting, gap, .. }, Some(text)) = (&whole[0], text(whole, syntax)) else { continue };
        if !markdown.is_empty() {
            markdown.push('\n');
            if *gap == Gap::Paragraph {
                let around = nesting.iter().take_while(|nest| matches!(nest, Nest::Quote(_) | Nest::Item(_)));
                markdown += around.map(|nest| margin(*nest)).collect::<String>().trim_end();
                markdown.push('\n');
            }
        }
        for (index, line) in text.split('\n').enumerate() {
            markdown += if index == 0 { "" } else { "\n" };
            markdown.extend(nesting.iter().map(|nest| if index == 0 { opening(*nest) } else { margin(*nest) }));
            markdown += line;
        }
    }
    markdown
}

fn text(whole: &[Block], syntax: Syntax) -> Option<String> {
    let prose = || {
        let mut joined = Rich::default();
        for (index, block) in whole.iter().enumerate() {
            joined.push(if index == 0 { "" } else { block.gap.line_ends() }, &Style::default());
            block.kind.riches().iter().flat_map(Rich::pieces).for_each(|(text, style)| joined.push(text, style));
        }
        rich(&joined, syntax)
    };
    Some(match &whole[0].kind {
        Kind::Paragraph(_) if whole[0].footnote().is_some() => prose().replacen(']', "]:", 1),
        Kind::Paragraph(_) => prose(),
        Kind::Heading { level, .. } => format!("{} {}", "#".repeat(usize::from(*level)), prose()),
        Kind::Code(code) => fenced(code.language.as_deref().unwrap_or_default(), &text_of(whole)),
        Kind::Tree(_) => fenced("", &text_of(whole)),
        Kind::Table(_) => table(whole),
        Kind::Formula(latex) => format!("$$\n{latex}\n$$"),
        Kind::Image { url, alt } => format!("![{}]({})", crate::literal(alt), address(url)),
        Kind::Rule => "---".into(),
        Kind::Alert(alert) => alert.mark().into(),
        Kind::Details { is_open, .. } => {
            format!("<details{}>\n<summary>{}</summary>", if *is_open { " open" } else { "" }, prose())
        }
        Kind::DetailsEnd => "</details>".into(),
        Kind::Drawing(_) | Kind::Art(_) | Kind::Slot(_) => return None,
    })
}

/// The first of the rows is the header, since Markdown has no table without one.
fn table(rows: &[Block]) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let cell = |cell: &Rich| rich(cell, Syntax::Markdown).replace('|', "\\|").replace('\n', "<br>");
    let mut lines = Vec::from_iter(rows.iter().map(|row| line(row.kind.riches().iter().map(cell).collect())));
    if let Kind::Table(first) = &rows[0].kind {
        let ruling = |align: &Align| match align {
            Align::Left => "---".into(),
            Align::Center => ":-:".into(),
            Align::Right => "--:".into(),
        };
        lines.insert(1, line(first.columns.iter().map(ruling).collect()));
    }
    lines.join("\n")
}

/// Backslashes are a nuisance wherever the text is pasted as it is, so they come only where it would read otherwise.
fn rich(rich: &Rich, syntax: Syntax) -> String {
    let pieces = Vec::from_iter(rich.pieces());
    let bare = linked(&pieces, Words::AsTheyAre);
    let reads_the_same = || {
        let document = Document::parse(Syntax::Markdown, bare.clone());
        let is_prose = |block: &Block| block.nesting.is_empty() && matches!(block.kind, Kind::Paragraph(_));
        document.blocks().iter().all(is_prose)
            && text_of(document.blocks()).split_whitespace().eq(rich.text.split_whitespace())
    };
    if matches!(syntax, Syntax::Plain | Syntax::Typed) || reads_the_same() {
        bare
    } else {
        linked(&pieces, Words::Escaped)
    }
}

fn linked(pieces: &[Piece], words: Words) -> String {
    let runs = pieces.chunk_by(|(_, one), (_, other)| one.link == other.link);
    runs.map(|run| match (&run[0].1.link, run) {
        (None, _) => marked(run, &MARKS, words),
        (Some(url), [(text, _)]) if url.ends_with(text) && crate::is_web_or_mail(url) && text.contains(['.', '@']) => {
            marked(run, &MARKS, Words::AsTheyAre)
        }
        (Some(url), _) => format!("[{}]({})", marked(run, &MARKS, words), address(url)),
    })
    .collect()
}

type Mark = (&'static str, fn(&Style) -> bool);

const MARKS: [Mark; 3] = [("**", |style| style.bold), ("*", |style| style.italic), ("~~", |style| style.strike)];

fn marked(pieces: &[Piece], marks: &[Mark], words: Words) -> String {
    let Some(((mark, is_set), inner)) = marks.split_first() else {
        return pieces.iter().map(|piece| span(*piece, words)).collect();
    };
    let runs = pieces.chunk_by(|(_, one), (_, other)| is_set(one) == is_set(other));
    runs.map(|run| {
        let text = marked(run, inner, words);
        // A mark next to a space would be text.
        let core = text.trim();
        if is_set(run[0].1) && !core.is_empty() { text.replacen(core, &format!("{mark}{core}{mark}"), 1) } else { text }
    })
    .collect()
}

fn span((text, style): Piece, words: Words) -> String {
    match &style.sense {
        Sense::Formula(latex) | Sense::Typeset(latex) => format!("${latex}$"),
        Sense::Note(label) => format!("[^{label}]"),
        _ if style.code => {
            let ticks = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
            let room = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
            format!("{ticks}{room}{text}{room}{ticks}")
        }
        _ if words == Words::AsTheyAre => text.into(),
        _ => text.split_inclusive('\n').map(escaped).collect(),
    }
}

fn escaped(line: &str) -> String {
    let marker = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut escaped = String::new();
    for (at, c) in line.char_indices() {
        let begins_block = at == marker && if at == 0 { "-+>#=" } else { ".)" }.contains(c);
        if begins_block || r"\`*_[<&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

fn address(url: &str) -> String {
    if url.contains([' ', '(', ')']) { format!("<{url}>") } else { url.into() }
}

fn opening(nest: Nest) -> String {
    match nest {
        Nest::ItemStart(Marker::Bullet) => "- ".into(),
        Nest::ItemStart(Marker::Number(number)) => format!("{number}. "),
        Nest::ItemStart(Marker::OpenTask) => "- [ ] ".into(),
        Nest::ItemStart(Marker::DoneTask) => "- [x] ".into(),
        Nest::ItemStart(Marker::Footnote) => String::new(),
        _ => margin(nest),
    }
}

fn margin(nest: Nest) -> String {
    match nest {
        Nest::QuoteStart(_) | Nest::Quote(_) => "> ".into(),
        Nest::ItemStart(marker) | Nest::Item(marker) => " ".repeat(match marker {
            Marker::Number(number) => number.to_string().len() + 2,
            Marker::Footnote => 4,
            Marker::Bullet | Marker::OpenTask | Marker::DoneTask => 2,
        }),
    }
}
