use std::fs::{self, File};
use std::time::Duration;

use tempfile::TempDir;

use super::*;

/// Each file has one byte, and is newer than the one before.
fn folder(files: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (age, file) in (1..).zip(files) {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let file = File::create(path).unwrap();
        file.set_len(1).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(age * 60)).unwrap();
    }
    folder
}

/// Expects `id bytes` or `id bytes projector` for each model.
#[track_caller]
fn check(files: &[&str], expected: &[&str]) {
    let describe = |model: LocalModel| match model.mmproj {
        Some(mmproj) => format!("{} {} {}", model.id, model.bytes, mmproj.file_name().unwrap().display()),
        None => format!("{} {}", model.id, model.bytes),
    };
    assert_eq!(Vec::from_iter(scan(&[folder(files).path().into()]).into_iter().map(describe)), expected);
}

#[test]
fn only_whole_models_are_listed() {
    check(&["b.gguf", "deep/er/A.GGUF", "c.gguf.part", "notes.txt", ".trash/d.gguf", "imatrix.gguf"], &["A 1", "b 1"]);
    check(&["m-00001-of-00002.gguf", "m-00002-of-00002.gguf"], &["m 2"]);
    check(&["m-00001-of-00002.gguf", "n-00002-of-00002.gguf"], &[]);
    check(&["best-1-of-2.gguf"], &["best-1-of-2 1"]);
}

#[test]
fn a_projector_goes_to_the_model_that_it_is_for() {
    check(&["a-Q8_0.gguf", "mmproj-F32.gguf", "mmproj-F16.gguf"], &["a-Q8_0 2 mmproj-F16.gguf"]);
    check(
        &["a-Q8_0.gguf", "a-UD-Q4_K_XL.gguf", "mmproj-model-f16.gguf"],
        &["a-Q8_0 2 mmproj-model-f16.gguf", "a-UD-Q4_K_XL 2 mmproj-model-f16.gguf"],
    );
    check(
        &["a-4b-it.Q4_0.gguf", "a-12b-it.Q4_0.gguf", "mmproj-a-4b-f16.gguf"],
        &["a-12b-it.Q4_0 1", "a-4b-it.Q4_0 2 mmproj-a-4b-f16.gguf"],
    );
    check(&["a.gguf", "b.gguf", "b-mmproj.gguf"], &["a 1", "b 2 b-mmproj.gguf"]);
    check(&["a.gguf", "b.gguf", "mmproj-f16.gguf"], &["a 1", "b 1"]);
    check(&["a.gguf", "mmproj-other.gguf", "elsewhere/mmproj-a.gguf"], &["a 1"]);
}

#[test]
fn a_new_file_of_the_same_name_renames_no_model() {
    let folder = folder(&["z/model.gguf", "y/model.gguf"]);
    let before = scan(&[folder.path().into()]);
    assert_eq!((before[0].id.as_str(), &before[0].path), ("model", &folder.path().join("z/model.gguf")));

    fs::write(folder.path().join("model.gguf"), "").unwrap();
    let after = scan(&[folder.path().into()]);
    assert!(before.iter().all(|model| after.contains(model)));
    assert_eq!(HashSet::<&String>::from_iter(after.iter().map(|model| &model.id)).len(), 3);
}

#[test]
fn folders_may_overlap_or_be_missing() {
    let folder = folder(&["inner/a.gguf"]);
    assert_eq!(scan(&["", "inner", "missing"].map(|name| folder.path().join(name))).len(), 1);
}
