//! Editing one workflow, and starting it. Leaving or running saves it.

use std::path::PathBuf;

use iced::widget::{column, container, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::blocking;
use waggle_core::chat::workflow::MOST_STEPS;
use waggle_core::chat::workflow::{Run, Step, Workflow};
use waggle_core::workflow::{self, Saved};
use waggle_widgets::editor::{self, Draft};
use waggle_widgets::keys::Press;
use waggle_widgets::{Icon, style, theme};

use super::{Action, step};
use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words::Worded;

pub(crate) struct Editor {
    name: String,
    /// Never without a step.
    workflow: Workflow,
    file: Option<PathBuf>,
    /// As it was opened or last saved.
    unchanged: (String, Workflow),
    step: step::Form,
    input: Draft,
    /// Of MCP servers.
    remote_tools: Vec<String>,
    complaint: Option<String>,
    is_confirming_deletion: bool,
}

/// What follows once it is saved.
#[derive(Debug, Clone, Copy)]
pub enum Then {
    Stay,
    Leave,
    Run,
}

#[derive(Debug, Clone)]
pub enum Message {
    NameChanged(String),
    DescriptionChanged(String),
    Input(editor::Action),
    Select(usize),
    AddStep,
    RemoveStep,
    Step(step::Message),
    ToolsListed(Vec<String>),
    Save(Then),
    Saved(Result<Saved, String>, Then),
    Discard,
    AskToDelete(bool),
    Delete,
}

impl Editor {
    pub(crate) fn new(Saved { name, file, workflow }: Saved, context: &Context) -> (Self, Task<Message>) {
        let mut workflow = workflow.unwrap_or_default();
        if workflow.steps.is_empty() {
            workflow.steps.push(new_step(&workflow, None));
        }
        let editor = Self {
            unchanged: (name.clone(), workflow.clone()),
            step: step::Form::new(&workflow, 0),
            input: Draft::default(),
            remote_tools: Vec::new(),
            complaint: None,
            is_confirming_deletion: false,
            name,
            workflow,
            file,
        };
        (editor, context.remote_tools().map(Message::ToolsListed))
    }

    pub(crate) fn is_picking_model(&self) -> bool {
        self.step.is_picking_model()
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        match (press.modifiers.command(), press.letter, press.named) {
            (true, Some('s'), _) => Some(Message::Save(Then::Stay)),
            (true, _, Some(iced::keyboard::key::Named::Enter)) => Some(Message::Save(Then::Run)),
            _ => self.step.key(press).map(Message::Step),
        }
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        let run = |task: Task<Message>| Action::Run(task.map(super::Message::Editor));
        let leave = || Action::Run(Task::done(super::Message::ShowList));
        match message {
            Message::NameChanged(name) => self.name = name,
            Message::DescriptionChanged(description) => self.workflow.description = description,
            Message::Input(action) => self.input.perform(action),
            Message::Select(index) => self.step = step::Form::new(&self.workflow, index),
            Message::AddStep => {
                self.workflow.steps.push(new_step(&self.workflow, Some(self.step.index)));
                self.step = step::Form::new(&self.workflow, self.workflow.steps.len() - 1);
                return run(step::focus());
            }
            Message::RemoveStep if self.workflow.steps.len() > 1 => {
                self.workflow.remove(self.step.index);
                self.step = step::Form::new(&self.workflow, self.step.index.saturating_sub(1));
            }
            Message::RemoveStep => {}
            Message::Step(message) => return self.step.update(message, &mut self.workflow, context),
            Message::ToolsListed(tools) => self.remote_tools = tools,
            Message::Save(Then::Leave) if !self.is_changed() => return leave(),
            Message::Save(then) => return run(self.save(context).map(move |saved| Message::Saved(saved, then))),
            Message::Saved(Ok(Saved { name, file, workflow }), then) => {
                (self.file, self.unchanged, self.complaint) = (file, (name, workflow.unwrap_or_default()), None);
                let (name, workflow) = self.unchanged.clone();
                match then {
                    Then::Stay => {}
                    Then::Leave => return leave(),
                    Then::Run if let Err(flaw) = workflow.check() => self.complaint = Some(flaw.worded()),
                    Then::Run => {
                        let begun = Run::new(name, workflow, self.input.text().trim().into());
                        return Action::Run(Task::done(super::Message::Begin(begun.into())));
                    }
                }
            }
            Message::Saved(Err(reason), _) => self.complaint = Some(reason),
            Message::AskToDelete(is_asking) => self.is_confirming_deletion = is_asking,
            Message::Delete => {
                let file = self.file.clone();
                let delete = blocking(move || file.as_deref().map_or(Ok(()), workflow::delete));
                return run(Task::perform(delete, |deleted| {
                    deleted.map_or_else(|error| Message::Saved(Err(error.worded()), Then::Stay), |()| Message::Discard)
                }));
            }
            Message::Discard => return leave(),
        }
        run(Task::none())
    }

    pub(crate) fn save(&self, context: &Context) -> Task<Result<Saved, String>> {
        let (home, old, name, workflow) =
            (context.home.clone(), self.file.clone(), self.name.trim().to_owned(), self.workflow.clone());
        let is_changed = self.is_changed();
        Task::future(blocking(move || {
            let file = if is_changed {
                Some(workflow::save(&home, old.as_deref(), &name, &workflow).map_err(|error| error.worded())?)
            } else {
                old
            };
            Ok(Saved { name, file, workflow: Ok(workflow) })
        }))
    }

    pub(crate) fn view<'a>(&'a self, context: &'a Context) -> Element<'a, Message> {
        let title = row![
            parts::icon_button(Icon::ArrowLeft, t!("back"), Message::Save(Then::Leave)),
            parts::field(&t!("workflow-name"), &self.name, Message::NameChanged).width(220),
            parts::field(&t!("description"), &self.workflow.description, Message::DescriptionChanged),
            parts::secondary(text(t!("save")), self.is_changed().then_some(Message::Save(Then::Stay))),
        ];
        let complaint = self.complaint.as_ref().map(|reason| {
            let note = row![
                container(parts::failure(reason)).width(Fill),
                self.is_changed().then(|| parts::secondary(text(t!("discard-changes")), Some(Message::Discard)))
            ];
            container(note.spacing(theme::space::M).align_y(Center))
                .padding(theme::space::S)
                .style(style::container::error)
        });
        let run = row![
            parts::area(&self.input, t!("run-input"), 62.0, Message::Input),
            parts::primary(parts::with_icon(Icon::Play.view(), text(t!("run"))), Some(Message::Save(Then::Run))),
        ];
        let graph = super::diagram(&self.workflow, self.step.index, |index| {
            let model = self.workflow.steps[index].model.clone().unwrap_or_else(|| t!("the-default-model"));
            (Icon::Sparkles.view().style(style::text::accent).into(), model, Message::Select(index))
        });
        let steps = self.workflow.steps.len();
        let buttons = row![
            parts::action(Icon::Plus, t!("add-step"), (steps < MOST_STEPS).then_some(Message::AddStep)),
            parts::action(Icon::Trash, t!("remove-step"), (steps > 1).then_some(Message::RemoveStep)),
        ];
        parts::page(column![
            column![title.spacing(theme::space::S).align_y(Center), complaint].spacing(theme::space::M),
            run.spacing(theme::space::S).align_y(Center),
            container(column![graph, buttons.spacing(6)].spacing(theme::space::XS))
                .padding(theme::space::S)
                .style(style::container::card),
            Element::from(parts::card(self.step.view(&self.workflow, &self.remote_tools, context))).map(Message::Step),
            self.file.as_ref().map(|file| self.deletion(file)),
        ])
    }

    fn deletion(&self, file: &std::path::Path) -> Element<'_, Message> {
        let buttons =
            parts::destructive(t!("delete"), self.is_confirming_deletion, Message::AskToDelete, Message::Delete);
        let about = if self.is_confirming_deletion { t!("delete-workflow") } else { file.display().to_string() };
        row![parts::hint(about).width(Fill), buttons].spacing(theme::space::L).align_y(Center).into()
    }

    fn is_changed(&self) -> bool {
        (self.name.trim(), &self.workflow) != (&self.unchanged.0, &self.unchanged.1)
    }
}

/// A step that follows the one that was selected.
fn new_step(workflow: &Workflow, after: Option<usize>) -> Step {
    let name = (workflow.steps.len() + 1..)
        .map(|number| t!("step-number", number = number))
        .find(|name| workflow.can_name(usize::MAX, name));
    let after = after.map(|index| workflow.steps[index].name.clone()).into_iter().collect();
    Step { name: name.unwrap_or_default(), after, ..Step::default() }
}
