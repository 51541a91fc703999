//! The common names of rules.

/// Each name, in lower case and without punctuation, and the notation that it stands for.
const NAMES: &[(&str, &str)] = &[
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("seeds", "B2/S"),
    ("dayandnight", "B3678/S34678"),
    ("daynight", "B3678/S34678"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("replicator", "B1357/S1357"),
    ("2x2", "B36/S125"),
    ("maze", "B3/S12345"),
    ("diamoeba", "B35678/S5678"),
    ("morley", "B368/S245"),
    ("anneal", "B4678/S35678"),
    ("conwaylife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("conwaysgameoflife", "B3/S23"),
    ("34life", "B34/S34"),
    ("amoeba", "B357/S1358"),
    ("assimilation", "B345/S4567"),
    ("coagulations", "B378/S235678"),
    ("coral", "B3/S45678"),
    ("drylife", "B37/S23"),
    ("eightlife", "B3/S238"),
    ("flock", "B3/S12"),
    ("fredkin", "B1357/S02468"),
    ("gnarl", "B1/S1"),
    ("honeylife", "B38/S238"),
    ("livefreeordie", "B2/S0"),
    ("longlife", "B345/S5"),
    ("mazectric", "B3/S1234"),
    ("move", "B368/S245"),
    ("pedestrianlife", "B38/S23"),
    ("pseudolife", "B357/S238"),
    ("serviettes", "B234/S"),
    ("stains", "B3678/S235678"),
    ("walledcities", "B45678/S2345"),
    ("tlife", "B3/S2-i34q"),
    ("justfriends", "B2-a/S12"),
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
];

/// The notation that a name stands for. Case, blanks and punctuation are ignored.
pub(super) fn notation_for(text: &str) -> Option<&'static str> {
    let wanted: String = text
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .map(|c| c.to_ascii_lowercase())
        .collect();
    let (_, notation) = NAMES.iter().find(|(name, _)| *name == wanted)?;
    Some(notation)
}

/// The name that `text` is most likely a misspelling of, if any is close.
pub(super) fn nearest(text: &str) -> Option<&'static str> {
    crate::base::names::nearest(text, NAMES.iter().map(|&(name, _)| name))
}
