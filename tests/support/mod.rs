pub mod driver;
pub mod provider;
pub mod session;
pub mod site;

pub use driver::Driver;
pub use provider::{Provider, Reply};
pub use session::Session;
pub use site::Site;

use std::time::{Duration, Instant};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn wait_for(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
