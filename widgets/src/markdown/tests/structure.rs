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
        ("[a][1]\n\n[1]: u 'title'\n[^2]: note", "‹@u a› ¶ [1]: ‹@u u› \"title\" ¶ [^2]: ‹@note note›"),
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
        ("<details>\n**a**\n- b\n</details>", "<details>\n‹b a› ¶ • b\n</details>"),
        ("<script>\nalert(1)\n</script>", "<script>\nalert(1)\n</script>"),
        ("<!-- note -->", "<!-- note -->"),
        ("```html\n<p>\n```", "html{<p>}"),
    ]);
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
