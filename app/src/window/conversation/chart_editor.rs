//! A chart over the whole window, where the user finishes it, reads its values and sees its data.

mod view;

use std::sync::Arc;

use iced::{Point, Task};
use waggle_core::artifact::{self, Drawable};
use waggle_core::blocking;
use waggle_core::chart::{Drawing, Theme};
use waggle_core::chat::chart::{Chart, Kind, Shape, Size};
use waggle_core::svg::Fit;
use waggle_widgets::Picture;

use crate::window::Context;
use crate::words::Worded;

const MOST_ROWS: usize = 200;

pub(crate) struct Editor {
    opened: Opened,
    /// With its texts as they are typed.
    chart: Chart,
    tab: Tab,
    preview: Option<Result<Preview, String>>,
    drawing: Progress,
    /// Where the pointer is, and the values there.
    hovered: Option<(Point, Vec<String>)>,
}

/// What takes time to find out about a chart, and stays the same while it is edited.
#[derive(Debug, Clone)]
pub struct Opened {
    number: u32,
    chart: Arc<Chart>,
    kinds: Vec<Kind>,
    /// The header and the first rows.
    rows: Vec<Vec<String>>,
    row_count: usize,
}

#[derive(Debug, Clone)]
pub struct Preview {
    picture: Picture,
    drawing: Arc<Drawing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Chart,
    Data,
}

/// One drawing is made at a time, however fast the user types.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Idle,
    Running,
    Outdated,
}

#[derive(Debug, Clone, Copy)]
pub enum Field {
    Title,
    Subtitle,
    XTitle,
    YTitle,
    Caption,
}

#[derive(Debug, Clone)]
pub enum Message {
    Type(Field, String),
    SetKind(Kind),
    SetSize(Size),
    SetShape(Shape),
    Show(Tab),
    /// A point in the picture as it is shown, and the picture's zoom.
    Hover(Option<(Point, f32)>),
    Drawn(Result<Preview, String>),
    SavePng,
    Close,
}

pub(crate) enum Action {
    Run(Task<Message>),
    SavePng,
    Close,
}

impl Opened {
    /// Blocks.
    pub(crate) fn new(number: u32, chart: Chart) -> Self {
        let mut rows = chart.rows();
        let row_count = rows.len().saturating_sub(1);
        rows.truncate(1 + MOST_ROWS);
        Self { number, kinds: chart.kinds(), chart: Arc::new(chart), rows, row_count }
    }
}

impl Editor {
    pub(crate) fn open(opened: Opened, context: &Context) -> (Self, Task<Message>) {
        let chart = Chart::clone(&opened.chart);
        let mut editor = Self { opened, chart, tab: Tab::Chart, preview: None, drawing: Progress::Idle, hovered: None };
        let task = editor.redraw(context);
        (editor, task)
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        match message {
            Message::Type(field, text) => *self.text_mut(field) = text,
            Message::SetKind(kind) => self.chart.kind = kind,
            Message::SetSize(size) => self.chart.size = size,
            Message::SetShape(shape) => self.chart.shape = shape,
            Message::Show(tab) => {
                (self.tab, self.hovered) = (tab, None);
                return Action::Run(Task::none());
            }
            Message::Hover(pointer) => {
                self.hovered = pointer.and_then(|(at, zoom)| self.values_under(at, zoom));
                return Action::Run(Task::none());
            }
            Message::Drawn(preview) => {
                self.preview = Some(preview);
                if std::mem::replace(&mut self.drawing, Progress::Idle) != Progress::Outdated {
                    return Action::Run(Task::none());
                }
            }
            Message::SavePng => return Action::SavePng,
            Message::Close => return Action::Close,
        }
        Action::Run(self.redraw(context))
    }

    pub(crate) fn chart(&self) -> Chart {
        self.chart.clone().settled()
    }

    /// The chart with its number in the chat, if the user has changed it since the last call.
    pub(crate) fn take_change(&mut self) -> Option<(u32, Chart)> {
        let chart = self.chart();
        if chart == *self.opened.chart {
            return None;
        }
        self.opened.chart = Arc::new(chart.clone());
        Some((self.opened.number, chart))
    }

    fn redraw(&mut self, context: &Context) -> Task<Message> {
        if self.drawing != Progress::Idle {
            self.drawing = Progress::Outdated;
            return Task::none();
        }
        self.drawing = Progress::Running;
        let (chart, theme, scale) = (self.chart(), context.display.chart_theme(), context.display.look.scale);
        Task::perform(blocking(move || preview(&chart, theme, scale)), |drawn| {
            Message::Drawn(drawn.map_err(|error| error.worded()))
        })
    }

    fn values_under(&self, at: Point, zoom: f32) -> Option<(Point, Vec<String>)> {
        let preview = self.preview.as_ref()?.as_ref().ok()?;
        let spot = preview.drawing.spot_at((f64::from(at.x / zoom), f64::from(at.y / zoom)))?;
        Some((at, self.chart.values_at(spot)))
    }

    fn text_mut(&mut self, field: Field) -> &mut String {
        match field {
            Field::Title => &mut self.chart.title,
            Field::Subtitle => &mut self.chart.subtitle,
            Field::XTitle => &mut self.chart.data.x_title,
            Field::YTitle => &mut self.chart.data.y_title,
            Field::Caption => &mut self.chart.caption,
        }
    }
}

fn preview(chart: &Chart, theme: Theme, scale: f32) -> Result<Preview, artifact::Error> {
    let drawing = chart.drawing(theme);
    let fit = Fit { width: f32::INFINITY, height: f32::INFINITY, scale };
    let pixels = Drawable::Svg(drawing.svg.clone()).pixels(fit, theme)?;
    Ok(Preview { picture: Picture::new(pixels.width, pixels.height, pixels.rgba, scale), drawing: Arc::new(drawing) })
}
