use std::collections::BTreeMap;
use std::fs;

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::base::download::mock::{Mock, Reply, sha256};

/// A hub below the path `/mirror`, with the one repository `owner/repo`. It lists two files a page.
pub(crate) struct Fixture {
    server: Mock,
    pub folder: TempDir,
}

impl Fixture {
    pub(crate) fn new(files: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Self {
        const TREE: &str = "/mirror/api/models/owner/repo/tree/main?recursive=true";
        let files = BTreeMap::from_iter(files);
        let describe = |(path, content): (&&str, &Vec<u8>)| json!({"type": "file", "path": path, "size": content.len(), "oid": "", "lfs": {"oid": sha256(content)}});
        let listing: Vec<_> = files.iter().map(describe).collect();
        let server = Mock::start(move |request| {
            if let Some(cursor) = request.path.strip_prefix(TREE) {
                let start = cursor.strip_prefix("&cursor=").map_or(0, |start| start.parse().unwrap());
                let end = listing.len().min(start + 2);
                let page = Reply::new(200, json!(listing[start..end]).to_string());
                let next = format!(r#"<http://hub.invalid{TREE}&cursor={end}>; rel="next""#);
                return if end < listing.len() { page.header("link", &next) } else { page };
            }
            let path = request.path.strip_prefix("/mirror/owner/repo/resolve/main/");
            match path.and_then(|path| files.get(path).filter(|_| path != "gated.gguf")) {
                Some(content) => Reply::file(request, content),
                None => Reply::new(401, ""),
            }
        });
        Self { server, folder: TempDir::new().unwrap() }
    }

    /// Each file holds its own path.
    fn of(paths: &[&'static str]) -> Self {
        Self::new(paths.iter().map(|path| (*path, path.as_bytes().to_vec())))
    }

    pub(crate) fn hub(&self) -> Hub {
        Hub::at(format!("{}mirror/", self.server.url))
    }

    pub(crate) async fn get(&self, wanted: &str) -> Result<LocalModel, Error> {
        self.hub().get(&wanted.parse()?, self.folder.path(), drop).await
    }

    /// The paths of the files that were asked for, sorted.
    pub(crate) fn fetched(&self) -> Vec<String> {
        let requests = self.server.requests();
        let mut paths = Vec::from_iter(requests.iter().filter_map(|it| Some(it.path.split_once("/main/")?.1.into())));
        paths.sort();
        paths
    }
}

#[test]
fn a_model_can_be_named_in_many_ways() {
    for (text, expected) in [
        (" Starter\n", Some("HuggingFaceTB/SmolLM2-360M-Instruct")),
        ("o/r-1.5_B", Some("o/r-1.5_B")),
        ("o/r:Q8_0", Some("o/r:Q8_0")),
        ("hf.co/o/r:Q8_0", Some("o/r:Q8_0")),
        ("https://huggingface.co/o/r/", Some("o/r")),
        ("https://huggingface.co/o/r/tree/main?x=1", Some("o/r")),
        ("https://huggingface.co/o/r/resolve/main/sub/m.gguf?download=true", Some("o/r:m.gguf")),
        ("https://huggingface.co/o/r/tree/other-branch", None),
        ("https://example.com/o/r", None),
        ("", None),
        ("repo", None),
        ("o/r:", None),
        ("o/r/more", None),
        ("../r", None),
        ("/r", None),
        ("o/r\\..\\x", None),
        ("o/r?x", None),
    ] {
        let wanted = text.parse::<Wanted>().ok();
        assert_eq!(wanted.as_ref().map(Wanted::to_string).as_deref(), expected, "{text}");
        assert_eq!(wanted, expected.map(|shown| shown.parse().unwrap()));
    }
}

#[test]
fn more_memory_never_gets_a_smaller_model() {
    let offers: Vec<_> = (2..100).map(|gigabytes: u64| (gigabytes << 30, recommended(gigabytes << 30))).collect();
    assert!(offers.is_sorted_by_key(|(_, offer)| offer.download_bytes));
    assert!(offers.iter().all(|(memory, offer)| offer.download_bytes < memory / 3));
}

#[tokio::test]
async fn the_right_files_of_a_gguf_repository_are_fetched_once() {
    let usual = ["README.md", "m-F16.gguf", "m-Q4_K_M.gguf", "m-Q6_K.gguf", "m-Q6_K_L.gguf", "model.safetensors"];
    let sharded = ["Q8_0/m-Q8_0-00001-of-00002.gguf", "Q8_0/m-Q8_0-00002-of-00002.gguf", "mmproj-F16.gguf"];
    for (files, wanted, id, fetched) in [
        (&usual[..], "owner/repo", "m-Q4_K_M", &["m-Q4_K_M.gguf"][..]),
        (&usual, "owner/repo:q6_k", "m-Q6_K", &["m-Q6_K.gguf"]),
        (&usual, "owner/repo:m-F16.gguf", "m-F16", &["m-F16.gguf"]),
        (&["m.F32.gguf", "m.q8_0.gguf"], "owner/repo", "m.q8_0", &["m.q8_0.gguf"]),
        (&["larger.gguf", "small.gguf"], "owner/repo", "small", &["small.gguf"]),
        (&["m-Q4_K_M-00001-of-00002.gguf", "m-Q8_0.gguf"], "owner/repo", "m-Q8_0", &["m-Q8_0.gguf"]),
        (&sharded, "owner/repo", "m-Q8_0", &sharded),
    ] {
        let hub = Fixture::of(files);
        let model = hub.get(wanted).await.unwrap();
        assert_eq!(hub.get(wanted).await.as_ref(), Ok(&model));
        assert_eq!(hub.fetched(), fetched);
        assert_eq!((model.id.as_str(), model.bytes), (id, fetched.concat().len() as u64));
        assert_eq!(model.path.parent().unwrap(), hub.folder.path().join("owner/repo"));
    }
}

#[tokio::test]
async fn what_cannot_be_had_is_named() {
    let no_variant = Error::NoVariant { wanted: "Q2_K".into(), available: vec!["F16".into(), "Q8_0".into()] };
    for (files, wanted, error) in [
        (&["m.gguf"][..], "owner/other", Error::NotFound("owner/other".into())),
        (&["gated.gguf"], "owner/repo", Error::Gated("owner/repo".into())),
        (&["pytorch_model.bin", "mmproj.gguf"], "owner/repo", Error::NoModel("owner/repo".into())),
        (&["m-Q8_0.gguf", "m-f16.gguf"], "owner/repo:Q2_K", no_variant),
    ] {
        assert_eq!(Fixture::of(files).get(wanted).await, Err(error));
    }
    let folder = TempDir::new().unwrap();
    let outcome = Hub::at("mirror:8080").get(&starter().wanted, folder.path(), drop).await;
    assert_eq!(outcome, Err(Error::BadEndpoint("mirror:8080".into())));
}

#[tokio::test]
async fn a_listed_path_cannot_lead_out_of_the_folder() {
    let hub = Fixture::of(&["../m.gguf", "/m.gguf", "a\\..\\..\\m.gguf", "C:m.gguf", "m\n.gguf", "%2e%2e/m.gguf"]);
    assert_eq!(hub.get("owner/repo").await, Err(Error::NoModel("owner/repo".into())));
    assert_eq!(fs::read_dir(hub.folder.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "downloads 270 MB from Hugging Face, and needs llama-server on PATH"]
async fn a_converted_model_knows_the_capital_of_france() {
    let folder = TempDir::new().unwrap();
    let wanted = "HuggingFaceTB/SmolLM2-135M-Instruct".parse().unwrap();
    let model = Hub::from_environment().get(&wanted, folder.path(), drop).await.unwrap();

    let rig = llama::Rig::new();
    let program = which::which("llama-server").unwrap();
    let launch = llama::Launch { cpu_program: program.clone(), program, model, context_window: None };
    let lease = rig.server().lease(launch, || ()).await.unwrap();

    let url = format!("{}/v1/chat/completions", lease.url).parse().unwrap();
    let question = json!({"role": "user", "content": "What is the capital of France?"});
    let request = crate::base::http::client_for(&url).build().unwrap().post(url);
    let request = request.json(&json!({"messages": [question], "temperature": 0, "max_tokens": 20}));
    assert_eq!(request.try_clone().unwrap().send().await.unwrap().status(), 401);
    let answer = request.bearer_auth(lease.key.expose()).send().await.unwrap().text().await.unwrap();
    assert!(answer.contains("Paris"), "{answer}");
}

#[tokio::test]
async fn a_repository_offers_each_quantisation_once_and_no_draft_or_helper() {
    let files = [
        "m-Q4_K_M.gguf",
        "long-m-Q8_0.gguf",
        "mtp-m-Q4_0.gguf",
        "eagle3-m-BF16.gguf",
        "mmproj-m-F16.gguf",
        "m.imatrix.gguf",
    ];
    let fixture = Fixture::of(&files);
    let variants = fixture.hub().variants("owner/repo".parse().unwrap()).await.unwrap();
    let variants = Vec::from_iter(variants.iter().map(|variant| (variant.wanted.to_string(), variant.is_usual)));
    assert_eq!(variants, [("owner/repo:Q4_K_M".into(), true), ("owner/repo:Q8_0".into(), false)]);
}

#[tokio::test]
async fn a_search_lists_the_chat_models_that_have_usable_names() {
    let listed = json!([
        { "id": "a/chat", "downloads": 7, "pipeline_tag": "text-generation" },
        { "id": "a/embed", "pipeline_tag": "feature-extraction" },
        { "id": "../out" },
    ]);
    let server = Mock::start(move |_| Reply::new(200, listed.to_string()));
    let hits = Hub::at(&server.url).search("tiny &chat".into()).await.unwrap();
    assert_eq!(hits, [Hit { repository: "a/chat".parse().unwrap(), downloads: Some(7) }]);
    assert!(server.requests()[0].path.contains("api/models?search=tiny+%26chat&filter=gguf"));
}
