//! Blocks as HTML that runs no script and makes no request, whatever they say.

use super::{Alert, Align, Block, Drawing, Kind, Marker, Nest, Rich, Sense, Style, text_of, wholes};
use crate::typeset::Place;

/// What differs between a page, a mail and a card. All but the words is HTML, and `None` leaves it to the text.
pub trait Medium {
    fn alert(&self, alert: Alert) -> String;

    /// What a fold with no summary is called.
    fn details(&self) -> String;

    /// `is_faithful` is of the text that would stand for it.
    fn formula(&self, _latex: &str, _place: Place, _is_faithful: bool) -> Option<String> {
        None
    }

    fn drawing(&self, _drawing: &Drawing) -> Option<String> {
        None
    }

    fn art(&self, _number: u32) -> Option<String> {
        None
    }

    /// Unique in the page, if footnotes are to be linked.
    fn anchor(&self) -> Option<String> {
        None
    }
}

struct Writer<'a> {
    medium: &'a dyn Medium,
    html: String,
    /// The quotes and items that are open.
    open: Vec<Nest>,
    folds: usize,
}

pub fn write(blocks: &[Block], medium: &dyn Medium) -> String {
    let mut writer = Writer { medium, html: String::new(), open: Vec::new(), folds: 0 };
    let mut wholes = wholes(blocks).peekable();
    while let Some(whole) = wholes.next() {
        // A fold may begin and end at any depth, so it stays outside all else.
        let is_fold = matches!(whole[0].kind, Kind::Details { .. } | Kind::DetailsEnd);
        writer.enter(if is_fold { &[] } else { &whole[0].nesting });
        match wholes.peek().map(|next| &next[0].kind) {
            Some(Kind::Drawing(drawing)) if let Some(picture) = medium.drawing(drawing) => writer.html += &picture,
            _ => writer.whole(whole),
        }
    }
    writer.enter(&[]);
    writer.html + &"</details>".repeat(writer.folds)
}

pub fn escaped(text: &str) -> String {
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = comrak::html::escape(&mut html, text);
    html
}

impl Writer<'_> {
    fn enter(&mut self, nesting: &[Nest]) {
        let goes_on = |(open, nest): &(&Nest, &Nest)| {
            matches!(nest, Nest::Quote(_) | Nest::Item(_)) && list_tag(**open) == list_tag(**nest)
        };
        let kept = self.open.iter().zip(nesting).take_while(goes_on).count();
        let is_next_item = |open: Nest, depth: usize| {
            depth == kept
                && list_tag(open).is_some()
                && nesting.get(kept).is_some_and(|nest| list_tag(*nest) == list_tag(open))
        };
        let mut is_in_list = false;
        for (depth, open) in self.open.split_off(kept).into_iter().enumerate().rev() {
            is_in_list = is_next_item(open, kept + depth);
            self.html += &match list_tag(open) {
                None => "</blockquote>\n".into(),
                Some(_) if is_in_list => "</li>\n".into(),
                Some(tag) => format!("</li>\n</{tag}>\n"),
            };
        }
        for &nest in &nesting[kept..] {
            if let Some(tag) = list_tag(nest).filter(|_| !std::mem::take(&mut is_in_list)) {
                let start = if let Nest::ItemStart(Marker::Number(start @ (0 | 2..))) = nest {
                    format!(r#" start="{start}""#)
                } else {
                    String::new()
                };
                self.html += &format!("<{tag}{start}>\n");
            }
            self.html += &opening(nest);
            self.open.push(nest);
        }
    }

    fn whole(&mut self, whole: &[Block]) {
        let first = &whole[0];
        let html = match &first.kind {
            Kind::Paragraph(_) if let Some(label) = first.footnote() => {
                let id = self.medium.anchor().map(|anchor| format!(r#" id="{anchor}-{label}""#));
                format!("<small{}>{}</small>", id.unwrap_or_default(), self.lines(whole))
            }
            Kind::Paragraph(_) if matches!(first.nesting.last(), Some(Nest::ItemStart(_))) => self.lines(whole),
            Kind::Paragraph(_) => format!("<p>{}</p>\n", self.lines(whole)),
            Kind::Heading { level, .. } => format!("<h{level}>{}</h{level}>\n", self.lines(whole)),
            Kind::Code(_) | Kind::Tree(_) => format!("<pre><code>{}</code></pre>\n", escaped(&text_of(whole))),
            Kind::Table(_) => self.table(whole),
            Kind::Formula(latex) => {
                let formula = self.medium.formula(latex, Place::OwnLine, false);
                let text = || escaped(&super::math::in_line(latex).0);
                format!("<p class=\"formula\" align=\"center\">{}</p>\n", formula.unwrap_or_else(text))
            }
            Kind::Image { url, alt } => {
                format!("<p>{}</p>\n", linked(url, escaped(if alt.is_empty() { url } else { alt })))
            }
            Kind::Rule => "<hr>\n".into(),
            Kind::Alert(alert) => format!("<p><strong>{}</strong></p>\n", escaped(&self.medium.alert(*alert))),
            Kind::Details { summary, is_open } => {
                self.folds += 1;
                let summary =
                    if summary.text.is_empty() { escaped(&self.medium.details()) } else { self.rich(summary) };
                format!("<details{}><summary>{summary}</summary>\n", if *is_open { " open" } else { "" })
            }
            Kind::DetailsEnd if self.folds > 0 => {
                self.folds -= 1;
                "</details>\n".into()
            }
            Kind::Art(number) => self.medium.art(*number).unwrap_or_default(),
            Kind::DetailsEnd | Kind::Drawing(_) | Kind::Slot(_) => String::new(),
        };
        self.html += &html;
    }

    fn lines(&self, whole: &[Block]) -> String {
        let mut html = String::new();
        for (index, block) in whole.iter().enumerate() {
            html += if index == 0 || block.gap.line_ends().is_empty() { "" } else { "<br>" };
            html.extend(block.kind.riches().iter().map(|rich| self.rich(rich)));
        }
        html
    }

    /// Its borders are in attributes, since a mail has no style sheet.
    fn table(&self, rows: &[Block]) -> String {
        let mut html = String::from("<table border=\"1\" cellspacing=\"0\" cellpadding=\"4\">\n");
        for block in rows {
            let Kind::Table(row) = &block.kind else { continue };
            let tag = if row.slice.index == 0 { "th" } else { "td" };
            html += "<tr>";
            for (cell, align) in row.cells.iter().zip(row.columns.iter()) {
                let align = match align {
                    Align::Left => "",
                    Align::Center => r#" align="center""#,
                    Align::Right => r#" align="right""#,
                };
                html += &format!("<{tag}{align}>{}</{tag}>", self.rich(cell));
            }
            html += "</tr>\n";
        }
        html + "</table>\n"
    }

    fn rich(&self, rich: &Rich) -> String {
        rich.pieces().map(|(text, style)| self.span(text, style)).collect()
    }

    fn span(&self, text: &str, style: &Style) -> String {
        let text = escaped(text).replace('\n', "<br>");
        let mut html = match &style.sense {
            Sense::Formula(latex) => self.medium.formula(latex, Place::InText, true).unwrap_or(text),
            Sense::Typeset(latex) => self.medium.formula(latex, Place::InText, false).unwrap_or(text),
            Sense::Note(label) => match self.medium.anchor().filter(|_| style.link.is_none()) {
                Some(anchor) => format!(r##"<sup><a href="#{anchor}-{label}">{text}</a></sup>"##),
                None => format!("<sup>{text}</sup>"),
            },
            Sense::Words | Sense::Tag => text,
        };
        for (is_set, tag) in [(style.code, "code"), (style.italic, "em"), (style.bold, "strong"), (style.strike, "del")]
        {
            if is_set {
                html = format!("<{tag}>{html}</{tag}>");
            }
        }
        match &style.link {
            Some(url) => linked(url, html),
            None => html,
        }
    }
}

fn linked(url: &str, html: String) -> String {
    let address = escaped(url);
    if crate::is_web_or_mail(url) {
        format!(r#"<a href="{address}" rel="noreferrer">{html}</a>"#)
    } else if url.contains([':', '#']) || url.starts_with("//") || html.contains(&address) {
        html
    } else {
        // A file is out of the reader's reach, but its name says what was meant.
        format!("{html} ({address})")
    }
}

/// `None` for a quote.
fn list_tag(nest: Nest) -> Option<&'static str> {
    match nest {
        Nest::QuoteStart(_) | Nest::Quote(_) => None,
        Nest::ItemStart(Marker::Number(_)) | Nest::Item(Marker::Number(_)) => Some("ol"),
        Nest::ItemStart(_) | Nest::Item(_) => Some("ul"),
    }
}

fn opening(nest: Nest) -> String {
    const UNMARKED: &str = r#"<li style="list-style:none">"#;
    match nest {
        Nest::QuoteStart(Some(alert)) | Nest::Quote(Some(alert)) => {
            format!("<blockquote class=\"{}\">\n", alert.mark().trim_matches(['[', '!', ']']).to_lowercase())
        }
        Nest::QuoteStart(None) | Nest::Quote(None) => "<blockquote>\n".into(),
        Nest::ItemStart(Marker::Bullet | Marker::Number(_)) => "<li>".into(),
        Nest::ItemStart(Marker::OpenTask) => format!("{UNMARKED}☐ "),
        Nest::ItemStart(Marker::DoneTask) => format!("{UNMARKED}☑ "),
        Nest::ItemStart(Marker::Footnote) | Nest::Item(_) => UNMARKED.into(),
    }
}
