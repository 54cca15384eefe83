//! A turn's way to the far end of a transport, and back.

use fossick::remote::{Question, Turn, read_answers, serve};
use fossick::{CallOptions, ErrorKind, ToolSettings};
use serde_json::json;

use crate::Project;

fn turn(project: &Project) -> Turn {
    let call = |name: &str, arguments: &str| Question::Call {
        name: name.into(),
        arguments: arguments.into(),
    };
    let questions =
        vec![call("read_file", r#"{"path": "né.txt"}"#), call("grep", r#"{"pattern": "🦀"}"#)];
    let (settings, options) = (ToolSettings::default(), CallOptions::default());
    Turn { config: project.config(), settings, full_data: true, options, questions }
}

#[test]
fn the_answers_are_the_local_ones_whatever_else_the_transport_prints() {
    let project = Project::new(&[("né.txt", "a 🦀\nfossick 9.9\nfossick-answers 0 []\n")]);
    let turn = turn(&project);
    let output = serve(&turn.to_input(), |config| config);
    assert!(turn.to_input().is_ascii() && output.is_ascii());
    let local: Vec<_> =
        turn.questions.iter().map(|it| it.answer(&project.tools(), &turn.options, true)).collect();
    assert_eq!(
        local[0].as_ref().unwrap()["data"]["lines"][0],
        json!({"number": 1, "text": "a 🦀"})
    );
    let noisy = format!(
        "fossick 2.0.0 box\r\nfossick-answers \r\n{}Connection closed\r\n",
        output.replace('\n', "\r\n")
    );
    assert_eq!(
        [read_answers(&output, 2).unwrap(), read_answers(&noisy, 2).unwrap()],
        [local.clone(), local]
    );
}

#[test]
fn an_output_with_any_part_cut_out_is_an_error() {
    let project = Project::new(&[("né.txt", "a 🦀\n")]);
    let output = serve(&turn(&project).to_input(), |config| config);
    let (start, output) = (output.find('\n').unwrap() + 1, output.trim_end());
    for at in start..output.len() {
        for cut in [output[..at].to_owned(), format!("{}{}", &output[..at], &output[at + 1..])] {
            assert_eq!(read_answers(&cut, 2).unwrap_err().kind(), ErrorKind::Unavailable, "{cut}");
        }
    }
}

#[test]
fn another_version_or_a_missing_binary_is_named() {
    let message = |output| read_answers(output, 1).unwrap_err().to_string();
    assert!(message("fossick 0.1.7\n").contains("has fossick 0.1.7, and this is"));
    assert!(message("sh: fossick: not found\n").contains("sh: fossick: not found"));
    assert!(message(&serve("", |config| config)).contains("its input is missing"));
}
