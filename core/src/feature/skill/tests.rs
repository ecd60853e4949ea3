use tempfile::TempDir;

use super::*;

const VALID: &str = "---\ndescription: Helps.\n---\nDo it.";

struct Disk(TempDir);

impl Disk {
    fn with(files: &[(&str, &str)]) -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        for (path, text) in files {
            fs::write(disk.prepared(path), text).unwrap();
        }
        disk
    }

    fn prepared(&self, path: &str) -> PathBuf {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    #[cfg(unix)]
    fn link(&self, link: &str, target: &str) {
        std::os::unix::fs::symlink(self.0.path().join(target), self.prepared(link)).unwrap();
    }

    fn scan(&self) -> Vec<Found> {
        let [app, home, project] = ["app", "home", "project"].map(|name| self.0.path().join(name));
        scan(&app, Some(&home), &[project.clone(), home.clone(), project])
    }

    fn faults(&self) -> Vec<Option<Fault>> {
        self.scan().into_iter().map(|found| found.skill.err()).collect()
    }
}

#[test]
fn front_matter_is_read_as_people_write_it() {
    for (entry, description) in [
        ("description: Use when: a PDF comes", "Use when: a PDF comes"),
        ("description: Use when: a PDF\n  comes", "Use when: a PDF comes"),
        ("description: \"Says \\\"hi\\\": twice\"", "Says \"hi\": twice"),
        ("description: >-\n  Folded: one\n\n  two", "Folded: one two"),
        ("description: |\n  Kept\n  lines", "Kept lines"),
        ("description: [beta] Grüße", "[beta] Grüße"),
        ("metadata:\n  description: inner\ndescription: Outer", "Outer"),
    ] {
        let text = format!("\u{feff}---\nname: other\n{entry}\nhint: [a: b: c\n---\n\nOne\n---\nTwo\n");
        let found = Disk::with(&[("app/a/SKILL.md", &text.replace('\n', "\r\n"))]).scan().remove(0);
        assert_eq!(found.skill, Ok(Skill { description: description.into(), body: "One\n---\nTwo".into() }));
        assert_eq!(found.name, "a");
    }
}

#[test]
fn a_broken_skill_names_its_fault_and_hides_no_other() {
    let disk = Disk::with(&[
        ("app/a/SKILL.md", "# Title\n---\ndescription: Late.\n---\n"),
        ("app/b/SKILL.md", "---\ndescription: Never closed."),
        ("app/c/SKILL.md", "---\ndescription:\nname: c\n---\n"),
        ("app/d/SKILL.md", &"x".repeat(300_000)),
        ("app/e/SKILL.md/file", ""),
        ("app/no-skill/README.md", ""),
        ("home/.agents/skills/e/SKILL.md", VALID),
    ]);
    let faults = [Fault::NoFrontMatter, Fault::NoFrontMatter, Fault::NoDescription, Fault::TooLarge, Fault::NotText];
    assert_eq!(disk.faults(), faults.map(Some).into_iter().chain([None]).collect::<Vec<_>>());
    assert_eq!(source(&disk.scan()[1]).unwrap(), "---\ndescription: Never closed.");
}

#[test]
fn each_folder_is_listed_once_and_the_users_own_keeps_its_name() {
    let disk = Disk::with(&[
        ("app/b/SKILL.md", VALID),
        ("home/.agents/skills/C/SKILL.md", VALID),
        ("project/.agents/skills/a/SKILL.md", VALID),
        ("project/.agents/skills/b/SKILL.md", VALID),
    ]);
    let origins: Vec<_> = disk.scan().iter().map(|found| found.origin).collect();
    assert_eq!(origins, [Origin::Shared, Origin::App, Origin::Shared, Origin::Home]);
    assert_eq!(disk.faults(), [None, None, Some(Fault::NameTaken), None]);
}

#[test]
fn files_are_listed_and_read_within_the_folder() {
    let disk = Disk::with(&[
        ("app/a/SKILL.md", VALID),
        ("app/a/references/forms.md", "Forms"),
        ("app/a/logo.png", "\0\x01"),
        ("app/a/.git/HEAD", ""),
        ("app/other.txt", ""),
    ]);
    let found = disk.scan().remove(0);
    assert_eq!(files(&found), ["logo.png", "references/forms.md"]);
    assert_eq!(read(&found, "./references/forms.md").unwrap(), "Forms");
    assert_eq!([read(&found, "logo.png"), read(&found, "references")], [Err(Fault::NotText), Err(Fault::NotText)]);
    assert!(matches!(read(&found, "missing.md"), Err(Fault::File(_))));
    for path in ["../other.txt", disk.prepared("app/other.txt").to_str().unwrap()] {
        assert_eq!(read(&found, path), Err(Fault::Outside));
    }

    for number in 0..300 {
        fs::write(found.folder.join(number.to_string()), "").unwrap();
    }
    assert_eq!(files(&found).len(), 200);
}

#[cfg(unix)]
#[test]
fn the_users_own_skills_may_be_links_but_their_files_stay_inside() {
    let disk = Disk::with(&[("kept/a/SKILL.md", VALID), ("kept/a/note", "Note"), ("kept/b.md", VALID)]);
    disk.link("home/.agents/skills/a", "kept/a");
    disk.link("app/b/SKILL.md", "kept/b.md");
    disk.link("kept/a/inside", "kept/a/note");
    disk.link("kept/a/outside", "kept/b.md");
    assert_eq!(disk.faults(), [None, None]);
    let found = disk.scan().remove(0);
    assert_eq!(files(&found), ["inside", "note"]);
    assert_eq!([read(&found, "inside"), read(&found, "outside")], [Ok("Note".into()), Err(Fault::Outside)]);
}

#[cfg(unix)]
#[test]
fn a_shared_skill_does_not_reach_out() {
    let disk = Disk::with(&[
        ("private/skills/a/SKILL.md", VALID),
        ("private/skills/a/note", ""),
        ("project/SKILL.md", VALID),
        ("project/.claude/skills/d/SKILL.md", VALID),
    ]);
    disk.link("project/.agents/skills/a", "private/skills/a");
    disk.link("project/.agents/skills/b/SKILL.md", "private/skills/a/SKILL.md");
    disk.link("project/.agents/skills/c", "project");
    disk.link("project/.agents/skills/d", "project/.claude/skills/d");
    assert_eq!(disk.faults(), [Some(Fault::Outside), Some(Fault::Outside), Some(Fault::Outside), None]);
    for found in &disk.scan()[..3] {
        assert_eq!((source(found), save(found, "")), (Err(Fault::Outside), Err(Fault::Outside)));
        assert!(files(found).is_empty());
    }

    fs::remove_dir_all(disk.prepared("project/.agents")).unwrap();
    disk.link("project/.agents", "private");
    assert_eq!(disk.faults(), [Some(Fault::Outside)]);
}

#[test]
fn a_skill_is_created_and_edited() {
    let disk = Disk::with(&[]);
    let app = disk.prepared("app");
    let found = create(&app, "pdf-2").unwrap();
    assert!(found.skill.is_ok());
    assert_eq!(disk.scan(), std::slice::from_ref(&found));

    save(&found, VALID).unwrap();
    assert_eq!(create(&app, "pdf-2"), Err(Fault::NameTaken));
    assert_eq!(save(&found, &"x".repeat(300_000)), Err(Fault::TooLarge));
    assert_eq!(source(&found).unwrap(), VALID);
    for name in ["", "..", "a/b", "A", "a b", "-a", "a--b", &"a".repeat(65)] {
        assert_eq!(create(&app, name), Err(Fault::BadName), "{name}");
    }
}
