//! An expression in `x`, parsed once and evaluated at many places.

use super::expression::{Budget, Expression};
use super::{Error, Result, parse};

/// For one value, of the thousands that a plot needs.
const MAX_STEPS: u64 = 500;

pub(crate) struct Formula(Expression);

impl Formula {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        parse::parse(text, Some("x")).map(Self)
    }

    /// `None` where there is no finite value.
    pub(crate) fn at(&self, x: f64) -> Result<Option<f64>> {
        match self.0.evaluate(Some(x), &mut Budget::of_steps(MAX_STEPS)).and_then(|value| value.to_float()) {
            Ok(value) => Ok(value.is_finite().then_some(value)),
            Err(Error::Undefined | Error::NotANumber | Error::TooLarge) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
