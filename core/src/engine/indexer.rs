//! Keeps the search indexes up to date while the window is open, on threads of low priority.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::AbortOnDropHandle;

use super::{Context, Event};
use crate::base::{blocking, download};
use crate::chat::ProjectName;
use crate::feature::indexing::{self, Depth, Indexing};
use crate::feature::knowledge::Survey;
use crate::feature::{meaning, speech};
use crate::settings::Search;
use crate::store::search::Filter;
use crate::store::{Revision, Store};

/// The window opens undisturbed.
const FIRST_DELAY: Duration = Duration::from_secs(3);
/// How often it looks for changed files, and for what other processes have written.
const INTERVAL: Duration = Duration::from_secs(60);
const WHILE_BUSY: Duration = Duration::from_secs(2);
const BETWEEN_REPORTS: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, PartialEq)]
pub enum IndexEvent {
    Downloading(download::Progress),
    Working(indexing::Progress),
    Surveyed(Vec<(ProjectName, Survey)>),
    /// Until no answer and no voice needs the processor.
    Paused,
    Ended(Result<(), indexing::Error>),
}

pub(super) struct Indexer {
    settings: Search,
    wake: watch::Sender<()>,
    _stop: DropGuard,
    _task: AbortOnDropHandle<()>,
}

/// One go through all that has changed.
#[derive(Clone)]
struct Round {
    context: Context,
    stop: CancellationToken,
    depth: Depth,
    /// The store when its chats last had all their vectors.
    complete_at: Option<Revision>,
}

impl Indexer {
    /// Ends its work when it is dropped.
    pub(super) fn start(context: Context) -> Self {
        let (wake, woken) = watch::channel(());
        let (settings, stop) = (context.settings.search.clone(), CancellationToken::new());
        let round = Round { context, stop: stop.clone(), depth: Depth::Retries, complete_at: None };
        Self {
            settings,
            wake,
            _stop: stop.drop_guard(),
            _task: AbortOnDropHandle::new(tokio::spawn(run(round, woken))),
        }
    }

    pub(super) fn works_with(&self, settings: &Search) -> bool {
        self.settings.models().eq(settings.models())
    }

    pub(super) fn wake(&self) {
        self.wake.send_replace(());
    }
}

async fn run(mut round: Round, mut woken: watch::Receiver<()>) {
    let context = round.context.clone();
    let emit = |event| context.emit(Event::Index(event));
    let _ = tokio::time::timeout(FIRST_DELAY, woken.changed()).await;
    let events = context.clone();
    let report = move |progress| events.emit(Event::Index(IndexEvent::Downloading(progress)));
    // A download that fails is tried again only when the user asks, or at the next start.
    let downloaded = meaning::get(&context.home, &context.settings.search, report).await.map_err(Into::into);
    let mut told = None;
    loop {
        woken.mark_unchanged();
        let (next, ended) = blocking(move || round.go()).await;
        round = next;
        let (pause, event) = match ended {
            Ok(Outcome::Paused) => (WHILE_BUSY, IndexEvent::Paused),
            ended => (INTERVAL, IndexEvent::Ended(downloaded.clone().and(ended.map(drop)))),
        };
        if told.replace(event.clone()) != Some(IndexEvent::Paused) || event != IndexEvent::Paused {
            emit(event);
        }
        let _ = tokio::time::timeout(pause, woken.changed()).await;
    }
}

enum Outcome {
    Done,
    Paused,
}

impl Round {
    fn go(mut self) -> (Self, Result<Outcome, indexing::Error>) {
        let Context { home, settings, store, .. } = &self.context;
        let has_nothing =
            settings.search.models().next().is_none() && !home.projects().exists() && !home.knowledge().exists();
        let ended = if has_nothing {
            Ok(Outcome::Done)
        } else if is_processor_needed(store) {
            Ok(Outcome::Paused)
        } else {
            let lowly = rayon::ThreadPoolBuilder::new().start_handler(|_| {
                // It then works at the usual priority, and still gives way to answers and voices.
                let _ = thread_priority::set_current_thread_priority(thread_priority::ThreadPriority::Min);
            });
            lowly.build().map_or(Ok(Outcome::Paused), |threads| threads.install(|| self.index()))
        };
        (self, ended)
    }

    fn index(&mut self) -> Result<Outcome, indexing::Error> {
        let Context { home, store, settings, program, .. } = &self.context;
        let (is_paused, reported) = (Arc::new(AtomicBool::new(false)), Mutex::new(None::<Instant>));
        let go_on = |progress| {
            let mut reported = reported.lock().unwrap_or_else(PoisonError::into_inner);
            if !self.stop.is_cancelled() && reported.is_none_or(|at| at.elapsed() >= BETWEEN_REPORTS) {
                *reported = Some(Instant::now());
                is_paused.fetch_or(is_processor_needed(store), Ordering::Relaxed);
                self.context.emit(Event::Index(IndexEvent::Working(progress)));
            }
            !is_paused.load(Ordering::Relaxed) && !self.stop.is_cancelled()
        };
        let indexing = Indexing { home, store, settings: &settings.search, program, go_on: &go_on };
        let shelves = indexing.documents(std::mem::replace(&mut self.depth, Depth::Changes))?;
        self.context.emit(Event::Index(IndexEvent::Surveyed(shelves.surveys())));

        let (revision, all) = (Some(store.revision()?), Filter::default());
        if !is_paused.load(Ordering::Relaxed) {
            indexing.vectors(&shelves, (revision != self.complete_at).then_some(&all))?;
        }
        if is_paused.load(Ordering::Relaxed) {
            return Ok(Outcome::Paused);
        }
        self.complete_at = revision;
        Ok(Outcome::Done)
    }
}

fn is_processor_needed(store: &Store) -> bool {
    speech::is_live() || store.running_turns() > 0
}
