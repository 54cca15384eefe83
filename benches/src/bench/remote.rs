//! What a turn costs beyond its transport.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use fossick::remote::{ARGUMENTS, Question, Turn, read_answers};
use fossick::{CallOptions, Config, ToolSettings};

use crate::lab::{Lab, command};
use crate::measure::{at_most, race};

const CALLS: [(&str, &str); 3] = [
    ("grep", r#"{"pattern": "def check_password", "output_mode": "content"}"#),
    ("glob", r#"{"pattern": "**/test*.py"}"#),
    ("read_file", r#"{"target_file": "models.py"}"#),
];

pub(crate) fn run(lab: &Lab) -> Result<()> {
    let root = lab.django.join("django/contrib/auth");
    let questions = CALLS
        .map(|(name, arguments)| Question::Call { name: name.into(), arguments: arguments.into() });
    let turn = Turn {
        config: Config::new(&root),
        settings: ToolSettings::default(),
        full_data: false,
        options: CallOptions::default(),
        questions: questions.into(),
    };
    let mut whole_turn = || {
        let output = through(lab.fossick(&root, &ARGUMENTS), &turn.to_input())?;
        read_answers(&output, CALLS.len())?.into_iter().try_for_each(|answer| answer.map(drop))?;
        Ok(())
    };
    let mut transport = || through(command("cat", &root, &[]), &turn.to_input()).map(drop);
    let [ours, cat] = race(201, [&mut whole_turn, &mut transport])?;
    at_most(
        &format!("a turn of three calls: {ours:.1} ms; ms beyond running cat"),
        ours - cat,
        10.0,
    );
    Ok(())
}

fn through(mut command: Command, input: &str) -> Result<String> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().context("no pipe")?.write_all(input.as_bytes())?;
    Ok(String::from_utf8(child.wait_with_output()?.stdout)?)
}
