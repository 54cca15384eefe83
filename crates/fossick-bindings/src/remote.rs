//! Tools whose files are at the far end of a transport.
//!
//! The transport is JavaScript or Python, so the package runs it: between [`Tools::remote_request`], and
//! [`Tools::remote_answers`] or [`Tools::remote_failed`]. All else runs here, on an engine that can read
//! nothing.

use fossick::remote::{self, Question, Turn};
use fossick::{CallOptions, Error, ErrorKind};
use serde::Serialize;
use serde_json::Value;

use crate::{OptionError, Options, ToolResult, Tools, option_names, parse};

/// The part of a turn's time that the far end gets. The rest is for the transport, so that what a slow search
/// has found still arrives.
const FAR_SHARE: f64 = 0.9;

/// A command's arguments, its input, and the seconds to wait for it.
type Request = ([&'static str; 2], String, f64);

/// The answer to one [`Question`].
#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    /// To a call.
    Result(Box<ToolResult>),
    /// To any other.
    Value(Value),
}

impl Tools {
    /// What to give the transport for `questions`, which is a JSON list.
    pub fn remote_request(
        &self,
        questions: &str,
        options: Options,
    ) -> Result<Request, OptionError> {
        let mut options = options.apply(CallOptions::default(), option_names::TOOL_CALL)?;
        let config = self.far_config.clone().expect("only remote tools ask");
        let timeout = options.timeout.unwrap_or(config.timeout);
        options.timeout = Some(timeout.mul_f64(FAR_SHARE));
        let questions = parse("questions", questions)
            .map_err(|error| OptionError { message: error.to_string(), is_type_error: true })?;
        let (settings, full_data) = (self.settings.tools.clone(), self.settings.full_data);
        let turn = Turn { config, settings, full_data, options, questions };
        Ok((remote::ARGUMENTS, turn.to_input(), timeout.as_secs_f64()))
    }

    /// The answers to `questions` in the command's `output`.
    pub fn remote_answers(&self, questions: &str, output: &str) -> Result<Vec<Answer>, Error> {
        let questions: Vec<Question> = parse("questions", questions)?;
        let answers = remote::read_answers(output, questions.len());
        self.pair(&questions, answers)
    }

    /// The answers to `questions` after the transport has failed. `code` is that of an error.
    pub fn remote_failed(
        &self,
        questions: &str,
        code: &str,
        detail: &str,
    ) -> Result<Vec<Answer>, Error> {
        let error = match code {
            "timeout" => Error::new(ErrorKind::Timeout, "the far end did not answer in time"),
            "cancelled" => Error::new(ErrorKind::Cancelled, "the call was cancelled"),
            _ => Error::new(ErrorKind::Unavailable, format!("the transport failed: {detail}")),
        };
        self.pair(&parse::<Vec<Question>>("questions", questions)?, Err(error))
    }

    /// Gives each question its answer. A call's failure is a result, and any other's is an error.
    fn pair(
        &self,
        questions: &[Question],
        answers: Result<Vec<Result<Value, Error>>, Error>,
    ) -> Result<Vec<Answer>, Error> {
        let answers = answers.unwrap_or_else(|error| vec![Err(error); questions.len()]);
        let mut paired = Vec::new();
        for (question, answer) in questions.iter().zip(answers) {
            if !matches!(question, Question::Call { .. }) {
                paired.push(Answer::Value(answer?));
                continue;
            }
            paired.push(Answer::Result(Box::new(
                match answer.and_then(ToolResult::from_far_end) {
                    Ok(result) => result,
                    Err(error) => self.failure(error)?,
                },
            )));
        }
        Ok(paired)
    }
}
