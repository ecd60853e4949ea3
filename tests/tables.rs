//! Tables and charts, through the whole program.

use serde_json::json;
use waggle_core::Store;
use waggle_core::artifact::{self, Drawable};
use waggle_core::chat::chart::Kind;

use crate::support::{Reply, Site};

#[test]
fn a_shared_table_is_described_and_queried() {
    let query = |sql: &str| Reply::call("table_query", json!({ "file": "a.txt", "sql": sql }));
    let site = Site::new([query(""), query("select sum(Betrag) from t"), Reply::say("Done.")]);
    site.share("Tag;Betrag\n13.05.2024;-4,50\n14.05.2024;1.200,00\n");
    let said = site.ask(&["Go."]).joined("tool_result");
    assert!(said.contains("2 rows") && said.contains("from 2024-05-13") && said.contains("\n1195.5"), "{said}");
}

#[test]
fn what_the_user_makes_of_a_chart_takes_its_place_in_the_store_and_in_exports() {
    let chart = json!({ "type": "bar", "title": "Draft", "labels": ["a", "b"], "series": [{ "values": [1, 2] }] });
    let site = Site::new([Reply::call("create_chart", chart), Reply::say("[[art:1]]")]);
    let turn = site.ask(&["Go."]);

    let store = Store::open(&site.home()).unwrap();
    let chat = store.chats().unwrap()[0].id;
    let stored = || Drawable::of_art(&store, chat, &artifact::find_art(&store, chat, 1).unwrap()).unwrap();
    let Drawable::Chart(mut chart) = stored() else { panic!() };
    (chart.title, chart.kind) = ("Final".into(), Kind::Line);
    artifact::replace_chart(&store, chat, 1, &chart).unwrap();
    assert_eq!(stored(), Drawable::Chart(chart));
    assert!(site.export(turn.chat(), "chat.json").contains("Final"));
}

#[test]
fn a_query_that_needs_too_much_memory_is_ended() {
    let sql = "with recursive n(i) as (select 1 union all select i + 1 from n limit 900) \
               select max(length(b)) from (select distinct zeroblob(900000) || i as b from n)";
    let site = Site::new([Reply::call("table_query", json!({ "file": "a.txt", "sql": sql })), Reply::say("Done.")]);
    site.share("A,B\nx,1\n");
    let said = site.ask(&["Go."]).joined("tool_result");
    assert!(said.contains("more than 500 MB of memory"), "{said}");
}
