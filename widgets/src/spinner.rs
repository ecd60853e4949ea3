//! A ring of dots that turns while something loads.

use std::f32::consts::TAU;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use iced::advanced::widget::Tree;
use iced::advanced::{Clipboard, Layout, Renderer as _, Shell, Widget, layout, mouse, renderer};
use iced::time::{Duration, Instant};
use iced::{Color, Element, Event, Length, Rectangle, Renderer, Size, Theme, Vector, border, window};

use crate::theme::{Colors, size};

pub(crate) const STEP: Duration = Duration::from_millis(110);
const DOTS: u8 = 8;

static IS_STILL: AtomicBool = AtomicBool::new(false);

struct Spinner;

/// For a system that asks for less motion. Nothing else moves by itself.
pub fn hold_still(is_still: bool) {
    IS_STILL.store(is_still, Ordering::Relaxed);
}

pub fn spinner<'a, Message>() -> Element<'a, Message> {
    Element::new(Spinner)
}

/// Looks different after each [`STEP`].
pub(crate) fn draw(renderer: &mut Renderer, bounds: Rectangle, color: Color) {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);

    let elapsed = if IS_STILL.load(Ordering::Relaxed) { Duration::ZERO } else { START.elapsed() };
    let lead = (elapsed.as_millis() / STEP.as_millis() % u128::from(DOTS)) as u8;
    let (orbit, dot) = (bounds.width * 0.38, bounds.width * 0.1);
    for index in 0..DOTS {
        let (sin, cos) = (TAU * f32::from(index) / f32::from(DOTS)).sin_cos();
        let bounds = Rectangle::new(bounds.center() + Vector::new(cos * orbit, sin * orbit), Size::ZERO).expand(dot);
        let age = f32::from((DOTS + lead - index) % DOTS) / f32::from(DOTS);
        let quad = renderer::Quad { bounds, border: border::rounded(dot), snap: false, ..renderer::Quad::default() };
        renderer.fill_quad(quad, color.scale_alpha(1.0 - 0.9 * age));
    }
}

impl<Message> Widget<Message, Theme, Renderer> for Spinner {
    fn size(&self) -> Size<Length> {
        Size::new(size::ICON.into(), size::ICON.into())
    }

    fn layout(&mut self, _tree: &mut Tree, _renderer: &Renderer, limits: &layout::Limits) -> layout::Node {
        layout::atomic(limits, size::ICON, size::ICON)
    }

    fn update(
        &mut self,
        _tree: &mut Tree,
        event: &Event,
        _layout: Layout<'_>,
        _cursor: mouse::Cursor,
        _renderer: &Renderer,
        _clipboard: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
        _viewport: &Rectangle,
    ) {
        if let Event::Window(window::Event::RedrawRequested(now)) = event {
            shell.request_redraw_at(*now + STEP);
        }
    }

    fn draw(
        &self,
        _tree: &Tree,
        renderer: &mut Renderer,
        theme: &Theme,
        _style: &renderer::Style,
        layout: Layout<'_>,
        _cursor: mouse::Cursor,
        _viewport: &Rectangle,
    ) {
        draw(renderer, layout.bounds(), Colors::of(theme).accent_text);
    }
}
