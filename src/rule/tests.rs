//! Spellings, and random rules of every family for all the tests.

use proptest::prelude::*;

use super::*;
use crate::base::random;
use crate::engine::tests::seeded;

/// The block after one of the square's eight motions.
fn moved(block: Block, motion: u32) -> Block {
    let place = |cell: u32| {
        let [x, y] = [cell % 3, cell / 3];
        let [x, y] = [
            if motion & 1 == 1 { 2 - x } else { x },
            if motion & 2 == 2 { 2 - y } else { y },
        ];
        if motion & 4 == 4 {
            3 * x + y
        } else {
            3 * y + x
        }
    };
    (0..9).map(|cell| (block >> cell & 1) << place(cell)).sum()
}

/// Blocks of one class have one fate, which is drawn from the seed.
fn drawn(family: u32, seed: u64, states: u16, may_fill: bool) -> Rule {
    let counted = |block: Block, around: Neighbourhood| {
        (block & around.mask()).count_ones() + (block & table::CENTRE)
    };
    let class = |block: Block| match family {
        0..3 => counted(block, Neighbourhood::PLANAR[family as usize]),
        3 => (0..8).map(|motion| moved(block, motion)).min().unwrap(),
        4 => block & (Neighbourhood::Hexagonal.mask() | table::CENTRE),
        _ => block,
    };
    let holds =
        |block| (may_fill || class(block) != 0) && random::word(seed, class(block).into()) % 5 < 2;
    Rule::from_table(Table::from_fn(holds), states)
}

pub(crate) fn rules(
    states: impl Strategy<Value = u16>,
    may_fill: bool,
) -> impl Strategy<Value = Rule> {
    (0..9u32, any::<u64>(), states).prop_map(move |(family, seed, states)| match family {
        6 | 7 => Rule::default(),
        _ => drawn(family % 8, seed, states, may_fill),
    })
}

pub(crate) fn spatial_rules(may_fill: bool) -> impl Strategy<Value = Rule> {
    (0..6usize, any::<u32>(), any::<u32>()).prop_map(move |(kind, birth, survival)| {
        let neighbourhood = Neighbourhood::SPATIAL[kind.saturating_sub(2)];
        let counts = |bits: u32| Counts(bits & ((2 << neighbourhood.mask().count_ones()) - 1));
        Counted {
            neighbourhood,
            birth: counts(birth & !u32::from(!may_fill)),
            survival: counts(survival),
        }
        .into()
    })
}

pub(crate) fn any_states() -> impl Strategy<Value = u16> {
    prop_oneof![4 => Just(2u16), 3 => 3..=7u16, 1 => 8..=256u16]
}

#[test]
fn a_rule_has_one_spelling() {
    const LIFE_MAP: &str =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for (spellings, canonical) in [
        (
            &[
                "B3/S23",
                "b3s23",
                "S23/B3",
                "s32b33",
                "23/3",
                "Life",
                " B3 / S23 ",
                "B3_S23",
                "23/3/2",
                LIFE_MAP,
            ][..],
            "B3/S23",
        ),
        (&["B2/S", "/2", "B2", "Seeds", "B2acei2kn/S"], "B2/S"),
        (&["Day & Night", "DayAndNight"], "B3678/S34678"),
        (&["B/S", "/", "B/SH"], "B/S"),
        (&["B08/S80"], "B08/S08"),
        (&["b2s34h", "34/2H", "B2omp/S34H"], "B2/S34H"),
        (
            &["B2-a/S12", "B2ceikn/S21", "12/2-A", "Just Friends"],
            "B2-a/S12",
        ),
        (&["5766", "Life 5766", "3d7,6,5/6", "3D5-7/6"], "3D5..7/6"),
        (&["4555", "3D4..5/5"], "3D4,5/5"),
        (&["3D/0..2,6f"], "3D/0..2,6F"),
        (&["B4-jqrtwz/S"], "B4aceikny/S"),
        (
            &[
                "/2/3",
                "B2/S/3",
                "B2/S/C3",
                "g3b2s",
                "b2s/3",
                "B2/S/G3",
                "Brian's Brain",
            ],
            "/2/3",
        ),
        (&["B2/S12V/256", "12/2/256v"], "12/2/256V"),
        (&["MAPDw8PDw==/4"], "012345678//4"),
    ] {
        for text in spellings {
            assert_eq!(
                text.parse::<Rule>().unwrap().to_string(),
                canonical,
                "{text}"
            );
        }
    }
}

#[test]
fn a_bad_rule_is_named_with_a_correct_one() {
    for (text, cause) in [
        ("", "as in B3/S23"),
        ("B3/B4", "as in B3/S23"),
        ("B3/23", "as in B3/S23"),
        (
            "B39/S23",
            "'9' is not a neighbour count (0 to 8); a correct rule is B36/S23",
        ),
        ("B1a/S", "'a' is not a letter for the count 1, which has ce"),
        ("B2-/S", "'-' is not a letter"),
        (
            "B5/SV",
            "'5' is not a neighbour count (0 to 4); a correct rule is B13/S012V",
        ),
        ("MAPxyz", "not 3; a correct rule is MAP"),
        (
            "23/3/1000",
            "'1000' is not a number of states (2 to 256); a correct rule is 345/2/4",
        ),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        (
            "3D5..27/6",
            "'27' is not a neighbour count (0 to 26); a correct rule is 3D5..7/6",
        ),
        ("3D1/7F", "(0 to 6)"),
        ("WireWorld", "rule table"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_spelling_reads_back(rule in rules(any_states(), true)) {
        prop_assert_eq!(&rule.to_string().parse::<Rule>().unwrap(), &rule);
        let holds = |block: Block| rule.next((block >> 4 & 1) as u8, block);
        let is_symmetric = (0..512).all(|block| (0..8).all(|motion| holds(block) == holds(moved(block, motion))));
        prop_assert_eq!(rule.is_isotropic(), is_symmetric);
    }
}
