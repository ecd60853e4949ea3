//! Finding llama-server, and installing llama.cpp's official build where there is none.

#[cfg(test)]
mod tests;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use url::Url;
use walkdir::WalkDir;

use super::{Device, Error, device, expand_home};
use crate::base::download::{self, Checksum, Download, Job, Progress, Source, Stage};
use crate::base::file;
use crate::base::home::Home;

const PROGRAM: &str = "llama-server";
const RELEASES: &str = "https://github.com/ggml-org/llama.cpp/releases/download";

/// The build that llama.cpp released as v0.3.0. With the checksums fixed here, a changed file is refused.
const BUILD: &str = "b10621";
const VULKAN_FOLDER: &str = "b10621-vulkan";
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

/// A Mac's only build uses its GPU anyway.
const VULKAN_ARCHIVES: [Archive; 3] = [
    Archive {
        platform: ("linux", "x86_64"),
        ending: "ubuntu-vulkan-x64.tar.gz",
        bytes: 32_914_916,
        sha256: "3db8e4411033ef4531072be43377e859bcdbf9640c7bb36f9656e538eabd0978",
    },
    Archive {
        platform: ("linux", "aarch64"),
        ending: "ubuntu-vulkan-arm64.tar.gz",
        bytes: 26_774_470,
        sha256: "1267a0e918c37be5ef568b37f9a5de377e47cbe1ea77d4d42e38a20dfff1b358",
    },
    Archive {
        platform: ("windows", "x86_64"),
        ending: "win-vulkan-x64.zip",
        bytes: 34_403_304,
        sha256: "2672d85bf87c8280d94dee01eb6a86280046878f70a07d786a93637fa9081163",
    },
];

struct Archive {
    platform: (&'static str, &'static str),
    ending: &'static str,
    bytes: u64,
    sha256: &'static str,
}

/// The configured program, else the GPU build from [`install`], else one for the CPU. Blocks.
///
/// A configured program that is missing is still the answer: starting it then names the mistake.
pub fn locate(home: &Home, configured: Option<&Path>) -> Option<PathBuf> {
    let own = named(configured).or_else(|| find_in(&home.llama().join(VULKAN_FOLDER)));
    own.or_else(|| locate_for_cpu(home, None))
}

/// The configured program, else the one beside Waggle, on `PATH`, or from [`install`]. Blocks.
pub(crate) fn locate_for_cpu(home: &Home, configured: Option<&Path>) -> Option<PathBuf> {
    let beside_waggle = || which::which(std::env::current_exe().ok()?.with_file_name(PROGRAM)).ok();
    let found = named(configured).or_else(beside_waggle).or_else(|| file::find_program(PROGRAM));
    found.or_else(|| find_in(&home.llama().join(BUILD)))
}

/// Whether [`install`] would try a build for the GPU. Blocks.
pub fn may_use_gpu() -> bool {
    download(&VULKAN_ARCHIVES, Path::new("")).is_some() && device::has_gpu()
}

/// Downloads llama.cpp for this machine, unless that is done already, and returns its llama-server.
pub async fn install(home: &Home, progress: impl Fn(Progress) + Send + 'static) -> Result<PathBuf, Error> {
    let folder = home.llama();
    let for_cpu = download(&ARCHIVES, &folder).ok_or_else(|| Error::NoRelease { platform: format!("{OS} {ARCH}") })?;
    Job::run(progress, move |job| {
        let for_gpu = if may_use_gpu() { download(&VULKAN_ARCHIVES, &folder) } else { None };
        install_best(&folder, for_gpu.as_ref(), &for_cpu, job)
    })
    .await
}

fn named(configured: Option<&Path>) -> Option<PathBuf> {
    let configured = expand_home(configured.filter(|path| !path.as_os_str().is_empty())?);
    Some(which::which(&configured).unwrap_or(configured))
}

fn download(archives: &[Archive], folder: &Path) -> Option<Download> {
    let archive = archives.iter().find(|archive| archive.platform == (OS, ARCH))?;
    let name = format!("llama-{BUILD}-bin-{}", archive.ending);
    Some(Download {
        url: Url::parse(&format!("{RELEASES}/{BUILD}/{name}")).ok()?,
        path: folder.join(name),
        bytes: archive.bytes,
        checksum: Checksum::Sha256(archive.sha256.into()),
    })
}

/// The build for the CPU is installed in any case, since a GPU's driver can fail later.
fn install_best(
    folder: &Path,
    for_gpu: Option<&Download>,
    for_cpu: &Download,
    job: &mut Job,
) -> Result<PathBuf, Error> {
    let cpu_program = install_in(folder, BUILD, for_cpu, job)?;
    if let Err(error) = device::list(&cpu_program) {
        // Else it would count as installed.
        fs::remove_dir_all(folder.join(BUILD)).map_err(download::Error::at(folder))?;
        return Err(error);
    }
    let Some(for_gpu) = for_gpu else { return Ok(cpu_program) };
    match install_in(folder, VULKAN_FOLDER, for_gpu, job) {
        Ok(program) if matches!(device(&program), Some(Device::Gpu { .. })) => return Ok(program),
        Ok(_) => {
            let useless = folder.join(VULKAN_FOLDER);
            fs::remove_dir_all(&useless).map_err(download::Error::at(&useless))?;
        }
        Err(error) => tracing::warn!("the build for the GPU could not be had: {error}"),
    }
    Ok(cpu_program)
}

fn install_in(folder: &Path, name: &str, archive: &Download, job: &mut Job) -> Result<PathBuf, Error> {
    let at = download::Error::at;
    file::create_private_folder(folder).map_err(at(folder))?;
    let _claim = job.claim(folder)?;
    let installed = folder.join(name);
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
