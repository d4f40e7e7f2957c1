//! Every kind of shape in a world: contacts, seams, sensors and fast bodies.
#![allow(clippy::disallowed_types)]

mod alone;
mod continuous;
mod determinism;
mod extremes;
mod limits;
mod mass;
mod seams;
mod sensors;
mod setters;
mod shapes;
#[allow(dead_code)]
#[path = "../behaviour/support.rs"]
mod support;
mod views;
