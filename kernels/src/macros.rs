//! Shorthand for moving chunks into and out of lanes.
//!
//! A closure that is not inlined is compiled without the wide instructions, so these mark each one.

/// `gather!(Vec3, |lane| chunk)`; likewise for `Quat`, and for `L` to get four separate values.
/// The backend is the `L` in scope.
macro_rules! gather {
    (L, |$lane:ident| $chunk:expr) => {
        gather!(<L>, |$lane| $chunk)
    };
    ($name:ident, |$lane:ident| $chunk:expr) => {
        gather!(<$name<L>>, |$lane| $chunk)
    };
    (<$type:ty>, |$lane:ident| $chunk:expr) => {
        <$type>::gather(
            #[inline(always)]
            |$lane: usize| $chunk,
        )
    };
}

/// `scatter!(vector, fourth, |lane| place)`, or `scatter!([a, b, c, d], |lane| place)`.
macro_rules! scatter {
    ($components:expr, |$lane:ident| $place:expr) => {
        isostep_math::lanes::Lanes::scatter(
            $components,
            #[inline(always)]
            |$lane: usize, chunk| $place = chunk,
        )
    };
    ($vector:expr, $fourth:expr, |$lane:ident| $place:expr) => {{
        let vector = $vector;
        scatter!([vector.x, vector.y, vector.z, $fourth], |$lane| $place)
    }};
}

/// Implements `Clone` so that `clone_from` keeps every field's buffers. The fields after the
/// semicolon are scratch: they are never copied, and a new clone has their defaults.
#[macro_export]
macro_rules! reusing_clone {
    ($name:ty { $($field:ident),* $(,)? $(; $($scratch:ident),* $(,)?)? }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* $($($scratch: Default::default()),*)? }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
