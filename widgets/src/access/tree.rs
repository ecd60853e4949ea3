//! Nodes as AccessKit wants them. An id comes from the path to its node, so it stays while the view is built anew.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use accesskit::{Action, Affine, Live, NodeId, Rect, TextPosition, TextSelection, TreeId, TreeInfo, TreeUpdate};

use super::{Node, Role, Value};

const ROOT: NodeId = NodeId(0);
/// AccessKit counts a run's words in bytes.
const RUN_CHARACTERS: usize = 255;

#[derive(Default)]
struct Builder {
    nodes: Vec<(NodeId, accesskit::Node)>,
    focus: Option<NodeId>,
    news: Vec<(NodeId, String)>,
}

/// Orca before version 45 ignores announcements, but every version says the focused node's description when that changes.
#[derive(Default)]
pub(super) struct Told {
    news: HashSet<NodeId>,
    /// It stays until the focus moves on, or the node's own would be said again.
    description: Option<(NodeId, String)>,
}

const TELLS_BY_DESCRIPTION: bool = !cfg!(any(windows, target_os = "macos"));

/// `scale` is the screen's pixels for each logical one.
pub(super) fn update(window: &Node, scale: f32, told: &mut Told) -> TreeUpdate {
    let mut builder = Builder::default();
    builder.add(ROOT, window, None);
    if let Some((_, root)) = builder.nodes.last_mut() {
        root.set_transform(Affine::scale(scale.into()));
    }
    let Builder { mut nodes, focus, news } = builder;
    let focus = focus.unwrap_or(ROOT);
    if TELLS_BY_DESCRIPTION && let Some(description) = told.description(focus, news) {
        nodes.iter_mut().filter(|(id, _)| *id == focus).for_each(|(_, node)| node.set_description(description));
    }
    TreeUpdate { nodes, tree: Some(TreeInfo::new(ROOT)), tree_id: TreeId::ROOT, focus }
}

pub(super) fn find(window: &Node, wanted: NodeId) -> Option<&Node> {
    let mut waiting = vec![(ROOT, window)];
    while let Some((id, node)) = waiting.pop() {
        if id == wanted {
            return Some(node);
        }
        waiting.extend(children(id, node));
    }
    None
}

fn children(parent: NodeId, node: &Node) -> impl Iterator<Item = (NodeId, &Node)> {
    let mut seen = HashMap::<NodeId, usize>::new();
    node.children.iter().map(move |child| {
        let name = if child.key.is_none_or(|key| key == u64::MAX) { child.name.as_str() } else { "" };
        let own = below(parent, (child.role as u8, child.key, name));
        let earlier = seen.entry(own).or_default();
        *earlier += 1;
        (below(own, *earlier), child)
    })
}

fn below(parent: NodeId, own: impl Hash) -> NodeId {
    let mut hasher = DefaultHasher::new();
    (parent.0, own).hash(&mut hasher);
    NodeId(hasher.finish())
}

impl Told {
    fn description(&mut self, focus: NodeId, news: Vec<(NodeId, String)>) -> Option<&str> {
        let known = std::mem::replace(&mut self.news, news.iter().map(|(id, _)| *id).collect());
        let fresh = Vec::from_iter(news.into_iter().filter(|(id, _)| !known.contains(id)).map(|(_, words)| words));
        self.description.take_if(|(node, _)| *node != focus);
        if !fresh.is_empty() {
            let mut words = fresh.join("\n");
            // The same news again has to differ.
            words.extend(self.description.as_ref().filter(|(_, last)| *last == words).map(|_| ' '));
            self.description = Some((focus, words));
        }
        self.description.as_ref().map(|(_, words)| words.as_str())
    }
}

impl Builder {
    /// `around` is the role of the menu or list of suggestions that it is in.
    fn add(&mut self, id: NodeId, node: &Node, around: Option<Role>) {
        let role = match around {
            Some(Role::Menu) if node.role == Role::Button => Role::MenuItem,
            Some(Role::ListBox) if node.role == Role::Button => Role::ListBoxOption,
            _ => node.role,
        };
        let mut made = described(node, role);
        // A menu and a dialog take the keys whatever has the focus, and later nodes lie on top.
        let has_keys = matches!(role, Role::Menu | Role::Dialog) || (role == Role::MenuItem && node.is_selected);
        if node.is_focused || has_keys {
            self.focus = Some(id);
        }
        // The focus stays in the field while the arrows move through its suggestions.
        if node.is_news || (role == Role::ListBoxOption && node.is_selected) {
            let (own, mut news) = (below(id, &node.name), accesskit::Node::new(Role::Label));
            news.set_value(node.name.as_str());
            news.set_live(if TELLS_BY_DESCRIPTION { Live::Off } else { Live::Polite });
            self.news.push((own, node.name.clone()));
            made.push_child(own);
            self.nodes.push((own, news));
        }
        if let Some(Value::Text(text, selection)) = &node.value {
            self.add_text(id, &mut made, text, *selection);
        }
        let around = if matches!(role, Role::Menu | Role::ListBox) { Some(role) } else { around };
        for (child_id, child) in children(id, node) {
            made.push_child(child_id);
            self.add(child_id, child, around);
        }
        self.nodes.push((id, made));
    }

    fn add_text(&mut self, id: NodeId, field: &mut accesskit::Node, text: &str, selection: [usize; 2]) {
        let (mut start, mut positions) = (0, [TextPosition { node: below(id, 0_usize), character_index: 0 }; 2]);
        let runs = runs(text);
        for (number, run) in runs.iter().enumerate() {
            let (own, mut made) = (below(id, number), accesskit::Node::new(Role::TextRun));
            let letters = Vec::from_iter(run.chars());
            let begins_word =
                |at: &usize| *at == 0 || (letters[at - 1].is_whitespace() && !letters[*at].is_whitespace());
            made.set_value(*run);
            made.set_character_lengths(Vec::from_iter(letters.iter().map(|letter| letter.len_utf8() as u8)));
            made.set_word_starts(Vec::from_iter((0..letters.len()).filter(begins_word).map(|at| at as u8)));
            if !run.ends_with('\n') && number + 1 < runs.len() {
                made.set_next_on_line(below(id, number + 1));
            }
            if number > 0 && !runs[number - 1].ends_with('\n') {
                made.set_previous_on_line(below(id, number - 1));
            }
            for (position, byte) in positions.iter_mut().zip(selection).filter(|(_, byte)| *byte >= start) {
                let character_index = run[..run.floor_char_boundary(byte - start)].chars().count();
                *position = TextPosition { node: own, character_index };
            }
            start += run.len();
            field.push_child(own);
            self.nodes.push((own, made));
        }
        field.set_text_selection(TextSelection { anchor: positions[0], focus: positions[1] });
    }
}

fn described(node: &Node, role: Role) -> accesskit::Node {
    let mut made = accesskit::Node::new(role);
    let (from, size) = (node.bounds.position(), node.bounds.size());
    made.set_bounds(Rect::from_origin_size((from.x.into(), from.y.into()), (size.width.into(), size.height.into())));
    match role {
        // Its announcement has its words.
        _ if node.is_news => {}
        Role::Label => made.set_value(node.name.as_str()),
        _ => made.set_label(node.name.as_str()),
    }
    if !node.description.is_empty() {
        made.set_description(node.description.as_str());
    }
    match &node.value {
        Some(Value::Choice(choice)) => made.set_value(choice.as_str()),
        Some(Value::Share(share)) => {
            made.set_numeric_value(f64::from(*share * 100.0).round());
            made.set_min_numeric_value(0.0);
            made.set_max_numeric_value(100.0);
        }
        Some(Value::Text(..)) | None => {}
    }
    node.is_chosen.inspect(|is_chosen| made.set_toggled((*is_chosen).into()));
    node.is_open.inspect(|is_open| made.set_expanded(*is_open));
    node.level.inspect(|level| made.set_level(level.saturating_sub(1)));
    if node.is_disabled {
        made.set_disabled();
    }
    if node.is_selected && role != Role::ListBoxOption {
        made.set_selected(true);
    }
    if role == Role::Dialog {
        made.set_modal();
    }
    if node.can_be_pressed {
        made.add_action(Action::Click);
    }
    if node.focusable.is_some() || matches!(role, Role::Menu | Role::Dialog) {
        made.add_action(Action::Focus);
    }
    made
}

/// At least one, and none goes past the end of a line.
fn runs(text: &str) -> Vec<&str> {
    let mut runs = Vec::new();
    for mut line in text.split_inclusive('\n') {
        while !line.is_empty() {
            let (run, rest) = line.split_at(line.char_indices().nth(RUN_CHARACTERS).map_or(line.len(), |(at, _)| at));
            runs.push(run);
            line = rest;
        }
    }
    runs.extend((text.is_empty() || text.ends_with('\n')).then_some(""));
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn news_is_told_once_and_again_if_it_comes_again() {
        let (mut told, news) = (Told::default(), |id| vec![(NodeId(id), "Done.".to_owned())]);
        let mut tell = |focus, id| told.description(NodeId(focus), news(id)).map(String::from);
        let first = tell(1, 7);
        assert!(first.is_some() && tell(1, 7) == first && tell(1, 8) != first);
        assert_eq!(tell(2, 8), None);
    }

    #[test]
    fn the_caret_is_counted_in_characters_within_its_line() {
        let text = format!("äb\n{}\n", "ö".repeat(300));
        for (byte, run, index) in [(2, 0_usize, 1), (4, 1, 0), (4 + 2 * 256, 2, 1), (text.len(), 3, 0)] {
            let field = Node { value: Some(Value::Text(text.clone(), [0, byte])), ..Node::new(Role::TextInput, "") };
            let (_, made) = update(&field, 1.0, &mut Told::default()).nodes.pop().unwrap();
            assert_eq!(
                made.text_selection().unwrap().focus,
                TextPosition { node: below(ROOT, run), character_index: index }
            );
        }
    }
}
