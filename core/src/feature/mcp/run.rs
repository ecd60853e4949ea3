//! One life of a server, from its start to its end. A task of its own sees it through, whoever waits for it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::connection::{Connection, Protocol, Service};
use super::entry::Launch;
use super::process::{Log, Process};
use super::{Error, Name, remote, unblocked};
use crate::base::home::Home;

/// How long the connection has to close in good order.
const FAREWELL: Duration = Duration::from_secs(1);
/// A server that takes longer is busy, not gone.
const PING_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) enum State {
    Starting,
    Running(Arc<Connection>),
    /// It never came to run.
    Failed(Error, Instant),
    Ended(Error),
}

#[derive(Clone)]
pub(crate) struct Run {
    pub launch: Launch,
    pub log: Log,
    state: watch::Sender<State>,
    stop: CancellationToken,
    gone: CancellationToken,
}

impl Run {
    /// Takes over from `previous`, once that has let go of its files and ports.
    pub(crate) fn start(
        name: &Name,
        launch: Launch,
        home: &Home,
        previous: Option<&Self>,
        limit: Duration,
        tasks: &TaskTracker,
    ) -> Self {
        let run = Self {
            launch,
            // It tells why the server had to be started again.
            log: previous.map(|previous| previous.log.clone()).unwrap_or_default(),
            state: watch::Sender::new(State::Starting),
            stop: CancellationToken::new(),
            gone: CancellationToken::new(),
        };
        let previous = previous.inspect(|previous| previous.end(Error::Ended)).map(|previous| previous.gone.clone());
        tasks.spawn(run.clone().live(name.clone(), home.clone(), previous, limit));
        run
    }

    pub(crate) fn state(&self) -> State {
        self.state.borrow().clone()
    }

    /// Waits for the start to succeed or fail.
    pub(crate) async fn connection(&self) -> Result<Arc<Connection>, Error> {
        let mut states = self.state.subscribe();
        match states.wait_for(|state| !matches!(state, State::Starting)).await.as_deref() {
            Ok(State::Running(connection)) => Ok(Arc::clone(connection)),
            Ok(State::Failed(error, _) | State::Ended(error)) => Err(error.clone()),
            Ok(State::Starting) | Err(_) => Err(Error::Ended),
        }
    }

    /// The first reason stands.
    pub(crate) fn end(&self, reason: Error) {
        self.state.send_modify(|state| match state {
            State::Starting => *state = State::Failed(reason, Instant::now()),
            State::Running(_) => *state = State::Ended(reason),
            State::Failed(..) | State::Ended(_) => {}
        });
        self.stop.cancel();
    }

    /// Ends the run if a request's failure means that the server is lost. Returns the error to report.
    pub(crate) async fn after_failure(&self, connection: &Connection, error: Error) -> Error {
        let lost = match (&error, &self.launch) {
            (Error::Answer(_), Launch::Program(_)) => None,
            // A broken stream, and a session that the server has forgotten, look like any other answer.
            (Error::Answer(_), Launch::Remote(_)) => {
                timeout(PING_LIMIT, connection.ping()).await.ok().and_then(Result::err)
            }
            _ => Some(error.clone()),
        };
        lost.inspect(|reason| self.end(reason.clone())).unwrap_or(error)
    }

    async fn live(self, name: Name, home: Home, previous: Option<CancellationToken>, limit: Duration) {
        let _at_end = self.gone.clone().drop_guard();
        if let Some(previous) = previous {
            previous.cancelled().await;
        }
        let mut process = None;
        match self.stop.run_until_cancelled(timeout(limit, self.connect(name, home, &mut process))).await {
            Some(Ok(Ok((service, connection)))) => self.serve(service, connection).await,
            Some(Ok(Err(error))) => self.end(error),
            Some(Err(_)) => self.end(Error::TimedOut),
            None => {}
        }
        if let Some(process) = process {
            process.end().await;
        }
    }

    /// The older protocol comes first. Most servers speak it, and some of them die of, or sit out, the newer one's probe.
    async fn connect(
        &self,
        name: Name,
        home: Home,
        process: &mut Option<Process>,
    ) -> Result<(Service, Connection), Error> {
        let (written, place) = (self.launch.clone(), home.clone());
        let launch = unblocked(move || written.filled(&name, &place)).await?;
        match self.open(launch.clone(), &home, Protocol::Initialized, process).await {
            Err(refusal @ Error::Answer(_)) => {
                self.open(launch, &home, Protocol::Stateless, process).await.or(Err(refusal))
            }
            opened => opened,
        }
    }

    async fn open(
        &self,
        launch: Launch,
        home: &Home,
        protocol: Protocol,
        process: &mut Option<Process>,
    ) -> Result<(Service, Connection), Error> {
        match launch {
            Launch::Remote(remote) => remote::connect(remote, home, protocol).await,
            Launch::Program(program) => {
                if let Some(earlier) = process.take() {
                    earlier.end().await;
                }
                let (started, pipes) = Process::start(program, self.log.clone()).await?;
                *process = Some(started);
                Connection::open(pipes, protocol).await
            }
        }
    }

    async fn serve(&self, service: Service, connection: Connection) {
        self.state.send_modify(|state| {
            if matches!(state, State::Starting) {
                *state = State::Running(Arc::new(connection));
            }
        });
        let closer = service.cancellation_token();
        let mut closed = std::pin::pin!(service.waiting());
        if self.stop.run_until_cancelled(&mut closed).await.is_some() {
            self.end(Error::Ended);
        } else {
            closer.cancel();
            let _ = timeout(FAREWELL, closed).await;
        }
    }
}
