//! `waggle doctor`: what works on this machine, and what does not.

use std::path::Path;

use crate::start::LoadedSettings;
use waggle_core::engine::{self, Providers};
use waggle_core::keys::Keys;
use waggle_core::shell::Sandbox;
use waggle_core::{Home, Settings, document, llama};

use super::{Failure, Outcome, output};
use crate::i18n::t;
use crate::window::renderer;
use crate::words::{self, Worded};
use waggle_core::mcp;

/// What was looked at, and what was found or is wrong.
type Finding = (String, Result<String, String>);

pub(crate) async fn run(home: &Home, loaded: LoadedSettings) -> Outcome {
    let settings = loaded.clone().unwrap_or_default();
    let keys = Keys::new(home);
    let mut findings = vec![
        ("Waggle".into(), Ok(env!("CARGO_PKG_VERSION").into())),
        (t!("settings"), loaded.map(|_| home.settings().display().to_string()).map_err(|error| error.worded())),
        (t!("doctor-chats"), chats(home)),
        (t!("doctor-log"), Ok(home.logs().display().to_string())),
        (t!("doctor-keys"), Ok(waggle_core::blocking(move || keys.storage()).await.worded())),
        (t!("doctor-drawing"), Ok(if renderer::has_gpu() { t!("doctor-gpu") } else { t!("doctor-software") })),
        llama_server(home, &settings),
        (t!("terminal-sandbox"), Ok(words::sandbox(Sandbox::probe()))),
        (
            "libpdfium".into(),
            Ok(document::find_library(&crate::start::program())
                .map_or_else(|| t!("error-no-pdfium"), |library| library.display().to_string())),
        ),
        (t!("doctor-default"), default_model(&settings)),
    ];
    findings.extend(settings.folders().map(|folder| shared_folder(&folder.path)));
    let providers = Providers::new(home, crate::start::program());
    let lists =
        settings.providers.iter().map(|(name, provider)| providers.clone().models(name.clone(), provider.clone()));
    for (name, models) in settings.providers.keys().zip(futures::future::join_all(lists).await) {
        findings.push((
            name.to_string(),
            models.map(|models| t!("model-count", count = models.len())).map_err(|error| error.worded()),
        ));
    }

    findings.extend(mcp_servers(home).await);
    for (subject, finding) in &findings {
        let (Ok(text) | Err(text)) = finding;
        output::line(format!(
            "{} {subject}: {}",
            if finding.is_ok() { '✓' } else { '✗' },
            text.replace('\n', "\n    ")
        ))?;
    }
    if findings.iter().all(|(_, finding)| finding.is_ok()) { Ok(()) } else { Err(Failure(String::new())) }
}

async fn mcp_servers(home: &Home) -> Vec<Finding> {
    let servers = mcp::Servers::new(home);
    servers.tools().await;
    let overview = servers.overview().await;
    servers.shut_down().await;
    let finding = |server: mcp::Overview| match server.status {
        mcp::Status::Failed(error) => (server.name.to_string(), Err(error.worded())),
        _ => (server.name.to_string(), Ok(t!("server-running", count = server.tools.len()))),
    };
    match overview {
        Ok(servers) => servers.into_iter().filter(|server| server.enabled).map(finding).collect(),
        Err(error) => vec![("mcp.json".into(), Err(error.worded()))],
    }
}

fn shared_folder(path: &Path) -> Finding {
    let shown = path.display().to_string();
    let is_usable = path.is_absolute() && path.is_dir();
    (t!("doctor-folder"), if is_usable { Ok(shown) } else { Err(t!("error-no-folder", path = shown)) })
}

fn default_model(settings: &Settings) -> Result<String, String> {
    match settings.default_provider().filter(|name| !settings.providers.contains_key(name)) {
        Some(unknown) => Err(engine::Error::UnknownProvider(unknown.clone()).worded()),
        None => Ok(settings.default_model().map_or_else(|| t!("doctor-none"), |model| model.to_string())),
    }
}

fn chats(home: &Home) -> Result<String, String> {
    let health = crate::start::open_store(home).and_then(|store| store.health()).map_err(|error| error.worded())?;
    let path = home.store().display().to_string();
    if health.is_sound() {
        Ok(t!("doctor-chat-count", count = health.chats, path = path))
    } else {
        Err(format!("{}\n{}", t!("doctor-damaged", path = path), health.worded()).trim_end().into())
    }
}

fn llama_server(home: &Home, settings: &Settings) -> Finding {
    let managed = settings.providers.values().find(|provider| provider.is_managed());
    let finding = match llama::locate(home, managed.and_then(|provider| provider.llama_server.as_deref()))
        .filter(|path| path.is_file())
    {
        Some(path) => match llama::device(&path) {
            Some(device) => Ok(format!("{} · {}", path.display(), device.worded())),
            None => Ok(path.display().to_string()),
        },
        None if managed.is_some() => Err(llama::Error::NotInstalled.worded()),
        None => Ok(t!("doctor-not-needed")),
    };
    ("llama-server".into(), finding)
}
