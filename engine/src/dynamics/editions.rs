//! Which manifolds a checkpoint already has. Most outlive many frames, and they are most of a world's
//! memory.

use std::sync::atomic::{AtomicU64, Ordering};

/// The mark of one contact's manifold and reference. Two with the same mark, at the same index, are
/// equal but for the manifold's gaps and levers, which are refreshed before every use.
///
/// Whatever else writes to them must [`revise`](Self::revise) it. No result depends on its number.
#[derive(Default)]
pub(crate) struct Edition(AtomicU64);

/// A mark that nothing has yet.
pub(super) struct Printing(u64);

impl Printing {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Edition {
    #[inline]
    pub fn revise(&mut self) {
        *self.0.get_mut() = 0;
    }

    /// Takes the mark of `source`, and returns whether that differs, so that the data must follow.
    #[inline]
    pub(super) fn follow(&mut self, source: &Self, printing: &Printing) -> bool {
        let mut mark = source.0.load(Ordering::Relaxed);
        if mark == 0 {
            // Another thread may be doing the same, and its mark is as true.
            mark = printing.0;
            source.0.store(mark, Ordering::Relaxed);
        }
        let differs = *self.0.get_mut() != mark;
        if differs {
            *self.0.get_mut() = mark;
        }
        differs
    }
}
