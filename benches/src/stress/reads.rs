//! Many large reads at once, with small searches beside them.

use std::time::Duration;

use anyhow::{Result, ensure};
use fossick::{Engine, Tools};
use serde_json::json;

use crate::lab::{Lab, command, output};
use crate::measure::{at_most, millis, own_megabytes, percentile};

const READS: usize = 32;
const FILES: [&str; 7] = [
    "large.png",
    "alpha.png",
    "progressive.jpg",
    "large.webp",
    "scan.pdf",
    "grey-scan.pdf",
    "plots.ipynb",
];

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let scratch = lab.scratch()?;
    let python = lab.python();
    output(
        command(python, scratch.path(), &[]).arg(Lab::peer_script("documents.py")).arg("large"),
    )?;
    std::fs::write(scratch.path().join("small.txt"), "kiwi\n")?;

    // One engine serves them all, so that what the allocator keeps adds up.
    let tools = Tools::new(Engine::new(scratch.path())?);
    let mut slowest = 0.0_f64;
    for files in FILES.chunks(1).chain([&FILES[..]]) {
        let (time, (finished, searches)) = millis(|| read_at_once(&tools, files))?;
        let name = if let [file] = files { file } else { "all of those" };
        let (median, worst) = (percentile(searches.clone(), 50), percentile(searches, 100));
        println!(
            "{READS} reads of {name}: {finished} finished in {time:.0} ms; peak so far {:.0} MB; \
             a grep beside them {median:.1} ms, at worst {worst:.1}",
            own_megabytes("VmHWM")?
        );
        slowest = slowest.max(worst);
    }
    at_most("peak MB", own_megabytes("VmHWM")?, 512.0);
    at_most("ms of the slowest grep", slowest, 50.0);
    Ok(())
}

/// How many reads finished, and the time of each search beside them. The others must time out.
fn read_at_once(tools: &Tools, files: &[&str]) -> Result<(usize, Vec<f64>)> {
    std::thread::scope(|scope| {
        let mut reads = Vec::new();
        for file in files.iter().cycle().take(READS) {
            reads.push(scope.spawn(move || {
                let result = tools.call("read_file", &json!({"target_file": file}));
                let data = json!(result.data);
                let timed_out = data["error"] == "timeout" || data["end"] == "timeout";
                ensure!(timed_out || !result.images.is_empty(), "{file}: {}", result.text);
                Ok(!timed_out)
            }));
        }
        let mut searches = Vec::new();
        while searches.is_empty() || !reads.iter().all(|read| read.is_finished()) {
            let grep = json!({"pattern": "kiwi", "glob": "*.txt"});
            let (time, found) = millis(|| Ok(tools.call("grep", &grep)))?;
            ensure!(found.text == "small.txt", "{}", found.text);
            searches.push(time);
            std::thread::sleep(Duration::from_millis(20));
        }
        let mut finished = 0;
        for read in reads {
            finished += usize::from(read.join().expect("a read does not panic")?);
        }
        Ok((finished, searches))
    })
}
