//! The contents of `settings.toml`. Every key is optional, and unknown keys are left alone.

mod appearance;
mod file;
mod speech;
mod web;

pub use crate::base::language::Language;
pub use appearance::{Appearance, SendKey, Theme, Zoom};
pub(crate) use file::load_any;
pub use file::{Error, load, save};
pub use speech::{Patience, Speech, Speed};
pub use web::{SearchService, Web};

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::home::Home;
use crate::chat::Confinement;
use crate::chat::provider::{self, Kind, ModelRef};
use crate::host::scope::{Access, Scope, SharedFolder};
use crate::model::provider::Stated;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// For new chats, with `model`.
    pub provider: Option<provider::Name>,
    pub model: Option<String>,
    /// `None` is the system's.
    pub language: Option<Language>,
    /// Whether the window has a chat's model propose its title.
    pub model_titles: bool,
    pub shared_folders: Vec<PathBuf>,
    pub read_only_folders: Vec<PathBuf>,
    /// Standing instructions for every chat.
    pub rules: String,
    pub providers: BTreeMap<provider::Name, Provider>,
    pub parameters: Parameters,
    pub tools: Tools,
    pub appearance: Appearance,
    pub speech: Speech,
    pub skills: Choices,
    /// The folders whose `AGENTS.md` is read as rules.
    pub folder_rules: Choices,
    pub data: Data,
    pub web: Web,
    pub search: Search,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    /// Each is a repository on the hub, or a folder.
    pub model: Option<String>,
    pub reranker: Option<String>,
    /// The window has offered to download a model, and got an answer.
    pub was_offered: bool,
}

impl Search {
    /// The one that embeds, and then the reranker, which counts only beside it.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        [&self.model, &self.reranker].into_iter().map_while(|name| name.as_deref().filter(|it| !it.trim().is_empty()))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provider {
    pub kind: Kind,
    pub url: Option<String>,
    /// The variable that holds the key, instead of the keyring.
    pub key_env: Option<String>,
    pub context_window: Option<u32>,
    /// `llama` only: run llama-server on the models of `gguf_folders` and the downloaded ones, and ignore `url`.
    pub auto_start: bool,
    pub gguf_folders: Vec<PathBuf>,
    pub llama_server: Option<PathBuf>,
    pub favorites: Vec<String>,
    /// The user's corrections, by model.
    pub models: BTreeMap<String, Stated>,
    /// Tool names, by model.
    pub disabled_tools: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Parameters {
    pub max_output_tokens: Option<u32>,
    pub temperature: Option<f64>,
    /// 0 is no limit.
    pub max_tool_rounds: u32,
    /// Failures of one tool in a row. 0 is never.
    pub tool_failure_reminder: u32,
    /// Replace old tool results with their handles before summarizing.
    pub prune_tool_results: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tools {
    pub sandbox: Confinement,
    /// Without asking.
    pub can_delete: bool,
    /// The screen, without asking.
    pub can_capture: bool,
    pub todo_reminder: bool,
    /// 0 is no limit.
    pub script_seconds: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Data {
    /// For all that serves Undo, and the automatic backups.
    pub disk_budget_mb: u32,
}

/// Of folders, or of what is in them. What lies in a shared folder may have come with someone else's project, so it is
/// off unless it is listed as enabled.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub enabled: Vec<PathBuf>,
    pub disabled: Vec<PathBuf>,
}

impl Settings {
    /// With no `provider` named, an only provider is meant.
    pub fn default_provider(&self) -> Option<&provider::Name> {
        self.provider.as_ref().or_else(|| self.providers.keys().next().filter(|_| self.providers.len() == 1))
    }

    /// The model of a new chat.
    pub fn default_model(&self) -> Option<ModelRef> {
        Some(ModelRef { provider: self.default_provider()?.clone(), model: self.model.clone()? })
    }

    pub fn folders(&self) -> impl Iterator<Item = SharedFolder> {
        let with = |access| {
            move |path: &PathBuf| SharedFolder { path: crate::base::file::typed_path(&path.to_string_lossy()), access }
        };
        self.shared_folders
            .iter()
            .map(with(Access::Writable))
            .chain(self.read_only_folders.iter().map(with(Access::ReadOnly)))
    }

    /// `None` stops sharing it.
    pub fn share(&mut self, folder: &Path, access: Option<Access>) {
        for (list, its_access) in
            [(&mut self.shared_folders, Access::Writable), (&mut self.read_only_folders, Access::ReadOnly)]
        {
            list.retain(|known| crate::base::file::typed_path(&known.to_string_lossy()) != folder);
            list.extend((access == Some(its_access)).then(|| folder.to_owned()));
        }
    }

    /// Blocks.
    pub fn scope(&self, home: &Home, working: Option<&Path>) -> Scope {
        Scope::new(home, self.folders(), working)
    }

    /// The variables that hold keys, beyond the providers' usual ones.
    pub(crate) fn key_variables(&self) -> Vec<String> {
        let named = self.providers.values().map(|provider| &provider.key_env).chain([&self.web.key_env]).flatten();
        named.cloned().chain(SearchService::ALL.map(SearchService::key_variable)).collect()
    }

    pub fn set_default_model(&mut self, model: ModelRef) {
        self.provider = Some(model.provider);
        self.model = Some(model.model);
    }

    /// Adds a provider under a name like `wanted` that is still free.
    pub fn add_provider(&mut self, wanted: &str, provider: Provider) -> provider::Name {
        // It may have been the default only for being alone.
        self.provider = self.default_provider().cloned();
        let mut name = provider::Name(wanted.to_owned());
        for number in 2.. {
            if !self.providers.contains_key(&name) {
                break;
            }
            name = provider::Name(format!("{wanted} {number}"));
        }
        self.providers.insert(name.clone(), provider);
        name
    }

    pub fn remove_provider(&mut self, name: &provider::Name) {
        if self.default_provider() == Some(name) {
            (self.provider, self.model) = (None, None);
        }
        self.providers.remove(name);
    }

    pub fn toggle_favorite(&mut self, model: ModelRef) {
        if let Some(provider) = self.providers.get_mut(&model.provider) {
            toggle(&mut provider.favorites, &model.model);
        }
    }

    pub fn disabled_tools(&self, model: &ModelRef) -> &[String] {
        self.providers
            .get(&model.provider)
            .and_then(|provider| provider.disabled_tools.get(&model.model))
            .map_or(&[], Vec::as_slice)
    }

    pub fn toggle_tool(&mut self, model: &ModelRef, tool: &str) {
        if let Some(Provider { disabled_tools, .. }) = self.providers.get_mut(&model.provider) {
            toggle(disabled_tools.entry(model.model.clone()).or_default(), tool);
            disabled_tools.retain(|_, tools| !tools.is_empty());
        }
    }

    /// Makes a downloaded model usable, and the default if there is none. Returns its provider.
    pub fn adopt_download(&mut self, model: &str) -> provider::Name {
        let provider = self.local_provider();
        if self.default_model().is_none() {
            self.set_default_model(ModelRef { provider: provider.clone(), model: model.to_owned() });
        }
        provider
    }

    /// Of a model that has been deleted.
    pub fn forget_model(&mut self, model: &ModelRef) {
        if self.default_model().as_ref() == Some(model) {
            self.model = None;
        }
        if let Some(provider) = self.providers.get_mut(&model.provider) {
            provider.favorites.retain(|favorite| *favorite != model.model);
        }
    }

    /// The provider that runs downloaded models, which is added if there is none.
    pub fn local_provider(&mut self) -> provider::Name {
        match self.providers.iter().find(|(_, provider)| provider.is_managed()) {
            Some((name, _)) => name.clone(),
            None => {
                self.add_provider("llama.cpp", Provider { kind: Kind::Llama, auto_start: true, ..Provider::default() })
            }
        }
    }
}

/// Takes the item out of the list, or else adds it.
pub fn toggle(list: &mut Vec<String>, item: &str) {
    match list.iter().position(|known| known == item) {
        Some(index) => drop(list.remove(index)),
        None => list.push(item.into()),
    }
}

impl Provider {
    /// Whether Waggle runs this server itself.
    pub fn is_managed(&self) -> bool {
        self.kind == Kind::Llama && self.auto_start
    }

    pub fn url(&self) -> &str {
        self.url.as_deref().unwrap_or(self.kind.default_url())
    }

    /// Its brand, or else its host.
    pub fn suggested_name(&self) -> String {
        let address = self.url().split_once("://").map_or(self.url(), |(_, rest)| rest);
        let authority = address.split(['/', '?']).next().and_then(|authority| authority.rsplit('@').next());
        self.kind.brand().or(authority).unwrap_or_default().to_owned()
    }

    /// The user's word on a model. A window set for the model wins over one set for the provider.
    pub fn overrides(&self, model: &str) -> Stated {
        let own = self.models.get(model).copied().unwrap_or_default();
        Stated { context_window: own.context_window.or(self.context_window), ..own }
    }

    /// Whether both would list the same models, given the same key.
    pub fn same_source(&self, other: &Self) -> bool {
        (self.kind, &self.url, &self.key_env, self.auto_start, &self.gguf_folders)
            == (other.kind, &other.url, &other.key_env, other.auto_start, &other.gguf_folders)
    }
}

impl Choices {
    /// `None` if the user has not said.
    pub fn get(&self, folder: &Path) -> Option<bool> {
        let lists = [(&self.disabled, false), (&self.enabled, true)];
        lists.into_iter().find(|(list, _)| list.iter().any(|known| known == folder)).map(|(_, is_on)| is_on)
    }

    pub fn set(&mut self, folder: &Path, is_on: bool) {
        self.enabled.retain(|known| known != folder);
        self.disabled.retain(|known| known != folder);
        if is_on { &mut self.enabled } else { &mut self.disabled }.push(folder.into());
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            provider: None,
            model: None,
            language: None,
            model_titles: true,
            shared_folders: Vec::new(),
            read_only_folders: Vec::new(),
            rules: String::new(),
            providers: BTreeMap::new(),
            parameters: Parameters::default(),
            tools: Tools::default(),
            appearance: Appearance::default(),
            speech: Speech::default(),
            skills: Choices::default(),
            folder_rules: Choices::default(),
            data: Data::default(),
            web: Web::default(),
            search: Search::default(),
        }
    }
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            max_output_tokens: None,
            temperature: None,
            max_tool_rounds: 25,
            tool_failure_reminder: 3,
            prune_tool_results: false,
        }
    }
}

impl Default for Tools {
    fn default() -> Self {
        Self {
            sandbox: Confinement::On,
            can_delete: false,
            can_capture: false,
            todo_reminder: true,
            script_seconds: 600,
        }
    }
}

impl Data {
    pub fn room_for_undo(self) -> u64 {
        u64::from(self.disk_budget_mb) * 700_000
    }

    pub fn room_for_backups(self) -> u64 {
        u64::from(self.disk_budget_mb) * 300_000
    }
}

impl Default for Data {
    fn default() -> Self {
        Self { disk_budget_mb: 10_000 }
    }
}
