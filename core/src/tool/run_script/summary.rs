//! What the model is told of a command.

use std::fmt::Write;
use std::path::PathBuf;

use crate::chat::change;
use crate::chat::entry::{Outcome, ToolResult};
use crate::feature::guard::Aftermath;
use crate::host::shell::{End, Finished, MAX_TEMP_BYTES};
use crate::tool::Output;

const NAMED_FILES: usize = 20;

pub(crate) fn of(Finished { end, output }: Finished, locked: &[PathBuf]) -> Output {
    let mut lines = Vec::from_iter([output.trim_end().to_owned()].into_iter().filter(|output| !output.is_empty()));
    match end {
        End::Exited(0) if lines.is_empty() => lines.push("(No output.)".into()),
        End::Exited(0) => {}
        End::Exited(code) => lines.push(format!("(Exit code {code}.)")),
        End::Signalled => lines.push("(A signal ended it.)".into()),
        End::TimedOut => lines.push("(It took too long and was ended.)".into()),
        End::Stopped => lines.push("(The user stopped it.)".into()),
        End::TooMuchOutput => lines.push("(It printed too much and was ended.)".into()),
        End::TooMuchTemp => lines.push(format!(
            "(It was ended for filling its temporary folders, which take {} GB or half of the disk's free space.)",
            MAX_TEMP_BYTES / 1_000_000_000
        )),
    }
    let is_mentioned = |path: &&PathBuf| path.file_name().is_some_and(|name| output.contains(&*name.to_string_lossy()));
    let (mentioned, others): (Vec<_>, Vec<_>) = locked.iter().partition(is_mentioned);
    if !locked.is_empty() && (end != End::Exited(0) || !mentioned.is_empty()) {
        lines.push(format!(
            "(Locked read-only, since Undo has no copy: {}. If that was in the way, run it again with those paths in `unlock`.)",
            some_of(mentioned.iter().chain(&others).map(|path| path.display()))
        ));
    }
    let mut output = Output::from(lines.join("\n"));
    output.result.outcome = if end == End::Exited(0) { Outcome::Ok } else { Outcome::Error };
    output
}

pub(crate) fn add_aftermath(result: &mut ToolResult, Aftermath { changes, disarmed, put_back, failures }: Aftermath) {
    let mut tell = |words: String| _ = write!(result.text, "\n({words})");
    if !put_back.is_empty() {
        tell(format!(
            "~ and /tmp are temporary here and are removed after each command, so what it moved there was put back: {}",
            some_of(put_back.iter().map(|path| path.display()))
        ));
    }
    if !disarmed.is_empty() {
        tell(format!(
            "Git would run these outside the sandbox, so their change was taken back or switched off: {}",
            some_of(disarmed.iter().map(|path| path.display()))
        ));
    }
    if !failures.is_empty() {
        tell(format!(
            "Tell the user that these could not be put back: {}",
            some_of(failures.iter().map(|(_, error)| error))
        ));
    }
    let names = change::names(&changes);
    if !names.is_empty() {
        tell(format!("It changed {} file(s): {}", names.len(), some_of(names.iter())));
    }
    let lost = change::names(changes.iter().filter(|change| change.before == change::Snapshot::Unknown));
    if !lost.is_empty() {
        tell(format!("Undo has no earlier version of: {}", some_of(lost.iter())));
    }
    if result.outcome == Outcome::Ok && !(put_back.is_empty() && failures.is_empty()) {
        result.outcome = Outcome::Error;
    }
    result.changes = changes;
}

fn some_of(items: impl Iterator<Item = impl ToString>) -> String {
    let mut words = Vec::from_iter(items.take(NAMED_FILES + 1).map(|item| item.to_string()));
    words.iter_mut().skip(NAMED_FILES).for_each(|more| *more = "…".into());
    words.join(", ")
}
