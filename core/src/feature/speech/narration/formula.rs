//! LaTeX as a person would read it out: in German, or else in English.
//!
//! Two formulas that differ never sound alike. An exponent, a numerator or the like is either one word, or it is said
//! in brackets.

mod symbols;

use std::sync::LazyLock;

use regex::Regex;
use waggle_markup::latex::{self, Item, Node};

use super::saying::{self, Tongue};
use symbols::Role;

pub(super) fn spoken(latex: &str, tongue: Tongue) -> String {
    static BLANK: LazyLock<Regex> = LazyLock::new(|| saying::pattern(r"(?:\\?_){2,}"));
    let latex = BLANK.replace_all(latex, r"\square ");
    let latex = latex.trim_end().trim_end_matches([',', '.']);
    let words = Reader { tongue }.read(&latex::parse(latex));
    Vec::from_iter(words.split_whitespace()).join(" ").replace(" ,", ",").trim_end_matches(',').into()
}

struct Reader {
    tongue: Tongue,
}

/// The items that are seen, as one level.
type Row<'a> = [&'a Item<'a>];

impl Reader {
    fn read(&self, items: &[Item]) -> String {
        self.row(&flattened(items))
    }

    fn row(&self, row: &Row) -> String {
        let (mut said, mut at, mut open_bars) = (String::new(), 0, 0);
        while let Some(item) = row.get(at) {
            let (before, rest) = row.split_at(at);
            let (words, length) = match &item.node {
                _ if matches!(item.source, "|" | r"\lvert" | r"\rvert" | r"\vert") => {
                    (self.bar(before, &rest[1..], &mut open_bars).into(), 1)
                }
                Node::Number => self.number(rest),
                // The limits of an integral that has been worked out.
                Node::Subscript(lower)
                    if before.last().is_some_and(|it| matches!(it.source, "]" | "|"))
                        && let Some(Node::Superscript(upper)) = rest.get(1).map(|it| &it.node) =>
                {
                    let (from, to) = self.tongue.pick(("from", "to"), ("von", "bis"));
                    (format!("{from} {} {to} {},", self.argument(lower.content()), self.argument(upper.content())), 2)
                }
                Node::Character if is_capital(item) => self.capitals(rest),
                Node::Command(_) if matches!(symbols::role(item.source), Role::Function | Role::Big) => {
                    self.function(rest)
                }
                Node::Character
                    if matches!(item.source, "f" | "g" | "h")
                        && let Some(value) = lone_argument(&rest[1..]) =>
                {
                    (format!("{} {} {},", item.source, self.tongue.pick("of", "von"), self.row(&[value])), 4)
                }
                _ => (self.item(item, before.last().copied(), rest.get(1).copied()), 1),
            };
            said.extend([" ", &words]);
            at += length;
        }
        said.trim().trim_end_matches(',').into()
    }

    fn item(&self, item: &Item, previous: Option<&Item>, next: Option<&Item>) -> String {
        let pick = |english, german| self.tongue.pick(english, german);
        let follows_number = previous.is_some_and(|it| it.node == Node::Number || matches!(it.source, "." | ","));
        let words = match &item.node {
            // Not a ratio or a division, but as in `f: x`.
            Node::Character
                if item.source == ":"
                    && ![previous, next]
                        .iter()
                        .flatten()
                        .any(|it| it.node == Node::Number || "()".contains(it.source)) =>
            {
                return pick("colon", "Doppelpunkt").into();
            }
            Node::Character | Node::Number | Node::Command(_) => return symbols::name(item.source, self.tongue),
            Node::Whitespace | Node::Gap | Node::Sizing | Node::Group(_) => return String::new(),
            Node::Unread => return item.source.replace(|mark: char| !mark.is_alphanumeric(), " "),
            Node::Begin(name) if name.ends_with("matrix") => return pick("the matrix,", "die Matrix,").into(),
            Node::End(name) if name.ends_with("matrix") => {
                return pick(", end of matrix,", ", Ende der Matrix,").into();
            }
            Node::Begin(_) | Node::End(_) => return ",".into(),
            Node::Words(words) | Node::Applied("mathrm" | "operatorname", words) => {
                let words = words.words().replace(['\\', '{', '}', '~'], " ").replace("^2", "²").replace("^3", "³");
                let count = previous.filter(|it| it.node == Node::Number).map(|it| it.source);
                let unit = count.and_then(|count| saying::unit(words.trim(), count, self.tongue));
                return unit.unwrap_or_else(|| saying::words(&words, self.tongue));
            }
            Node::Applied("boxed" | "underline", inner) if flattened(inner.content()).is_empty() => {
                return symbols::name(r"\square", self.tongue);
            }
            Node::Applied("tag", number) => format!(", {} {}", pick("equation", "Gleichung"), number.words()),
            Node::Applied("label", _) => return String::new(),
            Node::Applied("boxed", inner) => return self.read(inner.content()),
            Node::Applied("overline" | "bar", digits) if follows_number && digits.words().parse::<u64>().is_ok() => {
                let digits = Vec::from_iter(digits.words().chars().map(String::from)).join(" ");
                format!("{} {digits}", pick("repeating", "Periode"))
            }
            Node::Applied(name, inner) => {
                match symbols::known(&item.source.replace(['{', '}', ' '], ""), self.tongue) {
                    Some(set) => set.into(),
                    None => format!(
                        "{} {}",
                        symbols::name(&format!("\\{name}"), self.tongue),
                        self.argument(inner.content())
                    ),
                }
            }
            Node::Superscript(exponent) => self.power(exponent.content()),
            Node::Subscript(index) => format!("{} {}", pick("sub", "Index"), self.argument(index.content())),
            Node::Fraction(upper, lower) => {
                let named = saying::fraction(&upper.words(), &lower.words(), self.tongue);
                let share = named.unwrap_or_else(|| self.pair(upper, pick("over", "durch"), lower));
                let is_mixed = follows_number && [upper, lower].iter().all(|it| it.words().parse::<u64>().is_ok());
                if is_mixed && !next.is_some_and(is_postfix) {
                    format!("{} {share}", pick("and", "und"))
                } else {
                    share
                }
            }
            Node::Binomial(upper, lower) => self.pair(upper, pick("choose", "über"), lower),
            Node::Root { degree, radicand } => self.root(degree.as_deref(), radicand),
        };
        match next {
            Some(next) if is_postfix(next) && !is_script(item) => self.in_brackets(&words),
            // The pause tells where it ends.
            Some(next) if !is_postfix(next) && !matches!(&*words, "squared" | "Quadrat") => words + ",",
            _ => words,
        }
    }

    fn argument(&self, items: &[Item]) -> String {
        let row = flattened(items);
        let words = self.row(&row);
        if matches!(row[..], [only] if is_atom(only)) || is_bracketed(&row) { words } else { self.in_brackets(&words) }
    }

    fn in_brackets(&self, words: &str) -> String {
        format!("{} {words} {}", symbols::name("(", self.tongue), symbols::name(")", self.tongue))
    }

    /// Digits in groups, as in `1\,000` and the English `1,000`, are one number.
    fn number(&self, row: &Row) -> (String, usize) {
        let (mut digits, mut rest) = (row[0].source.replace("{,}", ","), &row[1..]);
        let is_group =
            |item: &Item| item.node == Node::Number && item.source.find(['.', '{']).unwrap_or(item.source.len()) == 3;
        loop {
            rest = match rest {
                [more, ..] if more.node == Node::Number => {
                    digits += &more.source.replace("{,}", ",");
                    &rest[1..]
                }
                [comma, more, ..] if comma.source == "," && is_group(more) && self.tongue != Tongue::German => {
                    digits.extend([",", more.source]);
                    &rest[2..]
                }
                _ => return (saying::number(&digits, self.tongue), row.len() - rest.len()),
            }
        }
    }

    fn capitals(&self, row: &Row) -> (String, usize) {
        let count = row.iter().take_while(|item| is_capital(item)).count();
        let letters = Vec::from_iter(row[..count].iter().map(|item| symbols::name(item.source, self.tongue))).join(" ");
        if count == 1 {
            return (format!("{} {letters}", self.tongue.pick("capital", "groß")), 1);
        }
        let is_small_next = row.get(count).is_some_and(|next| next.source.chars().all(char::is_lowercase));
        let small = if is_small_next { self.tongue.pick("small", "klein") } else { "" };
        (format!("{} {letters} {small}", self.tongue.pick("capitals", "Großbuchstaben")), count)
    }

    /// With its scripts.
    fn function(&self, row: &Row) -> (String, usize) {
        let pick = |english, german| self.tongue.pick(english, german);
        let scripts = &row[1..][..row[1..].iter().take_while(|item| is_script(item)).count()];
        let is_big = symbols::role(row[0].source) == Role::Big;
        let script = |item: &&Item| match &item.node {
            Node::Subscript(lower) if is_big && scripts.len() == 1 => {
                format!("{} {},", pick("for", "für"), self.read(lower.content()))
            }
            Node::Subscript(lower) if is_big => format!("{} {}", pick("from", "von"), self.read(lower.content())),
            Node::Superscript(upper) if is_big => format!("{} {},", pick("to", "bis"), self.read(upper.content())),
            Node::Subscript(base) => format!("{} {}", pick("to the base", "zur Basis"), self.argument(base.content())),
            _ => self.item(item, None, None),
        };
        let mut words =
            Vec::from_iter([symbols::name(row[0].source, self.tongue)].into_iter().chain(scripts.iter().map(script)));
        let (of, length) = (if is_big { pick("of", "über") } else { pick("of", "von") }, 1 + scripts.len());
        match lone_argument(&row[length..]).filter(|_| !is_big && scripts.is_empty()) {
            Some(value) => (format!("{} {of} {},", words[0], self.row(&[value])), length + 3),
            None => {
                words.extend((is_big || !scripts.is_empty()).then(|| of.into()));
                (words.join(" "), length)
            }
        }
    }

    fn bar(&self, before: &Row, after: &Row, open: &mut usize) -> &'static str {
        let follows_value =
            before.last().is_some_and(|last| symbols::role(last.source) != Role::Sign && last.source != "|");
        let bars_left = after.iter().filter(|item| matches!(item.source, "|" | r"\rvert" | r"\vert")).count();
        if *open > 0 && (follows_value || bars_left < *open) {
            *open -= 1;
            self.tongue.pick(", end of absolute value,", ", Betrag Ende,")
        } else if bars_left > *open {
            *open += 1;
            self.tongue.pick("the absolute value of", "Betrag von")
        } else {
            self.tongue.pick("bar", "senkrechter Strich")
        }
    }

    fn power(&self, exponent: &[Item]) -> String {
        let pick = |english, german| self.tongue.pick(english, german);
        let row = flattened(exponent);
        let words = match &row[..] {
            [only] if only.source == "2" => return pick("squared", "Quadrat").into(),
            [only] if only.source == "3" => return pick("cubed", "hoch 3").into(),
            [only] if only.source == r"\circ" => return pick("degrees", "Grad").into(),
            [sign, number] if sign.source == "-" && number.node == Node::Number => self.row(&row),
            _ => self.argument(exponent),
        };
        format!("{} {words}", pick("to the power of", "hoch"))
    }

    fn pair(&self, upper: &Item, link: &str, lower: &Item) -> String {
        format!("{} {link} {}", self.argument(upper.content()), self.argument(lower.content()))
    }

    fn root(&self, degree: Option<&[Item]>, radicand: &Item) -> String {
        let pick = |english, german| self.tongue.pick(english, german);
        let name = match degree.map(|degree| self.argument(degree)).as_deref() {
            None | Some("2") => pick("the square root of", "Wurzel aus").into(),
            Some("3") => pick("the cube root of", "dritte Wurzel aus").into(),
            Some(degree) => format!("{} {degree} {}", pick("the root of degree", "Wurzel vom Grad"), pick("of", "aus")),
        };
        format!("{name} {}", self.argument(radicand.content()))
    }
}

/// Braces are not seen, so they group nothing.
fn flattened<'a>(items: &'a [Item<'a>]) -> Vec<&'a Item<'a>> {
    let seen = |item: &'a Item<'a>| match &item.node {
        Node::Group(inner) => flattened(inner),
        Node::Whitespace | Node::Gap | Node::Sizing => Vec::new(),
        _ if item.source == "~" => Vec::new(),
        _ => vec![item],
    };
    items.iter().flat_map(seen).collect()
}

/// The `x` of `(x)`, unless an exponent or the like applies to the brackets.
fn lone_argument<'a>(row: &Row<'a>) -> Option<&'a Item<'a>> {
    let [open, value, close, rest @ ..] = row else { return None };
    ((open.source, close.source) == ("(", ")") && is_atom(value) && !rest.first().is_some_and(|next| is_postfix(next)))
        .then_some(*value)
}

/// Whether its first bracket closes at its end.
fn is_bracketed(row: &Row) -> bool {
    let mut depth = 0;
    let end = row.iter().position(|item| {
        depth += i32::from(item.source == "(") - i32::from(item.source == ")");
        depth <= 0
    });
    row.len() > 1 && end == Some(row.len() - 1)
}

fn is_atom(item: &Item) -> bool {
    matches!(item.node, Node::Character | Node::Number | Node::Command(_) | Node::Words(_))
}

fn is_capital(item: &Item) -> bool {
    item.node == Node::Character && item.source.starts_with(char::is_uppercase)
}

fn is_script(item: &Item) -> bool {
    matches!(item.node, Node::Subscript(_) | Node::Superscript(_))
}

fn is_postfix(item: &Item) -> bool {
    is_script(item) || matches!(item.source, "!" | "'")
}
