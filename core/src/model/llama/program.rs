//! Finding llama-server, and installing llama.cpp's official build where there is none.

#[cfg(test)]
mod tests;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use url::Url;
use walkdir::WalkDir;

use super::{Error, expand_home};
use crate::base::download::{self, Checksum, Download, Job, Progress, Source, Stage};
use crate::base::file;
use crate::base::home::Home;

const PROGRAM: &str = "llama-server";
const RELEASES: &str = "https://github.com/ggml-org/llama.cpp/releases/download";

/// The build that llama.cpp released as v0.3.0. With the checksums fixed here, a changed file is refused.
const BUILD: &str = "b10621";
const ARCHIVES: [Archive; 6] = [
    Archive {
        platform: ("linux", "x86_64"),
        ending: "ubuntu-x64.tar.gz",
        bytes: 16_291_771,
        sha256: "91d7b03ddae498a39f28fdb85d84d2b4a0fd3838d10b4f897e0ef8975bb9b583",
    },
    Archive {
        platform: ("linux", "aarch64"),
        ending: "ubuntu-arm64.tar.gz",
        bytes: 13_043_001,
        sha256: "95940151be63492f70f659da420b268244cc83a6ee70e310d2600ccdb7ea4deb",
    },
    Archive {
        platform: ("macos", "x86_64"),
        ending: "macos-x64.tar.gz",
        bytes: 11_034_240,
        sha256: "33c44e036e0e223f71a29fc74a0ab3e130ca9eadeb032ecc1c7af25985b8b91b",
    },
    Archive {
        platform: ("macos", "aarch64"),
        ending: "macos-arm64.tar.gz",
        bytes: 10_954_823,
        sha256: "429c8270608600188035e5e92f7d78dffb7900904fe7dd7e6a84f48068cd13cf",
    },
    Archive {
        platform: ("windows", "x86_64"),
        ending: "win-cpu-x64.zip",
        bytes: 18_068_018,
        sha256: "0e8b65e650e369f70f8307d890508886f171ef4fb00facccddd4a1b7ffdaca51",
    },
    Archive {
        platform: ("windows", "aarch64"),
        ending: "win-cpu-arm64.zip",
        bytes: 11_846_656,
        sha256: "c072e8bb057751587243c1e0ed28d82e23c7e0544a426e0d476f1e77792bf3ce",
    },
];

struct Archive {
    platform: (&'static str, &'static str),
    ending: &'static str,
    bytes: u64,
    sha256: &'static str,
}

/// The configured program, else the one beside Waggle, on `PATH`, or from [`install`]. Blocks.
///
/// A configured program that is missing is still the answer: starting it then names the mistake.
pub fn locate(home: &Home, configured: Option<&Path>) -> Option<PathBuf> {
    if let Some(configured) = configured.filter(|path| !path.as_os_str().is_empty()).map(expand_home) {
        return Some(which::which(&configured).unwrap_or(configured));
    }
    let beside_waggle = || which::which(std::env::current_exe().ok()?.with_file_name(PROGRAM)).ok();
    beside_waggle().or_else(|| file::find_program(PROGRAM)).or_else(|| find_in(&home.llama().join(BUILD)))
}

/// Downloads llama.cpp for this platform, unless that is done already, and returns its llama-server.
pub async fn install(home: &Home, progress: impl Fn(Progress) + Send + 'static) -> Result<PathBuf, Error> {
    let no_release = || Error::NoRelease { platform: format!("{OS} {ARCH}") };
    let archive = ARCHIVES.iter().find(|archive| archive.platform == (OS, ARCH)).ok_or_else(no_release)?;
    let name = format!("llama-{BUILD}-bin-{}", archive.ending);
    let download = Download {
        url: Url::parse(&format!("{RELEASES}/{BUILD}/{name}")).map_err(|_| no_release())?,
        path: home.llama().join(name),
        bytes: archive.bytes,
        checksum: Checksum::Sha256(archive.sha256.into()),
    };
    let folder = home.llama();
    Job::run(progress, move |job| install_in(&folder, &download, job)).await
}

fn install_in(folder: &Path, archive: &Download, job: &mut Job) -> Result<PathBuf, Error> {
    let at = download::Error::at;
    file::create_private_folder(folder).map_err(at(folder))?;
    let _claim = job.claim(folder)?;
    let installed = folder.join(BUILD);
    if let Some(program) = find_in(&installed) {
        return Ok(program);
    }
    download::fetch(job, &Source::new(&archive.url, None)?, std::slice::from_ref(archive))?;

    job.report(Stage::Unpacking, 0, archive.bytes)?;
    let unpacked = tempfile::tempdir_in(folder).map_err(at(folder))?;
    unpack(&archive.path, unpacked.path()).map_err(at(&archive.path))?;
    job.report(Stage::Unpacking, archive.bytes, archive.bytes)?;

    // What is left of an earlier installation has lost its program.
    if installed.exists() {
        fs::remove_dir_all(&installed).map_err(at(&installed))?;
    }
    fs::rename(unpacked.path(), &installed).map_err(at(&installed))?;
    fs::remove_file(&archive.path).map_err(at(&archive.path))?;
    find_in(&installed).ok_or(Error::NotInstalled)
}

/// Both libraries write nothing outside `folder`, whatever paths and links the archive holds.
fn unpack(archive: &Path, folder: &Path) -> io::Result<()> {
    let file = File::open(archive)?;
    if archive.extension().is_some_and(|ending| ending == "zip") {
        Ok(zip::ZipArchive::new(file)?.extract(folder)?)
    } else {
        tar::Archive::new(flate2::read::GzDecoder::new(file)).unpack(folder)
    }
}

fn find_in(folder: &Path) -> Option<PathBuf> {
    let name = format!("{PROGRAM}{EXE_SUFFIX}");
    let mut entries = WalkDir::new(folder).into_iter().flatten();
    entries.find(|entry| entry.file_type().is_file() && entry.file_name() == &*name).map(walkdir::DirEntry::into_path)
}
