//! Readers for the kinds of value that keys take.

use std::ops::RangeInclusive;

use super::node::{Node, Value};
use crate::place::{Fault, excerpt};
use crate::spelling::nearest;

/// Up to here, every program that reads or writes JSON keeps integers exact.
pub(super) const MAX_INTEGER: u64 = (1 << 53) - 1;

pub(super) fn flag(node: Node<'_>) -> Result<bool, Fault> {
    match node.value()? {
        Value::Flag(flag) => Ok(flag),
        other => Err(other.mismatch("true or false")),
    }
}

pub(super) fn number(node: Node<'_>) -> Result<f64, Fault> {
    match node.value()? {
        Value::Number(number) if number.is_finite() => Ok(number),
        other @ Value::Number(_) => Err(other.mismatch("a finite number")),
        other => Err(other.mismatch("a number")),
    }
}

pub(super) fn whole(node: Node<'_>, range: RangeInclusive<u64>) -> Result<u64, Fault> {
    let (low, high) = range.into_inner();
    match node.value()? {
        Value::Number(n) if n.fract() == 0.0 && (low as f64..=high as f64).contains(&n) => {
            Ok(n as u64)
        }
        other => Err(other.mismatch(&format!("a whole number from {low} to {high}"))),
    }
}

pub(super) fn id(node: Node<'_>) -> Result<u64, Fault> {
    whole(node, 1..=MAX_INTEGER)
}

pub(super) fn frame(node: Node<'_>) -> Result<u64, Fault> {
    whole(node, 0..=MAX_INTEGER)
}

pub(super) fn unsigned(node: Node<'_>) -> Result<u32, Fault> {
    whole(node, 0..=u32::MAX.into()).map(|number| number as u32)
}

pub(super) fn numbers<const N: usize>(node: Node<'_>) -> Result<[f64; N], Fault> {
    array(node, number)
}

/// A number for each axis, or one for all of them.
pub(super) fn one_or_each<const N: usize>(node: Node<'_>) -> Result<[f64; N], Fault> {
    match node.value()? {
        Value::Number(_) => Ok([number(node)?; N]),
        Value::List(_) => numbers(node),
        other => Err(other.mismatch(&format!("a number or a list of {N} numbers"))),
    }
}

pub(super) fn list<T>(
    node: Node<'_>,
    mut read: impl FnMut(Node<'_>) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    let read = |(index, item): (usize, _)| read(item).map_err(|fault| fault.within(index));
    match node.value()? {
        Value::List(items) => items.into_iter().enumerate().map(read).collect(),
        other => Err(other.mismatch("a list")),
    }
}

/// Exactly `N` numbers of the kind that `read` takes.
pub(super) fn array<T: Copy + Default, const N: usize>(
    node: Node<'_>,
    read: impl Fn(Node<'_>) -> Result<T, Fault>,
) -> Result<[T; N], Fault> {
    let value = node.value()?;
    let expected = || value.mismatch(&format!("a list of {N} numbers"));
    match &value {
        Value::List(items) if items.len() == N => {
            let mut numbers = [T::default(); N];
            for (index, item) in items.iter().enumerate() {
                numbers[index] = read(*item).map_err(|fault| fault.within(index))?;
            }
            Ok(numbers)
        }
        Value::List(items) if items.len() > N => {
            Err(Fault::new(expected().cause + "; a decimal needs a point, as in 0.5"))
        }
        _ => Err(expected()),
    }
}

/// The entries of a list of tables. `header` is how TOML starts one such entry.
pub(super) fn entries<'a>(node: Node<'a>, header: &str) -> Result<Vec<Node<'a>>, Fault> {
    match (node.value()?, node) {
        (Value::List(items), _) => Ok(items),
        (table @ Value::Table(_), Node::Toml(_)) => {
            Err(table.mismatch(&format!("a list of tables, in [ ] or each under [[{header}]]")))
        }
        (other, _) => Err(other.mismatch("a list of tables")),
    }
}

/// The option that the text names, in any letter case.
pub(super) fn choice<T: Copy>(node: Node<'_>, options: &[(&str, T)]) -> Result<T, Fault> {
    let names = options.iter().map(|(name, _)| *name);
    let listed = || names.clone().collect::<Vec<_>>().join(", ");
    match node.value()? {
        Value::Text(text) => options
            .iter()
            .find_map(|(name, option)| name.eq_ignore_ascii_case(text.trim()).then_some(*option))
            .ok_or_else(|| {
                let (shown, nearest) = (excerpt(&text), nearest(&text, names.clone()));
                Fault::new(format!(
                    "`{shown}` is not one of {}; the nearest is `{nearest}`",
                    listed()
                ))
            }),
        other => Err(other.mismatch(&format!("one of {}, in quotes", listed()))),
    }
}

/// All axes or none as a flag, or some of them as a list of names.
pub(super) fn axes(node: Node<'_>) -> Result<[bool; 3], Fault> {
    match node.value()? {
        Value::Flag(all) => Ok([all; 3]),
        Value::List(items) => {
            let mut axes = [false; 3];
            for (index, item) in items.into_iter().enumerate() {
                let axis = choice(item, &[("x", 0), ("y", 1), ("z", 2)]);
                axes[axis.map_err(|fault| fault.within(index))?] = true;
            }
            Ok(axes)
        }
        other => Err(other.mismatch("true, false or a list of axes such as [\"x\", \"z\"]")),
    }
}
