//! Dictation and voice chat in one conversation. `waggle_core::speech` does the listening and speaking.

use iced::widget::{container, row, text};
use iced::{Center, Element, Fill, Task};
use waggle_core::chat::entry::Body;
use waggle_core::chat::learning::Lesson;
use waggle_core::engine::turn::{self, Phase};
use waggle_core::speech::{self, Event, Mode, Session, State};
use waggle_widgets::theme::{size, space};
use waggle_widgets::{Icon, font, spinner, style};

use super::prompt::{self, Card};
use super::{Action, Conversation, composer, focus};
use crate::i18n::t;
use crate::window::job::{Job, Output};
use crate::window::{Context, parts, settings};
use crate::words::{self, Worded};
use waggle_core::engine::Command;

/// Of what is being heard, only the end shows.
const PREVIEW_LENGTH: usize = 160;

pub(crate) struct Voice {
    session: Session,
    mode: Mode,
    state: State,
    level: f32,
    preview: String,
    /// Send was pressed during a dictation.
    sends_transcript: bool,
    /// What is being heard was said to a confirmation, so it is neither an interruption nor a message.
    is_aside: bool,
    events: Job,
}

#[derive(Debug, Clone)]
pub enum Message {
    Toggle(Mode),
    Heard(Output<Event>),
}

impl Conversation {
    pub(super) fn update_voice(&mut self, message: Message, context: &Context) -> Action {
        match message {
            Message::Toggle(mode) => self.toggle_voice(mode, context),
            Message::Heard(event) => event.current().map_or(Action::None, |event| self.hear(event, context)),
        }
    }

    fn toggle_voice(&mut self, mode: Mode, context: &Context) -> Action {
        if let Some(voice) = &self.voice {
            voice.finish();
            return Action::Run(focus());
        }
        if !context.settings.speech.enabled {
            return Action::OpenSettings(settings::Page::Speech);
        }
        let (voice, events) = Voice::start(mode, context);
        if let Some(session) = voice.talk().filter(|_| self.log.is_running()) {
            session.answer_began();
            session.hold(self.log.is_calling());
        }
        self.card.iter().for_each(|card| voice.read_question(card));
        (self.voice, self.last_voice, self.problem) = (Some(voice), None, None);
        Action::Run(Task::batch([events.map(super::Message::Voice), focus()]))
    }

    fn hear(&mut self, event: Event, context: &Context) -> Action {
        let Some(voice) = &mut self.voice else {
            // A session that fails hands its words over first, which ends it here.
            return if let Event::Failed(error) = event { self.fail(&error) } else { Action::None };
        };
        match event {
            Event::State(state) => voice.state = state,
            Event::Level(level) => voice.level = level,
            Event::Preview(preview) => {
                voice.is_aside &= !voice.preview.is_empty();
                voice.is_aside |=
                    !preview.is_empty() && self.card.as_ref().is_some_and(|card| card.question().is_none());
                voice.preview = preview;
            }
            Event::Interrupt if voice.is_aside => voice.go_on(),
            Event::Utterance(words) if std::mem::take(&mut voice.is_aside) => self.composer.give_back(&words),
            Event::Interrupt => context.engine.send(Command::Stop(self.id)),
            Event::Utterance(words) if self.card.as_ref().is_some_and(|card| card.question().is_some()) => {
                return self.update_card(prompt::Message::Said(words), context);
            }
            Event::Utterance(words) => return self.say(words, context),
            Event::Transcript(words) => return self.take_dictation(&words, context),
            Event::Failed(error) => {
                self.voice.take_if(|_| error.ends_session());
                return self.fail(&error);
            }
        }
        Action::None
    }

    fn take_dictation(&mut self, words: &str, context: &Context) -> Action {
        // Its events go on, since a failure may follow.
        let Some(Voice { sends_transcript, events, .. }) = self.voice.take() else { return Action::None };
        self.last_voice = Some(events);
        let is_mid_text = self.composer.before_cursor().ends_with(|last: char| !last.is_whitespace());
        let typed = (!words.is_empty())
            .then(|| composer::Message::Type(format!("{}{words}", if is_mid_text { " " } else { "" })));
        let steps = typed.into_iter().chain(sends_transcript.then_some(composer::Message::Submit));
        Action::Run(Task::batch(steps.map(|step| self.update_composer(step, context).into_task())))
    }

    fn fail(&mut self, error: &speech::Error) -> Action {
        if *error == speech::Error::NotDownloaded {
            return Action::OpenSettings(settings::Page::Speech);
        }
        self.show_error(error.worded());
        Action::None
    }

    /// What has been heard still lands in the input field.
    pub(crate) fn stop_listening(&self) {
        self.voice.iter().for_each(Voice::finish);
    }

    /// The microphone and the voice chat. While one runs, it is the button that stops it.
    pub(super) fn voice_buttons<'a>(&self) -> Element<'a, Message> {
        let running = self.voice.as_ref().map(|voice| voice.mode);
        let button = |mode, icon: Icon, tip| {
            let toggle = running.is_none_or(|running| running == mode).then_some(Message::Toggle(mode));
            let button = parts::square(icon.view(), toggle);
            if running == Some(mode) {
                parts::with_tip(button.style(style::button::choice(true)), t!("stop-listening"))
            } else {
                parts::with_tip(button, tip)
            }
        };
        let dictate = button(Mode::Dictation, Icon::Mic, t!("dictate"));
        row![dictate, button(Mode::Conversation, Icon::Speaker, t!("voice-chat"))].spacing(2).into()
    }
}

impl Voice {
    fn start(mode: Mode, context: &Context) -> (Self, Task<Message>) {
        let (session, mut events) = Session::start(&context.home, &context.settings.speech, mode);
        let (events, task) = Job::start(Task::stream(futures::stream::poll_fn(move |waker| events.poll_recv(waker))));
        let voice = Self {
            session,
            mode,
            state: State::Starting,
            level: 0.0,
            preview: String::new(),
            sends_transcript: false,
            is_aside: false,
            events,
        };
        (voice, task.map(Message::Heard))
    }

    pub(crate) fn is_dictating(&self) -> bool {
        self.mode == Mode::Dictation
    }

    pub(crate) fn finish(&self) {
        self.session.finish();
    }

    pub(crate) fn finish_and_send(&mut self) {
        self.sends_transcript = true;
        self.finish();
    }

    /// The answer first, and listening only when there is none.
    pub(crate) fn stop(&self, is_answering: bool) {
        if is_answering || self.state == State::Speaking { self.silence() } else { self.finish() }
    }

    /// Stops speaking, and expects no more of this answer.
    pub(crate) fn silence(&self) {
        self.talk().inspect(|session| session.silence());
    }

    pub(crate) fn follow(&self, event: &turn::Event) {
        let Some(session) = self.talk() else { return };
        match event {
            turn::Event::Began => session.answer_began(),
            turn::Event::Text(text) => session.answer_text(text),
            turn::Event::Answered(_) => session.answer_text("\n\n"),
            turn::Event::Phase(Phase::Calling(_)) => session.hold(true),
            turn::Event::Added(entry) => match &entry.body {
                Body::ToolResult(_) => session.hold(false),
                Body::Lesson(lesson) => session.answer_text(&words::spoken(lesson)),
                _ => {}
            },
            turn::Event::Ended(_) | turn::Event::Refused(..) => session.answer_ended(),
            _ => {}
        }
    }

    /// A confirmation is not read, and speech stays held until it is settled by hand.
    pub(crate) fn read_question(&self, card: &Card) {
        if let Some((session, question)) = self.talk().zip(card.question()) {
            let options: String = question.options.iter().map(|choice| format!("\n\n{}.", choice.label)).collect();
            session.hold(false);
            session.question_asked(&(question.question.clone() + &options));
        }
    }

    /// After the last question.
    pub(crate) fn go_on(&self) {
        self.talk().inspect(|session| session.answer_began());
    }

    /// For a step that was taken between turns.
    pub(crate) fn read_lesson(&self, lesson: &Lesson) {
        if let Some(session) = self.talk() {
            session.answer_began();
            session.answer_text(&words::spoken(lesson));
            session.answer_ended();
        }
    }

    pub(crate) fn view<'a, T: 'a>(&'a self, card: Option<&Card>) -> Element<'a, T> {
        let icon = |icon: Icon| icon.view().style(style::text::accent).into();
        let (sign, label) = match self.state {
            State::Starting => (spinner(), t!("voice-starting")),
            _ if self.talk().is_some() && card.is_some_and(|card| card.question().is_none()) => {
                (icon(Icon::Shield), t!("voice-needs-click"))
            }
            State::Listening => (icon(Icon::Mic), t!("voice-listening")),
            State::Hearing => (icon(Icon::Mic), t!("voice-hearing")),
            State::Thinking => (spinner(), t!("voice-thinking")),
            State::Speaking => (icon(Icon::Speaker), t!("voice-speaking")),
            State::Transcribing => (spinner(), t!("voice-transcribing")),
        };
        let start = self.preview.floor_char_boundary(self.preview.len().saturating_sub(PREVIEW_LENGTH));
        let preview = format!("{}{}", if start > 0 { "…" } else { "" }, &self.preview[start..]);
        let label = text(label).size(size::SMALL).font(font::MEDIUM).style(style::text::accent);
        let bar = row![sign, label, parts::body(preview).size(size::SMALL).width(Fill), parts::gauge(self.level, 56)];
        container(bar.spacing(space::S).align_y(Center)).padding([6.0, space::M]).style(style::container::tinted).into()
    }

    fn talk(&self) -> Option<&Session> {
        (self.mode == Mode::Conversation).then_some(&self.session)
    }
}
