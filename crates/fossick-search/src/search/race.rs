//! Deciding by the clock whether the line filter pays.
//!
//! That depends on the regex, the text and the processor. The filter loses where the regex has a
//! rare literal, or where most lines are candidates. So each thread searches in the way that was
//! faster last time, and now and then gives the other way a short trial. Both find the same lines.

use std::time::Duration;

/// How long a thread searches before it first tries the line filter. A shorter search never builds
/// the filter, which takes up to half as long. In tests it is zero, so that small searches use both
/// ways.
const FIRST_TURN: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 2 });
/// The longest time between two trials. Each trial that loses doubles that time, so that trials
/// cost little in a long search.
const LONGEST_TURN: Duration = FIRST_TURN.saturating_mul(16);
/// How long the other way of searching is tried: enough for a few dozen files.
const TRIAL: Duration = Duration::from_micros(if cfg!(test) { 0 } else { 250 });

/// One thread's choice between searching with the line filter and without, by timing both.
pub(super) struct Race {
    uses_filter: bool,
    /// During a trial of one way of searching, the other way's speed in bytes per second.
    speed_to_beat: Option<f64>,
    /// How long the faster way is used before the next trial.
    turn: Duration,
    /// The time spent, and the bytes searched, since the last trial began or ended.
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

    /// Records that one block of `bytes` took `time`, searched as [`Self::uses_filter`] said.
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
