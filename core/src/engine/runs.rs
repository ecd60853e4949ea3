//! Drives workflows: whenever a step's turn ends, the steps that it held up begin theirs.

use super::dispatcher::Dispatcher;
use super::mailbox::Order;
use super::turn::{Ending, Opening};
use super::{Error, Event};
use crate::chat::entry::{Answer, End};
use crate::chat::workflow::{Run, State};
use crate::chat::{Chat, Entry, Id, branch};
use crate::context::attachment::{Outgoing, Typed};
use crate::store::{Store, TurnLock};
use crate::tool;

/// Words a step's failure for the user, since a run keeps it as text.
pub(crate) type Wording = fn(&Error) -> String;

pub(crate) struct Live {
    run: Run,
    wording: Wording,
    is_stopping: bool,
    _lock: TurnLock,
}

impl Dispatcher {
    pub(super) async fn begin_run(&mut self, run: Run, wording: Wording) -> Result<(), Error> {
        let id = run.id;
        let lock = self.context.with_store(move |store| store.lock_run(id)).await?;
        self.advance(Live { run, wording, is_stopping: false, _lock: lock }).await
    }

    pub(super) fn stop_run(&mut self, id: Id<Run>) {
        let Some(live) = self.runs.get_mut(&id) else { return };
        live.is_stopping = true;
        for chat in Vec::from_iter(live.run.steps.iter().map(|step| step.chat)) {
            self.post(chat, Order::Stop);
        }
    }

    /// Every turn's end comes here, and most are no step's.
    pub(super) async fn on_turn_ended(&mut self, chat: Id<Chat>, ended: Result<Ending, Error>) -> Result<(), Error> {
        let position = |live: &Live| live.run.steps.iter().position(|step| step.chat == chat);
        let Some((id, index)) = self.runs.iter().find_map(|(id, live)| Some((*id, position(live)?))) else {
            return Ok(());
        };
        let output = match ended {
            Ok(Ending::Answered) => {
                let read = move |store: &Store| store.tail_until(chat, |entry| entry.body.message().is_some());
                self.context.with_store(read).await.and_then(|response| output(&response)).map(State::Done)
            }
            Ok(Ending::Stopped) => Ok(State::Stopped),
            Ok(Ending::RoundLimit) => Err(Error::RoundLimit),
            Err(error) => Err(error),
        };
        let Some(mut live) = self.runs.remove(&id) else { return Ok(()) };
        live.run.steps[index].state = output.unwrap_or_else(|error| State::Failed((live.wording)(&error)));
        self.advance(live).await
    }

    /// The run is reported before its steps begin, so that whoever listens knows whose their events are.
    async fn advance(&mut self, mut live: Live) -> Result<(), Error> {
        let ready = if live.is_stopping { Vec::new() } else { live.run.ready() };
        ready.iter().for_each(|index| live.run.steps[*index].state = State::Running);
        let (run, stored) = (live.run.clone(), live.run.clone());
        let saved = self.context.with_store(move |store| store.put_run(&stored)).await;
        // The lock goes before the end is reported, so that the run can be tried again at once.
        if run.is_running() {
            self.runs.insert(run.id, live);
        } else {
            drop(live);
        }
        self.context.emit(Event::Run(run.clone().into()));

        for index in ready {
            let (chat, prompt, options) = (run.steps[index].chat, run.prompt(index), run.options(index));
            let (sent, changed) = (prompt.clone(), options.clone());
            let has_begun = self.context.with_store(move |store| {
                store.edit(chat, |chat| chat.options = changed.clone())?;
                Ok(branch::messages(&store.branch(chat)?).next_back().is_some_and(|last| last.text == sent))
            });
            let opening = match has_begun.await {
                Ok(true) => Opening::Resume(None),
                // A store that fails here fails the turn too, which then says why.
                Ok(false) | Err(_) => {
                    let typed = Typed::Only(run.typed(index));
                    Opening::Message(Outgoing { text: prompt, typed, ..Outgoing::default() }, options.into())
                }
            };
            self.begin(chat, opening);
        }
        saved
    }
}

/// The words of a chat's last answer, and of those before it that only ticked tasks off. Later steps could not tell that
/// a part is missing, so an answer that was cut is a failure.
fn output(response: &[Entry]) -> Result<String, Error> {
    match branch::answers(response).next_back().map(|last| last.end) {
        Some(End::OutputLimit) => return Err(Error::CutShort),
        Some(End::Refused) => return Err(Error::Declined),
        _ => {}
    }
    let only_ticks = |answer: &&Answer| {
        answer.end == End::Complete && answer.calls.iter().all(|call| tool::kind(&call.name) == tool::Kind::Tick)
    };
    let last_words = branch::answers(response).rev().take_while(only_ticks).map(|answer| answer.text.trim());
    let mut texts = Vec::from_iter(last_words.filter(|text| !text.is_empty()));
    texts.reverse();
    Ok(texts.join("\n\n"))
}
