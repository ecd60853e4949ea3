//! The log file: one a day, for a week. It never holds a key or the text of a chat.

use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;
use waggle_core::Home;

const DAYS_KEPT: usize = 7;

/// Waggle runs without a log if none can be written.
pub(crate) fn start(home: &Home) {
    let files = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
    let Some(file) = home
        .create()
        .ok()
        .and_then(|()| files.filename_prefix("waggle").filename_suffix("log").build(home.logs()).ok())
    else {
        return;
    };
    // An MCP transport's errors may quote an address with a key in it.
    let targets = Targets::new().with_default(LevelFilter::INFO).with_target("rmcp", LevelFilter::OFF);
    tracing_subscriber::fmt().with_writer(file).log_internal_errors(false).finish().with(targets).init();

    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // Only the place: the message may quote a chat.
        tracing::error!("panic at {:?}", panic.location().map(ToString::to_string));
        report(panic);
    }));
}
