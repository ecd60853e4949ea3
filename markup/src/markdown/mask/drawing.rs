//! Finds trees, boxes and diagrams that stand in running text with no fence around them.

use super::SEAL;
use crate::markdown::line::Line;
use crate::markdown::tree;

/// The lines of the drawing that starts `text`. Empty if none does.
pub(crate) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut following = text.split('\n').map(Line::first);
    let Some(first) = following.next() else { return Vec::new() };
    let can_follow =
        |line: Line| !line.is_blank() && !line.is_fence() && !line.starts_item() && line.quotes() == first.quotes();

    let mut lines = Vec::new();
    let mut current = Some(first);
    while let Some(line) = current {
        let next = following.next().filter(|&next| can_follow(next));
        let is_root = || next.is_some_and(starts_tree) && can_be_root(line);
        if !(starts_drawing(line) || is_root() || !lines.is_empty() && continues(line, first, next)) {
            break;
        }
        lines.push(line);
        current = next;
    }
    lines
}

fn starts_drawing(line: Line) -> bool {
    let content = line.content.trim();
    // A horizontal stroke also serves as a dash.
    content.starts_with(|c| tree::is_box_drawing(c) && !"─━═".contains(c))
        || content.starts_with("+--") && content.ends_with("-+")
        || content.contains("--") && tree::is_branch(content)
}

fn starts_tree(line: Line) -> bool {
    starts_drawing(line) && tree::is_branch(line.content) || matches!(line.content.trim(), "│" | "|")
}

fn can_be_root(line: Line) -> bool {
    let is_syntax = line.is_fence() || line.is_ruling() || line.content.starts_with(['#', '|', '$', SEAL]);
    !is_syntax && tree::is_root(line.content)
}

fn continues(line: Line, first: Line, next: Option<Line>) -> bool {
    line.is_row()
        || line.prefix.len() > first.prefix.len()
        || line.content.contains(tree::is_box_drawing)
        || line.content.starts_with(['▼', '▲', '↓', '↑'])
        || line.content.starts_with("+=")
        || next.is_some_and(starts_drawing) && can_be_root(line)
}
