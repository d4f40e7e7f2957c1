//! [`Shared`]: large data that many shapes hold at once.

use std::fmt;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use crate::import::{Grid, Model};

/// Points, triangles or samples. It is cheap to clone, and compares by content.
pub struct Shared<T>(Arc<Inner<T>>);

struct Inner<T> {
    data: T,
    /// For finding equal data within one process. No result depends on it.
    digest: u64,
    /// The file that it was read from, for messages.
    file: Option<String>,
}

impl<T> Shared<T> {
    pub(crate) fn new(data: T, file: Option<String>) -> Self
    where
        T: Numbers,
    {
        let mut hasher = DefaultHasher::new();
        data.numbers().for_each(|number| hasher.write_u64(number.to_bits()));
        Self(Arc::new(Inner { data, digest: hasher.finish(), file }))
    }

    pub(crate) fn digest(&self) -> u64 {
        self.0.digest
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.data
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.data == other.0.data
    }
}

impl<T> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shared({:016x})", self.0.digest)
    }
}

/// The numbers that tell one piece of data from another.
pub(crate) trait Numbers {
    fn numbers(&self) -> impl Iterator<Item = f64>;
}

impl Numbers for Model {
    fn numbers(&self) -> impl Iterator<Item = f64> {
        let indices = self.triangles.as_flattened().iter().map(|&index| f64::from(index));
        self.vertices.as_flattened().iter().copied().chain(indices)
    }
}

impl Numbers for Grid {
    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.heights.iter().map(|height| height.unwrap_or(f64::MIN))
    }
}

impl Numbers for Vec<f64> {
    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.iter().copied()
    }
}
