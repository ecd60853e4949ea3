//! Charts, screenshots, drawings and attached images: drawing, enlarging, saving and copying them.

use std::collections::HashMap;
use std::path::PathBuf;

use iced::advanced::widget::operation::focusable::unfocus;
use iced::widget::{center, mouse_area, opaque};
use iced::{Element, Task};
use waggle_core::artifact::{self, Drawable, Format};
use waggle_core::chat::media::Art;
use waggle_core::chat::{Chat, Digest, Id};
use waggle_core::picture::{self, Pixels};
use waggle_core::svg::Fit;
use waggle_core::{Store, blocking, chart, file};
use waggle_markup::markdown::{Drawing, Notation};
use waggle_widgets::access;
use waggle_widgets::embed::{Control, Figure};
use waggle_widgets::theme::{COLUMN, radius, space};
use waggle_widgets::transcript::THUMBNAIL;
use waggle_widgets::{Icon, Picture, style};

use super::chart_editor::{self, Editor, Opened};
use super::reading::Pane;
use super::{Action, Conversation};
use crate::i18n::t;
use crate::window::saving;
use crate::window::{Context, parts};
use crate::words::{self, Worded};

const MOST_ROWS_SAID: usize = 100;
const TALLEST: f32 = 1600.0;
const TALLEST_PHOTO: f32 = 480.0;
const ENLARGED: Fit = Fit { width: 2000.0, height: 1400.0, scale: 1.0 };

#[derive(Default)]
pub(crate) struct Figures {
    /// Of those that have been drawn.
    formats: HashMap<Figure, &'static [Format]>,
    pub enlarged: Option<Picture>,
    pub editor: Option<Editor>,
}

#[derive(Debug, Clone)]
pub enum Message {
    Drawn(Pane, Figure, Result<(Picture, &'static [Format], Vec<String>), String>),
    Enlarge(Figure),
    Enlarged(Result<Picture, String>),
    Shrink,
    Opened(Result<Opened, String>),
    Editor(chart_editor::Message),
    /// A chart has been stored anew.
    Changed(Result<(), String>),
    Download(Figure),
    SaveAs(Figure),
    Copy(Figure),
    /// With what to tell the user.
    Done(Result<String, String>),
}

/// All that is needed to get at a figure from another thread.
struct Subject {
    chat: Id<Chat>,
    figure: Figure,
    drawing: Option<Drawing>,
}

impl Conversation {
    pub(super) fn draw(&self, pane: Pane, figures: Vec<Figure>, context: &Context) -> Task<Message> {
        let (scale, theme) = (context.display.look.scale, context.display.chart_theme());
        let width = COLUMN - 2.0 * space::S;
        Task::batch(figures.into_iter().map(|figure| {
            let subject = self.subject(figure);
            let draw = move |store: &Store| {
                let (name, drawable) = subject.open(store)?;
                let picture = match &drawable {
                    Drawable::Image(bytes) if matches!(figure, Figure::Thumbnail(_)) => {
                        thumbnail(bytes, THUMBNAIL, scale)?
                    }
                    Drawable::Image(_) => {
                        picture(drawable.pixels(Fit { width, height: TALLEST_PHOTO, scale }, theme)?, scale)
                    }
                    _ => picture(drawable.pixels(Fit { width, height: TALLEST, scale }, theme)?, scale),
                };
                let diagram = subject.drawing.iter().filter(|drawing| drawing.notation == Notation::Mermaid);
                let source = diagram.flat_map(|diagram| diagram.source.lines()).map(|line| line.trim().to_owned());
                Ok((picture, drawable.formats(), in_words(name, &drawable).into_iter().chain(source).collect()))
            };
            Task::perform(context.engine.with_store(draw), move |drawn| Message::Drawn(pane, figure, worded(drawn)))
        }))
    }

    pub(super) fn update_figures(&mut self, message: Message, context: &Context) -> Action {
        let (engine, theme, scale) =
            (context.engine.clone(), context.display.chart_theme(), context.display.look.scale);
        let task = match message {
            Message::Drawn(pane, figure, drawn) => {
                self.figures.formats.extend(drawn.as_ref().ok().map(|(_, formats, _)| (figure, *formats)));
                drawn.iter().for_each(|(.., lines)| self.content_mut(pane).describe_figure(figure, lines.clone()));
                self.content_mut(pane).set_figure(figure, drawn.map(|(picture, ..)| picture));
                Task::none()
            }
            Message::Enlarge(figure) if self.figures.is_chart(figure) => {
                let subject = self.subject(figure);
                let open = engine.with_store(move |store| subject.open_chart(store));
                Task::perform(open, |opened| Message::Opened(worded(opened)))
            }
            Message::Opened(Ok(opened)) => {
                let (editor, task) = Editor::open(opened, context);
                self.figures.editor = Some(editor);
                Task::batch([task.map(Message::Editor), iced::advanced::widget::operate(unfocus())])
            }
            Message::Editor(message) => self.update_editor(message, context),
            Message::Changed(Ok(())) => {
                let charts =
                    Vec::from_iter(self.figures.formats.keys().copied().filter(|it| self.figures.is_chart(*it)));
                Task::batch([Pane::Main, Pane::Preview].map(|pane| self.draw(pane, charts.clone(), context)))
            }
            Message::Enlarge(figure) => {
                let subject = self.subject(figure);
                let draw = engine.with_store(move |store| enlarged(&subject.open(store)?.1, theme, scale));
                Task::perform(draw, |picture| Message::Enlarged(worded(picture)))
            }
            Message::Enlarged(Ok(picture)) => {
                self.figures.enlarged = Some(picture);
                Task::none()
            }
            Message::Shrink => {
                self.figures.enlarged = None;
                super::focus()
            }
            Message::Download(figure) => {
                let subject = self.subject(figure);
                Task::perform(engine.with_store(move |store| download(worded(subject.open(store))?)), Message::Done)
            }
            Message::SaveAs(figure) => {
                let subject = self.subject(figure);
                let save =
                    async move { save_as(worded(engine.with_store(move |store| subject.open(store)).await)).await };
                Task::future(save).and_then(|saved| Task::done(Message::Done(saved)))
            }
            Message::Copy(figure) => {
                let subject = self.subject(figure);
                let desktop = context.desktop.clone();
                let copy = move |store: &Store| {
                    let pixels =
                        subject.open(store).and_then(|(_, drawable)| Ok(picture::read(&drawable.file(Format::Png)?)?));
                    desktop
                        .copy_image(worded(pixels)?)
                        .map(|()| t!("picture-copied"))
                        .map_err(|error| format!("{}\n{error}", t!("error-clipboard")))
                };
                Task::perform(engine.with_store(copy), Message::Done)
            }
            Message::Done(Ok(said)) => return Action::Toast(said),
            Message::Done(Err(reason))
            | Message::Enlarged(Err(reason))
            | Message::Opened(Err(reason))
            | Message::Changed(Err(reason)) => {
                self.show_error(reason);
                Task::none()
            }
        };
        Action::Run(task.map(super::Message::Figures))
    }

    fn update_editor(&mut self, message: chart_editor::Message, context: &Context) -> Task<Message> {
        let Some(editor) = &mut self.figures.editor else { return Task::none() };
        match editor.update(message, context) {
            chart_editor::Action::Run(task) => task.map(Message::Editor),
            chart_editor::Action::SavePng => {
                let chart = editor.chart();
                let named = (file::stem_for(&chart.title, &t!("chart")), Drawable::Chart(chart.into()));
                Task::batch([
                    Task::perform(blocking(move || download(named)), Message::Done),
                    self.store_chart(context),
                ])
            }
            chart_editor::Action::Close => {
                let storing = self.store_chart(context);
                self.figures.editor = None;
                Task::batch([storing, super::focus()])
            }
        }
    }

    fn store_chart(&mut self, context: &Context) -> Task<Message> {
        let Some((number, chart)) = self.figures.editor.as_mut().and_then(Editor::take_change) else {
            return Task::none();
        };
        let chat = self.id;
        let storing = context.engine.with_store(move |store| artifact::replace_chart(store, chat, number, &chart));
        Task::perform(storing, |stored| Message::Changed(worded(stored)))
    }

    fn subject(&self, figure: Figure) -> Subject {
        let drawing = self.log.content.drawing(figure).or_else(|| self.panel.content.drawing(figure));
        Subject { chat: self.id, figure, drawing }
    }
}

impl Figures {
    pub(crate) fn enlarge(&self, drawable: Drawable, context: &Context) -> Task<Message> {
        let (theme, scale) = (context.display.chart_theme(), context.display.look.scale);
        let draw = blocking(move || enlarged(&drawable, theme, scale));
        Task::perform(draw, |picture| Message::Enlarged(worded(picture)))
    }

    pub(crate) fn controls(&self, figure: Figure) -> Vec<Control<Message>> {
        let when_drawn = |message| self.formats.contains_key(&figure).then_some(message);
        let edit = Control::new(Icon::Sliders, t!("chart-edit"), Some(Message::Enlarge(figure)));
        let mut controls = vec![
            Control::new(Icon::Download, t!("save-png"), when_drawn(Message::Download(figure))),
            Control::new(Icon::Folder, t!("save-as"), when_drawn(Message::SaveAs(figure))),
            Control::bare(Icon::Copy, t!("copy"), when_drawn(Message::Copy(figure))),
        ];
        controls.extend(self.is_chart(figure).then_some(edit));
        controls
    }

    /// Only a chart has data to save.
    fn is_chart(&self, figure: Figure) -> bool {
        self.formats.get(&figure).is_some_and(|formats| formats.contains(&Format::Csv))
    }

    pub(crate) fn view(&self) -> Option<Element<'_, Message>> {
        if let Some(editor) = &self.editor {
            return Some(editor.view().map(Message::Editor));
        }
        let picture = self.enlarged.as_ref()?.view().width(iced::Shrink).height(iced::Shrink);
        let veil = center(parts::region(access::Role::Dialog, t!("said-enlarged"), picture))
            .padding(space::XXL)
            .style(style::container::veil);
        Some(opaque(mouse_area(veil).on_press(Message::Shrink)))
    }
}

impl Subject {
    /// With a name for its file.
    fn open(&self, store: &Store) -> Result<(String, Drawable), artifact::Error> {
        let art = match (self.figure, &self.drawing) {
            (Figure::Thumbnail(digest), _) => {
                return Ok((t!("image"), Drawable::of_image(store, self.chat, Digest::from(digest))?));
            }
            (_, Some(drawing)) => {
                let name = if drawing.notation == Notation::Svg { t!("drawing") } else { t!("diagram") };
                return Ok((name, Drawable::of_drawing(drawing)?));
            }
            _ => self.art(store)?,
        };
        Ok((file::stem_for(art.title(), &t!("chart")), Drawable::of_art(store, self.chat, &art)?))
    }

    fn open_chart(&self, store: &Store) -> Result<Opened, artifact::Error> {
        let art = self.art(store)?;
        match Drawable::of_art(store, self.chat, &art)? {
            Drawable::Chart(chart) => Ok(Opened::new(art.number, *chart)),
            _ => Err(artifact::Error::Missing),
        }
    }

    /// From the store, since the user may have changed it.
    fn art(&self, store: &Store) -> Result<Art, artifact::Error> {
        let Figure::Art(number) = self.figure else { return Err(artifact::Error::Missing) };
        artifact::find_art(store, self.chat, number)
    }
}

pub(crate) fn thumbnail(bytes: &[u8], side: f32, scale: f32) -> Result<Picture, picture::Error> {
    let mut pixels = picture::thumbnail(bytes, (side * scale).round() as u32)?;
    waggle_widgets::picture::round_corners(&mut pixels.rgba, pixels.width, radius::M * scale);
    Ok(picture(pixels, scale))
}

fn picture(pixels: Pixels, scale: f32) -> Picture {
    Picture::new(pixels.width, pixels.height, pixels.rgba, scale)
}

fn enlarged(drawable: &Drawable, theme: chart::Theme, scale: f32) -> Result<Picture, artifact::Error> {
    let fit = if let Drawable::Image(_) = drawable { ENLARGED } else { Fit { scale: 2.0 * scale, ..ENLARGED } };
    Ok(picture(drawable.pixels(fit, theme)?, 1.0))
}

fn worded<T>(result: Result<T, artifact::Error>) -> Result<T, String> {
    result.map_err(|error| error.worded())
}

fn download((name, drawable): (String, Drawable)) -> Result<String, String> {
    saving::download(&name, Format::Png.ending(), &worded(drawable.file(Format::Png))?)
}

/// `None` if the dialog was cancelled.
async fn save_as(opened: Result<(String, Drawable), String>) -> Option<Result<String, String>> {
    let (name, drawable) = match opened {
        Ok(opened) => opened,
        Err(reason) => return Some(Err(reason)),
    };
    let formats = drawable.formats();
    let mut dialog = parts::file_dialog(t!("save-as")).set_file_name(format!("{name}.png"));
    for format in formats {
        dialog = dialog.add_filter(format.ending().to_uppercase(), &[format.ending()]);
    }
    let path: PathBuf = dialog.save_file().await?.path().into();

    let write = move || {
        let shown = path.display().to_string();
        let ending = path.extension().unwrap_or_default();
        let Some(format) = formats.iter().find(|format| ending.eq_ignore_ascii_case(format.ending())) else {
            let endings: Vec<_> = formats.iter().map(|format| format!(".{}", format.ending())).collect();
            return Err(t!("error-ending", path = shown, endings = endings.join(", ")));
        };
        std::fs::write(&path, worded(drawable.file(*format))?)
            .map_err(|error| words::file_error(&path, &error.to_string()))?;
        Ok(t!("exported", path = shown))
    };
    Some(blocking(write).await)
}

/// For a screen reader: its name, and a chart's first rows. The chart's editor has them all.
fn in_words(name: String, drawable: &Drawable) -> Vec<String> {
    let Drawable::Chart(chart) = drawable else { return vec![format!("{}: {name}", t!("image"))] };
    let rows = chart.rows();
    let (header, rows) = rows.split_first().map_or((&[][..], &[][..]), |(header, rows)| (header, rows));
    let named = |row: &Vec<String>| {
        Vec::from_iter(header.iter().zip(row).map(|(name, cell)| format!("{name} {cell}"))).join(", ")
    };
    let title = format!("{}: {name}, {}", t!("chart"), t!("chart-rows", count = rows.len()));
    [title].into_iter().chain(rows.iter().take(MOST_ROWS_SAID).map(named)).collect()
}
