//! Keeps the running servers in step with `mcp.json`.

mod account;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde_json::{Map, Value};
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use super::entry::{Entry, Launch};
use super::run::{Run, State};
use super::{Called, Error, Name, Overview, Status, Tool, address, config, unblocked};
use crate::base::home::Home;

#[derive(Clone, Copy)]
struct Limits {
    /// For starting and listing the tools.
    start: Duration,
    /// For a call's answer, or its next report of progress.
    call: Duration,
    /// Before a server that did not start is tried again.
    rest: Duration,
}

const LIMITS: Limits =
    Limits { start: Duration::from_secs(30), call: Duration::from_secs(120), rest: Duration::from_secs(60) };

/// A handle. The servers end when the last one is dropped.
#[derive(Clone)]
pub struct Servers {
    home: Home,
    limits: Limits,
    slots: Arc<Mutex<Slots>>,
    tasks: TaskTracker,
}

type Slots = BTreeMap<Name, Slot>;

struct Slot {
    run: Run,
    attempt: Attempt,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Attempt {
    Awaited,
    /// After a failure. No turn waits for it.
    Background,
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.run.end(Error::Off);
    }
}

impl Servers {
    pub fn new(home: &Home) -> Self {
        Self { home: home.clone(), limits: LIMITS, slots: Arc::default(), tasks: TaskTracker::new() }
    }

    /// The tools of all enabled servers, by server and name. Starts those that do not run yet.
    pub async fn tools(&self) -> Vec<Tool> {
        let Ok((entries, mut slots)) = self.read().await else { return Vec::new() };
        let mut lists = Vec::new();
        for (name, entry) in &entries {
            if let Some(run) = entry.wanted().and_then(|launch| self.for_listing(&mut slots, name, launch)) {
                lists.push(self.list(run, name, entry));
            }
        }
        drop(slots);
        let mut seen = HashSet::new();
        join_all(lists).await.into_iter().flatten().filter(|tool| seen.insert(tool.name.clone())).collect()
    }

    /// Dropping the future cancels the call.
    pub(crate) async fn call(&self, tool: &Tool, arguments: Map<String, Value>) -> Result<Called, Error> {
        let (entries, mut slots) = self.read().await?;
        let launch = entries.get(&tool.server).filter(|entry| entry.enabled).ok_or(Error::Off)?.launch.clone()?;
        let run = match slots.get(&tool.server).map(|slot| &slot.run) {
            Some(run) if run.launch == launch && matches!(run.state(), State::Starting | State::Running(_)) => {
                run.clone()
            }
            _ => self.start(&mut slots, &tool.server, &launch, Attempt::Awaited),
        };
        drop(slots);
        let connection = run.connection().await?;
        match connection.call(&tool.original, arguments, self.limits.call).await {
            Ok(called) => Ok(called),
            Err(error) => Err(run.after_failure(&connection, error).await),
        }
    }

    /// Starts an enabled server anew, running or not, and returns once that has succeeded or failed.
    pub async fn restart(&self, name: &Name) {
        let Ok((entries, mut slots)) = self.read().await else { return };
        let Some(launch) = entries.get(name).and_then(Entry::wanted) else { return };
        let run = self.start(&mut slots, name, launch, Attempt::Awaited);
        drop(slots);
        // The overview has the outcome.
        let _ = run.connection().await;
    }

    /// Starts nothing, but ends the servers that have been removed or turned off.
    pub async fn overview(&self) -> Result<Vec<Overview>, Error> {
        let (entries, slots) = self.read().await?;
        Ok(entries.into_iter().map(|(name, entry)| overview(slots.get(&name), name, &entry)).collect())
    }

    /// Ends all servers, and waits until they are gone.
    pub async fn shut_down(&self) {
        let mut slots = self.slots.lock().await;
        slots.clear();
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// Reads the file, and ends what it no longer wants. The lock keeps an older reading from undoing a newer one.
    async fn read(&self) -> Result<(BTreeMap<Name, Entry>, MutexGuard<'_, Slots>), Error> {
        let mut slots = self.slots.lock().await;
        let file = self.home.mcp();
        let entries = unblocked(move || config::entries(&file)).await?;
        slots.retain(|name, _| entries.get(name).and_then(Entry::wanted).is_some());
        Ok((entries, slots))
    }

    fn start(&self, slots: &mut Slots, name: &Name, launch: &Launch, attempt: Attempt) -> Run {
        let run = Run::start(
            name,
            launch.clone(),
            &self.home,
            slots.get(name).map(|slot| &slot.run),
            self.limits.start,
            &self.tasks,
        );
        slots.insert(name.clone(), Slot { run: run.clone(), attempt });
        run
    }

    /// The run to take the tools from, unless it is not worth waiting for.
    fn for_listing(&self, slots: &mut Slots, name: &Name, launch: &Launch) -> Option<Run> {
        match slots.get(name).filter(|slot| slot.run.launch == *launch).map(|slot| (slot.run.state(), slot)) {
            None | Some((State::Ended(_), _)) => Some(self.start(slots, name, launch, Attempt::Awaited)),
            Some((State::Running(_), slot)) => Some(slot.run.clone()),
            Some((State::Starting, slot)) => (slot.attempt == Attempt::Awaited).then(|| slot.run.clone()),
            Some((State::Failed(_, since), _)) => {
                if since.elapsed() >= self.limits.rest {
                    self.start(slots, name, launch, Attempt::Background);
                }
                None
            }
        }
    }

    async fn list(&self, run: Run, name: &Name, entry: &Entry) -> Vec<Tool> {
        let Ok(connection) = run.connection().await else { return Vec::new() };
        // The last list still serves: a call would start the server again.
        if let Err(error) = timeout(self.limits.start, connection.refresh()).await.unwrap_or(Err(Error::TimedOut)) {
            run.after_failure(&connection, error).await;
        }
        connection.tools(name, &entry.always_allowed)
    }
}

impl fmt::Debug for Servers {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Servers").field("file", &self.home.mcp()).finish_non_exhaustive()
    }
}

fn overview(slot: Option<&Slot>, name: Name, entry: &Entry) -> Overview {
    let run = slot.map(|slot| &slot.run).filter(|run| Some(&run.launch) == entry.wanted());
    let (status, tools) = match (&entry.launch, run.map(Run::state)) {
        (Err(error), _) => (Status::Failed(error.clone()), Vec::new()),
        (_, None) => (Status::Stopped, Vec::new()),
        (_, Some(State::Starting)) => (Status::Starting, Vec::new()),
        (_, Some(State::Running(connection))) => (Status::Running, connection.tools(&name, &entry.always_allowed)),
        (_, Some(State::Failed(error, _) | State::Ended(error))) => (Status::Failed(error), Vec::new()),
    };
    let address = entry.launch.as_ref().map(address::shown).unwrap_or_default();
    let log = run.map(|run| run.log.text()).unwrap_or_default();
    Overview { name, address, enabled: entry.enabled, status, tools, log }
}

#[cfg(test)]
#[cfg(unix)]
mod tests;
