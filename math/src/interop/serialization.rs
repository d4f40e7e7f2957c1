//! serde support for the two types whose derived form would be wrong.

use crate::{Float32, Rotation};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Written as its bits, because text formats may round a float and may have no infinity.
impl Serialize for Float32 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Float32 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(Self::from_bits)
    }
}

/// Written as its four raw components.
impl Serialize for Rotation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.raw().serialize(serializer)
    }
}

/// Refuses components that are not [normalised](Rotation::is_normalized).
impl<'de> Deserialize<'de> for Rotation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rotation = Self::from_raw(Deserialize::deserialize(deserializer)?);
        if rotation.is_normalized() {
            Ok(rotation)
        } else {
            Err(D::Error::custom("the rotation is not a unit quaternion"))
        }
    }
}
