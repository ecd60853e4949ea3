//! How a user names a model to download.

use std::fmt;
use std::str::FromStr;

use super::Error;

const STARTER: &str = "HuggingFaceTB/SmolLM2-360M-Instruct";
const HOSTS: [&str; 3] = ["huggingface.co/", "www.huggingface.co/", "hf.co/"];
const MAX_NAME_BYTES: usize = 200;

/// Parsed from `starter`, `owner/repo`, `owner/repo:QUANT`, `owner/repo:FILE.gguf`, or the address of a repository
/// or one of its GGUF files on Hugging Face.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wanted {
    /// `owner/repo`, both of them plain names.
    repository: String,
    /// A quantisation or a file's name.
    variant: Option<String>,
}

impl Wanted {
    pub(super) fn starter() -> Self {
        Self::known(STARTER, None)
    }

    pub(super) fn known(repository: &str, variant: Option<&str>) -> Self {
        Self { repository: repository.to_owned(), variant: variant.map(str::to_owned) }
    }

    pub(crate) fn repository(&self) -> &str {
        &self.repository
    }

    /// The repository's name without its owner.
    pub(super) fn name(&self) -> &str {
        self.repository.split_once('/').map_or(&self.repository, |(_, name)| name)
    }

    pub(super) fn variant(&self) -> Option<&str> {
        self.variant.as_deref()
    }

    fn parse(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("starter") {
            return Some(Self::starter());
        }
        let bare = text.trim_start_matches("https://").trim_start_matches("http://");
        let path = match HOSTS.iter().find_map(|host| bare.strip_prefix(host)) {
            Some(address) => address.split(['?', '#']).next()?.trim_end_matches('/'),
            None => text,
        };
        let (path, variant) = path.split_once(':').map_or((path, None), |(path, variant)| (path, Some(variant)));
        let (owner, name, variant) = match *path.split('/').collect::<Vec<_>>() {
            [owner, name] | [owner, name, "tree", "main"] => (owner, name, variant),
            [owner, name, "blob" | "resolve", "main", .., file] => (owner, name, Some(file)),
            _ => return None,
        };
        let is_plain = [owner, name].into_iter().chain(variant).all(is_plain_name);
        is_plain.then(|| Self::known(&format!("{owner}/{name}"), variant))
    }
}

/// Whether `name` means one visible file or folder on every platform, and so cannot lead out of the folder it is in.
pub(super) fn is_plain_name(name: &str) -> bool {
    (1..=MAX_NAME_BYTES).contains(&name.len())
        && !name.starts_with(['.', ' '])
        && name.chars().all(|character| character.is_alphanumeric() || "-_.+()[] ".contains(character))
}

impl FromStr for Wanted {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text.trim()).ok_or_else(|| Error::BadName(text.trim().to_owned()))
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.variant {
            Some(variant) => write!(f, "{}:{variant}", self.repository),
            None => f.write_str(&self.repository),
        }
    }
}
