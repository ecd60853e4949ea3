use super::*;

struct Bare;

impl html::Medium for Bare {
    fn alert(&self, alert: Alert) -> String {
        format!("{alert:?}")
    }

    fn details(&self) -> String {
        "More".into()
    }
}

#[test]
fn markdown_comes_back_as_it_was_written() {
    for text in [
        "# A *title*\n\nSome **bold *and* ~~gone~~** `code`, [a **link**](<a b>), https://a.example/a_b and $\\frac{1}{2}$.",
        "snake_case, 2*3, $5 and a < b [c] & d",
        "\\*not italic\\* and \\`no code\\`",
        "1\\. no list",
        "9. a\n10. b\n    - [x] c\n\n    more",
        "> [!TIP]\n> a\n>\n> ```rust\n> b\n> ```\n\n> c",
        "| a | b |\n| --- | --: |\n| `c` | d\\|e<br>f |",
        "a[^1]\n\n$$\nx^2\n$$\n\n[^1]: b",
        "<details>\n<summary>a</summary>\n\nb\n\n</details>",
    ] {
        let written = source::write(parse(text).blocks(), Syntax::Markdown);
        assert_eq!(written, text);
    }
    let long = "word ".repeat(2000);
    assert_eq!(source::write(parse(&long).blocks(), Syntax::Markdown), long.trim());
}

#[test]
fn html_has_the_structure_of_the_blocks() {
    for (markdown, expected) in [
        ("3. a\n   - b\n4. **c**", r#"<ol start="3"><li>a<ul><li>b</li></ul></li><li><strong>c</strong></li></ol>"#),
        ("- a\n\n1. b", "<ul><li>a</li></ul><ol><li>b</li></ol>"),
        ("> [!TIP]\n> a", r#"<blockquote class="tip"><p><strong>Tip</strong></p><p>a</p></blockquote>"#),
        (
            "<details>\n\n- a\n\n</details>\n\n</details>",
            "<details><summary>More</summary><ul><li>a</li></ul></details>",
        ),
        ("a\n<b onclick=x> $x^2$ [c](javascript:x)", "<p>a<br>&lt;b onclick=x&gt; x² c</p>"),
    ] {
        assert_eq!(html::write(parse(markdown).blocks(), &Bare).replace('\n', ""), expected);
    }
}
