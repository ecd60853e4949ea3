//! Rules & Skills.

use std::path::PathBuf;

use iced::widget::{Column, column, container, row, space, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::skill::{self, Fault, Found, Origin};
use waggle_core::{Settings, blocking, folder_rules};
use waggle_widgets::editor::{self, Draft};
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, ellipsis, font, style};

use super::Action;
use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words::Worded;

pub(crate) struct Skills {
    rules: Draft,
    chat_rules: Draft,
    /// `None` while they are being looked for.
    found: Option<Vec<Found>>,
    new_name: String,
    editing: Option<Editing>,
    /// The shared folders that have an `AGENTS.md`.
    folders: Vec<PathBuf>,
    fault: Option<Fault>,
}

struct Editing {
    skill: Found,
    saved: String,
    source: Draft,
    question: Option<Question>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Delete,
    Discard,
}

#[derive(Debug, Clone)]
pub enum Message {
    Rules(editor::Action),
    ChatRules(editor::Action),
    Scanned(Vec<Found>, Vec<PathBuf>),
    Follow(PathBuf, bool),
    Switch(Found, bool),
    NameChanged(String),
    Create,
    Edit(Found),
    Opened(Result<(Found, String), Fault>),
    Source(editor::Action),
    Save,
    Cancel,
    Ask(Option<Question>),
    Delete(Found),
    Saved(Result<(), Fault>),
}

impl Skills {
    pub(crate) fn new(chat_rules: &str, context: &Context) -> (Self, Task<Message>) {
        let page = Self {
            rules: Draft::new(&context.settings.rules),
            chat_rules: Draft::new(chat_rules),
            found: None,
            new_name: String::new(),
            editing: None,
            folders: Vec::new(),
            fault: None,
        };
        (page, scan(context))
    }

    pub(crate) fn update(&mut self, message: Message, mut settings: Box<Settings>, context: &Context) -> Action {
        let run = |task: Task<Message>| Action::Run(task.map(super::Message::Skills));
        let open = |found: Found| skill::source(&found).map(|source| (found, source));
        match message {
            Message::Rules(action) => {
                self.rules.perform(action);
                settings.rules = self.rules.text();
            }
            Message::ChatRules(action) => {
                let is_edit = action.is_edit();
                self.chat_rules.perform(action);
                return if is_edit { Action::SetChatRules(self.chat_rules.text()) } else { Action::None };
            }
            Message::Scanned(found, folders) => (self.found, self.folders) = (Some(found), folders),
            Message::Follow(folder, is_on) => settings.folder_rules.set(&folder, is_on),
            Message::Switch(found, is_on) => settings.skills.switch(&found, is_on),
            Message::NameChanged(name) => (self.new_name, self.fault) = (name, None),
            Message::Create => {
                let (folder, name) = (context.home.skills(), self.new_name.trim().to_lowercase().replace(' ', "-"));
                return run(Task::perform(blocking(move || open(skill::create(&folder, &name)?)), Message::Opened));
            }
            Message::Edit(found) => {
                let saved = self.leave().discard();
                return run(saved.chain(Task::perform(blocking(move || open(found)), Message::Opened)));
            }
            Message::Opened(Ok((skill, source))) => {
                let source = Draft::new(&source);
                self.editing = Some(Editing { skill, saved: source.text(), source, question: None });
                (self.new_name, self.fault) = (String::new(), None);
                return run(scan(context));
            }
            Message::Source(action) => {
                self.editing.iter_mut().for_each(|editing| editing.source.perform(action.clone()))
            }
            Message::Save => {
                let Some(Editing { skill: found, source, .. }) = &self.editing else { return Action::None };
                let (found, source) = (found.clone(), source.text());
                return run(Task::perform(blocking(move || skill::save(&found, &source)), Message::Saved));
            }
            Message::Ask(question) => self.editing.iter_mut().for_each(|editing| editing.question = question),
            Message::Delete(found) => {
                self.editing = None;
                return run(Task::perform(blocking(move || skill::delete(&found)), Message::Saved));
            }
            Message::Cancel | Message::Saved(Ok(())) => {
                (self.editing, self.fault) = (None, None);
                return run(scan(context));
            }
            Message::Opened(Err(fault)) | Message::Saved(Err(fault)) => self.fault = Some(fault),
        }
        if *settings == *context.settings { Action::None } else { Action::Configure(settings) }
    }

    /// Escape saves nothing, and throws nothing away unasked.
    pub(crate) fn escape(&self) -> Option<Message> {
        Some(match self.editing.as_ref()? {
            Editing { question: Some(_), .. } => Message::Ask(None),
            Editing { saved, source, .. } if *saved == source.text() => Message::Cancel,
            Editing { .. } => Message::Ask(Some(Question::Discard)),
        })
    }

    /// Leaving the page saves the skill that is being edited. The task fails with the reason.
    pub(crate) fn leave(&mut self) -> Task<String> {
        let Some(Editing { skill: found, source, .. }) = self.editing.take() else { return Task::none() };
        let source = source.text();
        Task::future(blocking(move || skill::save(&found, &source).err().map(|fault| fault.worded())))
            .and_then(Task::done)
    }

    pub(crate) fn view<'a>(&'a self, settings: &Settings) -> Element<'a, Message> {
        let rules = column![
            parts::introduction(t!("rules"), t!("rules-hint")),
            parts::named(t!("rules-global"), parts::area(&self.rules, t!("rules-placeholder"), 100.0, Message::Rules)),
            parts::named(t!("rules-chat"), parts::area(&self.chat_rules, String::new(), 72.0, Message::ChatRules)),
        ];
        let create = (!self.new_name.trim().is_empty()).then_some(Message::Create);
        let new = row![
            parts::field(&t!("skill-name"), &self.new_name, Message::NameChanged).on_submit_maybe(create.clone()),
            parts::secondary(text(t!("create-skill")), create),
        ];
        let skills = column![parts::introduction(t!("skills"), t!("skills-hint"))]
            .extend(self.found.iter().flatten().map(|found| self.skill(found, settings).into()))
            .push(new.spacing(theme::space::S))
            .push(self.fault.as_ref().map(|fault| parts::failure(fault.worded())));
        let folder = |folder: &PathBuf| {
            let switch = parts::switch(settings.folder_rules.get(folder) == Some(true), |is_on| {
                Message::Follow(folder.clone(), is_on)
            });
            parts::setting(folder.display().to_string(), None, switch)
        };
        let folders = (!self.folders.is_empty()).then(|| {
            parts::card(
                column![parts::introduction(t!("folder-rules"), t!("folder-rules-hint"))]
                    .extend(self.folders.iter().map(folder)),
            )
        });
        parts::page(column![
            parts::title(t!("rules-and-skills")),
            parts::card(rules),
            parts::slot(folders),
            parts::card(skills)
        ])
    }

    fn skill<'a>(&'a self, found: &'a Found, settings: &Settings) -> Column<'a, Message> {
        let origin = match found.origin {
            Origin::App => "Waggle".into(),
            Origin::Home => t!("skill-in-home"),
            Origin::Shared => t!("skill-in-shared"),
        };
        let origin = container(text(origin).size(size::CAPTION)).padding([2, 6]).style(style::container::chip);
        let origin = parts::with_tip(origin, found.folder.display().to_string());
        let heading = row![
            container(row![ellipsis(&found.name).font(font::MEDIUM), origin].spacing(theme::space::S).align_y(Center))
                .width(Fill),
            parts::icon_button(Icon::Edit, t!("edit"), Message::Edit(found.clone())),
            parts::switch(settings.skills.is_on(found), |is_on| Message::Switch(found.clone(), is_on)),
        ];
        let about = match (&self.editing, &found.skill) {
            (Some(Editing { skill, source, question, .. }), _) if skill.folder == found.folder => {
                // Those in other places are other apps' too.
                let delete = (found.origin == Origin::App).then(|| {
                    let confirm = Message::Delete(found.clone());
                    parts::destructive(
                        t!("delete"),
                        *question == Some(Question::Delete),
                        |asks| Message::Ask(asks.then_some(Question::Delete)),
                        confirm,
                    )
                });
                let buttons = if *question == Some(Question::Delete) {
                    row![parts::body(t!("delete-skill")).width(Fill), delete].align_y(Center)
                } else if *question == Some(Question::Discard) {
                    let discard = parts::secondary(text(t!("discard-changes")), Some(Message::Cancel))
                        .style(style::button::danger);
                    let keep = parts::secondary(text(t!("keep-editing")), Some(Message::Ask(None)));
                    row![parts::body(t!("unsaved-skill")).width(Fill), discard, keep].align_y(Center)
                } else {
                    row![
                        delete,
                        space::horizontal(),
                        parts::secondary(text(t!("cancel")), Some(Message::Cancel)),
                        parts::primary(text(t!("save")), Some(Message::Save))
                    ]
                };
                column![parts::area(source, String::new(), 260.0, Message::Source), buttons.spacing(theme::space::S)]
                    .spacing(theme::space::S)
                    .into()
            }
            (_, Ok(skill)) => parts::hint(&skill.description).into(),
            (_, Err(fault)) => parts::failure(fault.worded()),
        };
        column![parts::divider(), heading.spacing(theme::space::S).align_y(Center), about].spacing(theme::space::S)
    }
}

fn scan(context: &Context) -> Task<Message> {
    let (settings, home) = (context.settings.clone(), context.home.clone());
    Task::future(blocking(move || {
        Message::Scanned(skill::all(&home, &settings), folder_rules::folders(&home, &settings))
    }))
}
