//! LaTeX as someone would type it without LaTeX. `$` stays, to mark where formulas begin and end.

use waggle_markup::latex::{self, Item, Node};

const REPLACED: &[(&str, &str)] = &[("{,}", ","), ("{.}", "."), (r"^\circ", "°"), (r"^{\circ}", "°")];

pub(crate) fn plain(text: &str) -> String {
    let text = REPLACED.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    // The sign that closes a formula has no digit after it.
    let has_only_prices = text.split('$').skip(1).all(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    typed(&latex::parse(&if has_only_prices { text.replace(r"\$", "$").replace('$', r"\$") } else { text }))
}

fn typed(items: &[Item]) -> String {
    items.iter().map(item).collect()
}

fn item(Item { node, source }: &Item) -> String {
    match node {
        Node::Character | Node::Number | Node::Whitespace | Node::Unread => (*source).to_owned(),
        Node::Gap => " ".into(),
        Node::Sizing => String::new(),
        Node::Command(name) => symbol(name).map_or_else(|| format!(" {name} "), String::from),
        Node::Applied(name, argument) if !latex::is_font(name) => format!(" {name} {}", item(argument)),
        Node::Applied(_, argument) | Node::Words(argument) => format!(" {}", typed(argument.content())),
        Node::Group(items) => format!("{{{}}}", typed(items)),
        // This may be no LaTeX at all, as in `2^10` or a blank of underscores, so the mark and its spaces stay.
        Node::Superscript(argument) | Node::Subscript(argument) => {
            source[..source.len() - argument.source.len()].to_owned() + &item(argument)
        }
        Node::Fraction(above, below) => fraction(&typed(above.content()), &typed(below.content())),
        Node::Binomial(above, below) => format!(" binom {}{}", item(above), item(below)),
        Node::Root { degree: None, radicand } => format!("√({})", typed(radicand.content())),
        Node::Root { degree: Some(degree), radicand } => {
            format!("(({})^(1/({})))", typed(radicand.content()), typed(degree))
        }
        Node::Begin(name) => format!(" begin {{{name}}}"),
        Node::End(name) => format!(" end {{{name}}}"),
    }
}

/// Two whole numbers get the fraction slash, as in `½`, so that they can be part of a mixed number.
fn fraction(above: &str, below: &str) -> String {
    if above.chars().chain(below.chars()).all(|c| c.is_ascii_digit()) {
        format!(" {above}⁄{below} ")
    } else {
        format!("(({above})/({below}))")
    }
}

fn symbol(name: &str) -> Option<&'static str> {
    Some(match name {
        "(" | ")" | "[" | "]" => "$",
        "\\" => ";",
        "lor" | "vee" => "∨",
        "land" | "wedge" => "∧",
        "cdot" | "times" => "*",
        "div" => "/",
        "pm" => "±",
        "le" | "leq" => "≤",
        "ge" | "geq" => "≥",
        "lt" => "<",
        "gt" => ">",
        "ne" | "neq" => "≠",
        "approx" | "in" => "=",
        "mid" | "vert" | "lvert" | "rvert" => "|",
        "$" => " dollar ",
        "pi" => "π",
        "alpha" => "α",
        "beta" => "β",
        "gamma" => "γ",
        "theta" => "θ",
        "lambda" => "λ",
        _ => return None,
    })
}
