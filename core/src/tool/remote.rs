//! Calls to the tools of MCP servers.

use super::prompt::{Confirmation, Prompt, Reply};
use super::{Context, Output};
use crate::chat::entry::Outcome;
use crate::feature::mcp;
use crate::media::picture;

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
    let called = context.wait_for(context.servers.call(tool, arguments))?;

    let mut output = Output::from(called.text);
    output.result.outcome = if called.is_error { Outcome::Error } else { Outcome::Ok };
    for bytes in &called.images {
        match picture::prepare(bytes) {
            Ok(picture) => output.add_picture("image", picture, context),
            Err(error) => output.result.text += &format!("\n(A picture cannot be shown: {error})"),
        }
    }
    Ok(output)
}
