use super::*;
use crate::host::files::fixture::Fixture;

#[test]
fn a_path_finds_its_file() {
    let present = ["a", "sub/c", "../other/a", "../other/b", "../archive/d", "Bücher/U\u{308}bung"];
    let fixture = present.iter().fold(Fixture::new(), |fixture, name| fixture.with(name, ""));
    for (asked, expected) in [
        ("a", "a"),
        ("./sub/../a", "a"),
        ("notes/a", "a"),
        ("b", "../other/b"),
        ("other/a", "../other/a"),
        ("../other/a", "../other/a"),
        ("d", "../archive/d"),
        ("new/file", "new/file"),
        ("other/new/file", "../other/new/file"),
        ("Bu\u{308}cher/Übung", "Bücher/U\u{308}bung"),
        (fixture.path("../other/a").to_str().unwrap(), "../other/a"),
    ] {
        assert_eq!(fixture.files().resolve(asked, Access::ReadOnly), Ok(fixture.path(expected)), "{asked}");
    }
}

#[test]
fn an_address_leads_back_to_its_file() {
    let names = ["a", "sub/a", "other/a", "../other/a", "../archive/a"];
    let mut fixture = names.iter().fold(Fixture::new(), |fixture, name| fixture.with(name, ""));
    for working in ["sub", "../notes", "../archive"] {
        fixture.scope.working = Some(fixture.path(working));
        let files = fixture.files();
        for path in names.map(|name| fixture.path(name)) {
            assert_eq!(files.resolve(&files.address(&path), Access::ReadOnly), Ok(path));
        }
    }
}

#[test]
fn what_is_read_only_can_only_be_read() {
    for name in ["../archive/a", ".git/config", ".git/hooks/pre-commit", "sub/.git"] {
        let fixture = Fixture::new().with(name, "kept");
        let (files, seen, refused) = (fixture.files(), fixture.seen(name), Err(Error::ReadOnly(fixture.path(name))));
        for done in [files.edit(name, 1, 1, "x", &seen), files.write(name, "x", &seen), files.delete(name)] {
            assert_eq!(done, refused);
        }
    }
}

#[test]
fn bad_paths_get_an_error() {
    assert_eq!(Files::new(&Scope::default()).list(None), Err(Error::NoFolders));
    let files = Fixture::new().files();
    for path in ["a\0b", &"a/".repeat(9999), "new/../../x"] {
        assert!(files.bytes(path, 9).is_err());
    }
}

#[cfg(unix)]
#[test]
fn no_tool_gets_out_or_into_protected_paths() {
    let secrets = ["../outside/a", ".ssh/a", "data/a"];
    let fixture = secrets.iter().fold(Fixture::new(), |fixture, name| fixture.with(name, "secret"));
    fixture.run("ln -s ../outside out; ln -s .ssh keys; ln -s data own; ln -s ../outside/a file");
    let (files, outside) = (fixture.files(), fixture.path("../outside"));
    for folder in ["../outside", outside.to_str().unwrap(), "out", "keys", "own", ".ssh", "data", "out/../outside"] {
        for path in [format!("{folder}/a"), format!("{folder}/new/b")] {
            let errors = [
                files.read(&path, true, None, None).err(),
                files.edit(&path, 1, 1, "x", &[]).err(),
                files.write(&path, "x", &[]).err(),
                files.delete(&path).err(),
                files.list(Some(&path)).err(),
                files.search("secret", Some(&path)).err(),
            ];
            assert!(errors.iter().all(|error| *error == Some(Error::OutOfReach((&path).into()))), "{errors:?}");
        }
    }
    assert_eq!(files.bytes("file", 9), Err(Error::OutOfReach("file".into())));
    assert!(files.search("secret", None).unwrap().starts_with("No match"));
}

#[cfg(unix)]
#[test]
fn only_regular_files_are_opened() {
    let fixture = Fixture::new().with("sub/a", "text");
    fixture.run(r#"mkfifo pipe .gitignore; ln -s ../new broken; ln -s loop loop; ln -s "$PWD/sub/a" inside"#);
    let files = fixture.files();
    for name in ["pipe", "broken", "loop"] {
        assert_eq!(files.bytes(name, 9), Err(Error::Special(fixture.path(name))));
        assert_eq!(files.write(name, "x", &[]), Err(Error::Special(fixture.path(name))));
    }
    assert_eq!(files.write("broken/a", "x", &[]), Err(Error::NotFolder(fixture.path("broken"))));
    assert_eq!(files.bytes("sub", 9), Err(Error::IsFolder(fixture.path("sub"))));
    assert_eq!(files.bytes("inside", 9), Ok((fixture.path("sub/a"), b"text".into())));
    assert_eq!(files.search("text", None).unwrap(), "sub/a:1: text");
}
