//! Every type of chart, with awkward data.

use resvg::usvg::{Group, Node, Rect};
use serde_json::{Value, json};

use super::chart;
use crate::chat::chart::Chart;
use crate::media::chart::Theme;
use crate::media::svg::{self, Fit};

fn series(names: &[&str], count: usize, mut value: impl FnMut(usize, usize) -> f64) -> Value {
    let mut values = |series| (0..count).map(|index| (value(series, index) * 10.0).round() / 10.0).collect::<Vec<_>>();
    names.iter().enumerate().map(|(index, name)| json!({"name": name, "values": values(index)})).collect()
}

fn gallery() -> Vec<Chart> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut noise = move || (0..6).map(|_| random.f64()).sum::<f64>() - 3.0;
    let quarters = ["Q1", "Q2", "Q3", "Q4"];
    let months = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let regions = ["North", "South", "Overseas"];
    let long: Vec<_> =
        (1..=40).map(|n| format!("{n}. Department of {}", ["Roads", "Parks and Recreation", "Water"][n % 3])).collect();
    let names: Vec<_> = (1..=14).map(|n| format!("Product line {n}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let time = |hours: i64| jiff::civil::date(2023, 3, 1).at(0, 0, 0, 0) + jiff::SignedDuration::from_hours(hours);
    let hours = |count: i64, step: i64| (0..count).map(|n| time(n * step).to_string()).collect::<Vec<_>>();
    let one = |values: Value| json!([{"name": "Amount", "values": values}]);
    let cloud = |name: &str, count: usize, shift: f64, noise: &mut dyn FnMut() -> f64| {
        let x: Vec<_> = (0..count).map(|_| 170.0 + shift + 12.0 * noise()).collect();
        json!({"name": name, "values": x.iter().map(|x| x * 0.8 - 65.0 + 9.0 * noise()).collect::<Vec<_>>(), "x": x})
    };
    let mut level = 100.0;
    let specs = [
        json!({
            "type": "bar", "title": "Bars with a line", "subtitle": "On two axes", "caption": "Source: made up",
            "labels": months, "series": series(&["Sales", "Margin"], 12, |s, i| [900.0, 8.0][s] * (2.0 + (i as f64).sin())),
            "styles": [{"series": "Margin", "right": true, "color": "crimson"}], "unit": "€", "y2_unit": "%",
            "marks": [{"y": 2000, "label": "Target"}, {"x": "Jul", "label": "Launch"}],
        }),
        json!({
            "type": "bar", "title": "Shares", "percent": true, "labels": quarters, "language": "de",
            "series": series(&regions, 4, |s, i| (5 + s * i) as f64),
        }),
        json!({"type": "heatmap", "title": "Heat", "labels": months, "series": series(&names, 12, |_, _| 9.0 * noise())}),
        json!({"type": "box", "title": "Boxes", "series": series(&regions, 200, |s, _| 5.0 * s as f64 + 9.0 * noise())}),
        json!({
            "type": "bubble", "title": "Bubbles", "labels": quarters, "log": "both", "trend": true,
            "series": [{"x": [1, 30, 400, 9000], "values": [2, 50, 70, 4000], "sizes": [1, 40, 9, 100]}],
        }),
        json!({
            "type": "bar", "title": "Harvest <Apples> & Pears", "labels": ["Spring", "Summer", "Autumn"],
            "series": [{"name": "Tonnes", "values": [3, -1, 12.5]}],
        }),
        json!({
            "type": "bar", "title": "Grouped", "labels": quarters, "y_title": "Revenue (k€)", "x_title": "Quarter",
            "series": series(&regions, 4, |s, i| (120 + 31 * i - 27 * s) as f64),
        }),
        json!({
            "type": "bar", "title": "Stacked", "stacked": true, "labels": months,
            "series": series(&regions, 12, |s, _| (9_000.0 - 2_500.0 * s as f64 + 1_500.0 * noise()).round()),
        }),
        json!({
            "type": "bar", "title": "Stacked both ways", "stacked": true, "horizontal": true, "labels": quarters,
            "series": series(&regions, 4, |s, i| 20.0 + 4.0 * i as f64 - 22.0 * s as f64),
        }),
        json!({
            "type": "bar", "title": "Horizontal, with a gap", "horizontal": true, "x_title": "Unit",
            "labels": ["Research and development of things that take long to name", "Sales", "Legal", "IT"],
            "series": one(json!([1_250_000, -430_000, null, 88_000])),
        }),
        json!({"type": "bar", "title": "All zeros", "labels": quarters, "series": one(json!([0, 0, 0, 0]))}),
        json!({
            "type": "bar", "title": "Huge", "labels": quarters, "series": one(json!([1.2e21, 3.4e21, 5e18, 2.75e21])),
        }),
        json!({
            "type": "bar", "title": "各地区销售额 · Продажи · Πωλήσεις",
            "labels": ["北京市", "とうきょう", "서울", "Москва", "القاهرة", "תל אביב", "दिल्ली 2024", "กรุงเทพฯ"],
            "series": [{"name": "销售额 (EUR)", "values": [8, 7, 5, 6, 3, 2, 4, 5]}],
        }),
        json!({
            "type": "bar", "title": "Sales by month, from a table",
            "source": {"file": "sales.csv", "x": "Datum", "y": "Umsatz", "group": "Region", "period": "month"},
            "stacked": true,
        }),
        json!({
            "type": "line", "title": "Gaps", "labels": months, "y_title": "°C",
            "series": [
                {"name": "Oslo", "values": [-4, -3, 1, null, 11, null, 18, 16, 12, 6, 1, -3]},
                {"name": "Rome", "values": [8, 9, 12, 14, 19, 23, 26, 26, 22, null, null, 9]},
            ],
        }),
        json!({"type": "line", "title": "One point", "labels": [2024], "series": one(json!([42]))}),
        json!({
            "type": "line", "title": "Tiny, by year", "labels": [2018, 2019, 2020, 2022, 2023, 2024],
            "series": one(json!([1.2e-9, 2.5e-9, 2.1e-9, 4e-9, 3.3e-9, 5.1e-9])),
        }),
        json!({
            "type": "line", "title": "10,000 points", "labels": hours(10_000, 2),
            "series": series(&["Price"], 10_000, |_, _| { level += noise() / 2.0; level }),
        }),
        json!({
            "type": "line",
            "title": "Many series, under a title that goes on for so long that it cannot possibly stay on a single line",
            "labels": months,
            "series": series(&names, 12, |s, i| (s * 10) as f64 + (i * s) as f64 / 3.0 + 3.0 * noise()),
        }),
        json!({
            "type": "line", "title": "Hours, far from zero", "labels": hours(48, 1),
            "series": series(&["Pressure (Pa)"], 48, |_, i| 101_300.0 + 40.0 * (i as f64 / 6.0).sin()),
        }),
        json!({
            "type": "area", "title": "Area", "labels": months,
            "series": series(&regions[..2], 12, |s, i| 30.0 * (i as f64 / 3.0 + s as f64).sin() + 14.0),
        }),
        json!({
            "type": "area", "title": "Stacked area", "stacked": true, "labels": hours(60, 24),
            "series": series(&regions, 60, |s, i| 2e6 + 3e4 * (i * s) as f64 + 2e5 * noise()),
        }),
        json!({
            "type": "scatter", "title": "Scatter", "x_title": "Height (cm)", "y_title": "Weight (kg)",
            "series": [cloud("Rowers", 25, 12.0, &mut noise), cloud("Climbers", 25, 0.0, &mut noise)],
        }),
        json!({"type": "scatter", "title": "10,000 dots", "series": [cloud("Weight", 10_000, 0.0, &mut noise)]}),
        json!({
            "type": "histogram", "title": "Histogram",
            "series": series(&["Response time (ms)"], 2_000, |_, _| 200.0 * (noise() / 2.0).exp()),
        }),
        json!({
            "type": "histogram", "title": "Two histograms",
            "series": series(&["Before", "After"], 500, |s, _| (10.0 + 4.0 * s as f64 + 3.0 * noise()).round()),
        }),
        json!({
            "type": "pie", "title": "Pie", "labels": ["Rent", "Food", "Transport", "Savings", "Stamps"],
            "series": one(json!([1200, 540, 210, 400, 0.5])),
        }),
        json!({
            "type": "donut", "title": "Donut of 40", "labels": long,
            "series": series(&["Staff"], 40, |_, i| (900 / (i + 1)) as f64),
        }),
        json!({"type": "pie", "labels": ["Everything"], "series": one(json!([5]))}),
        json!({"type": "function", "title": "Poles", "expressions": ["tan(x)", "1/x"], "range": ["-2pi", "2pi"]}),
        json!({
            "type": "function", "title": "Ends and jumps",
            "expressions": ["sqrt(9 - x^2)", "floor(x)", "ln(x)", "y = sin(3x)/x"], "range": [-4, 4],
        }),
        json!({"type": "function", "title": "A narrow peak", "expressions": "exp(-x^2)", "range": [-50, 50]}),
        json!({
            "type": "bar", "title": "Many series", "stacked": true, "labels": [2021, 2022, 2023, 2024],
            "series": series(&names, 4, |s, i| (20 - s + i) as f64),
        }),
        json!({
            "type": "line", "title": "Lines that end together", "labels": hours(9, 24),
            "series": series(&names[..8], 9, |s, i| (s * (8 - i)) as f64),
        }),
        json!({
            "type": "bar", "title": "52 weeks", "labels": (1..=52).map(|n| format!("Week {n}")).collect::<Vec<_>>(),
            "series": series(&["Orders"], 52, |_, _| 50.0 + 12.0 * noise()),
        }),
        json!({
            "type": "bar", "title": "40 long labels", "labels": long,
            "series": series(&["Staff"], 40, |_, i| (400 - 9 * i) as f64),
        }),
        json!({
            "type": "line", "title": "40 long labels", "labels": long,
            "series": series(&["Staff"], 40, |_, _| 50.0 + 9.0 * noise()),
        }),
    ];
    specs.into_iter().map(|spec| chart(spec).unwrap()).collect()
}

fn texts(group: &Group, found: &mut Vec<(String, Rect)>) {
    for node in group.children() {
        match node {
            Node::Group(inner) => texts(inner, found),
            Node::Text(text) => {
                found.push((
                    text.chunks()[0].text().into(),
                    text.flattened().bounding_box().unwrap().transform(text.abs_transform()).unwrap(),
                ));
            }
            _ => {}
        }
    }
}

pub(crate) fn check_layout(chart: &Chart) {
    let tree = svg::parse(&chart.svg(Theme::Light)).unwrap();
    let mut found = Vec::new();
    texts(tree.root(), &mut found);
    assert!(!found.is_empty());
    for (index, (text, a)) in found.iter().enumerate() {
        let is_inside = a.left() >= 0.0 && a.top() >= 0.0 && a.right() <= 760.0 && a.bottom() <= tree.size().height();
        assert!(is_inside, "{}: {text} is clipped", chart.title());
        for (other, b) in &found[..index] {
            assert!(a.intersect(b).is_none(), "{}: {text} overlaps {other}", chart.title());
        }
    }
}

#[test]
fn no_text_overlaps_or_is_clipped() {
    gallery().iter().for_each(check_layout);
}

#[test]
#[ignore = "writes pictures to look at into the folder that WAGGLE_GALLERY names"]
fn write_pictures() {
    let folder = std::path::PathBuf::from(std::env::var_os("WAGGLE_GALLERY").unwrap());
    for (index, chart) in gallery().iter().enumerate() {
        std::fs::write(folder.join(format!("light-{index:02}.png")), chart.png().unwrap()).unwrap();
        let dark =
            svg::render(&chart.svg(Theme::Dark), Fit { width: 760.0, height: f32::INFINITY, scale: 2.0 }).unwrap();
        let path = folder.join(format!("dark-{index:02}.png"));
        image::save_buffer(path, &dark.rgba, dark.width, dark.height, image::ColorType::Rgba8).unwrap();
    }
}
