//! Real commands in each sandbox that the machine has, against a home folder, files and listeners made here.

mod confinement;
mod running;
mod toolchains;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::host::Host;
use super::{Confinement, End, Finished, Launch, MAX_TEMP_BYTES, PrivateFolder, Sandbox, run_on};
use crate::base::home::Home;
use crate::base::path::Real;
use crate::feature::copies::{Copies, Terms};
use crate::host::scope::{Access, Landmarks, Scope, SharedFolder};
use crate::store::Store;

/// In every file and variable that a command must not get to see.
const SECRET: &str = "PRIVATE-7421";

struct World {
    _folder: tempfile::TempDir,
    root: PathBuf,
    host: Host,
    scope: Scope,
    confinement: Confinement,
}

/// A fresh world for each sandbox. Commands start in `home/My Notes`, which is shared and writable.
fn sandboxed(network: bool) -> impl Iterator<Item = World> {
    let is_available = |sandbox: &Sandbox| {
        // The test harness would swallow `eprintln!`.
        sandbox.is_available() || writeln!(std::io::stderr(), "skipped: this machine lacks {sandbox:?}").is_err()
    };
    let sandboxes = [Sandbox::Bubblewrap, Sandbox::Landlock].into_iter().filter(is_available);
    sandboxes.map(move |sandbox| World::new(Confinement::Sandboxed { sandbox, network }))
}

fn sandboxed_and_not() -> impl Iterator<Item = World> {
    sandboxed(false).chain([World::new(Confinement::Unconfined)])
}

impl World {
    fn new(confinement: Confinement) -> Self {
        println!("{confinement:?}");
        // Not in /tmp, which Bubblewrap replaces whatever the policy says.
        let folder = tempfile::tempdir_in("/var/tmp").unwrap();
        let root = folder.path().real().unwrap();
        let host =
            Host { home: Some(root.join("home")), path: "/usr/local/bin:/usr/bin:/bin".into(), ..Host::default() };
        let mut world = Self { _folder: folder, root, host, scope: Scope::default(), confinement };
        world.share("home/My Notes", Access::Writable);
        world.scope.working = Some(world.path("home/My Notes"));
        world
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    fn share(&mut self, name: &str, access: Access) {
        fs::create_dir_all(self.path(name)).unwrap();
        self.scope.folders.push(SharedFolder { path: self.path(name), access });
    }

    /// The file can be run too.
    fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // By another process: a file that a sibling test's fork has open for writing cannot be run.
        let mut write = std::process::Command::new("sh");
        assert!(
            write
                .args(["-c", r#"printf %s "$0" > "$1" && chmod 755 "$1""#, text])
                .arg(path)
                .status()
                .unwrap()
                .success()
        );
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    fn is_in(&self, wanted: Sandbox) -> bool {
        matches!(self.confinement, Confinement::Sandboxed { sandbox, .. } if sandbox == wanted)
    }

    /// `ROOT` in the command stands for the world's folder.
    fn launch(&self, command: &str) -> Launch {
        Launch {
            command: command.replace("ROOT", self.root.to_str().unwrap()),
            scope: self.scope.clone(),
            landmarks: self.landmarks(),
            locked: Vec::new(),
            private: PathBuf::new(),
            temp_bytes: MAX_TEMP_BYTES,
            confinement: self.confinement,
            timeout: Duration::from_secs(120),
            secret_variables: vec!["MY_KEY".into()],
        }
    }

    async fn start(&self, launch: Launch, on_output: impl FnMut(String) + Send, stop: CancellationToken) -> Finished {
        self.try_start(launch, on_output, stop).await.unwrap()
    }

    async fn try_start(
        &self,
        launch: Launch,
        on_output: impl FnMut(String) + Send,
        stop: CancellationToken,
    ) -> Result<Finished, super::Error> {
        let (host, private) = (self.host.clone(), PrivateFolder::create().unwrap());
        run_on(|| host, Launch { private: private.path().into(), ..launch }, on_output, stop).await
    }

    fn landmarks(&self) -> Landmarks {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let (versions, progress) = (Store::open(&home).unwrap().versions(), |_| std::ops::ControlFlow::Continue(()));
        let terms = Terms { versions: &versions, budget: 0, is_alone: &|| true, progress: &progress };
        Copies::new(home.copies()).update(&self.scope, &terms).unwrap().landmarks
    }

    async fn run(&self, command: &str) -> Finished {
        self.start(self.launch(command), drop, CancellationToken::new()).await
    }

    async fn allows(&self, command: &str) -> String {
        let finished = self.run(command).await;
        assert_eq!(finished.end, End::Exited(0), "{command}: {}", finished.output);
        finished.output
    }

    async fn refuses(&self, command: &str) {
        let Finished { output, .. } = self.run(&format!("({command}) || echo refused")).await;
        assert!(output.ends_with("refused\n") && !output.contains(SECRET), "{command}: {output}");
    }
}
