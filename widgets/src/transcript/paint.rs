//! Draws the placed rows and what floats over them.

use iced::advanced::image::{self, Renderer as _};
use iced::advanced::text::{self, Renderer as _};
use iced::advanced::{Renderer as _, renderer};
use iced::{Border, Color, Point, Rectangle, Renderer, Size, Vector, alignment, border};

use super::input::{Drag, State, Target};
use super::row::{Patch, Press};
use super::scrollbar::{self, Bar};
use super::viewport::{Placed, Viewport};
use super::{Content, Look};
use crate::theme::{Colors, radius, size, space};
use crate::{Icon, font, spinner};

struct Painter<'a> {
    content: &'a Content,
    viewport: &'a Viewport,
    state: &'a State,
    colors: &'a Colors,
    scale: f32,
    /// The widget's top left corner, on a whole pixel.
    corner: Vector,
}

pub(crate) fn all(renderer: &mut Renderer, content: &Content, state: &State, look: &Look, bounds: Rectangle) {
    let viewport = content.viewport.borrow();
    let corner = Vector::new((bounds.x * look.scale).round(), (bounds.y * look.scale).round()) / look.scale;
    let painter = Painter { content, viewport: &viewport, state, colors: look.colors, scale: look.scale, corner };

    // tiny-skia repaints a layer whose bounds changed in one piece. Else it compares item by item, and after a scroll
    // clears a window-sized mask for each of dozens of differences.
    let nudge = (viewport.epoch % 61) as f32 / 256.0;
    let (left, width) = viewport.column();
    let column = Rectangle { x: bounds.x + left - space::S, width: width + 2.0 * space::S + nudge, ..bounds };
    renderer.with_layer(column, |renderer| {
        viewport.placed.iter().for_each(|placed| painter.row(renderer, placed, column));
        // The thumb would lie on the header of a block that is only just in view.
        for strip in viewport.strips().into_iter().filter(|strip| strip.bounds.height > 44.0) {
            let is_held = matches!(state.drag, Some(Drag::Strip { group, .. }) if group == strip.group);
            painter.thumb(renderer, strip.thumb(), is_held || state.hovered == Some(Target::StripThumb(strip.group)));
        }
    });

    if let Some(bar) = Bar::of(&viewport, &content.sections) {
        let is_held = matches!(state.drag, Some(Drag::Bar { .. }));
        painter.thumb(renderer, bar.thumb, is_held || state.hovered == Some(Target::Bar));
    }
    // Always there, since a layer that comes or goes shifts all later ones and has them repainted.
    let bottom = Rectangle { y: bounds.y + (bounds.height - 56.0).max(0.0), height: bounds.height.min(56.0), ..bounds };
    renderer.with_layer(bottom, |renderer| painter.floating(renderer, bottom));
}

impl Painter<'_> {
    fn row(&self, renderer: &mut Renderer, placed: &Placed, clip: Rectangle) {
        let row = &placed.row;
        let (origin, inner) =
            (self.corner + self.viewport.origin(placed), self.corner + self.viewport.inner_origin(placed));
        // A little wider than the window, for glyphs and code grounds that stick out of their text.
        let window = row.wide.as_ref().map_or(clip, |wide| Rectangle {
            x: wide.window.x + origin.x - 2.0,
            width: wide.window.width + 4.0,
            ..clip
        });

        row.panels.iter().for_each(|panel| fill(renderer, panel.bounds + origin, panel.color, panel.border));
        for button in row.buttons.iter().filter(|button| !matches!(button.press, Press::Enlarge(_))) {
            if self.state.hovered == Some(Target::Button(placed.id, button.press.clone())) {
                fill(renderer, button.bounds + origin, self.colors.hovered, border::rounded(radius::M));
            }
        }
        for Patch { bounds, color, border } in &row.marks {
            fill_within(renderer, *bounds + inner, window, *color, *border);
        }
        for text in &row.texts {
            let at = text.origin + inner;
            let found = self.content.matches.in_row(placed.id).map(|found| {
                let is_current = self.content.matches.current() == Some(*found);
                let Colors { accent, selection, .. } = self.colors;
                (*found, if is_current { accent.scale_alpha(0.75) } else { selection.scale_alpha(0.6) })
            });
            let selected = self.content.selection.get().map(|selection| (selection, self.colors.selection));
            let spoken = self.content.spoken.map(|spoken| (spoken, self.colors.accent.scale_alpha(0.22)));
            for (marked, color) in spoken.into_iter().chain(found).chain(selected) {
                for bounds in marked.within(placed.id, text.cell).map(|bytes| text.boxes(&bytes)).unwrap_or_default() {
                    fill_within(renderer, bounds + Vector::new(at.x, at.y), window, color, Border::default());
                }
            }
            renderer.fill_paragraph(&text.paragraph, at, text.color, window);
        }
        let is_hovered = self.state.hovered_section == Some(placed.id.section);
        for label in row.labels.iter().filter(|label| is_hovered || !label.is_shy) {
            renderer.fill_paragraph(&label.paragraph, label.origin + origin, label.color, clip);
        }

        for button in row.buttons.iter().filter(|button| is_hovered || !button.is_shy) {
            let bounds = button.bounds + origin;
            let is_copy = matches!(button.press, Press::CopySection | Press::CopyGroup);
            let square = Rectangle { width: bounds.height, ..bounds };
            match button.icon {
                Some(_) if is_copy && self.state.copied.is_some_and(|(row, _)| row == placed.id) => {
                    icon(renderer, Icon::Check, self.colors.success, square)
                }
                Some(sign) if button.press == Press::Nothing => {
                    icon(renderer, sign, self.colors.muted.scale_alpha(0.45), square)
                }
                Some(sign) => icon(renderer, sign, self.colors.muted, square),
                None => {}
            }
        }
        for (picture, bounds) in &row.pictures {
            // One in a line of text is selected and cut off with that.
            let is_in_text = !row.texts.is_empty();
            if !is_in_text
                && self.content.selection.get().is_some_and(|selection| selection.within(placed.id, 0).is_some())
            {
                fill(renderer, *bounds + inner, self.colors.selection, border::rounded(radius::S));
            }
            self.picture(renderer, picture, *bounds + inner, if is_in_text { window } else { clip });
        }
        if let Some(bounds) = row.spinner {
            spinner::draw(renderer, bounds + origin, self.colors.accent_text);
        }
    }

    fn picture(&self, renderer: &mut Renderer, picture: &crate::Picture, bounds: Rectangle, clip: Rectangle) {
        // tiny-skia cuts the position down to a whole pixel, so it must not fall just short of one.
        let snap = |at: f32| ((at * self.scale).round() + 0.01) / self.scale;
        let filter =
            if bounds.size() == picture.size { image::FilterMethod::Nearest } else { image::FilterMethod::Linear };
        let bounds = Rectangle { x: snap(bounds.x), y: snap(bounds.y), ..bounds };
        renderer.draw_image(image::Image::new(&picture.handle).filter_method(filter).snap(true), bounds, clip);
    }

    fn thumb(&self, renderer: &mut Renderer, thumb: Rectangle, is_active: bool) {
        let color = self.colors.muted.scale_alpha(if is_active { 0.7 } else { 0.3 });
        fill(renderer, thumb + self.corner, color, border::rounded(radius::S));
    }

    fn floating(&self, renderer: &mut Renderer, room: Rectangle) {
        let outline = |radius: f32| border::rounded(radius).width(1).color(self.colors.border);
        let hint = match &self.state.hovered {
            Some(Target::Link(url)) => Some(&**url),
            Some(Target::Note(row)) => self.content.sections.block(*row).and_then(|(_, note)| note.kind.texts().pop()),
            _ => None,
        };
        if let Some(url) = hint.and_then(|hint| hint.lines().next()) {
            let bounds = Rectangle { x: room.x + space::S, y: room.y + room.height - 30.0, width: 0.0, height: 26.0 };
            let width = (url.chars().count() as f32 * 7.2 + 2.0 * space::S).min(room.width - 2.0 * space::S);
            let fitting = ((width - 2.0 * space::S) / 7.2).round() as usize;
            let is_cut = url.chars().count() > fitting;
            let shown = url.chars().take(fitting).enumerate();
            let shown = shown.map(|(at, c)| if is_cut && at + 1 == fitting { '…' } else { c });
            fill(renderer, Rectangle { width, ..bounds }, self.colors.raised, outline(radius::M));
            let line = Rectangle { x: bounds.x + space::S, y: bounds.y + 5.0, width, height: 16.0 };
            write(renderer, shown.collect(), font::MONO, size::CAPTION, self.colors.muted, line);
        } else if let Some(button) = scrollbar::jump_button(self.viewport) {
            let color = if self.state.hovered == Some(Target::Jump) { self.colors.hovered } else { self.colors.raised };
            fill(renderer, button + self.corner, color, outline(button.height / 2.0));
            icon(renderer, Icon::ArrowDown, self.colors.text, button + self.corner);
        }
    }
}

fn fill(renderer: &mut Renderer, bounds: Rectangle, color: Color, border: Border) {
    if bounds.width > 0.0 && bounds.height > 0.0 {
        renderer.fill_quad(renderer::Quad { bounds, border, ..renderer::Quad::default() }, color);
    }
}

/// Cut off at the sides of `window`. The layer does the top and bottom.
fn fill_within(renderer: &mut Renderer, bounds: Rectangle, window: Rectangle, color: Color, border: Border) {
    let (left, right) = (bounds.x.max(window.x), (bounds.x + bounds.width).min(window.x + window.width));
    fill(renderer, Rectangle { x: left, width: right - left, ..bounds }, color, border);
}

fn icon(renderer: &mut Renderer, icon: Icon, color: Color, around: Rectangle) {
    let bounds = Rectangle::new(around.center(), Size::ZERO).expand(size::LABEL / 2.0);
    write(renderer, icon.character().into(), font::ICONS, size::LABEL, color, bounds);
}

fn write(renderer: &mut Renderer, content: String, font: iced::Font, size: f32, color: Color, bounds: Rectangle) {
    let text = text::Text {
        content,
        bounds: bounds.size(),
        size: size.into(),
        line_height: text::LineHeight::Absolute(bounds.height.into()),
        font,
        align_x: text::Alignment::Default,
        align_y: alignment::Vertical::Top,
        shaping: text::Shaping::Advanced,
        wrapping: text::Wrapping::None,
    };
    renderer.fill_text(text, Point::new(bounds.x, bounds.y), color, bounds);
}
