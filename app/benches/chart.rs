//! 500,000 rows from CSV to PNG, whole process against whole process. `python3` needs pandas and matplotlib.

#![expect(clippy::unwrap_used, dead_code, unused_imports, reason = "shares the tests' helpers, and needs only some")]

#[path = "../../tests/support/mod.rs"]
mod support;

use std::fmt::Write;
use std::process::Command;

use serde_json::json;
use support::{Reply, Site, timed};

const ROWS: usize = 500_000;
const RUNS: usize = 7;
const PEER: &str = "
import sys, pandas, matplotlib
matplotlib.use('Agg')
table = pandas.read_csv(sys.argv[1], parse_dates=['Date'])
sums = table.groupby([table['Date'].dt.to_period('M'), 'Region'])['Amount'].sum().unstack()
sums.plot(figsize=(7.6, 4.4)).figure.savefig(sys.argv[2], dpi=200)
";

fn main() {
    let site = Site::new([]);
    let mut text = String::from("Date,Region,Product,Amount\n");
    for row in 0..ROWS {
        let random = row.wrapping_mul(2_654_435_761) >> 7;
        let (year, month, day) = (2020 + random % 5, random / 5 % 12 + 1, random / 60 % 28 + 1);
        let region = ["North", "South", "East", "Zürich"][random / 1680 % 4];
        writeln!(text, "{year}-{month:02}-{day:02},{region},Item {},{}.{:02}", random % 997, random % 911, random % 97)
            .unwrap();
    }
    let (file, folder) = (site.share(&text), site.path("art"));
    let name = file.file_name().unwrap().to_str().unwrap();
    let source = json!({ "file": name, "x": "Date", "y": ["Amount"], "group": "Region", "period": "month" });
    let chart = || Reply::call("create_chart", json!({ "type": "line", "source": source }));
    let waggle = |charts: usize| {
        site.provider.script((0..charts).map(|_| chart()).chain([Reply::say("Done.")]));
        let taken = timed(site.command(&["ask", "--images", folder.to_str().unwrap(), "Draw it."]));
        assert!(folder.join(format!("art-{charts}.png")).exists());
        std::fs::remove_dir_all(&folder).unwrap();
        taken
    };
    let peer = || {
        let mut command = Command::new("python3");
        command.args(["-c", PEER]).arg(&file).arg(site.path("peer.png"));
        timed(command)
    };

    let runs = Vec::from_iter((0..RUNS).map(|_| [waggle(1), waggle(2), peer()]));
    let [one, two, peer] = [0, 1, 2].map(|at| {
        let mut times = Vec::from_iter(runs.iter().map(|run| run[at]));
        times.sort();
        times[RUNS / 2]
    });
    println!("Waggle: {one:.2?}, and {:.2?} more for a second chart", two.saturating_sub(one));
    println!("pandas with matplotlib: {peer:.2?}");
}
