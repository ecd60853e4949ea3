//! The one llama-server that all of Waggle's processes share, as those processes see it.

#[cfg(test)]
#[cfg(unix)]
pub(crate) mod tests;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use url::Url;
use uuid::Uuid;

use super::shared::{Lock, Order, Setup, Shared};
use super::{Device, Error, LocalModel, device, keeper, prefix};
use crate::base::home::Home;
use crate::base::keys::Key;
use crate::base::{blocking, file, http};
use crate::model::provider::Endpoint;
use crate::model::provider::request::Request;
use crate::model::provider::slots::Slots;

const POLL_INTERVAL: Duration = Duration::from_millis(20);
const HEALTH_TIMEOUT: Duration = Duration::from_secs(2);
/// A request fails a moment before the keeper has seen the server end.
const CRASH_GRACE: Duration = Duration::from_secs(3);
const LOG_END_BYTES: u64 = 4096;
const LOG_END_LINES: usize = 12;

/// Keeps the server loaded from its first lease until the last clone and the last lease are gone.
#[derive(Debug, Clone)]
pub(crate) struct Server(Arc<User>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Launch {
    pub program: PathBuf,
    /// For when `program` fails on the GPU. It may be the same.
    pub cpu_program: PathBuf,
    pub model: LocalModel,
    /// See [`LocalModel::context_window`].
    pub context_window: Option<u32>,
}

/// The use of a loaded model. No other model is loaded while it lasts, so it should last no longer than the requests.
#[derive(Debug)]
pub(crate) struct Lease {
    /// Without `/v1`.
    pub url: String,
    pub key: Key,
    client: reqwest::Client,
    run: Arc<Run>,
    _leases: File,
}

/// The model that the server has, or is loading.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Loaded {
    pub model: PathBuf,
    pub device: Device,
}

#[derive(Debug)]
struct User {
    shared: Shared,
    keeper: PathBuf,
    users: OnceLock<File>,
}

/// The run of the server that a lease is on. A later run has another key and another log.
#[derive(Debug)]
struct Run {
    user: Arc<User>,
    setup: Setup,
    key: Key,
    log: Mutex<File>,
}

impl Server {
    /// `keeper` is Waggle's executable. Nothing is started or written before the first lease.
    pub(crate) fn new(home: &Home, keeper: PathBuf) -> Self {
        Self(Arc::new(User { shared: Shared::new(home.llama()), keeper, users: OnceLock::new() }))
    }

    /// Waits until the model is loaded, and calls `loading` once if it is not yet. Dropping the future leaves a load
    /// running, for the next lease to use or to replace.
    pub(crate) async fn lease(&self, launch: Launch, loading: impl Fn() + Send) -> Result<Lease, Error> {
        let (cpu_program, mut loading) = (launch.cpu_program.clone(), Some(loading));
        let setup = blocking(move || launch.into_setup()).await;
        let first = self.lease_on(&setup, None, &mut loading).await;
        let Err(Error::FailedToLoad { log }) = &first else { return first };
        let program = setup.program.clone();
        if cpu_program == program && !matches!(blocking(move || device(&program)).await, Some(Device::Gpu { .. })) {
            return first;
        }
        tracing::warn!("llama-server failed on the GPU, so it runs on the CPU:\n{log}");
        self.lease_on(&setup, Some(cpu_program), &mut loading).await
    }

    /// Blocks.
    pub(crate) fn loaded(&self) -> Option<Loaded> {
        let order = self.0.shared.order().ok()??;
        if !self.0.shared.has_keeper().ok()? {
            return None;
        }
        let device = if order.cpu_program.is_some() { None } else { device(&order.setup.program) };
        Some(Loaded { model: order.setup.model, device: device.unwrap_or(Device::Cpu) })
    }

    /// Ends the server if it has this model. Blocks until its memory is free.
    pub(crate) fn unload(&self, model: &Path) -> Result<(), Error> {
        let shared = &self.0.shared;
        let unload = || {
            file::create_private_folder(shared.folder())?;
            let _decision = shared.wait_for(Lock::Decision)?;
            if shared.order()?.is_none_or(|order| order.setup.model != model) {
                return Ok(true);
            }
            let Some(_leases) = shared.try_exclusive(Lock::Leases)? else { return Ok(false) };
            shared.withdraw()?;
            shared.wait_for(Lock::Keeper).map(|_| true)
        };
        if unload().map_err(|error| self.failed(&error))? { Ok(()) } else { Err(Error::InUse) }
    }

    /// Before the model is deleted. Blocks.
    pub(crate) fn forget(&self, model: &Path) -> Result<(), Error> {
        self.unload(model)?;
        prefix::forget(&self.0.shared, model).map_err(|error| self.failed(&error))
    }

    async fn lease_on(
        &self,
        setup: &Setup,
        cpu_program: Option<PathBuf>,
        loading: &mut Option<impl Fn() + Send>,
    ) -> Result<Lease, Error> {
        let mut pause = move || {
            if let Some(loading) = loading.take() {
                loading();
            }
            sleep(POLL_INTERVAL)
        };
        let lease = loop {
            let (user, setup, cpu_program) = (self.0.clone(), setup.clone(), cpu_program.clone());
            match blocking(move || user.try_lease(setup, cpu_program)).await.map_err(|error| self.failed(&error))? {
                Some(lease) => break lease,
                None => pause().await,
            }
        };
        while !lease.is_healthy().await {
            if let Some(log) = lease.last_words().await.map_err(|error| self.failed(&error))? {
                return Err(Error::FailedToLoad { log });
            }
            pause().await;
        }
        Ok(lease)
    }

    fn failed(&self, error: &io::Error) -> Error {
        Error::File { path: self.0.shared.folder().into(), cause: error.to_string() }
    }
}

impl Launch {
    fn into_setup(self) -> Setup {
        let context_window = self.model.context_window(self.context_window);
        Setup { program: self.program, model: self.model.path, mmproj: self.model.mmproj, context_window }
    }
}

impl User {
    /// `None` while another server is in the way.
    fn try_lease(self: Arc<Self>, setup: Setup, cpu_program: Option<PathBuf>) -> io::Result<Option<Lease>> {
        let shared = &self.shared;
        file::create_private_folder(shared.folder())?;
        let _decision = shared.wait_for(Lock::Decision)?;
        // First of all, so that a keeper seen below does not end for want of users.
        let Some(users) = shared.try_shared(Lock::Users)? else { return Ok(None) };
        self.users.get_or_init(|| users);

        let order = if shared.has_keeper()? {
            let Some(order) = shared.order()?.filter(|order| order.setup == setup) else {
                if shared.try_exclusive(Lock::Leases)?.is_some() {
                    shared.withdraw()?;
                }
                return Ok(None);
            };
            order
        } else {
            let order = Order { setup, port: free_port()?, key: Uuid::new_v4().simple().to_string(), cpu_program };
            tracing::info!(model = %order.setup.model.display(), order.port, "starting llama-server");
            keeper::start(&self.keeper, shared, &order)?;
            order
        };
        let Some(leases) = shared.try_shared(Lock::Leases)? else { return Ok(None) };
        Lease::new(self.clone(), &order, leases).map(Some)
    }
}

impl Lease {
    fn new(user: Arc<User>, order: &Order, leases: File) -> io::Result<Self> {
        let url = format!("http://{}:{}", Ipv4Addr::LOCALHOST, order.port);
        let client = http::client_for(&Url::parse(&url).map_err(io::Error::other)?).timeout(HEALTH_TIMEOUT).build();
        let key = Key::new(&order.key).ok_or(io::ErrorKind::InvalidData)?;
        let log = Mutex::new(open_log(&user.shared.log())?);
        Ok(Self {
            url,
            key: key.clone(),
            client: client.map_err(io::Error::other)?,
            run: Arc::new(Run { user, setup: order.setup.clone(), key, log }),
            _leases: leases,
        })
    }

    /// Gets the server to where it has read all that this request has in common with other chats'. If that fails, the
    /// request is only slower.
    pub(crate) async fn read_prefix(&self, endpoint: &Endpoint, request: &Request, progress: impl Fn(u8)) {
        let Run { user, setup, .. } = &*self.run;
        if request.is_system_shared
            && let Err(error) = prefix::read(&user.shared, setup, Slots(endpoint), request, progress).await
        {
            tracing::warn!("the prefix was not kept: {error}");
        }
    }

    /// After a failed request: the crash that was behind it, if there was one. The next lease starts a new server.
    pub(crate) async fn crash(&self) -> Option<Error> {
        let deadline = Instant::now() + CRASH_GRACE;
        loop {
            if let Some(log) = self.last_words().await.ok()? {
                return Some(Error::Crashed { log });
            }
            if self.is_healthy().await || Instant::now() > deadline {
                return None;
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    async fn is_healthy(&self) -> bool {
        let request = self.client.get(format!("{}/health", self.url)).bearer_auth(self.key.expose());
        request.send().await.is_ok_and(|response| response.status().is_success())
    }

    /// The end of the server's log, once the server has ended.
    async fn last_words(&self) -> io::Result<Option<String>> {
        let run = self.run.clone();
        blocking(move || if run.is_alive()? { Ok(None) } else { run.log_end().map(Some) }).await
    }
}

impl Run {
    fn is_alive(&self) -> io::Result<bool> {
        let shared = &self.user.shared;
        Ok(shared.has_keeper()? && shared.order()?.is_some_and(|order| order.key == self.key.expose()))
    }

    fn log_end(&self) -> io::Result<String> {
        let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        let start = log.metadata()?.len().saturating_sub(LOG_END_BYTES);
        log.seek(SeekFrom::Start(start))?;
        let mut bytes = Vec::new();
        log.read_to_end(&mut bytes)?;
        // A log quotes model files, whose text must not steer a terminal.
        let text = String::from_utf8_lossy(&bytes).replace(|c: char| c.is_control() && c != '\n', "");
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        Ok(lines[lines.len().saturating_sub(LOG_END_LINES)..].join("\n"))
    }
}

/// Someone may have deleted the log of a running server.
fn open_log(path: &Path) -> io::Result<File> {
    File::options().create(true).append(true).read(true).open(path)
}

fn free_port() -> io::Result<u16> {
    Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port())
}
