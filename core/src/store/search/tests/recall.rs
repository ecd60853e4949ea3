//! Recall on the LoCoMo conversations (snap-research/locomo), against their authors' evidence labels.

use std::{env, fs};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::*;

/// Questions that the conversation does not answer.
const ADVERSARIAL: u8 = 5;

#[derive(Deserialize)]
struct Conversation {
    qa: Vec<Question>,
    #[serde(flatten)]
    parts: Map<String, Value>,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    category: u8,
    #[serde(default)]
    evidence: Vec<String>,
}

#[derive(Deserialize)]
struct Turn {
    speaker: String,
    dia_id: String,
    text: String,
}

#[test]
#[ignore = "needs a folder of conversations in WAGGLE_TEST_LOCOMO"]
fn the_evidence_is_in_the_first_ten() {
    let (mut found, mut asked) = (0, 0);
    for file in fs::read_dir(env::var_os("WAGGLE_TEST_LOCOMO").unwrap()).unwrap() {
        let Conversation { qa, parts } = serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap();
        let sessions = (1..).map_while(|number| parts.get(&format!("session_{number}")));
        let turns: Vec<Turn> = sessions.flat_map(|session| Vec::<Turn>::deserialize(session).unwrap()).collect();
        let fixture = Fixture::new();
        let chat = fixture.chat(&turns.iter().map(|it| format!("{}: {}", it.speaker, it.text)).collect::<Vec<_>>());

        for Question { question, category, evidence } in qa {
            let is_evidence = |turn: &Turn| evidence.contains(&turn.dia_id);
            if category != ADVERSARIAL && turns.iter().any(is_evidence) {
                let hits = find(&fixture.store, &question, Some(chat), 10).unwrap();
                found += u32::from(hits.iter().any(|hit| is_evidence(&turns[hit.index])));
                asked += 1;
            }
        }
    }
    let recall = f64::from(found) / f64::from(asked);
    println!("{found} of {asked} questions: {:.1}%", recall * 100.0);
    assert!(recall >= 0.7);
}
