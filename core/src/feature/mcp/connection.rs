//! The protocol, over either transport.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CancelledNotificationParam, ClientCapabilities, ClientConfig,
    ClientRequest, ErrorCode, Implementation, PingRequest, ProtocolVersion, RequestId, ServerResult,
    SubscriptionFilter,
};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, NotificationContext, PeerRequestOptions,
    RunningService,
};
use rmcp::transport::IntoTransport;
use rmcp::{ClientHandler, Peer, RoleClient, ServiceError};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::schema::{self, Adapted};
use super::{Called, Error, Name, Object, Tool, naming, remote, result};

const MOST_ROUNDS: u32 = 20;
const ROUND_PAUSE: Duration = Duration::from_millis(50);
const MOST_PAGES: usize = 100;
const LONGEST_DESCRIPTION: usize = 4096;
/// However much progress the server reports.
const LONGEST_CALL: Duration = Duration::from_secs(30 * 60);

/// The connection lasts as long as this does.
pub(crate) type Service = RunningService<RoleClient, Client>;

#[derive(Default)]
pub(crate) struct Client {
    /// How often the server has said that its tools have changed.
    changes: Arc<AtomicU64>,
}

impl ClientHandler for Client {
    fn get_info(&self) -> ClientConfig {
        let waggle = Implementation::new("Waggle", env!("CARGO_PKG_VERSION"));
        ClientConfig::new(ClientCapabilities::default(), waggle)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _context: NotificationContext<RoleClient>) {
        self.changes.fetch_add(1, Ordering::Relaxed);
    }
}

pub(crate) struct Connection {
    peer: Peer<RoleClient>,
    changes: Arc<AtomicU64>,
    /// In the stateless protocol, which tells of changes only to a client that asks.
    listener: Option<AbortOnDropHandle<()>>,
    list: watch::Sender<List>,
}

#[derive(Clone, Copy)]
pub(crate) enum Protocol {
    /// Up to 2025-11-25.
    Initialized,
    /// From 2026-07-28.
    Stateless,
}

#[derive(Default)]
struct List {
    /// The count of changes when it was asked for.
    as_of: Option<u64>,
    tools: Vec<Listed>,
}

struct Listed {
    name: String,
    description: String,
    arguments: Adapted,
}

impl Connection {
    pub(crate) async fn open<E, A>(
        transport: impl IntoTransport<RoleClient, E, A>,
        protocol: Protocol,
    ) -> Result<(Service, Self), Error>
    where
        E: std::error::Error + Send + Sync + 'static,
    {
        let lifecycle = match protocol {
            Protocol::Initialized => ClientLifecycleMode::Initialize,
            Protocol::Stateless => {
                ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] }
            }
        };
        let service = Client::default().serve_with_lifecycle(transport, lifecycle).await.map_err(start_failure)?;
        let changes = Arc::clone(&service.service().changes);
        let listener = match protocol {
            Protocol::Initialized => None,
            Protocol::Stateless => {
                Some(AbortOnDropHandle::new(tokio::spawn(listen(service.peer().clone(), changes.clone()))))
            }
        };
        let connection = Self { peer: service.peer().clone(), changes, listener, list: watch::Sender::default() };
        connection.refresh().await?;
        Ok((service, connection))
    }

    /// Asks for the tools, unless the list is up to date.
    pub(crate) async fn refresh(&self) -> Result<(), Error> {
        let as_of = Some(self.changes.load(Ordering::Relaxed));
        if self.list.borrow().as_of == as_of {
            return Ok(());
        }
        let offered = match self.peer.list_all_tools_with_max_pages(MOST_PAGES).await {
            Ok(list) => list.items,
            // It has only prompts or resources.
            Err(ServiceError::McpError(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => Vec::new(),
            Err(error) => return Err(failure(error)),
        };
        let mut seen = HashSet::new();
        let distinct = offered.into_iter().filter(|tool| seen.insert(tool.name.clone()));
        let mut tools: Vec<Listed> = distinct.map(Listed::from).collect();
        // The order is part of every request, and so of the provider's cache.
        tools.sort_by(|one, other| one.name.cmp(&other.name));
        self.list.send_replace(List { as_of, tools });
        Ok(())
    }

    pub(crate) fn tools(&self, server: &Name, always_allowed: &[String]) -> Vec<Tool> {
        let tool = |listed: &Listed| Tool {
            server: server.clone(),
            original: listed.name.clone(),
            name: naming::tool(server, &listed.name),
            description: listed.description.clone(),
            schema: listed.arguments.schema.clone(),
            always_allowed: always_allowed.contains(&listed.name),
        };
        self.list.borrow().tools.iter().map(tool).collect()
    }

    /// `patience` begins anew whenever the server reports progress.
    pub(crate) async fn call(&self, tool: &str, arguments: Object, patience: Duration) -> Result<Called, Error> {
        let mut parameters =
            CallToolRequestParams::new(tool.to_owned()).with_arguments(self.named_back(tool, arguments));
        for round in 0..MOST_ROUNDS {
            match self.send(parameters.clone(), patience).await? {
                ServerResult::CallToolResult(result) => return Ok(result::called(result)),
                ServerResult::EmptyResult(_) => return Ok(Called::default()),
                // We announce no way to give input, so a server may only ask to be called again.
                ServerResult::InputRequiredResult(asked)
                    if asked.input_requests.as_ref().is_none_or(|it| it.is_empty()) =>
                {
                    parameters.request_state = asked.request_state;
                    tokio::time::sleep(ROUND_PAUSE * round).await;
                }
                ServerResult::InputRequiredResult(_) => {
                    return Err(Error::Answer(
                        "it asks for input in the middle of a call, which is not supported".into(),
                    ));
                }
                _ => return Err(failure(ServiceError::UnexpectedResponse)),
            }
        }
        Err(Error::Answer(format!("it has no result after {MOST_ROUNDS} rounds")))
    }

    async fn send(&self, parameters: CallToolRequestParams, patience: Duration) -> Result<ServerResult, Error> {
        let request = ClientRequest::CallToolRequest(CallToolRequest::new(parameters));
        let options =
            PeerRequestOptions::with_timeout(patience).reset_timeout_on_progress().with_max_total_timeout(LONGEST_CALL);
        let sent = self.peer.send_cancellable_request(request, options).await.map_err(failure)?;
        let mut pending = Pending { peer: &self.peer, request: Some(sent.id.clone()) };
        let answer = sent.await_response().await;
        pending.request = None;
        answer.map_err(failure)
    }

    pub(crate) async fn ping(&self) -> Result<(), Error> {
        // The stateless protocol has neither a ping nor a session to lose.
        if self.listener.is_some() {
            return Ok(());
        }
        match self.peer.send_request(ClientRequest::PingRequest(PingRequest::default())).await {
            Err(ServiceError::McpError(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => Ok(()),
            answer => answer.map(drop).map_err(failure),
        }
    }

    fn named_back(&self, tool: &str, mut arguments: Object) -> Object {
        let list = self.list.borrow();
        for (ours, theirs) in list.tools.iter().filter(|it| it.name == tool).flat_map(|it| &it.arguments.renamed) {
            if let Some(value) = arguments.shift_remove(ours) {
                arguments.insert(theirs.clone(), value);
            }
        }
        arguments
    }
}

async fn listen(peer: Peer<RoleClient>, changes: Arc<AtomicU64>) {
    let Ok(mut subscription) = peer.listen(SubscriptionFilter::builder().tools_list_changed().build()).await else {
        return;
    };
    while let Ok(Some(_)) = subscription.next().await {
        peer.clear_response_cache().await;
        changes.fetch_add(1, Ordering::Relaxed);
    }
}

impl From<rmcp::model::Tool> for Listed {
    fn from(tool: rmcp::model::Tool) -> Self {
        let description = tool.description.as_deref().filter(|text| !text.trim().is_empty());
        let description = description.or(tool.title.as_deref()).unwrap_or(&tool.name);
        let description = description.chars().take(LONGEST_DESCRIPTION).collect();
        Self { name: tool.name.to_string(), description, arguments: schema::adapt(&tool.input_schema) }
    }
}

/// Tells the server when nobody waits for an answer any more.
struct Pending<'a> {
    peer: &'a Peer<RoleClient>,
    request: Option<RequestId>,
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        if let (Some(request), Ok(runtime)) = (self.request.take(), Handle::try_current()) {
            let peer = self.peer.clone();
            let cancelled = CancelledNotificationParam::new(Some(request), None);
            runtime.spawn(async move { peer.notify_cancelled(cancelled).await });
        }
    }
}

fn start_failure(error: ClientInitializeError) -> Error {
    match error {
        _ if error.is_authorization_required() || error.auth_challenge().is_some() => {
            unauthorized(error.auth_challenge())
        }
        ClientInitializeError::TransportError { error, .. } => remote::failure(&error).unwrap_or(Error::Ended),
        ClientInitializeError::ConnectionClosed(_) => Error::Ended,
        ClientInitializeError::JsonRpcError(error) => Error::Answer(error.message.into()),
        other => Error::Answer(other.to_string()),
    }
}

fn failure(error: ServiceError) -> Error {
    match error {
        _ if error.is_authorization_required() || error.auth_challenge().is_some() => {
            unauthorized(error.auth_challenge())
        }
        ServiceError::TransportSend(error) => remote::failure(&error).unwrap_or(Error::Ended),
        ServiceError::TransportClosed => Error::Ended,
        ServiceError::Timeout { .. } => Error::TimedOut,
        ServiceError::McpError(error) => Error::Answer(error.message.into()),
        ServiceError::ResponseTooLarge { max_line_length } => {
            Error::Answer(format!("the answer is larger than {max_line_length} bytes"))
        }
        other => Error::Answer(other.to_string()),
    }
}

fn unauthorized(challenge: Option<&str>) -> Error {
    Error::Unauthorized { challenge: challenge.filter(|challenge| !challenge.is_empty()).map(String::from) }
}
