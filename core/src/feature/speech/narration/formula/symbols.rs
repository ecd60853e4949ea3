//! The names of a formula's symbols.

use crate::feature::speech::narration::saying::Tongue;
use crate::feature::speech::wording::is_among;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A value follows it.
    Sign,
    Function,
    /// Its scripts are limits.
    Big,
    Other,
}

/// Spellings, and their English and German words.
type Names = &'static [(&'static str, &'static str, &'static str)];

const SIGNS: Names = &[
    ("+", "plus", "plus"),
    ("- − –", "minus", "minus"),
    ("=", "equals", "gleich"),
    (r"* × · ⋅ \cdot \times \ast", "times", "mal"),
    (r"/ ÷ \div", "divided by", "geteilt durch"),
    (":", "to", "geteilt durch"),
    (r"± \pm", "plus or minus", "plus oder minus"),
    (r"\mp", "minus or plus", "minus oder plus"),
    (r"< \lt", "is less than", "kleiner als"),
    (r"> \gt", "is greater than", "größer als"),
    (r"≤ \le \leq \leqslant", "is at most", "kleiner oder gleich"),
    (r"≥ \ge \geq \geqslant", "is at least", "größer oder gleich"),
    (r"≠ \ne \neq", "is not equal to", "ungleich"),
    (r"≈ \approx", "is about", "ungefähr"),
    (r"\equiv", "is congruent to", "kongruent"),
    (r"\sim", "is similar to", "ähnlich"),
    (r"\propto", "is proportional to", "proportional zu"),
    (r"\perp", "is perpendicular to", "senkrecht auf"),
    (r"\parallel", "is parallel to", "parallel zu"),
    (r"→ \to \rightarrow \longrightarrow", "goes to", "gegen"),
    (r"\mapsto", "maps to", "wird abgebildet auf"),
    (r"⇒ \Rightarrow \implies", "implies", "daraus folgt"),
    (r"⇔ \Leftrightarrow \iff", "if and only if", "genau dann, wenn"),
    (r"∈ \in", "in", "Element von"),
    (r"∉ \notin", "not in", "kein Element von"),
    (r"\subset", "is a subset of", "Teilmenge von"),
    (r"\subseteq", "is a subset of or equal to", "Teilmenge oder gleich"),
    (r"∪ \cup", "union", "vereinigt mit"),
    (r"∩ \cap", "intersected with", "geschnitten mit"),
    (r"\setminus", "without", "ohne"),
    (r"\land \wedge", "and also", "und zugleich"),
    (r"\lor \vee", "or", "oder"),
    (r"\neg \lnot \not", "not", "nicht"),
    (r"\mid", "given", "unter der Bedingung"),
    (r"\circ", "after", "nach"),
    (r"\forall", "for all", "für alle"),
    (r"\exists", "there is", "es gibt"),
    (r"\pmod \bmod \mod", "modulo", "modulo"),
    ("√", "the square root of", "Wurzel aus"),
    ("(", ", open bracket,", ", Klammer auf,"),
    (r"[ \lbrack", ", open square bracket,", ", eckige Klammer auf,"),
    (r"\{ \lbrace", ", open brace,", ", geschweifte Klammer auf,"),
    (",", "comma", "Komma"),
    (";", "semicolon", "Semikolon"),
    ("&", ",", ","),
    (r"\\", ", next row,", ", nächste Zeile,"),
];

const FUNCTIONS: Names = &[
    (r"\sin", "sine", "Sinus"),
    (r"\cos", "cosine", "Kosinus"),
    (r"\tan", "tangent", "Tangens"),
    (r"\cot", "cotangent", "Kotangens"),
    (r"\sinh", "hyperbolic sine", "Sinus hyperbolicus"),
    (r"\cosh", "hyperbolic cosine", "Kosinus hyperbolicus"),
    (r"\arcsin", "arc sine", "Arkussinus"),
    (r"\arccos", "arc cosine", "Arkuskosinus"),
    (r"\arctan", "arc tangent", "Arkustangens"),
    (r"\log", "log", "Logarithmus"),
    (r"\ln", "natural log", "natürlicher Logarithmus"),
];

const BIG: Names = &[
    (r"\sum", "the sum", "die Summe"),
    (r"\prod", "the product", "das Produkt"),
    (r"\int", "the integral", "das Integral"),
    (r"\lim", "the limit", "der Grenzwert"),
];

const OTHERS: Names = &[
    (")", ", close bracket,", ", Klammer zu,"),
    (r"] \rbrack", ", close square bracket,", ", eckige Klammer zu,"),
    (r"\} \rbrace", ", close brace,", ", geschweifte Klammer zu,"),
    (r"\square \Box □", "blank", "Lücke"),
    ("?", "what", "wie viel"),
    (".", "point", "Punkt"),
    (r"\|", "double bar", "Doppelstrich"),
    (r"∞ \infty", "infinity", "unendlich"),
    (r"\emptyset \varnothing", "the empty set", "die leere Menge"),
    (r"\partial", "partial", "partiell"),
    (r"\angle", "angle", "Winkel"),
    (r"\triangle", "triangle", "Dreieck"),
    (r"… \dots \ldots \cdots", "and so on", "und so weiter"),
    (r"% \%", "percent", "Prozent"),
    (r"\$", "dollar", "Dollar"),
    (r"° \degree", "degrees", "Grad"),
    ("²", "squared", "Quadrat"),
    ("³", "cubed", "hoch 3"),
    ("!", "factorial", "Fakultät"),
    (r"' \prime", "prime", "Strich"),
    (r"\vec \overrightarrow", "vector", "Vektor"),
    (r"\hat \widehat", "hat", "Dach"),
    (r"\bar \overline", "overline", "quer"),
    (r"\mathbf \boldsymbol \bm", "bold", "fett"),
    (r"\mathcal \mathscr", "script", "Schreibschrift"),
    (r"\mathit \mathsf \mathtt", "", ""),
    (r"\mathbbN", "the natural numbers", "die natürlichen Zahlen"),
    (r"\mathbbZ", "the integers", "die ganzen Zahlen"),
    (r"\mathbbQ", "the rational numbers", "die rationalen Zahlen"),
    (r"\mathbbR", "the real numbers", "die reellen Zahlen"),
    (r"\mathbbC", "the complex numbers", "die komplexen Zahlen"),
    (r"\mathbb", "double-struck", "mit Doppelstrich"),
    // An English voice would say the article, and a Roman numeral.
    ("a A", "eigh", "a"),
    (r"\xi", "ksi", "ksi"),
];

const ROLES: [(Role, Names); 4] =
    [(Role::Sign, SIGNS), (Role::Function, FUNCTIONS), (Role::Big, BIG), (Role::Other, OTHERS)];

pub(super) fn role(token: &str) -> Role {
    let has_it = |(_, names): &(Role, Names)| names.iter().any(|(spellings, ..)| is_among(token, spellings));
    ROLES.into_iter().find(has_it).map_or(Role::Other, |(role, _)| role)
}

pub(super) fn known(token: &str, tongue: Tongue) -> Option<&'static str> {
    let mut names = ROLES.into_iter().flat_map(|(_, names)| names);
    names.find(|(spellings, ..)| is_among(token, spellings)).map(|(_, english, german)| tongue.pick(*english, *german))
}

/// Any other command is read as its name, which suits `\alpha`, and any other character is left to the voice.
pub(super) fn name(token: &str, tongue: Tongue) -> String {
    match (known(token, tongue), token.strip_prefix('\\')) {
        (Some(name), _) => name.into(),
        (None, Some(name)) if name.starts_with(char::is_uppercase) => {
            format!("{} {name}", tongue.pick("capital", "groß"))
        }
        (None, name) => name.unwrap_or(token).into(),
    }
}
