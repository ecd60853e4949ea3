//! A PDF has no tables, only letters in places. Lines with wide gaps in them are written as rows, each cell in the
//! column that it stands in, so that an empty cell does not let the next one slip.

use crate::media::document::marks;

/// Of a letter's height.
const GAP: f32 = 0.75;
/// Of the line's own spaces. Justified text widens all of them, and those after a sentence most.
const GAP_IN_SPACES: f32 = 3.0;
/// A cell's text may wrap, which makes lines without a gap inside a table.
const MOST_WRAPPED_LINES: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Letter {
    /// A character, or half of one in UTF-16.
    pub code: u32,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub height: f32,
}

#[derive(Clone, Copy)]
struct Span {
    left: f32,
    right: f32,
}

struct Cell {
    span: Span,
    units: Vec<u16>,
}

type Line = Vec<Cell>;

/// `None` if there is no table, and nothing raised or lowered.
pub(super) fn laid_out(letters: &[Letter]) -> Option<String> {
    let lines = super::scripts::lines(letters);
    let has_scripts = lines.iter().flatten().any(Letter::is_mark);
    let lines = Vec::from_iter(lines.iter().map(|line| cells(line)));
    let (mut written, mut rest, mut has_table) = (Vec::new(), &lines[..], false);
    while let Some(first) = rest.first() {
        let length = table_length(rest);
        let length = if has_gutter(&rest[..length]) { length } else { 1 };
        if length > 1 {
            written.extend(rows(&rest[..length]));
            has_table = true;
        } else {
            written.push(Vec::from_iter(first.iter().map(Cell::text)).join(" "));
        }
        rest = &rest[length.max(1)..];
    }
    (has_table || has_scripts).then(|| marks::spelled(&written.join("\n")))
}

fn cells(letters: &[Letter]) -> Line {
    let words = Vec::from_iter(letters.split(Letter::is_space).filter_map(|word| word.first().zip(word.last())));
    let spaces = words.windows(2).map(|pair| (pair[1].0.left - pair[0].1.right, pair[1].0.height));
    let mut spaces = Vec::from_iter(spaces.filter(|(width, height)| *width < GAP * height).map(|(width, _)| width));
    spaces.sort_by(f32::total_cmp);
    let least_gap = spaces.get(spaces.len() / 2).map_or(0.0, |space| GAP_IN_SPACES * space);
    let mut line = Line::new();
    for letter in letters {
        let character = char::from_u32(letter.code);
        let units = character.map_or(vec![letter.code as u16], |it| it.encode_utf16(&mut [0; 2]).to_vec());
        let is_first = line.len() == 1;
        match line.last_mut() {
            Some(cell) if letter.is_space() => cell.units.push(b' '.into()),
            None if letter.is_space() => {}
            Some(cell)
                if letter.left - cell.span.right < least_gap.max(GAP * letter.height)
                    || (is_first && cell.is_bullet()) =>
            {
                cell.span = cell.span.with(Span { left: letter.left, right: letter.right });
                cell.units.extend(units);
            }
            _ => line.push(Cell { span: Span { left: letter.left, right: letter.right }, units }),
        }
    }
    line
}

/// Of the table that begins with the first line, up to its last line with a gap.
fn table_length(lines: &[Line]) -> usize {
    let [first, .., last] = &lines[0][..] else { return 0 };
    let is_wrapped = |line: &Line| line.iter().all(|it| it.span.width() < first.span.with(last.span).width() * 0.6);
    let mut length = 1;
    for (at, line) in lines.iter().enumerate().skip(1) {
        if line.len() > 1 {
            length = at + 1;
        } else if at - length >= MOST_WRAPPED_LINES || !is_wrapped(line) {
            break;
        }
    }
    length
}

/// Whether one of the gaps runs down through nearly all the lines, as none does in prose.
fn has_gutter(lines: &[Line]) -> bool {
    let is_clear = |x: f32| {
        let crossing = lines.iter().filter(|line| line.iter().any(|cell| cell.span.left < x && x < cell.span.right));
        crossing.count() <= lines.len() / 4
    };
    let fullest = lines.iter().max_by_key(|line| line.len()).map_or(&[][..], Vec::as_slice);
    fullest
        .windows(2)
        .any(|pair| is_clear(pair[0].span.right.midpoint(pair[1].span.left)) || is_clear(pair[1].span.left - 1.0))
}

fn rows(lines: &[Line]) -> Vec<String> {
    // The fullest lines set the columns. A cell that is in none of them gets its own.
    let most = lines.iter().map(Vec::len).max().unwrap_or(0);
    let fullest = lines.iter().filter(|line| line.len() == most);
    let mut columns = Vec::<Span>::new();
    for cell in fullest.chain(lines).flatten() {
        let met = Vec::from_iter((0..columns.len()).filter(|at| columns[*at].overlap(cell.span) > 0.0));
        match met[..] {
            [] => columns.push(cell.span),
            [only] => columns[only] = columns[only].with(cell.span),
            _ => {}
        }
    }
    columns.sort_by(|a, b| a.left.total_cmp(&b.left));

    let row = |line: &Line| {
        let mut texts = vec![String::new(); columns.len()];
        for cell in line {
            let by_overlap =
                |a: &usize, b: &usize| columns[*a].overlap(cell.span).total_cmp(&columns[*b].overlap(cell.span));
            let text = &mut texts[(0..columns.len()).rev().max_by(by_overlap).unwrap_or(0)];
            *text = format!("{text}  {}", cell.text()).trim_start().to_owned();
        }
        format!("| {} |", texts.join(" | "))
    };
    lines.iter().filter(|line| !line.is_empty()).map(row).collect()
}

impl Letter {
    pub(super) fn is_space(&self) -> bool {
        char::from_u32(self.code).is_some_and(char::is_whitespace)
    }

    fn is_mark(&self) -> bool {
        [marks::RAISED.0, marks::LOWERED.0].iter().any(|mark| mark.chars().map(u32::from).eq([self.code]))
    }
}

impl Cell {
    fn text(&self) -> String {
        String::from_utf16_lossy(&self.units).trim().to_owned()
    }

    fn is_bullet(&self) -> bool {
        self.units.len() < 4 && !self.text().contains(char::is_alphanumeric)
    }
}

impl Span {
    fn with(self, other: Self) -> Self {
        Self { left: self.left.min(other.left), right: self.right.max(other.right) }
    }

    fn width(self) -> f32 {
        self.right - self.left
    }

    fn overlap(self, other: Self) -> f32 {
        self.right.min(other.right) - self.left.max(other.left)
    }
}
