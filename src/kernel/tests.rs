//! Circuits against the one-cell definition, however they are run.

use proptest::prelude::*;

use super::*;
use crate::engine::tests::seeded;
use crate::rule::tests::{any_states, rules, spatial_rules};

struct Follows<'a>(&'a Rule, Layout, &'a mut bool);

impl<I: Isa> Job<I> for Follows<'_> {
    fn run(self, isa: I, stepper: &impl Stepper<I>) {
        *self.2 = check::follows(isa, stepper, self.0, self.1);
    }
}

fn follows(kernel: &Kernel, rule: &Rule) -> bool {
    let mut outcome = false;
    with_isa!(kernel.target.backend, |isa| kernel
        .run(isa, Follows(rule, kernel.target.layout, &mut outcome)));
    outcome
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn kernels_follow_the_rule(rule in prop_oneof![4 => rules(any_states(), true), 1 => spatial_rules(true)], is_narrow: bool, updates in 20..33u32) {
        for simd in Simd::available() {
            let layout = if is_narrow { Layout::Narrow } else { Layout::Dealt };
            let mut kernel = Kernel::new(&rule, layout, simd.backend().unwrap(), &Default::default());
            kernel.prepare(1 << updates);
            prop_assert!(follows(&kernel, &rule), "{}", simd);
        }
    }
}

#[cfg(target_arch = "aarch64")]
#[test]
fn kernels_follow_on_neon_by_default() {
    assert_eq!(Simd::available().next(), Some(Simd::Neon));
}

#[test]
fn the_check_tells_rules_that_differ_in_one_arrangement() {
    let kernel = Kernel::new(
        &"B36/S23".parse().unwrap(),
        Layout::Dealt,
        Simd::Auto.backend().unwrap(),
        &Default::default(),
    );
    assert!(
        ["B36/S234e", "B36-n/S23", "B36/S238"]
            .iter()
            .all(|other| !follows(&kernel, &other.parse().unwrap()))
    );
}
