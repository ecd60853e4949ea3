use super::*;

#[test]
fn inline_marks() {
    check(&[
        ("**b** *i* ~~s~~ `c` ***bi***", "‹b b› ‹i i› ‹s s› ‹c c› ‹bi bi›"),
        ("~one~ and ~5 to ~10", "~one~ and ~5 to ~10"),
        ("6*7 and 2*3*(4) *is* 2**3", "6*7 and 2*3*(4) ‹i is› 2**3"),
        ("<span lang=\"es\">*el* perro</span> </span>", "‹i el› perro </span>"),
        ("**Price:**~5", "‹b Price:›~5"),
        ("これは**「大事」**です", "これは‹b 「大事」›です"),
        ("a &#xFFFC; b ~", "a  b ~"),
        ("one\ntwo  \nthree", "one\ntwo\nthree"),
        ("\\*a\\* &amp; &#13;&#1;b", "*a* & \n�b"),
    ]);
}

#[test]
fn links_and_images() {
    check(&[
        ("[a **b**](http://x/~y)", "‹@http://x/~y a ›‹b@http://x/~y b›"),
        ("see https://a.org/~b.", "see ‹@https://a.org/~b https://a.org/~b›."),
        ("<https://a.org>", "‹@https://a.org https://a.org›"),
        ("[](u)", "‹@u u›"),
        ("a ![alt *x*](u) b", "a ¶ image{alt x@u} ¶ b"),
        ("[![alt](u)](v)", "image{alt@u} ¶ ‹@v v›"),
        ("# ![alt](u)", "h1{‹@u alt›}"),
        ("| ![alt](u) |\n|-|", "row{‹@u alt›}"),
        ("[a][1]\n\n[1]: u 'title'", "‹@u a› ¶ [1]: ‹@u u› \"title\""),
        ("[a]: u\n[a]: v\ntext", "[a]: ‹@u u› ¶ [a]: ‹@v v› ¶ text"),
    ]);
}

#[test]
fn a_link_may_be_defined_far_from_its_use() {
    let document = parse(&format!("[Far]\n\n[near]: v\n\n{}[near]\n\n[far]: u", "filler\n\n".repeat(2000)));
    let text = outline(document.blocks());
    assert!(text.starts_with("‹@u Far›") && text.ends_with("‹@v near› ¶ [far]: ‹@u u›"));
}

#[test]
fn html_is_text() {
    check(&[
        ("a <b>c</b><br>d<BR />e", "a <b>c</b>\nd\ne"),
        ("<div>\n**a**\n- b\n</div>", "<div>\n‹b a› ¶ • b\n</div>"),
        ("H<sub>2</sub>O, 10<sup>-3</sup>, a<sup>q</sup></sup>", "H₂O, 10⁻³, a^(q)</sup>"),
        ("<script>\nalert(1)\n</script>", "<script>\nalert(1)\n</script>"),
        ("<!-- note -->", "<!-- note -->"),
        ("```html\n<p>\n```", "html{<p>}"),
    ]);
}

#[test]
fn footnotes() {
    check(&[
        (
            "a[^1] b[^two]\n[^1]: one\n\n    more\n[^two]: *2*",
            "a‹n [1]› b‹n [two]› ¶ † ‹n [1]› one ¶ : more ; † ‹n [two]› ‹i 2›",
        ),
        ("[^abc]+ and [^0-9] and [^0] `[^1]` [^1](u)", "[^abc]+ and [^0-9] and [^0] ‹c [^1]› ‹@u ^1›"),
        ("```\n[^1]: a\n```", "code{[^1]: a}"),
    ]);
    let far = parse(&format!("a[^far]\n\n{}[^far]: b", "filler\n\n".repeat(2000)));
    assert!(outline(far.blocks()).starts_with("a‹n [far]›"));
}

#[test]
fn alerts() {
    check(&[
        ("> [!WARNING]\n> Hot.\n>\n> - a", "> Alert(Warning) ; : Hot. ¶ : • a"),
        ("> [!tip] Stir", "> Alert(Tip) ; : Stir"),
        ("[!NOTE] and\n> [!OTHER]", "[!NOTE] and ¶ > [!OTHER]"),
    ]);
}

#[test]
fn details_fold_only_what_they_enclose() {
    check(&[
        ("<details>\n<summary><b>A</b> $x^2$</summary>\n\n- b\n</details>\nc", "fold{A x²} ¶ »• b ¶ »end ¶ c"),
        ("<details open><summary>A</summary>b</details>\n\nc", "open{A} ¶ »b ¶ »end ¶ c"),
        ("<details>\n\n<summary>\nA\n</summary>\n\n|a|\n|-|\n</details>", "fold{A} ¶ »row{a} ¶ »end"),
        ("<details>\na\n<details>\nb\n</details>\nc\n</details>", "fold{} ¶ »a ¶ »fold{} ¶ »»b ¶ »»end ¶ »c ¶ »end"),
        ("Use <details> and </details> so.\n\n<details> folds.", "Use <details> and </details> so. ¶ <details> folds."),
        (
            "```html\n<details>\n<summary>A</summary>\n</details>\n```",
            "html{<details>\n<summary>A</summary>\n</details>}",
        ),
    ]);
}

#[test]
fn a_drawing_follows_its_code_once_that_is_whole() {
    check(&[
        ("```Mermaid\ngraph TD\n```", "Mermaid{graph TD}…Mermaid{graph TD}"),
        ("> ```xml\n> <svg></svg>\n> ```", "> xml{<svg></svg>}…: Svg{<svg></svg>}"),
        ("```svg\n<svg>\n```\n```mermaid\n```", "svg{<svg>} ¶ mermaid{}"),
    ]);
    let source = format!("<svg>\n{}</svg>", "<path d='M 0 0'/>\n".repeat(1000));
    let document = parse(&format!("```svg\n{source}\n```"));
    assert!(matches!(&document.blocks().last().unwrap().kind, Kind::Drawing(drawing) if *drawing.source == source));
}

#[test]
fn typed_text_has_only_code() {
    check_with(
        |source| Document::parse(Syntax::Typed, source.to_owned()),
        &[
            ("# *a*\n\n  `b` ``c`d``", "# *a*\n\n  ‹c b› ‹c c`d›"),
            ("a\n\n```py\nx = `1`\n```\n\nb\n```\nopen", "a ¶ py{x = `1`} ¶ b ¶ code{open}"),
            ("it`s Bo`s ` one\n``` not a fence", "it`s Bo`s ` one\n``` not a fence"),
        ],
    );
}

#[test]
fn blocks_and_containers() {
    check(&[
        ("", ""),
        ("# a\nb\n---\n\n***", "h1{a} ¶ h2{b} ¶ rule"),
        ("a\n- b\n  - c\n- d\n\n- e", "a ¶ • b ; : • c ; • d ¶ • e"),
        ("3. a\n3. b\n\n   c", "3° a ; 4° b ¶ : c"),
        ("- [ ] a\n- [x] b", "☐ a ; ☑ b"),
        ("> # a\n> - b\n>\n> ```rust x\n> c\n> ```\n> |d|\n> |-|", "> h1{a} ¶ : • b ¶ : rust{c} ¶ : row{d}"),
        ("42.", "42° "),
        ("-\n- a\n\n>\n\nb", "•  ; • a ¶ >  ¶ b"),
        ("    a\n\n    b\n```\n```", "code{a\n\nb} ¶ code{}"),
        ("a\r\nb\rc\0\u{1b}\u{fffc}0\u{fffc}", "a\nb\nc���0�"),
    ]);
}

#[test]
fn tables() {
    check(&[
        ("a | b\n-|-\n1 | 2<br>3\n4", "row{a¦b} / row{1¦2\n3} / row{4¦}"),
        ("|a|b|\n|-|-|\n|1|2|**3**|4|", "row{a¦b} / row{1¦2 | ‹b 3›|4}"),
        ("|a|b|\n|-|-|\n|`x|y`|c\\|d|", "row{a¦b} / row{‹c x|y›¦c|d}"),
    ]);
    let document = parse("|a|b|c|\n|-|:-:|-:|");
    let Kind::Table(row) = &document.blocks()[0].kind else { panic!("{document:?}") };
    assert_eq!(*row.columns, [Align::Left, Align::Center, Align::Right]);
}

#[test]
fn plain_and_verbatim_text_stay_as_typed() {
    let read = |syntax| move |source: &str| Document::parse(syntax, source.to_owned());
    check_with(read(Syntax::Plain), &[("", ""), ("  # *a*\r\n\n\t$b$", "  # *a*\n\n\t$b$")]);
    check_with(read(Syntax::Verbatim), &[("", ""), ("a\n└── *b*\n", "code{a\n└── *b*}")]);
}

/// Run with `COMMONMARK_SPEC` naming the specification's `spec.txt`.
#[test]
#[ignore = "needs the CommonMark specification"]
fn no_commonmark_example_loses_text() {
    let spec = std::fs::read_to_string(std::env::var("COMMONMARK_SPEC").unwrap()).unwrap().replace('→', "\t");
    let fence = "`".repeat(32);
    let examples: Vec<_> = spec.split(&format!("{fence} example")).skip(1).collect();
    assert!(!examples.is_empty());

    let mut failures = Vec::new();
    for example in examples {
        let (source, html) = example.split(&fence).next().unwrap().split_once("\n.\n").unwrap();
        let source = source.strip_prefix('\n').unwrap_or(source);
        let untagged: String = html.split('<').map(|part| part.split_once('>').map_or(part, |part| part.1)).collect();
        let wanted = ["&lt;", "&gt;", "&amp;", "&quot;"].iter().fold(untagged, |text, name| text.replace(name, ""));
        let with_language = |block: &Block| match &block.kind {
            Kind::Code(code) => format!("{} {}", code.language.as_deref().unwrap_or_default(), code.text),
            kind => kind.texts().concat(),
        };
        let shown: String = parse(source).blocks().iter().map(with_language).collect();
        let mut rest = shown.chars();
        if !wanted.chars().filter(|c| c.is_alphanumeric()).all(|c| rest.any(|shown| shown == c)) {
            failures.push(format!("{source:?} shows {shown:?}"));
        }
        streaming::assert_streams(Syntax::Markdown, source, &[1]);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn names_and_paths_stay_as_they_were_written() {
    assert_eq!(plain("Keep __init__.py and __both words__"), "Keep __init__.py and both words");
    let document = parse("[plan](My Notes/my plan.txt)");
    let Kind::Paragraph(rich) = &document.blocks()[0].kind else { panic!("no paragraph") };
    assert_eq!((rich.text.as_str(), rich.spans[0].style.link.as_deref()), ("plan", Some("My Notes/my plan.txt")));
}
