//! Projects, their documents, and search by meaning, through the built program.

use std::fs;

use serde_json::{Value, json};

use crate::documents::word;
use crate::support::{Reply, Site};

/// Returns what the model was told.
fn look_up(site: &Site, project: &str, query: &str) -> String {
    site.provider.script([Reply::call("knowledge_search", json!({ "query": query })), Reply::say("See [1].")]);
    site.ask(&["Go.", "--project", project]).joined("tool_result")
}

fn hits(site: &Site, words: &[&str]) -> Vec<Value> {
    site.run(&[&["search", "--json"], words].concat()).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn only_a_projects_own_chats_get_its_rules_model_and_documents() {
    let site = Site::new([]);
    site.project(
        "Home",
        "rules = 'Cite the file.'\nmodel = 'big'",
        &[("car/garage.md", "The inspection is in March.")],
    );
    site.project("Work", "", &[("audit.md", "The inspection is in June.")]);
    let found = look_up(&site, "home", "When is the inspection?");
    assert!(
        found.contains("[1] car/garage.md, Page 1\nThe inspection is in March.") && !found.contains("June"),
        "{found}"
    );
    assert!(site.provider.last_sent().contains("Cite the file."));
    assert_eq!(site.provider.requests()[0]["model"], "big");
    assert!(!site.provider.last_tools().iter().any(|tool| tool.starts_with("local_")));

    site.provider.script([Reply::call("knowledge_search", json!({ "query": "inspection" })), Reply::say("No.")]);
    assert!(site.ask(&["Go."]).joined("tool_result").contains("no tool named"));
    assert!(!site.provider.last_sent().contains("Cite the file."));
    assert!(site.fail(&["ask", "Go.", "--project", "Hobby"]).contains("no project “Hobby”"));
}

#[test]
fn the_index_follows_the_files_and_names_those_that_it_skips() {
    let site = Site::new([]);
    let folder =
        site.project("Home", "", &[("a.txt", "Quinces"), ("b.txt", "Medlars"), ("broken.docx", "PK\x03\x04no")]);
    fs::write(folder.join("letter.docx"), word(["Die Steuererklärung ist fällig.".into()].into_iter())).unwrap();
    let said = site.run(&["index"]);
    assert!(said.contains("Home: 3 documents are indexed.") && said.contains("Skipped broken.docx"), "{said}");
    let found = look_up(&site, "Home", "Erklärung");
    assert!(found.contains("letter.docx") && found.contains("Not searched: broken.docx"), "{found}");

    fs::write(folder.join("a.txt"), "Plums now").and(fs::remove_file(folder.join("b.txt"))).unwrap();
    let found = look_up(&site, "Home", "quinces plums medlars");
    assert!(found.contains("Plums now") && !found.contains("Quinces") && !found.contains("Medlars"), "{found}");
    site.run(&["index"]);
    assert!(!site.any_file_holds("Medlars"));

    for piece in fs::read_dir(site.home().data().join("knowledge")).unwrap() {
        fs::write(piece.unwrap().path(), "damaged").unwrap();
    }
    assert!(look_up(&site, "Home", "plums").contains("Plums now"));
}

#[test]
fn a_folders_name_counts_and_a_copy_that_keeps_its_time_is_noticed() {
    let site = Site::new([]);
    let names = Vec::from_iter((2013..2025).map(|year| format!("{year}/Invoice.txt")));
    let folder =
        site.project("Home", "", &Vec::from_iter(names.iter().map(|name| (name.as_str(), "Plumber, 11 euro"))));
    assert!(look_up(&site, "Home", "plumber invoice 2014").contains("[1] 2014/Invoice.txt"));

    let file = folder.join("2014/Invoice.txt");
    let modified = file.metadata().unwrap().modified().unwrap();
    fs::write(&file, "Plumber, 22 euro").unwrap();
    fs::File::options().write(true).open(&file).unwrap().set_modified(modified).unwrap();
    assert!(look_up(&site, "Home", "2014").contains("22 euro") || cfg!(windows));
}

#[cfg(unix)]
#[test]
fn protected_paths_are_no_documents() {
    let site = Site::new([]);
    let files = [
        (".ssh/key", "secret one"),
        (".env", "secret two"),
        ("open.md", "No secret."),
        ("id_rsa", "-----BEGIN RSA PRIVATE KEY-----\nsecret"),
    ];
    let folder = site.project("Home", "", &files);
    fs::write(site.path("outside.md"), "secret three").unwrap();
    std::os::unix::fs::symlink(site.path("outside.md"), folder.join("link.md")).unwrap();
    fs::write(site.home().data().join("own.md"), "secret four").unwrap();
    let folders = [folder.clone(), folder.join(".ssh"), site.home().data().into()];
    fs::write(site.home().projects().join("Home.toml"), format!("folders = {folders:?}")).unwrap();
    let found = look_up(&site, "Home", "secret");
    assert!(found.contains("No secret.") && found.matches("secret").count() == 1, "{found}");
}

#[test]
fn a_mistake_in_a_projects_file_is_named_and_nothing_is_sent_without_its_rules() {
    let site = Site::new([Reply::say("Hello.")]);
    site.project("Home", "rules = unquoted", &[]);
    assert!(site.fail(&["ask", "Go.", "--project", "Home"]).contains("Home.toml"));
    assert!(site.fail(&["index"]).contains("line 2"));
    for mistake in ["rule = 'Be brief.'", "provider = 'gone'"] {
        site.project("Home", mistake, &[]);
        site.fail(&["ask", "Go.", "--project", "Home"]);
    }
    assert!(site.provider.requests().is_empty());
}

#[test]
fn all_four_searches_find_by_meaning() {
    let site = Site::new([]);
    site.understand(&["car vehicle", "cake", "tea", "plums"]);
    site.project(
        "Home",
        "",
        &[("garage.md", "The vehicle"), ("a.md", "Get cake"), ("b.md", "Get tea"), ("c.md", "Get plums")],
    );
    let chat = site.load("Errands", &["Tea?", "Cake.", "Plums?", "Tea.", "The vehicle?"]).to_string();
    assert_eq!(hits(&site, &["car"])[0]["index"], 4);
    assert!(look_up(&site, "Home", "get the car").contains("[1] garage.md"));

    let pages = ["tea ", "vehicle ", "cake "].map(|word| word.repeat(4000 / word.len() - 1) + "\n");
    fs::write(site.path("long.txt"), pages.concat()).unwrap();
    let ask = |tool| Reply::call(tool, json!({ "query": "car" }));
    site.provider.script([ask("document_read"), Reply::say("Done.")]);
    let found = site.ask(&["Go.", "--attach", "long.txt"]).joined("tool_result");
    assert!(found.contains("first:\n\n[Page 2] vehicle"), "{found}");
    site.provider.script([ask("history_search"), Reply::say("Done.")]);
    assert!(site.ask(&["Go.", "--chat", &chat]).joined("tool_result").contains("The vehicle?"));
}

#[test]
fn vectors_are_made_anew_for_another_model_and_a_broken_one_leaves_the_words() {
    let site = Site::new([]);
    site.load("Errands", &["Tea?", "Cake.", "Plums?"]);
    for (groups, index) in [(["sweet cake", "tea", "plums"], 1), (["cake", "tea", "sweet plums"], 2)] {
        site.configure("");
        site.understand(&groups);
        site.run(&["index"]);
        assert_eq!(hits(&site, &["sweet"])[0]["index"], index);
    }
    fs::write(site.path("model/model.safetensors"), "cut").unwrap();
    assert!(hits(&site, &["sweet"]).is_empty() && hits(&site, &["cake"]).len() == 1);
    assert!(site.fail(&["index"]).contains("model.safetensors"));
}

#[test]
fn search_finds_titles_and_attachments_and_can_be_narrowed() {
    let site = Site::new([Reply::say("Read.")]);
    site.project("Home", "", &[]);
    let titled = site.load("Sourdough starter", &["How often do I feed it?"]).to_string();
    fs::write(site.path("bread.docx"), word(["Sourdough needs rye.".into()].into_iter())).unwrap();
    let attached = site.ask(&["Look.", "--attach", "bread.docx", "--project", "Home"]).chat().to_owned();

    let chats =
        |words: &[&str]| Vec::from_iter(hits(&site, words).iter().map(|hit| hit["chat"].as_str().unwrap().to_owned()));
    assert_eq!(chats(&["sourdough"]), [titled, attached.clone()]);
    assert_eq!(hits(&site, &["rye"])[0]["attachment"], "bread.docx");
    assert_eq!(chats(&["sourdough", "--project", "home"]), [attached]);
    let today = site.clock().today().to_string();
    assert_eq!(chats(&["rye", "--since", &today, "--until", &today]).len(), 1);
    assert!(chats(&["rye", "--until", "2020-01-01"]).is_empty() && chats(&["rye", "--since", "2999-01-01"]).is_empty());
}

#[test]
fn a_project_survives_a_backup_but_its_folders_wait_for_a_yes() {
    let site = Site::new([]);
    site.project("Home", "# Mine\nrules = 'Be brief.'", &[("a.md", "Quinces")]);
    site.provider.script([Reply::say("Hello.")]);
    let chat = site.ask(&["Go.", "--project", "Home"]).chat().to_owned();
    site.export(&chat, "chat.json");
    site.run(&["backup", "all.zip"]);

    let other = Site::new([]);
    let backup = site.path("all.zip").display().to_string();
    other.run(&["restore", &backup]);
    assert!(other.run(&["chats", "--json"]).contains(r#""project":"Home""#));
    assert!(
        !look_up(&other, "Home", "quinces").contains("Quinces") && other.provider.last_sent().contains("Be brief.")
    );
    other.run(&["restore", &backup, "--yes"]);
    assert!(look_up(&other, "Home", "quinces").contains("Quinces"));

    let third = Site::new([]);
    third.run(&["import", &site.path("chat.json").display().to_string()]);
    assert_eq!(hits(&third, &["hello", "--project", "Home"]).len(), 1);
}
