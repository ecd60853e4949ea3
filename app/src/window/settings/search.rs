//! Search: which models, if any, find by meaning.

use iced::Element;
use iced::widget::column;
use waggle_core::engine::Command;
use waggle_core::meaning::{ENGLISH, MULTILINGUAL, Offer};
use waggle_core::settings::Search;

use crate::i18n::t;
use crate::window::{Context, parts};
use crate::words;

#[derive(Debug, Clone)]
pub enum Message {
    Choose(Option<String>),
    Rerank(bool),
    Retry,
}

pub(crate) fn offers() -> [(Offer, String); 2] {
    let size = |offer: Offer| words::bytes(offer.model_bytes);
    [
        (ENGLISH, t!("meaning-english", size = size(ENGLISH))),
        (MULTILINGUAL, t!("meaning-multilingual", size = size(MULTILINGUAL))),
    ]
}

pub(crate) fn update(message: Message, settings: &mut Search, context: &Context) {
    let reranker = |settings: &Search| offer_of(settings).reranker.to_owned();
    match message {
        Message::Choose(model) => {
            // A reranker that the user has named stays.
            let is_ours = settings.reranker == Some(reranker(settings));
            (settings.model, settings.was_offered) = (model, true);
            if is_ours {
                settings.reranker = Some(reranker(settings));
            }
        }
        Message::Rerank(is_on) => {
            settings.reranker = is_on.then(|| settings.reranker.clone().unwrap_or(reranker(settings)))
        }
        Message::Retry => context.engine.send(Command::Index),
    }
}

pub(crate) fn view(context: &Context) -> Element<'_, Message> {
    let settings = &context.settings.search;
    let offered = offers().map(|(offer, label)| (Some(offer.model.to_owned()), label));
    let own = settings.model.clone().filter(|_| offered.iter().all(|(model, _)| *model != settings.model));
    let models = [(None, t!("off"))].into_iter().chain(offered).chain(own.map(|name| (Some(name.clone()), name)));
    let reranker = settings.model.as_ref().map(|_| {
        let hint = t!("reranker-hint", size = words::bytes(offer_of(settings).reranker_bytes));
        parts::setting(t!("reranker"), Some(hint), parts::switch(settings.reranker.is_some(), Message::Rerank))
    });
    let model = parts::select(models, &settings.model, Message::Choose);
    let card = column![
        parts::setting(t!("search-by-meaning"), Some(t!("search-by-meaning-hint")), model),
        reranker,
        context.index.view(Message::Retry),
    ];
    parts::page(column![parts::title(t!("search-settings")), parts::card(card)])
}

fn offer_of(settings: &Search) -> Offer {
    if settings.model.as_deref() == Some(MULTILINGUAL.model) { MULTILINGUAL } else { ENGLISH }
}
