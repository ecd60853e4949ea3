//! A Word file of 300 pages, whole process against whole process. `python3` needs python-docx and markitdown[docx].

#![expect(clippy::unwrap_used, dead_code, unused_imports, reason = "shares the tests' helpers, and needs only some")]

#[path = "../../tests/support/mod.rs"]
mod support;

use std::process::Command;

use support::{Reply, Site, timed};

const RUNS: usize = 5;
const WRITER: &str = "
import sys, random, docx
random.seed(1)
words = [''.join(random.choices('aeinorstlu', k=random.randint(2, 9))) for _ in range(5000)]
text = lambda count: ' '.join(random.choices(words, k=count)) + ' '
document = docx.Document()
for page in range(300):
    document.add_heading(text(4), 1 + page % 2)
    for _ in range(5):
        paragraph = document.add_paragraph(text(30))
        paragraph.add_run(text(3)).bold = True
        paragraph.add_run(text(30))
    for _ in range(3):
        document.add_paragraph(text(8), 'List Bullet')
    for row in document.add_table(4, 4).rows:
        for cell in row.cells:
            cell.text = text(2)
    document.add_page_break()
document.save(sys.argv[1])
";

fn main() {
    let site = Site::new([]);
    let file = site.path("report.docx");
    let python = |words: &[&str]| {
        let mut command = Command::new("python3");
        command.args(words).arg(&file);
        timed(command)
    };
    python(&["-c", WRITER]);
    let waggle = || {
        site.provider.script([Reply::say("Done.")]);
        timed(site.command(&["ask", "--attach", file.to_str().unwrap(), "Sum it up."]))
    };
    let runs = Vec::from_iter((0..RUNS).map(|_| [waggle(), python(&["-m", "markitdown"])]));
    for (at, name) in ["Waggle", "markitdown"].into_iter().enumerate() {
        let mut times = Vec::from_iter(runs.iter().map(|run| run[at]));
        times.sort();
        println!("{name}: {:.2?}", times[RUNS / 2]);
    }
}
