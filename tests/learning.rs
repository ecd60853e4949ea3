//! Learning mode, with a scripted tutor and scripted learners.

mod fairness;
mod six_weeks;

use fsrs::FSRS;
use jiff::civil::Date;
use serde_json::json;
use waggle_core::chat::entry::Body;
use waggle_core::chat::learning::Goal;
use waggle_core::chat::task::Status;
use waggle_core::chat::{Chat, Id, Options, branch};
use waggle_core::clock::days_after;
use waggle_core::engine::{Command, Revision};
use waggle_core::learning::Mastery::{self, Mastered, New, Practising};
use waggle_core::learning::{Course, Outlook};

use crate::support::{Reply, Session, Site};

pub(crate) fn plan() -> Reply {
    Reply::call("plan_add", json!({ "titles": ["Slope", "Intercept", "Zeros"] }))
}

pub(crate) fn exercise(entry: usize, question: &str, answer: &str) -> Reply {
    let exercise = json!({ "entry": entry, "kind": "maths", "question": question, "answer": answer, "hints": ["Rise over run."], "solution": "Worked out in full." });
    Reply::call("give_exercise", exercise)
}

struct Learner {
    site: Site,
    chat: Id<Chat>,
    start: Date,
}

impl Learner {
    /// Each call is a run of the program of its own.
    fn say(&self, text: &str, replies: impl IntoIterator<Item = Reply>) {
        self.site.provider.script(replies.into_iter().chain([Reply::say("Good.")]));
        let goal = Goal {
            subject: "learn linear functions".into(),
            target: Some(days_after(self.start, 30)),
            ..Goal::default()
        };
        Session::open(&self.site).say(self.chat, text, &Options { learning: Some(goal), ..Options::default() });
    }

    fn practise(&self, entry: usize, question: &str, key: &str, answers: &[&str]) {
        self.say("Next one, please.", [exercise(entry, question, key)]);
        answers.iter().for_each(|answer| self.say(answer, []));
    }

    fn course(&self) -> Course {
        Course::all(&Session::open(&self.site).store, self.site.clock().today()).unwrap().remove(0)
    }

    fn mastery(&self) -> Vec<Mastery> {
        let course = self.course();
        course.plan.topics().iter().map(|topic| course.mastery(topic)).collect()
    }

    /// `reviews` are the days of a card's reviews, and whether each was Good.
    fn check_due(&self, question: &str, reviews: &[(u32, bool)]) {
        let (mut memory, mut last, mut due) = (None, reviews[0].0, 0.0);
        for (day, is_good) in reviews {
            let next = FSRS::default().next_states(memory, 0.9, day - last).unwrap();
            let state = if *is_good { next.good } else { next.again };
            (memory, last, due) = (Some(state.memory), *day, *day as f32 + state.interval.round().max(1.0));
        }
        let course = self.course();
        let card = course.tracked().iter().find(|it| it.card.exercise.question == question).unwrap();
        assert_eq!(card.due(), Some(days_after(self.start, due as i64)), "{question}");
    }
}

#[test]
fn three_weeks_of_linear_functions() {
    let site = Site::new([]);
    site.share("");
    site.provider.record().report = Some(Reply::report("The report knows nothing of the plan."));
    let learner = Learner { chat: Id::random(), start: site.clock().today(), site };
    let (site, chat) = (&learner.site, learner.chat);
    let compress = || Session::open(site).obey(Command::Compress(chat));

    learner.say("learn linear functions", [plan()]);
    assert!(site.provider.last_tools().iter().all(|tool| !tool.starts_with("local_") && tool != "run_script"));
    learner.practise(1, "Slope A", "1/2", &["0,5"]);
    learner.practise(1, "Slope B", "2", &["two"]);
    learner.say("Is that done?", [Reply::call("plan_update", json!({ "id": 1, "status": "done" }))]);
    assert_eq!(learner.mastery(), [Practising, New, New], "one day masters nothing, whatever the model marks");

    site.pass_days(2);
    learner.practise(1, "Slope A", "1/2", &["one half"]);
    learner.practise(2, "Intercept A", "3", &["7", "3"]);
    assert_eq!(learner.mastery(), [Practising, Practising, New], "the same exercise masters nothing");
    compress();

    site.pass_days(5);
    learner.practise(1, "Slope C", "2x+2", &["2(x+1)"]);
    let sent = site.provider.last_sent();
    assert!(
        sent.contains("<report>")
            && sent.contains("3. Zeros (Open)")
            && sent.contains(r#"\"Intercept A\" answered with \"7\""#),
        "{sent}"
    );
    let requests = site.provider.requests().len();
    learner.practise(2, "Intercept B", "4", &["hint"]);
    assert_eq!(site.provider.requests().len(), requests + 1, "a hint needs no model");
    compress();
    learner.say("4", []);
    assert_eq!(learner.mastery(), [Mastered, Practising, New]);

    site.pass_days(7);
    learner.say("Drop the zeros.", [Reply::call("plan_update", json!({ "id": 3, "status": "discarded" }))]);
    let rewound = branch::ungraded(&Session::open(site).store.branch(chat).unwrap()).unwrap().0;
    learner.practise(2, "Intercept C", "-1", &["minus one"]);
    Session::open(site).revise(chat, Revision::Rewind(rewound));
    let statuses: Vec<_> = learner.course().plan.topics().iter().map(|topic| topic.task.status).collect();
    assert_eq!(statuses, [Status::Done, Status::Open, Status::Open]);
    assert_eq!(learner.mastery(), [Mastered, Mastered, New], "a Rewind keeps the reviews");

    site.pass_days(7);
    learner.practise(1, "Slope A", "1/2", &["2"]);
    learner.practise(3, "Zeros A", "5", &["x = 5"]);
    assert_eq!(learner.mastery(), [Practising, Mastered, Practising]);
    learner.check_due("Slope A", &[(0, true), (2, true), (21, false)]);
    learner.check_due("Slope B", &[(0, true)]);
    learner.check_due("Intercept A", &[(2, false)]);
    learner.check_due("Intercept B", &[(7, false)]);
    learner.check_due("Intercept C", &[(14, true)]);
    let course = learner.course();
    assert_eq!(course.due_count(), 5);
    assert_eq!(course.outlook(), Outlook::Behind(days_after(learner.start, 32)));
    let shown = Session::open(site).store.branch(chat).unwrap();
    assert_eq!(shown.iter().filter(|entry| matches!(entry.body, Body::Report(_))).count(), 2);

    let elsewhere = Site::new([]);
    site.export(&chat.to_string(), "chat.json");
    elsewhere.run(&["import", site.path("chat.json").to_str().unwrap()]);
    assert_eq!(Course::all(&Session::open(&elsewhere).store, course.today).unwrap(), [course]);
}

#[test]
fn a_malformed_exercise_gets_an_error_and_no_card() {
    let choice = |options, answer| json!({ "entry": 1, "kind": "choice", "question": "?", "options": options, "answer": answer, "hints": ["h"], "solution": "s" });
    let site = Site::new([
        plan(),
        exercise(9, "No such entry", "1"),
        Reply::call("give_exercise", choice(json!(["a", "b"]), "c")),
        Reply::call("give_exercise", choice(json!(["a"]), "a")),
        Reply::call("plan_update", json!({ "id": 1, "status": "mastered" })),
        Reply::say("Sorry."),
    ]);
    let turn = site.ask(&["--learn", "Teach me."]);
    assert_eq!(turn.of("tool_result").iter().filter(|result| result["ok"] == false).count(), 4, "{turn:?}");
    assert!(turn.succeeded && turn.of("lesson").is_empty());
}

#[test]
fn a_model_without_tools_still_tutors() {
    let site = Site::new([Reply::say("What do you know so far?")]);
    site.configure("models.m.tools = false");
    let turn = site.ask(&["--learn", "fractions"]);
    assert_eq!((turn.succeeded, turn.notices()), (true, vec!["tutor_without_tools"]));
    assert!(
        site.provider.last_sent().contains("patient tutor") && !site.provider.last_sent().contains("give_exercise")
    );
}

#[test]
fn an_ordinary_chat_is_reminded_of_its_open_entries() {
    let site =
        Site::new([plan(), Reply::call("plan_update", json!({ "id": 1, "status": "done" })), Reply::say("Planned.")]);
    let chat = site.ask(&["A project."]).chat().to_owned();
    site.ask(&["--chat", &chat, "And now?"]);
    let sent = site.provider.last_sent();
    let newest = &sent[sent.rfind("And now?").unwrap()..];
    assert!(newest.contains("2. Intercept (Open)") && !newest.contains("Slope"), "{newest}");
    assert!(!site.provider.last_tools().contains(&"give_exercise".into()));
}
