//! llama-server's own API, for having a prompt read ahead of time, and for saving and restoring what was read.

use std::io;

use futures::{StreamExt, TryStreamExt};
use serde_json::{Value, json};
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;
use url::Url;

use super::frames::{EVENT_LIMIT, Frame, Frames};
use super::request::{Part, Request, Turn};
use super::{Cause, Endpoint, Failure, Kind, dialect, refusal};
use crate::base::json::Lenient;

/// Fewer are read before a progress note could be.
const LEAST_SHOWN_TOKENS: u64 = 200;

pub(crate) struct Slots<'a>(pub &'a Endpoint);

/// A prompt that a slot now holds.
pub(crate) struct Held {
    pub slot: u64,
    /// Of its tokens, which did not have to be read.
    pub cached: usize,
}

/// Two requests that have only the system message, the tools and the options of this one in common.
pub(crate) fn probes(request: &Request) -> Result<[Value; 2], Failure> {
    let probe = |words: &str| Request {
        turns: vec![Turn::User(vec![Part::Text(words.into())])],
        system: request.system.clone(),
        tools: request.tools.clone(),
        capabilities: request.capabilities,
        thinking: request.thinking,
        ..Request::default()
    };
    Ok([dialect::body(Kind::Llama, &probe("A"))?, dialect::body(Kind::Llama, &probe("9"))?])
}

/// From an event's `prompt_progress`. `None` where little is to be read.
pub(super) fn percent_read(event: &Value) -> Option<u8> {
    let [total, cached, processed] =
        ["total", "cache", "processed"].map(|field| event["prompt_progress"][field].count());
    let unread = total.checked_sub(cached).filter(|unread| *unread >= LEAST_SHOWN_TOKENS)?;
    Some((processed.saturating_sub(cached).saturating_mul(100) / unread).min(100) as u8)
}

impl Slots<'_> {
    /// The tokens that the model's template makes both begin with.
    pub(crate) async fn common_tokens(&self, [one, other]: &[Value; 2]) -> Result<Vec<u64>, Failure> {
        let (one, other) = futures::try_join!(self.tokens(one), self.tokens(other))?;
        Ok(one.into_iter().zip(other).take_while(|(one, other)| one == other).map(|(token, _)| token).collect())
    }

    pub(crate) async fn read(&self, tokens: &[u64], progress: impl Fn(u8)) -> Result<Held, Failure> {
        let body = json!({ "prompt": tokens, "n_predict": 0, "stream": true, "return_progress": true });
        let bytes = self.0.open(self.url(&["completion"]), &body).await?.bytes_stream().map_err(io::Error::other);
        let mut lines = FramedRead::new(StreamReader::new(bytes), LinesCodec::new_with_max_length(EVENT_LIMIT)).boxed();
        let mut frames = Frames::default();
        while let Some(Ok(line)) = lines.next().await {
            let Some(Frame::Event(event)) = frames.read(&line) else { continue };
            refusal::check_event(&event, "")?;
            if let Some(percent) = percent_read(&event) {
                progress(percent);
            }
            if event["stop"] == true {
                return Ok(Held {
                    slot: event["id_slot"].count(),
                    cached: event["timings"]["cache_n"].count() as usize,
                });
            }
        }
        Err(Cause::Cut.saying(""))
    }

    /// Returns the number of tokens in the file.
    pub(crate) async fn save(&self, slot: u64, file: &str) -> Result<usize, Failure> {
        Ok(self.act("save", slot, file).await?["n_saved"].count() as usize)
    }

    /// Into a slot that is idle, and if possible unused. `false` if there is none.
    pub(crate) async fn restore(&self, file: &str) -> Result<bool, Failure> {
        let slots = self.0.get(self.url(&["slots"])).await?;
        let idle = slots.items().iter().filter(|slot| slot["is_processing"] != true);
        let Some(slot) = idle.min_by_key(|slot| slot["id_task"].as_u64()) else { return Ok(false) };
        self.act("restore", slot["id"].count(), file).await.map(|_| true)
    }

    async fn tokens(&self, body: &Value) -> Result<Vec<u64>, Failure> {
        let templated = self.0.post(self.url(&["apply-template"]), body).await?;
        let text = json!({ "content": templated["prompt"], "add_special": true, "parse_special": true });
        Ok(self.0.post(self.url(&["tokenize"]), &text).await?["tokens"].items().iter().map(Lenient::count).collect())
    }

    async fn act(&self, action: &str, slot: u64, file: &str) -> Result<Value, Failure> {
        let mut url = self.url(&["slots", &slot.to_string()]);
        url.query_pairs_mut().append_pair("action", action);
        self.0.post(url, &json!({ "filename": file })).await
    }

    fn url(&self, segments: &[&str]) -> Url {
        self.0.address.beside_api(segments)
    }
}
