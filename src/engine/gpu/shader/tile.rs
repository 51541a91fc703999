//! Generating the shader that steps a tile, from a rule's circuits. `tile.wgsl` is the frame around
//! this code.

use super::TILE_TEMPLATE;
use super::code::{COMPONENTS, Code, Name, constants, joined};
use super::gates::{Cells, Ends, Logic, Patch};
use super::interleave::Interleaver;
use crate::base::geometry::Size;
use crate::base::states::live_plane;
use crate::circuit::Circuit;
use crate::engine::gpu::block::{Block, HALO, WORD_BITS};

/// How a tile is shared among the threads of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::gpu) struct TileShape {
    /// The words across a tile: 4, 8, 16 or 32.
    pub(in crate::engine::gpu) words: usize,
    /// The rows that one thread holds, which is a power of two.
    pub(in crate::engine::gpu) rows: usize,
    pub(in crate::engine::gpu) threads: usize,
    /// With two sets of edge rows, generations take turns with them and need one barrier each. With
    /// one set they need two barriers, and half the workgroup memory.
    pub(in crate::engine::gpu) edge_sets: usize,
}

impl TileShape {
    /// The cells that a tile stores at the end of a pass.
    pub(in crate::engine::gpu) fn kept(self) -> Size {
        Size::new(
            WORD_BITS * self.words - 2 * HALO,
            self.threads * self.rows - 2 * HALO,
        )
    }

    /// The workgroups to dispatch for a block.
    pub(in crate::engine::gpu) fn workgroups(self, block: &Block) -> [usize; 2] {
        [
            block.columns.len().div_ceil(self.kept().width),
            block.rows.len().div_ceil(self.kept().height),
        ]
    }

    pub(in crate::engine::gpu) fn workgroup_bytes(self) -> usize {
        16 * self.edge_sets * self.vectors_per_edge_set()
    }

    fn vectors_per_edge_set(self) -> usize {
        2 * self.words / 4 * self.threads
    }

    /// The rows of a column that are loaded or stored at once.
    fn lanes(self) -> usize {
        if self.rows.is_multiple_of(4) { 4 } else { 1 }
    }
}

/// With `has_walls`, the cells beyond a dead edge are cleared in every generation.
pub(in crate::engine::gpu) fn tile_source(
    circuits: &[Circuit],
    shape: TileShape,
    has_walls: bool,
) -> String {
    let logic = Logic::new(circuits);
    let planes = logic.planes();
    let mut writer = Writer {
        code: Code::default(),
        shape,
        interleaver: Interleaver::new(shape.words),
    };

    let variables: Cells = (0..planes).map(|plane| writer.load(plane)).collect();
    let load = writer.code.end_section();
    if has_walls {
        writer.clear_beyond_walls(&variables[live_plane(planes)]);
    }
    let clear = writer.code.end_section();
    writer.step(&logic, &variables);
    let step = writer.code.end_section();
    for (plane, rows) in variables.iter().enumerate() {
        writer.store(plane, rows);
    }
    let store = writer.code.end_section();

    let body = TILE_TEMPLATE
        .replace("#load", &load)
        .replace("#clear", &clear);
    declarations(shape) + &body.replace("#step", &step).replace("#store", &store)
}

fn declarations(shape: TileShape) -> String {
    let values = [
        ("WORDS", shape.words),
        ("ROWS", shape.rows),
        ("THREADS", shape.threads),
        ("LANES", shape.lanes()),
        (
            "EDGE_VECTORS",
            shape.edge_sets * shape.vectors_per_edge_set(),
        ),
    ];
    let alias = if shape.lanes() == 1 {
        "alias Lanes = u32;\n"
    } else {
        "alias Lanes = vec4<u32>;\n"
    };
    constants(&values) + alias
}

struct Writer {
    code: Code,
    shape: TileShape,
    interleaver: Interleaver,
}

impl Writer {
    /// The index in a block's buffer of the lanes that hold one of this thread's words.
    fn address(&self, plane: usize, row: usize, column: usize) -> String {
        format!(
            "first + {plane}u * plane_step + {column}u * column_step + {}u",
            row / self.shape.lanes()
        )
    }

    /// Loads and interleaves the thread's rows of one plane, and returns the variables that hold
    /// them.
    fn load(&mut self, plane: usize) -> Vec<Vec<Name>> {
        let mut rows = vec![Vec::new(); self.shape.rows];
        for column in 0..self.shape.words {
            for (row, words) in rows.iter_mut().enumerate() {
                let lanes = self
                    .code
                    .value(format!("before[{}]", self.address(plane, row, column)));
                words.push(match self.shape.lanes() {
                    1 => lanes,
                    _ => self.code.value(format!("{lanes}.{}", COMPONENTS[row % 4])),
                });
            }
        }
        for row in &mut rows {
            let interleaved = self.interleaver.interleave(&mut self.code, row);
            *row = interleaved
                .into_iter()
                .map(|word| self.code.variable(word))
                .collect();
        }
        rows
    }

    /// Gathers the thread's rows of one plane, and stores the cells that are still right and belong
    /// to the block.
    fn store(&mut self, plane: usize, rows: &[Vec<Name>]) {
        let plain: Vec<_> = rows
            .iter()
            .map(|row| self.interleaver.gather(&mut self.code, row))
            .collect();
        for (group, rows) in plain.chunks(self.shape.lanes()).enumerate() {
            let row = group * self.shape.lanes();
            self.code.line(format!(
                "if y + {row}u >= first_kept && y + {row}u < end_of_kept {{"
            ));
            for column in 1..self.shape.words - 1 {
                let address = self.address(plane, row, column);
                let words = joined(rows.iter().map(|row| row[column]));
                self.code.line(format!(
                    "if column + {column}u <= block.words {{ after[{address}] = Lanes({words}); }}"
                ));
            }
            self.code.line("}");
        }
    }

    /// Neighbours see only the live plane, so the other planes may hold anything beyond a wall.
    fn clear_beyond_walls(&mut self, live_rows: &[Vec<Name>]) {
        self.code.line("if meets_wall {");
        for (row, words) in live_rows.iter().enumerate() {
            let row_mask = self.code.value(format!("open_row(block, y + {row}u)"));
            for (column, word) in words.iter().enumerate() {
                let column_mask = self.code.value(format!(
                    "open_bits(block, i32(32u * column + {column}u), WORDS)"
                ));
                self.code
                    .line(format!("{word} = {word} & {row_mask} & {column_mask};"));
            }
        }
        self.code.line("}");
    }

    /// Passes the thread's first and last row to its neighbours, and returns the rows above and
    /// below its own.
    fn exchange_edges(&mut self, first: &[Name], last: &[Name]) -> [Vec<Name>; 2] {
        let TileShape {
            words,
            threads,
            edge_sets,
            ..
        } = self.shape;
        let set_size = self.shape.vectors_per_edge_set();
        self.code.line(format!(
            "let edge_set = generation % {edge_sets}u * {set_size}u;"
        ));
        if edge_sets == 1 {
            self.code.line("workgroupBarrier();");
        }
        // Neighbouring threads use neighbouring addresses, so their accesses fall in different
        // banks.
        let slot = |edge: usize, vector: usize, thread: &str| {
            format!(
                "edges[edge_set + {}u + {thread}]",
                (edge * words / 4 + vector) * threads
            )
        };
        for (edge, row) in [first, last].into_iter().enumerate() {
            for (vector, four) in row.chunks(4).enumerate() {
                let four = joined(four.iter().copied());
                self.code
                    .line(format!("{} = vec4({four});", slot(edge, vector, "thread")));
            }
        }
        self.code.line("workgroupBarrier();");
        [(1, "above"), (0, "below")].map(|(edge, thread)| {
            let read = |column: usize| {
                let vector = self.code.value(slot(edge, column / 4, thread));
                self.code
                    .value(format!("{vector}.{}", COMPONENTS[column % 4]))
            };
            (0..words).map(read).collect()
        })
    }

    /// Advances the variables by one generation.
    fn step(&mut self, logic: &Logic, variables: &Cells) {
        let mut cells = variables.clone();
        for word in cells.iter_mut().flatten().flatten() {
            *word = self.code.value(word.to_string());
        }
        let live_rows = &cells[live_plane(cells.len())];
        let [above, below] = self.exchange_edges(&live_rows[0], &live_rows[self.shape.rows - 1]);
        let patch = Patch {
            cells: &cells,
            above: &above,
            below: &below,
            ends: Ends::Shifted,
        };
        let next = logic.step(&mut self.code, &patch);
        for (variable, value) in variables
            .iter()
            .flatten()
            .flatten()
            .zip(next.iter().flatten().flatten())
        {
            self.code.line(format!("{variable} = {value};"));
        }
    }
}
