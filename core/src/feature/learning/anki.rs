//! Cards as the text file that Anki imports.

use waggle_markup::markdown::{Alert, Document, Syntax, html};
use waggle_markup::typeset::Place;

use super::Course;
use crate::chat::learning::Key;

/// Anki updates a note that it knows by its id, so importing again adds no doubles.
const HEADER: &str = "#separator:tab\n#html:true\n#guid column:1\n#tags column:4\n";

/// Without the suspended cards.
pub fn anki(course: &Course) -> String {
    let notes = course.cards().filter(|card| !card.is_suspended).map(|card| {
        let exercise = &card.exercise;
        let answer = match &exercise.key {
            Key::Maths { answer, .. } if !answer.contains('$') => format!("`{answer}`"),
            _ => exercise.answer().to_owned(),
        };
        let topic = course.plan.by_key(exercise.topic).map(|topic| topic.task.title.as_str());
        let tag = [course.goal.subject.as_str()].into_iter().chain(topic).map(tag).collect::<Vec<_>>().join("::");
        let [front, back] = [exercise.posed(), format!("{answer}\n\n{}", exercise.solution)].map(|text| side(&text));
        format!("waggle-{}\t{front}\t{back}\t{tag}\n", card.id)
    });
    HEADER.to_owned() + &notes.collect::<String>()
}

fn tag(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(8).collect::<Vec<_>>().join("_")
}

/// On one line. A model's own HTML and pictures stay text.
fn side(markdown: &str) -> String {
    let html = html::write(Document::parse(Syntax::Markdown, markdown.into()).blocks(), &Card);
    html.trim().replace('\n', "&#10;").replace('\t', "&#9;")
}

/// The file has no words of the app's own, so signs stand for them.
struct Card;

impl html::Medium for Card {
    fn alert(&self, _: Alert) -> String {
        "!".into()
    }

    fn details(&self) -> String {
        "…".into()
    }

    /// In the marks of Anki's MathJax.
    fn formula(&self, latex: &str, place: Place, _: bool) -> Option<String> {
        let latex = html::escaped(latex);
        Some(if place == Place::OwnLine { format!("\\[{latex}\\]") } else { format!("\\({latex}\\)") })
    }
}
