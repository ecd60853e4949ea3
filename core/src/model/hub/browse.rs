//! Searching the hub, and what a repository has to choose from.

use serde::Deserialize;

use super::choice::Choice;
use super::repository::{self, Repository};
use super::{Error, Hub, Wanted, convert};
use crate::base::download::Job;

const MOST_HITS: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    pub repository: Wanted,
    pub downloads: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variant {
    pub wanted: Wanted,
    pub quantisation: String,
    pub download_bytes: u64,
    /// It is what the repository's name alone gets.
    pub is_usual: bool,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    downloads: Option<u64>,
    pipeline_tag: Option<String>,
}

impl Hub {
    /// GGUF repositories, the most downloaded first. A repository's name or address finds just that, unasked.
    pub async fn search(self, query: String) -> Result<Vec<Hit>, Error> {
        if let Ok(repository) = query.parse() {
            return Ok(vec![Hit { repository, downloads: None }]);
        }
        let search = move |job: &mut Job| {
            let (endpoint, source) = self.source()?;
            let mut url = repository::below(&endpoint, "api/models");
            let parameters = [("search", query.trim()), ("filter", "gguf"), ("sort", "downloads"), ("limit", "50")];
            url.query_pairs_mut().extend_pairs(parameters);
            let listed: Vec<Listed> = repository::read_json(&source, &mut source.get(job, &url, 0)?, &query, job)?;
            let hit = |listed: Listed| Some(Hit { repository: listed.id.parse().ok()?, downloads: listed.downloads });
            Ok(listed.into_iter().filter(Listed::may_chat).filter_map(hit).take(MOST_HITS).collect())
        };
        Job::run(drop, search).await
    }

    /// The smallest first.
    pub async fn variants(self, wanted: Wanted) -> Result<Vec<Variant>, Error> {
        let list = move |job: &mut Job| {
            let repository = Repository::open(&self, wanted.repository(), job)?;
            let variant = |(quantisation, download_bytes): (String, u64), usual: &str| Variant {
                wanted: Wanted::known(wanted.repository(), Some(&quantisation)),
                is_usual: quantisation == usual,
                quantisation,
                download_bytes,
            };
            if let Some(usual) = Choice::among(&repository.files, wanted.variant())? {
                return Ok(Vec::from_iter(
                    Choice::variants(&repository.files).into_iter().map(|it| variant(it, &usual.label())),
                ));
            }
            match convert::weight_files(&repository).iter().fold(0, |bytes: u64, file| bytes.saturating_add(file.size))
            {
                0 => Err(Error::NoModel(repository.id.clone())),
                bytes => Ok(vec![variant((convert::QUANTISATION.into(), bytes), convert::QUANTISATION)]),
            }
        };
        Job::run(drop, list).await
    }
}

impl Listed {
    /// Many publishers name no task.
    fn may_chat(&self) -> bool {
        let tasks = ["text-generation", "image-text-to-text", "any-to-any"];
        self.pipeline_tag.as_deref().is_none_or(|task| tasks.contains(&task))
    }
}
