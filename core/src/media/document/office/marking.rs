//! Writes into a document's XML, as text, what anydoc leaves out: where pages and slides begin, raised and lowered
//! text, and comments. The formats' element names differ, so one pass serves them all.

use std::collections::HashMap;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::media::document::marks::{BREAK, LOWERED, Pair, RAISED};

const EMPHASIS: [&str; 4] = ["b", "strong", "i", "em"];
const NO_PAIR: Pair = ("", "");

/// Of a Word file, by their ids. They are XML text.
#[derive(Default)]
pub(super) struct Comments(HashMap<String, String>);

#[derive(Default)]
pub(super) struct Marked {
    pub xml: String,
    pub slides: usize,
}

#[derive(Clone, Copy, Default)]
struct Style {
    script: Pair,
    begins_page: bool,
}

#[derive(Default)]
struct Marker {
    marked: Marked,
    /// For each open element, what goes before its end.
    closings: Vec<&'static str>,
    /// Of the run that is open, in Word and PowerPoint.
    script: Pair,
    /// Those that wait for a paragraph.
    breaks: String,
    open_paragraphs: usize,
    /// Of OpenDocument, by name.
    styles: HashMap<String, Style>,
    open_style: String,
}

/// `None` if the XML is not well-formed.
pub(super) fn marked(xml: &str, comments: &Comments) -> Option<Marked> {
    let xml = xml.trim_start_matches('\u{feff}');
    let (mut reader, mut marker) = (Reader::from_str(xml), Marker::default());
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().ok()?;
        let source = xml.get(start..reader.buffer_position() as usize)?;
        match event {
            Event::Eof => return Some(marker.marked),
            Event::Start(element) if element.name().0 == "office:annotation" => {
                marker.marked.xml += &format!(" (Comment: {}) ", text_to_end(&mut reader)?);
            }
            // In a book, emphasis would only keep a quoted phrase from being found.
            Event::Start(element) if EMPHASIS.contains(&element.name().0) => {}
            Event::End(element) if EMPHASIS.contains(&element.name().0) => {}
            Event::Start(element) => {
                marker.marked.xml += source;
                marker.note(&element, comments);
                let closing = marker.open(&element);
                marker.closings.push(closing);
            }
            Event::Empty(element) => {
                marker.marked.xml += source;
                marker.note(&element, comments);
            }
            Event::End(element) => {
                marker.open_paragraphs -= usize::from(matches!(element.name().0, "text:p" | "text:h"));
                marker.marked.xml.extend([marker.closings.pop()?, source]);
            }
            _ => marker.marked.xml += source,
        }
    }
}

impl Marker {
    /// Takes in what an element says, whether it has content or not.
    fn note(&mut self, element: &BytesStart<'_>, comments: &Comments) {
        let said = |name| attribute(element, name).unwrap_or_default();
        match element.name().0 {
            "w:r" | "a:r" | "a:fld" => self.script = NO_PAIR,
            "w:vertAlign" => self.script = script(&said("w:val")),
            "a:rPr" => self.script = script(&said("baseline")),
            "w:lastRenderedPageBreak" => self.breaks.push(BREAK),
            "w:commentReference" if let Some(comment) = comments.0.get(&said("w:id")) => {
                self.marked.xml += &format!(r#"<w:t xml:space="preserve"> (Comment by {comment})</w:t>"#);
            }
            "style:style" => self.open_style = said("style:name"),
            "style:text-properties" => self.style().script = script(&said("style:text-position")),
            "style:paragraph-properties" => self.style().begins_page = said("fo:break-before") == "page",
            "text:soft-page-break" if self.open_paragraphs > 0 => self.marked.xml.push(BREAK),
            "text:soft-page-break" => self.breaks.push(BREAK),
            "text:p" | "text:h" if self.style_of(element).begins_page => self.breaks.push(BREAK),
            _ => {}
        }
    }

    /// Writes what goes first in an element, and returns what goes last.
    fn open(&mut self, element: &BytesStart<'_>) -> &'static str {
        let (opening, closing) = match element.name().0 {
            "w:t" | "a:t" => {
                self.marked.xml += &std::mem::take(&mut self.breaks);
                self.script
            }
            "text:p" | "text:h" => {
                self.open_paragraphs += 1;
                self.marked.xml += &std::mem::take(&mut self.breaks);
                NO_PAIR
            }
            "text:span" => self.style_of(element).script,
            "sup" => RAISED,
            "sub" => LOWERED,
            // As titles, since those are read first.
            "p:spTree" => self.begin_slide(&format!(
                r#"<p:sp><p:nvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr><p:txBody
                xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><a:p><a:r><a:t>{BREAK}</a:t></a:r></a:p></p:txBody></p:sp>"#
            )),
            "draw:page" => self.begin_slide(&format!(
                r#"<draw:frame presentation:class="title"><draw:text-box><text:p>{BREAK}</text:p></draw:text-box></draw:frame>"#
            )),
            _ => NO_PAIR,
        };
        self.marked.xml += opening;
        closing
    }

    fn begin_slide(&mut self, shape: &str) -> Pair {
        self.marked.slides += 1;
        self.marked.xml += shape;
        NO_PAIR
    }

    fn style(&mut self) -> &mut Style {
        self.styles.entry(self.open_style.clone()).or_default()
    }

    fn style_of(&self, element: &BytesStart<'_>) -> Style {
        attribute(element, "text:style-name").and_then(|name| self.styles.get(&name).copied()).unwrap_or_default()
    }
}

impl Comments {
    pub(super) fn read(xml: &str) -> Self {
        let (mut reader, mut comments) = (Reader::from_str(xml), HashMap::new());
        while let Some(event) = reader.read_event().ok().filter(|event| *event != Event::Eof) {
            if let Event::Start(element) = event
                && element.name().0 == "w:comment"
            {
                let [id, author] = ["w:id", "w:author"].map(|name| attribute(&element, name).unwrap_or_default());
                comments.insert(id, format!("{author}: {}", text_to_end(&mut reader).unwrap_or_default()));
            }
        }
        Self(comments)
    }
}

/// A position is a word, or a height above the line.
fn script(position: &str) -> Pair {
    match position.as_bytes() {
        [b's', b'u', b'p', ..] | [b'1'..=b'9', ..] => RAISED,
        [b's', b'u', b'b', ..] | [b'-', ..] => LOWERED,
        _ => NO_PAIR,
    }
}

/// Of the element that has just begun, still escaped, and on one line.
fn text_to_end(reader: &mut Reader<&[u8]>) -> Option<String> {
    let (mut text, mut depth) = (String::new(), 1);
    while depth > 0 {
        match reader.read_event().ok()? {
            Event::Start(_) => depth += 1,
            Event::End(element) => {
                depth -= 1;
                if !matches!(element.name().0, "w:t" | "w:r" | "w:rPr" | "text:span") {
                    text.push(' ');
                }
            }
            Event::Text(piece) => text += &piece,
            Event::GeneralRef(name) => text += &format!("&{};", &*name),
            Event::Eof => return None,
            _ => {}
        }
    }
    Some(crate::media::table::on_one_line(&text))
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}
