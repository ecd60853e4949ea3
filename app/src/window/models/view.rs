use iced::widget::{Column, column, row, space, text};
use iced::{Center, Element, Fill};
use waggle_core::engine::Library;
use waggle_core::llama::{Fit, Installed};
use waggle_widgets::theme::{self, size};
use waggle_widgets::{Icon, ellipsis, font, spinner, style};

use super::{Message, Models};
use crate::i18n::t;
use crate::window::setup::download::Download;
use crate::window::{Context, parts, setup};
use crate::words::{self, Worded};

impl Models {
    pub(crate) fn view<'a>(&'a self, download: &'a Download, context: &'a Context) -> Element<'a, Message> {
        let title = parts::title(t!("local-models"));
        let Some(library) = &self.library else { return parts::page(column![title, spinner()]) };
        let progress = download.progress().map(|progress| progress.map(setup::Message::Download).map(Message::Setup));
        let is_free = progress.is_none();
        let failure = if let Download::Failed(reason) = download { Some(parts::failure(reason)) } else { None };
        // Below a long list, the progress would be out of view.
        let browser = progress.unwrap_or_else(|| self.browser.view(library).map(Message::Browser));
        parts::page(column![
            title,
            parts::card(column![server(library, is_free)]),
            parts::card(self.installed(library, context)),
            parts::card(column![parts::heading(t!("get-models")), failure, browser]),
        ])
    }

    fn installed<'a>(&'a self, library: &'a Library, context: &Context) -> Column<'a, Message> {
        let total = words::bytes(library.models.iter().map(|installed| installed.model.bytes).sum());
        let about = if library.models.is_empty() { t!("none-installed") } else { t!("installed-size", size = total) };
        let failure = self.failure.as_ref().map(parts::failure);
        let lines =
            library.models.iter().flat_map(|installed| [parts::divider(), self.line(installed, library, context)]);
        column![parts::introduction(t!("installed-models"), about), failure].extend(lines)
    }

    fn line<'a>(&self, installed: &'a Installed, library: &Library, context: &Context) -> Element<'a, Message> {
        let (model, settings) = (&installed.model, &context.settings);
        let loaded = library.loaded.as_ref().filter(|loaded| loaded.model == model.path);
        let is_default = settings.default_model().is_some_and(|default| {
            default.model == model.id && settings.providers.get(&default.provider).is_some_and(|it| it.is_managed())
        });
        let state = loaded.map(|loaded| t!("loaded-on", device = loaded.device.worded()));
        let state = Vec::from_iter(state.into_iter().chain(is_default.then(|| t!("is-default")))).join(" · ");
        let name = row![
            ellipsis(&model.id).font(font::MEDIUM).in_middle().width(Fill),
            text(state).size(size::SMALL).style(style::text::accent)
        ];
        let (disk, memory) = (words::bytes(model.bytes), words::bytes(installed.memory_bytes));
        let needs = t!("model-needs", disk = disk, memory = memory, window = installed.context_window);
        let place = (!installed.is_download).then(|| parts::hint(model.path.display().to_string()));
        let words = column![name.spacing(theme::space::S).align_y(Center), parts::hint(needs), place];
        let controls = row![fit(installed.memory_bytes, library), space::horizontal()];
        let controls = controls.extend(self.buttons(installed, loaded.is_some(), is_default));
        column![words.spacing(2), controls.spacing(theme::space::S).align_y(Center)].spacing(theme::space::S).into()
    }

    fn buttons<'a>(&self, installed: &Installed, is_loaded: bool, is_default: bool) -> Vec<Element<'a, Message>> {
        let id = &installed.model.id;
        let button = |icon, label, message: fn(Installed) -> Message| {
            parts::action(icon, label, self.busy.is_none().then(|| message(installed.clone()))).into()
        };
        if self.busy.as_ref().is_some_and(|(busy, _)| busy == id) {
            return vec![parts::with_tip(parts::square(spinner(), None), t!("said-working"))];
        }
        if self.asked_to_delete.as_ref() == Some(id) {
            let confirm = Message::Delete(installed.clone());
            let buttons = parts::destructive(t!("delete"), true, |_| Message::AskToDelete(None), confirm);
            return vec![parts::body(t!("delete-model")).size(size::SMALL).into(), buttons.into()];
        }
        let mut buttons = Vec::new();
        if !is_default {
            buttons.push(button(Icon::Check, t!("make-default"), Message::MakeDefault));
        }
        buttons.push(match is_loaded {
            true => button(Icon::Pause, t!("unload"), Message::Unload),
            false => button(Icon::Play, t!("load"), Message::Load),
        });
        if installed.is_download {
            buttons.push(button(Icon::Trash, t!("delete"), |installed| Message::AskToDelete(Some(installed.model.id))));
        }
        buttons
    }
}

fn server<'a>(library: &Library, is_free: bool) -> Element<'a, Message> {
    let (about, label) = match &library.device {
        Some(device) => {
            (t!("runs-on", device = device.worded(), memory = words::bytes(library.memory_bytes)), t!("get-gpu-build"))
        }
        None => (t!("server-missing"), t!("download-server")),
    };
    let get = is_free.then_some(Message::Setup(setup::Message::DownloadServer));
    let button = library.can_upgrade.then(|| parts::action(Icon::Download, label, get));
    parts::setting("llama.cpp".into(), Some(about), parts::slot(button))
}

/// Nothing where the system does not tell its memory.
fn fit<'a>(needed_bytes: u64, library: &Library) -> Option<Element<'a, Message>> {
    if library.memory_bytes == 0 {
        return None;
    }
    Some(match Fit::of(needed_bytes, library.memory_bytes) {
        Fit::Well => parts::success(parts::hint(t!("fits-well"))),
        Fit::Barely => parts::with_icon(Icon::Info.view(), parts::hint(t!("fits-barely"))).into(),
        Fit::Not => parts::failure(t!("fits-not")),
    })
}
