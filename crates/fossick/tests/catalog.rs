//! The tool catalog, through its public interface.

use std::collections::BTreeMap;
use std::sync::Barrier;
use std::thread;

use fossick::{Catalog, ResolveError, ToolSpec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Map, Value, json};

fn spec(name: &str, description: &str) -> ToolSpec {
    ToolSpec { name: name.into(), description: description.into(), input_schema: json!({}) }
}

/// Each row is a qualified name, with `/` for `__`, and a description.
fn catalog(rows: &[(&str, &str)]) -> Catalog {
    let mut servers = BTreeMap::<_, Vec<_>>::new();
    for (path, description) in rows {
        let (server, name) = path.split_once('/').unwrap();
        servers.entry(server).or_default().push(spec(name, description));
    }
    let catalog = Catalog::default();
    for (server, specs) in servers {
        catalog.set_server(server, specs);
    }
    catalog
}

fn with_schema(input_schema: Value) -> Catalog {
    let catalog = Catalog::default();
    catalog.set_server("s", vec![ToolSpec { input_schema, ..spec("tool", "") }]);
    catalog
}

fn found(catalog: &Catalog, query: &str) -> Vec<String> {
    let hits = catalog.search(query, usize::MAX).hits;
    hits.iter().map(|hit| hit.tool.qualified_name.clone()).collect()
}

#[test]
fn a_spec_parses_from_a_listed_tool() {
    let parse = serde_json::from_value::<ToolSpec>;
    let full = json!({"name": "t", "description": "d", "inputSchema": {}, "annotations": {}});
    assert_eq!(parse(full).unwrap(), spec("t", "d"));
    let bare = ToolSpec { input_schema: json!({"type": "object"}), ..spec("t", "") };
    assert_eq!(parse(json!({"name": "t"})).unwrap(), bare);
    assert_eq!(parse(json!({"name": "t", "description": null})).unwrap(), bare);
    assert_eq!(parse(json!({"name": "t", "description": [], "inputSchema": "x"})).unwrap(), bare);
    let both = json!({"name": "t", "inputSchema": null, "input_schema": {}});
    assert_eq!(parse(both).unwrap(), spec("t", ""));
    assert!(parse(json!({"description": "d"})).is_err());
}

#[test]
fn a_cut_list_of_candidates_says_so() {
    let catalog = Catalog::default();
    let message = || catalog.resolve("t").unwrap_err().to_string();
    for server in 0..10 {
        catalog.set_server(&server.to_string(), vec![spec("t", "")]);
    }
    assert!(message().ends_with("8__t, 9__t"), "{}", message());
    catalog.set_server("last", vec![spec("t", "")]);
    assert!(message().ends_with("9__t, …"), "{}", message());
}

#[test]
fn a_named_tool_beats_those_that_repeat_its_words() {
    let catalog = catalog(&[("sea/list_tides", "Shows when the water is high and low")]);
    let rival = |n| spec(&format!("tides_list_{n}"), "Sea: list tides, list tides for Dover");
    catalog.set_server("tides", (0..9).map(rival).collect());
    for query in [
        "list_tides",
        " LIST_Tides\n",
        "sea__list_tides",
        "SEA__LIST_TIDES",
        "listTides",
        "list tides",
        "use `list_tides` for Dover",
        "for Dover, call Sea__list_tides.",
        "Dover: 请用list_tides查询",
    ] {
        assert_eq!(found(&catalog, query)[0], "sea__list_tides", "{query}");
    }
    assert_ne!(found(&catalog, "list tides for Dover")[0], "sea__list_tides");
}

#[test]
fn the_closest_spelling_of_a_name_wins() {
    let catalog = catalog(&[("a/getUser", ""), ("b/GET_USER", ""), ("c/get_user", "")]);
    assert_eq!(found(&catalog, "get_user"), ["c__get_user", "b__GET_USER", "a__getUser"]);
}

#[test]
fn a_plain_name_is_only_a_word_inside_a_sentence() {
    let catalog = catalog(&[("s/search", ""), ("s/flights", "Search flights"), ("s/do", "")]);
    assert_eq!(found(&catalog, "search"), ["s__search", "s__flights"]);
    assert_eq!(found(&catalog, "do search for a flight"), ["s__flights", "s__search"]);
    assert_eq!(found(&catalog, "do"), ["s__do"]);
}

#[test]
fn words_are_found_in_any_form_and_nothing_else_is() {
    let catalog = catalog(&[
        ("s/parseHTTPHeaders", "Running on GitHub"),
        ("s/to-base64", "Le cafe\u{301}"),
        ("s/zh", "查询城市的天气预报"),
        ("s/ja", "新しいメールを送信します"),
    ]);
    for (tool, queries) in [
        ("s__parseHTTPHeaders", ["http header", "parsing", "runs", "github"]),
        ("s__to-base64", ["64", "base64", "ＢＡＳＥ", "CAFÉ"]),
        ("s__zh", ["天气", "明天天气怎么样", "城", "预报"]),
        ("s__ja", ["メール", "ﾒｰﾙ", "送る", "メールを書く"]),
    ] {
        for query in queries {
            assert_eq!(found(&catalog, query), [tool], "{query}");
        }
    }
    for query in ["", " ", "?!", "__", "to the", "zebra", "股票", "を"] {
        assert_eq!(found(&catalog, query), [""; 0], "{query}");
    }
}

#[test]
fn parameters_are_searched_but_schema_keywords_are_not() {
    let catalog = with_schema(json!({
        "type": "object",
        "properties": {"postCode": {"anyOf": [{"items": {"description": "A district"}}]}},
        "$defs": {"Unit": {"enum": ["celsius", 3], "$ref": "#/$defs/Unit"}},
    }));
    for query in ["post code", "districts", "celsius"] {
        assert_eq!(found(&catalog, query), ["s__tool"], "{query}");
    }
    assert!(found(&catalog, "type object properties description").is_empty());
}

#[test]
fn hidden_tools_are_all_those_not_shown() {
    let catalog = catalog(&[("b/x", "kiwi"), ("a/x", "kiwi"), ("c/x", "fig")]);
    for (limit, shown) in [(0, 0), (1, 1), (5, 2)] {
        let answer = catalog.search("kiwi", limit);
        assert_eq!((answer.hits.len(), answer.total_hidden_tools), (shown, 3 - shown));
    }
    assert_eq!(catalog.search("kiwi", 1).hits[0].tool.server, "a");
}

#[test]
fn the_first_of_two_tools_with_one_name_is_kept() {
    let catalog = catalog(&[("s/t", "first"), ("s/t", "second")]);
    assert_eq!(catalog.resolve("t").unwrap().description, "first");
    assert!(found(&catalog, "second").is_empty());
}

#[test]
fn an_unavailable_server_is_named_until_it_is_set_or_removed() {
    let catalog = catalog(&[("db/query", ""), ("proxy/db__query", "")]);
    assert_eq!(catalog.resolve("db__query").unwrap().server, "db");
    catalog.set_unavailable("db", "exited");
    assert_eq!(found(&catalog, "query"), ["proxy__db__query"]);
    let outage = catalog.search("", 5).unavailable.remove(0);
    assert_eq!((&*outage.server, &*outage.reason), ("db", "exited"));
    assert_eq!(catalog.resolve("db__query"), Err(ResolveError::Unavailable(outage)));

    catalog.set_server("db", vec![spec("query", "")]);
    assert_eq!(catalog.search("", 5).unavailable, []);
    catalog.set_unavailable("db", "hung");
    catalog.remove_server("db");
    assert_eq!(catalog.search("", 5).unavailable, []);
}

#[test]
fn resolve_never_guesses() {
    let catalog = catalog(&[("a/b__c", ""), ("a__b/c", ""), ("a__b/d__e", ""), ("z/c", "")]);
    let servers = |name| match catalog.resolve(name) {
        Ok(tool) => Ok(tool.server.clone()),
        Err(ResolveError::Ambiguous { candidates }) => {
            Err(candidates.iter().map(|tool| &*tool.server).collect::<Vec<_>>().join(" "))
        }
        Err(other) => panic!("{name}: {other}"),
    };
    assert_eq!(servers("a__b__d__e"), Ok("a__b".into()));
    assert_eq!(servers("b__c"), Ok("a".into()));
    assert_eq!(servers("a__b__c"), Err("a a__b".into()));
    assert_eq!(servers("c"), Err("a__b z".into()));
}

#[test]
fn an_unknown_name_brings_near_ones() {
    let catalog = catalog(&[("sea/list_tides", ""), ("sea/list_ports", ""), ("web/fetch", "")]);
    let nearest = |name: &str| match catalog.resolve(name) {
        Err(ResolveError::Unknown { near }) => near.into_iter().next(),
        other => panic!("{name}: {other:?}"),
    };
    for name in ["sea__list_tide", "LIST_TIDES", "tides_list", "mcp__ocean__list_tides"] {
        assert_eq!(nearest(name).as_deref(), Some("sea__list_tides"), "{name}");
    }
    assert_eq!(nearest("fecth").as_deref(), Some("web__fetch"));
    for name in ["", "zebra", &"é".repeat(100_000)] {
        assert_eq!(nearest(name), None);
    }
}

#[test]
fn only_the_start_of_a_huge_text_is_read() {
    let huge = format!("kiwi {} fig", "語 ".repeat(300_000));
    let described = catalog(&[("s/t", &huge)]);
    assert_eq!(found(&described, "kiwi"), ["s__t"]);
    assert!(found(&described, "fig").is_empty());
    assert_eq!(described.resolve("t").unwrap().description, huge);
    assert_eq!(found(&catalog(&[("s/x", "kiwi"), ("s/y", "fig")]), &huge), ["s__x"]);
}

#[test]
fn only_the_start_of_a_huge_schema_is_read() {
    let object = |key: &str, value| Value::Object(Map::from_iter([(key.to_owned(), value)]));
    let deep = (0..1_000).fold(json!({"description": "fig"}), |inner, _| object("items", inner));
    let mut wide = Map::from_iter([("kiwi".to_owned(), json!({}))]);
    wide.extend((0..10_000).map(|number| (format!("p{number}"), json!({}))));
    wide.insert("fig".into(), json!({}));
    for properties in [object("kiwi", deep), wide.into()] {
        let catalog = with_schema(object("properties", properties));
        assert_eq!(found(&catalog, "kiwi"), ["s__tool"]);
        assert!(found(&catalog, "fig").is_empty());
    }
}

#[test]
fn concurrent_changes_are_seen_whole_and_none_is_lost() {
    let set = |round: usize| (0..4).map(move |n| spec(&format!("kiwi_{n}"), &round.to_string()));
    let catalog = Catalog::default();
    let start = Barrier::new(3);
    thread::scope(|scope| {
        let writers = ["a", "b"].map(|server| {
            let (catalog, start) = (catalog.clone(), &start);
            scope.spawn(move || {
                start.wait();
                for round in 0..100 {
                    catalog.set_server("shared", set(round).collect());
                    catalog.set_server(&format!("{server}{round}"), vec![spec("fig", "")]);
                }
            })
        });
        catalog.set_server("shared", set(0).collect());
        start.wait();
        while !writers.iter().all(|writer| writer.is_finished()) {
            let hits = catalog.search("kiwi", 10).hits;
            assert_eq!(hits.len(), 4);
            assert!(hits.iter().all(|hit| hit.tool.description == hits[0].tool.description));
        }
    });
    assert_eq!(found(&catalog, "fig").len(), 200);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn history_leaves_no_trace_in_an_answer(
        changes in prop::collection::vec(
            ("[p-w]", prop::collection::vec(("[b-f](_[b-f])?", "([b-h] ){0,6}"), 0..6)),
            1..30,
        ),
        query in "[b-h]([ _][b-h]){0,4}",
        limit in 0..12_usize,
    ) {
        let (changed, fresh) = (Catalog::default(), Catalog::default());
        let mut last = BTreeMap::new();
        for (server, tools) in &changes {
            let specs: Vec<_> = tools.iter().map(|(name, text)| spec(name, text)).collect();
            changed.set_server(server, specs.clone());
            last.insert(server, specs);
        }
        for (server, specs) in last {
            fresh.set_server(server, specs);
        }

        let answer = changed.search(&query, limit);
        prop_assert_eq!(&answer, &fresh.search(&query, limit));
        prop_assert_eq!(changed.resolve(&query), fresh.resolve(&query));
        prop_assert!(fresh.search(&query, usize::MAX).hits.starts_with(&answer.hits));
        prop_assert!(answer.hits.is_sorted_by(|a, b| a.score >= b.score && b.score > 0.0));
    }

    #[test]
    fn any_tool_is_found_by_its_qualified_name(server in ".{0,8}", name in ".{0,12}") {
        let catalog = catalog(&[("rival/tool", &format!("{server} {name} {server} {name}"))]);
        catalog.set_server(&server, vec![spec(&name, "")]);
        let qualified = format!("{server}__{name}");
        prop_assert_eq!(&found(&catalog, &qualified)[0], &qualified);
        prop_assert_eq!(&catalog.resolve(&qualified).unwrap().name, &name);
    }
}
