//! Recursive descent, from the loosest binding to the tightest:
//!
//! ```text
//! sum      = product (("+" | "-") product)*
//! product  = signed (("*" | "/" | "%" | "mod" | nothing) signed)*
//! signed   = ("-" | "+" | "√" | "∛") signed | suffixed ("^" signed)?
//! suffixed = atom ("!" | "!!" | "%" | "°" | superscript)*
//! atom     = number | constant | variable | function "(" sum ("," sum)* ")" | "(" sum ")"
//! ```

use num_bigint::BigInt;

use super::expression::{Binary, Expression, Unary};
use super::number::{Number, add, divide, modulo, multiply, negate, subtract};
use super::power::{cbrt, power, sqrt};
use super::{Error, MAX_DEPTH, MAX_LENGTH, Result, angle, names, whole};

const MINUS: &[&str] = &["-", "−", "–"];
const SUMS: &[(&[&str], Binary)] = &[(&["+"], add), (MINUS, subtract)];
const PRODUCTS: &[(&[&str], Binary)] =
    &[(&["*", "×", "·", "⋅", "∗"], multiply), (&["/", "÷", "∕", "⁄"], divide), (&["%", "mod"], modulo)];
const PREFIXES: &[(&[&str], Unary)] = &[(MINUS, negate), (&["+"], Ok), (&["√"], sqrt), (&["∛"], cbrt)];
const SUFFIXES: &[(&[&str], Unary)] =
    &[(&["!!"], whole::double_factorial), (&["!"], whole::factorial), (&["°", "deg"], angle::radians)];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];
/// How much of the text an error quotes.
const EXCERPT: usize = 20;

pub(crate) fn parse(text: &str, variable: Option<&str>) -> Result<Expression> {
    if text.chars().nth(MAX_LENGTH).is_some() {
        return Err(Error::TooLong);
    }
    let text = text.trim_end().trim_end_matches('=').to_lowercase();
    let mut parser = Parser { rest: &text, depth: 0, variable };
    let expression = parser.sum()?;
    if parser.ahead().is_empty() { Ok(expression) } else { Err(parser.expected("an operator")) }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    variable: Option<&'a str>,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<Expression> {
        let mut sum = self.product()?;
        while let Some(operation) = self.operator(SUMS) {
            sum = sum.with(operation, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expression> {
        let mut product = self.signed()?;
        // Never implied before a number, or `1 000` would be 0.
        while let Some(operation) = self.operator(PRODUCTS).or(starts_factor(self.ahead()).then_some(multiply)) {
            product = product.with(operation, self.signed()?);
        }
        Ok(product)
    }

    /// Every recursion passes through here.
    fn signed(&mut self) -> Result<Expression> {
        if self.depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        self.depth += 1;
        let signed = match self.operator(PREFIXES) {
            Some(operation) => self.signed()?.then(operation),
            None => {
                let base = self.suffixed()?;
                if self.eat("^") || self.eat("**") { base.with(power, self.signed()?) } else { base }
            }
        };
        self.depth -= 1;
        Ok(signed)
    }

    fn suffixed(&mut self) -> Result<Expression> {
        let mut value = self.atom()?;
        loop {
            value = if let Some(operation) = self.operator(SUFFIXES) {
                value.then(operation)
            } else if self.is_at_percent() && self.eat("%") {
                value.with(divide, Number::whole(100))
            } else if self.rest.starts_with(|c| SUPERSCRIPTS.contains(c)) {
                value.with(power, self.superscript()?)
            } else {
                return Ok(value);
            };
        }
    }

    /// `%` is the remainder if an operand follows. Before a minus, spacing tells `7 % -2` from `50% - 2`.
    fn is_at_percent(&self) -> bool {
        let Some(after) = self.ahead().strip_prefix('%').map(str::trim_start) else { return false };
        let is_signed = MINUS.iter().filter_map(|minus| after.strip_prefix(minus)).any(|rest| !rest.starts_with(' '));
        !(starts_number(after) || starts_factor(after) || is_signed && self.rest.starts_with(' '))
    }

    fn superscript(&mut self) -> Result<Number> {
        let error = self.expected("an exponent");
        let plain = |raised| SUPERSCRIPTS.chars().zip("0123456789-".chars()).find(|pair| pair.0 == raised);
        let digits: String =
            self.take(|c| SUPERSCRIPTS.contains(c)).chars().filter_map(plain).map(|pair| pair.1).collect();
        digits.parse::<BigInt>().map(Number::whole).map_err(|_| error)
    }

    fn atom(&mut self) -> Result<Expression> {
        self.rest = self.ahead();
        if let Some((_, close)) = BRACKETS.into_iter().find(|(open, _)| self.eat(open)) {
            let inner = self.sum()?;
            if self.eat(close) { Ok(inner) } else { Err(self.expected("an operator or a closing bracket")) }
        } else if starts_number(self.rest) {
            self.number()
        } else if self.rest.starts_with(starts_name) {
            self.named()
        } else {
            Err(self.expected("a number, a name or an opening bracket"))
        }
    }

    fn number(&mut self) -> Result<Expression> {
        let error = self.expected("a number");
        let written = self.take(|c| c.is_ascii_digit() || c == '.' || c == '_').replace('_', "");
        let (whole, fraction) = written.split_once('.').unwrap_or((&written, ""));
        let digits: BigInt = [whole, fraction].concat().parse().map_err(|_| error)?;
        let exponent = self.exponent() - fraction.len();
        let number = Expression::from(Number::whole(digits));
        if exponent == BigInt::ZERO {
            return Ok(number);
        }
        Ok(number.with(multiply, Expression::from(Number::whole(10)).with(power, Number::whole(exponent))))
    }

    /// The `e-3` of `2e-3`. An `e` without digits is the constant.
    fn exponent(&mut self) -> BigInt {
        let Some(signed) = self.rest.strip_prefix('e') else { return BigInt::ZERO };
        let unsigned = signed.strip_prefix(['+', '-', '−']).unwrap_or(signed);
        if !unsigned.starts_with(|c: char| c.is_ascii_digit()) {
            return BigInt::ZERO;
        }
        self.rest = unsigned;
        let magnitude: BigInt = self.take(|c| c.is_ascii_digit()).parse().unwrap_or_default();
        if signed.starts_with(['-', '−']) { -magnitude } else { magnitude }
    }

    fn named(&mut self) -> Result<Expression> {
        let name = if self.rest.starts_with(|c: char| c.is_ascii()) {
            self.take(|c| c.is_ascii_alphanumeric())
        } else {
            self.take(|c| starts_name(c) && !c.is_ascii())
        };
        if self.variable == Some(name) {
            return Ok(Expression::variable());
        }
        if let Some(constant) = names::constant(name) {
            return Ok(constant.into());
        }
        let function = names::function(name).ok_or_else(|| Error::UnknownName(name.chars().take(EXCERPT).collect()))?;
        if !self.eat("(") {
            return Err(self.expected("the function's argument in parentheses"));
        }
        let (first, mut others) = (self.sum()?, Vec::new());
        while self.eat(",") {
            others.push(self.sum()?);
        }
        if !self.eat(")") {
            return Err(self.expected("an operator, a comma or a closing parenthesis"));
        }
        function.call(first, others).map_err(|takes| Error::Arguments { function: name.into(), takes })
    }

    fn operator<T: Copy>(&mut self, table: &[(&[&str], T)]) -> Option<T> {
        table.iter().find(|(spellings, _)| spellings.iter().any(|spelling| self.eat(spelling))).map(|found| found.1)
    }

    /// A word does not match the beginning of a longer one.
    fn eat(&mut self, token: &str) -> bool {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let Some(rest) = self.ahead().strip_prefix(token) else { return false };
        if token.ends_with(is_letter) && rest.starts_with(is_letter) {
            return false;
        }
        self.rest = rest;
        true
    }

    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn ahead(&self) -> &'a str {
        self.rest.trim_start()
    }

    fn expected(&self, expected: &'static str) -> Error {
        let at = match self.ahead() {
            "" => "the end".into(),
            ahead => format!("\"{}\"", ahead.chars().take(EXCERPT).collect::<String>()),
        };
        Error::Syntax { expected, at }
    }
}

fn starts_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '.')
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '∞'
}

/// Whether something other than a number begins here that can be multiplied by.
fn starts_factor(text: &str) -> bool {
    text.starts_with(starts_name) || text.starts_with(['(', '[', '{', '√', '∛'])
}
