//! A tall and narrow board, which is stepped as a wide and short one.
//!
//! Rows and columns are swapped on the way in and on the way out. So are the rule and the edges.

use std::sync::Arc;

use super::board::Dense;
use super::plan::Plan;
use super::routes::Routes;
use super::{ActivitySample, WholeBoard};
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::geometry::{Bounds, Point, Rect, Size};
use crate::engine::{CellAccess, Engine, EngineKind, Summary, Traced};
use crate::kernel::Kernel;
use crate::pattern::Pattern;
use crate::platform::threads::Workers;
use crate::store::{Bitmap, bits};
use crate::world::{Edges, PlainBoard};

/// The edges of a board whose rows and columns are swapped.
#[derive(Clone, Copy)]
pub(super) struct TransposedEdges {
    left_and_right: Edges,
    top_and_bottom: Edges,
}

/// It is `None` for a Klein bottle, whose twist would join the end of each row to another row.
pub(super) fn transposed_edges(edges: Edges) -> Option<TransposedEdges> {
    let (left_and_right, top_and_bottom) = match edges {
        Edges::Klein => return None,
        Edges::Cylinder => (Edges::Flat, Edges::Torus),
        Edges::Torus | Edges::Flat | Edges::Mirror | Edges::Reflect => (edges, edges),
    };
    Some(TransposedEdges {
        left_and_right,
        top_and_bottom,
    })
}

pub(super) struct Sideways {
    dense: Dense,
    planes: usize,
}

impl Sideways {
    /// The plan, the edges and the kernel are for the transposed board. The cells are upright.
    pub(super) fn new(
        plan: Plan,
        edges: TransposedEdges,
        cells: &[Arc<Bitmap>],
        kernel: Kernel,
    ) -> Result<Self> {
        let mut planes = Vec::new();
        for plane in cells {
            planes.push(Arc::new(transposed_bitmap(plane)?));
        }
        let board_with = |edges| PlainBoard {
            edges,
            size: plan.size,
        };
        let routes = Routes::for_slabs(&plan, board_with(edges.top_and_bottom));
        let board = board_with(edges.left_and_right);
        let workers = Workers::new(plan.slabs);
        let all_slabs = 0..plan.slabs;
        Ok(Self {
            dense: Dense::with_slabs(plan, board, &routes, all_slabs, &planes, kernel, workers)?,
            planes: plan.planes,
        })
    }
}

fn transposed_bitmap(source: &Bitmap) -> Result<Bitmap> {
    let Size { width, height, .. } = source.size();
    let mut target = Bitmap::empty(Size::new(height, width))?;
    for top in (0..height).step_by(64) {
        for left in (0..width).step_by(64) {
            let mut square = [0; 64];
            for (word, y) in square.iter_mut().zip(top..height) {
                *word = source.row(y)[left / 64];
            }
            bits::transpose(&mut square);
            for (&word, x) in square.iter().zip(left..width) {
                target.row_mut(x)[top / 64] = word;
            }
        }
    }
    Ok(target)
}

fn transposed_point(point: Point) -> Point {
    Point::new(point.y, point.x)
}

fn transposed_rect(rect: Rect) -> Rect {
    Rect {
        low: transposed_point(rect.low),
        high: transposed_point(rect.high),
    }
}

impl Engine for Sideways {
    fn kind(&self) -> EngineKind {
        self.dense.kind()
    }

    fn advance_some(&mut self, max_generations: &Count) -> Result<Count> {
        self.dense.advance_some(max_generations)
    }

    fn pattern(&self) -> Result<Pattern> {
        let planes = (0..self.planes).map(|plane| transposed_bitmap(&self.dense.bitmap(plane)?));
        Ok(planes.collect::<Result<Vec<_>>>()?.into())
    }

    fn summary(&self) -> Summary {
        let Summary { population, bounds } = self.dense.summary();
        let rect = bounds.and_then(|bounds| bounds.to_rect());
        Summary {
            population,
            bounds: rect.map(transposed_rect).map(Bounds::from),
        }
    }
}

impl Traced for Sideways {
    fn trace(&self, visit: &mut dyn FnMut(&[u64])) {
        self.dense.trace(visit);
    }

    fn sketch(&self, visit: &mut dyn FnMut(&[u64])) {
        self.dense.sketch(visit);
    }

    fn trace_cost(&self) -> f64 {
        self.dense.trace_cost()
    }
}

impl CellAccess for Sideways {
    fn for_each_live_cell(&self, area: Rect, visit: &mut dyn FnMut(Point)) {
        let mut visit_upright = |cell| visit(transposed_point(cell));
        self.dense
            .for_each_live_cell(transposed_rect(area), &mut visit_upright);
    }

    fn toggle_cells(&mut self, cells: &[Point]) -> Result<()> {
        let cells: Vec<Point> = cells.iter().copied().map(transposed_point).collect();
        self.dense.toggle_cells(&cells)
    }
}

impl WholeBoard for Sideways {
    fn sample_activity(&self) -> ActivitySample {
        self.dense.sample_activity()
    }
}
