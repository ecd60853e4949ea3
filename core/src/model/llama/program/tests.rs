use std::io::Write;

use tempfile::TempDir;

use super::*;
use crate::base::download::mock::{Mock, Reply, sha256};

fn program_name() -> String {
    format!("{PROGRAM}{EXE_SUFFIX}")
}

/// Entries are a path and, for a link, its target. The paths are written unchecked.
fn tarball(entries: &[(&str, Option<&Path>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (path, target) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_mode(0o755);
        header.set_size(0);
        if let Some(target) = target {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name(target).unwrap();
        }
        header.set_cksum();
        tar.append(&header, io::empty()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn zipped(path: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"program").unwrap();
    zip.finish().unwrap().into_inner()
}

async fn install_from(home: &Home, name: &str, served: Vec<u8>, expected: &[u8]) -> Result<PathBuf, Error> {
    let archive = Download {
        url: Mock::start(move |request| Reply::file(request, &served)).url,
        path: home.llama().join(name),
        bytes: expected.len() as u64,
        checksum: Checksum::Sha256(sha256(expected)),
    };
    let folder = home.llama();
    Job::run(drop, move |job| install_in(&folder, BUILD, &archive, job)).await
}

#[tokio::test]
async fn both_kinds_of_archive_are_installed_once() {
    let nested = format!("llama/{}", program_name());
    for (name, archive) in [("a.tar.gz", tarball(&[(&nested, None)])), ("a.zip", zipped(&nested))] {
        let folder = TempDir::new().unwrap();
        let home = Home::at(folder.path());
        let program = Ok(home.llama().join(BUILD).join(&nested));
        assert_eq!(install_from(&home, name, archive.clone(), &archive).await, program);
        assert_eq!(install_from(&home, name, Vec::new(), &archive).await, program);
        assert!(!home.llama().join(name).exists());
    }
}

#[tokio::test]
async fn an_archive_with_another_checksum_is_not_unpacked() {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path());
    let outcome = install_from(&home, "a.zip", zipped(&program_name()), &zipped("the expected content")).await;
    assert!(matches!(outcome, Err(Error::Download(download::Error::Corrupt { .. }))));
    assert!(!home.llama().join(BUILD).exists());
}

#[tokio::test]
async fn an_archive_writes_nothing_outside_its_folder() {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path());
    for (name, archive) in [
        ("a.tar.gz", tarball(&[("../../escaped", None)])),
        ("b.tar.gz", tarball(&[("link", Some(folder.path())), ("link/escaped", None)])),
        ("c.zip", zipped("../../escaped")),
    ] {
        assert!(install_from(&home, name, archive.clone(), &archive).await.is_err());
        assert!(!folder.path().join("escaped").exists());
    }
}

#[test]
fn a_configured_program_is_not_replaced_by_another() {
    let folder = TempDir::new().unwrap();
    let mistyped = folder.path().join("lama-server");
    assert_eq!(locate(&Home::at(folder.path()), Some(&mistyped)), Some(mistyped));
}

#[cfg(unix)]
#[tokio::test]
async fn a_build_stays_only_if_it_starts_and_the_gpu_build_if_it_finds_a_gpu() {
    let archive = |home: &Home, name: &str, script: &str| {
        let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        zip.start_file(PROGRAM, zip::write::SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
        write!(zip, "#!/bin/sh\n{script}").unwrap();
        let served = zip.finish().unwrap().into_inner();
        let (bytes, checksum) = (served.len() as u64, Checksum::Sha256(sha256(&served)));
        Download {
            url: Mock::start(move |request| Reply::file(request, &served)).url,
            path: home.llama().join(name),
            bytes,
            checksum,
        }
    };
    let radeon = "echo 'Available devices:'; echo '  Vulkan0: Radeon (8176 MiB, 7000 MiB free)'";
    for (script, chosen) in [(radeon, VULKAN_FOLDER), ("echo '  (none)'", BUILD), ("exit 127", BUILD)] {
        let temporary = TempDir::new().unwrap();
        let home = Home::at(temporary.path());
        let (folder, for_gpu, for_cpu) =
            (home.llama(), archive(&home, "gpu.zip", script), archive(&home, "cpu.zip", ""));
        let installed = Job::run(drop, move |job| install_best(&folder, Some(&for_gpu), &for_cpu, job)).await;
        assert_eq!(installed, Ok(home.llama().join(chosen).join(PROGRAM)));
        assert_eq!(home.llama().join(VULKAN_FOLDER).exists(), chosen == VULKAN_FOLDER);
    }

    let temporary = TempDir::new().unwrap();
    let home = Home::at(temporary.path());
    let (folder, too_new) = (home.llama(), archive(&home, "cpu.zip", "echo 'GLIBC_2.38 not found' >&2; exit 1"));
    let refused = Job::run(drop, move |job| install_best(&folder, None, &too_new, job)).await;
    assert!(matches!(&refused, Err(Error::Unfit { cause }) if cause.contains("GLIBC_2.38")), "{refused:?}");
    assert!(!home.llama().join(BUILD).exists());
}
