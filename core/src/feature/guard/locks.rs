//! Decides what a sandbox keeps read-only because it has no copy, and when the user is asked instead. No I/O.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::feature::copies::Uncopied;

/// Bubblewrap takes a tenth of a second for a hundred, and two seconds for a thousand.
const MAX_LOCKS: usize = 300;

/// For one command.
#[derive(Debug, Default)]
pub(crate) struct Locks {
    /// Without this, a lock also keeps files from being added and removed beside it.
    pub can_lock_files: bool,
    /// Files and folders that the command is known to be about to change.
    pub wanted: Vec<PathBuf>,
    /// What the user has said of whole shared folders in this chat.
    pub folders: HashMap<PathBuf, Answer>,
    unlocked: HashSet<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Answer {
    Allowed,
    Declined,
}

/// Whether commands may change files that Undo could not bring back.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Question<'a> {
    pub files: Vec<&'a Uncopied>,
    /// The answer holds for this shared folder and the rest of the chat, and not only for these files and this command.
    pub folder: Option<&'a Path>,
    /// The command has no point without a yes.
    pub is_needed: bool,
}

impl Locks {
    pub(crate) fn new(can_lock_files: bool, wanted: Vec<PathBuf>, folders: HashMap<PathBuf, Answer>) -> Self {
        Self { can_lock_files, wanted, folders, unlocked: HashSet::new() }
    }

    pub(crate) fn question<'a>(&self, uncopied: &'a [Uncopied]) -> Option<Question<'a>> {
        self.by_folder(uncopied).into_iter().find_map(|(folder, files)| {
            let is_wanted = |file: &&Uncopied| {
                self.wanted.iter().any(|wanted| file.path.starts_with(wanted) || wanted.starts_with(&file.path))
            };
            let wanted = Vec::from_iter(files.iter().copied().filter(is_wanted));
            let is_needed = !wanted.is_empty();
            if self.can_lock_files && files.len() <= MAX_LOCKS {
                is_needed.then_some(Question { files: wanted, folder: None, is_needed })
            } else {
                (is_needed || !self.folders.contains_key(folder)).then_some(Question {
                    files,
                    folder: Some(folder),
                    is_needed,
                })
            }
        })
    }

    pub(crate) fn note(&mut self, question: &Question<'_>, answer: Answer) {
        if let Some(folder) = question.folder {
            self.folders.insert(folder.into(), answer);
        } else if answer == Answer::Allowed {
            self.unlocked.extend(question.files.iter().map(|file| file.path.clone()));
        }
    }

    /// Where there are too many files, the folders that hold them.
    pub(crate) fn locked(&self, uncopied: &[Uncopied]) -> Vec<PathBuf> {
        let mut locked = Vec::new();
        for (folder, files) in self.by_folder(uncopied) {
            let mut paths = BTreeSet::from_iter(files.iter().map(|file| file.path.as_path()));
            while paths.len() > MAX_LOCKS {
                let deepest = paths.iter().map(|path| path.components().count()).max().unwrap_or_default();
                let levels = deepest.max(folder.components().count() + 1) - 1;
                paths = paths
                    .iter()
                    .filter_map(|path| path.ancestors().find(|it| it.components().count() <= levels))
                    .collect();
            }
            locked.extend(paths.into_iter().map(PathBuf::from));
        }
        locked
    }

    /// Without those that the user has given up.
    fn by_folder<'a>(&self, uncopied: &'a [Uncopied]) -> BTreeMap<&'a Path, Vec<&'a Uncopied>> {
        let mut folders: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
        for file in uncopied {
            if self.folders.get(&file.shared_folder) != Some(&Answer::Allowed) && !self.unlocked.contains(&file.path) {
                folders.entry(&file.shared_folder).or_default().push(file);
            }
        }
        folders
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uncopied(count: usize) -> Vec<Uncopied> {
        let file =
            |number| Uncopied { path: format!("/s/films/{number}.mp4").into(), shared_folder: "/s".into(), bytes: 1 };
        (0..count).map(file).collect()
    }

    #[test]
    fn single_files_are_locked_in_silence_until_a_command_wants_one() {
        let files = uncopied(2);
        assert_eq!(Locks::new(true, vec!["/s/notes".into()], HashMap::new()).question(&files), None);

        let mut locks = Locks::new(true, vec!["/s/films/1.mp4".into()], HashMap::new());
        let question = locks.question(&files).unwrap();
        assert_eq!(question, Question { files: vec![&files[1]], folder: None, is_needed: true });
        locks.note(&question, Answer::Allowed);
        assert_eq!((locks.question(&files), locks.locked(&files)), (None, vec![files[0].path.clone()]));
    }

    #[test]
    fn a_folder_whose_files_cannot_be_locked_singly_is_asked_about_once() {
        for (can_lock_files, count, locked) in [(false, 1, "/s/films/0.mp4"), (true, MAX_LOCKS + 1, "/s/films")] {
            for (answer, expected) in [(Answer::Allowed, vec![]), (Answer::Declined, vec![PathBuf::from(locked)])] {
                let (files, mut locks) = (uncopied(count), Locks::new(can_lock_files, Vec::new(), HashMap::new()));
                let question = locks.question(&files).unwrap();
                assert_eq!((question.folder, question.is_needed), (Some(Path::new("/s")), false));
                locks.note(&question, answer);
                assert_eq!((locks.question(&files), locks.locked(&files)), (None, expected));
            }
        }
    }
}
