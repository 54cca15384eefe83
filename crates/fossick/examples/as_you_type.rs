//! Search as you type: each keystroke cancels the last search, and starts another.
//!
//! `cargo run --release --example as_you_type -- DIR WORD` types WORD, one letter every 50 ms.

use std::time::{Duration, Instant};

use fossick::{CancelToken, Engine, Error, Grep};

fn main() -> Result<(), Error> {
    let mut args = std::env::args().skip(1);
    let engine = Engine::new(args.next().unwrap_or(".".into()))?;
    let word = args.next().unwrap_or("CancelToken".into());
    let mut latest = CancelToken::new();
    std::thread::scope(|scope| {
        for (at, letter) in word.char_indices() {
            std::mem::take(&mut latest).cancel();
            let typed = &word[..at + letter.len_utf8()];
            let request = Grep { literal: true, cancel: Some(latest.clone()), ..Grep::new(typed) };
            let (start, mut stream) = (Instant::now(), engine.grep_stream(&request));
            scope.spawn(move || {
                // A real interface would draw each item here, as it arrives.
                let lines: Result<u64, _> =
                    stream.by_ref().map(|found| found.map(|it| it.count)).sum();
                match lines {
                    Ok(lines) => println!(
                        "{typed:20} {lines:8} lines, {} after {:.0?}",
                        stream.report().end.as_str(),
                        start.elapsed()
                    ),
                    Err(error) => println!("{typed:20} {error}"),
                }
            });
            std::thread::sleep(Duration::from_millis(50));
        }
    });
    Ok(())
}
