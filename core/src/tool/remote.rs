//! Calls to the tools of MCP servers.

use tokio::runtime::Handle;

use super::prompt::{Confirmation, Prompt, Reply};
use super::{Context, Output};
use crate::chat::entry::Outcome;
use crate::{mcp, picture};

const STOPPED: &str = "The user stopped the call.";

pub fn run(tool: &mcp::Tool, arguments: &str, context: &Context) -> Result<Output, String> {
    let arguments: serde_json::Map<_, _> =
        serde_json::from_str(arguments).map_err(|error| format!("Bad arguments: {error}"))?;
    if !is_always_allowed(tool, context) {
        let shown = format!("{:#}", serde_json::Value::Object(arguments.clone()));
        let asked = Confirmation::Remote { server: tool.server.clone(), tool: tool.original.clone(), arguments: shown };
        match context.user.ask(Prompt::Confirm(asked)) {
            Reply::Allow => {}
            Reply::Always => mcp::allow_always(&context.home.mcp(), tool).map_err(|error| error.to_string())?,
            Reply::Decline | Reply::Answers(_) => return Err(super::context::DECLINED.into()),
        }
    }
    let called =
        wait(context, context.servers.call(tool, arguments)).ok_or(STOPPED)?.map_err(|error| error.to_string())?;

    let mut output = Output::from(called.text);
    output.result.outcome = if called.is_error { Outcome::Error } else { Outcome::Ok };
    match called.images.first().map(|bytes| picture::prepare(bytes)) {
        Some(Ok(picture)) => output.add_picture("image", picture, context),
        Some(Err(error)) => output.result.text += &format!("\n(Its picture cannot be shown: {error})"),
        None => {}
    }
    if called.images.len() > 1 {
        output.result.text += &format!("\n(Only the first of {} pictures is kept.)", called.images.len());
    }
    Ok(output)
}

/// Looked up anew, since the permission may have been given or taken back during this turn.
fn is_always_allowed(tool: &mcp::Tool, context: &Context) -> bool {
    let tools = wait(context, context.servers.tools()).unwrap_or_default();
    tools.iter().any(|known| known.name == tool.name && known.always_allowed)
}

fn wait<T>(context: &Context, work: impl Future<Output = T>) -> Option<T> {
    Handle::current().block_on(context.stop.run_until_cancelled(work))
}
