//! Reads a table by key, and refuses the keys that it should not have.

use super::node::{Members, Node, Value};
use crate::place::{Fault, excerpt};
use crate::spelling::nearest;

pub(super) struct Table<'a>(Members<'a>);

impl<'a> Table<'a> {
    pub fn open(node: Node<'a>) -> Result<Self, Fault> {
        match node.value()? {
            Value::Table(members) => Ok(Self(members)),
            other => Err(other.mismatch("a table")),
        }
    }

    /// Refuses a repeated key, and one that is in none of the `known` lists. Call it before
    /// [`Self::required`], so that a misspelt key is reported as such and not as a missing one.
    pub fn allow_only(&self, owner: &str, known: &[&[&str]]) -> Result<(), Fault> {
        let known = known.iter().copied().flatten().copied();
        for (index, (key, _)) in self.0.iter().enumerate() {
            if !known.clone().any(|name| name == key) {
                return Err(unknown_key(key, owner, known));
            }
            // Only known, distinct keys come before this one, so the search is short.
            if self.0[..index].iter().any(|(earlier, _)| earlier == key) {
                return Err(repeated_key(key));
            }
        }
        Ok(())
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(name, _)| name == key)
    }

    /// Refuses the `keys` that make no sense beside the key `given`.
    pub fn forbid(&self, keys: &[&str], given: &str) -> Result<(), Fault> {
        keys.iter().find(|key| self.has(key)).map_or(Ok(()), |&key| {
            Err(Fault::new(format!("`{key}` cannot be given together with `{given}`")).within(key))
        })
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(Node<'a>) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        let member = self.0.iter().find(|(name, _)| name == key);
        member.map(|(_, node)| read(*node).map_err(|fault| fault.within(key))).transpose()
    }

    pub fn required<T>(
        &self,
        key: &str,
        read: impl FnOnce(Node<'a>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.optional(key, read)?.ok_or_else(|| missing_key(key))
    }

    /// Overwrites the default in `target` if the key is there.
    pub fn update<T>(
        &self,
        key: &str,
        read: impl FnOnce(Node<'a>) -> Result<T, Fault>,
        target: &mut T,
    ) -> Result<(), Fault> {
        if let Some(value) = self.optional(key, read)? {
            *target = value;
        }
        Ok(())
    }
}

pub(super) fn unknown_key<'k>(
    key: &str,
    owner: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Fault {
    let (shown, nearest) = (excerpt(key), nearest(key, known));
    Fault::new(format!("unknown key `{shown}` in {owner}; the nearest known key is `{nearest}`"))
        .within(key)
}

pub(super) fn repeated_key(key: &str) -> Fault {
    Fault::new(format!("the key `{key}` is given twice")).within(key)
}

pub(super) fn missing_key(key: &str) -> Fault {
    Fault::new(format!("the key `{key}` is missing"))
}
