//! Drives workflows: whenever a step's turn ends, the steps that it held up begin theirs.

use super::turn::{Ending, Opening};
use super::{Dispatcher, Error, Event};
use crate::attachment::{Outgoing, Typed};
use crate::chat::entry::{Body, End};
use crate::chat::{Chat, Id, branch};
use crate::store::{self, Store, TurnLock};
use crate::workflow::{Run, State};

/// Words a step's failure for the user, since a run keeps it as text.
pub type Wording = fn(&Error) -> String;

pub struct Live {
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
        if let Some(live) = self.runs.get_mut(&id) {
            live.is_stopping = true;
            live.run
                .steps
                .iter()
                .filter_map(|step| self.turns.get(&step.chat))
                .for_each(|turn| turn.controls.stop.cancel());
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
                self.context.with_store(move |store| output(store, chat)).await.flatten().map(State::Done)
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
        self.runs.extend(run.is_running().then_some((run.id, live)));
        self.emit(Event::Run(run.clone().into()));

        for index in ready {
            let (chat, prompt, options) = (run.steps[index].chat, run.prompt(index), run.options(index));
            let (sent, changed) = (prompt.clone(), options.clone());
            let has_begun = self.context.with_store(move |store| {
                store.edit(chat, |chat| chat.options = changed.clone())?;
                Ok(branch::messages(&store.branch(chat)?).next_back().is_some_and(|last| last.text == sent))
            });
            let opening = match has_begun.await {
                Ok(true) => Opening::Resume,
                // A store that fails here fails the turn too, which then says why.
                Ok(false) | Err(_) => {
                    let typed = Typed::Only(run.typed(index));
                    Opening::Message(Outgoing { text: prompt, attachments: Vec::new(), typed }, options.into())
                }
            };
            self.begin_turn(chat, opening).await;
        }
        saved
    }
}

/// The words of a chat's last answer, and of those before it that only ticked tasks off. Later steps could not tell that
/// a part is missing, so an answer that was cut is a failure.
fn output(store: &Store, chat: Id<Chat>) -> Result<Result<String, Error>, store::Error> {
    let tail = store.tail_until(chat, |entry| matches!(entry.body, Body::User(_)))?;
    let answers =
        tail.iter().rev().filter_map(|entry| if let Body::Answer(answer) = &entry.body { Some(answer) } else { None });
    let mut answers = answers.peekable();
    match answers.peek().map(|last| last.end) {
        Some(End::OutputLimit) => return Ok(Err(Error::CutShort)),
        Some(End::Refused) => return Ok(Err(Error::Declined)),
        _ => {}
    }
    let last_words = answers
        .take_while(|answer| answer.end == End::Complete && answer.calls.iter().all(|call| call.name == "task_update"));
    let mut texts: Vec<_> = last_words.map(|answer| answer.text.trim()).filter(|text| !text.is_empty()).collect();
    texts.reverse();
    Ok(Ok(texts.join("\n\n")))
}
