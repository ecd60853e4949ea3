//! What every feature may read.

use std::path::PathBuf;
use std::sync::Arc;

use iced::Task;
use waggle_core::chat::{Chat, Id, ProjectName};
use waggle_core::learning::Course;
use waggle_core::project::{Project, Saved};
use waggle_core::{Clock, Engine, Home, Settings, settings};

use super::catalog::Catalog;
use super::desktop::Desktop;
use super::display::Display;
use super::index::Index;
use super::voice::Voice;

pub(crate) struct Context {
    pub engine: Engine,
    pub home: Home,
    pub clock: Clock,
    pub desktop: Arc<dyn Desktop>,
    /// The Waggle executable.
    pub program: PathBuf,
    pub settings: Arc<Settings>,
    /// While there is one, `settings` are the last good ones and no change is saved.
    pub settings_error: Option<settings::Error>,
    pub catalog: Catalog,
    pub display: Display,
    pub voice: Voice,
    /// Of all learning chats.
    pub courses: Vec<Course>,
    pub projects: Vec<Saved>,
    pub index: Index,
}

impl Context {
    pub(crate) fn course(&self, chat: Id<Chat>) -> Option<&Course> {
        self.courses.iter().find(|course| course.chat == chat)
    }

    /// One that has no file is empty.
    pub(crate) fn project(&self, name: &ProjectName) -> Result<Project, settings::Error> {
        self.saved_project(name).map_or(Ok(Project::default()), |saved| saved.project.clone())
    }

    pub(crate) fn saved_project(&self, name: &ProjectName) -> Option<&Saved> {
        self.projects.iter().find(|saved| saved.name == *name)
    }

    pub(crate) fn due_today(&self) -> usize {
        self.courses.iter().map(Course::due_count).sum()
    }

    /// The names of the MCP servers' tools. This starts the servers.
    pub(crate) fn remote_tools(&self) -> Task<Vec<String>> {
        let servers = self.engine.servers().clone();
        Task::future(async move { servers.tools().await.into_iter().map(|tool| tool.name).collect() })
    }
}
