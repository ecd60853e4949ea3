//! LaTeX as a person would read it out: in German, or else in English.

use waggle_markup::latex::{self, Item, Node};

use crate::feature::speech::wording::is_among;

/// Tokens, and their English and German words. Another command is read as its name, which suits `\alpha`.
const WORDS: &[(&str, &str, &str)] = &[
    ("+", "plus", "plus"),
    ("- −", "minus", "minus"),
    ("=", "equals", "gleich"),
    (r"* × · \cdot \times", "times", "mal"),
    (r"/ \div", "divided by", "geteilt durch"),
    (r"\pm", "plus or minus", "plus minus"),
    (r"< \lt", "is less than", "kleiner als"),
    (r"> \gt", "is greater than", "größer als"),
    (r"≤ \le \leq", "is at most", "kleiner gleich"),
    (r"≥ \ge \geq", "is at least", "größer gleich"),
    (r"≠ \ne \neq", "is not equal to", "ungleich"),
    (r"≈ \approx", "is about", "ungefähr"),
    (r"\to \rightarrow", "to", "gegen"),
    (r"\Rightarrow \implies", "implies", "daraus folgt"),
    (r"\Leftrightarrow \iff", "if and only if", "genau dann, wenn"),
    (r"∞ \infty", "infinity", "unendlich"),
    (r"\in", "in", "Element von"),
    (r"\subset \subseteq", "is a subset of", "Teilmenge von"),
    (r"\cup", "union", "vereinigt mit"),
    (r"\cap", "intersected with", "geschnitten mit"),
    (r"\forall", "for all", "für alle"),
    (r"\exists", "there is", "es gibt"),
    (r"\sum", "the sum", "die Summe"),
    (r"\prod", "the product", "das Produkt"),
    (r"\int", "the integral", "das Integral"),
    (r"\lim", "the limit", "der Grenzwert"),
    (r"\partial", "partial", "partiell"),
    (r"\sin", "sine", "Sinus"),
    (r"\cos", "cosine", "Kosinus"),
    (r"\tan", "tangent", "Tangens"),
    (r"\log", "log", "Logarithmus"),
    (r"\ln", "natural log", "natürlicher Logarithmus"),
    (r"\vec", "vector", "Vektor"),
    (r"\dots \ldots \cdots", "and so on", "und so weiter"),
    (r"% \%", "percent", "Prozent"),
    (r"\circ", "degrees", "Grad"),
    ("!", "factorial", "Fakultät"),
    ("'", "prime", "Strich"),
    (r", ; \\", ",", ","),
];

pub(crate) fn spoken(latex: &str, language: &str) -> String {
    let words = Reader { is_german: language == "de" }.read(&latex::parse(latex));
    words.split_whitespace().collect::<Vec<_>>().join(" ").replace(" ,", ",").trim_end_matches(',').into()
}

struct Reader {
    is_german: bool,
}

impl Reader {
    fn say(&self, english: &'static str, german: &'static str) -> &'static str {
        if self.is_german { german } else { english }
    }

    fn read(&self, items: &[Item]) -> String {
        let is_heard = |item: &&Item| !matches!(item.node, Node::Whitespace | Node::Gap | Node::Sizing);
        let (mut items, mut parts) = (items.iter().filter(is_heard).peekable(), Vec::new());
        while let Some(item) = items.next() {
            parts.push(self.item(item));
            if let Node::Command("sum" | "prod" | "int" | "lim") = item.node {
                let is_limit = |item: &&Item| matches!(item.node, Node::Subscript(_) | Node::Superscript(_));
                parts.push(self.limits(std::iter::from_fn(|| items.next_if(is_limit))));
            }
        }
        parts.join(" ").trim().into()
    }

    fn item(&self, item: &Item) -> String {
        match &item.node {
            Node::Character | Node::Number | Node::Command(_) => self.word(item.source),
            Node::Whitespace | Node::Gap | Node::Sizing | Node::Begin(_) | Node::End(_) => String::new(),
            Node::Words(words) | Node::Applied("mathrm" | "operatorname", words) => {
                words.words().replace(['\\', '{', '}'], " ")
            }
            Node::Applied(name, argument) if latex::is_font(name) => self.item(argument),
            Node::Applied(name, argument) => format!("{} {}", self.word(&format!("\\{name}")), self.item(argument)),
            Node::Group(items) => self.read(items),
            Node::Superscript(exponent) => self.power(&self.item(exponent)),
            Node::Subscript(index) => self.item(index),
            Node::Fraction(upper, lower) => self.pair(upper, self.say("over", "durch"), lower),
            Node::Binomial(upper, lower) => self.pair(upper, self.say("choose", "über"), lower),
            Node::Root { degree, radicand } => self.root(degree.as_deref(), radicand),
            Node::Unread => item.source.replace(|mark: char| !mark.is_alphanumeric(), " "),
        }
    }

    fn word(&self, token: &str) -> String {
        match WORDS.iter().find(|(tokens, ..)| is_among(token, tokens)) {
            Some((_, english, german)) => self.say(english, german).into(),
            None if !token.contains(char::is_alphanumeric) => String::new(),
            None if self.is_german => token.trim_start_matches('\\').replace("{,}", ",").replace('.', ","),
            None => token.trim_start_matches('\\').replace("{,}", ","),
        }
    }

    fn power(&self, exponent: &str) -> String {
        match exponent {
            "2" => self.say("squared", "Quadrat").into(),
            "3" => self.say("cubed", "hoch 3").into(),
            "degrees" | "Grad" => exponent.into(),
            _ => format!("{} {exponent}{}", self.say("to the power of", "hoch"), pause_after(exponent)),
        }
    }

    fn pair(&self, upper: &Item, link: &str, lower: &Item) -> String {
        let (upper, lower) = (self.item(upper), self.item(lower));
        format!("{upper}{} {link} {lower}{}", pause_after(&upper), pause_after(&lower))
    }

    fn root(&self, degree: Option<&[Item]>, radicand: &Item) -> String {
        let name = match degree.map(|degree| self.read(degree)).as_deref() {
            None | Some("2") => self.say("the square root of", "Wurzel aus").into(),
            Some("3") => self.say("the cube root of", "dritte Wurzel aus").into(),
            Some(degree) => format!("{degree}{}", self.say("-th root of", "-te Wurzel aus")),
        };
        let radicand = self.item(radicand);
        format!("{name} {radicand}{}", pause_after(&radicand))
    }

    fn limits<'a>(&self, scripts: impl Iterator<Item = &'a Item<'a>>) -> String {
        let (mut lower, mut upper) = (None, None);
        for script in scripts {
            match &script.node {
                Node::Subscript(limit) => lower = Some(self.item(limit)),
                Node::Superscript(limit) => upper = Some(self.item(limit)),
                _ => {}
            }
        }
        let limits = match (lower, upper) {
            (Some(lower), Some(upper)) => {
                format!("{} {lower} {} {upper}", self.say("from", "von"), self.say("to", "bis"))
            }
            (Some(range), None) | (None, Some(range)) => format!("{} {range}", self.say("for", "für")),
            (None, None) => String::new(),
        };
        format!("{limits} {}", self.say("of", "von"))
    }
}

/// A pause tells the listener where a longer group ends.
fn pause_after(group: &str) -> &'static str {
    if group.split_whitespace().count() > 2 && !group.ends_with(',') { "," } else { "" }
}
