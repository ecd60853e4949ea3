//! Estimates the work and the memory that painting takes, since painting cannot be interrupted.
//! The unit is filling one pixel with a plain colour.

use resvg::tiny_skia::{Rect, Transform};
use resvg::usvg::filtra_types::Primitive;
use resvg::usvg::{Group, Node, Paint, Path, Tree};

use super::{Allowance, Error, MAX_DEPTH};

const MAX_WORK: f64 = 3e9;
/// Of all the layers and tiles that exist at one time.
const MAX_HELD_PIXELS: f64 = 64e6;
/// resvg cuts a filter's region to five times the canvas each way.
const FILTER_REACH: f64 = 5.0;

const NODE: f64 = 3_000.0;
const DASH: f64 = 2_000.0;
const OUTLINE_PIXEL: f64 = 20.0;
const SHADED_PIXEL: f64 = 8.0;
const FILTERED_PIXEL: f64 = 40.0;

pub(crate) fn check(tree: &Tree, transform: Transform, (width, height): (f32, f32)) -> Result<(), Error> {
    let canvas = (width.into(), height.into());
    let place = Place { transform, canvas, surface: canvas, held: 0.0, depth: 0 };
    group(tree.root(), place, &mut Allowance(MAX_WORK))
}

#[derive(Clone, Copy)]
struct Place {
    transform: Transform,
    canvas: (f64, f64),
    /// The size of what is being painted on: the canvas, a layer or a tile.
    surface: (f64, f64),
    held: f64,
    depth: usize,
}

impl Place {
    fn size(self, bounds: Option<Rect>, (widest, tallest): (f64, f64)) -> (f64, f64) {
        let bounds = bounds.and_then(|bounds| bounds.transform(self.transform));
        bounds.map_or((0.0, 0.0), |it| (widest.min(it.width().into()), tallest.min(it.height().into())))
    }

    fn zoom(self) -> f64 {
        let (x, y) = self.transform.get_scale();
        x.max(y).into()
    }

    fn on(self, surface: (f64, f64), copies: usize) -> Result<Self, Error> {
        let held = self.held + area(surface) * copies as f64;
        if held <= MAX_HELD_PIXELS { Ok(Self { surface, held, ..self }) } else { Err(Error::TooComplex) }
    }
}

fn area((width, height): (f64, f64)) -> f64 {
    width * height
}

fn group(group: &Group, outer: Place, work: &mut Allowance) -> Result<(), Error> {
    // The parser wraps some elements in groups of its own.
    if outer.depth > 2 * MAX_DEPTH {
        return Err(Error::TooComplex);
    }
    let mut place = Place { transform: outer.transform.pre_concat(group.transform()), depth: outer.depth + 1, ..outer };
    if group.should_isolate() {
        let steps: Vec<_> = group.filters().iter().flat_map(|filter| filter.nodes()).collect();
        let reach = (place.canvas.0 * FILTER_REACH, place.canvas.1 * FILTER_REACH);
        let bounds = group.layer_bounding_box().map(|bounds| bounds.to_rect());
        let layer = place.size(bounds, if steps.is_empty() { place.surface } else { reach });
        place = place.on(layer, 1 + steps.len())?;
        let passes: f64 = steps.iter().map(|step| passes(&step.primitive, place.zoom())).sum();
        work.spend(area(layer) * (SHADED_PIXEL + passes * FILTERED_PIXEL))?;
    }
    for node in group.children() {
        work.spend(NODE)?;
        match node {
            Node::Group(inner) => {
                self::group(inner, place, work)?;
                let mut masks = Ok(());
                node.subroots(|mask| masks = masks.clone().and_then(|()| self::group(mask, place, work)));
                masks?;
            }
            Node::Text(text) => self::group(text.flattened(), place, work)?,
            Node::Path(shape) => path(shape, place, work)?,
            Node::Image(_) => {}
        }
    }
    Ok(())
}

fn passes(primitive: &Primitive<Group>, zoom: f64) -> f64 {
    match primitive {
        Primitive::Turbulence(noise) => 2.0 * f64::from(noise.num_octaves.max(1)),
        Primitive::ConvolveMatrix(matrix) => 1.0 + matrix.kernel.len() as f64 / 8.0,
        Primitive::Morphology(it) => 1.0 + (f64::from(it.radius_x.max(it.radius_y)) * zoom).powi(2) / 8.0,
        _ => 1.0,
    }
}

fn path(path: &Path, place: Place, work: &mut Allowance) -> Result<(), Error> {
    let sides = || path.data().points().array_windows().map(|[from, to]| f64::from(from.distance(*to)));
    let outline: f64 = sides().map(|side| (side * place.zoom()).min(place.surface.0 + place.surface.1)).sum();
    work.spend(outline * OUTLINE_PIXEL)?;
    if let Some(dashes) = path.stroke().and_then(|stroke| stroke.dasharray()) {
        work.spend(sides().sum::<f64>() / f64::from(dashes.iter().sum::<f32>()) * dashes.len() as f64 * DASH)?;
    }
    let covered = area(place.size(path.stroke_bounding_box(), place.surface));
    let fill = path.fill().map(|fill| (fill.paint(), covered));
    let stroke =
        path.stroke().map(|it| (it.paint(), covered.min(outline * f64::from(it.width().get()) * place.zoom())));
    for (paint, pixels) in fill.into_iter().chain(stroke) {
        work.spend(pixels * if matches!(paint, Paint::Color(_)) { 1.0 } else { SHADED_PIXEL })?;
        if let Paint::Pattern(pattern) = paint {
            let place = Place { transform: place.transform.pre_concat(pattern.transform()), ..place };
            let tile = place.size(Some(pattern.rect().to_rect()), (f64::INFINITY, f64::INFINITY));
            work.spend(area(tile))?;
            group(pattern.root(), place.on(tile, 1)?, work)?;
        }
    }
    Ok(())
}
