//! A zipped document, packed anew with [marks](super::marking) in its text.

use std::io::{Cursor, Read, Write};

use anydoc::Format;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::chart;
use super::marking::{self, Marked, Surroundings};
use crate::media::document::Error;

const MAX_PART_BYTES: u64 = 128 << 20;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) struct Package {
    pub bytes: Vec<u8>,
    /// Or slides, as the file itself counts them.
    pub pages: Option<usize>,
    pub has_drm: bool,
}

impl Package {
    pub(super) fn plain(bytes: Vec<u8>) -> Self {
        Self { bytes, pages: None, has_drm: false }
    }

    pub(super) fn marked(bytes: &[u8], format: Format) -> Result<Self, Error> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).or(Err(Error::Damaged))?;
        let [comments, styles] = ["word/comments.xml", "styles.xml"].map(|name| part(&mut archive, name));
        let surroundings = Surroundings::read(&comments?.unwrap_or_default(), &styles?.unwrap_or_default());
        let (mut packed, mut slides) = (ZipWriter::new(Cursor::new(Vec::new())), 0);
        for index in 0..archive.len() {
            let name =
                String::from_utf8_lossy(archive.by_index_raw(index).or(Err(Error::Damaged))?.name_raw()).into_owned();
            let marked = if has_text(&name, format) {
                part(&mut archive, &name)?.and_then(|xml| marking::marked(&xml, &surroundings))
            } else if name.contains("/charts/chart") && name.ends_with(".xml") {
                part(&mut archive, &name)?.and_then(|xml| chart::marked(&xml)).map(|xml| Marked { xml, slides: 0 })
            } else {
                None
            };
            let Some(marked) = marked else {
                archive.by_index_raw(index).and_then(|file| packed.raw_copy_file(file)).or(Err(Error::Damaged))?;
                continue;
            };
            slides += marked.slides;
            let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            packed.start_file(name, stored).or(Err(Error::Damaged))?;
            packed.write_all(marked.xml.as_bytes()).or(Err(Error::Damaged))?;
        }
        let pages = match format {
            Format::Docx => part(&mut archive, "docProps/app.xml")?.and_then(|xml| number_after(&xml, "Pages>")),
            Format::Odt => part(&mut archive, "meta.xml")?.and_then(|xml| number_after(&xml, "page-count=\"")),
            _ => Some(slides),
        };
        let has_drm = archive.index_for_name("META-INF/encryption.xml").is_some();
        Ok(Self { bytes: packed.finish().or(Err(Error::Damaged))?.into_inner(), pages, has_drm })
    }
}

fn has_text(name: &str, format: Format) -> bool {
    match format {
        Format::Docx => ["word/document", "word/footnotes", "word/endnotes"].iter().any(|it| name.starts_with(it)),
        Format::Pptx => name.starts_with("ppt/slides/") && name.ends_with(".xml"),
        Format::Epub => name.ends_with("html") || name.ends_with(".htm"),
        _ => name == "content.xml",
    }
}

/// `None` also if it is damaged or not in UTF-8. anydoc then makes of it what it can.
fn part(archive: &mut Archive<'_>, name: &str) -> Result<Option<String>, Error> {
    let Ok(mut file) = archive.by_name(name) else { return Ok(None) };
    if file.size() > MAX_PART_BYTES {
        return Err(Error::TooLarge);
    }
    let mut xml = String::new();
    Ok(file.read_to_string(&mut xml).ok().map(|_| xml))
}

fn number_after(xml: &str, opening: &str) -> Option<usize> {
    xml.split_once(opening)?.1.split(['<', '"']).next()?.parse().ok()
}
