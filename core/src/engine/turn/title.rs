//! The title that a chat's model proposes after its first answer.

use std::time::Duration;

use futures::StreamExt;

use super::outfit::Outfit;
use crate::base::http;
use crate::chat::entry::Body;
use crate::chat::provider::Kind;
use crate::chat::{Chat, Entry, Id, branch, title_of};
use crate::context::builder;
use crate::engine::{Context, Error};
use crate::model::provider::request::{Part, Request, Thinking, Turn};
use crate::model::provider::{Finish, Piece};
use crate::store::Store;

const TITLE: &str = include_str!("../../../prompts/title.md");
/// Of the message and of the answer, in bytes.
const EXCERPT: usize = 1500;
/// Enough for a model that cannot stop thinking.
const OUTPUT_TOKENS: u32 = 1024;
const MOST_WORDS: usize = 10;
const PATIENCE: Duration = Duration::from_secs(60);

/// Does nothing to a chat that has been renamed, or has gone on.
pub(in crate::engine) async fn entitle(context: Context, id: Id<Chat>) -> Result<(), Error> {
    let read =
        move |store: &Store| Ok((store.chat(id)?, store.tail_until(id, |entry| entry.body.message().is_some())?));
    let (chat, response) = context.with_store(read).await?;
    let Some(Entry { parent: None, body: Body::User(message), .. }) = response.first() else { return Ok(()) };
    let model = chat.options.model.clone().or_else(|| context.settings.default_model());
    let Some(provider) = model.and_then(|model| context.settings.providers.get(&model.provider)) else { return Ok(()) };
    // These keep one chat in memory, and would have to read it anew.
    if chat.title != title_of(&message.text) || matches!(provider.kind, Kind::Llama | Kind::Ollama) {
        return Ok(());
    }

    let outfit = Outfit::gather(&context, &chat.options, &response, || ()).await?;
    let digests = builder::needed_blobs(&response, outfit.partner.capabilities);
    let blobs = context.with_store(move |store| store.blobs(id, &digests)).await?;
    let mut request = outfit.builder(id, &response, &blobs).request();
    if !provider.kind.is_hosted() && url::Url::parse(provider.url()).is_ok_and(|url| http::is_loopback(&url)) {
        // As the chat's next turn, it leaves what this machine's server has read in place.
        request.turns.pop_if(|last| matches!(last, Turn::User(_)));
        request.turns.push(Turn::User(vec![Part::Text(TITLE.trim().into())]));
    } else {
        let answer = branch::answers(&response).next_back().map_or("", |answer| &answer.text);
        let [message, answer] = [&message.text, answer].map(|text| &text[..text.floor_char_boundary(EXCERPT)]);
        let turns = vec![Turn::User(vec![Part::Text(format!(
            "<user>\n{message}\n</user>\n<assistant>\n{answer}\n</assistant>"
        ))])];
        request = Request { system: TITLE.trim().into(), turns, tools: Vec::new(), ..request };
    }
    request.max_output_tokens = Some(OUTPUT_TOKENS.min(request.max_output_tokens.unwrap_or(u32::MAX)));
    request.thinking = if request.capabilities.thinking { Thinking::Off } else { Thinking::Default };

    let pieces =
        outfit.partner.endpoint.stream(&request).take_until(tokio::time::sleep(PATIENCE)).collect::<Vec<_>>().await;
    let mut text = String::new();
    for piece in pieces {
        match piece? {
            Piece::Text(more) => text += &more,
            Piece::TextWasThinking => text.clear(),
            Piece::Finish(Finish::Complete) if let Some(title) = cleaned(&text) => {
                // The user may have renamed it meanwhile.
                let rename = move |stored: &mut Chat| {
                    if stored.title == chat.title {
                        stored.title.clone_from(&title);
                    }
                };
                return context.with_store(move |store| store.edit(id, rename).map(drop)).await;
            }
            _ => {}
        }
    }
    Ok(())
}

/// `None` for what is no title, such as another answer.
fn cleaned(reply: &str) -> Option<String> {
    let plain = waggle_markup::markdown::plain(reply);
    let unlabelled = plain.split_once(":\n").map_or(plain.as_str(), |(_, title)| title).trim();
    let title = ["Title:", "Titel:"].iter().fold(unlabelled, |title, label| title.trim_start_matches(label));
    let title = title.trim_matches(|c: char| c.is_whitespace() || "\"„“”«».".contains(c));
    let is_reply = ["I ", "I'm ", "I’m ", "Sorry", "Ich "].iter().any(|start| title.starts_with(start));
    let is_title =
        !is_reply && !title.contains(['\n', '{']) && (1..=MOST_WORDS).contains(&title.split_whitespace().count());
    is_title.then(|| title_of(title))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_short_line_is_a_title() {
        for (reply, title) in [
            ("**Title:** \"Tea prices.\"\n", Some("Tea prices")),
            ("# C++ in 5 days", Some("C++ in 5 days")),
            ("Sure!\n\nTea", None),
            ("I am sorry, but I am not able to think of any title for this.", None),
            (" ", None),
            ("Here is a title:\n\nBaking bread", Some("Baking bread")),
            ("I'm sorry, I can't", None),
            (r#"{"title": "Tea"}"#, None),
        ] {
            assert_eq!(super::cleaned(reply).as_deref(), title, "{reply}");
        }
    }
}
