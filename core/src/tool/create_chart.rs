use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Deed, Icon, Output, Tool};
use crate::base::language::Language;
use crate::chat::branch;
use crate::chat::chart::Chart;
use crate::chat::media::{Art, Artwork};
use crate::media::chart::Spec;

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct CreateChart(Spec);

impl Tool for CreateChart {
    const NAME: &str = "create_chart";
    const DESCRIPTION: &str =
        "Draws a chart for the user. For data in a shared or attached table use source, and never retype it.";
    const ICON: Icon = Icon::Chart;
    const SUBJECT: &[&str] = &["title"];
    const DEED: Deed = Deed::Charted;

    fn run(self, context: &Context) -> Result<Output, String> {
        let language = context.settings.language.unwrap_or_else(Language::of_system);
        let chart = Chart::new(&self.0, language, |name, hints| context.table(name, hints), &context.stop)?;
        let mut output = Output::default();
        let work = Artwork::Chart { title: chart.title().into(), blob: output.blobs.add_json(&chart) };
        let art = Art { number: branch::art_count(&context.branch) + 1, work };
        output.result.text =
            format!("{}\nWrite {} in your answer where it should appear.", chart.summary(), art.token());
        output.result.arts.push(art);
        Ok(output)
    }
}
