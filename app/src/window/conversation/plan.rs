//! The long-term plan in the right panel, and the user's own edits to it.

use iced::widget::{self, column, container, operation, row};
use iced::{Center, Element, Fill, padding};
use waggle_core::chat::plan::{Edit, Plan, Topic};
use waggle_core::chat::task::Status;
use waggle_core::engine::{Command, Revision};
use waggle_widgets::Icon;
use waggle_widgets::access;
use waggle_widgets::focus::Standing;
use waggle_widgets::theme::space;

use super::{Action, Conversation, focus, panel};
use crate::i18n::t;
use crate::window::menu::Item;
use crate::window::{Context, exercise, parts};

const FIELD: widget::Id = widget::Id::new("plan-title");

/// A title that is being typed.
#[derive(Debug, Clone)]
pub struct Typing {
    purpose: Purpose,
    title: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Add { parent: Option<usize> },
    Rename(usize),
}

#[derive(Debug, Clone)]
pub enum Message {
    Begin(Typing),
    TitleChanged(String),
    Submit,
    Cancel,
    ShowMenu(Topic),
    Edit(Edit),
}

impl Conversation {
    pub(super) fn update_plan(&mut self, message: Message, context: &Context) -> Action {
        let edit = match message {
            Message::Begin(typing) => {
                self.typing = Some(typing);
                return Action::Run(operation::focus(FIELD).chain(operation::select_all(FIELD)));
            }
            Message::TitleChanged(title) => {
                self.typing.iter_mut().for_each(|typing| typing.title.clone_from(&title));
                return Action::None;
            }
            Message::ShowMenu(topic) => {
                return Action::ShowMenu(None, menu(&topic).map(|item| item.map(super::Message::Plan)).collect());
            }
            Message::Submit if self.log.is_running() => return Action::None,
            Message::Submit | Message::Cancel => match self.typing.take() {
                Some(Typing { purpose, title }) if matches!(message, Message::Submit) && !title.trim().is_empty() => {
                    match purpose {
                        Purpose::Add { parent } => Edit::Add { title, parent },
                        Purpose::Rename(id) => Edit::Rename(id, title),
                    }
                }
                _ => return Action::Run(focus()),
            },
            Message::Edit(edit) => edit,
        };
        context.engine.send(Command::Revise(self.id, Revision::Plan(edit)));
        Action::None
    }

    /// The model owns the plan while a turn runs.
    pub(super) fn plan_view<'a>(&'a self, context: &'a Context) -> Element<'a, Message> {
        let when_idle = |message| (!self.log.is_running() && self.stored.is_some()).then_some(message);
        let field = |purpose| {
            let typing = self.typing.as_ref().filter(|typing| typing.purpose == purpose)?;
            let input = parts::field(&t!("plan-entry"), &typing.title, Message::TitleChanged);
            Some(Element::from(input.id(FIELD).on_submit(Message::Submit)))
        };
        let line = |topic: &'a Topic| {
            let (task, course) = (&topic.task, context.course(self.id));
            let tick = Edit::Mark(task.id, if task.status == Status::Done { Status::Open } else { Status::Done });
            let (icon, status, title) = panel::task_parts(task);
            let state = course
                .filter(|_| task.status != Status::Discarded)
                .map_or(status, |course| exercise::mastery(course.mastery(topic)));
            let more = parts::square(Icon::More.view(), when_idle(Message::ShowMenu(topic.clone()))).height(28);
            let line = row![
                access::hint(
                    parts::square(icon, when_idle(Message::Edit(tick)))
                        .height(28)
                        .standing(Standing::Tick(task.status == Status::Done)),
                    task.title.clone()
                ),
                title,
                state,
                more
            ];
            let line =
                field(Purpose::Rename(task.id)).unwrap_or_else(|| line.spacing(space::XS).align_y(Center).into());
            let subtask = field(Purpose::Add { parent: Some(task.id) })
                .map(|field| container(field).padding(padding::left(space::XL)));
            column![line, subtask].padding(padding::left(if task.parent.is_some() { space::XL } else { 0.0 })).into()
        };
        let topics = self.log.standing().plan.as_ref().map_or(&[][..], Plan::topics);
        if topics.is_empty() && self.typing.is_none() {
            let start = when_idle(begin(Purpose::Add { parent: None }, ""));
            let start = parts::line(parts::labelled(Icon::Plus, t!("start-plan")), false, start);
            return container(start).padding([0.0, space::S]).into();
        }
        let lines = column(topics.iter().map(line)).push(field(Purpose::Add { parent: None }));

        let add = parts::square(Icon::Plus.view(), when_idle(begin(Purpose::Add { parent: None }, "")));
        let heading = row![panel::heading(t!("long-term-plan")).width(Fill), parts::with_tip(add, t!("add-entry"))]
            .align_y(Center);
        column![heading.padding(padding::right(space::S)), panel::scrolling(lines.padding([0.0, space::S]), 360.0)]
            .into()
    }
}

fn begin(purpose: Purpose, title: &str) -> Message {
    Message::Begin(Typing { purpose, title: title.into() })
}

fn menu(Topic { task, .. }: &Topic) -> impl Iterator<Item = Item<Message>> {
    let edit = |icon, label, edit| Item::new(icon, label, Message::Edit(edit));
    let statuses = [Status::Open, Status::InProgress, Status::Done, Status::Discarded]
        .into_iter()
        .filter(|status| *status != task.status);
    let statuses = statuses.map(move |status| {
        let (icon, label) = panel::status(status);
        edit(icon, label, Edit::Mark(task.id, status))
    });
    let others = [
        Some(Item::new(Icon::Edit, t!("rename"), begin(Purpose::Rename(task.id), &task.title))),
        task.parent
            .is_none()
            .then(|| Item::new(Icon::Plus, t!("add-subtask"), begin(Purpose::Add { parent: Some(task.id) }, ""))),
        Some(edit(Icon::ArrowUp, t!("move-up"), Edit::Raise(task.id))),
        Some(edit(Icon::ArrowDown, t!("move-down"), Edit::Lower(task.id))),
        Some(edit(Icon::Trash, t!("remove"), Edit::Remove(task.id))),
    ];
    statuses.chain(others.into_iter().flatten())
}
