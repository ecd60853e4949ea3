//! With real models: the folders in `WAGGLE_TEST_EMBEDDER` and `WAGGLE_TEST_RERANKER`.

use std::path::PathBuf;
use std::time::Instant;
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

fn folder(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from)
}

/// On LoCoMo (snap-research/locomo), against its authors' evidence labels. Either model may be left out.
#[test]
#[ignore = "needs a folder of conversations in WAGGLE_TEST_LOCOMO"]
fn recall() {
    let start = Instant::now();
    let embedder = folder("WAGGLE_TEST_EMBEDDER").map(|folder| Embedder::load(&folder).unwrap());
    let reranker = folder("WAGGLE_TEST_RERANKER").map(|folder| Reranker::load(&folder).unwrap());
    println!("loading: {:.0?}", start.elapsed());
    let (mut found, mut asked) = (0, 0);
    for file in fs::read_dir(folder("WAGGLE_TEST_LOCOMO").unwrap()).unwrap() {
        let Conversation { qa, parts } = serde_json::from_slice(&fs::read(file.unwrap().path()).unwrap()).unwrap();
        let sessions = (1..).map_while(|number| parts.get(&format!("session_{number}")));
        let turns: Vec<Turn> = sessions.flat_map(|session| Vec::<Turn>::deserialize(session).unwrap()).collect();
        let mut talk = Talk::new(turns.iter().map(|turn| format!("{}: {}", turn.speaker, turn.text)));
        let start = Instant::now();
        let rows = embedder.as_ref().map_or(0, |embedder| talk.embed(embedder));
        println!("{rows} messages, {} bytes: {:.1?}", talk.texts.concat().len(), start.elapsed());

        let start = Instant::now();
        for Question { question, category, evidence } in &qa {
            let is_evidence = |turn: &Turn| evidence.contains(&turn.dia_id);
            if *category != ADVERSARIAL && turns.iter().any(is_evidence) {
                let hits = talk.find(question, embedder.as_ref(), reranker.as_ref());
                found += u32::from(hits.iter().any(|hit| is_evidence(&turns[hit.place.row])));
                asked += 1;
            }
        }
        println!("{found} of {asked} questions so far: {:.1?}", start.elapsed());
    }
    let recall = f64::from(found) / f64::from(asked);
    println!("recall: {:.1}%", recall * 100.0);
    assert!(recall >= 0.7);
}

/// The scores are those on the model's card, which were made in floats.
#[test]
#[ignore = "needs cross-encoder/ms-marco-MiniLM-L6-v2"]
fn a_reranker_scores_as_its_makers_say() {
    let reranker = Reranker::load(&folder("WAGGLE_TEST_RERANKER").unwrap()).unwrap();
    let passages = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ];
    let scores = reranker.judge("How many people live in Berlin?", &passages).unwrap();
    assert!((scores[0] - 8.607).abs() < 0.3 && (scores[1] + 4.320).abs() < 0.3, "{scores:?}");
}
