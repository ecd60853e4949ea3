//! A mail with its attachments, or a web page that was saved as one.

use mail_parser::{Address, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::{Error, Format, convert, web_page};
use crate::media::picture;

pub(super) fn markdown(bytes: &[u8]) -> Result<String, Error> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    of_message(&MessageParser::default().parse(bytes).ok_or(Error::Damaged)?)
}

fn of_message(mail: &Message<'_>) -> Result<String, Error> {
    let headers = [
        ("From", mail.from().map(people)),
        ("To", mail.to().map(people)),
        ("Cc", mail.cc().map(people)),
        ("Date", mail.date().map(|date| date.to_rfc3339())),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?)));
    let mut sections = Vec::from_iter(mail.subject().map(|subject| format!("# {subject}")));
    sections.push(Vec::from_iter(headers).join("\n"));
    // These are the plain parts where there is no HTML, which keeps tables and links.
    for body in mail.html_bodies() {
        match &body.body {
            PartType::Html(html) => sections.push(web_page::whole(html)?),
            PartType::Text(text) => sections.push(text.replace("\r\n", "\n")),
            _ => {}
        }
    }
    for part in mail.attachments() {
        if let Some(name) = part.attachment_name().or(part.message().and_then(Message::subject)) {
            let content = attached(name, part).unwrap_or_else(|error| format!("(Not read: {error})"));
            sections.push(format!("# Attachment: {name}\n\n{content}"));
        }
    }
    Ok(sections.join("\n\n").trim().to_owned())
}

fn attached(name: &str, part: &MessagePart<'_>) -> Result<String, Error> {
    match part.message() {
        Some(forwarded) => of_message(forwarded),
        None if picture::is_image(part.contents()) => Ok("(A picture, which is not shown.)".into()),
        None => Ok(convert(part.contents(), &Format::of(name, part.contents())?)?.extracted.whole()),
    }
}

fn people(list: &Address<'_>) -> String {
    let person = |person: &mail_parser::Addr<'_>| match (person.name(), person.address()) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().to_owned(),
    };
    Vec::from_iter(list.iter().map(person)).join(", ")
}
