//! A parsed expression: its leftmost number, and the steps that lead from there to its value. A long sum is a long
//! list and not a deep tree, so only the nesting that the parser limits is recursion.

use super::number::Number;
use super::{Error, MAX_BITS, Result};

pub(crate) type Unary = fn(Number) -> Result<Number>;
pub(crate) type Binary = fn(Number, Number) -> Result<Number>;

pub(crate) struct Expression {
    /// `None` stands for the variable.
    first: Option<Number>,
    steps: Vec<Step>,
}

enum Step {
    Unary(Unary),
    Binary(Binary, Expression),
}

/// The work that is left to one call of the tool. Reducing a fraction takes time with the square of its length.
pub(crate) struct Budget(u64);

impl Default for Budget {
    fn default() -> Self {
        Self(32 * MAX_BITS.pow(2))
    }
}

impl Budget {
    /// What even the smallest step counts as.
    const BASE_BITS: u64 = 512;

    /// Enough for so many steps on small numbers.
    pub(crate) fn of_steps(steps: u64) -> Self {
        Self(steps * Self::BASE_BITS.pow(2))
    }

    fn spend(&mut self, bits: u64) -> Result<()> {
        self.0 = self.0.saturating_sub((bits + Self::BASE_BITS).pow(2));
        if self.0 == 0 { Err(Error::TooMuchWork) } else { Ok(()) }
    }
}

impl From<Number> for Expression {
    fn from(first: Number) -> Self {
        Self { first: Some(first), steps: Vec::new() }
    }
}

impl Expression {
    pub(crate) fn variable() -> Self {
        Self { first: None, steps: Vec::new() }
    }

    pub(crate) fn then(mut self, operation: Unary) -> Self {
        self.steps.push(Step::Unary(operation));
        self
    }

    pub(crate) fn with(mut self, operation: Binary, operand: impl Into<Self>) -> Self {
        self.steps.push(Step::Binary(operation, operand.into()));
        self
    }

    pub(crate) fn evaluate(&self, variable: Option<f64>, budget: &mut Budget) -> Result<Number> {
        let first = self.first.clone().or(variable.map(Number::Float)).ok_or(Error::Undefined)?;
        budget.spend(first.bits())?;
        self.steps.iter().try_fold(first, |value, step| {
            let mut bits = value.bits();
            let result = match step {
                Step::Unary(operation) => operation(value),
                Step::Binary(operation, operand) => {
                    let operand = operand.evaluate(variable, budget)?;
                    bits = bits.max(operand.bits());
                    operation(value, operand)
                }
            };
            let result_bits = match &result {
                Ok(number) => number.bits(),
                Err(Error::TooLarge) => MAX_BITS / 2,
                Err(_) => 0,
            };
            budget.spend(bits.max(result_bits)).and(result)
        })
    }
}
