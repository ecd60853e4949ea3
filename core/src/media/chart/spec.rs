//! The arguments of `create_chart`. Doc comments here go to the model with every request, so they are few and short.
//! More is accepted than the schema says, since small models mix up numbers, strings and lists.

use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::chat::chart::Kind;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct Spec {
    #[serde(rename = "type")]
    pub(super) kind: Kind,
    pub(super) title: Option<String>,
    /// Categories, x values or ISO dates
    pub(super) labels: Option<List<Text>>,
    /// Histogram: the raw values
    pub(super) series: Option<List<Series>>,
    #[serde(alias = "x_label", alias = "xLabel", alias = "xTitle")]
    pub(super) x_title: Option<String>,
    #[serde(alias = "y_label", alias = "yLabel", alias = "yTitle")]
    pub(super) y_title: Option<String>,
    #[serde(default, deserialize_with = "unquoted")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub(super) stacked: Option<bool>,
    #[serde(default, deserialize_with = "unquoted")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub(super) horizontal: Option<bool>,
    pub(super) bins: Option<Count>,
    /// Functions of x, like sin(x)/x
    #[serde(alias = "expression")]
    pub(super) expressions: Option<List<Text>>,
    /// [from, to] of x
    #[schemars(with = "Option<Vec<Number>>")]
    pub(super) range: Option<List<Text>>,
    /// Read a CSV or xlsx file instead of typing series. x, y, group are column names
    pub(super) source: Option<Source>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct Series {
    #[serde(alias = "label")]
    pub name: Option<Text>,
    #[serde(alias = "data", alias = "y")]
    #[schemars(with = "Vec<Number>")]
    pub values: List<Text>,
    /// Scatter only
    #[schemars(with = "Option<Vec<Number>>")]
    pub x: Option<List<Text>>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct Source {
    #[serde(alias = "path")]
    pub file: String,
    pub sheet: Option<Text>,
    pub x: Option<Text>,
    pub y: Option<List<Text>>,
    pub group: Option<Text>,
    #[schemars(extend("enum" = ["sum", "mean", "median", "min", "max", "count"]))]
    pub aggregate: Option<Aggregate>,
    #[schemars(extend("enum" = ["day", "week", "month", "quarter", "year"]))]
    pub period: Option<Period>,
    /// Like "Year >= 2020", "City = Rome|Oslo"
    pub filter: Option<List<Text>>,
    /// Only the N largest, sorted
    pub top: Option<Count>,
    pub decimal_comma: Option<bool>,
    pub day_first: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Aggregate {
    Sum,
    #[serde(alias = "avg", alias = "average")]
    Mean,
    Median,
    Min,
    Max,
    Count,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Period {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

// A number in the schema, without the `format` that costs tokens.
#[derive(JsonSchema)]
#[schemars(extend("type" = "number"))]
struct Number(#[expect(dead_code, reason = "only its schema is used")] Value);

// A whole number, in quotes or not. Zero means that none was given.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(extend("type" = "integer"))]
pub(crate) struct Count(
    #[serde(deserialize_with = "unquoted")]
    #[schemars(with = "Value")]
    usize,
);

impl Count {
    pub(crate) fn given(count: Option<Self>) -> Option<usize> {
        count.map(|count| count.0).filter(|count| *count > 0)
    }
}

// Any single value, as text. `null` is empty.
#[derive(Debug, Clone, JsonSchema)]
pub(crate) struct Text(pub String);

impl Text {
    pub(crate) fn given(text: &Option<Self>) -> Option<&str> {
        text.as_ref().map(|text| text.0.trim()).filter(|text| !text.is_empty())
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Self(text)),
            Value::Null => Ok(Self(String::new())),
            Value::Array(_) | Value::Object(_) => {
                Err(Error::custom("expected a single number or text; points go in two flat lists, x and values"))
            }
            other => Ok(Self(other.to_string())),
        }
    }
}

// A list, the JSON text of one, or a single item.
#[derive(Debug, Clone, JsonSchema)]
pub(crate) struct List<T>(pub Vec<T>);

impl<T> List<T> {
    pub(crate) fn items(list: &Option<Self>) -> &[T] {
        list.as_ref().map_or(&[], |list| &list.0)
    }
}

impl List<Text> {
    pub(crate) fn filled(list: &Option<Self>) -> Vec<&str> {
        Self::items(list).iter().map(|text| text.0.trim()).filter(|text| !text.is_empty()).collect()
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = match Value::deserialize(deserializer)? {
            Value::Array(items) => items,
            Value::String(text) => serde_json::from_str(&text).unwrap_or_else(|_| vec![text.into()]),
            item => vec![item],
        };
        items.into_iter().map(T::deserialize).collect::<Result<_, _>>().map(Self).map_err(Error::custom)
    }
}

fn unquoted<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => serde_json::from_str(&text.to_lowercase()),
        value => T::deserialize(value),
    }
    .map_err(Error::custom)
}
