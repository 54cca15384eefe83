//! Deciding by the clock whether the line filter pays.
//!
//! That depends on the regex, the text and the processor. The filter loses where the regex has a
//! rare literal, or where most lines are candidates. So each thread searches in the way that was
//! faster last time, and now and then gives the other way a short trial. Both find the same lines.

use std::time::Duration;

/// How long a thread searches before the first trial. A shorter search never builds the filter,
/// which takes up to half as long. Tests change ways after each block, so that small ones use both.
const FIRST_TURN: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 2 });
/// Each win doubles the winner's turn up to this, so that trials cost little in a long search.
const LONGEST_TURN: Duration = FIRST_TURN.saturating_mul(16);
/// Long enough for a few dozen files.
const TRIAL: Duration = Duration::from_micros(if cfg!(test) { 0 } else { 250 });

pub(super) struct Race {
    uses_filter: bool,
    /// Set during a trial: the bytes per second of the way that is not on trial.
    speed_to_beat: Option<f64>,
    turn: Duration,
    /// The time and the text of the current turn or trial.
    time: Duration,
    bytes: u64,
}

impl Default for Race {
    fn default() -> Self {
        Self {
            uses_filter: false,
            speed_to_beat: None,
            turn: FIRST_TURN,
            time: Duration::ZERO,
            bytes: 0,
        }
    }
}

impl Race {
    pub(super) fn uses_filter(&self) -> bool {
        self.uses_filter
    }

    /// Takes the time of one block, which was searched as [`Self::uses_filter`] said.
    pub(super) fn record(&mut self, bytes: usize, time: Duration) {
        self.time += time;
        self.bytes += bytes as u64;
        if self.time < if self.speed_to_beat.is_some() { TRIAL } else { self.turn } {
            return;
        }
        let speed = self.bytes as f64 / self.time.as_secs_f64();
        (self.time, self.bytes) = (Duration::ZERO, 0);
        match self.speed_to_beat.take() {
            None => {
                self.speed_to_beat = Some(speed);
                self.uses_filter = !self.uses_filter;
            }
            Some(other) if speed > other => self.turn = FIRST_TURN,
            Some(_) => {
                self.uses_filter = !self.uses_filter;
                self.turn = LONGEST_TURN.min(self.turn * 2);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_faster_way_is_kept_after_each_trial() {
        let mut race = Race::default();
        for filter_is_faster in [false, true, true, false, false] {
            for _turn_then_trial in 0..2 {
                let seconds = if race.uses_filter() == filter_is_faster { 1 } else { 3 };
                race.record(1000, Duration::from_secs(seconds));
            }
            assert_eq!(race.uses_filter(), filter_is_faster);
        }
    }
}
