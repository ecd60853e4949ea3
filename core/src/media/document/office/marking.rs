//! Writes into a document's XML, as text, what anydoc leaves out: where pages and slides begin, raised and lowered
//! text, symbols, entries in forms, and comments. Hidden text is taken out. The formats' element names differ, so one
//! pass serves them all.

use std::collections::HashMap;

use quick_xml::Reader;
use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};

use super::symbols::Font;
use crate::media::document::marks::{BREAK, LOWERED, NO_PAIR, Pair, RAISED};
use crate::media::xml::attribute;

const EMPHASIS: [&str; 4] = ["b", "strong", "i", "em"];

/// What a part's text refers to in other parts.
#[derive(Default)]
pub(super) struct Surroundings {
    /// Of a Word file, by their ids. They are XML text.
    comments: HashMap<String, String>,
    styles: HashMap<String, Style>,
}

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

/// The one that is open, in Word and PowerPoint.
#[derive(Clone, Copy, Default)]
struct Run {
    script: Pair,
    font: Font,
    is_hidden: bool,
}

#[derive(Default)]
struct Marker {
    marked: Marked,
    /// For each open element, what goes before its end.
    closings: Vec<&'static str>,
    run: Run,
    /// Of the form field that is open: its choices, and which of them is made.
    field: (Vec<String>, usize),
    /// Those that wait for a paragraph.
    breaks: String,
    open_paragraphs: usize,
    /// Of OpenDocument, by name.
    styles: HashMap<String, Style>,
    open_style: String,
}

/// `None` if the XML is not well-formed.
pub(super) fn marked(xml: &str, surroundings: &Surroundings) -> Option<Marked> {
    read(xml, surroundings).map(|marker| marker.marked)
}

fn read(xml: &str, Surroundings { comments, styles }: &Surroundings) -> Option<Marker> {
    let xml = xml.trim_start_matches('\u{feff}');
    let (mut reader, mut marker) = (Reader::from_str(xml), Marker { styles: styles.clone(), ..Marker::default() });
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().ok()?;
        let source = xml.get(start..reader.buffer_position() as usize)?;
        match event {
            Event::Eof => return Some(marker),
            Event::Start(element) if element.name().0 == "office:annotation" => {
                marker.marked.xml += &format!(" (Comment: {}) ", text_to_end(&mut reader)?);
            }
            Event::Start(element)
                if element.name().0 == "w:t" && (marker.run.is_hidden || marker.run.font != Font::Letters) =>
            {
                let stored = reader.read_text(element.name()).ok()?;
                let shown =
                    unescape(&stored).ok()?.chars().map(|letter| marker.run.font.shown(letter)).collect::<String>();
                marker.write(&shown);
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
    fn note(&mut self, element: &BytesStart<'_>, comments: &HashMap<String, String>) {
        let said = |name| attribute(element, name).unwrap_or_default();
        let is_on = || !matches!(&*said("w:val"), "0" | "false" | "off");
        match element.name().0 {
            "w:r" | "a:r" | "a:fld" => self.run = Run::default(),
            "w:vertAlign" => self.run.script = script(&said("w:val")),
            "a:rPr" => self.run.script = script(&said("baseline")),
            "w:vanish" => self.run.is_hidden = is_on(),
            "w:rFonts" => self.run.font = Font::named(&said("w:ascii")),
            "w:noBreakHyphen" => self.write("-"),
            "w:sym" => {
                let stored = u32::from_str_radix(&said("w:char"), 16).ok().and_then(char::from_u32);
                self.write(&String::from_iter(stored.map(|stored| Font::named(&said("w:font")).shown(stored))));
            }
            // Until then, text counts as the field's instruction.
            "w:fldChar" if said("w:fldCharType") == "end" => {
                let (choices, chosen) = std::mem::take(&mut self.field);
                if let Some(choice) = choices.get(chosen) {
                    self.write(choice);
                }
            }
            "w:checkBox" => self.field = (vec!["☐".into(), "☒".into()], 0),
            "w:default" | "w:checked" if self.field.0.len() == 2 => self.field.1 = is_on().into(),
            "w:result" => self.field.1 = said("w:val").parse().unwrap_or(0),
            "w:listEntry" => self.field.0.push(unescape(&said("w:val")).unwrap_or_default().into_owned()),
            "w:lastRenderedPageBreak" => self.breaks.push(BREAK),
            "w:commentReference" if let Some(comment) = comments.get(&said("w:id")) => {
                self.marked.xml += &format!(r#"<w:t xml:space="preserve"> (Comment by {comment})</w:t>"#);
            }
            "style:style" => {
                self.open_style = said("style:name");
                self.style().script = self.styles.get(&said("style:parent-style-name")).map_or(NO_PAIR, |it| it.script);
            }
            "style:text-properties" if let Some(position) = attribute(element, "style:text-position") => {
                self.style().script = script(&position);
            }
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
                self.run.script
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

    /// Into the run of a Word file that is open.
    fn write(&mut self, text: &str) {
        let Run { script: (opening, closing), is_hidden: false, .. } = self.run else { return };
        let breaks = std::mem::take(&mut self.breaks);
        self.marked.xml += &format!(r#"<w:t xml:space="preserve">{breaks}{opening}{}{closing}</w:t>"#, escape(text));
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

impl Surroundings {
    pub(super) fn read(comments: &str, styles: &str) -> Self {
        let (mut reader, mut comments) = (Reader::from_str(comments), HashMap::new());
        while let Some(event) = reader.read_event().ok().filter(|event| *event != Event::Eof) {
            if let Event::Start(element) = event
                && element.name().0 == "w:comment"
            {
                let [id, author] = ["w:id", "w:author"].map(|name| attribute(&element, name).unwrap_or_default());
                comments.insert(id, format!("{author}: {}", text_to_end(&mut reader).unwrap_or_default()));
            }
        }
        Self { comments, styles: read(styles, &Self::default()).unwrap_or_default().styles }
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
