//! The structure of a LaTeX formula. Reading never fails, and every character ends up in an item.

/// Beyond this the rest is [`Node::Unread`], which bounds the recursion of all that walks the tree.
const DEEPEST: usize = 24;

#[derive(Debug, PartialEq)]
pub struct Item<'a> {
    pub node: Node<'a>,
    /// As it was written.
    pub source: &'a str,
}

/// A group in braces, a command or one character.
pub type Argument<'a> = Box<Item<'a>>;

#[derive(Debug, PartialEq)]
pub enum Node<'a> {
    /// Also the place of an argument that is missing, and then its source is empty.
    Character,
    /// With its decimal point, or its decimal comma in braces.
    Number,
    Whitespace,
    /// Such as `\quad`.
    Gap,
    /// Such as `\left`. It changes sizes, and has no meaning.
    Sizing,
    /// One that takes no argument, or is not known, without its backslash.
    Command(&'a str),
    /// A font, an accent or the like.
    Applied(&'a str, Argument<'a>),
    /// Such as `\text`.
    Words(Argument<'a>),
    Group(Vec<Item<'a>>),
    Superscript(Argument<'a>),
    Subscript(Argument<'a>),
    Fraction(Argument<'a>, Argument<'a>),
    Binomial(Argument<'a>, Argument<'a>),
    Root {
        degree: Option<Vec<Item<'a>>>,
        radicand: Argument<'a>,
    },
    Begin(String),
    End(String),
    Unread,
}

pub fn parse(latex: &str) -> Vec<Item<'_>> {
    Parser { rest: latex, depth: 0 }.items(None)
}

impl<'a> Item<'a> {
    /// What an argument holds, without its braces.
    pub fn content(&self) -> &[Item<'a>] {
        match &self.node {
            Node::Group(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// An argument as ordinary text.
    pub fn words(&self) -> String {
        let word = |item: &Item<'a>| match item.node {
            Node::Gap => " ",
            Node::Command(escaped @ ("%" | "$" | "&" | "_" | "#")) => escaped,
            _ => item.source,
        };
        self.content().iter().map(word).collect()
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn items(&mut self, closer: Option<&str>) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        while !self.rest.is_empty() && !closer.is_some_and(|closer| self.skip(closer)) {
            items.push(self.item(Self::node));
        }
        items
    }

    fn item(&mut self, read: fn(&mut Self) -> Node<'a>) -> Item<'a> {
        let start = self.rest;
        if self.depth > DEEPEST {
            return Item { node: Node::Unread, source: std::mem::take(&mut self.rest) };
        }
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        Item { node, source: &start[..start.len() - self.rest.len()] }
    }

    fn node(&mut self) -> Node<'a> {
        if !self.take_while(char::is_whitespace).is_empty() {
            Node::Whitespace
        } else if self.skip_number() {
            Node::Number
        } else if self.skip("^") {
            Node::Superscript(self.argument())
        } else if self.skip("_") {
            Node::Subscript(self.argument())
        } else {
            self.atom()
        }
    }

    /// Of a number it is only the first digit, as in `\frac12`.
    fn argument(&mut self) -> Argument<'a> {
        self.take_while(char::is_whitespace);
        if self.rest.starts_with('}') {
            return Box::new(Item { node: Node::Character, source: "" });
        }
        Box::new(self.item(Self::atom))
    }

    fn atom(&mut self) -> Node<'a> {
        match self.character() {
            "{" => Node::Group(self.items(Some("}"))),
            "\\" => self.command(),
            _ => Node::Character,
        }
    }

    fn command(&mut self) -> Node<'a> {
        let name = match self.take_while(|letter| letter.is_ascii_alphabetic()) {
            "" => self.character(),
            letters => letters,
        };
        match name {
            "frac" | "dfrac" | "tfrac" | "cfrac" => Node::Fraction(self.argument(), self.argument()),
            "binom" | "dbinom" | "tbinom" => Node::Binomial(self.argument(), self.argument()),
            "sqrt" => {
                let degree = if self.skip("[") { Some(self.items(Some("]"))) } else { None };
                Node::Root { degree, radicand: self.argument() }
            }
            "text" | "textrm" | "textbf" | "textit" | "texttt" | "textsf" | "mbox" => Node::Words(self.argument()),
            "tag" => {
                self.skip("*");
                Node::Applied(name, self.argument())
            }
            "begin" => Node::Begin(self.argument().words()),
            "end" => Node::End(self.argument().words()),
            "left" | "right" | "middle" | "big" | "bigl" | "bigr" | "Big" | "Bigl" | "Bigr" | "bigg" | "Bigg" => {
                // A dot stands for no bracket.
                self.skip(".");
                Node::Sizing
            }
            "displaystyle" | "textstyle" | "limits" | "nolimits" | "rm" | "bf" | "!" => Node::Sizing,
            "," | ":" | ";" | " " | "quad" | "qquad" => Node::Gap,
            _ if is_font(name) || is_accent(name) || matches!(name, "pmod" | "label") => {
                Node::Applied(name, self.argument())
            }
            _ => Node::Command(name),
        }
    }

    fn skip_number(&mut self) -> bool {
        let is_digit = |digit: char| digit.is_ascii_digit();
        if self.take_while(is_digit).is_empty() {
            return false;
        }
        if let Some(decimals) = self.rest.strip_prefix('.').or(self.rest.strip_prefix("{,}"))
            && decimals.starts_with(is_digit)
        {
            self.rest = decimals.trim_start_matches(is_digit);
        }
        true
    }

    fn skip(&mut self, mark: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(mark) else { return false };
        self.rest = rest;
        true
    }

    /// Empty at the end.
    fn character(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    fn take_while(&mut self, is_wanted: fn(char) -> bool) -> &'a str {
        self.take(self.rest.len() - self.rest.trim_start_matches(is_wanted).len())
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }
}

/// Whether the command only changes how its argument looks.
pub fn is_font(name: &str) -> bool {
    let fonts = ["rm", "bf", "it", "sf", "tt", "frak", "bb", "cal", "scr"];
    name.strip_prefix("math").is_some_and(|font| fonts.contains(&font))
        || matches!(name, "boldsymbol" | "bm" | "boxed" | "operatorname")
}

fn is_accent(name: &str) -> bool {
    let accents =
        "hat widehat tilde widetilde bar overline underline vec overrightarrow dot ddot acute grave breve check not";
    accents.split(' ').any(|accent| accent == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_without_braces_is_one_digit_or_one_command() {
        let items = parse(r"\frac12\sqrt[3]\pi^23");
        let [fraction, root, power, rest] = &items[..] else { panic!("{items:?}") };
        assert!(matches!(&fraction.node, Node::Fraction(above, below) if (above.source, below.source) == ("1", "2")));
        assert!(matches!(&root.node, Node::Root { degree: Some(_), radicand } if radicand.node == Node::Command("pi")));
        assert_eq!((power.source, rest.source), ("^2", "3"));
    }

    #[test]
    fn nothing_is_lost_of_what_is_broken_or_too_deep() {
        let deep = ["{", r"\sqrt", r"\frac{", r"\sqrt[", "x^{"].map(|opening| opening.repeat(100_000));
        let broken = ["", "\\", "}{", r"\frac{1", "x^", "{x^}", "__ ___ a", r"\text{ä\", "1.", "1{,}5.5"];
        for latex in deep.iter().map(String::as_str).chain(broken) {
            assert_eq!(parse(latex).iter().map(|item| item.source).collect::<String>(), latex);
        }
    }
}
