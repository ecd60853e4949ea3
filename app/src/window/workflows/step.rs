//! The form for the selected step.

use iced::Task;
use iced::widget::{self, Column, column, container, operation, row, text};
use waggle_core::chat::workflow::{self, Workflow};
use waggle_core::{settings, tool};
use waggle_widgets::access;
use waggle_widgets::editor::{Action as Typing, Draft};
use waggle_widgets::focus::Standing;
use waggle_widgets::keys::Press;
use waggle_widgets::theme::space;
use waggle_widgets::{Icon, style};

use super::{Action, editor};
use crate::i18n::t;
use crate::window::picker::{self, Picker};
use crate::window::{Context, parts};
use crate::words::Worded;

const NAME: widget::Id = widget::Id::new("step-name");

pub(crate) struct Form {
    pub index: usize,
    /// The step keeps its old name while this one is taken or empty.
    name: String,
    prompt: Draft,
    picker: Option<Picker>,
    shows_tools: bool,
    /// The last link that was refused.
    cycle: Option<workflow::Flaw>,
}

#[derive(Debug, Clone)]
pub enum Message {
    NameChanged(String),
    Prompt(Typing),
    ToggleLink(String),
    TogglePicker,
    Picker(picker::Message),
    UseDefaultModel,
    FileTools(bool),
    TodoReminder(Option<bool>),
    ShowTools(bool),
    ToggleTool(String),
}

pub(crate) fn focus<T: Send + 'static>() -> Task<T> {
    operation::focus(NAME).chain(operation::select_all(NAME))
}

impl Form {
    pub(crate) fn new(workflow: &Workflow, index: usize) -> Self {
        let step = &workflow.steps[index];
        let prompt = Draft::new(&step.prompt);
        Self { index, name: step.name.clone(), prompt, picker: None, shows_tools: false, cycle: None }
    }

    pub(crate) fn is_picking_model(&self) -> bool {
        self.picker.is_some()
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        self.picker.as_ref()?.key(press).map(Message::Picker)
    }

    pub(crate) fn update(&mut self, message: Message, workflow: &mut Workflow, context: &Context) -> Action {
        let run = |task: Task<Message>| {
            Action::Run(task.map(|message| super::Message::Editor(editor::Message::Step(message))))
        };
        let step = &mut workflow.steps[self.index];
        self.cycle = None;
        match message {
            Message::NameChanged(name) => {
                if workflow.can_name(self.index, name.trim()) {
                    workflow.rename(self.index, name.trim());
                }
                self.name = name;
            }
            Message::Prompt(action) => {
                self.prompt.perform(action);
                step.prompt = self.prompt.text();
            }
            Message::ToggleLink(earlier) => {
                settings::toggle(&mut step.after, &earlier);
                if step.after.contains(&earlier)
                    && let Err(cycle) = workflow.layers()
                {
                    settings::toggle(&mut workflow.steps[self.index].after, &earlier);
                    self.cycle = Some(cycle);
                }
            }
            Message::TogglePicker if self.picker.take().is_none() => {
                return run(self.picker.insert(Picker::new(None)).focus());
            }
            Message::TogglePicker => {}
            Message::Picker(message) => match self.picker.as_mut().map(|picker| picker.update(message, context)) {
                Some(picker::Action::Pick(model)) => {
                    (step.provider, step.model, self.picker) = (Some(model.provider), Some(model.model), None)
                }
                Some(picker::Action::Run(task)) => return run(task.map(Message::Picker)),
                Some(picker::Action::Configure(settings)) => return Action::Configure(settings),
                Some(picker::Action::Refresh) => return Action::RefreshModels,
                Some(picker::Action::None) | None => {}
            },
            Message::UseDefaultModel => (step.provider, step.model, self.picker) = (None, None, None),
            Message::FileTools(is_on) => step.file_tools = (!is_on).then_some(false),
            Message::TodoReminder(reminder) => step.todo_reminder = reminder,
            Message::ShowTools(shows) => self.shows_tools = shows,
            Message::ToggleTool(tool) => settings::toggle(&mut step.disabled_tools, &tool),
        }
        run(Task::none())
    }

    pub(crate) fn view<'a>(
        &'a self,
        workflow: &'a Workflow,
        remote_tools: &'a [String],
        context: &'a Context,
    ) -> Column<'a, Message> {
        let step = &workflow.steps[self.index];
        let name = column![
            parts::field("", &self.name, Message::NameChanged).id(NAME),
            (self.name.trim() != step.name).then(|| parts::failure(workflow::Flaw::Name(self.name.clone()).worded())),
        ];
        let input = workflow::placeholder(workflow::INPUT);
        let hint = t!("prompt-hint", input = input, step = workflow::placeholder(&t!("step-name")));
        let prompt =
            column![parts::area(&self.prompt, t!("prompt-placeholder"), 130.0, Message::Prompt), parts::hint(hint)];
        // A step that the prompt names stays linked.
        let links = workflow.steps.iter().filter(|other| other.name != step.name).map(|other| {
            let is_named = step.mentions(&other.name);
            let toggle = (!is_named).then(|| Message::ToggleLink(other.name.clone()));
            let is_linked = is_named || step.after.contains(&other.name);
            parts::primary(text(&other.name), toggle)
                .style(style::button::choice(is_linked))
                .standing(Standing::Tick(is_linked))
                .into()
        });
        let cycle = self.cycle.clone().or(workflow.layers().err()).map(|cycle| parts::failure(cycle.worded()));
        let links = (workflow.steps.len() > 1).then(|| parts::named(t!("step-after"), row(links).spacing(6).wrap()));

        let model = picker::button(step.model(), Message::TogglePicker, Message::UseDefaultModel);
        let picker = self.picker.as_ref().map(|picker| {
            container(picker.view(context, step.model()).map(Message::Picker)).style(style::container::card)
        });
        let reminders = [(None, t!("global-default")), (Some(true), t!("on")), (Some(false), t!("off"))];
        let reminder = parts::choices(reminders, step.todo_reminder, Message::TodoReminder);
        let chevron = if self.shows_tools { Icon::ChevronUp } else { Icon::ChevronDown };
        let fold = parts::square(chevron.view(), Some(Message::ShowTools(!self.shows_tools)));
        let fold = access::hint(fold.standing(Standing::Fold { is_open: self.shows_tools }), t!("said-tools"));
        let own = tool::catalog().filter(|name| tool::is_for_steps(name));
        let tools = || parts::tool_ticks(own, remote_tools, &step.disabled_tools, Message::ToggleTool);

        column![
            parts::named(t!("step-name"), name.spacing(space::XS)),
            parts::named(t!("prompt"), prompt.spacing(space::XS)),
            column![links, cycle].spacing(space::S),
            parts::divider(),
            parts::setting(t!("provider-model"), None, model),
            picker,
            parts::setting(t!("file-tools"), None, parts::switch(step.file_tools != Some(false), Message::FileTools)),
            parts::setting(t!("todo-reminder"), None, reminder),
            parts::setting(t!("single-tools"), None, fold),
            self.shows_tools.then(tools),
        ]
    }
}
