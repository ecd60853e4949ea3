//! A home of its own, with settings that name a scripted provider, and the built program in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use serde_json::{Value, json};
use waggle_core::Home;
use waggle_core::chat::{Chat, Id};
use waggle_core::path::Real;
use waggle_core::shell::Sandbox;

use super::{Provider, Reply};
use jiff::civil::Date;
use std::sync::{Arc, Mutex};
use waggle_core::Clock;
use waggle_core::clock::days_after;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_waggle");
pub(crate) const KEY: &str = "sk-test-51c9a3f7";

pub(crate) struct Site {
    pub provider: Provider,
    /// For the command line. By default it is the best one.
    pub sandbox: Option<Sandbox>,
    root: tempfile::TempDir,
    today: Arc<Mutex<Date>>,
}

/// What one `waggle ask --json` printed.
#[derive(Debug)]
pub(crate) struct Turn {
    pub lines: Vec<Value>,
    pub succeeded: bool,
}

impl Site {
    pub(crate) fn new(script: impl IntoIterator<Item = Reply>) -> Self {
        let site = Self::empty(script);
        site.configure("");
        site
    }

    pub(crate) fn empty(script: impl IntoIterator<Item = Reply>) -> Self {
        let site = Self {
            provider: Provider::start(script),
            sandbox: None,
            // On macOS the way there leads through a link.
            root: tempfile::tempdir_in(env::temp_dir().real().unwrap()).unwrap(),
            today: Arc::new(Mutex::new(Clock::system().today())),
        };
        site.home().create().unwrap();
        site
    }

    /// `more` goes on in the provider's table.
    pub(crate) fn configure(&self, more: &str) {
        self.write_settings(&format!(
            "provider = \"main\"\nmodel = \"m\"\nmodel_titles = false\n[providers.main]\nurl = \"{}\"\n{more}\n",
            self.provider.url
        ));
    }

    /// Shares a folder that holds `a.txt`, and returns that file.
    pub(crate) fn share(&self, text: &str) -> PathBuf {
        fs::create_dir_all(self.path("notes")).unwrap();
        fs::write(self.path("notes/a.txt"), text).unwrap();
        self.write_settings(&format!("shared_folders = [{:?}]\n{}", self.path("notes"), self.settings()));
        self.path("notes/a.txt")
    }

    /// Makes a project with a folder of these files, and returns that folder.
    pub(crate) fn project(&self, name: &str, more: &str, files: &[(&str, &str)]) -> PathBuf {
        let folder = self.path(&format!("documents of {name}"));
        fs::create_dir_all(&folder).and(fs::create_dir_all(self.home().projects())).unwrap();
        for (path, text) in files.iter().map(|(name, text)| (folder.join(name), text)) {
            fs::create_dir_all(path.parent().unwrap()).and(fs::write(path, text)).unwrap();
        }
        fs::write(self.home().projects().join(format!("{name}.toml")), format!("folders = [{folder:?}]\n{more}"))
            .unwrap();
        folder
    }

    /// Turns search by meaning on, with a model to which the words of each group mean the same.
    pub(crate) fn understand(&self, groups: &[&str]) {
        super::encoder::write(&self.path("model"), groups, 0).unwrap();
        self.write_settings(&format!("{}[search]\nmodel = {:?}\n", self.settings(), self.path("model")));
    }

    /// For the window and the engine, but not the command line.
    pub(crate) fn clock(&self) -> Clock {
        let today = self.today.clone();
        Clock::new(move || *today.lock().unwrap())
    }

    pub(crate) fn pass_days(&self, days: i64) {
        let mut today = self.today.lock().unwrap();
        *today = days_after(*today, days);
    }

    pub(crate) fn write_settings(&self, text: &str) {
        waggle_core::file::write_atomically(&self.home().settings(), text.as_bytes()).unwrap();
    }

    pub(crate) fn settings(&self) -> String {
        fs::read_to_string(self.home().settings()).unwrap_or_default()
    }

    pub(crate) fn home(&self) -> Home {
        Home::at(self.path("home"))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    pub(crate) fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(words).current_dir(self.root.path()).stdin(Stdio::null());
        command
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .env("HOME", self.root.path())
            .env("LANG", "C.UTF-8");
        // Windows opens no socket without it.
        command.envs(env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        command.env("WAGGLE_HOME", self.home().data()).env("TEST_KEY", KEY);
        command.envs(self.sandbox.map(|sandbox| ("WAGGLE_SANDBOX", sandbox.name())));
        // So that a command finds the toolchain, whose usual place is the real home folder.
        let real_home = env::home_dir().unwrap_or_default();
        for (variable, usual) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
            command.env(variable, env::var_os(variable).map_or_else(|| real_home.join(usual), PathBuf::from));
        }
        command
    }

    pub(crate) fn run(&self, words: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.command(words).output().unwrap();
        assert!(status.success(), "{words:?}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Returns what it complained of.
    pub(crate) fn fail(&self, words: &[&str]) -> String {
        let Output { status, stderr, .. } = self.command(words).output().unwrap();
        assert_eq!(status.code(), Some(1), "{words:?}");
        String::from_utf8(stderr).unwrap()
    }

    pub(crate) fn ask(&self, words: &[&str]) -> Turn {
        let output = self.command(&[&["ask", "--json"], words].concat()).output().unwrap();
        let lines =
            String::from_utf8(output.stdout).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        Turn { lines, succeeded: output.status.success() }
    }

    /// Has the model run a command in a new chat. Returns the chat and the result.
    #[cfg(unix)]
    pub(crate) fn run_script(&self, command: &str) -> (String, Value) {
        self.provider.script([Reply::call("run_script", json!({ "command": command })), Reply::say("Done.")]);
        let turn = self.ask(&["Go."]);
        (turn.chat().to_owned(), turn.of("tool_result")[0].clone())
    }

    /// As the user, in the shared folder.
    #[cfg(unix)]
    pub(crate) fn shell(&self, script: &str) -> String {
        let output = Command::new("sh").args(["-ec", script]).current_dir(self.path("notes")).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub(crate) fn export(&self, chat: &str, file: &str) -> String {
        self.run(&["export", chat, file]);
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Imports messages that alternate between the user and the model.
    pub(crate) fn load(&self, title: &str, texts: &[impl AsRef<str>]) -> Id<Chat> {
        let message = |(index, text): (usize, &str)| json!({ "uuid": format!("{title}{index}"), "sender": (["human", "assistant"][index % 2]), "text": text });
        let messages: Vec<Value> = texts.iter().map(AsRef::as_ref).enumerate().map(message).collect();
        fs::write(
            self.path("conversations.json"),
            json!([{ "uuid": title, "name": title, "chat_messages": messages }]).to_string(),
        )
        .unwrap();
        self.run(&["import", "conversations.json"]);
        self.run(&["chats"]).lines().find_map(|line| line.strip_suffix(title)?.trim().parse().ok()).unwrap()
    }

    pub(crate) fn any_file_holds(&self, text: &str) -> bool {
        fn holds(path: &Path, text: &str) -> bool {
            match fs::read_dir(path) {
                Ok(mut entries) => entries.any(|entry| holds(&entry.unwrap().path(), text)),
                Err(_) => fs::read(path).unwrap().windows(text.len()).any(|window| window == text.as_bytes()),
            }
        }
        holds(self.home().data(), text)
    }
}

impl Turn {
    pub(crate) fn chat(&self) -> &str {
        self.lines[0]["id"].as_str().unwrap()
    }

    pub(crate) fn of(&self, kind: &str) -> Vec<&Value> {
        self.lines.iter().filter(|line| line["type"] == kind).collect()
    }

    pub(crate) fn joined(&self, kind: &str) -> String {
        self.of(kind).iter().filter_map(|line| line["text"].as_str()).collect()
    }

    pub(crate) fn notices(&self) -> Vec<&str> {
        self.of("notice").iter().filter_map(|line| line["kind"].as_str()).collect()
    }
}
