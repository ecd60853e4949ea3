use iced::widget::{column, row, text};
use iced::{Center, Element};
use waggle_core::Settings;
use waggle_core::settings::{Language, SendKey, Theme, Zoom};
use waggle_widgets::Icon;

use crate::i18n::t;
use crate::window::parts;

#[derive(Debug, Clone, Copy)]
pub enum Message {
    Theme(Theme),
    Zoom(Zoom),
    Language(Option<Language>),
    SendWith(SendKey),
    Notifications(bool),
    ModelTitles(bool),
}

pub(crate) fn update(message: Message, settings: &mut Settings) {
    match message {
        Message::Theme(theme) => settings.appearance.theme = theme,
        Message::Zoom(zoom) => settings.appearance.zoom = zoom,
        Message::Language(language) => settings.language = language,
        Message::SendWith(key) => settings.appearance.send_with = key,
        Message::Notifications(is_on) => settings.appearance.notifications = is_on,
        Message::ModelTitles(is_on) => settings.model_titles = is_on,
    }
}

pub(crate) fn view(settings: &Settings) -> Element<'_, Message> {
    let appearance = settings.appearance;
    let themes = [(Theme::System, t!("system")), (Theme::Light, t!("light")), (Theme::Dark, t!("dark"))];
    // Each language names itself, so that it can be found from any other.
    let languages =
        [(None, t!("system")), (Some(Language::English), "English".into()), (Some(Language::German), "Deutsch".into())];
    let keys = [(SendKey::Enter, t!("key-enter")), (SendKey::CtrlEnter, t!("key-ctrl-enter"))];
    let step = |icon: Icon, zoom: Zoom| {
        let name = if icon == Icon::Plus { t!("zoom-in") } else { t!("zoom-out") };
        parts::with_tip(parts::square(icon.view(), (zoom != appearance.zoom).then_some(Message::Zoom(zoom))), name)
    };
    let percent = text(t!("percent", amount = appearance.zoom.percent())).width(56).align_x(Center);
    let zoom = row![step(Icon::Minus, appearance.zoom.smaller()), percent, step(Icon::Plus, appearance.zoom.larger())]
        .align_y(Center);

    let send_with = parts::choices(keys, appearance.send_with, Message::SendWith);
    let card = column![
        parts::setting(t!("theme"), None, parts::choices(themes, appearance.theme, Message::Theme)),
        parts::divider(),
        parts::setting(t!("zoom"), Some(t!("zoom-hint")), zoom),
        parts::divider(),
        parts::setting(t!("language"), None, parts::choices(languages, settings.language, Message::Language)),
        parts::divider(),
        parts::setting(t!("send-with"), Some(t!("send-with-hint")), send_with),
        parts::divider(),
        parts::setting(
            t!("notifications"),
            Some(t!("notifications-hint")),
            parts::switch(appearance.notifications, Message::Notifications)
        ),
        parts::divider(),
        parts::setting(
            t!("model-titles"),
            Some(t!("model-titles-hint")),
            parts::switch(settings.model_titles, Message::ModelTitles)
        ),
    ];
    parts::page(column![parts::title(t!("appearance")), parts::card(card)])
}
