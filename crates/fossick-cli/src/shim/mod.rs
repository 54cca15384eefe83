//! Running a search command as a process of its own. Both binaries have this module.

pub(crate) mod hand_on;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use etcetera::BaseStrategy;
use fossick_search::{AgentIgnore, Config, Engine};
use fossick_shell::NotMine;
use fossick_shell::process::{EngineSettings, Environment, OwnFeatures, Plan, Program, Status};

/// musl's own allocator has one lock for all threads.
#[cfg(all(target_env = "musl", feature = "mimalloc"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Stands in for `rg` or `grep`, if the process was started under one of those names.
pub(crate) fn run_if_named_as_program() -> Option<ExitCode> {
    let mut args = std::env::args_os();
    let program = Program::named(Path::new(&args.next()?).file_stem()?)?;
    let args: Vec<_> = args.collect();
    let not_mine = match plan(program, &args, None) {
        // Another grep has other flags, patterns and messages.
        Ok(_) if program == Program::Grep && hand_on::is_other_grep_next() => None,
        planned => match planned.and_then(run) {
            Ok(status) => return Some(status.into()),
            Err(not_mine) => Some(not_mine),
        },
    };
    let failure = match hand_on::run_real(program, &args) {
        Ok(status) => return Some(status),
        Err(failure) => failure,
    };
    Some(answer_without_real(program, not_mine, &failure).into())
}

pub(crate) fn plan(
    program: Program,
    args: &[OsString],
    features: Option<OwnFeatures>,
) -> Result<Plan, NotMine> {
    Plan::new(program, args, &Environment::of_process(features)?)
}

/// Runs `plan` on an engine of its own, and returns the exit status.
pub(crate) fn run(plan: Plan) -> Result<u8, NotMine> {
    let engine = Engine::with_config(config_for_one_call(plan.engine))?;
    plan.run(&engine, &mut io::stdout().lock(), &mut io::stderr())
}

/// The settings for a command that a person or a script runs: any path may be read, there is no
/// deadline unless a flag sets one, and the process ends before anything it indexed could save time.
pub(crate) fn config_for_one_call(settings: EngineSettings) -> Config {
    Config {
        agent_ignore: AgentIgnore::Off,
        confined: false,
        timeout: settings.timeout.unwrap_or(Duration::MAX),
        threads: settings.threads,
        index_dir: if settings.no_index { None } else { index_dir() },
        trust_stamps: settings.trust_stamps,
        update_cache: false,
        ..Config::new(".")
    }
}

/// `$XDG_CACHE_HOME/fossick`, `~/.cache/fossick` or `%LOCALAPPDATA%\fossick`.
pub(crate) fn index_dir() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("fossick"))
}

/// Says what there is to say of a command that the real program could not be given, for `failure`.
fn answer_without_real(program: Program, not_mine: Option<NotMine>, failure: &str) -> u8 {
    let name = program.name();
    let message = match &not_mine {
        Some(not_mine) if let Some(output) = not_mine.fallback_output() => {
            let _ = io::stdout().write_all(output.as_bytes());
            return Status::Success as u8;
        }
        Some(not_mine) if not_mine.is_mistake() => not_mine.to_string(),
        Some(not_mine) => {
            format!("{not_mine}: this is fossick standing in for {name}, and {failure}")
        }
        None => failure.to_owned(),
    };
    let _ = writeln!(io::stderr(), "{name}: {message}");
    Status::Failed as u8
}
