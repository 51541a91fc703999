//! Writing out a rule's gates for the words that one thread holds.

use rustc_hash::FxHashMap;

use super::code::{Code, Name};
use super::spelling::Spellings;
use crate::circuit::{Circuit, Node, Tap};

/// Some interleaved words, by plane, row and column.
pub(super) type Cells = Vec<Vec<Vec<Name>>>;

/// Where a thread finds the columns just beyond the two ends of its words.
#[derive(Clone, Copy)]
pub(super) enum Ends {
    /// The thread holds whole rows. The column beyond one end is the column at the other end, moved
    /// by one bit.
    Shifted,
    /// The threads beside it in its subgroup hold them, and pass on what they have worked out from
    /// them.
    Shuffled,
    /// The thread holds one row. These are the live cells to the left and the right of it, and of
    /// the rows around it.
    Known([[Name; 2]; 3]),
}

/// The words that a thread steps, and their surroundings.
pub(super) struct Patch<'a> {
    pub(super) cells: &'a Cells,
    /// The live cells in the rows just above and below the thread's own.
    pub(super) above: &'a [Name],
    pub(super) below: &'a [Name],
    pub(super) ends: Ends,
}

impl Patch<'_> {
    /// Row 0 is the one above the thread's own. A circuit reads other cells than its own only in
    /// the live plane.
    fn word(&self, plane: usize, row: usize, column: isize) -> Name {
        let words = match row.checked_sub(1) {
            None => self.above,
            Some(own) => self.cells[plane].get(own).map_or(self.below, Vec::as_slice),
        };
        match self.ends {
            Ends::Known(ends) if column < 0 => ends[row][0],
            Ends::Known(ends) if column as usize >= words.len() => ends[row][1],
            _ => words[column as usize],
        }
    }
}

/// A rule's circuits in the interleaved layout. The columns of a patch take turns with them.
pub(super) struct Logic<'a> {
    circuits: &'a [Circuit],
    spellings: Spellings,
}

impl<'a> Logic<'a> {
    pub(super) fn new(circuits: &'a [Circuit]) -> Self {
        Self {
            circuits,
            spellings: Spellings::new(),
        }
    }

    pub(super) fn planes(&self) -> usize {
        self.circuits[0].outputs.len()
    }

    /// Writes the gates that advance a patch by one generation, and returns its next cells.
    pub(super) fn step(&self, code: &mut Code, patch: &Patch) -> Cells {
        let mut next = patch.cells.clone();
        let mut writer = GateWriter {
            logic: self,
            code,
            patch,
            known: FxHashMap::default(),
        };
        // Going column by column keeps the fewest sums alive at once.
        for column in 0..patch.above.len() {
            let circuit = column % self.circuits.len();
            for (rows, &node) in next.iter_mut().zip(&self.circuits[circuit].outputs) {
                for (row, words) in rows.iter_mut().enumerate() {
                    // A circuit gives the next state of the column before its newest one.
                    words[column] = writer.value(Site {
                        circuit,
                        node,
                        row,
                        column: column as isize + 1,
                    });
                }
            }
        }
        next
    }
}

/// A node of a circuit, at the moment when `column` is the newest column of the strip around `row`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    circuit: usize,
    node: usize,
    row: usize,
    column: isize,
}

/// Writes the gates that a value needs, when it is first asked for.
struct GateWriter<'a> {
    logic: &'a Logic<'a>,
    code: &'a mut Code,
    patch: &'a Patch<'a>,
    known: FxHashMap<Site, Name>,
}

impl GateWriter<'_> {
    fn value(&mut self, site: Site) -> Name {
        if let Some(&name) = self.known.get(&site) {
            return name;
        }
        let name = self
            .value_from_other_end(site)
            .unwrap_or_else(|| self.computed_value(site));
        self.known.insert(site, name);
        name
    }

    /// A value that depends on one column beyond an end, such as that column's sum, is fetched and
    /// not computed again.
    fn value_from_other_end(&mut self, site: Site) -> Option<Name> {
        let words = self.patch.above.len() as isize;
        if (0..words).contains(&site.column)
            || !self.logic.circuits[site.circuit].reads_one_column(site.node)
        {
            return None;
        }
        let (before, after) = match (self.patch.ends, site.column < 0) {
            (Ends::Shifted, true) => ("", " << 1u"),
            (Ends::Shifted, false) => ("", " >> 1u"),
            (Ends::Shuffled, true) => ("subgroupShuffleUp(", ", 1u)"),
            (Ends::Shuffled, false) => ("subgroupShuffleDown(", ", 1u)"),
            (Ends::Known(_), _) => return None,
        };
        let other_end = self.value(Site {
            column: site.column.rem_euclid(words),
            ..site
        });
        Some(self.code.value(format!("{before}{other_end}{after}")))
    }

    fn computed_value(&mut self, site: Site) -> Name {
        match self.logic.circuits[site.circuit].nodes[site.node] {
            Node::Load { row, plane } => self.patch.word(plane, site.row + row, site.column),
            Node::Gate(gate) => {
                let input = |Tap { node, delay }| Site {
                    node,
                    column: site.column - delay as isize,
                    ..site
                };
                let gate = gate.map(|tap| self.value(input(tap)));
                self.code.value(self.logic.spellings.expression(gate))
            }
            Node::Shift { .. } => unreachable!("a circuit in the interleaved layout has no shifts"),
        }
    }
}
