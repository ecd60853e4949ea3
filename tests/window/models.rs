use iced::keyboard::key::Named;
use waggle_core::chat::provider::Kind;
use waggle_core::provider::discovery::Candidate;

use crate::support::{Driver, Reply, Site};

fn fetches(site: &Site) -> usize {
    site.provider.record().paths.iter().filter(|path| path.ends_with("/models")).count()
}

fn open_models(window: &mut Driver) {
    window.command("m");
    window.press(Named::ArrowRight);
}

#[test]
fn the_first_run_offers_a_server_that_it_finds() {
    let site = Site::empty([Reply::say("Hello.")]);
    let mut window = Driver::discovering(
        &site,
        None,
        vec![Candidate { kind: Kind::OpenaiCompatible, url: site.provider.url.clone() }],
    );
    window.see("One model");
    let button = window.texts().into_iter().find(|(text, _)| text == "Use").unwrap().1;
    window.click_at(button.center(), iced::mouse::Button::Left);
    window.send("Hi");
    window.see("Hello.");
    window.quit();
    assert_eq!(site.run(&["ask", "Again"]), "Hello.\n");
}

#[test]
fn the_first_run_takes_an_address() {
    let site = Site::empty([Reply::say("Hello.")]);
    let mut window = Driver::open(&site, None);
    window.see("No Ollama");
    window.click("http://127.0.0.1:1234/v1");
    window.send(&site.provider.url);
    window.see(" · m");
    window.send("Hi");
    window.see("Hello.");
}

#[test]
fn a_model_is_chosen_by_keyboard_for_one_chat_only() {
    let site = Site::new([Reply::say("Fine.")]);
    site.provider.record().models = (0..500).map(|number| format!("maker/model-{number}")).collect();
    let mut window = Driver::open(&site, None);
    open_models(&mut window);
    window.see("maker/model-0");
    assert!(window.texts().len() < 100, "rows that are out of view were built");
    window.send("Main del-417");
    window.see("main · maker/model-417");
    window.send("Go.");
    window.see("Fine.");
    assert_eq!(site.provider.requests()[0]["model"], "maker/model-417");

    window.command("n");
    assert!(window.find("model-417").is_none());
}

#[test]
fn a_list_is_fetched_once_until_it_is_refreshed_or_its_source_changes() {
    let site = Site::new([]);
    site.write_settings(&format!("[providers.main]\nurl = \"{}\"", site.provider.url));
    site.provider.record().models = vec!["first".into()];
    let mut window = Driver::open(&site, None);
    window.see("Select a model…");
    open_models(&mut window);
    window.see("first");
    window.press(Named::Escape);
    site.provider.record().models = vec!["second".into()];
    open_models(&mut window);
    window.see("first");
    assert_eq!(fetches(&site), 1);

    window.press(Named::F5);
    window.see("second");
    site.write_settings(&format!("[providers.main]\nurl = \"{}/wrong\"", site.provider.url));
    window.wait("the stale list to go", |window| window.find("second").is_none());
}

#[test]
fn a_favourite_moves_up_and_is_saved_with_the_comments_kept() {
    let site = Site::new([]);
    site.configure("# my server");
    let mut window = Driver::open(&site, None);
    open_models(&mut window);
    window.click("☆");
    window.see("Favorites");
    window.quit();
    assert!(site.settings().contains("favorites = [\"m\"]") && site.settings().contains("# my server"));
}

#[test]
fn thinking_is_offered_only_where_the_model_has_it() {
    let site = Site::new([Reply::say("Fine.")]);
    let mut window = Driver::open(&site, None);
    window.command("m");
    window.see("Not supported");
    site.configure("kind = \"deepseek\"\nmodels.m.thinking = true");
    window.wait("the model's abilities", |window| {
        window.texts().iter().filter(|(text, _)| text == "Not supported").count() == 1
    });
    window.click("Thinking");
    window.click("Off");
    window.send("Go.");
    window.see("Fine.");
    assert_eq!(site.provider.requests()[0]["thinking"]["type"], "disabled");
}

#[test]
fn a_broken_settings_file_is_reported_and_kept_until_it_is_mended() {
    let site = Site::new([]);
    site.write_settings("\nmodel = oops");
    let mut window = Driver::open(&site, None);
    window.see("line 2");
    window.command("+");
    window.quit();
    assert_eq!(site.settings(), "\nmodel = oops");

    let mut window = Driver::open(&site, None);
    site.configure("");
    window.see("main · m");
    assert!(window.find("line 2").is_none());
}

fn add_by_address(site: &Site) -> Driver {
    let mut window = Driver::open(site, None);
    window.see("No Ollama");
    window.click("http://127.0.0.1:1234/v1");
    window.send(&site.provider.url);
    window
}

#[test]
fn the_first_model_that_the_user_picks_is_kept_for_the_next_chat() {
    let site = Site::empty([Reply::say("Hello.")]);
    site.provider.record().models = vec!["retired".into(), "current".into()];
    let mut window = add_by_address(&site);
    window.click("current");
    window.send("Hi");
    window.see("Hello.");
    window.command("n");
    window.see(" · current");
    window.quit();
    assert!(site.settings().contains("model = \"current\""));
}

#[test]
fn a_provider_without_models_leaves_the_other_ways_open_and_takes_a_typed_name() {
    let site = Site::empty([Reply::say("Hello.")]);
    site.provider.record().models.clear();
    let mut window = add_by_address(&site);
    window.see("has no models");
    window.see("SmolLM2");
    window.click("Type a model’s name");
    window.see("None listed");
    window.send("unlisted");
    window.send("Hi");
    window.see("Hello.");
    assert_eq!(site.provider.requests()[0]["model"], "unlisted");
}

#[test]
fn a_download_is_listed_and_deleted_only_after_a_question() {
    let site = Site::empty([]);
    site.write_settings("model = 'tiny'\n[providers.local]\nkind = 'llama'\nauto_start = true\nllama_server = 'none'");
    let file = site.home().models().join("owner/repo/tiny.gguf");
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&file, "GGUF").unwrap();
    std::fs::write(file.with_file_name("mtp-tiny.gguf"), "GGUF").unwrap();
    let mut window = Driver::open(&site, None);
    window.click("Settings");
    window.click("Local Models");
    window.see("Used for new chats");
    assert!(window.find("mtp-").is_none());
    window.click("Delete");
    window.see("Delete its files?");
    assert!(file.exists());

    let button = window.texts().into_iter().find(|(text, _)| text == "Delete").unwrap().1;
    window.click_at(button.center(), iced::mouse::Button::Left);
    window.see("No model yet");
    window.quit();
    assert!(!file.exists() && !site.settings().contains("tiny"));
}
