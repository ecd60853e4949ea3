//! Speaking an answer: sentences go to the voice a little ahead of the speaker.

use std::sync::mpsc::Sender;

use super::worker::{self, Line};
use super::{Input, post};
use crate::base::home::Home;
use crate::feature::speech::script::Script;
use crate::feature::speech::speaker::Speaker;
use crate::feature::speech::voice::Voices;
use crate::feature::speech::{Error, Event, models};
use crate::settings::{Speech, Speed};

/// In seconds. No more is synthesised while this much waits to be played: an interruption would waste it.
const LEAD: usize = 4;

pub(crate) struct Mouth {
    pub script: Script,
    pub speaker: Speaker,
    pub speed: Speed,
    synthesiser: Sender<Line>,
    synthesis: Synthesis,
    /// The number of the sentence that was last reported.
    reported: Option<usize>,
}

#[derive(PartialEq)]
enum Synthesis {
    Idle,
    Wanted,
    /// It was hushed while under way.
    Unwanted,
}

impl Mouth {
    pub(crate) fn open(home: &Home, settings: &Speech, inbox: &Sender<Input>) -> Result<Self, Error> {
        let sender = inbox.clone();
        let speaker = Speaker::open(move |played| post(&sender, Input::Played(played)))?;
        let (voices, language) = (Voices::new(home, settings), models::first_language(settings));
        Ok(Self {
            script: Script::new(&language),
            synthesiser: worker::synthesiser(voices, language, speaker.rate(), inbox.clone()),
            speaker,
            speed: settings.speed,
            synthesis: Synthesis::Idle,
            reported: None,
        })
    }

    /// Returns [`Event::Reading`] when another sentence has begun.
    pub(crate) fn advance(&mut self, is_paused: bool) -> Option<Event> {
        self.speaker.set_paused(is_paused);
        let queued = self.speaker.queued();
        self.script.follow(queued);
        // While the user speaks, the processor is left to recognition.
        if !is_paused
            && queued < LEAD * self.speaker.rate() as usize
            && self.synthesis == Synthesis::Idle
            && let Some(sentence) = self.script.next()
        {
            self.synthesis = Synthesis::Wanted;
            // A synthesiser that has ended has reported why.
            drop(self.synthesiser.send(Line { phrases: sentence.phrases.clone(), speed: self.speed }));
        }
        let (number, sentence) = self.script.sounding()?;
        (self.reported.replace(number) != Some(number)).then(|| Event::Reading(sentence.markdown.clone()))
    }

    pub(crate) fn synthesised(&mut self, samples: Vec<f32>) {
        if std::mem::replace(&mut self.synthesis, Synthesis::Idle) == Synthesis::Wanted {
            self.script.queue(samples.len());
            self.speaker.play(samples);
        }
    }

    /// Drops the sound that waits, and lets `moving` say where the script goes on.
    pub(crate) fn cut<T>(&mut self, moving: impl FnOnce(&mut Script) -> T) -> T {
        self.speaker.clear();
        self.reported = None;
        if self.synthesis == Synthesis::Wanted {
            self.synthesis = Synthesis::Unwanted;
        }
        moving(&mut self.script)
    }

    pub(crate) fn has_nothing_to_say(&mut self) -> bool {
        self.script.sounding().is_none() && self.script.next().is_none()
    }
}
