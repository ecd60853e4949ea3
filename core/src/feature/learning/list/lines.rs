//! A list as people type it, or as spreadsheets and other programs save it.

use super::Note;

/// Of two that part about as many lines, the earlier is taken.
const SEPARATORS: [&str; 8] = ["\t", "|", " = ", " - ", ";", "=", ": ", ","];
const DASHES: [&str; 4] = [" – ", " — ", " → ", " -> "];

/// Its number, from 1, and its cells.
type Row = (usize, Vec<String>);

/// One note a line. Also returns the numbers of the lines that are none.
pub fn read(text: &str) -> (Vec<Note>, Vec<usize>) {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    // Quizlet can put all cards on one line.
    let is_one_line = !text.trim().contains('\n') && text.matches(';').count() > 1 && text.contains([',', '\t']);
    let text = if is_one_line { text.replace(';', "\n") } else { text };
    let is_content = |line: &&str| line.contains(char::is_alphanumeric) && !line.starts_with('#');
    let lines = Vec::from_iter(text.lines().map(|line| Some(line).filter(is_content).unwrap_or_default()));
    let mut rows = rows(&without_bullets(&lines));

    // Anki names the columns that are no part of a card.
    let named = text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(" column:")?.1.trim().parse().ok());
    let named = Vec::<usize>::from_iter(named);
    for (_, cells) in &mut rows {
        let kept = (1..).zip(cells.drain(..)).filter(|(column, _)| !named.contains(column)).map(|(_, cell)| cell);
        *cells =
            if text.contains("#html:true") { kept.map(|cell| without_html(&cell)).collect() } else { kept.collect() };
    }
    while begins_with_filler(&rows) {
        rows.iter_mut().for_each(|(_, cells)| _ = cells.remove(0));
    }

    let (mut notes, mut unread) = (Vec::new(), Vec::new());
    for (number, cells) in rows {
        let mut cells = cells.into_iter();
        let [front, back] = [(); 2].map(|()| cells.next().unwrap_or_default());
        let note = Note {
            front,
            back,
            remark: Vec::from_iter(cells.filter(|cell| !cell.is_empty())).join(", "),
            ..Note::default()
        };
        if note.is_usable() { notes.push(note) } else { unread.push(number) }
    }
    (notes, unread)
}

/// A number is taken for one only if the lines are counted, since a date begins alike.
fn without_bullets<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let numbered = |line: &'a str| {
        let (number, rest) = line.trim_start().split_once(' ')?;
        Some((number.strip_suffix(['.', ')'])?.parse::<usize>().ok()?, rest))
    };
    let numbers = Vec::from_iter(lines.iter().filter_map(|line| numbered(line)).map(|(number, _)| number));
    let is_counted = numbers.len() > 1 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1 || pair[1] == 1);
    let bare = |line: &&'a str| match numbered(line) {
        Some((_, rest)) if is_counted => rest,
        _ => ["- ", "* ", "• "].iter().find_map(|bullet| line.trim_start().strip_prefix(bullet)).unwrap_or(line),
    };
    lines.iter().map(bare).collect()
}

fn rows(lines: &[&str]) -> Vec<Row> {
    let dashed = Vec::from_iter(
        lines.iter().map(|line| DASHES.iter().fold((*line).to_owned(), |line, dash| line.replace(dash, " - "))),
    );
    let parted =
        |separator: &str| dashed.iter().filter(|line| line.contains(separator) && !line.contains("{{")).count();
    let most = SEPARATORS.into_iter().map(parted).max().unwrap_or(0);
    // A comma inside every other entry does not make it the separator.
    let separator = SEPARATORS.into_iter().find(|separator| 2 * parted(separator) > most).unwrap_or("\t");

    let (mut rows, mut at) = (Vec::new(), 0);
    while let Some(line) = lines.get(at) {
        // A quoted cell may go on in the next lines.
        let opens = |line: &&str| line.matches('"').count() % 2 == 1;
        let is_open = opens(line) && (line.starts_with('"') || line.contains(&format!("{separator}\"")));
        let more = lines[at + 1..].iter().take_while(|_| is_open).position(opens).map_or(0, |last| last + 1);
        let cells = match separator.as_bytes() {
            _ if line.is_empty() => Vec::new(),
            _ if line.contains("{{") && separator != "\t" => vec![line.trim().into()],
            [b'|'] => delimited(line.trim().trim_matches('|'), b'|'),
            [delimiter] => delimited(&lines[at..=at + more].join("\n"), *delimiter),
            _ => dashed[at].splitn(2, separator).map(|cell| cell.trim().into()).collect(),
        };
        rows.extend((!cells.is_empty()).then_some((at + 1, cells)));
        at += 1 + more;
    }
    rows
}

fn delimited(record: &str, delimiter: u8) -> Vec<String> {
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).from_reader(record.as_bytes());
    reader.records().flatten().next().iter().flatten().map(|cell| cell.trim().into()).collect()
}

/// Whether there are more than two columns, and the first only counts the rows or is the same in all.
fn begins_with_filler(rows: &[Row]) -> bool {
    let Some((_, below_header)) = rows.split_first().filter(|_| rows.iter().all(|(_, cells)| cells.len() > 2)) else {
        return false;
    };
    let firsts = Vec::from_iter(below_header.iter().map(|(_, cells)| &cells[0]));
    let counts =
        |pair: &[&String]| pair[0].parse().is_ok_and(|number: u32| pair[1].parse() == Ok(u64::from(number) + 1));
    firsts.len() > 1 && (firsts.windows(2).all(counts) || firsts.windows(2).all(|pair| pair[0] == pair[1]))
}

fn without_html(cell: &str) -> String {
    let parted = cell.replace("<br", ", <br").replace("<div", " <div");
    let text = dom_query::Document::fragment(parted).text();
    let mut pieces = text.split("[sound:");
    let start = pieces.next().unwrap_or_default().to_owned();
    let spoken = pieces.fold(start, |kept, piece| kept + piece.split_once(']').map_or(piece, |(_, after)| after));
    crate::media::table::on_one_line(&spoken)
}
