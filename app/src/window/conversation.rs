//! One open chat: its transcript, its input field, and the turn that runs in it.

mod chart_editor;
mod composer;
mod figures;
mod find;
mod folder_rules;
mod following;
mod keys;
mod log;
mod mention;
mod open;
mod opening;
mod panel;
mod plan;
mod plus;
mod problem;
mod prompt;
mod queue;
mod reading;
mod regenerating;
mod revising;
mod sending;
mod talk;
mod tray;
pub(crate) mod tutoring;
mod undoing;
mod view;

pub(crate) use composer::focus;
pub(crate) use log::Loaded;
pub(crate) use open::{Activity, Conversations};

use std::path::PathBuf;
use std::time::Duration;

use iced::{Point, Subscription, Task};
use jiff::Timestamp;

use waggle_core::chat::provider::ModelRef;
use waggle_core::chat::{Chat, Entry, Id, Mark, Options};
use waggle_core::engine::{self, Command};
use waggle_core::provider::Capabilities;
use waggle_core::skill;
use waggle_core::tool::prompt::Reply;
use waggle_core::{Settings, speech, store};
use waggle_widgets::embed::Key;

use self::composer::Composer;
use self::figures::Figures;
use self::find::Find;
use self::log::{Archive, Log};
use self::mention::Mention;
use self::panel::Panel;
use self::plus::Plus;
use self::problem::Problem;
use self::prompt::Card;
use self::talk::Hearing;
use self::tray::Tray;
use super::catalog::Wanted;
use super::job::{Job, Output};
use super::menu::Item;
use super::{Context, settings, voice};
use waggle_core::attachment::Outgoing;

const COUNTDOWN_TICK: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(crate) struct Conversation {
    id: Id<Chat>,
    /// When the stored chat last changed, as far as it is shown. `None` until the first message.
    stored: Option<Timestamp>,
    options: Options,
    log: Log,
    figures: Figures,
    panel: Panel,
    composer: Composer,
    tray: Tray,
    queue: queue::Queue,
    mention: Mention,
    problem: Option<Problem>,
    card: Option<Card>,
    offer: Option<revising::Offer>,
    plus: Option<Plus>,
    find: Option<Find>,
    typing: Option<plan::Typing>,
    /// The names of those that the "+" menu offers.
    skills: Vec<String>,
    hearing: Hearing,
    regeneration: Option<regenerating::Regeneration>,
    folder_rules: folder_rules::Offer,
    /// As the store has it.
    mark: Option<Mark>,
    /// A turn has ended since the chat was last in sight.
    has_news: bool,
    /// The head, since the forks were last looked for.
    has_moved: bool,
    /// The model that has been got ready for the message that is being typed.
    warmed_up: Option<ModelRef>,
    reading_archive: Option<Job>,
    reloading: Option<Job>,
}

/// A message and its chat, which need not be the open one any more when the message arrives.
#[derive(Debug, Clone)]
pub struct Addressed(pub Id<Chat>, pub Message);

#[derive(Debug, Clone)]
pub enum Message {
    Card(prompt::Message),
    Composer(composer::Message),
    Figures(figures::Message),
    Find(find::Message),
    FolderRules(folder_rules::Message),
    Mention(mention::Message),
    Opening(opening::Message),
    Panel(panel::Message),
    Plan(plan::Message),
    Plus(plus::Message),
    Reading(reading::Pane, reading::Message),
    Queue(queue::Message),
    Regenerating(regenerating::Message),
    Revising(revising::Message),
    Tray(tray::Message),
    Tutoring(tutoring::Message),
    Voice(voice::Message),
    Heard(speech::Event),
    ReadAloud(Key),
    Attach(PathBuf),
    Pasted(super::Pasted),
    OpenFind,
    TogglePanel,
    ToggleFolds,
    TogglePlus,
    SkillsFound(Vec<String>),
    ChooseModel,
    Reveal(Id<Entry>),
    Stop,
    Resume,
    GoOn,
    Compress,
    DismissProblem,
    UseOfferedRules,
    DiscardOfferedRules,
    OpenSettings,
    InstallServer,
    Tick,
    Reload,
    ArchiveLoaded(Output<Result<Box<Archive>, store::Error>>),
    TailLoaded(Result<Vec<Entry>, store::Error>),
    Reloaded(Output<Result<Box<Loaded>, store::Error>>),
}

pub(crate) enum Action {
    None,
    Run(Task<Message>),
    Configure(Box<Settings>, Task<Message>),
    RefreshModels,
    /// By default at the last click.
    ShowMenu(Option<Point>, Vec<Item<Message>>),
    Voice(voice::Message),
    ReadAloud(String),
    Today,
    EditCard(Box<waggle_core::chat::learning::Card>),
    Toast(String),
    OpenSettings(settings::Page),
    InstallServer,
}

impl Message {
    pub(crate) fn typed(text: String) -> Self {
        Self::Composer(composer::Message::Type(text))
    }
}

impl Action {
    /// For the input field's actions, which ask nothing else of the window.
    fn into_task(self) -> Task<Message> {
        if let Self::Run(task) = self { task } else { Task::none() }
    }
}

impl Conversation {
    fn with_draft(draft: Outgoing, context: &Context) -> (Self, Task<Message>) {
        let mut conversation = Self { composer: Composer::new(&draft.text), ..Self::default() };
        let chips = conversation.tray.restore(draft.attachments, context).map(Message::Tray);
        (conversation, chips)
    }

    pub(crate) fn id(&self) -> Id<Chat> {
        self.id
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// Of a workflow, which is watched and not written in.
    pub(crate) fn is_step(&self) -> bool {
        self.options.run.is_some()
    }

    pub(crate) fn has_menu_open(&self) -> bool {
        self.plus.is_some()
    }

    pub(crate) fn has_panel_open(&self) -> bool {
        self.panel.is_open
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        match message {
            Message::Card(message) => return self.update_card(message, context),
            Message::Composer(message) => return self.update_composer(message, context),
            Message::Figures(message) => return self.update_figures(message, context),
            Message::Find(message) => return self.update_find(message),
            Message::Mention(message) => return self.update_mention(message, context),
            Message::FolderRules(message) => return self.update_folder_rules(message, context),
            Message::Opening(message) => return self.update_opening(message, context),
            Message::Panel(message) => return self.update_panel(message, context),
            Message::Queue(message) => return self.update_queue(message, context),
            Message::Regenerating(message) => return self.update_regenerating(message, context),
            Message::Plus(message) => return self.update_plus(message, context),
            Message::Reading(pane, message) => return self.update_reading(pane, message, context),
            Message::Revising(message) => return self.update_revising(message, context),
            Message::Tray(message) => return self.update_tray(message, context),
            Message::Plan(message) => return self.update_plan(message, context),
            Message::Tutoring(message) => return self.update_tutoring(message, context),
            Message::Voice(message) => return Action::Voice(message),
            Message::Heard(event) => return self.hear(event, context),
            Message::ReadAloud(answer) => return self.read_aloud(answer),
            Message::Attach(file) => return Action::Run(self.tray.add_file(file, context).map(Message::Tray)),
            Message::Pasted(pasted) => return self.paste(pasted, context),
            Message::OpenFind => return Action::Run(self.find.get_or_insert_default().focus()),
            Message::TogglePanel => {
                self.panel.is_open = !self.panel.is_open;
                return Action::Run(Task::batch([self.panel.refresh(self.id, context).map(Message::Panel), focus()]));
            }
            Message::TogglePlus if self.plus.take().is_some() => return Action::Run(focus()),
            Message::TogglePlus => {
                self.plus = Some(Plus::default());
                return Action::Run(find_skills(context));
            }
            Message::SkillsFound(skills) => self.skills = skills,
            Message::ChooseModel if context.settings.providers.is_empty() => {
                return Action::OpenSettings(settings::Page::Setup);
            }
            Message::ChooseModel => {
                return Action::Run(Task::batch([
                    self.plus.insert(Plus::default()).open_models(),
                    find_skills(context),
                ]));
            }
            Message::Reveal(entry) => self.log.reveal(entry),
            Message::ToggleFolds => self.log.content.toggle_last_folds(),
            Message::Stop => {
                self.stop_voice(context);
                let is_left_open = self.card.as_ref().is_some_and(Card::is_left_open);
                context.engine.send(if is_left_open {
                    Command::ReplyLater(self.id, Reply::Decline)
                } else {
                    Command::Stop(self.id)
                });
            }
            Message::Compress if self.log.is_running() => {}
            Message::Resume => return self.begin(Command::Resume(self.id, None), context),
            Message::GoOn => return self.begin(Command::Continue(self.id), context),
            Message::Compress => return self.begin(Command::Compress(self.id), context),
            Message::DismissProblem => {
                self.problem = None;
                return Action::Run(focus());
            }
            Message::UseOfferedRules => {
                let mut options = self.options.clone();
                options.accept_offered_rules();
                self.set_options(options, context);
            }
            Message::DiscardOfferedRules => {
                self.set_options(Options { offered_rules: String::new(), ..self.options.clone() }, context)
            }
            Message::OpenSettings => {
                let provider = self.model(context).map(|model| model.provider);
                return Action::OpenSettings(provider.map_or(settings::Page::Providers, settings::Page::Provider));
            }
            Message::InstallServer => {
                self.problem = None;
                return Action::InstallServer;
            }
            Message::Tick => self.log.show_status(),
            Message::Reload => return Action::Run(self.reload(context)),
            Message::ArchiveLoaded(read) => {
                return self.on_read(read.current(), |this, archive| this.complete(*archive, context));
            }
            Message::TailLoaded(_) | Message::Reloaded(_) if self.log.is_running() => {}
            // A step that is about to begin.
            Message::TailLoaded(Err(store::Error::UnknownChat(_))) if self.is_step() => {}
            Message::TailLoaded(read) => return self.on_read(Some(read), |this, tail| this.extend(tail, context)),
            Message::Reloaded(read) => return self.on_read(read.current(), |this, loaded| this.load(*loaded, context)),
        }
        Action::None
    }

    pub(crate) fn subscription(&self) -> Subscription<Addressed> {
        let ticks = iced::time::every(COUNTDOWN_TICK).with(self.id).map(|(id, _)| Addressed(id, Message::Tick));
        if self.log.is_counting_down() { ticks } else { Subscription::none() }
    }

    pub(crate) fn wanted(&self, context: &Context) -> Wanted {
        let shows_models = self.plus.as_ref().is_some_and(Plus::shows_models) || self.model_picker().is_some();
        let lacks_model = self.model(context).is_none();
        let depends_on_model = self.plus.is_some() || self.tray.has_images() || self.options.thinking.is_some();
        Wanted {
            lists: if shows_models || lacks_model {
                context.settings.providers.keys().cloned().collect()
            } else {
                Vec::new()
            },
            model: self.model(context).filter(|_| depends_on_model),
        }
    }

    /// With what follows it, such as the files that were changed.
    pub(crate) fn last_answer_in_words(&self) -> Option<String> {
        Some(self.log.content.in_words(Some(self.log.content.last_answer()?), &crate::words::Spoken))
    }

    pub(crate) fn show_error(&mut self, error: String) {
        self.problem = Some(Problem::plain(error));
    }

    pub(crate) fn save_draft(&mut self, context: &Context) {
        // What is queued is saved as a part of the draft, and is in the input field after a restart.
        if let Some(text) = self.composer.take_unsaved() {
            let text = self.queue.before(text);
            context.engine.send(Command::SaveDraft(self.stored.map(|_| self.id), text));
        }
        if let Some(attachments) = self.tray.take_unsaved(self.queue.attachments()) {
            context.engine.send(Command::SaveAttachments(self.stored.map(|_| self.id), attachments));
        }
    }

    pub(crate) fn on_revised(revised: Result<engine::Revised, engine::Error>) -> Message {
        Message::Revising(revising::Message::Revised(revised))
    }

    fn begin(&mut self, command: Command, context: &Context) -> Action {
        self.log.content.follow();
        context.engine.send(command);
        Action::Run(focus())
    }

    /// `None` too if its provider is gone.
    fn model(&self, context: &Context) -> Option<ModelRef> {
        let model = self.options.model.clone().or_else(|| self.project(context).model(&context.settings));
        model.filter(|model| context.settings.providers.contains_key(&model.provider))
    }

    /// Empty if it has none.
    fn project(&self, context: &Context) -> waggle_core::project::Project {
        self.options.project.as_ref().and_then(|name| context.project(name).ok()).unwrap_or_default()
    }

    /// `None` until they are known.
    fn capabilities(&self, context: &Context) -> Option<Capabilities> {
        context.catalog.capabilities(&self.model(context)?, &context.settings)
    }
}

fn find_skills(context: &Context) -> Task<Message> {
    let (settings, home) = (context.settings.clone(), context.home.clone());
    let names = move || skill::usable(&home, &settings).into_iter().map(|found| found.name).collect();
    Task::perform(waggle_core::blocking(names), Message::SkillsFound)
}
