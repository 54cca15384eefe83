//! Peak memory, and how it and the time grow with ten times the files.

use anyhow::Result;

use super::cold::{KERNEL, runs};
use crate::lab::{Lab, command, output};
use crate::measure::{at_most, peak_megabytes, race};

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let tenfold = lab.scratch()?;
    let kernel = lab.kernel.to_string_lossy();
    for copy in 0..10 {
        output(&mut command("cp", tenfold.path(), &["-al", &kernel, &copy.to_string()]))?;
    }
    let streamed = KERNEL.iter().map(|(name, args)| (*name, [&["grep"], *args].concat()));
    let others = [
        ("every line with an e", vec!["grep", "-n", "e"]),
        (
            "budgeted grep",
            vec!["call", "grep", r#"{"pattern":"PM_RESUME","output_mode":"content"}"#],
        ),
        ("budgeted glob", vec!["call", "glob", r#"{"pattern":"**/*"}"#]),
    ];
    let mut worst = [0.0_f64; 2];
    for (name, args) in streamed.chain(others).filter(|(name, _)| lab.wants(name)) {
        let (once, _) = peak_megabytes(&lab.fossick(&lab.kernel, &args))?;
        let (ten, _) = peak_megabytes(&lab.fossick(tenfold.path(), &args))?;
        println!("peak memory, {name:22} {once:5.1} MB | ten times the files {ten:5.1} MB");
        worst = [worst[0].max(once), worst[1].max(ten)];
    }
    at_most("peak MB", worst[0], 40.0);
    at_most("peak MB with ten times the files", worst[1], 40.0);
    let scan = |dir| runs(lab.fossick(dir, &["grep", "-n", "PM_RESUME"]));
    let [once, ten] = race(5, [&mut scan(&lab.kernel), &mut scan(tenfold.path())])?;
    println!(
        "literal scan {once:.0} ms | ten times the files {ten:.0} ms, {:.1} times as long",
        ten / once
    );
    Ok(())
}
