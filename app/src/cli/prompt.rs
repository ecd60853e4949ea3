//! A model's questions and confirmations on the terminal. Without one they are declined.

use std::io::{self, IsTerminal};

use waggle_core::tool::prompt::{Prompt, Question, Reply};

use super::output;
use crate::i18n::t;
use crate::words;
use std::sync::Mutex;
use waggle_core::Engine;
use waggle_core::chat::{Chat, Id};
use waggle_core::engine::Command;
use waggle_core::tool::prompt::Confirmation;

/// On a thread of its own, so that Ctrl+C is still heard.
pub(crate) fn ask_aside(engine: &Engine, chat: Id<Chat>, id: Id<Prompt>, prompt: Prompt) {
    /// Steps of a workflow may ask at once.
    static TERMINAL: Mutex<()> = Mutex::new(());
    let engine = engine.clone();
    std::thread::spawn(move || {
        let _turn = TERMINAL.lock();
        engine.send(Command::Reply(chat, id, ask(&prompt)));
    });
}

fn ask(prompt: &Prompt) -> Reply {
    match prompt {
        _ if !io::stdin().is_terminal() => Reply::Decline,
        Prompt::Questions(questions) => {
            questions.iter().map(answer).collect::<Option<_>>().map_or(Reply::Decline, Reply::Answers)
        }
        Prompt::Confirm(confirmation) => {
            let (question, details) = words::confirmation(confirmation);
            let is_remote = matches!(confirmation, Confirmation::Remote { .. });
            let choices = if is_remote { t!("cli-yes-always-no") } else { t!("cli-yes-no") };
            output::remark(&format!("{}\n{question} {choices}", details.join("\n")));
            match read_line().unwrap_or_default().to_lowercase().as_str() {
                answer if is_yes(answer) => Reply::Allow,
                "a" | "always" | "i" | "immer" if is_remote => Reply::Always,
                _ => Reply::Decline,
            }
        }
    }
}

fn answer(question: &Question) -> Option<Vec<String>> {
    output::remark(&question.question);
    for (number, choice) in (1..).zip(&question.options) {
        let mark = if choice.recommended { format!(" ({})", t!("recommended")) } else { String::new() };
        output::remark(format!("  {number}. {}{mark}  {}", choice.label, choice.explanation).trim_end());
    }
    output::remark(&if question.multiple { t!("cli-pick-several") } else { t!("cli-pick-one") });

    let line = read_line()?;
    let option =
        |number: &str| Some(question.options.get(number.parse::<usize>().ok()?.checked_sub(1)?)?.label.clone());
    let picked: Option<Vec<String>> = line.split([',', ' ']).filter(|number| !number.is_empty()).map(option).collect();
    Some(picked.filter(|picked| question.multiple || picked.len() == 1).unwrap_or_else(|| vec![line]))
}

/// No, without a terminal.
pub(crate) fn confirm(question: &str) -> bool {
    if !io::stdin().is_terminal() {
        return false;
    }
    output::remark(&format!("{question} {}", t!("cli-yes-no")));
    is_yes(&read_line().unwrap_or_default().to_lowercase())
}

pub(crate) fn is_yes(answer: &str) -> bool {
    matches!(answer, "y" | "yes" | "j" | "ja")
}

pub(crate) fn read_line() -> Option<String> {
    io::stdin().lines().next()?.ok().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty())
}
