//! Learners who press Today on their days for six weeks, miss twelve days, and then move their target.

use std::fs;

use jiff::civil::{Date, Weekday};
use serde_json::{Value, json};
use waggle_core::chat::learning::{Goal, Lesson, Rating, Week};
use waggle_core::chat::{Chat, Id, Options};
use waggle_core::clock::days_after;
use waggle_core::engine::{Command, Edit};
use waggle_core::learning::{Course, Mastery, Move, Outlook, Planned, Queue, Reason, Work};

use crate::support::{Reply, Session, Site};

const MISSED: std::ops::Range<i64> = 9..21;

struct Learner {
    site: Site,
    chat: Id<Chat>,
    start: Date,
}

impl Learner {
    /// `file` is attached to the first message, which the tutor answers with `opening`.
    fn begin(file: Option<(&str, &[u8])>, opening: impl IntoIterator<Item = Reply>) -> Self {
        let site = Site::new(opening.into_iter().chain([Reply::say("Ready.")]));
        let mut words = vec!["--learn".to_owned(), "Teach me.".into()];
        if let Some((name, bytes)) = file {
            fs::write(site.path(name), bytes).unwrap();
            words.extend(["--attach".into(), site.path(name).display().to_string()]);
        }
        let turn = site.ask(&Vec::from_iter(words.iter().map(String::as_str)));
        assert!(turn.of("tool_result").iter().all(|result| result["ok"] == true), "{turn:?}");
        let learner = Self { chat: turn.chat().parse().unwrap(), start: site.clock().today(), site };
        learner.aim_at(28);
        learner
    }

    fn aim_at(&self, day: i64) {
        let week = Week::default().toggled(Weekday::Sunday);
        let goal = Goal { target: Some(days_after(self.start, day)), week, ..self.course().goal };
        Session::open(&self.site).send(Command::Edit(self.chat, Edit::Goal(goal)));
    }

    fn course(&self) -> Course {
        Course::all(&Session::open(&self.site).store, self.site.clock().today()).unwrap().remove(0)
    }

    fn say(&self, text: &str, replies: impl IntoIterator<Item = Reply>) {
        self.site.provider.script(replies.into_iter().chain([Reply::say("Good.")]));
        Session::open(&self.site).say(self.chat, text, &Options::default());
    }

    fn review(&self, mut answer: impl FnMut(&Lesson) -> Move) {
        let mut queue = Queue::new([&self.course()]);
        let session = Session::open(&self.site);
        while let Some((_, _, lesson)) = queue.current() {
            let (chat, played) = queue.play(answer(lesson), self.site.clock().today()).unwrap();
            session.send(Command::Practise(chat, played.into()));
            queue.advance();
        }
    }

    /// `step` gets the day, the entry and what is to be done about it.
    fn live(&self, mut review: impl FnMut(i64, &Lesson) -> Move, mut step: impl FnMut(i64, usize, Work)) {
        for day in 0..42 {
            let course = self.course();
            let is_planned_well = |it: &Planned| it.day >= course.today && it.day.weekday() != Weekday::Sunday;
            assert!(course.schedule.iter().all(is_planned_well), "{:?}", course.schedule);
            if day == MISSED.end {
                self.aim_at(41);
                let last = |course: &Course| course.schedule.last().map(|planned| planned.day);
                assert!(last(&course) <= course.goal.target && last(&course) <= last(&self.course()));
            }
            if !MISSED.contains(&day) && course.today.weekday() != Weekday::Sunday {
                self.review(|lesson| review(day, lesson));
                let course = self.course();
                assert_eq!(course.due_count(), 0);
                for planned in course.schedule.iter().filter(|planned| planned.day == course.today) {
                    step(day, course.plan.by_key(planned.topic).unwrap().task.id, planned.work);
                }
            }
            self.site.pass_days(1);
        }
        let course = self.course();
        assert_eq!((course.outlook(), &course.schedule[..]), (Outlook::Reached, &[][..]));
        self.survives_a_backup(&course);
    }

    fn survives_a_backup(&self, course: &Course) {
        let (elsewhere, backup) = (Site::new([]), self.site.path("all.zip").display().to_string());
        self.site.run(&["backup", &backup]);
        elsewhere.run(&["restore", &backup]);
        let restored = Course::all(&Session::open(&elsewhere).store, course.today).unwrap().remove(0);
        assert!(restored.tracked() == course.tracked() && restored.goal == course.goal);
    }
}

fn plan(titles: &[&str]) -> Reply {
    Reply::call("plan_add", json!({ "titles": titles }))
}

fn posed(exercise: Value) -> Reply {
    Reply::call("give_exercise", exercise)
}

fn knowing(lesson: &Lesson) -> Move {
    Move::Say(lesson.attempt.exercise.answer().into())
}

#[test]
fn algebra_with_a_placement() {
    let placement = |skill, question, answer| {
        posed(json!({ "skill": skill, "kind": "maths", "question": question, "answer": answer }))
    };
    let learner = Learner::begin(None, [placement("Fractions", "What is half of a half?", "1/4")]);
    learner.say("0.25", [placement("Equations", "Solve $2x = 8$.", "x = 4")]);
    learner.say("16", [plan(&["Fractions", "Equations", "Inequalities", "Lines", "Systems", "Quadratics"])]);
    assert!(learner.site.provider.last_sent().contains(r#"half?\" known; \"Solve $2x = 8$.\" not known"#));

    let mut begun = Vec::new();
    learner.live(
        |_, lesson| knowing(lesson),
        |day, entry, work| {
            let question = format!("Solve ${entry}x + 1 > {}$.", entry as i64 * day + 1);
            learner.say(
                "Next.",
                [posed(
                    json!({ "entry": entry, "kind": "maths", "question": question, "answer": format!("x > {day}") }),
                )],
            );
            if work == Work::Begin {
                begun.push(entry);
                learner.say(&format!("x < {day}"), []);
            }
            learner.say(&format!("({day}, inf)"), []);
        },
    );
    assert_eq!(begun, [2, 3, 4, 5, 6], "what placement showed is not taught");
}

#[test]
fn spanish_from_a_list() {
    let words = "perro,dog gato,cat casa,house agua,water libro,book mesa,table noche,night leche,milk árbol,tree \
                 camión,lorry jardín,garden lápiz,pencil pájaro,bird corazón,heart canción,song ciudad,city calle,street \
                 puerta,door queso,cheese playa,beach fuego,fire nieve,snow llave,key cielo,sky barco,boat";
    let list = format!("Spanish,English\r\n{}", words.replace(' ', "\r\n"));
    let cards = json!({ "entry": 1, "file": "words.csv", "has_header": true, "both_ways": true });
    let learner =
        Learner::begin(Some(("words.csv", list.as_bytes())), [plan(&["Nouns"]), Reply::call("add_cards", cards)]);
    assert_eq!((learner.course().cards().len(), learner.course().due_count()), (50, 20));

    let mut met = Vec::new();
    learner.live(
        |day, lesson| {
            let question = &lesson.attempt.exercise.question;
            if met.iter().any(|(_, known)| known == question) {
                return Move::Say(lesson.attempt.exercise.answer().to_uppercase());
            }
            met.push((day, question.clone()));
            Move::Rate { given: String::new(), rating: Rating::Again }
        },
        |_, _, _| {},
    );
    let new_by_day = Vec::from_iter(met.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len));
    assert_eq!(new_by_day, [20, 20, 10]);
    let course = learner.course();
    assert_eq!(course.reason(&course.plan.topics()[0]), Reason::Known { known: 50, total: 50 });
    learner.site.pass_days(400);
    assert_eq!(learner.course().count(Mastery::Fading), 1);
}

#[test]
fn biology_from_a_pdf() {
    let pdf = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
               3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R\
               /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
               4 0 obj<</Length 58>>stream\nBT /F 12 Tf 50 700 Td (The nucleus holds the DNA.) Tj ET  \nendstream endobj\n\
               trailer<</Root 1 0 R>>";
    let cloze = json!({ "entry": 1, "cards": [{ "front": "The {{nucleus}} holds the {{DNA}}." }] });
    let opening = [plan(&["Cells", "Membranes", "Enzymes", "Genes"]), Reply::call("add_cards", cloze)];
    let learner = Learner::begin(Some(("cells.pdf", pdf.as_bytes())), opening);
    assert!(learner.site.provider.requests()[0].to_string().contains("The nucleus holds the DNA."));

    let (mut places, mut checks) = (Vec::new(), [0; 5]);
    learner.live(
        |_, lesson| {
            let exercise = &lesson.attempt.exercise;
            let right = exercise.options().iter().position(|option| option == exercise.answer());
            places.extend(right);
            right.map_or_else(|| knowing(lesson), Move::Pick)
        },
        |day, entry, work| {
            let (question, options) = (format!("Which part is shown in figure {entry}.{day}?"), ["Nucleus", "Wall", "Vacuole", "Ribosome"]);
            learner.say("Next.", [posed(json!({ "entry": entry, "kind": "choice", "question": question, "options": options, "answer": "Nucleus" }))]);
            learner.say("the nucleus", []);
            checks[entry] += usize::from(work == Work::Check);
        },
    );
    assert_eq!(checks[1..], [2; 4], "one pick proves nothing");
    assert!(places.iter().any(|place| *place != places[0]), "{places:?}");
}
