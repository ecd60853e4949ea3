use std::net::TcpListener;
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use super::*;

#[tokio::test]
async fn only_shared_folders_and_the_temp_folder_are_open() {
    for mut world in sandboxed(false) {
        world.share("library", Access::ReadOnly);
        world.write("library/book", "text");
        world.write("home/diary", SECRET);
        world.write("elsewhere/file", SECRET);
        world.allows("mkdir a && echo x > a/new && mv a/new $TMPDIR && mv $TMPDIR/new ~/My\\ Notes/ && grep text ROOT/library/book").await;
        assert_eq!(world.read("home/My Notes/new").unwrap(), "x\n");
        for command in [
            "cat ROOT/home/diary",
            "cat ~/diary",
            "cat ROOT/elsewhere/file",
            "ln -s ../diary link; cat link",
            "ln ../diary hard",
            "touch ROOT/home/new",
            "echo >> ROOT/library/book",
            "rm ROOT/library/book",
        ] {
            world.refuses(command).await;
        }
    }
}

#[tokio::test]
async fn protected_paths_hold_inside_a_shared_folder() {
    for mut world in sandboxed(false) {
        world.share("home", Access::Writable);
        world.share("home/archive", Access::ReadOnly);
        world.share("home/archive/inbox", Access::Writable);
        world.scope.hidden.push(world.path("home/.config/waggle"));
        let secrets = ["home/.config/waggle/keys.json", "home/.ssh/id", "home/backup/old/.ssh/id"];
        for secret in secrets {
            world.write(secret, SECRET);
        }
        world.write("home/.config/other", "text");
        std::os::unix::fs::symlink(".ssh", world.path("home/link")).unwrap();
        world.allows("touch new ~/archive/inbox/new && echo more >> ~/.config/other && ls ~").await;
        for secret in secrets {
            world.refuses(&format!("cat ROOT/{secret}")).await;
            world.refuses(&format!("touch ROOT/{secret}.new")).await;
        }
        for command in ["cat ~/link/id", "touch ~/archive/new", "mv ~/.config ~/moved", "mv ~/.ssh ~/moved"] {
            world.refuses(command).await;
        }
        assert!(secrets.iter().all(|secret| world.read(secret).unwrap() == SECRET));
    }
}

#[tokio::test]
async fn no_variable_or_open_file_comes_along() {
    for mut world in sandboxed(true) {
        let variables =
            [("SOME_TOKEN", SECRET), ("https_proxy", &format!("http://me:{SECRET}@proxy")), ("LC_TIME", "C")];
        world.host.variables.extend(variables.map(|(name, value)| (name.into(), value.into())));
        let output = world.allows("env").await;
        assert!(output.contains("LC_TIME=C") && !output.contains(SECRET), "{output}");

        world.write("store", SECRET);
        let store = fs::File::open(world.path("store")).unwrap();
        rustix::io::fcntl_setfd(&store, rustix::io::FdFlags::empty()).unwrap();
        world.refuses(&format!("cat <&{}", store.as_raw_fd())).await;
    }
}

#[tokio::test]
async fn the_network_needs_a_grant_and_other_programs_sockets_stay_closed() {
    for network in [false, true] {
        for world in sandboxed(network) {
            let server = TcpListener::bind("127.0.0.1:0").unwrap();
            let reach = format!("echo > /dev/tcp/127.0.0.1/{}", server.local_addr().unwrap().port());
            if network {
                drop(world.allows(&reach).await)
            } else {
                world.refuses(&reach).await
            }

            let name = world.root.to_str().unwrap();
            let _listeners = [
                UnixListener::bind(world.path("bus")).unwrap(),
                UnixListener::bind(world.path("home/My Notes/bus")).unwrap(),
                UnixListener::bind_addr(&SocketAddr::from_abstract_name(name).unwrap()).unwrap(),
            ];
            for address in ["ROOT/bus", "bus", "\\0ROOT"] {
                let connect = format!(
                    r#"perl -MSocket -e 'socket(S, AF_UNIX, SOCK_STREAM, 0) && connect(S, pack_sockaddr_un("{address}")) or exit 1'"#
                );
                world.refuses(&connect).await;
                let outside = Launch { confinement: Confinement::Unconfined, ..world.launch(&connect) };
                assert_eq!(world.start(outside, drop, CancellationToken::new()).await.end, End::Exited(0));
            }
        }
    }
}

#[tokio::test]
async fn the_temporary_folders_have_a_limit_and_none_is_memory() {
    for world in sandboxed(false) {
        let mut folders = vec!["~", "$TMPDIR"];
        folders.extend(["/tmp", "/dev/shm"].iter().filter(|_| world.is_in(Sandbox::Bubblewrap)));
        for folder in folders {
            let launch = Launch {
                temp_bytes: 1000,
                ..world.launch(&format!("head -c 2000 /dev/zero > {folder}/big; sleep 100"))
            };
            assert_eq!(world.start(launch, drop, CancellationToken::new()).await.end, End::TooMuchTemp, "{folder}");
        }
        world.refuses("echo > /dev/big").await;
    }
}

#[tokio::test]
async fn calls_that_lead_outside_are_refused() {
    // Without the filter, each of these would fail for its arguments, with another error.
    let calls: [(_, u64, u64); _] = [
        (libc::SYS_ptrace, libc::PTRACE_CONT as _, 0),
        (libc::SYS_io_uring_setup, 0, 0),
        (libc::SYS_ioctl, 999, libc::TIOCSTI as _),
    ];
    for world in sandboxed(true) {
        for (call, first, second) in calls {
            let error =
                world.allows(&format!("perl -e 'syscall({call}, {first}, {second}, 0, 0); print $! + 0'")).await;
            assert_eq!(error, libc::EPERM.to_string(), "call {call}");
        }
    }
}
