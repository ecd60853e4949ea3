//! `waggle models` and `waggle models get`.

use waggle_core::chat::provider::ModelRef;
use waggle_core::download::Progress;
use waggle_core::engine::Providers;
use waggle_core::hub::{Hub, Wanted};
use waggle_core::{Home, Settings, llama, settings};

use super::{Failure, Outcome, output};
use crate::i18n::t;
use crate::words::Worded;

/// `models get` with this name downloads the server and not a model.
const SERVER: &str = "llama-server";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    #[command(about = t!("cli-models-get"))]
    Get {
        #[arg(help = t!("cli-model-name"))]
        name: String,
    },
}

pub(crate) async fn run(home: &Home, settings: Settings, command: Option<Command>) -> Outcome {
    let Some(Command::Get { name }) = command else { return list(home, &settings).await };
    let bar = output::progress_bar();
    let report = output::showing_on(&bar);
    let done = if name == SERVER { get_server(home, report).await } else { get_model(home, &name, report).await };
    bar.finish_and_clear();
    output::line(done?)
}

async fn list(home: &Home, settings: &Settings) -> Outcome {
    if settings.providers.is_empty() {
        output::remark(&t!("cli-no-providers"));
    }
    let providers = Providers::new(home, crate::start::program());
    let lists =
        settings.providers.iter().map(|(name, provider)| providers.clone().models(name.clone(), provider.clone()));
    let mut outcome = Ok(());
    for (name, models) in settings.providers.keys().zip(futures::future::join_all(lists).await) {
        let models = models.unwrap_or_else(|error| {
            output::remark(&format!("{name}: {}", error.worded()));
            outcome = Err(Failure(String::new()));
            Vec::new()
        });
        for model in models {
            let model = ModelRef { provider: name.clone(), model: model.id };
            let mark = if settings.default_model().as_ref() == Some(&model) { '*' } else { ' ' };
            output::line(format!("{mark} {model}"))?;
        }
    }
    outcome
}

async fn get_server(home: &Home, report: impl Fn(Progress) + Clone + Send + Sync + 'static) -> Outcome<String> {
    Ok(t!("cli-ready", name = llama::install(home, report).await?.display().to_string()))
}

async fn get_model(home: &Home, name: &str, report: impl Fn(Progress) + Send + 'static) -> Outcome<String> {
    let model = Hub::from_environment().get(&name.parse::<Wanted>()?, &home.models(), report).await?;
    // Read only now, since the download may have taken hours.
    let old = settings::load(&home.settings())?;
    let mut new = old.clone();
    let provider = new.adopt_download(&model.id);
    settings::save(&home.settings(), &old, &new)?;

    let ready = t!("cli-ready", name = model.id);
    match llama::locate(home, new.providers.get(&provider).and_then(|provider| provider.llama_server.as_deref())) {
        Some(_) => Ok(ready),
        None => Ok(format!("{ready}\n{}", llama::Error::NotInstalled.worded())),
    }
}
