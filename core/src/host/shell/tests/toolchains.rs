use super::*;

#[tokio::test]
async fn of_the_home_folder_only_toolchains_can_be_read() {
    for mut world in sandboxed(false) {
        for program in ["bin/one", ".cargo/bin/two", ".local/bin/three", "../disk/kit/bin/four"] {
            world.write(&format!("home/{program}"), "#!/bin/sh\n");
        }
        std::os::unix::fs::symlink(world.path("disk/kit"), world.path("home/kit")).unwrap();
        let readable = ["home/.rustup/settings.toml", "home/.local/lib/module.py", "home/kit/lib/part"];
        let closed = ["diary", "share/diary", ".cargo/credentials.toml", ".local/share/keyrings/login", "kit/.env"];
        readable.iter().for_each(|name| world.write(name, "text"));
        closed.iter().for_each(|name| world.write(&format!("home/{name}"), SECRET));
        let folders = ["", "bin", ".cargo/bin", ".local/bin", "kit/bin"].map(|name| world.path("home").join(name));
        world.host.path =
            std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&world.host.path))).unwrap();

        world.allows("one && two && three && four && cat ~/.local/lib/module.py && mkdir -p ~/.cache/tool").await;
        for name in readable {
            world.allows(&format!("cat ROOT/{name}")).await;
            world.refuses(&format!("echo >> ROOT/{name}")).await;
        }
        for name in closed {
            world.refuses(&format!("cat ROOT/home/{name}")).await;
        }
    }
}

#[tokio::test]
#[ignore = "needs this machine's own cargo, npm, pytest and git"]
async fn real_projects_can_be_tested() {
    for mut world in sandboxed(false) {
        world.host = Host::current();
        for (name, text) in [
            ("Cargo.toml", "[package]\nname = 'p'\nedition = '2021'\n[dependencies]\nhex = '0.4'"),
            ("src/lib.rs", "#[test] fn works() { assert_eq!(hex::encode([1]), \"01\") }"),
            ("package.json", r#"{"scripts": {"test": "node --test"}}"#),
            ("a.test.js", "require('node:test')('works', () => {})"),
            ("test_a.py", "def test_works(tmp_path):\n    (tmp_path / 'a').write_text('a')"),
        ] {
            world.write(&format!("home/My Notes/{name}"), text);
        }
        for (command, sign) in [
            ("cargo test --offline", "1 passed"),
            ("cargo test -v", "Fresh hex"),
            ("npm test", "pass 1"),
            ("pytest", "1 passed"),
            ("git init && git status", "Untracked"),
            ("git add src && git -c user.name=A -c user.email=a@example.org commit -m Start", "1 file changed"),
        ] {
            let output = world.allows(command).await;
            assert!(output.contains(sign), "{command}: {output}");
        }
    }
}
