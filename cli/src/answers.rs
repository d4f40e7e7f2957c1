//! How the answers to a scene's queries are printed, for programs and for people.

use std::fmt;

use isostep::Hit;
use isostep_scene::Answer;
use serde::Serialize;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Record {
    Miss,
    Hit { id: u64, shape: u32, part: u32, distance: f64, point: [f64; 3], normal: [f64; 3] },
    Bodies { ids: Vec<u64> },
}

impl From<Answer> for Record {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Nearest(None) => Self::Miss,
            Answer::Nearest(Some(Hit { shape, part, distance, point, normal, .. })) => Self::Hit {
                id: shape.body().get(),
                shape: shape.ordinal(),
                part,
                distance: distance.to_f64(),
                point: point.to_f64(),
                normal: normal.to_f64(),
            },
            Answer::Bodies(ids) => Self::Bodies { ids: ids.iter().map(|id| id.get()).collect() },
            _ => unreachable!("every kind of answer has a record"),
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Miss => f.write_str("no hit"),
            Self::Hit { id, shape, part, distance, point, normal } => write!(
                f,
                "body {id}, shape {shape}, part {part}: distance {distance:.3}, \
                 point {point:.3?}, normal {normal:.3?}"
            ),
            Self::Bodies { ids } if ids.is_empty() => f.write_str("no bodies"),
            Self::Bodies { ids } => write!(f, "bodies {ids:?}"),
        }
    }
}
