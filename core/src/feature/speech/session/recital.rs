//! The thread of a session that only reads an answer aloud.

use std::sync::mpsc::Receiver;

use super::Input;
use super::mouth::Mouth;
use crate::feature::speech::{Error, Event, State};

pub(super) fn run(mut mouth: Mouth, inputs: &Receiver<Input>, report: &dyn Fn(Event)) -> Result<(), Error> {
    report(Event::State(State::Speaking));
    let mut is_whole = false;
    for input in inputs {
        match input {
            Input::AnswerText(text) => mouth.script.narration.push(&text),
            Input::AnswerEnded => {
                mouth.script.narration.flush();
                is_whole = true;
            }
            Input::Synthesised(samples) => mouth.synthesised(samples?),
            Input::Missed(voice) => report(Event::LacksVoice(voice)),
            Input::Played(Err(error)) => return Err(error),
            Input::Finish | Input::Silence | Input::Dropped => break,
            _ => {}
        }
        mouth.advance(false).into_iter().for_each(report);
        if is_whole && mouth.has_nothing_to_say() {
            break;
        }
    }
    Ok(())
}
