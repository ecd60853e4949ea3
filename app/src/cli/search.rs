//! `waggle search` and `waggle index`.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::ProgressStyle;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde_json::json;
use waggle_core::indexing::{Depth, Indexing, Progress, Shelves};
use waggle_core::search::{self, Filter, Models};
use waggle_core::settings::Search;
use waggle_core::{Home, Store, clock, meaning, project};

use super::{Failure, Outcome, output};
use crate::i18n::t;
use crate::start;
use crate::words::{self, Worded};

const MOST_HITS: usize = 20;
/// For the vectors of what is new.
const EMBEDDING_TIME: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    query: String,
    #[arg(long, value_name = "ID", help = t!("cli-search-chat"))]
    chat: Option<String>,
    #[arg(long, value_name = "NAME", help = t!("cli-search-project"))]
    project: Option<String>,
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = day, help = t!("cli-search-since"))]
    since: Option<Date>,
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = day, help = t!("cli-search-until"))]
    until: Option<Date>,
    #[arg(long, help = t!("cli-json"))]
    json: bool,
}

pub(crate) fn search(home: &Home, settings: &Search, arguments: &Arguments) -> Outcome {
    let store = start::open_store(home)?;
    let filter = Filter {
        chat: arguments.chat.as_deref().map(super::chat_id).transpose()?,
        project: arguments.project.as_deref().map(|name| project::find(home, &store, name)).transpose()?,
        since: arguments.since.map(midnight).transpose()?,
        before: arguments.until.map(|day| midnight(clock::days_after(day, 1))).transpose()?,
        ..Filter::default()
    };
    let models = meaning::load(home, settings).unwrap_or_else(|error| {
        output::remark(&format!("{}\n{}", error.worded(), t!("search-words-alone")));
        Models::default()
    });
    if models.embedder.is_some() {
        catch_up(home, &store, settings, &filter);
    }
    search::find(&store, &arguments.query, &filter, &models, MOST_HITS)?.iter().try_for_each(|hit| {
        let file = hit.attachment.as_ref().map(|passage| words::file_and_spot(&passage.file, passage.spot));
        if arguments.json {
            let mut line = json!({ "chat": hit.chat, "index": hit.index, "snippet": hit.snippet });
            file.into_iter().for_each(|file| line["attachment"] = file.into());
            output::line(line)
        } else {
            let file = file.map(|file| format!("{file}: ")).unwrap_or_default();
            output::line(format!("{}  {:>4}  {file}{}", hit.chat, hit.index, hit.snippet))
        }
    })
}

pub(crate) fn index(home: &Home, settings: &Search) -> Outcome {
    let (store, program) = (start::open_store(home)?, start::program());
    let bar = output::progress_bar();
    bar.set_style(ProgressStyle::with_template("{msg} {wide_bar}").unwrap_or_else(|_| ProgressStyle::default_bar()));
    let go_on = |progress: Progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
        bar.set_message(progress.worded());
        true
    };
    let indexing = Indexing { home, store: &store, settings, program: &program, go_on: &go_on };
    let shelves = indexing.documents(Depth::Retries);
    // Any search brings the words of all chats up to date.
    let words = search::find(&store, "", &Filter::default(), &Models::default(), 0);
    bar.finish_and_clear();
    let (shelves, _) = (shelves?, words?);
    for (name, survey) in shelves.surveys() {
        output::line(format!("{name}: {}", t!("documents-indexed", count = survey.documents)))?;
        words::gaps(&survey, usize::MAX).iter().try_for_each(|gap| output::line(format!("  {gap}")))?;
    }

    let download = output::progress_bar();
    let downloaded = super::block_on(async { Ok(meaning::get(home, settings, output::showing_on(&download)).await?) });
    download.finish_and_clear();
    downloaded?;
    bar.reset();
    let embedded = indexing.vectors(&shelves, Some(&Filter::default()));
    bar.finish_and_clear();
    embedded?;
    let broken = project::all(home).into_iter().filter_map(|saved| saved.project.err());
    let faults = Vec::from_iter(broken.map(|error| project::Error::File(error).worded()));
    if faults.is_empty() { output::line(t!("index-complete")) } else { Err(Failure(faults.join("\n"))) }
}

fn catch_up(home: &Home, store: &Store, settings: &Search, filter: &Filter) {
    let (end, last) = (Instant::now() + EMBEDDING_TIME, Mutex::new(None::<Progress>));
    let go_on = |progress| {
        *last.lock().unwrap_or_else(PoisonError::into_inner) = Some(progress);
        Instant::now() < end
    };
    let indexing = Indexing { home, store, settings, program: &start::program(), go_on: &go_on };
    let is_done = indexing.vectors(&Shelves::default(), Some(filter)).is_ok();
    if !is_done || last.into_inner().is_ok_and(|last| last.is_some_and(|last| last.done < last.total)) {
        output::remark(&t!("search-incomplete"));
    }
}

fn midnight(day: Date) -> Outcome<Timestamp> {
    day.to_zoned_datetime(TimeZone::system()).map(|zoned| zoned.timestamp()).map_err(|error| Failure(error.to_string()))
}

fn day(text: &str) -> Result<Date, String> {
    clock::typed_date(text).ok_or_else(|| t!("error-date"))
}
