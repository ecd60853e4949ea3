//! `waggle sign-in`.

use waggle_core::Home;
use waggle_core::mcp::{Error, Name, Servers, Status};

use super::{Outcome, output};
use crate::i18n::t;

pub(crate) async fn run(home: &Home, name: Name) -> Outcome {
    let servers = Servers::new(home);
    let outcome = sign_in(&servers, &name).await;
    servers.shut_down().await;
    outcome
}

async fn sign_in(servers: &Servers, name: &Name) -> Outcome {
    // Its refusal says how to sign in.
    servers.restart(name).await;
    let show = |address: String| {
        output::remark(&format!("{}\n{address}", t!("sign-in-waiting")));
        // Where there is no browser, the address can be copied.
        let _ = open::that_detached(address);
    };
    servers.sign_in(name, show, &t!("sign-in-farewell")).await?;
    let server = servers.overview().await?.into_iter().find(|server| server.name == *name).ok_or(Error::Off)?;
    match server.status {
        Status::Failed(error) => Err(error.into()),
        _ => output::line(t!("server-running", count = server.tools.len())),
    }
}
