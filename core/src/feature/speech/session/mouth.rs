//! Speaking an answer: sentences go to the voice a little ahead of the speaker, whose sound goes to the canceller.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::time::Duration;

use super::{Input, post, worker};
use crate::base::home::Home;
use crate::feature::speech::echo::Canceller;
use crate::feature::speech::narration::{Narration, Sentence};
use crate::feature::speech::speaker::Speaker;
use crate::feature::speech::voice::Voices;
use crate::feature::speech::{Error, wording};
use crate::settings::Speech;

/// No more is synthesised while this much waits to be played: an interruption would waste it.
const LEAD: Duration = Duration::from_secs(4);
const REMEMBERED_SENTENCES: usize = 4;

pub(crate) struct Mouth {
    pub narration: Narration,
    pub canceller: Canceller,
    speaker: Speaker,
    synthesiser: Sender<Sentence>,
    synthesis: Synthesis,
    recent: VecDeque<String>,
    /// Also between two sentences.
    pub is_speaking: bool,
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
        let (voices, language) = (Voices::new(home, settings), settings.fixed_language().unwrap_or("en"));
        Ok(Self {
            narration: Narration::new(language),
            canceller: Canceller::new(speaker.rate()).map_err(|error| Error::Speaker(error.to_string()))?,
            synthesiser: worker::synthesiser(voices, language.into(), speaker.rate(), inbox.clone()),
            speaker,
            synthesis: Synthesis::Idle,
            recent: VecDeque::new(),
            is_speaking: false,
        })
    }

    pub(crate) fn advance(&mut self, is_paused: bool) {
        self.speaker.set_paused(is_paused);
        let queued = self.speaker.queued();
        // While the user speaks, the processor is left to recognition.
        if !is_paused
            && queued < LEAD
            && self.synthesis == Synthesis::Idle
            && let Some(sentence) = self.narration.next_sentence()
        {
            if self.recent.len() == REMEMBERED_SENTENCES {
                self.recent.pop_front();
            }
            self.recent.push_back(sentence.text.clone());
            self.synthesis = Synthesis::Wanted;
            // A synthesiser that has ended has reported why.
            drop(self.synthesiser.send(sentence));
        }
        self.is_speaking = !queued.is_zero() || (self.is_speaking && self.synthesis == Synthesis::Wanted);
    }

    pub(crate) fn synthesised(&mut self, samples: Vec<f32>) {
        if std::mem::replace(&mut self.synthesis, Synthesis::Idle) == Synthesis::Wanted {
            self.speaker.play(samples);
        }
    }

    pub(crate) fn hush(&mut self) {
        self.narration.clear();
        self.speaker.clear();
        if self.synthesis == Synthesis::Wanted {
            self.synthesis = Synthesis::Unwanted;
        }
    }

    pub(crate) fn said_lately(&self) -> String {
        wording::join(&self.recent)
    }
}
