//! Generating the shader that streams down an interleaved block. `stream.wgsl` is the frame around
//! this code.

use super::STREAM_TEMPLATE;
use super::code::{COMPONENTS, Code, Name, constants, joined};
use super::gates::{Cells, Ends, Logic, Patch};
use crate::base::states::live_plane;
use crate::circuit::Circuit;
use crate::engine::gpu::block::{Block, STREAM_GENERATIONS};

/// The threads of a workgroup. It is a multiple of every subgroup size, so all subgroups are full.
const THREADS: usize = 128;

/// The most workgroups that one axis of a dispatch may have.
const MAX_WORKGROUPS: usize = 65_535;

/// The entry point with which each subgroup is a team.
const SUBGROUP_TEAMS: &str = "
@compute @workgroup_size(THREADS)
fn main(
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) lanes: u32,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(num_subgroups) subgroups: u32,
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
) {
    stream(lane, lanes, group.x * subgroups + subgroup, groups.x * subgroups);
}
";

/// The entry point with which each workgroup is a team, and the memory through which its threads
/// pass their ends.
const WORKGROUP_TEAMS: &str = "
var<workgroup> ends: array<array<vec2<u32>, THREADS>, 2>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) lane: u32,
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
) {
    stream(lane, THREADS, group.x, groups.x);
}
";

/// How a block is shared among teams of threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::gpu) struct StreamShape {
    /// The words of each row that one thread holds: 4 or 8.
    pub(in crate::engine::gpu) words: usize,
    /// The rows of a band.
    pub(in crate::engine::gpu) rows: usize,
    /// The expected size of a subgroup, if subgroups are the teams. Any other size only costs
    /// speed.
    pub(in crate::engine::gpu) subgroup_size: Option<usize>,
}

impl StreamShape {
    /// The threads at each end of a team whose cells go wrong in a pass.
    pub(in crate::engine::gpu) fn margin(self) -> usize {
        STREAM_GENERATIONS.div_ceil(self.words)
    }

    /// The threads in a team.
    pub(in crate::engine::gpu) fn lanes(self) -> usize {
        self.subgroup_size.unwrap_or(THREADS)
    }

    /// The workgroups to dispatch for a block.
    pub(in crate::engine::gpu) fn workgroups(self, block: &Block) -> [usize; 2] {
        let strips =
            (block.interleaved_words() / self.words).div_ceil(self.lanes() - 2 * self.margin());
        let teams = strips * block.rows.len().div_ceil(self.rows);
        [
            (teams * self.lanes()).div_ceil(THREADS).min(MAX_WORKGROUPS),
            1,
        ]
    }
}

/// A thread's part of one row, at one stage of the pipeline.
#[derive(Clone)]
struct Row {
    /// The words of each plane.
    planes: Vec<Vec<Name>>,
    /// The live words to the left and the right, in a team that has no subgroups.
    ends: Option<[Name; 2]>,
}

impl Row {
    fn live(&self) -> &[Name] {
        &self.planes[live_plane(self.planes.len())]
    }

    fn names(&self) -> impl Iterator<Item = Name> {
        self.planes
            .iter()
            .flatten()
            .chain(self.ends.iter().flatten())
            .copied()
    }

    fn map(&self, mut change: impl FnMut(Name) -> Name) -> Self {
        let planes = self
            .planes
            .iter()
            .map(|words| words.iter().copied().map(&mut change).collect())
            .collect();
        Self {
            planes,
            ends: self.ends.map(|ends| ends.map(change)),
        }
    }
}

/// What a thread carries from one row to the next.
struct Pipeline {
    /// The next row of the block. It is loaded early so that the memory's delay is hidden.
    ahead: Row,
    /// For each generation, the last two rows that were fed to it.
    stages: Vec<[Row; 2]>,
}

impl Pipeline {
    fn names(&self) -> impl Iterator<Item = Name> {
        self.stages
            .iter()
            .flatten()
            .chain([&self.ahead])
            .flat_map(Row::names)
    }

    fn map(&self, mut change: impl FnMut(Name) -> Name) -> Self {
        let stages = self
            .stages
            .iter()
            .map(|rows| rows.each_ref().map(|row| row.map(&mut change)))
            .collect();
        Self {
            stages,
            ahead: self.ahead.map(change),
        }
    }
}

/// With `has_walls`, the cells beyond a dead edge are cleared in every generation.
pub(in crate::engine::gpu) fn stream_source(
    circuits: &[Circuit],
    shape: StreamShape,
    has_walls: bool,
) -> String {
    let mut writer = Writer {
        code: Code::default(),
        logic: Logic::new(circuits),
        shape,
        column_masks: None,
    };

    let empty = writer.empty_pipeline();
    let variables = empty.map(|value| writer.code.variable(value));
    if has_walls {
        let mask = |word| {
            writer.code.value(format!(
                "open_bits(block, first_word + {word}, block.interleaved_words)"
            ))
        };
        writer.column_masks = Some((0..shape.words).map(mask).collect());
    }
    let start = writer.code.end_section();

    let mut pipeline = variables.map(|variable| writer.code.value(variable.to_string()));
    for row in 0..3 {
        writer.feed(&mut pipeline, row);
    }
    for (variable, value) in variables.names().zip(pipeline.names()) {
        writer.code.line(format!("{variable} = {value};"));
    }
    let round = writer.code.end_section();

    let values = [
        ("WORDS", shape.words),
        ("ROWS", shape.rows),
        ("THREADS", THREADS),
        ("MARGIN", shape.margin()),
    ];
    let entry_point = if shape.subgroup_size.is_some() {
        SUBGROUP_TEAMS
    } else {
        WORKGROUP_TEAMS
    };
    constants(&values)
        + entry_point
        + &STREAM_TEMPLATE
            .replace("#start", &start)
            .replace("#round", &round)
}

struct Writer<'a> {
    code: Code,
    logic: Logic<'a>,
    shape: StreamShape,
    /// For each of the thread's words, the bits that are not beyond a dead edge, if the world has
    /// such edges.
    column_masks: Option<Vec<Name>>,
}

impl Writer<'_> {
    fn empty_pipeline(&mut self) -> Pipeline {
        let zero = self.code.value("0u".into());
        let planes = vec![vec![zero; self.shape.words]; self.logic.planes()];
        let row = Row {
            planes,
            ends: self.shape.subgroup_size.is_none().then_some([zero; 2]),
        };
        Pipeline {
            ahead: self.load(0),
            stages: vec![[row.clone(), row]; STREAM_GENERATIONS],
        }
    }

    /// Loads the row that lies `row` rows below the one at `address`.
    fn load(&mut self, row: usize) -> Row {
        let mut planes = vec![Vec::new(); self.logic.planes()];
        for (plane, words) in planes.iter_mut().enumerate() {
            for word in 0..self.shape.words {
                let index = format!(
                    "address + {row}u * row_step + {plane}u * plane_step + {}u",
                    word / 4
                );
                let vector = self.code.value(format!("before[{index}]"));
                words.push(
                    self.code
                        .value(format!("{vector}.{}", COMPONENTS[word % 4])),
                );
            }
        }
        Row { planes, ends: None }
    }

    /// Feeds one row of the round to the first stage, and what each stage gives to the next, and
    /// stores the result.
    fn feed(&mut self, pipeline: &mut Pipeline, row: usize) {
        let mut newest = pipeline.ahead.map(|word| {
            self.code
                .value(format!("({word} << left_shift) >> right_shift"))
        });
        pipeline.ahead = self.load(row + 1);
        for (stage, rows) in pipeline.stages.iter_mut().enumerate() {
            // Each stage lags one row behind the stage before it.
            self.clear_beyond_walls(&mut newest, &format!("first_row + fed + {row}u - {stage}u"));
            if self.shape.subgroup_size.is_none() {
                newest.ends = Some(self.exchange_ends(newest.live(), stage));
            }
            let next = self.step([&rows[0], &rows[1], &newest]);
            *rows = [rows[1].clone(), newest];
            newest = next;
        }
        self.store(&newest, row);
    }

    fn clear_beyond_walls(&mut self, row: &mut Row, y: &str) {
        let Some(column_masks) = &self.column_masks else {
            return;
        };
        let row_mask = self.code.value(format!("open_row(block, {y})"));
        let live_words = &mut row.planes[live_plane(self.logic.planes())];
        for (word, column_mask) in live_words.iter_mut().zip(column_masks) {
            *word = self
                .code
                .value(format!("{word} & {row_mask} & {column_mask}"));
        }
    }

    /// Passes the first and last word to the threads on either side, and returns the words beyond
    /// the two ends. Stages take turns with two sets of slots, so one barrier is enough.
    fn exchange_ends(&mut self, words: &[Name], stage: usize) -> [Name; 2] {
        let set = stage % 2;
        self.code.line(format!(
            "ends[{set}][lane] = vec2({}, {});",
            words[0],
            words[words.len() - 1]
        ));
        self.code.line("workgroupBarrier();");
        let left = self
            .code
            .fresh_value(format!("ends[{set}][(lane + THREADS - 1u) % THREADS].y"));
        let right = self
            .code
            .fresh_value(format!("ends[{set}][(lane + 1u) % THREADS].x"));
        [left, right]
    }

    /// The next generation of the middle row.
    fn step(&mut self, [above, middle, below]: [&Row; 3]) -> Row {
        let ends = match [above.ends, middle.ends, below.ends] {
            [Some(above), Some(middle), Some(below)] => Ends::Known([above, middle, below]),
            _ => Ends::Shuffled,
        };
        let cells: Cells = middle
            .planes
            .iter()
            .map(|words| vec![words.clone()])
            .collect();
        let next = self.logic.step(
            &mut self.code,
            &Patch {
                cells: &cells,
                above: above.live(),
                below: below.live(),
                ends,
            },
        );
        Row {
            planes: next.into_iter().flatten().collect(),
            ends: None,
        }
    }

    /// The row that leaves the pipeline lies `GENERATIONS` rows above the one that has just entered
    /// it.
    fn store(&mut self, result: &Row, row: usize) {
        // While the pipeline is still filling, the subtraction wraps and the test fails.
        self.code.line(format!(
            "if is_kept && fed + {row}u - 2u * GENERATIONS < band_rows {{"
        ));
        for (plane, words) in result.planes.iter().enumerate() {
            for (vector, four) in words.chunks(4).enumerate() {
                let index = format!(
                    "address + {row}u * row_step - GENERATIONS * row_step \
                     + {plane}u * plane_step + {vector}u"
                );
                self.code.line(format!(
                    "after[{index}] = vec4({});",
                    joined(four.iter().copied())
                ));
            }
        }
        self.code.line("}");
    }
}
