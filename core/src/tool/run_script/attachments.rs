//! The chat's files, for a command.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::base::path;
use crate::chat::branch;
use crate::chat::media::{Image, ImageFormat};
use crate::host::shell::{ATTACHMENTS, Error};
use crate::tool::Context;

/// Of several with one name, the last.
pub(super) fn lay_out(private: &Path, context: &Context) -> Result<(), Error> {
    let archive = context.archive().map_err(Error::Start)?;
    let (mut stored, mut imported) = (BTreeMap::new(), Vec::new());
    for message in branch::messages(&archive) {
        stored.extend(message.images.iter().map(|image| (picture_name(image), image.blob)));
        for document in message.documents.iter().filter(|document| !document.is_unreadable()) {
            match &document.file {
                Some(file) => _ = stored.insert(file_name(&document.name), file.original),
                None => imported.push((file_name(&document.name), document.text.as_bytes())),
            }
        }
    }
    let blobs = context.blobs(&Vec::from_iter(stored.values().copied())).map_err(Error::Start)?;
    let stored = stored.into_iter().filter_map(|(name, digest)| Some((name, &blobs.get(digest)?[..])));
    let folder = private.join(ATTACHMENTS);
    let failed = |error: std::io::Error| Error::Start(format!("the attachments could not be copied: {error}"));
    fs::create_dir(&folder).map_err(failed)?;
    imported.into_iter().chain(stored).try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes).map_err(failed))
}

/// A picture is stored as it was sent, which may be in another format.
fn picture_name(image: &Image) -> String {
    let endings = if image.format == ImageFormat::Png { [".png"; 2] } else { [".jpg", ".jpeg"] };
    let fits = endings.iter().any(|ending| image.name.to_lowercase().ends_with(ending));
    file_name(&image.name) + if fits { "" } else { endings[0] }
}

/// A name may come from an import, and so be anything.
fn file_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_forbidden = |letter: char| letter.is_control() || (cfg!(windows) && path::NOT_IN_NAMES.contains(letter));
    match last[last.ceil_char_boundary(last.len().saturating_sub(200))..].replace(is_forbidden, "_") {
        name if name.trim_matches(['.', ' ']).is_empty() => "unnamed".into(),
        name if cfg!(windows) && path::is_reserved(&name) => format!("_{}", name.trim_end_matches(['.', ' '])),
        name => name,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_name_leads_out_of_the_folder() {
        let names = ["Größe 1.csv", "../../x", "C:\\a\\b.txt", "..", "", "a\0b"].map(super::file_name);
        assert_eq!(names, ["Größe 1.csv", "x", "b.txt", "unnamed", "unnamed", "a_b"]);
    }
}
