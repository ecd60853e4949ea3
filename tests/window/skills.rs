use crate::support::{Driver, Site};

#[test]
fn a_skill_is_created_and_deleted_only_after_a_question() {
    let site = Site::new([]);
    let folder = site.home().skills().join("release-notes");
    let mut window = Driver::open(&site, None);
    window.click("Settings");
    window.click("Rules & Skills");
    window.click("Name of a new skill");
    window.send("Release notes");
    window.see("Delete");
    window.scroll(0.0, 2000.0);
    window.click("Delete");
    window.see("for good?");
    assert!(folder.join("SKILL.md").exists());

    window.click("Delete");
    window.wait("the skill to go", |window| window.find("release-notes").is_none());
    assert!(!folder.exists());
}
