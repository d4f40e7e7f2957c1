//! Bodies and the contacts between them, awake and asleep.

mod bodies;
mod colours;
mod contacts;
mod def;
mod mass;
mod sleepers;

pub(crate) use bodies::{Activity, Bodies, Record};
pub(crate) use colours::Colour;
pub(crate) use contacts::{Contact, ContactKey, Contacts, contact_key};
pub use def::{Axes, BodyDef, BodyKind, MassDef};
pub(crate) use def::{Properties, check_damping, check_gravity_scale};
pub(crate) use mass::MassProperties;
pub(crate) use sleepers::Sleepers;
