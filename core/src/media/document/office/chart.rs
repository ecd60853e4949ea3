//! A chart's data, put so that anydoc reads it right. It takes the values in a row, whatever their places.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::base::clock::days_after;
use crate::media::xml::attribute;

const MOST_POINTS: usize = 100_000;
const BLANK: &str = "<c:pt><c:v></c:v></c:pt>";

/// With blanks where points are missing, dates for the numbers of days, and a scatter chart as columns of x and y.
pub(super) fn marked(xml: &str) -> Option<String> {
    let counts = xml.split("<c:ptCount val=\"").skip(1).filter_map(|rest| rest.split('"').next()?.parse().ok());
    let rows = BLANK.repeat(counts.max().unwrap_or(0).min(MOST_POINTS));
    let epoch = if xml.contains("<c:date1904 val=\"1\"") {
        jiff::civil::date(1904, 1, 1)
    } else {
        jiff::civil::date(1899, 12, 30)
    };
    let (mut reader, mut marked) = (Reader::from_str(xml), String::new());
    let (mut next_point, mut are_dates, mut open) = (0, false, String::new());
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().ok()?;
        let source = xml.get(start..reader.buffer_position() as usize)?;
        match event {
            Event::Eof => return Some(marked),
            Event::Start(element) => {
                open = element.name().0.into();
                match element.name().0 {
                    "c:numCache" | "c:strCache" | "c:numLit" | "c:strLit" | "c:lvl" => {
                        (next_point, are_dates) = (0, false)
                    }
                    "c:pt" => {
                        let point = attribute(&element, "idx")?.parse().ok().filter(|point| *point < MOST_POINTS)?;
                        marked += &BLANK.repeat(usize::saturating_sub(point, next_point));
                        next_point = point + 1;
                    }
                    _ => {}
                }
                marked += &match element.name().0 {
                    "c:xVal" => format!("<c:tx><c:v>x</c:v></c:tx><c:cat>{rows}</c:cat><c:val>"),
                    "c:yVal" => "</c:ser><c:ser><c:tx><c:v>y</c:v></c:tx><c:val>".into(),
                    _ => source.into(),
                };
            }
            Event::End(element) if matches!(element.name().0, "c:xVal" | "c:yVal") => marked += "</c:val>",
            Event::Text(_)
                if open == "c:v"
                    && are_dates
                    && let Ok(days) = source.parse::<i32>() =>
            {
                marked += &days_after(epoch, days.into()).to_string();
            }
            Event::Text(_) if open == "c:formatCode" => {
                are_dates |= source.contains("yy");
                marked += source;
            }
            _ => marked += source,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_missing_point_keeps_its_place_and_days_become_dates() {
        let points =
            r#"<c:numCache><c:formatCode>m/d/yyyy</c:formatCode><c:pt idx="1"><c:v>45292</c:v></c:pt></c:numCache>"#;
        assert!(super::marked(points).unwrap().contains(r#"<c:pt><c:v></c:v></c:pt><c:pt idx="1"><c:v>2024-01-01<"#));
    }
}
