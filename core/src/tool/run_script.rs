mod attachments;
mod summary;

pub(crate) use summary::add_aftermath;

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::PoisonError;
use std::time::{Duration, SystemTime};

use schemars::JsonSchema;
use serde::Deserialize;

use super::context::DECLINED;
use super::prompt::{Confirmation, NoCopy};
use super::{Context, Deed, Icon, Kind, Need, Output, Tool};
use crate::chat::Confinement as Wanted;
use crate::feature::copies::{Baseline, Terms, Uncopied};
use crate::feature::guard::{self, Answer, Guard, Locks, Marker};
use crate::host::files;
use crate::host::scope::real_path;
use crate::host::shell::{self, Confinement, Finished, Launch, Sandbox};

const INTERRUPTED: &str = "The app was interrupted while this ran, so it may have done only part of its work.";
/// A question names no more files than this.
const NAMED_FILES: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub(super) struct RunScript {
    command: String,
    /// Asks the user to let it use the network.
    network: Option<bool>,
    /// Asks the user to let it change locked files.
    #[serde(default)]
    unlock: Option<Vec<String>>,
}

/// What stands between a command and the files that have no copy.
enum Barrier {
    Sandbox(Locks),
    /// This machine has no sandbox, and the user has yet to confirm the command.
    Question,
    None,
}

impl Tool for RunScript {
    const NAME: &str = "run_script";
    const DESCRIPTION: &str = if cfg!(windows) {
        "Runs a PowerShell command in the working folder. Not for editing text files. Attached files are in $env:ATTACHMENTS."
    } else {
        "Runs a bash command in the working folder, as a rule sandboxed and offline. Not for editing text files. \
         Attached files are in $ATTACHMENTS."
    };
    const NEEDS: Need = Need::Folder;
    const KIND: Kind = Kind::Command;
    const ICON: Icon = Icon::Terminal;
    const SUBJECT: &[&str] = &["command"];
    const DEED: Deed = Deed::Ran;

    fn run(self, context: &Context) -> Result<Output, String> {
        let intent = shell::inspect(&self.command, &context.scope);
        if let Some(file) = intent.edits.first() {
            return Err(format!(
                "Not run: it would rewrite {}. Use local_edit_file, so that the user sees the change.",
                file.display()
            ));
        }
        let (confinement, mut barrier) = self.confinement(context, &intent.deletes)?;
        let deletes = real_paths(&intent.deletes, context);
        context.confirm_deletion(intent.deletes, Some(&self.command))?;

        let marker = Marker::create(&context.memory.copies).map_err(unprotected)?;
        // The files may change while a question is open.
        let (began, baseline) = loop {
            let began = SystemTime::now();
            let baseline = copy(context, &marker)?;
            if !self.ask_about(&baseline.uncopied, &mut barrier, context)? {
                break (began, baseline);
            }
        };
        let locked = if let Barrier::Sandbox(locks) = barrier { locks.locked(&baseline.uncopied) } else { Vec::new() };
        let landmarks = baseline.landmarks.clone();
        let (is_sandboxed, budget) = (confinement != Confinement::Unconfined, context.settings.data.room_for_undo());
        let command = guard::Command { chat: context.chat, entry: context.entry, began, is_sandboxed, deletes, budget };
        context.turn.stand_in(Output::from(INTERRUPTED.to_owned()).result)?;
        let guard = Guard::arm(marker, baseline, command).map_err(unprotected)?;

        let settings = &context.settings;
        let launch = Launch {
            command: self.command,
            scope: context.scope.clone(),
            landmarks,
            locked: locked.clone(),
            private: guard.private_folder().into(),
            temp_bytes: shell::MAX_TEMP_BYTES,
            confinement,
            timeout: Duration::from_secs(
                NonZero::new(settings.tools.script_seconds).map_or(u32::MAX, NonZero::get).into(),
            ),
            secret_variables: settings.key_variables(),
        };
        let mut output =
            match attachments::lay_out(&launch.private, context).and_then(|()| execute(launch, &guard, context)) {
                Ok(finished) => summary::of(finished, &locked),
                Err(error) => Output::failure(error.to_string()),
            };
        match guard.settle(&context.store.versions()) {
            Ok(aftermath) => add_aftermath(&mut output.result, aftermath),
            Err(error) => return Err(format!("{}\n(Its changes could not be noted yet: {error})", output.result.text)),
        }
        if !output.result.changes.is_empty() {
            context.turn.stand_in(output.result.clone())?;
        }
        guard.finish();
        Ok(output)
    }
}

impl RunScript {
    fn confinement(&self, context: &Context, deletes: &[String]) -> Result<(Confinement, Barrier), String> {
        if context.options.sandbox.unwrap_or(context.settings.tools.sandbox) == Wanted::FullAccess {
            return Ok((Confinement::Unconfined, Barrier::None));
        }
        let Some(sandbox) = Sandbox::probe() else { return Ok((Confinement::Unconfined, Barrier::Question)) };
        let network = self.network.unwrap_or_default();
        if network {
            context.confirm(Confirmation::Network { command: self.command.clone() })?;
        }
        let wanted = real_paths(self.unlock.iter().flatten().chain(deletes), context);
        let answers =
            context.memory.uncopied.lock().unwrap_or_else(PoisonError::into_inner).get(&context.chat).cloned();
        let locks = Locks::new(sandbox.can_lock_files(), wanted, answers.unwrap_or_default());
        Ok((Confinement::Sandboxed { sandbox, network }, Barrier::Sandbox(locks)))
    }

    /// Whether there was anything to ask.
    fn ask_about(&self, uncopied: &[Uncopied], barrier: &mut Barrier, context: &Context) -> Result<bool, String> {
        let command = self.command.clone();
        match barrier {
            Barrier::None => return Ok(false),
            Barrier::Question => {
                context
                    .confirm(Confirmation::Unconfined { command, files: listed(uncopied.iter().collect(), context) })?;
                *barrier = Barrier::None;
            }
            Barrier::Sandbox(locks) => {
                let Some(question) = locks.question(uncopied) else { return Ok(false) };
                let (files, folder) = (listed(question.files.clone(), context), question.folder.map(PathBuf::from));
                let is_allowed = context.confirm(Confirmation::NoUndo { files, folder, command }).is_ok();
                if context.stop.is_cancelled() || (question.is_needed && !is_allowed) {
                    return Err(DECLINED.into());
                }
                locks.note(&question, if is_allowed { Answer::Allowed } else { Answer::Declined });
                context
                    .memory
                    .uncopied
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(context.chat, locks.folders.clone());
            }
        }
        Ok(true)
    }
}

fn real_paths<'a>(names: impl IntoIterator<Item = &'a String>, context: &Context) -> Vec<PathBuf> {
    let working = context.scope.working.clone().unwrap_or_default();
    let paths = names.into_iter().map(|name| working.join(name));
    paths.filter(|path| !context.scope.is_foreign(path)).filter_map(|path| real_path(&path)).collect()
}

fn copy(context: &Context, marker: &Marker) -> Result<Baseline, String> {
    let progress = |percent| {
        context.turn.show_copying(percent);
        if context.stop.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let (versions, budget) = (context.store.versions(), context.settings.data.room_for_undo());
    let terms = Terms { versions: &versions, budget, is_alone: &|| marker.is_alone(), progress: &progress };
    let baseline = context.memory.copies.update(&context.scope, &terms).map_err(unprotected)?;
    if context.stop.is_cancelled() { Err("Not run: the user stopped it.".into()) } else { Ok(baseline) }
}

fn execute(launch: Launch, guard: &Guard, context: &Context) -> Result<Finished, shell::Error> {
    let heartbeat = async {
        loop {
            tokio::time::sleep(guard::HEARTBEAT).await;
            guard.beat();
        }
    };
    tokio::runtime::Handle::current().block_on(async {
        tokio::select! {
            finished = shell::run(launch, |text| context.turn.show(text), context.stop.clone()) => finished,
            never = heartbeat => never,
        }
    })
}

/// The largest first.
fn listed(mut files: Vec<&Uncopied>, context: &Context) -> NoCopy {
    files.sort_by_key(|file| std::cmp::Reverse(file.bytes));
    let named = files.iter().take(NAMED_FILES).map(|file| (files::name(&context.scope, &file.path), file.bytes));
    NoCopy { named: named.collect(), count: files.len() }
}

fn unprotected(error: std::io::Error) -> String {
    format!("Not run, because no copies could be kept for Undo: {error}")
}
