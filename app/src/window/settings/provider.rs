//! One provider: how to reach it, the connection test, and its models.

use std::path::PathBuf;

use iced::widget::{Column, column, container, row, space, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::chat::provider::{Kind, Name};
use waggle_core::keys::{Key, Storage};
use waggle_core::settings::Provider;
use waggle_core::{Settings, file};
use waggle_widgets::{Icon, ellipsis, spinner, style, theme};

use super::number::Number;
use super::{Action, Page, model};
use crate::i18n::t;
use crate::window::catalog::{KeyChange, Listing, State, Wanted};
use crate::window::picker::{self, Picker};
use crate::window::{Context, parts};
use crate::words::Worded;

pub(crate) struct Form {
    name: Name,
    kind: Kind,
    // Saved only by the button: a key must not be sent to an address that is half typed.
    url: String,
    key: String,
    key_variable: String,
    server: String,
    folder: String,
    context_window: Number<u32>,
    /// Where keys go, and whether one is there.
    stored_key: Option<(Storage, bool)>,
    picker: Picker,
    model: Option<model::Card>,
    /// Of MCP servers.
    remote_tools: Vec<String>,
    is_confirming_removal: bool,
}

#[derive(Debug, Clone)]
pub enum Message {
    UrlChanged(String),
    KeyChanged(String),
    KeyVariableChanged(String),
    ServerChanged(String),
    FolderChanged(String),
    ContextWindowChanged(String),
    KeyLookedUp((Storage, bool)),
    ToolsListed(Vec<String>),
    SetAutoStart(bool),
    BrowseFolder,
    AddFolder(PathBuf),
    RemoveFolder(PathBuf),
    Save,
    ForgetKey,
    AskToRemove(bool),
    Remove,
    Picker(picker::Message),
    Model(model::Message),
}

impl Form {
    pub(crate) fn new(name: Name, context: &Context) -> (Self, Task<Message>) {
        let provider = context.settings.providers.get(&name).cloned().unwrap_or_default();
        let default = context.settings.default_model().filter(|model| model.provider == name);
        let look_up = Task::perform(context.engine.providers().clone().key_status(name.clone()), Message::KeyLookedUp);
        let form = Self {
            kind: provider.kind,
            url: provider.url.unwrap_or_default(),
            key: String::new(),
            key_variable: provider.key_env.unwrap_or_default(),
            server: provider.llama_server.map(|path| path.display().to_string()).unwrap_or_default(),
            folder: String::new(),
            context_window: model::context_window(provider.context_window),
            stored_key: None,
            picker: Picker::new(Some(name.clone())),
            model: default.map(|model| model::Card::new(model, &context.settings)),
            remote_tools: Vec::new(),
            is_confirming_removal: false,
            name,
        };
        (form, Task::batch([look_up, context.remote_tools().map(Message::ToolsListed)]))
    }

    pub(crate) fn name(&self) -> &Name {
        &self.name
    }

    pub(crate) fn wanted(&self) -> Wanted {
        Wanted { lists: vec![self.name.clone()], model: self.model.as_ref().map(|card| card.model.clone()) }
    }

    pub(crate) fn update(&mut self, message: Message, mut settings: Box<Settings>, context: &Context) -> Action {
        let Some(provider) = settings.providers.get_mut(&self.name) else { return Action::None };
        let run = |task: Task<Message>| Action::Run(task.map(super::Message::Provider));
        match message {
            Message::UrlChanged(url) => self.url = url,
            Message::KeyChanged(key) => self.key = key,
            Message::KeyVariableChanged(variable) => self.key_variable = variable,
            Message::ServerChanged(server) => self.server = server,
            Message::FolderChanged(folder) => self.folder = folder,
            Message::ContextWindowChanged(text) => self.context_window.edit(text, &mut provider.context_window),
            Message::KeyLookedUp(stored) => self.stored_key = Some(stored),
            Message::ToolsListed(tools) => self.remote_tools = tools,
            Message::SetAutoStart(auto_start) => provider.auto_start = auto_start,
            Message::BrowseFolder => {
                return run(Task::future(parts::file_dialog(t!("add-folder")).pick_folder())
                    .and_then(|folder| Task::done(Message::AddFolder(folder.path().into()))));
            }
            Message::AddFolder(folder) => {
                self.folder.clear();
                provider.gguf_folders.retain(|known| *known != folder);
                provider.gguf_folders.push(folder);
            }
            Message::RemoveFolder(folder) => provider.gguf_folders.retain(|known| *known != folder),
            Message::Save => {
                let key = self.apply(provider).map_or(KeyChange::Keep, KeyChange::Set);
                return Action::SaveProvider { name: self.name.clone(), settings, key };
            }
            Message::ForgetKey => {
                self.stored_key.iter_mut().for_each(|(_, is_stored)| *is_stored = false);
                return Action::SaveProvider { name: self.name.clone(), settings, key: KeyChange::Remove };
            }
            Message::AskToRemove(is_asking) => self.is_confirming_removal = is_asking,
            Message::Remove => {}
            Message::Picker(message) => match self.picker.update(message, context) {
                picker::Action::None => {}
                picker::Action::Run(task) => return run(task.map(Message::Picker)),
                picker::Action::Pick(model) => self.model = Some(model::Card::new(model, &settings)),
                picker::Action::Configure(changed) => settings = changed,
                picker::Action::Refresh => return Action::Refresh(self.name.clone()),
            },
            Message::Model(message) => {
                self.model.iter_mut().for_each(|card| card.update(message.clone(), &mut settings))
            }
        }
        if *settings == *context.settings { Action::None } else { Action::Configure(settings) }
    }

    /// Returns the key that was typed, which then takes the variable's place.
    fn apply(&mut self, provider: &mut Provider) -> Option<Key> {
        let key = Key::new(&std::mem::take(&mut self.key));
        if key.is_some() {
            self.key_variable.clear();
            self.stored_key.iter_mut().for_each(|(_, is_stored)| *is_stored = true);
        }
        let filled = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        (provider.url, provider.key_env) = (filled(&self.url), filled(&self.key_variable));
        provider.llama_server = filled(&self.server).map(|path| file::typed_path(&path));
        key
    }

    pub(crate) fn view<'a>(&'a self, context: &'a Context) -> Element<'a, super::Message> {
        let Some(provider) = context.settings.providers.get(&self.name) else { return space().into() };
        let auto_start = (self.kind == Kind::Llama).then(|| {
            parts::setting(
                t!("auto-start"),
                Some(t!("auto-start-hint")),
                parts::switch(provider.auto_start, Message::SetAutoStart),
            )
        });
        let window = self.context_window.view(&t!("automatic"), Message::ContextWindowChanged);
        let is_unsaved = !self.key.is_empty()
            || (self.url.trim(), self.key_variable.trim())
                != (provider.url.as_deref().unwrap_or_default(), provider.key_env.as_deref().unwrap_or_default());
        let status = if is_unsaved {
            parts::hint(t!("not-saved-yet")).style(style::text::accent).into()
        } else {
            status(context.catalog.listing(&self.name))
        };
        let connection =
            column![auto_start, if provider.is_managed() { self.folders(provider) } else { self.address() }]
                .push(
                    row![parts::primary(text(t!("save-and-test")), Some(Message::Save)), status]
                        .spacing(theme::space::L)
                        .align_y(Center),
                )
                .push(parts::divider())
                .push(parts::setting(t!("context-window"), Some(t!("context-window-hint")), window));
        let models = self.picker.view(context, self.model.as_ref().map(|card| card.model.clone())).map(Message::Picker);

        let cards = column![
            parts::card(connection),
            parts::heading(t!("models")),
            container(models).style(style::container::card),
            self.model.as_ref().map(|card| Element::from(parts::card(card.view(context))).map(Message::Model)),
            self.model
                .as_ref()
                .map(|card| Element::from(parts::card(card.tool_selection(&self.remote_tools, &context.settings)))
                    .map(Message::Model)),
            self.removal(),
        ];
        let back =
            parts::icon_button(Icon::ArrowLeft, t!("providers-and-models"), super::Message::Show(Page::Providers));
        let title = row![back, parts::title(&self.name.0).width(Fill), parts::hint(self.kind.worded())]
            .spacing(theme::space::S)
            .align_y(Center);
        parts::page(column![title, Element::from(cards.spacing(theme::space::L)).map(super::Message::Provider)])
    }

    fn address(&self) -> Column<'_, Message> {
        let is_stored = self.stored_key.as_ref().is_some_and(|(_, is_stored)| *is_stored);
        let url = parts::field(self.kind.default_url(), &self.url, Message::UrlChanged).on_submit(Message::Save);
        let placeholder = if is_stored { t!("key-saved") } else { String::new() };
        let key = parts::field(&placeholder, &self.key, Message::KeyChanged).secure(true).on_submit(Message::Save);
        let forget = is_stored.then(|| parts::icon_button(Icon::Trash, t!("forget-key"), Message::ForgetKey));
        let variable =
            parts::field(&t!("optional"), &self.key_variable, Message::KeyVariableChanged).on_submit(Message::Save);
        let keys = row![
            parts::named(t!("api-key"), row![key, forget].spacing(theme::space::XS)),
            parts::named(t!("key-variable"), variable)
        ];
        let storage = self.stored_key.as_ref().map(|(storage, _)| parts::hint(storage.worded()));
        column![parts::named(t!("address"), url), column![keys.spacing(theme::space::M), storage].spacing(6)]
            .spacing(theme::space::L)
    }

    fn folders<'a>(&'a self, provider: &'a Provider) -> Column<'a, Message> {
        let folders = provider.gguf_folders.iter().map(|folder| {
            let remove = parts::icon_button(Icon::Close, t!("remove"), Message::RemoveFolder(folder.clone()));
            parts::with_icon(Icon::Folder.view(), ellipsis(folder.display().to_string()).in_middle().width(Fill))
                .push(remove)
                .into()
        });
        let typed = (!self.folder.trim().is_empty()).then(|| Message::AddFolder(file::typed_path(&self.folder)));
        let field = parts::field(&t!("folder-placeholder"), &self.folder, Message::FolderChanged)
            .on_submit_maybe(typed.clone());
        let add = row![field, parts::secondary(text(t!("add-folder")), typed.or(Some(Message::BrowseFolder)))]
            .spacing(theme::space::S);
        let server = parts::field(&t!("automatic"), &self.server, Message::ServerChanged).on_submit(Message::Save);
        column![
            parts::named(t!("gguf-folders"), column(folders).push(add).spacing(theme::space::XS)),
            parts::named(t!("server-program"), server)
        ]
        .spacing(theme::space::L)
    }

    fn removal(&self) -> Element<'_, Message> {
        let buttons = parts::destructive(
            t!("remove-provider"),
            self.is_confirming_removal,
            Message::AskToRemove,
            Message::Remove,
        );
        parts::setting(
            if self.is_confirming_removal { t!("remove-provider-question") } else { String::new() },
            None,
            buttons,
        )
    }
}

fn status(listing: Option<&Listing>) -> Element<'_, Message> {
    match listing {
        Some(Listing { state: State::Failed(error), .. }) => parts::failure(error.worded()),
        Some(Listing { state: State::Loaded, models }) => parts::with_icon(
            Icon::Check.view().style(style::text::success),
            parts::hint(t!("model-count", count = models.len())),
        )
        .into(),
        _ => parts::with_icon(spinner(), parts::hint(t!("connecting"))).into(),
    }
}
