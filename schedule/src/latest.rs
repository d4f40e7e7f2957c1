//! Handing the latest value from one thread to another, where neither ever waits.
//!
//! Of three buffers, the writer holds one and the reader holds one. Each trades its own for the
//! third with one atomic swap.

use std::sync::Arc;

use crate::sync::{AtomicUsize, Ordering, UnsafeCell};

/// Set beside the spare buffer's number while the reader has not seen it.
const UNREAD: usize = 4;

struct Shared<T> {
    buffers: [UnsafeCell<T>; 3],
    spare: AtomicUsize,
}

// SAFETY: the writer's number, the reader's and the spare one always differ, and a buffer is reached
// only by the side that holds its number. Each swap releases one buffer and acquires another.
unsafe impl<T: Send + Sync> Sync for Shared<T> {}

/// The writing end of [`latest`].
pub struct Publisher<T> {
    shared: Arc<Shared<T>>,
    held: usize,
}

/// The reading end of [`latest`].
pub struct Subscriber<T> {
    shared: Arc<Shared<T>>,
    held: usize,
}

/// The two ends of a hand-over. `first` makes each buffer, and is what is read until something is
/// published.
pub fn latest<T>(mut first: impl FnMut() -> T) -> (Publisher<T>, Subscriber<T>) {
    let buffers = [(); 3].map(|()| UnsafeCell::new(first()));
    let shared = Arc::new(Shared { buffers, spare: AtomicUsize::new(2) });
    (Publisher { shared: Arc::clone(&shared), held: 0 }, Subscriber { shared, held: 1 })
}

impl<T> Publisher<T> {
    /// Has `fill` overwrite some older value, and makes the result the latest.
    pub fn publish(&mut self, fill: impl FnOnce(&mut T)) {
        // SAFETY: we hold this buffer's number until the swap below.
        self.shared.buffers[self.held].with_mut(|buffer| fill(unsafe { &mut *buffer }));
        self.held = self.shared.spare.swap(self.held | UNREAD, Ordering::AcqRel) & !UNREAD;
    }
}

impl<T> Subscriber<T> {
    /// The value that was published last.
    pub fn read(&mut self) -> &T {
        if self.shared.spare.load(Ordering::Relaxed) & UNREAD != 0 {
            self.held = self.shared.spare.swap(self.held, Ordering::AcqRel) & !UNREAD;
        }
        // SAFETY: we hold this buffer's number until the next call, which the borrow rules out.
        self.shared.buffers[self.held].with(|buffer| unsafe { &*buffer })
    }
}
