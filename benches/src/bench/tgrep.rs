//! tgrep's server, asked over its own socket so that it does not pay for starting its client.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::lab::{Lab, command, output};
use crate::measure::{millis, wait_until_idle};

pub(super) struct Tgrep {
    /// Its name and version, as it prints them.
    pub(super) version: String,
    server: Child,
    port: u16,
    _index: TempDir,
}

impl Tgrep {
    /// Indexes and serves the kernel tree. `None` unless `FOSSICK_BENCH_TGREP` names the binary.
    pub(super) fn start(lab: &Lab) -> Result<Option<Self>> {
        let Some(binary) = std::env::var_os("FOSSICK_BENCH_TGREP") else {
            println!("tgrep is not timed: FOSSICK_BENCH_TGREP names no binary");
            return Ok(None);
        };
        let (binary, index) = (std::path::absolute(binary)?, lab.scratch()?);
        let tgrep = |subcommand| {
            let mut tgrep = command(&binary, &lab.kernel, &[subcommand, ".", "--index-path"]);
            tgrep.arg(index.path());
            tgrep
        };
        println!(
            "tgrep builds its index in {:.1} s",
            millis(|| output(&mut tgrep("index")))?.0 / 1e3
        );
        let mut server = tgrep("serve").stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let info = loop {
            std::thread::sleep(Duration::from_millis(100));
            ensure!(server.try_wait()?.is_none(), "tgrep's server has ended");
            let text = std::fs::read(index.path().join("serve.json")).unwrap_or_default();
            if let Ok(info) = serde_json::from_slice::<Value>(&text) {
                break info;
            }
        };
        let port = info["port"].as_u64().context("no port")?.try_into()?;
        let version = output(&mut command(&binary, &lab.kernel, &["--version"]))?;
        let version = String::from_utf8(version)?.trim().to_owned();
        let mut tgrep = Self { version, server, port, _index: index };
        for pattern in ["PM_SUSPEND_MEM", "an_absent_name", "kthread_park"] {
            tgrep.time(&json!({"pattern": pattern}))?;
            wait_until_idle(tgrep.server.id())?;
        }
        Ok(Some(tgrep))
    }

    /// The milliseconds that it takes for what our grep tool's `arguments` ask.
    pub(super) fn time(&mut self, arguments: &Value) -> Result<f64> {
        let params = json!({
            "pattern": arguments["pattern"],
            "case_insensitive": arguments["-i"],
            "glob": Vec::from_iter(arguments["glob"].as_str()),
            "file_type": arguments["type"],
        });
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": "search", "params": params});
        let mut socket = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port))?;
        socket.set_nodelay(true)?;
        let mut response = String::new();
        let (time, _) = millis(|| {
            socket.write_all(format!("{request}\n").as_bytes())?;
            Ok(BufReader::new(&socket).read_line(&mut response)?)
        })?;
        let response: Value = serde_json::from_str(&response)?;
        ensure!(response["result"]["matches"].is_array(), "tgrep answered {response}");
        Ok(time)
    }
}

impl Drop for Tgrep {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
