//! A searchable list of models, with the favourites first.

use iced::keyboard::key::Named;
use iced::widget::{self, column, container, operation, row, text};
use iced::{Center, Element, Fill, Task};
use nucleo_matcher::Matcher;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use waggle_core::Settings;
use waggle_core::chat::provider::{ModelRef, Name};
use waggle_widgets::access;
use waggle_widgets::access::Role;
use waggle_widgets::focus::Standing;
use waggle_widgets::keys::Press;
use waggle_widgets::list::{List, Scrolled};
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, ellipsis, font, spinner, style};

use super::catalog::{Listing, State};
use super::{Context, parts};
use crate::i18n::t;
use crate::words::Worded;

const HEIGHT: f32 = 9.0 * parts::CONTROL;

pub(crate) struct Picker {
    /// `None` is all providers.
    only: Option<Name>,
    query: String,
    /// Among the lines, headings included.
    highlighted: Option<usize>,
    list: List,
    field: widget::Id,
}

#[derive(Debug, Clone)]
pub enum Message {
    Search(String),
    Scrolled(Scrolled),
    Step(isize),
    Submit,
    Pick(ModelRef),
    ToggleFavorite(ModelRef),
    Refresh,
}

pub(crate) enum Action {
    None,
    Run(Task<Message>),
    Pick(ModelRef),
    Configure(Box<Settings>),
    Refresh,
}

enum Line<'a> {
    Heading(String),
    Remark(String),
    Model { provider: &'a Name, id: &'a str, is_favorite: bool },
}

impl Picker {
    pub(crate) fn new(only: Option<Name>) -> Self {
        Self {
            only,
            query: String::new(),
            highlighted: None,
            list: List::new(parts::CONTROL),
            field: widget::Id::unique(),
        }
    }

    pub(crate) fn focus<T>(&self) -> Task<T> {
        operation::focus(self.field.clone())
    }

    pub(crate) fn update(&mut self, message: Message, context: &Context) -> Action {
        match message {
            Message::Search(query) => {
                self.query = query;
                self.highlighted = self.lines(context).iter().position(|line| line.model().is_some());
                return Action::Run(self.list.reveal(0, HEIGHT));
            }
            Message::Scrolled(scrolled) => self.list.scrolled(scrolled),
            Message::Step(by) => {
                let lines = self.lines(context);
                let models: Vec<usize> =
                    (0..lines.len()).filter(|index| matches!(lines[*index], Line::Model { .. })).collect();
                let next = models
                    .iter()
                    .position(|index| Some(*index) == self.highlighted)
                    .map_or(0, |at| at.saturating_add_signed(by));
                self.highlighted = models.get(next).or(models.last()).copied();
                return Action::Run(self.list.reveal(self.highlighted.filter(|_| next > 0).unwrap_or(0), HEIGHT));
            }
            Message::Submit => {
                return self
                    .highlighted
                    .and_then(|index| self.lines(context).get(index)?.model())
                    .map_or(Action::None, Action::Pick);
            }
            Message::Pick(model) => return Action::Pick(model),
            Message::ToggleFavorite(model) => {
                let mut settings = Settings::clone(&context.settings);
                settings.toggle_favorite(model);
                return Action::Configure(Box::new(settings));
            }
            Message::Refresh => return Action::Refresh,
        }
        Action::None
    }

    pub(crate) fn key(&self, press: Press<'_>) -> Option<Message> {
        match press.named? {
            Named::ArrowDown => Some(Message::Step(1)),
            Named::ArrowUp => Some(Message::Step(-1)),
            Named::PageDown => Some(Message::Step(8)),
            Named::PageUp => Some(Message::Step(-8)),
            Named::F5 => Some(Message::Refresh),
            _ => None,
        }
    }

    pub(crate) fn has_query(&self) -> bool {
        !self.query.is_empty()
    }

    pub(crate) fn view<'a>(&'a self, context: &'a Context, chosen: Option<ModelRef>) -> Element<'a, Message> {
        let is_loading = self.providers(context).any(|(_, _, listing)| listing.is_none_or(Listing::is_loading));
        let refresh = if is_loading {
            parts::with_tip(parts::square(spinner(), None), t!("said-working"))
        } else {
            parts::icon_button(Icon::Refresh, t!("search-again"), Message::Refresh)
        };
        let search = parts::field(&t!("search-models"), &self.query, Message::Search)
            .id(self.field.clone())
            .on_submit(Message::Submit);

        let lines = self.lines(context);
        let line = |index: usize| lines[index].view(self.highlighted == Some(index), chosen.as_ref());
        let list = self.list.view(lines.len(), HEIGHT, line, Message::Scrolled);
        // In a menu the height stays, so that the search field does not move while it filters.
        let height = if self.only.is_some() { HEIGHT.min(lines.len() as f32 * parts::CONTROL) } else { HEIGHT };
        column![
            row![search, refresh].spacing(space::XS).padding([0.0, space::S]),
            parts::region(Role::ListBox, t!("models"), list.height(height))
        ]
        .spacing(space::S)
        .padding([space::S, 0.0])
        .into()
    }

    fn providers<'a>(
        &self,
        context: &'a Context,
    ) -> impl Iterator<Item = (&'a Name, &'a [String], Option<&'a Listing>)> {
        let shown =
            context.settings.providers.iter().filter(|(name, _)| self.only.as_ref().is_none_or(|only| only == *name));
        shown.map(|(name, provider)| (name, provider.favorites.as_slice(), context.catalog.listing(name)))
    }

    /// In a list of all providers, a word that begins a provider's name picks its models.
    fn pattern(&self, provider: &Name) -> Pattern {
        let provider = provider.to_string().to_lowercase();
        let names_it = |word: &str| self.only.is_none() && word.len() > 2 && provider.starts_with(&word.to_lowercase());
        let words: Vec<_> = self.query.split_whitespace().filter(|word| !names_it(word)).collect();
        Pattern::new(&words.join(" "), CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy)
    }

    fn lines<'a>(&'a self, context: &'a Context) -> Vec<Line<'a>> {
        let mut matcher = self.has_query().then(Matcher::default);
        let (mut favorites, mut rest) = (Vec::new(), Vec::new());

        for (provider, starred, listing) in self.providers(context) {
            let mut ids: Vec<&str> =
                listing.iter().flat_map(|listing| listing.models.iter()).map(|model| model.id.as_str()).collect();
            // Some servers answer to models that they do not list.
            if takes_any_name(provider, listing, context) && !self.query.trim().is_empty() {
                ids.push(self.query.trim());
            } else if let Some(matcher) = &mut matcher {
                ids = self.pattern(provider).match_list(ids, matcher).into_iter().map(|(id, _)| id).collect();
            }
            let (liked, others): (Vec<&str>, Vec<&str>) =
                ids.into_iter().partition(|id| starred.iter().any(|starred| starred == id));
            let remark = match listing.map(|listing| (&listing.state, listing.models.is_empty())) {
                _ if self.only.is_some() || self.has_query() => None,
                Some((State::Failed(error), _)) => Some(error.worded()),
                Some((State::Loaded, true)) if takes_any_name(provider, listing, context) => {
                    Some(t!("no-models-listed"))
                }
                Some((State::Loaded, true)) => Some(t!("no-models")),
                _ => None,
            };
            if self.only.is_none() && (remark.is_some() || !others.is_empty()) {
                rest.push(Line::Heading(provider.to_string()));
            }
            favorites.extend(liked.into_iter().map(|id| Line::Model { provider, id, is_favorite: true }));
            rest.extend(
                others
                    .into_iter()
                    .map(|id| Line::Model { provider, id, is_favorite: false })
                    .chain(remark.map(Line::Remark)),
            );
        }

        let heading = (self.only.is_none() && !favorites.is_empty()).then(|| Line::Heading(t!("favorites")));
        if self.has_query() && favorites.is_empty() && rest.is_empty() {
            rest.push(Line::Remark(t!("no-matches")));
        }
        heading.into_iter().chain(favorites).chain(rest).collect()
    }
}

/// What opens a picker for a model that takes the place of the default.
pub(crate) fn button<'a, T: Clone + 'a>(chosen: Option<ModelRef>, on_open: T, on_reset: T) -> Element<'a, T> {
    let name = chosen.as_ref().map_or_else(|| t!("the-default-model"), ModelRef::to_string);
    let name = parts::with_icon(container(ellipsis(name).in_middle()).max_width(280), Icon::ChevronDown.view());
    let reset = chosen.map(|_| parts::icon_button(Icon::Close, t!("the-default-model"), on_reset));
    row![parts::secondary(name, Some(on_open)), reset].spacing(space::XS).align_y(Center).into()
}

fn takes_any_name(provider: &Name, listing: Option<&Listing>, context: &Context) -> bool {
    listing.is_some_and(Listing::is_empty)
        && context.settings.providers.get(provider).is_some_and(|provider| !provider.is_managed())
}

impl<'a> Line<'a> {
    fn model(&self) -> Option<ModelRef> {
        match self {
            Self::Model { provider, id, .. } => {
                Some(ModelRef { provider: (*provider).clone(), model: (*id).to_owned() })
            }
            Self::Heading(_) | Self::Remark(_) => None,
        }
    }

    fn view(&self, is_highlighted: bool, chosen: Option<&ModelRef>) -> Element<'a, Message> {
        let quiet = |words| container(words).padding([0.0, space::S]).style(style::container::muted).into();
        let (id, is_favorite, model) = match (self, self.model()) {
            (Self::Model { id, is_favorite, .. }, Some(model)) => (*id, *is_favorite, model),
            (Self::Remark(remark), _) => return quiet(ellipsis(remark.clone()).size(size::SMALL)),
            (Self::Heading(heading), _) => {
                return quiet(ellipsis(heading.clone()).size(size::CAPTION).font(font::MEDIUM));
            }
            (Self::Model { .. }, None) => return text("").into(),
        };
        let tick = (chosen == Some(&model)).then(|| Icon::Check.view().style(style::text::accent));
        let name = parts::line(
            row![ellipsis(id).in_middle().width(Fill), tick].spacing(space::S).align_y(Center),
            is_highlighted,
            Some(Message::Pick(model.clone())),
        );
        let star = if is_favorite { text("★").style(style::text::accent) } else { text("☆") };
        let star = parts::square(star.size(size::BODY), Some(Message::ToggleFavorite(model)));
        row![name, access::hint(star.standing(Standing::Tick(is_favorite)), t!("favorites"))].into()
    }
}
