//! Calls to the tools of MCP servers.

use tokio::runtime::Handle;

use super::prompt::{Confirmation, Prompt, Reply};
use super::{Context, Output};
use crate::chat::entry::Outcome;
use crate::feature::mcp;
use crate::media::picture;

const STOPPED: &str = "The user stopped the call.";

pub(crate) fn run(tool: &mcp::Tool, arguments: &str, context: &Context) -> Result<Output, String> {
    let arguments: serde_json::Map<_, _> =
        serde_json::from_str(arguments).map_err(|error| format!("Bad arguments: {error}"))?;
    // Looked up anew, since the permission may have been given or taken back during this turn.
    if !mcp::is_always_allowed(&context.home.mcp(), tool).map_err(|error| error.to_string())? {
        let shown = format!("{:#}", serde_json::Value::Object(arguments.clone()));
        let asked = Confirmation::Remote { server: tool.server.clone(), tool: tool.original.clone(), arguments: shown };
        match context.turn.ask(Prompt::Confirm(asked)) {
            Reply::Allow => {}
            Reply::Always => mcp::allow_always(&context.home.mcp(), tool).map_err(|error| error.to_string())?,
            Reply::Decline | Reply::Answers(_) => return Err(super::context::DECLINED.into()),
        }
    }
    let call = context.stop.run_until_cancelled(context.servers.call(tool, arguments));
    let called = Handle::current().block_on(call).ok_or(STOPPED)?.map_err(|error| error.to_string())?;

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
