//! A chart, with the numbers that it is drawn from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    pub kind: Kind,
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stacked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub horizontal: bool,
    pub data: Data,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Data {
    pub x: Positions,
    pub series: Vec<Series>,
    #[serde(skip_serializing_if = "is_default")]
    pub x_title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub y_title: String,
    /// The values to show, where curves run off to infinity.
    #[serde(skip_serializing_if = "is_default")]
    pub window: Option<(f64, f64)>,
    /// Lines run on across missing values, which only say that another group has a row there.
    #[serde(skip_serializing_if = "is_default")]
    pub bridged: bool,
    /// For the model: where the numbers came from, and all that was left out or assumed.
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Positions {
    Names(Vec<String>),
    /// Labels in a sequence, so a reader can do without some.
    Steps(Vec<String>),
    /// A histogram has the edges of its bins here.
    Numbers(Vec<f64>),
    /// Seconds since 1970, on a clock without zones.
    Times(Vec<f64>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    /// The position of the first value. In a scatter plot, each series can have positions of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: usize,
    pub values: Vec<Option<f64>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[serde(alias = "column")]
    Bar,
    Line,
    Area,
    Scatter,
    Pie,
    #[serde(alias = "doughnut")]
    Donut,
    Histogram,
    Function,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
