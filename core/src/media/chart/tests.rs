mod gallery;

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;

const SHOP: &str = "Shop report\n\nDay,City,Item,Price\n2024-01-05,Rome,Tea,2.5\n2024-01-20,Oslo,Tea,4\n\
    2024-02-03,Rome,Cake,6\n2024-04-09,Rome,Tea,3.5\n2024-04-10,Oslo,Cake,soon\nTotal,,,16\n";

/// As a German spreadsheet saves it. Row `n` sells for `n` cents and 1,000 euros.
fn sales(rows: usize) -> Vec<u8> {
    let mut text = String::from("Umsätze nach Region;;\r\n;;\r\nDatum;Region;Umsatz\r\n");
    for row in 0..rows {
        let (day, month, year) = (row % 28 + 1, row % 12 + 1, 2023 + row / 12 % 2);
        let region = ["Nord", "Süd", "West", "Nord", "Süd"][row % 5];
        write!(text, "{day:02}.{month:02}.{year};{region};1.{:03},{:02} €\r\n", row / 100, row % 100).unwrap();
    }
    encoding_rs::WINDOWS_1252.encode(&text).0.into()
}

fn chart(spec: Value) -> Result<Chart, String> {
    let spec = serde_json::from_value(spec).map_err(|error| error.to_string())?;
    Chart::new(
        &spec,
        Language::English,
        |name, hints| Table::read(&file(name)?, hints).map(Arc::new),
        &Default::default(),
    )
}

fn file(file: &str) -> Result<Vec<u8>, String> {
    match file {
        // A file is named by its text.
        text if text.contains('\n') => Ok(text.into()),
        "shop.csv" => Ok(SHOP.into()),
        "sales.csv" => Ok(sales(500)),
        "large.csv" => Ok(sales(50_000)),
        _ => Err(format!("There is no file {file}.")),
    }
}

/// The summary, or the error, holds each of the phrases.
#[track_caller]
fn check(spec: Value, phrases: &[&str]) {
    let said = chart(spec).map_or_else(|error| format!("Error: {error}"), |chart| chart.summary());
    assert!(phrases.iter().all(|phrase| said.contains(phrase)), "{said}");
}

fn typed(kind: &str, labels: Value, values: Value) -> Value {
    json!({"type": kind, "labels": labels, "series": [{"name": "N", "values": values}]})
}

fn shop(kind: &str, mut source: Value) -> Value {
    source["file"] = "shop.csv".into();
    json!({"type": kind, "source": source})
}

#[test]
fn sloppy_arguments_are_understood() {
    check(typed("bar", json!([2023, "b", 1.5]), json!(["1,200", null, " 3.5 %"])), &["2023 | 1200\nb | \n1.5 | 3.5"]);
    check(typed("line", json!(null), json!("[4, 5]")), &["1 | 4\n2 | 5"]);
    check(json!({"type": "bar", "stacked": true, "series": {"data": 7}, "source": {"file": ""}}), &["1 | 7"]);
    check(typed("histogram", json!(["0-9", "10-19"]), json!([4, 6])), &["bar chart", "taken as bins", "10-19 | 6"]);
}

#[test]
fn errors_say_what_to_change() {
    check(json!({"type": "bar"}), &["Error", "series", "source"]);
    check(typed("bar", json!(["a"]), json!([1, 2])), &["Error", "2 values for 1 label"]);
    check(typed("bar", json!(["a"]), json!(["many"])), &["Error", "\"many\" is not a number"]);
    check(typed("bar", json!(["a"]), json!([null])), &["Error", "no number"]);
    check(typed("bar", json!(["a"]), json!([1e305])), &["Error", "1e300"]);
    check(typed("pie", json!(["a", "b"]), json!([1, -2])), &["Error", "negative"]);
    check(typed("scatter", json!(null), json!([[1, 2]])), &["Error", "x and values"]);
    check(typed("line", json!(null), json!(vec![1; MAX_POINTS + 1])), &["Error", "100000 points"]);
    check(typed("bar", json!(null), json!(vec![1; MAX_BARS + 1])), &["Error", "10000 bars"]);
    check(json!({"type": "line", "series": vec![json!({"values": [1]}); 25]}), &["Error", "24 series"]);
    check(json!({"type": "function", "expressions": "a*x"}), &["Error", "only variable is x"]);
    check(json!({"type": "function", "expressions": "x + 3000!"}), &["Error", "Too much work"]);
    check(json!({"type": "function", "expressions": "ln(x)", "range": [-2, -1]}), &["Error", "no real value"]);
    check(json!({"type": "function", "expressions": "x", "range": [1, 1]}), &["Error", "range"]);
    check(shop("bar", json!({"x": "Town", "y": "Price"})), &["Error", "\"Town\"", "\"City\" (such as \"Rome\")"]);
    check(shop("bar", json!({})), &["Error", "source.x", "\"Price\""]);
    check(shop("bar", json!({"x": "Day", "y": "Item"})), &["Error", "\"Item\" is not a number"]);
    check(shop("bar", json!({"x": "Item", "filter": "City = Bern"})), &["Error", "\"Oslo\", \"Rome\""]);
    check(shop("bar", json!({"x": "Item", "filter": "cheap"})), &["Error", "contains"]);
}

#[test]
fn tables_are_aggregated_and_skipped_rows_are_named() {
    let skipped = ["(first: row 9, \"Total\")", "\"Price\" is not a number (first: row 8, \"soon\")"];
    check(shop("bar", json!({"x": "city", "y": "Price"})), &["Rome | 12\nOslo | 4", "sum", skipped[0], skipped[1]]);
    for (aggregate, value) in [("mean", "4"), ("median", "3.5"), ("min", "2.5"), ("max", "6"), ("count", "3")] {
        check(shop("bar", json!({"x": "City", "y": "Price", "aggregate": aggregate})), &[&format!("Rome | {value}\n")]);
    }
    check(shop("pie", json!({"x": "Item"})), &["Tea | 3\nCake | 2"]);
    check(shop("bar", json!({"x": "Item", "y": "Price", "group": "City"})), &["Rome | Oslo\nTea | 6 | 4\nCake | 6 | "]);
    check(
        shop("line", json!({"x": "Day", "y": "Price", "period": "month"})),
        &["2024-01 | 6.5\n2024-02 | 6\n2024-03 | \n2024-04"],
    );
    check(shop("bar", json!({"x": "Day", "y": "Price", "period": "quarter"})), &["2024 Q1 | 12.5\n2024 Q2 | 3.5"]);
    check(shop("bar", json!({"x": "Day", "y": "Price", "top": 1})), &["smallest 3", "2024-02-03 | 6"]);
    check(shop("scatter", json!({"x": "Price", "y": "Price", "group": "City"})), &["3.5 | 3.5 | \n4 |  | 4"]);
}

#[test]
fn filters_compare_text_numbers_and_dates() {
    let cases = [
        ("City = rome", 3),
        ("City != 'Rome'", 2),
        ("Item == Tea|Cake", 5),
        ("Price >= 4", 2),
        ("Day < 2024-02-03", 2),
        ("Day <= 2024-02", 3),
        ("Day = 2024", 5),
        ("Item contains ak and City = Oslo", 1),
    ];
    for (filter, count) in cases {
        let counted = chart(shop("bar", json!({"x": "Item", "filter": filter}))).unwrap().data.values().sum::<f64>();
        assert_eq!(counted, f64::from(count), "{filter}");
    }
}

#[test]
fn real_tables_keep_their_meaning() {
    let of = |kind: &str, text: &str, mut source: Value| {
        source["file"] = text.into();
        json!({"type": kind, "source": source})
    };
    let costs = "Payee,Amount\nRent,-900\nKiosk,-2\nGrocer,-140\nBaker,-5\n";
    check(of("bar", costs, json!({"x": "Payee", "y": "Amount", "top": 2})), &["Amount\nRent | -900\nGrocer | -140"]);
    check(
        of("pie", costs, json!({"x": "Payee", "y": "Amount", "top": 2})),
        &["Grocer | 140\nOther (2) | 7", "negative"],
    );
    let seasons = "Season,Goals\n2009/10,1\n2010/11,2\n";
    check(of("line", seasons, json!({"x": "Season", "y": "Goals"})), &["2009/10 | 1\n2010/11 | 2"]);
    let months = "Month,N\nJan 2024,1\nFeb 2024,2\nApr 2024,4\n";
    check(of("bar", months, json!({"x": "Month", "y": "N"})), &["2024-02 | 2\n2024-03 | \n2024-04 | 4"]);
    check(of("bar", "Age,1,2\n7,8,9\n8,1,1\n", json!({"x": "Age", "y": "2"})), &["7 | 9\n8 | 1"]);
    let sexes = "Town,Sex,N\nAsh,m,1\nAsh,f,2\nAsh,Total,3\n";
    check(of("bar", sexes, json!({"x": "Town", "y": "N", "filter": "Sex = total"})), &["Ash | 3"]);
    let running = "select Day, sum(Price) over (order by Day) as Spent from t";
    check(shop("line", json!({"sql": running, "x": "Day", "y": "Spent"})), &["2024-01-20 | 6.5\n2024-02-03 | 12.5"]);
}

#[test]
fn options_change_the_data_or_are_named() {
    let with = |mut spec: Value, options: Value| {
        spec.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
        spec
    };
    let cities = || shop("bar", json!({"x": "Item", "y": "Price", "group": "City"}));
    check(with(cities(), json!({"percent": true, "order": ["cake"]})), &["Cake | 100 | \nTea | 60 | 40"]);
    check(with(cities(), json!({"styles": [{"series": "oslo", "name": "North"}]})), &["Rome | North"]);
    let unfit = json!({"shadow": 1, "bins": 3, "log": "x", "styles": [{"color": "loud"}], "marks": [{"x": "Gin", "label": "m"}]});
    check(with(cities(), unfit), &["shadow", "bins", "log x", "color \"loud\"", "mark \"m\""]);
    check(
        with(typed("bar", json!(["a", "b"]), json!([0, 9])), json!({"log": "y"})),
        &["cannot show 1 value", "a | \nb | 9"],
    );
    check(typed("box", json!(null), json!([1, 2, 3, 4, 50])), &["Min | Q1 | Median | Q3 | Max\nN | 1 | 2 | 3 | 4 | 4"]);
}

#[test]
fn a_chart_is_worded_in_its_language() {
    let mut spec = typed("bar", json!(["2024-03", "2024-04"]), json!([12_345, 2_500_000]));
    spec["unit"] = "€".into();
    for (language, words) in
        [("de", ["März 2024", "12.345", "1,5\u{a0}Mio.\u{a0}€"]), ("en", ["Mar 2024", "12,345", "€1.5M"])]
    {
        spec["language"] = language.into();
        let svg = chart(spec.clone()).unwrap().svg(Theme::Light).replace(' ', "\u{a0}");
        assert!(words.iter().all(|word| svg.contains(&word.replace(' ', "\u{a0}"))), "{svg}");
    }
}

#[test]
fn an_edited_chart_has_its_shape_and_tells_the_values_under_the_pointer() {
    use crate::chat::chart::{Shape, Size};

    let chart = chart(typed("bar", json!(["a", "b"]), json!([1.25, 2]))).unwrap();
    for kind in chart.kinds() {
        let edited = Chart { kind, size: Size::Large, shape: Shape::Wide, ..chart.clone() }.settled();
        let drawing = edited.drawing(Theme::Light);
        assert_eq!((drawing.width, drawing.height), (1120.0, 630.0), "{kind:?}");
        let spots = (0..112).filter_map(|step| drawing.spot_at((f64::from(step) * 10.0, 300.0)));
        assert!(spots.map(|spot| edited.values_at(spot)).any(|lines| lines == ["a", "N: 1.25"]), "{kind:?}");
    }
}

#[test]
fn fifty_thousand_rows_add_up_to_the_cent() {
    let cents: usize = (0..50_000).filter(|row| row % 5 == 2).map(|row| 100_000 + row).sum();
    let west = format!("West | {}", cents as f64 / 100.0);
    let spec = json!({"type": "bar", "source": {"file": "large.csv", "x": "Region", "y": "Umsatz"}});
    check(spec, &["50000 rows", "Region | Umsatz (€)", "Süd", &west]);
}

#[test]
fn histograms_count_every_value_once() {
    check(typed("histogram", json!(null), json!([1, 2, 2, 3])), &["0.5 to 1.5 | 1\n1.5 to 2.5 | 2\n2.5 to 3.5 | 1"]);
    check(typed("histogram", json!(null), json!([0.1, 0.3, 0.3, 0.6])), &["0.3 to 0.4 | 2", "0.5 to 0.6 | 1"]);
    check(json!({"type": "histogram", "bins": 2, "series": {"values": [0, 5, 10]}}), &["0 to 5 | 1\n5 to 10 | 2"]);
    check(shop("histogram", json!({"x": "Price"})), &["Counted 4 values"]);
}

#[test]
fn curves_break_at_poles_and_jumps_only() {
    // The expression, its unbroken stretches from -5 to 5.01, and whether it has a pole.
    let cases = [
        ("tan(x)", 5, true),
        ("1/x", 2, true),
        ("sign(x)", 2, false),
        ("sqrt(x)", 1, false),
        ("cbrt(x)", 1, false),
        ("exp(5x)", 1, false),
        ("exp(-100x^2)", 1, false),
        ("f(x) = sin(20x)", 1, false),
        ("3", 1, false),
    ];
    for (expression, stretches, has_pole) in cases {
        let chart = chart(json!({"type": "function", "expressions": expression, "range": [-5, 5.01]})).unwrap();
        let found = chart.data.series[0].values.split(Option::is_none).filter(|run| !run.is_empty()).count();
        assert_eq!((found, chart.summary().contains("infinity")), (stretches, has_pole), "{expression}");
    }
}

#[test]
fn text_stays_text() {
    let labels = json!(["=1+1", "<b>&\u{0}\"x\"", "-5", "a;@b"]);
    let chart = chart(typed("bar", labels, json!([1, -2.5, null, 1e-9]))).unwrap();
    let expected = "\u{feff}x,N\r\n'=1+1,1\r\n\"<b>& \"\"x\"\"\",-2.5\r\n-5,\r\na;'@b,1e-9\r\n";
    assert_eq!(String::from_utf8(chart.csv()).unwrap(), expected);
    assert!(chart.svg(Theme::Dark).contains("&lt;b&gt;&amp; &quot;x&quot;"));
}

#[test]
fn a_png_is_twice_the_size_and_white() {
    let png = chart(typed("line", json!(["a", "b"]), json!([1, 2]))).unwrap().png().unwrap();
    let pixels = crate::media::picture::read(&png).unwrap();
    assert_eq!((pixels.width, &pixels.rgba[..4]), (1520, [255; 4].as_slice()));
}

#[test]
fn the_stored_form_stays_the_same() {
    let stored = json!({"kind": "bar", "title": "", "language": "en", "data": {
        "x": {"names": ["a", "b"]}, "series": [{"name": "N", "values": [1.5, null]}], "y_title": "N",
    }});
    let chart = chart(typed("bar", json!(["a", "b"]), json!([1.5, null]))).unwrap();
    assert_eq!(serde_json::to_value(&chart).unwrap(), stored);
    assert_eq!(serde_json::from_value::<Chart>(stored).unwrap(), chart);
}

proptest! {
    #![proptest_config(Config {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default()
    })]

    #[test]
    fn any_data_is_refused_or_laid_out_cleanly(
        kind in prop::sample::select(vec!["bar", "line", "area", "scatter", "pie", "donut", "histogram", "box", "heatmap"]),
        rows in prop::collection::vec(("[a-zW ]{0,30}", prop::option::weighted(0.9, -1.0..9.0)), 1..14),
        scale in prop::sample::select(vec![0.0, 1e-310, 1e-7, 1.0, 1e5, 1e13, 1e299]),
        offset in prop::sample::select(vec![0.0, 0.0, 1e9]),
        (stacked, horizontal, is_labelled) in any::<(bool, bool, bool)>(),
    ) {
        let values: Vec<_> = rows.iter().map(|row| row.1.map(|value: f64| value * scale + offset)).collect();
        let labels: Vec<_> = rows.iter().map(|row| &row.0).filter(|_| is_labelled).collect();
        let series = vec![json!({"values": values}); 1 + usize::from(stacked)];
        let spec = json!({
            "type": kind, "labels": labels, "series": series, "stacked": stacked, "horizontal": horizontal,
        });
        if let Ok(chart) = chart(spec) {
            gallery::check_layout(&chart);
        }
    }
}
