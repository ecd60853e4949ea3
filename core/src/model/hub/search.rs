//! Getting the models that search by meaning.

use std::path::Path;

use waggle_search::FILES;

use super::repository::Repository;
use super::{Error, Hub, Wanted};
use crate::base::download::Job;

/// Whether [`Hub::get_encoder`] has nothing left to do.
pub(crate) fn has_encoder(folder: &Path) -> bool {
    FILES.0.iter().all(|name| folder.join(name).is_file())
}

impl Hub {
    pub(crate) fn get_encoder(&self, wanted: &Wanted, folder: &Path, job: &mut Job) -> Result<(), Error> {
        let repository = Repository::open(self, wanted.repository(), job)?;
        let find = |name| repository.file(name).ok_or_else(|| Error::NotFound(format!("{}/{name}", repository.id)));
        let (needed, optional) = FILES;
        let needed = needed.into_iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let _claim = job.claim(folder)?;
        for file in optional.into_iter().filter_map(|name| repository.file(name)) {
            let below = folder.join(file.folder());
            let _claim = job.claim(&below)?;
            repository.fetch(&[file], &below, job)?;
        }
        repository.fetch(&needed, folder, job)
    }
}
