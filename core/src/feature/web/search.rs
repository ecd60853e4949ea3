//! The search services. Tavily and Exa answer a few searches without a key.

use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use url::Url;

use super::{Error, MAX_BYTES, in_time};
use crate::base::home::Home;
use crate::base::json::{self, Lenient};
use crate::base::keys::{self, Key, Keys};
use crate::base::{blocking, http};
use crate::feature::mcp;
use crate::media::table::on_one_line;
use crate::settings::{SearchService as Service, Web};

const HITS: usize = 8;
const EXCERPT_CHARS: usize = 600;
const TITLE_CHARS: usize = 200;
/// Brave takes no more.
const QUERY_WORDS: usize = 50;
const QUERY_CHARS: usize = 400;

#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    pub title: String,
    pub address: Url,
    pub excerpt: String,
}

/// `None` forgets it. Blocks.
pub fn save_key(home: &Home, service: Service, key: Option<&Key>) -> Result<(), keys::Error> {
    Keys::new(home).set(&key_name(service), key)
}

pub async fn search(home: &Home, settings: &Web, query: &str) -> Result<Vec<Hit>, Error> {
    let (service, keys, variable) =
        (settings.search.ok_or(Error::NotSetUp)?, Keys::new(home), settings.key_env.clone());
    let key = blocking(move || match variable {
        _ if service == Service::Searxng => Ok(None),
        Some(variable) => Key::from_variable(&variable).map(Some).ok_or(Error::NoKey),
        None => match keys.get(&key_name(service)) {
            Ok(saved) => Ok(saved.or_else(|| Key::from_variable(&service.key_variable()))),
            Err(error) => Err(Error::Keyring(error.0)),
        },
    });
    let query = shortened(&Vec::from_iter(query.split_whitespace().take(QUERY_WORDS)).join(" "), QUERY_CHARS);
    in_time(ask(service, settings.url.as_deref(), key.await?, &query)).await
}

pub(super) async fn ask(service: Service, url: Option<&str>, key: Option<Key>, query: &str) -> Result<Vec<Hit>, Error> {
    let address = address(service, url, key.is_some())?;
    if service == Service::Exa && key.is_none() {
        return exa_without_key(address, query).await;
    }
    let target = address.clone();
    // A redirect would take the key along.
    let redirects = if key.is_some() { Policy::none() } else { Policy::limited(3) };
    let client = blocking(move || http::client_for(&target).redirect(redirects).build()).await?;
    let response = request(service, &client, address, key.as_ref(), query)?.send().await?;
    let status = response.status();
    let body = http::body(response, MAX_BYTES).await?.ok_or(Error::TooLarge)?;
    let reply: Value = json::parse(&String::from_utf8_lossy(&body)).unwrap_or_default();
    let said = || {
        let places =
            [&reply["detail"]["error"], &reply["error"]["message"], &reply["error"]["detail"], &reply["error"]];
        let said = format!("{status}. {}", places.into_iter().find_map(Lenient::filled).unwrap_or_default());
        shortened(&key.as_ref().map_or(said.clone(), |key| said.replace(key.expose(), "…")), EXCERPT_CHARS)
    };
    match status.as_u16() {
        403 if service == Service::Searxng => Err(Error::NoJson),
        _ if status == 429 || !reply["error"]["retry_after_seconds"].is_null() => Err(Error::Limit(said())),
        401..=403 | 432 | 433 => Err(Error::Refused(said())),
        200 => hits(service, &reply),
        _ => Err(Error::Status(said())),
    }
}

fn address(service: Service, given: Option<&str>, has_key: bool) -> Result<Url, Error> {
    let (host, path) = match service {
        Service::Tavily => (Some("https://api.tavily.com"), "/search"),
        Service::Exa if has_key => (Some("https://api.exa.ai"), "/search"),
        Service::Exa => (Some("https://mcp.exa.ai"), "/mcp"),
        Service::Brave => (Some("https://api.search.brave.com"), "/res/v1/web/search"),
        Service::Ollama => (Some("https://ollama.com"), "/api/web_search"),
        Service::Searxng => (None, "/search"),
    };
    let base = given.map(str::trim).filter(|given| !given.is_empty()).or(host).ok_or(Error::NotSetUp)?;
    let whole = if base.contains("://") { base.to_owned() } else { format!("http://{base}") };
    let mut address = Url::parse(&whole).map_err(|_| Error::NotWeb(base.into()))?;
    address.set_path(&format!("{}{path}", address.path().trim_end_matches('/').trim_end_matches(path)));
    address.set_query(None);
    Ok(address)
}

fn request(
    service: Service,
    client: &Client,
    to: Url,
    key: Option<&Key>,
    query: &str,
) -> Result<RequestBuilder, Error> {
    let counted = json!({ "query": query, "max_results": HITS });
    Ok(match (service, key.map(Key::expose)) {
        (Service::Searxng, _) => client.get(to).query(&[("q", query), ("format", "json")]),
        (Service::Tavily, None) => client.post(to).header("X-Tavily-Access-Mode", "keyless").json(&counted),
        (Service::Tavily | Service::Ollama, Some(key)) => client.post(to).bearer_auth(key).json(&counted),
        (Service::Brave, Some(key)) => {
            let wanted = [("q", query), ("count", &HITS.to_string()), ("text_decorations", "false")];
            client.get(to).header("X-Subscription-Token", key).header("accept", "application/json").query(&wanted)
        }
        (Service::Exa, Some(key)) => {
            let contents = json!({ "text": { "maxCharacters": EXCERPT_CHARS } });
            client
                .post(to)
                .header("x-api-key", key)
                .json(&json!({ "query": query, "numResults": HITS, "contents": contents }))
        }
        (Service::Brave | Service::Ollama | Service::Exa, None) => return Err(Error::NoKey),
    })
}

fn hits(service: Service, reply: &Value) -> Result<Vec<Hit>, Error> {
    let results = match service {
        // It leaves `web` out when it has found nothing.
        Service::Brave if reply.is_object() => reply["web"]["results"].items(),
        _ if reply.get("results").is_some() => reply["results"].items(),
        _ => return Err(Error::NotASearch),
    };
    // Finding nothing is another thing than having been turned away by every engine.
    if let ([], [first, ..]) = (results, reply["unresponsive_engines"].items()) {
        return Err(Error::Refused(shortened(&format!("{}: {}", first[0].text(), first[1].text()), EXCERPT_CHARS)));
    }
    let read = |result: &Value| {
        let highlights = Vec::from_iter(result["highlights"].items().iter().map(Lenient::text)).join(" … ");
        let excerpt = ["content", "description", "text"].into_iter().find_map(|field| result[field].filled());
        hit(result["title"].text(), result["url"].text(), excerpt.unwrap_or(&highlights))
    };
    Ok(results.iter().filter_map(read).take(HITS).collect())
}

/// Its MCP server answers with one text.
async fn exa_without_key(address: Url, query: &str) -> Result<Vec<Hit>, Error> {
    let called = match mcp::call_once(address, "web_search_exa", json!({ "query": query, "numResults": HITS })).await {
        Ok(called) if called.is_error => return Err(Error::Refused(shortened(&called.text, EXCERPT_CHARS))),
        Ok(called) => called,
        Err(error) if error.to_string().contains("HTTP 429") => {
            return Err(Error::Limit("429 Too Many Requests.".into()));
        }
        Err(error) => return Err(Error::Unreachable(error.to_string())),
    };
    Ok(hits_in_text(&called.text))
}

pub(super) fn hits_in_text(text: &str) -> Vec<Hit> {
    let read = |entry: &str| {
        let field = |name| entry.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default();
        hit(field("Title:"), field("URL:"), entry.split_once("Highlights:").map_or("", |(_, rest)| rest))
    };
    text.split("\n---").filter_map(read).take(HITS).collect()
}

fn hit(title: &str, address: &str, excerpt: &str) -> Option<Hit> {
    let address = Url::parse(address).ok().filter(|address| matches!(address.scheme(), "http" | "https"))?;
    Some(Hit { title: shortened(title, TITLE_CHARS), address, excerpt: shortened(excerpt, EXCERPT_CHARS) })
}

fn shortened(text: &str, chars: usize) -> String {
    on_one_line(text).chars().take(chars).collect()
}

fn key_name(service: Service) -> String {
    format!("web search: {}", service.name())
}
