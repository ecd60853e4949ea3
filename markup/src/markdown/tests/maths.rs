use super::*;

#[test]
fn prices_and_variables_are_not_maths() {
    check(&[
        ("Tea is **$2.50**, cake $4, and $x^2$ is maths.", "Tea is ‹b $2.50›, cake $4, and x² is maths."),
        ("CO$_2$, 10$^{-3}$ m$^2$, 5$\\times$3 and $ x = 5 $", "CO₂, 10⁻³ m², 5×3 and x = 5"),
        ("$a_{i}$ and $b_{j}$", "aᵢ and bⱼ"),
        ("**$5** or **$x$**", "‹b $5› or ‹b x›"),
        ("the $n$th, $ x^2 $ and \\(y\\)", "the nth, x² and y"),
        ("\\$x\\$ \\[1\\] \\[see above\\]", "$x$ [1] [see above]"),
        ("a\\[i\\] #\\[non_exhaustive\\]", "a[i] #[non_exhaustive]"),
        ("$5, or `$x$` and `$$`", "$5, or ‹c $x$› and ‹c $$›"),
        ("```sh\necho $a$ $$\n- ~\n$$\n```\n$$", "sh{echo $a$ $$\n- ~\n$$} ¶ $$"),
        ("| $$ | $|x|$ |\n|-|-|\n| $$ | $$ |", "row{$$¦|x|} / row{$$¦$$}"),
    ]);
    let unchanged = [
        "$5 to $10",
        "$5-$10",
        "$HOME and $PATH",
        "$HOME/$USER and ${A}${B}",
        "5$ or 10$",
        "cheap ($$) and dear ($$$)",
        "$$ is the shell's id, $$ again",
    ];
    check(&unchanged.map(|text| (text, text)));
}

#[test]
fn display_formulas() {
    check(&[
        ("a\n\\begin{align*}\nx \\\\\ny\n\\end{align*}", "a ¶ formula{\\begin{align*}\nx \\\\\ny\n\\end{align*}}"),
        ("$$a*b*c$$", "formula{a*b*c}"),
        ("so $$x$$ and \\[y_1\\] hold", "so ¶ formula{x} ¶ and ¶ formula{y_1} ¶ hold"),
        ("so $$a\n- b\n=\n1. c\n> d$$ holds", "so ¶ formula{a\n- b\n=\n1. c\n> d} ¶ holds"),
        ("\\[\na \\\\[2pt]\n+ b\n\\]", "formula{a \\\\[2pt]\n+ b}"),
        ("$$\na\n\n    b\n$$\nc", "formula{a\n\nb} ¶ c"),
        ("1. a\n   $$\n   x\n   - y\n   $$\n2. b", "1° a ¶ : formula{x\n- y} ; 2° b"),
        ("> $$\n> x\n> ---\n> $$", "> formula{x\n---}"),
        ("```math\nx^2\n```", "formula{x^2}"),
        ("|$$x^2$$|\n|-|", "row{x²}"),
        ("$$x\n\ny", "$$x ¶ y"),
    ]);
}

#[test]
fn inline_formulas_read_as_text() {
    let cases = [
        ("E=mc^2", "E = mc²"),
        ("2\\frac{7}{11}", "2 7/11"),
        ("x^{a+q}", "x^(a+q)"),
        ("x_{n-1}^{-2}", "xₙ₋₁⁻²"),
        ("x_b + x_\\text{max}", "x_b + xₘₐₓ"),
        ("-\\alpha x\\leq 2\\pi", "−αx ≤ 2π"),
        ("\\frac{a+b}{2c} - \\frac12 + \\frac{dy}{dx}", "(a + b)/(2c) − ½ + dy/dx"),
        ("\\frac{a}{b}c = \\frac\\pi{2}", "(a/b)c = π/2"),
        ("\\sqrt2 \\sqrt[3]{x+1}", "√2 ³√(x + 1)"),
        ("x \\in \\mathbb{R}^n", "x ∈ ℝⁿ"),
        ("5\\,\\text{km per h}", "5 km per h"),
        ("\\hat{x} \\not\\equiv \\vec v", "x\u{302} ≡\u{338} v\u{20d7}"),
        ("\\sum_{i=1}^n \\sin\\theta_i", "∑ᵢ₌₁ⁿ sin θᵢ"),
        ("f'\\left( 90^\\circ \\right)", "f′(90°)"),
        ("\\begin{pmatrix}a&b\\\\c&d\\end{pmatrix}", "(a b; c d)"),
        ("\\unknown{a}{b} + 1", "\\unknown{a}{b} + 1"),
    ];
    for (latex, expected) in cases {
        assert_eq!(plain(&format!("${latex}$")), expected);
    }
}

#[test]
fn what_text_cannot_show_is_typeset() {
    let is_typeset = |latex: &str| outline(parse(&format!("${latex}$")).blocks()).starts_with("‹t");
    for latex in ["E=mc^2", r"-\alpha x_1 \leq 2\pi", r"x \in \mathbb{R}^n", r"\sin(90^\circ)", r"5\,\text{km}"] {
        assert!(!is_typeset(latex), "{latex}");
    }
    let typeset =
        r"\frac12 \sqrt{2} \sum_i \int \lim_{x} \vec{v} \mathbf{v} x^{a+q} x_b x_i^2 e^{x^2} \binom12 \boxed{1} \new";
    for latex in typeset.split(' ') {
        assert!(is_typeset(latex), "{latex}");
    }
}

#[test]
fn deep_formulas_keep_their_text() {
    for opener in ["{", "x^{", "\\sqrt{", "\\sqrt[", "\\hat{", "\\frac"] {
        let document = parse(&format!("\\({}ж\\)", opener.repeat(300)));
        assert!(text_of(document.blocks()).contains('ж'), "{opener}");
    }
}
