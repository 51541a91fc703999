//! Turning a rule into its circuit.
//!
//! The circuit has three stages. Adders count the live cells of the *block*, which is the 3x3 or
//! 3x3x3 box around a cell. Gates that a search finds then decide whether the rule's condition for
//! birth or survival holds. If the rule has more than two states, a counter ages the dying cells.

use super::synthesis::{Goal, Network, Search, TruthTable};
use super::{AND, AND_NOT, Basis, Circuit, Direction, Layout, MAX_DELAY, Node, ONES, OR, Tap, XOR};
use crate::base::states::live_plane;
use crate::rule::{LiveCondition, Rule, Totalistic, TransitionTable};

/// A function of a cell and of its neighbour count. The count has at most six addends, which makes
/// 128 cases.
type CountFunction = TruthTable<2>;

/// A function of the nine cells of a 2D block, which has 512 cases.
type BlockFunction = TruthTable<8>;

/// Returns the smallest circuit for the rule that the search for gates finds.
///
/// `effort` is the budget of that search, in units of a few microseconds. Work is counted and not
/// timed, so the same arguments always give the same circuit. Even an effort of 0 gives a right
/// one.
pub(crate) fn compile(rule: &Rule, layout: Layout, basis: Basis, effort: u64) -> Circuit {
    let compiler = Compiler::new(rule, layout, basis, effort);
    match rule.condition() {
        LiveCondition::Totalistic(counted) => compiler.compile_counted(*counted),
        LiveCondition::TransitionTable(table) => compiler.compile_table(table),
    }
}

/// One term of a sum: a bit that counts as `weight` when it is set.
#[derive(Clone, Copy)]
struct Addend {
    bit: Tap,
    weight: u32,
}

impl Addend {
    fn with_weight_1(bit: Tap) -> Self {
        Self { bit, weight: 1 }
    }
}

/// The number of live cells in a block, the centre included.
struct BlockSum {
    total: Vec<Addend>,
    /// The sums of the three columns, from which the total was made.
    columns: Vec<Addend>,
}

/// A word and its two shifts. For each bit, they hold the bit below it, itself and the bit above.
type Shifts = [Tap; 3];

/// A circuit under construction.
struct Compiler<'a> {
    rule: &'a Rule,
    layout: Layout,
    effort: u64,
    circuit: Circuit,
    /// For each row of the strip, the live cells of the newest column.
    rows: Vec<Tap>,
    /// The shifts of each of `rows`.
    row_shifts: Vec<Shifts>,
    /// Whether each cell of the block is alive, in the order of [`Rule::offsets`].
    block: Vec<Tap>,
    /// The state of the centre cell, with one tap for each bit plane.
    state: Vec<Tap>,
}

impl<'a> Compiler<'a> {
    /// Starts with every load and shift of a row that a rule may need. Unused ones are dropped at
    /// the end.
    fn new(rule: &'a Rule, layout: Layout, basis: Basis, effort: u64) -> Self {
        let mut circuit = Circuit::new(basis);
        let live = live_plane(rule.planes());
        let rows: Vec<Tap> = (0..layout.rows(rule))
            .map(|row| circuit.push(Node::Load { row, plane: live }))
            .collect();
        let row_shifts: Vec<Shifts> = rows.iter().map(|&row| shifts(&mut circuit, row)).collect();

        // The centre cell is in the column before the newest, so it has a delay of 1.
        let mut block = Vec::new();
        for offset in rule.offsets() {
            let position = layout.locate(rule, offset);
            let word = row_shifts[position.row][(1 + position.bit_offset) as usize];
            block.push(word.with_delay((1 - position.column_offset) as usize));
        }

        let middle_row = rows.len() / 2;
        let mut state = Vec::new();
        for plane in 0..rule.planes() {
            let word = if plane == live {
                rows[middle_row]
            } else {
                circuit.push(Node::Load {
                    row: middle_row,
                    plane,
                })
            };
            state.push(word.with_delay(1));
        }

        Self {
            rule,
            layout,
            effort,
            circuit,
            rows,
            row_shifts,
            block,
            state,
        }
    }

    /// Compiles a rule whose condition depends only on the cell and its number of live neighbours.
    fn compile_counted(mut self, counted: Totalistic) -> Circuit {
        let mask = counted.neighbourhood.mask();
        let max_neighbours = mask.count_ones();
        // Adjacent cells can share the work of adding whole blocks, but such a sum has the centre.
        let sum_includes_centre = max_neighbours as usize + 1 == self.block.len();
        let sum = if sum_includes_centre {
            self.sum_block().total
        } else {
            self.sum_masked_cells(mask)
        };

        // Bit 0 of a case's number is the centre cell, and the sum's addends follow.
        let mut inputs = vec![self.block[self.block.len() / 2]];
        inputs.extend(sum.iter().map(|addend| addend.bit));
        let functions: Vec<_> = (0..inputs.len()).map(CountFunction::of_variable).collect();

        let condition = |case: u32| {
            if case >> inputs.len() != 0 {
                return None;
            }
            let is_alive = case & 1 == 1;
            let mut total = 0;
            for (index, addend) in sum.iter().enumerate() {
                total += addend.weight * ((case >> (1 + index)) & 1);
            }
            let neighbours = total.checked_sub(u32::from(is_alive && sum_includes_centre))?;
            if neighbours > max_neighbours {
                return None;
            }
            Some(counted.holds(is_alive, neighbours))
        };
        self.finish(&inputs, &functions, condition)
    }

    /// Compiles a 2D rule whose condition is a table with an entry for each block.
    ///
    /// Many such rules are a count with a few exceptions. So the search is offered sums and other
    /// values that are cheap to compute, as well as the cells.
    fn compile_table(mut self, table: &TransitionTable) -> Circuit {
        let sum = self.sum_block();
        let mut inputs = self.block.clone();
        inputs.extend(sum.columns.iter().map(|addend| addend.bit));
        inputs.extend(sum.total.iter().map(|addend| addend.bit));

        // The total has two addends of weight 2. Adding those gives its binary digits.
        if let [_, twos, more_twos, fours] = sum.total[..] {
            let carry = self.circuit.binary_gate(AND, twos.bit, more_twos.bit);
            inputs.push(self.circuit.binary_gate(XOR, twos.bit, more_twos.bit));
            inputs.push(self.circuit.binary_gate(XOR, carry, fours.bit));
        }

        // A gate on the two ends of a column serves all three columns, by being delayed.
        let ends_of_newest_column = match self.layout {
            Layout::Interleaved => [2, 8],
            Layout::Narrow => [6, 8],
        };
        let [first_end, last_end] = ends_of_newest_column.map(|cell| self.block[cell]);
        for gate_table in [XOR, AND] {
            let gate = self.circuit.binary_gate(gate_table, first_end, last_end);
            inputs.extend((0..=MAX_DELAY).map(|delay| gate.with_delay(delay)));
        }

        let functions: Vec<_> = inputs.iter().map(|&tap| self.function_of(tap)).collect();
        self.finish(&inputs, &functions, |block| Some(table.holds(block)))
    }

    /// A tap's value for each 2D block.
    fn function_of(&self, tap: Tap) -> BlockFunction {
        if let Some(cell) = self.block.iter().position(|&cell| cell == tap) {
            return BlockFunction::of_variable(cell);
        }
        let Node::Gate(gate) = self.circuit.nodes[tap.node] else {
            unreachable!("in the plane, every load and shift is a cell of the block");
        };
        let gate = gate.map(|input| self.function_of(input.with_delay(input.delay + tap.delay)));
        BlockFunction::of_gate(gate)
    }

    /// Applies full adders until no weight has more than two addends, and returns the addends in
    /// order of weight. Deciding on that unfinished sum takes fewer gates than finishing it.
    fn sum(&mut self, mut addends: Vec<Addend>) -> Vec<Addend> {
        let mut sum = Vec::new();
        while let Some(weight) = addends.iter().map(|addend| addend.weight).min() {
            let mut bits: Vec<Tap> = addends
                .extract_if(.., |addend| addend.weight == weight)
                .map(|addend| addend.bit)
                .collect();
            while let [a, b, c, ..] = bits[..] {
                let digits = self.circuit.full_adder([a, b, c]);
                bits.drain(..3);
                bits.push(digits.ones);
                addends.push(Addend {
                    bit: digits.twos,
                    weight: 2 * weight,
                });
            }
            sum.extend(bits.into_iter().map(|bit| Addend { bit, weight }));
        }
        sum
    }

    /// Counts the live cells of the block whose bits are set in `mask`.
    fn sum_masked_cells(&mut self, mask: u32) -> Vec<Addend> {
        let mut addends = Vec::new();
        for (index, &cell) in self.block.iter().enumerate() {
            if (mask >> index) & 1 == 1 {
                addends.push(Addend::with_weight_1(cell));
            }
        }
        self.sum(addends)
    }

    /// Counts all the live cells of the block. It adds along one axis at a time, so that adjacent
    /// cells share the partial sums.
    fn sum_block(&mut self) -> BlockSum {
        let rows = self.rows.iter().copied().map(Addend::with_weight_1);
        let mut column = self.sum(rows.collect());
        if self.layout == Layout::Narrow {
            column = self.sum_adjacent_bits(&column);
        }

        let mut columns = Vec::new();
        for delay in (0..=MAX_DELAY).rev() {
            columns.extend(column.iter().map(|addend| Addend {
                bit: addend.bit.with_delay(delay),
                weight: addend.weight,
            }));
        }
        BlockSum {
            total: self.sum(columns.clone()),
            columns,
        }
    }

    /// Adds to the number at each bit of a word the numbers at the bits on either side.
    fn sum_adjacent_bits(&mut self, number: &[Addend]) -> Vec<Addend> {
        let mut addends = Vec::new();
        for &Addend { bit, weight } in number {
            let shifted = match self.rows.iter().position(|&row| row == bit) {
                Some(row) => self.row_shifts[row],
                None => shifts(&mut self.circuit, bit),
            };
            addends.extend(shifted.map(|bit| Addend { bit, weight }));
        }
        self.sum(addends)
    }

    /// Searches for gates that compute the rule's condition, and returns the smallest whole
    /// circuit.
    ///
    /// The gates may read `inputs`, whose truth tables are `functions`. In case 0 all the inputs
    /// are clear. `condition` says whether the condition holds in a case, or `None` if it cannot
    /// occur.
    fn finish<const WORDS: usize>(
        self,
        inputs: &[Tap],
        functions: &[TruthTable<WORDS>],
        condition: impl Fn(u32) -> Option<bool>,
    ) -> Circuit {
        // No two-input gate of the search makes a 1 out of zeros. So for a rule with birth on 0, it
        // looks for the opposite of the condition, and the result is inverted.
        let is_inverted = condition(0) == Some(true);
        let goal = Goal {
            ones: TruthTable::from_fn(|case| condition(case) == Some(!is_inverted)),
            zeros: TruthTable::from_fn(|case| condition(case) == Some(is_inverted)),
        };

        let whole_circuit = |network: Network<WORDS>| {
            let mut circuit = self.circuit.clone();
            let mut holds = network.append_to(&mut circuit, inputs);
            if is_inverted {
                let ones = circuit.binary_gate(ONES, holds, holds);
                holds = circuit.binary_gate(XOR, holds, ones);
            }
            let next = next_state(&mut circuit, holds, &self.state, self.rule.states());
            circuit.finish(&next)
        };
        // Whole circuits are compared, because an input that a network ignores costs nothing.
        Search::new(functions, goal, self.circuit.basis, self.effort)
            .map(whole_circuit)
            .min_by_key(Circuit::cost)
            .expect("a search finds at least one network")
    }
}

fn shifts(circuit: &mut Circuit, input: Tap) -> Shifts {
    let mut shift = |direction| circuit.push(Node::Shift { input, direction });
    [shift(Direction::Up), input, shift(Direction::Down)]
}

/// Returns the bit planes of a cell's next state, given its present `state` and whether the rule's
/// condition `holds`.
///
/// With more than two states, a live cell that does not survive is *dying*: it passes through each
/// higher state and then returns to 0. Its age is its state less 2. [`crate::base::states`]
/// describes the planes.
fn next_state(circuit: &mut Circuit, holds: Tap, state: &[Tap], states: u16) -> Vec<Tap> {
    let &[occupied, alive, ref age_digits @ ..] = state else {
        return vec![holds];
    };
    let dying = circuit.binary_gate(XOR, occupied, alive);
    let next_alive = circuit.binary_gate(AND_NOT, holds, dying);

    // No lower age has every digit that is set in the last age, so the others need no test.
    let last_age = states - 3;
    let mut expires = dying;
    for (index, &digit) in age_digits.iter().enumerate() {
        if (last_age >> index) & 1 == 1 {
            expires = circuit.binary_gate(AND, expires, digit);
        }
    }

    let stays_occupied = if age_digits.is_empty() {
        // With three states, every dying cell expires.
        alive
    } else {
        circuit.binary_gate(XOR, occupied, expires)
    };
    let next_occupied = circuit.binary_gate(OR, stays_occupied, next_alive);
    let mut next = vec![next_occupied, next_alive];

    // The age of a cell that expires returns to 0, and that of any other dying cell goes up by 1.
    let mut carry = circuit.binary_gate(XOR, dying, expires);
    for (index, &digit) in age_digits.iter().enumerate() {
        let next_digit = if index == 0 {
            circuit.binary_gate(AND_NOT, carry, digit)
        } else {
            let kept = circuit.binary_gate(AND_NOT, digit, expires);
            circuit.binary_gate(XOR, kept, carry)
        };
        next.push(next_digit);
        carry = circuit.binary_gate(AND, carry, digit);
    }
    next
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random;

    #[test]
    fn life_like_rules_take_few_gates() {
        const RULES: usize = 100;
        const EFFORT: u64 = 1000;

        for (basis, max_mean_gates) in [(Basis::ThreeInputs, 12), (Basis::TwoInputs, 26)] {
            let mut gates = 0;
            for index in 0..RULES as u64 {
                let birth = random::word(1, index) as u32;
                let survival = random::word(2, index) as u32;
                let rule = Totalistic::life_like(birth, survival).into();
                gates += compile(&rule, Layout::Interleaved, basis, EFFORT).cost();
            }
            assert!(
                gates <= RULES * max_mean_gates,
                "{gates} gates of {basis:?} in {RULES} rules"
            );
        }
    }
}
