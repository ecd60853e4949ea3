//! A review by voice alone. What the app cannot call right, the learner rates, since it may have been misheard.

use waggle_core::chat::learning::{Lesson, Step};
use waggle_core::learning::Move;
use waggle_core::speech::{Expectation, command};
use waggle_markup::in_language;

use super::Review;
use crate::i18n::t;
use crate::window::voice::Audience;
use crate::window::{Context, exercise};
use crate::words;

impl Review {
    pub(crate) fn expectation(&self) -> Option<Expectation> {
        let (_, _, lesson) = self.queue.current()?;
        Some(match self.turned {
            Some(_) => Expectation::of_rating(t!("did-you-know")),
            None => Expectation::of_exercise(&lesson.attempt.exercise),
        })
    }

    /// For a voice chat that has just begun, or has come from elsewhere.
    pub(crate) fn greet(&self, context: &Context) {
        context.voice.talk(Audience::Review).inspect(|session| session.say(&self.spoken()));
    }

    pub(super) fn hear(&mut self, words: String, context: &Context) {
        let next = match (&self.turned, command::rating(&words)) {
            _ if self.editing.is_some() => return,
            (Some(given), Some(rating)) => Move::Rate { given: given.clone(), rating },
            (Some(_), None) => return,
            (None, _) if command::is_objection(&words) => Move::Overrule,
            (None, _) => Move::Speak(words),
        };
        self.play(next, context);
    }

    /// Nobody is there to press Next, so a card that is done makes way, and leaves its last step above the next.
    pub(super) fn speak_on(&mut self, context: &Context) {
        let Some(session) = context.voice.talk(Audience::Review) else { return };
        let mut said = self.spoken();
        if let Some(done) = self.queue.current().map(|(_, _, lesson)| lesson).filter(|lesson| !lesson.is_open()) {
            let last_step = exercise::section(done);
            self.advance();
            self.content.prepend(vec![last_step]);
            said += &self.spoken();
        }
        session.say(&said);
    }

    fn spoken(&self) -> String {
        let Some((_, _, lesson)) = self.queue.current() else {
            return format!("{}\n\n{}", t!("reviews-done"), self.result().unwrap_or_default());
        };
        let exercise = &lesson.attempt.exercise;
        match (&self.turned, &lesson.step) {
            (Some(_), _) => words::spoken(&Lesson { step: Step::Solution, ..lesson.clone() }) + &t!("did-you-know"),
            (None, Step::Posed) => in_language(&exercise.posed(), exercise.languages.question.as_deref()),
            (None, _) => words::spoken(lesson),
        }
    }
}
