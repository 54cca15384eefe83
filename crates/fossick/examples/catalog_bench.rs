//! Measures the tool catalog: how well it ranks, and how fast it is with 10,000 tools.
//!
//! ```text
//! cargo run --release -p fossick --example catalog_bench -- [FOLDER...]
//! ```
//!
//! A folder holds `tools.json`, an array of `{server, name, description, inputSchema}`, and
//! `queries.jsonl`, lines of `{query, relevant: ["server/name"]}`. Times are taken on copies of
//! the folders' tools or, with no folder, on generated ones.

use std::collections::BTreeMap;
use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

use fossick::{Catalog, ToolHit, ToolSpec};
use serde::Deserialize;
use serde_json::json;

const TIMED_TOOLS: usize = 10_000;
const HITS: usize = 5;
/// Each query's time is the median of this many passes over all the queries.
const PASSES: usize = 5;

#[derive(Deserialize)]
struct Entry {
    server: String,
    #[serde(flatten)]
    spec: ToolSpec,
}

#[derive(Deserialize)]
struct Query {
    query: String,
    relevant: Vec<String>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut tools, mut queries) = (Vec::new(), Vec::new());
    for folder in env::args_os().skip(1).map(PathBuf::from) {
        let (entries, labelled) =
            load(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        print_quality(&folder, &entries, &labelled);
        tools.extend(entries.into_iter().map(|entry| entry.spec));
        queries.extend(labelled.into_iter().map(|labelled| labelled.query));
    }
    if tools.is_empty() || queries.is_empty() {
        (tools, queries) = generate();
    }
    for tools_per_server in [TIMED_TOOLS, 20, 1] {
        print_times(&tools, &queries, tools_per_server);
    }
    Ok(())
}

fn load(folder: &Path) -> Result<(Vec<Entry>, Vec<Query>), Box<dyn Error>> {
    let entries = serde_json::from_slice(&fs::read(folder.join("tools.json"))?)?;
    let lines = fs::read(folder.join("queries.jsonl"))?;
    let queries = serde_json::Deserializer::from_slice(&lines).into_iter();
    Ok((entries, queries.collect::<Result<_, _>>()?))
}

fn print_quality(folder: &Path, entries: &[Entry], queries: &[Query]) {
    let mut servers = BTreeMap::<_, Vec<_>>::new();
    for entry in entries {
        servers.entry(&entry.server).or_default().push(entry.spec.clone());
    }
    let catalog = Catalog::default();
    for (server, specs) in servers {
        catalog.set_server(server, specs);
    }
    let first_relevant = |Query { query, relevant }: &Query| {
        let label = |hit: &ToolHit| format!("{}/{}", hit.tool.server, hit.tool.name);
        catalog.search(query, usize::MAX).hits.iter().position(|hit| relevant.contains(&label(hit)))
    };
    let ranks: Vec<_> = queries.iter().filter_map(first_relevant).collect();
    let found = ranks.iter().filter(|&&rank| rank < HITS).count();
    let reciprocals: f64 = ranks.iter().map(|&rank| 1.0 / (rank + 1) as f64).sum();
    let asked = queries.len() as f64;
    println!(
        "{}: hit@{HITS} {:.3} ({found} of {asked}), MRR {:.3}",
        folder.display(),
        found as f64 / asked,
        reciprocals / asked
    );
}

fn print_times(tools: &[ToolSpec], queries: &[String], tools_per_server: usize) {
    // A number keeps the copies of a tool from being dropped as duplicates.
    let copies: Vec<_> = (0..TIMED_TOOLS)
        .zip(tools.iter().cycle())
        .map(|(number, spec)| ToolSpec { name: format!("{}_{number}", spec.name), ..spec.clone() })
        .collect();
    let catalog = Catalog::default();
    let register = |servers: usize| {
        let sets: Vec<_> = copies.chunks(tools_per_server).take(servers).map(Vec::from).collect();
        time(|| {
            for (number, specs) in sets.into_iter().enumerate() {
                catalog.set_server(&format!("server{number}"), specs);
            }
            // The first search builds the index.
            catalog.search("", HITS)
        })
    };
    let servers = TIMED_TOOLS / tools_per_server;
    println!("{TIMED_TOOLS} tools, {tools_per_server} to a server");
    println!("  indexing: {:.0?}", register(servers));
    print_query_times(&catalog, queries);
    println!("  replacing a third of the servers: {:.0?}", register(servers.div_ceil(3)));
    print_query_times(&catalog, queries);
    catalog.remove_server("server1");
    println!("  the first query after a change: {:.0?}", time(|| catalog.search("", HITS)));
    println!("  an exact name: {:.0?}", time(|| catalog.resolve(&copies[0].name)));
    println!("  near names: {:.0?}", time(|| catalog.resolve("server0__no_such_tool")));
}

fn print_query_times(catalog: &Catalog, queries: &[String]) {
    let mut runs = vec![Vec::new(); queries.len()];
    for _ in 0..PASSES {
        for (query, runs) in queries.iter().zip(&mut runs) {
            runs.push(time(|| catalog.search(query, HITS)));
        }
    }
    let mut times: Vec<_> = runs.iter_mut().map(|runs| median(runs)).collect();
    let typical = median(&mut times);
    println!("  query: median {typical:.0?}, slowest {:.2?}", times[times.len() - 1]);
}

fn median(times: &mut [Duration]) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// Tools, and queries of 2 to 1,024 words, in an invented language that follows Zipf's law.
fn generate() -> (Vec<ToolSpec>, Vec<String>) {
    const VOCABULARY: f64 = 20_000.0;
    const SYLLABLES: [&str; 10] = ["ba", "ke", "di", "fo", "gu", "lan", "mer", "nis", "pot", "rum"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || -> String {
        let rank = VOCABULARY.powf(random.f64()) as usize;
        rank.to_string().bytes().map(|digit| SYLLABLES[usize::from(digit - b'0')]).collect()
    };
    let mut words = |count, gap| (0..count).map(|_| word()).collect::<Vec<_>>().join(gap);
    let tool = |_| ToolSpec {
        name: words(3, "_"),
        description: words(30, " "),
        input_schema: json!({"type": "object", "properties": {
            words(2, "_"): {"type": "string", "description": words(10, " ")},
            words(2, "_"): {"type": "number", "description": words(10, " ")},
        }}),
    };
    let tools = (0..TIMED_TOOLS).map(tool).collect();
    (tools, (0..100).map(|number| words(2 << (number % 10), " ")).collect())
}
