use iced::keyboard::key::Named;
use iced::mouse::{self, Button};
use iced::{Event, Point, Rectangle, Vector};

use crate::support::{Driver, Reply, Site};

const MIDDLE: Point = Point::new(700.0, 300.0);

fn showing(texts: &[impl AsRef<str>]) -> (Site, Driver) {
    let site = Site::new([Reply::begin("Begun.")]);
    let window = Driver::open(&site, Some(site.load("Chat", texts)));
    (site, window)
}

fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("Message {number}.")).collect()
}

fn left_of(bounds: Rectangle) -> Point {
    Point::new(bounds.x + 1.0, bounds.center_y())
}

#[test]
fn it_follows_until_the_reader_scrolls_up_and_then_nothing_moves() {
    let (site, mut window) = showing(&numbered(200));
    window.send("Go.");
    window.see("Begun.");
    site.provider.say_more(0, &format!("{}\n\nFollowed.", "\n\nFiller.".repeat(50)));
    window.see("Followed.");

    window.point_at(MIDDLE);
    window.scroll(0.0, -1500.0);
    let before = window.see("Message 199.");
    site.provider.say_more(0, &format!("{}\n\nUnseen.", "\n\nFiller.".repeat(50)));
    site.provider.finish(0);
    window.see("tokens");
    assert_eq!((window.find("Message 199."), window.find("Unseen.")), (Some(before), None));

    window.scroll(0.0, 1e5);
    window.see("Unseen.");
}

#[test]
fn the_keys_and_the_scrollbar_reach_both_ends() {
    let (_site, mut window) = showing(&numbered(2000));
    window.see("Message 1999.");
    window.press(Named::PageUp);
    assert!(window.find("Message 1999.").is_none());
    window.wait("the first message", |window| {
        window.click_at(Point::new(1175.0, 52.0), Button::Left);
        window.find("Message 0.").is_some()
    });
    window.press(Named::End);
    window.see("Message 1999.");
}

#[test]
fn a_selection_runs_through_rows_that_are_off_screen() {
    let (_site, mut window) = showing(&numbered(30));
    let last = window.see("Message 29.");
    window.point_at(Point::new(last.x + last.width + 5.0, last.center_y()));
    window.event(Event::Mouse(mouse::Event::ButtonPressed(Button::Left)));
    window.point_at(Point::new(700.0, 0.0));
    window.wait("the edge to scroll", |window| window.find("Message 0.").is_some());
    let first = window.see("Message 1.");
    window.point_at(left_of(first));
    window.event(Event::Mouse(mouse::Event::ButtonReleased(Button::Left)));
    assert_eq!(window.copied(), numbered(30)[1..].join("\n\n"));
}

#[test]
fn clicks_select_a_word_then_a_line_and_ctrl_a_all() {
    let (_site, mut window) =
        showing(&["Q", "Grüße aus Köln\nnext line\n\n- one\n- two\n\n| a | b |\n|---|---|\n| 1 | 2 |"]);
    let point = window.see("Grüße").position() + Vector::new(10.0, 10.0);
    window.click_repeatedly(point, 2);
    assert_eq!(window.copied(), "Grüße");
    window.click_repeatedly(point + Vector::new(50.0, 0.0), 3);
    assert_eq!(window.copied(), "Grüße aus Köln");
    window.command("a");
    assert_eq!(
        window.copied(),
        "Q\n\nGrüße aus Köln\nnext line\n\n- one\n- two\n\n| a | b |\n| --- | --- |\n| 1 | 2 |"
    );
}

#[test]
fn copying_gives_the_original_of_code_trees_and_messages() {
    let code = (0..20).map(|number| format!("let line_{number} = 0;")).collect::<Vec<_>>().join("\n");
    let tree = "Main (Node3D)\n├── Player  ← moves\n└── Camera";
    for (message, original) in
        [(format!("```rust\n{code}\n```"), code.as_str()), (format!("**Scene**\n\n{tree}"), tree)]
    {
        let (_site, mut window) = showing(&["Q", &message]);
        window.click("Copy");
        assert_eq!(window.clipboard.0, original);
        let inside = window.see("Copy").center() + Vector::new(-200.0, 30.0);
        window.click_at(inside, Button::Right);
        window.click("Copy as Markdown");
        window.wait("the message", |window| window.clipboard.0 == message);
    }
}

#[test]
fn a_tree_can_be_shown_as_text() {
    let (_site, mut window) = showing(&["Q", "```\nMain\n├── Player\n└── Camera\n```"]);
    window.see("Player");
    assert!(window.find("├── Player").is_none());
    window.click("Text");
    window.see("├── Player");
}

#[test]
fn wide_code_scrolls_sideways() {
    let (_site, mut window) = showing(&["Q", &format!("```\n{}\n```", "wide ".repeat(100))]);
    let before = window.see("wide");
    window.point_at(left_of(before) + Vector::new(50.0, 0.0));
    window.scroll(300.0, 0.0);
    assert_eq!(window.see("wide").x, before.x - 300.0);
}

#[test]
fn find_goes_from_match_to_match_through_the_whole_chat() {
    let mut texts = numbered(300);
    (texts[3], texts[151]) = ("An old **Need**le.".into(), "A newer needle.".into());
    let (_site, mut window) = showing(&texts);
    window.command("f");
    window.type_text("NEEDLE");
    window.see("2 of 2");
    window.see("A newer needle.");
    window.press(Named::Enter);
    window.see("An old Needle.");
}

#[test]
fn a_remote_image_is_fetched_only_on_a_click() {
    let site = Site::new([]);
    let chat = site.load("Chat", &["Q", &format!("![A cat]({}/cat.png)", site.provider.url)]);
    let mut window = Driver::open(&site, Some(chat));
    window.see("Load image: A cat");
    window.frame();
    assert!(site.provider.record().paths.is_empty());
    window.click("Load image");
    window.see("cannot be loaded");
    assert_eq!(site.provider.record().paths, ["/cat.png"]);
}

#[test]
fn a_link_that_could_start_a_program_does_not_open() {
    let (_site, mut window) = showing(&["Q", "[Click me](file:///bin/sh)"]);
    window.click("Click me");
    window.see("There is no file file:///bin/sh");
}

#[test]
fn a_formula_that_fails_shows_its_source() {
    let (_site, mut window) = showing(&["Q", "$$\\frac{1}{2}$$\n\n$$\\frac{1}{$$"]);
    window.see("\\frac{1}{");
    assert!(window.find("\\frac{1}{2}").is_none());
}

#[test]
fn huge_and_deeply_nested_messages_open_and_scroll() {
    for message in ["A line of words.\n".repeat(125_000) + "The end.", "> ".repeat(5000) + "The end."] {
        let (_site, mut window) = showing(&["Q", &message]);
        window.see("The end.");
        window.point_at(MIDDLE);
        window.scroll(0.0, -3000.0);
        window.frame();
        window.scroll(0.0, 3000.0);
        window.see("The end.");
    }
}

#[test]
fn partial_repaints_leave_nothing_behind() {
    let (site, mut window) = showing(&numbered(4));
    window.send("Go.");
    window.see("Begun.");
    for number in 0..12 {
        window.frame();
        site.provider.say_more(0, &format!("\n\n- item\n\n| a |\n|---|\n| Step {number}. |\n\n"));
        window.see(&format!("Step {number}."));
        window.frame();
        assert_eq!(window.stale_pixels(), 0, "step {number}");
    }
}

#[test]
fn the_last_answers_links_are_listed_by_keyboard() {
    let answer = "[One](https://example.org/a) [unsafe](file:///c)\n\n| x |\n|---|\n| [two](mailto:b@example.org) |";
    let (_site, mut window) = showing(&["Q", answer]);
    window.see("One");
    window.alt("l");
    window.see("https://example.org/a");
    window.see("mailto:b@example.org");
    assert!(window.find("file:").is_none());
}
