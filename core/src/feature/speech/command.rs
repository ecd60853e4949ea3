//! What is said to the app, and not to the model. In English and German, and only as a whole utterance.

use super::wording;
use crate::chat::learning::Rating;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Command {
    Stop,
    Again,
    Slower,
    Faster,
    NewChat,
    Review,
    StopListening,
}

const COMMANDS: [(Command, &str); 7] = [
    (Command::Stop, "stop|stop it|stop talking|be quiet|stopp|halt|hör auf|aufhören|sei still"),
    (
        Command::Again,
        "say that again|say it again|say again|repeat that|repeat|can you repeat that|can you say that again|\
         sag das noch mal|sag das nochmal|sag das noch einmal|sag es noch mal|sag es nochmal|wiederhole das|\
         wiederhol das|wiederholen|wie bitte",
    ),
    (Command::Slower, "slower|slow down|speak slower|more slowly|speak more slowly|langsamer|sprich langsamer"),
    (Command::Faster, "faster|speed up|speak faster|schneller|sprich schneller"),
    (Command::NewChat, "new chat|a new chat|start a new chat|neuer chat|neuen chat|neuen chat beginnen"),
    (
        Command::Review,
        "start the review|start review|start my review|review my cards|do my cards|let's do my cards|let's review|\
         karten wiederholen|wiederholung starten|starte die wiederholung",
    ),
    (Command::StopListening, "stop listening|nicht mehr zuhören|hör auf zuzuhören|hör auf zu zuhören|zuhören beenden"),
];
const COURTESIES: &str = "please okay ok now bitte jetzt";

const RATINGS: [(Rating, &str); 4] = [
    (Rating::Again, "again|no|nope|wrong|i didn't|no i didn't|nochmal|noch mal|nein|falsch"),
    (Rating::Hard, "hard|barely|schwer|schwierig"),
    (Rating::Good, "good|yes|yeah|right|correct|i did|yes i did|gut|ja|richtig"),
    (Rating::Easy, "easy|leicht|einfach"),
];
const OBJECTIONS: &str = "i was right|that was right|count it as right|ich hatte recht|das war richtig";

/// What a listener says to let the speaker go on.
const AGREEMENT: &str = "yeah yes yep yup yea ya okay ok right alright all sure now i see got it uh huh mm mhm hmm hm oh ah \
    aha wow cool nice great good exactly true interesting ja jo jep genau richtig ach so achso stimmt klar alles gut \
    verstehe";

impl Command {
    pub(crate) fn of(utterance: &str) -> Option<Self> {
        find(&COMMANDS, utterance)
    }

    /// Whether more words could make a command of these.
    pub(crate) fn may_follow(utterance: &str) -> bool {
        let said = bare(utterance);
        COMMANDS.iter().flat_map(|(_, phrases)| phrases.split('|')).any(|phrase| bare(phrase).starts_with(&said))
    }

    pub(crate) fn is_for_the_voice(self) -> bool {
        matches!(self, Self::Again | Self::Slower | Self::Faster)
    }
}

/// Of a card that has been turned over.
pub fn rating(utterance: &str) -> Option<Rating> {
    find(&RATINGS, utterance)
}

/// Whether the learner disputes a verdict.
pub fn is_objection(utterance: &str) -> bool {
    find(&[((), OBJECTIONS)], utterance).is_some()
}

/// Examples for Whisper.
pub(super) fn short_utterances(language: &str) -> Option<&'static str> {
    match language {
        "en" => Some("Okay. Yes. No. Yeah, I see. Stop. New chat. Say that again. Twelve. Slower."),
        "de" => Some("Okay. Ja. Nein. Ja, genau. Stopp. Neuer Chat. Sag das noch mal. Zwölf. Langsamer."),
        _ => None,
    }
}

pub(super) fn rating_words() -> impl Iterator<Item = &'static str> {
    RATINGS.into_iter().flat_map(|(_, phrases)| phrases.split('|'))
}

pub(crate) fn is_agreement(utterance: &str) -> bool {
    wording::words(utterance).all(|word| wording::is_among(&word, AGREEMENT))
}

fn find<T: Copy>(table: &[(T, &str)], utterance: &str) -> Option<T> {
    let said = bare(utterance);
    table.iter().find(|(_, phrases)| phrases.split('|').any(|phrase| bare(phrase) == said)).map(|(meaning, _)| *meaning)
}

/// An impatient "stop, stop" is one.
fn bare(utterance: &str) -> Vec<String> {
    let mut words = Vec::from_iter(wording::words(utterance).filter(|word| !wording::is_among(word, COURTESIES)));
    words.dedup();
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_the_whole_utterance() {
        for (said, expected) in [
            ("Stop, stop!", Some(Command::Stop)),
            ("Okay, stop listening, please.", Some(Command::StopListening)),
            ("Sag das bitte noch mal.", Some(Command::Again)),
            ("Neuer Chat.", Some(Command::NewChat)),
            ("Stop, tell me about the weather.", None),
            ("Why is the new chat slower?", None),
            ("Okay.", None),
        ] {
            assert_eq!(Command::of(said), expected, "{said}");
        }
        assert_eq!(["Yes.", "Nochmal!", "Yes and no."].map(rating), [Some(Rating::Good), Some(Rating::Again), None]);
    }
}
