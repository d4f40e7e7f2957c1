//! Everything that the claim and completion protocol synchronises with, and how it waits.
//!
//! `loom_tests` compiles this crate's sources with `cfg(loom)`. No other module looks at that flag,
//! so the models check the code that ships.

pub(crate) use imp::*;

#[cfg(not(loom))]
mod imp {
    pub(crate) use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering};
    use std::time::{Duration, Instant};

    use crossbeam::utils::Backoff;

    /// How long an idle helper stays before it returns to its pool. This bridges the short serial
    /// parts of a step, for about the price of waking a sleeping thread a few times.
    const LINGER: Duration = Duration::from_micros(200);

    /// How long the leader of a loop keeps its core while others finish their tasks. If they have cores
    /// that is mostly enough, and with more threads than cores, a core once given up is slow to return.
    const HOLD: Duration = Duration::from_micros(50);

    /// `std`'s cell behind loom's interface, which sees where each access begins and ends.
    pub(crate) struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

    impl<T> UnsafeCell<T> {
        pub(crate) fn new(value: T) -> Self {
            Self(std::cell::UnsafeCell::new(value))
        }

        pub(crate) fn with<R>(&self, f: impl FnOnce(*const T) -> R) -> R {
            f(self.0.get())
        }

        pub(crate) fn with_mut<R>(&self, f: impl FnOnce(*mut T) -> R) -> R {
            f(self.0.get())
        }
    }

    /// One wait for another thread. It spins and then yields, so that more threads than cores stay
    /// cheap.
    #[derive(Default)]
    pub(crate) struct Wait {
        backoff: Backoff,
        held_since: Option<Instant>,
        long_since: Option<Instant>,
    }

    impl Wait {
        pub(crate) fn pause(&mut self) {
            self.backoff.snooze();
        }

        /// A pause for one whom all the others will soon be waiting for.
        pub(crate) fn hold(&mut self) {
            if self.held_since.get_or_insert_with(Instant::now).elapsed() < HOLD {
                std::hint::spin_loop();
            } else {
                self.pause();
            }
        }

        /// Whether this has outlasted an ordinary hand-over.
        pub(crate) fn is_long(&self) -> bool {
            self.backoff.is_completed()
        }

        /// Whether an idle helper should give up.
        pub(crate) fn has_expired(&mut self) -> bool {
            self.is_long() && self.long_since.get_or_insert_with(Instant::now).elapsed() > LINGER
        }
    }
}

#[cfg(loom)]
mod imp {
    pub(crate) use loom::cell::UnsafeCell;
    pub(crate) use loom::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering};

    /// Every wait is long and expired from the start: more polls of the same word would reach no
    /// new state.
    #[derive(Default)]
    pub(crate) struct Wait {}

    impl Wait {
        pub(crate) fn pause(&mut self) {
            loom::thread::yield_now();
        }

        pub(crate) fn hold(&mut self) {
            self.pause();
        }

        pub(crate) fn is_long(&self) -> bool {
            true
        }

        pub(crate) fn has_expired(&mut self) -> bool {
            true
        }
    }
}
