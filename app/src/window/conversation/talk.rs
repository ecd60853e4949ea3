//! A conversation's part in dictation, voice chat and reading aloud.

use iced::Task;
use waggle_core::chat::entry::{Body, Talk};
use waggle_core::engine::Command;
use waggle_core::engine::turn::{self, Phase};
use waggle_core::speech::{Event, Expectation, Mode, Session, State};
use waggle_widgets::Icon;
use waggle_widgets::embed::{Control, Key};

use super::prompt::{self, Card};
use super::{Action, Conversation, Message, composer};
use crate::window::Context;
use crate::window::voice::Audience;
use crate::words;

#[derive(Default)]
pub(super) struct Hearing {
    /// Send was pressed during a dictation.
    pub sends_transcript: bool,
    /// What is being heard was said to a confirmation, so it is neither an interruption nor a message.
    is_aside: bool,
    has_preview: bool,
    /// For the next message.
    heard_until: Option<String>,
    /// Unless it is the last response.
    being_read: Option<Key>,
}

impl Conversation {
    pub(super) fn hear(&mut self, event: Event, context: &Context) -> Action {
        let (needs_click, hearing) = (self.needs_click(), &mut self.hearing);
        match event {
            Event::Preview(preview) => {
                hearing.is_aside &= std::mem::replace(&mut hearing.has_preview, !preview.is_empty());
                hearing.is_aside |= hearing.has_preview && needs_click;
            }
            Event::Interrupt if hearing.is_aside => self.go_on_speaking(context),
            Event::Utterance(words) if std::mem::take(&mut hearing.is_aside) => self.composer.give_back(&words),
            Event::Interrupt | Event::Stop => context.engine.send(Command::Stop(self.id)),
            Event::Utterance(words) if self.card.is_some() && !needs_click => {
                return self.update_card(prompt::Message::Said(words), context);
            }
            Event::Utterance(words) => return self.say(words, Talk { is_spoken: true, ..Talk::default() }, context),
            Event::Transcript(words) => return self.take_dictation(&words, context),
            Event::Reading(sentence) => self.log.content.mark_spoken(&sentence, hearing.being_read),
            Event::CutOff(words) if hearing.being_read.is_none() => hearing.heard_until = Some(words),
            Event::Resumed => hearing.heard_until = None,
            // The mark stays where an answer was cut off.
            Event::State(State::Listening) if hearing.heard_until.is_none() => self.log.content.unmark_spoken(),
            _ => {}
        }
        Action::None
    }

    fn take_dictation(&mut self, words: &str, context: &Context) -> Action {
        let is_mid_text = self.composer.before_cursor().ends_with(|last: char| !last.is_whitespace());
        let typed = composer::Message::Type(format!("{}{words}", if is_mid_text { " " } else { "" }));
        let typed = if words.is_empty() { Action::None } else { self.update_composer(typed, context) };
        let sent = if std::mem::take(&mut self.hearing.sends_transcript) { self.send(context) } else { Action::None };
        Action::Run(Task::batch([typed.into_task(), sent.into_task()]))
    }

    pub(super) fn needs_click(&self) -> bool {
        self.card.as_ref().is_some_and(|card| card.question().is_none())
    }

    pub(super) fn talk<'a>(&self, context: &'a Context) -> Option<&'a Session> {
        context.voice.talk(Audience::Chat(self.id))
    }

    /// Of the message that is about to go.
    pub(super) fn complete_talk(&mut self, talk: &mut Talk, context: &Context) {
        talk.is_read_aloud = context.voice.mode() == Some(Mode::Conversation) && context.settings.speech.speak_answers;
        talk.heard_until = self.hearing.heard_until.take();
    }

    /// For a voice chat that has just begun, or has come from elsewhere.
    pub(crate) fn greet(&mut self, context: &Context) {
        let Some(session) = self.talk(context) else { return };
        self.hearing.being_read = None;
        if self.log.is_running() {
            session.answer_began();
            session.hold(self.log.is_calling());
        }
        self.read_question(context);
    }

    pub(crate) fn part_from_voice(&mut self) {
        (self.hearing.is_aside, self.hearing.has_preview, self.hearing.sends_transcript) = (false, false, false);
        self.log.content.unmark_spoken();
    }

    pub(crate) fn expectation(&self) -> Option<Expectation> {
        self.card
            .as_ref()
            .and_then(Card::expectation)
            .or_else(|| Some(Expectation::of_exercise(&self.open_exercise()?.attempt.exercise)))
    }

    pub(super) fn speak_turn(&mut self, event: &turn::Event, context: &Context) {
        if matches!(event, turn::Event::Began) {
            self.forget_speech();
        }
        let Some(session) = self.talk(context) else { return };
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
    pub(super) fn read_question(&self, context: &Context) {
        if let Some((session, expectation)) = self.talk(context).zip(self.card.as_ref().and_then(Card::expectation)) {
            session.hold(false);
            session.question_asked(expectation.question());
        }
    }

    /// After the last question.
    pub(super) fn go_on_speaking(&mut self, context: &Context) {
        self.forget_speech();
        self.talk(context).inspect(|session| session.answer_began());
    }

    fn forget_speech(&mut self) {
        (self.hearing.heard_until, self.hearing.being_read) = (None, None);
        self.log.content.unmark_spoken();
    }

    /// The answer first, and listening only when there is none.
    pub(super) fn stop_voice(&self, context: &Context) {
        match self.talk(context) {
            Some(session) if self.log.is_running() || context.voice.is_speaking() => session.silence(),
            None if self.log.is_running() && context.voice.mode() == Some(Mode::Dictation) => {}
            _ => context.voice.finish(),
        }
    }

    pub(super) fn read_aloud(&mut self, answer: Key) -> Action {
        self.forget_speech();
        self.hearing.being_read = Some(answer);
        self.log
            .content
            .section(answer)
            .and_then(|section| self.log.content.source(section))
            .map_or(Action::None, |text| Action::ReadAloud(text.into()))
    }

    /// A session that listens and does not speak must not be ended for it.
    pub(super) fn read_aloud_control(&self, answer: Key, context: &Context) -> Control<Message> {
        let is_free = match context.voice.mode() {
            Some(Mode::Conversation) => context.settings.speech.speak_answers && !self.log.is_running(),
            running => running != Some(Mode::Dictation),
        };
        Control::bare(Icon::Speaker, crate::i18n::t!("said-read-aloud"), is_free.then_some(Message::ReadAloud(answer)))
    }
}

impl Card {
    fn expectation(&self) -> Option<Expectation> {
        let question = self.question()?;
        let options = question.options.iter().map(|choice| choice.label.clone());
        Some(Expectation::of_question(&question.question, options.collect()))
    }
}
