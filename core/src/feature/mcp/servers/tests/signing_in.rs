use url::Url;

use super::remote::{guarded_server, serve};
use super::*;

/// Its first token is stale by the time that it is used, so only a refresh leads on.
fn server(head: &str, request: &Value) -> (String, String) {
    let own = format!("http://{}", head.lines().find_map(|line| line.strip_prefix("host: ")).unwrap());
    let form = request.as_str().unwrap_or_default();
    let token =
        |access: &str| json!({"access_token": access, "token_type": "Bearer", "refresh_token": "r".repeat(2000)});
    let answer = match head.split(' ').nth(1).unwrap() {
        path if path.contains("protected-resource") => {
            json!({"resource": format!("{own}/mcp"), "authorization_servers": [own]})
        }
        path if path.contains("authorization-server") => json!({
            "issuer": own,
            "authorization_endpoint": format!("{own}/authorize"),
            "token_endpoint": format!("{own}/token"),
            "registration_endpoint": format!("{own}/register"),
            "response_types_supported": ["code"],
            "code_challenge_methods_supported": ["S256"],
        }),
        "/register" => json!({"client_id": "c", "redirect_uris": request["redirect_uris"]}),
        "/token" if form.contains("code=granted") && form.contains("code_verifier=") => token("stale"),
        "/token" if form.contains(&"r".repeat(2000)) => token("hush"),
        _ => return guarded_server(head, request),
    };
    ("200 OK".into(), answer.to_string())
}

/// Plays the browser, which first asks for something else.
async fn sign_in(rig: &Rig, verdict: &'static str) -> Result<(), Error> {
    let browse = |address: String| {
        let asked = Url::parse(&address).unwrap();
        let given = |name: &str| asked.query_pairs().find(|(key, _)| key == name).unwrap().1.into_owned();
        let (back, state) = (Url::parse(&given("redirect_uri")).unwrap(), given("state"));
        tokio::spawn(async move {
            let client = crate::base::http::client_for(&back).build().unwrap();
            assert_eq!(client.get(format!("{back}?code=forged&state=x")).send().await.unwrap().status(), 404);
            client.get(format!("{back}?{verdict}&state={state}")).send().await.unwrap();
        });
    };
    rig.servers.sign_in(&"s".into(), browse, "Done.").await
}

#[tokio::test]
async fn a_sign_in_lasts_over_a_restart_and_holds_for_its_own_server_only() {
    let (mut rig, entry) = (Rig::empty(), json!({"url": format!("{}/mcp", serve(server).await)}));
    let refused = Err(Error::Unauthorized { challenge: None });
    rig.add("s", entry.clone());
    assert_eq!(rig.call("greet").await, refused);
    assert_eq!(sign_in(&rig, "error=access_denied").await, Err(Error::SignIn("access_denied".into())));
    sign_in(&rig, "code=granted").await.unwrap();
    assert_eq!(rig.statuses().await, [Status::Running]);

    rig.servers = Servers::new(&rig.servers.home);
    assert_eq!(rig.call("greet").await.unwrap(), "Hello");
    rig.add("s", json!({"url": format!("{}/mcp", serve(server).await)}));
    assert_eq!(rig.call("greet").await, refused);

    rig.add("s", entry);
    rig.servers.sign_out(&"s".into()).await.unwrap();
    assert_eq!(rig.call("greet").await, refused);
}
