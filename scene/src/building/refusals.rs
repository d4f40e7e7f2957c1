//! The engine's errors as faults of a scene.

use crate::place::Fault;

/// The engine's fields have the names of the scene's keys, but for one inside its `MassDef`.
pub(crate) fn refusal(error: &isostep::Error) -> Fault {
    match error.field() {
        Some("center") => reason(error).within("center_of_mass"),
        Some(key) => reason(error).within(key),
        None => reason(error),
    }
}

/// The engine's message without the name of the field, which the fault's place will give.
pub(crate) fn reason(error: &isostep::Error) -> Fault {
    let message = error.to_string();
    let reason = error.field().and_then(|field| message.strip_prefix(field)?.strip_prefix(": "));
    Fault::new(reason.unwrap_or(&message))
}
