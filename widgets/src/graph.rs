//! Nodes in layers from left to right, joined by arrows. The nodes are ordinary widgets.

use iced::widget::canvas::{self, Frame, Geometry, Path, Stroke};
use iced::widget::{Stack, container, pin};
use iced::{Element, Point, Rectangle, Renderer, Size, Theme, Vector, mouse};

use crate::theme::{Colors, space};

pub const NODE: Size = Size::new(168.0, 52.0);
const GAP: Size = Size::new(56.0, space::L);
const ARROW: f32 = 7.0;

/// Each leads from the right of one node to the left of another.
struct Arrows(Vec<(Point, Point)>);

/// Nodes are numbers. `needs` gives the nodes with an arrow to one, and `node` what it looks like at [`NODE`]'s size.
pub fn graph<'a, Message: 'a>(
    layers: &[Vec<usize>],
    needs: impl Fn(usize) -> Vec<usize>,
    node: impl Fn(usize) -> Element<'a, Message>,
) -> Element<'a, Message> {
    let pitch = NODE + GAP;
    let rows = layers.iter().map(Vec::len).max().unwrap_or(0);
    let places: Vec<(usize, Point)> = (0..)
        .zip(layers)
        .flat_map(|(column, layer): (u16, _)| {
            let above = (rows - layer.len()) as f32 / 2.0;
            (0..).zip(layer).map(move |(row, node): (u16, _)| {
                (*node, Point::new(f32::from(column) * pitch.width, (above + f32::from(row)) * pitch.height))
            })
        })
        .collect();

    let middle = Vector::new(0.0, NODE.height / 2.0);
    let arrows = places.iter().flat_map(|(node, to)| {
        let needed = needs(*node);
        places
            .iter()
            .filter(move |(other, _)| needed.contains(other))
            .map(move |(_, from)| (*from + middle + Vector::new(NODE.width, 0.0), *to + middle))
    });
    let size = Size::new(layers.len() as f32 * pitch.width, rows as f32 * pitch.height) - GAP;
    let arrows = canvas::Canvas::new(Arrows(arrows.collect())).width(size.width).height(size.height);
    let nodes = places
        .iter()
        .map(|(index, at)| pin(container(node(*index)).width(NODE.width).height(NODE.height)).position(*at).into());
    Stack::with_children([arrows.into()]).extend(nodes).into()
}

impl<Message> canvas::Program<Message> for Arrows {
    type State = ();

    fn draw(&self, (): &(), renderer: &Renderer, theme: &Theme, bounds: Rectangle, _: mouse::Cursor) -> Vec<Geometry> {
        let (mut frame, color) = (Frame::new(renderer, bounds.size()), Colors::of(theme).muted);
        for (from, tip) in self.0.iter().copied() {
            let (to, bend) = (tip - Vector::new(ARROW, 0.0), Vector::new(GAP.width / 2.0, 0.0));
            let line = Path::new(|path| {
                path.move_to(from);
                path.bezier_curve_to(from + bend, to - bend, to);
            });
            frame.stroke(&line, Stroke::default().with_color(color).with_width(1.5));
            let head = Path::new(|path| {
                path.move_to(tip);
                path.line_to(to + Vector::new(0.0, ARROW * 0.6));
                path.line_to(to - Vector::new(0.0, ARROW * 0.6));
                path.close();
            });
            frame.fill(&head, color);
        }
        vec![frame.into_geometry()]
    }
}
