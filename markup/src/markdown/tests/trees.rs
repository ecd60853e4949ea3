use super::*;

#[test]
fn fenced_trees() {
    check(&[
        (
            "```\nMain (Node3D)\n├── Player (Body) ← moves\n│   └── Camera → looks\n│\n└── UI\n    └── a.rs  # b\n```",
            "(Main)[Node3D] / T(Player)[Body]«← moves» / IL(Camera)«→ looks» / I() / L(UI) / _L(a.rs)«# b»",
        ),
        ("```text\n.\n|-- a\n|   `-- b <- c\n`-- d\n```", "(.) / T(a) / IL(b)«<- c» / L(d)"),
        ("```gdscript\nA\n┠╴B\n┃ ┖╴C\n┖╴D\n```", "(A) / T(B) / IL(C) / L(D)"),
        (
            "```bash\n.\n├── a\n│\u{a0}\u{a0} └── b\n└── c\n\n1 directory, 2 files\n```",
            "(.) / T(a) / IL(b) / L(c) / () / ()«1 directory, 2 files»",
        ),
        ("```\nC:.\n+---a\n|       b\n\\---c\n```", "(C:.) / T(a) / I(b) / L(c)"),
    ]);
}

#[test]
fn unfenced_trees() {
    check(&[
        (
            "The files:\nsrc/\n├── __init__.py\n└── *.rs\nDone.",
            "The files: ¶ (src/) / T(__init__.py) / L(*.rs) ¶ Done.",
        ),
        ("Like this:\n├── a\n└── b", "Like this: ¶ T(a) / L(b)"),
        ("**app**\n|-- a\n`-- b\n    `-- c", "(app) / T(a) / L(b) / _L(c)"),
        ("> a\n> └── b\n>     └── c", "> (a) / : L(b) / : _L(c)"),
        ("- a\n  └── b\n- c", "• (a) / : L(b) ; • c"),
        ("`--all` lists\n`--one` does not", "‹c --all› lists\n‹c --one› does not"),
        ("a | b\n|-- | --|\n|1|2|", "row{a¦b} / row{1¦2}"),
    ]);
}

#[test]
fn other_drawings_are_code() {
    let drawings = [
        "┌───┬───┐\n│ a │ b │\n├───┼───┤\n│ 1 │ 2 │\n└───┴───┘",
        "+---+---+\n| a | b |\n+---+---+",
        "┌───┐\n│ a ├──▶ b\n└─┬─┘\n  ▼\n  c",
        "│ │ └─ day\n│ └─ hour\n└─ minute",
    ];
    for drawing in drawings {
        let code = format!("code{{{drawing}}}");
        check(&[(&format!("```\n{drawing}\n```"), &code), (&format!("See:\n{drawing}"), &format!("See: ¶ {code}"))]);
    }
    check(&[("```py\ns = '''\n└── a\n'''\nf(s)\n```", "py{s = '''\n└── a\n'''\nf(s)}")]);
}

#[test]
fn a_long_tree_is_one_tree_with_its_lines_as_written() {
    let tree = format!("root\n└── a\n{}    └── z", "    ├── b  (Node)\n".repeat(1000));
    for source in [format!("Intro:\n\n```\n{tree}\n```"), format!("Intro:\n{tree}")] {
        let document = parse(&source);
        let rows = &document.blocks()[1..];
        assert!(text_of(rows) == tree);
        assert_eq!(outline(&rows[1001..]), "_T(b)[Node] / _L(z)");
        assert_eq!(rows[1002].kind.slice(), Some(Slice { index: 1002, is_last: true }));
    }
}
