//! The Workflows place: the saved graphs, their editor, and their runs.

mod editor;
mod run;
mod step;

use std::sync::Arc;

use iced::widget::{column, container, row, scrollable, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::chat::workflow::{Run, Workflow};
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::{self, Command};
use waggle_core::store;
use waggle_core::workflow::{self, Saved};
use waggle_widgets::access;
use waggle_widgets::focus::Standing;
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, ellipsis, font, graph, style};

use self::editor::Editor;
use super::catalog::Wanted;
use super::{Context, parts};
use crate::i18n::t;
use crate::words::Worded;

const MOST_RUNS_LISTED: usize = 30;

#[derive(Default)]
pub(crate) struct Workflows {
    saved: Vec<Saved>,
    /// The newest first.
    runs: Vec<Arc<Run>>,
    shows_all_runs: bool,
    is_confirming_deletion: bool,
    page: Page,
}

#[derive(Default)]
enum Page {
    #[default]
    List,
    Editor(Box<Editor>),
    /// With the step that the user has picked. Until then it follows the run.
    Run(Id<Run>, Option<usize>),
}

#[derive(Debug, Clone)]
pub enum Message {
    Loaded(Vec<Saved>, Result<Vec<Run>, store::Error>),
    ShowList,
    ShowAllRuns,
    Edit(Option<Saved>),
    Editor(editor::Message),
    ShowRun(Id<Run>, Option<usize>),
    Begin(Box<Run>),
    Stop(Id<Run>),
    AskToErase(bool),
    Erase(Arc<Run>),
    Failed(String),
}

pub(crate) enum Action {
    Run(Task<Message>),
    Configure(Box<waggle_core::Settings>),
    RefreshModels,
    Failed(String),
}

impl Workflows {
    pub(crate) fn load(context: &Context) -> Task<Message> {
        let home = context.home.clone();
        Task::future(
            context.engine.with_store(move |store| Message::Loaded(workflow::all(&home, Worded::worded), store.runs())),
        )
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        match message {
            Message::Loaded(saved, runs) => {
                self.saved = saved;
                match runs {
                    Ok(runs) => self.runs = runs.into_iter().map(Arc::new).collect(),
                    Err(error) => return Action::Failed(error.worded()),
                }
            }
            Message::ShowList => {
                self.page = Page::List;
                return Action::Run(Task::batch([Self::load(context), parts::to_top()]));
            }
            Message::ShowAllRuns => self.shows_all_runs = true,
            Message::Edit(Some(Saved { workflow: Err(error), .. })) => return Action::Failed(error.worded()),
            Message::Edit(saved) => {
                let (editor, task) = Editor::new(saved.unwrap_or_else(|| self.blank()), context);
                self.page = Page::Editor(Box::new(editor));
                return Action::Run(Task::batch([task.map(Message::Editor), parts::to_top()]));
            }
            Message::Editor(message) => {
                if let Page::Editor(editor) = &mut self.page {
                    return editor.update(message, context);
                }
            }
            Message::ShowRun(run, step) => (self.page, self.is_confirming_deletion) = (Page::Run(run, step), false),
            Message::AskToErase(is_asking) => self.is_confirming_deletion = is_asking,
            Message::Begin(run) => {
                (self.page, self.is_confirming_deletion) = (Page::Run(run.id, None), false);
                context.engine.send(Command::Run(run, engine::Error::worded));
            }
            Message::Stop(run) => context.engine.send(Command::StopRun(run)),
            Message::Erase(run) => {
                let erase = context.engine.with_store(move |store| store.erase_run(&run));
                return Action::Run(Task::perform(erase, |erased| {
                    erased.map_or_else(|error| Message::Failed(error.worded()), |()| Message::ShowList)
                }));
            }
            Message::Failed(reason) => return Action::Failed(reason),
        }
        Action::Run(Task::none())
    }

    /// What is being edited, with no more ado.
    pub(crate) fn save<T: Send + 'static>(&self, context: &Context) -> Task<T> {
        if let Page::Editor(editor) = &self.page { editor.save(context).discard() } else { Task::none() }
    }

    /// From an editor or a run.
    pub(crate) fn back(&self) -> Message {
        if let Page::Editor(_) = self.page {
            Message::Editor(editor::Message::Save(editor::Then::Leave))
        } else {
            Message::ShowList
        }
    }

    pub(crate) fn on_run(&mut self, run: Arc<Run>) {
        match self.runs.iter_mut().find(|known| known.id == run.id) {
            Some(known) => *known = run,
            None => self.runs.insert(0, run),
        }
    }

    pub(crate) fn running(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().map(Arc::as_ref).filter(|run| run.is_running())
    }

    /// The chat whose transcript belongs under the graph.
    pub(crate) fn shown_step(&self) -> Option<Id<Chat>> {
        self.shown_run().and_then(|(run, step)| run::chat_of(run, step))
    }

    pub(crate) fn wanted(&self, context: &Context) -> Wanted {
        let is_picking = matches!(&self.page, Page::Editor(editor) if editor.is_picking_model());
        Wanted { lists: context.settings.providers.keys().filter(|_| is_picking).cloned().collect(), model: None }
    }

    pub(crate) fn key(&self, press: waggle_widgets::keys::Press<'_>) -> Option<Message> {
        if let Page::Editor(editor) = &self.page { editor.key(press).map(Message::Editor) } else { None }
    }

    pub(crate) fn view<'a>(
        &'a self,
        context: &'a Context,
        is_asking: impl Fn(Id<Chat>) -> bool,
    ) -> Element<'a, Message> {
        match (&self.page, self.shown_run()) {
            (Page::Editor(editor), _) => editor.view(context).map(Message::Editor),
            (_, Some((run, step))) => {
                let saved = self.saved.iter().find(|saved| saved.name == run.name);
                let edited = saved.and_then(|saved| saved.workflow.as_ref().ok());
                run::view(run, step, edited, self.is_confirming_deletion, is_asking)
            }
            _ => self.list(is_asking),
        }
    }

    fn blank(&self) -> Saved {
        let name = (1..)
            .map(|number| format!("workflow-{number}"))
            .find(|name| self.saved.iter().all(|saved| saved.name != *name));
        Saved { name: name.unwrap_or_default(), file: None, workflow: Ok(Workflow::default()) }
    }

    fn shown_run(&self) -> Option<(&Arc<Run>, usize)> {
        let Page::Run(id, picked) = self.page else { return None };
        let run = self.runs.iter().find(|run| run.id == id)?;
        Some((run, picked.unwrap_or_else(|| run::most_telling_step(run))))
    }

    fn list(&self, is_asking: impl Fn(Id<Chat>) -> bool) -> Element<'_, Message> {
        let new =
            parts::primary(parts::with_icon(Icon::Plus.view(), text(t!("new-workflow"))), Some(Message::Edit(None)));
        let title = column![parts::title(t!("workflows")), parts::hint(t!("workflows-hint"))];
        let title = row![title.spacing(space::XS).width(Fill), new];
        let saved = self.saved.iter().map(|saved| {
            let (icon, about) = match &saved.workflow {
                Ok(workflow) if workflow.description.is_empty() => {
                    (Icon::Workflow.view().style(style::text::accent), t!("step-count", count = workflow.steps.len()))
                }
                Ok(workflow) => (Icon::Workflow.view().style(style::text::accent), workflow.description.clone()),
                Err(error) => (Icon::Alert.view().style(style::text::danger), error.worded()),
            };
            line(icon.into(), &saved.name, about, Message::Edit(Some(saved.clone())))
        });
        let listed = if self.shows_all_runs { usize::MAX } else { MOST_RUNS_LISTED };
        let runs = self.runs.iter().take(listed).map(|run| {
            let step = &run.steps[run::most_telling_step(run)];
            let sign = run::sign(&step.state, run.steps.iter().any(|step| is_asking(step.chat)));
            line(sign, &run.name, run::about(run), Message::ShowRun(run.id, None))
        });
        let card = |lines: Vec<_>| container(column(lines)).padding(space::XS).style(style::container::card);
        let runs = (!self.runs.is_empty())
            .then(|| column![parts::heading(t!("runs")), card(runs.collect())].spacing(space::M));
        let more =
            (self.runs.len() > listed).then(|| parts::secondary(text(t!("show-all")), Some(Message::ShowAllRuns)));
        parts::page(column![title.spacing(space::L).align_y(Center), card(saved.collect()), runs, more])
    }
}

fn line<'a>(sign: Element<'a, Message>, name: &'a str, about: String, on_press: Message) -> Element<'a, Message> {
    let about = container(ellipsis(about.replace('\n', " ")).size(size::SMALL)).style(style::container::muted);
    let content = row![sign, column![ellipsis(name).font(font::MEDIUM), about].width(Fill), Icon::ChevronRight.view()];
    parts::line(content.spacing(space::M).padding([0.0, space::S]).align_y(Center), false, Some(on_press))
        .height(56)
        .into()
}

/// `node` gives a step's sign, its second line, and what a click on it does.
fn diagram<'a, T: Clone + 'a>(
    workflow: &'a Workflow,
    selected: usize,
    node: impl Fn(usize) -> (Element<'a, T>, String, T),
) -> Element<'a, T> {
    // A file may hold a cycle, and its steps still have to be reached to mend it.
    let layers = workflow.layers().unwrap_or_else(|_| (0..workflow.steps.len()).map(|index| vec![index]).collect());
    let node = |index: usize| {
        let (sign, about, on_press) = node(index);
        let about = container(ellipsis(about).size(size::CAPTION)).style(style::container::muted);
        let words = column![ellipsis(&workflow.steps[index].name).font(font::MEDIUM), about].width(Fill);
        let content = parts::with_icon(sign, words).padding([0.0, space::XS]);
        let line = parts::line(content, false, Some(on_press))
            .height(Fill)
            .style(style::button::choice(index == selected))
            .standing(Standing::Choice(index == selected));
        let needs = Vec::from_iter(workflow.needs(index).into_iter().map(|other| workflow.steps[other].name.as_str()));
        access::hint(
            line,
            if needs.is_empty() { String::new() } else { t!("said-waits-for", steps = needs.join(", ")) },
        )
    };
    let graph = container(graph::graph(&layers, |index| workflow.needs(index), node)).padding(space::M);
    let both = scrollable::Direction::Both { vertical: style::scrollable::bar(), horizontal: style::scrollable::bar() };
    container(scrollable(graph).direction(both).style(style::scrollable::slim)).center_x(Fill).max_height(240).into()
}
