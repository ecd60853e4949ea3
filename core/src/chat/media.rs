//! Pictures and documents in a chat. Their bytes are blobs in the store, named by their hash.

use serde::{Deserialize, Serialize};

use super::Digest;
use super::change::Seen;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub name: String,
    pub format: ImageFormat,
    pub blob: Digest,
}

/// The formats that every provider with vision takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImageFormat {
    Png,
    Jpeg,
}

/// A file that came with a message.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    pub name: String,
    /// Of an imported document, whose file the export did not hold.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<DocumentFile>,
    /// Of one that was named by `@`, or by an export.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Unreadable>,
    /// In format 1, `text` says what is wrong with it.
    #[serde(rename = "is_unreadable", skip_serializing_if = "std::ops::Not::not")]
    pub has_worded_fault: bool,
}

/// Why a file cannot go into a message. The text here is for the model.
#[derive(Debug, Clone, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Unreadable {
    #[error("the file is protected by a password or by DRM")]
    Password,
    #[error("the file is damaged")]
    Damaged,
    #[error("the document is too large")]
    TooLarge,
    #[error("the file is neither a document, a picture nor text")]
    NotText,
    /// By its usual ending, in capitals.
    #[error("{0} files cannot be read")]
    Format(String),
    #[error("reading the file took too long")]
    Timeout,
    #[error("the user interrupted before it was read")]
    Interrupted,
    #[error("the export that this chat came from did not hold it")]
    NotExported,
    #[error("the PDFium library, which reads PDFs, is missing")]
    LibraryMissing,
    #[error("the reader could not be run: {0}")]
    Reader(String),
    #[error("the picture is too large")]
    PictureTooLarge,
    #[error("the picture cannot be decoded: {0}")]
    Picture(String),
    /// In the system's words.
    #[error("{0}")]
    File(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DocumentFile {
    pub kind: DocumentKind,
    pub pages: usize,
    pub original: Digest,
    /// An [`Extracted`] as JSON.
    pub extracted: Digest,
    /// The first pages of a PDF that has no text, or of a TIFF.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scans: Vec<Image>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DocumentKind {
    Pdf,
    Text,
    /// As its own program breaks them.
    Pages,
    Slides,
    /// Markdown that has no pages, and was cut by us.
    Parts,
}

/// Page numbers count from 1.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extracted {
    pub kind: DocumentKind,
    /// Those of a text file add up to exactly its text.
    pub pages: Vec<String>,
    /// Of parts: the chapter, section or sheet that each is in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headings: Vec<String>,
}

/// A text file that a message names with `@`, as it was then.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub name: String,
    pub text: String,
    pub seen: Seen,
}

/// A picture that a tool made, which an answer can place with `[[art:N]]`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Art {
    /// From 1, in the order of its branch.
    pub number: u32,
    pub work: Artwork,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Artwork {
    /// The blob is a [`Chart`](super::chart::Chart) as JSON.
    Chart {
        title: String,
        blob: Digest,
    },
    Screenshot(Image),
}

impl ImageFormat {
    pub(crate) fn media_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
        }
    }
}

impl Document {
    pub(crate) fn is_unreadable(&self) -> bool {
        self.fault.is_some() || self.has_worded_fault
    }
}

impl Art {
    pub(crate) fn token(&self) -> String {
        format!("[[art:{}]]", self.number)
    }

    pub fn title(&self) -> &str {
        match &self.work {
            Artwork::Chart { title, .. } => title,
            Artwork::Screenshot(image) => &image.name,
        }
    }

    pub(crate) fn blob(&self) -> Digest {
        match &self.work {
            Artwork::Chart { blob, .. } | Artwork::Screenshot(Image { blob, .. }) => *blob,
        }
    }
}
