//! Cards as the text file that Anki imports.

use comrak::nodes::NodeValue;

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
        let [front, back] = [exercise.posed(), format!("{answer}\n\n{}", exercise.solution)].map(|side| html(&side));
        format!("waggle-{}\t{front}\t{back}\t{tag}\n", card.id)
    });
    HEADER.to_owned() + &notes.collect::<String>()
}

fn tag(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.take(8).collect::<Vec<_>>().join("_")
}

/// On one line, with formulas in the marks of Anki's MathJax. A model's own HTML and pictures stay text.
fn html(markdown: &str) -> String {
    let (arena, mut options) = (comrak::Arena::new(), waggle_markup::markdown_with_math());
    options.render.escape = true;
    let document = waggle_markup::parse(&arena, markdown, &options);
    waggle_markup::remove_language_tags(document);
    for node in document.descendants() {
        let value = &mut node.data_mut().value;
        match value {
            NodeValue::Math(math) if math.display_math => {
                *value = NodeValue::Text(format!("\\[{}\\]", math.literal).into())
            }
            NodeValue::Math(math) => *value = NodeValue::Text(format!("\\({}\\)", math.literal).into()),
            NodeValue::Image(link) => *value = NodeValue::Link(link.clone()),
            _ => {}
        }
    }
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = comrak::format_html(document, &options, &mut html);
    html.trim().replace('\n', "&#10;").replace('\t', "&#9;").replace('\r', "")
}
