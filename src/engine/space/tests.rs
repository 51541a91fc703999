//! Both engines of three dimensions against the reference engine.

use proptest::prelude::*;

use super::*;
use crate::base::geometry::{BigPoint, Size};
use crate::engine::tests::*;
use crate::kernel::Kernel;
use crate::kernel::LONG_JOB;
use crate::pattern::{Seed, soup_of};
use crate::rule::tests::spatial_rules;

fn cloud(width: usize, height: usize, depth: usize, seed: u64) -> Pattern {
    let volume = Size::new(width, height).with_depth(depth);
    soup_of(
        volume,
        [0.1, 0.3, 0.8][seed as usize % 3],
        Default::default(),
        Seed {
            series: seed,
            number: 0,
        },
        None,
    )
    .unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn boxes_match_the_reference(
        (width, height, depth) in (prop_oneof![1..5usize, 60..66usize, 123..127usize], 1..6usize, 1..20usize),
        (rule, simd, slabs) in (spatial_rules(true), any_simd(), 1..4usize),
        wraps: bool,
        seed: u64,
    ) {
        let (pattern, backend) = (cloud(width, height, depth, seed), simd.backend().unwrap());
        let edges = if wraps { Edges::Torus } else { Edges::Flat };
        let world = World::bounded_3d(edges, width as u64, height as u64, depth as u64).unwrap();
        let mut kernel = Kernel::new(&rule, Layout::Narrow, backend, &Default::default());
        kernel.prepare(seed % 2 * LONG_JOB);
        let cut = Cut { size: Size::new(width, height), depth, lanes: backend.lanes(), slabs };
        let mut engine: Box<dyn Engine> = with_isa!(backend, |isa| Box::new(Whole::new(isa, cut, wraps, &pattern, kernel).unwrap()));
        Twin::in_world(&pattern, &rule, world).check(&mut *engine, &[0, 1, 4]);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn space_matches_the_reference(
        (width, height, depth) in (prop_oneof![1..9usize, 58..66usize], 1..14usize, 1..6usize),
        (x, y, z) in (-99..99i64, -99..99i64, -30..30i64),
        (rule, simd) in (spatial_rules(false), any_simd()),
        seed: u64,
    ) {
        let pattern = cloud(width, height, depth, seed).raised(z).unwrap().shifted(&BigPoint::new(x, y));
        let mut engine = start(&pattern, &rule, &World::infinite(), &Resources { simd, ..Resources::default() }).unwrap();
        Twin::new(&pattern, &rule, None).check(&mut *engine, &[1, 4]);
    }
}

#[test]
fn threads_change_nothing_in_space() {
    let (pattern, rule) = (cloud(130, 100, 50, 0), "4555".parse().unwrap());
    let mut engine = start(
        &pattern,
        &rule,
        &World::infinite(),
        &Resources {
            threads: Some(3),
            ..Resources::default()
        },
    )
    .unwrap();
    Twin::new(&pattern, &rule, None).check(&mut *engine, &[3]);
}
