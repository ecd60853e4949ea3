use schemars::JsonSchema;
use serde::Deserialize;

use super::prompt::Confirmation;
use super::{Context, Kind, Need, Output, Tool};
use crate::host::screen;

#[derive(Deserialize, JsonSchema)]
pub(super) struct CaptureScreenshot {
    /// By default the primary one.
    screen: Option<usize>,
}

impl Tool for CaptureScreenshot {
    const NAME: &str = "capture_screenshot";
    const DESCRIPTION: &str = "Shows you one of the user's monitors.";
    const NEEDS: Need = Need::Vision;
    const KIND: Kind = Kind::Screenshot;

    fn run(self, context: &Context) -> Result<Output, String> {
        let allowed = || context.memory.may_capture.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if !context.settings.tools.can_capture && !allowed().contains(&context.chat) {
            context.confirm(Confirmation::Screenshot)?;
            allowed().insert(context.chat);
        }
        let picture = screen::capture(self.screen).map_err(|error| error.to_string())?;

        let mut output = Output::from("Captured.".to_owned());
        output.add_picture("screenshot", picture, context);
        Ok(output)
    }
}
