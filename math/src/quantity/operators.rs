//! Macros for the operators that act on each field of a quantity alike.

/// `+`, `-` and their assigning forms.
macro_rules! sums {
    ($name:ident + $other:ident => $($field:tt),*) => {
        sums!(@one $name, $other, Add, add, AddAssign, add_assign, $($field),*);
        sums!(@one $name, $other, Sub, sub, SubAssign, sub_assign, $($field),*);
    };
    (@one $name:ident, $other:ident, $trait:ident, $method:ident,
        $assign_trait:ident, $assign:ident, $($field:tt),*) => {
        impl core::ops::$trait<$other> for $name {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn $method(self, other: $other) -> Self {
                Self { $($field: core::ops::$trait::$method(self.$field, other.$field)),* }
            }
        }

        impl core::ops::$assign_trait<$other> for $name {
            #[inline]
            #[track_caller]
            fn $assign(&mut self, other: $other) {
                *self = core::ops::$trait::$method(*self, other);
            }
        }
    };
}

/// Unary `-`.
macro_rules! negation {
    ($name:ident => $($field:tt),*) => {
        impl core::ops::Neg for $name {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),* }
            }
        }
    };
}

/// `*` and `/` of a fixed-point quantity by a plain number of any 32-bit format.
macro_rules! scaling {
    ($name:ident => $($field:tt),*) => {
        scaling!(@one $name, Mul, mul, mul_into, $($field),*);
        scaling!(@one $name, Div, div, div_into, $($field),*);
    };
    (@one $name:ident, $trait:ident, $method:ident, $into:ident, $($field:tt),*) => {
        impl<const G: u32> core::ops::$trait<$crate::Fixed32<G>> for $name {
            type Output = Self;
            #[inline]
            #[track_caller]
            fn $method(self, factor: $crate::Fixed32<G>) -> Self {
                Self { $($field: self.$field.$into::<_, G>(factor.into())),* }
            }
        }
    };
}

/// One product or quotient of two quantities that gives a third.
macro_rules! relation {
    ($(#[$doc:meta])* $trait:ident::$method:ident($a:ident: $left:ty, $b:ident: $right:ty)
        -> $output:ty $body:block) => {
        $(#[$doc])*
        impl core::ops::$trait<$right> for $left {
            type Output = $output;
            #[inline]
            #[track_caller]
            fn $method(self, $b: $right) -> $output {
                let $a = self;
                $body
            }
        }
    };
}

pub(super) use {negation, relation, scaling, sums};
