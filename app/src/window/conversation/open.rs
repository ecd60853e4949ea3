//! The conversations that are held in memory: the one that shows, a few that showed lately, and any that must not be
//! forgotten.

use std::sync::Arc;

use iced::Task;
use waggle_core::chat::{Chat, Id, Mark, ProjectName};
use waggle_core::engine::{Command, Edit};

use super::{Addressed, Conversation, Loaded};
use crate::window::Context;
use crate::window::sidebar::Sidebar;
use waggle_core::attachment::{Attachment, Outgoing};
use waggle_core::chat::Options;
use waggle_core::chat::learning::Goal;

/// So many keep their scroll position and open folds for no other reason.
const RECENT: usize = 6;

pub(crate) struct Conversations {
    current: Conversation,
    /// The one that showed last comes first.
    others: Vec<Conversation>,
    /// The chat that was clicked last, while it is being read.
    awaited: Option<Id<Chat>>,
}

/// What the list of chats marks a chat with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Activity {
    Answering,
    Asking,
    Failed,
    Unread,
}

impl Conversations {
    pub(crate) fn new(draft: Outgoing, context: &Context) -> (Self, Task<Addressed>) {
        let (current, task) = Conversation::with_draft(draft, context);
        let id = current.id;
        (Self { current, others: Vec::new(), awaited: None }, task.map(move |message| Addressed(id, message)))
    }

    pub(crate) fn current(&self) -> &Conversation {
        &self.current
    }

    pub(crate) fn current_mut(&mut self) -> &mut Conversation {
        &mut self.current
    }

    pub(crate) fn get_mut(&mut self, id: Id<Chat>) -> Option<&mut Conversation> {
        std::iter::once(&mut self.current).chain(&mut self.others).find(|conversation| conversation.id == id)
    }

    pub(crate) fn is_on_blank(&self) -> bool {
        self.current.stored.is_none()
    }

    /// The chat that is in sight speaks for itself.
    pub(crate) fn activity(&self, chat: &Chat, is_current_in_sight: bool) -> Option<Activity> {
        match self.all().find(|held| held.id == chat.id) {
            Some(held) if held.id == self.current.id && is_current_in_sight => None,
            Some(held) => held.activity(),
            None => chat.mark.map(|mark| if mark == Mark::Asking { Activity::Asking } else { Activity::Unread }),
        }
    }

    /// Has the marks stored that are to outlast a restart.
    pub(crate) fn keep_marks(&mut self, is_current_in_sight: bool, context: &Context) {
        self.current.has_news &= !is_current_in_sight;
        for held in std::iter::once(&mut self.current).chain(&mut self.others).filter(|held| !held.is_step()) {
            let is_asking = held.card.as_ref().is_some_and(|card| card.question().is_some());
            let mark = if is_asking { Some(Mark::Asking) } else { held.has_news.then_some(Mark::Unread) };
            if std::mem::replace(&mut held.mark, mark) != mark {
                context.engine.send(Command::Edit(held.id, Edit::Mark(mark)));
            }
        }
    }

    /// A chat is in the project that the list says, and a new one in that whose shelf shows.
    pub(crate) fn follow_projects(&mut self, sidebar: &Sidebar) {
        for held in std::iter::once(&mut self.current).chain(&mut self.others) {
            if let Some(chat) = sidebar.chat(held.id) {
                held.options.project.clone_from(&chat.options.project);
            } else if held.stored.is_none() && held.options.learning.is_none() {
                held.options.project = sidebar.shelf().project().cloned();
            }
        }
    }

    pub(crate) fn is_awaiting(&self, id: Id<Chat>) -> bool {
        self.awaited == Some(id)
    }

    /// `false` if the chat has to be read first.
    pub(crate) fn show(&mut self, id: Id<Chat>, context: &Context) -> bool {
        if let Some(conversation) = self.take(|other| other.id == id) {
            self.switch_to(conversation, context);
        }
        self.awaited = (id != self.current.id).then_some(id);
        self.awaited.is_none()
    }

    pub(crate) fn show_blank(&mut self, context: &Context) {
        self.awaited = None;
        if !self.is_on_blank() {
            let blank = self.take(|other| other.stored.is_none()).unwrap_or_default();
            self.switch_to(blank, context);
        }
    }

    pub(crate) fn begin_lesson(
        &mut self,
        goal: Goal,
        project: Option<ProjectName>,
        attachments: Vec<Arc<Attachment>>,
        context: &Context,
    ) {
        let message = Outgoing::new(goal.subject.clone(), attachments);
        let options = Options { learning: Some(goal), project, ..Options::default() };
        self.switch_to(Conversation { options, ..Conversation::default() }, context);
        self.current.post(message, context);
    }

    pub(crate) fn show_loaded(&mut self, loaded: Loaded, context: &Context) -> Task<Addressed> {
        let (mut conversation, chips) = Conversation::with_draft(loaded.draft.clone(), context);
        let task = Task::batch([chips, conversation.load(loaded, context)]);
        let id = conversation.id;
        self.switch_to(conversation, context);
        task.map(move |message| Addressed(id, message))
    }

    /// Makes sure that the events of a workflow's step are not missed.
    pub(crate) fn adopt(&mut self, id: Id<Chat>, options: Options) {
        if self.get_mut(id).is_none() {
            let stored = Some(jiff::Timestamp::UNIX_EPOCH);
            self.others.insert(0, Conversation { id, stored, options, ..Conversation::default() });
        }
    }

    pub(crate) fn is_asking(&self, id: Id<Chat>) -> bool {
        self.all().any(|held| held.id == id && held.card.is_some())
    }

    pub(crate) fn has_queued(&self, id: Id<Chat>) -> bool {
        self.all().any(|held| held.id == id && !held.queue.is_empty())
    }

    pub(crate) fn close(&mut self, id: Id<Chat>, context: &Context) {
        if id == self.current.id {
            self.show_blank(context);
        }
        self.take(|other| other.id == id);
    }

    /// Drops all but `recent` of those that can be read again as they are.
    pub(crate) fn forget(&mut self, recent: usize) {
        let mut count = 0;
        self.others.retain(|other| {
            let is_needed = other.stored.is_none()
                || other.activity().is_some_and(|it| it != Activity::Unread)
                || !other.tray.is_empty()
                || !other.queue.is_empty();
            count += usize::from(!is_needed);
            is_needed || count <= recent
        });
    }

    fn all(&self) -> impl Iterator<Item = &Conversation> {
        std::iter::once(&self.current).chain(&self.others)
    }

    fn take(&mut self, is_it: impl Fn(&Conversation) -> bool) -> Option<Conversation> {
        self.others.iter().position(is_it).map(|at| self.others.remove(at))
    }

    fn switch_to(&mut self, conversation: Conversation, context: &Context) {
        self.awaited = None;
        let mut left = std::mem::replace(&mut self.current, conversation);
        left.save_draft(context);
        left.plus = None;
        left.regeneration.take_if(|it| matches!(it, super::regenerating::Regeneration::Picking(..)));
        self.others.insert(0, left);
        self.forget(RECENT);
    }
}

impl Conversation {
    fn activity(&self) -> Option<Activity> {
        let asking = self.card.as_ref().map(|_| Activity::Asking);
        asking
            .or(self.log.is_running().then_some(Activity::Answering))
            .or((self.has_news && self.problem.is_some()).then_some(Activity::Failed))
            .or(self.has_news.then_some(Activity::Unread))
    }
}
