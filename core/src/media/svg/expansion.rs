//! Counts what a document grows to once its references are followed. A few nested `use` or `marker` elements can stand
//! for billions of shapes, and the parser would build them all.

use std::collections::HashMap;

use resvg::usvg::roxmltree::{Document, Node, NodeId};
use simplecss::{AttributeOperator, PseudoClass, StyleSheet};

use super::{Allowance, Error, MAX_DEPTH};

/// An element counts one, and more for long attributes and for its letters.
const MAX_WEIGHT: f64 = 300_000.0;
const BYTES_TO_AN_ELEMENT: f64 = 64.0;
const LETTER: f64 = 4.0;
/// Every rule is tried on every element.
const MAX_RULE_TRIALS: usize = 2_000_000;
const MAX_STYLE_BYTES: usize = 100_000;
const ENDS_OF_ID: [char; 8] = ['#', ')', '"', '\'', ' ', '\t', '\r', '\n'];

pub(crate) fn check(document: &Document) -> Result<(), Error> {
    let mut walk = Walk { links: links(document)?, open: Vec::new(), allowance: Allowance(MAX_WEIGHT) };
    walk.visit(document.root_element(), &[])
}

#[derive(Clone, Copy)]
struct Link<'a> {
    target: Node<'a, 'a>,
    repeat: Repeat,
}

#[derive(Clone, Copy, PartialEq)]
enum Repeat {
    Once,
    /// A marker, which all shapes inside the element inherit.
    EachShape,
    EachVertex,
}

struct Walk<'a> {
    links: HashMap<NodeId, Vec<Link<'a>>>,
    open: Vec<NodeId>,
    allowance: Allowance,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: Node<'a, 'a>, inherited: &[Link<'a>]) -> Result<(), Error> {
        let bytes: usize = node.attributes().map(|attribute| attribute.value().len()).sum();
        let letters: usize = match node.tag_name().name() {
            "style" => 0,
            _ => node.children().filter(Node::is_text).filter_map(|run| run.text()).map(|run| run.trim().len()).sum(),
        };
        let own = 1.0 + (bytes + inherited.len()) as f64 / BYTES_TO_AN_ELEMENT;
        self.allowance.spend(own + letters as f64 * LETTER)?;
        // The parser drops a reference that leads in a circle.
        if self.open.contains(&node.id()) {
            return Ok(());
        }
        if self.open.len() >= MAX_DEPTH {
            return Err(Error::TooComplex);
        }
        self.open.push(node.id());
        let markers: Vec<_> = inherited.iter().copied().chain(self.markers(node)).collect();
        let links = self.links.get(&node.id()).into_iter().flatten();
        let targets: Vec<_> = links.filter(|link| link.repeat == Repeat::Once).map(|link| link.target).collect();
        for inner in targets.into_iter().chain(node.children().filter(Node::is_element)) {
            self.visit(inner, &markers)?;
        }
        if matches!(node.tag_name().name(), "path" | "line" | "polyline" | "polygon" | "rect" | "circle" | "ellipse") {
            for Link { target, repeat } in markers {
                let around: Vec<_> = target.ancestors().skip(1).flat_map(|outer| self.markers(outer)).collect();
                // A vertex takes at least two bytes to write.
                for _ in 0..if repeat == Repeat::EachVertex { bytes / 2 } else { 1 } {
                    self.visit(target, &around)?;
                }
            }
        }
        self.open.pop();
        Ok(())
    }

    fn markers(&self, node: Node) -> impl Iterator<Item = Link<'a>> {
        self.links.get(&node.id()).into_iter().flatten().copied().filter(|link| link.repeat != Repeat::Once)
    }
}

/// What each element refers to, by attribute or through a style sheet.
fn links<'a>(document: &'a Document<'a>) -> Result<HashMap<NodeId, Vec<Link<'a>>>, Error> {
    let elements = || document.descendants().filter(Node::is_element);
    let styles = || elements().filter(|node| node.tag_name().name() == "style").filter_map(|node| node.text());
    if styles().map(str::len).sum::<usize>() > MAX_STYLE_BYTES {
        return Err(Error::TooComplex);
    }
    let mut sheet = StyleSheet::new();
    styles().for_each(|text| sheet.parse_more(text));
    if sheet.rules.iter().map(|rule| rule.declarations.len()).sum::<usize>() * elements().count() > MAX_RULE_TRIALS {
        return Err(Error::TooComplex);
    }
    let mut named: HashMap<&str, Vec<Node>> = HashMap::new();
    for (id, node) in elements().filter_map(|node| Some((node.attribute("id")?.split(ENDS_OF_ID).next()?, node))) {
        named.entry(id).or_default().push(node);
    }

    let (mut links, mut allowance) = (HashMap::<_, Vec<_>>::new(), Allowance(MAX_WEIGHT));
    for node in elements() {
        let rules = sheet.rules.iter().filter(|rule| rule.selector.matches(&Styled(node)));
        let inline = simplecss::DeclarationTokenizer::from(node.attribute("style").unwrap_or_default());
        let declared = rules.flat_map(|rule| rule.declarations.iter().copied()).chain(inline);
        let attributes = node.attributes().filter(|attribute| attribute.name() != "style");
        let properties = attributes.map(|it| (it.name(), it.value())).chain(declared.map(|it| (it.name, it.value)));
        for (name, value) in properties.filter(|(name, value)| *name == "href" || value.contains("url(")) {
            let repeat = match name {
                "marker" | "marker-mid" => Repeat::EachVertex,
                "marker-start" | "marker-end" => Repeat::EachShape,
                _ => Repeat::Once,
            };
            let ids = value.split('#').skip(1).filter_map(|rest| rest.split(ENDS_OF_ID).next());
            for &target in ids.filter_map(|id| named.get(id)).flatten() {
                allowance.spend(1.0)?;
                links.entry(node.id()).or_default().push(Link { target, repeat });
            }
        }
    }
    Ok(links)
}

struct Styled<'a>(Node<'a, 'a>);

impl simplecss::Element for Styled<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
