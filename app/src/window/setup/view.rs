use iced::widget::{Column, column, row, space, text};
use iced::{Center, Element};
use waggle_core::chat::provider::Kind;
use waggle_core::hub::{self, Offer};
use waggle_widgets::{Icon, spinner, style, theme};

use super::download::Download;
use super::{Connection, Findings, Message, Search, Setup};
use crate::i18n::t;
use crate::window::parts;
use crate::words::{self, Worded};

impl Setup {
    pub(crate) fn view(&self) -> Element<'_, Message> {
        let findings = if let Search::Done(findings) = &self.search { Some(findings) } else { None };
        let cards = [found(findings), self.local(findings), self.remote()].map(|content| parts::card(content).into());
        column(cards).spacing(theme::space::L).into()
    }

    fn local(&self, findings: Option<&Findings>) -> Column<'_, Message> {
        let card = column![heading(Icon::Cpu, t!("setup-local"))];
        if let Some(progress) = self.download.progress() {
            return card.push(progress.map(Message::Download));
        }

        let offer = |offer: &Offer, about: String, is_recommended: bool| {
            let (label, get) = (
                text(t!("download-size", size = words::bytes(offer.download_bytes))),
                Some(Message::DownloadModel(offer.wanted.clone())),
            );
            parts::setting(
                offer.name.into(),
                Some(about),
                if is_recommended { parts::primary(label, get) } else { parts::secondary(label, get) },
            )
        };
        let get = (!self.repository.trim().is_empty()).then_some(Message::DownloadRepository);
        let repository = parts::field(&t!("repository-placeholder"), &self.repository, Message::RepositoryChanged)
            .on_submit_maybe(get.clone());
        card.push(findings.map(|findings| offer(&findings.recommended, t!("offer-recommended"), true)))
            .push(offer(&hub::starter(), t!("offer-starter"), false))
            .push(row![repository, parts::secondary(text(t!("download")), get)].spacing(theme::space::S))
            .push(if let Download::Failed(reason) = &self.download { Some(parts::failure(reason)) } else { None })
            .push(parts::setting(
                t!("own-files"),
                None,
                parts::secondary(text(t!("add-folder")), Some(Message::UseOwnFiles)),
            ))
    }

    fn remote(&self) -> Column<'_, Message> {
        let kinds = parts::choices(Kind::ALL.map(|kind| (kind, kind.worded())), self.kind, Message::KindChosen).wrap();
        let url = parts::field(self.kind.default_url(), &self.url, Message::UrlChanged).on_submit(Message::Connect);
        let placeholder = if self.kind.is_hosted() { String::new() } else { t!("optional") };
        let key = parts::field(&placeholder, &self.key, Message::KeyChanged).secure(true).on_submit(Message::Connect);
        let connect = parts::secondary(text(t!("connect")), self.can_connect().then_some(Message::Connect));
        let form = row![parts::named(t!("address"), url), parts::named(t!("api-key"), key), connect];

        column![heading(Icon::Cloud, t!("setup-remote")), kinds, form.spacing(theme::space::S).align_y(iced::Bottom)]
            .push(match &self.connection {
                Connection::Idle => None,
                Connection::Testing { .. } => Some(parts::with_icon(spinner(), parts::hint(t!("connecting"))).into()),
                Connection::Failed(reason) => Some(parts::failure(reason)),
            })
    }
}

fn found(findings: Option<&Findings>) -> Column<'_, Message> {
    let again = findings.map_or_else(
        || parts::with_tip(parts::square(spinner(), None), t!("said-working")),
        |_| parts::icon_button(Icon::Refresh, t!("search-again"), Message::Search),
    );
    let card =
        column![row![heading(Icon::Server, t!("setup-found")), space::horizontal(), again].height(20).align_y(Center)];
    let Some(Findings { servers, keys, .. }) = findings else { return card.push(parts::hint(t!("searching"))) };

    let use_it = |message| parts::primary(text(t!("use")), Some(message));
    let servers = servers.iter().map(|server| {
        let about = format!("{} · {}", server.url, t!("model-count", count = server.models.len()));
        parts::setting(server.product.clone(), Some(about), use_it(Message::UseServer(server.clone())))
    });
    let keys = keys.iter().map(|(kind, variable)| {
        parts::setting(
            kind.worded(),
            Some(t!("key-in-variable", variable = variable.to_string())),
            use_it(Message::UseVariable(*kind, variable)),
        )
    });
    let lines: Vec<_> = servers.chain(keys).collect();
    if lines.is_empty() { card.push(parts::hint(t!("nothing-found"))) } else { card.extend(lines) }
}

fn heading<'a>(icon: Icon, title: String) -> Element<'a, Message> {
    parts::with_icon(icon.view().style(style::text::accent), parts::heading(title)).into()
}
