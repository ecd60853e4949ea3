//! A chart, with the numbers that it is drawn from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::language::Language;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Chart {
    pub kind: Kind,
    pub title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub subtitle: String,
    /// Below the plot, as for the source.
    #[serde(skip_serializing_if = "is_default")]
    pub caption: String,
    #[serde(skip_serializing_if = "is_default")]
    pub stacked: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub horizontal: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub log_x: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub log_y: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub trend: bool,
    /// Unless it is set, bars have them and lines do not.
    #[serde(skip_serializing_if = "is_default")]
    pub value_labels: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub marks: Vec<Mark>,
    /// Without one, dates are ISO and thousands are set off by a thin space.
    #[serde(skip_serializing_if = "is_default")]
    pub language: Option<Language>,
    #[serde(skip_serializing_if = "is_default")]
    pub size: Size,
    #[serde(skip_serializing_if = "is_default")]
    pub shape: Shape,
    pub data: Data,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Data {
    pub x: Positions,
    /// A box plot has five: the lower whisker, the three quartiles and the upper whisker.
    pub series: Vec<Series>,
    #[serde(skip_serializing_if = "is_default")]
    pub x_title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub y_title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub unit: String,
    /// Of the axis on the right.
    #[serde(skip_serializing_if = "is_default")]
    pub y2_title: String,
    #[serde(skip_serializing_if = "is_default")]
    pub y2_unit: String,
    /// For each position, what a bubble's area stands for.
    #[serde(skip_serializing_if = "is_default")]
    pub sizes: Vec<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub size_title: String,
    /// For each position, the name of its dot or bubble.
    #[serde(skip_serializing_if = "is_default")]
    pub point_names: Vec<String>,
    /// Of a box plot: a position, and a value beyond its whiskers.
    #[serde(skip_serializing_if = "is_default")]
    pub outliers: Vec<(usize, f64)>,
    /// The values to show, where curves run off to infinity.
    #[serde(skip_serializing_if = "is_default")]
    pub window: Option<(f64, f64)>,
    /// Lines run on across missing values, which only say that another group has a row there.
    #[serde(skip_serializing_if = "is_default")]
    pub bridged: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub skipped: Vec<Skipped>,
    /// For the model: where the numbers came from, and all that was assumed.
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Series {
    pub name: String,
    /// The position of the first value. In a scatter plot, each series can have positions of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub start: usize,
    pub values: Vec<Option<f64>>,
    /// Red, green and blue.
    #[serde(skip_serializing_if = "is_default")]
    pub color: Option<[u8; 3]>,
    #[serde(skip_serializing_if = "is_default")]
    pub role: Role,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Drawn as the chart's kind says.
    #[default]
    Main,
    Line,
    /// A line with an axis of its own.
    RightLine,
}

/// A reference line, or with both coordinates a labelled point.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// On the scale of the positions. Names and steps count from 0.
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub label: String,
}

/// Rows of a table, or values, that are not drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub reason: Reason,
    pub count: usize,
    /// As an editor or a spreadsheet counts, and 0 for what is not a row.
    pub first_row: usize,
    /// What that row says.
    pub cell: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Total,
    /// It has more cells than the header.
    TooLong,
    Header,
    Footnote,
    OtherTable,
    /// These three name the column.
    Empty(String),
    NotNumber(String),
    NotDate(String),
    Filtered,
    NotTop,
    NotPositive,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    #[serde(alias = "column")]
    Bar,
    Line,
    Area,
    Scatter,
    Bubble,
    Pie,
    #[serde(alias = "doughnut")]
    Donut,
    Histogram,
    #[serde(alias = "boxplot", alias = "box_plot")]
    Box,
    #[serde(alias = "heat_map")]
    Heatmap,
    Function,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    Small,
    #[default]
    Medium,
    Large,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// As tall as its data needs.
    #[default]
    Free,
    /// 16:9.
    Wide,
    /// 4:3.
    Classic,
    Square,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
