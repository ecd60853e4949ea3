use std::fs;
use std::io::Read;

use serde_json::json;

use crate::support::{Driver, Reply, Site};

const SECRET: &str = "hush-7421";

/// With a chat that has edited a file, a skill, a workflow, permissions, and secrets in all the places for them.
fn lived_in() -> (Site, String) {
    let site = Site::new([
        Reply::call("local_read_file", json!({ "path": "a.txt" })),
        Reply::call("local_write_file", json!({ "path": "a.txt", "content": "new" })),
        Reply::say("Written."),
    ]);
    site.share("old");
    let chat = site.ask(&["Go."]).chat().to_owned();
    let other =
        format!("[providers.other]\nurl = 'https://me:{SECRET}@example.org/v1?key={SECRET}'\napi_key = '{SECRET}'");
    site.write_settings(&format!(
        "rules = 'Be brief.' # {SECRET}\n{}\n{other}\n[tools]\ncan_delete = true\nscript_seconds = 9",
        site.settings()
    ));
    let servers = json!({ "mcpServers": {
        "shed": { "command": "shed", "args": ["--token", SECRET], "env": { "A": SECRET } },
        "web": { "url": format!("https://example.org/mcp?k={SECRET}"), "headers": { "Authorization": SECRET } },
    } });
    let home = site.home();
    for (path, text) in [
        (home.keys(), json!({ "main": SECRET }).to_string()),
        (home.mcp(), servers.to_string()),
        (home.skills().join("bees/SKILL.md"), "theirs".into()),
        (home.skills().join("wasps/scripts/run"), "script".into()),
        (home.workflows().join("w.toml"), "workflow".into()),
    ] {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    site.run(&["backup", "all.zip"]);
    (site, chat)
}

#[test]
fn a_backup_holds_no_key() {
    let (site, _) = lived_in();
    let mut zip = zip::ZipArchive::new(fs::File::open(site.path("all.zip")).unwrap()).unwrap();
    let mut bytes = Vec::new();
    (0..zip.len()).for_each(|index| _ = zip.by_index(index).unwrap().read_to_end(&mut bytes).unwrap());
    let all = String::from_utf8_lossy(&bytes);
    assert!(all.contains("Written.") && all.contains("example.org") && !all.contains(SECRET));
}

#[test]
fn restoring_adds_what_is_missing_and_grants_nothing_without_a_yes() {
    let ((old, chat), new) = (lived_in(), Site::new([Reply::say("Mine.")]));
    let (zip, home) = (old.path("all.zip").display().to_string(), new.home());
    new.write_settings(&format!("{}\n[tools]\nscript_seconds = 600", new.settings()));
    fs::create_dir_all(home.skills().join("bees")).unwrap();
    new.ask(&["Here already."]);

    let said = new.run(&["restore", &zip]);
    assert!(["1 new", "notes", "delete files", "MCP server shed"].iter().all(|words| said.contains(words)), "{said}");
    assert_eq!(new.export(&chat, "chat.json"), old.export(&chat, "chat.json"));
    let settings = waggle_core::settings::load(&home.settings()).unwrap();
    assert_eq!((&*settings.rules, settings.providers.len(), settings.tools.script_seconds), ("Be brief.", 2, 600));
    assert!(settings.shared_folders.is_empty() && !settings.tools.can_delete && !home.mcp().exists());
    assert!(new.settings().contains(&new.provider.url) && !home.skills().join("bees/SKILL.md").exists());
    assert!(home.skills().join("wasps/scripts/run").exists() && home.workflows().join("w.toml").exists());

    assert!(new.run(&["restore", &zip, "--yes"]).contains("0 new, 0 extended, 1 already"));
    assert!(new.settings().contains("can_delete = true") && fs::read_to_string(home.mcp()).unwrap().contains("shed"));
    new.run(&["undo", &chat, "--yes"]);
    assert_eq!(fs::read_to_string(old.path("notes/a.txt")).unwrap(), "old");
}

#[test]
fn what_is_no_backup_is_refused_by_name() {
    let (site, _) = lived_in();
    let bytes = fs::read(site.path("all.zip")).unwrap();
    fs::write(site.path("cut.zip"), &bytes[..bytes.len() / 2]).unwrap();
    fs::write(site.path("notes.txt"), "mine").unwrap();
    assert!(site.fail(&["restore", "cut.zip"]).contains("damaged"));
    assert!(site.fail(&["restore", "notes.txt"]).contains("not a backup"));
    assert!(site.fail(&["backup", "notes.txt"]).contains(".zip"));
    assert_eq!(fs::read_to_string(site.path("notes.txt")).unwrap(), "mine");
}

#[test]
fn doctor_finds_a_flipped_bit_and_salvage_and_a_backup_mend_it() {
    let site = Site::new([]);
    let chat = site.load("Bees", &["One.", "Two.", "Three."]).to_string();
    let whole = site.export(&chat, "chat.md");
    site.run(&["backup", "all.zip"]);
    let file = site.home().store().join("data.mdb");
    let mut bytes = fs::read(&file).unwrap();
    let at = bytes.windows(4).position(|window| window == b"Two.").unwrap();
    bytes[at] ^= 1;
    fs::write(&file, bytes).unwrap();

    let doctor = site.command(&["doctor"]).output().unwrap();
    assert!(!doctor.status.success() && String::from_utf8(doctor.stdout).unwrap().contains("waggle salvage"));
    assert!(["One.", "is lost here", "Three."].iter().all(|words| site.export(&chat, "chat.md").contains(words)));
    assert!(site.run(&["salvage"]).contains("has lost at least one message"));
    site.run(&["doctor"]);
    site.run(&["restore", "all.zip"]);
    assert_eq!(site.export(&chat, "chat.md"), whole);
}

#[test]
fn the_data_page_backs_up_and_restores_and_asks_before_granting() {
    let ((old, _), new) = (lived_in(), Site::new([]));
    let mut window = Driver::open(&new, None);
    window.command(",");
    window.click("Data");
    window.see("of 7.0 GB");
    window.click("A zip file");
    window.clipboard.0 = old.path("all.zip").display().to_string();
    window.command("v");
    window.click("Restore…");
    window.see("would also allow");
    assert!(!new.settings().contains("notes"));
    window.click("Allow");
    window.wait("the folder to be shared", |_| new.settings().contains("notes"));
    window.see("allowed now");
    window.click("Back up…");
    window.see("Backed up one chat");
}

#[test]
fn a_backup_replaces_an_earlier_one_but_no_other_zip() {
    let site = Site::new([]);
    std::fs::write(site.path("photos.zip"), "PK and pictures").unwrap();
    assert!(site.fail(&["backup", "photos.zip"]).contains("was not replaced"));
    assert_eq!(std::fs::read_to_string(site.path("photos.zip")).unwrap(), "PK and pictures");
    for _ in 0..2 {
        site.run(&["backup", "mine.zip"]);
    }
}
