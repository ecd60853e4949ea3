//! What an answer can hold, and how it leaves the window.

use std::fs;

use iced::mouse::Button;
use iced::{Point, Rectangle, Vector};
use serde_json::json;

use crate::support::{Driver, Reply, Site};
use waggle_core::path::Real;

fn showing(question: &str, answer: &str) -> (Site, Driver) {
    let site = Site::new([]);
    let window = Driver::open(&site, Some(site.load("Chat", &[question, answer])));
    (site, window)
}

fn start(bounds: Rectangle) -> Point {
    Point::new(bounds.x + 0.5, bounds.center_y())
}

fn end(bounds: Rectangle) -> Point {
    Point::new(bounds.x + bounds.width - 0.5, bounds.center_y())
}

#[test]
fn a_fraction_is_typeset_in_its_line_and_copied_as_tex() {
    let (_site, mut window) = showing("Go.", "Low $x^2$ here.\n\nHigh $\\dfrac{a+1}{\\sqrt{b}}$ there.");
    let low = window.see("Low x² here.");
    window.wait("the formula", |window| window.see("High").height > 1.5 * low.height);
    let high = window.see("High");
    window.drag(start(high), end(high));
    assert_eq!(window.copied(), "High $\\dfrac{a+1}{\\sqrt{b}}$ there.");

    // It is selected whole.
    window.click_repeatedly(high.center() - Vector::new(4.0, 0.0), 2);
    assert!(["$\\dfrac{a+1}{\\sqrt{b}}$", " "].contains(&window.copied().as_str()));
}

#[test]
fn a_selection_is_markdown_and_formatted_text_but_a_command_is_itself() {
    let (_site, mut window) = showing("Go.", "## Steps\n\n1. **Boil** it\n2. Wait\n\n```sh\nmake tea\n```");
    let (first, last, code) = (window.see("Steps"), window.see("Wait"), window.see("make tea"));
    window.drag(start(first), end(last));
    assert_eq!(window.copied(), "## Steps\n\n1. **Boil** it\n2. Wait");
    window.wait("the HTML", |window| window.desktop.record().html.contains("<li><strong>Boil</strong> it</li>"));

    window.click_at(first.center(), Button::Right);
    window.click("Copy as plain text");
    window.wait("the plain text", |window| window.clipboard.0 == "Steps\n\nBoil it\nWait");
    window.drag(start(code), end(code));
    assert_eq!(window.copied(), "make tea");
}

#[test]
fn details_open_on_a_click_or_for_a_match_and_alerts_are_named() {
    let text = "> [!WARNING]\n> Hot.\n\n<details>\n<summary>Solution</summary>\n\nFour.\n</details>\n\nAfter.";
    let (_site, mut window) = showing("Go.", text);
    window.see("After.");
    assert!(window.find("Warning").is_some() && window.find("Four.").is_none() && window.find("<").is_none());
    window.click("Solution");
    window.see("Four.");
    window.click("Solution");
    assert!(window.find("Four.").is_none());
    window.command("f");
    window.type_text("fou");
    window.see("Four.");
}

#[test]
fn a_footnotes_mark_leads_to_it() {
    let (_site, mut window) = showing("Go.", &format!("[^1]: The source.\n\n{}Claim[^1]", "Filler.\n\n".repeat(80)));
    let claim = window.see("Claim[1]");
    assert!(window.find("The source.").is_none());
    window.click_at(end(claim) - Vector::new(5.0, 0.0), Button::Left);
    window.see("[1] The source.");
}

#[test]
fn a_diagram_is_drawn_with_a_switch_to_its_source_and_a_broken_one_shows_that() {
    let (_site, mut window) = showing("Go.", "```mermaid\ngraph LR\nTea-->Cup\n```\n\n```svg\n<svg><g></svg>\n```");
    window.see("<svg><g></svg>");
    assert!(window.find("Tea-->Cup").is_none() && window.find("Preview").is_none());
    window.click("Source");
    let source = window.see("Tea-->Cup");
    let switch = window.texts().into_iter().find(|(text, at)| text == "Show drawing" && at.y < source.y).unwrap();
    window.click_at(switch.1.center(), Button::Left);
    assert!(window.find("Tea-->Cup").is_none());
}

#[test]
fn a_file_that_an_answer_names_opens_on_a_click() {
    let answer =
        "`a.txt`\n\n[Report](out%201.pdf)\n\n[Launcher](run.desktop)\n\n[Secret](../secret.txt)\n\n![Plot](plot.svg)";
    let site = Site::new([Reply::call("local_read_file", json!({ "path": "a.txt" })), Reply::say(answer)]);
    let folder = site.share("the inside").parent().unwrap().real().unwrap();
    let plot = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#;
    for (name, text) in
        [("out 1.pdf", "%PDF"), ("run.desktop", "Exec=harm"), ("../secret.txt", "hidden"), ("plot.svg", plot)]
    {
        fs::write(folder.join(name), text).unwrap();
    }
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.click("Load image: Plot");
    window.wait("the picture", |window| window.find("Load image").is_none());
    for (link, shown) in
        [("a.txt", "the inside"), ("Launcher", "Exec=harm"), ("Secret", "There is no file ../secret.txt")]
    {
        window.click(link);
        window.see(shown);
    }
    window.click("Report");
    window.wait("the report", |window| window.desktop.record().opened == [folder.join("out 1.pdf")]);
}

#[test]
fn code_in_a_message_is_shown_as_code_and_all_else_as_typed() {
    let (_site, mut window) = showing("Why is **this** `wrong`?\n```py\nx = 1\n```", "No idea.");
    window.see("Why is **this** wrong?");
    window.click("Copy");
    assert_eq!(window.clipboard.0, "x = 1");
}

#[test]
fn continue_goes_on_inside_the_answer_that_was_cut_off() {
    let cut = Reply::deltas(&[json!({ "content": "So:\n```py\ntotal = pri" })], "length");
    let site = Site::new([cut, Reply::refuse(400, "Not now"), Reply::say("```py\ntotal = price\n```\nDone.")]);
    let mut window = Driver::open(&site, None);
    window.send("Go.");
    window.click("Continue");
    window.see("Not now");
    window.see("total = pri");
    window.click("Continue");
    window.see("Done.");
    window.see("2/2");
    assert!(
        site.provider
            .last_sent()
            .contains(r#"total = pri"},{"role":"user","content":"(From the app: your answer was cut off"#)
    );
    assert!(window.find("total = price").is_some() && window.find("Continue").is_none());

    window.send("Thanks.");
    window.wait("the request", |_| site.provider.last_sent().contains("Thanks."));
    assert!(
        site.provider
            .last_sent()
            .contains(r#""So:\n```py\ntotal = price\n```\nDone."},{"role":"user","content":"Thanks.""#)
    );
}
