//! The page that a citation names, once the user has clicked it.

use std::path::Path;

use url::Url;

use super::load;
use crate::base::home::Home;
use crate::chat::media::{DocumentKind, Unreadable};
use crate::chat::source::Spot;
use crate::feature::artifact::Drawable;
use crate::feature::project::Project;
use crate::host::reader;
use crate::media::document::{Converted, Format};

#[derive(Debug, Clone, PartialEq)]
pub struct Cited {
    pub name: String,
    /// Of the whole file.
    pub address: Url,
    pub spot: Spot,
    /// Empty if the file no longer has that page.
    pub text: String,
    pub is_markdown: bool,
    /// Of a PDF's page.
    pub picture: Option<Drawable>,
}

/// From the file as it is now. `None` for an address that names no spot in the project's folders.
pub fn open(home: &Home, project: &Project, program: &Path, address: &str) -> Option<Result<Cited, Unreadable>> {
    let mut address = Url::parse(address).ok().filter(|url| url.scheme() == "file")?;
    let (spot, path, scope) = (Spot::of(&address)?, address.to_file_path().ok()?, project.scope(home));
    scope.access(&path)?;
    address.set_fragment(None);
    Some(load(&scope, &path).and_then(|(bytes, format)| {
        let (format, page) =
            if format == Format::Pdf { (Format::PdfPage(spot.number()), 1) } else { (format, spot.number()) };
        let Converted { extracted, scans } = reader::read(&bytes, format, program)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Cited {
            text: extracted.pages.get(page - 1).cloned().unwrap_or_default(),
            is_markdown: !matches!(extracted.kind, DocumentKind::Pdf | DocumentKind::Text) || name.ends_with(".md"),
            picture: scans.into_iter().next().map(|scan| Drawable::Image(scan.data.into())),
            name,
            address,
            spot,
        })
    }))
}
