//! Analyses against plain stepping, and published facts.

use proptest::prelude::*;

use super::search::{Search, Settings, Shard};
use super::shape::Shape;
use super::*;
use crate::base::geometry::{BigPoint, Point, Size};
use crate::engine::tests::{seeded, soup, states_of};
use crate::pattern::{self, Pattern, Seed};
use crate::rule::tests::{any_states, rules};
use crate::world::{Edges, World};

fn analysis(text: &str) -> Analysis {
    Universe::read(text.as_bytes())
        .unwrap()
        .analyze(DEFAULT_MAX_GENERATIONS)
        .unwrap()
}

fn census(analysis: &Analysis) -> String {
    Vec::from_iter(
        analysis
            .census()
            .map(|(apgcode, count)| format!("{count} {apgcode}")),
    )
    .join(", ")
}

/// The lifespan and period by remembering every generation, if the whole repeats within `most`.
fn by_stepping(mut universe: Universe, most: u64) -> Option<(u64, u64)> {
    let mut seen = std::collections::HashMap::new();
    (0..=most).find_map(|age| {
        let pattern = universe.pattern().unwrap();
        let corner = pattern
            .bounds()
            .filter(|_| universe.world().finite_size().is_none())
            .map(|bounds| bounds.corner());
        let first = seen.insert(pattern.cells(&corner.unwrap_or_default()).unwrap(), age);
        universe.advance(1).unwrap();
        first.map(|first| (first, age - first))
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_period_and_lifespan_are_true_and_least(
        (width, height) in (1..11usize, 1..11usize),
        edges in prop::sample::select(vec![Edges::Torus, Edges::Flat, Edges::Klein, Edges::Mirror]),
        rule in rules(any_states(), true),
        seed: u64,
    ) {
        let world = World::bounded(edges, width as u64, height as u64).unwrap();
        let universe = Universe::new(soup(width, height, seed).into(), rule, world).unwrap();
        let (analysis, expected) = (universe.analyze(700).unwrap(), by_stepping(universe, 2000));
        let found = analysis.lifespan().map(|lifespan| (lifespan, analysis.period().unwrap_or(1)));
        prop_assert!(found == expected || (found.is_none() && expected.is_some_and(|(lifespan, period)| lifespan + period > 700)));
    }

    /// From the lifespan on, the cells are the objects of a far later time run backwards, and just before it they are not.
    #[test]
    fn the_fate_of_a_soup_is_true(side in 4..11usize, seed: u64, is_life: bool) {
        let rule: Rule = if is_life { "B3/S23" } else { "B3/S2-i34q" }.parse().unwrap();
        let mut universe = Universe::new(soup(side, side, seed & !2).into(), rule.clone(), World::infinite()).unwrap();
        let analysis = universe.analyze(DEFAULT_MAX_GENERATIONS).unwrap();
        let lifespan = analysis.lifespan().unwrap();
        if analysis.outcome() != Outcome::Settles {
            prop_assert_eq!(by_stepping(universe, 9000), Some((lifespan, analysis.period().unwrap_or(1))));
            return Ok(());
        }
        let cells = |universe: &Universe| Shape::of(&universe.pattern().unwrap(), &BigPoint::default()).unwrap();
        let mut late = universe.try_clone().unwrap();
        late.advance(lifespan + 5000).unwrap();
        let effort = ash::Effort { period: 200, failures: 99, tries_loops: false };
        let groups = ash::Sorter::new(&rule).separate(&cells(&late), effort).unwrap();
        universe.advance(lifespan.saturating_sub(1)).unwrap();
        for age in lifespan.saturating_sub(1)..lifespan + 150 {
            let phases = groups.iter().map(|group| (group.known.orbit.after(age as i64 - lifespan as i64 - 5000), group.corner));
            let rewound = phases.flat_map(|((phase, by), at)| phase.shifted(Point::new(at.x + by.x, at.y + by.y)));
            prop_assert_eq!(cells(&universe) == rewound.collect(), age >= lifespan);
            universe.advance(1).unwrap();
        }
    }
}

#[test]
fn named_objects_are_one_object_with_that_code() {
    for (apgcode, _) in names::NAMES {
        let analysis = analysis(apgcode);
        assert_eq!(
            (analysis.apgcode(), analysis.lifespan(), census(&analysis)),
            (Some(*apgcode), Some(0), format!("1 {apgcode}"))
        );
    }
}

#[test]
fn neighbours_that_would_do_the_same_alone_count_apart() {
    for (cells, expected) in [
        ("2ob2o$2ob2o!", "2 xs4_33"),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "4 xp2_7"),
        (
            "x=5,y=3,rule=B3/S23:T9,9\n#CXRLE Pos=-4,-4\no7bo8$o7bo!",
            "1 xs4_33",
        ),
        ("x=3,y=3,rule=B3/S23:K12*,14\nbo$2bo$3o!", "1 xq4_153"),
        ("x=4,y=1,rule=B3/S23:T4,2\n4o!", "1 PATHOLOGICAL"),
    ] {
        assert_eq!(census(&analysis(cells)), expected, "{cells}");
    }
}

#[test]
fn a_gun_with_an_eater_is_an_object_though_a_glider_flies_off() {
    let gun = include_str!("../../examples/gosper-gun.rle");
    let eater = [
        (40, 27),
        (41, 27),
        (40, 28),
        (42, 28),
        (42, 29),
        (42, 30),
        (43, 30),
    ]
    .map(|(x, y)| (x + 1, y));
    let glider = [(-20, -20), (-19, -20), (-18, -20), (-20, -19), (-19, -18)];
    let cells = states_of(&Universe::read(gun.as_bytes()).unwrap().pattern().unwrap())
        .into_iter()
        .map(|cell| cell.0);
    let pattern = Pattern::from_points(
        cells.chain(
            eater
                .into_iter()
                .chain(glider)
                .map(|(x, y)| Point::new(x, y)),
        ),
    );
    let analysis = Universe::new(pattern, Rule::default(), World::infinite())
        .unwrap()
        .analyze(20_000)
        .unwrap();
    assert_eq!(analysis.outcome(), Outcome::Settles);
    assert!(
        census(&analysis).starts_with("1 xp30_") && census(&analysis).ends_with(", 1 xq4_153"),
        "{}",
        census(&analysis)
    );
}

#[test]
fn ships_of_every_family_have_their_speed() {
    for (text, speed, displacement) in [
        ("xq4_6frc", "c/2 orthogonal", &[0, 2][..]),
        ("bo$2bo$3o!", "c/4 diagonal", &[1, 1]),
        ("x=2,y=2,rule=/2/3\n2A$2B!", "c orthogonal", &[0, -1]),
        (
            include_str!("../../examples/bays-4555.rle3"),
            "c/4 diagonal",
            &[0, 1, 1],
        ),
    ] {
        let analysis = analysis(text);
        assert_eq!(
            (analysis.speed().as_deref(), analysis.displacement()),
            (Some(speed), Some(displacement)),
            "{text}"
        );
    }
    let knight = Analysis {
        period: Some(6),
        displacement: Some(vec![-1, 2]),
        ..Analysis::new(Outcome::Periodic, 0, 1.into())
    };
    assert_eq!(knight.speed().unwrap(), "(2,1)c/6");
}

#[test]
fn a_search_counts_what_each_analysis_does() {
    let (size, symmetry) = (Size::new(12, 12), "D2_+2".parse().unwrap());
    let settings = Settings {
        soups: 60,
        seed: 9,
        size,
        rule: Rule::default(),
        symmetry,
        max_generations: DEFAULT_MAX_GENERATIONS,
    };
    let tally = Search::new(settings, Shard::WHOLE, &Universe::builder())
        .unwrap()
        .work()
        .unwrap();
    let mut expected = BTreeMap::<String, u64>::new();
    for number in 0..60 {
        let soup = pattern::soup_of(size, 0.5, symmetry, Seed { series: 9, number }, None).unwrap();
        assert!(
            states_of(&soup)
                .iter()
                .all(|(at, _)| soup.state(Point::new(at.x, 11 - at.y)) == 1)
        );
        let analysis = Universe::new(soup, Rule::default(), World::infinite())
            .unwrap()
            .analyze(DEFAULT_MAX_GENERATIONS)
            .unwrap();
        analysis
            .census()
            .for_each(|(apgcode, count)| *expected.entry(apgcode.into()).or_default() += count);
    }
    assert_eq!(
        BTreeMap::from_iter(
            tally
                .census
                .into_iter()
                .map(|(apgcode, finds)| (apgcode, finds.count))
        ),
        expected
    );
}
