//! Where Waggle keeps its files.

use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home {
    config: PathBuf,
    data: PathBuf,
}

impl Home {
    /// `WAGGLE_HOME`, else the platform's usual folders. `None` for an account that has no home folder.
    pub fn locate() -> Option<Self> {
        if let Some(folder) = std::env::var_os("WAGGLE_HOME").filter(|folder| !folder.is_empty()) {
            return std::path::absolute(folder).ok().map(Self::at);
        }
        let folders = directories::ProjectDirs::from("", "", "Waggle")?;
        Some(Self { config: folders.config_dir().into(), data: folders.data_local_dir().into() })
    }

    /// Settings and data together in one folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self { config: folder.clone(), data: folder }
    }

    /// Makes the data folder, which only the user can enter.
    pub fn create(&self) -> std::io::Result<()> {
        crate::base::file::create_private_folder(&self.logs())
    }

    pub(crate) fn config(&self) -> &Path {
        &self.config
    }

    pub fn data(&self) -> &Path {
        &self.data
    }

    pub fn settings(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    /// Used only where no system keyring runs.
    pub fn keys(&self) -> PathBuf {
        self.config.join("keys.json")
    }

    pub fn mcp(&self) -> PathBuf {
        self.config.join("mcp.json")
    }

    pub fn skills(&self) -> PathBuf {
        self.config.join("skills")
    }

    pub fn workflows(&self) -> PathBuf {
        self.config.join("workflows")
    }

    pub fn projects(&self) -> PathBuf {
        self.config.join("projects")
    }

    /// The index of the projects' documents.
    pub(crate) fn knowledge(&self) -> PathBuf {
        self.data.join("knowledge")
    }

    /// Downloaded models that search by meaning.
    pub(crate) fn search_models(&self) -> PathBuf {
        self.data.join("search")
    }

    pub fn store(&self) -> PathBuf {
        self.data.join("store")
    }

    /// Of the shared folders, from before the last command.
    pub fn copies(&self) -> PathBuf {
        self.data.join("copies")
    }

    pub fn logs(&self) -> PathBuf {
        self.data.join("logs")
    }

    /// Downloaded GGUF files.
    pub fn models(&self) -> PathBuf {
        self.data.join("models")
    }

    /// Downloaded Whisper models and voices.
    pub(crate) fn speech(&self) -> PathBuf {
        self.data.join("speech")
    }

    /// A downloaded llama.cpp, and the state of the server that Waggle runs.
    pub(crate) fn llama(&self) -> PathBuf {
        self.data.join("llama")
    }
}
