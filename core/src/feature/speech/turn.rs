//! Whose turn it is: when to recognise, when to send and when to interrupt.
//!
//! Its only clock is the count of frames heard. After each input, [`Turn::advance`] says what to do.

#[cfg(test)]
mod tests;

use std::mem;
use std::ops::Range;

use super::{Event, State, wording};
use crate::settings::Patience;

/// Of 16 ms each: a length of time, or a moment counted from the first sound.
pub(crate) type Frames = u64;

pub(crate) const fn milliseconds(count: u64) -> Frames {
    count / 16
}

/// Kept from before a voice was noticed, so that the first word is whole.
const PRE_ROLL: Frames = milliseconds(500);
/// A voice is noticed once this many of the last `ONSET_WINDOW` frames had one.
const ONSET: u32 = 6;
const ONSET_WINDOW: Frames = 10;
/// After this much quiet recognition begins, so that its result is there when the wait is over.
const PAUSE: Frames = milliseconds(200);
const FIRST_PREVIEW: Frames = milliseconds(600);
const PREVIEW_INTERVAL: Frames = milliseconds(800);
/// Whisper takes no more than 30 s at once.
const LONGEST_PART: Frames = milliseconds(25_000);
/// How long after playback its echo may still arrive.
const ECHO_TAIL: Frames = milliseconds(500);
const NOISE_WAIT: Frames = milliseconds(400);
/// How long a sent message counts as being answered, before the answer is reported to have begun.
const HANDOVER: Frames = milliseconds(1000);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    Conversation(Patience),
    #[default]
    Dictation,
    /// A dictation that nobody watches, so there are no previews.
    Recording,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Action {
    /// Answer with [`Turn::recognised`]. Only one is open at a time.
    Recognise(Range<Frames>),
    /// Forget all that was still to be spoken.
    Hush,
    Report(Event),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Answer {
    #[default]
    None,
    Running,
    /// It waits for the user's reply to a question.
    Asking,
}

#[derive(Default)]
pub(crate) struct Turn {
    purpose: Purpose,
    now: Frames,
    /// One bit a frame, the newest lowest: whether it had a voice.
    recent: u32,
    utterance: Option<Utterance>,
    /// Sound before this belongs to an earlier utterance.
    used_to: Frames,
    /// Finished utterances that have not been handed over.
    said: String,
    preview: String,
    answer: Answer,
    is_held: bool,
    handover_until: Frames,
    echo_until: Frames,
    is_ending: bool,
}

/// Speech up to a pause that is long enough. A long one is recognised in parts, so that each pass stays quick.
#[derive(Default)]
struct Utterance {
    /// The text of the earlier parts.
    settled: String,
    part_start: Frames,
    /// The text of this part, as far as `recognised_to`.
    draft: String,
    recognised_to: Frames,
    last_voice: Frames,
    next_preview: Frames,
    request: Option<Request>,
    has_hushed: bool,
}

struct Request {
    end: Frames,
    ends_part: bool,
    may_be_echo: bool,
}

impl Turn {
    pub(crate) fn new(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }

    /// One frame has passed.
    pub(crate) fn hear(&mut self, has_voice: bool) {
        self.now += 1;
        self.recent = self.recent << 1 | u32::from(has_voice);
        let voiced = |frames: Frames| (self.recent & ((1 << frames) - 1)).count_ones();
        match &mut self.utterance {
            // A lone frame is a click, and does not restart the wait.
            Some(utterance) if has_voice && voiced(4) >= 3 => utterance.last_voice = self.now,
            None if has_voice && voiced(ONSET_WINDOW) >= ONSET => {
                self.utterance = Some(Utterance::new(self.needs_sound_from(), self.now));
            }
            _ => {}
        }
    }

    /// The speaker is making a sound.
    pub(crate) fn note_playback(&mut self) {
        self.echo_until = self.now + ECHO_TAIL;
    }

    /// `played` is what the speaker said lately.
    pub(crate) fn recognised(&mut self, text: String, played: &str) {
        let Some(utterance) = &mut self.utterance else { return };
        let Some(request) = utterance.request.take() else { return };
        // Playback pauses at any voice, so an echo dies away, while a person goes on.
        let is_echo = request.may_be_echo && !wording::is_interjection(&text, played);
        utterance.draft = if is_echo { String::new() } else { text };
        utterance.recognised_to = request.end;
        if request.ends_part {
            utterance.settled = utterance.text();
            utterance.draft.clear();
            utterance.part_start = request.end;
        }
    }

    pub(crate) fn set_answer(&mut self, answer: Answer) {
        self.answer = answer;
        if answer == Answer::None {
            self.is_held = false;
        } else {
            self.handover_until = 0;
        }
    }

    /// While it is held, the answer is not interrupted, and what the user says waits.
    pub(crate) fn hold(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    /// No more sound will come.
    pub(crate) fn end(&mut self) {
        self.is_ending = true;
    }

    pub(crate) fn advance(&mut self) -> Vec<Action> {
        let mut actions = Vec::new();
        self.request_recognition(&mut actions);
        let is_conversing = matches!(self.purpose, Purpose::Conversation(_)) && !self.is_ending;
        if is_conversing {
            self.interrupt(&mut actions);
        }
        self.close_utterance();
        let is_due = is_conversing && !self.is_held && self.utterance.is_none() && !self.said.is_empty();
        let message = is_due.then(|| mem::take(&mut self.said));

        let preview = self.heard();
        if preview != self.preview {
            self.preview.clone_from(&preview);
            actions.push(Action::Report(Event::Preview(preview)));
        }
        if let Some(message) = message {
            actions.push(Action::Report(Event::Utterance(message)));
            match self.answer {
                Answer::Asking => self.answer = Answer::Running,
                _ => self.handover_until = self.now + HANDOVER,
            }
        }
        actions
    }

    /// All that has been understood and not handed over.
    pub(crate) fn heard(&self) -> String {
        let open = self.utterance.iter().flat_map(|utterance| [&utterance.settled, &utterance.draft]);
        wording::join([&self.said].into_iter().chain(open))
    }

    /// Whether [`Self::heard`] is final.
    pub(crate) fn is_over(&self) -> bool {
        self.is_ending && self.utterance.is_none()
    }

    /// Playback pauses while this holds.
    pub(crate) fn is_hearing(&self) -> bool {
        self.utterance.is_some()
    }

    /// Text that arrives at other times is the tail of an answer that was stopped.
    pub(crate) fn is_answering(&self) -> bool {
        self.answer != Answer::None
    }

    pub(crate) fn needs_sound_from(&self) -> Frames {
        let pre_roll = self.now.saturating_sub(ONSET_WINDOW + PRE_ROLL).max(self.used_to);
        self.utterance.as_ref().map_or(pre_roll, |utterance| utterance.part_start)
    }

    pub(crate) fn state(&self, is_speaking: bool) -> State {
        if self.is_ending {
            State::Transcribing
        } else if self.now == 0 {
            State::Starting
        } else if self.is_hearing() {
            State::Hearing
        } else if is_speaking {
            State::Speaking
        } else if self.answer == Answer::Running || self.now < self.handover_until {
            State::Thinking
        } else {
            State::Listening
        }
    }

    fn request_recognition(&mut self, actions: &mut Vec<Action>) {
        let Some(utterance) = &mut self.utterance else { return };
        if utterance.request.is_some() || utterance.is_recognised(self.is_ending.then_some(self.now)) {
            return;
        }
        let end = self.now.min(utterance.last_voice + 2 * PAUSE).min(utterance.part_start + LONGEST_PART);
        let (length, quiet) = (end - utterance.part_start, self.now - utterance.last_voice);
        let ends_part = length == LONGEST_PART || (quiet >= PAUSE && length >= self.purpose.part_length());
        let is_due = match self.purpose {
            Purpose::Recording => quiet >= self.purpose.wait(""),
            // A preview that began as the voice stops would hold up the pass that counts.
            _ => quiet >= PAUSE || (quiet == 0 && self.now >= utterance.next_preview),
        };
        if is_due || ends_part || self.is_ending {
            utterance.request = Some(Request { end, ends_part, may_be_echo: utterance.last_voice <= self.echo_until });
            utterance.next_preview = self.now + PREVIEW_INTERVAL;
            actions.push(Action::Recognise(utterance.part_start..end));
        }
    }

    fn interrupt(&mut self, actions: &mut Vec<Action>) {
        let speaking = self.utterance.as_mut().filter(|utterance| utterance.has_words());
        let stops = self.answer == Answer::Running && !self.is_held && (speaking.is_some() || !self.said.is_empty());
        let has_begun = speaking.is_some_and(|utterance| !mem::replace(&mut utterance.has_hushed, true));
        if has_begun || stops {
            actions.push(Action::Hush);
        }
        if stops {
            self.answer = Answer::None;
            actions.push(Action::Report(Event::Interrupt));
        }
    }

    fn close_utterance(&mut self) {
        let Some(utterance) = &self.utterance else { return };
        if utterance.request.is_some() || !utterance.is_recognised(self.is_ending.then_some(self.now)) {
            return;
        }
        let wait = if utterance.has_words() { self.purpose.wait(&utterance.text()) } else { NOISE_WAIT };
        if self.is_ending || self.now - utterance.last_voice >= wait {
            self.said = wording::join([&self.said, &utterance.text()]);
            self.used_to = utterance.recognised_to;
            self.utterance = None;
        }
    }
}

impl Utterance {
    fn new(start: Frames, now: Frames) -> Self {
        let next_preview = now + FIRST_PREVIEW;
        Self { part_start: start, recognised_to: start, last_voice: now, next_preview, ..Self::default() }
    }

    fn text(&self) -> String {
        wording::join([&self.settled, &self.draft])
    }

    fn has_words(&self) -> bool {
        !self.settled.is_empty() || !self.draft.is_empty()
    }

    /// Whether the text covers all of the voice so far.
    fn is_recognised(&self, end_of_sound: Option<Frames>) -> bool {
        self.recognised_to >= (self.last_voice + PAUSE).min(end_of_sound.unwrap_or(Frames::MAX))
    }
}

impl Purpose {
    /// The quiet that ends an utterance with this text.
    fn wait(self, text: &str) -> Frames {
        let (finished, trailing) = match self {
            Self::Conversation(Patience::Short) => (500, 2000),
            Self::Conversation(Patience::Normal) => (700, 3000),
            Self::Conversation(Patience::Long) => (1500, 5000),
            Self::Dictation | Self::Recording => (2000, 2000),
        };
        milliseconds(if wording::looks_finished(text) { finished } else { trailing })
    }

    /// A part this long ends at the next pause. Short parts are quick, and long ones give Whisper more context.
    fn part_length(self) -> Frames {
        milliseconds(if matches!(self, Self::Conversation(_)) { 6_000 } else { 15_000 })
    }
}
