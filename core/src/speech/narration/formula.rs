//! LaTeX as a person would read it out: in German, or else in English.

use crate::speech::wording::is_among;

/// Deeper groups are read without their structure.
const DEEPEST: usize = 24;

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
const SILENT: &str = r"\left \right \big \Big \bigg \Bigg \quad \qquad \displaystyle \limits \boxed \mathbf \mathbb
    \mathcal \mathit \boldsymbol";

pub fn spoken(latex: &str, language: &str) -> String {
    let mut reader = Reader { rest: latex, is_german: language == "de", depth: 0 };
    let mut parts = Vec::new();
    while !reader.rest.is_empty() {
        parts.push(reader.until("}"));
    }
    parts.join(" ").split_whitespace().collect::<Vec<_>>().join(" ").replace(" ,", ",").trim_end_matches(',').into()
}

struct Reader<'a> {
    rest: &'a str,
    is_german: bool,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn say(&self, english: &'static str, german: &'static str) -> &'static str {
        if self.is_german { german } else { english }
    }

    /// A command, a number or one character.
    fn token(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_start();
        let mut characters = self.rest.chars();
        let first = characters.next()?;
        let tail = characters.as_str();
        let rest = match first {
            '\\' if tail.starts_with(|letter: char| letter.is_ascii_alphabetic()) => {
                tail.trim_start_matches(|letter: char| letter.is_ascii_alphabetic())
            }
            '\\' => tail.strip_prefix(|_| true).unwrap_or(tail),
            '0'..='9' => after_number(tail),
            _ => tail,
        };
        let token = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        Some(token)
    }

    fn skip(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, closer: &str) -> String {
        let mut parts = Vec::new();
        while let Some(token) = self.token().filter(|token| *token != closer) {
            parts.push(self.read(token));
        }
        parts.join(" ").trim().into()
    }

    /// A group, or a single token, of which a number gives only its first digit: `\frac12`.
    fn argument(&mut self) -> String {
        match self.rest.trim_start().split_at_checked(1) {
            Some((digit, rest)) if digit.contains(|digit: char| digit.is_ascii_digit()) => {
                self.rest = rest;
                digit.into()
            }
            _ => self.token().map(|token| self.read(token)).unwrap_or_default(),
        }
    }

    fn verbatim(&mut self) -> &'a str {
        if !self.skip('{') {
            return "";
        }
        let (text, rest) = self.rest.split_once('}').unwrap_or((self.rest, ""));
        self.rest = rest;
        text
    }

    fn read(&mut self, token: &'a str) -> String {
        if self.depth == DEEPEST {
            return self.word(token);
        }
        self.depth += 1;
        let words = match token {
            "{" => self.until("}"),
            "^" => self.power(),
            "_" => self.argument(),
            r"\frac" | r"\dfrac" | r"\tfrac" => self.pair("over", "durch"),
            r"\binom" => self.pair("choose", "über"),
            r"\sqrt" => self.root(),
            r"\sum" | r"\prod" | r"\int" | r"\lim" => self.with_limits(token),
            r"\text" | r"\textbf" | r"\mathrm" | r"\operatorname" => self.verbatim().replace(['\\', '{'], " "),
            r"\begin" | r"\end" => {
                self.verbatim();
                String::new()
            }
            _ => self.word(token),
        };
        self.depth -= 1;
        words
    }

    fn word(&self, token: &str) -> String {
        match WORDS.iter().find(|(tokens, ..)| is_among(token, tokens)) {
            Some((_, english, german)) => self.say(english, german).into(),
            None if is_among(token, SILENT) || !token.contains(char::is_alphanumeric) => String::new(),
            None if self.is_german => token.trim_start_matches('\\').replace("{,}", ",").replace('.', ","),
            None => token.trim_start_matches('\\').replace("{,}", ","),
        }
    }

    fn power(&mut self) -> String {
        match self.argument().as_str() {
            "2" => self.say("squared", "Quadrat").into(),
            "3" => self.say("cubed", "hoch 3").into(),
            unit @ ("degrees" | "Grad") => unit.into(),
            exponent => format!("{} {exponent}{}", self.say("to the power of", "hoch"), pause_after(exponent)),
        }
    }

    fn pair(&mut self, english: &'static str, german: &'static str) -> String {
        let (upper, lower) = (self.argument(), self.argument());
        format!("{upper}{} {} {lower}{}", pause_after(&upper), self.say(english, german), pause_after(&lower))
    }

    fn root(&mut self) -> String {
        let degree = if self.skip('[') { self.until("]") } else { "2".into() };
        let name = match degree.as_str() {
            "2" => self.say("the square root of", "Wurzel aus").into(),
            "3" => self.say("the cube root of", "dritte Wurzel aus").into(),
            _ => format!("{degree}{}", self.say("-th root of", "-te Wurzel aus")),
        };
        let radicand = self.argument();
        format!("{name} {radicand}{}", pause_after(&radicand))
    }

    fn with_limits(&mut self, operator: &str) -> String {
        let name = self.word(operator);
        let lower = self.skip('_').then(|| self.argument());
        let upper = self.skip('^').then(|| self.argument());
        let limits = match (lower, upper) {
            (Some(lower), Some(upper)) => {
                format!("{} {lower} {} {upper}", self.say("from", "von"), self.say("to", "bis"))
            }
            (Some(range), None) | (None, Some(range)) => format!("{} {range}", self.say("for", "für")),
            (None, None) => String::new(),
        };
        format!("{name} {limits} {}", self.say("of", "von"))
    }
}

fn after_number(text: &str) -> &str {
    let is_digit = |digit: char| digit.is_ascii_digit();
    let rest = text.trim_start_matches(is_digit);
    let decimals =
        rest.strip_prefix('.').or(rest.strip_prefix("{,}")).filter(|decimals| decimals.starts_with(is_digit));
    decimals.map_or(rest, |decimals| decimals.trim_start_matches(is_digit))
}

/// A pause tells the listener where a longer group ends.
fn pause_after(group: &str) -> &'static str {
    if group.split_whitespace().count() > 2 && !group.ends_with(',') { "," } else { "" }
}
