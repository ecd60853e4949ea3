//! Arithmetic, so that the model need not guess at it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Output, Tool};
use crate::media::math::{self, Budget};

const MAX_EXPRESSIONS: usize = 100;
/// How much of an expression is repeated before its result.
const ECHO_LENGTH: usize = 80;

#[derive(Deserialize, JsonSchema)]
pub(super) struct MathResolve {
    /// Such as "2^10 / 3 + sin(30°)".
    expression: Option<String>,
    expressions: Option<Vec<String>>,
}

impl Tool for MathResolve {
    const NAME: &str = "math_resolve";
    const DESCRIPTION: &str = "Calculates arithmetic, exactly where it can. Has + - * / ^ ! mod, pi, e and the usual \
        functions (log is base 10, angles are radians). No variables, units or equations.";
    const SUBJECT: &[&str] = &["expression", "expressions"];
    const DEED: Deed = Deed::Calculated;

    fn run(self, _context: &Context) -> Result<Output, String> {
        self.resolve().map(Output::from)
    }
}

impl MathResolve {
    /// One line for each expression. The call fails only if all of them do.
    fn resolve(self) -> Result<String, String> {
        // Some models fill in every argument, with an empty string where they mean none.
        let single = self.expression.filter(|expression| !expression.trim().is_empty());
        let expressions: Vec<_> = single.into_iter().chain(self.expressions.unwrap_or_default()).collect();
        if expressions.is_empty() {
            return Err(r#"Give "expression", such as {"expression": "2 + 2"}, or a list as "expressions"."#.into());
        }
        if expressions.len() > MAX_EXPRESSIONS {
            return Err(format!("Give at most {MAX_EXPRESSIONS} expressions in one call."));
        }

        let mut budget = Budget::default();
        let results: Vec<_> = expressions.iter().map(|expression| math::evaluate(expression, &mut budget)).collect();
        let lines = expressions.iter().zip(&results).map(|(expression, result)| match result {
            Ok(value) => format!("{} {value}", echo(expression)),
            Err(error) => format!("Error in {}: {error}", echo(expression)),
        });
        let text = lines.collect::<Vec<_>>().join("\n");
        if results.iter().any(Result::is_ok) { Ok(text) } else { Err(text) }
    }
}

fn echo(expression: &str) -> String {
    let mut characters = expression.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(ECHO_LENGTH).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn run(arguments: Value) -> Result<String, String> {
        serde_json::from_value::<MathResolve>(arguments).unwrap().resolve()
    }

    #[test]
    fn a_batch_has_a_labelled_line_for_each_expression_and_survives_a_bad_one() {
        let text = run(json!({"expression": "", "expressions": ["1 +\n1", "sqrt(2)", "1/0", "0/0", "1 +"]})).unwrap();
        let lines: Vec<_> = text.lines().collect();
        let good =
            ["1 + 1 = 2 (exact)", "sqrt(2) ≈ 1.4142135623731 (float approximation)", "1/0 is undefined (domain)"];
        assert_eq!(lines[..3], good);
        assert_eq!(lines[3], "0/0 is NaN");
        assert!(lines[4].starts_with("Error in 1 +: Expected a number"), "{text}");
    }

    #[test]
    fn a_call_with_no_result_fails_in_few_words() {
        let nested = format!("{}1{}", "(".repeat(20_000), ")".repeat(20_000));
        for arguments in [json!({}), json!({"expressions": vec!["1"; 101]}), json!({"expression": nested})] {
            assert!(run(arguments).unwrap_err().len() < 200);
        }
    }
}
