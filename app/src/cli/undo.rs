//! `waggle undo`: lists what the last response changed, and takes it back after a yes.

use std::io::IsTerminal;

use waggle_core::chat::{Chat, Id};
use waggle_core::engine::{Command, Event, Events, Revised, Revision};
use waggle_core::undo::{self, Caveat, Consent, Item, Reversal};
use waggle_core::{Clock, Engine, Home, Settings};

use super::{Failure, Outcome, output, prompt};
use crate::i18n::t;
use crate::words::Worded;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    id: String,
    #[arg(long, help = t!("cli-redo"))]
    redo: bool,
    #[arg(long, short, help = t!("cli-undo-yes"))]
    yes: bool,
}

pub(crate) async fn run(home: &Home, settings: Settings, arguments: Arguments) -> Outcome {
    let (chat, store) = (super::chat_id(&arguments.id)?, crate::start::open_store(home)?);
    // A turn that still runs has yet to note its changes.
    drop(store.lock(chat)?);
    let branch = store.branch(chat)?;
    let reversal = if arguments.redo { Reversal::of_last_undo(&branch) } else { Reversal::of_last_response(&branch) };
    let Some(reversal) = reversal else {
        return output::line(if arguments.redo { t!("nothing-to-redo") } else { t!("nothing-to-undo") });
    };
    let (engine, mut events) = Engine::start(home, store, settings.into(), crate::start::program(), Clock::system());
    let outcome = ask_and_reverse(&engine, &mut events, chat, reversal, arguments.yes).await;
    engine.shut_down().await;
    outcome
}

async fn ask_and_reverse(
    engine: &Engine,
    events: &mut Events,
    chat: Id<Chat>,
    reversal: Reversal,
    is_agreed: bool,
) -> Outcome {
    let mut reverse = async |consent| {
        engine.send(Command::Revise(chat, Revision::Reverse(reversal.clone(), consent)));
        while let Some(event) = events.recv().await {
            if let Event::Revised(_, revised) = event
                && let Revised::Reversed(_, outcome) = revised?
            {
                let (undo::Outcome::Listed(items) | undo::Outcome::Done { left: items }) = outcome;
                return Ok(items);
            }
        }
        Err(Failure(String::new()))
    };
    let items = reverse(Consent::NotYet).await?;
    for item in &items {
        if is_agreed && item.caveat == Some(Caveat::ChangedSince) {
            output::line(format!("{}: {}", name(item), t!("caveat-changed-stays")))?;
        } else {
            output::line(describe(item))?;
        }
    }
    let question = if matches!(reversal, Reversal::Redo(_)) { t!("redo-question") } else { t!("undo-question") };
    let agreed = if is_agreed {
        items.iter().filter(|item| item.is_proposed()).cloned().collect()
    } else {
        choose(&items, &question)?
    };
    let left = reverse(Consent::Given(agreed)).await?;
    output::remark(&t!("files-reversed", done = items.len().saturating_sub(left.len()), left = left.len()));
    Ok(())
}

fn choose(items: &[Item], question: &str) -> Outcome<Vec<Item>> {
    if !std::io::stdin().is_terminal() {
        return Err(Failure(t!("error-undo-needs-yes")));
    }
    if items.iter().any(|item| item.caveat == Some(Caveat::DuringCommand)) {
        output::remark(&t!("undo-may-be-yours"));
    }
    output::remark(&format!("{question} {}", t!("cli-yes-each-no")));
    let asks_each = match prompt::read_line().unwrap_or_default().to_lowercase().as_str() {
        "e" | "each" | "einzeln" => true,
        answer if prompt::is_yes(answer) => false,
        _ => return Err(Failure(t!("nothing-changed"))),
    };
    let is_agreed =
        |item: &&Item| item.is_possible() && ((item.is_proposed() && !asks_each) || prompt::confirm(&describe(item)));
    Ok(items.iter().filter(is_agreed).cloned().collect())
}

fn describe(item: &Item) -> String {
    format!("{}: {}", name(item), item.worded())
}

fn name(item: &Item) -> String {
    item.name.replace(char::is_control, " ")
}
