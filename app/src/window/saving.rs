//! Saving with one click.

use waggle_core::file;

use crate::i18n::t;
use crate::words;

/// Into the user's downloads. Either way it returns what to tell them. Blocks.
pub(crate) fn download(name: &str, ending: &str, bytes: &[u8]) -> Result<String, String> {
    match file::download(name, ending, bytes) {
        Ok(path) => Ok(t!("exported", path = path.display().to_string())),
        Err(error) => Err(words::file_error(name.as_ref(), &error.to_string())),
    }
}
