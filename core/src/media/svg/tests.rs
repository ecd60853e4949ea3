use super::*;

const FIT: Fit = Fit { width: 800.0, height: 800.0, scale: 1.0 };

fn drawing(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="800" height="400">{body}</svg>"#)
}

fn is_blank(source: &str) -> bool {
    render(source, FIT).unwrap().rgba.iter().all(|byte| *byte == 0)
}

/// Twelve levels, each of which uses the one below ten times.
fn tower(level: impl Fn(usize, usize) -> String) -> String {
    (1..=12).map(|id| level(id, id - 1)).collect()
}

#[test]
fn a_drawing_shrinks_to_fit_and_keeps_its_transparency() {
    let source = drawing(r#"<rect width="800" height="400" fill="red" opacity="0.5"/>"#);
    let pixels = render(&source, Fit { width: 100.0, height: 100.0, scale: 2.0 }).unwrap();
    assert_eq!((pixels.width, pixels.height, &pixels.rgba[..4]), (200, 100, [255, 0, 0, 128].as_slice()));
}

#[test]
fn what_models_write_is_drawn() {
    let arrow =
        r#"<style>.a { marker-end: url(#m) }</style><marker id="m"><path class="a" d="M0 0L3 1L0 2"/></marker>"#;
    let bodies = [
        r#"<text y="20" font-family="No Such Font">Hello</text>"#.into(),
        format!(r#"{arrow}<path class="a" d="M9 9H99" stroke="red" stroke-dasharray="4 2"/>"#),
        r#"<filter id="f"><feDropShadow/></filter><rect width="200" height="90" filter="url(#f)"/>"#.into(),
        format!(r#"{}<circle r="9"/>{}"#, r#"<g opacity="0.99">"#.repeat(60), "</g>".repeat(60)),
    ];
    for body in bodies {
        assert!(!is_blank(&drawing(&body)), "{body}");
    }
    assert!(!is_blank("\n<?xml version=\"1.0\"?><svg viewBox=\"0 0 9 9\"><circle r=\"5\"/></svg>"));
}

#[test]
fn no_file_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("private.svg");
    std::fs::write(&path, drawing(r#"<rect id="r" width="800" height="400"/>"#)).unwrap();
    let path = path.display();
    assert!(is_blank(&drawing(&format!(r#"<image href="{path}" width="99" height="99"/><use href="{path}#r"/>"#))));
}

#[test]
fn broken_drawings_are_invalid() {
    for source in ["", "<svg", "<html/>", &drawing("<g>")] {
        assert!(matches!(render(source, FIT), Err(Error::Invalid(_))), "{source}");
    }
}

#[test]
fn bombs_are_refused() {
    let filtered =
        |filter: &str| format!(r#"<filter id="f" {filter}</filter><rect width="800" height="400" filter="url(#f)"/>"#);
    let marked = |id, below| {
        let paths = format!(r#"<path class="c{id}" d="M0 0H1"/>"#).repeat(10);
        format!(r#"<style>.c{id} {{ marker-end: url(#m{below}) }}</style><marker id="m{id}">{paths}</marker>"#)
    };
    let bodies = [
        tower(|id, below| format!(r#"<g id="g{id}">{}</g>"#, format!(r##"<use href="#g{below}"/>"##).repeat(10))),
        tower(marked) + r#"<path d="M0 0H1" marker-end="url(#m12)"/>"#,
        "<g>".repeat(10_000) + &"</g>".repeat(10_000),
        "<g/>".repeat(MAX_NODES as usize),
        format!("<text>{}</text>", "a".repeat(100_000)),
        filtered(r#"><feTurbulence numOctaves="100000"/>"#),
        filtered(r#"><feMorphology radius="500"/>"#),
        filtered(&format!(r#"x="-50" y="-50" width="100" height="100">{}"#, "<feDropShadow/>".repeat(20))),
        r#"<pattern id="p" width="90" height="90"><circle r="1"/></pattern>
           <rect width="800" height="400" fill="url(#p)"/>"#
            .into(),
        r#"<path d="M0 0H900" stroke="red" stroke-dasharray="0.001"/>"#.repeat(50),
        r#"<rect width="800" height="400" opacity="0.5"/>"#.repeat(5_000),
    ];
    for (index, body) in bodies.iter().enumerate() {
        assert_eq!(render(&drawing(body), FIT).err(), Some(Error::TooComplex), "bomb {index}");
    }
    assert_eq!(render(r#"<!DOCTYPE svg [<!ENTITY a "a">]><svg/>"#, FIT).err(), Some(Error::TooComplex));
    assert_eq!(png(r#"<svg width="99999" height="99999"/>"#, 2.0).err(), Some(Error::TooComplex));
}

#[test]
fn text_is_measured_as_it_is_shaped() {
    let width = |text, is_bold| Ruler::default().width(text, Font { size: 12, is_bold });
    assert!(width("WWW", false) > 3.0 * width("iii", false) && width("<&>", false) > 0.0);
    assert!(width("Total", true) > width("Total", false));
}

#[test]
fn diagrams_have_their_labels_as_text() {
    let sources = [
        "flowchart TD\n A[Honey] --> B{\"a < b & c\"}",
        "sequenceDiagram\n Bee->>+Hive: Honey",
        "classDiagram\n Food <|-- Honey",
    ];
    for source in sources {
        let diagram = mermaid(source).unwrap();
        assert!(diagram.contains(">Honey<") && !diagram.contains("<foreignObject"), "{diagram}");
        assert!(!is_blank(&diagram));
    }
}

#[test]
fn bad_diagrams_are_refused() {
    assert!(matches!(mermaid("no diagram at all"), Err(Error::Invalid(_))));
    assert_eq!(mermaid("kanban\n Todo"), Err(Error::Invalid("Unsupported diagram type: kanban".into())));
    let chain: String = (0..2_000).map(|n| format!("n{n} --> n{}\n", n + 1)).collect();
    assert_eq!(mermaid(&format!("flowchart TD\n{chain}")), Err(Error::TooComplex));
}
