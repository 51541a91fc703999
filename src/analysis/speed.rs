//! The usual notation for the speed of a spaceship.

use super::factors::gcd;

/// The speed in lowest terms, such as `c/4 diagonal`, `2c/5 orthogonal` or `(2,1)c/6`. It is absent
/// if the displacement is zero.
pub(super) fn describe(displacement: &[i64], period: u64) -> Option<String> {
    let mut distances = Vec::new();
    let mut divisor = period;
    for &step in displacement {
        if step != 0 {
            distances.push(step.unsigned_abs());
            divisor = gcd(divisor, step.unsigned_abs());
        }
    }
    for distance in &mut distances {
        *distance /= divisor;
    }
    distances.sort_unstable();
    distances.reverse();

    let unit = match period / divisor {
        1 => "c".to_owned(),
        generations => format!("c/{generations}"),
    };
    let speed = match distances[..] {
        [] => return None,
        [1] => format!("{unit} orthogonal"),
        [cells] => format!("{cells}{unit} orthogonal"),
        [1, 1] => format!("{unit} diagonal"),
        [a, b] if a == b => format!("{a}{unit} diagonal"),
        _ => {
            let distances: Vec<String> = distances.iter().map(u64::to_string).collect();
            format!("({}){unit}", distances.join(","))
        }
    };
    Some(speed)
}
