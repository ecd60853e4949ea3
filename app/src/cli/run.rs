//! `waggle run`: one run of a workflow. The outputs of its last steps are the result.

use serde_json::json;
use waggle_core::chat::workflow::{Run, State};
use waggle_core::engine::{self, Command, Event, turn};
use waggle_core::{Clock, Engine, Home, Settings, workflow};

use super::{Failure, Outcome, output, prompt};
use crate::i18n::t;
use crate::words::Worded;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[arg(help = t!("cli-workflow"))]
    workflow: String,
    #[arg(help = t!("cli-input"), allow_hyphen_values = true)]
    input: Option<String>,
    #[arg(long, help = t!("cli-json"))]
    json: bool,
}

pub(crate) async fn run(home: &Home, settings: Settings, arguments: Arguments) -> Outcome {
    let (name, workflow) = workflow::find(home, &arguments.workflow)?;
    let mut run =
        Run::new(name, workflow, arguments.input.as_deref().map(super::ask::prompt).transpose()?.unwrap_or_default());
    run.is_piped = arguments.input.as_deref() == Some("-");
    let (engine, mut events) =
        Engine::start(home, crate::start::open_store(home)?, settings.into(), crate::start::program(), Clock::system());
    engine.send(Command::Run(run.clone().into(), engine::Error::worded));

    let ended = loop {
        let event = tokio::select! {
            Some(event) = events.recv() => event,
            _ = tokio::signal::ctrl_c() => {
                engine.send(Command::StopRun(run.id));
                continue;
            }
        };
        match event {
            Event::Run(now) => {
                let told = tell(&std::mem::replace(&mut run, Run::clone(&now)), &now, arguments.json);
                if told.is_err() || !now.is_running() {
                    break told;
                }
            }
            Event::Turn(chat, turn::Event::Asked(id, asked)) => prompt::ask_aside(&engine, chat, id, asked),
            Event::Failed(error) => break Err(error.into()),
            _ => {}
        }
    };
    engine.shut_down().await;
    ended?;

    if !arguments.json {
        run.results().try_for_each(|(_, text)| output::line(text))?;
    }
    if run.is_done() { Ok(()) } else { Err(Failure(String::new())) }
}

/// Each step whose state has changed.
fn tell(before: &Run, now: &Run, json: bool) -> Outcome {
    let steps = now.workflow.steps.iter().zip(now.steps.iter().zip(&before.steps));
    for (step, (progress, _)) in steps.filter(|(_, (now, before))| now != before) {
        let (state, text) = match &progress.state {
            State::Waiting => ("waiting", ""),
            State::Running => ("running", ""),
            State::Done(text) => ("done", text.as_str()),
            State::Failed(reason) => ("failed", reason.as_str()),
            State::Stopped => ("stopped", ""),
        };
        if json {
            output::line(
                json!({ "type": "step", "name": step.name, "state": state, "text": text, "chat": progress.chat }),
            )?;
        } else {
            let reason = if progress.output().is_some() { "" } else { text };
            output::remark(format!("{} · {}\n{reason}", step.name, progress.state.worded()).trim_end());
        }
    }
    Ok(())
}
