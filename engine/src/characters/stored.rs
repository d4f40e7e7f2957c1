//! How a character is stored in a snapshot.

use bytemuck::Zeroable;
use isostep_math::{Float32, Position, Rotation};

use super::Walker;
use super::def::Build;
use super::walker::Stand;
use crate::codec::{declare_record, record, stored_as};

record!(Walker { build, walk, stand, feet, velocity, drift, momentum, touches });
record!(Build { radius, half, skin, step, snap, slope_cosine, mass, strength });

declare_record! {
    /// A [`Stand`] that is not in the air.
    Standing {
        ground: u64,
        ground_shape: u32,
        ground_position: Position,
        ground_rotation: Rotation,
        ground_normal: [Float32; 3],
        ground_point: [Float32; 3],
    }
}

fn stored(
    &Stand { body, position, rotation, ordinal, normal, point, .. }: &Stand,
) -> Option<Standing> {
    (body != 0).then_some(Standing {
        ground: body,
        ground_shape: ordinal,
        ground_position: position,
        ground_rotation: rotation,
        ground_normal: normal,
        ground_point: point,
    })
}

stored_as!(Stand, Option<Standing>, stored, |standing| {
    Ok(standing.map_or_else(Self::zeroed, |own| Self {
        body: own.ground,
        ordinal: own.ground_shape,
        position: own.ground_position,
        rotation: own.ground_rotation,
        normal: own.ground_normal,
        point: own.ground_point,
        padding: 0,
    }))
});
