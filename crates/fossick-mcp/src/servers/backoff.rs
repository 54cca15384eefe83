//! How long a server that has died is left before it is started again.

use std::time::Duration;

/// The pause after a second death in a row. There is none after the first, so that one crash costs
/// the model only the call that met it.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);

/// A server that never works then costs next to nothing, and one that is mended still comes back.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

/// A server that has served for this long was well, so its earlier deaths no longer count.
const HEALTHY_AFTER: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Backoff {
    next_pause: Duration,
}

impl Backoff {
    /// The pause after a death that came `served_for` after the handshake.
    pub(super) fn pause(&mut self, served_for: Duration) -> Duration {
        let pause = if served_for >= HEALTHY_AFTER { Duration::ZERO } else { self.next_pause };
        self.next_pause = (2 * pause).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        pause
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_of_service_starts_the_pauses_afresh() {
        let mut backoff = Backoff::default();
        let pauses = [0, 0, 59, 0, 60, 0].map(|served| backoff.pause(Duration::from_secs(served)));
        assert_eq!(pauses.map(|pause| pause.as_secs()), [0, 1, 2, 4, 0, 1]);
    }
}
