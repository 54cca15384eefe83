//! The commands in the guide and the README, run as a reader would type them.

use std::path::Path;
use std::process::Command;

/// Stands for any text in an example's output.
const WILDCARD: char = '…';
/// Printed after each command, to tell their outputs apart.
const SEPARATOR: &str = "<end of command>\n";

/// Each command of the page's `console` blocks, with the output under it.
fn examples(page: &str) -> Vec<(&str, String)> {
    let mut examples: Vec<(&str, String)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push((command, String::new())),
                None => examples.last_mut().unwrap().1 += &format!("{line}\n"),
            }
        }
    }
    examples
}

fn fits(expected: &str, output: &str) -> bool {
    let Some((start, expected)) = expected.split_once(WILDCARD) else { return expected == output };
    let Some(output) = output.strip_prefix(start) else { return false };
    output.char_indices().any(|(at, _)| fits(expected, &output[at..]))
}

/// Runs `setup` and then the commands of `page` in one shell, in a new directory.
fn check(page: &str, setup: &str) {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let page = std::fs::read_to_string(checkout.join(page)).unwrap();
    let examples = examples(&page);
    assert!(!examples.is_empty());
    let mut script = format!("exec 2>&1\nPATH=\"$BIN:$PATH\"\n{setup}\n");
    for (command, _) in &examples {
        script += &format!("{command}\nprintf '{SEPARATOR}'\n");
    }
    let dir = tempfile::tempdir().unwrap();
    let output = Command::new("sh")
        .args(["-c", &script])
        .current_dir(dir.path())
        .env("CHECKOUT", checkout)
        .env("BIN", Path::new(env!("CARGO_BIN_EXE_fossick")).parent().unwrap())
        .env("XDG_CACHE_HOME", dir.path().join("cache"))
        .output()
        .unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    let outputs = Vec::from_iter(output.split_terminator(SEPARATOR));
    for ((command, expected), output) in examples.iter().zip(&outputs) {
        // Where the temporary directory cannot be indexed, as on tmpfs, `index` says so instead.
        if output.contains("the index cannot be stored") {
            eprintln!("skipped `{command}`: {output}");
            continue;
        }
        assert!(fits(expected, output), "`{command}` printed:\n{output}\nand not:\n{expected}");
    }
    assert_eq!(outputs.len(), examples.len(), "{output}");
}

#[test]
fn the_guides_commands_print_what_it_shows() {
    check("docs/guide.md", r#"cp -R "$CHECKOUT/fixtures/harbour" . && cd harbour"#);
}

#[test]
fn the_readmes_commands_print_what_it_shows() {
    check("README.md", r#"mkdir checkout && cd checkout && cp -R "$CHECKOUT/fixtures" ."#);
}
