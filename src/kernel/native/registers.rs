//! Giving values registers. When none is free, the value that is needed last goes to memory (Bélády's rule).

use super::unroll::{Place, Step, Unrolled, Value};
use crate::circuit::{AND, AND_NOT, Gate, ONES, OR, XOR};

type Register = usize;

/// What one instruction does. At most one of its operands is in memory.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Move {
        to: Place,
        from: Place,
    },
    Shift {
        to: Register,
        from: Register,
        up: bool,
    },
    /// `AND_NOT` inverts the first operand, as the instruction does.
    Binary {
        table: u8,
        to: Register,
        first: Register,
        second: Place,
    },
    /// The result overwrites the first operand.
    Ternary {
        table: u8,
        first: Register,
        second: Register,
        third: Place,
    },
}

struct Allocator {
    operations: Vec<Operation>,
    held: Vec<Option<Value>>,
    homes: Vec<Option<Place>>,
    /// For each value, the steps that have yet to read it, the next one last.
    readers: Vec<Vec<usize>>,
    slots: usize,
}

/// The operations, and the slots that they need. The first `carried` slots are taken.
pub(super) fn allocated(
    Unrolled { steps, homes }: Unrolled,
    registers: usize,
    carried: usize,
) -> (Vec<Operation>, usize) {
    let mut readers = vec![Vec::new(); homes.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        step.inputs()
            .iter()
            .for_each(|&input| readers[input].push(index));
    }
    let mut allocator = Allocator {
        operations: Vec::new(),
        held: vec![None; registers],
        homes,
        readers,
        slots: carried,
    };
    steps.into_iter().for_each(|step| allocator.take(step));
    (allocator.operations, allocator.slots)
}

impl Allocator {
    fn take(&mut self, step: Step) {
        let operation = match step {
            Step::Load { value, from } => Operation::Move {
                to: Place::Register(self.claim(value)),
                from,
            },
            Step::Store { input, to } => {
                let from = Place::Register(self.fetch(input));
                self.release(&[input]);
                Operation::Move { to, from }
            }
            Step::Shift { value, input, up } => {
                let from = self.fetch(input);
                self.release(&[input]);
                Operation::Shift {
                    to: self.claim(value),
                    from,
                    up,
                }
            }
            Step::Gate { value, gate } if [AND, AND_NOT, OR, XOR, ONES].contains(&gate.table) => {
                self.binary(value, gate)
            }
            Step::Gate { value, gate } => self.ternary(value, gate),
        };
        self.operations.push(operation);
    }

    fn binary(&mut self, value: Value, Gate { inputs, table }: Gate<Value>) -> Operation {
        let [a, b, _] = inputs;
        let (a, b) = if table == AND_NOT || self.register_of(a).is_none() {
            (b, a)
        } else {
            (a, b)
        };
        let (first, second) = (self.fetch(a), self.operand(b, &inputs));
        self.release(&inputs);
        Operation::Binary {
            table,
            to: self.claim(value),
            first,
            second,
        }
    }

    fn ternary(&mut self, value: Value, gate: Gate<Value>) -> Operation {
        // Best overwritten is a register that is done with, and next best one that must be loaded anyway.
        let mut order = [0, 1, 2];
        order.sort_by_key(|&n| match self.register_of(gate.inputs[n]) {
            Some(_) => 2 * u8::from(self.outlives(gate.inputs[n], &gate.inputs)),
            None => 1,
        });
        order[1..].sort_by_key(|&n| self.register_of(gate.inputs[n]).is_none());
        let Gate { inputs, table } = gate.reordered(order);
        let (second, third) = (self.fetch(inputs[1]), self.operand(inputs[2], &inputs));
        let (from, outlives) = (
            self.operand(inputs[0], &inputs),
            self.outlives(inputs[0], &inputs),
        );
        let first = match from {
            Place::Register(register) if !outlives => register,
            _ => {
                let register = self.vacant();
                self.operations.push(Operation::Move {
                    to: Place::Register(register),
                    from,
                });
                register
            }
        };
        self.release(&inputs);
        self.held[first] = Some(value);
        Operation::Ternary {
            table,
            first,
            second,
            third,
        }
    }

    fn register_of(&self, value: Value) -> Option<Register> {
        self.held.iter().position(|&held| held == Some(value))
    }

    /// Whether it is read again after the step that has these inputs.
    fn outlives(&self, value: Value, inputs: &[Value]) -> bool {
        self.readers[value].len() > inputs.iter().filter(|&&input| input == value).count()
    }

    fn home_of(&self, value: Value) -> Place {
        self.homes[value].expect("a value that is in no register is in memory")
    }

    fn fetch(&mut self, value: Value) -> Register {
        self.register_of(value).unwrap_or_else(|| {
            let register = self.claim(value);
            self.operations.push(Operation::Move {
                to: Place::Register(register),
                from: self.home_of(value),
            });
            register
        })
    }

    /// A value in memory is only loaded if it is needed again, and a register is free.
    fn operand(&mut self, value: Value, inputs: &[Value]) -> Place {
        if self.register_of(value).is_some()
            || (self.outlives(value, inputs) && self.held.contains(&None))
        {
            Place::Register(self.fetch(value))
        } else {
            self.home_of(value)
        }
    }

    fn release(&mut self, inputs: &[Value]) {
        for &input in inputs {
            self.readers[input].pop();
            if let Some(register) = self
                .register_of(input)
                .filter(|_| self.readers[input].is_empty())
            {
                self.held[register] = None;
            }
        }
    }

    fn claim(&mut self, value: Value) -> Register {
        let register = self.vacant();
        self.held[register] = Some(value);
        register
    }

    /// The present step's inputs are needed soonest, so they keep their registers.
    fn vacant(&mut self) -> Register {
        let next_reader = |&register: &usize| {
            self.held[register]
                .and_then(|value| self.readers[value].last())
                .map_or(usize::MAX, |&step| step)
        };
        let register = (0..self.held.len()).max_by_key(next_reader).unwrap_or(0);
        if let Some(value) = self.held[register]
            .take()
            .filter(|&value| self.homes[value].is_none())
        {
            self.homes[value] = Some(Place::Slot(self.slots));
            self.operations.push(Operation::Move {
                to: Place::Slot(self.slots),
                from: Place::Register(register),
            });
            self.slots += 1;
        }
        register
    }
}
