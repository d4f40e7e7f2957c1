//! Bodies, and the contacts and joints between them, awake and asleep.

mod bodies;
mod colours;
mod contacts;
mod def;
mod editions;
mod joint_def;
mod joints;
mod mass;
mod motor;
mod moves;
mod sleepers;

pub(crate) use bodies::{Activity, Bodies, Record};
pub(crate) use colours::Colour;
pub(crate) use contacts::{Contact, ContactKey, Contacts, contact_key, prefetch_manifold};
pub use def::{Axes, BodyDef, BodyKind, MassDef};
pub(crate) use def::{Properties, check_damping, check_gravity_scale};
pub(crate) use editions::Edition;
pub use joint_def::{JointDef, JointKind};
pub(crate) use joint_def::{Start, Terms, check_compliance, check_yielding};
pub(crate) use joints::Joints;
pub(crate) use mass::{MASS_RANGE, MassProperties};
pub use motor::Motor;
pub(crate) use sleepers::Sleepers;
