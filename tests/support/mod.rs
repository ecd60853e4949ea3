mod desk;
pub(crate) mod driver;
mod encoder;
pub(crate) mod provider;
pub(crate) mod session;
pub(crate) mod site;

pub(crate) use driver::Driver;
pub(crate) use provider::{Provider, Reply};
pub(crate) use session::Session;
pub(crate) use site::Site;

use std::time::{Duration, Instant};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) fn wait_for(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// For benchmarks.
#[allow(dead_code, reason = "no test is timed")]
pub(crate) fn timed(mut command: std::process::Command) -> Duration {
    let began = Instant::now();
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    began.elapsed()
}
