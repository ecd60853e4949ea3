use iced::keyboard::key::Named;
use serde_json::json;

use crate::learning::{exercise, plan};
use crate::support::{Driver, Reply, Site};

#[test]
fn a_lesson_keeps_its_secrets_and_comes_back_as_a_review_without_a_model() {
    let site = Site::new([
        plan(),
        exercise(1, "What is the slope?", "1/2"),
        Reply::say("Try again."),
        Reply::say("Well done."),
    ]);
    let mut window = Driver::open(&site, None);
    window.command("l");
    window.send("learn linear functions");
    window.see("What is the slope?");
    window.see("Skip");
    assert!(["Rise over run", "Worked out", "1/2", "give_exercise"].iter().all(|secret| window.find(secret).is_none()));
    window.alt("h");
    window.see("Rise over run.");
    window.send("2");
    window.see("Not quite.");
    window.see("Try again.");
    window.see("Practising");
    window.send("0,5");
    window.see("Well done.");
    window.quit();

    site.pass_days(7);
    site.write_settings("");
    let mut window = Driver::open(&site, None);
    window.command("l");
    window.see("1 card is due");
    window.alt("r");
    window.see("What is the slope?");
    window.send("a third");
    window.see("Not quite.");
    window.alt("o");
    window.see("You counted that answer as right.");
    window.press(Named::Enter);
    window.see("1 of 1 right without help");
    window.press(Named::Enter);
    window.see("The next review is on");
    window.click("Continue");
    window.see("Welcome back after 7 days");
    window.see("Last practised: “Slope”");
}

#[test]
fn an_earlier_verdict_can_be_overruled_while_the_next_exercise_is_open() {
    let choice = json!({ "entry": 1, "kind": "choice", "question": "Which rises?", "options": ["y = -x", "y = x"], "answer": "y = x", "hints": ["h"], "solution": "s" });
    let site = Site::new([
        plan(),
        Reply::call("give_exercise", choice),
        exercise(1, "And the next?", "3"),
        Reply::say("Good."),
    ]);
    let chat = site.ask(&["--learn", "lines"]).chat().parse().unwrap();
    let mut window = Driver::open(&site, Some(chat));
    window.see("Which rises?");
    let is_first = window.find("A) y = x").is_some();
    window.alt(if is_first { "1" } else { "2" });
    window.see("And the next?");
    window.see("Skip");
    window.click("Count as wrong");
    window.see("You counted that answer as wrong.");
    window.see("Count as right");
    window.send("3");
    window.see("Good.");
    assert!(site.provider.last_sent().contains("that answer is right"));
}

#[test]
fn a_click_picks_an_option_that_is_a_letter_itself() {
    let groups =
        json!({ "kind": "choice", "question": "Which group?", "options": ["O", "A", "B", "AB"], "answer": "AB" });
    let site = Site::new([Reply::call("give_exercise", groups), Reply::say("Is it really?")]);
    let chat = site.ask(&["--learn", "blood"]).chat().parse().unwrap();
    let mut window = Driver::open(&site, Some(chat));
    window.see("Placement question");
    let place = |window: &mut Driver, option| {
        (1..=4).find(|at| window.texts().iter().any(|(text, _)| *text == format!("{at}) {option}"))).unwrap()
    };
    let (wrong, right) = (place(&mut window, "A"), place(&mut window, "AB"));
    window.alt(&wrong.to_string());
    window.see("Not quite. Checked by Waggle");
    window.see("Is it really?");
    window.see("Skip");
    window.alt(&right.to_string());
    window.see("That's right.");
}

#[test]
fn today_does_the_reviews_and_then_begins_the_next_step() {
    let cards =
        json!({ "cards": [{ "front": "the song", "back": "la canción" }, { "front": "the dog", "back": "el perro" }] });
    let site =
        Site::new([plan(), Reply::call("add_cards", cards), Reply::say("Ready."), Reply::say("On to the slope.")]);
    site.ask(&["--learn", "Spanish"]);
    let mut window = Driver::open(&site, None);
    window.command("l");
    window.see("Begin today: “Slope”");
    window.alt("t");
    window.see("the song");
    window.press(Named::Enter);
    window.see("la canción");
    window.type_text("1");
    window.see("the dog");
    window.send("El Perro");
    window.see("That's right.");
    window.press(Named::Enter);
    window.see("the song");
    window.send("la cancion");
    window.see("Look at the accents");
    window.press(Named::Enter);
    window.type_text("3");
    window.see("On to the slope.");
    window.see("1 of 2 right without help");
    assert!(site.provider.last_sent().contains("Let's go on with “Slope”."));
}

#[test]
fn a_panel_that_opens_for_a_plan_lists_earlier_code() {
    let site = Site::new([Reply::say("```sh\nls\n```"), plan(), Reply::say("Planned.")]);
    let chat = site.ask(&["Some code."]).chat().to_owned();
    let mut window = Driver::open(&site, Some(chat.parse().unwrap()));
    window.see("Some code.");
    window.send("A project.");
    window.see("Planned.");
    window.see("sh · ls");
    window.quit();

    // Now the plan lies before the entries that a chat opens with.
    site.provider.script((0..25).map(|_| Reply::say("More.")));
    (0..25).for_each(|_| drop(site.ask(&["--chat", &chat, "Go on."])));
    Driver::open(&site, Some(chat.parse().unwrap())).see("sh · ls");
}

#[test]
fn the_user_edits_the_plan() {
    let site = Site::new([plan(), Reply::say("Planned.")]);
    let chat = site.ask(&["A project."]).chat().parse().unwrap();
    let mut window = Driver::open(&site, Some(chat));
    let (heading, slope) = (window.see("Long-Term Plan"), window.see("Slope"));
    window.click_at(iced::Point::new(slope.x - 20.0, slope.center_y()), iced::mouse::Button::Left);
    window.see("Done");
    window.click_at(
        iced::Point::new(crate::support::driver::SIZE.width - 24.0, heading.center_y()),
        iced::mouse::Button::Left,
    );
    window.send("Graphs");
    window.see("Graphs");
    window.quit();

    site.ask(&["--chat", &chat.to_string(), "And now?"]);
    let sent = site.provider.last_sent();
    let newest = &sent[sent.rfind("And now?").unwrap()..];
    assert!(newest.contains("4. Graphs (Open)") && !newest.contains("Slope"), "{newest}");
}

#[test]
fn a_list_of_cards_can_be_typed_at_once() {
    let site = Site::new([plan(), Reply::say("Ready.")]);
    site.ask(&["--learn", "Spanish"]);
    let mut window = Driver::open(&site, None);
    window.command("l");
    window.click("Progress");
    window.click("Add cards");
    window.see("One card a line");
    window.type_text("el gato - the cat");
    // Past the entry, the tick, two languages and Cancel.
    (0..6).for_each(|_| window.press(Named::Tab));
    window.press(Named::Enter);
    window.see("New cards: 1");
}
