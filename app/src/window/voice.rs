//! The one speech session of the window: a dictation, a voice chat, or an answer that is read aloud.
//!
//! `waggle_core::speech` does the listening and speaking, and `talking` takes its events to whom they concern.

mod offer;

use futures::StreamExt;
use iced::widget::{column, container, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::Home;
use waggle_core::chat::{Chat, Id};
use waggle_core::settings::{Speech, Speed};
use waggle_core::speech::{Event, Expectation, Mode, Session, State};
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, font, spinner, style};

use self::offer::Offer;
use super::job::{Job, Output};
use super::parts;
use crate::i18n::t;

/// Of what is being heard, only the end shows.
const PREVIEW_LENGTH: usize = 160;

#[derive(Default)]
pub(crate) struct Voice {
    live: Option<Live>,
    offer: Option<Offer>,
}

struct Live {
    session: Session,
    mode: Mode,
    audience: Audience,
    state: State,
    level: f32,
    preview: String,
    /// As the session has them.
    expectation: Option<Expectation>,
    speed: Speed,
    _events: Job,
}

/// Whom the user's words are for, and who may speak.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Chat(Id<Chat>),
    Review,
    /// On the way to a review only commands count.
    Nobody,
}

#[derive(Debug, Clone)]
pub enum Message {
    Toggle(Mode),
    /// `None` once the session has ended.
    Heard(Output<Option<Event>>),
    Offer(offer::Message),
}

impl Voice {
    pub(crate) fn start(&mut self, mode: Mode, audience: Audience, home: &Home, settings: &Speech) -> Task<Message> {
        let (session, mut events) = Session::start(home, settings, mode);
        let events = futures::stream::poll_fn(move |waker| events.poll_recv(waker));
        let (job, task) = Job::start(Task::stream(events.map(Some).chain(futures::stream::iter([None]))));
        self.live = Some(Live {
            session,
            mode,
            audience,
            state: if mode == Mode::ReadAloud { State::Speaking } else { State::Starting },
            level: 0.0,
            preview: String::new(),
            expectation: None,
            speed: settings.speed,
            _events: job,
        });
        task.map(Message::Heard)
    }

    /// Takes in what the bar shows. `None` ends the session.
    pub(crate) fn note(&mut self, event: Option<&Event>) {
        match (event, &mut self.live) {
            (None, live) => *live = None,
            (Some(Event::State(state)), Some(live)) => live.state = *state,
            (Some(Event::Level(level)), Some(live)) => live.level = *level,
            (Some(Event::Preview(preview)), Some(live)) => live.preview.clone_from(preview),
            (Some(Event::LacksVoice(voice)), _) if self.offer.is_none() => self.offer = Some(Offer::new(*voice)),
            _ => {}
        }
    }

    pub(crate) fn update_offer(&mut self, message: offer::Message, home: &Home) -> Task<Message> {
        Offer::update(&mut self.offer, message, home).map(Message::Offer)
    }

    pub(crate) fn mode(&self) -> Option<Mode> {
        self.live.as_ref().map(|live| live.mode)
    }

    pub(crate) fn audience(&self) -> Option<Audience> {
        self.live.as_ref().map(|live| live.audience)
    }

    /// Of any mode.
    pub(crate) fn session(&self) -> Option<&Session> {
        self.live.as_ref().map(|live| &live.session)
    }

    /// The voice chat, if it is held with this audience.
    pub(crate) fn talk(&self, audience: Audience) -> Option<&Session> {
        self.session().filter(|_| self.mode() == Some(Mode::Conversation) && self.audience() == Some(audience))
    }

    pub(crate) fn is_speaking(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.state == State::Speaking)
    }

    /// What was being said to the last audience is dropped.
    pub(crate) fn turn_to(&mut self, audience: Audience) {
        if let Some(live) = &mut self.live {
            live.audience = audience;
            live.session.say("");
        }
    }

    pub(crate) fn adjust(&mut self, expectation: Option<Expectation>, speed: Speed) {
        let Some(live) = &mut self.live else { return };
        if live.expectation != expectation {
            live.expectation.clone_from(&expectation);
            live.session.expect(expectation);
        }
        if std::mem::replace(&mut live.speed, speed) != speed {
            live.session.set_speed(speed);
        }
    }

    /// What has been heard still lands in the input field.
    pub(crate) fn finish(&self) {
        self.session().inspect(|session| session.finish());
    }

    /// While its mode runs, it is the button that stops it.
    pub(crate) fn button<'a>(&self, mode: Mode) -> Element<'a, Message> {
        let (icon, tip) =
            if mode == Mode::Dictation { (Icon::Mic, t!("dictate")) } else { (Icon::Speaker, t!("voice-chat")) };
        let is_free = self.mode().is_none_or(|running| running == mode || running == Mode::ReadAloud);
        let button = parts::square(icon.view(), is_free.then_some(Message::Toggle(mode)));
        if self.mode() == Some(mode) {
            parts::with_tip(button.style(style::button::choice(true)), t!("stop-listening"))
        } else {
            parts::with_tip(button, tip)
        }
    }

    /// `needs_click` is for a confirmation, which no word settles.
    pub(crate) fn view(&self, needs_click: bool) -> Option<Element<'_, Message>> {
        let bar = self.live.as_ref().map(|live| live.view(needs_click));
        let offer = self.offer.as_ref().map(|offer| offer.view().map(Message::Offer));
        (bar.is_some() || offer.is_some()).then(|| {
            container(column![offer, bar].spacing(space::S))
                .padding([4.0, space::M])
                .style(style::container::tinted)
                .into()
        })
    }
}

impl Live {
    fn view(&self, needs_click: bool) -> Element<'_, Message> {
        let icon = |icon: Icon| icon.view().style(style::text::accent).into();
        let (sign, label) = match self.state {
            State::Starting => (spinner(), t!("voice-starting")),
            _ if needs_click && self.mode == Mode::Conversation => (icon(Icon::Shield), t!("voice-needs-click")),
            State::Listening => (icon(Icon::Mic), t!("voice-listening")),
            State::Hearing => (icon(Icon::Mic), t!("voice-hearing")),
            State::Thinking => (spinner(), t!("voice-thinking")),
            State::Speaking => (icon(Icon::Speaker), t!("voice-speaking")),
            State::Transcribing => (spinner(), t!("voice-transcribing")),
        };
        let start = self.preview.floor_char_boundary(self.preview.len().saturating_sub(PREVIEW_LENGTH));
        let preview = format!("{}{}", if start > 0 { "…" } else { "" }, &self.preview[start..]);
        let listens = self.mode != Mode::ReadAloud;
        let bar = row![
            sign,
            text(label).size(size::SMALL).font(font::MEDIUM).style(style::text::accent),
            parts::body(preview).size(size::SMALL).width(Fill),
            listens.then(|| parts::gauge(self.level, 56)),
            parts::icon_button(
                Icon::Close,
                if listens { t!("stop-listening") } else { t!("stop") },
                Message::Toggle(self.mode)
            ),
        ];
        bar.spacing(space::S).align_y(Center).into()
    }
}
