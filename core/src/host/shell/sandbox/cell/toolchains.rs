//! Which of the user's files are compilers, interpreters and their libraries.
//!
//! The lists name parts where a whole folder would bring a key along, as `.cargo` would.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::base::path::Real;
use crate::host::shell::host::Host;

const IN_HOME: &str = "
    .cargo/bin .cargo/config .cargo/config.toml .rustup
    .nvm .fnm .volta .bun/bin .deno/bin .npm-global .local/share/fnm .local/share/pnpm .cache/node/corepack
    .pyenv .local/pipx .local/share/pipx .local/share/uv/python .local/share/uv/tools .local/share/virtualenvs
    .virtualenvs .cache/pypoetry/virtualenvs .conda/envs anaconda3 miniconda3 miniforge3 Library/Python
    go/bin sdk .sdkman .jdks .rbenv .rvm .gem/ruby .local/share/gem/ruby .ghcup .opam .juliaup
    .asdf .tool-versions .local/share/mise .nix-profile .local/bin .local/lib";
/// With the network, a command starts these afresh, since it could not add to the user's.
const DOWNLOADS: &str = ".cargo/registry .cargo/git go/pkg .m2/repository";
/// What a `bin` or `shims` folder on PATH needs from beside it.
const BESIDE_PROGRAMS: &str = "bin lib lib64 libexec include share version versions installs pyvenv.cfg Cellar opt";

/// Variables that say where a toolchain is, and the folder in the home folder that each stands for.
const LOCATIONS: [(&str, &str); 9] = [
    ("CARGO_HOME", ".cargo"),
    ("RUSTUP_HOME", ".rustup"),
    ("NVM_DIR", ".nvm"),
    ("VOLTA_HOME", ".volta"),
    ("PYENV_ROOT", ".pyenv"),
    ("GOPATH", "go"),
    ("SDKMAN_DIR", ".sdkman"),
    ("RBENV_ROOT", ".rbenv"),
    ("ASDF_DATA_DIR", ".asdf"),
];
/// Variables that name a toolchain with no usual place.
const INSTALLATIONS: [&str; 5] = ["JAVA_HOME", "GOROOT", "DOTNET_ROOT", "VIRTUAL_ENV", "CONDA_PREFIX"];

#[derive(Default)]
pub(crate) struct Toolchains {
    /// All exist. They may lead through links.
    pub paths: Vec<PathBuf>,
    /// Those that programs look for in the home folder: the path from there, and where it really is.
    pub in_home: Vec<(PathBuf, PathBuf)>,
    pub variables: Vec<(&'static str, PathBuf)>,
}

impl Toolchains {
    pub(crate) fn of(host: &Host, network: bool) -> Self {
        let mut found = Self::default();
        let (kept, afresh) = if network { ("", DOWNLOADS) } else { (DOWNLOADS, "") };
        for name in IN_HOME.split_whitespace().chain(kept.split_whitespace()) {
            found.in_home.extend(locate(host, name).map(|path| (name.into(), path)));
        }
        // Cargo builds everything anew when these paths differ from the last run's.
        for (variable, folder) in LOCATIONS {
            if !afresh.split_whitespace().any(|name| Path::new(name).starts_with(folder)) {
                found.variables.extend(locate(host, folder).map(|path| (variable, path)));
            }
        }
        for variable in INSTALLATIONS {
            found.variables.extend(named_by(host, variable).map(|path| (variable, path)));
            found.paths.extend(named_by(host, variable));
        }
        found.paths.extend(found.in_home.iter().map(|(_, path)| path.clone()));
        for folder in std::env::split_paths(&host.path) {
            found.paths.extend(beside(&folder, host));
            found.paths.push(folder);
        }
        found.paths.retain(|path| path.is_absolute() && path.exists());
        found
    }
}

/// Where `name`, usually in the home folder, is for this user.
pub(crate) fn locate(host: &Host, name: &str) -> Option<PathBuf> {
    let moved = LOCATIONS.iter().find_map(|(variable, folder)| {
        let rest = Path::new(name).strip_prefix(folder).ok()?;
        Some(named_by(host, variable)?.components().chain(rest.components()).collect())
    });
    moved.or_else(|| Some(host.home.as_ref()?.join(name))).filter(|path| path.exists())
}

fn named_by(host: &Host, variable: &str) -> Option<PathBuf> {
    host.variables.get(OsStr::new(variable)).map(PathBuf::from).filter(|path| path.is_absolute())
}

fn beside(programs: &Path, host: &Host) -> Vec<PathBuf> {
    // `~/share` and `~/.local/share` hold the user's data, not a toolchain's.
    let is_personal = |prefix: &Path| {
        let is_home = |home: &PathBuf| home.real().ok() == prefix.real().ok();
        prefix.ends_with(".local") || host.home.as_ref().is_some_and(is_home)
    };
    let prefix = programs.parent().filter(|_| programs.ends_with("bin") || programs.ends_with("shims"));
    let prefix = prefix.filter(|prefix| !is_personal(prefix));
    prefix.iter().flat_map(|prefix| BESIDE_PROGRAMS.split_whitespace().map(|name| prefix.join(name))).collect()
}
