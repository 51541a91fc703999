//! The dense engine against the reference engine, under plans far odder than it would choose.

use std::sync::mpsc;

use proptest::prelude::*;

use super::band::{Link, Parcel, Share};
use super::plan::Plan;
use super::*;
use crate::base::geometry::BigPoint;
use crate::engine::tests::{advance, aged, any_rule, any_simd, assert_same, seeded, soup, stepped};
use crate::kernel::{Backend, LONG_JOB, Simd};
use crate::rule::tests::rules;

const FAST_EDGES: [Edges; 5] = [
    Edges::Torus,
    Edges::Flat,
    Edges::Cylinder,
    Edges::Klein,
    Edges::Mirror,
];

#[derive(Clone, Copy, Debug)]
struct Shape {
    across: usize,
    slabs: usize,
    depth: usize,
    group: usize,
}

/// Checks the cells after each of `strides`, on every instruction set.
fn check(start: Bitmap, rule: &Rule, edges: Edges, shape: Shape, strides: &[u64]) {
    let board = Board::new(edges, start.size());
    let mut expected = aged(&start.into(), rule.states());
    let cells = expected
        .windows(&BigPoint::default(), board.size, rule.planes())
        .unwrap();
    let engine = |backend: Backend| -> Box<dyn Engine> {
        let (lanes, depth) = (
            backend.lanes(),
            if has_deep_surroundings(board, rule) {
                shape.depth
            } else {
                1
            },
        );
        let plan = Plan::new(
            board.size,
            cells.len(),
            lanes,
            shape.across.min(lanes),
            shape.slabs,
            depth,
        );
        let mut kernel = Kernel::new(rule, Layout::Dealt, backend, &Default::default());
        kernel.prepare(shape.group as u64 % 2 * LONG_JOB);
        with_isa!(backend, |isa| Box::new(
            Dense::new(
                isa,
                Plan {
                    group: shape.group,
                    ..plan
                },
                &cells,
                kernel,
                edges
            )
            .unwrap()
        ))
    };
    let mut engines =
        Vec::from_iter(Simd::available().map(|simd| (simd, engine(simd.backend().unwrap()))));
    for &stride in strides {
        expected = stepped(&expected, rule, board, stride);
        for (simd, engine) in &mut engines {
            advance(&mut **engine, stride);
            assert_same(
                &**engine,
                &expected,
                format_args!("{simd} {rule} {edges:?} {shape:?} {strides:?}"),
            );
        }
    }
}

/// Sides at and around the multiples of `unit`.
fn around(unit: usize, multiples: std::ops::RangeInclusive<usize>) -> impl Strategy<Value = usize> {
    (multiples, 0..5usize)
        .prop_map(move |(multiple, nudge)| (multiple * unit + nudge).saturating_sub(2).max(1))
}

fn any_shape() -> impl Strategy<Value = Shape> {
    (
        0..4u32,
        prop_oneof![Just(1usize), 2..=5usize],
        1..=9usize,
        1..=12usize,
    )
        .prop_map(|(log, slabs, depth, group)| Shape {
            across: 1 << log,
            slabs,
            depth,
            group,
        })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn small_boards_match_the_reference(
        width in prop_oneof![1..=9usize, around(64, 1..=9), 1..600usize],
        height in prop_oneof![1..=9usize, around(8, 1..=5), 1..50usize],
        rule in any_rule(),
        edges in prop::sample::select(&FAST_EDGES),
        shape in any_shape(),
        strides in prop::collection::vec(1..=11u64, 1..=3),
        seed: u64,
    ) {
        check(soup(width, height, seed), &rule, edges, shape, &strides);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Rows that are longer than a block of the executor, and than a square of the transposition.
    #[test]
    fn wide_boards_match_the_reference(
        width in prop_oneof![around(512, 2..=17), around(4096, 1..=3), around(32768, 1..=1), 600..9000usize],
        height in 1..=10usize,
        rule in any_rule(),
        edges in prop::sample::select(&FAST_EDGES),
        shape in any_shape(),
        stride in 1..=5u64,
        seed: u64,
    ) {
        check(soup(width, height, seed), &rule, edges, shape, &[stride]);
    }
}

#[test]
fn conways_circuits_are_right_for_every_neighbourhood_of_a_pair() {
    // Each of the 4096 blocks of 4x3 cells, at an even and at an odd place in the row.
    for shift in 0..2 {
        let mut cells = Bitmap::empty(Size::new(512, 3 * 32)).unwrap();
        for (block, cell) in (0..4096).flat_map(|block| (0..12).map(move |cell| (block, cell))) {
            if block >> cell & 1 == 1 {
                cells.set(
                    (block % 128 * 4 + cell % 4 + shift) % 512,
                    block / 128 * 3 + cell / 4,
                );
            }
        }
        check(
            cells,
            &Rule::default(),
            Edges::Torus,
            Shape {
                across: 1,
                slabs: 1,
                depth: 1,
                group: 8,
            },
            &[1],
        );
    }
}

#[test]
fn chosen_plans_keep_to_the_memory_bound() {
    let sides = [1, 7, 64, 65, 513, 1000, 4097, 65536, 500_000];
    for size in sides
        .into_iter()
        .flat_map(|width| sides.map(|height| Size::new(width, height)))
    {
        for (lanes, threads) in [(2, 1), (4, 2), (8, 1), (8, 64)] {
            let bytes =
                Plan::choose(size, 1, lanes, true, || threads).bytes() + Bitmap::bytes(size);
            assert!(
                bytes <= size.cells() * 5 / 16 + 28_000_000,
                "{size}, {lanes} lanes, {threads} threads: {bytes}"
            );
        }
    }
}

/// A process, as a thread with a channel to and from each other.
struct Channels(Vec<mpsc::Sender<Vec<u64>>>, Vec<mpsc::Receiver<Vec<u64>>>);

impl Link for Channels {
    fn exchange(
        &self,
        outgoing: Vec<Parcel<&[u64]>>,
        incoming: Vec<Parcel<&mut [u64]>>,
        meanwhile: &mut dyn FnMut() -> bool,
    ) {
        outgoing
            .into_iter()
            .for_each(|parcel| self.0[parcel.rank].send(parcel.words.to_vec()).unwrap());
        while meanwhile() {}
        incoming.into_iter().for_each(|parcel| {
            parcel
                .words
                .copy_from_slice(&self.1[parcel.rank].recv().unwrap())
        });
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn bands_add_up_to_the_board(
        (width, height) in (1..200usize, prop_oneof![5..12usize, 12..300usize]),
        (ranks, threads, simd) in (1..=5usize, 1..=3usize, any_simd()),
        rule in rules(Just(2), true),
        edges in prop::sample::select(&FAST_EDGES),
        seed: u64,
    ) {
        let (start, board) = (Pattern::from(soup(width, height, seed)), Board::new(edges, Size::new(width, height)));
        let expected = stepped(&start, &rule, board, 30);
        let mut links = Vec::from_iter((0..ranks).map(|_| Channels(Vec::new(), Vec::new())));
        for (from, to) in (0..ranks * ranks).map(|pair| (pair / ranks, pair % ranks)) {
            let (sender, receiver) = mpsc::channel();
            links[from].0.push(sender);
            links[to].1.push(receiver);
        }
        let rows_of = |cells: &Pattern, rows: Range<usize>| cells.window(&BigPoint::new(0, rows.start), Size::new(width, rows.len())).unwrap();
        let run = |rank: usize, link: Channels| {
            let share = Share::new(board.size, edges, &rule, [rank, ranks], simd.backend().unwrap(), threads);
            let (mut band, mut left) = (share.start(rows_of(&start, share.needed_rows())).unwrap(), 30);
            while left > 0 {
                left -= band.advance_some(&left.into(), &link);
            }
            let own = rows_of(&expected, share.rows());
            assert_eq!((&band.cells().unwrap(), band.summary().population), (&*own, own.population().into()));
            assert!(share.bytes() >= 2 * (width * share.rows().len()) as u64 / 8);
        };
        std::thread::scope(|scope| links.into_iter().enumerate().for_each(|(rank, link)| drop(scope.spawn(move || run(rank, link)))));
    }
}
