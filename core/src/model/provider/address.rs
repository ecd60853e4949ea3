//! From an address as people type it to the URLs of an API.

use url::{Host, Url};

use super::{Cause, Failure, Kind};

/// What people paste along from a provider's examples.
const OPERATIONS: [&str; 5] = ["/chat/completions", "/responses", "/messages", "/api/chat", "/models"];

#[derive(Debug, Clone)]
pub(crate) struct Address {
    /// Ends in the API's version, where it has one.
    base: Url,
}

impl Address {
    pub(crate) fn parse(kind: Kind, typed: &str) -> Result<Self, Failure> {
        let typed = typed.trim();
        let bad = || Cause::BadAddress { url: typed.to_owned() };
        let mut base = with_scheme(typed).map_err(|error| bad().saying(error.to_string()))?;
        if !matches!(base.scheme(), "http" | "https") {
            return Err(bad().saying(""));
        }

        let path = base.path().trim_end_matches('/');
        let pasted = OPERATIONS.iter().find_map(|operation| path.strip_suffix(operation));
        let path = pasted.unwrap_or(path);
        let root = without_version(path);
        let path = match kind {
            Kind::Ollama => format!("{}/api", root.strip_suffix("/api").unwrap_or(root)),
            Kind::Gemini => format!("{root}/v1beta"),
            _ if root.is_empty() && base.host_str() == Some("openrouter.ai") => "/api/v1".to_owned(),
            // A whole path is taken at its word, which reaches the servers that have no version in theirs.
            _ if pasted.is_some() || path.split('/').any(is_version) => path.to_owned(),
            _ => format!("{path}/v1"),
        };
        base.set_path(&path);
        Ok(Self { base })
    }

    pub(crate) fn base(&self) -> &Url {
        &self.base
    }

    /// A URL of the API. Each segment stays one segment, whatever it holds.
    pub(crate) fn api(&self, segments: &[&str]) -> Url {
        extended(self.base.clone(), segments)
    }

    /// A URL of the server's own, beside the versioned API.
    pub(crate) fn beside_api(&self, segments: &[&str]) -> Url {
        let mut root = self.base.clone();
        root.set_path(without_version(self.base.path()));
        extended(root, segments)
    }
}

/// A URL for a message: without the password and the query, which may be secret.
pub(crate) fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

/// With no scheme given, only the local network is spoken to in the clear.
fn with_scheme(typed: &str) -> Result<Url, url::ParseError> {
    if typed.contains("://") {
        return Url::parse(typed);
    }
    let plain = Url::parse(&format!("http://{typed}"))?;
    let is_near = match plain.host() {
        Some(Host::Domain(name)) => !name.contains('.') || name.ends_with(".local") || name.ends_with(".lan"),
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_private() || ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.is_loopback() || ip.is_unique_local(),
        None => false,
    };
    if is_near { Ok(plain) } else { Url::parse(&format!("https://{typed}")) }
}

fn extended(mut url: Url, segments: &[&str]) -> Url {
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

fn without_version(path: &str) -> &str {
    path.rsplit_once('/').filter(|(_, last)| is_version(last)).map_or(path, |(root, _)| root)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_works_however_it_is_typed() {
        for (kind, typed, expected) in [
            (Kind::OpenaiCompatible, "http://localhost:1234", "http://localhost:1234/v1/x"),
            (Kind::OpenaiCompatible, " localhost:1234/v1/ ", "http://localhost:1234/v1/x"),
            (Kind::OpenaiCompatible, "192.168.1.5:8000", "http://192.168.1.5:8000/v1/x"),
            (Kind::OpenaiCompatible, "llm.example/openai", "https://llm.example/openai/v1/x"),
            (Kind::OpenaiCompatible, "https://llm.example/v1beta/openai/", "https://llm.example/v1beta/openai/x"),
            (Kind::OpenaiCompatible, "https://llm.example/api/chat/completions", "https://llm.example/api/x"),
            (Kind::OpenaiCompatible, "https://llm.example/v1?tier=2", "https://llm.example/v1/x?tier=2"),
            (Kind::Openrouter, "openrouter.ai", "https://openrouter.ai/api/v1/x"),
            (Kind::Anthropic, "https://llm.example/v1/messages", "https://llm.example/v1/x"),
            (Kind::Gemini, "https://llm.example/v1", "https://llm.example/v1beta/x"),
            (Kind::Ollama, "[::1]:11434/v1", "http://[::1]:11434/api/x"),
            (Kind::Ollama, "http://box:11434/api/", "http://box:11434/api/x"),
        ] {
            assert_eq!(Address::parse(kind, typed).unwrap().api(&["x"]).as_str(), expected);
        }
    }

    #[test]
    fn what_is_no_web_address_is_refused() {
        for typed in ["", "two words", "file:///models", "http://", "localhost:99999"] {
            let cause = Address::parse(Kind::Llama, typed).unwrap_err().cause;
            assert_eq!(cause, Cause::BadAddress { url: typed.into() });
        }
    }

    #[test]
    fn a_models_name_cannot_change_the_path() {
        let url = Address::parse(Kind::Gemini, "https://llm.example").unwrap().api(&["models", "../a?b"]);
        assert_eq!(url.path(), "/v1beta/models/..%2Fa%3Fb");
    }

    #[test]
    fn a_shown_address_keeps_its_secrets() {
        assert_eq!(shown(&Url::parse("https://me:pw@llm.example/v1?key=k").unwrap()), "https://llm.example/v1");
    }
}
