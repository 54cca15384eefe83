//! The kernel scan through the Node and Python packages, which `just bench` has installed.

use anyhow::{Result, ensure};
use fossick_search::Grep;

use crate::lab::{Lab, Peer, cold_engine, command};
use crate::measure::{at_most, millis, percentile};

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let (engine, rg) = (cold_engine(&lab.kernel)?, lab.data.join("tools/bin/rg"));
    let mut node = command("node", &lab.kernel, &[]);
    node.arg(Lab::peer_script("scan.mjs")).arg(&rg).arg(lab.data.join("node"));
    let mut python = command(lab.python(), &lab.kernel, &[]);
    python.arg(Lab::peer_script("scan.py")).arg(&rg);
    for (language, script, contenders) in
        [("Node", node, &["fossick", "rg"][..]), ("Python", python, &["fossick", "rg", "rgapi"])]
    {
        let mut peer = Peer::start(script)?;
        for pattern in ["PM_RESUME", "spin_lock_irqsave"] {
            let (mut rust, mut others) = (Vec::new(), vec![Vec::new(); contenders.len()]);
            for _ in 0..9 {
                let (time, found) = millis(|| Ok(engine.grep(&Grep::new(pattern))?))?;
                rust.push(time);
                for (who, times) in contenders.iter().zip(&mut others) {
                    let (time, lines): (f64, u64) =
                        serde_json::from_str(&peer.ask(&format!("{who} {pattern}"))?)?;
                    ensure!(
                        lines == found.files.iter().map(|it| it.count).sum::<u64>(),
                        "{who}: the answers differ"
                    );
                    times.push(time);
                }
            }
            let (rust, others): (_, Vec<_>) =
                (percentile(rust, 50), others.into_iter().map(|it| percentile(it, 50)).collect());
            let row: String = contenders
                .iter()
                .zip(&others)
                .map(|(who, time)| format!(" | {who} {time:.0} ms"))
                .collect();
            at_most(
                &format!("{pattern}: Rust {rust:.0} ms{row}; {language} ÷ Rust"),
                others[0] / rust,
                1.1,
            );
        }
    }
    Ok(())
}
