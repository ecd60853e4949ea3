//! From the input field, its attachments and its menu to a message on its way.

use crate::window::settings;
use iced::Task;
use iced::keyboard::{Modifiers, key::Named};
use waggle_core::artifact::Drawable;
use waggle_core::attachment::Outgoing;
use waggle_core::chat::Switch;
use waggle_core::chat::entry::Talk;
use waggle_core::engine::{self, Command, Edit};
use waggle_core::speech::Mode;
use waggle_core::{Settings, blocking};

use super::reading::{self, Pane};
use super::{Action, Conversation, Message, composer, focus, mention, plus, tray};
use crate::i18n::t;
use crate::window::{Context, Pasted};
use waggle_core::chat::Options;

impl Conversation {
    pub(super) fn update_composer(&mut self, message: composer::Message, context: &Context) -> Action {
        self.plus.take_if(|_| !matches!(message, composer::Message::SaveDue));
        let task = match self.composer.update(message, context.settings.appearance.send_with) {
            composer::Action::Run(task) => {
                self.warm_up(context);
                Task::batch([task.map(Message::Composer), self.look_for_folder_rules(context)])
            }
            composer::Action::Send if context.voice.mode() == Some(Mode::Dictation) => {
                self.hearing.sends_transcript = true;
                context.voice.finish();
                return Action::None;
            }
            composer::Action::Send => return self.send(context),
            composer::Action::Queue => return self.enqueue(context),
            composer::Action::SelectTranscript => {
                return self.update_reading(Pane::Main, reading::Message::SelectAll, context);
            }
            composer::Action::SaveDraft => {
                self.save_draft(context);
                return Action::None;
            }
            // The text does not wait for the rest, or a key that follows could overtake it.
            composer::Action::Pasted(task) => {
                let desktop = context.desktop.clone();
                let rest = Task::future(blocking(move || desktop.pasted()))
                    .and_then(|pasted| Task::done(Message::Pasted(pasted)));
                Task::batch([task.map(Message::Composer), rest])
            }
            composer::Action::Attach(text) => self.tray.add_text(text, context).map(Message::Tray),
        };
        let mention = self.mention.follow(&self.composer.before_cursor(), &self.options, context);
        Action::Run(Task::batch([task, mention.map(Message::Mention)]))
    }

    pub(super) fn paste(&mut self, pasted: Pasted, context: &Context) -> Action {
        let task = match pasted {
            Pasted::Image(pixels) => self.tray.add_pixels(pixels, context),
            Pasted::Files(files) => {
                self.composer.take_back_paste();
                Task::batch(files.into_iter().map(|file| self.tray.add_file(file, context)))
            }
        };
        Action::Run(task.map(Message::Tray))
    }

    pub(super) fn update_mention(&mut self, message: mention::Message, context: &Context) -> Action {
        match self.mention.update(message) {
            mention::Action::Run(task) => Action::Run(task.map(Message::Mention)),
            mention::Action::Replay(keys) => Action::Run(Task::batch(keys.into_iter().map(|key| match key {
                _ if self.mention.has_list() => self.update_mention(mention::Message::Choose(0), context).into_task(),
                Named::Enter => self.update_composer(composer::Message::Enter(Modifiers::empty()), context).into_task(),
                _ => Task::none(),
            }))),
            mention::Action::Complete { typed, link } => {
                self.update_composer(composer::Message::Complete(typed, link), context)
            }
        }
    }

    pub(super) fn update_tray(&mut self, message: tray::Message, context: &Context) -> Action {
        match self.tray.update(message) {
            tray::Action::Run(task) => {
                self.save_draft(context);
                Action::Run(task.map(Message::Tray))
            }
            tray::Action::Send if self.queue.is_awaited => self.enqueue(context),
            tray::Action::Send => self.send(context),
            tray::Action::Enlarge(bytes) => {
                Action::Run(self.figures.enlarge(Drawable::Image(bytes), context).map(Message::Figures))
            }
            tray::Action::Failed(reason) => {
                self.show_error(reason);
                Action::None
            }
        }
    }

    pub(super) fn update_plus(&mut self, message: plus::Message, context: &Context) -> Action {
        let about = plus::About {
            options: &self.options,
            can: self.capabilities(context),
            model: self.model(context),
            skills: &self.skills,
            context,
        };
        let Some(action) = self.plus.as_mut().map(|plus| plus.update(message, &about)) else { return Action::None };
        let next = match action {
            plus::Action::None => return Action::None,
            plus::Action::Run(task) => return Action::Run(task.map(Message::Plus)),
            plus::Action::Configure(settings) => return Action::Configure(settings, Task::none()),
            plus::Action::Refresh => return Action::RefreshModels,
            plus::Action::Browse(kind) => Task::batch([focus(), tray::browse(kind).map(Message::Attach)]),
            plus::Action::Close => focus(),
            plus::Action::Set(options) => {
                let turns_web_on = options.web == Some(Switch::On) && self.options.web != options.web;
                self.set_options(*options, context);
                if turns_web_on && context.settings.web.search.is_none() {
                    self.plus = None;
                    return Action::OpenSettings(settings::Page::Web);
                }
                self.problem.take_if(|problem| problem.wants_model());
                focus()
            }
        };
        self.plus = None;
        let Some(first_choice) = self.options.model.clone().filter(|_| context.settings.default_model().is_none())
        else {
            return Action::Run(next);
        };
        let mut settings = Box::new(Settings::clone(&context.settings));
        settings.set_default_model(first_choice);
        Action::Configure(settings, next)
    }

    pub(crate) fn set_options(&mut self, options: Options, context: &Context) {
        if self.stored.is_some() {
            context.engine.send(Command::Edit(self.id, Edit::Options(Box::new(options.clone()))));
        }
        self.options = options;
        self.folder_rules = super::folder_rules::Offer::default();
    }

    pub(super) fn can_send(&self) -> bool {
        !self.composer.is_blank() || !self.tray.is_empty()
    }

    pub(super) fn lacks_vision(&self, context: &Context) -> bool {
        self.tray.has_images() && self.capabilities(context).is_some_and(|can| !can.vision)
    }

    /// Puts a message back before whatever has been typed since.
    pub(super) fn give_back(&mut self, message: Outgoing, context: &Context) -> Task<Message> {
        self.composer.give_back(&message.text);
        self.save_draft(context);
        Task::batch([self.tray.give_back(message.attachments, context).map(Message::Tray), focus()])
    }

    /// Sends words that were spoken or picked, and leaves the input field as it is. If they cannot go, they land there.
    pub(super) fn say(&mut self, text: String, talk: Talk, context: &Context) -> Action {
        match self.is_ready(context).then(|| self.tray.take()).flatten() {
            Some(attachments) => self.post(Outgoing { talk, ..Outgoing::new(text, attachments) }, context),
            None => {
                self.talk(context).inspect(|session| session.silence());
                self.composer.give_back(&text);
            }
        }
        Action::Run(focus())
    }

    pub(super) fn send(&mut self, context: &Context) -> Action {
        self.queue.is_awaited = false;
        if let Some(message) = self.take_message(context) {
            self.post(message, context);
        }
        Action::Run(focus())
    }

    /// Out of the input field, if it can go.
    pub(super) fn take_message(&mut self, context: &Context) -> Option<Outgoing> {
        if !(self.is_ready(context) && self.can_send()) {
            return None;
        }
        let attachments = self.tray.take()?;
        self.mention = mention::Mention::default();
        Some(Outgoing::new(self.composer.take(), attachments))
    }

    pub(super) fn post(&mut self, mut message: Outgoing, context: &Context) {
        self.complete_talk(&mut message.talk, context);
        self.log.content.follow();
        (self.warmed_up, self.folder_rules.has_looked) = (None, false);
        context.engine.send(Command::Send { chat: self.id, message, options: self.options.clone().into() });
    }

    fn warm_up(&mut self, context: &Context) {
        let model = self.model(context);
        if model != self.warmed_up && !self.composer.is_blank() && !self.log.is_running() {
            self.warmed_up = model;
            context.engine.send(Command::WarmUp(self.options.clone().into()));
        }
    }

    /// Says why not.
    fn is_ready(&mut self, context: &Context) -> bool {
        // A provider with a single model needs none chosen, which only the engine can find out.
        if self.model(context).is_none()
            && (self.options.model.is_some() || context.settings.default_provider().is_none())
        {
            self.problem = Some(engine::Error::NoModel.into());
        } else if let Some(reason) = self.tray.failure() {
            self.show_error(format!("{reason}\n{}", t!("remove-to-send")));
        } else {
            // The input field says that already.
            return !self.lacks_vision(context);
        }
        false
    }
}
