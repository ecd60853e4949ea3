//! HTML as Markdown.

use dom_query::{Document, Selection};
use dom_smoothie::Readability;
use htmd::HtmlToMarkdown;
use htmd::options::{BulletListMarker, Options};
use url::Url;

use super::{Error, marks};
use crate::media::table::on_one_line;

/// A shorter article may be a teaser, with the content elsewhere on the page.
const LEAST_ARTICLE_BYTES: usize = 500;
const LEAST_REPLY_BYTES: usize = 40;
const MOST_BLOCKS: usize = 2_000;
const MENUS: &str = "nav, [role=navigation]";
const FRAME: &str = "body > header, footer:not(article *), aside, dialog, [role=banner], [role=contentinfo], \
                     [role=complementary], [role=dialog], [hidden], [id*=cookie], [id*=consent]";
const MOST_SPANNED: usize = 100;

/// All but its menus.
pub(super) fn whole(html: &str) -> Result<String, Error> {
    without_menus(&tidied(html))
}

fn without_menus(page: &Document) -> Result<String, Error> {
    page.select(MENUS).remove();
    titled(&page.select_single("title").text(), &page.select("body").inner_html())
}

/// Its article. If there is prose outside of that, as in a thread with replies, then all but its frame.
pub(super) fn main_text(html: &str, address: &Url) -> Result<String, Error> {
    let page = tidied(html);
    let forwarding = page.select("meta[http-equiv=refresh i]").attr_or("content", "");
    let forwarding =
        forwarding.split_once('=').and_then(|(_, to)| address.join(to.trim_matches(['\'', '"', ' '])).ok());
    for link in page.select("a[href]").iter() {
        address.join(&link.attr_or("href", "")).iter().for_each(|target| link.set_attr("href", target.as_str()));
    }
    let article =
        Readability::with_document(page.clone(), Some(address.as_str()), None).and_then(|mut page| page.parse());
    let text = match article.ok().filter(|article| article.text_content.trim().len() >= LEAST_ARTICLE_BYTES) {
        Some(article) => {
            page.select(MENUS).remove();
            page.select(FRAME).remove();
            let is_all = prose_beside(&page, &article.text_content) < LEAST_REPLY_BYTES;
            titled(&article.title, &if is_all { article.content } else { page.select("body").inner_html() })?
        }
        None => without_menus(&page)?,
    };
    Ok(text + &forwarding.map(|to| format!("\n\n(This page forwards to {to})")).unwrap_or_default())
}

/// In bytes.
fn prose_beside(page: &Document, article: &str) -> usize {
    let article = on_one_line(article);
    let blocks = page.select("p, div, li, td, blockquote");
    let innermost = blocks.iter().filter(|block| !block.select("p, div, li, td, blockquote").exists());
    let prose = innermost.filter_map(|block| {
        let text = on_one_line(&block.text());
        (text.len() >= LEAST_REPLY_BYTES + block.select("a").text().len()).then_some(text)
    });
    prose.take(MOST_BLOCKS).filter(|text| !article.contains(text)).map(|text| text.len()).sum()
}

fn titled(title: &str, html: &str) -> Result<String, Error> {
    let mut options = Options::default();
    (options.bullet_list_marker, options.pad_table_cells) = (BulletListMarker::Dash, false);
    (options.ul_bullet_spacing, options.ol_number_spacing) = (1, 1);
    let markdown = HtmlToMarkdown::builder().options(options).build().convert(html).or(Err(Error::Damaged))?;
    let (markdown, title) = (marks::spelled(&markdown), on_one_line(title));
    let heading = format!("# {title}\n");
    Ok(if title.is_empty() || markdown.starts_with(&heading) { markdown } else { format!("{heading}\n{markdown}") })
}

/// Without what is not read, and with what the converter would lose put so that it stays.
fn tidied(html: &str) -> Document {
    let page = Document::from(html);
    for formula in page.select(".mwe-math-element, .katex, math").iter() {
        let tex = formula.select_single(r#"annotation[encoding="application/x-tex"]"#).text();
        if let Some(tex) = Some(tex).filter(|tex| !tex.is_empty()).or_else(|| formula.attr("alttext")) {
            replace(&formula, "code", &format!("${}$", tex.trim()));
        }
    }
    page.select("script:not([type='application/ld+json']), body script, style, noscript, template, svg, iframe")
        .remove();
    for picture in page.select("img").iter() {
        let words = on_one_line(&picture.attr_or("alt", ""));
        replace(&picture, "span", &if words.is_empty() { words } else { format!("(Picture: {words})") });
    }
    for (tag, (opening, closing)) in
        [("sup", marks::RAISED), ("sub", marks::LOWERED), ("del, s, strike", marks::STRUCK)]
    {
        page.select(tag).prepend_html(opening);
        page.select(tag).append_html(closing);
    }
    // One that holds another only lays the page out.
    for table in page.select("table:not(:has(table))").iter() {
        square(&table);
    }
    page
}

fn replace(element: &Selection<'_>, tag: &str, text: &str) {
    element.rename(tag);
    element.remove_all_attrs();
    element.set_text(text);
}

/// Markdown's tables need a header, and have no cells that span others. A label goes to each of its rows.
fn square(table: &Selection<'_>) {
    let span = |cell: &Selection<'_>, name| cell.attr_or(name, "").parse().unwrap_or(1).clamp(1, MOST_SPANNED);
    // For each column, in how many more rows it is taken, and by what.
    let (mut taken, mut rows) = (Vec::<(usize, String)>::new(), Vec::new());
    for row in table.select("tr").iter() {
        let mut column = 0;
        for cell in row.children().filter("td, th").iter() {
            while taken.get(column).is_some_and(|(rows, _)| *rows > 0) {
                column += 1;
            }
            let end = column + span(&cell, "colspan");
            taken.resize(taken.len().max(end), Default::default());
            taken[column..end].fill((span(&cell, "rowspan"), String::new()));
            taken[column].1 = cell.inner_html().into();
            column = end;
        }
        rows.push(Vec::from_iter(
            taken.iter().map(|(rows, html)| if *rows > 0 { html.clone() } else { String::new() }),
        ));
        taken.iter_mut().for_each(|(rows, _)| *rows = rows.saturating_sub(1));
    }
    if rows.len() < 2 || taken.len() < 2 {
        return;
    }
    let row = |cells: &[String], tag: &str| {
        format!("<tr>{}</tr>", String::from_iter(cells.iter().map(|cell| format!("<{tag}>{cell}</{tag}>"))))
    };
    let body = String::from_iter(rows[1..].iter().map(|cells| row(cells, "td")));
    let caption = table.select_single("caption").html();
    table.replace_with_html(format!(
        "<table>{caption}<thead>{}</thead><tbody>{body}</tbody></table>",
        row(&rows[0], "th")
    ));
}
