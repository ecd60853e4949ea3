//! What the settings pages and the first run ask of the window, and taking changed settings on.

use std::sync::Arc;

use iced::Task;
use waggle_core::Settings;
use waggle_core::chat::Options;
use waggle_core::chat::provider::ModelRef;
use waggle_core::engine::Command;
use waggle_core::settings::Provider;

use super::{Message, Waggle, catalog, conversation, models, parts, settings, setup};
use crate::i18n;

impl Waggle {
    pub(super) fn update_settings(&mut self, message: settings::Message) -> Task<Message> {
        let Some(screen) = &mut self.settings else { return Task::none() };
        match screen.update(message, &self.context) {
            settings::Action::None => Task::none(),
            settings::Action::Run(task) => task.map(Message::Settings),
            settings::Action::Configure(settings) => self.configure(*settings),
            settings::Action::SaveProvider { name, settings, key } => {
                let saving = self.context.catalog.replace_key(&self.context.engine, name, key).map(Message::Catalog);
                Task::batch([self.configure(*settings), saving])
            }
            settings::Action::Refresh(name) => {
                self.context.catalog.refresh(|listed| *listed == name);
                Task::none()
            }

            settings::Action::Show(page) => Task::batch([self.open_settings(page), parts::to_top()]),
            settings::Action::SetChatRules(rules) => {
                let current = self.conversations.current_mut();
                current.set_options(Options { rules, ..current.options().clone() }, &self.context);
                Task::none()
            }
            settings::Action::Close => self.close_settings(),
        }
    }

    pub(super) fn update_setup(&mut self, message: setup::Message) -> Task<Message> {
        let mut settings = Settings::clone(&self.context.settings);
        match self.setup.update(message, &self.context) {
            setup::Action::None => Task::none(),
            setup::Action::Run(task) => task.map(Message::Setup),
            setup::Action::Downloaded(model) => {
                if let Some(model) = model {
                    let provider = settings.adopt_download(&model);
                    self.context.catalog.refresh(|listed| *listed == provider);
                }
                let rescan = self.models.scan(&self.context).map(Message::Models);
                let ready = self.toasts.show(i18n::t!("download-ready")).map(Message::Toast);
                Task::batch([self.configure(settings), ready, rescan, self.leave_setup()])
            }
            setup::Action::UseOwnFiles => {
                let name = settings.local_provider();
                Task::batch([self.configure(settings), self.open_settings(settings::Page::Provider(name))])
            }
            setup::Action::Add(added) => {
                let name = settings.add_provider(&added.name, added.provider);
                // Of several, the first may well be a retired one, so the user's first choice becomes the default.
                if let [only] = &added.models[..]
                    && settings.default_model().is_none()
                {
                    settings.set_default_model(ModelRef { provider: name.clone(), model: only.id.clone() });
                }
                let has_to_choose = settings.default_model().is_none();
                let key = added.key.map_or(catalog::KeyChange::Keep, catalog::KeyChange::Set);
                let saving =
                    self.context.catalog.replace_key(&self.context.engine, name.clone(), key).map(Message::Catalog);
                let configured = self.configure(settings);
                let next = match &self.settings {
                    Some(_) => self.open_settings(settings::Page::Provider(name)),
                    None if has_to_choose && !added.models.is_empty() => {
                        self.tell_current(conversation::Message::ChooseModel)
                    }
                    None => conversation::focus(),
                };
                Task::batch([saving, configured, next])
            }
        }
    }

    pub(super) fn update_models(&mut self, message: models::Message) -> Task<Message> {
        match self.models.update(message, &self.context) {
            models::Action::Run(task) => task.map(Message::Models),
            models::Action::Setup(message) => self.update_setup(message),
            models::Action::Configure(settings) => {
                self.context.catalog.refresh(|name| settings.providers.get(name).is_some_and(Provider::is_managed));
                Task::batch([self.configure(*settings), self.models.scan(&self.context).map(Message::Models)])
            }
        }
    }

    /// Someone who has gone on to other things during a download is left there.
    fn leave_setup(&mut self) -> Task<Message> {
        match &self.settings {
            Some(screen) if screen.page() == settings::Page::Setup => self.close_settings(),
            Some(_) => Task::none(),
            None => conversation::focus(),
        }
    }

    pub(super) fn open_settings(&mut self, page: settings::Page) -> Task<Message> {
        let measured = match page {
            settings::Page::Data => self.data.show(&self.context).map(Message::Data),
            settings::Page::Models => self.models.scan(&self.context).map(Message::Models),
            _ => Task::none(),
        };
        let (screen, task) = settings::Screen::new(page, self.conversations.current().options(), &self.context);
        let left = self.leave_settings();
        self.settings = Some(screen);
        Task::batch([left.chain(task.map(Message::Settings)), measured])
    }

    pub(super) fn close_settings(&mut self) -> Task<Message> {
        Task::batch([self.leave_settings(), self.sidebar.restore(), conversation::focus()])
    }

    pub(super) fn leave_settings(&mut self) -> Task<Message> {
        self.settings.take().map_or_else(Task::none, |mut screen| screen.leave().map(Message::Failed))
    }

    pub(super) fn configure(&mut self, settings: Settings) -> Task<Message> {
        let settings = Arc::new(settings);
        self.context.engine.send(Command::Configure(settings.clone()));
        self.adopt(settings)
    }

    pub(super) fn adopt(&mut self, settings: Arc<Settings>) -> Task<Message> {
        let old = std::mem::replace(&mut self.context.settings, settings.clone());
        let mut reworded = Task::none();
        if old.language != settings.language {
            i18n::select(settings.language);
            self.conversations.forget(0);
            reworded = self.tell_current(conversation::Message::Reload);
        }
        self.context.catalog.forget_changed(&old, &settings);
        self.context.display.refresh(settings.appearance);
        reworded
    }
}
