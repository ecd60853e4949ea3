//! A run's graph and buttons. The window puts the shown step's conversation under it.

use std::sync::Arc;

use iced::widget::{column, container};
use iced::{Element, Fill};
use jiff::tz::TimeZone;
use waggle_core::chat::workflow::{Run, State, Workflow};
use waggle_core::chat::{Chat, Id};
use waggle_widgets::theme::{COLUMN, space};
use waggle_widgets::{Icon, spinner, style};

use super::Message;
use crate::i18n::t;
use crate::window::parts;
use crate::words::{self, Worded};

/// One that runs, or else one that went wrong, or else the last.
pub(crate) fn most_telling_step(run: &Run) -> usize {
    let first = |is_it: fn(&State) -> bool| run.steps.iter().position(|step| is_it(&step.state));
    let last = || run.workflow.layers().ok()?.pop()?.pop();
    first(|state| *state == State::Running)
        .or(first(|state| matches!(state, State::Failed(_) | State::Stopped)))
        .or_else(last)
        .unwrap_or(0)
}

pub(crate) fn chat_of(run: &Run, step: usize) -> Option<Id<Chat>> {
    run.steps.get(step).filter(|step| step.state != State::Waiting).map(|step| step.chat)
}

pub(crate) fn sign<'a, T: 'a>(state: &State, is_asking: bool) -> Element<'a, T> {
    match state {
        State::Running if is_asking => Icon::Question.view().style(style::text::accent).into(),
        State::Running => spinner(),
        State::Waiting => Icon::Circle.view().style(style::text::muted).into(),
        State::Done(_) => Icon::CircleCheck.view().style(style::text::success).into(),
        State::Failed(_) => Icon::Alert.view().style(style::text::danger).into(),
        State::Stopped => Icon::CircleOff.view().style(style::text::muted).into(),
    }
}

/// When it began, and with what.
pub(crate) fn about(run: &Run) -> String {
    let started = TimeZone::system().to_datetime(run.started);
    let when = format!("{}, {}", words::date(started.date()), started.strftime("%H:%M"));
    if run.input.is_empty() { when } else { format!("{when} · {}", run.input.chars().take(120).collect::<String>()) }
}

/// `edited` is the workflow as it is saved now, which another try follows.
pub(crate) fn view<'a>(
    run: &'a Arc<Run>,
    shown: usize,
    edited: Option<&Workflow>,
    is_confirming_deletion: bool,
    is_asking: impl Fn(Id<Chat>) -> bool,
) -> Element<'a, Message> {
    let title = parts::titled(&run.name, Message::ShowList);
    let title = if run.is_running() {
        title.push(parts::action(Icon::Pause, t!("stop"), Some(Message::Stop(run.id))))
    } else if is_confirming_deletion {
        title.push(parts::destructive(t!("delete-run"), true, Message::AskToErase, Message::Erase(run.clone())))
    } else {
        let again = (!run.is_done()).then(|| {
            parts::action(Icon::Refresh, t!("rerun"), Some(Message::Begin(Run::clone(run).again(edited).into())))
        });
        title.push(again).push(parts::icon_button(Icon::Trash, t!("delete-run"), Message::AskToErase(true)))
    };
    let graph = super::diagram(&run.workflow, shown, |index| {
        let (step, is_asking) = (&run.steps[index], is_asking(run.steps[index].chat));
        let about = if is_asking { t!("step-asking") } else { step.state.worded() };
        (sign(&step.state, is_asking), about, Message::ShowRun(run.id, Some(index)))
    });
    let remark = match run.steps.get(shown).map(|step| &step.state) {
        Some(State::Failed(reason)) => Some(parts::failure(reason)),
        Some(State::Waiting) => Some(parts::hint(t!("step-not-begun")).into()),
        _ => None,
    };
    let top = column![title, graph, parts::divider(), remark]
        .spacing(space::S)
        .max_width(COLUMN + 2.0 * space::L)
        .padding([0.0, space::L]);
    container(top).center_x(Fill).padding(iced::padding::top(space::L)).into()
}
