//! The arguments of `create_chart`. Doc comments here go to the model with every request, so they are few and short.
//! More is accepted than the schema says, since small models mix up numbers, strings and lists.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::chat::chart::Kind;
use crate::media::table::Hints;

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct Spec {
    #[serde(rename = "type")]
    pub(super) kind: Kind,
    pub(super) title: Option<Text>,
    pub(super) subtitle: Option<Text>,
    pub(super) caption: Option<Text>,
    /// Categories, x values or ISO dates
    pub(super) labels: Option<List<Text>>,
    /// Histogram, box: raw values
    pub(super) series: Option<List<Series>>,
    /// Of the labels, also if horizontal
    #[serde(alias = "x_label", alias = "xLabel", alias = "xTitle")]
    pub(super) x_title: Option<Text>,
    #[serde(alias = "y_label", alias = "yLabel", alias = "yTitle")]
    pub(super) y_title: Option<Text>,
    pub(super) y2_title: Option<Text>,
    pub(super) unit: Option<Text>,
    pub(super) y2_unit: Option<Text>,
    pub(super) stacked: Option<bool>,
    pub(super) percent: Option<bool>,
    pub(super) horizontal: Option<bool>,
    pub(super) trend: Option<bool>,
    pub(super) value_labels: Option<bool>,
    #[schemars(extend("enum" = ["x", "y", "both"]))]
    pub(super) log: Option<Text>,
    /// Labels, or asc or desc
    pub(super) order: Option<List<Text>>,
    pub(super) styles: Option<List<Style>>,
    /// Reference lines; with x and y, points
    pub(super) marks: Option<List<MarkSpec>>,
    pub(super) language: Option<Text>,
    pub(super) bins: Option<Count>,
    /// Like sin(x)/x
    #[serde(alias = "expression")]
    pub(super) expressions: Option<List<Text>>,
    /// [from, to] of x
    #[schemars(with = "Option<Vec<Number>>")]
    pub(super) range: Option<List<Text>>,
    /// x, y, group, size, label name columns of the file, or of sql's result
    pub(super) source: Option<Source>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct Series {
    #[serde(alias = "label")]
    pub name: Option<Text>,
    #[serde(alias = "data", alias = "y")]
    #[schemars(with = "Vec<Number>")]
    pub values: List<Text>,
    /// Scatter, bubble
    #[schemars(with = "Option<Vec<Number>>")]
    pub x: Option<List<Text>>,
    #[serde(alias = "size")]
    #[schemars(with = "Option<Vec<Number>>")]
    pub sizes: Option<List<Text>>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct Style {
    pub series: Option<Text>,
    pub name: Option<Text>,
    #[serde(alias = "colour")]
    pub color: Option<Text>,
    pub line: Option<bool>,
    /// Own axis
    pub right: Option<bool>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct MarkSpec {
    pub x: Option<Text>,
    #[schemars(with = "Option<Number>")]
    pub y: Option<Text>,
    pub label: Option<Text>,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct Source {
    #[serde(alias = "path")]
    pub file: String,
    pub sql: Option<Text>,
    pub x: Option<Text>,
    pub y: Option<List<Text>>,
    pub group: Option<Text>,
    pub size: Option<Text>,
    pub label: Option<Text>,
    #[schemars(extend("enum" = ["sum", "mean", "median", "min", "max", "count"]))]
    pub aggregate: Option<Aggregate>,
    #[schemars(extend("enum" = ["day", "week", "month", "quarter", "year"]))]
    pub period: Option<Period>,
    /// Like "Year >= 2020", "City = Rome|Oslo"
    pub filter: Option<List<Text>>,
    /// The N largest
    pub top: Option<Count>,
    #[serde(flatten)]
    pub reading: Reading,
    #[serde(flatten)]
    #[schemars(skip)]
    unknown: Unknown,
}

// How to read a table, where it leaves that open.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct Reading {
    sheet: Option<Text>,
    header_row: Option<Count>,
    decimal_comma: Option<bool>,
    day_first: Option<bool>,
    fill_down: Option<bool>,
}

// Arguments that there are not.
type Unknown = serde_json::Map<String, Value>;

impl Spec {
    /// Some models fill in every argument, with blanks.
    pub(super) fn given_source(&self) -> Option<&Source> {
        self.source.as_ref().filter(|source| !source.file.is_empty() && self.kind != Kind::Function)
    }

    pub(super) fn has_bins(&self) -> bool {
        Count::given(self.bins).is_some()
    }

    /// The arguments that there are not, and those of the source that this kind of chart has no use for.
    pub(super) fn unknown(&self) -> Vec<String> {
        let mut places = vec![("", &self.unknown)];
        places.extend(List::items(&self.series).iter().map(|series| ("series.", &series.unknown)));
        places.extend(List::items(&self.styles).iter().map(|style| ("styles.", &style.unknown)));
        places.extend(List::items(&self.marks).iter().map(|mark| ("marks.", &mark.unknown)));
        places.extend(self.source.iter().map(|source| ("source.", &source.unknown)));
        let keys = places.into_iter().flat_map(|(place, all)| all.keys().map(move |key| format!("{place}{key}")));
        let mut names = BTreeSet::from_iter(keys);

        if let Some(source) = self.given_source() {
            let is_raw = matches!(self.kind, Kind::Histogram | Kind::Box);
            let is_pointwise = matches!(self.kind, Kind::Scatter | Kind::Bubble) && source.aggregate.is_none();
            let unfit = [
                ("series", !List::items(&self.series).is_empty()),
                ("source.size", Text::given(&source.size).is_some() && self.kind != Kind::Bubble),
                ("source.label", Text::given(&source.label).is_some() && !is_pointwise),
                ("source.top", Count::given(source.top).is_some() && (is_raw || is_pointwise)),
                ("source.aggregate", source.aggregate.is_some() && is_raw),
                ("source.period", source.period.is_some() && self.kind == Kind::Histogram),
            ];
            names.extend(unfit.into_iter().filter(|(_, is_unfit)| *is_unfit).map(|(name, _)| name.into()));
        }
        names.into_iter().collect()
    }
}

impl Reading {
    pub(crate) fn hints(&self) -> Hints {
        Hints {
            sheet: Text::given(&self.sheet).map(String::from),
            header_row: self.header_row.map(|row| row.0),
            decimal_comma: self.decimal_comma,
            day_first: self.day_first,
            fill_down: self.fill_down == Some(true),
            wanted: Vec::new(),
        }
    }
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

// A whole number. Zero means that none was given.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(extend("type" = "integer"))]
pub(crate) struct Count(#[schemars(with = "Value")] usize);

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
