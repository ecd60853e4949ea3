use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Need, Output, Tool};
use crate::host::screen;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ListScreens {}

impl Tool for ListScreens {
    const NAME: &str = "list_screens";
    const DESCRIPTION: &str = "Lists the monitors.";
    const NEEDS: Need = Need::Vision;

    fn run(self, _context: &Context) -> Result<Output, String> {
        let lines = screen::list().map_err(|error| error.to_string())?.into_iter().map(|screen| {
            let primary = if screen.is_primary { " (primary)" } else { "" };
            format!("{}: {}x{}{primary}", screen.index, screen.width, screen.height)
        });
        Ok(lines.collect::<Vec<_>>().join("\n").into())
    }
}
