//! Whose turn it is: when to recognise, when to send and when to interrupt.
//!
//! Its only clock is the count of frames heard. After each input, [`Turn::advance`] says what to do.

#[cfg(test)]
mod tests;

use std::mem;
use std::ops::Range;

use super::command::{self, Command};
use super::wording::{self, Ending, Heard};
use super::{Event, Expectation, State};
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
/// Over an echo, a voice may be noticed this late.
const LATEST_NOTICE: Frames = milliseconds(350);
/// After this much quiet recognition begins, so that its result is there when the wait is over.
const PAUSE: Frames = milliseconds(130);
/// A pass takes in no more of the quiet after a voice.
const TAIL: Frames = milliseconds(400);
const PREVIEW_INTERVAL: Frames = milliseconds(600);
/// With fewer words, an open utterance may still turn out to be agreement or a command.
const TELLING_WORDS: usize = 2;
/// Playback has paused then, so there is no hurry, and a preview may have misheard a command.
const TELLING_WORDS_OVER_STATEMENT: usize = 5;
/// What is left of an echo is seldom heard more clearly than this.
const CLEAREST_ECHO: f32 = 0.4;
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
    Obey(Command),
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

/// What the voice is doing, or would be if it were not paused.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Playback {
    /// Answers are not spoken.
    #[default]
    Off,
    Silent,
    Statement,
    Question,
}

/// What the microphone may have picked up from the speaker.
#[derive(Default)]
pub(crate) struct Echo {
    pub last_words: String,
    /// With headphones there is none.
    pub has_path: bool,
}

#[derive(Default)]
pub(crate) struct Turn {
    pub playback: Playback,
    pub expectation: Option<Expectation>,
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
    noticed_at: Frames,
    part_start: Frames,
    /// The text of this part, as far as `recognised_to`.
    draft: String,
    recognised_to: Frames,
    last_voice: Frames,
    next_preview: Frames,
    request: Option<Request>,
    ending: Ending,
    /// It began while a statement was being read aloud.
    is_over_statement: bool,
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
                let is_over_statement = self.playback == Playback::Statement && self.answer != Answer::Asking;
                self.utterance =
                    Some(Utterance { is_over_statement, ..Utterance::new(self.needs_sound_from(), self.now) });
            }
            _ => {}
        }
    }

    /// The speaker is making a sound.
    pub(crate) fn note_playback(&mut self) {
        self.echo_until = self.now + ECHO_TAIL;
    }

    pub(crate) fn recognised(&mut self, Heard { text, confidence, ending }: Heard, echo: &Echo) {
        let is_expected = self.is_expected(&text);
        let Some(utterance) = &mut self.utterance else { return };
        let Some(request) = utterance.request.take() else { return };
        // Playback pauses at any voice, so an echo dies away, while a person goes on.
        let is_unclear = echo.has_path && confidence < CLEAREST_ECHO && !is_expected && Command::of(&text).is_none();
        let is_repeated = wording::is_within(&text, &echo.last_words) && (echo.has_path || !is_expected);
        let is_echo = request.may_be_echo && (is_unclear || is_repeated);
        utterance.ending = ending;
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
        self.close_utterance(is_conversing, &mut actions);
        if is_conversing {
            self.interrupt(&mut actions);
        }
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

    /// When the open utterance may have begun.
    pub(crate) fn earliest_voice(&self) -> Frames {
        self.utterance.as_ref().map_or(self.now, |utterance| utterance.noticed_at.saturating_sub(LATEST_NOTICE))
    }

    pub(crate) fn needs_sound_from(&self) -> Frames {
        let pre_roll = self.now.saturating_sub(ONSET_WINDOW + PRE_ROLL).max(self.used_to);
        self.utterance.as_ref().map_or(pre_roll, |utterance| utterance.part_start)
    }

    pub(crate) fn state(&self) -> State {
        if self.is_ending {
            State::Transcribing
        } else if self.now == 0 {
            State::Starting
        } else if self.is_hearing() {
            State::Hearing
        } else if matches!(self.playback, Playback::Statement | Playback::Question) {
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
        let end = self.now.min(utterance.last_voice + TAIL).min(utterance.part_start + LONGEST_PART);
        let (length, quiet) = (end - utterance.part_start, self.now - utterance.last_voice);
        let ends_part = length == LONGEST_PART || self.purpose.ends_part(length, quiet);
        let is_due = match self.purpose {
            Purpose::Recording => quiet >= self.purpose.wait(Ending::Open),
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
        let is_for_model = self.utterance.as_ref().is_some_and(|utterance| {
            // The last word may be half a word.
            let text = utterance.text();
            let begun = text.rsplit_once(' ').map_or("", |(begun, _)| begun);
            let telling = if utterance.is_over_statement { TELLING_WORDS_OVER_STATEMENT } else { TELLING_WORDS };
            wording::words(begun).count() >= telling
                && !Command::may_follow(begun)
                && !self.lets_answer_go_on(utterance, begun)
        });
        let speaking = self.utterance.as_mut().filter(|_| is_for_model);
        let stops = self.answer == Answer::Running && !self.is_held && (speaking.is_some() || !self.said.is_empty());
        let has_begun = speaking.is_some_and(|utterance| !mem::replace(&mut utterance.has_hushed, true));
        if (has_begun || stops) && actions.last() != Some(&Action::Hush) {
            actions.push(Action::Hush);
        }
        if stops {
            self.answer = Answer::None;
            actions.push(Action::Report(Event::Interrupt));
        }
    }

    fn close_utterance(&mut self, is_conversing: bool, actions: &mut Vec<Action>) {
        let Some(utterance) = &self.utterance else { return };
        if utterance.request.is_some() || !utterance.is_recognised(self.is_ending.then_some(self.now)) {
            return;
        }
        let text = utterance.text();
        let is_passing = self.lets_answer_go_on(utterance, &text);
        let is_obeyed = |command: &Command| {
            is_conversing && !self.is_expected(&text) && (self.playback != Playback::Off || !command.is_for_the_voice())
        };
        let command = Command::of(&text).filter(is_obeyed);
        let wait = match command {
            _ if is_passing => NOISE_WAIT,
            // It often begins a sentence, and playback has paused already.
            Some(Command::Stop) => self.purpose.wait(Ending::Doubtful),
            Some(_) => self.purpose.wait(Ending::Sure),
            None => self.purpose.wait(Ending::of(&text, utterance.ending, self.expectation.is_some())),
        };
        if !self.is_ending && self.now - utterance.last_voice < wait {
            return;
        }
        if let Some(command) = command {
            actions.push(Action::Obey(command));
        } else if !is_passing {
            self.said = wording::join([&self.said, &text]);
            actions.extend((is_conversing && !utterance.has_hushed).then_some(Action::Hush));
        }
        self.used_to = utterance.recognised_to;
        self.utterance = None;
    }

    /// Whether it is a noise, or a listener's agreement.
    fn lets_answer_go_on(&self, utterance: &Utterance, text: &str) -> bool {
        let may_agree = utterance.is_over_statement && !utterance.has_hushed && !self.is_expected(text);
        text.is_empty() || may_agree && command::is_agreement(text)
    }

    fn is_expected(&self, text: &str) -> bool {
        self.expectation.as_ref().is_some_and(|expectation| expectation.includes(text))
    }
}

impl Utterance {
    fn new(start: Frames, now: Frames) -> Self {
        let next_preview = now + PREVIEW_INTERVAL;
        Self {
            noticed_at: now,
            part_start: start,
            recognised_to: start,
            last_voice: now,
            next_preview,
            ..Self::default()
        }
    }

    fn text(&self) -> String {
        wording::join([&self.settled, &self.draft])
    }

    /// Whether the text covers all of the voice so far.
    fn is_recognised(&self, end_of_sound: Option<Frames>) -> bool {
        self.recognised_to >= (self.last_voice + PAUSE).min(end_of_sound.unwrap_or(Frames::MAX))
    }
}

impl Purpose {
    /// The quiet that ends an utterance.
    fn wait(self, ending: Ending) -> Frames {
        let [sure, likely, doubtful, open] = match self {
            Self::Conversation(Patience::Short) => [400, 500, 700, 2000],
            Self::Conversation(Patience::Normal) => [420, 700, 1100, 3000],
            Self::Conversation(Patience::Long) => [1500, 1500, 2000, 5000],
            Self::Dictation | Self::Recording => [2000; 4],
        };
        milliseconds(match ending {
            Ending::Sure => sure,
            Ending::Likely => likely,
            Ending::Doubtful => doubtful,
            Ending::Open => open,
        })
    }

    /// A long part ends at the next pause. Short parts are quick, and long ones give Whisper more context.
    fn ends_part(self, length: Frames, quiet: Frames) -> bool {
        let longest = milliseconds(if matches!(self, Self::Conversation(_)) { 6_000 } else { 15_000 });
        length >= longest && quiet >= PAUSE
    }
}
