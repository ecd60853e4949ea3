//! Raised and lowered text, which PDFium takes for a line of its own, or joins to its neighbour so that 10³ is 103.

use super::columns::Letter;
use crate::media::document::marks::{LOWERED, NO_PAIR, Pair, RAISED};

/// All of the height of the letter that a script is attached to.
const MOST_HEIGHT: f32 = 0.9;
const LEAST_SHIFT: f32 = 0.08;
const MOST_SHIFT: f32 = 0.6;
const MOST_DISTANCE: f32 = 0.3;

/// With marks around the scripts.
pub(super) fn lines(letters: &[Letter]) -> Vec<Vec<Letter>> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    // The last letter on the line itself, and the last of all.
    let mut before: Option<(Letter, Letter)> = None;
    let mut has_break = false;
    for &letter in letters {
        if letter.is_space() {
            has_break |= letter.code == u32::from('\n');
            line.extend((!has_break && letter.code != u32::from('\r')).then_some(letter));
            continue;
        }
        let beside = before.filter(|(base, last)| {
            letter.left > last.left && (letter.baseline - base.baseline).abs() < MOST_SHIFT * base.height
        });
        if std::mem::take(&mut has_break) {
            match beside {
                None => lines.push(std::mem::take(&mut line)),
                Some((base, last)) if letter.left - last.right > LEAST_SHIFT * 2.0 * base.height => {
                    line.push(Letter { code: ' '.into(), ..letter });
                }
                Some(_) => {}
            }
        }
        let script = beside.map_or(NO_PAIR, |(base, last)| script(letter, base, last));
        let mark = |mark: &'static str| mark.chars().map(move |mark| Letter { code: mark.into(), ..letter });
        line.extend(mark(script.0).chain([letter]).chain(mark(script.1)));
        before = Some((beside.filter(|_| script != NO_PAIR).map_or(letter, |(base, _)| base), letter));
    }
    lines.push(line);
    lines
}

fn script(letter: Letter, base: Letter, last: Letter) -> Pair {
    let shift = (letter.baseline - base.baseline) / base.height;
    if letter.height > MOST_HEIGHT * base.height
        || letter.left - last.right > MOST_DISTANCE * base.height
        || shift.abs() < LEAST_SHIFT
    {
        NO_PAIR
    } else if shift > 0.0 {
        RAISED
    } else {
        LOWERED
    }
}
