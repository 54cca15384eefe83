//! Far more slow calls over MCP than run at once, with a small read behind them.

use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::host::{Host, request};
use crate::lab::Lab;
use crate::measure::at_most;

const CALLS: u64 = 200;
const DEADLINE_MS: f64 = 500.0;

pub(crate) fn run(lab: &Lab) -> Result<()> {
    for pattern in [r"\w+\s+\w+\s+\w+Z\d{9}", r"[a-z]*a[a-z ]{300}Z\d"] {
        let server = lab.fossick(&lab.kernel, &["mcp", "--timeout-ms", &DEADLINE_MS.to_string()]);
        let Host::Mcp { mut server, .. } = Host::mcp(server)? else { unreachable!() };
        let grep = json!({"name": "grep", "arguments": {"pattern": pattern}});
        let read = json!({"name": "read_file", "arguments": {"target_file": "README", "limit": 1}});
        let mut lines =
            Vec::from_iter((1..=CALLS).map(|id| request(id, "tools/call", grep.clone())));
        lines.push(request(CALLS + 1, "tools/call", read));
        let start = Instant::now();
        server.tell(&lines.join("\n"))?;
        let (mut read_ms, mut last_ms) = (0.0, 0.0);
        for _ in &lines {
            let response: Value = serde_json::from_str(&server.answer()?)?;
            last_ms = start.elapsed().as_secs_f64() * 1e3;
            if response["id"] == CALLS + 1 {
                ensure!(response["result"]["isError"] != true, "the read failed: {response}");
                read_ms = last_ms;
            }
        }
        println!("{CALLS} greps for {pattern}: the read behind them took {read_ms:.0} ms");
        at_most("ms late, the last of them", last_ms - DEADLINE_MS, 50.0);
    }
    Ok(())
}
