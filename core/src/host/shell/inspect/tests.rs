use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Intent, inspect_at};
use crate::base::path::Real;
use crate::host::scope::{Access, Scope, SharedFolder};

/// A home folder with `diary.txt` and the shared folder `my [notes]`.
struct Fixture {
    _root: tempfile::TempDir,
    home: PathBuf,
    shared: PathBuf,
}

impl Fixture {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().real().unwrap().join("home");
        let shared = home.join("my [notes]");
        fs::create_dir_all(shared.join("src")).unwrap();
        for name in ["a.txt", "b c.txt", ".env", "src/m.rs", "../diary.txt"] {
            fs::write(shared.join(name), "old\n").unwrap();
        }
        fs::write(shared.join("pic.png"), b"\x89PNG\0\0").unwrap();
        std::os::unix::fs::symlink(&home, shared.join("out")).unwrap();
        std::os::unix::fs::symlink(shared.join("a.txt"), home.join("in")).unwrap();
        Self { _root: root, home, shared }
    }

    fn inspect(&self, command: &str) -> Intent {
        let folders = vec![SharedFolder { path: self.shared.clone(), access: Access::Writable }];
        inspect_at(
            command,
            &Scope { folders, hidden: Vec::new(), working: Some(self.shared.clone()) },
            Some(&self.home),
        )
    }
}

fn check(commands: &[&str], edits: &[&str], deletes: &[&str]) {
    let fixture = Fixture::new();
    let expected = Intent {
        edits: edits.iter().map(|name| fixture.shared.join(name)).collect(),
        deletes: deletes.iter().map(|name| name.replace("HOME", fixture.home.to_str().unwrap())).collect(),
    };
    let results = commands.iter().map(|command| (command, fixture.inspect(command)));
    let wrong: Vec<_> = results.filter(|(_, intent)| *intent != expected).map(|wrong| format!("{wrong:?}")).collect();
    assert!(wrong.is_empty(), "expected {expected:?}, but:\n{}", wrong.join("\n"));
}

#[test]
fn programs_that_rewrite_a_file() {
    let commands = [
        "sed -i s/old/new/ a.txt",
        "sed -Ei.bak -e s/a/b/ a.txt",
        "sed -i '' 's/a/b/' a.txt",
        "/bin/sed s/a/b/ a.txt --in-place=.bak",
        "sed -i -f src/m.rs a.txt",
        "perl -pi -e s/old/new/ a.txt",
        "perl -0777 -i.bak -pe 's/a/b/' a.txt",
        "awk -i inplace '{print}' a.txt",
        "echo new | tee -a a.txt new.txt",
        "sort a.txt | sponge a.txt",
        "dd if=src/m.rs of=a.txt",
        "truncate -s 0 -r src/m.rs a.txt",
        "echo > a.txt",
        "echo >>a.txt",
        "make 2> a.txt",
        "make &> a.txt",
        "echo >| a.txt",
        "> a.txt",
        ">a.txt echo",
    ];
    check(&commands, &["a.txt"], &[]);
}

#[test]
fn edits_are_found_wherever_they_stand() {
    let commands = [
        "true && echo new > ./a.txt",
        "cd src && echo > ../a.txt",
        "(cd src); echo > a.txt",
        "cd src | true; echo > a.txt",
        "{ cd src; echo; } > a.txt",
        "if true; then sed -i s/a/b/ a.txt; fi",
        "echo $(echo > a.txt)",
        "echo \"${x:-$(echo > a.txt)}\"",
        "echo | tee >(cat > a.txt)",
        "sh -c 'echo > a.txt'",
        "bash -euo pipefail -c \"cd src\nsed -i s/a/$b/ ../a.txt\"",
        "eval 'echo > a.txt'",
        "env -u X A=1 timeout 5 nice -n 1 sed -i s/a/b/ a.txt",
        "env -C src tee ../a.txt",
        "sed -i 2>/dev/null s/a/b/ a.txt",
        "cat > a.txt <<EOF\nx\nEOF",
        "cat <<EOF > a.txt\nx\nEOF",
        "cat <<'EOF' | tee a.txt\nx\nEOF",
        "bash <<'EOF'\necho > a.txt\nEOF",
        "echo a.txt | xargs sed -i s/a/b/",
        "ls a.* | xargs -I% sh -c 'echo > %'",
        "find . -name 'a.*' -exec sed -i s/a/b/ {} +",
        "find . -type f -iname 'A*' -size -9k -print0 | xargs -0 perl -pi -e 1",
        "find . -name a.txt -exec sh -c 'echo > \"$1\"' _ {} \\;",
        "find . -name a.txt | while read -r f; do echo > \"$f\"; done",
        "f=a; echo > \"$PWD/${f}\".t'x't",
        "echo > ~/in",
        "echo > \"$HOME/my [notes]/a.txt\"",
    ];
    check(&commands, &["a.txt"], &[]);
}

#[test]
fn words_stand_for_several_files() {
    let commands = [
        "sed -i s/a/b/ *",
        "sed -i s/a/b/ a.txt b\\ c.txt",
        "tee {a,'b c',new}.txt",
        "for f in *.txt; do echo > \"$f\"; done",
        "files=(a.txt 'b c.txt'); tee \"${files[@]}\"",
        "grep -l old *.txt | xargs sed -i s/a/b/",
    ];
    check(&commands, &["a.txt", "b c.txt"], &[]);
    check(&["sed -i s/a/b/ $(grep -rl old src)", "tee */*.rs"], &["src/m.rs"], &[]);
}

#[test]
fn harmless_commands_pass() {
    let commands = [
        "sed s/old/new/ a.txt > b.txt; grep -c '>' a.txt 2>/dev/null; cat b.txt",
        "sed -n -e '/-i/p' a.txt",
        "perl -Mstrict -ne print a.txt",
        "perl script.pl -i a.txt src/m.rs",
        "echo 'rm a.txt > a.txt' # rm a.txt",
        "cat <<'EOF' > new.sh\nrm a.txt\necho $(rm a.txt) > a.txt\nEOF",
        "tee new.txt < a.txt >&2",
        "[[ b > a.txt ]]",
        "echo > pic.png",
        "echo > ../diary.txt; echo > out/diary.txt",
        "cd src; echo > a.txt",
        "mkdir new && cd new && echo > a.txt && rm a.txt",
        "for f in *.txt; do sort \"$f\" > \"$f.sorted\"; done",
        "rm -rf $TMPDIR/x \"${TMPDIR:-/tmp}\"/* \"$TMPDIR/$name\"",
        "cd \"$TMPDIR\" && rm -f a.txt * && git clean -f",
        "d=$(mktemp -d); trap 'rm -rf \"$d\"' EXIT; find $d -delete",
        "rm ~/diary.txt ~/in out/diary.txt",
        "rm -f missing *.o ''",
        "find . -name '*.o' -delete; find . -name '*.o' | xargs rm",
        "git clean -nd; git rm --cached a.txt; command -v rm a.txt",
        "",
    ];
    check(&commands, &[], &[]);
}

#[test]
fn deletions_are_named() {
    let commands = [
        "rm a.txt",
        "\\rm -rf -- ./a.txt missing",
        "unlink a.txt",
        "shred -n 3 -u a.txt",
        "cd src && sudo rm ../a.*",
        "git -C src rm -f ../a.txt",
        "find . -name 'a*' -delete",
        "find . -type f ! -name '*c*' -path './a*' -exec rm {} \\;",
        "echo a.txt | xargs rm",
        "echo 'rm a.txt' | sh",
        "cat <<EOF && rm a.txt\nx\nEOF",
        "cat <<EOF\n$(rm a.txt)\nEOF",
        "clean() { rm a.txt; }; clean",
    ];
    check(&commands, &[], &["a.txt"]);
    check(&["rmdir src", "rm -r src/"], &[], &["src"]);
    check(&["rm .*"], &[], &[".env"]);
    check(&["rm out"], &[], &["out"]);
    check(&["rm -r ~", "rm -r out/"], &[], &["HOME"]);
    check(&["mv a.txt gone; rm gone"], &[], &["gone"]);
}

#[test]
fn what_cannot_be_resolved_counts_as_its_text() {
    for (command, named) in [
        ("rm \"$target\"", "\"$target\""),
        ("rm $(cat list)", "$(cat list)"),
        ("rm $TMPDIR/../$x", "$TMPDIR/../$x"),
        ("cd $somewhere; rm a.txt", "a.txt"),
        ("cd missing; rm a.txt", "a.txt"),
        ("xargs rm < list", "< list"),
        ("git ls-files | xargs rm", "git ls-files"),
        ("find . -delete -name x", "find . -delete -name x"),
        ("git clean -fdx", "git clean -fdx"),
        ("git rm '*.rs'", "git rm '*.rs'"),
        ("find . -mtime +3 -delete", "find . -mtime +3 -delete"),
        ("find . -name x -o -name a.txt -delete", "find . -name x -o -name a.txt -delete"),
    ] {
        check(&[command], &[], &[named]);
    }
}

#[test]
fn a_command_past_the_limits_needs_a_yes() {
    let fixture = Fixture::new();
    for command in [
        "x".repeat(200_000),
        format!("{}true{}", "( ".repeat(2000), " )".repeat(2000)),
        format!("echo {}true{}", "\"$(echo ".repeat(500), ")\"".repeat(500)),
        "env ".repeat(1000),
        "a='eval \"$a\"'; eval \"$a\"".into(),
        format!("a=x; {} rm $a", "a=$a$a; ".repeat(40)),
        format!("rm {}", "{a,b}".repeat(40)),
        format!("echo x{}", " | (cat; cat)".repeat(40)),
        format!("a=x; {} b=({})", "a=$a$a; ".repeat(17), "$a ".repeat(30_000)),
        format!("a=x/; {} mkdir $a", "a=$a$a; ".repeat(17)),
        format!("echo x{}", " | xargs -I% echo % % % % % % % %".repeat(20)),
    ] {
        assert!(!fixture.inspect(&command).deletes.is_empty(), "{command:.40}");
    }
}

#[test]
fn a_glob_that_multiplies_is_given_up() {
    let fixture = Fixture::new();
    fs::create_dir(fixture.shared.join("spare")).unwrap();
    assert!(!fixture.inspect(&format!("ls {}none", "s*/../".repeat(40))).deletes.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn broken_syntax_never_leads_outside(words in prop::collection::vec(prop::sample::select(
        r#"rm sed -i -é tee find -exec xargs -I sh -c cd a.txt ~/diary.txt {} { , } ( ) $( ` ' " \ ; | && > <<E $x ä ["#
            .split(' ').chain([" "; 12]).chain(["\n"]).collect::<Vec<_>>()
    ), 0..24)) {
        let fixture = Fixture::new();
        prop_assert!(fixture.inspect(&words.concat()).edits.iter().all(|path| path.starts_with(&fixture.shared)));
    }
}
