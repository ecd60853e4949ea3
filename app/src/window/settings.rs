//! The settings pages. A change is saved at once, but for a provider's address and key, which wait for a button.

mod appearance;
mod model;
pub(crate) mod number;
mod parameters;
mod provider;
pub(crate) mod search;
mod servers;
mod skills;
pub(crate) mod speech;
mod tools;
mod web;

use iced::widget::{column, container, row, space, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::Settings;
use waggle_core::chat::provider::Name;
use waggle_widgets::{Icon, ellipsis, font, style, theme};

use self::parameters::Parameters;
use super::catalog::{KeyChange, Wanted};
use super::{Context, parts, sidebar};
use crate::i18n::t;
use crate::words::Worded;
use waggle_core::chat::Options;

pub(crate) struct Screen(Shown);

#[derive(Debug, Clone, PartialEq)]
pub enum Page {
    Providers,
    Provider(Name),
    Setup,
    Models,
    Parameters,
    Tools,
    Web,
    Skills,
    Servers,
    Search,
    Speech,
    Appearance,
    Data,
}

enum Shown {
    Providers,
    Provider(Box<provider::Form>),
    Setup,
    Models,
    Parameters(Box<Parameters>),
    Tools(tools::Tools),
    Web(web::Form),
    Skills(Box<skills::Skills>),
    Servers(Box<servers::Servers>),
    Search,
    Speech,
    Appearance,
    Data,
}

#[derive(Debug, Clone)]
pub enum Message {
    Show(Page),
    Provider(provider::Message),
    Parameters(parameters::Message),
    Tools(tools::Message),
    Web(web::Message),
    Search(search::Message),
    Skills(skills::Message),
    Servers(servers::Message),
    Appearance(appearance::Message),
    Close,
}

pub(crate) enum Action {
    None,
    Run(Task<Message>),
    Configure(Box<Settings>),
    SaveProvider { name: Name, settings: Box<Settings>, key: KeyChange },
    Refresh(Name),
    SetChatRules(String),
    Show(Page),
    Close,
}

impl Screen {
    /// `chat` is the one that the settings cover.
    pub(crate) fn new(page: Page, chat: &Options, context: &Context) -> (Self, Task<Message>) {
        let shown = match page {
            Page::Provider(name) if context.settings.providers.contains_key(&name) => {
                let (form, task) = provider::Form::new(name, context);
                return (Self(Shown::Provider(Box::new(form))), task.map(Message::Provider));
            }
            Page::Providers | Page::Provider(_) if !context.settings.providers.is_empty() => Shown::Providers,
            Page::Providers | Page::Provider(_) | Page::Setup => Shown::Setup,
            Page::Parameters => Shown::Parameters(Box::new(Parameters::new(&context.settings.parameters))),
            Page::Tools => {
                let (form, task) = tools::Tools::new(&context.settings);
                return (Self(Shown::Tools(form)), task.map(Message::Tools));
            }
            Page::Skills => {
                let (form, task) = skills::Skills::new(&chat.rules, context);
                return (Self(Shown::Skills(form.into())), task.map(Message::Skills));
            }
            Page::Servers => {
                let (form, task) = servers::Servers::new(context);
                return (Self(Shown::Servers(form.into())), task.map(Message::Servers));
            }
            Page::Web => Shown::Web(web::Form::default()),
            Page::Models => Shown::Models,
            Page::Search => Shown::Search,
            Page::Speech => Shown::Speech,
            Page::Appearance => Shown::Appearance,
            Page::Data => Shown::Data,
        };
        (Self(shown), Task::none())
    }

    pub(crate) fn page(&self) -> Page {
        match &self.0 {
            Shown::Providers => Page::Providers,
            Shown::Provider(form) => Page::Provider(form.name().clone()),
            Shown::Setup => Page::Setup,
            Shown::Parameters(_) => Page::Parameters,
            Shown::Tools(_) => Page::Tools,
            Shown::Web(_) => Page::Web,
            Shown::Skills(_) => Page::Skills,
            Shown::Servers(_) => Page::Servers,
            Shown::Models => Page::Models,
            Shown::Search => Page::Search,
            Shown::Speech => Page::Speech,
            Shown::Appearance => Page::Appearance,
            Shown::Data => Page::Data,
        }
    }

    pub(crate) fn name(&self) -> String {
        let page = pages().into_iter().find(|(.., page)| *page == self.section()).map(|(_, name, _)| name);
        format!("{}: {}", t!("settings"), page.unwrap_or_default())
    }

    fn section(&self) -> Page {
        match self.page() {
            Page::Provider(_) | Page::Setup => Page::Providers,
            page => page,
        }
    }

    /// Call before it is dropped. The task yields what could not be saved.
    pub(crate) fn leave(&mut self) -> Task<String> {
        if let Shown::Skills(form) = &mut self.0 { form.leave() } else { Task::none() }
    }

    /// What Escape does where it is not to close the settings.
    pub(crate) fn escape(&self) -> Option<Message> {
        if let Shown::Skills(form) = &self.0 { form.escape().map(Message::Skills) } else { None }
    }

    pub(crate) fn wanted(&self) -> Wanted {
        if let Shown::Provider(form) = &self.0 { form.wanted() } else { Wanted::default() }
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let mut settings = Box::new(Settings::clone(&context.settings));
        match (message, &mut self.0) {
            (Message::Show(page), _) => return Action::Show(page),
            (Message::Provider(provider::Message::Remove), Shown::Provider(form)) => {
                let name = form.name().clone();
                settings.remove_provider(&name);
                self.0 = if settings.providers.is_empty() { Shown::Setup } else { Shown::Providers };
                return Action::SaveProvider { name, settings, key: KeyChange::Remove };
            }
            (Message::Provider(message), Shown::Provider(form)) => return form.update(message, settings, context),
            (Message::Parameters(message), Shown::Parameters(form)) => form.update(message, &mut settings.parameters),
            (Message::Tools(message), Shown::Tools(form)) => {
                if let Some(task) = form.update(message, &mut settings) {
                    return Action::Run(task.map(Message::Tools));
                }
            }
            (Message::Web(message), Shown::Web(form)) => {
                if let Some(task) = form.update(message, &mut settings.web, &context.home) {
                    return Action::Run(task.map(Message::Web));
                }
            }
            (Message::Skills(message), Shown::Skills(form)) => return form.update(message, settings, context),
            (Message::Servers(message), Shown::Servers(form)) => {
                return Action::Run(form.update(message, context).map(Message::Servers));
            }
            (Message::Appearance(message), _) => appearance::update(message, &mut settings),
            (Message::Search(message), _) => search::update(message, &mut settings.search, context),
            (Message::Close, _) => return Action::Close,
            (
                Message::Provider(_)
                | Message::Parameters(_)
                | Message::Tools(_)
                | Message::Web(_)
                | Message::Skills(_)
                | Message::Servers(_),
                _,
            ) => {}
        }
        if *settings == *context.settings { Action::None } else { Action::Configure(settings) }
    }

    /// In a narrow window it has only icons.
    pub(crate) fn navigation(&self, is_wide: bool) -> Element<'_, Message> {
        let section = self.section();
        let entry = |icon: Icon, label: String, is_selected, message| -> Element<'_, Message> {
            if is_wide {
                parts::line(parts::labelled(icon, label), is_selected, Some(message)).into()
            } else {
                parts::with_tip(parts::line(icon.view(), is_selected, Some(message)), label)
            }
        };
        let pages = pages().map(|(icon, label, page)| entry(icon, label, page == section, Message::Show(page)));
        let entries =
            column![entry(Icon::ArrowLeft, t!("back-to-chat"), false, Message::Close), space().height(theme::space::S)]
                .extend(pages);
        let width = if is_wide { sidebar::WIDTH } else { parts::CONTROL + 2.0 * theme::space::S };
        container(entries.spacing(2))
            .width(width)
            .height(Fill)
            .padding(theme::space::S)
            .style(style::container::sidebar)
            .into()
    }

    /// `None` for the pages whose state outlives the settings, which the window shows itself.
    pub(crate) fn view<'a>(&'a self, context: &'a Context) -> Option<Element<'a, Message>> {
        Some(match &self.0 {
            Shown::Providers => providers(&context.settings),
            Shown::Provider(form) => form.view(context),
            Shown::Parameters(form) => form.view(&context.settings.parameters).map(Message::Parameters),
            Shown::Tools(form) => form.view(&context.settings).map(Message::Tools),
            Shown::Web(form) => form.view(&context.settings.web).map(Message::Web),
            Shown::Appearance => appearance::view(&context.settings).map(Message::Appearance),
            Shown::Search => search::view(context).map(Message::Search),
            Shown::Skills(form) => form.view(&context.settings).map(Message::Skills),
            Shown::Servers(form) => form.view().map(Message::Servers),
            Shown::Setup | Shown::Models | Shown::Speech | Shown::Data => return None,
        })
    }
}

fn providers(settings: &Settings) -> Element<'_, Message> {
    let lines = settings.providers.iter().map(|(name, provider)| {
        let place = if provider.is_managed() { t!("started-by-waggle") } else { provider.url().to_owned() };
        let about = container(ellipsis(format!("{} · {place}", provider.kind.worded())).size(theme::size::SMALL))
            .style(style::container::muted);
        let icon = if provider.kind.is_hosted() { Icon::Cloud } else { Icon::Server };
        let content = row![
            icon.view().style(style::text::accent),
            column![ellipsis(&name.0).font(font::MEDIUM), about].width(Fill),
            Icon::ChevronRight.view()
        ];
        let open = Some(Message::Show(Page::Provider(name.clone())));
        parts::line(content.spacing(theme::space::M).padding([0.0, theme::space::S]).align_y(Center), false, open)
            .height(56)
            .into()
    });
    let add =
        parts::primary(parts::with_icon(Icon::Plus.view(), text(t!("add-provider"))), Some(Message::Show(Page::Setup)));
    let default = settings
        .default_model()
        .map_or_else(|| t!("no-default-model"), |model| t!("default-model", model = model.to_string()));
    parts::page(column![
        row![parts::title(t!("providers-and-models")).width(Fill), add].align_y(Center),
        container(column(lines)).padding(theme::space::XS).style(style::container::card),
        parts::hint(default),
    ])
}

fn pages() -> [(Icon, String, Page); 11] {
    [
        (Icon::Plug, t!("providers-and-models"), Page::Providers),
        (Icon::Cpu, t!("local-models"), Page::Models),
        (Icon::Sliders, t!("parameters"), Page::Parameters),
        (Icon::Shield, t!("tools-and-security"), Page::Tools),
        (Icon::Globe, t!("web"), Page::Web),
        (Icon::Sparkles, t!("rules-and-skills"), Page::Skills),
        (Icon::Blocks, t!("mcp-servers"), Page::Servers),
        (Icon::Search, t!("search-settings"), Page::Search),
        (Icon::Mic, t!("speech"), Page::Speech),
        (Icon::Palette, t!("appearance"), Page::Appearance),
        (Icon::Database, t!("data"), Page::Data),
    ]
}
