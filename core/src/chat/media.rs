//! Pictures and documents in a chat. Their bytes are blobs in the store, named by their hash.

use serde::{Deserialize, Serialize};

use crate::document;
use crate::files::{Digest, Seen};
use crate::request::ImageFormat;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub name: String,
    pub format: ImageFormat,
    pub blob: Digest,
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
    /// It was named by `@`, and `text` says what is wrong with it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_unreadable: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DocumentFile {
    pub kind: document::Kind,
    pub pages: usize,
    pub original: Digest,
    /// A [`document::Extracted`] as JSON.
    pub extracted: Digest,
    /// The first pages of a PDF that has no text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scans: Vec<Image>,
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
    /// The blob is a [`Chart`](crate::chart::Chart) as JSON.
    Chart {
        title: String,
        blob: Digest,
    },
    Screenshot(Image),
}

impl Art {
    pub fn token(&self) -> String {
        format!("[[art:{}]]", self.number)
    }

    pub fn title(&self) -> &str {
        match &self.work {
            Artwork::Chart { title, .. } => title,
            Artwork::Screenshot(image) => &image.name,
        }
    }

    pub fn blob(&self) -> Digest {
        match &self.work {
            Artwork::Chart { blob, .. } | Artwork::Screenshot(Image { blob, .. }) => *blob,
        }
    }
}
