//! What the back ends for real instruction sets have in common.

/// Calls intrinsics from a method of a vector type.
macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: the intrinsics touch no memory and only need the instruction set, which the vector
        // at hand proves: vectors come from an `Isa` value, and that from run-time detection.
        Self(unsafe { $call })
    };
}

/// Declares an instruction set's proof and vector types, with all that follows from their size and features.
macro_rules! declare_isa {
    (
        $isa:ident, $vector:ident($register:ty), $lanes:literal lanes, detected by $($detect:ident)::+, features [$($feature:tt),+],
        operators [$($operator:ident $method:ident $intrinsic:ident),+],
        $($more:item)*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $isa(());

        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub(crate) struct $vector($register);

        impl $isa {
            pub(super) fn detect() -> Option<Self> {
                use $($detect)::+ as is_detected;
                ($(is_detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl Isa for $isa {
            type Vector = $vector;
            const LANES: usize = $lanes;

            #[inline(always)]
            fn enable<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` only comes from `detect`, which found these same features.
                unsafe { enabled(work) }
            }

            #[inline(always)]
            fn load(self, words: &[u64]) -> $vector {
                $vector(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..$lanes])))
            }

            #[inline(always)]
            fn vectors(self, words: &[u64]) -> &[$vector] {
                let registers: &[$register] = bytemuck::cast_slice(words);
                // SAFETY: the vector is a transparent wrapper of the register type.
                unsafe { std::slice::from_raw_parts(registers.as_ptr().cast(), registers.len()) }
            }

            #[inline(always)]
            fn vectors_mut(self, words: &mut [u64]) -> &mut [$vector] {
                let registers: &mut [$register] = bytemuck::cast_slice_mut(words);
                // SAFETY: the vector is a transparent wrapper of the register type.
                unsafe { std::slice::from_raw_parts_mut(registers.as_mut_ptr().cast(), registers.len()) }
            }

            $($more)*
        }

        $(impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                intrinsic!($intrinsic(self.0, other.0))
            }
        })+
    };
}

pub(super) use {declare_isa, intrinsic};
