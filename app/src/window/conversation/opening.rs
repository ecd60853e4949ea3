//! What a click on a link, a file's name or an image does.

use std::ffi::OsString;
use std::sync::Arc;

use iced::Task;
use url::Url;
use waggle_core::chart::Theme;
use waggle_core::chat::source::Spot;
use waggle_core::knowledge::{self, Cited};
use waggle_core::named::{self, Named, NotShared};
use waggle_core::picture::{self, Pixels};
use waggle_core::project::Project;
use waggle_core::{blocking, svg};
use waggle_markup::markdown::Syntax;
use waggle_markup::{fenced, is_web_or_mail, literal};
use waggle_widgets::Picture;
use waggle_widgets::theme::COLUMN;
use waggle_widgets::transcript::{Role, Section};

use super::reading::Pane;
use super::{Action, Conversation};
use crate::i18n::t;
use crate::window::Context;
use crate::words::{self, Worded};

#[derive(Debug, Clone)]
pub enum Message {
    Open(Arc<str>),
    Found(Named),
    Cited(Box<Cited>),
    /// A text file's name, and what shows of it.
    Read(String, Section),
    LoadImage(Pane, Arc<str>),
    ImageLoaded(Pane, Arc<str>, Picture),
    Failed(String),
}

impl Conversation {
    pub(super) fn update_opening(&mut self, message: Message, context: &Context) -> Action {
        let scale = context.display.look.scale;
        let task = match message {
            Message::Open(url) if is_web_or_mail(&url) => hand_over(url.to_string().into(), context),
            Message::Open(url) if url.starts_with('#') => Task::none(),
            Message::Open(url) if Url::parse(&url).is_ok_and(|url| Spot::of(&url).is_some()) => {
                self.open_citation(url, context)
            }
            Message::Cited(cited) => {
                let Cited { name, address, spot, text, is_markdown, picture } = *cited;
                let (title, whole) = (words::file_and_spot(&name, spot), t!("open-whole-file"));
                let text = if text.trim().is_empty() { t!("cited-page-gone") } else { text };
                let page = Task::future(blocking(move || {
                    let text = if is_markdown { text } else { Vec::from_iter(text.lines().map(literal)).join("  \n") };
                    Message::Read(
                        title,
                        Section::new(Role::Bare, Syntax::Markdown, format!("[{whole}](<{address}>)\n\n{text}")),
                    )
                }));
                Task::batch(
                    [page]
                        .into_iter()
                        .chain(picture.map(|picture| Task::done(Message::Found(Named::Picture(picture))))),
                )
            }
            Message::Open(url) => {
                Task::perform(self.find_file(&url, context), |found| found.map_or_else(Message::Failed, Message::Found))
            }
            Message::Found(Named::Elsewhere(path)) => hand_over(path.into(), context),
            Message::Found(Named::Picture(drawable)) => {
                return Action::Run(self.figures.enlarge(drawable, context).map(super::Message::Figures));
            }
            Message::Found(Named::Text { name, ending, text }) => Task::future(blocking(move || {
                let markdown = if ending == "md" { text } else { fenced(&ending.replace('`', ""), &text) };
                Message::Read(name, Section::new(Role::Bare, Syntax::Markdown, markdown))
            })),
            Message::Read(name, section) => {
                self.panel.show_file(name, section);
                return Action::Run(self.panel.open(self.id, context).map(super::Message::Panel));
            }
            Message::LoadImage(pane, url) => {
                let (address, file) = (url.clone(), (!is_web_or_mail(&url)).then(|| self.find_file(&url, context)));
                let load = async move {
                    let Some(file) = file else {
                        return picture::fetch(&address, (COLUMN * scale) as u32)
                            .await
                            .map(Some)
                            .map_err(|error| error.worded());
                    };
                    let found = file.await?;
                    blocking(move || pixels(found, scale)).await
                };
                Task::perform(load, move |pixels| match pixels {
                    Ok(Some(Pixels { width, height, rgba })) => {
                        // A small image keeps its size in logical pixels, as in a browser.
                        let density = (width.max(height) as f32 / COLUMN).max(1.0);
                        Message::ImageLoaded(pane, url, Picture::new(width, height, rgba, density))
                    }
                    Ok(None) => Message::Open(url),
                    Err(reason) => Message::Failed(reason),
                })
            }
            Message::ImageLoaded(pane, url, picture) => {
                self.content_mut(pane).set_image(url, picture);
                Task::none()
            }
            Message::Failed(reason) => {
                self.show_error(reason);
                Task::none()
            }
        };
        Action::Run(task.map(super::Message::Opening))
    }

    /// A page of any other file opens as that file does.
    fn open_citation(&self, url: Arc<str>, context: &Context) -> Task<Message> {
        let (home, program, project) = (context.home.clone(), context.program.clone(), all_documents(context));
        let other = self.find_file(&url, context);
        Task::future(async move {
            let path = Url::parse(&url).ok().and_then(|url| url.to_file_path().ok()).unwrap_or_default();
            let name = path.display().to_string();
            match blocking(move || knowledge::open(&home, &project, &program, &url)).await {
                Some(Ok(cited)) => Message::Cited(cited.into()),
                Some(Err(error)) => Message::Failed(words::attachment_error(&name, &error)),
                None => other.await.map_or_else(|_| Message::Failed(NotShared(name).worded()), Message::Found),
            }
        })
    }

    /// Fails with the words for it.
    fn find_file(&self, address: &str, context: &Context) -> impl Future<Output = Result<Named, String>> + use<> {
        let name = self.log.path_of(address).map_or_else(|| address.into(), |path| path.to_string_lossy().into_owned());
        let (home, settings, working) =
            (context.home.clone(), context.settings.clone(), self.options.working_folder.clone());
        let project = all_documents(context);
        blocking(move || {
            let in_project = |_| named::open(&project.scope(&home), &name);
            named::open(&settings.scope(&home, working.as_deref()), &name).or_else(in_project).map_err(
                |NotShared(name)| {
                    // A single letter is a drive.
                    let has_scheme = name
                        .split_once(':')
                        .is_some_and(|(scheme, _)| scheme.len() > 1 && scheme.chars().all(char::is_alphabetic));
                    if has_scheme && !name.starts_with("file:") {
                        t!("error-link-refused", url = name)
                    } else {
                        NotShared(name).worded()
                    }
                },
            )
        })
    }
}

/// A click shows a file to the user alone, so it may be of any project, such as the one that the chat was in before.
fn all_documents(context: &Context) -> Project {
    let projects = context.projects.iter().filter_map(|saved| saved.project.as_ref().ok());
    Project { folders: projects.flat_map(|project| project.folders.clone()).collect(), ..Project::default() }
}

/// `None` for a file that is no picture.
fn pixels(file: Named, scale: f32) -> Result<Option<Pixels>, String> {
    let Named::Picture(drawable) = file else { return Ok(None) };
    let fit = svg::Fit { width: COLUMN, height: COLUMN, scale };
    drawable.pixels(fit, Theme::Light).map(Some).map_err(|error| error.worded())
}

/// To the program that the system has for it.
fn hand_over(target: OsString, context: &Context) -> Task<Message> {
    let desktop = context.desktop.clone();
    let open = move || {
        let error = desktop.open(&target).err()?;
        Some(Message::Failed(format!("{}\n{error}", t!("error-link", url = target.display().to_string()))))
    };
    Task::future(blocking(open)).and_then(Task::done)
}
