//! A file that an answer names, once the user has clicked it.
//!
//! A model may have written both the file and the link, so only kinds that run nothing go to another program.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use url::Url;

use super::artifact::Drawable;
use crate::host::files::Files;
use crate::host::scope::Scope;

const MAX_PICTURE_BYTES: u64 = 64 << 20;
const MAX_TEXT_BYTES: u64 = 2 << 20;
const PICTURES: [&str; 8] = ["png", "jpg", "jpeg", "webp", "gif", "bmp", "tif", "tiff"];
/// These formats hold no macros, or their programs ask before they run any.
const DOCUMENTS: [&str; 16] = [
    "pdf", "docx", "xlsx", "pptx", "odt", "ods", "odp", "epub", "mp3", "wav", "ogg", "flac", "m4a", "mp4", "webm",
    "mov",
];

#[derive(Debug, Clone, PartialEq)]
pub enum Named {
    Picture(Drawable),
    Text {
        name: String,
        /// The file's ending, in lower case.
        ending: String,
        text: String,
    },
    /// For the system to open: a document, or the folder of any other file.
    Elsewhere(PathBuf),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0} is not in a shared folder")]
pub struct NotShared(pub String);

/// Blocks.
pub fn open(scope: &Scope, address: &str) -> Result<Named, NotShared> {
    let files = Files::new(scope);
    let found =
        spellings(address).into_iter().find_map(|name| Some((files.place(&name).ok().filter(|it| it.exists())?, name)));
    let (path, name) = found.ok_or_else(|| NotShared(address.into()))?;
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();

    // On macOS a folder with an ending can be a program.
    let folder = || path.ancestors().find(|it| it.is_dir() && it.extension().is_none()).map(Path::to_owned);
    let shown = match ending.as_str() {
        _ if !path.is_file() => None,
        known if DOCUMENTS.contains(&known) => Some(Named::Elsewhere(path.clone())),
        known if PICTURES.contains(&known) => {
            files.bytes(&name, MAX_PICTURE_BYTES).ok().map(|(_, bytes)| Named::Picture(Drawable::Image(bytes.into())))
        }
        _ => files.text(&name, MAX_TEXT_BYTES).ok().flatten().map(|text| match ending.as_str() {
            "svg" => Named::Picture(Drawable::Svg(text)),
            _ => Named::Text {
                name: path.file_name().unwrap_or_default().to_string_lossy().into(),
                ending: ending.clone(),
                text,
            },
        }),
    };
    shown.or_else(|| folder().map(Named::Elsewhere)).ok_or_else(|| NotShared(address.into()))
}

/// As it stands, and as the path of an address without its `#L12` or `:12`.
fn spellings(address: &str) -> [String; 2] {
    let local = Url::parse(address).ok().filter(|url| url.scheme() == "file" && url.host().is_none());
    if let Some(path) = local.and_then(|url| url.to_file_path().ok()) {
        return [address.into(), path.to_string_lossy().into()];
    }
    let path = address.trim_start_matches("sandbox:").split('#').next().unwrap_or_default();
    let path = path.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).map_or(path, |(path, _)| path);
    [address.into(), if path.is_empty() { address.into() } else { percent_decode_str(path).decode_utf8_lossy().into() }]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::files::fixture::Fixture;

    #[test]
    fn only_what_runs_nothing_goes_to_another_program() {
        let names = ["out/my report.pdf", "out/run.desktop", "out/Evil.app/x", "a.png", ".ssh/key"];
        let fixture = names
            .iter()
            .fold(Fixture::new(), |fixture, name| fixture.with(name, "text"))
            .with("out/tool", "\0\0\0\u{1}");
        let (scope, out) = (&fixture.scope, fixture.scope.working.as_ref().unwrap().join("out"));

        let report = Ok(Named::Elsewhere(out.join("my report.pdf")));
        let absolute = Url::from_file_path(out.join("my report.pdf")).unwrap();
        for address in ["out/my report.pdf", "./out/my%20report.pdf#page=2", absolute.as_str()] {
            assert_eq!(open(scope, address), report, "{address}");
        }
        assert!(matches!(open(scope, "out/run.desktop:3"), Ok(Named::Text { text, .. }) if text == "text"));
        assert!(matches!(open(scope, "a.png"), Ok(Named::Picture(_))));
        for address in ["out/tool", "out/Evil.app", "out"] {
            assert_eq!(open(scope, address), Ok(Named::Elsewhere(out.clone())), "{address}");
        }
        for address in [".ssh/key", "/etc/passwd", "../../..", "missing.txt", "#top", "javascript:a()"] {
            assert!(open(scope, address).is_err(), "{address}");
        }
    }
}
