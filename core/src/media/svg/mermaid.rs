//! Mermaid diagrams as SVG that has its labels as plain text.

use std::sync::LazyLock;
use std::time::Duration;

use merman::svg::{
    DeterministicTextMeasurer, MeasurementProfileId, RootBackgroundPostprocessor, SvgPipeline, TextMeasurementPolicy,
    TextMeasurementProfile, TextMeasurementProfileIdentity, TextStyle,
};
use merman::{
    Engine, MermaidConfig, OperationControl, ParseOptions, RenderError, RenderOutput, RenderRequest, Renderer,
    SvgEnvironment, SvgRequest,
};

use super::{Error, FAMILY, Font, Ruler, invalid, without_panic};

const MAX_BYTES: usize = 20_000;
/// `a & b --> c & d` stands for the product of its sides.
const MAX_AMPERSANDS: usize = 100;
const MAX_TIME: Duration = Duration::from_secs(10);

static RENDERER: LazyLock<Renderer> = LazyLock::new(|| {
    let config = MermaidConfig::from_value(serde_json::json!({
        "layout": "dagre",
        "look": "classic",
        "theme": "base",
        "fontFamily": FAMILY,
        "flowchart": { "wrappingWidth": 200 },
        "themeVariables": {
            "fontFamily": FAMILY,
            "primaryColor": "#f9eed6",
            "primaryBorderColor": "#b98a2f",
            "primaryTextColor": "#1f1d1a",
            "secondaryColor": "#dcebf5",
            "tertiaryColor": "#f6f4f0",
            "lineColor": "#676157",
            "edgeLabelBackground": "#ffffff",
            "pie1": "#56b4e9",
            "pie2": "#e69f00",
            "pie3": "#3fbf98",
            "pie4": "#e8742a",
            "pie5": "#cc79a7",
            "pie6": "#8672dc",
            "pieStrokeColor": "#ffffff",
            "pieOuterStrokeWidth": "0",
        },
    }));
    Renderer::new().with_engine(Engine::new().with_site_config(config)).with_parse_options(ParseOptions::strict())
});

/// Dark on white. Blocks.
pub fn mermaid(source: &str) -> Result<String, Error> {
    if source.len() > MAX_BYTES || source.lines().any(|line| line.matches('&').count() > MAX_AMPERSANDS) {
        return Err(Error::TooComplex);
    }
    let request = SvgRequest {
        environment: SvgEnvironment::deterministic().with_text_measurement_policy(true_widths()?),
        pipeline: Some(SvgPipeline::resvg_safe().with_postprocessor(RootBackgroundPostprocessor::new("#ffffff"))),
        ..SvgRequest::default()
    };
    let request = RenderRequest::svg(source, OperationControl::new().with_deadline(MAX_TIME), request);
    without_panic(|| match RENDERER.render(request) {
        Ok(RenderOutput::Svg(Some(output))) => Ok(output.into_parts().0),
        Ok(_) => Err(invalid(RenderError::NoDiagram)),
        Err(RenderError::Cancelled(_) | RenderError::ResourceLimitExceeded(_)) => Err(Error::TooComplex),
        // What follows is advice for programmers, on a kind of diagram that is not built in.
        Err(error) => Err(invalid(error.to_string().split("; enable the").next().unwrap_or_default())),
    })
}

fn true_widths() -> Result<TextMeasurementPolicy, Error> {
    let ruler = Ruler::default();
    let measurer = DeterministicTextMeasurer::default().with_width_callback(move |text, style: &TextStyle| {
        let is_bold = matches!(style.font_weight.as_deref(), Some("bold" | "bolder" | "600" | "700" | "800" | "900"));
        let font = Font { size: 16, is_bold };
        ruler.width(text, font) * style.font_size.max(0.0) / f64::from(font.size)
    });
    let identity = MeasurementProfileId::new("inter").and_then(|id| TextMeasurementProfileIdentity::new(id, "1"));
    Ok(TextMeasurementPolicy::uniform(TextMeasurementProfile::new(identity.map_err(invalid)?, measurer)))
}
