//! LaTeX as someone would type it without LaTeX. `$` stays, to mark where formulas begin and end.

const REPLACED: &[(&str, &str)] = &[("{,}", ","), ("{.}", "."), (r"^\circ", "°"), (r"^{\circ}", "°")];
/// Commands that only change how their argument looks.
const STYLES: &[&str] = &["text", "textbf", "textrm", "mathrm", "mathbf", "mathbb", "mathit", "operatorname", "boxed"];

pub fn plain(text: &str) -> String {
    convert(&REPLACED.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to)))
}

fn convert(mut rest: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        let name;
        (name, rest) = after.split_at(name_length(after));
        plain += &match name {
            "frac" | "dfrac" | "tfrac" => fraction(&argument(&mut rest), &argument(&mut rest)),
            "sqrt" => root(&mut rest),
            _ if STYLES.contains(&name) => format!(" {}", argument(&mut rest)),
            _ => symbol(name).map_or_else(|| format!(" {name} "), String::from),
        };
    }
    plain + rest
}

/// A command's name is letters, or one other character.
fn name_length(text: &str) -> usize {
    match text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()) {
        0 => text.chars().next().map_or(0, char::len_utf8),
        letters => letters,
    }
}

/// A group in braces, a command or one character.
fn argument(rest: &mut &str) -> String {
    let text = rest.trim_start();
    let (argument, after) = if let Some(group) = text.strip_prefix('{') {
        let mut depth = 1;
        let end = group.find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        });
        end.map_or((group, ""), |end| (&group[..end], &group[end + 1..]))
    } else if let Some(command) = text.strip_prefix('\\') {
        text.split_at(1 + name_length(command))
    } else {
        text.split_at(text.chars().next().map_or(0, char::len_utf8))
    };
    *rest = after;
    convert(argument)
}

/// Two whole numbers get the fraction slash, as in `½`, so that they can be part of a mixed number.
fn fraction(above: &str, below: &str) -> String {
    if above.chars().chain(below.chars()).all(|c| c.is_ascii_digit()) {
        format!(" {above}⁄{below} ")
    } else {
        format!("(({above})/({below}))")
    }
}

fn root(rest: &mut &str) -> String {
    let Some((degree, after)) = rest.strip_prefix('[').and_then(|text| text.split_once(']')) else {
        return format!("√({})", argument(rest));
    };
    *rest = after;
    format!("(({})^(1/({degree})))", argument(rest))
}

fn symbol(name: &str) -> Option<&'static str> {
    Some(match name {
        "left" | "right" | "big" | "Big" | "displaystyle" | "!" => "",
        "," | ";" | ":" | " " | "quad" | "qquad" => " ",
        "(" | ")" | "[" | "]" => "$",
        "\\" | "lor" | "vee" | "land" | "wedge" => ";",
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
