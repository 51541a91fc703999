//! Making a circuit smaller, by a random walk among circuits that do the same.
//!
//! Each trial picks a gate, finds the cases in which its output reaches the circuit's, and rewires
//! it to other inputs that agree in those cases. Gates that nothing reads any more are dropped.
//! Every circuit on the way is right, so the walk can stop at any time.

use super::circuit::{Circuit, Gate, INPUTS, MOST_GATES, POSSIBLE, Truth, Wire};
use crate::random;

/// A walk gets stuck once it has no spare gate, so it starts afresh this often.
const TRIALS_A_WALK: u64 = 150;

/// The smallest circuit met in that many trials. The same arguments give the same circuit.
pub(super) fn shrunk(start: &Circuit, trials: u64) -> Circuit {
    let (mut best, mut current) = (start.clone(), start.clone());
    for trial in 0..trials {
        if trial % TRIALS_A_WALK == 0 {
            current.clone_from(start);
        }
        rewire(&mut current, random::word(0, trial));
        drop_unread(&mut current);
        if current.gates.len() < best.gates.len() {
            best.clone_from(&current);
        }
    }
    best
}

fn rewire(circuit: &mut Circuit, key: u64) {
    let index = random::word(key, 0) as usize % circuit.gates.len();
    let mut truths = circuit.truths();
    let (wanted, output) = (truths[INPUTS + index], truths[INPUTS + circuit.gates.len() - 1]);
    truths[INPUTS + index] = !wanted;
    let matters = (circuit.propagate(&mut truths, index + 1) ^ output) & POSSIBLE;

    let triples = (0..INPUTS + index).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    let candidates = triples.zip(1..).filter_map(|(inputs, n)| {
        let chance = random::word(key, n);
        Some((chance, gate_for(inputs, &truths, [!wanted & matters, wanted & matters], chance as u8)?))
    });
    if let Some((_, gate)) = candidates.max_by_key(|candidate| candidate.0) {
        circuit.gates[index] = gate;
    }
}

/// A gate on these inputs that gives 0 and 1 in those cases. Rows that are left open come from `spare`.
fn gate_for(inputs: [Wire; 3], truths: &[Truth], cases: [Truth; 2], spare: u8) -> Option<Gate> {
    let rows = Gate::rows(inputs, truths);
    let [zeros, ones] = cases.map(|cases| (0..8).map(|row| u8::from(rows[row] & cases != 0) << row).sum::<u8>());
    (zeros & ones == 0).then_some(Gate { inputs, table: ones | (spare & !zeros) })
}

fn drop_unread(circuit: &mut Circuit) {
    let mut read = [false; INPUTS + MOST_GATES];
    read[INPUTS + circuit.gates.len() - 1] = true;
    for (index, gate) in circuit.gates.iter().enumerate().rev() {
        if read[INPUTS + index] {
            gate.inputs.iter().for_each(|&wire| read[wire] = true);
        }
    }
    let renumbered = |wire: Wire| wire - (INPUTS..wire).filter(|&earlier| !read[earlier]).count();
    let mut kept = read[INPUTS..].iter();
    circuit.gates.retain_mut(|gate| {
        gate.inputs = gate.inputs.map(renumbered);
        kept.next() == Some(&true)
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::{Counts, LifeLike, Rule};

    fn numbered_rule(number: u64) -> Rule {
        LifeLike { birth: Counts(number as u16 & 0x1FF), survival: Counts((number >> 9) as u16 & 0x1FF) }.into()
    }

    fn assert_follows(circuit: &Circuit, rule: &Rule) {
        let output = circuit.truths()[INPUTS + circuit.gates.len() - 1];
        for case in (0..32).filter(|case| POSSIBLE >> case & 1 == 1) {
            let [ones, twos, more_twos, fours, cell] = [0, 1, 2, 3, 4].map(|input| case >> input & 1);
            let neighbours = ones + 2 * (twos + more_twos) + 4 * fours - cell;
            assert_eq!(output >> case & 1 == 1, rule.next(cell == 1, neighbours), "{rule} in case {case}");
        }
    }

    #[test]
    fn the_template_is_right_for_every_rule() {
        (0..1 << 18).map(numbered_rule).for_each(|rule| assert_follows(&Circuit::for_rule(&rule), &rule));
    }

    #[test]
    fn shrinking_keeps_the_rule_and_saves_gates() {
        let mut gates = 0;
        for rule in (0..200).map(|n| numbered_rule(random::word(1, n))) {
            let circuit = shrunk(&Circuit::for_rule(&rule), 1000);
            assert_follows(&circuit, &rule);
            gates += circuit.gates.len();
        }
        assert!(gates < 200 * 5, "{gates} gates in 200 rules");
    }
}
