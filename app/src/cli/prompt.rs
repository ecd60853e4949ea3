//! A model's questions and confirmations on the terminal. Without one they are declined.

use std::io::{self, IsTerminal};

use waggle_core::tool::prompt::{Prompt, Question, Reply};

use super::output;
use crate::i18n::t;
use crate::words;

/// Blocks.
pub fn ask(prompt: &Prompt) -> Reply {
    match prompt {
        _ if !io::stdin().is_terminal() => Reply::Decline,
        Prompt::Questions(questions) => {
            questions.iter().map(answer).collect::<Option<_>>().map_or(Reply::Decline, Reply::Answers)
        }
        Prompt::Confirm(confirmation) => {
            let (question, details) = words::confirmation(confirmation);
            output::remark(&format!("{}\n{question} {}", details.join("\n"), t!("cli-yes-no")));
            let is_yes = |line: String| ["y", "yes", "j", "ja"].contains(&line.to_lowercase().as_str());
            if read_line().is_some_and(is_yes) { Reply::Allow } else { Reply::Decline }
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

fn read_line() -> Option<String> {
    io::stdin().lines().next()?.ok().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty())
}
