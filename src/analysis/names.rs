//! The names that people use for the common objects of Conway's rule.

use crate::rule::Rule;

/// The usual English name of the object with this apgcode, if it has one under this rule. The
/// library knows the names of the commonest objects of Conway's rule.
///
/// ```
/// use lifewarp::{Rule, common_name};
///
/// assert_eq!(common_name("xq4_153", &Rule::default()), Some("glider"));
/// ```
pub fn common_name(apgcode: &str, rule: &Rule) -> Option<&'static str> {
    let &(_, name) = NAMES.iter().find(|&&(code, _)| code == apgcode)?;
    (*rule == Rule::default()).then_some(name)
}

/// Each object's apgcode and name.
pub(super) const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xp2_7", "blinker"),
    ("xs6_696", "beehive"),
    ("xq4_153", "glider"),
    ("xs7_2596", "loaf"),
    ("xs5_253", "boat"),
    ("xs6_356", "ship"),
    ("xs4_252", "tub"),
    ("xs8_6996", "pond"),
    ("xs7_25ac", "long boat"),
    ("xp2_7e", "toad"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xp2_318c", "beacon"),
    ("xs6_25a4", "barge"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs8_69ic", "mango"),
    ("xs7_178c", "eater 1"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xs8_25ak8", "long barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xs14_69bqic", "paperclip"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xs8_35ac", "long ship"),
    ("xs9_31ego", "integral sign"),
    ("xs8_3pm", "shillelagh"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs6_bd", "snake"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_4aar", "hat"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xs8_178k8", "tub with tail"),
    ("xs12_raar", "table on table"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xs8_312ko", "canoe"),
    ("xp2_2a54", "clock"),
];
