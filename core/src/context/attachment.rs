//! Files on their way into a message. Every call blocks.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use linkify::{LinkFinder, LinkKind};
use url::Url;

use crate::chat::entry::{Message, Talk};
use crate::chat::media::{Document, DocumentFile, Extracted, Image, Link, Unreadable as Error};
use crate::chat::{Blobs, Chat, Entry, Id};
use crate::host::files::{self, Files, Linked};
use crate::host::reader;
use crate::media::document::{self, Converted, Format};
use crate::media::picture::{self, Pixels, Prepared};
use crate::model::provider::request;
use crate::store::{self, Store};

pub(crate) const MAX_BYTES: u64 = document::MAX_BYTES as u64;
const MOST_ADDRESSES: usize = 200;

#[derive(Debug)]
pub struct Attachment {
    pub name: String,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Image(request::Image),
    Document { bytes: Bytes, extracted: Extracted, scans: Vec<request::Image> },
}

/// What the user sends.
#[derive(Debug, Clone, Default)]
pub struct Outgoing {
    pub text: String,
    pub attachments: Vec<Arc<Attachment>>,
    pub typed: Typed,
    pub talk: Talk,
}

/// What of a message the user has written. An `@` link counts only there.
#[derive(Debug, Clone, Default)]
pub enum Typed {
    #[default]
    All,
    Nothing,
    /// The rest is piped in, or a model's.
    Only(String),
    /// Nothing: it is the text of this option of the open exercise.
    Picked(usize),
}

impl Attachment {
    /// `program` is the Waggle executable, which reads documents in a process of their own.
    pub fn read(path: &Path, program: &Path) -> Result<Self, Error> {
        let unreadable = |error: std::io::Error| Error::File(error.to_string());
        let file = std::fs::File::open(path).map_err(unreadable)?;
        let mut bytes = Vec::new();
        if file.metadata().map_err(unreadable)?.len() > MAX_BYTES
            || file.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MAX_BYTES
        {
            return Err(Error::TooLarge);
        }
        Self::of(name_of(path), bytes, program)
    }

    pub fn of(name: String, bytes: Vec<u8>, program: &Path) -> Result<Self, Error> {
        if picture::is_image(&bytes) {
            return Ok(Self { name, content: Content::Image(picture::prepare(&bytes)?.into()) });
        }
        let format = Format::of(&name, &bytes)?;
        let Converted { extracted, mut scans } = reader::read(&bytes, format.clone(), program)?;
        if format == Format::Tiff && scans.len() == 1 {
            return Ok(Self { name, content: Content::Image(scans.remove(0).into()) });
        }
        Ok(Self {
            name,
            content: Content::Document {
                bytes: bytes.into(),
                extracted,
                scans: scans.into_iter().map(Into::into).collect(),
            },
        })
    }

    pub fn of_pixels(name: String, pixels: Pixels) -> Result<Self, Error> {
        Ok(Self { name, content: Content::Image(picture::prepare_pixels(pixels)?.into()) })
    }
}

impl From<Prepared> for request::Image {
    fn from(picture: Prepared) -> Self {
        Self { format: picture.format, data: picture.data.into() }
    }
}

impl Outgoing {
    pub fn new(text: String, attachments: Vec<Arc<Attachment>>) -> Self {
        Self { text, attachments, typed: Typed::All, talk: Talk::default() }
    }

    /// A message that was sent, as it was in the input field.
    pub fn of_stored(store: &Store, chat: Id<Chat>, entry: Id<Entry>) -> Result<Self, store::Error> {
        let body = store.entry(chat, entry)?.body;
        let blobs = store.blobs(chat, &body.blobs())?;
        Ok(body.message().map(|message| Self::unseal(message, &blobs)).unwrap_or_default())
    }

    /// What was in the input field and not sent. `None` is the chat that has not begun.
    pub fn of_draft(store: &Store, chat: Option<Id<Chat>>) -> Result<Self, store::Error> {
        let (message, blobs) = store.draft_attachments(chat)?;
        Ok(Self { text: store.draft(chat)?, ..Self::unseal(&message, &blobs) })
    }

    fn unseal(message: &Message, blobs: &Blobs) -> Self {
        let picture =
            |image: &Image| Some(request::Image { format: image.format, data: blobs.get(image.blob)?.clone() });

        let images = message.images.iter().filter_map(|image| Some((&image.name, Content::Image(picture(image)?))));
        let documents = message.documents.iter().filter(|document| !document.is_unreadable()).filter_map(|document| {
            let bytes = document
                .file
                .as_ref()
                .map_or(Some(document.text.clone().into()), |file| blobs.get(file.original).cloned())?;
            let scans = document.file.iter().flat_map(|file| &file.scans).filter_map(picture).collect();
            Some((&document.name, Content::Document { bytes, extracted: document.extracted(blobs)?, scans }))
        });
        let attachments = images
            .chain(documents)
            .map(|(name, content)| Arc::new(Attachment { name: name.clone(), content }))
            .collect();
        Self::new(message.text.clone(), attachments)
    }

    pub(crate) fn first_words(&self) -> &str {
        match self.attachments.first() {
            Some(attachment) if self.text.trim().is_empty() => &attachment.name,
            _ => &self.text,
        }
    }

    /// The message as it is stored, with the text files that it names by `@`. Then the blobs that it refers to, and
    /// the other files that it names, for [`read_linked`].
    pub(crate) fn seal(&self, day: jiff::civil::Date, files: &Files) -> (Message, Blobs, Vec<files::Link>) {
        let (attached, blobs) = stored(&self.attachments);
        let (mut message, mut unread) =
            (Message { text: self.text.clone(), day: Some(day), talk: self.talk.clone(), ..attached }, Vec::new());
        let typed = match &self.typed {
            Typed::All => &self.text,
            Typed::Nothing => "",
            Typed::Picked(option) => {
                message.pick = Some(*option);
                ""
            }
            Typed::Only(typed) => typed,
        };
        message.addresses = addresses(typed);
        for link in files::links(typed, files) {
            match link.content {
                // As after a Rewind.
                _ if self.attachments.iter().any(|attached| attached.name == link.name) => {}
                Linked::Text { numbered, seen } => message.links.push(Link { name: link.name, text: numbered, seen }),
                Linked::Image | Linked::Other => unread.push(link),
            }
        }
        (message, blobs, unread)
    }
}

/// One without a scheme stands for both.
fn addresses(typed: &str) -> Vec<Url> {
    let (mut finder, typed) = (LinkFinder::new(), &typed.replace(|c| "“”„‘’«»。，、；：！？（）「」".contains(c), " "));
    let links = finder.kinds(&[LinkKind::Url]).url_must_have_scheme(false).links(typed).map(|link| link.as_str());
    let spelled = links.flat_map(|link| {
        if link.contains("://") { vec![link.into()] } else { vec![format!("https://{link}"), format!("http://{link}")] }
    });
    // A file's name can look like a site's, so some of these lead nowhere.
    spelled.filter_map(|link| Url::parse(&link).ok()).take(MOST_ADDRESSES).collect()
}

/// Attaches the files to the message, and returns their blobs. One that cannot be read is there with its fault.
pub(crate) fn read_linked(message: &mut Message, links: Vec<files::Link>, files: &Files, program: &Path) -> Blobs {
    let mut blobs = Blobs::default();
    for files::Link { name, path, .. } in links {
        let attachment = match files.bytes(&path.to_string_lossy(), MAX_BYTES) {
            Ok((_, bytes)) => Attachment::of(name.clone(), bytes, program),
            Err(files::Error::TooLarge { .. }) => Err(Error::TooLarge),
            Err(files::Error::Io { message, .. }) => Err(Error::File(message)),
            Err(_) => Err(Error::NotText),
        };
        match attachment {
            Ok(attachment) => add(message, &attachment, &mut blobs),
            Err(fault) => message.documents.push(Document { name, fault: Some(fault), ..Document::default() }),
        }
    }
    blobs
}

/// As a message without words, and the blobs that it refers to.
pub(crate) fn stored(attachments: &[Arc<Attachment>]) -> (Message, Blobs) {
    let (mut message, mut blobs) = Default::default();
    attachments.iter().for_each(|attachment| add(&mut message, attachment, &mut blobs));
    (message, blobs)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

fn add(message: &mut Message, Attachment { name, content }: &Attachment, blobs: &mut Blobs) {
    let mut image = |picture: &request::Image| Image {
        name: name.clone(),
        format: picture.format,
        blob: blobs.add(picture.data.clone()),
    };
    match content {
        Content::Image(picture) => message.images.push(image(picture)),
        Content::Document { bytes, extracted, scans } => {
            let scans = scans.iter().map(image).collect();
            let (original, text) = (blobs.add(bytes.clone()), blobs.add_json(extracted));
            let file =
                DocumentFile { kind: extracted.kind, pages: extracted.pages.len(), original, extracted: text, scans };
            message.documents.push(Document { name: name.clone(), file: Some(file), ..Document::default() });
        }
    }
}

impl Document {
    /// `None` if its blob is missing.
    pub(crate) fn extracted(&self, blobs: &Blobs) -> Option<Extracted> {
        match &self.file {
            Some(file) => blobs.json(file.extracted),
            None => Some(Extracted::of_text(&self.text)),
        }
    }
}
