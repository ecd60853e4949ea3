use super::*;
use crate::chat::provider::Effort;
use crate::model::provider::Capabilities;
use crate::model::provider::capabilities::ThinkingControls;
use crate::model::provider::testing::{TestServer, ok, respond};

type Routes<const N: usize> = [(&'static str, String); N];

async fn list<const N: usize>(kind: Kind, routes: Routes<N>) -> Result<Vec<String>, Cause> {
    let server = TestServer::start(routes).await;
    let models = Endpoint::new(kind, &server.url, None).unwrap().models().await.map_err(|failure| failure.cause)?;
    Ok(models.into_iter().map(|model| model.id).collect())
}

async fn describe_m<const N: usize>(kind: Kind, routes: Routes<N>) -> Stated {
    let server = TestServer::start(routes).await;
    Endpoint::new(kind, &server.url, None).unwrap().describe("m").await.unwrap()
}

fn only(entry: Value) -> String {
    ok(json!({"data": [entry]}))
}

#[tokio::test]
async fn every_page_is_fetched() {
    let first = ok(json!({"data": [{"id": "a"}], "has_more": true, "last_id": "a"}));
    let routes = [("after_id=a", only(json!({"id": "b"}))), ("/v1/models", first)];
    assert_eq!(list(Kind::Anthropic, routes).await.unwrap(), ["a", "b"]);

    let page = |name| {
        ok(json!({"models": [{"name": name, "supportedGenerationMethods": ["generateContent"]}], "nextPageToken": "t"}))
    };
    let routes = [("pageToken=t", page("models/b")), ("/v1beta/models", page("models/a"))];
    assert_eq!(list(Kind::Gemini, routes).await.unwrap(), ["a", "b"]);
}

#[tokio::test]
async fn a_link_to_the_next_page_cannot_lead_away() {
    let other = TestServer::start([]).await;
    let first = ok(json!({"data": [{"id": "a"}], "links": {"next": format!("{}/models?offset=1", other.url)}}));
    let routes = [("offset=1", only(json!({"id": "b"}))), ("/v1/models", first)];
    assert_eq!(list(Kind::Openrouter, routes).await.unwrap(), ["a", "b"]);
    assert!(other.requests().is_empty());
}

#[tokio::test]
async fn only_chat_models_are_listed() {
    let data =
        ["text-embedding-3-small", "gpt-5", "whisper-1", "gpt-realtime", "tts-1", ""].map(|id| json!({"id": id}));
    assert_eq!(list(Kind::Openai, [("/v1/models", ok(json!({"data": data})))]).await.unwrap(), ["gpt-5"]);

    let tags = json!({"models": [{"name": "all-minilm", "details": {"family": "bert"}}, {"name": "qwen3:4b"}]});
    assert_eq!(list(Kind::Ollama, [("/api/tags", ok(tags))]).await.unwrap(), ["qwen3:4b"]);
}

#[tokio::test]
async fn a_wrong_key_fails_even_where_the_list_is_public() {
    for kind in [Kind::Openrouter, Kind::Llama] {
        let routes = [("/v1/models", only(json!({"id": "m"}))), ("/", respond("401 Unauthorized", ""))];
        assert_eq!(list(kind, routes).await, Err(Cause::Unauthorized));
    }
}

#[tokio::test]
async fn a_server_that_tells_nothing_is_no_failure() {
    for kind in Kind::ALL {
        assert_eq!(describe_m(kind, []).await, Stated::default());
        assert_eq!(describe_m(kind, [("/", ok(json!({"error": "Unexpected endpoint"})))]).await, Stated::default());
    }
}

#[tokio::test]
async fn llama_server_tells_its_served_window_and_a_template_without_tools() {
    let props =
        json!({"default_generation_settings": {"n_ctx": 4096}, "chat_template_caps": {"supports_tools": false}});
    let entry = json!({"id": "m", "owned_by": "llamacpp", "meta": {"n_ctx_train": 8192}});
    for kind in [Kind::Llama, Kind::OpenaiCompatible] {
        let stated = describe_m(kind, [(" /props", ok(&props)), ("/v1/models", only(entry.clone()))]).await;
        assert_eq!((stated.context_window, stated.trained_window, stated.tools), (Some(4096), Some(8192), Some(false)));
    }
}

#[tokio::test]
async fn ollamas_maximum_is_capped_unless_the_modelfile_asks_for_more() {
    for (parameters, window) in [("stop \"x\"", 32_768), ("stop \"x\"\nnum_ctx     65536", 65_536)] {
        let info = json!({"general.architecture": "q", "q.context_length": 262_144});
        let shown = json!({"capabilities": ["completion", "vision"], "model_info": info, "parameters": parameters});
        let stated = describe_m(Kind::Ollama, [("POST /api/show", ok(shown))]).await;
        let can = Capabilities::resolve(Kind::Ollama, "m", stated, Stated::default());
        assert_eq!((can.context_window, can.vision, can.tools), (window, true, false));
    }
}

#[tokio::test]
async fn lm_studio_and_vllm_tell_the_window_that_is_loaded() {
    let loaded =
        json!({"key": "m", "max_context_length": 99_000, "loaded_instances": [{"config": {"context_length": 4096}}]});
    let listed = only(json!({"id": "m", "owned_by": "organization_owner"}));
    let routes = [("/api/v1/models", ok(json!({"models": [loaded]}))), ("/v1/models", listed)];
    assert_eq!(describe_m(Kind::OpenaiCompatible, routes).await.context_window, Some(4096));

    let routes = [("/v1/models", only(json!({"id": "m", "max_model_len": 65_536})))];
    assert_eq!(describe_m(Kind::OpenaiCompatible, routes).await.context_window, Some(65_536));
}

#[tokio::test]
async fn a_model_that_cannot_stop_thinking_is_known_from_the_list() {
    let types = json!({"adaptive": {"supported": true}, "disabled": {"supported": false}});
    let anthropic = json!({"id": "m-20300101", "capabilities": {"thinking": {"types": types}}});
    let openrouter = json!({"id": "m", "reasoning": {"mandatory": true, "supported_efforts": ["high", "low"]}});
    for (kind, entry) in [(Kind::Anthropic, anthropic), (Kind::Openrouter, openrouter)] {
        let expected = ThinkingControls { least: Effort::Low, budget: false, adaptive: kind == Kind::Anthropic };
        assert_eq!(describe_m(kind, [("/v1/models", only(entry))]).await.thinking_controls, Some(expected));
    }
}
