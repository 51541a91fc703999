//! Macros for the instruction sets that are used through `std::arch`.
//!
//! They keep the chain of proofs that `vector` describes. They expand in an instruction set's own
//! file, and the fields that they declare are private to that file. So the only ways to get a token
//! or a vector are these:
//!
//! | Value | Made by | Which needs |
//! |---|---|---|
//! | A token | `detect`, in [`declare_isa`] | Every feature to be detected |
//! | A vector | `load`, `vectors` and `vectors_mut`, in [`isa_methods`] | A token |
//! | A vector | [`intrinsic`] | Another vector |
//!
//! Neither type implements `Default` or any trait of bytemuck. Casts go through the bare register
//! type, which has no methods that use the instruction set.

/// Declares an instruction set's token and vector types, and the vector's logical operators.
///
/// One list of features is both detected and enabled, so the two cannot disagree.
macro_rules! declare_isa {
    (
        token: $token:ident,
        vector: $vector:ident($register:ty),
        detect: $is_detected:ident,
        features: [$($feature:tt),+],
        and: $and:ident,
        or: $or:ident,
        xor: $xor:ident,
    ) => {
        /// A proof that the processor has the instruction set.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $token(());

        /// The contents of one register. It can exist only if a token does.
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub(crate) struct $vector($register);

        impl $token {
            /// Returns a token if the processor has every feature.
            pub(super) fn detect() -> Option<Self> {
                if $(std::arch::$is_detected!($feature))&&+ {
                    Some(Self(()))
                } else {
                    None
                }
            }

            #[inline(always)]
            fn with_features<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn enabled<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` comes only from `detect`, which found these same features.
                unsafe { enabled(work) }
            }
        }

        $crate::kernel::intrinsics::impl_operator!($vector, BitAnd, bitand, $and);
        $crate::kernel::intrinsics::impl_operator!($vector, BitOr, bitor, $or);
        $crate::kernel::intrinsics::impl_operator!($vector, BitXor, bitxor, $xor);
    };
}

macro_rules! impl_operator {
    ($vector:ident, $operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                $crate::kernel::intrinsics::intrinsic!(self, $intrinsic(self.0, other.0))
            }
        }
    };
}

/// Writes the methods of `Isa` that are the same for all types from [`declare_isa`].
macro_rules! isa_methods {
    ($vector:ident($register:ty)) => {
        #[inline(always)]
        fn enable<R>(self, work: impl FnOnce() -> R) -> R {
            self.with_features(work)
        }

        #[inline(always)]
        fn load(self, words: &[u64]) -> $vector {
            let bytes = bytemuck::cast_slice(&words[..Self::LANES]);
            // The type annotation checks that the vector wraps the register type named here.
            let register: $register = bytemuck::pod_read_unaligned(bytes);
            $vector(register)
        }

        #[inline(always)]
        fn vectors(self, words: &[u64]) -> &[$vector] {
            let registers: &[$register] = bytemuck::cast_slice(words);
            // SAFETY: The vector is a transparent wrapper of the register type, and `self` is the
            // token that allows vectors to exist.
            unsafe { std::slice::from_raw_parts(registers.as_ptr().cast(), registers.len()) }
        }

        #[inline(always)]
        fn vectors_mut(self, words: &mut [u64]) -> &mut [$vector] {
            let registers: &mut [$register] = bytemuck::cast_slice_mut(words);
            let start = registers.as_mut_ptr().cast();
            // SAFETY: The vector is a transparent wrapper of the register type, and `self` is the
            // token that allows vectors to exist.
            unsafe { std::slice::from_raw_parts_mut(start, registers.len()) }
        }
    };
}

/// `intrinsic!(proof, call)` calls intrinsics in a method of a vector type, and wraps the result.
///
/// `proof` is any vector of that type. The call may use only intrinsics that touch no memory, and
/// that need no feature beyond those given to [`declare_isa`].
macro_rules! intrinsic {
    ($proof:expr, $call:expr) => {{
        let _proof: Self = $proof;
        // SAFETY: The intrinsics need nothing but the instruction set. A vector exists, so a token
        // was made, so the instruction set was detected.
        Self(unsafe { $call })
    }};
}

pub(super) use {declare_isa, impl_operator, intrinsic, isa_methods};
