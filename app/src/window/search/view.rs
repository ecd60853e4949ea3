use iced::widget::{self, center_x, column, container, mouse_area, opaque, rich_text, row, span, text};
use iced::{Center, Element, Fill};
use waggle_core::search::Hit;
use waggle_widgets::access;
use waggle_widgets::access::Role;
use waggle_widgets::theme::{Colors, size, space};
use waggle_widgets::{Icon, ellipsis, font, spinner, style};

use super::{Age, FIELD, HEIGHT, LINE, Message, Search};
use crate::i18n::t;
use crate::window::settings::search as settings;
use crate::window::sidebar::Sidebar;
use crate::window::{Context, parts};
use crate::words::{self, Worded};

impl Search {
    pub(crate) fn view<'a>(&'a self, sidebar: &'a Sidebar, context: &'a Context) -> Element<'a, Message> {
        let field = waggle_widgets::field::field(&t!("search-placeholder"), &self.query, Message::QueryChanged)
            .id(FIELD)
            .size(size::BODY)
            .style(style::input::bare_field);
        let is_working = self.running.is_some() || self.refining.is_some();
        let sign = if is_working { spinner() } else { Icon::Search.view().style(style::text::muted).into() };

        let results: Option<Element<'_, Message>> = match &self.hits {
            Err(error) => Some(container(parts::failure(error.worded())).padding(space::L).into()),
            Ok(hits) if hits.is_empty() => (!is_working && !self.query.trim().is_empty())
                .then(|| container(parts::news(Role::Log, parts::hint(t!("no-matches")))).padding(space::L).into()),
            Ok(hits) => {
                let line = |index: usize| {
                    let content = describe(&hits[index], sidebar, context.display.look.colors);
                    parts::line(content, index == self.highlighted, Some(Message::Choose(index))).height(LINE).into()
                };
                let list = parts::region(
                    Role::ListBox,
                    t!("search-chats"),
                    self.list.view(hits.len(), HEIGHT, line, Message::Scrolled),
                );
                Some(container(list).max_height(HEIGHT + space::L).padding([space::S, 0.0]).into())
            }
        };
        let results = results.map(|results| column![parts::divider(), results]);
        let foot = offer(context).or_else(|| context.index.view(settings::Message::Retry)).map(|foot| {
            column![parts::divider(), container(foot.map(Message::Settings)).padding([space::M, space::L])]
        });
        let query = row![sign, field].spacing(space::XS).padding([space::S, space::L]).align_y(Center);
        let content = column![query, self.filters(sidebar), parts::slot(results), foot];
        let card = container(content).max_width(640).style(style::container::card);
        let veil = center_x(opaque(parts::region(Role::Dialog, t!("search-chats"), card)))
            .height(Fill)
            .padding([56.0, space::L])
            .style(style::container::veil);
        opaque(mouse_area(veil).on_press(Message::Close))
    }

    fn filters(&self, sidebar: &Sidebar) -> Element<'_, Message> {
        let projects = sidebar.projects().map(|name| (Some(name.clone()), name.to_string()));
        let projects = [(None, t!("all-chats"))].into_iter().chain(projects);
        let ages = [
            (Age::Any, t!("any-time")),
            (Age::Within { days: 7 }, t!("past-week")),
            (Age::Within { days: 31 }, t!("past-month")),
            (Age::Within { days: 365 }, t!("past-year")),
            (Age::OverAYear, t!("over-a-year")),
        ];
        let project = sidebar.projects().next().map(|_| {
            parts::group(t!("project"), String::new(), parts::select(projects, &self.project, Message::Project))
        });
        let filters =
            row![project, parts::group(t!("said-time"), String::new(), parts::select(ages, &self.age, Message::Age))]
                .spacing(space::S);
        filters.padding(iced::padding::horizontal(space::L).bottom(space::S)).into()
    }
}

fn offer<'a>(context: &Context) -> Option<Element<'a, settings::Message>> {
    if context.settings.search.was_offered || context.settings.search.model.is_some() {
        return None;
    }
    let models = settings::offers().map(|(offer, label)| {
        parts::action(Icon::Download, label, Some(settings::Message::Choose(Some(offer.model.into())))).into()
    });
    let decline = parts::secondary(text(t!("no-thanks")).size(size::SMALL), Some(settings::Message::Choose(None)));
    let buttons = row(models).push(decline.style(style::button::quiet)).spacing(space::S).wrap();
    Some(column![parts::hint(t!("meaning-offer")), buttons].spacing(space::S).into())
}

fn describe<'a>(hit: &'a Hit, sidebar: &'a Sidebar, colors: &Colors) -> Element<'a, Message> {
    let chat = sidebar.chat(hit.chat);
    let places = [
        hit.attachment.as_ref().map(|passage| words::file_and_spot(&passage.file, passage.spot)),
        chat.and_then(|chat| Some(chat.options.project.as_ref()?.to_string())),
        chat.filter(|chat| chat.archived).map(|_| t!("archive")),
    ];
    let places = ellipsis(Vec::from_iter(places.into_iter().flatten()).join(" · ")).size(size::CAPTION).in_middle();
    let title = ellipsis(chat.map_or("", |chat| &chat.title)).font(font::MEDIUM).width(Fill);
    let heading = row![title, container(places).max_width(260).style(style::container::muted)];
    let snippet = container(access::described(snippet(hit, colors), || access::Node::new(Role::Label, &hit.snippet)))
        .height(36)
        .clip(true);
    column![heading.spacing(space::S).align_y(Center), snippet].spacing(2).into()
}

fn snippet<'a>(hit: &'a Hit, colors: &Colors) -> Element<'a, Message> {
    let (mut spans, mut done) = (Vec::<widget::text::Span<'_, ()>>::new(), 0);
    for word in &hit.marked {
        spans
            .extend([span(&hit.snippet[done..word.start]), span(&hit.snippet[word.clone()]).color(colors.accent_text)]);
        done = word.end;
    }
    spans.push(span(&hit.snippet[done..]));
    rich_text(spans).size(size::SMALL).line_height(iced::Pixels(18.0)).color(colors.muted).into()
}
