//! Making a turn's calls on another machine, through one run of the `fossick` binary there.
//!
//! The packages write a [`Turn`] to the standard input of the command [`ARGUMENTS`], which prints its
//! version and then one line of answers. Both are ASCII, so no transport's choice of encoding can change
//! them. The line has a checksum, since some transports cut the middle out of a long output.

use std::fmt::Write;
use std::path::PathBuf;

use fossick_search::{Config, Engine, Error, ErrorKind};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use twox_hash::XxHash3_64;

use crate::text::{escape, shorten};
use crate::{CallOptions, ToolSettings, Tools};

/// The arguments of the command. A release that lacks it still prints its version, for the first one.
pub const ARGUMENTS: [&str; 2] = ["--version", "--remote"];
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// What the line of answers starts with, among whatever else a transport prints.
const MARK: &str = "fossick-answers ";
/// How much of an output with no answers an error quotes.
const QUOTED_BYTES: usize = 300;

/// How much of a turn's remaining time one call may take, so that a slow one leaves some for those after it.
const SHARE_OF_TIME_LEFT: f64 = 0.8;

/// What a host asks of the tools.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are the arguments of those methods")]
pub enum Question {
    /// [`Tools::call_with`].
    Call { name: String, arguments: String },
    /// [`Tools::paths_outside`].
    PathsOutside { name: String, arguments: String },
    /// [`Tools::has_stamp`].
    HasStamp {
        #[serde(with = "fossick_search::form::path")]
        path: PathBuf,
        stamp: String,
    },
}

/// All that the far end needs for one round trip.
#[derive(Serialize, Deserialize)]
pub struct Turn {
    /// The engine's settings.
    pub config: Config,
    /// The tools' settings.
    pub settings: ToolSettings,
    /// Whether each result's data is [in full](crate::Data::to_form).
    pub full_data: bool,
    /// The options of each question, but with one timeout for them all.
    pub options: CallOptions,
    /// The questions, which are answered in order.
    pub questions: Vec<Question>,
}

/// An answer as it travels. A failure is its kind and its message.
type AnswerForm = Result<Value, (ErrorKind, String)>;

impl Question {
    /// The answer as JSON. That of a call has the fields of its result, and its `title`.
    pub fn answer(
        &self,
        tools: &Tools,
        options: &CallOptions,
        full_data: bool,
    ) -> Result<Value, Error> {
        Ok(match self {
            Self::Call { name, arguments } => {
                let result = tools.call_with(name, &arguments.as_str().into(), options);
                json!({
                    "is_error": result.is_error,
                    "text": result.text,
                    "images": result.images,
                    "title": result.title(),
                    "summary": result.summary,
                    "data": result.data.to_form(full_data),
                })
            }
            Self::PathsOutside { name, arguments } => {
                let paths = tools.paths_outside(name, &arguments.as_str().into(), options)?;
                paths.iter().map(|path| path.to_string_lossy()).collect()
            }
            Self::HasStamp { path, stamp } => tools.has_stamp(path, stamp, options)?.into(),
        })
    }
}

impl Turn {
    /// The command's input.
    pub fn to_input(&self) -> String {
        to_ascii_json(&(VERSION, self)) + "\n"
    }

    fn answer(mut self) -> Vec<Result<Value, Error>> {
        let engine = match Engine::with_config(self.config) {
            Ok(engine) => engine,
            Err(error) => return vec![Err(error); self.questions.len()],
        };
        let token = engine.start_clock(self.options.timeout, None);
        let tools = Tools::new(engine).with_settings(self.settings);
        let mut answers = Vec::new();
        for (index, question) in self.questions.iter().enumerate() {
            let is_last = index + 1 == self.questions.len();
            let share = if is_last { 1.0 } else { SHARE_OF_TIME_LEFT };
            self.options.timeout = token.time_left().map(|left| left.mul_f64(share));
            answers.push(question.answer(&tools, &self.options, self.full_data));
        }
        answers
    }
}

/// The far end: gives the command's output for its `input`. `adjust` completes the engine's settings.
pub fn serve(input: &str, adjust: impl FnOnce(Config) -> Config) -> String {
    let mut output = format!("fossick {VERSION}\n");
    match serde_json::from_str::<(String, Turn)>(input) {
        Ok((version, turn)) if version == VERSION => {
            let answers = Turn { config: adjust(turn.config), ..turn }.answer();
            let to_form =
                |answer: Result<Value, Error>| answer.map_err(|it| (it.kind(), it.to_string()));
            let json =
                to_ascii_json(&answers.into_iter().map(to_form).collect::<Vec<AnswerForm>>());
            let _ = writeln!(output, "{MARK}{} {json}", checksum(&json));
        }
        // The caller sees the version above, and names both.
        Ok(_) => {}
        Err(error) => output += &format!("its input is missing or damaged: {error}\n"),
    }
    output
}

/// The answers to `count` questions, from the command's `output`.
pub fn read_answers(output: &str, count: usize) -> Result<Vec<Result<Value, Error>>, Error> {
    for line in output.lines() {
        if let Some((_, rest)) = line.split_once(MARK)
            && let Some((sum, json)) = rest.split_once(' ')
            && sum == checksum(json)
            && let Ok(answers) = serde_json::from_str::<Vec<AnswerForm>>(json)
            && answers.len() == count
        {
            let from_form =
                |answer: AnswerForm| answer.map_err(|(kind, message)| Error::new(kind, message));
            return Ok(answers.into_iter().map(from_form).collect());
        }
    }
    Err(Error::new(ErrorKind::Unavailable, why_no_answers(output)))
}

fn why_no_answers(output: &str) -> String {
    if output.contains(MARK) {
        return "the transport cut or changed the far end's answer; ask for less".into();
    }
    let is_version = |text: &&str| {
        text.starts_with(|first: char| first.is_ascii_digit()) && text.split('.').count() >= 3
    };
    let version = output.lines().find_map(|line| line.strip_prefix("fossick ").filter(is_version));
    match version.map(str::trim) {
        Some(version) if !VERSION.starts_with(version) => format!(
            "the far end has fossick {}, and this is {VERSION}; install the same version on both",
            shorten(version, QUOTED_BYTES)
        ),
        _ => format!(
            "the far end gave no answer. It printed \"{}\"",
            escape(&shorten(output.trim(), QUOTED_BYTES))
        ),
    }
}

fn checksum(json: &str) -> String {
    format!("{:016x}", XxHash3_64::oneshot(json.as_bytes()))
}

fn to_ascii_json(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("a turn and its answers have a JSON form");
    if json.is_ascii() {
        return json;
    }
    let mut ascii = String::with_capacity(json.len() + json.len() / 4);
    for character in json.chars() {
        if character.is_ascii() {
            ascii.push(character);
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(ascii, "\\u{unit:04x}");
            }
        }
    }
    ascii
}
