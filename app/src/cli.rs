//! The command line. With no command it opens the window.

mod ask;
mod chats;
mod data;
mod doctor;
mod manpage;
mod models;
mod output;
mod prompt;
mod run;
mod search;
mod sign_in;
mod undo;
#[cfg(any(windows, test))]
mod user_path;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use waggle_core::chat::{Chat, Id};
use waggle_core::reader;
use waggle_core::{Home, llama, settings, speech};

use crate::i18n::{self, t};
use crate::words::Worded;
use crate::{log, window};

#[derive(Parser)]
#[command(name = "waggle", version, about = t!("cli-about"), args_conflicts_with_subcommands = true)]
struct Arguments {
    #[arg(long, value_name = "ID", help = t!("cli-open-chat"))]
    chat: Option<String>,
    #[arg(long, help = t!("cli-voice"))]
    voice: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(about = t!("cli-ask"))]
    Ask(ask::Arguments),
    #[command(about = t!("cli-chats"))]
    Chats {
        #[arg(long, help = t!("cli-json"))]
        json: bool,
    },
    #[command(about = t!("cli-search"))]
    Search(search::Arguments),
    #[command(about = t!("cli-index"))]
    Index,
    #[command(about = t!("cli-import"))]
    Import {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    #[command(about = t!("cli-export"))]
    Export { id: String, file: PathBuf },
    #[command(about = t!("cli-undo"))]
    Undo(undo::Arguments),
    #[command(about = t!("cli-backup"))]
    Backup {
        #[arg(value_name = "FILE.zip")]
        file: PathBuf,
    },
    #[command(about = t!("cli-restore"))]
    Restore {
        file: PathBuf,
        #[arg(long, short, help = t!("cli-restore-yes"))]
        yes: bool,
    },
    #[command(about = t!("cli-salvage"))]
    Salvage,
    #[command(about = t!("cli-models"))]
    Models {
        #[command(subcommand)]
        command: Option<models::Command>,
    },
    #[command(about = t!("cli-transcribe"))]
    Transcribe { file: PathBuf },
    #[command(about = t!("cli-run"))]
    Run(run::Arguments),
    #[command(about = t!("cli-sign-in"))]
    SignIn { server: String },
    #[command(about = t!("cli-doctor"))]
    Doctor,
    #[command(about = t!("cli-completions"))]
    Completions { shell: clap_complete::Shell },
    #[command(about = t!("cli-manpage"))]
    Manpage,
}

/// Why a command failed, in the user's words. Empty if that has been said already.
struct Failure(String);

type Outcome<T = ()> = Result<T, Failure>;

pub fn main() -> ExitCode {
    let mut words = std::env::args_os().skip(1);
    let outcome = match words.next() {
        Some(word) if word == llama::KEEPER_COMMAND => return llama::keep(words),
        Some(word) if word == reader::COMMAND => return reader::serve(words),
        #[cfg(windows)]
        Some(word) if word == user_path::COMMAND => {
            user_path::run(words.next()).map_err(|error| Failure(error.to_string()))
        }
        _ => run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure(reason)) => {
            if !reason.is_empty() {
                output::remark(&reason);
            }
            ExitCode::FAILURE
        }
    }
}

fn run() -> Outcome {
    let home = Home::locate().ok_or_else(|| Failure(t!("error-no-home")))?;
    let settings = settings::load(&home.settings());
    i18n::select(settings.as_ref().ok().and_then(|settings| settings.language));
    let arguments = Arguments::parse();
    if !matches!(arguments.command, Some(Command::Completions { .. } | Command::Manpage)) {
        log::start(&home);
    }
    match arguments.command {
        Some(Command::Transcribe { file }) => output::line(speech::transcribe_file(&home, &settings?.speech, &file)?),
        Some(Command::Run(arguments)) => block_on(run::run(&home, settings?, arguments)),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "waggle", &mut script);
            output::print(&String::from_utf8_lossy(&script))
        }
        Some(Command::Manpage) => {
            manpage::write(Arguments::command(), &mut std::io::stdout()).map_err(|error| Failure(error.to_string()))
        }
        None => {
            let chat = arguments.chat.as_deref().map(chat_id).transpose()?;
            if arguments.voice && speech::handover::ask(&home, speech::handover::Request { chat }) {
                return Ok(());
            }
            window::run(home, settings, chat, arguments.voice).map_err(Failure)
        }
        Some(Command::Ask(arguments)) => block_on(ask::run(&home, settings, arguments)),
        Some(Command::Chats { json }) => chats::list(&home, json),
        Some(Command::Search(arguments)) => search::search(&home, &settings.unwrap_or_default().search, &arguments),
        Some(Command::Index) => search::index(&home, &settings?.search),
        Some(Command::Import { files }) => chats::import(&home, &files),
        Some(Command::Export { id, file }) => chats::export(&home, chat_id(&id)?, &file),
        Some(Command::Undo(arguments)) => block_on(undo::run(&home, settings?, arguments)),
        Some(Command::Backup { file }) => data::back_up(&home, &file),
        Some(Command::Restore { file, yes }) => data::restore(&home, &file, yes),
        Some(Command::Salvage) => data::salvage(&home),
        Some(Command::Models { command }) => block_on(models::run(&home, settings?, command)),
        Some(Command::SignIn { server }) => block_on(sign_in::run(&home, server.as_str().into())),
        Some(Command::Doctor) => block_on(doctor::run(&home, settings)),
    }
}

fn chat_id(text: &str) -> Outcome<Id<Chat>> {
    text.trim().parse().map_err(|_| Failure(t!("error-unknown-chat", id = text)))
}

fn block_on(work: impl Future<Output = Outcome>) -> Outcome {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| Failure(error.to_string()))?;
    let outcome = runtime.block_on(work);
    runtime.shutdown_background();
    outcome
}

impl<E: Worded> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.worded())
    }
}
