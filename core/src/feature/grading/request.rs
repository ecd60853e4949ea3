//! Short pleas for a hint, for the solution or to skip, in English and German.

use super::{is_too_long, phrase};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request {
    Hint,
    Solution,
    Skip,
}

const PLEAS: [(Request, &str); 3] = [
    (Request::Skip, "skip|skip it|skip this|skip this one|überspringen|überspringe|überspring"),
    (
        Request::Hint,
        "hint|hints|tip|clue|help|i'm stuck|i am stuck|tipp|tipps|hinweis|hilfe|hilf|ich komme nicht weiter",
    ),
    (
        Request::Solution,
        "solution|answer|i give up|give up|lösung|loesung|lösungsweg|antwort|auflösung|auflösen|ich gebe auf|\
         ich geb auf|aufgeben",
    ),
];
/// All that may stand around a plea. With any other word, it is a sentence for the tutor.
const COURTESIES: &str = "please|thanks|ok|okay|um|just|now|give|show|tell|reveal|me|a|an|the|another|next|one more|\
    little|small|some|any|full|worked|right|correct|can you|could you|would you|can i have|could i have|may i have|\
    can i get|could i get|can i see|i need|i want|i want to see|i'd like|i would like|what is the|what's the|\
    bitte|danke|gib|zeig|zeige|sag|verrate|verrat|mir|mal|doch|einfach|jetzt|noch|ein|eine|einen|die|den|der|kleiner|\
    kleinen|nächster|nächsten|weiterer|weiteren|richtige|kannst du|könntest du|hast du|kann ich|ich brauche|ich möchte|\
    ich will|ich hätte gern|ich hätte gerne|geben|zeigen|anzeigen|sagen|sehen|haben|bekommen|für mich|was ist die|\
    wie lautet die";

pub(crate) fn request(said: &str) -> Option<Request> {
    if is_too_long(said) {
        return None;
    }
    let words = phrase::words(said);
    let (mut rest, mut found) = (&words[..], None);
    while !rest.is_empty() {
        let plea = PLEAS.iter().find_map(|(request, pleas)| Some((*request, phrase::leading(rest, pleas)?)));
        let length = match plea {
            Some((request, _)) if found.is_some_and(|found| found != request) => return None,
            Some((request, length)) => {
                found = Some(request);
                length
            }
            // "Answer A" picks an option.
            None if rest == ["a"] => return None,
            None => phrase::leading(rest, COURTESIES)?,
        };
        rest = &rest[length..];
    }
    found
}
