use std::fmt::Write;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::prompt::Confirmation;
use super::{Context, Need, Output, Tool};
use crate::chat::entry::Outcome;
use crate::files::Watch;
use crate::settings::Confinement as Wanted;
use crate::shell::{self, Confinement, End, Finished, Launch, Sandbox};
use std::num::NonZero;

/// Of the files that a command changed, the model is told this many names.
const NAMED_FILES: usize = 20;
const INTERRUPTED: &str =
    "The app was interrupted while this ran. The files that it changed have no diff and no Undo, so check them.";

#[derive(Deserialize, JsonSchema)]
pub(super) struct RunScript {
    command: String,
    /// Asks the user to let it use the network.
    network: Option<bool>,
}

impl Tool for RunScript {
    const NAME: &str = "run_script";
    const DESCRIPTION: &str = if cfg!(windows) {
        "Runs a PowerShell command in the working folder. Not for editing text files."
    } else {
        "Runs a bash command in the working folder, as a rule sandboxed and offline. Not for editing text files."
    };
    const NEEDS: Need = Need::Folder;

    fn run(self, context: &Context) -> Result<Output, String> {
        let intent = shell::inspect(&self.command, &context.scope);
        if let Some(file) = intent.edits.first() {
            return Err(format!(
                "Not run: it would rewrite {}. Use local_edit_file, so that the user sees the change.",
                file.display()
            ));
        }
        let confinement = self.confinement(context)?;
        context.confirm_deletion(intent.deletes, Some(&self.command))?;

        let launch = Launch {
            command: self.command,
            scope: context.scope.clone(),
            confinement,
            timeout: Duration::from_secs(
                NonZero::new(context.settings.tools.script_seconds).map_or(u32::MAX, NonZero::get).into(),
            ),
            secret_variables: context
                .settings
                .providers
                .values()
                .filter_map(|provider| provider.key_env.clone())
                .collect(),
        };
        context.stand_in()(Output::from(INTERRUPTED.to_owned()))?;
        let watch = Watch::before(&context.scope, &context.memory.watched);
        let running = shell::run(launch, |text| context.user.show(text), context.stop.clone());
        let mut output = tokio::runtime::Handle::current()
            .block_on(running)
            .map_or_else(|error| Output::failure(error.to_string()), report);

        let changed = watch.changes();
        changed.changes.into_iter().for_each(|change| output.add_change(change));
        let names: Vec<&str> =
            output.result.changes.iter().take(NAMED_FILES).map(|change| change.name.as_str()).collect();
        if !names.is_empty() {
            let _ = write!(
                output.result.text,
                "\n(It changed {} file(s): {})",
                output.result.changes.len(),
                names.join(", ")
            );
        }
        if changed.unwatched > 0 {
            let _ = write!(
                output.result.text,
                "\n({} more files were beyond what is watched for changes.)",
                changed.unwatched
            );
        }
        Ok(output)
    }
}

impl RunScript {
    fn confinement(&self, context: &Context) -> Result<Confinement, String> {
        if context.options.sandbox.unwrap_or(context.settings.tools.sandbox) == Wanted::FullAccess {
            return Ok(Confinement::Unconfined);
        }
        let (command, network) = (self.command.clone(), self.network.unwrap_or_default());
        let Some(sandbox) = Sandbox::probe() else {
            return context.confirm(Confirmation::Unconfined { command }).map(|()| Confinement::Unconfined);
        };
        if network {
            context.confirm(Confirmation::Network { command })?;
        }
        Ok(Confinement::Sandboxed { sandbox, network })
    }
}

fn report(Finished { end, output, restored }: Finished) -> Output {
    let ending = match end {
        End::Exited(0) if output.trim().is_empty() => Some("(No output.)".into()),
        End::Exited(0) => None,
        End::Exited(code) => Some(format!("(Exit code {code}.)")),
        End::Signalled => Some("(A signal ended it.)".into()),
        End::TimedOut => Some("(It took too long and was ended.)".into()),
        End::Stopped => Some("(The user stopped it.)".into()),
        End::TooMuchOutput => Some("(It printed too much and was ended.)".into()),
    };
    let restored =
        restored.iter().map(|path| format!("({} is protected, so its change was taken back.)", path.display()));
    let lines: Vec<String> = Some(output.trim_end().to_owned())
        .filter(|output| !output.is_empty())
        .into_iter()
        .chain(ending)
        .chain(restored)
        .collect();
    let mut output = Output::from(lines.join("\n"));
    output.result.outcome = if end == End::Exited(0) { Outcome::Ok } else { Outcome::Error };
    output
}
